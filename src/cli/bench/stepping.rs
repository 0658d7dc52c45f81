//! How fast worlds step.

use web_time::Instant;

use glam::UVec3;

use pollster::FutureExt;

use super::finding::Finding;
use super::finding::Target::{self, AtLeast};
use super::race::{Runner, race};
use super::{Bench, BenchResult, Length, Section, bays_4555, random_rule};
use crate::cli::Failure;
use crate::pattern::{Edges, SizeText, library};
use crate::rule::Circuit;
use crate::scene::{Setup, Soup, SoupArea, Start};
use crate::world::baseline::Baseline;

pub const DENSE: Section = Section {
    title: "Dense: every cell is stepped",
    usual: &[standard, other_worlds, life_3d],
    more: &[other_rules, twisted, huge, largest],
};
pub const EFFECTIVE: Section = Section {
    title: "Effective: sleeping tiles count as stepped",
    usual: &[soup_to_ash, growth_in_3d],
    more: &[fresh_soup, small_pattern],
};

const RULES: usize = 50;

fn name(Setup { rule, size, edges, .. }: &Setup) -> String {
    format!("{rule}, {} {edges}", SizeText(*size))
}

pub fn agrees_with_baselines(bench: &Bench) -> Result<bool, Failure> {
    let mut solid = Setup::standard_soup(bays_4555(), UVec3::splat(64));
    solid.start = Start::Soup(Soup::even(0.2, 1));
    for setup in [bench.life(2048), solid] {
        let mut world = bench.world(&setup)?;
        let mut baseline = Baseline::copy_of(&world).block_on()?;
        // This many generations take one pass of each depth.
        let generations = u64::from(world.kernel().depths().sum::<u32>()) + 1;
        world.step(generations).block_on()?;
        baseline.step(generations).block_on()?;
        if !baseline.agrees_with(&world).block_on()? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn baseline(bench: &Bench, setup: &Setup) -> Result<Runner, Failure> {
    let mut baseline = Baseline::copy_of(&bench.world(setup)?).block_on()?;
    baseline.step(1).block_on()?;
    Ok(Runner::new(setup.bounds().volume(), 1, move |count| Ok(baseline.step(count).block_on()?)))
}

/// Times the standard world alone, for a figure to show at once.
pub fn headline(bench: &mut Bench) -> Result<Finding, Failure> {
    let [updates, seconds] = bench.standard.turn(2 * bench.length.time())?;
    Ok(Finding::rate(name(&bench.life(8192)), updates / seconds))
}

fn standard(bench: &mut Bench) -> BenchResult {
    let setup = bench.life(8192);
    let mut baseline = baseline(bench, &setup)?;
    let [rate, usual] = race(2 * bench.length.time(), [&mut bench.standard, &mut baseline])?;
    Ok(vec![Finding::rate(name(&setup), rate).against("the word baseline", usual, AtLeast(28.0))])
}

fn beside_standard(
    bench: &mut Bench,
    setup: &Setup,
    target: Option<Target>,
) -> Result<Finding, Failure> {
    let mut runner = bench.dense_runner(setup)?;
    let [rate, standard] = race(bench.length.time(), [&mut runner, &mut bench.standard])?;
    Ok(Finding::rate(name(setup), rate).against("the first", standard, target))
}

/// Reports the slowest random rule. Compiling is slow, so without `--full` only the two largest circuits are timed.
fn other_rules(bench: &mut Bench) -> BenchResult {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut rules = [(); RULES].map(|()| random_rule(&mut rng));
    rules.sort_by_cached_key(|rule| std::cmp::Reverse(Circuit::compile(rule).gates()));
    let timed = if bench.length == Length::Full { RULES } else { 2 };
    let time = |&rule| {
        let setup = Setup { rule, ..bench.life(8192) };
        beside_standard(bench, &setup, Some(AtLeast(0.6)))
    };
    let findings = rules[..timed].iter().map(time).collect::<Result<Vec<_>, _>>()?;
    Ok(Vec::from_iter(findings.into_iter().min_by(|a, b| a.ratio().total_cmp(&b.ratio()))))
}

fn other_worlds(bench: &mut Bench) -> BenchResult {
    let standard = bench.life(8192);
    let odd = Setup { size: standard.size + UVec3::Y - UVec3::X, ..standard.clone() };
    let worlds =
        [(odd, 0.85), (Setup { edges: Edges::Wall, ..standard }, 0.85), (bench.life(1024), 0.5)];
    let time = |(setup, least): &(Setup, f64)| beside_standard(bench, setup, Some(AtLeast(*least)));
    worlds.iter().map(time).collect()
}

/// Compares twisted edges with a torus of the same size. A sphere's ghost border is the slowest to fill.
fn twisted(bench: &mut Bench) -> BenchResult {
    let torus = bench.life(4096);
    let mut usual = bench.dense_runner(&torus)?;
    let mut time = |edges| {
        let setup = Setup { edges, ..torus.clone() };
        let mut runner = bench.dense_runner(&setup)?;
        let [rate, usual] = race(bench.length.time(), [&mut runner, &mut usual])?;
        Ok(Finding::rate(name(&setup), rate).against("a torus", usual, AtLeast(0.8)))
    };
    [Edges::KLEIN, Edges::Sphere].into_iter().map(&mut time).collect()
}

fn huge(bench: &mut Bench) -> BenchResult {
    Ok(vec![beside_standard(bench, &bench.life(65_536), Some(AtLeast(0.8)))?])
}

fn largest(bench: &mut Bench) -> BenchResult {
    let setup = (bench.length == Length::Full).then(|| bench.life(131_072));
    setup.iter().map(|setup| beside_standard(bench, setup, None)).collect()
}

/// Times a 3D world. At 512³ the baseline needs 1 GiB, and seconds per generation on a software adapter.
fn life_3d(bench: &mut Bench) -> BenchResult {
    let side = if bench.length == Length::Full { 512 } else { 256 };
    let [setup, smaller] =
        [512, side].map(|side| Setup::standard_soup(bays_4555(), bench.length.cube(side)));
    let mut runners = [bench.dense_runner(&setup)?, baseline(bench, &smaller)?];
    let [rate, usual] = race(bench.length.time(), runners.each_mut())?;
    let against = format!("the cell baseline on {}³", smaller.size.x);
    Ok(vec![Finding::rate(name(&setup), rate).against(&against, usual, AtLeast(200.0))])
}

/// Times a soup in which no tile can sleep yet, for long enough to include the cost of checking for sleeping tiles.
fn fresh_soup(bench: &mut Bench) -> BenchResult {
    let setup = bench.life(8192);
    let mut sleeping = bench.world(&setup)?;
    let mut dense = bench.world(&setup)?;
    dense.stay_awake();
    let (turns, generations, mut seconds) = (33, 48, [0.0; 2]);
    for _ in 0..turns {
        for (world, seconds) in [&mut sleeping, &mut dense].into_iter().zip(&mut seconds) {
            let started = Instant::now();
            world.step(generations).block_on()?;
            *seconds += started.elapsed().as_secs_f64();
        }
    }
    let [rate, dense] =
        seconds.map(|it| (setup.bounds().volume() * turns * generations) as f64 / it);
    let work = format!("{} soup, still fresh", SizeText(setup.size));
    Ok(vec![Finding::rate(work, rate).against("its dense rate", dense, AtLeast(0.95))])
}

fn soup_to_ash(bench: &mut Bench) -> BenchResult {
    let (setup, generations) = (bench.life(4096), 30_000);
    let mut world = bench.world(&setup)?;
    let started = Instant::now();
    world.step(generations).block_on()?;
    let seconds = started.elapsed().as_secs_f64();
    let [updates, took] = bench.standard.turn(bench.length.time() / 2)?;
    let rate = (setup.bounds().volume() * generations) as f64 / seconds;
    let work = format!("{} soup to generation 30,000", SizeText(setup.size));
    Ok(vec![Finding::rate(work, rate).against("the first", updates / took, None)])
}

fn small_pattern(bench: &mut Bench) -> BenchResult {
    let soup = bench.life(32_768);
    let acorn = library::find("acorn").expect("a built-in pattern").file();
    let setup = Setup { start: Start::Cells(acorn.into()), ..soup.clone() };
    let mut runners = [Runner::of(bench.world(&setup)?)?, bench.dense_runner(&soup)?];
    let [rate, dense] = race(bench.length.time(), runners.each_mut())?;
    let work = format!("An acorn in {}", SizeText(setup.size));
    Ok(vec![Finding::rate(work, rate).against("a soup there", dense, AtLeast(30.0))])
}

/// Times a ball of soup in the middle of a 3D world, from which little spreads.
fn growth_in_3d(bench: &mut Bench) -> BenchResult {
    let start = Start::Soup(Soup { patch: SoupArea::Ball(32), ..Soup::even(0.3, 1) });
    let setup = Setup { start, ..Setup::standard_soup(bays_4555(), bench.length.cube(512)) };
    let mut runners = [Runner::of(bench.world(&setup)?)?, bench.dense_runner(&setup)?];
    let [rate, dense] = race(bench.length.time(), runners.each_mut())?;
    let work = format!("A ball of 32 cells across in {}", SizeText(setup.size));
    Ok(vec![Finding::rate(work, rate).against("its dense rate", dense, AtLeast(5.0))])
}
