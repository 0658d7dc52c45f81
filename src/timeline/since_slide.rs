//! The changes made to a world since a step of a slide, so that they can be undone, or saved as more steps.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Change, LogEntry, Past, Timeline};
use crate::pattern::{Pattern, Region};
use crate::scene::{Intervention, Setup};
use crate::world::{Edit, WorldError};

/// A point in one timeline's log.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LogPosition {
    start_id: u64,
    entries: usize,
    pub generation: u64,
}

/// The cells of `these` that `those` lacks, or has in another state.
fn cells_not_in(these: &Pattern, those: &Pattern) -> Arc<Pattern> {
    let (known, mut rest) = (FxHashSet::from_iter(those.cells()), Pattern::default());
    for (cell, state) in these.cells().filter(|it| !known.contains(it)) {
        rest.add_cells(cell, 1, state);
    }
    rest.into()
}

/// The box that a log entry empties, if it is the deletion of a selection.
fn emptied_by(entry: &LogEntry) -> Option<Region> {
    match &entry.change {
        Change::Edit(Edit::Fill(region, soup)) if soup.density.0 == 0.0 => Some(*region),
        _ => None,
    }
}

impl Past {
    /// The world's setup and its cells in `region`, at `generation` and after `entries` log entries.
    async fn state(
        mut self,
        entries: usize,
        generation: u64,
        region: Option<Region>,
    ) -> Result<(Setup, Pattern), WorldError> {
        self.checkpoints.forget_after(generation, entries);
        self.log.truncate(entries);
        let then = self.timeline_at(generation).await?;
        let Some(region) = region else { return Ok((then.present_setup(), Pattern::default())) };
        let (cells, bounds) =
            (then.snapshot().await?.pattern, then.world.edges().extent(then.world.board()));
        // An edit that reaches over the edge may have wrapped round.
        let cells = if bounds.contains(region) { cells.split(region).0 } else { cells };
        Ok((then.present_setup(), cells))
    }
}

impl Timeline {
    pub fn log_place(&self) -> LogPosition {
        LogPosition {
            start_id: self.past.start_id,
            entries: self.applied,
            generation: self.world.generation(),
        }
    }

    pub fn has_passed(&self, place: LogPosition) -> bool {
        place.start_id == self.past.start_id && place.entries <= self.applied
    }

    /// Whether the world has only been stepped since `place`.
    pub fn is_unchanged_since(&self, place: LogPosition) -> bool {
        self.has_passed(place) && place.entries == self.applied
    }

    /// Drops the changes logged since `place`, and if there were any, rewinds to `place` or an earlier generation.
    pub async fn forget_since(&mut self, place: LogPosition) -> Result<(), WorldError> {
        if self.has_passed(place) && place.entries < self.past.log.len() {
            self.restore(place.entries, place.generation).await?;
            self.truncate_log(place.entries);
        }
        Ok(())
    }

    /// The changes since `place`, each with its number of generations after `place`. `None` if the timeline has not
    /// passed `place`, or if its size or edges have changed since.
    pub async fn interventions_since(
        &self,
        place: LogPosition,
    ) -> Result<Option<Vec<(u64, Intervention)>>, WorldError> {
        if !self.has_passed(place) {
            return Ok(None);
        }
        let (mut entries, mut all) = (place.entries, Vec::new());
        for group in
            self.past.log[entries..self.applied].chunk_by(|a, b| a.generation == b.generation)
        {
            // A box is emptied whatever it holds, so such a step can be taken at any moment.
            if let Some(boxes) = group.iter().map(emptied_by).collect::<Option<Vec<_>>>() {
                let Some(later) = group[0].generation.checked_sub(place.generation) else {
                    return Ok(None);
                };
                all.extend(boxes.into_iter().map(|it| {
                    (later, Intervention { emptied: Some(it), ..Intervention::default() })
                }));
                entries += group.len();
                continue;
            }
            let edits = group.iter().filter_map(|it| {
                if let Change::Edit(edit) = &it.change { Some(edit) } else { None }
            });
            let (generation, region) =
                (group[0].generation, edits.filter_map(|it| it.bounds()).reduce(|a, b| a.union(b)));
            let (old, before) = self.past().state(entries, generation, region).await?;
            entries += group.len();
            let (new, after) = self.past().state(entries, generation, region).await?;
            let is_same_world = (old.size, old.edges) == (new.size, new.edges);
            let Some(later) = generation.checked_sub(place.generation).filter(|_| is_same_world)
            else {
                return Ok(None);
            };
            let rule = Some(new.rule).filter(|&it| it != old.rule);
            let (erased, stamped) = (cells_not_in(&before, &after), cells_not_in(&after, &before));
            all.push((later, Intervention { rule, emptied: None, erased, stamped }));
        }
        Ok(Some(all))
    }
}
