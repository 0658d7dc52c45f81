//! Times two workloads in short alternating turns, so that a machine's slow spells affect both equally.

use std::time::Duration;

use pollster::FutureExt;
use web_time::Instant;

use crate::cli::Failure;
use crate::world::World;

const TURNS: u32 = 5;

/// A workload that can step a given number of generations.
pub struct Runner {
    step: Box<dyn FnMut(u64) -> Result<(), Failure>>,
    cells: u64,
    /// The number of generations per turn.
    generations: u64,
}

impl Runner {
    /// `step` is always called with a multiple of `generations`. Its shaders must be compiled already.
    pub fn new(
        cells: u64,
        generations: u64,
        step: impl FnMut(u64) -> Result<(), Failure> + 'static,
    ) -> Self {
        Self { step: Box::new(step), cells, generations }
    }

    pub fn of(mut world: World) -> Result<Self, Failure> {
        let deepest = world.deepest_pass().into();
        // The first pass compiles the shader and clears the second texture, so it is not timed.
        world.step(deepest).block_on()?;
        Ok(Self::new(world.cells().state().volume(), deepest, move |count| {
            Ok(world.step(count).block_on()?)
        }))
    }

    pub fn dense(mut world: World) -> Result<Self, Failure> {
        world.stay_awake();
        Self::of(world)
    }

    /// Steps for at least half of `length`, and returns the cell updates made and the seconds taken.
    pub fn turn(&mut self, length: Duration) -> Result<[f64; 2], Failure> {
        loop {
            let started = Instant::now();
            (self.step)(self.generations)?;
            let took = started.elapsed();
            if took >= length / 2 {
                return Ok([self.cells as f64 * self.generations as f64, took.as_secs_f64()]);
            }
            self.generations *= length.div_duration_f64(took).min(16.0) as u64;
        }
    }
}

/// Returns each runner's cell updates per second, measured over at least `time`.
pub fn race(time: Duration, runners: [&mut Runner; 2]) -> Result<[f64; 2], Failure> {
    let (mut updates, mut seconds) = ([0.0; 2], [0.0; 2]);
    while seconds.iter().any(|&spent| spent < time.as_secs_f64()) {
        let behind = usize::from(seconds[1] <= seconds[0]);
        let [made, took] = runners[behind].turn(time / TURNS)?;
        updates[behind] += made;
        seconds[behind] += took;
    }
    Ok([0, 1].map(|index| updates[index] / seconds[index]))
}
