//! One open world, and the queue of edits, steps and tasks that wait for it.

use std::collections::VecDeque;

use async_channel::{Receiver, Sender};
use glam::IVec3;

use super::history::{Framed, WorldHistory};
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
    /// If it `joins` the change before it, the two are undone together.
    Edit {
        edit: Edit,
        joins: bool,
    },
    /// By so many generations.
    Step(u64),
    Loan(Purpose, Sender<Loan>),
}

/// What a change may have to tell the user.
type Changed = Result<Option<Notice>, WorldError>;

pub struct OpenWorld {
    pub status: Status,
    pub statistics: Statistics,
    /// While the world is lent, this holds only the generation to show.
    history: WorldHistory,
    /// Why it is lent, and the way by which it comes back.
    lent: Option<(Purpose, Receiver<WorldHistory>)>,
    queue: VecDeque<Queued>,
    pub changes: Tasks<Changed>,
    /// The generation that the views last read. A newer sample waits in `held`, so that the
    /// counters do not run ahead of the picture.
    pub pictured: u64,
    held: Option<Sample>,
    /// Where the preset that is being opened is to pause.
    pub peak: Option<u64>,
    /// When it was last rewound to find what had changed lately.
    pub rewound_at: Option<(Chapter, u64)>,
    /// The generation at which it began to catch up.
    replay_start: Option<u64>,
    caveat: Option<Message>,
}

impl OpenWorld {
    /// It has no timeline until it is given one.
    pub fn awaiting(setup: &Setup) -> Self {
        Self {
            status: Status::awaiting(setup),
            statistics: Statistics::default(),
            history: WorldHistory::default(),
            lent: None,
            queue: VecDeque::new(),
            changes: Tasks::default(),
            pictured: 0,
            held: None,
            peak: None,
            rewound_at: None,
            replay_start: None,
            caveat: None,
        }
    }

    /// Takes up a timeline that is ready to run, and drops all that was queued. It must not be lent.
    pub fn adopt(&mut self, timeline: Timeline, measurement: Measurement) {
        self.status.generation = timeline.now().generation;
        self.status.measurement = measurement;
        (self.held, self.replay_start) = (None, None);
        self.queue.clear();
        self.history.push_ready(timeline, Framed::Afresh);
        self.take_newness();
        self.status.describe(&self.history);
    }

    /// There is none while it is lent.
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

    /// Has it go so many generations further before it is shown again.
    pub fn owe(&mut self, generations: u64) {
        self.history.goal = self.history.destination().saturating_add(generations);
    }

    /// The tasks that are waiting for the world with such a purpose get [`WorldError::Closed`].
    pub fn refuse_loans(&mut self, is_refused: impl Fn(Purpose) -> bool) {
        self.queue.retain(|it| !matches!(it, Queued::Loan(purpose, _) if is_refused(*purpose)));
    }

    pub fn reserve(&mut self, purpose: Purpose) -> Reservation {
        self.queue.pop_back_if(|last| matches!(last, Queued::Loan(it, _) if purpose.replaces(*it)));
        if !purpose.needs_the_present() && (self.is_catching_up() || self.is_lent()) {
            self.refuse_loans(|it| it == Purpose::Explore);
        }
        let (lender, reservation) = async_channel::bounded(1);
        self.queue.push_back(Queued::Loan(purpose, lender));
        Reservation(reservation)
    }

    /// Runs `change` in a task, when its turn comes.
    pub fn change(
        &mut self,
        purpose: Purpose,
        change: impl AsyncFnOnce(&mut WorldHistory) -> Changed + Send + 'static,
    ) {
        let reservation = self.reserve(purpose);
        self.changes
            .push(Task::spawn(async move |_| change(&mut *reservation.wait().await?).await));
    }

    /// The same for a task whose value the caller takes.
    pub fn read<T: Send + 'static>(
        &mut self,
        purpose: Purpose,
        read: impl AsyncFnOnce(&Timeline) -> Result<T, WorldError> + Send + 'static,
    ) -> Task<Result<T, WorldError>> {
        let reservation = self.reserve(purpose);
        Task::spawn(async move |_| read(reservation.wait().await?.timeline()?).await)
    }

    pub fn seek(&mut self, generation: u64) {
        self.change(Purpose::Seek(generation), async move |history| {
            history.seek(generation).await.map(|()| None)
        });
    }

    /// Flips a cell in a second world, or ends that.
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

    /// The generation that it is at, or on its way to.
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

    /// Whether a task is waiting for its cells, which it gets even if the world is out of view.
    pub fn has_readers(&self) -> bool {
        self.purposes()
            .any(|purpose| matches!(purpose, Purpose::Read | Purpose::Explore | Purpose::Save))
    }

    pub fn is_catching_up(&self) -> bool {
        self.history.is_catching_up()
    }

    /// Whether an update would get on with its queue, or with catching up.
    pub fn has_work(&self) -> bool {
        !self.is_lent() && (self.is_catching_up() || !self.queue.is_empty())
    }

    pub fn is_working(&self) -> bool {
        self.is_lent() || self.has_work() || !self.changes.is_empty()
    }

    pub fn replay(&self) -> Option<Replay> {
        let reached = self.timeline().filter(|_| self.is_catching_up())?.now().generation;
        Some(Replay {
            first: self.replay_start.unwrap_or(reached),
            reached,
            goal: self.history.goal,
        })
    }

    pub fn stop_catching_up(&mut self) {
        self.refuse_loans(|it| matches!(it, Purpose::Seek(_)));
        self.history.goal = 0;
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
                (Queued::Step(generations), Some(_)) => self.owe(generations),
                (_, None) => {}
            }
        }
        Ok(())
    }

    /// If the task has been dropped, so is the loan, and the world comes straight back.
    fn lend(&mut self, purpose: Purpose, lender: &Sender<Loan>) {
        let ((home, back), history) =
            (async_channel::bounded(1), std::mem::take(&mut self.history));
        self.history.goal = history.destination();
        self.lent = Some((purpose, back));
        _ = lender.try_send(Loan { history, home });
    }

    /// Returns whether it has just come back from a task.
    pub fn take_back(&mut self) -> bool {
        let Some(history) = self.lent.as_ref().and_then(|(_, back)| back.try_recv().ok()) else {
            return self.history.is_new;
        };
        (self.history, self.lent, self.replay_start) = (history, None, None);
        // A sample is not taken twice, so one that is still of the present has to stay.
        let present = self.timeline().map(|it| (it.chapter(), it.now().generation));
        self.held.take_if(|held| Some((held.chapter, held.generation)) != present);
        self.status.describe(&self.history);
        true
    }

    /// Whether the cameras have yet to be pointed at this timeline.
    pub fn take_newness(&mut self) -> bool {
        std::mem::take(&mut self.history.is_new)
    }

    /// Continues catching up, or else towards `due` more generations. It returns how many it made.
    pub fn advance(&mut self, work: &mut Work, due: u64) -> Result<u64, WorldError> {
        let WorldHistory { present: Some(timeline), goal, .. } = &mut self.history else {
            return Ok(0);
        };
        let from = timeline.now().generation;
        self.replay_start = (from < *goal).then(|| self.replay_start.unwrap_or(from));
        let to = if from < *goal { *goal } else { from.saturating_add(due) };
        if to > from {
            // The detector steps the timeline, since it chooses the generations to stop and count at.
            self.statistics
                .detector
                .advance_and_sample(work, timeline, to)
                .inspect_err(|_| *goal = 0)?;
        }
        Ok(timeline.now().generation - from)
    }

    /// Continues measuring the present, and returns whether that is done.
    pub fn measure(&mut self, work: &mut Work) -> bool {
        self.history.present.as_ref().is_some_and(|it| self.statistics.detector.sample(work, it))
    }

    /// The timeline's caveat, when that is new.
    pub fn take_caveat(&mut self) -> Option<Message> {
        let caveat = self.timeline()?.caveat();
        let before = std::mem::replace(&mut self.caveat, caveat.clone());
        caveat.filter(|_| self.caveat != before)
    }

    /// The first generation that may have become different since the last call.
    pub fn take_revision(&mut self) -> Option<u64> {
        let timeline = self.history.present.as_mut()?;
        let generation = timeline.take_revision()?;
        self.statistics.revise(timeline.last_chapter(), generation);
        Some(generation)
    }

    /// Takes in the measurements that have arrived, and returns whether any had.
    pub fn collect_samples(&mut self) -> bool {
        let mut latest = None;
        for sample in self.held.take().into_iter().chain(self.statistics.collect()) {
            // While it catches up, the counters are what shows how far it has got.
            let is_shown = sample.generation <= self.pictured || self.is_catching_up();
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
        self.status.describe(&self.history);
        latest.is_some()
    }

    /// How the world has settled, when that has just been found.
    pub fn check_settling(&mut self) -> Result<Option<Settled>, WorldError> {
        self.history.present.as_ref().map_or(Ok(None), |it| self.statistics.check_settling(it))
    }
}
