//! The commands that are the window's own, and the news that the player and the files bring it.

use std::time::{Duration, Instant};

use winit::event_loop::ActiveEventLoop;

use super::App;
use super::files::Outcome;
use crate::player::{Command, Event, Notice};

/// Settings are saved once they have stayed the same for this long.
const SETTLING_TIME: Duration = Duration::from_millis(500);

impl App {
    pub(super) fn obey(&mut self, command: Command, event_loop: &ActiveEventLoop) {
        let deck_undo = self.deck_undo.take_if(|_| command.is_deed());
        let command = deck_undo.filter(|_| command == Command::Undo).unwrap_or(command);
        self.interface.obey(&command);
        match command {
            Command::Quit => self.quit(event_loop),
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
                if let Some(census) = &self.player.explorer().census {
                    self.files.save_census(census.clone());
                }
            }
            Command::Revise(ref revision) => self.revise(revision),
            Command::RestoreDeck { ref before, ref after } => {
                self.restore_deck(before.clone(), after);
            }
            Command::ChooseDeckDestination => self.files.choose_deck_destination(),
            Command::CancelExport => {
                self.export.cancel();
                self.notify("the export was stopped");
            }
            // The tour is opened, which has no file.
            Command::OpenDeck(..) => self.deck_file = None,
            Command::Present if self.player.talk().slides() == 0 => self.deck_file = None,
            _ => {}
        }
        self.player.obey(command.clone());
        if self.settings.note(&command, &self.player) {
            self.settings_due = Some(Instant::now() + SETTLING_TIME);
        }
    }

    /// An export that is under way is given up only at the second asking.
    fn quit(&mut self, event_loop: &ActiveEventLoop) {
        if !self.export.is_running() || self.has_asked_to_quit {
            return event_loop.exit();
        }
        self.has_asked_to_quit = true;
        let notice = Notice::from("an export is under way, and quitting now would lose it");
        self.notify(notice.offering("Quit anyway", Command::Quit));
    }

    /// Passes on what the player and the files have to say, and answers what they ask for.
    pub(super) fn take_in_news(&mut self) -> Vec<Command> {
        for event in self.player.take_events() {
            match event {
                Event::Notice(notice) => self.interface.notify(notice),
                Event::Copied(text) => {
                    self.screen.set_clipboard(text);
                    self.interface.notify("copied as RLE".into());
                }
                Event::Snapshot(path, file) => self.files.save(path, file),
                Event::Found(name, file) => self.files.save_object(&name, file),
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
                    if let Some(deck) = self.player.talk().deck.clone() {
                        self.save_deck(deck, Some(path));
                    }
                }
                Outcome::Export(order) => self.start_export(order),
            }
        }
        commands
    }
}
