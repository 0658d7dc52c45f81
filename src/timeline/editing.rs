//! Edits the present world, and records each change in the log.

use std::sync::Arc;

use glam::UVec3;

use super::Timeline;
use super::past::{Change, LogEntry};
use crate::gpu::Work;
use crate::pattern::Edges;
use crate::rule::Rule;
use crate::world::{Edit, Kernel, Overhang, World, WorldError};

impl Timeline {
    /// Applies and logs an edit. With `joins`, it is undone together with the change before it.
    pub fn edit(&mut self, work: &mut Work, edit: Edit, joins: bool) -> Result<(), WorldError> {
        let saved = self.save_overwritten(work, &edit);
        self.world.edit(work, &edit)?;
        self.overwritten.remove(&self.applied);
        self.overwritten.extend(saved.map(|blocks| (self.applied, blocks)));
        self.record(Change::Edit(edit), joins);
        self.applied += 1;
        Ok(())
    }

    /// Changes the rule, size and edges, and keeps the cells.
    pub async fn change(
        &mut self,
        rule: Rule,
        size: UVec3,
        edges: Edges,
        overhang: Overhang,
    ) -> Result<(), WorldError> {
        let kernel = Kernel::new(rule, edges, size.x, self.world.gpu.kernel_config());
        self.change_kernel(kernel.into(), size, overhang).await
    }

    /// Like [`Self::change`], with the rule and edges of `kernel`, which must have been made for `size`.
    pub async fn change_kernel(
        &mut self,
        kernel: Arc<Kernel>,
        size: UVec3,
        overhang: Overhang,
    ) -> Result<(), WorldError> {
        let (world, gpu, rule, edges) =
            (&self.world, self.world.gpu.clone(), kernel.rule, kernel.edges);
        let is_alike = (rule.states(), size, edges)
            == (world.rule().states(), world.board().size, world.edges());
        let change = if is_alike && edges.need_unmet_by(&rule).is_none() {
            Change::Rule(kernel.clone())
        } else {
            Change::Conversion(world.conversion(kernel.clone(), size, overhang).await?)
        };
        World::warm_up(&gpu, &kernel).await?;
        self.record(change, false);
        self.catch_up_with_log().await.inspect_err(|_| _ = self.truncate_log(self.applied))
    }

    /// Logs `change` as the next entry, in place of any that a rewind has left in the future.
    fn record(&mut self, change: Change, joins: bool) {
        let generation = self.world.generation();
        let displaced = self.past.log.split_off(self.applied);
        self.past.log.push(LogEntry { joins, displaced, ..LogEntry::new(generation, change) });
        self.revise(generation, self.applied);
    }

    /// Removes and returns the log entries from index `from` on, and restores the entries that they had displaced.
    pub(super) fn truncate_log(&mut self, from: usize) -> Vec<LogEntry> {
        self.revise(self.past.log[from].generation, from);
        let mut entries = self.past.log.split_off(from);
        self.past.log.append(&mut entries[0].displaced);
        entries
    }

    /// Drops the state that becomes stale when the log changes after `generation` and its first `entries`.
    pub(super) fn revise(&mut self, generation: u64, entries: usize) {
        self.past.checkpoints.forget_after(generation, entries);
        self.revised = Some(self.revised.map_or(generation, |revised| revised.min(generation)));
        if let Some(changes) = &mut self.changes {
            changes.abandon_check();
        }
        self.butterfly = None;
    }
}
