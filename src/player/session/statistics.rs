//! Statistics gathered while a timeline runs: its population graph, and how it settles.

use crate::analysis::{Detector, Graph, Sample, Settled};
use crate::platform::Task;
use crate::timeline::{Chapter, Timeline};
use crate::world::WorldError;

/// The number of graphs, and of settling verdicts, that are kept for an undo or a rewind to restore.
const MOST_KEPT: usize = 32;

#[derive(Default)]
pub struct Statistics {
    pub detector: Detector,
    pub graph: Graph,
    /// How the current chapter settles, once that is known.
    pub settled: Option<Settled>,
    chapter: Option<Chapter>,
    /// The last chapter of the timeline that `graph` describes.
    last_chapter: Option<Chapter>,
    graphs: Vec<(Chapter, Graph)>,
    verdicts: Vec<(Chapter, Settled)>,
    pub confirming: Option<Task<Result<Option<Settled>, WorldError>>>,
    /// Whether confirming a verdict has failed in this chapter. It is not retried, as it would fail again.
    has_given_up: bool,
    /// The generation at which the graph is to end, once the world has gone back to it.
    graph_end: Option<u64>,
}

impl Statistics {
    /// The last generation that the timeline has been seen to reach.
    pub fn furthest(&self) -> u64 {
        self.graph.points().last().map_or(0, |point| point.0)
    }

    /// Forgets how far the world ran past `generation` before it was found to have settled there.
    pub(in crate::player) fn end_graph_at(&mut self, generation: u64) {
        self.graph.forget_from(generation + 1);
        self.graph_end = Some(generation);
    }

    /// Updates the graph after the timeline has changed from `generation` on.
    pub(super) fn revise(&mut self, last_chapter: Chapter, generation: u64) {
        self.graph_end = None;
        let index = self.graphs.iter().position(|(it, _)| *it == last_chapter);
        let known = index.map(|at| self.graphs.remove(at).1);
        if let Some(before) =
            self.last_chapter.replace(last_chapter).filter(|_| self.furthest() > generation)
        {
            keep(&mut self.graphs, (before, self.graph.clone()));
        }
        match known {
            Some(graph) => self.graph = graph,
            None => self.graph.forget_from(generation),
        }
    }

    /// Adds the samples that have arrived to the graph, and returns them.
    pub(super) fn collect(&mut self) -> Vec<Sample> {
        let samples = self.detector.collect();
        samples.iter().for_each(|it| self.graph.add(it.generation, it.measurement.population));
        if let Some(end) =
            self.graph_end.take_if(|end| samples.iter().any(|it| it.generation == *end))
        {
            self.graph.forget_from(end + 1);
        }
        samples
    }

    /// Confirms what the detector has found, and returns a verdict when one is new.
    pub(super) fn check_settling(
        &mut self,
        timeline: &Timeline,
    ) -> Result<Option<Settled>, WorldError> {
        if self.chapter.replace(timeline.chapter()) != Some(timeline.chapter()) {
            let known = self.verdicts.iter().find(|(chapter, _)| *chapter == timeline.chapter());
            self.settled = known.map(|(_, settled)| *settled);
            self.has_given_up = false;
            self.confirming = None;
        }
        self.detector.has_verdict = self.settled.is_some();
        if let Some(verdict) = Task::take_ended(&mut self.confirming) {
            self.settled = verdict.inspect_err(|_| self.has_given_up = true)?;
            if let Some(settled) = self.settled {
                keep(&mut self.verdicts, (timeline.chapter(), settled));
            }
            return Ok(self.settled);
        }
        if self.settled.is_none() && !self.has_given_up && self.confirming.is_none() {
            let candidate = self.detector.take_candidate();
            if let Some(candidate) = candidate.filter(|it| it.chapter == timeline.chapter()) {
                let past = timeline.past_without_future();
                self.confirming = Some(Task::spawn(async move |_| candidate.confirm(past).await));
            }
        }
        Ok(None)
    }
}

fn keep<T>(kept: &mut Vec<T>, newest: T) {
    kept.drain(..kept.len().saturating_sub(MOST_KEPT - 1));
    kept.push(newest);
}
