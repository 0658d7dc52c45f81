//! GPU work in rationed slices.
//!
//! A long submission freezes input, and Windows resets a GPU that stays busy for two seconds. So
//! long jobs can stop and resume: each records into a [`Work`] until its quota is spent. Costs are
//! estimates in texel reads, and a [`Pacer`] learns how many of them fit in the time allowed.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use glam::UVec3;

use super::{Class, Gpu, GpuError, Shader};

/// What a dispatch costs however small it is.
const DISPATCH_COST: u64 = 4_000;

/// The workgroup size of the shaders that [`Work::run`] dispatches on a grid.
const WORKGROUP: UVec3 = UVec3::new(8, 8, 1);

/// A resource and its `@binding` number.
pub enum Binding<'a> {
    Buffer(u32, &'a wgpu::Buffer),
    Texture(u32, &'a wgpu::TextureView),
    Sampler(u32, &'a wgpu::Sampler),
}

impl Binding<'_> {
    pub(super) fn entry(&self) -> wgpu::BindGroupEntry<'_> {
        let (binding, resource) = match *self {
            Self::Buffer(at, buffer) => (at, buffer.as_entire_binding()),
            Self::Texture(at, view) => (at, wgpu::BindingResource::TextureView(view)),
            Self::Sampler(at, sampler) => (at, wgpu::BindingResource::Sampler(sampler)),
        };
        wgpu::BindGroupEntry { binding, resource }
    }
}

/// Commands being recorded for one submission.
pub struct Work {
    pub gpu: Gpu,
    /// Kept open from one dispatch to the next: many passes cost more than one.
    pass: Option<wgpu::ComputePass<'static>>,
    encoder: wgpu::CommandEncoder,
    quota: u64,
    cost: u64,
}

impl Gpu {
    pub fn work(&self, quota: u64) -> Work {
        let encoder = self.device.create_command_encoder(&Default::default());
        Work { gpu: self.clone(), pass: None, encoder, quota, cost: 0 }
    }
}

impl Work {
    pub fn charge(&mut self, cost: u64) {
        self.cost += cost;
    }

    pub fn left(&self) -> u64 {
        self.quota.saturating_sub(self.cost)
    }

    pub fn is_spent(&self) -> bool {
        self.left() == 0
    }

    pub fn is_empty(&self) -> bool {
        self.cost == 0
    }

    pub fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        self.pass = None;
        &mut self.encoder
    }

    pub fn dispatch(
        &mut self,
        pipeline: &wgpu::ComputePipeline,
        bindings: &wgpu::BindGroup,
        groups: UVec3,
    ) {
        self.charge(DISPATCH_COST);
        let begin = || self.encoder.begin_compute_pass(&Default::default()).forget_lifetime();
        let pass = self.pass.get_or_insert_with(begin);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, bindings, &[]);
        pass.dispatch_workgroups(groups.x, groups.y, groups.z);
    }

    /// Runs an entry point of a fixed shader on a grid of at least `invocations`.
    pub fn run(
        &mut self,
        (shader, entry): (&Shader, &'static str),
        bindings: &[Binding],
        invocations: UVec3,
    ) {
        let pipeline = self.gpu.compute_pipeline(shader, entry);
        let bindings = self.gpu.bind(&pipeline.get_bind_group_layout(0), bindings);
        self.dispatch(&pipeline, &bindings, (invocations + WORKGROUP - 1) / WORKGROUP);
    }

    pub fn submit(self) -> Submission {
        let Self { gpu, pass, encoder, cost, .. } = self;
        drop(pass);
        let done = Arc::new(AtomicBool::new(false));
        let signal = done.clone();
        encoder.on_submitted_work_done(move || signal.store(true, Ordering::Release));
        let commands = encoder.finish();
        let started = Instant::now();
        let index = {
            let _queue = gpu.hold_queue();
            gpu.queue.submit([commands])
        };
        Submission { gpu, index, done, started, cost }
    }
}

/// Work that the GPU has been given.
pub struct Submission {
    gpu: Gpu,
    index: wgpu::SubmissionIndex,
    done: Arc<AtomicBool>,
    started: Instant,
    pub cost: u64,
}

impl Submission {
    pub fn is_done(&self) -> bool {
        self.gpu.poll();
        self.done.load(Ordering::Acquire)
    }

    pub fn wait(&self) -> Result<(), GpuError> {
        self.gpu.check()?;
        let submission_index = Some(self.index.clone());
        self.gpu.poll_as(wgpu::PollType::Wait { submission_index, timeout: None });
        self.gpu.check()
    }

    pub fn age(&self) -> Duration {
        self.started.elapsed()
    }
}

/// Learns the quota that takes a given time.
pub struct Pacer {
    quota: u64,
}

impl Pacer {
    /// A few milliseconds on the slowest adapters.
    const LEAST: u64 = 1 << 18;

    /// It starts with some milliseconds' worth for a modest adapter of that kind.
    pub fn suiting(class: Class) -> Self {
        let times_least = match class {
            Class::Discrete => 1024,
            Class::Integrated => 64,
            Class::Software => 16,
        };
        Self { quota: times_least * Self::LEAST }
    }

    pub fn quota(&self) -> u64 {
        self.quota
    }

    pub fn observe(&mut self, cost: u64, took: Duration, allowed: Duration) {
        // Light work that ends in time says nothing of what would fit.
        if took > allowed || cost >= self.quota / 2 {
            let fits = (cost as f64 * allowed.div_duration_f64(took)) as u64;
            self.quota = fits.clamp(self.quota / 2, self.quota * 2).max(Self::LEAST);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pacer_finds_the_quota_that_fits() {
        let allowed = Duration::from_millis(10);
        let mut pacer = Pacer::suiting(Class::Software);
        for cost_a_second in [1e11, 1e8] {
            for _ in 0..20 {
                let took = Duration::from_secs_f64(pacer.quota() as f64 / cost_a_second);
                pacer.observe(pacer.quota(), took, allowed);
            }
            assert!((pacer.quota() as f64 / cost_a_second / 0.01 - 1.0).abs() < 0.01);
        }
        let settled = pacer.quota();
        pacer.observe(100, Duration::from_millis(1), allowed);
        assert_eq!(pacer.quota(), settled);
    }
}
