//! Cells that may lie far apart, from which the census takes one island after another.

use glam::{IVec3, UVec3};
use rustc_hash::FxHashMap;

use super::figure::Figure;
use crate::pattern::{Pattern, Region, State};

/// The side of a [`Pattern`]'s tiles.
const TILE_SIDE: u32 = 64;
/// One bitmap is faster than tiles, and is used unless it would be this many times larger.
const MOST_WASTE: u64 = 8;

pub struct ScatteredCells {
    /// Either one figure with all the cells, or one for each tile.
    pub(super) figures: Vec<Figure>,
    /// The index of the figure for each tile, by its first cell.
    by_corner: FxHashMap<IVec3, usize>,
    /// The figure that was last used, which most often has the next cell too.
    last: usize,
}

fn tile_at(cell: IVec3) -> Region {
    Region::cell(cell).aligned(TILE_SIDE)
}

/// Whether a pattern fills so much of its box that a [`Figure`] of it takes at most `times` its own memory.
pub fn is_compact(pattern: &Pattern, times: u64) -> bool {
    let tiles = pattern.tile_count() * tile_at(IVec3::ZERO).volume();
    pattern.bounds().is_none_or(|it| it.volume() <= times * tiles)
}

impl ScatteredCells {
    /// Removes a cell, and returns its state if it was there.
    #[inline]
    pub(super) fn take(&mut self, cell: IVec3) -> Option<State> {
        let Region { min, size } = self.figures[self.last].frame;
        if !UVec3::cmplt(cell.wrapping_sub(min).as_uvec3(), size).all() {
            self.last = *self.by_corner.get(&tile_at(cell).min)?;
        }
        self.figures[self.last].take(cell)
    }
}

impl From<Figure> for ScatteredCells {
    fn from(figure: Figure) -> Self {
        Self { figures: vec![figure], by_corner: FxHashMap::default(), last: 0 }
    }
}

impl From<&Pattern> for ScatteredCells {
    fn from(pattern: &Pattern) -> Self {
        if is_compact(pattern, MOST_WASTE) {
            return Figure::from_pattern(pattern).into();
        }
        let mut figures = Vec::from_iter(pattern.patches(TILE_SIDE).map(Figure::blank));
        let by_corner = FxHashMap::from_iter(figures.iter().map(|it| it.frame.min).zip(0usize..));
        for (first, plane, bits) in pattern.set_words() {
            figures[by_corner[&tile_at(first).min]].add_word(first, plane, bits);
        }
        Self { figures, by_corner, last: 0 }
    }
}
