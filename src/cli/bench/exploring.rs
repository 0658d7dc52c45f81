//! The cost of detecting that a world has settled, and of a census, compared with plain stepping.

use std::sync::Arc;
use web_time::Instant;

use glam::UVec3;

use pollster::FutureExt;

use super::finding::Finding;
use super::finding::Target::{AtLeast, AtMost};
use super::race::{Runner, race};
use super::{Bench, BenchResult, Length, Section};
use crate::analysis::census::Census;
use crate::analysis::{Detector, Graph};
use crate::cli::Failure;
use crate::pattern::{Pattern, PatternFile, Region, SizeText};
use crate::scene::{Setup, Start};
use crate::timeline::Timeline;
use crate::world::World;

pub const SECTION: Section =
    Section { title: "Exploring", usual: &[watching, watching_ash, censuses], more: &[] };

/// The generations after which a soup has turned to ash, although a glider may go round the torus for much longer.
const GENERATIONS_TO_ASH: u64 = 30_000;

fn watching(bench: &mut Bench) -> BenchResult {
    let setup = bench.restless_soup(4096);
    watch(bench, &setup, "soup", 0.85)
}

/// Watching ash should cost less than stepping it.
fn watching_ash(bench: &mut Bench) -> BenchResult {
    let (setup, gpu) = (bench.life(4096), &bench.gpu);
    let pattern = ash(bench)?.cells().read(gpu).block_on()?;
    let start = Start::Cells(Arc::new(PatternFile { pattern, ..PatternFile::default() }));
    watch(bench, &Setup { start, ..setup }, "ash", 0.5)
}

fn ash(bench: &Bench) -> Result<World, Failure> {
    let mut world = bench.world(&bench.life(4096))?;
    world.step(GENERATIONS_TO_ASH).block_on()?;
    Ok(world)
}

/// Times stepping with checkpoints, fingerprints and the population graph.
fn watch(bench: &Bench, setup: &Setup, name: &str, target: f64) -> BenchResult {
    let gpu = bench.gpu.clone();
    let mut timeline = Timeline::new(&gpu, setup.clone()).block_on()?;
    let (mut detector, mut graph) = (Detector::default(), Graph::default());
    let mut step = move |generations: u64| {
        let goal = timeline.now().generation + generations;
        Ok(gpu
            .try_run_until_done(|work| {
                for sample in detector.collect() {
                    graph.add(sample.generation, sample.measurement.population);
                }
                detector.advance_and_sample(work, &mut timeline, goal)
            })
            .block_on()?)
    };
    // The first generations compile the shaders, and let tiles fall asleep.
    let mut unwatched = bench.world(setup)?;
    for _ in 0..4 {
        step(48)?;
        unwatched.step(48).block_on()?;
    }
    let watched = Runner::new(setup.bounds().volume(), 48, step);
    let mut runners = [watched, Runner::of(unwatched)?];
    let [rate, plain] = race(bench.length.time(), runners.each_mut())?;
    let work = format!("{} {name}, watched for settling", SizeText(setup.size));
    Ok(vec![Finding::rate(work, rate).against("unwatched", plain, AtLeast(target))])
}

fn censuses(bench: &mut Bench) -> BenchResult {
    let count = |world: &World| {
        let started = Instant::now();
        let objects = Census::of(world, &Default::default()).block_on()?.total();
        let work = format!("Census of {}, {objects} objects", SizeText(world.board().size));
        Ok::<_, Failure>(Finding::time(work, started.elapsed().as_secs_f64()))
    };
    let (setup, ash) = (bench.life(4096), ash(bench)?);
    // The first census compiles the shaders, so its time is discarded.
    count(&ash)?;
    let [updates, seconds] = bench.standard.turn(bench.length.time() / 2)?;
    let stepping = 3000.0 * setup.bounds().volume() as f64 * seconds / updates;
    let mut findings = vec![count(&ash)?.against("3,000 generations", stepping, AtMost(1.0))];
    if bench.length != Length::Usual {
        let (cells, mut pattern) = (ash.cells().read(&bench.gpu).block_on()?, Pattern::default());
        let tiled = Region::centred(setup.size * UVec3::new(5, 2, 1));
        for tile in tiled.pieces(setup.size) {
            pattern.add(&cells.moved(tile.min - ash.board().min));
        }
        let start = Start::Cells(Arc::new(PatternFile { pattern, ..PatternFile::default() }));
        let large = count(&bench.world(&Setup { size: tiled.size, start, ..setup })?)?;
        findings.push(large.against("a tenth of it", findings[0].figure, AtMost(12.0)));
    }
    Ok(findings)
}
