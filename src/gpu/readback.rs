//! Reads GPU buffers back to the CPU without blocking.

use super::queue::GpuTime;
use super::staging::StagingBuffer;
use super::{Gpu, GpuError, Work, lock};

/// The size of the largest staging buffer that is reused, and the number of them kept for reuse.
const SMALL_BYTES: u64 = 64 << 10;
const MOST_KEPT: usize = 128;

/// Bytes that arrive some time after their work is submitted.
pub struct Readback {
    gpu: Gpu,
    staging: StagingBuffer,
    gpu_time: GpuTime,
}

impl Work {
    pub fn read(&mut self, buffer: &wgpu::Buffer) -> Readback {
        self.read_with(buffer.size(), |encoder, staging| {
            encoder.copy_buffer_to_buffer(buffer, 0, staging, 0, None);
        })
    }

    /// Reads back the `size` bytes that `copy` writes to the staging buffer passed to it.
    pub fn read_with(
        &mut self,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Readback {
        let gpu = self.gpu.clone();
        let used = {
            let mut spare = lock(&gpu.spare_staging);
            spare.iter().position(|buffer| buffer.size() == size).map(|at| spare.remove(at))
        };
        let buffer = used.unwrap_or_else(|| StagingBuffer::buffer(&gpu, size));
        self.charge(size.div_ceil(16));
        let encoder = self.encoder();
        copy(encoder, &buffer);
        Readback { staging: StagingBuffer::after(encoder, buffer), gpu_time: self.gpu_time(), gpu }
    }

    /// Submits this work, and waits for the contents that it leaves in `buffer`.
    pub async fn submit_and_read<T: bytemuck::Pod>(
        mut self,
        buffer: &wgpu::Buffer,
    ) -> Result<Vec<T>, GpuError> {
        let readback = self.read(buffer);
        self.submit();
        readback.wait().await
    }
}

impl Readback {
    fn has_ended(&self) -> bool {
        self.gpu_time.get().is_some() && self.staging.has_ended()
    }

    fn values<T: bytemuck::Pod>(&self) -> Result<Vec<T>, GpuError> {
        self.gpu.check()?;
        self.staging.values().ok_or_else(|| {
            self.gpu.fail(GpuError::lost());
            GpuError::lost()
        })
    }

    /// Returns the values if they have arrived. If they never will, [`Gpu::check`] says why.
    pub fn try_values<T: bytemuck::Pod>(&self) -> Option<Vec<T>> {
        self.has_ended().then(|| self.values().ok())?
    }

    /// Waits for the values, whose work must have been submitted.
    pub async fn wait<T: bytemuck::Pod>(&self) -> Result<Vec<T>, GpuError> {
        self.gpu.wait_until(|| self.has_ended()).await?;
        self.values()
    }
}

impl Drop for Readback {
    fn drop(&mut self) {
        let StagingBuffer { buffer, mapped, .. } = &self.staging;
        if mapped.get() == Some(&true) && buffer.size() <= SMALL_BYTES && self.gpu.check().is_ok() {
            buffer.unmap();
            let mut spare = lock(&self.gpu.spare_staging);
            let excess = (spare.len() + 1).saturating_sub(MOST_KEPT);
            spare.drain(..excess);
            spare.push(buffer.clone());
        }
    }
}
