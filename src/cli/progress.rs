//! Waiting as the terminal sees it: a progress bar, and Ctrl+C.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use async_channel::{Receiver, Sender};
use futures_lite::future;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use pollster::FutureExt;

use super::{Failure, tell};
use crate::platform::{self, Progress, Task};

/// Shorter waits show no bar.
const SHOW_DELAY: Duration = Duration::from_millis(700);
/// A signal can come twice in a moment: to the program, and to its whole process group.
const SAME_INTERRUPT: Duration = Duration::from_secs(1);
/// The length of a bar that shows a share.
const STEPS: u64 = 1000;

/// It carries nothing, and Ctrl+C closes it.
static INTERRUPT: LazyLock<(Sender<()>, Receiver<()>)> =
    LazyLock::new(|| async_channel::bounded(1));

/// From now on Ctrl+C only asks the program to stop, so that it can finish or remove its files. A
/// second one does not wait.
pub fn catch_interrupts() {
    let mut first = None;
    platform::on_interrupt(move || {
        if first.get_or_insert_with(Instant::now).elapsed() > SAME_INTERRUPT {
            tell("interrupted again, so what was being written is given up");
            std::process::exit(130);
        }
        INTERRUPT.0.close();
    });
}

/// There is one once Ctrl+C has been pressed.
pub fn interruption() -> Option<Failure> {
    INTERRUPT
        .0
        .is_closed()
        .then(|| Failure::Interrupted("interrupted, so no file was written".into()))
}

/// Waits for `work`, or drops it at Ctrl+C.
pub fn wait<T>(work: impl Future<Output = T>) -> Result<T, Failure> {
    wait_with_grace(Duration::ZERO, work)
}

/// The same, but `work` has that long after Ctrl+C in which to end.
pub fn wait_with_grace<T>(grace: Duration, work: impl Future<Output = T>) -> Result<T, Failure> {
    let interrupted = async {
        _ = INTERRUPT.1.recv().await;
        platform::sleep(grace).await;
        Err(interruption().expect("it has been closed"))
    };
    future::or(async { Ok(work.await) }, interrupted).block_on()
}

/// Draws its `progress` on the terminal until it is dropped.
pub struct Bar {
    pub progress: Progress,
    bar: ProgressBar,
    _drawing: Task<()>,
}

impl Bar {
    pub fn share() -> Self {
        Self::new("{wide_bar} {percent}%, {eta} left", STEPS, |it| {
            (it.share() * STEPS as f32) as u64
        })
    }

    pub fn generations(total: u64) -> Self {
        Self::new(
            "{wide_bar} {human_pos}/{human_len} generations, {eta} left",
            total,
            Progress::count,
        )
    }

    pub fn soups(total: u64) -> Self {
        Self::new("{wide_bar} {human_pos}/{human_len} soups, {eta} left", total, Progress::count)
    }

    pub fn settling() -> Self {
        Self::new(
            "{spinner} {human_pos} generations in {elapsed}, and not settled yet",
            0,
            Progress::count,
        )
    }

    /// For work whose length is not known.
    pub fn spinner(doing: &str) -> Self {
        Self::new(&format!("{{spinner}} {doing}, for {{elapsed}}"), 0, Progress::count)
    }

    fn new(template: &str, length: u64, position: fn(&Progress) -> u64) -> Self {
        let style = ProgressStyle::with_template(template).expect("a valid template");
        let bar = ProgressBar::with_draw_target(Some(length), ProgressDrawTarget::hidden())
            .with_style(style);
        let drawn = bar.clone();
        let drawing = Task::spawn(async move |progress| {
            platform::sleep(SHOW_DELAY).await;
            drawn.set_draw_target(ProgressDrawTarget::stderr());
            loop {
                drawn.set_position(position(&progress));
                drawn.tick();
                platform::sleep(SHOW_DELAY / 5).await;
            }
        });
        Self { progress: drawing.progress.clone(), bar, _drawing: drawing }
    }

    pub fn during<T>(self, work: impl FnOnce(&Progress) -> T) -> T {
        work(&self.progress)
    }

    /// Says something above the bar.
    pub fn tell(&self, notice: &str) {
        self.bar.suspend(|| tell(notice));
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
