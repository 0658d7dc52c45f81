//! How fast many small worlds run together.

use glam::UVec3;
use pollster::FutureExt;
use web_time::Instant;

use super::finding::Finding;
use super::finding::Target::{AtLeast, AtMost};
use super::race::{Runner, race};
use super::{Bench, BenchResult, Length, Section, random_rule};
use crate::analysis::hunt::{Findings, Hunt};
use crate::cli::Failure;
use crate::cli::hunt::CATAGOLUE_SOUPS;
use crate::pattern::Edges;
use crate::rule::{Family, Rule};
use crate::scene::Soup;
use crate::world::batch::{Batch, Rules};

pub const SECTION: Section =
    Section { title: "Many small worlds", usual: &[rule_each, hunting], more: &[] };

/// The target cost of one soup in a hunt, in cell updates.
const SOUP_BUDGET: f64 = 50e6;
const SIZE: UVec3 = UVec3::new(128, 128, 1);

fn rule_each(bench: &mut Bench) -> BenchResult {
    let (gpu, mut rng) = (bench.gpu.clone(), fastrand::Rng::with_seed(1));
    let divisor = if bench.length == Length::Quick { 64 } else { 1 };
    let places = (Batch::most_worlds(&gpu, &Rule::LIFE, SIZE) / divisor).max(1);
    let rules = Rules::Any(Family::of(&Rule::LIFE));
    let mut batch = Batch::new(&gpu, rules, (SIZE, Edges::Torus), places, gpu.kernel_config())?;
    let mut work = gpu.one_off_work();
    batch.seed(&mut work, (0..places).map(|place| (place, Soup::even(0.5, 1))));
    batch.set_rules((0..places).map(|place| (place, random_rule(&mut rng))));
    work.submit();
    let mut step = move |generations| {
        let goal = batch.generation() + generations;
        Ok(gpu.run_until_done(|work| batch.advance(work, goal)).block_on()?)
    };
    step(48)?;
    let mut runner = Runner::new(u64::from(places * SIZE.element_product()), 48, step);
    let [rate, standard] = race(bench.length.time(), [&mut runner, &mut bench.standard])?;
    let work = format!("{places} worlds of 128×128, with a rule each");
    Ok(vec![Finding::rate(work, rate).against("the first", standard, AtLeast(0.25))])
}

/// Times a hunt of soups like Catagolue's, once it has reached a steady rate.
fn hunting(bench: &mut Bench) -> BenchResult {
    let is_quick = bench.length == Length::Quick;
    let mut hunt = Hunt::new(&bench.gpu, Findings::none(CATAGOLUE_SOUPS), 0..=u64::MAX, is_quick);
    let mut turn = |least: u64| {
        let (before, started) = (hunt.soups_done(), Instant::now());
        while hunt.soups_done() < before + least || started.elapsed() < 2 * bench.length.time() {
            hunt.run_round().block_on()?;
        }
        Ok::<_, Failure>([(hunt.soups_done() - before) as f64, started.elapsed().as_secs_f64()])
    };
    // Warm up: at first only short-lived soups finish, and most objects are not yet in the census's cache.
    turn(if is_quick {
        1
    } else {
        8 * u64::from(Batch::most_worlds(&bench.gpu, &Rule::LIFE, SIZE))
    })?;
    let mut sums = [0.0; 4];
    for _ in 0..3 {
        let both = [turn(1)?, bench.standard.turn(bench.length.time() / 2)?];
        sums.iter_mut().zip(both.as_flattened()).for_each(|(sum, part)| *sum += part);
    }
    let [soups, hunting, updates, stepping] = sums;
    let work = format!("A soup of a hunt, at {:.0} a second", soups / hunting);
    let budget = SOUP_BUDGET * stepping / updates;
    let finding = Finding::time(work, hunting / soups);
    Ok(vec![finding.against("50 million updates", budget, AtMost(1.0))])
}
