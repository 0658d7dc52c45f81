//! A second timeline in the past of another, so that a task can look there while the first plays on.

use async_lock::{RwLockUpgradableReadGuardArc as Entering, RwLockWriteGuardArc as Alone};

use super::{Past, Timeline};
use crate::gpu::Bytes;
use crate::words::message;
use crate::world::{World, WorldError};

impl Past {
    /// Returns a timeline at `goal` or an earlier generation. If the memory budget has no room for its world, this
    /// waits for the other revisited timelines to be dropped.
    pub async fn revisit(self, goal: u64) -> Result<Timeline, WorldError> {
        let gpu = self.gpu.clone();
        let bytes = 2 * match self.checkpoint_for(self.log.len(), goal) {
            Some(checkpoint) => checkpoint.cells.bytes(),
            None => World::first_bytes(&gpu.capacity, &self.setup)?,
        };
        // Only one caller holds this lock at a time, so no two count on the same free memory.
        let mut entering = self.visitors.upgradable_read_arc().await;
        if bytes > gpu.memory_left() {
            entering = Alone::downgrade_to_upgradable(Entering::upgrade(entering).await);
        }
        if bytes > gpu.memory_left() {
            let (needs, budget) = (Bytes(gpu.memory_used() + bytes), gpu.capacity.memory);
            return Err(WorldError::NoRoom { feature: message!("feature-past"), needs, budget });
        }
        let (mut world, applied) = self.restore(self.log.len(), goal).await?;
        world.make_spare()?;
        let _visit = Some(Entering::downgrade(entering));
        Ok(Timeline { _visit, ..Timeline::resuming(self, world, applied) })
    }

    /// Like [`Self::revisit`], and then runs the timeline to exactly `generation`.
    pub async fn timeline_at(self, generation: u64) -> Result<Timeline, WorldError> {
        let mut timeline = self.revisit(generation).await?;
        timeline.reach(generation).await?;
        Ok(timeline)
    }
}
