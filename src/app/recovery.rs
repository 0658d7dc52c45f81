//! Recovers from a GPU failure: opens a new device, and restores the player from the last autosave.

use std::time::Duration;

use web_time::Instant;

use super::launch::default_scene;
use super::screen::{Connection, Screen};
use super::world_saver::Origin;
use super::{App, AppError};
use crate::gpu::GpuError;
use crate::platform::Task;
use crate::player::{
    AtlasCommand, EditCommand, ExploreCommand, Notice, Player, SlideCommand, TalkPosition,
    TalkReturn, WindowCommand,
};
use crate::rule::Rule;
use crate::scene::{Look, Preset, Scene, Setup, Start};
use crate::words::message;
use crate::world::WorldError;

/// Delay between attempts to open a device.
const RETRY_DELAY: Duration = Duration::from_millis(700);
/// If the GPU fails this many times within `FAILURE_PERIOD`, the scene is blamed and set aside.
const FAILURE_LIMIT: usize = 3;
const FAILURE_PERIOD: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct Recovery {
    /// The failure that is being recovered from.
    failure: Option<GpuError>,
    /// When next to try opening a device.
    pub due: Option<Instant>,
    connecting: Option<Task<Result<Connection, AppError>>>,
    failure_times: Vec<Instant>,
}

impl Recovery {
    pub fn is_pending(&self) -> bool {
        self.failure.is_some()
    }
}

impl App {
    pub(super) fn begin_recovery(&mut self, failure: GpuError, now: Instant) {
        (self.tell)(&failure.to_string());
        self.presenting.lose_device();
        self.screen.set_title(format!("{} - Vida", self.translate(message!("title-waiting"))));
        let recovery = &mut self.recovery;
        recovery.failure_times.retain(|&then| now - then < FAILURE_PERIOD);
        recovery.due =
            Some(if recovery.failure_times.is_empty() { now } else { now + RETRY_DELAY });
        recovery.failure = Some(failure);
        recovery.failure_times.push(now);
    }

    pub(super) fn continue_recovery(&mut self, now: Instant) {
        let recovery = &mut self.recovery;
        if recovery.due.take_if(|due| *due <= now).is_some() {
            recovery.connecting = Some(self.screen.reconnect());
        }
        let Some(connection) = Task::take_ended(&mut recovery.connecting) else { return };
        let Ok(connection) = connection else {
            recovery.due = Some(now + RETRY_DELAY);
            return;
        };
        let reader = self.screen.reader.take();
        self.screen = Screen::new(connection);
        self.screen.reader = reader;
        self.interface.forget_context();
        let failure =
            recovery.failure.take().filter(|_| recovery.failure_times.len() == FAILURE_LIMIT);
        if failure.is_some() {
            let empty = Setup { start: Start::nothing(), ..Preset::setup(Rule::LIFE, 0) };
            self.autosave.start_afresh(Scene::of(empty, Look::default()).into());
        }
        self.replace_player(failure.is_none());
        self.notify(match failure {
            Some(failure) => Notice::of_error(message!("keeps-failing", failure))
                .offering(message!("try-again"), WindowCommand::Resume),
            None => Notice::of_error(message!("gpu-reset")),
        });
    }

    /// Opens the default soup in place of a first scene that could not be created.
    pub(super) fn fall_back(&mut self, error: WorldError) {
        self.has_fallback = false;
        self.autosave.latest = vec![default_scene(&self.settings).into()];
        self.replace_player(false);
        self.report(message!("cannot-show-scene", error));
    }

    /// Makes a new player from the latest autosave. If `resumes`, a talk continues at its current slide.
    fn replace_player(&mut self, resumes: bool) {
        let (old, scenes) = (&self.player, self.autosave.latest.clone());
        let (slides, viewing, scene) = (&old.slides, old.viewing(), Scene::clone(&scenes[0]));
        let mut player = Player::new(
            &self.screen.gpu,
            scene,
            self.screen.format(),
            viewing.viewport,
            viewing.reduced_motion,
        );
        (player.slides.language, player.slides.palette) = (slides.language, slides.palette);
        player.execute(EditCommand::SetBrush(old.editor.brush));
        player.execute(AtlasCommand::SetFavourites(old.atlas.page.favourites.clone()));
        player.execute(ExploreCommand::SetWhenSettled(old.explorer.when_settled));
        player.explorer.hunting.folder = old.explorer.hunting.folder.clone();
        let place = old.talk_position();
        // The autosave may be from an earlier slide or step, and then does not describe this one.
        let is_of_slide = self.autosave.saved_place == Some((place.slide, place.step));
        let place = TalkPosition {
            is_presenting: place.is_presenting && resumes,
            is_on_slide: place.is_on_slide && is_of_slide && resumes,
            ..place
        };
        if resumes {
            self.autosave.saver.expect(scenes[0].clone(), Origin::Same);
        }
        player.execute(SlideCommand::Return(TalkReturn {
            deck: slides.deck.clone(),
            place,
            saved: scenes,
        }));
        self.player = player;
    }
}
