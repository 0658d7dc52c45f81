//! Opens, edits and saves the window's deck, and updates the player after each change.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::App;
use super::deck_file::{self, DeckChange, DeckFile, DeckReport, check_fits};
use super::files::{name_of, saved_notice};
use super::storage::{self, StorageError};
use crate::overlay::caveats;
use crate::platform::{self, Folder, Output, fs};
use crate::player::{Command, Notice, SlideCommand, WindowCommand};
use crate::scene::{Deck, Revision, Scene};
use crate::text;
use crate::words::{Message, format_despite_name, message};

#[derive(Default)]
pub struct DeckFiles {
    file: Option<DeckFile>,
    /// The files of earlier decks, kept until their last changes are saved.
    closed: Vec<DeckFile>,
    /// The command that Undo runs, if the user's last action was an edit of the deck.
    pub undo: Option<Command>,
}

impl DeckFiles {
    /// The path of the open deck, if it has a file.
    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|it| it.disk.path.as_path())
    }

    pub fn is_saving(&self) -> bool {
        self.file.iter().chain(&self.closed).any(DeckFile::is_saving)
    }
}

/// Copies a deck into the browser's storage, since a page cannot reopen the user's file. Overwrites no other deck.
fn keep_copy(original: &Path, deck: &Deck) -> Result<PathBuf, StorageError> {
    let wanted = storage::path_of(Folder::Documents, &name_of(original))?;
    let path = storage::free_path(&wanted, |it| {
        !fs::exists(it) || text::read_file(it).is_ok_and(|it| it == deck.text)
    });
    storage::write(&path, &deck.text).map(|()| path)
}

impl App {
    pub(super) fn open_deck(&mut self, path: PathBuf, deck: Arc<Deck>) {
        if let Err(error) = check_fits(&self.screen.gpu.capacity, &deck) {
            return self.report(message!("cannot-open", name = name_of(&path), error));
        }
        self.show_deck_notices(&deck);
        self.interface.open_talk_page();
        self.execute(SlideCommand::OpenDeck(deck.clone(), 0));
        match if platform::HOST.has_folders { Ok(path) } else { keep_copy(&path, &deck) } {
            Ok(path) => _ = self.attach_deck_file(path),
            Err(error) => self.report(error),
        }
    }

    /// Makes `path` the file of the open deck, or of an empty deck if none is open.
    pub(super) fn attach_deck_file(&mut self, path: PathBuf) -> &mut DeckFile {
        let deck = self.player.slides.deck.clone().unwrap_or_else(|| Deck::empty().into());
        self.settings.note_deck(&path);
        self.talk.file.insert(DeckFile::new(path, deck, self.screen.gpu.capacity))
    }

    pub(super) fn close_deck_file(&mut self) {
        self.talk.closed.extend(self.talk.file.take());
    }

    fn show_deck_notices(&mut self, deck: &Deck) {
        let letters =
            caveats(deck.scenes(), self.player.slides.language, self.settings.link_site().as_ref());
        for notice in deck.notices().map(|(_, notice)| notice).chain(letters) {
            self.notify(notice);
        }
    }

    /// A browser cannot rewrite a download, so there this saves a copy and the deck keeps its file.
    pub(super) fn save_deck_as(&mut self) {
        let copy = self.player.slides.deck.clone().filter(|_| !platform::HOST.has_folders);
        self.pick_file(message!("save-deck-title"), Some("talk.toml".into()), |app, path| {
            let Some(deck) = copy else { return app.change_deck(DeckChange::SaveAs(path)) };
            app.save(async move || {
                Output::save(&path, |out| out.write_all(deck.portable_text().as_bytes()))?;
                Ok(saved_notice(&path, None))
            });
        });
    }

    pub(super) fn add_slide(&mut self, scene: Arc<Scene>) {
        let (slides, to_come) =
            (&self.player.slides, self.talk.file.as_ref().map_or(0, DeckFile::pending_slides));
        let after = (slides.place + 1).min(slides.count()) + to_come;
        self.interface.open_talk_page();
        self.change_deck(DeckChange::Revise(Revision::Insert(after, scene)));
    }

    pub(super) fn update_slide(&mut self, scene: Arc<Scene>) {
        self.change_deck(DeckChange::Revise(Revision::Replace(self.player.slides.place, scene)));
    }

    /// Queues a change. A deck with no file yet gets one first, so that nothing is lost.
    pub(super) fn change_deck(&mut self, change: DeckChange) {
        if let Some(file) = &mut self.talk.file {
            return file.change(change);
        }
        let path = match &change {
            DeckChange::SaveAs(path) => path.clone(),
            _ => match deck_file::fresh_path() {
                Ok(path) => {
                    self.notify(match platform::HOST.has_folders {
                        true => message!("deck-saved-as", path),
                        false => message!("deck-kept-in-browser"),
                    });
                    path
                }
                Err(error) => return self.report(message!("deck-not-changed", error)),
            },
        };
        self.attach_deck_file(path).change(change);
    }

    /// Handles finished saves and reloads of the deck files.
    pub(super) fn collect_deck_files(&mut self) {
        let late = self.talk.closed.iter_mut().filter_map(DeckFile::collect);
        let failures: Vec<_> =
            late.filter(|report| matches!(report, DeckReport::Failed(_))).collect();
        self.talk.closed.retain(DeckFile::is_saving);
        for report in
            failures.into_iter().chain(self.talk.file.as_mut().and_then(DeckFile::collect))
        {
            let place = self.player.slides.place;
            match report {
                DeckReport::Revised { revision, before, after } => {
                    self.show_revised(&revision, before, after)
                }
                DeckReport::Saved(path, deck) => {
                    self.settings.note_deck(&path);
                    self.notify(saved_notice(&path, format_despite_name(&path, "TOML", &["toml"])));
                    self.player.execute(SlideCommand::UpdateDeck { deck, place, restages: true });
                }
                DeckReport::Reloaded(Ok(deck)) => {
                    self.show_deck_notices(&deck);
                    self.player.execute(SlideCommand::UpdateDeck { deck, place, restages: true });
                }
                DeckReport::Reloaded(Err(error)) => {
                    (self.tell)(&error.to_string());
                    self.report(message!("deck-stays", error));
                }
                DeckReport::Failed(error) => self.report(message!("deck-not-changed", error)),
            }
        }
        self.interface.window.deck_name = self.talk.path().map(name_of);
    }

    fn show_revised(&mut self, revision: &Revision, before: Arc<Deck>, deck: Arc<Deck>) {
        let place = self.player.slides.place;
        let undo = WindowCommand::RestoreDeck { before, after: deck.clone() };
        self.talk.undo = Some(undo.clone().into());
        let offer_undo = |app: &mut Self, text: Message| {
            app.notify(Notice::from(text).offering(message!("undo"), undo))
        };
        let (place, restages) = match *revision {
            Revision::Insert(at, _) => (at, false),
            Revision::Move { to, .. } => (to, false),
            Revision::Text { .. }
            | Revision::Set { .. }
            | Revision::AddSteps { .. }
            | Revision::AddMark(..)
            | Revision::MoveMark(..) => (place, false),
            Revision::Replace(..) => {
                offer_undo(self, message!("slide-updated"));
                (place, false)
            }
            Revision::Remove(part) => {
                let is_slide = part.step == 0 && part.mark.is_none();
                offer_undo(
                    self,
                    if is_slide { message!("slide-removed") } else { message!("part-removed") },
                );
                (place, part.mark.is_none())
            }
        };
        self.player.execute(SlideCommand::UpdateDeck { deck, place, restages });
        let step = match revision {
            Revision::Insert(..) | Revision::Replace(..) => 0,
            Revision::AddSteps { after, steps } if after.slide == place => after.step + steps.len(),
            _ => return,
        };
        self.player.execute(SlideCommand::SetSavedStep(step));
    }
}
