//! A world and its past.
//!
//! A setup gives the same cells on every adapter, so the past need not be stored. Any generation can be rebuilt from a
//! checkpoint, by replaying the steps and the logged changes since.
//!
//! ```text
//!   start      edit        rule          edit
//!     ◆─────────┴──◆────────┴─────◆───────┴─◆───◆───●  present      ◆ checkpoint
//! ```
//!
//! "The world at generation g" always means after every change that was made at g.

mod butterfly;
mod capture;
mod changes;
mod checkpoints;
mod editing;
mod jumping;
mod opening;
mod past;
mod race;
mod reading;
mod recent;
mod signals;
mod since_slide;
#[cfg(test)]
mod tests;
mod undo;
mod visit;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use async_lock::RwLockReadGuardArc;

pub use butterfly::Butterfly;
pub use capture::{Capture, MOST_CELLS};
pub use changes::{Changes, INTERVAL};
use checkpoints::SPACING;
use jumping::Jumps;
pub use opening::Cache;
use past::{Change, LogEntry, replay};
pub use past::{Chapter, Past};

pub use recent::RecentGenerations;
pub use signals::Signals;
pub use since_slide::LogPosition;
pub use undo::{SuspendedTimeline, Undone};

use crate::gpu::{Gpu, Work};
use crate::pattern::Region;
use crate::platform::Progress;
use crate::scene::{Setup, Tracking};
use crate::words::message;
use crate::world::{Block, Cells, World, WorldError};

pub struct Timeline {
    past: Past,
    world: World,
    /// How many entries of the log are in the past. After a rewind, the rest happen again in turn.
    applied: usize,
    /// The number of log entries inherited from a restart, which count as part of the start and cannot be undone.
    inherited: usize,
    /// The cells that this generation's edits overwrote, by log index, kept for a quick undo.
    overwritten: HashMap<usize, Vec<Block>>,
    era: u64,
    /// The first generation that may have changed since the last call of [`Self::take_revision`].
    revised: Option<u64>,
    changes: Option<Changes>,
    butterfly: Option<Box<Butterfly>>,
    signals: Option<Box<Signals>>,
    jumps: Jumps,
    /// The number of generations before the present that the views read. A jump does not skip those.
    pub lead: u64,
    /// The box of cells that the scene's camera is fitted to, if that is not the box of the present cells.
    pub framed_cells: Option<Region>,
    /// A timeline made by [`Past::revisit`] holds this lock, so others can wait for its memory.
    _visit: Option<RwLockReadGuardArc<()>>,
}

/// Identifies one state of one timeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    /// This id changes whenever the world is restored, undone or converted. While it stays the
    /// same, the generation only rises and the board keeps its size.
    pub era: u64,
    pub generation: u64,
    applied: usize,
}

/// Cells of the past that a replay can begin from.
#[derive(Clone, Copy)]
struct ReplayStart<'a> {
    cells: &'a Cells,
    generation: u64,
    applied: usize,
}

fn unique_id() -> u64 {
    static TAKEN: AtomicU64 = AtomicU64::new(0);
    TAKEN.fetch_add(1, Ordering::Relaxed)
}

/// The first multiple of `step` after `generation`.
pub fn next_multiple(generation: u64, step: u64) -> u64 {
    (generation / step + 1).saturating_mul(step)
}

impl Timeline {
    pub async fn new(gpu: &Gpu, setup: Setup) -> Result<Self, WorldError> {
        Ok(Self::starting(World::create(gpu, &setup).await?, setup))
    }

    /// The timeline of a world that has just been created from `setup`.
    pub fn starting(world: World, setup: Setup) -> Self {
        Self::resuming(Past::of(&world, setup), world, 0)
    }

    /// Runs to generation `goal` and prepares it for drawing. If the future is dropped, the timeline is left valid at
    /// some generation on the way.
    pub async fn reach(&mut self, goal: u64) -> Result<(), WorldError> {
        self.reach_within(goal, self.world.generation()..goal, &Progress::default()).await
    }

    /// Like [`Self::reach`], and reports progress through `span`, which may go on beyond `goal`.
    async fn reach_within(
        &mut self,
        goal: u64,
        span: Range<u64>,
        progress: &Progress,
    ) -> Result<(), WorldError> {
        let gpu = self.world.gpu.clone();
        let slice = |work: &mut Work| {
            progress.set(self.progress() - span.start, span.end.saturating_sub(span.start));
            Ok(self.advance(work, goal)? && self.prepare(work)?)
        };
        gpu.try_run_until_done(slice).await
    }

    fn resuming(past: Past, world: World, applied: usize) -> Self {
        Self {
            jumps: Jumps::new(&past.gpu, &past.setup),
            lead: 0,
            past,
            world,
            applied,
            inherited: 0,
            overwritten: HashMap::new(),
            era: unique_id(),
            revised: Some(0),
            changes: None,
            butterfly: None,
            signals: None,
            framed_cells: None,
            _visit: None,
        }
    }

    /// A new timeline at the start, with whatever was drawn before the first step. It keeps the present rule, size and
    /// edges, provided that the starting cells suit them.
    pub async fn restarted(&self) -> Result<Self, WorldError> {
        let (world, current) = (&self.world, self.present_setup());
        let Setup { rule, size, edges, .. } = current;
        let is_same_board = (size, edges) == (self.past.setup.size, self.past.setup.edges);
        let fits = |seeded| is_same_board || edges.extent(world.board()).contains(seeded);
        let suits = current.soup().is_some()
            || rule.states() >= self.past.setup.rule.states() && current.seeded().is_none_or(fits);
        let mut fresh =
            Self::new(&world.gpu, if suits { current } else { self.past.setup.clone() }).await?;
        let drawn =
            self.past.log.iter().take_while(|entry| entry.generation == self.past.first_generation);
        let redraw = |work: &mut Work| {
            for entry in drawn.clone() {
                if let Change::Edit(edit) = &entry.change {
                    fresh.edit(work, edit.clone(), false)?;
                }
            }
            Ok::<_, WorldError>(true)
        };
        world.gpu.try_run_until_done(redraw).await?;
        (fresh.inherited, fresh.past.world_id) = (fresh.applied, self.past.world_id);
        Ok(fresh)
    }

    pub fn setup(&self) -> &Setup {
        &self.past.setup
    }

    /// The timeline's start, with the present rule, size and edges.
    pub fn present_setup(&self) -> Setup {
        let (world, start) = (&self.world, self.past.setup.start.clone());
        Setup { rule: world.rule(), size: world.board().size, edges: world.edges(), start }
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn first_generation(&self) -> u64 {
        self.past.first_generation
    }

    /// Whether the world is a soup that nobody has drawn on.
    pub fn is_plain_soup(&self) -> bool {
        self.past.setup.soup().is_some() && !self.is_drawn_on()
    }

    pub fn is_drawn_on(&self) -> bool {
        self.past.log.iter().any(|entry| matches!(entry.change, Change::Edit(_)))
    }

    /// See [`Past::world_id`].
    pub fn world_id(&self) -> u64 {
        self.past.world_id
    }

    pub fn now(&self) -> Moment {
        Moment { era: self.era, generation: self.world.generation(), applied: self.applied }
    }

    pub fn chapter(&self) -> Chapter {
        self.past.chapter_after(self.applied)
    }

    /// The chapter after the last log entry, which identifies the whole log. After a rewind it may lie in the future.
    pub fn last_chapter(&self) -> Chapter {
        self.past.chapter_after(self.past.log.len())
    }

    pub fn past(&self) -> Past {
        self.past.clone()
    }

    /// The past, without the changes that a rewind has left in the future.
    pub fn past_without_future(&self) -> Past {
        let mut past = self.past();
        if let Some(next) = past.log.get(self.applied) {
            past.checkpoints.forget_after(next.generation, self.applied);
            past.log.truncate(self.applied);
        }
        past
    }

    /// Stops taking checkpoints, for a run that will never be rewound.
    pub fn drop_checkpoints(&mut self) {
        self.past.checkpoints = checkpoints::Checkpoints::default();
        self.past.checkpoints.is_closed = true;
    }

    pub fn into_world(self) -> World {
        self.world
    }

    /// The first generation that may have changed since the last call.
    pub fn take_revision(&mut self) -> Option<u64> {
        self.revised.take()
    }

    /// Jumps or steps towards the generation `goal` as far as `work` allows, and returns whether it is reached.
    pub fn advance(&mut self, work: &mut Work, goal: u64) -> Result<bool, WorldError> {
        Ok(self.jump_towards(work, goal)? && self.advance_towards(work, goal, goal)?)
    }

    /// Like [`Self::advance`], but only steps. The caller will go on to `horizon` before the world is drawn.
    pub fn advance_towards(
        &mut self,
        work: &mut Work,
        goal: u64,
        horizon: u64,
    ) -> Result<bool, WorldError> {
        loop {
            let (generation, applied) = (self.world.generation(), self.applied);
            let mut stop = goal;
            if generation < goal {
                self.world.make_spare()?;
                let first_check =
                    self.changes.as_ref().map_or(u64::MAX, |it| it.begin_before(horizon));
                if generation < first_check {
                    self.changes.iter_mut().for_each(Changes::abandon_check);
                    stop = stop.min(first_check).min(next_multiple(generation, SPACING));
                } else if self.check_changes(work)? {
                    stop = stop.min(next_multiple(generation, INTERVAL));
                } else {
                    return Ok(false);
                }
                if !self.keep_checkpoint(work) {
                    return Ok(false);
                }
            }
            let outcome = replay(&mut self.world, work, &self.past.log, &mut self.applied, stop);
            if self.world.generation() != generation {
                self.overwritten.clear();
            }
            if self.past.log[applied..self.applied].iter().any(LogEntry::is_conversion) {
                self.era = unique_id();
                self.forget_changes();
            }
            if !outcome? {
                return Ok(false);
            }
            if stop == goal {
                return Ok(true);
            }
        }
    }

    /// Continues with the checkpoint that is due, if any, and returns whether that is done.
    fn keep_checkpoint(&mut self, work: &mut Work) -> bool {
        let generation = self.world.generation();
        let last = self.past.checkpoints_before(generation, self.applied).last();
        // The views replay the generations before the last pass from a checkpoint.
        let follows_jump = self.lead > 1 && self.jumps.landed == Some(generation);
        let is_due = |last: ReplayStart| {
            last.generation < generation && (generation.is_multiple_of(SPACING) || follows_jump)
        };
        !last.is_none_or(is_due) || self.past.checkpoints.take(work, &self.world, self.applied)
    }

    /// Continues bringing the change tracking, the signals and the butterfly up to the present, and returns whether all are.
    /// If one fails, it is turned off.
    pub fn prepare(&mut self, work: &mut Work) -> Result<bool, WorldError> {
        let present = (&self.world, self.now());
        let is_caught_up = self.butterfly.as_mut().map_or(Ok(true), |it| it.keep_up(work, present));
        Ok(is_caught_up.inspect_err(|_| self.butterfly = None)?
            && self.find_signals(work).inspect_err(|_| self.signals = None)?
            && self.check_changes(work)?)
    }

    fn check_changes(&mut self, work: &mut Work) -> Result<bool, WorldError> {
        let has_room = self.has_room_to_track();
        self.changes.take_if(|it| it.tracking == Tracking::Lately && !has_room);
        let checked = self.changes.as_mut().map_or(Ok(true), |it| it.keep_up(work, &self.world));
        checked.inspect_err(|_| self.changes = None)
    }

    fn no_changes(&self, tracking: Tracking) -> Changes {
        let is_soup = self.setup().soup().is_some();
        Changes::new(&self.world, self.past.first_generation, tracking, is_soup)
    }

    /// Restarts change tracking after a conversion, since the tracked cells had another layout.
    fn forget_changes(&mut self) {
        self.changes = self.changes.take().map(|it| self.no_changes(it.tracking));
        self.changes.iter_mut().for_each(|it| it.first = self.world.generation());
    }

    /// Whether the two copies of the cells that tracking needs are a negligible part of the memory budget.
    pub fn has_room_to_track(&self) -> bool {
        self.world.cells().bytes() <= self.world.gpu.capacity.memory.0 / 24
    }

    /// Starts recording what has changed lately, from the present on.
    pub fn track_lately(&mut self) {
        self.changes = self.has_room_to_track().then(|| self.no_changes(Tracking::Lately));
    }

    pub fn changes(&self) -> Option<&Changes> {
        self.changes.as_ref()
    }

    /// Starts recording when each tile changes, which slows stepping. It rewinds about `recent`
    /// generations, so that those are recorded too as [`Self::advance`] replays them.
    pub async fn track_changes(
        &mut self,
        tracking: Tracking,
        recent: u64,
    ) -> Result<(), WorldError> {
        self.world.check_room(message!("feature-colouring"), 2)?;
        self.changes = Some(self.no_changes(tracking));
        let goal = self.world.generation().saturating_sub(recent).max(self.past.first_generation);
        self.seek(goal).await.inspect_err(|_| self.changes = None)
    }

    pub fn stop_tracking_changes(&mut self) {
        self.changes = None;
    }

    /// Applies the logged changes that belong to the present generation.
    pub async fn catch_up_with_log(&mut self) -> Result<(), WorldError> {
        let (gpu, generation) = (self.world.gpu.clone(), self.world.generation());
        gpu.try_run_until_done(|work| self.advance(work, generation)).await
    }

    /// Jumps to `goal` or an earlier generation, from which [`Self::advance`] reaches it.
    pub async fn seek(&mut self, goal: u64) -> Result<(), WorldError> {
        let (now, entries) = (self.world.generation(), self.past.log.len());
        if let Some(butterfly) = &mut self.butterfly {
            Box::pin(butterfly.twin.seek(goal)).await?;
        }
        // What is changing at the goal shows only over the generations before it.
        let lead = self.changes.as_ref().map_or(0, |it| it.lead(&self.world));
        let from = goal.saturating_sub(lead);
        if goal < now
            || self.past.checkpoint_for(entries, from).is_some_and(|it| it.generation > now)
        {
            let signals = self.signals.take().map(|it| (it.period, it.is_found));
            self.restore(entries, from).await?;
            if let Some((period, is_found)) = signals {
                self.follow_signals(period, is_found, self.world.generation()).await?;
            }
        }
        self.changes.iter_mut().for_each(|it| it.allow_skip(self.world.generation()..goal));
        self.catch_up_with_log().await
    }

    /// Restores a state from which the first `entries` of the log lead to `goal`.
    async fn restore(&mut self, entries: usize, goal: u64) -> Result<(), WorldError> {
        // Neither world has spare cells while there are both, so a rewind takes no more memory.
        self.world.drop_spare();
        let (world, applied) = self.past.restore(entries, goal).await?;
        if let Some(changes) = &mut self.changes {
            *changes = changes
                .until(&world, self.past.checkpoints_before(world.generation(), applied))
                .await?;
        }
        self.world = world;
        self.applied = applied;
        self.jumps.cancel();
        self.jumps.landed = None;
        self.era = unique_id();
        self.past.checkpoints.abandon_copy();
        self.overwritten.clear();
        Ok(())
    }

    /// Every state since the last conversion that a replay can start from, the present included.
    fn sources(&self) -> impl Iterator<Item = ReplayStart<'_>> {
        let log = &self.past.log[..self.applied];
        let present = (self.world.cells(), self.world.generation());
        let held = self.world.previous().into_iter().chain([present]).map(|(cells, generation)| {
            let applied = log.partition_point(|entry| entry.generation <= generation);
            ReplayStart { cells, generation, applied }
        });
        self.past.checkpoints_before(present.1, self.applied).chain(held)
    }
}
