//! The exact generation at which a soup settles, as [`Settled`](crate::analysis::Settled) defines it.

use std::hash::{BuildHasher, RandomState};

use glam::IVec3;
use num_integer::Integer;

use super::SoupParams;
use super::review::{Verdict, verdict};
use crate::analysis::SettlingRun;
use crate::analysis::census::{ClumpCache, Figure};
use crate::gpu::Gpu;
use crate::pattern::Topology;
use crate::platform::{Progress, Yielder};
use crate::timeline::Timeline;
use crate::world::WorldError;
use crate::world::soup_pool::MOST_GENERATIONS;

/// A 2D soup that lasts longer has spread so far that a world of its own is quicker than the CPU.
const LONGEST_ON_CPU: u64 = 1500;

/// Runs the soup of `seed` again, which should settle by about generation `bound`. Returns `None` if it is not seen to.
pub async fn of(
    gpu: &Gpu,
    cache: &mut ClumpCache,
    soups: &SoupParams,
    (bound, seed): (u64, u64),
) -> Result<Option<u64>, WorldError> {
    if bound <= LONGEST_ON_CPU || soups.rule.is_3d() {
        let cells = Figure::from_pattern(&soups.cells(gpu, seed).await?).trimmed();
        return Ok(on_cpu(cache, cells, bound as usize).await);
    }
    let mut timeline = Timeline::new(gpu, soups.setup(seed)).await?;
    timeline.go_to(bound).await?;
    let settled =
        SettlingRun::of(timeline).run_to(MOST_GENERATIONS.into(), &Progress::default()).await?;
    Ok(settled.map(|it| it.generation))
}

async fn on_cpu(cache: &mut ClumpCache, mut cells: Figure, bound: usize) -> Option<u64> {
    let (stepper, hasher, mut yielder) =
        (cache.stepper.clone(), RandomState::new(), Yielder::default());
    // The population and a hash of each generation.
    let mut history = Vec::new();
    let mut run_to = async |cells: &mut Figure, generation: usize| {
        while history.len() < generation {
            history.push([cells.population(), hasher.hash_one(&*cells)]);
            *cells = stepper.step(cells, history.len() - 1, Topology::PLANE);
            yielder.tick().await;
        }
    };
    for now in (0..4).map(|doublings| bound.next_multiple_of(2) << doublings) {
        run_to(&mut cells, now).await;
        let Verdict::Settled(clumps) = verdict(cache, &cells.pattern()).await else { continue };
        let lap = clumps.iter().fold(1, |lap: usize, it| lap.lcm(&(it.period() as usize)));
        run_to(&mut cells, (now + lap).min(MOST_GENERATIONS as usize)).await;
        let which = usize::from(clumps.iter().all(|it| it.shift == IVec3::ZERO));
        let mut laps = history.iter().zip(history.get(lap..)?);
        return Some(laps.rposition(|(a, b)| a[which] != b[which]).map_or(0, |it| it as u64 + 1));
    }
    None
}
