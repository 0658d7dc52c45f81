//! A long run as the terminal sees it: a progress bar, and Ctrl+C.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use super::Failure;
use crate::analysis::Monitor;

/// Shorter runs show no bar.
const PATIENCE: Duration = Duration::from_millis(700);

/// Ctrl+C cancels it.
pub static MONITOR: Monitor = Monitor::new();

/// From now on Ctrl+C only asks the program to stop, so that it can finish or remove its files.
pub fn catch_interrupts() {
    _ = ctrlc::set_handler(|| MONITOR.cancel());
}

pub fn is_interrupted() -> bool {
    MONITOR.check().is_err()
}

pub fn check_interrupt() -> Result<(), Failure> {
    Ok(MONITOR.check()?)
}

/// Runs a job that reports to [`MONITOR`], and shows how far it has got.
pub fn with_bar<T>(job: impl FnOnce(&ProgressBar) -> T) -> T {
    const STEPS: u64 = 1000;
    let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left")
        .expect("a valid template");
    let bar =
        &ProgressBar::with_draw_target(Some(STEPS), ProgressDrawTarget::hidden()).with_style(style);
    let (running, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let is_running = |wait| ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
            if is_running(PATIENCE) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            while is_running(PATIENCE / 5) {
                bar.set_position((MONITOR.share_done() * STEPS as f32) as u64);
            }
            bar.finish_and_clear();
        });
        let _running = running;
        job(bar)
    })
}

pub struct Progress {
    bar: ProgressBar,
    first: u64,
    pub last: u64,
    hidden_since: Option<Instant>,
}

impl Progress {
    /// For `generations` more than `first`.
    pub fn new(first: u64, generations: u64) -> Result<Self, Failure> {
        let last = first.checked_add(generations).filter(|&last| last < u64::MAX);
        let last =
            last.ok_or_else(|| Failure::input("the last generation would not fit in 64 bits"))?;
        let template = "{wide_bar} {human_pos}/{human_len} generations, {eta} left";
        let bar = ProgressBar::with_draw_target(Some(generations), ProgressDrawTarget::hidden())
            .with_style(ProgressStyle::with_template(template).expect("a valid template"))
            .with_finish(ProgressFinish::AndClear);
        Ok(Self { bar, first, last, hidden_since: Some(Instant::now()) })
    }

    /// For a run whose end is not known, unless it is `cap` more than `first`.
    pub fn open_ended(first: u64, cap: Option<u64>) -> Result<Self, Failure> {
        let progress = Self::new(first, cap.unwrap_or((u64::MAX - first) / 2))?;
        let template = "{spinner} {human_pos} generations in {elapsed}, and not settled yet";
        progress.bar.set_style(ProgressStyle::with_template(template).expect("a valid template"));
        Ok(progress)
    }

    pub fn show(&mut self, generation: u64) {
        if self.hidden_since.take_if(|since| since.elapsed() > PATIENCE).is_some() {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.set_position(generation - self.first);
    }
}
