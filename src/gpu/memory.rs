//! Counts how much of the memory budget the cells fill.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::Gpu;
use crate::platform::{self, Worker};

/// The bytes of all the cells that there are.
#[derive(Default)]
pub(super) struct MemoryUsed {
    now: AtomicU64,
    #[cfg(test)]
    most: AtomicU64,
}

/// Bytes of cells that count against the budget for as long as this lasts.
pub struct Lease {
    filled: Arc<MemoryUsed>,
    bytes: u64,
    /// In a browser, the textures that the cells are in. It would free them only at some later
    /// collection of garbage, and a world that is replaced again and again could fill the GPU first.
    textures: Option<(Box<Gpu>, Vec<wgpu::Texture>)>,
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some((gpu, textures)) = self.textures.take() {
            Worker::spawn(async move || {
                _ = gpu.wait_until_submitted().await;
                textures.iter().for_each(wgpu::Texture::destroy);
            });
        }
        self.filled.now.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}

impl Gpu {
    /// Counts the `bytes` of these textures against the budget, even past its limit. Optional allocations should check
    /// [`Self::memory_left`] first.
    pub fn lease(&self, bytes: u64, textures: Vec<wgpu::Texture>) -> Lease {
        self.filled.now.fetch_add(bytes, Ordering::Relaxed);
        #[cfg(test)]
        self.filled.most.fetch_max(self.memory_filled(), Ordering::Relaxed);
        let textures = platform::HOST.has_remote_gpu.then(|| (self.clone().into(), textures));
        Lease { filled: self.filled.clone(), bytes, textures }
    }

    pub fn memory_filled(&self) -> u64 {
        self.filled.now.load(Ordering::Relaxed)
    }

    #[cfg(test)]
    pub fn most_memory_filled(&self) -> u64 {
        self.filled.most.load(Ordering::Relaxed)
    }

    pub fn memory_left(&self) -> u64 {
        self.capacity.memory.0.saturating_sub(self.memory_filled())
    }
}
