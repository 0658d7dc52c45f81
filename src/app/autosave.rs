//! Saves the open worlds: in memory, to recover from a lost GPU, and on disk, to resume later.

use std::sync::Arc;
use std::time::Duration;

use async_lock::{Mutex, RwLock};
use web_time::Instant;

use super::saved_worlds::{self, Kind, SavedWorld, WorldWriter};
use super::storage::StorageError;
use super::world_saver::{WorldChange, WorldSaver};
use crate::platform::{self, Task, Tasks};
use crate::player::{Bookmark, BookmarkKey, Notice, Player, WindowCommand};
use crate::scene::{Deck, Scene};
use crate::words::{Message, ToMessage, message};
use crate::world::WorldError;

/// Delay before an edit is saved. It is short in a browser, which gets no final save before a reload.
const EDIT_DELAY: Duration =
    Duration::from_millis(if platform::HOST.warns_before_closing { 1500 } else { 200 });
/// Interval between saves of a world that is only running.
const SAVE_INTERVAL: Duration = Duration::from_secs(10);
/// The pause between periodic saves is at least this many times as long as the last save took.
const REST_FACTOR: u32 = 10;

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum AutosaveError {
    NoRoom,
    TooLarge,
    Storage(#[from] StorageError),
    World(WorldError),
}

impl ToMessage for AutosaveError {
    fn message(&self) -> Message {
        match self {
            Self::NoRoom => message!("autosave-no-room"),
            Self::TooLarge => message!("autosave-too-large"),
            Self::Storage(cause) => message!("autosave-failed", cause),
            Self::World(cause) => message!("world-not-saved", cause),
        }
    }
}

/// The result of a save task. `outcome` is an error if a world was left out or the file was not written.
struct SaveResult {
    scenes: Vec<Arc<Scene>>,
    took: Duration,
    outcome: Result<(), AutosaveError>,
}

#[derive(Default)]
pub struct Autosave {
    /// The scenes to restore if the GPU is lost.
    pub latest: Vec<Arc<Scene>>,
    /// The world that [`WindowCommand::Resume`] opens.
    pub resumable: Option<SavedWorld>,
    pub saver: WorldSaver,
    /// The slide and the step at which the last save was begun.
    pub saved_place: Option<(usize, usize)>,
    leftover_search: Option<Task<(Option<SavedWorld>, Vec<StorageError>)>>,
    /// The world after its latest change, kept until it is saved, since another world may replace it first.
    unsaved: Option<Bookmark>,
    /// Final saves of worlds that are no longer open. Each holds a read lock on `leaving_lock` until it ends.
    leaving: Tasks<Result<(), AutosaveError>>,
    leaving_lock: Arc<RwLock<()>>,
    saving: Option<Task<SaveResult>>,
    /// Whether the save under way is only a periodic one, which a save of an edit may cancel.
    is_periodic: bool,
    /// The key of the last bookmark saved, and when the next periodic save is due.
    saved: Option<(BookmarkKey, Instant)>,
    due: Option<Instant>,
    /// The last error shown, so that it is not repeated at every attempt.
    problem: Option<Notice>,
}

impl Autosave {
    pub fn new(first: Arc<Scene>) -> Self {
        // A browser has no Resume command, and gets no warning before it is closed.
        let leftover_search = platform::HOST.warns_before_closing.then(|| {
            Task::spawn(async |_| {
                let (mut problems, folder) = (Vec::new(), saved_worlds::folder().ok());
                (
                    folder.and_then(|it| saved_worlds::leftover(&it, |it| problems.push(it))),
                    problems,
                )
            })
        });
        Self { latest: vec![first], leftover_search, ..Self::default() }
    }

    /// Requests a save soon. Call this whenever anything may have changed.
    pub fn schedule(&mut self, now: Instant) {
        self.due.get_or_insert(now + EDIT_DELAY);
    }

    /// When the next save may begin. `None` if none is requested, or if it must wait for the running save.
    pub fn due(&self) -> Option<Instant> {
        self.due.filter(|_| self.saving.is_none() || self.is_periodic)
    }

    /// Collects finished saves, starts one if it is due, and returns the notices to show.
    pub fn update(&mut self, player: &Player, now: Instant) -> Vec<Notice> {
        let mut notices = Vec::new();
        if let Some((leftover, problems)) = Task::take_ended(&mut self.leftover_search) {
            notices.extend(problems.into_iter().map(Notice::of_error));
            if leftover.as_ref().is_some_and(|leftover| leftover.was_cut_off) {
                let notice = Notice::from(message!("window-cut-off"));
                notices.push(notice.offering(message!("resume"), WindowCommand::Resume));
            }
            self.resumable = leftover;
        }
        self.follow(player);
        let failures = self.leaving.take_ended().into_iter().filter_map(Result::err);
        let failures =
            failures.filter(|it| !matches!(it, AutosaveError::World(_))).map(Notice::of_error);
        notices.extend(failures.filter(|it| self.problem.as_ref() != Some(it)));
        if let Some(SaveResult { scenes, took, outcome }) = Task::take_ended(&mut self.saving) {
            self.latest = scenes;
            if let Some((_, next)) = &mut self.saved {
                *next = (*next).max(now + REST_FACTOR * took);
            }
            // GPU failures are handled when the player runs into them.
            if !matches!(outcome, Err(AutosaveError::World(_))) {
                let before =
                    std::mem::replace(&mut self.problem, outcome.err().map(Notice::of_error));
                notices.extend(self.problem.clone().filter(|_| self.problem != before));
            }
        }
        if self.due().is_some_and(|due| due <= now) {
            self.due = None;
            self.begin(player, now);
        }
        notices
    }

    /// Bookmarks any change to the world until it is saved, and switches files if the world needs another.
    pub fn follow(&mut self, player: &Player) {
        let Some(change) = player.provenance().and_then(|it| self.saver.observe(it)) else {
            return;
        };
        if let WorldChange::NewFile(file) = change {
            if let Some(bookmark) = self.unsaved.take().filter(|_| self.saver.kind() > Kind::Given)
            {
                self.save(bookmark);
            }
            let (saving, writer) = (self.saving.take(), self.saver.switch_to(file));
            let guard = self.leaving_lock.try_read_arc();
            self.leaving.push(Task::spawn(async move |_| {
                let _guard = guard;
                finish(saving, writer).await
            }));
            self.saved = None;
        }
        self.unsaved = player.bookmark();
    }

    /// Completes once every world that has been closed so far is on disk.
    pub fn flushed(&self) -> impl Future<Output = ()> + Send + use<> {
        let lock = self.leaving_lock.clone();
        async move { drop(lock.write().await) }
    }

    fn begin(&mut self, player: &Player, now: Instant) {
        let Some(bookmark) = player.bookmark() else { return self.schedule(now) };
        let is_periodic = self.saved.as_ref().is_some_and(|(it, _)| {
            it.chapters == bookmark.key.chapters
                && (platform::HOST.warns_before_closing || !it.is_outdated_by(&bookmark.key))
        });
        match &self.saved {
            Some((saved, _)) if *saved == bookmark.key => {}
            Some((_, next)) if is_periodic && (now < *next || self.saving.is_some()) => {
                self.schedule(now)
            }
            _ => {
                (self.is_periodic, self.saved_place) =
                    (is_periodic, Some((player.slides.place, player.slides.step)));
                self.saved = Some((bookmark.key.clone(), now + SAVE_INTERVAL));
                self.save(bookmark);
            }
        }
    }

    fn save(&mut self, bookmark: Bookmark) {
        let (writer, kind, mut scenes) =
            (self.saver.writer.clone(), self.saver.kind(), self.latest.clone());
        self.unsaved = None;
        // Cancel the running save first, so that it cannot overwrite this one.
        self.saving = None;
        self.saving = Some(Task::spawn(async move |_| {
            let started = Instant::now();
            let outcome = write(bookmark, &mut scenes, writer.as_deref(), kind).await;
            SaveResult { scenes, took: started.elapsed(), outcome }
        }));
    }

    /// Sets the saved world aside for Resume, and continues from `fresh` in a new file.
    pub fn start_afresh(&mut self, fresh: Arc<Scene>) {
        let scenes = std::mem::replace(&mut self.latest, vec![fresh]);
        self.resumable =
            self.saver.file.clone().map(|file| SavedWorld { file, scenes, was_cut_off: false });
        (self.saving, self.saved, self.unsaved, self.saver) = Default::default();
    }

    /// Makes the final save. If `was_cut_off`, the lock file stays, so that the next window offers to resume.
    pub async fn close(&mut self, player: &Player, was_cut_off: bool) -> Result<(), AutosaveError> {
        self.follow(player);
        if let Some(bookmark) = player.bookmark() {
            self.save(bookmark);
        }
        self.flushed().await;
        finish(self.saving.take(), self.saver.writer.take().filter(|_| !was_cut_off)).await
    }
}

/// Waits for the last save to a file, then releases the file's lock.
async fn finish(
    saving: Option<Task<SaveResult>>,
    writer: Option<Arc<Mutex<WorldWriter>>>,
) -> Result<(), AutosaveError> {
    let outcome = match saving {
        Some(saving) => saving.wait().await.outcome,
        None => Ok(()),
    };
    if let Some(writer) = writer {
        writer.lock().await.close();
    }
    outcome
}

/// Updates `scenes` from the bookmark, and writes them. A world missing from the bookmark keeps its old scene.
async fn write(
    mut bookmark: Bookmark,
    scenes: &mut Vec<Arc<Scene>>,
    file: Option<&Mutex<WorldWriter>>,
    kind: Kind,
) -> Result<(), AutosaveError> {
    let is_whole = bookmark.drop_large_worlds();
    let fresh = bookmark.into_scenes().await.map_err(|error| match error {
        WorldError::NoRoom { .. } => AutosaveError::NoRoom,
        other => AutosaveError::World(other),
    })?;
    scenes.retain(|old| fresh.iter().all(|new| new.setup.rule.is_3d() != old.setup.rule.is_3d()));
    scenes.splice(..0, fresh);
    let text = Deck::text_of(scenes.iter().map(Arc::as_ref));
    let mut file = file.ok_or(StorageError::NoFolder)?.lock().await;
    // A cancelled save stops at this await.
    platform::yield_now().await;
    file.save(&text, kind)?;
    if is_whole { Ok(()) } else { Err(AutosaveError::TooLarge) }
}
