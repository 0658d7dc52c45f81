//! Progress bars, and the handling of Ctrl+C.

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
/// Signals this close together count as one: both the program and its process group may be sent the same signal.
const SAME_INTERRUPT: Duration = Duration::from_secs(1);
/// The number of steps in a bar that shows a percentage.
const STEPS: u64 = 1000;

/// A channel on which nothing is sent. Ctrl+C closes it.
static INTERRUPT: LazyLock<(Sender<()>, Receiver<()>)> =
    LazyLock::new(|| async_channel::bounded(1));

/// Makes Ctrl+C only ask the program to stop, so that it can finish or remove its files. A second one exits at once.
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

/// Returns the failure to report if Ctrl+C has been pressed.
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

/// Like `wait`, but gives `work` a `grace` period after Ctrl+C in which to finish.
pub fn wait_with_grace<T>(grace: Duration, work: impl Future<Output = T>) -> Result<T, Failure> {
    let interrupted = async {
        _ = INTERRUPT.1.recv().await;
        platform::sleep(grace).await;
        Err(interruption().expect("it has been closed"))
    };
    future::or(async { Ok(work.await) }, interrupted).block_on()
}

/// A progress bar, which is drawn on the terminal until it is dropped.
pub struct Bar {
    pub progress: Progress,
    bar: ProgressBar,
    _drawing: Task<()>,
}

impl Bar {
    pub fn percent() -> Self {
        Self::new("{wide_bar} {percent}%, {eta} left", STEPS, |it| {
            (it.share() * STEPS as f32) as u64
        })
    }

    /// A bar that counts up to `total`. `unit` is the plural name of what it counts.
    pub fn counting(total: u64, unit: &str) -> Self {
        let template = format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left");
        Self::new(&template, total, Progress::count)
    }

    pub fn settling() -> Self {
        let template = "{spinner} {human_pos} generations in {elapsed}, and not settled yet";
        Self::new(template, 0, Progress::count)
    }

    /// A spinner, for work of unknown length.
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

    /// Prints a notice above the bar.
    pub fn tell(&self, notice: &str) {
        self.bar.suspend(|| tell(notice));
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
