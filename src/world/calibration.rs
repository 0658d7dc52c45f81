//! Finds the kernel configuration that is fastest on an adapter.

use std::sync::Arc;
use std::time::Duration;

use glam::UVec3;
use serde::Serialize;

use super::known::test_config;
use super::{Kernel, World, WorldError};
use crate::gpu::{AdapterClass, Bytes, Gpu, KernelConfig};
use crate::pattern::Edges;
use crate::rule::Rule;
use crate::scene::Setup;

/// The generations of the first timing, which is a multiple of every depth.
const FIRST_GENERATIONS: u64 = 48;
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

/// Checks and times every candidate. A candidate that the driver cannot compile does not fail the device. The times
/// come from the GPU's own clock, so other work on the device does not count.
pub async fn calibrate(gpu: &Gpu) -> Result<Vec<KernelTiming>, WorldError> {
    // These worlds are small, and a tight memory budget is meant for the user's worlds.
    let gpu = gpu.clone().with_budget(Bytes(u64::MAX));
    let side = match gpu.capacity.class {
        AdapterClass::Discrete => 16_384,
        AdapterClass::Integrated => 8192,
        AdapterClass::Software => 4096,
    };
    let (mut timings, mut kernels) = (Vec::new(), Vec::new());
    for config in KernelConfig::candidates(&gpu.capacity) {
        let kernel = Arc::new(Kernel::new(Rule::LIFE, Edges::Torus, side, config));
        let ((), compiled) = gpu.scoped(|| kernel.compile(&gpu));
        if compiled.await.is_ok() && test_config(&gpu, config).await?.is_none() {
            kernels.push((timings.len(), kernel));
        }
        timings.push(KernelTiming { config, rate: None });
    }

    let setup = Setup::standard_soup(Rule::LIFE, UVec3::new(side, side, 1));
    let mut world = World::create(&gpu, &setup).await?;
    world.stay_awake();
    let mut generations = FIRST_GENERATIONS;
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
    use crate::gpu::Capacity;
    use crate::testing::{Blocking, gpu};
    use crate::world::known::{KnownSoup, LIFE};

    #[test]
    fn every_candidate_gives_the_known_cells_and_another_rule_does_not() {
        for class in [AdapterClass::Discrete, AdapterClass::Integrated, AdapterClass::Software] {
            for config in KernelConfig::candidates(&Capacity { class, ..gpu().capacity }) {
                assert_eq!(test_config(&gpu(), config).block().unwrap(), None, "{config}");
            }
        }
        let impostor = KnownSoup { rule: "B3/S238", ..LIFE };
        assert!(impostor.test(&gpu(), KernelConfig::INTEGRATED).block().unwrap().is_some());
    }

    #[test]
    fn a_configuration_wins_only_if_it_is_right_and_clearly_faster() {
        let kernel_configs = KernelConfig::candidates(&Capacity::nominal(None));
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
