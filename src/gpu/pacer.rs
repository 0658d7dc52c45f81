//! Learns how much work fits in a given time, and runs a long job in such slices.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use futures_lite::future;

use super::{AdapterClass, Gpu, GpuError, Submission, Work};
use crate::platform;

/// The GPU time to aim for in each slice of a background job, which has no frame to keep up with.
const SLICE_TIME: Duration = Duration::from_millis(40);
/// How many partly filled slices may be queued. A full slice keeps the GPU busy by itself.
const MOST_QUEUED: usize = 8;
/// A job that gives way does so for this long after other work. Its slices are then short enough to fit between frames,
/// and it waits for a gap, for at most `MOST_WAITS` times as long as a slice takes.
const FOREGROUND_LINGERS: Duration = Duration::from_millis(1500);
const BACKGROUND_SLICE_TIME: Duration = Duration::from_millis(2);
const SOFTWARE_BACKGROUND_SLICE_TIME: Duration = Duration::from_millis(10);
const MOST_WAITS: u32 = 9;

pub struct Pacer {
    first_quota: u64,
    quota: u64,
    /// The cost and the GPU time of the last work observed.
    last: Option<(u64, Duration)>,
}

impl Pacer {
    /// The smallest quota, which takes a few milliseconds on the slowest adapters.
    const LEAST: u64 = 1 << 18;

    /// Returns a pacer whose first quota takes some milliseconds on a modest adapter of that class.
    pub fn for_class(class: AdapterClass) -> Self {
        let times_least = match class {
            AdapterClass::Discrete => 1024,
            AdapterClass::Integrated => 64,
            AdapterClass::Software => 16,
        };
        let quota = times_least * Self::LEAST;
        Self { first_quota: quota, quota, last: None }
    }

    pub fn quota(&self) -> u64 {
        self.quota
    }

    /// Forgets what was learned. Call this for a new world, where the same estimated cost may take far longer.
    pub fn start_again(&mut self) {
        self.quota = self.quota.min(self.first_quota);
        self.last = None;
    }

    /// Estimates the time for work of that cost, at the rate of the last work observed.
    pub fn time_for(&self, cost: u64) -> Option<Duration> {
        self.last.map(|(last_cost, took)| took.mul_f64(cost as f64 / last_cost.max(1) as f64))
    }

    pub fn observe(&mut self, cost: u64, took: Duration, allowed: Duration) {
        self.last = Some((cost, took));
        // Work that is well under the quota and ends in time says nothing about how much would fit.
        if took > allowed || cost >= self.quota / 2 {
            let fits = (cost as f64 * allowed.div_duration_f64(took)) as u64;
            self.quota = fits.clamp(self.quota / 4, self.quota * 2).max(Self::LEAST);
        }
    }
}

impl Gpu {
    /// Returns the same device. While `flag` is set, the long jobs of the new handle give way to all other work.
    pub fn giving_way_while(&self, flag: &Arc<AtomicBool>) -> Self {
        Self { gives_way: Some(flag.clone()), ..self.clone() }
    }

    pub(super) fn is_background(&self) -> bool {
        self.gives_way.as_ref().is_some_and(|it| it.load(Ordering::Relaxed))
    }

    /// Waits until a job may record its next slice. Returns the time for that slice, if the job has to give way.
    async fn give_way(&self) -> Option<Duration> {
        if !self.is_background() || !self.had_foreground_within(FOREGROUND_LINGERS) {
            return None;
        }
        let is_software = self.capacity.class == AdapterClass::Software;
        let time = if is_software { SOFTWARE_BACKGROUND_SLICE_TIME } else { BACKGROUND_SLICE_TIME };
        for _ in 0..MOST_WAITS {
            platform::sleep(time).await;
            if self.is_idle() {
                break;
            }
        }
        Some(time)
    }

    /// Calls `slice` until it returns true, and waits for the GPU to finish. Each call gets a quota worth some tens of
    /// milliseconds, and records while earlier slices run. If the future is dropped, every recorded slice has been
    /// submitted.
    pub async fn run_until_done(
        &self,
        mut slice: impl FnMut(&mut Work) -> bool,
    ) -> Result<(), GpuError> {
        self.try_run_until_done(|work| Ok(slice(work))).await
    }

    /// Like [`Self::run_until_done`], but an error from `slice` also ends the job, once the recorded work has run.
    pub async fn try_run_until_done<E: From<GpuError>>(
        &self,
        mut slice: impl FnMut(&mut Work) -> Result<bool, E>,
    ) -> Result<(), E> {
        let mut pacer = Pacer::for_class(self.capacity.class);
        let mut queued = VecDeque::<Submission>::new();
        loop {
            let short_time = self.give_way().await;
            let (mut work, woken) = (self.work(pacer.quota()), platform::listen());
            let done = slice(&mut work);
            let (is_waiting, is_whole) = (!work.has_commands(), work.is_spent());
            let awaits_task = work.awaits_task;
            queued.push_back(work.submit());
            if !matches!(done, Ok(false)) {
                for submission in &queued {
                    submission.wait().await?;
                }
                return done.map(drop);
            }
            if is_waiting {
                // The job is waiting for a readback, which may arrive before a whole slice has run.
                queued.pop_back();
                self.wait_for_oldest().await;
                if awaits_task {
                    future::or(woken, platform::sleep(SLICE_TIME)).await;
                }
            }
            let most = match short_time {
                Some(_) => 0,
                None if is_whole => 1,
                None => MOST_QUEUED,
            };
            for submission in queued.iter().rev().skip(most) {
                submission.wait().await?;
            }
            while let Some(done) = queued.pop_front_if(|oldest| oldest.took().is_some()) {
                pacer.observe(done.cost, done.paced_time(), short_time.unwrap_or(SLICE_TIME));
            }
            self.check()?;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pacer_finds_the_quota_that_fits_and_gives_it_up_for_another_world() {
        let allowed = Duration::from_millis(10);
        let mut pacer = Pacer::for_class(AdapterClass::Software);
        for cost_a_second in [1e11, 1e8, 1e12] {
            for _ in 0..20 {
                let took = Duration::from_secs_f64(pacer.quota() as f64 / cost_a_second);
                pacer.observe(pacer.quota(), took, allowed);
            }
            assert!((pacer.quota() as f64 / cost_a_second / 0.01 - 1.0).abs() < 0.01);
        }
        let settled = pacer.quota();
        pacer.observe(100, Duration::from_millis(1), allowed);
        assert_eq!(pacer.quota(), settled);
        pacer.start_again();
        assert_eq!(pacer.quota(), Pacer::for_class(AdapterClass::Software).quota());
    }
}
