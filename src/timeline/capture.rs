//! Turns the present of a timeline into a scene that reproduces it.

use glam::IVec3;

use super::{Past, Timeline};
use crate::pattern::PatternFile;
use crate::scene::{Look, Scene, Setup, Stack, Start};
use crate::words::message;
use crate::world::WorldError;

/// Saving more live cells than this would take many seconds.
pub const MOST_CELLS: u64 = 40_000_000;
/// The bytes of the largest world that can replay the tallest stack in a moment.
const SMALL_WORLD: u64 = 16 << 20;

/// A cheap record of a timeline's present, which can be made into a scene on another thread.
pub struct Capture {
    past: Past,
    /// The generation that the scene starts at.
    first: u64,
    now: u64,
    /// Whether the cells at `first` have to be read, because the setup alone does not give them.
    pub needs_cells: bool,
    butterfly: Option<IVec3>,
}

impl Timeline {
    /// The present cells as a pattern file, with all its metadata.
    pub async fn snapshot(&self) -> Result<PatternFile, WorldError> {
        let pattern = self.world.cells().read(&self.world.gpu).await?;
        Ok(PatternFile { pattern, ..self.world.blank_file(&self.past.setup.start) })
    }

    /// A setup that starts with the present cells.
    pub async fn as_setup(&self) -> Result<Setup, WorldError> {
        Ok(Setup { start: Start::Cells(self.snapshot().await?.into()), ..self.present_setup() })
    }

    /// Captures the present. The scene starts as early as it can, so that a stack has its layers: at the timeline's
    /// start, or else with the cells that the last change left.
    pub fn capture(&self) -> Capture {
        let (now, chapter) = (self.world.generation(), self.chapter());
        let butterfly =
            self.butterfly().filter(|it| (chapter.first_generation..=now).contains(&it.generation));
        let first = butterfly.map_or(chapter.first_generation, |butterfly| butterfly.generation);
        let needs_cells = chapter.is_edited || first != chapter.first_generation;
        let (past, butterfly) =
            (self.past_without_future(), butterfly.map(|butterfly| butterfly.cell));
        Capture { past, first, now, needs_cells, butterfly }
    }

    /// Like [`Self::capture`], but if that would be slow to open, starts at a late checkpoint from which a stack can
    /// still be filled. That is done only if `population` is small enough to save.
    pub fn quick_capture(&self, population: u64) -> Capture {
        let (capture, world) = (self.capture(), &self.world);
        let replay = (capture.now - capture.first) as f64 * world.cells().workload() as f64;
        let is_slow = replay > 10.0 * world.gpu.capacity.class.updates_a_second()
            && self.jumps.landed.is_none();
        let is_small = world.cells().bytes() <= SMALL_WORLD;
        let lead = if is_small { Stack::MOST_LAYERS } else { Stack::default().layers } + 2;
        let checkpoints = |until| {
            let all =
                self.past.checkpoints_before(until, self.applied).map(|source| source.generation);
            all.filter(|&generation| generation > capture.first)
        };
        let latest = checkpoints(capture.now.saturating_sub(lead.into())).last();
        match latest.or(checkpoints(capture.now).next().filter(|_| !is_small)) {
            Some(first) if is_slow && self.can_save_cells(population) => {
                Capture { first, needs_cells: true, butterfly: None, ..capture }
            }
            _ => capture,
        }
    }

    /// Whether `population` cells can be read from a copy of the world, and saved in a few seconds.
    pub fn can_save_cells(&self, population: u64) -> bool {
        population <= MOST_CELLS && self.world.check_room(message!("feature-past"), 2).is_ok()
    }
}

impl Capture {
    /// The population of the timeline's starting pattern if the scene starts with that pattern, and otherwise 0.
    pub fn start_population(&self) -> u64 {
        match &self.past.setup.start {
            Start::Cells(file) if !self.needs_cells => file.pattern.population(),
            _ => 0,
        }
    }

    pub async fn into_scene(self, look: Look) -> Result<Scene, WorldError> {
        let Self { past, first, now, needs_cells, butterfly } = self;
        let mut setup = past.setup.clone();
        if needs_cells {
            setup = past.timeline_at(first).await?.as_setup().await?;
        }
        Ok(Scene { generations: now - first, butterfly, ..Scene::of(setup, look) })
    }
}
