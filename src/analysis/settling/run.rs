//! Runs a world until it settles, with no window.

use super::{Candidate, Detector, Settled};
use crate::gpu::Work;
use crate::platform::Progress;
use crate::scene::Setup;
use crate::timeline::Timeline;
use crate::world::{World, WorldError};

pub struct SettlingRun {
    timeline: Timeline,
    /// The latest cells reached, kept while the timeline itself is rewound to confirm a candidate.
    furthest: Option<Setup>,
    /// Kept between calls of [`Self::run_to`], so that it can find a period longer than one call's run.
    detector: Detector,
}

impl SettlingRun {
    pub fn of(timeline: Timeline) -> Self {
        Self { timeline, furthest: None, detector: Detector::default() }
    }

    /// Runs to the generation at which the world settles, or else to `cap`. Any cycle that has begun by `cap` is found.
    /// `progress` counts generations.
    ///
    /// If the future is dropped, or the world outgrows its memory, [`Self::into_world`] still returns the world.
    pub async fn run_to(
        &mut self,
        cap: u64,
        progress: &Progress,
    ) -> Result<Option<Settled>, WorldError> {
        let (gpu, mut detector) =
            (self.timeline.world().gpu.clone(), std::mem::take(&mut self.detector));
        let (first, goal) =
            (self.timeline.now().generation, detector.look_closely_from(&self.timeline, cap));
        let (reached, settled, outgrown) = loop {
            let slice = |work: &mut Work| {
                progress.set(self.timeline.now().generation.min(cap) - first, cap - first);
                detector.collect();
                Ok(detector.has_candidate()
                    || detector.advance_and_sample(work, &mut self.timeline, goal)?)
            };
            let outgrown = match gpu.try_run_until_done(slice).await {
                Err(outgrown @ WorldError::Outgrown { .. }) => Some(outgrown),
                other => other.map(|()| None)?,
            };
            let reached = self.timeline.now().generation;
            detector.collect();
            let is_over = outgrown.is_some() || reached == goal && !detector.is_waiting();
            let settled =
                match detector.take_candidate().or(detector.last_resort().filter(|_| is_over)) {
                    Some(candidate) => self.confirm(candidate, is_over).await?,
                    None => None,
                };
            if settled.is_some() || is_over {
                break (reached, settled.filter(|settled| settled.generation <= cap), outgrown);
            }
        };
        let last = settled.map_or(cap.min(reached), |settled| settled.generation);
        if self.timeline.now().generation != last {
            self.timeline.go_to(last).await?;
        }
        (self.furthest, self.detector) = (None, detector);
        outgrown.filter(|_| settled.is_none() && reached < cap).map_or(Ok(settled), Err)
    }

    /// Confirms a candidate. The timeline ends where it was, unless the world has settled or the run `is_over`.
    async fn confirm(
        &mut self,
        candidate: Candidate,
        is_over: bool,
    ) -> Result<Option<Settled>, WorldError> {
        let mut verdict = candidate.confirm(self.timeline.past()).await;
        if matches!(verdict, Err(WorldError::NoRoom { .. })) {
            let reached = self.timeline.now().generation;
            self.furthest = Some(self.timeline.as_setup().await?);
            verdict = candidate.confirm_in_place(&mut self.timeline).await;
            if !is_over && !matches!(verdict, Ok(Some(_))) {
                self.timeline.go_to(reached).await?;
                self.furthest = None;
            }
        }
        if matches!(verdict, Err(WorldError::Outgrown { .. })) { Ok(None) } else { verdict }
    }

    /// The world. Valid only after a run that was not cut short.
    pub fn world(&self) -> &World {
        self.timeline.world()
    }

    pub async fn into_world(self) -> Result<World, WorldError> {
        let Some(furthest) = self.furthest else { return Ok(self.timeline.into_world()) };
        let gpu = self.timeline.world().gpu.clone();
        drop(self.timeline);
        World::create(&gpu, &furthest).await
    }
}
