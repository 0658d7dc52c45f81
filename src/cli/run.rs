//! `vida run`.

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::arguments::RunArguments;
use super::headless::Headless;
use super::progress::{self, MONITOR, Progress};
use super::source::Source;
use super::summary::Summary;
use super::{Failure, print, print_if_read, tell};
use crate::analysis::{self, Halt, census};
use crate::app::tuning;
use crate::export::Output;
use crate::gpu::Gpu;
use crate::pattern::SizeText;
use crate::pattern::format::Writer;
use crate::scene::{Scene, Start};
use crate::timeline::Timeline;
use crate::world::{Survey, World};

/// Populations are read back this many at a time.
const BATCH: u64 = 4096;
/// So many cell updates take any adapter longer than a calibration does.
const WORTH_TUNING: f64 = 1e14;

struct Outcome {
    world: World,
    summary: Summary,
    /// Why it ended early, if it was interrupted or the world outgrew its memory.
    stop: Option<Failure>,
}

pub fn run(arguments: &RunArguments) -> Result<(), Failure> {
    let stdout_is_taken = check_outputs(arguments)?;
    let world = &arguments.world;
    let source = Source::open(world.file.as_deref(), world.slide, world.keys())?;
    let scene = source.scene(source.place)?;
    let setup = &scene.setup;
    if arguments.seeds.is_some() && setup.soup().is_none() {
        return Err(Failure::input("--seeds needs a soup, and the file has cells of its own"));
    }
    if arguments.census {
        census::suits(&setup.rule).map_err(Failure::input)?;
    }
    let writer = arguments.output.as_deref().map(|path| Writer::for_path(path, &setup.rule));
    let writer = writer.transpose().map_err(Failure::input)?.unwrap_or_default();
    progress::catch_interrupts();
    let create = |path: &Option<PathBuf>| path.as_deref().map(Output::create).transpose();
    let (mut output, mut table) = (create(&arguments.output)?, create(&arguments.populations)?);
    let mut headless = Headless::open(&world.gpu)?;
    let gpu = &headless.gpu;
    let updates = setup.bounds().volume() as f64 * arguments.generations.unwrap_or(0) as f64;
    if updates > WORTH_TUNING && setup.soup().is_some() && !gpu.is_calibrated() {
        World::check_fits(gpu, setup)?;
        tell("finding the fastest kernel for this adapter, which is done only once");
        tuning::calibrate(gpu, &MONITOR)?;
    }
    if let Some(seeds) = arguments.seeds.clone() {
        return run_series(&mut headless, scene, seeds, arguments);
    }

    let (file, mut populations, summary, stop) =
        headless.persevere(arguments.populations.as_deref(), |gpu| {
            // A run that starts again needs a table with no rows.
            let mut populations = match table.take() {
                None => create(&arguments.populations)?,
                unused => unused,
            };
            let Outcome { world, summary, stop } =
                run_one(gpu, &scene, arguments, populations.as_mut())?;
            let stop = match stop {
                Some(Failure::Interrupted(_)) => Some(interruption(&world, arguments)),
                other => other,
            };
            let mut file = world.blank_file(&setup.start);
            if output.is_some() {
                file.pattern = world.into_cells().read(gpu)?;
            }
            Ok((file, populations, summary, stop))
        })?;
    // A run that was to settle counts its populations only at its end.
    populations
        .take_if(|_| matches!(stop, Some(Failure::Interrupted(_))) && arguments.until.is_some());
    if let Some(output) = &mut output {
        if let Some(warning) = writer.warning(&file) {
            tell(&warning);
        }
        output.write(|out| writer.write(&file, out))?;
    }
    [output, populations].into_iter().flatten().try_for_each(Output::finish)?;

    let words = summary.in_words(SizeText(setup.size), arguments.until.is_some());
    match (arguments.json, stdout_is_taken) {
        (true, _) => print(&summary.json())?,
        (_, true) => tell(&words),
        _ => print(&words)?,
    }
    stop.map_or(Ok(()), Err)
}

fn interruption(world: &World, arguments: &RunArguments) -> Failure {
    let file = arguments.output.as_deref().filter(|&path| path != Path::new("-"));
    let saved = file.map(|path| format!(", which is saved in {}", path.display()));
    let generation = world.generation();
    Failure::Interrupted(format!(
        "interrupted at generation {generation}{}",
        saved.unwrap_or_default()
    ))
}

/// A soup that outgrows its memory does not end the series, but decides its exit status.
fn run_series(
    headless: &mut Headless,
    mut scene: Scene,
    seeds: RangeInclusive<u64>,
    arguments: &RunArguments,
) -> Result<(), Failure> {
    let mut first_stop = None;
    for seed in seeds {
        if let Start::Soup(soup) = &mut scene.setup.start {
            soup.seed = seed;
        }
        let Outcome { summary, stop, .. } =
            headless.persevere(None, |gpu| run_one(gpu, &scene, arguments, None))?;
        if progress::is_interrupted() {
            return Err(Failure::Interrupted(format!("interrupted at seed {seed}")));
        }
        first_stop = first_stop.or(stop);
        if !print_if_read(&summary.json())? {
            break;
        }
    }
    first_stop.map_or(Ok(()), Err)
}

fn run_one(
    gpu: &Gpu,
    Scene { setup, generations: ahead, .. }: &Scene,
    arguments: &RunArguments,
    populations: Option<&mut Output>,
) -> Result<Outcome, Failure> {
    let start = || {
        let mut timeline = Timeline::new(gpu, setup.clone())?;
        let first = Progress::new(timeline.first_generation(), *ahead)?.last;
        match timeline.reach(first, |_| MONITOR.check()) {
            Err(Halt::Cancelled) => {}
            outcome => outcome?,
        }
        Ok::<_, Failure>(timeline)
    };
    let timeline = start()?;
    let (first, started) = (timeline.now().generation, Instant::now());
    let (world, settled, stop) = match (arguments.until, arguments.generations) {
        (None, Some(generations)) => {
            let mut world = timeline.into_world();
            let stop = step(&mut world, generations, populations)?;
            (world, None, stop)
        }
        (_, cap) => {
            let mut progress = Progress::open_ended(first, cap)?;
            let end =
                analysis::run_until_settled(timeline, progress.last, &MONITOR, |generation| {
                    progress.show(generation);
                })?;
            // Counting every generation is slow, so it waits until the last one is known.
            let mut stop = end.stop.map(Failure::from);
            if populations.is_some() {
                let mut again = start()?.into_world();
                let generations = end.world.generation().saturating_sub(first);
                stop = step(&mut again, generations, populations)?.or(stop);
            }
            (end.world, end.settled, stop)
        }
    };
    let mut summary = Summary::of(&world, setup, settled, started.elapsed().as_secs_f64())?;
    let census = arguments.census.then(|| summary.add_census(&world));
    let stop = match census {
        Some(Err(interruption @ Failure::Interrupted(_))) => Some(interruption),
        other => other.transpose().map(|_| stop)?,
    };
    Ok(Outcome { world, summary, stop })
}

/// Answers why it stopped early, if it was interrupted or the world outgrew its memory.
fn step(
    world: &mut World,
    generations: u64,
    populations: Option<&mut Output>,
) -> Result<Option<Failure>, Failure> {
    let mut progress = Progress::new(world.generation(), generations)?;
    let stop = match populations {
        Some(table) => step_and_count(world, &mut progress, table)?,
        None => Failure::if_outgrown(world.gpu.clone().try_finish(|work| {
            progress.show(world.generation());
            Ok(progress::is_interrupted() || world.advance(work, progress.last)?)
        }))?,
    };
    Ok(stop.or(progress::check_interrupt().err()))
}

/// Refuses outputs that would spoil each other, and answers whether a file goes to standard output.
fn check_outputs(arguments: &RunArguments) -> Result<bool, Failure> {
    let RunArguments { output, populations, json, .. } = arguments;
    let takes_stdout =
        [output, populations].iter().any(|path| path.as_deref() == Some(Path::new("-")));
    if output.is_some() && output == populations {
        return Err(Failure::input("--output and --populations name the same file"));
    }
    if takes_stdout && *json {
        return Err(Failure::input(
            "--json needs standard output to itself: name a file instead of -",
        ));
    }
    Ok(takes_stdout)
}

fn step_and_count(
    world: &mut World,
    progress: &mut Progress,
    table: &mut Output,
) -> Result<Option<Failure>, Failure> {
    let gpu = world.gpu.clone();
    table.write(|out| writeln!(out, "generation,population"))?;
    for first in (world.generation()..=progress.last).step_by(BATCH as usize) {
        let count = (progress.last - first + 1).min(BATCH);
        let (mut survey, mut next) = (Survey::new(&gpu, count as u32), first);
        let outcome = gpu.try_finish(|work| {
            while !survey.is_complete()
                && world.advance(work, next).inspect_err(|_| survey.close(work))?
                && survey.measure(work, world.cells())
            {
                next += 1;
                // Only here does the table end where the world does.
                if progress::is_interrupted() && !survey.is_complete() {
                    survey.close(work);
                }
            }
            progress.show(world.generation());
            Ok(survey.is_complete())
        });
        let stop = Failure::if_outgrown(outcome)?;
        for (measurement, generation) in survey.results()?.into_iter().zip(first..) {
            table.write(|out| writeln!(out, "{generation},{}", measurement.population))?;
        }
        if stop.is_some() || progress::is_interrupted() {
            return Ok(stop);
        }
    }
    Ok(None)
}
