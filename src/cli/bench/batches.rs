//! How fast many small worlds run together.

use glam::UVec3;
use pollster::FutureExt;
use web_time::Instant;

use super::finding::Finding;
use super::finding::Target::{AtLeast, AtMost};
use super::race::{Runner, race};
use super::{Bench, Benchmark, Length};
use crate::analysis::hunt::{Findings, Hunt, Soups};
use crate::cli::Failure;
use crate::pattern::Edges;
use crate::rule::{Counts, Family, Rule};
use crate::scene::{Share, Soup, Symmetry};
use crate::world::batch::{Batch, Rules};

pub const BENCHMARKS: [Benchmark; 2] = [rule_each, hunting];

/// The cell updates that a soup is to be as cheap as.
const SOUP_BUDGET: f64 = 50e6;

fn rule_each(bench: &mut Bench) -> Result<Vec<Finding>, Failure> {
    let (gpu, size, mut rng) =
        (bench.gpu.clone(), UVec3::new(128, 128, 1), fastrand::Rng::with_seed(1));
    let places = (Batch::room(&gpu, &Rule::LIFE, size)
        / if bench.length == Length::Quick { 64 } else { 1 })
    .max(1);
    let mut batch = Batch::new(
        &gpu,
        Rules::Any(Family::of(&Rule::LIFE)),
        (size, Edges::Torus),
        places,
        gpu.kernel_config(),
    )?;
    let mut work = gpu.work(0);
    batch.seed(&mut work, (0..places).map(|place| (place, Soup::even(0.5, 1))));
    batch.enlist(
        (0..places)
            .map(|place| (place, Rule::life_like(Counts(rng.u32(..512)), Counts(rng.u32(..512))))),
    );
    work.submit();
    let mut step = move |generations| {
        let goal = batch.generation() + generations;
        Ok(gpu.finish(|work| batch.advance(work, goal)).block_on()?)
    };
    step(48)?;
    let mut runner = Runner::new(u64::from(places * size.element_product()), 48, step);
    let [rate, standard] = race(bench.length.time(), [&mut runner, &mut bench.standard])?;
    let work = format!("{places} worlds of 128×128, with a rule each");
    Ok(vec![Finding::rate(work, rate).against("the first", standard, AtLeast(0.25))])
}

/// Soups like Catagolue's, in a hunt that has got under way.
fn hunting(bench: &mut Bench) -> Result<Vec<Finding>, Failure> {
    let soups = Soups {
        rule: Rule::LIFE,
        density: Share(0.5),
        patch: Soups::USUAL_PATCH,
        symmetry: Symmetry::NONE,
    };
    let mut hunt =
        Hunt::new(&bench.gpu, Findings::none(soups), 0..=u64::MAX, bench.length == Length::Quick);
    let mut turn = |least: u64| {
        let (before, started) = (hunt.soups_done(), Instant::now());
        while hunt.soups_done() < before + least || started.elapsed() < 2 * bench.length.time() {
            hunt.go_on().block_on()?;
        }
        Ok::<_, Failure>([(hunt.soups_done() - before) as f64, started.elapsed().as_secs_f64()])
    };
    // At first only the short soups end, and most islands are new.
    turn(if bench.length == Length::Quick {
        1
    } else {
        8 * u64::from(Batch::room(&bench.gpu, &Rule::LIFE, UVec3::new(128, 128, 1)))
    })?;
    let mut sums = [0.0; 4];
    for _ in 0..3 {
        let both = [turn(1)?, bench.standard.turn(bench.length.time() / 2)?];
        sums.iter_mut().zip(both.as_flattened()).for_each(|(sum, part)| *sum += part);
    }
    let [soups, hunting, updates, stepping] = sums;
    let work = format!("A soup of a hunt, at {:.0} a second", soups / hunting);
    let budget = SOUP_BUDGET * stepping / updates;
    Ok(vec![Finding::time(work, hunting / soups).against(
        "50 million updates",
        budget,
        AtMost(1.0),
    )])
}
