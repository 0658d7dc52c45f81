//! Times two things in short turns, so that a machine's slow spells fall on both alike.

use std::time::Duration;

use pollster::FutureExt;
use web_time::Instant;

use crate::cli::Failure;
use crate::world::World;

const TURNS: u32 = 5;

/// Something that can step a number of generations.
pub struct Runner {
    step: Box<dyn FnMut(u64) -> Result<(), Failure>>,
    cells: u64,
    /// In a turn.
    generations: u64,
}

impl Runner {
    /// It is always asked for a multiple of `generations`, and must have compiled what it needs.
    pub fn new(
        cells: u64,
        generations: u64,
        step: impl FnMut(u64) -> Result<(), Failure> + 'static,
    ) -> Self {
        Self { step: Box::new(step), cells, generations }
    }

    pub fn of(mut world: World) -> Result<Self, Failure> {
        let deepest = world.deepest_pass().into();
        // The first pass compiles, and clears the second texture.
        world.step(deepest).block_on()?;
        Ok(Self::new(world.cells().state().volume(), deepest, move |count| {
            Ok(world.step(count).block_on()?)
        }))
    }

    pub fn dense(mut world: World) -> Result<Self, Failure> {
        world.stay_awake();
        Self::of(world)
    }

    /// The cell updates and the seconds of a turn that is long enough to count.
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

/// The cell updates a second of each, over at least `time`.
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
