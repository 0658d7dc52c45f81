//! The submissions that the GPU has not finished, and the limits on them.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use web_time::Instant;

use super::queries::SubmissionQueries;
use super::staging::StagingBuffer;
use super::{AdapterClass, Gpu, GpuError, lock};
use crate::platform;
use crate::words::ToMessage;

/// Metal loses the device when more than 4,096 command buffers are outstanding.
const MOST_COMMAND_BUFFERS: u32 = 2000;
/// New buffers hold staging memory until the next submission, so an empty one is made after this many buffers.
const MOST_NEW_BUFFERS: u32 = 64;

/// How long the GPU worked on a submission. It is set when the submission has finished.
pub(super) type GpuTime = Arc<OnceLock<Duration>>;

#[derive(Clone, Copy, Default)]
pub(super) struct SubmissionSize {
    pub passes: u32,
    pub dispatches: u32,
    pub cost: u64,
}

impl SubmissionSize {
    /// wgpu makes one command buffer for each pass, one for its barriers, and one for later copies.
    fn command_buffers(self) -> u32 {
        3 * self.passes + 4
    }
}

#[derive(Default)]
pub(super) struct SubmissionQueue {
    /// Recordings that wait until the GPU has room for them. This lock is held while submitting.
    held_back: Mutex<VecDeque<Recorded>>,
    /// Unfinished submissions, the oldest first.
    sent: Mutex<VecDeque<Sent>>,
    /// Query sets to reuse. Those with timestamp queries go at the back, where they are taken first.
    spare_queries: Mutex<VecDeque<SubmissionQueries>>,
    queries_made: AtomicU32,
    new_buffers: AtomicU32,
    /// When work that does not give way was last sent.
    last_foreground: Mutex<Option<Instant>>,
}

pub(super) struct Recorded {
    pub encoder: wgpu::CommandEncoder,
    pub size: SubmissionSize,
    pub is_urgent: bool,
    pub queries: SubmissionQueries,
    pub gpu_time: GpuTime,
}

struct Sent {
    index: wgpu::SubmissionIndex,
    size: SubmissionSize,
    queries: SubmissionQueries,
    results: StagingBuffer,
    gpu_time: GpuTime,
    submitted: Instant,
    /// The first and the last instant at which the submission was known to be running.
    running: [Instant; 2],
}

impl Gpu {
    /// Returns the time on the scheduling clock, which is virtual on a simulated GPU.
    pub fn now(&self) -> Instant {
        #[cfg(test)]
        if let Some(simulation) = &self.simulation {
            return simulation.now();
        }
        Instant::now()
    }

    pub fn is_simulated(&self) -> bool {
        #[cfg(test)]
        return self.simulation.is_some();
        #[cfg(not(test))]
        false
    }

    /// Returns a guard that stops other threads from submitting. Configuring or dropping a surface requires it.
    pub fn hold_queue(&self) -> impl Sized {
        lock(&self.outstanding.held_back)
    }

    /// Call this before creating `count` buffers. It frees their staging memory in time, by an empty submission.
    pub(super) fn count_buffers(&self, count: u32) {
        let new_buffers = &self.outstanding.new_buffers;
        if new_buffers.fetch_add(count, Ordering::Relaxed) >= MOST_NEW_BUFFERS {
            let _queue = self.hold_queue();
            self.queue.submit([]);
            new_buffers.store(count, Ordering::Relaxed);
        }
    }

    pub(super) fn take_queries(&self) -> SubmissionQueries {
        let spare = lock(&self.outstanding.spare_queries).pop_back();
        let next_number = || self.outstanding.queries_made.fetch_add(1, Ordering::Relaxed);
        spare.unwrap_or_else(|| SubmissionQueries::new(self, next_number()))
    }

    pub(super) fn recycle_queries(&self, queries: SubmissionQueries) {
        let mut spare = lock(&self.outstanding.spare_queries);
        if queries.stamps(true).is_some() {
            spare.push_back(queries)
        } else {
            spare.push_front(queries)
        }
    }

    pub(super) fn send(&self, recorded: Recorded) {
        if !self.is_background() {
            *lock(&self.outstanding.last_foreground) = Some(self.now());
        }
        lock(&self.outstanding.held_back).push_back(recorded);
        self.submit_what_fits();
    }

    /// Whether any work that does not give way has been sent within that time.
    pub(super) fn had_foreground_within(&self, time: Duration) -> bool {
        lock(&self.outstanding.last_foreground).is_some_and(|it| self.now() < it + time)
    }

    pub(super) fn is_idle(&self) -> bool {
        self.poll();
        lock(&self.outstanding.sent).is_empty()
    }

    fn has_room_for_first(&self, waiting: &VecDeque<Recorded>) -> bool {
        let Some(first) = waiting.front() else { return false };
        let sent = lock(&self.outstanding.sent);
        // Mesa's software driver blocks a submission until it has run the one before.
        let is_mesa =
            self.capacity.class == AdapterClass::Software && !platform::HOST.has_remote_gpu;
        let would_block = is_mesa && !sent.is_empty();
        let sizes = sent.iter().map(|it| it.size).chain([first.size]);
        sizes.map(SubmissionSize::command_buffers).sum::<u32>() <= MOST_COMMAND_BUFFERS
            && (!would_block || waiting.iter().any(|it| it.is_urgent))
    }

    fn submit_what_fits(&self) {
        let mut held_back = lock(&self.outstanding.held_back);
        while self.has_room_for_first(&held_back)
            && let Some(Recorded { mut encoder, size, queries, gpu_time, .. }) =
                held_back.pop_front()
        {
            if self.check().is_err() {
                return held_back.clear();
            }
            let results = queries.request_readback(&mut encoder);
            let commands = encoder.finish();
            let submitted = self.now();
            let index = self.queue.submit([commands]);
            self.outstanding.new_buffers.store(0, Ordering::Relaxed);
            #[cfg(test)]
            if let Some(simulation) = &self.simulation {
                self.poll_device(wgpu::PollType::wait_indefinitely());
                simulation.submit(size, self.kernel_config(), &gpu_time);
            }
            let running = [submitted; 2];
            let sent = Sent { index, size, queries, results, gpu_time, submitted, running };
            lock(&self.outstanding.sent).push_back(sent);
        }
    }

    /// Collects finished submissions and submits held-back ones, without waiting.
    pub fn poll(&self) {
        self.poll_device(wgpu::PollType::Poll);
        self.retire();
        self.submit_what_fits();
    }

    /// Waits for one submission after another until `is_over` returns true.
    pub(super) async fn wait_until(&self, is_over: impl Fn() -> bool) -> Result<(), GpuError> {
        while self.check().is_ok() && !is_over() {
            self.wait_for_oldest().await;
        }
        self.check()
    }

    /// Waits until no recording that has been sent so far is still held back.
    pub(super) async fn wait_until_submitted(&self) -> Result<(), GpuError> {
        let last = lock(&self.outstanding.held_back).back().map(|it| it.gpu_time.clone());
        self.wait_until(|| last.as_ref().is_none_or(|gpu_time| gpu_time.get().is_some())).await
    }

    /// Waits for the oldest submission, but may return early. It always yields, so a task can be cancelled here.
    pub(super) async fn wait_for_oldest(&self) {
        let oldest = lock(&self.outstanding.sent)
            .front()
            .map(|it| (it.index.clone(), it.gpu_time.clone(), it.results.ended.clone()));
        self.poll();
        let Some((index, gpu_time, ended)) = oldest.filter(|oldest| oldest.1.get().is_none())
        else {
            return platform::yield_now().await;
        };
        #[cfg(test)]
        if let Some(simulation) = &self.simulation {
            simulation.wait_for_oldest();
        }
        let wait = wgpu::PollType::Wait { submission_index: Some(index), timeout: None };
        let poll = |waits| self.poll_device(if waits { wait } else { wgpu::PollType::Poll });
        platform::wait_for_gpu(self.presents, poll, ended.recv()).await;
        let mut sent = lock(&self.outstanding.sent);
        if let Some(waited_for) = sent.front_mut().filter(|it| Arc::ptr_eq(&it.gpu_time, &gpu_time))
        {
            waited_for.running[1] = self.now();
        }
        drop(sent);
        self.retire();
        self.submit_what_fits();
    }

    fn poll_device(&self, how: wgpu::PollType) {
        if let Some(Err(error)) =
            self.check().ok().and_then(|()| self.catch_gpu_panic(|| self.device.poll(how)))
        {
            self.fail(GpuError::Driver(error.to_string().message()));
        }
    }

    /// Removes finished submissions from the queue, and records their GPU times.
    fn retire(&self) {
        let (mut sent, now) = (lock(&self.outstanding.sent), self.now());
        let is_done = |oldest: &mut Sent| {
            #[cfg(test)]
            if let Some(simulation) = &self.simulation {
                return simulation.finish_oldest();
            }
            oldest.results.has_ended()
        };
        while let Some(done) = sent.pop_front_if(is_done) {
            match done.queries.read(self, &done.results) {
                Ok(stamped) => {
                    // Without timestamps, only the time for which the submission was seen running counts: the thread
                    // may have spent the rest waiting for the display.
                    let stamped = stamped.filter(|&time| time <= 2 * (now - done.submitted));
                    _ = done.gpu_time.set(stamped.unwrap_or(done.running[1] - done.running[0]));
                    self.recycle_queries(done.queries);
                }
                Err(failure) => self.fail(failure),
            }
            if let Some(next) = sent.front_mut() {
                next.running = [now; 2];
            }
        }
        if let Some(oldest) = sent.front_mut() {
            oldest.running[1] = now;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Blocking, own_gpu};

    #[test]
    fn a_software_driver_is_given_one_submission_at_a_time_until_a_frame_needs_them_all() {
        let mut gpu = own_gpu();
        gpu.capacity.class = AdapterClass::Software;
        gpu.wait_until(|| lock(&gpu.outstanding.sent).is_empty()).block().unwrap();
        let submit = |is_frame| {
            let mut work = gpu.one_off_work();
            work.encoder();
            if is_frame {
                work.mark_urgent();
            }
            (work.submit(), lock(&gpu.outstanding.held_back).len())
        };
        let submissions = [false, false, false, true, false].map(submit);
        assert_eq!(submissions.each_ref().map(|(_, held_back)| *held_back), [0, 1, 2, 0, 1]);
        submissions[4].0.wait().block().unwrap();
        assert!(submissions.iter().all(|(submission, _)| submission.took().is_some()));
    }
}
