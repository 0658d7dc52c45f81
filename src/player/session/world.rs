//! One open world, and the queue of edits, steps and tasks that wait for it.

use std::collections::VecDeque;

use async_channel::{Receiver, Sender};
use glam::IVec3;

use super::history::{CameraPolicy, WorldHistory};
use super::loan::{Loan, Reservation};
use super::{Purpose, Replay, Statistics, Status};
use crate::analysis::{Sample, Settled};
use crate::gpu::Work;
use crate::platform::{Task, Tasks};
use crate::player::Notice;
use crate::scene::Setup;
use crate::timeline::{Chapter, Timeline};
use crate::words::Message;
use crate::world::{Edit, Measurement, WorldError};

enum Queued {
    /// If `joins` is set, this edit and the change before it are undone together.
    Edit {
        edit: Edit,
        joins: bool,
    },
    /// Steps by this many generations.
    Step(u64),
    Loan(Purpose, Sender<Loan>),
}

/// The result of a change, with an optional notice for the user.
type ChangeResult = Result<Option<Notice>, WorldError>;

pub struct OpenWorld {
    pub status: Status,
    pub statistics: Statistics,
    /// While the world is lent, this holds only the generation to show.
    history: WorldHistory,
    /// While the world is lent: the loan's purpose, and the channel that returns the world.
    lent: Option<(Purpose, Receiver<WorldHistory>)>,
    queue: VecDeque<Queued>,
    pub changes: Tasks<ChangeResult>,
    /// The generation that the views last read. A newer sample waits in `held`, so that the
    /// counters do not run ahead of the picture.
    pub shown_generation: u64,
    held: Option<Sample>,
    /// The generation at which the preset that is being opened should pause.
    pub preset_stop: Option<u64>,
    /// The chapter and generation at which the world was last rewound to recompute its recent changes.
    pub rewound_at: Option<(Chapter, u64)>,
    /// The era and the period for which tracking signals has been asked for, until it has begun.
    pub signals_attempt: Option<(u64, Option<u64>)>,
    /// The generation at which the current catching up began.
    replay_start: Option<u64>,
    caveat: Option<Message>,
}

impl OpenWorld {
    /// Creates a placeholder, with no timeline yet.
    pub fn placeholder(setup: &Setup) -> Self {
        Self {
            status: Status::placeholder(setup),
            statistics: Statistics::default(),
            history: WorldHistory::default(),
            lent: None,
            queue: VecDeque::new(),
            changes: Tasks::default(),
            shown_generation: 0,
            held: None,
            preset_stop: None,
            rewound_at: None,
            signals_attempt: None,
            replay_start: None,
            caveat: None,
        }
    }

    /// Switches to a timeline that is ready to run, and clears the queue. The world must not be lent.
    pub fn adopt(&mut self, timeline: Timeline, measurement: Measurement) {
        self.status.generation = timeline.now().generation;
        self.status.measurement = measurement;
        (self.held, self.replay_start) = (None, None);
        self.queue.clear();
        self.history.push_ready(timeline, CameraPolicy::Reset);
        self.take_is_new();
        self.status.refresh(&self.history);
    }

    /// `None` while the world is lent, or has not been created yet.
    pub fn timeline(&self) -> Option<&Timeline> {
        self.history.present.as_ref()
    }

    pub fn timeline_mut(&mut self) -> Option<&mut Timeline> {
        self.history.present.as_mut()
    }

    pub fn has_been_made(&self) -> bool {
        self.timeline().is_some() || self.is_lent()
    }

    pub fn queue_edit(&mut self, edit: Edit, joins: bool) {
        self.queue.push_back(Queued::Edit { edit, joins });
    }

    pub fn queue_step(&mut self, generations: u64) {
        self.queue.push_back(Queued::Step(generations));
    }

    /// Makes the world run this many more generations before it is shown again.
    pub fn extend_goal(&mut self, generations: u64) {
        self.history.goal = self.history.destination().saturating_add(generations);
    }

    /// Cancels the queued loans whose purpose matches. Their tasks get [`WorldError::Closed`].
    pub fn cancel_queued_loans(&mut self, is_refused: impl Fn(Purpose) -> bool) {
        self.queue.retain(|it| !matches!(it, Queued::Loan(purpose, _) if is_refused(*purpose)));
    }

    pub fn reserve(&mut self, purpose: Purpose) -> Reservation {
        self.queue.pop_back_if(|last| matches!(last, Queued::Loan(it, _) if purpose.replaces(*it)));
        if !purpose.needs_the_present() && (self.is_catching_up() || self.is_lent()) {
            self.cancel_queued_loans(|it| it == Purpose::Explore);
        }
        let (lender, reservation) = async_channel::bounded(1);
        self.queue.push_back(Queued::Loan(purpose, lender));
        Reservation(reservation)
    }

    /// Runs `change` in a task, when its turn comes.
    pub fn change(
        &mut self,
        purpose: Purpose,
        change: impl AsyncFnOnce(&mut WorldHistory) -> ChangeResult + Send + 'static,
    ) {
        let reservation = self.reserve(purpose);
        self.changes
            .push(Task::spawn(async move |_| change(&mut reservation.wait().await?.history).await));
    }

    /// Runs `read` in a task when its turn comes, and returns the task.
    pub fn read<T: Send + 'static>(
        &mut self,
        purpose: Purpose,
        read: impl AsyncFnOnce(&Timeline) -> Result<T, WorldError> + Send + 'static,
    ) -> Task<Result<T, WorldError>> {
        let reservation = self.reserve(purpose);
        Task::spawn(async move |_| read(reservation.wait().await?.history.timeline()?).await)
    }

    pub fn seek(&mut self, generation: u64) {
        self.change(Purpose::Seek(generation), async move |history| {
            history.seek(generation).await.map(|()| None)
        });
    }

    /// Starts a butterfly, which is a copy of the world with `cell` flipped. `None` ends the butterfly.
    pub fn set_butterfly(&mut self, cell: Option<IVec3>) {
        self.change(Purpose::ChangeThePresent, async move |history| {
            history.timeline()?.end_butterfly();
            if let Some(cell) = cell {
                history.timeline()?.release_butterfly(cell).await?;
            }
            Ok(None)
        });
    }

    fn purposes(&self) -> impl DoubleEndedIterator<Item = Purpose> {
        let queued = self.queue.iter().filter_map(|queued| match queued {
            Queued::Loan(purpose, _) => Some(*purpose),
            _ => None,
        });
        self.lent.iter().map(|(purpose, _)| *purpose).chain(queued)
    }

    /// The generation that the world is at, or is stepping towards.
    pub fn destination(&self) -> u64 {
        let sought = |purpose| if let Purpose::Seek(goal) = purpose { Some(goal) } else { None };
        self.purposes().rev().find_map(sought).unwrap_or(self.history.destination())
    }

    pub fn is_lent(&self) -> bool {
        self.lent.is_some()
    }

    pub fn is_saving(&self) -> bool {
        self.purposes().any(|purpose| purpose == Purpose::Save)
    }

    /// Whether a task wants to read the cells. Such a task is served even while the world is hidden.
    pub fn has_readers(&self) -> bool {
        self.purposes()
            .any(|purpose| matches!(purpose, Purpose::Read | Purpose::Explore | Purpose::Save))
    }

    pub fn is_jumping(&self) -> bool {
        self.timeline().is_some_and(Timeline::is_jumping)
    }

    pub fn is_catching_up(&self) -> bool {
        self.history.is_catching_up()
    }

    /// Whether an update could serve the queue or continue catching up.
    pub fn has_work(&self) -> bool {
        !self.is_lent() && (self.is_catching_up() || !self.queue.is_empty())
    }

    pub fn is_working(&self) -> bool {
        self.is_lent() || self.has_work() || !self.changes.is_empty()
    }

    pub fn replay(&self) -> Option<Replay> {
        let reached = self.timeline().filter(|_| self.is_catching_up())?.progress();
        let first = self.replay_start.unwrap_or(reached);
        Some(Replay { first, reached, goal: self.history.goal })
    }

    pub fn stop_catching_up(&mut self) {
        self.cancel_queued_loans(|it| matches!(it, Purpose::Seek(_)));
        // A jump that is under way lands on the generation that it has reached.
        self.history.goal =
            self.timeline().map_or(0, Timeline::stopping_place).min(self.history.goal);
    }

    /// Works through the queue until something has to wait, or an edit is refused.
    pub fn serve_queue(&mut self, work: &mut Work) -> Result<(), WorldError> {
        self.queue.retain(|it| !matches!(it, Queued::Loan(_, lender) if lender.is_closed()));
        while !self.is_lent() {
            let is_behind = self.is_catching_up();
            let is_ready = |next: &mut Queued| match next {
                Queued::Edit { .. } => !is_behind,
                Queued::Step(_) => true,
                // A task's submissions must not overtake what has been recorded here.
                Queued::Loan(purpose, _) => {
                    work.is_empty() && !(is_behind && purpose.needs_the_present())
                }
            };
            let Some(next) = self.queue.pop_front_if(is_ready) else { break };
            match (next, &mut self.history.present) {
                (Queued::Loan(purpose, lender), _) => self.lend(purpose, &lender),
                (Queued::Edit { edit, joins }, Some(timeline)) => {
                    timeline.edit(work, edit, joins)?;
                    self.history.forget_future();
                }
                (Queued::Step(generations), Some(_)) => self.extend_goal(generations),
                (_, None) => {}
            }
        }
        Ok(())
    }

    /// If the task has been dropped, the loan is dropped too and the world comes straight back.
    fn lend(&mut self, purpose: Purpose, lender: &Sender<Loan>) {
        let ((home, back), history) =
            (async_channel::bounded(1), std::mem::take(&mut self.history));
        self.history.goal = history.destination();
        self.lent = Some((purpose, back));
        _ = lender.try_send(Loan { history, home });
    }

    /// Takes the world back from a finished task. Returns whether it came back, or the cameras need resetting.
    pub fn take_back(&mut self) -> bool {
        let Some(history) = self.lent.as_ref().and_then(|(_, back)| back.try_recv().ok()) else {
            return self.history.is_new;
        };
        (self.history, self.lent, self.replay_start) = (history, None, None);
        // No generation is sampled twice, so a held sample that is still current has to be kept.
        let present = self.timeline().map(|it| (it.chapter(), it.now().generation));
        self.held.take_if(|held| Some((held.chapter, held.generation)) != present);
        self.status.refresh(&self.history);
        true
    }

    /// Returns whether the cameras still need resetting for this timeline, and clears the flag.
    pub fn take_is_new(&mut self) -> bool {
        std::mem::take(&mut self.history.is_new)
    }

    /// Continues catching up, or else plays up to `due` more generations. Returns how many it played. At maximum speed,
    /// `flat_out_step` is the step size.
    pub fn advance(
        &mut self,
        work: &mut Work,
        due: u64,
        flat_out_step: Option<u64>,
    ) -> Result<u64, WorldError> {
        let WorldHistory { present: Some(timeline), goal, .. } = &mut self.history else {
            return Ok(0);
        };
        let from = timeline.now().generation;
        let played_to = from.saturating_add(due);
        let horizon =
            flat_out_step.map_or(played_to, |size| played_to.min(timeline.next_leap(size)));
        // A jump has no generations to show on the way, so the world plays by catching up.
        let leaps = from >= *goal && timeline.is_jumping();
        if leaps {
            *goal = horizon;
        }
        self.replay_start = (from < *goal).then(|| self.replay_start.unwrap_or(from));
        let [to, horizon] = if from < *goal { [*goal; 2] } else { [played_to, horizon] };
        let mut step = || {
            // The detector steps the timeline, since it chooses the generations to stop and count at.
            Ok(timeline.jump_towards(work, horizon)?
                && self.statistics.detector.advance_and_sample(work, timeline, to)?)
        };
        if to > from {
            step().inspect_err(|_: &WorldError| *goal = 0)?;
        }
        Ok(if leaps { horizon } else { timeline.now().generation } - from)
    }

    /// Continues measuring the current generation, and returns whether that is done.
    pub fn measure(&mut self, work: &mut Work) -> bool {
        self.history.present.as_ref().is_some_and(|it| self.statistics.detector.sample(work, it))
    }

    /// Returns the timeline's warning about its history, if that has changed since the last call.
    pub fn take_caveat(&mut self) -> Option<Message> {
        let caveat = self.timeline()?.caveat();
        let before = std::mem::replace(&mut self.caveat, caveat.clone());
        caveat.filter(|_| self.caveat != before)
    }

    /// Returns the first generation that may have changed since the last call.
    pub fn take_revision(&mut self) -> Option<u64> {
        let timeline = self.history.present.as_mut()?;
        let generation = timeline.take_revision()?;
        self.statistics.revise(timeline.last_chapter(), generation);
        Some(generation)
    }

    /// Collects the measurements that have arrived, and returns whether the counters changed.
    pub fn collect_samples(&mut self) -> bool {
        let mut latest = None;
        for sample in self.held.take().into_iter().chain(self.statistics.collect()) {
            // While the world catches up, only the counters show its progress.
            let is_shown = sample.generation <= self.shown_generation || self.is_catching_up();
            (latest, self.held) =
                if is_shown { (Some(sample), None) } else { (latest, Some(sample)) };
        }
        if let Some(sample) = latest {
            // While catching up, the old bounds are kept so that the camera ignores passing states.
            let bounds =
                if self.is_catching_up() { self.status.measurement } else { sample.measurement }
                    .bounds;
            self.status.generation = sample.generation;
            self.status.measurement = Measurement { bounds, ..sample.measurement };
        }
        // A replay can change the rule without a task, so the status is refreshed here too.
        self.status.refresh(&self.history);
        latest.is_some()
    }

    /// Returns how the world has settled, if that has just been confirmed.
    pub fn check_settling(&mut self) -> Result<Option<Settled>, WorldError> {
        self.history.present.as_ref().map_or(Ok(None), |it| self.statistics.check_settling(it))
    }
}
