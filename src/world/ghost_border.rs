//! Steps a world whose sides are joined with a twist, by the same kernels as a torus.
//!
//! The board is stored inside a border of ghost cells, which copy the cells that they stand for. Each generation
//! spoils one more ring of the border from the outside, so it is filled again before the damage reaches the board.
//! A reflected or rotated ghost evolves like its original only if the rule has that symmetry. Under any other rule
//! the border is filled before every generation.
//!
//! Only passes read the ghosts. They are no part of the world's state.

use glam::UVec3;

use super::layout::{Band, TEXEL_BYTES, TEXEL_CELLS};
use super::span::Span;
use super::{SpareContents, TopologyUniform, World};
use crate::gpu::{Binding, Shader, Work, shared_struct, wgsl};
use crate::pattern::{Edges, Region};

pub(super) static GHOST_BORDER: Shader = Shader::new(
    "ghost border",
    wgsl!(
        "world/cells",
        "world/unpaged",
        "world/topology",
        "world/unfolding",
        "world/ghost_border"
    ),
    &[Band::LAYOUT, TopologyUniform::LAYOUT, GhostTexels::LAYOUT],
);

/// The width of the border in cells. Its two sides together add one column of texels.
pub(super) const WIDTH: u32 = TEXEL_CELLS / 2;

shared_struct! {
    struct GhostTexels {
        rows: u32,
        count: u32,
        _padding: [u32; 2],
    }
}

impl World {
    /// Fills the border if it would not last for the next pass towards `goal`. Returns the last generation that the
    /// world can reach before the border must be filled again.
    pub(super) fn renew_ghost_border(&mut self, work: &mut Work, goal: u64) -> u64 {
        let next = self.generation + u64::from(self.deepest_within(goal - self.generation));
        if self.ghosts_last_until < next
            && !matches!(self.spare_holds, SpareContents::UnfinishedPass(_))
        {
            let depth = if self.topology().unfolds_under(&self.rule()) { WIDTH } else { 1 };
            match self.edges() {
                Edges::Tube { axis } => self.fill_ghost_zone(work, axis),
                _ => self.fill_ghost_border(work, depth),
            }
            self.ghosts_last_until = self.generation.saturating_add(depth.into());
        }
        self.ghosts_last_until
    }

    /// Fills at least the innermost `depth` rings.
    fn fill_ghost_border(&mut self, work: &mut Work, depth: u32) {
        let (cells, layout) = (&self.cells, &self.cells.layout);
        let board = cells.board.moved(-cells.corner);
        let whole = Region { min: board.min.with_x(0), size: board.size.with_x(layout.size.x) };
        let (first, end) = (whole.min, whole.end());
        let sides = [
            Region::between(first.with_y(first.y - depth as i32), end.with_y(first.y)),
            Region::between(first.with_y(end.y), end.with_y(end.y + depth as i32)),
            Region::between(first, end.with_x(board.min.x)),
            Region::between(first.with_x(board.end().x), end),
        ];
        let count = sides.iter().map(|&side| Span::holding(side).size().element_product()).sum();

        let texels = u64::from(count * layout.planes());
        self.staged_texels.take_if(|buffer| buffer.size() < texels * TEXEL_BYTES);
        let gathered = self
            .staged_texels
            .get_or_insert_with(|| work.gpu.storage("ghosts", texels * TEXEL_BYTES));
        let ghosts = work.gpu.uniform(&GhostTexels { rows: depth, count, _padding: [0; 2] });
        let topology = work.gpu.uniform(&TopologyUniform::of(cells.topology(), cells.corner));
        for (entry, invocations_per_texel) in [("gather", 4), ("commit", 1)] {
            for texture in &cells.bands {
                let bindings = [
                    texture.uniform(),
                    if entry == "gather" { texture.source() } else { texture.destination() },
                    Binding::Buffer(3, &ghosts),
                    Binding::Buffer(5, gathered),
                    Binding::Buffer(6, &topology),
                ];
                let invocations = UVec3::new(8, count.div_ceil(8), invocations_per_texel);
                work.run((&GHOST_BORDER, entry), &bindings, invocations);
                work.charge(12 * texels);
            }
        }
        cells.refresh_ghosts(work);

        let Some(sleep) = &self.sleep else { return };
        for texture in &cells.bands {
            for side in sides.iter().filter_map(|side| side.intersection(texture.band.region())) {
                sleep.disturb(work, texture, Span::holding(side));
            }
        }
    }
}
