//! Each task has a thread of its own, which sleeps while its future is pending.

#![expect(clippy::disallowed_methods, reason = "this is what runs the futures")]

use std::sync::Mutex;
use std::thread::JoinHandle;

pub use futures_lite::future::yield_now;

/// The threads of dropped tasks, which may still be running.
static DROPPED: Mutex<Vec<JoinHandle<()>>> = Mutex::new(Vec::new());

pub struct Worker(Option<JoinHandle<()>>);

impl Worker {
    /// Dropping the worker does not stop the work.
    pub fn spawn(work: impl AsyncFnOnce() + Send + 'static) -> Self {
        Self(Some(std::thread::spawn(|| pollster::block_on(work()))))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        if let Ok(mut dropped) = DROPPED.lock() {
            dropped.retain(|thread| !thread.is_finished());
            dropped.extend(self.0.take());
        }
    }
}

/// Runs `work`, then waits for the threads of dropped tasks. They have drafts to remove, and a driver may crash if it
/// is unloaded while they use it.
pub fn before_exit(work: impl Future<Output = ()> + 'static) {
    pollster::block_on(work);
    while let Some(thread) = DROPPED.lock().ok().and_then(|mut dropped| dropped.pop()) {
        _ = thread.join();
    }
}
