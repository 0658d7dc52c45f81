//! Reads and measures any generation of a timeline. Each method leaves the timeline at the last generation it used.

use std::ops::Range;

use super::Timeline;
use crate::gpu::Work;
use crate::pattern::Pattern;
use crate::world::{Measurement, Measurements, World, WorldError};

impl Timeline {
    /// Rewinds or runs to exactly `generation`, and returns the world there.
    pub async fn go_to(&mut self, generation: u64) -> Result<&World, WorldError> {
        self.seek(generation).await?;
        self.reach(generation).await?;
        Ok(&self.world)
    }

    pub async fn measure(&mut self, generation: u64) -> Result<Measurement, WorldError> {
        Ok(self.measure_each(generation..generation + 1).await?[0])
    }

    pub async fn measure_each(
        &mut self,
        generations: Range<u64>,
    ) -> Result<Vec<Measurement>, WorldError> {
        let gpu = self.world.gpu.clone();
        let (mut pending, mut measurements) = (Measurements::new(&gpu), Vec::new());
        let mut next = generations.start;
        self.seek(next).await?;
        let slice = |work: &mut Work| {
            measurements.extend(pending.arrivals());
            while next < generations.end
                && self.advance(work, next)?
                && pending.measure(work, self.world.cells(), ())
            {
                next += 1;
            }
            Ok::<_, WorldError>((next == generations.end).then(|| pending.send(work)).is_some())
        };
        gpu.try_run_until_done(slice).await?;
        pending.wait().await?;
        Ok(measurements.into_iter().chain(pending.arrivals()).map(|((), it)| it).collect())
    }

    /// Reads every cell of a generation, including those outside an open board.
    pub async fn read(&mut self, generation: u64) -> Result<Pattern, WorldError> {
        let world = self.go_to(generation).await?;
        Ok(world.cells().read(&world.gpu).await?)
    }
}
