//! `vida bench`. Timings are noisy, so each is compared with a reference that is timed in alternation with it.

mod batches;
mod drawing;
mod exploring;
mod finding;
mod frames;
mod race;
mod stepping;

use std::time::Duration;

use glam::{UVec2, UVec3};
use serde::Serialize;
use web_time::Instant;

use finding::Finding;
use race::Runner;

use pollster::FutureExt;

use super::arguments::BenchArguments;
use super::headless::Headless;
use super::{Failure, print};
use crate::app::tuning;
use crate::gpu::{Gpu, KernelConfig};
use crate::rule::{Counts, Dimensions, Rule};
use crate::scene::Setup;
use crate::world::World;
use crate::world::calibration::KernelTiming;

type BenchResult = Result<Vec<Finding>, Failure>;
type Benchmark = fn(&mut Bench) -> BenchResult;

/// The benchmarks under one title.
struct Section {
    title: &'static str,
    usual: &'static [Benchmark],
    /// These are left out of a run of the usual length.
    more: &'static [Benchmark],
}

const SECTIONS: [Section; 6] = [
    stepping::DENSE,
    stepping::EFFECTIVE,
    drawing::SECTION,
    frames::SECTION,
    exploring::SECTION,
    batches::SECTION,
];

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Length {
    Quick,
    Usual,
    Full,
}

struct Bench {
    gpu: Gpu,
    length: Length,
    /// Dense Life on an 8192² torus: the reference for most benchmarks.
    standard: Runner,
}

#[derive(Serialize)]
struct BenchReport {
    version: &'static str,
    length: Length,
    adapter: String,
    driver: String,
    system: String,
    #[serde(rename = "shape")]
    kernel_config: KernelConfig,
    calibration: Vec<KernelTiming>,
    /// Whether the kernels computed the same cells as the simple baseline shaders.
    same_cells: bool,
    findings: Vec<Finding>,
    /// The reason for each benchmark that was skipped.
    omissions: Vec<String>,
    seconds: f64,
}

pub fn bench(
    &BenchArguments { json, full, quick, ref gpu }: &BenchArguments,
) -> Result<(), Failure> {
    let started = Instant::now();
    let translate = |text: &str| if json { Ok(()) } else { print(text) };
    let gpu = Headless::open(gpu)?.gpu;
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let system = format!("{} {}, {threads} threads", std::env::consts::OS, std::env::consts::ARCH);
    let version = env!("CARGO_PKG_VERSION");
    let adapter = gpu.name();
    let driver = gpu.driver();
    translate(&format!("Vida {version} on {adapter}\n{driver}; {system}"))?;
    let length = match (quick, full) {
        (true, _) => Length::Quick,
        (_, true) => Length::Full,
        _ => Length::Usual,
    };
    if !json {
        let headline = stepping::headline(&mut Bench::new(gpu.clone(), length)?)?;
        print(&format!("\nBefore calibration\n{headline}\n\nCalibration"))?;
    }
    let calibration = tuning::calibrate(&gpu).block_on()?;
    for timing in &calibration {
        translate(&finding::calibration_row(timing, gpu.kernel_config()))?;
    }

    let mut bench = Bench::new(gpu, length)?;
    let same_cells = stepping::agrees_with_baselines(&bench)?;
    let (mut findings, mut omissions) = (Vec::new(), Vec::new());
    for Section { title, usual, more } in SECTIONS {
        translate(&format!("\n{title}"))?;
        for benchmark in usual.iter().chain(more.iter().filter(|_| length != Length::Usual)) {
            match benchmark(&mut bench) {
                Ok(found) => {
                    found.iter().try_for_each(|finding| translate(&finding.to_string()))?;
                    findings.extend(found);
                }
                // If a world is too large for this adapter, the other benchmarks still run.
                Err(Failure::Input(cause) | Failure::Other(cause)) if bench.gpu.check().is_ok() => {
                    translate(&format!("  left out: {cause}"))?;
                    omissions.push(cause);
                }
                Err(failure) => return Err(failure),
            }
        }
    }

    let (kernel_config, seconds) = (bench.gpu.kernel_config(), started.elapsed().as_secs_f64());
    let report = BenchReport {
        version,
        length,
        adapter,
        driver,
        system,
        kernel_config,
        calibration,
        same_cells,
        findings,
        omissions,
        seconds,
    };
    if json {
        print(&serde_json::to_string(&report).expect("plain fields"))?;
    }
    if !same_cells {
        return Err(Failure::Other(
            "a kernel and its baseline disagree: suspect this driver".into(),
        ));
    }
    translate(&format!("\nThe kernels gave their baselines' cells. All this took {seconds:.0} s."))
}

/// The 3D rule that is timed.
fn bays_4555() -> Rule {
    Rule::parse("4555", Dimensions::Three).expect("a valid spelling")
}

fn random_rule(rng: &mut fastrand::Rng) -> Rule {
    Rule::life_like(Counts(rng.u32(..512)), Counts(rng.u32(..512)))
}

impl Length {
    fn square(self, side: u32) -> UVec3 {
        UVec2::splat(if self == Self::Quick { side / 16 } else { side }).extend(1)
    }

    fn cube(self, side: u32) -> UVec3 {
        UVec3::splat(if self == Self::Quick { side / 4 } else { side })
    }

    /// The time to spend on each side of a comparison.
    fn time(self) -> Duration {
        Duration::from_millis(match self {
            Self::Quick => 20,
            Self::Usual => 500,
            Self::Full => 3000,
        })
    }
}

impl Bench {
    fn new(gpu: Gpu, length: Length) -> Result<Self, Failure> {
        let world = World::create(&gpu, &Setup::standard_soup(Rule::LIFE, length.square(8192)))
            .block_on()?;
        Ok(Self { gpu, length, standard: Runner::dense(world)? })
    }

    fn world(&self, setup: &Setup) -> Result<World, Failure> {
        Ok(World::create(&self.gpu, setup).block_on()?)
    }

    fn dense_runner(&self, setup: &Setup) -> Result<Runner, Failure> {
        Runner::dense(self.world(setup)?)
    }

    fn life(&self, side: u32) -> Setup {
        Setup::standard_soup(Rule::LIFE, self.length.square(side))
    }

    /// A soup that never settles, however fast the adapter is, so that no tile sleeps.
    fn restless_soup(&self, side: u32) -> Setup {
        let three_or_four = Counts(0b11000);
        let rule = Rule::life_like(three_or_four, three_or_four);
        Setup::standard_soup(rule, self.length.square(side))
    }
}
