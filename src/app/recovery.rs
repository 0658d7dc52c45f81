//! Goes on after the GPU has failed: a new device, and a new player at the last place that was kept.

use std::time::{Duration, Instant};

use super::{App, tuning};
use crate::gpu::GpuError;
use crate::player::{Command, Notice, Player};
use crate::rule::Rule;
use crate::scene::{Look, Preset, Scene, Setup, Start};

/// Between two attempts to open a device.
const PAUSE: Duration = Duration::from_millis(700);
/// So many failures in so short a time are taken to be the scene's fault.
const PERSISTENT: (usize, Duration) = (3, Duration::from_secs(30));

#[derive(Default)]
pub struct Recovery {
    /// The failure that is being recovered from, and when to try.
    pending: Option<(GpuError, Instant)>,
    recent: Vec<Instant>,
}

impl Recovery {
    pub fn is_pending(&self) -> bool {
        self.pending.is_some()
    }
}

impl App {
    pub(super) fn suffer(&mut self, failure: GpuError, now: Instant) {
        (self.tell)(&failure.to_string());
        self.screen.set_title("Waiting for the GPU - Vida".into());
        let Recovery { pending, recent, .. } = &mut self.recovery;
        recent.retain(|&then| now - then < PERSISTENT.1);
        *pending = Some((failure, if recent.is_empty() { now } else { now + PAUSE }));
        recent.push(now);
    }

    /// Answers when to try again, if the window is still without a GPU.
    pub(super) fn recover(&mut self, now: Instant) -> Option<Instant> {
        let (failure, due) = self.recovery.pending.take()?;
        if now < due || self.screen.reconnect().is_err() {
            let due = if now < due { due } else { now + PAUSE };
            self.recovery.pending = Some((failure, due));
            return Some(due);
        }
        tuning::recall(&self.screen.gpu);
        self.interface.forget_context();
        let is_persistent = self.recovery.recent.len() == PERSISTENT.0;
        let notice = if is_persistent {
            let empty = Setup { start: Start::nothing(), ..Preset::setup(Rule::LIFE, 0) };
            self.autosave.start_afresh(Scene::of(empty, Look::default()).into());
            Notice::from(format!("the world was closed, since it keeps failing: {failure}"))
                .offering("Try it again", Command::Resume)
        } else {
            "the GPU was reset, and the world goes on from its last save".into()
        };
        self.replace_player(!is_persistent);
        self.notify(notice);
        None
    }

    /// If it `goes_on`, a talk resumes at its slide.
    fn replace_player(&mut self, goes_on: bool) {
        let (old, scenes) = (&self.player, self.autosave.latest.clone());
        let talk = old.talk();
        let format = self.screen.format();
        let viewport = old.viewer().viewport;
        let scene = Scene::clone(&scenes[0]);
        let mut player =
            Player::new(&self.screen.gpu, scene, format, viewport, old.reduces_motion());
        player.set_language(talk.language);
        player.obey(Command::SetBrush(old.brush()));
        player.obey(Command::SetWhenSettled(old.explorer().when_settled));
        player.obey(Command::TakeUp(scenes));
        if let Some(deck) = talk.deck.clone() {
            player.obey(Command::UpdateDeck { deck, place: talk.place, restages: false });
        }
        if talk.is_presenting && goes_on {
            player.obey(Command::Present);
            player.obey(Command::GoToSlide(talk.place));
        }
        self.player = player;
    }
}
