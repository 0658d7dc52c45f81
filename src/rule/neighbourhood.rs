//! Which cells count as a cell's neighbours, and the symmetries of that arrangement.

use glam::{DMat3, IVec3};

use super::Dimensions;

/// A 3×3 block of cells, with one bit for each. The top left cell is the lowest bit, and the rest follow row by row.
pub type Square = u16;

pub const CENTRE: Square = 1 << 4;

/// The cells around a cell that count as its neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Neighbourhood {
    /// The 8 squares that touch a square.
    Moore,
    /// The 4 squares that share a side with a square.
    VonNeumann,
    /// Squares that stand for hexagons: all that touch but the north-east and south-west.
    Hexagonal,
    /// The 26 cubes that touch a cube.
    Cube,
    /// The 6 cubes that share a face with a cube.
    Faces,
}

impl Neighbourhood {
    pub fn dimensions(self) -> Dimensions {
        if matches!(self, Self::Cube | Self::Faces) { Dimensions::Three } else { Dimensions::Two }
    }

    /// The number of neighbours that a cell has.
    pub fn neighbours(self) -> u32 {
        match self {
            Self::Moore => 8,
            Self::VonNeumann => 4,
            Self::Hexagonal | Self::Faces => 6,
            Self::Cube => 26,
        }
    }

    /// The bits of a [`Square`] that are neighbours of its centre, in 2D.
    pub fn ring(self) -> Square {
        match self {
            Self::VonNeumann => 0b010_101_010,
            Self::Hexagonal => 0b110_101_011,
            _ => 0b111_101_111,
        }
    }

    /// The offset of each neighbour from the cell, in reading order.
    pub fn offsets(self) -> impl Iterator<Item = IVec3> {
        let around = (0..27).map(|at| IVec3::new(at % 3, at / 3 % 3, at / 9) - 1);
        around.filter(move |&offset| self.contains(offset))
    }

    fn contains(self, offset: IVec3) -> bool {
        match self {
            _ if offset.abs().max_element() != 1 => false,
            Self::Cube => true,
            Self::Faces => offset.length_squared() == 1,
            _ => offset.z == 0 && self.ring() & bit_at(offset) != 0,
        }
    }

    /// Whether a linear map takes every neighbour to a neighbour.
    pub(super) fn is_symmetric_under(self, map: DMat3) -> bool {
        self.offsets().all(|offset| self.contains((map * offset.as_dvec3()).as_ivec3()))
    }

    /// The neighbourhood's rotations and reflections: 8 for squares, 12 for hexagons and 48 for cubes.
    pub(super) fn symmetries(self) -> Vec<DMat3> {
        let is_3d = self.dimensions() == Dimensions::Three;
        // A symmetry is determined by the neighbours that it maps the axes to.
        let axes = Vec::from_iter(if is_3d { Self::Faces } else { self }.offsets());
        let depths = if is_3d { &axes[..] } else { &[IVec3::Z] };
        let pairs = axes.iter().flat_map(|x| axes.iter().map(move |y| (x, y)));
        let maps = pairs.flat_map(|(x, y)| {
            depths.iter().map(|z| DMat3::from_cols(x.as_dvec3(), y.as_dvec3(), z.as_dvec3()))
        });
        maps.filter(|&map| map.determinant() != 0.0 && self.is_symmetric_under(map)).collect()
    }
}

/// The bit of a [`Square`] for the cell at that offset from its centre.
pub fn bit_at(offset: IVec3) -> Square {
    1 << (3 * offset.y + offset.x + 4)
}
