//! `vida bench`. Timings are noisy, so each is set beside another from the same run.

mod exploring;

use std::time::{Duration, Instant};

use glam::{UVec2, UVec3};
use serde::Serialize;

use exploring::{Counting, Watching};

use super::arguments::BenchArguments;
use super::list::table;
use super::{Failure, open_gpu, print};
use crate::export::Studio;
use crate::gpu::Gpu;
use crate::pattern::{Edges, SizeText};
use crate::rule::{Dimensions, Rule};
use crate::scene::{Look, Patch, Setup, Soup, Start, View};
use crate::timeline::Timeline;
use crate::world::World;
use crate::world::baseline::Baseline;

/// The best of this many timings counts, since noise only ever adds.
const ROUNDS: u32 = 3;

#[derive(Serialize)]
struct Report {
    adapter: String,
    steps: Vec<Stepping>,
    frames: Vec<Framing>,
    watching: Watching,
    censuses: Vec<Counting>,
}

/// Rates are in cell updates a second.
#[derive(Serialize)]
struct Stepping {
    rule: Rule,
    size: UVec3,
    gates: usize,
    rate: f64,
    baseline: &'static str,
    baseline_rate: f64,
    ratio: f64,
    same_cells: bool,
}

/// A finished picture of a ball of soup that spans three quarters of its world.
#[derive(Serialize)]
struct Framing {
    size: UVec3,
    resolution: UVec2,
    seconds: f64,
    /// To the first.
    ratio: f64,
}

pub fn bench(arguments: &BenchArguments) -> Result<(), Failure> {
    let gpu = open_gpu(None)?;
    let bays = Rule::parse("4555", Dimensions::Three).expect("a valid spelling");
    let (shrink, time) = if arguments.quick { (4, 20) } else { (1, 700) };
    let square = |side: u32| UVec2::splat(side / shrink / shrink).extend(1);
    let cube = |side: u32| UVec3::splat(side / shrink);

    let worlds = [(Rule::LIFE, square(1024)), (Rule::LIFE, square(8192)), (bays, cube(256))];
    let steps = worlds.into_iter().map(|(rule, size)| {
        time_steps(&gpu, &soup(rule, size, 0.5, Patch::Whole), Duration::from_millis(time))
    });
    let steps = steps.collect::<Result<Vec<_>, _>>()?;

    let mut frames: Vec<Framing> = Vec::new();
    let resolution = UVec2::new(640, 360) / shrink;
    for size in [cube(128), cube(512)] {
        let seconds =
            time_picture(&gpu, soup(bays, size, 0.1, Patch::Ball(size.x * 3 / 4)), resolution)?;
        let ratio = frames.first().map_or(1.0, |first| seconds / first.seconds);
        frames.push(Framing { size, resolution, seconds, ratio });
    }

    let watching = exploring::time_watching(&gpu, square(4096).x, Duration::from_millis(time))?;
    let censuses = exploring::time_censuses(&gpu, &watching)?;

    let report = Report { adapter: gpu.name(), steps, frames, watching, censuses };
    print(&if arguments.json {
        serde_json::to_string(&report).expect("plain fields")
    } else {
        report.text()
    })?;
    if report.steps.iter().any(|step| !step.same_cells) {
        return Err(Failure::Other(
            "a kernel and its baseline disagree: suspect this driver".into(),
        ));
    }
    Ok(())
}

fn soup(rule: Rule, size: UVec3, density: f64, patch: Patch) -> Setup {
    let start = Start::Soup(Soup { patch, ..Soup::even(density, 1) });
    Setup { rule, size, edges: Edges::Torus, start }
}

fn time_steps(gpu: &Gpu, setup: &Setup, time: Duration) -> Result<Stepping, Failure> {
    let mut world = World::create(gpu, setup)?;
    let mut baseline = Baseline::copy_of(&world)?;
    // One pass of each depth, which also compiles them all.
    let check = u64::from(world.kernel().depths().sum::<u32>()) + 1;
    world.step(check)?;
    baseline.step(check)?;
    let same_cells = baseline.agrees_with(&world)?;

    let (cells, deepest) =
        (setup.bounds().volume() as f64, world.kernel().depths().max().unwrap_or(1));
    let (mut rate, mut baseline_rate) = (0.0f64, 0.0f64);
    for _ in 0..ROUNDS {
        rate = rate.max(cells * pace(time, deepest.into(), |count| world.step(count))?);
        baseline_rate = baseline_rate.max(cells * pace(time, 1, |count| baseline.step(count))?);
    }
    Ok(Stepping {
        rule: setup.rule,
        size: setup.size,
        gates: world.kernel().gates(),
        rate,
        baseline: if setup.rule.is_3d() { "cell a texel" } else { "word an invocation" },
        baseline_rate,
        ratio: rate / baseline_rate,
        same_cells,
    })
}

/// Generations a second, from the first of ever longer runs that lasts for `time`.
fn pace<E>(
    time: Duration,
    mut generations: u64,
    mut step: impl FnMut(u64) -> Result<(), E>,
) -> Result<f64, E> {
    loop {
        let started = Instant::now();
        step(generations)?;
        let took = started.elapsed();
        if took >= time {
            return Ok(generations as f64 / took.as_secs_f64());
        }
        generations *= (1.1 * time.div_duration_f64(took)).ceil().min(16.0) as u64;
    }
}

fn time_picture(gpu: &Gpu, setup: Setup, resolution: UVec2) -> Result<f64, Failure> {
    let timeline = Timeline::new(gpu, setup)?;
    let look = Look { view: View::Life3d, ..Look::default() };
    let mut studio = Studio::new(gpu, resolution)?;
    let mut best = f64::INFINITY;
    for _ in 0..ROUNDS {
        studio.set_up(&timeline, &look)?;
        let started = Instant::now();
        studio.expose(&look, || false)?;
        best = best.min(started.elapsed().as_secs_f64());
    }
    Ok(best)
}

impl Report {
    fn text(&self) -> String {
        let headings =
            ["Stepping", "Rule", "10⁹ cells/s", "Baseline", "10⁹ cells/s", "Ratio", "Cells"];
        let step_row = |step: &Stepping| {
            vec![
                SizeText(step.size).to_string(),
                step.rule.to_string(),
                format!("{:.2}", step.rate / 1e9),
                step.baseline.into(),
                format!("{:.3}", step.baseline_rate / 1e9),
                format!("{:.1}×", step.ratio),
                if step.same_cells { "same" } else { "DIFFERENT" }.into(),
            ]
        };
        let frame_row = |frame: &Framing| {
            let sizes =
                [frame.size, frame.resolution.extend(1)].map(|size| SizeText(size).to_string());
            [sizes, [format!("{:.3}", frame.seconds), format!("{:.2}×", frame.ratio)]].concat()
        };
        let with_headings = |headings: &[&str], rows: Vec<Vec<String>>| {
            table(&[vec![headings.iter().map(|&heading| heading.into()).collect()], rows].concat())
        };
        let picture = ["Voxel picture", "Pixels", "Seconds", "Ratio"];
        let sections = [
            self.adapter.clone(),
            with_headings(&headings, self.steps.iter().map(step_row).collect()),
            with_headings(&picture, self.frames.iter().map(frame_row).collect()),
            with_headings(&Watching::HEADINGS, vec![self.watching.row()]),
            with_headings(&Counting::HEADINGS, self.censuses.iter().map(Counting::row).collect()),
        ];
        sections.join("\n\n")
    }
}
