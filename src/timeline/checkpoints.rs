//! Copies of a world on the GPU: close together near the present, and ever sparser away from it.

use std::sync::Arc;

use super::{ReplayStart, Timeline};
use crate::gpu::Work;
use crate::words::{Message, message};
use crate::world::{Cells, RowCursor, World};

/// Checkpoints are taken at multiples of this generation, which is itself a multiple of every pass depth.
pub const SPACING: u64 = 288;
/// The number of latest checkpoints that are never thinned out, so that the tallest stack is cheap to replay.
const DENSE: usize = 3;
const MOST_CHECKPOINTS: usize = 128;
/// The most memory that checkpoints fill however large the budget is, unless [`DENSE`] of them need more.
const AMPLE_BYTES: u64 = 256 << 20;

#[derive(Clone)]
struct Checkpoint {
    cells: Arc<Cells>,
    generation: u64,
    applied: usize,
}

#[derive(Default)]
pub(super) struct Checkpoints {
    /// The oldest first. After a rewind, some lie in the future.
    kept: Vec<Checkpoint>,
    copying: Option<(Cells, RowCursor)>,
    /// Whether taking checkpoints is turned off, so that a visit to the past costs only its own world.
    pub is_closed: bool,
}

/// The bytes that a world's checkpoints may fill. If the budget allows, this leaves room for one
/// [revisited](super::Past::revisit) world, which is needed to save a world that has been drawn on.
fn room(world: &World) -> u64 {
    let bytes = world.cells().bytes();
    let free = world.gpu.capacity.memory.0.saturating_sub(2 * bytes);
    let free = free.checked_sub(2 * bytes).unwrap_or(free);
    free.min(AMPLE_BYTES.max(DENSE as u64 * bytes))
}

impl Timeline {
    /// A warning for the user, if the memory budget cuts the history short.
    pub fn caveat(&self) -> Option<Message> {
        match (room(&self.world) / self.world.cells().bytes()) as usize {
            0 => Some(message!("no-history")),
            1..DENSE => Some(message!("little-history")),
            _ => None,
        }
    }
}

impl Clone for Checkpoints {
    fn clone(&self) -> Self {
        Self { kept: self.kept.clone(), copying: None, is_closed: true }
    }
}

impl Checkpoints {
    pub fn sources(&self) -> impl Iterator<Item = ReplayStart<'_>> {
        let kept = self.kept.iter();
        kept.map(|kept| ReplayStart {
            cells: &kept.cells,
            generation: kept.generation,
            applied: kept.applied,
        })
    }

    /// Continues with a checkpoint of `world`, and returns whether that is done.
    pub fn take(&mut self, work: &mut Work, world: &World, applied: usize) -> bool {
        let copying =
            self.copying.take().or_else(|| Some((self.make_room(world)?, RowCursor::default())));
        let Some((cells, mut cursor)) = copying else { return true };
        if !cells.copy_from(work, world.cells(), &mut cursor) {
            self.copying = Some((cells, cursor));
            return false;
        }
        let generation = world.generation();
        let place =
            self.kept.partition_point(|it| (it.generation, it.applied) < (generation, applied));
        self.kept.insert(place, Checkpoint { cells: cells.into(), generation, applied });
        true
    }

    /// Starts the copy afresh, since the world changed under it.
    pub fn abandon_copy(&mut self) {
        self.copying = None;
    }

    /// Drops the checkpoints that are later than `generation`, or include more than `applied` log entries.
    pub fn forget_after(&mut self, generation: u64, applied: usize) {
        self.kept.retain(|kept| kept.generation <= generation && kept.applied <= applied);
        self.abandon_copy();
    }

    /// Finds or allocates cells to copy `world` into. `None` if the budget has no room.
    fn make_room(&mut self, world: &World) -> Option<Cells> {
        let bytes = world.cells().bytes();
        let room = room(world).checked_sub(bytes).filter(|_| !self.is_closed)?;
        let mut freed = None;
        while self.kept.len() >= MOST_CHECKPOINTS
            || self.sources().map(|s| s.cells.bytes()).sum::<u64>() > room
        {
            freed = Arc::into_inner(self.kept.remove(self.least_useful(world.generation())).cells);
        }
        // Another world may have taken the memory, or a revisited timeline may still hold a dropped checkpoint.
        if freed.is_none() && world.gpu.memory_left() < bytes && !self.kept.is_empty() {
            let place = self.least_useful(world.generation());
            if Arc::strong_count(&self.kept[place].cells) == 1 {
                freed = Arc::into_inner(self.kept.remove(place).cells);
            }
        }
        let reusable = freed.filter(|cells| cells.has_layout_of(world.cells()));
        let has_room = || bytes <= world.gpu.memory_left();
        reusable.or_else(|| has_room().then(|| world.cells().blank_like(&world.gpu).ok())?)
    }

    /// The index of the checkpoint whose loss leaves the smallest gap, relative to its distance from the present.
    fn least_useful(&self, now: u64) -> usize {
        let behind = self.kept.partition_point(|kept| kept.generation <= now);
        let gap_for_distance = |&index: &usize| {
            let [before, own, after] =
                [index - 1, index, index + 1].map(|at| self.kept[at].generation);
            (after - before) as f64 / (now.abs_diff(own) + after - before + 1) as f64
        };
        let candidates =
            (1..behind.saturating_sub(DENSE)).chain(behind.max(1)..self.kept.len() - 1);
        let last_resort = if behind < self.kept.len() { behind } else { 0 };
        candidates
            .min_by(|a, b| gap_for_distance(a).total_cmp(&gap_for_distance(b)))
            .unwrap_or(last_resort)
    }
}
