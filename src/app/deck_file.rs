//! The open deck's file. Each change in the window is saved at once, and each on disk is read. A deck
//! can hold millions of cells, so both are done by a task, one at a time.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::files::name_of;
use super::storage::StorageError;

use crate::gpu::Capacity;
use crate::platform::{self, Folder, Output, OutputError, Task, fs};
use crate::scene::{Deck, DeckError, Revision, Slide};
use crate::text;
use crate::words::{Message, Worded, message};
use crate::world::{World, WorldError};

/// Between two looks at whether someone else has written the file.
const WATCH_INTERVAL: Duration = Duration::from_millis(400);

#[derive(Clone)]
pub enum DeckChange {
    Revise(Revision),
    /// Puts back the deck as it was `before`, unless it is no longer as it was `after`.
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
    /// Someone else has changed the file.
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

impl Worded for DeckFileError {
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
    pub disk: Disk,
    /// The pending changes. If `is_changing`, the task is applying the first one; otherwise it is
    /// watching the file.
    changes: VecDeque<DeckChange>,
    is_changing: bool,
    task: Option<Task<(Disk, DeckReport)>>,
}

/// What is known of the file. A task works on a copy, and gives it back.
#[derive(Clone)]
pub struct Disk {
    pub path: PathBuf,
    /// When the file was last seen to have been written, and its length then.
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

/// A name that is free, among the user's documents or else the program's own data.
pub fn fresh_path() -> Result<PathBuf, StorageError> {
    let folder = fs::folder(Folder::Documents).ok_or(StorageError::NoFolder)?;
    // If the folder cannot be made, saving says so.
    _ = fs::create_dir_all(&folder);
    let mut names = (1..).map(|number| folder.join(format!("vida-talk-{number}.toml")));
    Ok(names.find(|path| !fs::exists(path)).expect("numbers do not run out"))
}

impl DeckFile {
    /// The file of `deck`, which need not exist yet.
    pub fn keep(path: PathBuf, deck: Arc<Deck>, capacity: Capacity) -> Self {
        let disk = Disk { stamp: fs::stamp(&path), path, deck, capacity };
        Self { disk, changes: VecDeque::new(), is_changing: false, task: None }
    }

    pub fn change(&mut self, change: DeckChange) {
        // Keys come faster than a large deck is saved, and only the last of a caption matters.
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

    /// How many slides have been added, and not yet reported.
    pub fn slides_to_come(&self) -> usize {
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
                    Some(change) => disk.make(change).unwrap_or_else(DeckReport::Failed),
                    None => disk.watch().await,
                };
                (disk, report)
            }));
        }
        report
    }
}

impl Disk {
    async fn watch(&mut self) -> DeckReport {
        // An editor may take a file away for a moment as it saves.
        while fs::stamp(&self.path).is_none_or(|stamp| Some(stamp) == self.stamp) {
            platform::sleep(WATCH_INTERVAL).await;
        }
        DeckReport::Reloaded(self.read())
    }

    fn make(&mut self, change: DeckChange) -> Result<DeckReport, DeckFileError> {
        match change {
            // It changes what is on disk, so that an edit there is kept, and a mistake not overwritten.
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
                let deck = Deck::read_under(
                    self.deck.portable_text(),
                    &Slide::default(),
                    path.parent(),
                    &|| self.capacity.memory.0,
                );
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
            let deck = Deck::read_under(text, &Slide::default(), self.path.parent(), &|| {
                self.capacity.memory.0
            })
            .and_then(|deck| check_fits(&self.capacity, &deck).map(|()| deck));
            self.deck =
                deck.map_err(|cause| DeckFileError::Mistake { name: name(), cause })?.into();
        }
        Ok(self.deck.clone())
    }

    fn save(&mut self, deck: Arc<Deck>, path: PathBuf) -> Result<(), OutputError> {
        Output::save(&path, |out| out.write_all(deck.text.as_bytes()))?;
        (self.stamp, self.path, self.deck) = (fs::stamp(&path), path, deck);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::scene::Part;
    use crate::testing::{Blocking, gpu};
    use crate::words::Language;

    fn typed(text: &str) -> DeckChange {
        let (language, text) = (Language::English, text.into());
        DeckChange::Revise(Revision::Words {
            part: Part::default(),
            key: "caption",
            language,
            text,
        })
    }

    fn reports_of(path: &Path, changes: impl IntoIterator<Item = DeckChange>) -> Vec<DeckReport> {
        let deck = Deck::read("version = 1\n[[slide]]\nsize = 8\n".into()).unwrap();
        let (mut file, mut reports) =
            (DeckFile::keep(path.into(), deck.into(), gpu().capacity), Vec::new());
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
        assert!(matches!(
            reports_of(&path, ["H", "Hi", "Hi!"].map(typed))[..],
            [DeckReport::Revised { .. }]
        ));
        let text = std::fs::read_to_string(&path).unwrap();
        assert_eq!(text, "version = 3\n[[slide]]\ncaption = \"Hi!\"\nsize = 9\n");
    }

    #[test]
    fn a_change_that_fails_is_told_and_the_next_is_still_made() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("talk.toml");
        let reports = reports_of(
            &path,
            [
                DeckChange::Revise(Revision::Remove(Part { slide: 5, ..Part::default() })),
                typed("Last"),
            ],
        );
        let [DeckReport::Failed(error), DeckReport::Revised { .. }] = &reports[..] else {
            panic!("other reports")
        };
        assert!(error.to_string().contains("no longer in the deck"));
        assert!(std::fs::read_to_string(&path).unwrap().contains("Last"));
    }
}
