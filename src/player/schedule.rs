//! Shares the GPU's time among stepping, reading the world and drawing.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::gpu::{Class, Gpu, Pacer, Submission, Work};

const FRAME: Duration = Duration::from_millis(16);
/// With reading and drawing, it fills a frame.
const STEP_TIME: Duration = Duration::from_millis(10);
/// Where drawing is slow anyway, stepping may take as long, up to this.
const LONGEST_STEP_TIME: Duration = Duration::from_millis(50);
const DRAW_TIME: Duration = Duration::from_millis(12);
/// In a frame's time a software adapter would trace only a thumbnail.
const SOFTWARE_DRAW_TIME: Duration = Duration::from_millis(70);
/// Flat out, stepping gets this many times as long as drawing does, and as observing does.
const FLAT_OUT_SHARE: u32 = 10;
/// With that share, it leaves room for 45 frames a second.
const FLAT_OUT_DRAW_TIME: Duration = Duration::from_millis(2);
/// However slow observing is, the picture is never held back for longer.
const LONGEST_DEBT: Duration = Duration::from_secs(4);

#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    Step,
    Observe,
    Draw,
}

pub struct Schedule {
    gpu: Gpu,
    pacers: [Pacer; 3],
    running: VecDeque<(Task, Submission)>,
    last_finish: Instant,
    last_draw_time: Duration,
    /// There is one while the world runs flat out.
    account: Option<Account>,
}

#[derive(Clone, Copy, Default)]
struct Account {
    /// The time that stepping is owed before the next observation.
    debt: Duration,
    /// So far. It is owed at most twice this, as a soup changes most at first.
    stepped: Duration,
}

impl Schedule {
    pub fn new(gpu: &Gpu) -> Self {
        let pacers = [(); 3].map(|()| Pacer::suiting(gpu.capacity.class));

        Self {
            gpu: gpu.clone(),
            pacers,
            running: VecDeque::new(),
            last_finish: Instant::now(),
            last_draw_time: Duration::ZERO,
            account: None,
        }
    }

    pub fn set_flat_out(&mut self, is_flat_out: bool) {
        self.account = is_flat_out.then_some(self.account.unwrap_or_default());
    }

    /// Lets the world be observed next, since the user is waiting to see something.
    pub fn forgive_debt(&mut self) {
        self.account = self.account.map(|_| Account::default());
    }

    /// Whether stepping is owed more than the turn that it has just been given.
    pub fn is_steppings_turn(&self) -> bool {
        self.account.is_some_and(|account| account.debt > self.allowed(Task::Step))
    }

    fn allowed(&self, task: Task) -> Duration {
        match (task, self.account.is_some()) {
            (Task::Draw, _) if self.gpu.capacity.class == Class::Software => SOFTWARE_DRAW_TIME,
            (Task::Draw, true) => FLAT_OUT_DRAW_TIME,
            (Task::Draw, false) => DRAW_TIME,
            // A whole frame, so that the GPU never waits for the display.
            (_, true) => (self.last_draw_time * FLAT_OUT_SHARE).clamp(FRAME, LONGEST_STEP_TIME),
            (_, false) => self.last_draw_time.clamp(STEP_TIME, LONGEST_STEP_TIME),
        }
    }

    pub fn work(&self, task: Task) -> Work {
        self.gpu.work(self.pacers[task as usize].quota())
    }

    pub fn submit(&mut self, task: Task, work: Work) {
        if task == Task::Draw || !work.is_empty() {
            self.running.push_back((task, work.submit()));
        }
    }

    /// Whether the GPU still has work from here. This never waits.
    pub fn is_busy(&mut self) -> bool {
        while let Some((task, done)) = self.running.pop_front_if(|(_, running)| running.is_done()) {
            let took = done.age().min(self.last_finish.elapsed());
            self.last_finish = Instant::now();
            let allowed = self.allowed(task);
            match (task, &mut self.account) {
                (Task::Draw, _) => self.last_draw_time = took,
                (Task::Step, Some(Account { debt, stepped })) => {
                    *debt = debt.saturating_sub(took);
                    *stepped += took;
                }
                (Task::Observe, Some(Account { debt, stepped })) => {
                    *debt = (*debt + took * FLAT_OUT_SHARE).min(2 * *stepped).min(LONGEST_DEBT);
                }
                (_, None) => {}
            }
            if done.cost > 0 {
                self.pacers[task as usize].observe(done.cost, took, allowed);
            }
        }
        !self.running.is_empty()
    }
}
