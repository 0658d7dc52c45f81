//! The progress of some work, which the work sets and any thread can read.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// Clones share the same counters.
#[derive(Clone)]
pub struct Progress {
    shared: Arc<Counters>,
    /// The fractions of the whole at which this part of the work begins and ends.
    part: [f64; 2],
}

#[derive(Default)]
struct Counters {
    count: AtomicU64,
    /// The bits of an `f64`.
    share: AtomicU64,
}

impl Default for Progress {
    fn default() -> Self {
        Self { shared: Arc::default(), part: [0.0, 1.0] }
    }
}

impl Progress {
    /// Returns a handle for one part of the work. Its range of 0 to 1 maps to `from` to `to` of this one.
    pub fn part(&self, from: f64, to: f64) -> Self {
        Self { shared: self.shared.clone(), part: [from, to].map(|share| self.of_whole(share)) }
    }

    fn of_whole(&self, share: f64) -> f64 {
        self.part[0] + share * (self.part[1] - self.part[0])
    }

    /// Records that `count` of `total` units, such as generations, are done.
    pub fn set(&self, count: u64, total: u64) {
        self.shared.count.store(count, Relaxed);
        self.set_share(count as f64 / total.max(1) as f64);
    }

    pub fn set_share(&self, share: f64) {
        self.shared.share.store(self.of_whole(share).to_bits(), Relaxed);
    }

    pub fn count(&self) -> u64 {
        self.shared.count.load(Relaxed)
    }

    /// The fraction of the whole that is done, from 0 to 1.
    pub fn share(&self) -> f32 {
        f64::from_bits(self.shared.share.load(Relaxed)) as f32
    }
}
