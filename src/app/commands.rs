//! Routes commands to the interface, the window and the player, and forwards the player's events.

use super::deck_file::DeckChange;
use super::{App, AppStage, Exporting};
use crate::pattern::format::Apgcode;
use crate::platform;
use crate::player::{
    CaptureFor, Command, Event, Notice, PanelPlace, SlideCommand, UndoCommand, WindowCommand,
};
use crate::words::{Message, message};

impl App {
    pub(super) fn execute(&mut self, command: impl Into<Command>) {
        let command = command.into();
        let deck_undo = self.talk.undo.take_if(|_| command.is_user_action());
        let command = deck_undo.filter(|_| command == UndoCommand::Undo).unwrap_or(command);
        if command.label() != Message::NOTHING {
            log::debug!("command: {}", command.label());
        }
        if command.copies() {
            platform::prepare_to_copy();
        }
        // The command may replace a world whose last change has not been saved.
        self.autosave.follow(&self.player);
        self.interface.on_command(&command);
        match &command {
            Command::Window(command) => self.execute_own(command.clone()),
            // These open a deck with no file, such as the tour.
            Command::Slide(SlideCommand::OpenDeck(..)) => self.close_deck_file(),
            Command::Slide(SlideCommand::Present) if self.player.slides.count() == 0 => {
                self.close_deck_file()
            }
            _ => {}
        }
        self.player.execute(command.clone());
        self.settings.note(&command, &self.player);
    }

    fn execute_own(&mut self, command: WindowCommand) {
        match command {
            WindowCommand::Paste => self.paste(false),
            WindowCommand::PasteAsStamp => self.paste(true),
            WindowCommand::OpenCode(text) => {
                Apgcode::find(&text).into_iter().for_each(|it| self.open_code(it, false))
            }
            WindowCommand::ChooseFile => self.choose_file(),
            WindowCommand::OpenFile(path) => self.open_file(path),
            WindowCommand::OpenTalk(talk) => self.spawn(
                async move || talk.deck(),
                |app, deck| app.execute(SlideCommand::OpenDeck(deck.into(), 0)),
            ),
            WindowCommand::ChoosePatternFolder => self.choose_pattern_folder(),
            WindowCommand::OpenText(text) => self.open_text(text),
            WindowCommand::OpenImage(bytes, tracing) => self.open_image(bytes, tracing),
            WindowCommand::ChooseDestination => self.save_world(),
            WindowCommand::SaveObject => self.save_object(),
            WindowCommand::ExportCensus => self.save_census(),
            WindowCommand::Resume => match self.autosave.resumable.clone() {
                Some(world) => self.resume(world),
                None => self.notify(message!("nothing-to-resume")),
            },
            WindowCommand::ToggleRecent if self.interface.recent.is_open() => self.list_recent(),
            WindowCommand::OpenRecent(path) => self.open_recent(path),
            WindowCommand::RemoveRecent(path) => self.remove_recent(path),
            WindowCommand::RestoreRecent(path, text) => self.restore_recent(path, text),
            WindowCommand::AddSlide => self.capture(CaptureFor::NewSlide, Self::add_slide),
            WindowCommand::AddStep if self.player.slides.count() == 0 => {
                self.execute_own(WindowCommand::AddSlide)
            }
            WindowCommand::AddStep => self.add_step(),
            WindowCommand::UpdateSlide => self.capture(CaptureFor::SameSlide, Self::update_slide),
            WindowCommand::Revise(revision) => self.change_deck(DeckChange::Revise(revision)),
            WindowCommand::RestoreDeck { before, after } => {
                self.change_deck(DeckChange::Restore { before, after })
            }
            WindowCommand::ChooseDeckDestination => self.save_deck_as(),
            WindowCommand::CopyLink => self.capture(CaptureFor::Link, Self::copy_link),
            WindowCommand::CopyDeckLink => self.copy_deck_link(),
            WindowCommand::SetSite(site) => {
                self.settings.set_site(&site);
                self.interface.window.site = Some(site);
            }
            WindowCommand::SavePage if self.player.slides.count() > 0 => self.save_page(None),
            WindowCommand::SavePage => {
                self.capture(CaptureFor::Link, |app, it| app.save_page(Some(it)))
            }

            WindowCommand::Export => self.capture(CaptureFor::Export, Self::choose_export),
            WindowCommand::CancelExport => {
                self.exporting = Exporting::default();
                self.notify(message!("export-stopped"));
            }
            WindowCommand::ToggleFullscreen => self.screen.toggle_fullscreen(),
            WindowCommand::TogglePresenter => {
                self.presenting.toggle_presenter();
                self.execute(SlideCommand::Present);
            }
            WindowCommand::SwapScreens => self.presenting.swap(),
            WindowCommand::Quit if self.exporting.warns_before_quitting() => {
                let notice = Notice::from(message!("export-under-way"));
                self.notify(notice.offering(message!("quit-anyway"), WindowCommand::Quit));
            }
            WindowCommand::Quit => self.stage = AppStage::Quitting,
            WindowCommand::ToggleSection(_) | WindowCommand::Reveal(PanelPlace::Section(_)) => {
                self.settings.set_unfolded(self.interface.unfolded())
            }
            // Only the interface handles these.
            WindowCommand::Ask(_)
            | WindowCommand::Reveal(_)
            | WindowCommand::ToggleRecent
            | WindowCommand::ToggleAbout
            | WindowCommand::ToggleGraph
            | WindowCommand::ToggleLibrary
            | WindowCommand::ToggleOverview
            | WindowCommand::ToggleLaser
            | WindowCommand::TogglePanel
            | WindowCommand::ToggleHelp => {}
        }
    }

    pub(super) fn pass_on_events(&mut self) {
        for event in self.player.take_events() {
            match event {
                Event::Notice(notice) => self.interface.notify(notice),
                Event::WorldLeft => self.interface.forget_world(),
                Event::Revise(revision) => self.execute(WindowCommand::Revise(revision)),
                Event::Copied(text) => self.copy(text, message!("copied-rle")),
            }
        }
    }
}
