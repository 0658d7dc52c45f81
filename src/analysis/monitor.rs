//! What a long job shares with whoever waits for it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use crate::gpu::GpuError;
use crate::world::WorldError;

pub struct Monitor {
    is_cancelled: AtomicBool,
    is_preparing: AtomicBool,
    /// The bits of an `f32`.
    share_done: AtomicU32,
}

/// Why a job has no result.
#[derive(Debug, thiserror::Error)]
pub enum Halt {
    #[error("cancelled")]
    Cancelled,
    #[error(transparent)]
    World(#[from] WorldError),
}

impl From<GpuError> for Halt {
    fn from(error: GpuError) -> Self {
        Self::World(error.into())
    }
}

impl Monitor {
    pub const fn new() -> Self {
        Self {
            is_cancelled: AtomicBool::new(false),
            is_preparing: AtomicBool::new(false),
            share_done: AtomicU32::new(0),
        }
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    pub fn check(&self) -> Result<(), Halt> {
        if self.is_cancelled.load(Relaxed) { Err(Halt::Cancelled) } else { Ok(()) }
    }

    /// Notes how far the job has got, from 0 to 1, and answers whether it may go on.
    pub fn report(&self, share: f32) -> Result<(), Halt> {
        if !self.is_preparing.load(Relaxed) {
            self.share_done.store(share.to_bits(), Relaxed);
        }
        self.check()
    }

    /// Runs a first step, whose own reports would be taken for those of the whole job.
    pub fn prepare<T>(&self, step: impl FnOnce() -> T) -> T {
        self.is_preparing.store(true, Relaxed);
        let outcome = step();
        self.is_preparing.store(false, Relaxed);
        outcome
    }

    pub fn share_done(&self) -> f32 {
        f32::from_bits(self.share_done.load(Relaxed))
    }
}
