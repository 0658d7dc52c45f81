//! Shares the GPU's time among stepping, reading the world and drawing.
//!
//! Usually each activity waits until the GPU is idle. *Flat out*, which is at maximum speed, the GPU must never wait
//! for the window, so short slices of stepping are kept queued. They last while the window draws a frame, and no
//! longer, since the frame, and so the response to input, queues behind them.
//!
//! ```text
//!   window   │s│  │s│  │s│o│ lay out, draw, present │s│s│s│  │s│  │s│o│ …
//!   GPU      ─┴step┴step┴step┴step┴step┴step┴o┴draw┴step┴step┴step┴step┴ …
//! ```

use std::collections::VecDeque;
use std::time::Duration;

use crate::gpu::{AdapterClass, Gpu, Pacer, Submission, Work};
use crate::platform::{self, Task};
use async_channel::Sender;
use web_time::Instant;

/// Flat out, frames are this far apart, however fast the display.
const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// The GPU time for one slice of stepping, which leaves the rest of a frame to observe and draw.
const STEP_TIME: Duration = Duration::from_millis(10);
const FLAT_OUT_STEP_TIME: Duration = Duration::from_millis(2);
/// If drawing is slow anyway, a slice of stepping may take as long as a draw, up to this limit.
const LONGEST_STEP_TIME: Duration = Duration::from_millis(50);
/// The same limit flat out, where input waits behind two slices.
const LONGEST_FLAT_OUT_STEP_TIME: Duration = Duration::from_millis(14);
const DRAW_TIME: Duration = Duration::from_millis(12);
/// The draw time on a software adapter, which would trace only a thumbnail in `DRAW_TIME`.
const SOFTWARE_DRAW_TIME: Duration = Duration::from_millis(70);
/// A slower draw adds to the stepping debt, like an observation. A quicker one adds only its own time.
const SLOW_DRAW_TIME: Duration = Duration::from_millis(100);
/// Flat out, stepping gets this many times as long as drawing and observing take. The share is larger in a browser,
/// which also spends time that cannot be measured on putting each frame on its page.
const FLAT_OUT_SHARE: u32 = if platform::HOST.has_remote_gpu { 16 } else { 10 };
const FLAT_OUT_DRAW_TIME: Duration = Duration::from_millis(2);
/// The longest that the picture is held back, however slow observing is.
const LONGEST_DEBT: Duration = Duration::from_secs(4);
/// Once the picture would be held back for longer than `USUAL_DEBT`, stepping gets only `LEAST_SHARE`. A page that
/// stands still for seconds looks broken.
const USUAL_DEBT: Duration =
    if platform::HOST.has_remote_gpu { Duration::from_millis(700) } else { LONGEST_DEBT };
const LEAST_SHARE: f64 = 2.5;
/// At maximum speed, the GPU's queue holds `LEAST_BACKLOG` of work, plus the time that the window spends on a frame,
/// which is capped at `LONGEST_FRAME_TIME`. A browser's GPU is in another process, so submissions and their completions
/// take longer to arrive.
const LEAST_BACKLOG: Duration =
    Duration::from_millis(if platform::HOST.has_remote_gpu { 16 } else { 2 });
const LONGEST_FRAME_TIME: Duration = Duration::from_millis(20);
/// After waiting for the display, a frame is begun this long before the next refresh.
const HEAD_START: Duration = Duration::from_millis(5);

#[derive(Clone, Copy, PartialEq)]
pub enum Activity {
    Step,
    Observe,
    Draw,
}

pub struct Schedule {
    gpu: Gpu,
    pacers: [Pacer; 3],
    running: VecDeque<InFlight>,
    /// A task that waits for each submission that it is sent, and then wakes the window.
    waker: (Sender<Submission>, Task<()>),
    /// The latest time at which the oldest submission in `running` can have started.
    since: Instant,
    last_draw_time: Duration,
    /// `Some` while the world runs at maximum speed.
    flat_out: Option<FlatOut>,
    next_frame: Instant,
    /// A moving average of the time that the window spends on a frame.
    frame_time: Duration,
}

struct InFlight {
    activity: Activity,
    submission: Submission,
    expected: Duration,
    /// False once the kernel or view has changed, so that the pacer ignores this timing.
    is_of_present_world: bool,
}

#[derive(Clone, Copy, Default)]
struct FlatOut {
    /// How much longer to step before the world is next observed. Each observation adds a multiple of
    /// the time that it took.
    debt: Duration,
    /// The time spent stepping so far. The debt is at most twice this, so that a soup is shown often at first, when it
    /// changes most.
    stepped: Duration,
}

impl Schedule {
    pub fn new(gpu: &Gpu) -> Self {
        let (sender, submissions) = async_channel::unbounded::<Submission>();
        let waker = Task::spawn(async move |_| {
            while let Ok(submission) = submissions.recv().await {
                _ = submission.wait().await;
                platform::notify();
            }
        });
        Self {
            waker: (sender, waker),
            gpu: gpu.clone(),
            pacers: [(); 3].map(|()| Pacer::for_class(gpu.capacity.class)),
            running: VecDeque::new(),
            since: gpu.now(),
            last_draw_time: Duration::ZERO,
            flat_out: None,
            next_frame: gpu.now(),
            frame_time: Duration::ZERO,
        }
    }

    /// Forgets the quotas that were learnt on another world, or in another view.
    pub fn reset_quotas(&mut self) {
        self.pacers.iter_mut().for_each(Pacer::start_again);
        self.running.iter_mut().for_each(|running| running.is_of_present_world = false);
    }

    pub fn set_flat_out(&mut self, is_flat_out: bool) {
        self.flat_out = is_flat_out.then_some(self.flat_out.unwrap_or_default());
    }

    /// Lets the world be observed next, since the user is waiting to see something.
    pub fn observe_next(&mut self) {
        self.flat_out = self.flat_out.map(|_| FlatOut::default());
    }

    /// Whether the world should step again before it is observed.
    pub fn should_keep_stepping(&self, now: Instant) -> bool {
        let is_owed = |flat_out: FlatOut| flat_out.debt > self.backlog(now) + FRAME;
        self.flat_out
            .is_some_and(|it| is_owed(it) || self.has(Activity::Observe) || !self.may_draw(now))
    }

    fn has(&self, activity: Activity) -> bool {
        self.running.iter().any(|running| running.activity == activity)
    }

    pub fn is_idle(&self) -> bool {
        self.running.is_empty()
    }

    /// Whether the GPU should be given more to step or to observe.
    pub fn has_room(&self, now: Instant) -> bool {
        self.is_idle()
            || self.flat_out.is_some() && self.backlog(now) < LEAST_BACKLOG + self.frame_time
    }

    pub fn has_least_backlog(&self, now: Instant) -> bool {
        self.backlog(now) >= LEAST_BACKLOG
    }

    /// Whether a frame that the user has not asked for should wait for the rest of an observation, so
    /// that one slow frame shows both its picture and its counts.
    pub fn defers_frame(&self, is_observing: bool) -> bool {
        let is_slow = self.flat_out.is_some() && self.last_draw_time > SLOW_DRAW_TIME;
        is_slow && (is_observing || self.has(Activity::Observe))
    }

    /// The shortest interval between frames that only show the progress of other GPU work.
    pub fn rest_after_frame(&self) -> Duration {
        (self.last_draw_time * FLAT_OUT_SHARE).min(LONGEST_DEBT)
    }

    pub fn may_draw(&self, now: Instant) -> bool {
        match self.flat_out {
            Some(_) => now >= self.next_frame && !self.has(Activity::Draw),
            None => self.is_idle(),
        }
    }

    /// The time of the next turn if the GPU finishes nothing first, or `None` below maximum speed.
    pub fn next_turn(&self, now: Instant, wants_frame: bool) -> Option<Instant> {
        let room = now + self.backlog(now).saturating_sub(LEAST_BACKLOG + self.frame_time);
        self.flat_out.map(|_| if wants_frame { room.min(self.next_frame) } else { room })
    }

    /// About how long the GPU still has to work. Only the oldest submission can have begun.
    fn backlog(&self, now: Instant) -> Duration {
        let mut times = self.running.iter().map(|running| running.expected);
        times.next().unwrap_or_default().saturating_sub(now - self.since) + times.sum()
    }

    /// Records a frame's start and end, which include any wait for the display. The next frame is scheduled later by
    /// that wait, which keeps the wait short.
    pub fn note_frame(&mut self, [began, ended]: [Instant; 2]) {
        self.next_frame =
            (self.next_frame + FRAME).clamp(ended + FRAME - HEAD_START, ended + FRAME);
        // On a software adapter the window is waiting for the adapter, so a longer backlog would only delay it.
        if self.gpu.capacity.class != AdapterClass::Software {
            self.frame_time = (self.frame_time + (ended - began).min(LONGEST_FRAME_TIME)) / 2;
        }
    }

    fn allowed(&self, activity: Activity) -> Duration {
        let is_software = self.gpu.capacity.class == AdapterClass::Software;
        match (activity, self.flat_out.is_some()) {
            (Activity::Draw, _) if is_software => SOFTWARE_DRAW_TIME,
            (Activity::Draw, true) => FLAT_OUT_DRAW_TIME,
            (Activity::Draw, false) => DRAW_TIME,
            (_, true) if is_software => LONGEST_FLAT_OUT_STEP_TIME,
            (_, true) => self.last_draw_time.clamp(FLAT_OUT_STEP_TIME, LONGEST_FLAT_OUT_STEP_TIME),
            (_, false) => self.last_draw_time.clamp(STEP_TIME, LONGEST_STEP_TIME),
        }
    }

    pub fn work(&self, activity: Activity) -> Work {
        self.gpu.work(self.pacers[activity as usize].quota())
    }

    pub fn submit(&mut self, activity: Activity, work: Work) {
        if activity != Activity::Draw && work.is_empty() {
            return;
        }
        let submission = work.submit();
        let expected = match activity {
            Activity::Draw => self.last_draw_time,
            _ => self.pacers[activity as usize]
                .time_for(submission.cost)
                .unwrap_or(self.allowed(activity)),
        };
        if self.is_idle() {
            self.since = self.gpu.now();
        }
        // Waiting would move a simulation's clock.
        if !self.gpu.is_simulated() {
            _ = self.waker.0.try_send(submission.clone());
        }
        self.running.push_back(InFlight {
            activity,
            submission,
            expected,
            is_of_present_world: true,
        });
    }

    /// Records the timings of the submissions that have finished. Never waits.
    pub fn collect(&mut self) {
        self.gpu.poll();
        while let Some(took) = self.running.front().and_then(|it| it.submission.took())
            && let Some(InFlight { activity, submission, is_of_present_world, .. }) =
                self.running.pop_front()
        {
            self.since = (self.since + took).min(self.gpu.now());
            let allowed = self.allowed(activity);
            if activity == Activity::Draw {
                self.last_draw_time = took;
            }
            match (activity, &mut self.flat_out) {
                (Activity::Step, Some(FlatOut { debt, stepped })) => {
                    *debt = debt.saturating_sub(took);
                    *stepped += took;
                }
                (Activity::Observe | Activity::Draw, Some(FlatOut { debt, stepped })) => {
                    let is_quick = activity == Activity::Draw && took <= SLOW_DRAW_TIME;
                    let share = if is_quick { 1 } else { FLAT_OUT_SHARE };
                    let least = if is_quick { *debt } else { took.mul_f64(LEAST_SHARE).max(*debt) };
                    let owed = (*debt + took * share).min(USUAL_DEBT).max(least);
                    *debt = owed.min(2 * *stepped).min(LONGEST_DEBT);
                }
                (_, None) => {}
            }
            if submission.cost > 0 && is_of_present_world {
                let pacer = &mut self.pacers[activity as usize];
                pacer.observe(submission.cost, submission.paced_time(), allowed);
            }
        }
    }
}
