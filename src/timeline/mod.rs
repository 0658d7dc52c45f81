//! A world and its past.
//!
//! A start gives the same cells on every adapter, so the past need not be stored: any of it is a
//! checkpoint, and a replay of the steps and logged changes since.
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
mod history;
mod past;
#[cfg(test)]
mod tests;
mod undo;

use std::collections::HashMap;

use std::sync::atomic::{AtomicU64, Ordering};

pub use butterfly::Butterfly;
pub use capture::Capture;
pub use changes::{Changes, INTERVAL};
use checkpoints::SPACING;
pub use history::History;
use past::{Change, Entry, replay};
pub use past::{Chapter, Past};
pub use undo::{Dormant, Undone};

use crate::gpu::{Gpu, GpuError, Work};
use crate::pattern::Edges;

use crate::scene::{Colouring, Scene, Setup};
use crate::world::{Block, Cells, World, WorldError};

pub struct Timeline {
    past: Past,
    world: World,
    /// How many entries of the log are in the past. After a rewind, the rest happen again in turn.
    applied: usize,
    /// How many were handed down by a restart, and so count as part of the start.
    inherited: usize,
    /// What the edits of the present generation covered, by their place in the log.
    covered: HashMap<usize, Vec<Block>>,
    era: u64,
    /// The first generation that may have become different since this was last asked for.
    revised: Option<u64>,
    changes: Option<Changes>,
    butterfly: Option<Box<Butterfly>>,
}

/// Tells one state of any timeline from every other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    /// Within an era time only moves forwards, and the world keeps its board.
    pub era: u64,
    pub generation: u64,
    applied: usize,
}

/// Cells of the past that a replay can begin from.
#[derive(Clone, Copy)]
struct Source<'a> {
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
    /// This waits for the GPU.
    pub fn new(gpu: &Gpu, setup: Setup) -> Result<Self, WorldError> {
        let world = World::create(gpu, &setup)?;
        Ok(Self::resuming(Past::of(&world, setup), world, 0))
    }

    /// The start of a scene, ready to be run to where that opens. This waits for the GPU.
    pub fn for_scene(gpu: &Gpu, scene: &Scene) -> Result<Self, WorldError> {
        let mut timeline = Self::new(gpu, scene.setup.clone())?;
        if scene.look.colouring != Colouring::Cells {
            timeline.track_changes(0)?;
        }
        if let Some(cell) = scene.butterfly {
            timeline.release_butterfly(cell)?;
        }
        Ok(timeline)
    }

    /// Runs to a generation and prepares it for drawing. `go_on` hears of each one on the way, and
    /// can end it. This waits for the GPU.
    pub fn reach<E: From<WorldError> + From<GpuError>>(
        &mut self,
        goal: u64,
        mut go_on: impl FnMut(u64) -> Result<(), E>,
    ) -> Result<(), E> {
        self.world.gpu.clone().try_finish(|work| {
            go_on(self.world.generation())?;
            Ok(self.advance(work, goal)? && self.prepare(work)?)
        })
    }

    fn resuming(past: Past, world: World, applied: usize) -> Self {
        Self {
            past,
            world,
            applied,
            inherited: 0,
            covered: HashMap::new(),
            era: unique_id(),
            revised: Some(0),
            changes: None,
            butterfly: None,
        }
    }

    /// The start again, with whatever was drawn before its first step. The present rule, size and
    /// edges stay, provided that the start suits them. This waits for the GPU.
    pub fn restarted(&self) -> Result<Self, WorldError> {
        let world = &self.world;
        let rule = world.rule();
        let size = world.board().size;
        let edges = world.edges();
        let current = Setup { rule, size, edges, start: self.past.setup.start.clone() };
        let is_same_board = (size, edges) == (self.past.setup.size, self.past.setup.edges);
        let fits = |seeded| is_same_board || edges == Edges::Grow || world.board().contains(seeded);
        let suits = current.soup().is_some()
            || rule.states >= self.past.setup.rule.states && current.seeded().is_none_or(fits);
        let mut fresh =
            Self::new(&world.gpu, if suits { current } else { self.past.setup.clone() })?;
        let drawn =
            self.past.log.iter().take_while(|entry| entry.generation == self.past.first_generation);
        world.gpu.try_finish(|work| {
            for entry in drawn.clone() {
                if let Change::Edit(edit) = &entry.change {
                    fresh.edit(work, edit.clone(), false)?;
                }
            }
            Ok::<_, WorldError>(true)
        })?;
        fresh.inherited = fresh.applied;
        Ok(fresh)
    }

    pub fn setup(&self) -> &Setup {
        &self.past.setup
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// What the user should know, if the memory budget cuts its history short.
    pub fn caveat(&self) -> Option<&'static str> {
        checkpoints::caveat(&self.world)
    }

    pub fn first_generation(&self) -> u64 {
        self.past.first_generation
    }

    /// Whether it is a soup that nobody has drawn on.
    pub fn is_plain_soup(&self) -> bool {
        let is_edit = |entry: &Entry| matches!(entry.change, Change::Edit(_));
        self.past.setup.soup().is_some() && !self.past.log.iter().any(is_edit)
    }

    pub fn now(&self) -> Moment {
        Moment { era: self.era, generation: self.world.generation(), applied: self.applied }
    }

    pub fn chapter(&self) -> Chapter {
        self.past.chapter_after(self.applied)
    }

    /// The last chapter, which after a rewind may be still to come. It stands for all of them.
    pub fn story(&self) -> Chapter {
        self.past.chapter_after(self.past.log.len())
    }

    pub fn past(&self) -> Past {
        self.past.clone()
    }

    /// The past, without the changes that a rewind has left in the future.
    pub fn past_left_alone(&self) -> Past {
        let mut past = self.past();
        if let Some(next) = past.log.get(self.applied) {
            past.checkpoints.forget_after(next.generation, self.applied);
            past.log.truncate(self.applied);
        }
        past
    }

    pub fn into_world(self) -> World {
        self.world
    }

    /// The first generation that may have become different since the last call.
    pub fn take_revision(&mut self) -> Option<u64> {
        self.revised.take()
    }

    /// Steps towards the generation `goal` as far as `work` allows, and answers whether it is
    /// reached.
    pub fn advance(&mut self, work: &mut Work, goal: u64) -> Result<bool, WorldError> {
        loop {
            let (generation, applied) = (self.world.generation(), self.applied);
            let mut stop = goal;
            if generation < goal {
                if !(self.check_changes(work)? && self.keep_checkpoint(work)) {
                    return Ok(false);
                }
                let step = if self.changes.is_some() { INTERVAL } else { SPACING };
                stop = stop.min(next_multiple(generation, step));
            }
            let outcome = replay(&mut self.world, work, &self.past.log, &mut self.applied, stop);
            if self.world.generation() != generation {
                self.covered.clear();
            }
            if self.past.log[applied..self.applied].iter().any(Entry::is_conversion) {
                self.era = unique_id();
                self.changes = self.changes.take().map(|_| self.no_changes());
            }
            if !outcome? {
                return Ok(false);
            }
            if stop == goal {
                return Ok(true);
            }
        }
    }

    /// Goes on with the checkpoint that is due, if any, and answers whether that is done.
    fn keep_checkpoint(&mut self, work: &mut Work) -> bool {
        let generation = self.world.generation();
        let last = self.past.sources_before(generation, self.applied).last();
        let is_due =
            |last: Source| last.generation < generation && generation.is_multiple_of(SPACING);
        !last.is_none_or(is_due) || self.past.checkpoints.take(work, &self.world, self.applied)
    }

    /// Goes on bringing the changes and the butterfly up to the present, and answers whether they
    /// are. What fails is given up.
    pub fn prepare(&mut self, work: &mut Work) -> Result<bool, WorldError> {
        let present = (&self.world, self.now());
        let flown = self.butterfly.as_mut().map_or(Ok(true), |it| it.keep_up(work, present));
        Ok(flown.inspect_err(|_| self.butterfly = None)? && self.check_changes(work)?)
    }

    fn check_changes(&mut self, work: &mut Work) -> Result<bool, WorldError> {
        let checked = self.changes.as_mut().map_or(Ok(true), |it| it.keep_up(work, &self.world));
        checked.inspect_err(|_| self.changes = None)
    }

    fn no_changes(&self) -> Changes {
        Changes::new(&self.world, self.past.first_generation)
    }

    pub fn changes(&self) -> Option<&Changes> {
        self.changes.as_ref()
    }

    /// From now on it notes when each place changes, which slows it. It goes back at least `recent`
    /// generations, to note those too as [`Self::advance`] returns. This waits for the GPU.
    pub fn track_changes(&mut self, recent: u64) -> Result<(), WorldError> {
        self.world.check_room("that colouring", 2)?;
        self.changes = Some(self.no_changes());
        let goal = self.world.generation().saturating_sub(recent).max(self.past.first_generation);
        self.seek(goal).inspect_err(|_| self.changes = None)
    }

    pub fn stop_tracking_changes(&mut self) {
        self.changes = None;
    }

    /// Makes the changes that belong to the present generation. This waits for the GPU.
    pub fn catch_up_with_log(&mut self) -> Result<(), WorldError> {
        let (gpu, generation) = (self.world.gpu.clone(), self.world.generation());
        gpu.try_finish(|work| self.advance(work, generation))
    }

    /// Goes to `goal` or some way before it, from where [`Self::advance`] reaches it. This waits for
    /// the GPU.
    pub fn seek(&mut self, goal: u64) -> Result<(), WorldError> {
        let (now, entries) = (self.world.generation(), self.past.log.len());
        if let Some(butterfly) = &mut self.butterfly {
            butterfly.twin.seek(goal)?;
        }
        // What is changing at the goal shows only over the generations before it.
        let lead = if self.changes.is_some() { 2 * INTERVAL } else { 0 };
        let from = goal.saturating_sub(lead);
        if goal < now || self.past.source_for(entries, from).is_some_and(|it| it.generation > now) {
            self.restore(entries, from)?;
        }
        self.catch_up_with_log()
    }

    /// Restores a state from which the first `entries` of the log lead to `goal`.
    fn restore(&mut self, entries: usize, goal: u64) -> Result<(), WorldError> {
        let (world, applied) = self.past.restore(entries, goal)?;
        if let Some(changes) = &mut self.changes {
            *changes =
                changes.until(&world, self.past.sources_before(world.generation(), applied))?;
        }
        self.world = world;
        self.applied = applied;
        self.era = unique_id();
        self.past.checkpoints.abandon_copy();
        self.covered.clear();
        Ok(())
    }

    /// Every state that is held since the last conversion, the present included.
    fn sources(&self) -> impl Iterator<Item = Source<'_>> {
        let log = &self.past.log[..self.applied];
        let present = (self.world.cells(), self.world.generation());
        let held = self.world.previous().into_iter().chain([present]).map(|(cells, generation)| {
            let applied = log.partition_point(|entry| entry.generation <= generation);
            Source { cells, generation, applied }
        });
        self.past.sources_before(present.1, self.applied).chain(held)
    }
}
