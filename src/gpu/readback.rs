//! Brings results to the CPU without making anyone wait.

use super::queue::GpuTime;
use super::staging::StagingBuffer;
use super::{Gpu, GpuError, Work, lock};

/// Staging buffers up to this size are used again, and so many are kept.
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

    /// Reads the `size` bytes that `copy` puts into the buffer that it is handed.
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

    /// The values, if they have arrived. If they never will, [`Gpu::check`] says why.
    pub fn arrived<T: bytemuck::Pod>(&self) -> Option<Vec<T>> {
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
