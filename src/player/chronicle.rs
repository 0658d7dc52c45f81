//! What has been learnt of a timeline by watching it: its populations, and how it ends.

use super::job::Job;
use crate::analysis::{Graph, Halt, Sample, Settled, Watch};
use crate::timeline::{Chapter, Timeline};

/// How many graphs and verdicts are kept for an undo or a rewind to come back to.
const MOST_KEPT: usize = 32;

#[derive(Default)]
pub struct Chronicle {
    pub(super) watch: Watch,
    pub graph: Graph,
    /// Of the present chapter.
    pub settled: Option<Settled>,
    chapter: Option<Chapter>,
    /// The last chapter of the timeline that the graph is of.
    story: Option<Chapter>,
    graphs: Vec<(Chapter, Graph)>,
    verdicts: Vec<(Chapter, Settled)>,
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

    /// The timeline now tells another story from that generation on.
    pub(super) fn revise(&mut self, story: Chapter, generation: u64) {
        let known = self
            .graphs
            .iter()
            .position(|(told, _)| *told == story)
            .map(|at| self.graphs.remove(at).1);
        if let Some(before) = self.story.replace(story).filter(|_| self.furthest() > generation) {
            keep(&mut self.graphs, (before, self.graph.clone()));
        }
        match known {
            Some(graph) => self.graph = graph,
            None => self.graph.forget_from(generation),
        }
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
            let known = self.verdicts.iter().find(|(chapter, _)| *chapter == timeline.chapter());
            self.settled = known.map(|(_, settled)| *settled);
            self.has_given_up = false;
            self.inquest.cancel();
        }
        self.watch.has_verdict = self.settled.is_some();
        if let Some(verdict) = self.inquest.take() {
            self.settled = verdict.inspect_err(|_| self.has_given_up = true)?;
            if let Some(settled) = self.settled {
                keep(&mut self.verdicts, (timeline.chapter(), settled));
            }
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

fn keep<T>(kept: &mut Vec<T>, newest: T) {
    kept.drain(..kept.len().saturating_sub(MOST_KEPT - 1));
    kept.push(newest);
}
