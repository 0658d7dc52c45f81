//! Positions and boxes of cells. Coordinates are Golly's: x runs right and y runs down; z is 0 in 2D.

use std::fmt;

use glam::{DAffine3, DVec3, IVec3, UVec3};

use crate::rule::Dimensions;
use crate::words::to_message_by_display;

/// The longest side of any bounded 2D world: 128 cells per texel times the 8,192 texels that every adapter offers.
pub const MAX_SIDE_2D: u32 = 1 << 20;
/// The longest side of any 3D world or pattern.
pub const MAX_SIDE_3D: u32 = 2048;

/// The greatest distance of a cell from the origin, so that adding any size to a position cannot overflow.
pub const FURTHEST: u32 = 1 << 29;

/// A world stops once its cells are known to have passed [`FURTHEST`], by when they may be this much further. Such
/// a world can still be saved and opened.
const OVERSHOOT: u32 = 512;

pub fn max_side(dimensions: Dimensions) -> u32 {
    match dimensions {
        Dimensions::Two => MAX_SIDE_2D,
        Dimensions::Three => MAX_SIDE_3D,
    }
}

/// The longest side of a pattern. In 2D it may span the whole plane.
pub fn max_span(dimensions: Dimensions) -> u32 {
    if dimensions == Dimensions::Two { Region::overshot_plane().size.x } else { MAX_SIDE_3D }
}

/// A size as people write it: `640×480`, or `64×64×64` where there is depth.
pub struct SizeText(pub UVec3);

impl fmt::Display for SizeText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.to_array() {
            [width, height, 1] => write!(f, "{width}×{height}"),
            [width, height, depth] => write!(f, "{width}×{height}×{depth}"),
        }
    }
}

/// A cell as people write it: `12, -40`, with its depth in 3D.
pub struct CellText(pub IVec3, pub Dimensions);

impl fmt::Display for CellText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self(IVec3 { x, y, .. }, Dimensions::Two) => write!(f, "{x}, {y}"),
            Self(IVec3 { x, y, z }, Dimensions::Three) => write!(f, "{x}, {y}, {z}"),
        }
    }
}

to_message_by_display!(SizeText, CellText);

/// A box of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Region {
    pub min: IVec3,
    pub size: UVec3,
}

impl Region {
    /// All the places where a cell of the unbounded plane may lie.
    pub const PLANE: Self = Self {
        min: IVec3::new(-(FURTHEST as i32), -(FURTHEST as i32), 0),
        size: UVec3::new(2 * FURTHEST, 2 * FURTHEST, 1),
    };

    /// All the places where a saved cell of the plane may lie.
    pub fn overshot_plane() -> Self {
        Self::PLANE.grown(UVec3::new(OVERSHOOT, OVERSHOOT, 0))
    }

    /// The box of `size` centred on the origin, where Golly puts a bounded world.
    pub fn centred(size: UVec3) -> Self {
        Self { min: -(size / 2).as_ivec3(), size }
    }

    /// From `min` up to, and not including, `end`.
    pub fn between(min: IVec3, end: IVec3) -> Self {
        Self { min, size: (end - min).max(IVec3::ZERO).as_uvec3() }
    }

    pub fn cell(cell: IVec3) -> Self {
        Self { min: cell, size: UVec3::ONE }
    }

    pub fn end(&self) -> IVec3 {
        self.min + self.size.as_ivec3()
    }

    pub fn centre(&self) -> DVec3 {
        self.min.as_dvec3() + self.size.as_dvec3() / 2.0
    }

    /// The size of the smallest centred box that holds this one.
    pub fn size_to_centre(&self) -> UVec3 {
        (-2 * self.min).max(2 * self.end() - 1).as_uvec3()
    }

    pub fn volume(&self) -> u64 {
        self.size.to_array().map(u64::from).iter().product()
    }

    pub fn contains(&self, other: Self) -> bool {
        self.min.cmple(other.min).all() && other.end().cmple(self.end()).all()
    }

    pub fn intersection(&self, other: Self) -> Option<Self> {
        let shared = Self::between(self.min.max(other.min), self.end().min(other.end()));
        (shared.size.min_element() > 0).then_some(shared)
    }

    pub fn union(&self, other: Self) -> Self {
        Self::between(self.min.min(other.min), self.end().max(other.end()))
    }

    pub fn moved(&self, by: IVec3) -> Self {
        Self { min: self.min + by, ..*self }
    }

    /// Returns this box with the position and the size of `other` along one axis.
    pub fn with_span_of(mut self, other: Self, axis: usize) -> Self {
        (self.min[axis], self.size[axis]) = (other.min[axis], other.size[axis]);
        self
    }

    pub fn grown(&self, margin: UVec3) -> Self {
        Self { min: self.min - margin.as_ivec3(), size: self.size + 2 * margin }
    }

    /// The smallest box around this one whose sides, in x and y, lie on multiples of `step`.
    pub fn aligned(&self, step: u32) -> Self {
        let step = UVec3::new(step, step, 1).as_ivec3();
        Self::between(
            self.min.div_euclid(step) * step,
            (self.end() + step - 1).div_euclid(step) * step,
        )
    }

    /// Returns the box transformed by an isometry that maps cells to cells.
    pub fn mapped(&self, isometry: DAffine3) -> Self {
        let [a, b] =
            [self.min, self.end()].map(|it| isometry.transform_point3(it.as_dvec3()).as_ivec3());
        Self::between(a.min(b), a.max(b))
    }

    /// The cell in the middle.
    pub fn middle(&self) -> IVec3 {
        self.min + (self.size / 2).as_ivec3()
    }

    /// Cuts the box into pieces no larger than `most`, in reading order.
    pub fn pieces(self, most: UVec3) -> impl Iterator<Item = Self> {
        let starts =
            move |axis: usize| (self.min[axis]..self.end()[axis]).step_by(most[axis] as usize);
        let rows = starts(2).flat_map(move |z| starts(1).map(move |y| (y, z)));
        rows.flat_map(move |(y, z)| starts(0).map(move |x| IVec3::new(x, y, z)))
            .map(move |min| Self::between(min, (min + most.as_ivec3()).min(self.end())))
    }
}
