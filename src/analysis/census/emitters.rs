//! Finds *emitters*: guns and puffers, which repeat and leave more cells behind in each period.
//!
//! An emitter passes two tests. Its population gains the same in each period. And its *engine*, the cells that would
//! not repeat by themselves, appears again, in place or further on.

use glam::IVec3;

use super::classifier::{Classifier, Island, members, together};
use super::islands::{Cluster, LARGEST_BOX, clusters, extent};
use super::{Figure, Form, ScatteredCells, apgcode};
use crate::pattern::{Region, Topology};
use crate::platform::Progress;

/// The generations at which a population is tested for steady growth. Three periods have to fit in the run.
const LENGTHS: [usize; 9] = [96, 192, 384, 576, 768, 1152, 1536, 2304, 3072];
/// An engine is tried with everything within each of these distances. Some guns' catalysts are a long way off.
const GAPS: [u32; 2] = [20, 40];
/// The [work](super::Stepper::work) allowed for identifying a single pattern.
const PATTERN_BUDGET: usize = 1 << 25;
/// To tell whether a nearby object takes part in an emitter, both run for one period plus this many generations.
const WATCH_EXTRA: usize = 160;
/// They are compared after every so many generations.
const WATCH_INTERVAL: usize = 16;

/// Islands that may be an emitter, running by themselves on the plane.
struct EmitterCandidate {
    members: Vec<Island>,
    now: Figure,
    populations: Vec<u64>,
}

/// A recognised emitter. The coordinates of `form` are relative to `corner`.
pub struct Emitter {
    pub form: Form,
    pub corner: IVec3,
    /// The indices of the candidate's members that the emitter is made of.
    needed: Vec<usize>,
}

impl EmitterCandidate {
    fn of(members: Vec<Island>) -> Self {
        let now = together(&members);
        Self { members, populations: vec![now.population()], now }
    }

    fn chosen(&self, indices: &[usize]) -> Vec<Island> {
        members(&indices.iter().map(|&at| (at, glam::DAffine3::IDENTITY)).collect(), &self.members)
    }

    /// Whether the population has become periodic, as that of ordinary ash and ships is.
    fn has_calmed(&self) -> bool {
        let latest = &self.populations[self.populations.len().saturating_sub(72)..];
        latest.iter().zip(&latest[12.min(latest.len())..]).all(|(then, now)| then == now)
    }
}

fn engine_box(islands: &[Island]) -> Option<Region> {
    islands.iter().filter(|it| it.contents.is_err()).map(|it| it.bounds).reduce(|a, b| a.union(b))
}

/// Whether the population gains the same positive number of cells in every `period`.
pub fn grows_steadily(populations: &[u64], period: usize) -> bool {
    let mut spans = populations.windows(2 * period + 1);
    spans.all(|it| it[0] < it[period] && it[0] + it[2 * period] == 2 * it[period])
}

/// The least period over which the population has always gained the same.
fn period_of_growth(populations: &[u64]) -> Option<usize> {
    (1..=populations.len() / 3).find(|&period| grows_steadily(populations, period))
}

impl Form {
    /// The form of an emitter with these cells, which are moved to the origin.
    pub fn of_emitter(code: String, period: u32, shift: IVec3, cells: Figure) -> Self {
        let corner = cells.frame.min;
        let figure = cells.moved(-corner);
        let envelope = figure.frame.union(figure.frame.moved(shift));
        Self { code, period, shift, envelope, figure, emits: true }
    }
}

impl Classifier<'_> {
    /// Replaces the islands that make up each emitter with one island for that emitter.
    pub(super) async fn find_emitters(&self, all: &mut Vec<Island>, budget: usize) {
        for gap in GAPS {
            let boxes = Vec::from_iter(all.iter().map(|it| (it.bounds, it.contents.is_err())));
            let mut clusters = clusters(&boxes, self.stepper.margin(gap), self.topology);
            clusters.retain(|cluster| self.has_room_for(cluster, all));
            // The budget would run out before any further clusters.
            clusters.truncate(budget / (LENGTHS[0] * self.stepper.work(&Figure::of(&[]))));
            let candidates =
                clusters.iter().map(|it| EmitterCandidate::of(members(it, all))).collect();
            let found = self.try_all(candidates, 0..=usize::MAX, budget).await;

            let mut is_replaced = vec![false; all.len()];
            for (index, Emitter { form, corner, needed }) in found {
                needed.iter().for_each(|&at| is_replaced[clusters[index][at].0] = true);
                all.push(self.placed(&form.into(), corner));
            }
            let mut is_replaced = is_replaced.into_iter();
            all.retain(|_| is_replaced.next() != Some(true));
        }
    }

    fn has_room_for(&self, cluster: &Cluster, all: &[Island]) -> bool {
        let ((bounds, is_small), rim) =
            (extent(cluster, |at| all[at].bounds), self.stepper.margin(1));
        let is_emitter = |&(at, _): &(usize, _)| all[at].contents.as_ref().is_ok_and(|it| it.emits);
        is_small
            && !cluster.iter().any(is_emitter)
            && self.topology.has_room_for(bounds.grown(rim), &self.stepper.rule)
    }

    /// Returns the emitter that `cells` prove to be within `generations` on the plane. With `is_whole`, all the cells
    /// must keep out of its way. Otherwise only those near its engine count.
    pub async fn emitter_of(
        &self,
        cells: ScatteredCells,
        is_whole: bool,
        generations: usize,
    ) -> Option<Emitter> {
        let mut islands = self.sort(cells).await;
        engine_box(&islands).filter(|it| it.volume() <= LARGEST_BOX)?;
        if !is_whole {
            islands = self.near_engine(islands);
        }
        // By then, even a slow ship has passed all that it might hit.
        let whole = islands.iter().map(|it| it.bounds).reduce(|a, b| a.union(b))?;
        let least = if is_whole { 8 * whole.size.max_element() as usize } else { 0 };
        let found = self
            .try_all(vec![EmitterCandidate::of(islands)], least..=generations, PATTERN_BUDGET)
            .await;
        found.into_iter().next().map(|(_, emitter)| emitter)
    }

    /// The cells of the islands that would not repeat by themselves. `None` if they lie too far apart for a figure.
    pub async fn engine_of(&self, cells: ScatteredCells) -> Option<Figure> {
        let islands = self.sort(cells).await;
        let is_small = engine_box(&islands).is_none_or(|it| it.volume() <= LARGEST_BOX);
        is_small.then(|| together(islands.iter().filter(|it| it.contents.is_err())))
    }

    fn near_engine(&self, mut islands: Vec<Island>) -> Vec<Island> {
        let near = engine_box(&islands).map(|it| it.grown(self.stepper.margin(GAPS[1])));
        islands.retain(|it| near.is_some_and(|near| it.bounds.intersection(near).is_some()));
        islands
    }

    /// Runs the candidates side by side while the budget lasts. Returns each emitter with its candidate's index.
    async fn try_all(
        &self,
        candidates: Vec<EmitterCandidate>,
        lengths: std::ops::RangeInclusive<usize>,
        mut budget: usize,
    ) -> Vec<(usize, Emitter)> {
        let (mut candidates, mut found) =
            (Vec::from_iter(candidates.into_iter().enumerate()), Vec::new());
        let whole_budget = budget;
        for length in LENGTHS.into_iter().filter(|it| lengths.contains(it)) {
            for (index, mut candidate) in std::mem::take(&mut candidates) {
                if !self.run_to(&mut candidate, length, &mut budget).await {
                    return found;
                }
                match self.recognise(&candidate, 2 * whole_budget).await {
                    Some(emitter) => found.push((index, emitter)),
                    None if candidate.has_calmed() => {}
                    None => candidates.push((index, candidate)),
                }
            }
        }
        found
    }

    /// Runs `candidate` to generation `length`, and returns whether the budget was enough.
    async fn run_to(
        &self,
        candidate: &mut EmitterCandidate,
        length: usize,
        budget: &mut usize,
    ) -> bool {
        let mut yielder = (self.yielder)();
        for age in candidate.populations.len() - 1..length {
            let Some(left) = budget.checked_sub(self.stepper.work(&candidate.now)) else {
                return false;
            };
            (*budget, candidate.now) =
                (left, self.stepper.step(&candidate.now, age, Topology::PLANE));
            candidate.populations.push(candidate.now.population());
            yielder.tick().await;
        }
        true
    }

    /// Runs some of a candidate's members by themselves to generation `length`. `None` if the budget runs out.
    async fn run(
        &self,
        candidate: &EmitterCandidate,
        indices: &[usize],
        length: usize,
        budget: &mut usize,
    ) -> Option<EmitterCandidate> {
        let mut candidate = EmitterCandidate::of(candidate.chosen(indices));
        self.run_to(&mut candidate, length, budget).await.then_some(candidate)
    }

    /// The indices of the members that take part, as far as the budget can tell. Bystanders would change the code.
    async fn participants(
        &self,
        candidate: &EmitterCandidate,
        period: usize,
        budget: &mut usize,
    ) -> Vec<usize> {
        let (mut needed, length) =
            (Vec::from_iter(0..candidate.members.len()), period + WATCH_EXTRA);
        let mut groups = vec![Vec::from_iter(
            needed.iter().copied().filter(|&at| candidate.members[at].contents.is_ok()),
        )];
        let Some(mut course) = self.course(candidate, [&needed, &[]], None, length, budget).await
        else {
            return needed;
        };
        // A group that cannot be left out as a whole is tried in halves.
        while let Some(mut group) = groups.pop().filter(|it| !it.is_empty() && *budget > 0) {
            let others = Vec::from_iter(needed.iter().copied().filter(|it| !group.contains(it)));
            match self.course(candidate, [&others, &group], Some(&course), length, budget).await {
                Some(without) => (needed, course) = (others, without),
                None if group.len() > 1 => groups.extend([group.split_off(group.len() / 2), group]),
                None => {}
            }
        }
        needed
    }

    /// Runs two sets of a candidate's members apart, and returns the first set's cells at regular intervals. `None` if the
    /// budget runs out, or as soon as the two sets together differ from the `expected` course.
    async fn course(
        &self,
        candidate: &EmitterCandidate,
        sets: [&[usize]; 2],
        expected: Option<&[Figure]>,
        length: usize,
        budget: &mut usize,
    ) -> Option<Vec<Figure>> {
        let [mut own, mut rest] = sets.map(|it| EmitterCandidate::of(candidate.chosen(it)));
        let mut course = Vec::new();
        for age in (0..length).step_by(WATCH_INTERVAL).map(|it| length.min(it + WATCH_INTERVAL)) {
            if !self.run_to(&mut own, age, budget).await
                || !self.run_to(&mut rest, age, budget).await
            {
                *budget = 0;
                return None;
            }
            if expected.is_some_and(|it| own.now.joined(&rest.now) != it[course.len()]) {
                return None;
            }
            course.push(own.now.clone());
        }
        Some(course)
    }

    async fn recognise(&self, candidate: &EmitterCandidate, budget: usize) -> Option<Emitter> {
        let (period, shift) =
            self.motion(&candidate.now, period_of_growth(&candidate.populations)?).await?;
        let mut needed = self.participants(candidate, period, &mut { budget }).await;
        let alone = match needed.len() < candidate.members.len() {
            true => {
                self.run(candidate, &needed, candidate.populations.len() - 1, &mut { budget }).await
            }
            false => None,
        };
        let populations =
            match alone.as_ref().filter(|it| period_of_growth(&it.populations).is_some()) {
                Some(alone) => &alone.populations,
                None => {
                    needed = (0..candidate.members.len()).collect();
                    &candidate.populations
                }
            };
        let code = apgcode::code_of_growth(populations, period_of_growth(populations)?);

        let figure = together(&candidate.chosen(&needed));
        let corner = figure.frame.min;
        let form = Form::of_emitter(code, period as u32, shift, figure);
        Some(Emitter { form, corner, needed })
    }

    /// Returns the period of the engine in `start`, which must be of an even generation, and its shift per period. The
    /// period may be a divisor of `growth`, the population's period, or a multiple, as when the engine glides.
    async fn motion(&self, start: &Figure, growth: usize) -> Option<(usize, IVec3)> {
        let (progress, mut yielder) = (Progress::default(), (self.yielder)());
        // Returns the engine, and the engine with what is near it. Ships further away would only slow the steps.
        let engine = async |cells: &Figure, age: usize| {
            let classifier = Classifier::on_plane(self.stepper.later(age), &progress, self.yielder);
            let near = self.near_engine(classifier.sort(cells.clone().into()).await);
            (together(near.iter().filter(|it| it.contents.is_err())), together(&near))
        };
        let (first, start) = Some(engine(start, 0).await).filter(|it| !it.0.words.is_empty())?;
        let parts =
            [6, 4, 3, 2].into_iter().filter(|&it| growth.is_multiple_of(it)).map(|it| growth / it);
        let multiples =
            (1..=8).map(|it| growth * it).filter(|&it| it <= LENGTHS[LENGTHS.len() - 1] / 3);
        let (mut now, mut age) = (start, 0);
        for period in
            parts.chain(multiples).filter(|it| it.is_multiple_of(2) || !self.stepper.rule.strobes())
        {
            while age < period {
                (now, age) = (self.stepper.step(&now, age, Topology::PLANE), age + 1);
                yielder.tick().await;
            }
            let again;
            (again, now) = engine(&now, age).await;
            let shift = again.frame.min - first.frame.min;
            if again.is_like(&first)
                && engine(&self.stepper.run(&now, period), 0).await.0 == again.moved(shift)
            {
                return Some((period, shift));
            }
        }
        None
    }
}
