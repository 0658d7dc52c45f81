//! `vida render`.

use std::path::Path;

use super::arguments::RenderArguments;
use super::progress::{self, Progress};
use super::{Failure, open_gpu, resolve, tell};
use crate::export::{Output, Studio};
use crate::pattern::{Edges, Region};
use crate::scene::{Colouring, Look};
use crate::timeline::Timeline;

/// Multisampled targets of more pixels would not fit in one allocation.
const MOST_PIXELS: u64 = 8192 * 8192;

pub fn render(arguments: &RenderArguments) -> Result<(), Failure> {
    let (path, resolution) = (&arguments.output, arguments.resolution);
    if path != Path::new("-") && !path.extension().is_some_and(|it| it.eq_ignore_ascii_case("png"))
    {
        return Err(Failure::Input(format!(
            "cannot render to {}: name a .png file",
            path.display()
        )));
    }
    let setup = resolve(&arguments.world, arguments.look.view)?;
    let look = arguments.look.over(Look::default(), setup.rule.is_3d());
    let butterfly = arguments.butterfly.map(|cell| cell.floor().as_ivec2().extend(0));
    if setup.rule.is_3d() && (butterfly.is_some() || look.colouring != Colouring::Cells) {
        return Err(Failure::input("--butterfly and --colouring need a 2D world"));
    }
    if butterfly
        .is_some_and(|it| setup.edges != Edges::Grow && !setup.bounds().contains(Region::cell(it)))
    {
        return Err(Failure::input("the cell for --butterfly is outside the world"));
    }
    progress::catch_interrupts();
    let mut output = Output::create(path)?;
    let gpu = open_gpu(arguments.world.memory)?;
    let side = gpu.capacity.texture_side;
    if resolution.max_element() > side || u64::from(resolution.element_product()) > MOST_PIXELS {
        let most = format!("{side} pixels a side and {MOST_PIXELS} in all");
        return Err(Failure::Input(format!(
            "the resolution is too high: this adapter draws at most {most}"
        )));
    }

    let seed = setup.soup().map(|soup| format!(", seed {}", soup.seed)).unwrap_or_default();
    let mut timeline = Timeline::new(&gpu, setup)?;
    if look.colouring != Colouring::Cells {
        timeline.track_changes(0)?;
    }
    if let Some(cell) = butterfly {
        timeline.release_butterfly(cell)?;
    }
    let mut progress = Progress::new(timeline.first_generation(), arguments.generations)?;
    let outcome = gpu.try_finish(|work| {
        progress.show(timeline.now().generation);
        Ok(timeline.advance(work, progress.last)? && timeline.prepare(work)?
            || progress::is_interrupted())
    });
    let stop = Failure::if_outgrown(outcome)?;
    drop(progress);
    progress::check_interrupt()?;

    let mut studio = Studio::new(&gpu, resolution)?;
    studio.set_up(&timeline, &look)?;
    let picture = studio.shoot(&look, progress::is_interrupted)?;
    output.write(|out| picture.write_png(out))?;
    progress::check_interrupt()?;
    output.finish()?;
    tell(&format!("wrote {}: generation {}{seed}", path.display(), timeline.now().generation));
    stop.map_or(Ok(()), Err)
}
