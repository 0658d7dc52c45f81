//! A `Visit` records what is open at one entry of the browser's history, so that a reload or Back can restore it.
//!
//! The last visit to the user's own world or deck is also stored. A page opened with no link resumes it.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::saved_worlds::{self, Kind, SavedWorld};
use super::storage::{self, StorageError};
use super::world_saver::Origin;
use super::{App, Settings};
use crate::platform::{self, Folder};
use crate::player::{SlideCommand, TalkPosition, TalkReturn};
use crate::scene::{Deck, Scene, Talk};
use crate::text;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Visit {
    /// The id of a saved world.
    world: Option<String>,
    deck: Option<DeckSource>,
    place: TalkPosition,
    has_presenter: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
enum DeckSource {
    Tour,
    Computer,
    /// The deck is in the page's URL, or embedded in the page.
    Address,
    Stored(PathBuf),
}

/// A visit whose files have been read.
pub struct LoadedVisit {
    pub deck: Option<Arc<Deck>>,
    pub world: Option<SavedWorld>,
    pub place: TalkPosition,
    deck_path: Option<PathBuf>,
    has_presenter: bool,
}

fn last_path() -> Result<PathBuf, StorageError> {
    storage::path_of(Folder::LocalData, "last-visit.json")
}

impl Visit {
    /// Returns `None` for a new history entry, which holds no visit.
    pub fn from_json(text: &str) -> Option<Self> {
        serde_json::from_str(text).ok()
    }

    /// The stored last visit. If its world is gone, the user's newest saved world is used instead.
    #[allow(dead_code, reason = "only a page resumes unasked")]
    pub fn last(settings: &Settings) -> Self {
        let stored = last_path().ok().and_then(|it| Self::from_json(&text::read_file(&it).ok()?));
        let mut visit = stored.unwrap_or_else(|| Self {
            deck: settings.deck().map(DeckSource::Stored),
            ..Self::default()
        });
        if !visit.place.is_on_slide && !saved_worlds::all().any(|it| Some(it.id) == visit.world) {
            visit.world = saved_worlds::all().find(|it| it.kind > Kind::Given).map(|it| it.id);
        }
        visit
    }

    /// Loads the visit's world and deck, or returns `None` if neither is available. Calls `tell` for a damaged world.
    pub fn read(
        self,
        of_address: impl FnOnce() -> Option<Arc<Deck>>,
        tell: impl FnMut(StorageError),
    ) -> Option<LoadedVisit> {
        let files = saved_worlds::all().filter(|it| Some(&it.id) == self.world.as_ref());
        let world = saved_worlds::first_of(files, tell);
        let stored = |path: &PathBuf| {
            Deck::read_within(text::read_file(path).ok()?, &platform::memory_limit).ok()
        };
        let (deck, deck_path) = match self.deck {
            Some(DeckSource::Tour) => (Some(Talk::Tour.deck().into()), None),
            Some(DeckSource::Computer) => (Some(Talk::Computer.deck().into()), None),
            Some(DeckSource::Address) => (of_address(), None),
            Some(DeckSource::Stored(path)) => stored(&path).map(|it| (Arc::new(it), path)).unzip(),
            None => (None, None),
        };
        let has_scene = world.is_some() || deck.as_ref().is_some_and(|it| !it.pages.is_empty());
        has_scene.then_some(LoadedVisit {
            deck,
            world,
            place: self.place,
            deck_path,
            has_presenter: self.has_presenter,
        })
    }
}

impl App {
    pub(super) fn return_to(
        &mut self,
        LoadedVisit { deck, world, place, deck_path, has_presenter }: LoadedVisit,
    ) {
        self.close_deck_file();
        if deck.is_some() {
            self.interface.open_talk_page();
        }
        let saved = world.map(|it| self.expect_saved(it)).unwrap_or_default();
        self.execute(SlideCommand::Return(TalkReturn { deck, place, saved }));
        if let Some(path) = deck_path {
            self.attach_deck_file(path);
        }
        if has_presenter && self.presenting.presenter.is_none() {
            self.presenting.toggle_presenter();
        }
    }

    /// Arranges for a world that is about to be shown to keep its file, and returns its scenes.
    pub(super) fn expect_saved(
        &mut self,
        SavedWorld { file, scenes, .. }: SavedWorld,
    ) -> Vec<Arc<Scene>> {
        self.autosave.saver.expect(scenes[0].clone(), Origin::Saved(file));
        self.autosave.latest = scenes.clone();
        scenes
    }

    /// Records what is open in the browser's history, unless a file that may replace it is being read.
    pub(super) fn note_visit(&mut self) {
        if self.files.is_reading() {
            return;
        }
        self.autosave.follow(&self.player);
        let (slides, keeping, place) =
            (&self.player.slides, &self.autosave.saver, self.player.talk_position());
        let deck = slides.deck.as_ref().map(|deck| match self.talk.path() {
            Some(path) => DeckSource::Stored(path.into()),
            None if deck.talk == Some(Talk::Tour) => DeckSource::Tour,
            None if deck.talk == Some(Talk::Computer) => DeckSource::Computer,
            None => DeckSource::Address,
        });
        let world = keeping.id(slides.is_waiting()).map(String::from);
        let visit =
            Visit { world, deck, place, has_presenter: self.presenting.presenter.is_some() };
        let json = |visit: &Visit| serde_json::to_string(visit).expect("plain fields");
        platform::note_visit(&json(&visit), self.interface.back_command().is_some());

        let is_own_deck = visit.deck.as_ref().is_some_and(|it| *it != DeckSource::Address);
        let is_own = keeping.kind() > Kind::Given || place.is_on_slide && is_own_deck;
        let (deck, place) = if is_own_deck {
            (visit.deck, TalkPosition { is_presenting: false, ..place })
        } else {
            Default::default()
        };
        let last = Visit { deck, place, has_presenter: false, ..visit };
        if is_own
            && !slides.is_waiting()
            && self.last_visit.replace(last.clone()).is_none_or(|it| it != last)
        {
            _ = last_path().and_then(|path| storage::write(&path, &json(&last)));
        }
    }
}
