//! The application window, which drives the player and shows the interface.

mod autosave;
mod closing;
mod commands;
mod deck_file;
mod event_loop;
mod exporting;
mod files;
mod icon;
mod interacting;
mod launch;
mod links;
mod monitors;
mod passes;
mod presenter;
mod presenting;
mod previews;
mod recent;
mod recovery;
mod saved_worlds;
mod screen;
mod self_check;
mod settings;
mod status;
mod storage;
mod swap_chain;
mod talks;
mod title;
pub mod tuning;
mod turns;
mod type_ahead;
mod ui;
mod visit;
mod world_saver;

use std::sync::Arc;

use web_time::Instant;
use winit::event_loop::ActiveEventLoop;

use autosave::Autosave;
pub use event_loop::run;
use exporting::Exporting;
use files::Files;
pub use launch::{AppError, Launch};
use presenting::Presenting;
use recovery::Recovery;
use screen::Screen;
pub use settings::Settings;
use status::SpokenStatus;
use talks::DeckFiles;
use turns::Visibility;
use type_ahead::TypeAhead;
use ui::Interface;
pub use visit::Visit;
use world_saver::Origin;

use crate::platform::{self, Folder, ScreenReader, Task};
use crate::player::{AtlasCommand, EditCommand, ExploreCommand, Notice, Player, SlideCommand};
use crate::scene::Deck;
use crate::words::{Message, ToMessage};

struct App {
    screen: Screen,
    player: Player,
    interface: Interface,
    files: Files,
    type_ahead: TypeAhead,
    talk: DeckFiles,
    presenting: Presenting,
    exporting: Exporting,
    autosave: Autosave,
    recovery: Recovery,
    settings: Settings,
    visibility: Visibility,
    status: SpokenStatus,
    /// The visit last stored on disk, which a page opened with no link resumes.
    last_visit: Option<Visit>,
    /// See [`Launch::own_deck`].
    own_deck: Option<Arc<Deck>>,
    /// Whether to open the default soup if the first scene cannot be shown.
    has_fallback: bool,
    /// Whether the GPU has yet to be calibrated or, in a browser, checked.
    needs_gpu_test: bool,
    /// The running calibration or check. Returns an error to show, if any.
    gpu_test: Option<Task<Option<Message>>>,
    /// Prints a line on the terminal.
    tell: fn(&str),
    /// When the interface next needs a frame.
    repaint: Option<Instant>,
    stage: AppStage,
}

#[derive(Clone, Copy, PartialEq)]
enum AppStage {
    Open,
    /// The user has asked to quit.
    Quitting,
    /// The window is gone, and the last saves are being made.
    Closing,
}

impl App {
    fn open(
        event_loop: &ActiveEventLoop,
        mut screen: Screen,
        mut launch: Launch,
    ) -> Result<Self, AppError> {
        let gpu = screen.gpu.clone();
        match launch.check_fits(&gpu.capacity) {
            Err(error) if launch.has_fallback => launch.fall_back(error),
            outcome => outcome?,
        }
        let Launch { scene, mut settings, mut notices, reduced_motion, tell, .. } = launch;
        // The hints would cover a caption.
        let is_talk =
            launch.presents || launch.deck.is_some() || scene.caption != Default::default();
        let mut interface = Interface::new(settings.unfolded(), !is_talk && settings.take_hints());
        interface.window.device = platform::device();
        interface.window.site = settings.link_site();
        let names = monitors::names(event_loop);
        interface.window.monitor =
            launch.monitor.map(|it| monitors::find(&names, it)).transpose()?;
        interface.window.monitors = names;
        gpu.caveat().inspect(|caveat| tell(caveat));
        screen.reader = Some(ScreenReader::new(event_loop, &screen.window));
        screen.window.set_visible(true);
        platform::finish_window_setup(&screen.window);

        notices.extend(settings.problem.as_ref().map(Notice::of_error));
        notices.into_iter().for_each(|notice| interface.notify(notice));
        let viewport =
            interface.viewport(screen.size(), screen.window.scale_factor(), launch.presents);
        let mut player =
            Player::new(&gpu, scene.clone(), screen.format(), viewport, reduced_motion);
        (player.slides.language, player.slides.palette) = (launch.language, launch.palette);
        player.explorer.hunting.folder = storage::path_of(Folder::LocalData, "hunts").ok();
        let scene = Arc::new(scene);
        let mut autosave = Autosave::new(scene.clone());
        if launch.is_link {
            autosave.saver.expect(scene.clone(), Origin::Link);
        }
        if let Some((deck, place)) = launch.deck {
            interface.open_talk_page();
            player.execute(SlideCommand::OpenDeck(deck, place));
            // Flags may have changed the slide's scene.
            player.execute(SlideCommand::ShowAsSlide(scene));
        } else {
            player.execute(SlideCommand::Show(scene));
        }
        if launch.presents {
            player.execute(SlideCommand::Present);
        }
        player.execute(EditCommand::SetBrush(settings.brush()));
        player.execute(AtlasCommand::SetFavourites(settings.favourites()));
        player.execute(ExploreCommand::SetWhenSettled(settings.when_settled()));
        let mut app = Self {
            screen,
            player,
            interface,
            files: Files::default(),
            type_ahead: TypeAhead::default(),
            talk: DeckFiles::default(),
            presenting: Presenting::default(),
            exporting: Exporting::default(),
            autosave,
            recovery: Recovery::default(),
            settings,
            visibility: Visibility::default(),
            status: SpokenStatus::default(),
            has_fallback: launch.has_fallback,
            needs_gpu_test: !gpu.is_calibrated(),
            gpu_test: None,
            last_visit: None,
            own_deck: launch.own_deck,
            tell,
            repaint: Some(Instant::now()),
            stage: AppStage::Open,
        };
        if launch.rehearses {
            app.presenting.toggle_presenter();
        }
        if let Some(path) = launch.deck_path {
            app.attach_deck_file(path);
        }
        if let Some(loaded_visit) = launch.loaded_visit {
            app.return_to(loaded_visit);
        }
        Ok(app)
    }

    fn translate(&self, message: Message) -> String {
        message.translate(self.player.slides.language)
    }

    fn report(&mut self, failure: impl ToMessage) {
        self.notify(Notice::of_error(failure));
    }

    fn notify(&mut self, notice: impl Into<Notice>) {
        let notice = notice.into();
        if self.stage == AppStage::Closing {
            return (self.tell)(&notice.text.to_string());
        }
        self.interface.notify(notice);
        self.repaint = Some(Instant::now());
    }
}
