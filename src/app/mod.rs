//! The window, which gives the player its turns, and its interface.

mod autosave;
mod commands;
mod deck_file;
mod event_loop;
mod files;
mod home;
mod icon;
mod launch;
mod podium;
mod recovery;
mod screen;
mod settings;
mod shelf;
mod talks;
mod title;
pub mod tuning;
mod turns;
mod ui;

use std::time::{Duration, Instant};

use winit::event_loop::ActiveEventLoop;

use autosave::Autosave;
use deck_file::DeckFile;
pub use event_loop::run;
use files::Files;
pub use launch::{AppError, Launch};
use podium::Podium;
use recovery::Recovery;
use screen::Screen;
pub use settings::Settings;
use ui::Interface;

use crate::player::{Command, Event, Job, Notice, Player};
use crate::world::World;

/// How long a window that is closing waits for its last changes, so that they are saved.
const LAST_CALL: Duration = Duration::from_secs(2);
/// How often a busy GPU is asked whether it has finished.
pub const POLL: Duration = Duration::from_millis(1);

struct App {
    files: Files,
    screen: Screen,
    player: Player,
    interface: Interface,
    deck_file: Option<DeckFile>,
    /// What Undo means, if the last thing done was to a slide.
    deck_undo: Option<Command>,
    podium: Option<Podium>,
    /// It answers what to tell the user.
    export: Job<Vec<String>>,
    /// During this export.
    has_asked_to_quit: bool,
    autosave: Autosave,
    recovery: Recovery,
    is_tuned: bool,
    calibration: Job<()>,
    settings: Settings,
    settings_due: Option<Instant>,
    tell: fn(&str),
    /// When the interface next needs a frame.
    repaint: Option<Instant>,
    /// Frames and updates take turns, so that neither starves the other.
    is_frames_turn: bool,
    is_occluded: bool,
    visibility_asked: Option<Instant>,
    is_hidden: bool,
}

impl App {
    fn open(event_loop: &ActiveEventLoop, launch: Launch) -> Result<Self, AppError> {
        let Launch { scene, settings, mut notices, gpu, reduced_motion, tell, .. } = launch;
        let screen = Screen::open(event_loop, gpu)?;
        tuning::recall(&screen.gpu);
        let is_tuned = screen.gpu.is_calibrated();
        World::check_fits(&screen.gpu, &scene.setup)?;
        if let Some((deck, _)) = &launch.deck {
            let name =
                launch.deck_path.as_ref().map_or("the tour".into(), |it| it.display().to_string());
            deck_file::check_fits(&screen.gpu, deck)
                .map_err(|it| AppError::Refused(format!("{name}: {it}")))?;
        }
        let monitors = podium::monitor_names(event_loop);
        let monitor = launch.monitor.map(|wanted| podium::find_monitor(&monitors, &wanted));
        let monitor = monitor.transpose().map_err(AppError::Refused)?;
        if let Some(caveat) = screen.gpu.caveat() {
            tell(&caveat);
        }
        screen.window.set_visible(true);

        notices.extend(settings.problem.clone().map(Notice::from));
        let reduced_motion = reduced_motion || settings.reduced_motion();
        let mut interface = Interface::default();
        for notice in notices {
            interface.notify(notice);
        }
        interface.desk.monitors = monitors;
        interface.desk.monitor = monitor;
        let viewport =
            interface.viewport(screen.size(), screen.window.scale_factor(), launch.presents);
        let mut player =
            Player::new(&screen.gpu, scene.clone(), screen.format(), viewport, reduced_motion);
        player.set_language(launch.language);
        let autosave = Autosave::new(scene.clone().into());
        if let Some((deck, place)) = launch.deck {
            interface.turn_to_talk();
            player.obey(Command::OpenDeck(deck, place));
            // Flags may have changed it.
            player.obey(Command::Show(scene.into()));
        }
        if launch.presents {
            player.obey(Command::Present);
        }
        player.obey(Command::SetBrush(settings.brush()));
        player.obey(Command::SetWhenSettled(settings.when_settled()));
        Ok(Self {
            files: Files::new(screen.window.clone()),
            player,
            screen,
            interface,
            deck_file: launch.deck_path.map(DeckFile::at),
            deck_undo: None,
            podium: None,
            export: Job::default(),
            has_asked_to_quit: false,
            autosave,
            recovery: Recovery::default(),
            is_tuned,
            calibration: Job::default(),
            settings,
            settings_due: None,
            tell,
            repaint: Some(Instant::now()),
            is_frames_turn: true,
            is_occluded: false,
            visibility_asked: None,
            is_hidden: false,
        })
    }

    /// Finishes what was to be kept. A window that `was_cut_off` is offered to the next one.
    fn close(mut self, was_cut_off: bool) {
        self.screen.window.set_visible(false);
        self.player.set_hidden(false);
        let last_call = Instant::now() + LAST_CALL;
        while self.player.is_saving() || self.player.is_working() && Instant::now() < last_call {
            match self.player.poll() {
                Ok(true) if self.player.update(Instant::now()).is_err() => break,
                Ok(_) => std::thread::sleep(POLL),
                Err(_) => break,
            }
        }
        for event in self.player.take_events() {
            match event {
                Event::Snapshot(path, file) => self.files.save(path, file),
                Event::Captured(scene, command) if command != Command::Export => {
                    self.use_scene(scene.into(), &command)
                }
                _ => {}
            }
        }
        let saves = [self.settings.save(), self.autosave.close(&self.player, was_cut_off)];
        for news in self.files.finish().into_iter().chain(saves.into_iter().filter_map(Result::err))
        {
            (self.tell)(&news);
        }
    }

    fn notify(&mut self, notice: impl Into<Notice>) {
        self.interface.notify(notice.into());
        self.repaint = Some(Instant::now());
    }
}
