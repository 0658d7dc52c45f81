//! The present of a timeline, as a scene that gives it again.

use std::sync::Arc;

use glam::IVec3;

use super::{Past, Timeline};
use crate::gpu::GpuError;
use crate::pattern::PatternFile;
use crate::scene::{Look, Scene, Setup, Stack, Start};
use crate::world::WorldError;

/// The bytes of the largest world whose cells are worth reading, only to spare a replay.
const LARGEST_SHORTCUT: u64 = 16 << 20;

/// It costs nothing to take, and can be made into a scene on another thread.
pub struct Capture {
    past: Past,
    /// The generation that the scene starts at.
    first: u64,
    now: u64,
    /// Whether those cells have to be read, as the start does not give them.
    pub needs_cells: bool,
    butterfly: Option<IVec3>,
}

impl Timeline {
    /// The present cells, with all that a file can say of them. This waits for the GPU.
    pub fn snapshot(&self) -> Result<PatternFile, WorldError> {
        let pattern = self.world.cells().read(&self.world.gpu)?;
        Ok(PatternFile { pattern, ..self.world.blank_file(&self.past.setup.start) })
    }

    /// It starts as early as it can, so that a stack has its layers: at the start, or else with the
    /// cells that the last change left.
    pub fn capture(&self) -> Capture {
        let (now, chapter) = (self.world.generation(), self.chapter());
        let butterfly =
            self.butterfly().filter(|it| (chapter.first_generation..=now).contains(&it.generation));
        let first = butterfly.map_or(chapter.first_generation, |butterfly| butterfly.generation);
        let needs_cells = chapter.is_edited || first != chapter.first_generation;
        let (past, butterfly) = (self.past_left_alone(), butterfly.map(|butterfly| butterfly.cell));
        Capture { past, first, now, needs_cells, butterfly }
    }

    /// The same, unless that would be slow to open: then it starts at a late checkpoint, from which
    /// the tallest stack can still be filled.
    pub fn quick_capture(&self) -> Capture {
        let (capture, world) = (self.capture(), &self.world);
        let replay = (capture.now - capture.first) as f64 * world.bounds().volume() as f64;
        let is_slow = replay > 10.0 * world.gpu.capacity.class.updates_a_second();
        let lead = u64::from(Stack::MOST_LAYERS) + 2;
        let latest =
            self.past.sources_before(capture.now.saturating_sub(lead), self.applied).last();
        match latest.map(|source| source.generation).filter(|&latest| latest > capture.first) {
            Some(first) if is_slow && world.cells().bytes() <= LARGEST_SHORTCUT => {
                Capture { first, needs_cells: true, butterfly: None, ..capture }
            }
            _ => capture,
        }
    }
}

impl Capture {
    /// This waits for the GPU, and `go_on` can end it.
    pub fn into_scene<E: From<WorldError> + From<GpuError>>(
        self,
        look: Look,
        go_on: impl FnMut(u64) -> Result<(), E>,
    ) -> Result<Scene, E> {
        let Self { past, first, now, needs_cells, butterfly } = self;
        let mut setup = past.setup.clone();
        if needs_cells {
            let mut then = past.revisit(first)?;
            then.reach(first, go_on)?;
            let (world, start) = (&then.world, Start::Cells(Arc::new(then.snapshot()?)));
            setup =
                Setup { rule: world.rule(), size: world.board().size, edges: world.edges(), start };
        }
        Ok(Scene { generations: now - first, butterfly, ..Scene::of(setup, look) })
    }
}
