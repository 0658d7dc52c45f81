//! When each place in a 2D world last changed.
//!
//! A cell has *changed* if it differs from [`INTERVAL`] generations earlier, so still lifes, blinkers
//! and pulsars never do. While the changes are tracked, that is checked every `INTERVAL` generations.
//! Of the time before, the checkpoints tell: what differs between two has changed since the first.
//!
//! Checks make stepping several times slower. To know only what has changed *lately*, they are left out
//! until the world is within [`MEMORY`] generations of where it will next be looked at.

use super::{ReplayStart, next_multiple};
use crate::gpu::{Gpu, Work};
use crate::scene::Tracking;
use crate::world::{Cells, Difference, RowCursor, Tiles, World, WorldError};

pub const INTERVAL: u64 = 6;
const MEMORY: u64 = 24 * INTERVAL;
const MOST_TILES: u32 = 1024;

pub struct Changes {
    pub tracking: Tracking,
    /// For each, how long after the start it last changed; or 0 if it never has.
    pub tiles: Tiles,
    /// How long after the start the last check was; or 0 if there has been none.
    pub checked: u32,
    start: u64,
    /// The generation before which nothing can be known: the start, or that of a conversion.
    pub(super) first: u64,
    before: Option<(Cells, u64)>,
    difference: Difference,
    stage: CheckStage,
    /// Of a soup, in which every cell is new at first.
    first_marks: Option<RowCursor>,
}

enum CheckStage {
    Comparing,
    Marking(RowCursor),
    Copying(Cells, RowCursor),
}

impl Changes {
    pub(super) fn new(world: &World, start: u64, tracking: Tracking, is_soup: bool) -> Self {
        let tiles = Tiles::new(&world.gpu, world.bounds(), MOST_TILES);

        Self {
            tracking,
            tiles,
            checked: 0,
            start,
            first: start,
            before: None,
            difference: Difference::default(),
            stage: CheckStage::Comparing,
            first_marks: (is_soup && tracking == Tracking::Lately).then(RowCursor::default),
        }
    }

    /// For how many generations before it is looked at the world is checked, at the least.
    pub(super) fn lead(&self, world: &World) -> u64 {
        // A rewind should not take more than about a second longer for the sake of colour.
        let most = if self.tracking == Tracking::Lately { MEMORY } else { 2 * INTERVAL };
        (world.generations_a_second() as u64).clamp(2 * INTERVAL, most)
    }

    /// The generation from which a world on its way to `horizon` has to be checked.
    pub(super) fn begin_before(&self, horizon: u64) -> u64 {
        match self.tracking {
            Tracking::Lately => horizon.saturating_sub(MEMORY) / INTERVAL * INTERVAL,
            Tracking::Always => 0,
        }
    }

    /// How many generations a world that has gone unchecked must still make until these are of its present.
    pub fn lag(&self, now: u64) -> u64 {
        let (last, next) = (now / INTERVAL * INTERVAL, next_multiple(now, INTERVAL));
        let copied = self.before.as_ref().map(|it| it.1);
        let is_due = now == last && copied == now.checked_sub(INTERVAL);
        if last < self.first + INTERVAL || self.checked == self.since_start(last) || is_due {
            0
        } else if now == last || copied == Some(last) {
            next - now
        } else {
            next - now + INTERVAL
        }
    }

    pub fn since_start(&self, generation: u64) -> u32 {
        (generation - self.start).try_into().unwrap_or(u32::MAX)
    }

    /// The changes up to a world that has been restored: what these know of that time, and what
    /// the checkpoints on its way tell.
    pub(super) async fn until<'a>(
        &self,
        world: &World,
        checkpoints: impl Iterator<Item = ReplayStart<'a>>,
    ) -> Result<Self, WorldError> {
        let (gpu, mut changes) =
            (&world.gpu, Self::new(world, self.start, self.tracking, self.first_marks.is_some()));
        if self.tracking == Tracking::Lately {
            return Ok(changes);
        }
        let mut work = gpu.work(0);
        changes.tiles.carry_over(&mut work, &self.tiles, self.since_start(world.generation()));
        work.submit();
        let checkpoints = checkpoints.filter(|it| it.generation.is_multiple_of(INTERVAL));
        for pair in Vec::from_iter(checkpoints).windows(2) {
            changes.checked = self.since_start(pair[1].generation);
            let earliest = self.since_start(pair[0].generation + INTERVAL);
            changes.mark_all(gpu, [pair[0].cells, pair[1].cells], earliest).await?;
        }
        Ok(changes)
    }

    async fn mark_all(
        &mut self,
        gpu: &Gpu,
        pair: [&Cells; 2],
        value: u32,
    ) -> Result<(), WorldError> {
        self.stage = CheckStage::Comparing;
        gpu.try_finish(|work| self.mark(work, pair, value)).await?;
        self.stage = CheckStage::Comparing;
        Ok(())
    }

    /// Continues marking where two states differ, and returns whether that is done.
    fn mark(&mut self, work: &mut Work, pair: [&Cells; 2], value: u32) -> Result<bool, WorldError> {
        if matches!(self.stage, CheckStage::Comparing)
            && self.difference.compare(work, pair)?.is_some()
        {
            self.stage = CheckStage::Marking(RowCursor::default());
        }
        Ok(match (&mut self.stage, self.difference.cells()) {
            (CheckStage::Marking(cursor), Some(cells)) => {
                self.tiles.mark(work, cells, value, cursor)
            }
            _ => false,
        })
    }

    /// Continues with the check that is due, if any, and returns whether that is done.
    pub(super) fn keep_up(&mut self, work: &mut Work, world: &World) -> Result<bool, WorldError> {
        let (now, cells) = (world.generation(), world.cells());
        let time = self.since_start(now).max(1);
        if let Some(cursor) =
            self.first_marks.as_mut().filter(|_| now == self.first && self.checked == 0)
        {
            if !self.tiles.mark(work, cells, time, cursor) {
                return Ok(false);
            }
            self.checked = time;
        }
        if !now.is_multiple_of(INTERVAL) || self.before.as_ref().is_some_and(|it| it.1 == now) {
            return Ok(true);
        }
        if self.tiles.domain != world.bounds() {
            let tiles = Tiles::new(&world.gpu, world.bounds(), MOST_TILES);
            tiles.carry_over(work, &self.tiles, u32::MAX);
            self.tiles = tiles;
        }
        let before = self.before.take();
        if let Some((earlier, _)) = before.as_ref().filter(|it| it.1 + INTERVAL == now) {
            if !self.mark(work, [earlier, cells], self.since_start(now))? {
                self.before = before;
                return Ok(false);
            }
            self.checked = self.since_start(now);
        }
        let (copy, mut cursor) = match std::mem::replace(&mut self.stage, CheckStage::Comparing) {
            CheckStage::Copying(copy, cursor) => (copy, cursor),
            _ => {
                let reusable = before.map(|it| it.0).filter(|it| it.has_layout_of(cells));
                (reusable.map_or_else(|| cells.blank_like(&world.gpu), Ok)?, RowCursor::default())
            }
        };
        if copy.copy_from(work, cells, &mut cursor) {
            self.before = Some((copy, now));
        } else {
            self.stage = CheckStage::Copying(copy, cursor);
        }
        Ok(self.before.is_some())
    }

    /// Starts a check afresh, since the world changed under it.
    pub(super) fn abandon_check(&mut self) {
        self.stage = CheckStage::Comparing;
        self.difference.abandon();
    }
}
