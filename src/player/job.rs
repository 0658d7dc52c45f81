//! Work on another thread, which the world does not wait for.

use std::sync::Arc;
use std::thread::JoinHandle;

use crate::analysis::{Halt, Monitor};

type Worker<T> = JoinHandle<Result<T, Halt>>;

/// Room for one job. Another takes its place, and dropping it waits for them all to stop.
pub struct Job<T> {
    running: Option<(Worker<T>, Arc<Monitor>)>,
    cancelled: Vec<Worker<T>>,
}

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self { running: None, cancelled: Vec::new() }
    }
}

impl<T> Job<T> {
    pub fn start(&mut self, job: impl FnOnce(&Monitor) -> Result<T, Halt> + Send + 'static)
    where
        T: Send + 'static,
    {
        self.cancel();
        let monitor = Arc::new(Monitor::new());
        let shared = monitor.clone();
        self.running = Some((std::thread::spawn(move || job(&shared)), monitor));
    }

    pub fn cancel(&mut self) {
        self.cancelled.retain(|thread| !thread.is_finished());
        if let Some((thread, monitor)) = self.running.take() {
            monitor.cancel();
            self.cancelled.push(thread);
        }
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub fn share_done(&self) -> Option<f32> {
        self.running.as_ref().map(|(_, monitor)| monitor.share_done())
    }

    /// What it came to, once it has ended.
    pub fn take(&mut self) -> Option<Result<T, Halt>> {
        let (thread, _) = self.running.take_if(|(thread, _)| thread.is_finished())?;
        Some(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.cancel();
        self.cancelled.drain(..).for_each(|thread| _ = thread.join());
    }
}
