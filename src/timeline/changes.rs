//! When each place in a 2D world last changed.
//!
//! A cell has *changed* if it differs from [`INTERVAL`] generations earlier, so still lifes, blinkers
//! and pulsars never do. While the changes are tracked, that is checked every `INTERVAL` generations.
//! For the time before tracking began, checkpoints are compared: what differs between two has changed since the first.
//!
//! Checks make stepping several times slower. So when only what has changed *lately* is wanted, they are skipped until
//! the world is within [`MEMORY`] generations of where it will next be drawn.

use std::ops::Range;

use super::{ReplayStart, next_multiple};
use crate::gpu::Work;
use crate::scene::Tracking;
use crate::world::{Cells, Difference, RowCursor, Tiles, World, WorldError};

pub const INTERVAL: u64 = 6;
pub(super) const MEMORY: u64 = 24 * INTERVAL;
/// A seek further than this is not tracked all the way, but only for its last generations.
const LONGEST_TRACKED_SEEK: u64 = 1 << 20;
const TRACKED_AFTER_SKIP: u64 = 4096;

pub struct Changes {
    pub tracking: Tracking,
    /// For each tile, the number of generations after the start at which it last changed, or 0 if it never has.
    pub tiles: Tiles,
    /// The number of generations after the start at which the last check was made, or 0 if there has been none.
    pub checked: u32,
    start: u64,
    /// The generation before which nothing can be known: the start, or that of a conversion.
    pub(super) first: u64,
    /// With [`Tracking::Always`], the last generation that a jump may land on.
    skippable: u64,
    /// The copy of the cells that the next check compares with, and its generation.
    before: Option<(Cells, u64)>,
    difference: Difference,
    stage: CheckStage,
    /// The progress of marking a soup's first cells, which all count as changed.
    first_marks: Option<RowCursor>,
}

enum CheckStage {
    Comparing,
    Marking(RowCursor),
    Copying(Box<Cells>, RowCursor),
}

impl Changes {
    pub(super) fn new(world: &World, start: u64, tracking: Tracking, is_soup: bool) -> Self {
        Self {
            tracking,
            tiles: Tiles::new(&world.gpu, world.cells(), tracking == Tracking::Lately),
            checked: 0,
            start,
            first: start,
            skippable: 0,
            before: None,
            difference: Difference::default(),
            stage: CheckStage::Comparing,
            first_marks: (is_soup && tracking == Tracking::Lately).then(RowCursor::default),
        }
    }

    /// The least number of generations for which the world is checked before it is drawn.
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

    /// The last generation that a jump towards `horizon` may land on.
    pub(super) fn skippable_before(&self, horizon: u64) -> u64 {
        self.begin_before(horizon).max(self.skippable)
    }

    /// Lets most of a seek go unchecked, if checking all of it would take too long.
    pub(super) fn allow_skip(&mut self, seek: Range<u64>) {
        let is_far = self.tracking == Tracking::Always
            && seek.end.saturating_sub(seek.start) > LONGEST_TRACKED_SEEK;
        self.skippable = if is_far { seek.end - TRACKED_AFTER_SKIP } else { 0 };
    }

    /// Goes on with a world that has jumped. Tracking starts again if its times would no longer fit.
    pub(super) fn skip_to(&mut self, world: &World) {
        self.abandon_check();
        if self.since_start(world.generation()) > u32::MAX / 2 {
            *self = Self {
                skippable: self.skippable,
                ..Self::new(world, world.generation(), self.tracking, false)
            };
        }
    }

    /// The number of generations that a world which has gone unchecked must still run until `tiles` is up to date.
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
        generation.saturating_sub(self.start).try_into().unwrap_or(u32::MAX)
    }

    /// Returns the changes up to a restored `world`: what `self` knows of that time, and what comparing the earlier
    /// `checkpoints` shows.
    pub(super) async fn until<'a>(
        &self,
        world: &World,
        checkpoints: impl Iterator<Item = ReplayStart<'a>>,
    ) -> Result<Self, WorldError> {
        let (gpu, mut changes) = (
            &world.gpu,
            Self::new(
                world,
                self.start.min(world.generation()),
                self.tracking,
                self.first_marks.is_some(),
            ),
        );
        if self.tracking == Tracking::Lately {
            return Ok(changes);
        }
        let mut work = gpu.one_off_work();
        changes.tiles = self.tiles.up_to(&mut work, self.since_start(world.generation()));
        work.submit();
        let checkpoints = checkpoints.filter(|it| it.generation.is_multiple_of(INTERVAL));
        for pair in Vec::from_iter(checkpoints).windows(2) {
            changes.checked = self.since_start(pair[1].generation);
            let earliest = self.since_start(pair[0].generation + INTERVAL);
            let cells = [pair[0].cells, pair[1].cells];
            gpu.try_run_until_done(|work| changes.mark(work, cells, earliest)).await?;
            changes.stage = CheckStage::Comparing;
        }
        Ok(changes)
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
        let before = self.before.take();
        if let Some((earlier, _)) = before.as_ref().filter(|it| it.1 + INTERVAL == now) {
            if !self.mark(work, [earlier, cells], self.since_start(now))? {
                self.before = before;
                return Ok(false);
            }
            self.checked = self.since_start(now);
        }
        let (copy, mut cursor) = match std::mem::replace(&mut self.stage, CheckStage::Comparing) {
            CheckStage::Copying(copy, cursor) => (*copy, cursor),
            _ => {
                let reusable = before.map(|it| it.0).filter(|it| it.has_layout_of(cells));
                (reusable.map_or_else(|| cells.blank_like(&world.gpu), Ok)?, RowCursor::default())
            }
        };
        if copy.copy_from(work, cells, &mut cursor) {
            self.before = Some((copy, now));
        } else {
            self.stage = CheckStage::Copying(copy.into(), cursor);
        }
        Ok(self.before.is_some())
    }

    /// Starts a check afresh, since the world changed under it.
    pub(super) fn abandon_check(&mut self) {
        self.stage = CheckStage::Comparing;
        self.difference.abandon();
    }
}
