//! Steps a tube as a wider strip, whose extra cells on each side copy those at the other side of the tube.
//!
//! This is the ghost border of `ghost_border.rs`, kept only where the pool has tiles.

use glam::UVec3;

use crate::gpu::{BindGroups, Work};
use crate::pattern::{Edges, FURTHEST, Region};
use crate::world::ghost_border::WIDTH;
use crate::world::{Brush, World};

/// The region in which a pool may have live cells. Its step kernel has walls there.
pub fn stored_region(edges: Edges, board: Region) -> Region {
    let beyond_the_plane = UVec3::new(FURTHEST, FURTHEST, 0) / 2;
    match edges {
        Edges::Tube { axis } => edges
            .extent(board)
            .grown(beyond_the_plane * UVec3::AXES[usize::from(axis)])
            .grown(WIDTH * UVec3::AXES[1 - usize::from(axis)]),
        Edges::Strip { axis } => {
            edges.extent(board).grown(beyond_the_plane * UVec3::AXES[usize::from(axis)])
        }
        _ => Region::PLANE.grown(beyond_the_plane),
    }
}

impl World {
    pub(in crate::world) fn fill_ghost_zone(&mut self, work: &mut Work, endless_axis: u8) {
        let (stored, axis) =
            (stored_region(self.edges(), self.board()), 1 - usize::from(endless_axis));
        let mut side = stored;
        side.size[axis] = WIDTH;
        let across = glam::IVec3::AXES[axis] * (stored.size[axis] - WIDTH) as i32;
        work.reusing(&BindGroups::default(), |work| {
            for patch in [side, side.moved(across)].map(|side| self.cells.patches(side)).concat() {
                let block = self.cells.extract(work, patch, self.rule().planes());
                self.paint(work, &block, patch.min, Brush::Replace);
            }
        });
    }
}
