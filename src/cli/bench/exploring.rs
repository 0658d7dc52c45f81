//! What watching for settling and a census cost, beside plain stepping.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::UVec3;
use serde::Serialize;

use super::{ROUNDS, pace, soup};
use crate::analysis::census::Census;
use crate::analysis::{self, Graph, Monitor, Watch};
use crate::cli::Failure;
use crate::gpu::Gpu;
use crate::pattern::{Pattern, PatternFile, Region, SizeText};
use crate::rule::Rule;
use crate::scene::{Patch, Setup, Start};
use crate::timeline::Timeline;
use crate::world::World;

/// A glider may go round a torus for much longer, but the ash is there by then.
const LONGEST_BURN: u64 = 30_000;

/// Rates are in generations a second.
#[derive(Serialize)]
pub struct Watching {
    size: UVec3,
    plain_rate: f64,
    /// With checkpoints, fingerprints and the graph.
    rate: f64,
    ratio: f64,
}

#[derive(Serialize)]
pub struct Counting {
    size: UVec3,
    population: u64,
    objects: u64,
    seconds: f64,
    /// Of a fresh soup of the middle size, that take as long.
    generations: f64,
}

fn life(side: u32) -> Setup {
    soup(Rule::LIFE, UVec3::new(side, side, 1), 0.5, Patch::Whole)
}

pub fn time_watching(gpu: &Gpu, side: u32, time: Duration) -> Result<Watching, Failure> {
    let mut timeline = Timeline::new(gpu, life(side))?;
    let (mut world, mut watch, mut graph) =
        (World::create(gpu, &life(side))?, Watch::default(), Graph::default());
    world.set_kernel(timeline.world().kernel().clone());
    let mut watched = |generations: u64| {
        let goal = timeline.now().generation + generations;
        gpu.try_finish(|work| {
            watch
                .collect()
                .iter()
                .for_each(|it| graph.add(it.generation, it.measurement.population));
            watch.advance(work, &mut timeline, goal)
        })
    };
    watched(48)?;
    let (mut plain_rate, mut rate) = (0.0f64, 0.0f64);
    for _ in 0..ROUNDS {
        plain_rate = plain_rate.max(pace(time, 48, |generations| world.step(generations))?);
        rate = rate.max(pace(time, 48, &mut watched)?);
    }
    Ok(Watching { size: life(side).size, plain_rate, rate, ratio: rate / plain_rate })
}

/// Of the ash of a tenth of the area, of the whole, and of ten copies of that.
pub fn time_censuses(gpu: &Gpu, watching: &Watching) -> Result<Vec<Counting>, Failure> {
    let burn = |side| {
        let timeline = Timeline::new(gpu, life(side))?;
        Ok::<_, Failure>(
            analysis::run_until_settled(timeline, LONGEST_BURN, &Monitor::new(), |_| {})?.world,
        )
    };
    let size = watching.size;
    let (small, ash) = (burn((f64::from(size.x) / 10f64.sqrt()) as u32)?, burn(size.x)?);
    let (cells, tiled) = (ash.cells().read(gpu)?, Region::centred(size * UVec3::new(5, 2, 1)));
    let mut pattern = Pattern::default();
    tiled.pieces(size).for_each(|tile| pattern.add(&cells.moved(tile.min - ash.board().min)));
    let start = Start::Cells(Arc::new(PatternFile { pattern, ..PatternFile::default() }));
    let large = World::create(gpu, &Setup { size: tiled.size, start, ..life(1) })?;

    let count = |world: World| {
        let (mut seconds, mut objects) = (f64::INFINITY, 0);
        for _ in 0..ROUNDS {
            let started = Instant::now();
            objects = Census::of(&world, &Monitor::new())?.total();
            seconds = seconds.min(started.elapsed().as_secs_f64());
        }
        let (size, population) = (world.board().size, world.cells().measure(gpu)?.population);
        Ok(Counting {
            size,
            population,
            objects,
            seconds,
            generations: seconds * watching.plain_rate,
        })
    };
    [small, ash, large].into_iter().map(count).collect()
}

impl Watching {
    pub const HEADINGS: [&str; 4] = ["Watching", "Generations/s", "Unwatched", "Ratio"];

    pub fn row(&self) -> Vec<String> {
        let [rate, plain] = [self.rate, self.plain_rate].map(|rate| format!("{rate:.0}"));
        vec![SizeText(self.size).to_string(), rate, plain, format!("{:.2}×", self.ratio)]
    }
}

impl Counting {
    pub const HEADINGS: [&str; 5] = ["Census", "Cells", "Objects", "Seconds", "As generations"];

    pub fn row(&self) -> Vec<String> {
        let Self { size, population, objects, seconds, generations } = self;
        let figures = [
            population.to_string(),
            objects.to_string(),
            format!("{seconds:.3}"),
            format!("{generations:.0}"),
        ];
        [SizeText(*size).to_string()].into_iter().chain(figures).collect()
    }
}
