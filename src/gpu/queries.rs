//! Per-submission queries: how long the GPU worked on a submission, and whether all of it ran.
//!
//! The time comes from GPU timestamps, so it leaves out waiting in the queue and for the display.
//!
//! wgpu reports a failed Metal command buffer as complete, and each compute pass is one such buffer. So on Metal each
//! pass ends by incrementing a counter, which is checked afterwards.

use std::time::Duration;

use super::staging::StagingBuffer;
use super::{Binding, Gpu, GpuError, Shader, wgsl};
use crate::words::message;

static COUNT: Shader = Shader::new("count", wgsl!("gpu/count"), &[]);

/// Metal has 32 sets of timestamps for all devices together, and asking for more loses the device.
const MOST_STAMPED_ON_METAL: u32 = 8;
/// The staging buffer holds two timestamps, followed by the count of passes.
const STAMP_BYTES: u64 = 16;
const COUNT_BYTES: u64 = 8;

/// The timestamp queries and the pass counter of one submission. Later submissions reuse them.
pub(super) struct SubmissionQueries {
    stamps: Option<(wgpu::QuerySet, wgpu::Buffer)>,
    counter: Option<Counter>,
    staging: wgpu::Buffer,
}

struct Counter {
    pipeline: wgpu::ComputePipeline,
    bindings: wgpu::BindGroup,
    passes: wgpu::Buffer,
    expected: u32,
}

impl SubmissionQueries {
    /// `earlier` is the number of these that the device has already created.
    pub fn new(gpu: &Gpu, earlier: u32) -> Self {
        let is_offered = gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        let is_metal = gpu.adapter.get_info().backend == wgpu::Backend::Metal;
        let stamps = (is_offered && !(is_metal && earlier >= MOST_STAMPED_ON_METAL)).then(|| {
            let ty = wgpu::QueryType::Timestamp;
            let descriptor = wgpu::QuerySetDescriptor { label: Some("stamps"), ty, count: 2 };
            let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
            (gpu.device.create_query_set(&descriptor), gpu.buffer("stamps", STAMP_BYTES, usage))
        });
        let counter = gpu.hides_failures.then(|| {
            let passes = gpu.storage("passes", COUNT_BYTES);
            let pipeline = gpu.compute_pipeline(&COUNT, "count_pass");
            let bindings =
                gpu.bind(&pipeline.get_bind_group_layout(0), &[Binding::Buffer(0, &passes)]);
            Counter { pipeline, bindings, passes, expected: 0 }
        });
        Self { stamps, counter, staging: StagingBuffer::buffer(gpu, STAMP_BYTES + COUNT_BYTES) }
    }

    /// Returns the query set, and the indices for a pass's begin and end times. Any pass may turn out to be the last.
    pub fn stamps(&self, is_first: bool) -> Option<(&wgpu::QuerySet, [Option<u32>; 2])> {
        self.stamps.as_ref().map(|(set, _)| (set, [is_first.then_some(0), Some(1)]))
    }

    pub fn end_pass(&mut self, mut pass: wgpu::ComputePass) {
        if let Some(Counter { pipeline, bindings, expected, .. }) = &mut self.counter {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &*bindings, &[]);
            pass.dispatch_workgroups(1, 1, 1);
            *expected = expected.wrapping_add(1);
        }
    }

    /// Records the last commands of a submission.
    pub fn request_readback(&self, encoder: &mut wgpu::CommandEncoder) -> StagingBuffer {
        if let Some((set, resolved)) = &self.stamps {
            encoder.resolve_query_set(set, 0..2, resolved, 0);
            encoder.copy_buffer_to_buffer(resolved, 0, &self.staging, 0, None);
        }
        if let Some(counter) = &self.counter {
            encoder.copy_buffer_to_buffer(&counter.passes, 0, &self.staging, STAMP_BYTES, None);
        } else {
            // The submission must use the buffer, or its mapping would not wait for the submission.
            encoder.clear_buffer(&self.staging, STAMP_BYTES, None);
        }
        StagingBuffer::after(encoder, self.staging.clone())
    }

    /// Returns the submission's GPU time, or `None` without valid timestamps. Fails if a pass did not run.
    pub fn read(&self, gpu: &Gpu, arrived: &StagingBuffer) -> Result<Option<Duration>, GpuError> {
        let Some(&[begin, end, passes]) = arrived.values::<u64>().as_deref() else {
            return Err(GpuError::lost());
        };
        self.staging.unmap();
        if self.counter.as_ref().is_some_and(|it| passes != u64::from(it.expected)) {
            return Err(GpuError::Driver(message!("work-given-up")));
        }
        let ticks = end.checked_sub(begin).filter(|_| begin != 0);
        let period = f64::from(gpu.queue.get_timestamp_period());
        Ok(ticks.map(|ticks| Duration::from_nanos((ticks as f64 * period) as u64)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Blocking, own_gpu};

    #[test]
    fn a_pass_that_does_not_run_is_a_failure_where_the_driver_would_hide_it() {
        let gpu = Gpu { hides_failures: true, ..own_gpu() };
        // The queries that were created with the device have no pass counter.
        drop(gpu.take_queries());
        let read = || gpu.one_off_work().submit_and_read::<u32>(&gpu.storage("zeros", 4)).block();
        assert_eq!((read().unwrap(), read().unwrap()), (vec![0], vec![0]));

        let mut queries = gpu.take_queries();
        let mut never_submitted = gpu.device.create_command_encoder(&Default::default());
        queries.end_pass(never_submitted.begin_compute_pass(&Default::default()));
        gpu.recycle_queries(queries);
        assert!(read().unwrap_err().to_string().contains("gave up some of its work"));
    }
}
