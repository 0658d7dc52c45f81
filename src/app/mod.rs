//! The window, which gives the player its turns, and its interface.

mod autosave;
mod deck_file;
mod event_loop;
mod files;
mod home;
mod icon;
mod podium;
mod recovery;
mod screen;
mod settings;
mod shelf;
mod talks;
mod title;
pub mod tuning;
mod ui;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;

use autosave::Autosave;
use deck_file::DeckFile;
pub use event_loop::run;
use files::{Files, Outcome};
use podium::Podium;
use recovery::Recovery;
use screen::Screen;
pub use settings::Settings;
use title::title;
use ui::Interface;

use crate::gpu::{GpuError, Preference};
use crate::player::{Command, Event, Job, Notice, Player};
use crate::scene::{Deck, Language, Scene};
use crate::world::{World, WorldError};

/// How long a window that is closing waits for its last changes, so that they are saved.
const LAST_CALL: Duration = Duration::from_secs(2);
/// How often a busy GPU is asked whether it has finished.
pub const POLL: Duration = Duration::from_millis(1);
/// Not every platform says when a window is minimised, so it is asked this often.
const VISIBILITY_POLL: Duration = Duration::from_millis(250);
/// Settings are saved once they have stayed the same for this long.
const SETTLING_TIME: Duration = Duration::from_millis(500);

#[derive(Debug, thiserror::Error)]
pub enum AppError {
    #[error("no display to open a window on: `vida render` and `vida run` work without one")]
    NoDisplay,
    #[error("cannot open a window: {0}")]
    Window(String),
    /// What was asked for cannot be done here.
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    World(#[from] WorldError),
}

impl From<GpuError> for AppError {
    fn from(error: GpuError) -> Self {
        Self::World(error.into())
    }
}

pub struct Launch {
    pub scene: Scene,
    /// The deck that it is a slide of, and which.
    pub deck: Option<(Arc<Deck>, usize)>,
    pub deck_path: Option<PathBuf>,
    pub language: Language,
    pub presents: bool,
    pub monitor: Option<String>,
    pub settings: Settings,
    /// To show once the window is up.
    pub notices: Vec<Notice>,
    pub gpu: Preference,
    pub reduced_motion: bool,
    /// Says a line on the terminal.
    pub tell: fn(&str),
}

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
        let is_tuned = tuning::recall(&screen.gpu);
        World::check_fits(&screen.gpu, &scene.setup)?;
        if let Some((deck, _)) = &launch.deck {
            let name =
                launch.deck_path.as_ref().map_or("the tour".into(), |it| it.display().to_string());
            deck_file::check_fits(&screen.gpu, deck)
                .map_err(|it| AppError::Refused(format!("{name}: {it}")))?;
        }
        let monitors = podium::monitor_names(&screen.window);
        let monitor = launch.monitor.map(|wanted| podium::find_monitor(&monitors, &wanted));
        let monitor = monitor.transpose().map_err(AppError::Refused)?;
        screen.gpu.caveat().as_deref().into_iter().for_each(tell);
        screen.window.set_visible(true);

        notices.extend(settings.problem.clone().map(Notice::from));
        let reduced_motion = reduced_motion || settings.reduced_motion();
        let mut interface = Interface::default();
        notices.into_iter().for_each(|notice| interface.notify(notice));
        (interface.desk.monitors, interface.desk.monitor) = (monitors, monitor);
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
            autosave,
            recovery: Recovery::new(),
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

    fn handle(
        &mut self,
        event_loop: &ActiveEventLoop,
        event: &WindowEvent,
    ) -> Result<(), AppError> {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested if self.recovery.is_pending() => {}
            WindowEvent::RedrawRequested => return self.draw(event_loop),
            WindowEvent::DroppedFile(path) => self.files.load(path.clone()),
            WindowEvent::Occluded(is_occluded) => {
                (self.is_occluded, self.visibility_asked) = (*is_occluded, None);
            }
            WindowEvent::Focused(_) | WindowEvent::Resized(_) => {
                self.visibility_asked = None;
                self.count_monitors();
            }
            _ => {}
        }
        if self.screen.hear(event) {
            self.repaint = Some(Instant::now());
        }
        Ok(())
    }

    /// Asks for a frame or updates the player, and answers when to do so again.
    fn take_turn(&mut self, now: Instant) -> Result<Option<Instant>, AppError> {
        if let Some(Err(problem)) =
            self.settings_due.take_if(|due| *due <= now).map(|_| self.settings.save())
        {
            self.notify(problem);
        }
        if let Some(due) = self.recover(now) {
            return Ok(Some(due));
        }
        self.autosave.keep_up(&self.player, now).into_iter().for_each(|notice| self.notify(notice));
        let deck_due = self.watch_deck(now);
        if self.visibility_asked.is_none_or(|asked| now >= asked + VISIBILITY_POLL) {
            self.is_hidden = self.is_occluded || self.screen.is_minimised();
            self.visibility_asked = Some(now);
            self.player.set_hidden(self.is_hidden);
        }
        if self.is_hidden {
            return Ok(Some(now + VISIBILITY_POLL));
        }
        if !self.player.poll()? {
            return Ok(Some(now + POLL));
        }
        let wants_frame =
            |app: &Self| app.player.wants_frame() || app.repaint.is_some_and(|at| at <= now);
        if !(self.is_frames_turn && wants_frame(self)) {
            self.player.update(now)?;
            self.is_frames_turn = true;
            if !self.player.poll()? {
                return Ok(Some(now + POLL));
            }
        }
        if wants_frame(self) {
            self.screen.window.request_redraw();
            return Ok(Some(now + VISIBILITY_POLL));
        }
        let wake = [
            self.player.next_update(now),
            self.repaint,
            self.settings_due,
            deck_due,
            self.autosave.next_turn(now),
        ]
        .into_iter()
        .flatten()
        .min();
        Ok(wake.map(|wake| wake.max(now + POLL)))
    }

    fn draw(&mut self, event_loop: &ActiveEventLoop) -> Result<(), AppError> {
        let Some(frame) = self.screen.next_frame()? else {
            // Try again soon, and stand still meanwhile.
            (self.is_hidden, self.visibility_asked) = (true, Some(Instant::now()));
            self.repaint = self.visibility_asked;
            return Ok(());
        };
        let mut commands = self.take_in_news();
        let overlay =
            self.screen.lay_out(|ui| commands.extend(self.interface.show(ui, &self.player)));
        let now = Instant::now();
        self.repaint =
            if commands.is_empty() { now.checked_add(overlay.repaint_after) } else { Some(now) };
        commands.into_iter().for_each(|command| self.obey(command, event_loop));

        self.keep_up_with_talk();
        let (scale, is_presenting) =
            (overlay.pixels_per_point.into(), self.player.talk().is_presenting);
        let viewport = self.interface.viewport(self.screen.size(), scale, is_presenting);
        self.player.set_viewport(viewport);
        let target = frame.texture.create_view(&wgpu::TextureViewDescriptor {
            format: Some(self.screen.format()),
            ..Default::default()
        });
        self.player.draw(now, &target, |work| self.screen.painter.paint(work, &target, overlay));
        self.screen.present(frame);
        self.screen.set_title(title(&self.player));
        self.is_frames_turn = false;
        self.autosave.stir(now);
        self.tune();
        Ok(())
    }

    /// Calibrates once, in the background, when the world is on screen and nobody is giving a talk.
    fn tune(&mut self) {
        if !self.is_tuned && !self.player.is_working() && !self.player.talk().is_presenting {
            let gpu = self.screen.gpu.clone();
            self.calibration.start(move |monitor| tuning::calibrate(&gpu, monitor).map(drop));
            self.is_tuned = true;
        }
        if let Some(Err(halt)) = self.calibration.take() {
            self.notify(format!("cannot calibrate: {halt}"));
        }
    }

    /// Passes on what the player and the files have to say, and answers what they ask for.
    fn take_in_news(&mut self) -> Vec<Command> {
        for event in self.player.take_events() {
            match event {
                Event::Notice(notice) => self.interface.notify(notice),
                Event::Copied(text) => {
                    self.screen.set_clipboard(text);
                    self.interface.notify("copied as RLE".into());
                }
                Event::Snapshot(path, file) => self.files.save(path, file),
                Event::Captured(scene, command) => self.use_scene(scene.into(), &command),
            }
        }
        let mut commands = Vec::new();
        for outcome in self.files.outcomes() {
            match outcome {
                Outcome::Obey(command) => commands.push(command),
                Outcome::Say(text) => self.notify(text),
                Outcome::OpenDeck(path, deck) => self.open_deck(path, deck),
                Outcome::SaveDeck(path) => {
                    self.player
                        .talk()
                        .deck
                        .clone()
                        .into_iter()
                        .for_each(|it| self.save_deck(it, Some(path.clone())));
                }
                Outcome::Export(order) => self.start_export(order),
            }
        }
        commands
    }

    fn close(mut self) {
        self.screen.window.set_visible(false);
        self.player.set_hidden(false);
        let last_call = Instant::now() + LAST_CALL;
        while self.player.is_working() && Instant::now() < last_call {
            match self.player.poll() {
                Ok(true) if self.player.update(Instant::now()).is_err() => break,
                Ok(_) => std::thread::sleep(POLL),
                Err(_) => break,
            }
        }
        let problems = [self.settings.save(), self.autosave.close(&self.player)];
        problems.into_iter().filter_map(Result::err).for_each(|problem| (self.tell)(&problem));
    }

    fn notify(&mut self, notice: impl Into<Notice>) {
        self.interface.notify(notice.into());
        self.repaint = Some(Instant::now());
    }

    fn obey(&mut self, command: Command, event_loop: &ActiveEventLoop) {
        let is_deed = !matches!(command, Command::Point(_) | Command::Inspect(_));
        let deck_undo = self.deck_undo.take_if(|_| is_deed);
        let command = deck_undo.filter(|_| command == Command::Undo).unwrap_or(command);
        match command {
            Command::Quit => event_loop.exit(),
            Command::ToggleFullscreen => self.screen.toggle_fullscreen(),
            Command::Paste => self.files.paste(self.screen.clipboard(), Command::Receive),
            Command::PasteAsStamp => self.files.paste(self.screen.clipboard(), Command::Stamp),
            Command::Resume => match self.autosave.earlier.clone() {
                Some(scenes) => {
                    self.autosave.latest = scenes.clone();
                    self.player.obey(Command::TakeUp(scenes));
                }
                None => self.notify("no earlier window has left a world"),
            },
            Command::ChooseFile => self.files.choose_file(),
            Command::ChooseDestination => self.files.choose_destination(self.player.status().rule),
            Command::ExportCensus => {
                self.player.explorer().census.iter().for_each(|it| self.files.export(it.clone()));
            }
            Command::Revise(ref revision) => self.revise(revision),
            Command::RestoreDeck { ref before, ref after } => {
                self.restore_deck(before.clone(), after);
            }
            Command::ChooseDeckDestination => self.files.choose_deck_destination(),
            Command::CancelExport => self.export.cancel(),
            // The tour is opened, which has no file.
            Command::OpenDeck(..) => self.deck_file = None,
            Command::Present if self.player.talk().slides() == 0 => self.deck_file = None,
            _ => {}
        }
        self.interface.obey(&command);
        self.player.obey(command.clone());
        if self.settings.note(&command, &self.player) {
            self.settings_due = Some(Instant::now() + SETTLING_TIME);
        }
    }
}
