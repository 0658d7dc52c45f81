//! The butterfly effect: a second world that starts with one cell flipped, and is compared with the first.

use glam::IVec3;

use super::past::{Change, LogEntry};
use super::{Moment, Timeline};
use crate::gpu::Work;
use crate::pattern::Pattern;
use crate::words::message;
use crate::world::{Brush, Cells, Difference, Edit, World, WorldError};

pub struct Butterfly {
    pub twin: Timeline,
    pub cell: IVec3,
    /// The generation at which `cell` was flipped.
    pub generation: u64,
    difference: Difference,
    /// The state of the first world for which `difference` has been computed, or is being computed.
    compared: Option<Moment>,
}

impl Timeline {
    /// Starts a second world with `cell` flipped. It lasts until this timeline is edited.
    pub async fn release_butterfly(&mut self, cell: IVec3) -> Result<(), WorldError> {
        let (world, generation) = (&self.world, self.world.generation());
        world.check_room(message!("feature-butterfly"), 3)?;
        let copy =
            World::restore(&world.gpu, world.cells(), world.kernel().clone(), generation).await?;
        let mut twin = Self::resuming(self.past.clone(), copy, self.applied);
        twin.past.checkpoints.is_closed = false;
        twin.past.checkpoints.forget_after(generation, self.applied);
        let flip = Edit::Cells(Brush::Toggle, Pattern::from_iter([cell]).into());
        twin.past.log.insert(self.applied, LogEntry::new(generation, Change::Edit(flip)));
        twin.catch_up_with_log().await?;

        let difference = Difference::default();
        self.butterfly =
            Some(Butterfly { twin, cell, generation, difference, compared: None }.into());
        Ok(())
    }

    pub fn end_butterfly(&mut self) {
        self.butterfly = None;
    }

    pub fn butterfly(&self) -> Option<&Butterfly> {
        self.butterfly.as_deref()
    }
}

impl Butterfly {
    /// Continues catching up with the first world, and returns whether it has.
    pub(super) fn keep_up(
        &mut self,
        work: &mut Work,
        (world, now): (&World, Moment),
    ) -> Result<bool, WorldError> {
        if self.compared == Some(now) && self.difference.cells().is_some() {
            return Ok(true);
        }
        if !self.twin.advance(work, now.generation)? {
            return Ok(false);
        }
        if self.compared.replace(now) != Some(now) {
            self.difference.abandon();
        }
        Ok(self.difference.compare(work, [world.cells(), self.twin.world.cells()])?.is_some())
    }

    /// Cells that are alive where the two worlds differ. Ready once [`Timeline::prepare`] has finished.
    pub fn difference(&self) -> Option<&Cells> {
        self.difference.cells()
    }
}
