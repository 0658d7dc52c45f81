//! Samples a running world, for the graph and for signs that it repeats.
//!
//! The fingerprints of every `stride`-th generation are kept in a table, and each sample is looked up
//! there. That finds a period p after p strides at worst, and most far sooner. Whenever the table
//! fills, the stride doubles and the next generations are all sampled. One of those lies a whole
//! number of periods after an entry, so no period stays hidden, and the table stays small.
//!
//! ```text
//!   │   │   │   │   │   │   ││││││││││││││││││       │       │
//!   ╰─ kept, a stride apart ─╯╰─ looked up ──╯╰─ twice the stride
//! ```

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Candidate;
use crate::analysis::census;
use crate::analysis::sampler::{Sample, Sampler};
use crate::gpu::Work;
use crate::pattern::Edges;
use crate::timeline::{Chapter, Timeline, next_multiple};
use crate::world::WorldError;

/// A multiple of every pass depth.
const FIRST_STRIDE: u64 = 48;
const TABLE_SIZE: u64 = 2048;
/// Samples after a longer jump than this are ignored, since a verdict would have to search all that was skipped.
const LONGEST_JUMP: u64 = 1 << 18;
/// The longest period of the population, in strides, that is tested as a sign of ash and ships.
const LONGEST_POPULATION_PERIOD: usize = 512;

#[derive(Default)]
pub struct Detector {
    sampler: Sampler,
    /// The state for the chapter that the world was last in.
    state: Option<DetectorState>,
    /// Generations that are all to be sampled.
    dense: Range<u64>,
    /// Whether the period is known already, so that no dense run of samples is needed when the stride doubles.
    pub has_verdict: bool,
}

struct DetectorState {
    chapter: Chapter,
    cadence: u64,
    may_have_ships: bool,
    /// Maps a fingerprint and a generation modulo the [cadence](crate::world::World::cadence) to that generation.
    table: FxHashMap<(u64, u64), u64>,
    populations: VecDeque<u64>,
    /// The last generation in the table.
    latest: Option<u64>,
    /// When the population began to look regular, and when to suspect ships again if it still does.
    streak: Option<(u64, u64)>,
    candidate: Option<Candidate>,
}

/// Returns the stride at `generation`, and the generation at which the stride last doubled.
fn stride_at(chapter: Chapter, generation: u64) -> (u64, Option<u64>) {
    let tables = (generation - chapter.first_generation) / (FIRST_STRIDE * TABLE_SIZE);
    let Some(doublings) = tables.checked_ilog2() else { return (FIRST_STRIDE, None) };
    let since = chapter.first_generation + ((FIRST_STRIDE * TABLE_SIZE) << doublings);
    (FIRST_STRIDE << (doublings + 1), Some(since))
}

impl Detector {
    /// Steps like [`Timeline::advance`], and samples on the way.
    pub fn advance_and_sample(
        &mut self,
        work: &mut Work,
        timeline: &mut Timeline,
        goal: u64,
    ) -> Result<bool, WorldError> {
        let outcome = loop {
            let (chapter, now) = (self.sync_chapter(timeline), timeline.now().generation);
            let is_due =
                now == chapter.first_generation || self.next_sample(chapter, now - 1) == now;
            if is_due && !self.sampler.take(work, timeline) {
                break Ok(false);
            }
            if now >= goal {
                break Ok(true);
            }
            match timeline.advance_towards(work, self.next_sample(chapter, now).min(goal), goal) {
                Ok(true) => {}
                other => break other,
            }
        };
        self.sampler.send(work);
        outcome
    }

    /// Continues sampling the present, and returns whether that is done.
    pub fn sample(&mut self, work: &mut Work, timeline: &Timeline) -> bool {
        self.sync_chapter(timeline);
        let is_done = self.sampler.take(work, timeline);
        self.sampler.send(work);
        is_done
    }

    fn sync_chapter(&mut self, timeline: &Timeline) -> Chapter {
        let (chapter, world) = (timeline.chapter(), timeline.world());
        self.state.take_if(|state| state.chapter != chapter);
        self.state.get_or_insert_with(|| DetectorState {
            chapter,
            cadence: world.cadence(),
            may_have_ships: world.edges() == Edges::Grow && census::suits(&world.rule()).is_ok(),
            table: FxHashMap::default(),
            populations: VecDeque::new(),
            latest: None,
            streak: None,
            candidate: None,
        });
        chapter
    }

    fn next_sample(&self, chapter: Chapter, after: u64) -> u64 {
        let (stride, since) = stride_at(chapter, after);
        let age = after - chapter.first_generation;
        let has_doubled = since.is_some_and(|since| after - since < stride);
        if has_doubled && !self.has_verdict || self.dense.contains(&after) {
            return after + 1;
        }
        // A logarithmic graph needs the first generations.
        let early = (age < 32).then(|| chapter.first_generation + (age + 1).next_power_of_two());
        let dense = Some(self.dense.start).filter(|&start| start > after);
        early.into_iter().chain(dense).fold(next_multiple(after, stride), u64::min)
    }

    /// Samples densely from `generation`, to find any cycle that has begun by then. Returns the generation to run to.
    pub fn look_closely_from(&mut self, timeline: &Timeline, generation: u64) -> u64 {
        let stride = stride_at(timeline.chapter(), generation).0;
        self.dense = generation..generation.saturating_add(2 * stride);
        self.dense.end
    }

    /// Takes in the samples that have arrived, and returns those of the present chapter.
    pub fn collect(&mut self) -> Vec<Sample> {
        let mut samples = self.sampler.arrivals();
        if let Some(state) = &mut self.state {
            samples.retain(|sample| sample.chapter == state.chapter);
            samples.iter().for_each(|sample| state.add(sample));
        }
        samples
    }

    pub fn is_waiting(&self) -> bool {
        self.sampler.is_waiting()
    }

    pub fn has_candidate(&self) -> bool {
        self.state.as_ref().is_some_and(|state| state.candidate.is_some())
    }

    pub fn take_candidate(&mut self) -> Option<Candidate> {
        self.state.as_mut()?.candidate.take()
    }

    /// A last candidate for a run that is ending: it tests for escaping ships, even if the
    /// population has not been seen to repeat.
    pub(super) fn last_resort(&self) -> Option<Candidate> {
        let state = self.state.as_ref().filter(|state| state.may_have_ships)?;
        Some(Candidate { chapter: state.chapter, generation: state.latest?, again: None })
    }
}

impl DetectorState {
    fn add(&mut self, &Sample { chapter, generation, measurement }: &Sample) {
        let stride = stride_at(chapter, generation).0;
        if self.latest.is_some_and(|it| {
            generation.saturating_sub(it) > LONGEST_JUMP + 2 * stride.min(stride_at(chapter, it).0)
        }) {
            return;
        }
        let key = (measurement.stored_fingerprint, generation % self.cadence);
        if let Some(&known) = self.table.get(&key).filter(|&&known| known != generation) {
            let (generation, again) = (known.min(generation), Some(known.max(generation)));
            self.candidate.take_if(|weaker| weaker.again.is_none());
            self.candidate.get_or_insert(Candidate { chapter, generation, again });
            return;
        }
        let is_kept = generation.is_multiple_of(stride) || generation == chapter.first_generation;
        if !is_kept || self.latest >= Some(generation) {
            return;
        }
        if self.latest.replace(generation).is_some_and(|last| stride_at(chapter, last).0 != stride)
        {
            self.table.retain(|_, kept| kept.is_multiple_of(stride));
        }
        self.table.insert(key, generation);
        if self.may_have_ships && self.seems_regular(generation, measurement.population) {
            self.candidate.get_or_insert(Candidate { chapter, generation, again: None });
        }
    }

    /// Whether the population has been periodic. While it stays so, this returns true less and less often, since a ship
    /// may be a long way from what it will hit.
    fn seems_regular(&mut self, generation: u64, population: u64) -> bool {
        self.populations.truncate(3 * LONGEST_POPULATION_PERIOD - 1);
        self.populations.push_front(population);
        let recent = &self.populations;
        let repeats =
            |period: usize| (0..2 * period).all(|age| recent[age] == recent[age + period]);
        if !(1..=recent.len() / 3).any(repeats) {
            self.streak = None;
            return false;
        }
        let (began, next) = self.streak.get_or_insert((generation, generation));
        let is_time = generation >= *next;
        if is_time {
            *next = generation + (generation - *began) / 2;
        }
        is_time
    }
}
