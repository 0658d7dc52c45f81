//! Tells what a pattern is.
//!
//! The CPU runs the pattern by itself, to see whether it repeats or emits from the start. If not, an `Evolution` runs it in
//! ever longer stages, until it settles, has become a gun, a puffer or a breeder, or reaches the cap.

mod evolution;
mod growth;
mod identity;
mod measures;
#[cfg(test)]
mod tests;
mod tree_evolution;

use std::ops::Range;

use glam::{IVec3, UVec3};

use evolution::{Evolution, GpuEvolution};
use growth::{find_emitter, quadratic_period, steady_period, unless_too_large};
pub use identity::{Identity, Nature};
use tree_evolution::TreeEvolution;

use super::Fate;
use super::census::{self, Classifier, Figure, ScatteredCells, Stepper, WorldFacts};
use crate::hashlife::HashLife;
use crate::pattern::{Edges, Pattern, PatternFile, Region, Topology};
use crate::platform::{Progress, Yielder};
use crate::rule::Rule;
use crate::scene::{Request, Setup, Start};
use crate::timeline::Timeline;
use crate::world::{World, WorldError};

/// The longest-lived of the well-known methuselahs, Lidka, settles at 29,055.
pub const USUAL_CAP: u64 = 30_000;
const FIRST_STAGE: u64 = 512;
/// The generations for which the CPU looks for an emitter on the plane. Slower ones are left to the GPU's stages.
const FIRST_LOOK: usize = 768;
/// The CPU does not look at more cells than this.
const MOST_CELLS: u64 = 500_000;
/// The CPU steps a whole pattern if its box is within the first size, or within the second and not nearly empty.
const LARGEST_BOXES: [u64; 2] = [1 << 26, 1 << 29];
const MOST_WASTE: u64 = 64;
/// A pattern that has gained more cells than this on the plane is exploding.
const MOST_GROWTH: u64 = 500_000;

/// HashLife follows a pattern of at most this many cells.
const MOST_FOR_HASHLIFE: u64 = 20_000;
/// A population is taken to be quadratic if its gain in a generation grows by about this much when the time doubles.
const QUADRATIC: Range<f64> = 1.7..2.3;

/// The pattern that is being identified.
struct Subject<E> {
    evolution: E,
    rule: Rule,
    topology: Topology,
    first: u64,
}

impl<E: Evolution> Subject<E> {
    /// Reads the cells that differ from the background, with their stepper.
    async fn differing(&mut self, generation: u64) -> Result<(Pattern, Stepper), WorldError> {
        let stored = self.evolution.read(generation, None).await?;
        let (cells, stepper) =
            WorldFacts::new(self.rule, self.topology, generation).differing(&stored);
        Ok((cells.into_owned(), stepper))
    }

    /// Whether the CPU can look at that many cells.
    fn can_read(&self, population: u64) -> bool {
        (1..=MOST_CELLS).contains(&population) && census::suits(&self.rule).is_ok()
    }
}

/// Identifies the present cells of `timeline`, running them for at most `cap` generations.
pub async fn identify(
    timeline: Timeline,
    cap: u64,
    progress: &Progress,
) -> Result<Identity, WorldError> {
    let world = timeline.world();
    let (rule, topology, first) = (world.rule(), world.topology(), world.generation());
    identify_subject(
        Subject { evolution: GpuEvolution::of(timeline), rule, topology, first },
        cap,
        progress,
    )
    .await
}

/// Like [`identify`], for the start of a setup. `None` if that needs a GPU.
pub async fn identify_without_gpu(
    setup: &Setup,
    cap: u64,
    progress: &Progress,
) -> Option<Result<Identity, WorldError>> {
    let (Start::Cells(file), rule) = (&setup.start, setup.rule) else { return None };
    let is_small = file.pattern.population() <= MOST_FOR_HASHLIFE && file.generation < u64::MAX / 2;
    if !is_small || rule.has_b0() || !HashLife::suits(&rule, setup.edges) {
        return None;
    }
    let subject = Subject {
        evolution: TreeEvolution::of(file, rule),
        rule,
        topology: setup.topology(),
        first: file.generation,
    };
    Some(identify_subject(subject, cap, progress).await)
}

async fn identify_subject(
    mut subject: Subject<impl Evolution>,
    cap: u64,
    progress: &Progress,
) -> Result<Identity, WorldError> {
    let Subject { rule, topology, first, .. } = subject;
    let (edges, board) = (topology.edges(), topology.board());
    let (first_population, first_bounds) = subject.evolution.measure().await?;
    let size = first_bounds.map_or(UVec3::ZERO, |it| it.size);
    let mut identity = Identity::unknown(rule, first_population, size);
    let cells = if subject.can_read(first_population) {
        Some(subject.differing(first).await?)
    } else {
        None
    };
    let cells = cells.and_then(|(cells, stepper)| Some((as_figure(&cells)?, stepper)));
    let max_period = usize::try_from(cap).unwrap_or(usize::MAX);
    if let Some((figure, stepper)) = &cells
        && let Some(free) = on_the_plane(figure, &rule, topology)
    {
        let is_clear = |bounds| topology.has_room_for(bounds, &rule);
        if let Some(cycle) =
            stepper.cycle(&free, Topology::PLANE, max_period).filter(|it| is_clear(it.envelope()))
        {
            let motion = (cycle.phases.len() as u64, cycle.shift);
            return Ok(identity.repeating(stepper, &free, motion, Topology::PLANE).await);
        }
        let max_period =
            if edges == Edges::Grow && cap > 4 * FIRST_STAGE { FIRST_LOOK } else { max_period };
        if (edges != Edges::Wall || is_clear(free.frame.grown(rule.range())))
            && let Some(emitting) =
                as_emitter(&identity, free.into(), stepper, true, max_period).await
        {
            return Ok(emitting);
        }
    }

    let (mut stage, mut population, mut rate, mut doublings) =
        (FIRST_STAGE, first_population, 0.0, 0);
    let cap = cap.min(u64::MAX / 2 - first.min(u64::MAX / 2));
    while identity.generations < cap || identity.generations == 0 {
        let goal = stage.min(cap);
        let share = |generations: u64| generations as f64 / cap.max(1) as f64;
        let stage_progress = progress.part(share(identity.generations), share(goal));
        let settled = match subject.evolution.settle_by(first + goal, &stage_progress).await {
            Err(WorldError::Outgrown { .. }) => break,
            outcome => outcome?,
        };
        if let Some(settled) = settled.filter(|it| it.generation <= first + cap) {
            if settled.generation > first || !matches!(settled.kind, Fate::Still | Fate::Cycle) {
                return Ok(identity.settling(settled));
            }
            let around = if edges.is_planar() { Topology::PLANE } else { topology };
            let motion = (settled.period, IVec3::ZERO);
            return Ok(match &cells {
                Some((figure, stepper)) => {
                    identity.repeating(stepper, figure, motion, around).await
                }
                None => identity.with_period(settled.period, IVec3::ZERO),
            });
        }
        let before = (population as f64, rate);
        let bounds;
        (population, bounds) = subject.evolution.measure().await?;
        rate = (population as f64 - before.0) / (goal - identity.generations).max(1) as f64;
        (identity.generations, stage) = (goal, stage.saturating_mul(2));
        // Looking for an emitter is slow, so it waits until the population grows about as fast as in the last stage.
        let is_steady = rate > 0.0 && (0.6 * before.1..1.6 * before.1).contains(&rate);
        // An emitter with a very long period may gain less than its engine varies by, but it still spreads.
        let has_spread = bounds.is_some_and(|it| it.size.max_element() > 2 * size.max_element());
        let is_likely = is_steady || goal == cap && (rate > 0.0 || has_spread);
        let is_clear_of_start = goal == cap || goal >= 8 * u64::from(size.max_element());

        if edges == Edges::Grow
            && is_likely
            && is_clear_of_start
            && subject.can_read(population)
            && let Some(period) = unless_too_large(
                subject.evolution.populations(first + goal).await.map(steady_period),
            )?
        {
            let (cells, stepper) = subject.differing(first + goal).await?;
            log::debug!("by generation {goal}, the population grows with period {period}");
            // The CPU leaves bystanders out of the code, but can follow only a small engine. It needs three periods.
            let length = (period as usize * 9 / 2).max(FIRST_LOOK / 2).min(max_period);
            if let Some(emitting) =
                as_emitter(&identity, (&cells).into(), &stepper, false, length).await
            {
                return Ok(emitting);
            }

            let emitter =
                find_emitter(&mut subject, first + goal, period, first_bounds.unwrap_or(board))
                    .await;
            if let Some((stepper, form)) = unless_too_large(emitter)? {
                return Ok(identity.emitting(&stepper, &form));
            }
        }
        let has_exploded = edges.is_endless() && population > first_population + MOST_GROWTH;
        // The last stage may be shorter than a doubling, so it neither counts as one nor ends a series.
        if goal.is_power_of_two() {
            doublings = if rate > 0.0 && QUADRATIC.contains(&(rate / before.1)) {
                doublings + 1
            } else {
                0
            };
        }
        if edges == Edges::Grow && doublings > 0 {
            let period = unless_too_large(
                subject.evolution.populations(first + goal).await.map(quadratic_period),
            )?;
            // A breeder's period may be too long to see. Chaos that grows as the square soon explodes.
            if period.is_some() || goal == cap && doublings >= 2 && !has_exploded {
                return Ok(Identity { nature: Nature::Breeder, ..identity });
            }
        }
        if has_exploded || cap == 0 {
            break;
        }
    }
    Ok(identity)
}

/// The setup of a world that holds only `pattern`, with as much room as the rule allows. Under B0, `pattern` is the
/// cells that differ from the background at `generation`.
pub fn alone(pattern: Pattern, rule: Rule, generation: u64) -> Option<Setup> {
    let file = PatternFile { pattern, rule: Some(rule), generation, ..PatternFile::default() };
    Request { file: Some(file), ..Request::default() }.resolve().ok().map(|(setup, _)| setup)
}

/// Like [`alone`], for the cells in one box of a world.
pub async fn part_alone(world: &World, part: Region) -> Result<Option<Setup>, WorldError> {
    let (rule, cells) = (world.rule(), world.cells().read_region(&world.gpu, part).await?);
    if !rule.has_b0() || census::suits(&rule).is_err() {
        return Ok(alone(cells, rule, world.generation()));
    }
    // On the plane, a background that flashes is alive in odd generations.
    let (cells, stepper) = WorldFacts::of(world).within(part).differing(&cells);
    Ok(alone(cells.into_owned(), rule, stepper.is_background_alive(0).into()))
}

/// Returns the cells as a trimmed figure, unless that would be too large.
fn as_figure(cells: &Pattern) -> Option<Figure> {
    let largest = LARGEST_BOXES[usize::from(census::is_compact(cells, MOST_WASTE))];
    (cells.bounds()?.volume() <= largest).then(|| Figure::from_pattern(cells).trimmed())
}

/// The cells as they would lie on the plane, unless they touch a copy of themselves across a joined side.
fn on_the_plane(figure: &Figure, rule: &Rule, topology: Topology) -> Option<Figure> {
    // A torus is cut open along the widest gap on each axis.
    let first_after_gap = |axis: usize| {
        let mut taken = Vec::from_iter(figure.cells().map(|(cell, _)| cell[axis]));
        taken.sort_unstable();
        taken.push(taken[0] + topology.board().size[axis] as i32);
        taken.windows(2).max_by_key(|pair| pair[1] - pair[0]).map_or(0, |pair| pair[1])
    };
    let opened = match topology.edges() {
        Edges::Torus => {
            let cut = topology.cut_open_at(topology.wrap([0, 1, 2].map(first_after_gap).into()));
            figure.mapped(|cell| cut.wrap(cell))
        }
        // Elsewhere, each cell goes to its copy that is nearest to the first cell.
        edges if edges.is_twisted() => {
            let first = figure.cells().next()?.0;
            let near = Region::centred(topology.board().size).moved(first);
            let parts = topology.pieces(near).into_iter();
            let parts = Vec::from_iter(parts.map(|(piece, fold)| (piece, fold.inverse())));
            figure.mapped(|cell| {
                let cell = Region::cell(cell);
                let holding = parts.iter().filter(|(piece, _)| piece.contains(cell));
                let copies = holding.map(|&(_, unfold)| cell.mapped(unfold).min);
                copies
                    .min_by_key(|it| it.as_i64vec3().distance_squared(first.into()))
                    .unwrap_or(cell.min)
            })
        }
        _ => figure.clone(),
    };
    topology.has_room_for(opened.frame, rule).then_some(opened)
}

async fn as_emitter(
    identity: &Identity,
    cells: ScatteredCells,
    stepper: &Stepper,
    is_whole: bool,
    max_period: usize,
) -> Option<Identity> {
    let progress = Progress::default();
    let classifier = Classifier::on_plane(stepper.later(0), &progress, Yielder::default);
    let emitter = classifier.emitter_of(cells, is_whole, max_period).await?;
    Some(identity.clone().emitting(&classifier.stepper, &emitter.form))
}
