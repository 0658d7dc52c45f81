//! Keeps where the player is, on another thread: in memory for a lost GPU, and on the shelf for a crash.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::shelf::{self, Leftover, Slot};
use crate::analysis::{Halt, Monitor};
use crate::player::{Bookmark, Command, Job, Notice, Place, Player};
use crate::scene::Scene;

/// How soon a change to a world is saved, and how soon the mere passing of time is.
const AFTER_CHANGE: Duration = Duration::from_millis(1500);
const AFTER_TIME: Duration = Duration::from_secs(10);
/// It rests this many times as long as a save took.
const REST: u32 = 10;
const JOB_POLL: Duration = Duration::from_millis(100);
const TOO_LARGE: &str = "this world is too large to be saved as you go: Ctrl+S saves it";

/// The scenes, why they are not on the shelf if they are not, and how long it all took.
type Saved = (Vec<Arc<Scene>>, Result<(), String>, Duration);

pub struct Autosave {
    /// What to go on from if the GPU is lost.
    pub latest: Vec<Arc<Scene>>,
    /// What [`Command::Resume`] opens.
    pub earlier: Option<Vec<Arc<Scene>>>,
    slot: Option<Arc<Mutex<Slot>>>,
    browsing: Job<(Option<Leftover>, Vec<String>)>,
    saving: Job<Saved>,
    saved: Option<(Place, Instant)>,
    due: Option<Instant>,
    /// It is told once, and not at every attempt.
    problem: Option<String>,
}

fn fresh_slot() -> Option<Arc<Mutex<Slot>>> {
    shelf::folder().map(|folder| Mutex::new(Slot::new(&folder)).into())
}

impl Autosave {
    pub fn new(first: Arc<Scene>) -> Self {
        let mut browsing = Job::default();
        browsing.start(|_| {
            let mut problems = Vec::new();
            let browse =
                |folder: std::path::PathBuf| shelf::browse(&folder, |it| problems.push(it));
            Ok((shelf::folder().and_then(browse), problems))
        });

        Self {
            latest: vec![first],
            earlier: None,
            slot: fresh_slot(),
            browsing,
            saving: Job::default(),
            saved: None,
            due: None,
            problem: None,
        }
    }

    /// To be called whenever anything may have changed.
    pub fn stir(&mut self, now: Instant) {
        self.due.get_or_insert(now + AFTER_CHANGE);
    }

    /// When to call [`Self::keep_up`] again.
    pub fn next_turn(&self, now: Instant) -> Option<Instant> {
        let has_job = self.browsing.is_running() || self.saving.is_running();
        if has_job { Some(now + JOB_POLL) } else { self.due }
    }

    /// Answers what to tell the user.
    pub fn keep_up(&mut self, player: &Player, now: Instant) -> Vec<Notice> {
        let mut notices = Vec::new();
        if let Some(Ok((leftover, problems))) = self.browsing.take() {
            notices.extend(problems.into_iter().map(Notice::from));
            if leftover.as_ref().is_some_and(|leftover| leftover.was_cut_off) {
                let notice = Notice::from(
                    "the last window did not close as it should, but its world was kept",
                );
                notices.push(notice.offering("Resume", Command::Resume));
            }
            self.earlier = leftover.map(|leftover| leftover.scenes);
        }
        // A failure of the GPU is dealt with where the player meets it.
        if let Some(Ok((scenes, outcome, took))) = self.saving.take() {
            self.latest = scenes;
            self.due = self.due.max(Some(now + REST * took));
            if outcome.clone().err() != self.problem {
                self.problem = outcome.err();
                notices.extend(self.problem.clone().map(Notice::from));
            }
        }
        if !self.saving.is_running() && self.due.take_if(|due| *due <= now).is_some() {
            self.begin(player, now);
        }
        notices
    }

    fn begin(&mut self, player: &Player, now: Instant) {
        let Some(bookmark) = player.bookmark() else { return self.stir(now) };
        match &self.saved {
            Some((place, _)) if *place == bookmark.place => {}
            Some((place, then))
                if place.chapters == bookmark.place.chapters && now < *then + AFTER_TIME =>
            {
                self.stir(now);
            }
            _ => {
                self.saved = Some((bookmark.place.clone(), now));
                let job = self.job(bookmark);
                self.saving.start(job);
            }
        }
    }

    fn job(&self, bookmark: Bookmark) -> impl FnOnce(&Monitor) -> Result<Saved, Halt> + use<> {
        let (slot, before) = (self.slot.clone(), self.latest.clone());
        move |monitor| {
            let (started, is_whole) = (Instant::now(), bookmark.is_whole());
            let mut scenes = bookmark.into_scenes(monitor)?;
            // A world that the bookmark lacks stays as it was.
            for old in before {
                if scenes.iter().all(|new| new.setup.rule.is_3d() != old.setup.rule.is_3d()) {
                    scenes.push(old);
                }
            }
            let save = |slot: Arc<Mutex<Slot>>| {
                slot.lock().unwrap_or_else(PoisonError::into_inner).save(&scenes)
            };
            let outcome = slot.map_or(Err("there is no home folder".into()), save);
            let outcome =
                outcome.map_err(|cause| format!("the world is not being saved as you go: {cause}"));
            let outcome = outcome.and(if is_whole { Ok(()) } else { Err(TOO_LARGE.into()) });
            Ok((scenes, outcome, started.elapsed()))
        }
    }

    /// Leaves what has been saved to be resumed later, and goes on from `fresh` in another slot.
    pub fn start_afresh(&mut self, fresh: Arc<Scene>) {
        self.earlier = Some(std::mem::replace(&mut self.latest, vec![fresh]));
        self.saving = Job::default();
        self.saved = None;
        self.slot = fresh_slot();
    }

    /// Saves for the last time. This waits for the GPU.
    pub fn close(mut self, player: &Player, was_cut_off: bool) -> Result<(), String> {
        self.saving = Job::default();
        let saved = player.bookmark().map(|bookmark| self.job(bookmark)(&Monitor::new()));
        if let Some(slot) = &self.slot
            && !was_cut_off
        {
            slot.lock().unwrap_or_else(PoisonError::into_inner).close();
        }
        saved
            .transpose()
            .map_err(|halt| format!("the world was not saved: {halt}"))?
            .map_or(Ok(()), |it| it.1)
    }
}
