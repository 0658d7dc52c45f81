//! Undo and redo of a timeline's changes, and the suspended form of a timeline that has been replaced.
//!
//! Undoing is a rewind with a shorter log. The edits of the present generation have a short cut that costs only their
//! own area: the cells that they overwrote are kept, and painted back.

use super::{Change, LogEntry, Past, Timeline, unique_id};
use crate::gpu::Work;
use crate::pattern::Region;
use crate::scene::Soup;
use crate::world::{Block, Cells, Edit, World, WorldError};

/// Edits beyond these limits are undone by a rewind.
const MOST_SAVED_BITS: u64 = 1 << 26;
const MOST_SAVED_EDITS: usize = 4096;

/// Log entries that have been undone, the index of the first, and the generation that the world had reached.
pub struct Undone {
    from: usize,
    entries: Vec<LogEntry>,
    generation: u64,
}

/// A timeline without its world. It keeps the latest cells until their memory is needed.
pub struct SuspendedTimeline {
    past: Past,
    inherited: usize,
    generation: u64,
    last: Option<(Cells, usize)>,
}

impl Timeline {
    /// Copies the cells that an edit is about to overwrite, if they are worth keeping.
    pub(super) fn save_overwritten(&self, work: &mut Work, edit: &Edit) -> Option<Vec<Block>> {
        let planes = self.world.rule().planes();
        let add = |bits: u64, patch: Region| {
            Some(bits + patch.volume() * u64::from(planes)).filter(|&it| it <= MOST_SAVED_BITS)
        };
        let is_worthwhile =
            edit.patches().try_fold(0, add).is_some() && self.overwritten.len() < MOST_SAVED_EDITS;
        let extract = |patch| self.world.cells().extract(work, patch, planes);
        is_worthwhile.then(|| edit.patches().map(extract).collect())
    }

    /// Paints back the cells that some edits overwrote. A pool may lack the room, since the blocks are partly empty.
    async fn paint_back(&mut self, overwritten: &[Vec<Block>]) -> Result<(), WorldError> {
        let gpu = self.world.gpu.clone();
        gpu.try_run_until_done(|work| {
            let mut edits = overwritten.iter().flatten().cloned().map(Edit::Restore);
            edits.try_for_each(|edit| self.world.edit(work, &edit)).map(|()| true)
        })
        .await
    }

    pub fn can_undo(&self) -> bool {
        self.applied > self.inherited
    }

    /// Undoes the last change. Also returns the generation at which the change was made, for [`Self::advance`] to
    /// reach.
    pub async fn undo(&mut self) -> Result<(Undone, u64), WorldError> {
        let from = self.past.log[..self.applied].iter().rposition(|entry| !entry.joins);
        let from = from.unwrap_or(0).max(self.inherited);
        let (generation, goal) = (self.world.generation(), self.past.log[from].generation);
        let overwritten: Option<Vec<_>> =
            (from..self.applied).rev().map(|at| self.overwritten.remove(&at)).collect();
        if let Some(overwritten) = overwritten
            && self.paint_back(&overwritten).await.is_ok()
        {
            self.applied = from;
            self.era = unique_id();
        } else {
            self.restore(from, goal).await?;
        }
        let entries = self.truncate_log(from);
        self.catch_up_with_log().await?;
        Ok((Undone { from, entries, generation }, goal))
    }

    /// Reverses the last undo, and returns the generation to run on to.
    pub async fn redo(
        &mut self,
        Undone { from, entries, generation }: Undone,
    ) -> Result<u64, WorldError> {
        let (now, first) = (self.world.generation(), entries[0].generation);
        if now > first {
            self.seek(first).await?;
        }
        self.revise(first, from);
        let displaced = self.past.log.split_off(from);
        let mut entries = entries.into_iter().peekable();
        let is_now =
            |entry: &LogEntry| entry.generation == now && matches!(entry.change, Change::Edit(_));
        let gpu = self.world.gpu.clone();
        gpu.try_run_until_done(|work| {
            // These edits are made afresh, so that they can be undone by the short cut again.
            while let Some(LogEntry { id, change: Change::Edit(edit), joins, .. }) =
                entries.next_if(|entry| now == self.world.generation() && is_now(entry))
            {
                self.edit(work, edit, joins)?;
                self.past.log[self.applied - 1].id = id;
            }
            Ok::<_, WorldError>(true)
        })
        .await?;
        self.past.log.extend(entries);
        self.past.log[from].displaced = displaced;
        self.catch_up_with_log().await?;
        Ok(generation)
    }

    /// Suspends the timeline. `goal` is the generation that it was running to.
    pub fn suspend(self, goal: u64) -> SuspendedTimeline {
        let Self { mut past, world, applied, inherited, .. } = self;
        let generation = world.generation();
        (past.checkpoints, past.hashlife) = Default::default();
        let last = (generation >= goal).then(|| (world.into_cells(), applied));
        SuspendedTimeline { past, inherited, generation: generation.max(goal), last }
    }
}

impl SuspendedTimeline {
    pub fn bytes(&self) -> u64 {
        self.last.as_ref().map_or(0, |(cells, ..)| cells.bytes())
    }

    /// Frees the GPU memory. The timeline will have to run again from its start.
    pub fn free_cells(&mut self) {
        self.last = None;
    }

    /// Returns the timeline's soup, if it started as one and has no logged changes.
    pub fn unedited_soup(&self) -> Option<Soup> {
        self.past.setup.soup().filter(|_| self.past.log.is_empty())
    }

    /// Returns the timeline and the generation to run on to. This waits for the GPU, and returns `self` on failure.
    pub async fn wake(self) -> Result<(Timeline, u64), Box<(Self, WorldError)>> {
        let (past, generation) = (&self.past, self.generation);
        let restored = match &self.last {
            &Some((ref cells, applied)) => {
                let world =
                    World::restore(&past.gpu, cells, past.kernel_after(applied), generation).await;
                world.map(|world| (world, applied))
            }
            None => past.restore(0, past.first_generation).await,
        };
        match restored {
            Ok((world, applied)) => {
                let timeline = Timeline::resuming(self.past, world, applied);
                Ok((Timeline { inherited: self.inherited, ..timeline }, generation))
            }
            Err(error) => Err(Box::new((self, error))),
        }
    }
}
