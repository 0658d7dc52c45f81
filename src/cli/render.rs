//! `vida render`.

use std::path::Path;
use std::sync::Arc;

use pollster::FutureExt;

use super::arguments::RenderArguments;
use super::headless::Headless;
use super::progress::{self, Bar};
use super::source::Input;
use super::{Failure, tell};
use crate::app::Settings;
use crate::export::{self, Export, ExportContext, Footage, Format};
use crate::scene::{NoSlide, Notes, Scene, Slide, Source};
use crate::timeline::Cache;
use crate::view::{Background, RenderQuality};
use crate::words::Language;

pub fn render(arguments: &RenderArguments) -> Result<(), Failure> {
    let RenderArguments { world, look, output, .. } = arguments;
    let open = || {
        let flags = world.keys().over(&look.keys());
        let input = Input::open(world.file.as_deref(), world.slide, flags, &world.gpu)?;
        input.check_output(output).map(|()| input)
    };
    if arguments.each_step && Format::of(output).ok() != Some(Format::Pdf) {
        return Err(Failure::input("--each-step is for a PDF: a clip takes the steps anyway"));
    }
    if export::is_page(output) {
        return render_page(&open()?, arguments);
    }
    let format = Format::of(output).map_err(Failure::input)?;
    let input = open()?;
    let source = &input.source;
    let scene = |place| {
        input.scene_at(place, arguments.step).map(|it| Arc::new(it.later(arguments.generations)))
    };
    let slides = source.deck.as_ref().map_or(1, |deck| deck.pages.len());
    let is_whole_deck = slides > 1
        && world.slide.is_none()
        && arguments.step.is_none()
        && (format != Format::Png && !format.is_model() || arguments.frames.is_some());
    if slides > 1
        && world.slide.is_none()
        && (!is_whole_deck || arguments.loops || arguments.move_to.is_some())
    {
        tell(&format!("this is slide 1 of {slides}: --slide chooses another"));
    }
    let first = scene(source.place)?;
    let seed = first
        .setup
        .soup()
        .filter(|_| source.deck.is_none())
        .map(|soup| format!(", seed {}", soup.seed));
    // Only a still's generations are known here. A clip takes long enough to draw that compiling hardly counts.
    let is_still = format == Format::Png && arguments.frames.is_none() && !arguments.loops
        || format.is_model();
    let (setup, generations) =
        (first.setup.clone(), if is_still { first.generations as f64 } else { f64::INFINITY });
    let footage = match &arguments.move_to {
        Some(target) => Footage::Move(first, destination(source, target, arguments)?),
        None if arguments.loops => Footage::Loop(first),
        None if arguments.each_step => {
            let places = if is_whole_deck { 0..slides } else { source.place..source.place + 1 };
            let slides = places.map(scene).collect::<Result<Vec<_>, _>>()?;
            let states = slides.iter().flat_map(|it| it.states());
            Footage::Slides(
                states.map(|it| Scene { steps: Vec::new(), ..it.clone() }.into()).collect(),
            )
        }
        None if is_whole_deck => Footage::Slides((0..slides).map(scene).collect::<Result<_, _>>()?),
        None => Footage::Scene(first),
    };

    let RenderArguments {
        resolution, fps, frames, samples, background, millimetres, notes, ..
    } = *arguments;
    let finish = RenderQuality { samples, background, is_interactive: false };
    let language = look.lang.or(input.language).unwrap_or_else(Language::of_locale);
    let site = arguments.base.clone().or_else(|| Settings::load().site());
    let setting = ExportContext { language, site, cache: Cache::used_if(source.deck.is_some()) };
    let export = Export {
        footage,
        path: output.clone(),
        resolution,
        fps,
        frames,
        setting,
        finish,
        millimetres,
        notes,
        paper: arguments.paper,
    };
    progress::catch_interrupts();
    let mut headless = Headless::open(&world.gpu)?;
    headless.expect(&setup, generations);
    let written = headless.with_retries(Some(output), |gpu| {
        let bar = Bar::percent();
        let written =
            progress::wait(export.write(gpu, &bar.progress, |it| bar.tell(&it.to_string())))?;
        // Ctrl+C also kills ffmpeg. Report the interruption in that case, and not ffmpeg's failure.
        written.map_err(|error| progress::interruption().unwrap_or(error.into()))
    })?;
    tell(&format!("wrote {written}{}", seed.unwrap_or_default()));
    Ok(())
}

fn render_page(input: &Input, arguments: &RenderArguments) -> Result<(), Failure> {
    let RenderArguments { world, look, output, site, generations, .. } = arguments;
    if arguments.loops || arguments.move_to.is_some() || arguments.frames.is_some() {
        return Err(Failure::input("--loop, --move-to and --frames are for clips, not for a page"));
    }
    if arguments.samples.is_some()
        || arguments.background != Background::Backdrop
        || arguments.millimetres.is_some()
        || arguments.paper.is_some()
        || arguments.step.is_some()
    {
        return Err(Failure::input(
            "--samples, --background, --millimetres, --paper and --step are not for a page",
        ));
    }
    let deck = input.deck(world.slide.is_some(), *generations)?;
    let (notes, language) = (Notes::included_if(arguments.notes), look.lang.or(input.language));
    export::write_page(output, site.as_deref(), (&deck, notes), language).block_on()?;
    tell(&format!("wrote {}", output.display()));
    Ok(())
}

/// Resolves `--move-to`: a slide number in the source's deck, or else a file, whose first scene is used.
fn destination(
    source: &Source,
    target: &Path,
    arguments: &RenderArguments,
) -> Result<Arc<Scene>, Failure> {
    let number = target.to_str().and_then(|text| text.parse::<usize>().ok());
    let Some((number, deck)) = number.zip(source.deck.as_ref()) else {
        let input = Input::open(Some(target), None, Slide::default(), &arguments.world.gpu)?;
        input.check_output(&arguments.output)?;
        return input.scene(0).map(Arc::new);
    };
    let page = number.checked_sub(1).and_then(|place| deck.pages.get(place));
    let missing = || Failure::input(NoSlide { number, count: deck.pages.len() });
    page.map(|page| page.scene.clone()).ok_or_else(missing)
}
