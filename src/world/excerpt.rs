//! Scratch worlds, which hold a copy of part of another and replay it.

use std::sync::Arc;

use glam::UVec3;

use super::{Block, Kernel, SpareContents, Storage, World, WorldError};
use crate::gpu::{Gpu, Work};
use crate::pattern::{Edges, Region};

/// The most cells in a world that is replayed whole.
const MOST_COPIED_WHOLE: u64 = 1 << 28;

impl World {
    /// Returns the part of the world that decides `region` for the next `generations`, in a size that the world's
    /// kernels can step. `None` near a twisted side of a very large world.
    pub fn light_cone(&self, region: Region, generations: u32) -> Option<Region> {
        let (whole, edges) = (self.bounds(), self.edges());
        let mut cone = region.grown(UVec3::new(1, 1, 0) * generations);
        // A replay paints each edit only once, and so would miss its copies beyond a twisted side.
        if edges.is_twisted() && !self.board().contains(cone) {
            return Some(whole).filter(|it| it.volume() <= MOST_COPIED_WHOLE);
        }
        if self.topology().edges() == Edges::Wall {
            cone = cone.intersection(self.topology().board()).unwrap_or(self.board());
        } else {
            cone.size.x = cone.size.x.next_multiple_of(Kernel::ANY_WIDTH);
        }
        for axis in
            (0..2).filter(move |&axis| edges == Edges::Torus && cone.size[axis] >= whole.size[axis])
        {
            cone.min[axis] = whole.min[axis];
            cone.size[axis] = whole.size[axis];
        }
        Some(cone)
    }

    /// Allocates a world for holding a copy of part of another. It is dense, whatever its edges.
    pub fn excerpt(gpu: &Gpu, kernel: Arc<Kernel>, bounds: Region) -> Result<Self, WorldError> {
        let storage = Storage::dense(&gpu.capacity, (&kernel.rule, kernel.edges), bounds)?;
        let mut excerpt = Self::empty(gpu, kernel, storage, bounds)?;
        excerpt.stay_awake();
        excerpt.make_spare()?;
        Ok(excerpt)
    }

    /// Fills an excerpt with a block of the same size, taken from a world with that board.
    ///
    /// On a side where the block ends before that world does, errors spread inwards as the excerpt steps.
    pub fn load_block(&mut self, work: &mut Work, block: &Block, board: Region, generation: u64) {
        for cells in [&mut self.cells].into_iter().chain(&mut self.spare) {
            cells.corner = block.region.min;
            cells.board = board;
        }
        self.cells.fill(work, block);
        (self.generation, self.ghosts_last_until) = (generation, 0);
        self.spare_holds = SpareContents::Nothing;
    }
}
