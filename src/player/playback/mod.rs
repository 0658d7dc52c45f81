//! Playing and pausing, the speed, and the stepping that they require.

mod clock;
pub mod schedule;
mod update;

use std::sync::Weak;

use clock::Clock;
use schedule::Schedule;
pub use update::{next_update, observe, step};
use web_time::Instant;

use super::Context;
use super::session::Purpose;
use crate::gpu::Gpu;
use crate::scene::{Look, Speed, View};
use crate::words::{Count, Message, message};
use crate::world::Kernel;

pub const SLOW_PACE: Speed = Speed::Paced(5.0);
/// The paces that Faster and Slower step through.
const PACES: [f64; 11] =
    [1.0, 2.0, 5.0, 10.0, 30.0, 60.0, 120.0, 300.0, 1e3, 3e3, Speed::FASTEST_PACE];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlaybackCommand {
    TogglePlay,
    Step,
    StepBack,
    /// Pauses at a generation.
    Seek(u64),
    /// Stops a seek or the loading of a slide, and shows the generation reached so far.
    StopReplay,
    PlaySlowly,
    Faster,
    Slower,
    SetSpeed(Speed),
    SetStepSize(u64),
}

/// Whether the views and the counters show the current generation.
#[derive(Clone, Copy, PartialEq)]
pub enum Observation {
    Done,
    /// They are out of date, and the world does not step until they are updated.
    Due,
    /// They are out of date, but at maximum speed the world steps further before they are updated.
    Deferred,
}

pub struct Playback {
    /// `None` while paused.
    clock: Option<Clock>,
    /// The generation at which a slide pauses by itself.
    pub stop: Option<u64>,
    pub schedule: Schedule,
    /// The kernel and the view that the schedule's quotas were learnt on.
    paced: (Weak<Kernel>, View),
    pub observation: Observation,
    /// Frames and updates take turns, so that neither starves the other.
    pub is_frames_turn: bool,
    pub is_hidden: bool,
}

impl Playback {
    pub fn new(gpu: &Gpu, plays: bool) -> Self {
        Self {
            clock: plays.then(Clock::start),
            stop: None,
            schedule: Schedule::new(gpu),
            paced: (Weak::new(), View::Flat),
            observation: Observation::Due,
            is_frames_turn: true,
            is_hidden: false,
        }
    }

    pub fn is_playing(&self) -> bool {
        self.clock.is_some()
    }

    pub fn is_observed(&self) -> bool {
        self.observation == Observation::Done
    }

    /// Whether a deferred observation can wait no longer, because a frame is due.
    pub fn must_observe(&self, now: Instant) -> bool {
        self.observation == Observation::Deferred && !self.schedule.should_keep_stepping(now)
    }

    /// The recent rate, in steps per second.
    pub fn rate(&self) -> Option<f64> {
        self.clock.as_ref()?.rate()
    }

    pub fn play(&mut self) {
        self.clock = Some(Clock::start());
    }

    pub fn pause(&mut self) {
        self.clock = None;
    }

    /// Resumes after an interruption: the world is observed again, and does not race to make up for lost time.
    pub fn start_afresh(&mut self) {
        self.clock = self.is_playing().then(Clock::start);
        self.observation = Observation::Due;
    }
}

impl PlaybackCommand {
    pub fn label(self) -> Message {
        match self {
            Self::TogglePlay => message!("toggle-play"),
            Self::Step => message!("step"),
            Self::StepBack => message!("step-back"),
            Self::StopReplay => message!("stop"),
            Self::Faster => message!("faster"),
            Self::Slower => message!("slower"),
            Self::SetStepSize(size) => message!("step-by", size = Count(size)),
            Self::Seek(_) | Self::PlaySlowly | Self::SetSpeed(_) => Message::NOTHING,
        }
    }

    pub(super) fn execute(self, Context { playback, session, viewing, .. }: &mut Context) {
        let (Look { speed, step_by, .. }, world) = (&mut viewing.look, session.shown_mut());
        let pace = if let Speed::Paced(pace) = *speed { pace } else { f64::INFINITY };
        match self {
            Self::TogglePlay if playback.is_playing() => playback.pause(),
            Self::TogglePlay => playback.play(),
            Self::Step => {
                playback.pause();
                world.queue_step(*step_by);
            }
            Self::StepBack => {
                playback.pause();
                let size = *step_by;
                world.change(Purpose::Change, async move |history| {
                    history.seek(history.destination().saturating_sub(size)).await.map(|()| None)
                });
            }
            Self::Seek(generation) => {
                playback.pause();
                world.seek(generation);
            }
            Self::StopReplay if world.is_catching_up() => {
                playback.pause();
                world.stop_catching_up();
            }
            Self::StopReplay => {}
            Self::PlaySlowly => {
                (*speed, *step_by) = (SLOW_PACE, 1);
                playback.play();
            }
            Self::Faster => {
                *speed =
                    PACES.into_iter().find(|&next| next > pace).map_or(Speed::Max, Speed::Paced)
            }
            Self::Slower => {
                *speed = Speed::Paced(PACES.into_iter().rfind(|&next| next < pace).unwrap_or(pace))
            }
            Self::SetSpeed(chosen) => *speed = chosen,
            Self::SetStepSize(size) => {
                *step_by = size.clamp(1, Look::LARGEST_STEP);
                playback.start_afresh();
            }
        }
    }
}
