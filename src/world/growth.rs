//! The unbounded plane: a world that moves to larger textures before anything reaches its border.
//!
//! Nothing travels faster than a cell a generation, so the gap between the cells and the border says
//! how long it is safe to step. When that time is up the world is measured again. It may also follow
//! cells that have moved on, and shrink.

use glam::UVec3;

use super::layout::{Layout, MAX_DEPTH, TEXEL_CELLS};
use super::{Sleep, Spare, Survey, World, WorldError};
use crate::gpu::{Gpu, Work};
use crate::pattern::{Edges, FURTHEST, Region};
use crate::rule::Rule;

/// With a smaller gap it looks for more room, since each measurement holds up the stepping.
const LEAST_GAP: u32 = 256;

#[derive(Default)]
pub(super) struct Frontier {
    /// The last generation that is sure to fit.
    horizon: u64,
    survey: Option<Survey>,
    /// What was edited while the survey was under way.
    edited: Option<Region>,
}

fn gap(cells: Region, bounds: Region) -> u32 {
    let gaps = (cells.min - bounds.min).min(bounds.end() - cells.end());
    gaps.truncate().min_element().max(0) as u32
}

/// Bounds that hold `cells`, the most comfortable first.
fn rooms(cells: Region) -> [Region; 3] {
    let ample = (cells.size / 8).max(UVec3::splat(2 * LEAST_GAP));
    [ample, UVec3::splat(LEAST_GAP), UVec3::ONE]
        .map(|gap| cells.grown(gap.with_z(0)).aligned(TEXEL_CELLS))
}

/// The most comfortable bounds for `cells` that the budget allows.
pub(super) fn room_for(gpu: &Gpu, cells: Region, rule: &Rule) -> Result<Region, WorldError> {
    let plan =
        |room: Region| Layout::plan(room.size, rule, Edges::Grow, &gpu.capacity).map(|_| room);
    let [ample, modest, tight] = rooms(cells);
    if tight.min.abs().max(tight.end().abs()).max_element() as u32 > FURTHEST {
        return Err(WorldError::TooFar);
    }
    plan(ample).or_else(|_| plan(modest)).or_else(|_| plan(tight))
}

impl World {
    /// Goes on making room, and then answers the last generation that there is room for.
    pub(super) fn look_ahead(&mut self, work: &mut Work) -> Result<Option<u64>, WorldError> {
        if self.generation < self.frontier.horizon {
            return Ok(Some(self.frontier.horizon));
        }
        let survey = self.frontier.survey.get_or_insert_with(|| Survey::new(&self.gpu, 1));
        if !survey.is_complete() {
            survey.measure(work, &self.cells);
        }
        let Some(results) = survey.try_results() else { return Ok(None) };
        let edited = std::mem::take(&mut self.frontier).edited;
        let Some(cells) = results[0].bounds.into_iter().chain(edited).reduce(|a, b| a.union(b))
        else {
            self.frontier.horizon = u64::MAX;
            return Ok(Some(u64::MAX));
        };

        let (bounds, before) = (self.bounds(), gap(cells, self.bounds()));
        if before < LEAST_GAP || bounds.volume() > 4 * rooms(cells)[0].volume() {
            let moved = room_for(&self.gpu, cells, &self.rule()).and_then(|room| {
                let is_better = gap(cells, room) > before.min(LEAST_GAP);
                if is_better { self.relocate(work, room) } else { Ok(()) }
            });
            if let (Err(cause), 0) = (moved, before) {
                return Err(WorldError::Outgrown {
                    generation: self.generation,
                    cause: cause.into(),
                });
            }
        }
        // Whole passes, where there is room for them.
        let gap = gap(cells, self.bounds());
        let safe = if gap < 3 * MAX_DEPTH { gap } else { gap - gap % (3 * MAX_DEPTH) };
        self.frontier.horizon = self.generation.saturating_add(safe.into());
        Ok(Some(self.frontier.horizon))
    }

    /// Makes room for an edit.
    pub(super) fn admit(&mut self, work: &mut Work, edit: Region) -> Result<(), WorldError> {
        if !self.bounds().contains(edit) {
            let room = room_for(&self.gpu, edit.union(self.bounds()), &self.rule())?;
            self.relocate(work, room)?;
        }
        let safe = self.generation.saturating_add(gap(edit, self.bounds()).into());
        let frontier = &mut self.frontier;
        frontier.horizon = frontier.horizon.min(safe);
        if frontier.survey.is_some() {
            frontier.edited = Some(frontier.edited.map_or(edit, |edited| edited.union(edit)));
        }
        Ok(())
    }

    fn relocate(&mut self, work: &mut Work, bounds: Region) -> Result<(), WorldError> {
        let cells = self.cells.reframed(work, bounds)?;
        self.spare = cells.blank_twin(&self.gpu)?;
        self.sleep = Sleep::new(&self.gpu, &cells.layout, &self.kernel);
        self.cells = cells;
        self.spare_holds = Spare::Nothing;
        self.frontier = Frontier::default();
        self.bindings.clear();
        Ok(())
    }
}
