//! Records GPU work in slices of limited cost.
//!
//! A long submission freezes input, and Windows resets a GPU that stays busy for two seconds. So
//! long jobs can stop and resume: each records into a [`Work`] until its quota is spent. Costs are
//! estimates in texel reads, and a [`Pacer`](super::Pacer) learns how many fit in the time allowed.

use std::time::Duration;

use glam::UVec3;

use super::queries::SubmissionQueries;
use super::queue::{GpuTime, Recorded, SubmissionSize};
use super::{BindGroups, Binding, Gpu, GpuError, Shader};

/// A `Work` with this many passes or dispatches counts as spent, because recording takes CPU time too.
const SPENT_AT: SubmissionSize = SubmissionSize { passes: 200, dispatches: 1000, cost: 0 };
/// A job that cannot stop at [`SPENT_AT`] is split into submissions of at most this size.
const SPLIT_AT: SubmissionSize = SubmissionSize { passes: 300, dispatches: 1200, cost: 0 };

/// The workgroup size of the shaders that [`Work::run`] dispatches on a grid.
const WORKGROUP: UVec3 = UVec3::new(8, 8, 1);

/// Commands being recorded, usually for one submission.
pub struct Work {
    pub gpu: Gpu,
    /// The current encoder, which is created for the first command.
    recording: Option<Recording>,
    /// The GPU time of each submission made so far.
    gpu_times: Vec<GpuTime>,
    /// The number of those submissions that the pacer times, or `usize::MAX` for all of them.
    paced_count: usize,
    /// The size of all that has been recorded, and of the part that has been submitted.
    size: SubmissionSize,
    size_sent: SubmissionSize,
    quota: u64,
    ignores_quota: bool,
    /// Whether the job that records this is waiting for a task, and not for the GPU.
    pub awaits_task: bool,
    dispatch_cost: u64,
    bind_groups: Option<BindGroups>,
}

struct Recording {
    /// The pass stays open between dispatches, because each new pass has a cost.
    pass: Option<wgpu::ComputePass<'static>>,
    encoder: wgpu::CommandEncoder,
    queries: SubmissionQueries,
    gpu_time: GpuTime,
    passes: u32,
    is_urgent: bool,
    /// Only passes can write timestamps, so copies need a pass before them and one after.
    ends_with_copies: bool,
}

impl Recording {
    fn compute_pass(&mut self) -> &mut wgpu::ComputePass<'static> {
        self.ends_with_copies = false;
        self.pass.get_or_insert_with(|| {
            let stamps = self.queries.stamps(self.passes == 0);
            let timestamp_writes =
                stamps.map(|(query_set, [begin, end])| wgpu::ComputePassTimestampWrites {
                    query_set,
                    beginning_of_pass_write_index: begin,
                    end_of_pass_write_index: end,
                });
            self.passes += 1;
            let descriptor =
                wgpu::ComputePassDescriptor { label: Some("compute"), timestamp_writes };
            self.encoder.begin_compute_pass(&descriptor).forget_lifetime()
        })
    }

    fn end_pass(&mut self) {
        if let Some(pass) = self.pass.take() {
            self.queries.end_pass(pass);
        }
    }
}

impl Gpu {
    /// Returns work with no quota, for commands that are recorded all at once.
    pub fn one_off_work(&self) -> Work {
        self.work(u64::MAX)
    }

    pub fn work(&self, quota: u64) -> Work {
        Work {
            gpu: self.clone(),
            recording: None,
            gpu_times: Vec::new(),
            paced_count: usize::MAX,
            size: SubmissionSize::default(),
            size_sent: SubmissionSize::default(),
            quota,
            ignores_quota: false,
            awaits_task: false,
            dispatch_cost: self.kernel_config().dispatch_cost(),
            bind_groups: None,
        }
    }
}

impl Work {
    pub fn charge(&mut self, cost: u64) {
        self.size.cost += cost;
    }

    pub fn quota(&self) -> u64 {
        self.quota
    }

    pub fn limit_quota(&mut self, most: u64) {
        self.quota = self.quota.min(most);
    }

    pub fn left(&self) -> u64 {
        let passes = self.size.passes + self.recording.as_ref().map_or(0, |it| it.passes);
        let is_full = passes >= SPENT_AT.passes || self.size.dispatches >= SPENT_AT.dispatches;
        if is_full { 0 } else { self.quota.saturating_sub(self.size.cost) }
    }

    pub fn is_spent(&self) -> bool {
        self.left() == 0 && !self.ignores_quota
    }

    pub fn is_empty(&self) -> bool {
        self.size.cost == 0
    }

    pub(super) fn has_commands(&self) -> bool {
        self.recording.is_some() || !self.gpu_times.is_empty()
    }

    /// Returns the current recording, after submitting it and starting another if it was full.
    fn recording(&mut self) -> &mut Recording {
        let dispatches = self.size.dispatches - self.size_sent.dispatches;
        let is_full =
            |it: &Recording| it.passes >= SPLIT_AT.passes || dispatches >= SPLIT_AT.dispatches;
        if self.recording.as_ref().is_some_and(is_full) {
            self.flush();
        }
        let descriptor = wgpu::CommandEncoderDescriptor { label: Some("work") };
        self.recording.get_or_insert_with(|| Recording {
            pass: None,
            encoder: self.gpu.device.create_command_encoder(&descriptor),
            queries: self.gpu.take_queries(),
            gpu_time: GpuTime::default(),
            passes: 0,
            is_urgent: false,
            ends_with_copies: false,
        })
    }

    /// Returns the GPU time of the submission that will hold the last command.
    pub(super) fn gpu_time(&self) -> GpuTime {
        self.recording.as_ref().expect("a command has been recorded").gpu_time.clone()
    }

    /// Has the current commands submitted even if the driver would block. A frame needs this, so that its presentation
    /// and the next frame's uploads cannot overtake it.
    pub fn mark_urgent(&mut self) {
        self.recording().is_urgent = true;
    }

    /// Returns the encoder, with no pass open, for recording copies.
    pub fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        let recording = self.recording();
        if recording.passes == 0 {
            recording.compute_pass();
        }
        recording.end_pass();
        recording.ends_with_copies = true;
        &mut recording.encoder
    }

    /// Drop the pass before using this work again.
    pub(super) fn render_pass(
        &mut self,
        descriptor: wgpu::RenderPassDescriptor,
    ) -> wgpu::RenderPass<'static> {
        let recording = self.recording();
        recording.end_pass();
        recording.ends_with_copies = false;
        let stamps = recording.queries.stamps(recording.passes == 0);
        let timestamp_writes =
            stamps.map(|(query_set, [begin, end])| wgpu::RenderPassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: begin,
                end_of_pass_write_index: end,
            });
        recording.passes += 1;
        let descriptor = wgpu::RenderPassDescriptor { timestamp_writes, ..descriptor };
        recording.encoder.begin_render_pass(&descriptor).forget_lifetime()
    }

    /// Runs `record` with `groups` as the cache of bind groups for its dispatches.
    pub fn reusing<T>(&mut self, groups: &BindGroups, record: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.bind_groups.replace(groups.clone());
        let outcome = record(self);
        self.bind_groups = before;
        outcome
    }

    /// Runs `record`, which cannot resume later, as if this work were never spent.
    pub fn without_quota(&mut self, record: impl FnOnce(&mut Self) -> bool) {
        let before = std::mem::replace(&mut self.ignores_quota, true);
        record(self);
        self.ignores_quota = before;
    }

    pub fn dispatch(
        &mut self,
        pipeline: &wgpu::ComputePipeline,
        bindings: &[Binding],
        groups: UVec3,
    ) {
        let bindings = match &self.bind_groups {
            Some(known) => known.get(&self.gpu, pipeline, bindings),
            None => self.gpu.bind(&pipeline.get_bind_group_layout(0), bindings),
        };
        #[cfg(test)]
        let groups = if self.gpu.simulation.is_some() { UVec3::ZERO } else { groups };
        let pass = self.recording().compute_pass();
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.dispatch_workgroups(groups.x, groups.y, groups.z);
        self.size.dispatches += 1;
        self.charge(self.dispatch_cost);
    }

    /// Runs an entry point of a fixed shader on a grid of at least `invocations`.
    pub fn run(
        &mut self,
        (shader, entry): (&Shader, &'static str),
        bindings: &[Binding],
        invocations: UVec3,
    ) {
        let pipeline = self.gpu.compute_pipeline(shader, entry);
        self.dispatch(&pipeline, bindings, (invocations + WORKGROUP - 1) / WORKGROUP);
    }

    /// Submits what has been recorded so far, so that its results do not wait for the rest.
    pub fn flush(&mut self) {
        let Some(mut recording) = self.recording.take() else { return };
        if recording.ends_with_copies {
            recording.compute_pass();
        }
        recording.end_pass();
        let Recording { encoder, queries, gpu_time, passes, is_urgent, .. } = recording;
        let dispatches = self.size.dispatches - self.size_sent.dispatches;
        let size =
            SubmissionSize { passes, dispatches, cost: self.size.cost - self.size_sent.cost };
        self.size.passes += passes;
        self.size_sent = self.size;
        self.gpu_times.push(gpu_time.clone());
        self.gpu.send(Recorded { encoder, size, is_urgent, queries, gpu_time });
    }

    /// Leaves later commands out of the pacer's timing, as a smaller quota would not shorten them.
    pub fn end_paced_part(&mut self) {
        self.flush();
        self.paced_count = self.gpu_times.len();
    }

    pub fn submit(mut self) -> Submission {
        self.flush();
        let Self { gpu, gpu_times, paced_count, .. } = self;
        Submission { gpu, gpu_times, paced_count, cost: self.size.cost }
    }
}

/// A handle to submitted work.
#[derive(Clone)]
pub struct Submission {
    gpu: Gpu,
    gpu_times: Vec<GpuTime>,
    paced_count: usize,
    pub cost: u64,
}

impl Submission {
    /// Returns how long the GPU took, or `None` until a poll or a wait has found the work done.
    pub fn took(&self) -> Option<Duration> {
        self.gpu_times.iter().map(|gpu_time| gpu_time.get()).sum()
    }

    /// Returns the GPU time of the commands before [`Work::end_paced_part`], or of all if that was not called.
    pub fn paced_time(&self) -> Duration {
        self.gpu_times.iter().take(self.paced_count).filter_map(|gpu_time| gpu_time.get()).sum()
    }

    pub async fn wait(&self) -> Result<(), GpuError> {
        self.gpu.wait_until(|| self.took().is_some()).await
    }
}
