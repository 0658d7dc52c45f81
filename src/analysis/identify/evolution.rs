//! What identifying needs to know about a pattern's future, and how a GPU finds that out.

use crate::analysis::{Settled, SettlingRun};
use crate::pattern::{Pattern, Region};
use crate::platform::Progress;
use crate::timeline::{Past, Timeline};
use crate::world::{Measurements, World, WorldError};

/// A pattern's future. Generations are the world's own numbers.
pub trait Evolution {
    /// Runs on to `last`, unless the pattern settles by then. `progress` counts generations.
    async fn settle_by(
        &mut self,
        last: u64,
        progress: &Progress,
    ) -> Result<Option<Settled>, WorldError>;

    /// The population and the bounding box at the generation that [`Self::settle_by`] has reached.
    async fn measure(&mut self) -> Result<(u64, Option<Region>), WorldError>;

    /// The population of every generation, from the first to `last`.
    async fn populations(&mut self, last: u64) -> Result<&[u64], WorldError>;

    /// The cells of any generation, or those of them in a window.
    async fn read(
        &mut self,
        generation: u64,
        window: Option<Region>,
    ) -> Result<Pattern, WorldError>;
}

/// Three runs of one pattern. The second and the third are created when they are first needed.
pub struct GpuEvolution {
    settling: SettlingRun,
    past: Past,
    first: u64,
    /// This run measures every generation.
    counting: Option<World>,
    populations: Vec<u64>,
    /// This run is far quicker, as it counts nothing.
    reading: Option<Timeline>,
}

impl GpuEvolution {
    pub fn of(timeline: Timeline) -> Self {
        let (past, first) = (timeline.past(), timeline.now().generation);
        Self {
            settling: SettlingRun::of(timeline),
            past,
            first,
            counting: None,
            populations: Vec::new(),
            reading: None,
        }
    }
}

impl Evolution for GpuEvolution {
    async fn settle_by(
        &mut self,
        last: u64,
        progress: &Progress,
    ) -> Result<Option<Settled>, WorldError> {
        self.reading = None;
        self.settling.run_to(last, progress).await
    }

    async fn measure(&mut self) -> Result<(u64, Option<Region>), WorldError> {
        let world = self.settling.world();
        Ok(world.cells().measure(&world.gpu).await.map(|it| (it.population, it.bounds))?)
    }

    async fn populations(&mut self, last: u64) -> Result<&[u64], WorldError> {
        if self.counting.is_none() {
            self.counting = Some(self.past.clone().timeline_at(self.first).await?.into_world());
        }
        let Self { counting: Some(world), populations, .. } = self else {
            unreachable!("it has been made")
        };
        let (gpu, mut next) = (world.gpu.clone(), self.first + populations.len() as u64);
        let mut measurements = Measurements::new(&gpu);
        let counted = gpu.try_run_until_done(|work| {
            populations.extend(measurements.arrivals().map(|((), it)| it.population));
            while next <= last {
                if !world.advance(work, next)? || !measurements.measure(work, world.cells(), ()) {
                    return Ok(false);
                }
                next += 1;
            }
            measurements.send(work);
            Ok::<_, WorldError>(true)
        });
        counted.await?;
        measurements.wait().await?;
        populations.extend(measurements.arrivals().map(|((), it)| it.population));
        Ok(populations)
    }

    async fn read(
        &mut self,
        generation: u64,
        window: Option<Region>,
    ) -> Result<Pattern, WorldError> {
        let world = match &mut self.reading {
            _ if self.settling.world().generation() == generation => self.settling.world(),
            Some(timeline) => timeline.go_to(generation).await?,
            none => none.insert(self.past.clone().timeline_at(generation).await?).world(),
        };
        Ok(match window {
            Some(window) => world.cells().read_region(&world.gpu, window).await?,
            None => world.cells().read(&world.gpu).await?,
        })
    }
}
