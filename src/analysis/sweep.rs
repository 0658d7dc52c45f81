//! Runs many soups, each under its own rule, for the same number of generations.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::gpu::Gpu;
use crate::pattern::Edges;
use crate::platform::Progress;
use crate::rule::Family;
use crate::scene::Setup;
use crate::world::batch::{Batch, Rules};
use crate::world::{Kernel, StandInDuration, World, WorldError};

/// A single world that needs fewer cell updates than this runs in less time than compiling its rule would take.
const WORTH_COMPILING: f64 = 2e9;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outcome {
    pub population: u64,
    /// Cells that differ from the generation before.
    pub changed: u64,
}

/// How many worlds like `setup` are best run in one batch.
pub fn batch_size_for(gpu: &Gpu, setup: &Setup) -> usize {
    if !matches!(setup.edges, Edges::Torus | Edges::Wall) {
        1
    } else {
        Batch::most_worlds(gpu, &setup.rule, setup.size).max(1) as usize
    }
}

/// Returns each soup's outcome, in order. With `is_only_rule`, the sweep has one rule, which gets its own kernel.
pub async fn run(
    gpu: &Gpu,
    setups: &[Setup],
    generations: u64,
    is_only_rule: bool,
    progress: &Progress,
) -> Result<Vec<Outcome>, WorldError> {
    let mut alike = FxHashMap::<_, Vec<usize>>::default();
    for (index, setup) in setups.iter().enumerate() {
        alike.entry((Family::of(&setup.rule), setup.size, setup.edges)).or_default().push(index);
    }
    let (mut outcomes, mut done) = (vec![Outcome::default(); setups.len()], 0);
    for ((family, ..), indices) in alike {
        let batch_size = batch_size_for(gpu, &setups[indices[0]]);
        for indices in indices.chunks(batch_size) {
            let some = Vec::from_iter(indices.iter().map(|&index| &setups[index]));
            let [from, to] = [done, done + some.len()].map(|it| it as f64 / setups.len() as f64);
            let rules = if is_only_rule { Rules::One(some[0].rule) } else { Rules::Any(family) };
            let found = match batch_size {
                1 => vec![alone(gpu, some[0], generations, is_only_rule).await?],
                _ => together(gpu, &some, rules, generations, &progress.part(from, to)).await?,
            };
            indices.iter().zip(found).for_each(|(&index, outcome)| outcomes[index] = outcome);
            done += some.len();
        }
    }
    progress.set_share(1.0);
    Ok(outcomes)
}

async fn together(
    gpu: &Gpu,
    setups: &[&Setup],
    rules: Rules,
    generations: u64,
    progress: &Progress,
) -> Result<Vec<Outcome>, WorldError> {
    let shape = (setups[0].size, setups[0].edges);
    let mut batch = Batch::new(gpu, rules, shape, setups.len() as u32, gpu.kernel_config())?;
    let mut work = gpu.one_off_work();
    batch.seed(&mut work, (0..).zip(setups.iter().map(|it| it.soup().expect("each is a soup"))));
    batch.set_rules((0..).zip(setups.iter().map(|it| it.rule)));
    work.submit();
    gpu.run_until_done(|work| {
        progress.set(batch.generation(), generations);
        batch.advance(work, generations.saturating_sub(1))
    })
    .await?;
    let mut work = gpu.one_off_work();
    let reports = if generations == 0 {
        batch.report(&mut work)
    } else {
        batch.step(&mut work, 1);
        batch.report_changes(&mut work)
    };
    work.submit();
    let reports = reports.wait().await?.into_iter();
    Ok(reports
        .map(|it| Outcome { population: it.population.into(), changed: it.changed.into() })
        .collect())
}

/// Runs a world that cannot be batched, because it is large or has other edges than a torus or a wall.
async fn alone(
    gpu: &Gpu,
    setup: &Setup,
    generations: u64,
    is_only_rule: bool,
) -> Result<Outcome, WorldError> {
    World::check_fits(&gpu.capacity, setup)?;
    let kernel = Arc::new(Kernel::new(setup.rule, setup.edges, setup.size.x, gpu.kernel_config()));
    let spread = if setup.edges == Edges::Grow { generations as f64 } else { 0.0 };
    let updates = (setup.bounds().volume() as f64 + spread * spread) * generations as f64;
    if updates < WORTH_COMPILING && !is_only_rule {
        kernel.start_with_stand_in(gpu, StandInDuration::ForEver).await?;
    }
    let mut world = World::start(gpu, setup, kernel, &Progress::default()).await?;
    world.step(generations.saturating_sub(1)).await?;
    let before = world.cells().read_region(gpu, world.cells().visible()).await?;
    world.step(generations.min(1)).await?;
    let cells = world.cells().read_region(gpu, world.cells().visible()).await?;
    Ok(Outcome { population: cells.population(), changed: cells.differences(&before) })
}
