//! Keeps where the player is: in memory for a lost GPU, and among the saved worlds for later.

use std::sync::Arc;
use std::time::Duration;

use async_lock::{Mutex, RwLock};
use web_time::Instant;

use super::keeping::{Change, WorldSaver};
use super::saved_worlds::{self, Kind, SavedWorld, Writer};
use super::storage::StorageError;
use crate::platform::{self, Task, Tasks};
use crate::player::{Bookmark, BookmarkKey, Notice, Player, WindowCommand};
use crate::scene::{Deck, Scene};
use crate::words::{Message, Worded, message};
use crate::world::WorldError;

/// How soon a change to a world is saved, and how soon the mere passing of time is. A page gets no
/// last save before it is reloaded.
const AFTER_CHANGE: Duration =
    Duration::from_millis(if platform::HOST.warns_before_closing { 1500 } else { 200 });
const AFTER_TIME: Duration = Duration::from_secs(10);
/// While only time passes, it rests this many times as long as a save took.
const REST: u32 = 10;

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum AutosaveError {
    NoRoom,
    TooLarge,
    Storage(#[from] StorageError),
    World(WorldError),
}

impl Worded for AutosaveError {
    fn message(&self) -> Message {
        match self {
            Self::NoRoom => message!("autosave-no-room"),
            Self::TooLarge => message!("autosave-too-large"),
            Self::Storage(cause) => message!("autosave-failed", cause),
            Self::World(cause) => message!("world-not-saved", cause),
        }
    }
}

/// What a save has to give the window, and why it is not whole or not on disk, if so.
struct Saved {
    scenes: Vec<Arc<Scene>>,
    took: Duration,
    outcome: Result<(), AutosaveError>,
}

pub struct Autosave {
    /// What to go on from if the GPU is lost.
    pub latest: Vec<Arc<Scene>>,
    /// What [`WindowCommand::Resume`] opens.
    pub earlier: Option<SavedWorld>,
    pub keeping: WorldSaver,
    /// The slide and the step at which the last save was begun.
    pub saved_place: Option<(usize, usize)>,
    browsing: Option<Task<(Option<SavedWorld>, Vec<StorageError>)>>,
    /// The world as its last change left it, until that is saved. Another world may take its place before then.
    unsaved: Option<Bookmark>,
    /// The last saves of worlds that have been left. Each holds a read lock until it is done.
    leaving: Tasks<Result<(), AutosaveError>>,
    leaving_lock: Arc<RwLock<()>>,
    saving: Option<Task<Saved>>,
    /// Whether the save under way is only a periodic one, which a save of an edit may cancel.
    is_routine: bool,
    /// What was last saved, and when the passing of time next calls for a save.
    saved: Option<(BookmarkKey, Instant)>,
    due: Option<Instant>,
    /// The last that was told, so that it is not told at every attempt.
    problem: Option<Notice>,
}

impl Autosave {
    pub fn new(first: Arc<Scene>) -> Self {
        // A page has no command that resumes, and is never told that it is being closed.
        let browsing = platform::HOST.warns_before_closing.then(|| {
            Task::spawn(async |_| {
                let (mut problems, folder) = (Vec::new(), saved_worlds::folder().ok());
                (
                    folder.and_then(|it| saved_worlds::leftover(&it, |it| problems.push(it))),
                    problems,
                )
            })
        });
        Self {
            latest: vec![first],
            earlier: None,
            keeping: WorldSaver::default(),
            saved_place: None,
            browsing,
            unsaved: None,
            leaving: Tasks::default(),
            leaving_lock: Arc::default(),
            saving: None,
            is_routine: false,
            saved: None,
            due: None,
            problem: None,
        }
    }

    /// To be called whenever anything may have changed.
    pub fn schedule(&mut self, now: Instant) {
        self.due.get_or_insert(now + AFTER_CHANGE);
    }

    /// When the next save may begin, unless it has to wait for one that is under way.
    pub fn due(&self) -> Option<Instant> {
        self.due.filter(|_| self.saving.is_none() || self.is_routine)
    }

    /// Begins a save if one is due, and returns what to tell the user.
    pub fn keep_up(&mut self, player: &Player, now: Instant) -> Vec<Notice> {
        let mut notices = Vec::new();
        if let Some((leftover, problems)) = Task::take_ended(&mut self.browsing) {
            notices.extend(problems.into_iter().map(Notice::of_error));
            if leftover.as_ref().is_some_and(|leftover| leftover.was_cut_off) {
                let notice = Notice::from(message!("window-cut-off"));
                notices.push(notice.offering(message!("resume"), WindowCommand::Resume));
            }
            self.earlier = leftover;
        }
        self.follow(player);
        let failures = self.leaving.take_ended().into_iter().filter_map(Result::err);
        let failures =
            failures.filter(|it| !matches!(it, AutosaveError::World(_))).map(Notice::of_error);
        notices.extend(failures.filter(|it| self.problem.as_ref() != Some(it)));
        if let Some(Saved { scenes, took, outcome }) = Task::take_ended(&mut self.saving) {
            self.latest = scenes;
            if let Some((_, next)) = &mut self.saved {
                *next = (*next).max(now + REST * took);
            }
            // A failure of the GPU is dealt with where the player meets it.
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

    /// Keeps each change until it is saved, and turns to another file when the world needs one.
    pub fn follow(&mut self, player: &Player) {
        let Some(change) = player.provenance().and_then(|it| self.keeping.look_at(it)) else {
            return;
        };
        if let Change::To(file) = change {
            if let Some(bookmark) =
                self.unsaved.take().filter(|_| self.keeping.kind() > Kind::Given)
            {
                self.save(bookmark);
            }
            let (saving, writer) = (self.saving.take(), self.keeping.turn_to(file));
            let guard = self.leaving_lock.try_read_arc();
            self.leaving.push(Task::spawn(async move |_| {
                let _guard = guard;
                finish(saving, writer).await
            }));
            self.saved = None;
        }
        self.unsaved = player.bookmark();
    }

    /// Ends once the worlds that have been left so far can be read back.
    pub fn flushed(&self) -> impl Future<Output = ()> + Send + use<> {
        let lock = self.leaving_lock.clone();
        async move { drop(lock.write().await) }
    }

    fn begin(&mut self, player: &Player, now: Instant) {
        let Some(bookmark) = player.bookmark() else { return self.schedule(now) };
        let is_routine = self.saved.as_ref().is_some_and(|(it, _)| {
            it.chapters == bookmark.key.chapters
                && (platform::HOST.warns_before_closing || !it.is_outdated_by(&bookmark.key))
        });
        match &self.saved {
            Some((saved, _)) if *saved == bookmark.key => {}
            Some((_, next)) if is_routine && (now < *next || self.saving.is_some()) => {
                self.schedule(now)
            }
            _ => {
                (self.is_routine, self.saved_place) =
                    (is_routine, Some((player.slides.place, player.slides.step)));
                self.saved = Some((bookmark.key.clone(), now + AFTER_TIME));
                self.save(bookmark);
            }
        }
    }

    fn save(&mut self, bookmark: Bookmark) {
        let (writer, kind, mut scenes) =
            (self.keeping.writer.clone(), self.keeping.kind(), self.latest.clone());
        self.unsaved = None;
        // The one that gives way is dropped first, so that it cannot land after this.
        self.saving = None;
        self.saving = Some(Task::spawn(async move |_| {
            let started = Instant::now();
            let outcome = write(bookmark, &mut scenes, writer.as_deref(), kind).await;
            Saved { scenes, took: started.elapsed(), outcome }
        }));
    }

    /// Leaves what has been saved to be resumed later, and goes on from `fresh` in another file.
    pub fn start_afresh(&mut self, fresh: Arc<Scene>) {
        let scenes = std::mem::replace(&mut self.latest, vec![fresh]);
        self.earlier =
            self.keeping.file.clone().map(|file| SavedWorld { file, scenes, was_cut_off: false });
        (self.saving, self.saved, self.unsaved, self.keeping) = Default::default();
    }

    /// Saves for the last time.
    pub async fn close(&mut self, player: &Player, was_cut_off: bool) -> Result<(), AutosaveError> {
        self.follow(player);
        if let Some(bookmark) = player.bookmark() {
            self.save(bookmark);
        }
        self.flushed().await;
        finish(self.saving.take(), self.keeping.writer.take().filter(|_| !was_cut_off)).await
    }
}

/// Waits for the last save to a file, and lets go of that.
async fn finish(
    saving: Option<Task<Saved>>,
    writer: Option<Arc<Mutex<Writer>>>,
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

/// Brings `scenes` up to date with the bookmark, and writes them. A world that it lacks stays as it was.
async fn write(
    mut bookmark: Bookmark,
    scenes: &mut Vec<Arc<Scene>>,
    file: Option<&Mutex<Writer>>,
    kind: Kind,
) -> Result<(), AutosaveError> {
    let is_whole = bookmark.lighten();
    let fresh = bookmark.into_scenes().await.map_err(|error| match error {
        WorldError::NoRoom { .. } => AutosaveError::NoRoom,
        other => AutosaveError::World(other),
    })?;
    scenes.retain(|old| fresh.iter().all(|new| new.setup.rule.is_3d() != old.setup.rule.is_3d()));
    scenes.splice(..0, fresh);
    let text = Deck::text_of(scenes.iter().map(Arc::as_ref));
    let mut file = file.ok_or(StorageError::NoFolder)?.lock().await;
    // A save that has given way ends here.
    platform::yield_now().await;
    file.save(&text, kind)?;
    if is_whole { Ok(()) } else { Err(AutosaveError::TooLarge) }
}
