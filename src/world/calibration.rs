//! Finds the kernel configuration that is fastest on an adapter.

use std::sync::Arc;
use std::time::Duration;

use glam::UVec3;
use serde::Serialize;

use super::{Kernel, World, WorldError};
use crate::gpu::{AdapterClass, Bytes, Gpu, KernelConfig};
use crate::pattern::Edges;
use crate::platform::Progress;
use crate::rule::Rule;
use crate::scene::Setup;

/// A soup that every configuration must get right: its size, a generation that passes of every depth end on, and its
/// population and fingerprint at that generation.
const KNOWN: (UVec3, u64, [u64; 2]) =
    (UVec3::new(701, 530, 1), 48, [45_636, 7_699_465_880_804_486_005]);
/// The target length of a timing. It is short, so that some timings fall between the GPU's other work.
const TIMING: Duration = Duration::from_millis(10);
/// A shorter timing than this means that the clock missed the work.
const SHORTEST_TIMING: Duration = Duration::from_micros(100);
const ROUNDS: usize = 7;
/// The default is kept unless another configuration beats it by this factor, which is more than the noise.
const CLEAR_GAIN: f64 = 1.08;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct KernelTiming {
    #[serde(rename = "shape")]
    pub config: KernelConfig,
    /// Cell updates per second, or `None` if the configuration failed or gave wrong cells.
    pub rate: Option<f64>,
}

async fn is_right(gpu: &Gpu, kernel: &Arc<Kernel>) -> Result<bool, WorldError> {
    let (size, generation, known) = KNOWN;
    let setup = Setup::standard_soup(Rule::LIFE, size);
    let mut world = World::start(gpu, &setup, kernel.clone(), &Progress::default()).await?;
    world.stay_awake();
    // The first half uses long passes, if the configuration has them.
    world.step(generation / 2).await?;
    world.disable_long_passes();
    world.step(generation / 2).await?;
    let measurement = world.cells().measure(gpu).await?;
    Ok([measurement.population, measurement.fingerprint] == known)
}

/// Checks and times every candidate. A candidate that the driver cannot compile does not fail the device. The times
/// come from the GPU's own clock, so other work on the device does not count.
pub async fn calibrate(gpu: &Gpu) -> Result<Vec<KernelTiming>, WorldError> {
    // These worlds are small, and a tight memory budget is meant for the user's worlds.
    let gpu = gpu.clone().with_budget(Bytes(u64::MAX));
    let (mut timings, mut kernels) = (Vec::new(), Vec::new());
    for config in KernelConfig::candidates(gpu.capacity.class) {
        let kernel = Arc::new(Kernel::new(Rule::LIFE, Edges::Torus, Kernel::ANY_WIDTH, config));
        let ((), compiled) = gpu.scoped(|| kernel.compile(&gpu));
        if compiled.await.is_ok() && is_right(&gpu, &kernel).await? {
            kernels.push((timings.len(), kernel));
        }
        timings.push(KernelTiming { config, rate: None });
    }

    let side = match gpu.capacity.class {
        AdapterClass::Discrete => 16_384,
        AdapterClass::Integrated => 8192,
        AdapterClass::Software => 2048,
    };
    let setup = Setup::standard_soup(Rule::LIFE, UVec3::new(side, side, 1));
    let mut world = World::create(&gpu, &setup).await?;
    world.stay_awake();
    let mut generations = KNOWN.1;
    for (index, kernel) in kernels.iter().cycle().take(ROUNDS * kernels.len()) {
        world.set_kernel(kernel.clone());
        let (first, mut work) = (world.generation(), gpu.one_off_work());
        let is_whole = world.advance(&mut work, first + generations)?;
        let submission = work.submit();
        submission.wait().await?;
        let took = submission.took().unwrap_or_default().max(SHORTEST_TIMING);
        let updates = world.bounds().volume() * (world.generation() - first);
        let best = timings[*index].rate.get_or_insert(0.0);
        *best = best.max(updates as f64 / took.as_secs_f64());
        if is_whole && took < TIMING / 2 {
            generations *= TIMING.div_duration_f64(took) as u64;
        }
    }
    Ok(timings)
}

/// Returns the configuration to use, or `None` if none was right. The first timing must be the default's.
pub fn winner(timings: &[KernelTiming]) -> Option<KernelConfig> {
    let merit = |(index, timing): (usize, &KernelTiming)| {
        Some((timing.rate? * if index == 0 { CLEAR_GAIN } else { 1.0 }, timing.config))
    };
    let merits = timings.iter().enumerate().filter_map(merit);
    merits.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, config)| config)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Blocking, Reference, gpu};

    #[test]
    fn the_known_result_is_the_reference_s_and_every_candidate_gives_it() {
        let (size, generation, known) = KNOWN;
        let mut reference = Reference::seeded_as(&Setup::standard_soup(Rule::LIFE, size));
        reference.step(generation);
        let copy = World::create(&gpu(), &reference.setup()).block().unwrap();
        let fingerprint = copy.cells().measure(&gpu()).block().unwrap().fingerprint;
        assert_eq!([reference.pattern().population(), fingerprint], known);

        let kernel = |rule, config| Arc::new(Kernel::new(rule, Edges::Torus, size.x, config));
        let classes = [AdapterClass::Discrete, AdapterClass::Integrated, AdapterClass::Software];
        for config in classes.into_iter().flat_map(KernelConfig::candidates) {
            assert!(is_right(&gpu(), &kernel(Rule::LIFE, config)).block().unwrap(), "{config}");
        }
        let impostor = Rule::parse("B3/S238", crate::rule::Dimensions::Two).unwrap();
        assert!(!is_right(&gpu(), &kernel(impostor, KernelConfig::INTEGRATED)).block().unwrap());
    }

    #[test]
    fn a_configuration_wins_only_if_it_is_right_and_clearly_faster() {
        let kernel_configs = KernelConfig::candidates(AdapterClass::Discrete);
        let winner_of = |rates: [Option<f64>; 3]| {
            let timing = |(&config, rate)| KernelTiming { config, rate };
            let winner = winner(&Vec::from_iter(kernel_configs.iter().zip(rates).map(timing)))?;
            kernel_configs.iter().position(|&config| config == winner)
        };
        assert_eq!(winner_of([Some(100.0), Some(104.0), None]), Some(0));
        assert_eq!(winner_of([Some(100.0), Some(120.0), Some(130.0)]), Some(2));
        assert_eq!(winner_of([None, Some(1.0), None]), Some(1));
        assert_eq!(winner_of([None; 3]), None);
    }
}
