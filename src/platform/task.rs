//! The one way to wait: whatever waits is an `async fn`, and a [`Task`] runs it in the background.
//!
//! Dropping a task drops its future at the next `await`, so the work itself never checks whether it
//! is still wanted. A task that ends calls [`notify`], which wakes the window to take its value.

use std::task::Poll;
use std::time::Duration;

use async_channel::{Receiver, TryRecvError};
use event_listener::{Event, EventListener};
use futures_lite::future;
use web_time::Instant;

use super::{Progress, Worker, yield_now};

const PANICKED: &str = "a task panicked";

static WAKE_UP: Event = Event::new();

/// Wakes every caller of [`listen`]. Call this when background work ends.
pub fn notify() {
    WAKE_UP.notify(usize::MAX);
}

/// Completes at the first [`notify`] after this call.
pub fn listen() -> EventListener {
    WAKE_UP.listen()
}

pub async fn sleep(duration: Duration) {
    futures_timer::Delay::new(duration).await;
}

pub struct Task<T> {
    value: Receiver<T>,
    pub progress: Progress,
    _worker: Worker,
}

/// Calls [`notify`] when a task ends, even by a panic.
struct NotifyOnDrop;

impl Drop for NotifyOnDrop {
    fn drop(&mut self) {
        notify();
    }
}

impl<T: Send + 'static> Task<T> {
    /// The future is created on the thread that runs it, so only what `work` captures has to be `Send`.
    pub fn spawn(work: impl AsyncFnOnce(Progress) -> T + Send + 'static) -> Self {
        let ((sender, value), progress) = (async_channel::bounded(1), Progress::default());
        let shared = progress.clone();
        let worker = Worker::spawn(async move || {
            let (_notify, sender) = (NotifyOnDrop, sender);
            future::or(sender.closed(), async { _ = sender.try_send(work(shared).await) }).await;
        });
        Self { value, progress, _worker: worker }
    }

    /// Returns the value if the task has ended. It can be taken only once. A fallible task's value is a `Result`.
    pub fn try_take(&mut self) -> Poll<T> {
        match self.value.try_recv() {
            Ok(value) => Poll::Ready(value),
            Err(TryRecvError::Empty) => Poll::Pending,
            Err(TryRecvError::Closed) => panic!("{PANICKED}"),
        }
    }

    #[cfg(test)]
    pub fn is_running(&self) -> bool {
        self.value.is_empty() && !self.value.is_closed()
    }

    pub async fn wait(self) -> T {
        self.value.recv().await.expect(PANICKED)
    }

    /// Empties a slot whose task has ended, and returns its value.
    pub fn take_ended(slot: &mut Option<Self>) -> Option<T> {
        let Poll::Ready(value) = slot.as_mut()?.try_take() else { return None };
        *slot = None;
        Some(value)
    }
}

/// Any number of tasks with one type of value.
pub struct Tasks<T>(Vec<Task<T>>);

impl<T> Default for Tasks<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Send + 'static> Tasks<T> {
    pub fn push(&mut self, task: Task<T>) {
        self.0.push(task);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Removes the finished tasks and returns their values, in the order in which they were started.
    pub fn take_ended(&mut self) -> Vec<T> {
        let mut values = Vec::new();
        self.0.retain_mut(|task| task.try_take().map(|value| values.push(value)).is_pending());
        values
    }
}

/// Lets a long loop on the CPU be cancelled, and share a browser's one thread.
pub struct Yielder {
    due: Instant,
}

impl Default for Yielder {
    fn default() -> Self {
        Self { due: Instant::now() + Duration::from_millis(8) }
    }
}

impl Yielder {
    /// A yielder that never yields, for short work in code that cannot await.
    pub fn never() -> Self {
        Self { due: Instant::now() + Duration::from_secs(u32::MAX.into()) }
    }

    pub fn is_due(&self) -> bool {
        Instant::now() >= self.due
    }

    /// Yields every few milliseconds, however often it is called.
    pub async fn tick(&mut self) {
        if self.is_due() {
            yield_now().await;
            *self = Self::default();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Blocking;

    #[test]
    fn a_task_is_pending_until_it_has_its_value_and_then_notifies() {
        let (go, wait) = async_channel::bounded::<()>(1);
        let mut task = Task::spawn(async move |progress| {
            progress.part(0.5, 1.0).set(1, 2);
            wait.recv().await
        });
        assert!(task.try_take().is_pending());
        drop(go);
        let value = loop {
            let woken = listen();
            match task.try_take() {
                Poll::Ready(value) => break value,
                Poll::Pending => woken.block(),
            }
        };
        assert!(value.is_err() && (task.progress.count(), task.progress.share()) == (1, 0.75));
    }

    #[test]
    fn dropping_a_task_drops_its_work_in_the_middle_of_a_loop() {
        let (alive, signs) = async_channel::bounded(1);
        let task = Task::<()>::spawn(async move |_| {
            _ = alive.send(()).await;
            let mut yielder = Yielder::default();
            loop {
                yielder.tick().await;
            }
        });
        assert!(signs.recv().block().is_ok());
        drop(task);
        assert!(signs.recv().block().is_err());
    }
}
