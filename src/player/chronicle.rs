//! What has been learnt of a timeline by watching it: its populations, and how it ends.

use super::job::Job;
use crate::analysis::{Graph, Halt, Sample, Settled, Watch};
use crate::timeline::{Chapter, Timeline};

#[derive(Default)]
pub struct Chronicle {
    pub(super) watch: Watch,
    pub graph: Graph,
    /// Of the present chapter.
    pub settled: Option<Settled>,
    chapter: Option<Chapter>,
    inquest: Job<Option<Settled>>,
    /// Whether an inquest has failed in this chapter, and so would again.
    has_given_up: bool,
}

impl Chronicle {
    /// The last generation that the timeline has been seen to reach.
    pub fn furthest(&self) -> u64 {
        self.graph.points().last().map_or(0, |point| point.0)
    }

    pub(super) fn is_inquiring(&self) -> bool {
        self.inquest.is_running()
    }

    /// Takes in the samples that have arrived, and answers the last.
    pub(super) fn collect(&mut self) -> Option<Sample> {
        let samples = self.watch.collect();
        samples.iter().for_each(|it| self.graph.add(it.generation, it.measurement.population));
        samples.last().copied()
    }

    /// Looks into what the watch suspects, and answers a verdict when one is new.
    pub(super) fn inquire(&mut self, timeline: &Timeline) -> Result<Option<Settled>, Halt> {
        if self.chapter.replace(timeline.chapter()) != Some(timeline.chapter()) {
            (self.settled, self.has_given_up) = (None, false);
            self.inquest.cancel();
        }
        if let Some(verdict) = self.inquest.take() {
            self.settled = verdict.inspect_err(|_| self.has_given_up = true)?;
            return Ok(self.settled);
        }
        if self.settled.is_none() && !self.has_given_up && !self.inquest.is_running() {
            let suspicion = self.watch.take_suspicion();
            if let Some(suspicion) = suspicion.filter(|it| it.chapter == timeline.chapter()) {
                let past = timeline.past_left_alone();
                self.inquest.start(move |monitor| suspicion.look_into(past, monitor));
            }
        }
        Ok(None)
    }
}
