//! Measures a timeline as it runs, and returns the results when they arrive from the GPU.

use crate::gpu::Work;
use crate::timeline::{Chapter, Moment, Timeline};
use crate::world::{Measurement, Measurements};

#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub chapter: Chapter,
    pub generation: u64,
    pub measurement: Measurement,
}

#[derive(Default)]
pub struct Sampler {
    measurements: Option<Measurements<(Chapter, u64)>>,
    /// The state that was last measured, and whether its measurement is finished.
    last: Option<(Moment, bool)>,
}

impl Sampler {
    /// Continues measuring the present, and returns whether that is done.
    pub fn take(&mut self, work: &mut Work, timeline: &Timeline) -> bool {
        let (now, measurements) =
            (timeline.now(), self.measurements.get_or_insert_with(|| Measurements::new(&work.gpu)));
        match self.last {
            Some((then, true)) if then == now => return true,
            // The world changed under a measurement, which has spoiled it.
            Some((then, false)) if then != now => measurements.send(work),
            _ => {}
        }
        let label = (timeline.chapter(), now.generation);
        let is_done = measurements.measure(work, timeline.world().cells(), label);
        self.last = Some((now, is_done));
        is_done
    }

    /// Starts reading back the finished measurements, unless one is under way.
    pub fn send(&mut self, work: &mut Work) {
        if let Some(measurements) =
            self.measurements.as_mut().filter(|measurements| !measurements.is_under_way())
        {
            measurements.send(work);
        }
    }

    pub fn arrivals(&mut self) -> Vec<Sample> {
        let sample =
            |((chapter, generation), measurement)| Sample { chapter, generation, measurement };
        self.measurements.iter_mut().flat_map(Measurements::arrivals).map(sample).collect()
    }

    pub fn is_waiting(&self) -> bool {
        self.measurements.as_ref().is_some_and(Measurements::is_waiting)
    }
}
