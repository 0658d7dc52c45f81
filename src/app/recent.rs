//! Lists, opens and removes the saved decks and worlds on the *Recent* card.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use web_time::SystemTime;

use super::files::name_of;
use super::saved_worlds::{self, Kind, SavedWorld, WorldFile};
use super::title::size_label;
use super::{App, storage};
use crate::pattern::Pattern;
use crate::platform::fs;
use crate::player::{Notice, SlideCommand, WindowCommand};
use crate::scene::{Deck, Scene, Slide, Start};
use crate::text;
use crate::words::{Count, Message, ToMessage, message};

/// A file of more bytes than this is listed without being read.
const LONGEST_READ: u64 = 4 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Group {
    Decks,
    Drawn,
    Seen,
}

pub struct Entry {
    pub path: PathBuf,
    pub group: Group,
    pub title: Message,
    pub detail: Message,
    /// The starting cells, or a sample of the soup.
    pub cells: Pattern,
    /// Whether any window has the file open, in which case it cannot be removed.
    pub is_in_use: bool,
}

impl Entry {
    fn of(path: PathBuf, group: Group, saved: Duration, is_in_use: bool) -> Self {
        let text = text::read_file_within(&path, LONGEST_READ).ok();
        let deck = text.and_then(|it| {
            Deck::read_under(it, &Slide::default(), path.parent(), &|| LONGEST_READ << 4).ok()
        });
        let first = deck.as_ref().and_then(|it| it.scenes().next());
        let (title, fact) = match (group, first) {
            (Group::Decks, _) => {
                let count = deck.as_ref().map(|it| Count(it.pages.len() as u64));
                (name_of(&path).message(), count.map(|count| message!("recent-slides", count)))
            }
            (_, Some(scene)) => (
                title_of(scene),
                Some(message!("recent-generation", generation = Count(scene.opening_generation()))),
            ),
            (_, None) => (message!("recent-large-world"), None),
        };
        let detail = Message::List(fact.into_iter().chain([time_since(saved)]).collect());
        let cells = first.map(first_cells).unwrap_or_default();
        Self { path, group, title, detail, cells, is_in_use }
    }
}

fn title_of(Scene { setup, .. }: &Scene) -> Message {
    let size = size_label(setup.edges, setup.size);
    message!("recent-world", rule = setup.rule.title(), size)
}

fn first_cells(scene: &Scene) -> Pattern {
    match &scene.setup.start {
        Start::Cells(file) => file.pattern.clone(),
        Start::Soup(soup) => {
            let mut rng = fastrand::Rng::with_seed(soup.seed);
            (0..144)
                .filter(|_| rng.f64() < soup.density.0)
                .map(|at| glam::IVec3::new(at % 12, at / 12, 0))
                .collect()
        }
    }
}

/// `saved` is the time since the Unix epoch.
fn time_since(saved: Duration) -> Message {
    match SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().saturating_sub(saved).as_secs() / 60
    {
        0 => message!("just-now"),
        minutes @ ..60 => message!("minutes-ago", count = Count(minutes)),
        minutes @ ..1440 => message!("hours-ago", count = Count(minutes / 60)),
        minutes => message!("days-ago", count = Count(minutes / 1440)),
    }
}

/// Lists the entries by group, newest first. `decks` are the recent decks from the settings.
fn entries(
    mut decks: Vec<PathBuf>,
    open_deck: Option<PathBuf>,
    open_world: Option<String>,
) -> Vec<Entry> {
    decks.extend(fs::own_documents());
    decks.sort();
    decks.dedup();
    let mut decks =
        Vec::from_iter(decks.into_iter().filter_map(|path| Some((fs::stamp(&path)?.0, path))));
    decks.sort_by(|a, b| b.cmp(a));
    let deck = |(saved, path): (Duration, PathBuf)| {
        let is_open = open_deck.as_ref() == Some(&path);
        Entry::of(path, Group::Decks, saved, is_open)
    };
    let mut all = Vec::from_iter(decks.into_iter().map(deck));
    let worlds = saved_worlds::folder().map(|it| saved_worlds::list(&it)).unwrap_or_default();
    for (kind, group) in [(Kind::Drawn, Group::Drawn), (Kind::Seen, Group::Seen)] {
        all.extend(worlds.iter().filter(|it| it.0.kind == kind).map(|(file, saved)| {
            let is_in_use = file.is_in_use() || open_world.as_ref() == Some(&file.id);
            Entry::of(file.path(), group, *saved, is_in_use)
        }));
    }
    all
}

fn world_at(path: &Path) -> Option<WorldFile> {
    WorldFile::at(path).filter(|_| path.parent() == saved_worlds::folder().ok().as_deref())
}

impl App {
    pub(super) fn list_recent(&mut self) {
        let (decks, flushed) = (self.settings.recent_decks(), self.autosave.flushed());
        let open_deck = self.talk.path().map(fs::absolute);
        let open_world = self.autosave.saver.id(false).map(String::from);
        let list = async move || {
            flushed.await;
            entries(decks, open_deck, open_world)
        };
        self.spawn_awaited(list, |app, entries| app.interface.recent.show_entries(entries));
    }

    pub(super) fn open_recent(&mut self, path: PathBuf) {
        match world_at(&path) {
            Some(file) if self.autosave.saver.id(false) == Some(&file.id) => {}
            Some(file) => self.spawn(
                async move || file.read(),
                move |app, world| match world {
                    Ok(Some(world)) => app.show_saved(world),
                    // Opening it as an ordinary file reports what is wrong.
                    Ok(None) => app.open_file(path),
                    Err(error) => app.report(error),
                },
            ),
            None => self.open_file(path),
        }
    }

    /// Rereads the world from its file if it has one, since any window may have changed that by now.
    pub(super) fn resume(&mut self, world: SavedWorld) {
        match saved_worlds::all().find(|it| it.id == world.file.id) {
            Some(file) => self.open_recent(file.path()),
            None => self.show_saved(world),
        }
    }

    fn show_saved(&mut self, world: SavedWorld) {
        let scenes = self.expect_saved(world);
        self.execute(SlideCommand::ShowSaved(scenes));
    }

    /// Deletes a file that Vida manages. A deck among the user's own files is only taken off the list.
    pub(super) fn remove_recent(&mut self, path: PathBuf) {
        self.settings.forget_deck(&path);
        if world_at(&path).is_none() && !fs::own_documents().contains(&path) {
            return self.list_recent();
        }
        let source = path.clone();
        let remove = async move || {
            text::read_file(&source).and_then(|text| fs::remove_file(&source).map(|()| text))
        };
        self.spawn(remove, move |app, removed| {
            app.notify(match removed {
                Ok(text) => Notice::from(message!("recent-removed"))
                    .offering(message!("undo"), WindowCommand::RestoreRecent(path, text.into())),
                Err(cause) => Notice::of_error(message!("cannot-write", path, cause)),
            });
            app.list_recent();
        });
    }

    pub(super) fn restore_recent(&mut self, path: PathBuf, text: Arc<str>) {
        // A new deck may have taken the name since.
        let path = storage::free_path(&path, |it| !fs::exists(it));
        self.spawn(
            async move || storage::write(&path, &text),
            |app, restored| match restored {
                Ok(()) => app.list_recent(),
                Err(error) => app.report(error),
            },
        );
    }
}
