//! The window's part in talks and exports: the deck's file, the monitor, and the export under way.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use winit::event_loop::ActiveEventLoop;

use super::App;
use super::deck_file::{DeckFile, check_fits};
use super::files::name_of;
use super::podium::Podium;
use crate::analysis::Halt;
use crate::export::{ExportError, Order};
use crate::overlay::missing_letters;
use crate::player::{Command, Notice};
use crate::scene::{Deck, Revision, Scene};

impl App {
    pub(super) fn open_deck(&mut self, path: PathBuf, deck: Arc<Deck>) {
        if let Err(error) = check_fits(&self.screen.gpu, &deck) {
            return self.notify(format!("cannot open {}: {error}", name_of(&path)));
        }
        self.deck_file = Some(DeckFile::at(path));
        self.check_letters(&deck);
        self.interface.turn_to_talk();
        self.player.obey(Command::OpenDeck(deck, 0));
    }

    fn check_letters(&mut self, deck: &Deck) {
        if let Some(warning) = missing_letters(deck.scenes(), self.player.talk().language) {
            self.notify(warning);
        }
    }

    /// Answers when to look at the file again.
    pub(super) fn watch_deck(&mut self, now: Instant) -> Option<Instant> {
        let file = self.deck_file.as_mut()?;
        match (file.due <= now).then(|| file.reread(&self.screen.gpu)).flatten() {
            Some(Ok(deck)) => {
                self.check_letters(&deck);
                let place = self.player.talk().place;
                self.player.obey(Command::UpdateDeck { deck, place, restages: true });
            }
            Some(Err(problem)) => {
                (self.tell)(&problem);
                self.notify(format!("the deck stays as it was. In {problem}"));
            }
            None => {}
        }
        self.deck_file.as_ref().map(|file| file.due)
    }

    /// A deck with no file yet gets one, so that nothing is lost.
    pub(super) fn revise(&mut self, revision: &Revision) {
        let talk = self.player.talk();
        let before = talk.deck.clone().unwrap_or_else(|| Deck::empty().into());
        let place = talk.place;
        let is_new = self.deck_file.is_none();
        let revised = self.deck_file.take().map_or_else(DeckFile::fresh, Ok).and_then(|file| {
            self.deck_file.insert(file).revise(&self.screen.gpu, &before, revision)
        });
        let deck = match revised {
            Ok(deck) => deck,
            Err(problem) => return self.notify(format!("the deck was not changed: {problem}")),
        };
        if let Some(file) = self.deck_file.as_ref().filter(|_| is_new) {
            self.notify(format!("the deck is saved as {}", file.path.display()));
        }
        let mut offer_undo = |text: &str| {
            let undo = Command::RestoreDeck { before: before.clone(), after: deck.clone() };
            self.deck_undo = Some(undo.clone());
            self.notify(Notice::from(text).offering("Undo", undo));
        };
        let (place, restages) = match *revision {
            Revision::Insert(at, _) => (at, false),
            Revision::Move { to, .. } => (to, false),
            Revision::Caption { .. } | Revision::Wait { .. } | Revision::Length { .. } => {
                (place, false)
            }
            Revision::Replace(..) => {
                offer_undo("the slide is now this moment");
                (place, false)
            }
            Revision::Remove(_) => {
                offer_undo("the slide was removed");
                (place, true)
            }
        };
        self.player.obey(Command::UpdateDeck { deck, place, restages });
    }

    pub(super) fn restore_deck(&mut self, before: Arc<Deck>, after: &Deck) {
        if self.deck_file.as_ref().is_some_and(|file| file.holds(after)) {
            self.save_deck(before, None);
        } else {
            self.notify("that cannot be undone, as the deck has changed since");
        }
    }

    /// Writes a deck, to the open one's file if no other is given.
    pub(super) fn save_deck(&mut self, deck: Arc<Deck>, path: Option<PathBuf>) {
        let Some(mut file) =
            path.or(self.deck_file.as_ref().map(|it| it.path.clone())).map(DeckFile::at)
        else {
            return;
        };
        if let Err(problem) = file.save(&deck) {
            return self.notify(problem);
        }
        self.notify(format!("saved {}", name_of(&file.path)));
        self.deck_file = Some(file);
        self.player.obey(Command::UpdateDeck {
            deck,
            place: self.player.talk().place,
            restages: true,
        });
    }

    /// Goes on with a command that needed the present scene.
    pub(super) fn use_scene(&mut self, scene: Arc<Scene>, command: &Command) {
        let talk = self.player.talk();
        match command {
            Command::AddSlide => {
                let after = (talk.place + 1).min(talk.slides());
                self.interface.turn_to_talk();
                self.revise(&Revision::Insert(after, scene));
            }
            Command::UpdateSlide => self.revise(&Revision::Replace(talk.place, scene)),
            _ => match self.interface.export_order(scene, talk) {
                Ok(order) => self.files.choose_export(order),
                Err(problem) => self.notify(problem),
            },
        }
    }

    pub(super) fn start_export(&mut self, order: Order) {
        let gpu = self.screen.gpu.clone();
        self.has_asked_to_quit = false;
        self.export.start(move |monitor| {
            let mut remarks = Vec::new();
            match order.carry_out(&gpu, monitor, |remark| remarks.push(remark)) {
                Ok(written) => remarks.push(format!("exported {written}")),
                Err(ExportError::Halt(Halt::Cancelled)) => return Err(Halt::Cancelled),
                Err(error) => remarks = vec![format!("nothing was exported: {error}")],
            }
            Ok(remarks)
        });
    }

    /// Brings the desktop and the interface into line with the player.
    pub(super) fn keep_up_with_talk(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(Ok(remarks)) = self.export.take() {
            for remark in remarks {
                self.notify(remark);
            }
        }
        let (window, desk) = (&self.screen.window, &mut self.interface.desk);
        desk.export = self.export.share_done();
        desk.deck_name = self.deck_file.as_ref().map(|file| name_of(&file.path));
        match (self.player.talk().is_presenting, self.podium.take()) {
            (true, None) => {
                let monitor =
                    desk.monitor.and_then(|place| event_loop.available_monitors().nth(place));
                self.podium = Some(Podium::mount(window, monitor, self.tell));
            }
            (false, Some(podium)) => podium.leave(window),
            (_, podium) => self.podium = podium,
        }
    }
}
