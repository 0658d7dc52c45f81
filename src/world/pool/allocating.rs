//! Keeps a pool's tiles ahead of its cells.
//!
//! Nothing travels faster than a cell per generation. So once every tile within the table's reach of the cells is
//! stored, the world can step for nearly that many generations: up to its *horizon*. The GPU reports its occupancy more
//! often than that, so the next report has usually arrived before it is needed. A large pool steps slowly enough to do
//! with a narrow reach, which saves memory.
//!
//! A report is used only at the horizon, however early it arrived. So the tiles at each generation do not depend on the
//! adapter's speed.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::IVec2;

use super::table::{WIDE_REACH, cells_of, tiles_in};
use super::{TILE_SIDE, TileTable};
use crate::gpu::{AdapterClass, Capacity, Readback, Work};
use crate::pattern::{Edges, Region};
use crate::platform;
use crate::world::kernel::LONG_DEPTH;
use crate::world::layout::{Layout, MAX_DEPTH};
use crate::world::{World, WorldError};

/// A pool with more slots than this gets the narrow reach.
const MOST_WIDE_SLOTS: u32 = 1 << 15;

#[derive(Default)]
pub struct Allocator {
    /// The last generation that is sure to fit in the stored tiles.
    horizon: u64,
    next_report: u64,
    /// The generation of each report that is on its way, and its words: the number of awake tiles, and the occupancy.
    reports: VecDeque<(u64, Readback)>,
}

impl Allocator {
    /// Drops the pending reports, which no longer describe the pool.
    fn forget_reports(&mut self) {
        self.reports.clear();
        self.next_report = 0;
    }
}

/// The generations for which a report keeps the cells, and the rows that they wake, within the stored tiles.
fn safe_generations(table: &TileTable) -> u64 {
    (table.reach() - MAX_DEPTH).into()
}

/// Rounds down to a generation at which passes of every depth end.
fn after_whole_passes(generation: u64) -> u64 {
    generation - generation % u64::from(LONG_DEPTH)
}

fn report_interval(table: &TileTable, capacity: &Capacity) -> u64 {
    // A software adapter shares its cores with this thread, so it loses nothing by waiting for each report.
    let is_software = capacity.class == AdapterClass::Software && !platform::HOST.has_remote_gpu;
    after_whole_passes(safe_generations(table) / if is_software { 1 } else { 2 })
}

/// Returns the tiles of `boxes`, unless there are too many for any pool. It does not list them to find that out.
fn tiles_of(boxes: &[Region], planes: u32, capacity: &Capacity) -> Result<Vec<IVec2>, WorldError> {
    let count = boxes.iter().map(|it| it.aligned(TILE_SIDE).volume()).sum::<u64>();
    Layout::pool(1 + count / u64::from(TILE_SIDE.pow(2)), planes, Edges::Grow, capacity)?;
    match boxes.iter().all(|&it| Region::overshot_plane().contains(it)) {
        true => Ok(boxes.iter().copied().flat_map(tiles_in).collect()),
        false => Err(WorldError::TooFar),
    }
}

/// Returns `table` with `tiles` occupied, and `true`. If that does not fit, it returns `table` with only those tiles
/// added, and `false`. So a world that has outgrown the budget can still be opened and erased.
fn with_occupied(table: &TileTable, tiles: &[IVec2], most_slots: u32) -> (TileTable, bool) {
    let mut held = table.clone();
    let fits = tiles.iter().all(|&tile| {
        held.set_occupied(tile, true);
        held.len() <= most_slots
    });
    if !fits {
        held = table.clone();
        tiles.iter().for_each(|&tile| _ = held.add(tile));
    }
    (held, fits)
}

/// Plans a pool with some slots to spare for the tiles of `table`.
fn roomy_layout(
    table: &TileTable,
    (planes, edges): (u32, Edges),
    capacity: &Capacity,
) -> Result<Layout, WorldError> {
    let needed = table.len();
    let wanted =
        (needed + (needed / 4).max(needed.min(1024))).min(Layout::most_slots(planes, capacity));
    Layout::pool(wanted.max(needed).into(), planes, edges, capacity)
}

/// Returns the table and the layout of a new pool whose cells lie in `boxes`. The boxes should not share tiles.
pub fn first_table(
    capacity: &Capacity,
    (planes, edges): (u32, Edges),
    board: Region,
    boxes: &[Region],
) -> Result<(TileTable, Layout), WorldError> {
    let (mut empty, tiles) = (TileTable::new(edges, board), tiles_of(boxes, planes, capacity)?);
    let most_slots = Layout::most_slots(planes, capacity);
    let table = match with_occupied(&empty, &tiles, most_slots.min(MOST_WIDE_SLOTS)) {
        (table, true) => table,
        _ => {
            empty.narrow();
            with_occupied(&empty, &tiles, most_slots).0
        }
    };
    let table = table.compacted();
    let layout = roomy_layout(&table, (planes, edges), capacity)?;
    Ok((table, layout))
}

impl World {
    /// Continues making room, and returns the last generation that is safe to step to, or `None` if not yet known.
    pub(in crate::world) fn ensure_room(
        &mut self,
        work: &mut Work,
    ) -> Result<Option<u64>, WorldError> {
        let now = self.generation;
        loop {
            let Allocator { horizon, next_report, reports } = &self.allocator;
            if now >= *next_report || now >= *horizon && reports.is_empty() {
                let interval = report_interval(&self.cells.expect_pool().table, &self.gpu.capacity);
                let report = self.request_report(work);
                self.allocator.reports.push_back((now, report));
                self.allocator.next_report = (now / interval + 1).saturating_mul(interval);
            }
            let Allocator { horizon, next_report, reports } = &mut self.allocator;
            if now < *horizon {
                return Ok(Some((*horizon).min(*next_report)));
            }
            self.gpu.poll();
            let (then, Some(words)) = (reports[0].0, reports[0].1.try_values::<u32>()) else {
                return Ok(None);
            };
            reports.pop_front();
            // Only a report of the present cells can narrow the reach.
            if then != now && self.is_too_wide(&self.cells.expect_pool().table) {
                self.allocator.forget_reports();
                continue;
            }
            match self.follow_report(work, &words, then == now) {
                Ok(()) => {
                    let last = then.checked_add(safe_generations(&self.cells.expect_pool().table));
                    self.allocator.horizon = last.map_or(u64::MAX, after_whole_passes);
                }
                Err(cause) if then == now => {
                    // Without its spare cells, erasing frees a world's tiles at once.
                    self.drop_spare();
                    return Err(WorldError::Outgrown { generation: now, cause: cause.into() });
                }
                // The present cells may need fewer tiles.
                Err(_) => self.allocator.forget_reports(),
            }
        }
    }

    fn is_too_wide(&self, table: &TileTable) -> bool {
        let most_slots = Layout::most_slots(self.cells.layout.planes(), &self.gpu.capacity);
        table.reach() == WIDE_REACH && table.len() > most_slots.min(MOST_WIDE_SLOTS)
    }

    fn request_report(&mut self, work: &mut Work) -> Readback {
        let occupancy = &self.cells.expect_pool().occupancy;
        let stepper = self.pool_stepper.as_ref().expect("a pool has a stepper");
        let report = work.read_with(4 + occupancy.size(), |encoder, staging| {
            stepper.copy_awake_count(encoder, staging);
            encoder.copy_buffer_to_buffer(occupancy, 0, staging, 4, None);
        });
        work.flush();
        report
    }

    /// Stores the tiles near those that a report shows to be occupied, and frees the rest.
    fn follow_report(
        &mut self,
        work: &mut Work,
        words: &[u32],
        is_of_present: bool,
    ) -> Result<(), WorldError> {
        let old = self.cells.expect_pool().table.clone();
        // A simulated GPU runs no shaders, so its tiles are taken to stay as they are.
        if self.gpu.is_simulated() {
            return Ok(());
        }
        self.pool_stepper.as_mut().expect("a pool has a stepper").awake = words[0];
        let occupancy = (0..old.end()).zip(&words[1..]).map(|(slot, &rows)| (slot, rows != 0));
        let is_astray = |(slot, is_occupied)| {
            is_occupied && old.tile(slot).is_some_and(|it| !Region::PLANE.contains(cells_of(it)))
        };
        if !Region::PLANE.contains(old.bounds()) && occupancy.clone().any(is_astray) {
            return Err(WorldError::TooFar);
        }
        let changes = occupancy.filter(|&(slot, is_occupied)| is_occupied != old.is_occupied(slot));
        let changes = Vec::from_iter(changes.filter_map(|(slot, it)| Some((old.tile(slot)?, it))));
        if changes.is_empty() && !self.is_too_wide(&old) {
            return Ok(());
        }
        let mut table = TileTable::clone(&old);
        for (tile, is_occupied) in changes {
            table.set_occupied(tile, is_occupied);
        }
        table.sweep();
        if is_of_present && self.is_too_wide(&table) {
            table.narrow();
            table.sweep();
        }
        self.adopt_table(work, table)
    }

    /// Stores the tiles of `boxes` and those near them, for an edit that is about to draw there.
    pub(in crate::world) fn admit_edit(
        &mut self,
        work: &mut Work,
        boxes: &[Region],
    ) -> Result<(), WorldError> {
        let (old, planes) = (&self.cells.expect_pool().table, self.cells.layout.planes());
        let mut tiles = tiles_of(boxes, planes, &self.gpu.capacity)?;
        tiles.retain(|&tile| !old.is_occupied(old.slot(tile)));
        if !tiles.is_empty() {
            let (table, has_room) =
                with_occupied(old, &tiles, Layout::most_slots(planes, &self.gpu.capacity));
            self.adopt_table(work, table)?;
            self.allocator.horizon *= u64::from(has_room);
        }
        self.allocator.forget_reports();
        Ok(())
    }

    /// Records that some tiles have lost their last cells and others have gained their first, all at once.
    pub(super) fn move_occupancy(
        &mut self,
        work: &mut Work,
        vacated: &[IVec2],
        entered: &[IVec2],
    ) -> Result<(), WorldError> {
        if vacated.is_empty() && entered.is_empty() {
            return Ok(());
        }
        let mut table = TileTable::clone(&self.cells.expect_pool().table);
        vacated.iter().for_each(|&tile| table.set_occupied(tile, false));
        for &tile in entered {
            table.set_occupied(tile, true);
            if self.is_too_wide(&table) {
                table.narrow();
            }
        }
        table.sweep();
        self.adopt_table(work, table)
    }

    /// Makes `table` the pool's. The cells move to another texture if theirs is too small, or far too large.
    fn adopt_table(&mut self, work: &mut Work, mut table: TileTable) -> Result<(), WorldError> {
        let layout = &self.cells.layout;
        let fitting = roomy_layout(&table, (layout.planes(), layout.edges), &self.gpu.capacity)?;
        if table.end() <= layout.slots() && layout.slots() <= 4 * fitting.slots() {
            let changes = table.take_changes();
            let table = Arc::new(table);
            for pool in
                [&mut self.cells].into_iter().chain(&mut self.spare).flat_map(|it| &mut it.pool)
            {
                pool.table = table.clone();
            }
            self.cells.expect_pool().store_records(work, &changes);
        } else {
            self.drop_spare();
            self.cells = self.cells.gathered(work, fitting, table.compacted())?;
            self.allocator.forget_reports();
            self.choose_passes();
        }
        Ok(())
    }
}
