//! `vida run`.

use std::io::Write;
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use pollster::FutureExt;

use super::arguments::RunArguments;
use super::headless::Headless;
use super::jump::{self, Reached};
use super::progress::{self, Bar};
use super::source::Input;
use super::summary::Summary;
use super::{Failure, print, print_if_read, tell};
use crate::analysis::{SettlingRun, census};
use crate::app::tuning;
use crate::gpu::{Capacity, Gpu};
use crate::hashlife::HashLife;
use crate::pattern::format::Writer;
use crate::pattern::{PatternFile, SizeText};
use crate::platform::{Output, Progress};
use crate::rule::Rule;
use crate::scene::{Scene, Setup, Start};
use crate::timeline::{Cache, Timeline};
use crate::words::format_despite_name;
use crate::world::{Measurement, Measurements, World};

/// A run of more cell updates than this takes longer than calibration on any adapter, so it calibrates first.
const WORTH_CALIBRATING: f64 = 1e14;
/// About how long a large soup takes to settle.
const USUAL_LIFETIME: u64 = 30_000;
/// If seeding finishes within this time after Ctrl+C, the world is still saved.
const SEEDING_GRACE: Duration = Duration::from_millis(300);

struct RunResult {
    /// The final state. It holds cells only if they are to be saved.
    file: PatternFile,
    summary: Summary,
    /// Why the run ended early: it was interrupted, or the world outgrew its memory.
    stop: Option<Failure>,
}

/// What is left to run.
struct Job {
    scene: Scene,
    /// The generations to run after the scene's opening, or the most to run while waiting for it to settle.
    generations: Option<u64>,
    /// The seconds that have gone into the job so far.
    seconds: f64,
}

pub fn run(arguments: &RunArguments) -> Result<(), Failure> {
    let stdout_is_taken = check_outputs(arguments)?;
    let world = &arguments.world;
    let input =
        Input::open_for(true, world.file.as_deref(), world.slide, world.keys(), &world.gpu)?;
    [&arguments.output, &arguments.populations]
        .into_iter()
        .flatten()
        .try_for_each(|it| input.check_output(it))?;
    let scene = input.scene_at(input.source.place, arguments.step)?;
    let setup = &scene.setup;
    if arguments.seeds.is_some() && setup.soup().is_none() {
        return Err(Failure::input(
            "--seeds needs a random soup, and this world has cells of its own",
        ));
    }
    if arguments.census {
        census::suits(&scene.opening_rule()).map_err(Failure::input)?;
    }
    let writer =
        arguments.output.as_deref().map(|path| Writer::for_path(path, &scene.opening_rule()));
    let writer = writer.transpose().map_err(Failure::input)?.unwrap_or_default();
    progress::catch_interrupts();
    let create = |path: &Option<PathBuf>| path.as_deref().map(Output::create).transpose();
    let (mut output, mut table) = (create(&arguments.output)?, create(&arguments.populations)?);
    if let Some(seeds) = arguments.seeds.clone() {
        return run_series(&mut open_gpu(&scene, arguments)?, scene, seeds, arguments);
    }
    let (RunResult { file, summary, mut stop }, mut populations) =
        match begin_without_gpu(&scene, arguments)? {
            Break(result) => (result, None),
            Continue(job) => open_gpu(&job.scene, arguments)?.with_retries(
                arguments.populations.as_deref(),
                |gpu| {
                    // A retry needs a new, empty table.
                    let mut populations = match table.take() {
                        None => create(&arguments.populations)?,
                        unused => unused,
                    };
                    Ok((run_one(gpu, &job, arguments, populations.as_mut())?, populations))
                },
            )?,
        };
    if matches!(stop, Some(Failure::Interrupted(_))) {
        stop = Some(interruption(file.generation, arguments));
        // With `--until settled`, populations are counted only at the end, so there is no table to save.
        populations.take_if(|_| arguments.until.is_some());
    }
    if let Some(output) = &mut output {
        if let Some(warning) = writer.warning(&file) {
            tell(&warning);
        }
        let _spinner = (!stdout_is_taken).then(|| Bar::spinner("saving"));
        output.write(|out| writer.write(&file, out))?;
    }
    let table_path = arguments.populations.as_deref().filter(|_| populations.is_some());
    if let Some(surprise) = table_path.and_then(|path| format_despite_name(path, "CSV", &["csv"])) {
        tell(&surprise);
    }
    Output::finish_all([output, populations].into_iter().flatten())?;

    let words = summary.in_words(SizeText(setup.size), arguments.until.is_some());
    match (arguments.json, stdout_is_taken) {
        (true, _) => print(&summary.json())?,
        (_, true) => tell(&words),
        _ => print(&words)?,
    }
    stop.map_or(Ok(()), Err)
}

fn open_gpu(
    scene @ Scene { setup, .. }: &Scene,
    arguments: &RunArguments,
) -> Result<Headless, Failure> {
    let headless = Headless::open(&arguments.world.gpu)?;
    let gpu = &headless.gpu;
    // With `--until settled`, the run may end long before `--generations`. On the plane it may jump.
    let steps_all = arguments.until.is_none() && !HashLife::suits(&setup.rule, setup.edges);
    let updates =
        setup.workload() as f64 * arguments.generations.filter(|_| steps_all).unwrap_or(0) as f64;
    if updates > WORTH_CALIBRATING && setup.soup().is_some() && !gpu.is_calibrated() {
        World::check_fits(&gpu.capacity, setup)?;
        tell("finding the fastest kernel for this adapter, which is done only once");
        Bar::spinner("calibrating").during(|_| progress::wait(tuning::calibrate(gpu)))??;
    }
    let soups = arguments.seeds.as_ref().map_or(1.0, |it| (it.end() - it.start()) as f64 + 1.0);
    let last = arguments.generations.unwrap_or(u64::MAX);
    let generations = if arguments.until.is_some() || arguments.generations.is_none() {
        last.min(USUAL_LIFETIME)
    } else {
        last
    };
    headless.expect(setup, (scene.generations as f64 + generations as f64) * soups);
    Ok(headless)
}

/// Whether only the last generation is wanted, and the way there does not matter.
fn may_jump(arguments: &RunArguments) -> bool {
    arguments.until.is_none() && arguments.populations.is_none() && arguments.generations.is_some()
}

/// Whether the last generation has to fit a world. That is so for a census, and for a file that lists each cell, which
/// could not be opened otherwise.
fn must_fit(arguments: &RunArguments) -> bool {
    let is_macrocell = |path| Writer::for_path(path, &Rule::LIFE).is_ok_and(|it| it.is_macrocell());
    arguments.census || arguments.output.as_deref().is_some_and(|it| !is_macrocell(it))
}

/// Runs a pattern for as long as HashLife beats opening a GPU, which a run of no generations never needs.
/// Returns the result, or what is left.
fn begin_without_gpu(
    scene: &Scene,
    arguments: &RunArguments,
) -> Result<ControlFlow<RunResult, Job>, Failure> {
    let (setup, started, rival) = (&scene.setup, Instant::now(), arguments.world.gpu.preference());
    if let Start::Cells(file) = &setup.start
        && may_jump(arguments)
        && arguments.generations == Some(0)
        && scene.generations == 0
        && scene.interventions.is_empty()
    {
        if must_fit(arguments) || !HashLife::suits(&setup.rule, setup.edges) {
            World::check_fits(&Capacity::nominal(rival.memory), setup)?;
        }
        return finish_without_gpu(
            Reached { file: file.clone(), stop: None },
            setup,
            0.0,
            arguments,
        )
        .map(Break);
    }
    let fits =
        |file: &PatternFile| jump::surely_fits(&file.pattern.to_tree().summary, rival.memory);
    let Some((file, generations)) = jump::suitable_cells(scene)
        .filter(|it| may_jump(arguments) && (!must_fit(arguments) || fits(it)))
        .zip(arguments.generations)
    else {
        return Ok(Continue(Job {
            scene: scene.clone(),
            generations: arguments.generations,
            seconds: 0.0,
        }));
    };
    let last = last_generation(last_generation(file.generation, scene.generations)?, generations)?;
    let reached = jump::run(setup, file, last, Some(&rival), must_fit(arguments));
    let (left, seconds) = (last - reached.file.generation, started.elapsed().as_secs_f64());
    if reached.stop.is_some() || left == 0 {
        return finish_without_gpu(reached, setup, seconds, arguments).map(Break);
    }
    let scene =
        Scene::of(Setup { start: Start::Cells(reached.file), ..setup.clone() }, scene.look.clone());
    Ok(Continue(Job { scene, generations: Some(left), seconds }))
}

fn finish_without_gpu(
    Reached { file, mut stop }: Reached,
    setup: &Setup,
    seconds: f64,
    arguments: &RunArguments,
) -> Result<RunResult, Failure> {
    let mut summary = Summary::of_file(&file, setup, seconds)?;
    if arguments.census && stop.is_none() {
        stop = summary.add_census_of_file(&file, setup).err();
    }
    Ok(RunResult { file: Arc::unwrap_or_clone(file), summary, stop })
}

fn interruption(generation: u64, arguments: &RunArguments) -> Failure {
    let file = arguments.output.as_deref().filter(|&path| path != Path::new("-"));
    let saved = file.map(|path| format!(", which is saved in {}", path.display()));
    Failure::Interrupted(format!(
        "interrupted at generation {generation}{}",
        saved.unwrap_or_default()
    ))
}

/// Runs one soup per seed. A soup that outgrows its memory does not end the series, but sets the exit status.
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
        let job = Job { scene: scene.clone(), generations: arguments.generations, seconds: 0.0 };
        let RunResult { summary, stop, .. } =
            headless.with_retries(None, |gpu| run_one(gpu, &job, arguments, None))?;
        if progress::interruption().is_some() {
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
    Job { scene, generations, seconds }: &Job,
    arguments: &RunArguments,
    mut populations: Option<&mut Output>,
) -> Result<RunResult, Failure> {
    let (setup, cache) = (&scene.setup, Cache::used_if(arguments.seeds.is_none()));
    // HashLife goes on alone with cells that the GPU cannot hold.
    let is_tree_enough = may_jump(arguments)
        && !must_fit(arguments)
        && HashLife::suits(&scene.opening_rule(), setup.edges);
    let go_on_alone = |file: &PatternFile, last, started: Instant| {
        let setup = Setup { rule: scene.opening_rule(), ..setup.clone() };
        let reached = jump::run(&setup, file, last, None, false);
        finish_without_gpu(reached, &setup, seconds + started.elapsed().as_secs_f64(), arguments)
    };
    if let Some((file, left)) = jump::suitable_cells(scene).zip(*generations)
        && is_tree_enough
        && World::check_fits(&gpu.capacity, setup).is_err()
    {
        return go_on_alone(file, last_generation(file.generation, left)?, Instant::now());
    }
    let mut timeline = start(gpu, scene, cache)?;
    let (first, started) = (timeline.now().generation, Instant::now());
    let (mut world, settled, stop) = match (arguments.until, *generations) {
        (None, Some(generations)) => {
            let stop = step(&mut timeline, generations, populations.take())?;
            if is_tree_enough && stop.is_some() && progress::interruption().is_none() {
                let file = timeline.snapshot().block_on()?;
                drop(timeline);
                return go_on_alone(&file, first + generations, started);
            }
            (timeline.into_world(), None, stop)
        }
        (_, cap) => {
            let last = last_generation(first, cap.unwrap_or((u64::MAX - first) / 2))?;
            let mut run = SettlingRun::of(timeline);
            let (settled, stop) =
                match Bar::settling().during(|it| progress::wait(run.run_to(last, it))) {
                    Ok(Ok(settled)) => (settled, None),
                    Ok(Err(error)) => (None, Failure::if_outgrown(Err(error))?),
                    Err(interruption) => (None, Some(interruption)),
                };
            (run.into_world().block_on()?, settled, stop)
        }
    };
    let mut summary =
        Summary::of(&world, setup, settled, seconds + started.elapsed().as_secs_f64())?;
    let mut file = world.blank_file(&setup.start);
    if arguments.output.is_some() {
        world.drop_spare();
        file.pattern = Bar::spinner("saving").during(|_| world.cells().read(gpu).block_on())?;
    }
    let census = Some(world).filter(|_| arguments.census).map(|world| summary.add_census(world));
    let mut stop = match census {
        Some(Err(interruption @ Failure::Interrupted(_))) => Some(interruption),
        other => other.transpose().map(|_| stop)?,
    };
    // Counting every generation is slow, so `--until settled` first finds the last one, and then replays to count.
    if populations.is_some() {
        let generations = file.generation.saturating_sub(first);
        stop = step(&mut start(gpu, scene, cache)?, generations, populations)?.or(stop);
    }
    Ok(RunResult { file, summary, stop })
}

fn last_generation(first: u64, generations: u64) -> Result<u64, Failure> {
    let last = first.checked_add(generations).filter(|&last| last < u64::MAX);
    last.ok_or_else(|| Failure::input("the last generation would not fit in 64 bits"))
}

/// Creates the scene's world and steps it to the scene's opening generation, or until Ctrl+C.
pub(super) fn start(
    gpu: &Gpu,
    scene @ Scene { setup, generations, .. }: &Scene,
    cache: Cache,
) -> Result<Timeline, Failure> {
    let seed =
        |it: &_| progress::wait_with_grace(SEEDING_GRACE, World::create_reporting(gpu, setup, it));
    let mut timeline = Timeline::starting(Bar::percent().during(seed)??, setup.clone());
    last_generation(timeline.first_generation(), *generations)?;
    let bar = Bar::counting(*generations, "generations");
    progress::wait(timeline.reach_opening(scene, cache, &bar.progress)).unwrap_or(Ok(()))?;
    Ok(timeline)
}

/// Steps the world. Returns the reason if it stopped early: it was interrupted, or outgrew its memory.
fn step(
    timeline: &mut Timeline,
    generations: u64,
    populations: Option<&mut Output>,
) -> Result<Option<Failure>, Failure> {
    let (gpu, first) = (timeline.world().gpu.clone(), timeline.now().generation);
    let bar = Bar::counting(generations, "generations");
    let last = last_generation(first, generations)?;
    timeline.drop_checkpoints();
    let stop = match populations {
        Some(table) => step_and_count(timeline, last, &bar.progress, table).block_on()?,
        None => Failure::if_outgrown(
            gpu.try_run_until_done(|work| {
                bar.progress.set(timeline.progress() - first, generations);
                let goal = if progress::interruption().is_some() {
                    timeline.stopping_place().min(last)
                } else {
                    last
                };
                timeline.advance(work, goal)
            })
            .block_on(),
        )?,
    };
    Ok(stop.or_else(progress::interruption))
}

/// Rejects outputs that conflict with each other. Returns whether a file goes to standard output.
fn check_outputs(arguments: &RunArguments) -> Result<bool, Failure> {
    let RunArguments { output, populations, json, .. } = arguments;
    let takes_stdout =
        [output, populations].iter().any(|path| path.as_deref() == Some(Path::new("-")));
    let input = arguments.world.file.as_deref().filter(|&path| path != Path::new("-"));
    for (name, path) in [("--output", output.as_deref()), ("FILE", input)] {
        if path.zip(populations.as_deref()).is_some_and(|paths| Output::is_same_file(paths.into()))
        {
            return Err(Failure::Input(format!("{name} and --populations name the same file")));
        }
    }
    if takes_stdout && *json {
        return Err(Failure::input(
            "--json needs standard output to itself: name a file instead of -",
        ));
    }
    Ok(takes_stdout)
}

async fn step_and_count(
    timeline: &mut Timeline,
    last: u64,
    progress: &Progress,
    table: &mut Output,
) -> Result<Option<Failure>, Failure> {
    let (gpu, first) = (timeline.world().gpu.clone(), timeline.now().generation);
    table.write(|out| writeln!(out, "generation,population"))?;
    let (mut measurements, mut next) = (Measurements::new(&gpu), first);
    let mut write_rows = |measurements: &mut Measurements<u64>| {
        measurements.arrivals().try_for_each(|(generation, Measurement { population, .. })| {
            table.write(|out| writeln!(out, "{generation},{population}"))
        })
    };
    let mut stop = None;
    gpu.try_run_until_done(|work| {
        write_rows(&mut measurements)?;
        progress.set(timeline.now().generation - first, last - first);
        loop {
            match timeline.advance(work, next) {
                Ok(true) if measurements.measure(work, timeline.world().cells(), next) => next += 1,
                Ok(_) => return Ok::<_, Failure>(false),
                Err(error) => stop = Failure::if_outgrown(Err(error))?,
            }
            // Stop only here, where the table's last row is the world's current generation.
            if stop.is_some() || next > last || progress::interruption().is_some() {
                measurements.send(work);
                return Ok(true);
            }
        }
    })
    .await?;
    measurements.wait().await?;
    write_rows(&mut measurements)?;
    Ok(stop)
}
