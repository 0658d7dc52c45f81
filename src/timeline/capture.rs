//! The present of a timeline, as a scene that gives it again.

use std::sync::Arc;

use super::Timeline;
use crate::pattern::PatternFile;
use crate::scene::{Look, Scene, Setup, Start};
use crate::world::WorldError;

impl Timeline {
    /// The present cells, with all that a file can say of them. This waits for the GPU.
    pub fn snapshot(&self) -> Result<PatternFile, WorldError> {
        let pattern = self.world.cells().read(&self.world.gpu)?;
        Ok(PatternFile { pattern, ..self.world.blank_file(&self.past.setup.start) })
    }

    /// It starts as early as it can, so that a stack has its layers: at the start, or else with the
    /// cells that the last change left. This waits for the GPU.
    pub fn scene(&self, look: Look) -> Result<Scene, WorldError> {
        let (now, chapter) = (self.world.generation(), self.chapter());
        let butterfly =
            self.butterfly().filter(|it| (chapter.first_generation..=now).contains(&it.generation));
        let first = butterfly.map_or(chapter.first_generation, |butterfly| butterfly.generation);
        let mut setup = self.past.setup.clone();
        if chapter.is_edited || first != chapter.first_generation {
            let mut then = self.past_left_alone().revisit(first)?;
            then.reach::<WorldError>(first, |_| Ok(()))?;
            let (world, start) = (&then.world, Start::Cells(Arc::new(then.snapshot()?)));
            setup =
                Setup { rule: world.rule(), size: world.board().size, edges: world.edges(), start };
        }
        let butterfly = butterfly.map(|butterfly| butterfly.cell);
        Ok(Scene { generations: now - first, butterfly, ..Scene::of(setup, look) })
    }
}
