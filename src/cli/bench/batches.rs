//! How fast many small worlds run together.

use glam::UVec3;
use pollster::FutureExt;
use web_time::Instant;

use super::finding::Finding;
use super::finding::Target::{AtLeast, AtMost};
use super::race::{Runner, race};
use super::{Bench, BenchResult, Length, Section, random_rule};
use crate::analysis::hunt::{Findings, Hunt, SoupParams};
use crate::cli::Failure;
use crate::pattern::Edges;
use crate::rule::{Dimensions, Family, Rule};
use crate::scene::Soup;
use crate::world::batch::{Batch, Rules};

pub const SECTION: Section =
    Section { title: "Many small worlds", usual: &[rule_each, hunting], more: &[other_hunts] };

/// The target cost of one soup in a hunt, in cell updates.
const SOUP_BUDGET: f64 = 10e6;
/// The target for the time that a soup takes of a core, outside the driver.
const SOUP_SECONDS: f64 = 20e-6;
/// The number of soups before a hunt is timed.
const WARM_UP: u64 = 10_000;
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

fn hunting(bench: &mut Bench) -> BenchResult {
    time_hunt(bench, "Life", SoupParams::USUAL)
}

fn other_hunts(bench: &mut Bench) -> BenchResult {
    let mut findings = Vec::new();
    for (name, symmetry) in [("Life", "D8_1"), ("Day & Night", "C1"), ("4555", "C1")] {
        let rule = Rule::parse(name, Dimensions::Two).expect("it is known");
        let soups =
            SoupParams { rule, symmetry: symmetry.parse().expect("so is it"), ..SoupParams::USUAL };
        findings.extend(time_hunt(bench, &format!("{name}, {symmetry}"), soups)?);
    }
    Ok(findings)
}

/// Times a hunt once it has reached a steady rate. Only the usual soups have targets.
fn time_hunt(bench: &mut Bench, name: &str, soups: SoupParams) -> BenchResult {
    let (is_quick, target) =
        (bench.length == Length::Quick, (soups == SoupParams::USUAL).then_some(AtMost(1.0)));
    let mut hunt = Hunt::new(&bench.gpu, Findings::none(soups), 0..=u64::MAX, is_quick)?;
    let mut turn = |least: u64| {
        let (before, own, started) = (hunt.soups_done(), hunt.own_time, Instant::now());
        while hunt.soups_done() < before + least || started.elapsed() < 2 * bench.length.time() {
            hunt.advance().block_on()?;
        }
        let [all, own] = [started.elapsed(), hunt.own_time - own].map(|it| it.as_secs_f64());
        Ok::<_, Failure>([(hunt.soups_done() - before) as f64, all, own])
    };
    // At first only short-lived soups finish, and most clumps are not in the table.
    turn(if is_quick { 1 } else { WARM_UP })?;
    let mut sums = [0.0; 5];
    for _ in 0..3 {
        let parts = turn(1)?.into_iter().chain(bench.standard.turn(bench.length.time() / 2)?);
        sums.iter_mut().zip(parts).for_each(|(sum, part)| *sum += part);
    }
    let [soups, hunting, own, updates, stepping] = sums;
    let all = Finding::time(
        format!("A soup of {name}, at {:.0} a second", soups / hunting),
        hunting / soups,
    );
    let own = Finding::time("  Of which a core spends outside the driver".into(), own / soups);
    Ok(vec![
        all.against("10 million updates", SOUP_BUDGET * stepping / updates, target),
        own.against("20 µs", SOUP_SECONDS, target),
    ])
}
