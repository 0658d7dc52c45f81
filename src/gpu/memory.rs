//! Counts how much of the memory budget cell textures use.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::Gpu;
use crate::platform::{self, Worker};

/// The total bytes of all live leases.
#[derive(Default)]
pub(super) struct MemoryUsed {
    now: AtomicU64,
    #[cfg(test)]
    most: AtomicU64,
}

/// A guard that counts some bytes against the memory budget until it is dropped.
pub struct Lease {
    memory_used: Arc<MemoryUsed>,
    bytes: u64,
    /// In a browser, the textures to destroy on drop. A browser would free them only at a later garbage collection, and
    /// a world that is replaced repeatedly could fill the GPU before then.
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
        self.memory_used.now.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}

impl Gpu {
    /// Counts the `bytes` of these textures against the budget, even past its limit. Optional allocations should check
    /// [`Self::memory_left`] first.
    pub fn lease(&self, bytes: u64, textures: Vec<wgpu::Texture>) -> Lease {
        self.memory_used.now.fetch_add(bytes, Ordering::Relaxed);
        #[cfg(test)]
        self.memory_used.most.fetch_max(self.memory_used(), Ordering::Relaxed);
        let textures = platform::HOST.has_remote_gpu.then(|| (self.clone().into(), textures));
        Lease { memory_used: self.memory_used.clone(), bytes, textures }
    }

    pub fn memory_used(&self) -> u64 {
        self.memory_used.now.load(Ordering::Relaxed)
    }

    #[cfg(test)]
    pub fn most_memory_used(&self) -> u64 {
        self.memory_used.most.load(Ordering::Relaxed)
    }

    pub fn memory_left(&self) -> u64 {
        self.capacity.memory.0.saturating_sub(self.memory_used())
    }
}
