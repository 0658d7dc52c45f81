//! Everything needed to rebuild any generation: the start, the log and the checkpoints.

use std::sync::Arc;

use async_lock::RwLock;

use super::checkpoints::Checkpoints;
use super::jumping::SharedHashLife;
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
    /// Each timeline made by [`Self::revisit`] holds a read lock on this.
    pub(super) visitors: Arc<RwLock<()>>,
    pub(super) hashlife: SharedHashLife,
    pub(super) start_id: u64,
    /// An id that tells one world from another, and stays the same when the world is restarted.
    pub world_id: u64,
}

#[derive(Clone)]
pub(super) struct LogEntry {
    pub id: u64,
    pub generation: u64,
    pub change: Change,
    /// Whether this entry is undone together with the one before.
    pub joins: bool,
    /// The future entries that this one replaced after a rewind. They come back if it is undone.
    pub displaced: Vec<LogEntry>,
}

#[derive(Clone)]
pub(super) enum Change {
    Edit(Edit),
    Rule(Arc<Kernel>),
    /// A change of size, edges or number of states, which needs new textures.
    Conversion(Conversion),
}

/// The generations between two logged changes. Within one, the generation determines the cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chapter {
    pub(super) id: u64,
    pub first_generation: u64,
    /// Whether the chapter begins with a change, and not with the start.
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
    /// The past of a world that is at its start.
    pub(super) fn of(world: &World, setup: Setup) -> Self {
        Self {
            gpu: world.gpu.clone(),
            setup,
            first_kernel: world.kernel().clone(),
            first_generation: world.generation(),
            log: Vec::new(),
            checkpoints: Checkpoints::default(),
            visitors: Arc::default(),
            hashlife: Arc::default(),
            start_id: unique_id(),
            world_id: unique_id(),
        }
    }

    /// The latest checkpoint from which the first `entries` of the log lead to `goal`.
    pub(super) fn checkpoint_for(&self, entries: usize, goal: u64) -> Option<ReplayStart<'_>> {
        let is_usable =
            |source: &ReplayStart| source.generation <= goal && source.applied <= entries;
        self.checkpoints.sources().filter(is_usable).last()
    }

    /// Creates the world at [`Self::checkpoint_for`], or else at the start. Also returns how many log entries it
    /// includes.
    pub(super) async fn restore(
        &self,
        entries: usize,
        goal: u64,
    ) -> Result<(World, usize), WorldError> {
        let Some(ReplayStart { cells, generation, applied }) = self.checkpoint_for(entries, goal)
        else {
            let kernel = self.first_kernel.clone();
            let world = World::start(&self.gpu, &self.setup, kernel, &Progress::default()).await?;
            return Ok((world, 0));
        };
        let world =
            World::restore(&self.gpu, cells, self.kernel_after(applied), generation).await?;
        Ok((world, applied))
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

    /// The checkpoints since the last conversion, up to `generation` and `applied` log entries.
    pub(super) fn checkpoints_before(
        &self,
        generation: u64,
        applied: usize,
    ) -> impl Iterator<Item = ReplayStart<'_>> {
        let conversion = self.log[..applied].iter().rposition(LogEntry::is_conversion);
        let entries = conversion.map_or(0, |index| index + 1)..=applied;
        let sources = self.checkpoints.sources();
        sources.filter(move |it| it.generation <= generation && entries.contains(&it.applied))
    }
}
