//! Keeps a world's cells, and gives them another size, other edges or another number of states.

use std::sync::Arc;

use glam::UVec3;

use super::{Kernel, World, WorldError, plan};
use crate::gpu::Work;
use crate::pattern::{Edges, Region};

/// What to do with cells that do not fit on a new board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Overhang {
    Refused,
    CutOff,
}

/// A checked plan for converting a world, which holds for the cells that it had when checked.
#[derive(Clone)]
pub struct Conversion {
    pub kernel: Arc<Kernel>,
    board: Region,
    occupied: Option<Region>,
    /// Boxes that cover the cells more closely than `occupied`, for planning a pool.
    boxes: Arc<[Region]>,
}

impl World {
    /// Checks that the cells suit another size, other edges or another rule.
    pub async fn conversion(
        &self,
        kernel: Arc<Kernel>,
        size: UVec3,
        overhang: Overhang,
    ) -> Result<Conversion, WorldError> {
        let board = if kernel.edges == Edges::Grow && size == self.board().size {
            self.board()
        } else {
            Region::centred(size)
        };
        let (mut occupied, extent) =
            (self.cells.measure(&self.gpu).await?.bounds, kernel.edges.extent(board));
        if overhang == Overhang::CutOff {
            occupied = occupied.and_then(|occupied| occupied.intersection(extent));
        }
        let boxes = match occupied.and_then(|it| it.intersection(extent)) {
            Some(occupied) => self.cells.occupied_boxes(&self.gpu, occupied).await?.into(),
            None => Arc::default(),
        };
        plan(&self.gpu.capacity, (&kernel.rule, kernel.edges), board, &boxes)?;
        if let Some(occupied) = occupied.filter(|&occupied| !extent.contains(occupied)) {
            return Err(WorldError::WouldCrop { size, needs: size.max(occupied.size_to_centre()) });
        }
        Ok(Conversion { kernel, board, occupied, boxes })
    }

    /// Moves the cells to new textures. Decaying cells are kept only if the number of states is unchanged.
    pub fn convert(&mut self, work: &mut Work, conversion: &Conversion) -> Result<(), WorldError> {
        let Conversion { kernel, board, occupied, boxes } = conversion.clone();
        let planes =
            if kernel.rule.states() == self.rule().states() { kernel.rule.planes() } else { 1 };
        let storage = plan(&self.gpu.capacity, (&kernel.rule, kernel.edges), board, &boxes)?;
        self.drop_spare();
        let mut world = Self::empty(&self.gpu, kernel, storage, board)?;
        world.make_spare()?;
        if let Some(sleep) = &mut world.sleep {
            sleep.assume_empty();
        }
        if let Some(occupied) = occupied {
            world.draw_from(work, &self.cells, occupied, planes);
        }
        *self = Self { generation: self.generation, ..world };
        Ok(())
    }
}
