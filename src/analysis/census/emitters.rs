//! Finds *emitters*: guns and puffers, which come back to what they were and leave something more.
//!
//! One shows itself in two ways. Its population gains as much in each period as in the last. And its
//! *engine*, the cells that would not repeat by themselves, is the same again, here or further on.

use glam::IVec3;

use super::classifier::{Classifier, Island, members, together};
use super::islands::{Cluster, clusters, extent};
use super::{Figure, Form, apgcode};
use crate::pattern::{Region, Topology};
use crate::platform::Progress;

/// The generations after which a population is looked at. Three periods have to fit.
const LENGTHS: [usize; 9] = [96, 192, 384, 576, 768, 1152, 1536, 2304, 3072];
/// An engine is tried with all that is this near. The catalysts of some guns are a long way off.
const GAPS: [u32; 2] = [20, 40];
/// The work that is spent on a pattern by itself.
const PATTERN_BUDGET: usize = 1 << 25;
/// What stands by an emitter is watched for one period and so many generations more.
const WATCH: usize = 160;

/// Some islands, running by themselves on the plane.
struct EmitterCandidate {
    members: Vec<Island>,
    now: Figure,
    populations: Vec<u64>,
}

/// Its form counts from `corner`.
pub struct Emitter {
    pub form: Form,
    pub corner: IVec3,
    /// The places among the members of a trial of those that it is made of.
    needs: Vec<usize>,
}

impl EmitterCandidate {
    fn of(members: Vec<Island>) -> Self {
        let now = together(&members);
        Self { members, populations: vec![now.population()], now }
    }

    fn chosen(&self, places: &[usize]) -> Vec<Island> {
        members(&places.iter().map(|&at| (at, glam::DAffine3::IDENTITY)).collect(), &self.members)
    }

    /// Whether it is only the usual ash and ships by now.
    fn has_calmed(&self) -> bool {
        let latest = &self.populations[self.populations.len().saturating_sub(72)..];
        latest.iter().zip(&latest[12.min(latest.len())..]).all(|(then, now)| then == now)
    }
}

fn engine_box(islands: &[Island]) -> Option<Region> {
    islands.iter().filter(|it| it.contents.is_err()).map(|it| it.bounds).reduce(|a, b| a.union(b))
}

/// Whether a population gains something in each such period, and as much as in the one before.
pub fn grows_steadily(populations: &[u64], period: usize) -> bool {
    let mut spans = populations.windows(2 * period + 1);
    spans.all(|it| it[0] < it[period] && it[0] + it[2 * period] == 2 * it[period])
}

/// The least period over which it has always gained the same.
fn period_of_growth(populations: &[u64]) -> Option<usize> {
    (1..=populations.len() / 3).find(|&period| grows_steadily(populations, period))
}

impl Form {
    /// Of an emitter with those cells, counted from their corner.
    pub fn of_emitter(code: String, period: u32, shift: IVec3, cells: Figure) -> Self {
        let corner = cells.frame.min;
        let figure = cells.moved(-corner);
        let envelope = figure.frame.union(figure.frame.moved(shift));
        Self { code, period, shift, envelope, figure, emits: true }
    }
}

impl Classifier<'_> {
    /// Puts each emitter in the place of the islands that it is made of.
    pub(super) async fn find_emitters(&self, all: &mut Vec<Island>, budget: usize) {
        for gap in GAPS {
            let boxes = Vec::from_iter(all.iter().map(|it| (it.bounds, it.contents.is_err())));
            let mut clusters = clusters(&boxes, self.stepper.margin(gap), self.topology);
            clusters.retain(|cluster| self.has_room_for(cluster, all));
            // The budget would not reach any others.
            clusters.truncate(budget / (LENGTHS[0] * self.stepper.work(&Figure::of(&[]))));
            let trials = clusters.iter().map(|it| EmitterCandidate::of(members(it, all))).collect();
            let found = self.try_all(trials, 0..=usize::MAX, budget).await;

            let mut is_replaced = vec![false; all.len()];
            for (index, Emitter { form, corner, needs }) in found {
                needs.iter().for_each(|&at| is_replaced[clusters[index][at].0] = true);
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

    /// The emitter that some cells on the plane are, within so many generations. With `is_whole`, all of
    /// them have to keep out of its way, and otherwise only those near its engine count.
    pub async fn emitter_of(
        &self,
        cells: Figure,
        is_whole: bool,
        generations: usize,
    ) -> Option<Emitter> {
        // By then, even a slow ship has passed all that it might hit.
        let least = if is_whole { 8 * cells.frame.size.max_element() as usize } else { 0 };
        let mut islands = self.sort(cells).await;
        if !is_whole {
            islands = self.near_engine(islands);
        }
        engine_box(&islands)?;
        let found = self
            .try_all(vec![EmitterCandidate::of(islands)], least..=generations, PATTERN_BUDGET)
            .await;
        found.into_iter().next().map(|(_, emitter)| emitter)
    }

    /// The cells of the islands that would not repeat by themselves.
    pub async fn engine_of(&self, cells: Figure) -> Figure {
        together(self.sort(cells).await.iter().filter(|it| it.contents.is_err()))
    }

    fn near_engine(&self, mut islands: Vec<Island>) -> Vec<Island> {
        let near = engine_box(&islands).map(|it| it.grown(self.stepper.margin(GAPS[1])));
        islands.retain(|it| near.is_some_and(|near| it.bounds.intersection(near).is_some()));
        islands
    }

    /// Runs them side by side for as long as the budget lasts. Each emitter has the place of its trial.
    async fn try_all(
        &self,
        trials: Vec<EmitterCandidate>,
        lengths: std::ops::RangeInclusive<usize>,
        mut budget: usize,
    ) -> Vec<(usize, Emitter)> {
        let (mut trials, mut found) = (Vec::from_iter(trials.into_iter().enumerate()), Vec::new());
        let whole_budget = budget;
        for length in LENGTHS.into_iter().filter(|it| lengths.contains(it)) {
            for (index, mut trial) in std::mem::take(&mut trials) {
                if !self.run_to(&mut trial, length, &mut budget).await {
                    return found;
                }
                match self.recognise(&trial, 2 * whole_budget).await {
                    Some(emitter) => found.push((index, emitter)),
                    None if trial.has_calmed() => {}
                    None => trials.push((index, trial)),
                }
            }
        }
        found
    }

    /// Returns whether the budget was enough.
    async fn run_to(
        &self,
        trial: &mut EmitterCandidate,
        length: usize,
        budget: &mut usize,
    ) -> bool {
        let mut yielder = (self.yielder)();
        for age in trial.populations.len() - 1..length {
            let Some(left) = budget.checked_sub(self.stepper.work(&trial.now)) else {
                return false;
            };
            (*budget, trial.now) = (left, self.stepper.step(&trial.now, age, Topology::PLANE));
            trial.populations.push(trial.now.population());
            yielder.tick().await;
        }
        true
    }

    /// Some members of a trial, after they have run for so long by themselves, if the budget is enough.
    async fn run(
        &self,
        trial: &EmitterCandidate,
        places: &[usize],
        length: usize,
        budget: &mut usize,
    ) -> Option<EmitterCandidate> {
        let mut trial = EmitterCandidate::of(trial.chosen(places));
        self.run_to(&mut trial, length, budget).await.then_some(trial)
    }

    /// The places of the members that take part, as far as the budget tells. Others would change its code.
    async fn participants(
        &self,
        trial: &EmitterCandidate,
        period: usize,
        budget: &mut usize,
    ) -> Vec<usize> {
        let (mut needs, length) = (Vec::from_iter(0..trial.members.len()), period + WATCH);
        let mut groups = vec![Vec::from_iter(
            needs.iter().copied().filter(|&at| trial.members[at].contents.is_ok()),
        )];
        let Some(EmitterCandidate { now: mut end, .. }) =
            self.run(trial, &needs, length, budget).await
        else {
            return needs;
        };
        // A group that cannot be left out as a whole is tried in halves.
        while let Some(mut group) = groups.pop().filter(|it| !it.is_empty()) {
            let others = Vec::from_iter(needs.iter().copied().filter(|it| !group.contains(it)));
            let Some(without) = self.run(trial, &others, length, budget).await else { break };
            let Some(alone) = self.run(trial, &group, length, budget).await else { break };
            if without.now.joined(&alone.now) == end {
                (needs, end) = (others, without.now);
            } else if group.len() > 1 {
                groups.extend([group.split_off(group.len() / 2), group]);
            }
        }
        needs
    }

    async fn recognise(&self, trial: &EmitterCandidate, budget: usize) -> Option<Emitter> {
        let (period, shift) =
            self.motion(&trial.now, period_of_growth(&trial.populations)?).await?;
        let mut needs = self.participants(trial, period, &mut { budget }).await;
        let alone = match needs.len() < trial.members.len() {
            true => self.run(trial, &needs, trial.populations.len() - 1, &mut { budget }).await,
            false => None,
        };
        let populations =
            match alone.as_ref().filter(|it| period_of_growth(&it.populations).is_some()) {
                Some(alone) => &alone.populations,
                None => {
                    needs = (0..trial.members.len()).collect();
                    &trial.populations
                }
            };
        let code = apgcode::code_of_growth(populations, period_of_growth(populations)?);

        let figure = together(&trial.chosen(&needs));
        let corner = figure.frame.min;
        let form = Form::of_emitter(code, period as u32, shift, figure);
        Some(Emitter { form, corner, needs })
    }

    /// The period of the engine in some cells of an even age, and how far it moves in one. That may be a
    /// multiple of their population's period, as when it glides, or a part of it.
    async fn motion(&self, start: &Figure, growth: usize) -> Option<(usize, IVec3)> {
        let (progress, mut yielder) = (Progress::default(), (self.yielder)());
        // The engine, and that with what is near it. What has flown further would only slow the steps.
        let engine = async |cells: &Figure, age: usize| {
            let classifier = Classifier::on_plane(self.stepper.later(age), &progress, self.yielder);
            let near = self.near_engine(classifier.sort(cells.clone()).await);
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
