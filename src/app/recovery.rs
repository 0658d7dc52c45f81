//! Goes on after the GPU has failed: a new device, and a new player at the last place that was kept.

use std::time::Duration;

use web_time::Instant;

use super::keeping::Origin;
use super::launch::usual_scene;
use super::screen::{Connection, Screen};
use super::{App, AppError};
use crate::gpu::GpuError;
use crate::platform::Task;
use crate::player::{
    AtlasCommand, EditCommand, ExploreCommand, Notice, Player, SlideCommand, TalkPlace, TalkReturn,
    WindowCommand,
};
use crate::rule::Rule;
use crate::scene::{Look, Preset, Scene, Setup, Start};
use crate::words::message;
use crate::world::WorldError;

/// Between two attempts to open a device.
const PAUSE: Duration = Duration::from_millis(700);
/// So many failures in so short a time are taken to be the scene's fault.
const PERSISTENT: (usize, Duration) = (3, Duration::from_secs(30));

#[derive(Default)]
pub struct Recovery {
    /// The one that is being recovered from.
    failure: Option<GpuError>,
    /// When to try to open a device, and the attempt that is under way.
    pub due: Option<Instant>,
    connecting: Option<Task<Result<Connection, AppError>>>,
    recent: Vec<Instant>,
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
        self.screen.set_title(format!("{} - Vida", self.say(message!("title-waiting"))));
        let recovery = &mut self.recovery;
        recovery.recent.retain(|&then| now - then < PERSISTENT.1);
        recovery.due = Some(if recovery.recent.is_empty() { now } else { now + PAUSE });
        recovery.failure = Some(failure);
        recovery.recent.push(now);
    }

    pub(super) fn continue_recovery(&mut self, now: Instant) {
        let recovery = &mut self.recovery;
        if recovery.due.take_if(|due| *due <= now).is_some() {
            recovery.connecting = Some(self.screen.reconnect());
        }
        let Some(connection) = Task::take_ended(&mut recovery.connecting) else { return };
        let Ok(connection) = connection else {
            recovery.due = Some(now + PAUSE);
            return;
        };
        let reader = self.screen.reader.take();
        self.screen = Screen::new(connection);
        self.screen.reader = reader;
        self.interface.forget_context();
        let failure = recovery.failure.take().filter(|_| recovery.recent.len() == PERSISTENT.0);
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

    /// Opens the usual soup in place of a first scene that could not be made.
    pub(super) fn fall_back(&mut self, error: WorldError) {
        self.has_fallback = false;
        self.autosave.latest = vec![usual_scene(&self.settings).into()];
        self.replace_player(false);
        self.report(message!("cannot-show-scene", error));
    }

    /// If it `goes_on`, a talk resumes at its slide.
    fn replace_player(&mut self, goes_on: bool) {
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
        let place = old.talk_place();
        // The bookmark may be of an earlier slide or step, and then says nothing of this one.
        let is_of_slide = self.autosave.saved_place == Some((place.slide, place.step));
        let place = TalkPlace {
            is_presenting: place.is_presenting && goes_on,
            is_on_slide: place.is_on_slide && is_of_slide && goes_on,
            ..place
        };
        if goes_on {
            self.autosave.keeping.expect(scenes[0].clone(), Origin::Same);
        }
        player.execute(SlideCommand::Return(TalkReturn {
            deck: slides.deck.clone(),
            place,
            saved: scenes,
        }));
        self.player = player;
    }
}
