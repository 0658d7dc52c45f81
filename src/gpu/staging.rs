//! A buffer that the CPU can read once a submission has run.

use std::sync::{Arc, OnceLock};

use super::Gpu;

/// A buffer whose mapping has been requested.
pub(super) struct StagingBuffer {
    pub buffer: wgpu::Buffer,
    /// Whether the mapping succeeded, once that is known.
    pub mapped: Arc<OnceLock<bool>>,
    /// This channel carries no messages. It closes when the mapping succeeds or fails.
    pub ended: async_channel::Receiver<()>,
}

impl StagingBuffer {
    pub fn buffer(gpu: &Gpu, size: u64) -> wgpu::Buffer {
        gpu.buffer("readback", size, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST)
    }

    /// Maps `buffer` once the encoder's work is done.
    pub fn after(encoder: &wgpu::CommandEncoder, buffer: wgpu::Buffer) -> Self {
        let mapped = Arc::new(OnceLock::new());
        let (outcome, (ending, ended)) = (mapped.clone(), async_channel::bounded(1));
        let on_mapped = move |result: Result<(), _>| {
            _ = outcome.set(result.is_ok());
            ending.close();
        };
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., on_mapped);
        Self { buffer, mapped, ended }
    }

    /// Whether the mapping has succeeded or failed.
    pub fn has_ended(&self) -> bool {
        self.mapped.get().is_some()
    }

    pub fn values<T: bytemuck::Pod>(&self) -> Option<Vec<T>> {
        self.mapped.get().filter(|&&is_mapped| is_mapped)?;
        Some(bytemuck::pod_collect_to_vec(&self.buffer.get_mapped_range(..).ok()?))
    }
}
