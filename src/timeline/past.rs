//! All that it takes to make any generation again: the start, the log and the checkpoints.

use std::sync::Arc;

use async_lock::RwLock;

use super::checkpoints::Checkpoints;
use super::{ReplayStart, unique_id};
use crate::gpu::{Gpu, Work};
use crate::platform::Progress;
use crate::scene::Setup;
use crate::world::{Conversion, Edit, Kernel, World, WorldError};

/// A clone shares the checkpoints, and can go to another thread.
#[derive(Clone)]
pub struct Past {
    pub gpu: Gpu,
    pub(super) setup: Setup,
    pub(super) first_kernel: Arc<Kernel>,
    pub first_generation: u64,
    pub(super) log: Vec<LogEntry>,
    pub(super) checkpoints: Checkpoints,
    /// Each world that [revisits](Self::revisit) it holds a read lock.
    pub(super) visitors: Arc<RwLock<()>>,
    pub(super) start_id: u64,
    /// It tells one world from another, and stays the same when that is started again.
    pub lineage: u64,
}

#[derive(Clone)]
pub(super) struct LogEntry {
    pub id: u64,
    pub generation: u64,
    pub change: Change,
    /// Whether it is undone together with the one before.
    pub joins: bool,
    /// The future that it took the place of after a rewind, which comes back if it is undone.
    pub displaced: Vec<LogEntry>,
}

#[derive(Clone)]
pub(super) enum Change {
    Edit(Edit),
    Rule(Arc<Kernel>),
    /// To another size, other edges or another number of states, which takes new textures.
    Conversion(Conversion),
}

/// The generations between two logged changes. Within one, the generation determines the cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chapter {
    id: u64,
    pub first_generation: u64,
    /// Whether it begins with a change, and not with the start.
    pub is_edited: bool,
}

impl LogEntry {
    pub fn new(generation: u64, change: Change) -> Self {
        Self { id: unique_id(), generation, change, joins: false, displaced: Vec::new() }
    }

    pub fn is_conversion(&self) -> bool {
        matches!(self.change, Change::Conversion(..))
    }
}

/// Steps `world` towards `goal`, making the changes from `log[*applied]` on as their time comes.
pub(super) fn replay(
    world: &mut World,
    work: &mut Work,
    log: &[LogEntry],
    applied: &mut usize,
    goal: u64,
) -> Result<bool, WorldError> {
    while let Some(entry) = log.get(*applied).filter(|entry| entry.generation <= goal) {
        if !world.advance(work, entry.generation)? {
            return Ok(false);
        }
        match &entry.change {
            Change::Edit(edit) => world.edit(work, edit)?,
            Change::Rule(kernel) => world.set_kernel(kernel.clone()),
            Change::Conversion(conversion) => world.convert(work, conversion)?,
        }
        *applied += 1;
    }
    world.advance(work, goal)
}

impl Past {
    /// Of a world that is at its start.
    pub(super) fn of(world: &World, setup: Setup) -> Self {
        Self {
            gpu: world.gpu.clone(),
            setup,
            first_kernel: world.kernel().clone(),
            first_generation: world.generation(),
            log: Vec::new(),
            checkpoints: Checkpoints::default(),
            visitors: Arc::default(),
            start_id: unique_id(),
            lineage: unique_id(),
        }
    }

    /// Of one copy of the cells from which `goal` would be reached.
    pub(super) fn bytes_at(&self, goal: u64) -> Result<u64, WorldError> {
        let saved = self.source_for(self.log.len(), goal).map(|source| source.cells.bytes());
        saved.map_or_else(|| World::first_bytes(&self.gpu.capacity, &self.setup), Ok)
    }

    /// The latest checkpoint from which the first `entries` of the log lead to `goal`.
    pub(super) fn source_for(&self, entries: usize, goal: u64) -> Option<ReplayStart<'_>> {
        let is_usable =
            |source: &ReplayStart| source.generation <= goal && source.applied <= entries;
        self.checkpoints.sources().filter(is_usable).last()
    }

    /// The world at that checkpoint or else the start, and how much of the log is in it.
    pub(super) async fn restore(
        &self,
        entries: usize,
        goal: u64,
    ) -> Result<(World, usize), WorldError> {
        let Some(ReplayStart { cells, generation, applied }) = self.source_for(entries, goal)
        else {
            return Ok((
                World::start(
                    &self.gpu,
                    &self.setup,
                    self.first_kernel.clone(),
                    &Progress::default(),
                )
                .await?,
                0,
            ));
        };
        Ok((
            World::restore(&self.gpu, cells, self.kernel_after(applied), generation).await?,
            applied,
        ))
    }

    pub(super) fn kernel_after(&self, applied: usize) -> Arc<Kernel> {
        let latest = self.log[..applied].iter().rev().find_map(|entry| match &entry.change {
            Change::Rule(kernel) | Change::Conversion(Conversion { kernel, .. }) => Some(kernel),
            Change::Edit(_) => None,
        });
        latest.unwrap_or(&self.first_kernel).clone()
    }

    pub(super) fn chapter_after(&self, applied: usize) -> Chapter {
        let last = self.log[..applied].last();
        Chapter {
            id: last.map_or(self.start_id, |entry| entry.id),
            first_generation: last.map_or(self.first_generation, |entry| entry.generation),
            is_edited: last.is_some(),
        }
    }

    /// How many of the first `applied` entries it takes to reach the last conversion among them.
    pub(super) fn converted_by(&self, applied: usize) -> usize {
        self.log[..applied].iter().rposition(LogEntry::is_conversion).map_or(0, |index| index + 1)
    }

    /// The checkpoints on the way to a state, since the world last changed its shape.
    pub(super) fn sources_before(
        &self,
        generation: u64,
        applied: usize,
    ) -> impl Iterator<Item = ReplayStart<'_>> {
        let entries = self.converted_by(applied)..=applied;
        let sources = self.checkpoints.sources();
        sources.filter(move |it| it.generation <= generation && entries.contains(&it.applied))
    }
}
