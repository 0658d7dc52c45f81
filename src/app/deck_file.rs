//! The open deck's file. Edits in the window are saved at once, and edits on disk are reloaded. A deck can hold
//! millions of cells, so a task does both, one change at a time.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::files::name_of;
use super::storage::StorageError;

use crate::gpu::Capacity;
use crate::platform::{self, Folder, Output, OutputError, Task, fs};
use crate::scene::{Deck, DeckError, Revision, Slide};
use crate::text;
use crate::words::{Message, ToMessage, message};
use crate::world::{World, WorldError};

/// Interval between checks for whether another program has written the file.
const WATCH_INTERVAL: Duration = Duration::from_millis(400);

#[derive(Clone)]
pub enum DeckChange {
    Revise(Revision),
    /// Undoes a change by restoring `before`. Fails if the file no longer matches `after`.
    Restore {
        before: Arc<Deck>,
        after: Arc<Deck>,
    },
    SaveAs(PathBuf),
}

pub enum DeckReport {
    Revised {
        revision: Revision,
        before: Arc<Deck>,
        after: Arc<Deck>,
    },
    Saved(PathBuf, Arc<Deck>),
    /// Another program has changed the file.
    Reloaded(Result<Arc<Deck>, DeckFileError>),
    Failed(DeckFileError),
}

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum DeckFileError {
    Unreadable { name: String, cause: io::Error },
    Mistake { name: String, cause: DeckError },
    Refused(DeckError),
    ChangedSince,
    Output(#[from] OutputError),
}

impl ToMessage for DeckFileError {
    fn message(&self) -> Message {
        match self {
            Self::Unreadable { name, cause } => message!("in-file", name, cause),
            Self::Mistake { name, cause } => message!("in-file", name, cause),
            Self::Refused(error) => error.problem.clone(),
            Self::ChangedSince => message!("deck-changed-since"),
            Self::Output(error) => error.message(),
        }
    }
}

pub struct DeckFile {
    pub disk: FileState,
    /// The pending changes. If `is_changing`, the task is applying the first one; otherwise it is
    /// watching the file.
    changes: VecDeque<DeckChange>,
    is_changing: bool,
    task: Option<Task<(FileState, DeckReport)>>,
}

/// The last known state of the file. A task works on a copy, and returns it.
#[derive(Clone)]
pub struct FileState {
    pub path: PathBuf,
    /// The file's modification time and length at the last check.
    stamp: Option<(Duration, u64)>,
    deck: Arc<Deck>,
    capacity: Capacity,
}

/// Refuses a deck with a slide that the adapter has no room for.
pub fn check_fits(capacity: &Capacity, deck: &Deck) -> Result<(), DeckError> {
    (1..).zip(&deck.pages).try_for_each(|(number, page)| {
        let refusal = |error: WorldError| DeckError {
            line: page.line,
            problem: message!("at-slide", number, problem = error),
        };
        World::check_fits(capacity, &page.scene.setup).map_err(refusal)
    })
}

/// Returns an unused path for a new deck in [`Folder::Documents`].
pub fn fresh_path() -> Result<PathBuf, StorageError> {
    let folder = fs::folder(Folder::Documents).ok_or(StorageError::NoFolder)?;
    // If the folder cannot be made, the save reports the error.
    _ = fs::create_dir_all(&folder);
    let mut names = (1..).map(|number| folder.join(format!("vida-talk-{number}.toml")));
    Ok(names.find(|path| !fs::exists(path)).expect("numbers do not run out"))
}

impl DeckFile {
    /// The file at `path` need not exist yet.
    pub fn new(path: PathBuf, deck: Arc<Deck>, capacity: Capacity) -> Self {
        let disk = FileState { stamp: fs::stamp(&path), path, deck, capacity };
        Self { disk, changes: VecDeque::new(), is_changing: false, task: None }
    }

    pub fn change(&mut self, change: DeckChange) {
        // Typing is faster than saving a large deck, and only the latest text of a caption matters.
        if self.changes.len() > usize::from(self.is_changing) {
            self.changes.pop_back_if(|last| match (&*last, &change) {
                (DeckChange::Revise(last), DeckChange::Revise(next)) => next.overwrites(last),
                _ => false,
            });
        }
        self.changes.push_back(change);
        self.task.take_if(|_| !self.is_changing);
    }

    pub fn is_saving(&self) -> bool {
        !self.changes.is_empty()
    }

    /// The number of slide insertions that are still pending.
    pub fn pending_slides(&self) -> usize {
        self.changes
            .iter()
            .filter(|it| matches!(it, DeckChange::Revise(Revision::Insert(..))))
            .count()
    }

    /// Takes the report of a task that has ended, and starts the next task.
    pub fn collect(&mut self) -> Option<DeckReport> {
        let report = Task::take_ended(&mut self.task).map(|(disk, report)| {
            self.disk = disk;
            self.changes.pop_front_if(|_| self.is_changing);
            report
        });
        if self.task.is_none() {
            let (mut disk, change) = (self.disk.clone(), self.changes.front().cloned());
            self.is_changing = change.is_some();
            self.task = Some(Task::spawn(async move |_| {
                let report = match change {
                    Some(change) => disk.apply(change).unwrap_or_else(DeckReport::Failed),
                    None => disk.watch().await,
                };
                (disk, report)
            }));
        }
        report
    }
}

impl FileState {
    async fn watch(&mut self) -> DeckReport {
        // An editor may briefly remove the file as it saves.
        while fs::stamp(&self.path).is_none_or(|stamp| Some(stamp) == self.stamp) {
            platform::sleep(WATCH_INTERVAL).await;
        }
        DeckReport::Reloaded(self.read())
    }

    fn apply(&mut self, change: DeckChange) -> Result<DeckReport, DeckFileError> {
        match change {
            // Revise the text on disk, so that an outside edit is kept and a file with an error is not overwritten.
            DeckChange::Revise(revision) => {
                let before = if fs::exists(&self.path) { self.read()? } else { self.deck.clone() };
                let after = before.revised(&revision, &|| self.capacity.memory.0);
                self.save(after.map_err(DeckFileError::Refused)?.into(), self.path.clone())?;
                return Ok(DeckReport::Revised { revision, before, after: self.deck.clone() });
            }
            DeckChange::Restore { before, after } => {
                if !text::read_file(&self.path).is_ok_and(|text| text == after.text) {
                    return Err(DeckFileError::ChangedSince);
                }
                self.save(before, self.path.clone())?;
            }
            DeckChange::SaveAs(path) => {
                let deck = self.parse(self.deck.portable_text(), &path);
                self.save(deck.map_err(DeckFileError::Refused)?.into(), path)?
            }
        }
        Ok(DeckReport::Saved(self.path.clone(), self.deck.clone()))
    }

    fn read(&mut self) -> Result<Arc<Deck>, DeckFileError> {
        self.stamp = fs::stamp(&self.path);
        let name = || name_of(&self.path);
        let text = text::read_file(&self.path)
            .map_err(|cause| DeckFileError::Unreadable { name: name(), cause })?;
        if text != self.deck.text {
            let deck = self.parse(text, &self.path);
            let deck = deck.and_then(|deck| check_fits(&self.capacity, &deck).map(|()| deck));
            self.deck =
                deck.map_err(|cause| DeckFileError::Mistake { name: name(), cause })?.into();
        }
        Ok(self.deck.clone())
    }

    fn parse(&self, text: String, path: &Path) -> Result<Deck, DeckError> {
        Deck::read_under(text, &Slide::default(), path.parent(), &|| self.capacity.memory.0)
    }

    fn save(&mut self, deck: Arc<Deck>, path: PathBuf) -> Result<(), OutputError> {
        Output::save(&path, |out| out.write_all(deck.text.as_bytes()))?;
        (self.stamp, self.path, self.deck) = (fs::stamp(&path), path, deck);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Part;
    use crate::testing::{Blocking, gpu};
    use crate::words::Language;

    fn typed(text: &str) -> DeckChange {
        let (language, text) = (Language::English, text.into());
        DeckChange::Revise(Revision::Text { part: Part::default(), key: "caption", language, text })
    }

    fn reports_of(path: &Path, changes: impl IntoIterator<Item = DeckChange>) -> Vec<DeckReport> {
        let deck = Deck::read("version = 1\n[[slide]]\nsize = 8\n".into()).unwrap();
        let (mut file, mut reports) =
            (DeckFile::new(path.into(), deck.into(), gpu().capacity), Vec::new());
        changes.into_iter().for_each(|change| file.change(change));
        loop {
            let woken = platform::listen();
            reports.extend(file.collect());
            if !file.is_saving() {
                return reports;
            }
            woken.block();
        }
    }

    #[test]
    fn keys_that_wait_are_saved_as_one_and_an_edit_on_disk_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("talk.toml");
        let edited = "\u{feff}version = 3\n[[slide]]\nsize = 9\n";
        std::fs::write(&path, Vec::from_iter(edited.encode_utf16().flat_map(u16::to_le_bytes)))
            .unwrap();
        let reports = reports_of(&path, ["H", "Hi", "Hi!"].map(typed));
        assert!(matches!(reports[..], [DeckReport::Revised { .. }]));
        let text = std::fs::read_to_string(&path).unwrap();
        assert_eq!(text, "version = 3\n[[slide]]\ncaption = \"Hi!\"\nsize = 9\n");
    }

    #[test]
    fn a_change_that_fails_is_told_and_the_next_is_still_made() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("talk.toml");
        let missing = Revision::Remove(Part { slide: 5, ..Part::default() });
        let reports = reports_of(&path, [DeckChange::Revise(missing), typed("Last")]);
        let [DeckReport::Failed(error), DeckReport::Revised { .. }] = &reports[..] else {
            panic!("other reports")
        };
        assert!(error.to_string().contains("no longer in the deck"));
        assert!(std::fs::read_to_string(&path).unwrap().contains("Last"));
    }
}
