//! The unbounded plane: a world that moves to larger textures before anything reaches its border.
//!
//! Nothing travels faster than a cell per generation, so the gap between the cells and the border says how long it is
//! safe to step. The world is measured about three times in that period, so the next result usually arrives before it
//! is needed. The bounds may also follow cells that have moved away, and shrink.
//!
//! A measurement is used only when the safe period ends, however early it arrived. So the bounds at each generation do
//! not depend on the adapter's speed.

use glam::{IVec3, UVec3};

use super::kernel::LONG_DEPTH;
use super::layout::{Layout, TEXEL_CELLS};
use super::{Measurements, World, WorldError};
use crate::gpu::{Capacity, Work};
use crate::pattern::{Edges, FURTHEST, Region};
use crate::rule::Rule;

/// The smallest comfortable gap, in cells. With a smaller one, stepping would have to wait for each measurement.
const LEAST_GAP: u32 = 256;

#[derive(Default)]
pub(super) struct GrowthMonitor {
    /// The last generation that is sure to fit.
    horizon: u64,
    /// The generation of the next measurement, and roughly the number of generations between measurements.
    measure_at: u64,
    interval: u64,
    /// Each measurement is labelled with its generation.
    measurements: Option<Measurements<u64>>,
    /// The region that was edited while measurements were pending, and the generation of the last such edit.
    edited: Option<(Region, u64)>,
}

/// Returns the latest generation up to `limit` at which passes of every depth end, if that is after `now`.
fn after_whole_passes(now: u64, limit: u64) -> Option<u64> {
    Some(limit - limit % u64::from(LONG_DEPTH)).filter(|&end| end > now)
}

fn gap(cells: Region, bounds: Region) -> u32 {
    let gaps = (cells.min - bounds.min).min(bounds.end() - cells.end());
    gaps.truncate().min_element().max(0) as u32
}

/// Returns bounds that hold `cells`, the roomiest first. Their texels line up with a texel at `corner`.
fn rooms(cells: Region, corner: IVec3) -> [Region; 3] {
    let ample = (cells.size / 8).max(UVec3::splat(2 * LEAST_GAP));
    [ample, UVec3::splat(LEAST_GAP), UVec3::ONE]
        .map(|gap| cells.grown(gap.with_z(0)).moved(-corner).aligned(TEXEL_CELLS).moved(corner))
}

/// Returns the roomiest of [`rooms`] that the memory budget allows.
fn room_for(
    capacity: &Capacity,
    cells: Region,
    corner: IVec3,
    rule: &Rule,
) -> Result<Region, WorldError> {
    let plan = |room: Region| Layout::plan(room.size, rule, Edges::Grow, capacity).map(|_| room);
    let [ample, modest, tight] = rooms(cells, corner);
    if tight.min.abs().max(tight.end().abs()).max_element() as u32 > FURTHEST {
        return Err(WorldError::TooFar);
    }
    plan(ample).or_else(|_| plan(modest)).or_else(|_| plan(tight))
}

/// Returns the bounds for a new world. As a last resort they have no gap at all, so that a world that was saved when it
/// outgrew the budget can be opened again.
pub(super) fn first_room(
    capacity: &Capacity,
    cells: Region,
    rule: &Rule,
) -> Result<Region, WorldError> {
    room_for(capacity, cells, IVec3::ZERO, rule).or_else(|refusal| {
        let size = cells.size.with_x(cells.size.x.next_multiple_of(TEXEL_CELLS));
        Layout::plan(size, rule, Edges::Grow, capacity)?;
        match refusal {
            WorldError::TooFar
                if cells.min.abs().max(cells.end().abs()).max_element() as u32 > FURTHEST =>
            {
                Err(refusal)
            }
            _ => {
                Ok(Region { min: cells.min - IVec3::X * (size.x - cells.size.x) as i32 / 2, size })
            }
        }
    })
}

impl World {
    /// Continues making room, and returns the last generation that is safe to step to, or `None` if not yet known.
    pub(super) fn ensure_room(&mut self, work: &mut Work) -> Result<Option<u64>, WorldError> {
        let now = self.generation;
        loop {
            let GrowthMonitor { horizon, measure_at, interval, measurements, edited } =
                &mut self.growth;
            let measurements = measurements.get_or_insert_with(|| Measurements::new(&self.gpu));
            if now >= *measure_at
                || now >= *horizon && !measurements.is_waiting()
                || measurements.is_under_way()
            {
                if !measurements.measure(work, &self.cells, now) {
                    return Ok(None);
                }
                measurements.send(work);
                work.flush();
                let later = now.saturating_add(*interval);
                *measure_at = after_whole_passes(now, later).unwrap_or(u64::MAX);
            }
            if now < *horizon {
                return Ok(Some((*horizon).min(*measure_at)));
            }
            self.gpu.poll();
            let Some((then, measurement)) = measurements.arrival() else { return Ok(None) };
            edited.take_if(|(_, last)| *last < then);
            let boxes = measurement.bounds.into_iter().chain(edited.map(|(edited, _)| edited));
            let cells = boxes.reduce(|a, b| a.union(b));
            edited.take_if(|_| !measurements.is_waiting());
            match cells {
                Some(cells) => self.keep_room_for(work, cells, then)?,
                None => (*horizon, *measure_at) = (u64::MAX, u64::MAX),
            }
        }
    }

    /// Advances the horizon, and relocates the world if needed, given the box of the cells at generation `then`.
    fn keep_room_for(
        &mut self,
        work: &mut Work,
        cells: Region,
        then: u64,
    ) -> Result<(), WorldError> {
        let (now, bounds) = (self.generation, self.bounds());
        let (age, before) = (now - then, gap(cells, bounds));
        let mut is_roomy =
            before >= LEAST_GAP && bounds.volume() <= 4 * rooms(cells, bounds.min)[0].volume();
        if !is_roomy {
            let moved =
                room_for(&self.gpu.capacity, cells, bounds.min, &self.rule()).and_then(|room| {
                    let after = gap(cells, room);
                    is_roomy = after > before.min(LEAST_GAP) && u64::from(after) > age;
                    if is_roomy { self.relocate(work, room) } else { Ok(()) }
                });
            if let (Err(cause), 0, 0) = (moved, before, age) {
                return Err(WorldError::Outgrown { generation: now, cause: cause.into() });
            }
        }
        let gap = u64::from(gap(cells, self.bounds()));
        let last = then.saturating_add(gap);
        let growth = &mut self.growth;
        growth.horizon = after_whole_passes(now, last).unwrap_or(last);
        // After a failed relocation, the cells are measured again at the horizon, and it is retried.
        growth.interval = if is_roomy { gap / 3 } else { 0 };
        let soon = after_whole_passes(now, now.saturating_add(growth.interval));
        growth.measure_at = growth.measure_at.min(soon.unwrap_or(u64::MAX));
        Ok(())
    }

    /// Enlarges the world to hold an edit, and brings the horizon forward to allow for the new cells.
    pub(super) fn admit_edit(&mut self, work: &mut Work, edit: Region) -> Result<(), WorldError> {
        if !self.bounds().contains(edit) {
            let bounds = self.bounds();
            let room = room_for(&self.gpu.capacity, edit.union(bounds), bounds.min, &self.rule())?;
            self.relocate(work, room)?;
        }
        let safe = self.generation.saturating_add(gap(edit, self.bounds()).into());
        let growth = &mut self.growth;
        growth.horizon = growth.horizon.min(safe);
        if growth.measurements.as_ref().is_some_and(|it| it.is_waiting() || it.is_under_way()) {
            let edited = growth.edited.map_or(edit, |(edited, _)| edited.union(edit));
            growth.edited = Some((edited, self.generation));
        }
        Ok(())
    }

    /// Moves the cells to textures with new bounds. Finished measurements stay valid, and an unfinished one is dropped.
    fn relocate(&mut self, work: &mut Work, bounds: Region) -> Result<(), WorldError> {
        if let Some(measurements) = &mut self.growth.measurements {
            measurements.send(work);
        }
        self.drop_spare();
        let cells = self.cells.reframed(work, bounds)?;
        self.spare = Some(cells.blank_like(&self.gpu)?);
        self.cells = cells;
        self.growth.horizon = 0;
        self.choose_passes();
        Ok(())
    }
}
