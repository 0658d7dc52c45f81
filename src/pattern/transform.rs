//! Rotates and flips patterns, and makes thumbnails of them.

use glam::{IVec3, UVec2};

use super::quadtree::{LEAF_LEVEL, NodeMap};
use super::{Pattern, Region};

/// A quarter turn or a flip in the xy plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    Clockwise,
    Anticlockwise,
    LeftToRight,
    TopToBottom,
}

impl Turn {
    /// Returns the box after the turn. Its middle cell stays fixed, so that opposite turns undo each other.
    pub fn of(self, frame: Region) -> Region {
        match self {
            Self::Clockwise | Self::Anticlockwise => {
                Region::centred(frame.size.with_x(frame.size.y).with_y(frame.size.x))
                    .moved(frame.middle())
            }
            Self::LeftToRight | Self::TopToBottom => frame,
        }
    }
}

/// A picture with a pixel for each square of 2^`level` cells a side, seen along z.
#[derive(Debug, PartialEq, Eq)]
pub struct Thumbnail {
    pub bounds: Region,
    pub level: u32,
    pub size: UVec2,
    /// The pixels row by row, from 0 for an empty square to 255 for the fullest. A lone cell is visible, and a decaying
    /// cell is dim.
    pub shades: Vec<u8>,
}

impl Pattern {
    /// Returns the pattern turned together with its `frame`.
    pub fn turned(&self, turn: Turn, frame: Region) -> Self {
        let (corner, last) = (turn.of(frame).min, frame.size.as_ivec3() - 1);
        let mut turned = Self::default();
        for (cell, state) in self.cells() {
            let IVec3 { x, y, z } = cell - frame.min;
            let [x, y] = match turn {
                Turn::Clockwise => [last.y - y, x],
                Turn::Anticlockwise => [y, last.x - x],
                Turn::LeftToRight => [last.x - x, y],
                Turn::TopToBottom => [x, last.y - y],
            };
            turned.add_cells(corner + IVec3::new(x, y, z), 1, state);
        }
        turned
    }

    /// Returns a thumbnail at most `side` pixels wide and high.
    pub fn thumbnail(&self, side: u32) -> Thumbnail {
        let bounds = self.bounds().unwrap_or(Region::cell(IVec3::ZERO));
        let level = bounds.size.truncate().max_element().div_ceil(side).next_power_of_two().ilog2();
        let size = ((bounds.size.truncate() - 1) >> level) + 1;
        let mut counts = vec![0.0f32; size.element_product() as usize];
        let mut add = |cell: IVec3, count: f32| {
            let at = (cell - bounds.min).max(IVec3::ZERO).truncate().as_uvec2() >> level;
            counts[(at.y * size.x + at.x) as usize] += count;
        };
        match self.stored_tree().filter(|_| level >= LEAF_LEVEL) {
            // Each node of a pixel's size counts towards the pixel that its corner is in.
            Some(tree) => {
                let (level, mut known) = (level.min(tree.root().level - 1), NodeMap::default());
                tree.nodes().for_each_square(tree.root(), level, &mut |at, node| {
                    add(
                        (at << level).extend(0),
                        tree.nodes().summary_of((node, level), &mut known).population as f32,
                    )
                });
            }
            None => self
                .cells()
                .for_each(|(cell, state)| add(cell, if state == 1 { 1.0 } else { 0.02 })),
        }
        let fullest = counts.iter().copied().fold(1.0, f32::max);
        let shade = |count: f32| match count / fullest {
            0.0 => 0,
            share => (90.0 + 165.0 * share.sqrt()) as u8,
        };
        Thumbnail { bounds, level, size, shades: counts.into_iter().map(shade).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::cells;

    #[test]
    fn an_ell_turns_as_it_would_on_paper() {
        let ell = cells([[0, 0, 0], [0, 1, 0], [0, 2, 0], [1, 2, 0]]).centred();
        let frame = ell.bounds().unwrap();
        for (turn, expected) in [
            (Turn::Clockwise, [[0, 0, 0], [1, 0, 0], [2, 0, 0], [0, 1, 0]]),
            (Turn::Anticlockwise, [[2, 0, 0], [0, 1, 0], [1, 1, 0], [2, 1, 0]]),
            (Turn::LeftToRight, [[1, 0, 0], [1, 1, 0], [0, 2, 0], [1, 2, 0]]),
            (Turn::TopToBottom, [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 2, 0]]),
        ] {
            assert_eq!(ell.turned(turn, frame), cells(expected).centred(), "{turn:?}");
        }
        assert_eq!(ell.thumbnail(8).shades, [255, 0, 255, 0, 255, 255]);
    }
}
