//! The unbounded plane: a world that moves to larger textures before anything reaches its border.
//!
//! Nothing travels faster than a cell a generation, so the gap between the cells and the border says
//! how long it is safe to step. The world is measured about three times in that while, so the next
//! answer is usually there before it is needed. It may also follow cells that have moved on, and shrink.
//!
//! A measurement is used only when the time is up, however early it came. So the bounds at each
//! generation do not depend on the adapter's speed.

use glam::{IVec3, UVec3};

use super::kernel::LONG_DEPTH;
use super::layout::{Layout, TEXEL_CELLS};
use super::{Measurements, World, WorldError};
use crate::gpu::{Capacity, Work};
use crate::pattern::{Edges, FURTHEST, Region};
use crate::rule::Rule;

/// With a smaller gap it looks for more room, since it would have to wait for each measurement.
const LEAST_GAP: u32 = 256;

#[derive(Default)]
pub(super) struct GrowthMonitor {
    /// The last generation that is sure to fit.
    horizon: u64,
    /// The generation at which to measure next, and about how many to step until the one after.
    next_look: u64,
    interval: u64,
    /// Labelled with their generations.
    measurements: Option<Measurements<u64>>,
    /// What was edited while measurements were on their way, and the generation of the last edit.
    edited: Option<(Region, u64)>,
}

/// The latest generation up to `limit` at which passes of every depth end, if that is after `now`.
fn after_whole_passes(now: u64, limit: u64) -> Option<u64> {
    Some(limit - limit % u64::from(LONG_DEPTH)).filter(|&end| end > now)
}

fn gap(cells: Region, bounds: Region) -> u32 {
    let gaps = (cells.min - bounds.min).min(bounds.end() - cells.end());
    gaps.truncate().min_element().max(0) as u32
}

/// Bounds that hold `cells`, the most comfortable first. Their texels line up with one at `corner`.
fn rooms(cells: Region, corner: IVec3) -> [Region; 3] {
    let ample = (cells.size / 8).max(UVec3::splat(2 * LEAST_GAP));
    [ample, UVec3::splat(LEAST_GAP), UVec3::ONE]
        .map(|gap| cells.grown(gap.with_z(0)).moved(-corner).aligned(TEXEL_CELLS).moved(corner))
}

/// The most comfortable of those that the budget allows.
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

/// For a new world. The last resort is no gap at all, in which one that was saved as it outgrew the
/// budget opens again.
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
    /// Continues making room, and then returns the generation that it may step to.
    pub(super) fn look_ahead(&mut self, work: &mut Work) -> Result<Option<u64>, WorldError> {
        let now = self.generation;
        loop {
            let GrowthMonitor { horizon, next_look, interval, measurements, edited } =
                &mut self.growth;
            let measurements = measurements.get_or_insert_with(|| Measurements::new(&self.gpu));
            if now >= *next_look
                || now >= *horizon && !measurements.is_waiting()
                || measurements.is_under_way()
            {
                if !measurements.measure(work, &self.cells, now) {
                    return Ok(None);
                }
                measurements.send(work);
                work.flush();
                let later = now.saturating_add(*interval);
                *next_look = after_whole_passes(now, later).unwrap_or(u64::MAX);
            }
            if now < *horizon {
                return Ok(Some((*horizon).min(*next_look)));
            }
            self.gpu.poll();
            let Some((then, measurement)) = measurements.arrival() else { return Ok(None) };
            edited.take_if(|(_, last)| *last < then);
            let boxes = measurement.bounds.into_iter().chain(edited.map(|(edited, _)| edited));
            let cells = boxes.reduce(|a, b| a.union(b));
            edited.take_if(|_| !measurements.is_waiting());
            match cells {
                Some(cells) => self.keep_room_for(work, cells, then)?,
                None => (*horizon, *next_look) = (u64::MAX, u64::MAX),
            }
        }
    }

    /// Moves the horizon on, and the world if need be, given where the cells were at a generation.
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
        // A move that could not be made is tried again with the cells as they are by then.
        growth.interval = if is_roomy { gap / 3 } else { 0 };
        let soon = after_whole_passes(now, now.saturating_add(growth.interval));
        growth.next_look = growth.next_look.min(soon.unwrap_or(u64::MAX));
        Ok(())
    }

    /// Makes room for an edit.
    pub(super) fn admit(&mut self, work: &mut Work, edit: Region) -> Result<(), WorldError> {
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

    /// Measurements that are on their way still hold, but not one that has only been begun.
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
