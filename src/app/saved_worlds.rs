//! The folder in which windows keep their worlds, each as a deck. See `docs/formats.md`.
//!
//! A window holds a lock on a file beside the world that it is saving, and removes that file when it closes the world.
//! So a held lock belongs to a running window, and an unheld lock file was left by a window that was *cut off*: it
//! crashed or was killed.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use web_time::SystemTime;

use super::storage::{self, StorageError};
use crate::platform::Folder;
use crate::platform::fs::{self, Lock};
use crate::scene::{Deck, Scene};
use crate::text;
use crate::words::{ToMessage, message};

/// The number of `Given` worlds that are kept, and of `Seen` worlds.
const MOST_KEPT: usize = 20;

/// How much the user has put into a world, which decides how long it is kept. The file name's suffix records it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Unchanged from a link or a slide. Only the browser's history leads back to it.
    Given,
    /// Opened or set up by the user.
    Seen,
    /// Drawn on by the user, and so never removed automatically.
    Drawn,
}

impl Kind {
    const ALL: [Self; 3] = [Self::Given, Self::Seen, Self::Drawn];

    fn ending(self) -> &'static str {
        match self {
            Self::Given => ".given.toml",
            Self::Seen => ".seen.toml",
            Self::Drawn => ".toml",
        }
    }
}

/// The name of one world's file, which need not exist yet.
#[derive(Clone, Debug, PartialEq)]
pub struct WorldFile {
    folder: PathBuf,
    pub id: String,
    pub kind: Kind,
}

/// Saves a world to its file, and holds the lock from the first save on.
pub struct WorldWriter {
    file: WorldFile,
    lock: Option<Lock>,
}

/// A world that has been read back.
#[derive(Clone)]
pub struct SavedWorld {
    pub file: WorldFile,
    pub scenes: Vec<Arc<Scene>>,
    pub was_cut_off: bool,
}

pub fn folder() -> Result<PathBuf, StorageError> {
    storage::path_of(Folder::LocalData, "windows")
}

impl WorldFile {
    pub fn new(folder: &Path, kind: Kind) -> Self {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
        Self { folder: folder.into(), id: format!("{now}-{}", fastrand::u32(..)), kind }
    }

    /// Returns `None` unless `path` is named like a saved world.
    pub fn at(path: &Path) -> Option<Self> {
        let (folder, name) = (path.parent()?, path.file_name()?.to_str()?);
        let of_kind = |kind: Kind| {
            Some(Self { folder: folder.into(), id: name.strip_suffix(kind.ending())?.into(), kind })
        };
        Kind::ALL.into_iter().find_map(of_kind)
    }

    pub fn path(&self) -> PathBuf {
        self.folder.join(format!("{}{}", self.id, self.kind.ending()))
    }

    fn lock_path(&self) -> PathBuf {
        self.folder.join(format!("{}.lock", self.id))
    }

    /// Whether a running window is saving to this file.
    pub fn is_in_use(&self) -> bool {
        Lock::is_held(&self.lock_path())
    }

    /// Returns `None` if the file is gone or needs a newer Vida. A damaged file is set aside. Reading removes a stale
    /// lock file, so `was_cut_off` is reported only once.
    pub fn read(self) -> Result<Option<SavedWorld>, StorageError> {
        let path = self.path();
        let text = fs::open(&path).and_then(|(file, _)| io::read_to_string(text::decoder(file)));
        let Some(text) = text.ok().filter(|it| !Deck::is_newer(it)) else { return Ok(None) };
        let was_cut_off = self.was_cut_off();
        if was_cut_off {
            _ = fs::remove_file(self.lock_path());
        }
        // No memory budget: a world that is too large for this window must not count as damaged.
        let damage = match Deck::read_within(text, &|| u64::MAX) {
            Ok(deck) if deck.pages.is_empty() => message!("has-no-scene"),
            Ok(deck) => {
                let scenes = deck.pages.into_iter().map(|page| page.scene).collect();
                return Ok(Some(SavedWorld { file: self, scenes, was_cut_off }));
            }
            Err(error) => error.message(),
        };
        Err(storage::set_aside(path, damage))
    }

    fn was_cut_off(&self) -> bool {
        fs::exists(&self.lock_path()) && !self.is_in_use()
    }
}

impl WorldWriter {
    pub fn to(file: WorldFile) -> Self {
        Self { file, lock: None }
    }

    /// Writes `text`, which is a deck. If `kind` has changed, the file is renamed to match.
    pub fn save(&mut self, text: &str, kind: Kind) -> Result<(), StorageError> {
        if self.lock.is_none() {
            let unwritable = |cause| StorageError::Unwritable { path: self.file.path(), cause };
            fs::create_dir_all(&self.file.folder).map_err(unwritable)?;
            self.lock = Some(Lock::take(&self.file.lock_path()).map_err(unwritable)?);
            remove_oldest(&self.file.folder);
        }
        let file = WorldFile { kind, ..self.file.clone() };
        storage::write(&file.path(), text)?;
        if kind != self.file.kind {
            _ = fs::remove_file(std::mem::replace(&mut self.file, file).path());
        }
        Ok(())
    }

    /// Removes the lock file, which marks the world as closed normally.
    pub fn close(&mut self) {
        if self.lock.is_some() {
            _ = fs::remove_file(self.file.lock_path());
            self.lock = None;
        }
    }
}

/// The worlds in a folder with their modification times, newest first.
pub fn list(folder: &Path) -> Vec<(WorldFile, Duration)> {
    let entry = |path: PathBuf| Some((WorldFile::at(&path)?, fs::stamp(&path)?.0));
    let mut all = Vec::from_iter(fs::list(folder).into_iter().filter_map(entry));
    all.sort_by(|a, b| (b.1, &b.0.id).cmp(&(a.1, &a.0.id)));
    all
}

/// The worlds in the default [`folder`], newest first.
pub fn all() -> impl Iterator<Item = WorldFile> {
    folder().into_iter().flat_map(|it| list(&it)).map(|it| it.0)
}

fn remove_oldest(folder: &Path) {
    let all = list(folder);
    for kind in [Kind::Given, Kind::Seen] {
        for (file, _) in
            all.iter().filter(|(it, _)| it.kind == kind && !it.is_in_use()).skip(MOST_KEPT)
        {
            _ = (fs::remove_file(file.lock_path()), fs::remove_file(file.path()));
        }
    }
}

/// Reads the first readable world among `files`. Calls `tell` for each damaged one.
pub fn first_of(
    files: impl IntoIterator<Item = WorldFile>,
    mut tell: impl FnMut(StorageError),
) -> Option<SavedWorld> {
    files.into_iter().find_map(|file| file.read().map_err(&mut tell).ok()?)
}

/// The world to offer for Resume: the newest that was cut off, or else the user's newest that is not open.
pub fn leftover(folder: &Path, tell: impl FnMut(StorageError)) -> Option<SavedWorld> {
    let ended = list(folder).into_iter().map(|it| it.0).filter(|it| !it.is_in_use());
    let (cut_off, closed): (Vec<_>, Vec<_>) = ended.partition(WorldFile::was_cut_off);
    first_of(cut_off.into_iter().chain(closed.into_iter().filter(|it| it.kind > Kind::Given)), tell)
}

#[cfg(test)]
mod tests {
    use std::fs::{self, File};

    use super::*;

    /// Saves a new world as each of `kinds` in turn, and leaves it open.
    fn save(folder: &Path, seed: usize, kinds: &[Kind]) -> WorldWriter {
        let mut writer = WorldWriter::to(WorldFile::new(folder, kinds[0]));
        for &kind in kinds {
            writer.save(&format!("version = 1\n[[slide]]\nseed = {seed}"), kind).unwrap();
        }
        writer
    }

    #[test]
    fn only_windows_that_have_ended_are_offered_and_one_that_was_cut_off_comes_first() {
        let folder = tempfile::tempdir().unwrap();
        let found = || {
            let leftover = leftover(folder.path(), |problem| panic!("{problem}"))?;
            Some((leftover.scenes[0].setup.soup()?.seed, leftover.was_cut_off))
        };
        let [killed, mut closed, _living] = [1, 2, 3].map(|seed| {
            let window = save(folder.path(), seed, &[Kind::Seen]);
            let file = File::options().write(true).open(window.file.path()).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(seed as u64)).unwrap();
            window
        });
        assert_eq!(found(), None);
        closed.close();
        drop(killed);
        assert_eq!([found(), found()], [Some((1, true)), Some((2, false))]);
    }

    #[test]
    fn no_number_of_other_worlds_pushes_out_one_that_was_drawn_on() {
        let folder = tempfile::tempdir().unwrap();
        save(folder.path(), 0, &[Kind::Given, Kind::Drawn]).close();
        (1..=2 * MOST_KEPT).for_each(|seed| save(folder.path(), seed, &[Kind::Given]).close());
        let offered = leftover(folder.path(), |_| panic!()).unwrap();
        assert_eq!(offered.scenes[0].setup.soup().unwrap().seed, 0);
        (1..=2 * MOST_KEPT).for_each(|seed| save(folder.path(), seed, &[Kind::Seen]).close());
        let count = |kind| list(folder.path()).iter().filter(|it| it.0.kind == kind).count();
        assert_eq!(count(Kind::Drawn), 1);
        for kind in [Kind::Given, Kind::Seen] {
            assert!((MOST_KEPT..=MOST_KEPT + 1).contains(&count(kind)));
        }
    }

    #[test]
    fn a_damaged_deck_is_set_aside_and_a_newer_one_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        fs::write(path("cut.toml"), "version = 1\n[[slide]]\ncells = '3").unwrap();
        fs::write(path("newer.toml"), "version = 4").unwrap();
        let mut told = Vec::new();
        assert!(leftover(folder.path(), |problem| told.push(problem)).is_none());
        assert!(
            matches!(&told[..], [problem] if problem.to_string().contains("set aside")),
            "{told:?}"
        );
        assert!(path("cut.toml.damaged-1").exists() && path("newer.toml").exists());
    }
}
