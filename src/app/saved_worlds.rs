//! The folder in which windows keep their worlds, each as a deck. See `docs/formats.md`.
//!
//! A window holds a lock on a file beside the world that it is saving, and removes that file when it leaves
//! the world. So a lock that is held is a living window's, and one that is free is of a window that was cut off.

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
use crate::words::{Worded, message};

/// Of each kind of world that is not the user's own, only so many are kept.
const MOST: usize = 20;

/// How much a world is the user's own. The end of its file's name says so.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// It is as a link or a slide gave it, and only the browser's history leads back to it.
    Given,
    /// The user has opened or set it up.
    Seen,
    /// The user has drawn on it, so only they remove it.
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

/// One world's file in that folder, which need not exist yet.
#[derive(Clone, Debug, PartialEq)]
pub struct WorldFile {
    folder: PathBuf,
    pub id: String,
    pub kind: Kind,
}

/// A world's file, for the window that is saving to it.
pub struct Writer {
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

    /// The one at that path, if it is named as a world's is.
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

    /// Whether a living window is saving to it.
    pub fn is_in_use(&self) -> bool {
        Lock::is_held(&self.lock_path())
    }

    /// There is none if it is gone, or only a newer Vida can read it. A damaged one is set aside. A window counts
    /// as cut off only once.
    pub fn read(self) -> Result<Option<SavedWorld>, StorageError> {
        let path = self.path();
        let text = fs::open(&path).and_then(|(file, _)| io::read_to_string(text::decoder(file)));
        let Some(text) = text.ok().filter(|it| !Deck::is_newer(it)) else { return Ok(None) };
        let was_cut_off = self.was_cut_off();
        if was_cut_off {
            _ = fs::remove_file(self.lock_path());
        }
        // A world that is too large for this window is not a damaged one.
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

impl Writer {
    pub fn to(file: WorldFile) -> Self {
        Self { file, lock: None }
    }

    /// `text` is a deck's. A world that has become more the user's own gets the name of that `kind`.
    pub fn save(&mut self, text: &str, kind: Kind) -> Result<(), StorageError> {
        if self.lock.is_none() {
            let lock = fs::create_dir_all(&self.file.folder)
                .and_then(|()| Lock::take(&self.file.lock_path()));
            self.lock = Some(
                lock.map_err(|cause| StorageError::Unwritable { path: self.file.path(), cause })?,
            );
            remove_oldest(&self.file.folder);
        }
        let file = WorldFile { kind, ..self.file.clone() };
        storage::write(&file.path(), text)?;
        if kind != self.file.kind {
            _ = fs::remove_file(std::mem::replace(&mut self.file, file).path());
        }
        Ok(())
    }

    /// Says that the window left the world as it should.
    pub fn close(&mut self) {
        if self.lock.is_some() {
            _ = fs::remove_file(self.file.lock_path());
            self.lock = None;
        }
    }
}

/// The worlds in a folder, each with when it was saved, the latest first.
pub fn list(folder: &Path) -> Vec<(WorldFile, Duration)> {
    let entry = |path: PathBuf| Some((WorldFile::at(&path)?, fs::stamp(&path)?.0));
    let mut all = Vec::from_iter(fs::list(folder).into_iter().filter_map(entry));
    all.sort_by(|a, b| (b.1, &b.0.id).cmp(&(a.1, &a.0.id)));
    all
}

fn remove_oldest(folder: &Path) {
    let all = list(folder);
    for kind in [Kind::Given, Kind::Seen] {
        for (file, _) in all.iter().filter(|(it, _)| it.kind == kind && !it.is_in_use()).skip(MOST)
        {
            _ = (fs::remove_file(file.lock_path()), fs::remove_file(file.path()));
        }
    }
}

/// The first of these that can be read. `tell` is told of damaged ones.
pub fn first_of(
    files: impl IntoIterator<Item = WorldFile>,
    mut tell: impl FnMut(StorageError),
) -> Option<SavedWorld> {
    files.into_iter().find_map(|file| file.read().map_err(&mut tell).ok()?)
}

/// The latest world of a window that was cut off, or else the latest of the user's that no window has open.
pub fn leftover(folder: &Path, tell: impl FnMut(StorageError)) -> Option<SavedWorld> {
    let ended = list(folder).into_iter().map(|it| it.0).filter(|it| !it.is_in_use());
    let (cut_off, closed): (Vec<_>, Vec<_>) = ended.partition(WorldFile::was_cut_off);
    first_of(cut_off.into_iter().chain(closed.into_iter().filter(|it| it.kind > Kind::Given)), tell)
}

#[cfg(test)]
mod tests {
    use std::fs::{self, File};

    use super::*;

    #[test]
    fn only_windows_that_have_ended_are_offered_and_one_that_was_cut_off_comes_first() {
        let folder = tempfile::tempdir().unwrap();
        let found = || {
            let leftover = leftover(folder.path(), |problem| panic!("{problem}"))?;
            Some((leftover.scenes[0].setup.soup()?.seed, leftover.was_cut_off))
        };
        let [killed, mut closed, _living] = [1, 2, 3].map(|seed| {
            let mut window = Writer::to(WorldFile::new(folder.path(), Kind::Seen));
            window.save(&format!("version = 1\n[[slide]]\nseed = {seed}"), Kind::Seen).unwrap();
            let time = SystemTime::UNIX_EPOCH + std::time::Duration::from_secs(seed);
            File::options()
                .write(true)
                .open(window.file.path())
                .unwrap()
                .set_modified(time)
                .unwrap();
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
        let save = |seed: usize, kinds: &[Kind]| {
            let mut writer = Writer::to(WorldFile::new(folder.path(), kinds[0]));
            kinds.iter().for_each(|&it| {
                writer.save(&format!("version = 1\n[[slide]]\nseed = {seed}"), it).unwrap()
            });
            writer.close();
        };
        save(0, &[Kind::Given, Kind::Drawn]);
        (1..=2 * MOST).for_each(|seed| save(seed, &[Kind::Given]));
        assert_eq!(
            leftover(folder.path(), |_| panic!()).unwrap().scenes[0].setup.soup().unwrap().seed,
            0
        );
        (1..=2 * MOST).for_each(|seed| save(seed, &[Kind::Seen]));
        let count = |kind| list(folder.path()).iter().filter(|it| it.0.kind == kind).count();
        assert!(
            count(Kind::Drawn) == 1
                && [Kind::Given, Kind::Seen]
                    .iter()
                    .all(|&it| (MOST..=MOST + 1).contains(&count(it)))
        );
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
