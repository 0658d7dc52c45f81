//! The exact generation at which a soup settles, as [`Settled`](crate::analysis::Settled) defines it.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use glam::IVec3;
use num_integer::Integer;

use super::SoupParams;
use super::review::{Verdict, verdict};
use crate::analysis::SettlingRun;
use crate::analysis::census::{ClumpCache, Figure, Stepper};
use crate::gpu::Gpu;
use crate::hashlife::{Allowance, Ending, HashLife, Run, State};
use crate::pattern::{Edges, Pattern, Topology};
use crate::platform::{Progress, Yielder};
use crate::timeline::Timeline;
use crate::world::WorldError;
use crate::world::soup_pool::MOST_GENERATIONS;

/// A 2D soup that lasts longer has spread so far that HashLife, or else a world of its own, is quicker than a `Stepper`.
const LONGEST_STEPPED: u64 = 1000;
/// The end of a soup's life is first looked for in this many generations before its bound.
const FIRST_WINDOW: u64 = 256;

/// Runs the soup of `seed` again, which should settle by about generation `bound`. Returns `None` if it is not seen to.
pub async fn of(
    gpu: &Gpu,
    cache: &mut ClumpCache,
    soups: &SoupParams,
    (bound, seed): (u64, u64),
) -> Result<Option<u64>, WorldError> {
    let has_spread = bound > LONGEST_STEPPED && !soups.rule.is_3d();
    let jumps = has_spread && HashLife::suits(&soups.rule, Edges::Grow);
    if jumps || !has_spread {
        let rerun = Rerun::of(&soups.cells(gpu, seed).await?, &cache.stepper, jumps);
        return Ok(on_cpu(cache, rerun, bound).await);
    }
    let mut timeline = Timeline::new(gpu, soups.setup(seed)).await?;
    timeline.go_to(bound).await?;
    let settled =
        SettlingRun::of(timeline).run_to(MOST_GENERATIONS.into(), &Progress::default()).await?;
    Ok(settled.map(|it| it.generation))
}

async fn on_cpu(cache: &mut ClumpCache, mut soup: Rerun, bound: u64) -> Option<u64> {
    let mut yielder = Yielder::default();
    for now in (0..4).map(|doublings| bound.next_multiple_of(2) << doublings) {
        soup.go_to(now).await?;
        let Verdict::Settled(clumps) = verdict(cache, &soup.cells()).await else { continue };
        let lap = clumps.iter().fold(1, |lap: u64, it| lap.lcm(&it.period().into()));
        let has_ships = clumps.iter().any(|it| it.shift != IVec3::ZERO);
        let (end, mut window) = ((now + lap).min(MOST_GENERATIONS.into()), FIRST_WINDOW);
        loop {
            let (first, mut values) = (now.saturating_sub(window), Vec::new());
            for generation in first..end {
                soup.go_to(generation).await?;
                yielder.tick().await;
                values.push(if has_ships { soup.population() } else { soup.fingerprint() });
            }
            match values.iter().zip(values.get(lap as usize..)?).rposition(|(a, b)| a != b) {
                Some(last) => return Some(first + last as u64 + 1),
                None if first == 0 => return Some(0),
                None => window *= 8,
            }
        }
    }
    None
}

/// A soup on the CPU, which can go to any of its generations.
enum Rerun {
    Jumped(Box<HashLife>, Run),
    Stepped { stepper: Box<Stepper>, start: Figure, cells: Figure, generation: u64 },
}

impl Rerun {
    fn of(soup: &Pattern, stepper: &Stepper, jumps: bool) -> Self {
        if jumps {
            let (mut hashlife, start) =
                (HashLife::new(stepper.rule), State { history: 0, generation: 0 });
            hashlife.add(start, &soup.to_tree());
            return Self::Jumped(hashlife.into(), Run::new(start, 0));
        }
        let start = Figure::from_pattern(soup).trimmed();
        Self::Stepped {
            stepper: stepper.clone().into(),
            cells: start.clone(),
            start,
            generation: 0,
        }
    }

    /// Returns `None` if the soup outgrows HashLife's memory.
    async fn go_to(&mut self, goal: u64) -> Option<()> {
        let mut yielder = Yielder::default();
        match self {
            Self::Jumped(hashlife, run) => {
                *run = Run::new(hashlife.latest(State { generation: goal, ..run.state })?, goal);
                let progress = Progress::default();
                let ending =
                    hashlife.run(run, Allowance::UNLIMITED, &progress, |_, _, _| true).await;
                (ending == Ending::Arrived).then_some(())
            }
            Self::Stepped { stepper, start, cells, generation } => {
                if goal < *generation {
                    (*cells, *generation) = (start.clone(), 0);
                }
                for age in std::mem::replace(generation, goal)..goal {
                    *cells = stepper.step(cells, age as usize, Topology::PLANE);
                    yielder.tick().await;
                }
                Some(())
            }
        }
    }

    fn cells(&self) -> Pattern {
        match self {
            Self::Jumped(hashlife, run) => hashlife.tree(run).into(),
            Self::Stepped { cells, .. } => cells.pattern(),
        }
    }

    fn population(&self) -> u64 {
        match self {
            Self::Jumped(hashlife, run) => hashlife.summary(run).population as u64,
            Self::Stepped { cells, .. } => cells.population(),
        }
    }

    fn fingerprint(&self) -> u64 {
        let hasher = BuildHasherDefault::<DefaultHasher>::default();
        match self {
            Self::Jumped(..) => hasher.hash_one(Figure::from_pattern(&self.cells()).trimmed()),
            Self::Stepped { cells, .. } => hasher.hash_one(cells),
        }
    }
}
