//! Measures a timeline as it goes, and hands the results over when they arrive.

use std::collections::VecDeque;

use crate::gpu::Work;
use crate::timeline::{Chapter, Moment, Timeline};
use crate::world::{Measurement, Survey};

const BATCH: u32 = 256;

#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub chapter: Chapter,
    pub generation: u64,
    pub measurement: Measurement,
}

type Batch = (Survey, Vec<(Chapter, u64)>);

#[derive(Default)]
pub struct Sampler {
    open: Option<Batch>,
    sent: VecDeque<Batch>,
    /// The state that was last measured, and whether that is finished.
    last: Option<(Moment, bool)>,
}

impl Sampler {
    /// Goes on measuring the present, and answers whether that is done.
    pub fn take(&mut self, work: &mut Work, timeline: &Timeline) -> bool {
        let now = timeline.now();
        match self.last {
            Some((then, true)) if then == now => return true,
            // The world changed under a measurement, which has spoiled its slot.
            Some((then, false)) if then != now => self.close(work),
            _ => {}
        }
        let (survey, taken) =
            self.open.get_or_insert_with(|| (Survey::new(&work.gpu, BATCH), Vec::new()));
        let is_done = survey.measure(work, timeline.world().cells());
        taken.extend(is_done.then(|| (timeline.chapter(), now.generation)));
        self.sent.extend(self.open.take_if(|(survey, _)| survey.is_complete()));
        self.last = Some((now, is_done));
        is_done
    }

    /// Sends for what has been measured, unless a measurement is under way.
    pub fn send(&mut self, work: &mut Work) {
        if self.last.is_some_and(|(_, is_done)| is_done) {
            self.close(work);
        }
    }

    fn close(&mut self, work: &mut Work) {
        if let Some((mut survey, taken)) = self.open.take() {
            survey.close(work);
            self.sent.push_back((survey, taken));
        }
    }

    pub fn arrivals(&mut self) -> Vec<Sample> {
        let mut samples = Vec::new();
        while let Some(results) = self.sent.front().and_then(|(survey, _)| survey.try_results()) {
            let taken = self.sent.pop_front().into_iter().flat_map(|(_, taken)| taken);
            let sample =
                |((chapter, generation), measurement)| Sample { chapter, generation, measurement };
            samples.extend(taken.zip(results).map(sample));
        }
        samples
    }

    pub fn is_waiting(&self) -> bool {
        !self.sent.is_empty()
    }
}
