//! The symmetry of a soup in x and y.

use std::fmt;
use std::str::FromStr;

use glam::UVec3;

use crate::words::{Expected, message};

// As in `shaders/world/soup.wgsl`.
const MIRROR_X: u32 = 1;
const MIRROR_Y: u32 = 2;
const HALF_TURN: u32 = 4;
const QUARTER_TURN: u32 = 8;
const DIAGONAL: u32 = 16;
const OTHER_DIAGONAL: u32 = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum SymmetryGroup {
    #[default]
    None,
    /// Mirrored left to right.
    Mirror,
    /// Mirrored left to right, and top to bottom.
    Mirrors,
    HalfTurn,
    QuarterTurn,
    /// All the rotations and reflections of a square.
    Full,
    Diagonal,
    Diagonals,
}

/// Where a soup's centre of symmetry lies, which decides whether its sides are odd or even.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Centre {
    /// Wherever the patch's size puts it.
    #[default]
    Any,
    Cell,
    /// Between a cell and the one to its right.
    Side,
    Corner,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Symmetry {
    pub group: SymmetryGroup,
    centre: Centre,
}

/// Each symmetry's name, as soup searchers write it. `D2_x` and all names after `D4_x` are Catagolue's.
const GROUPS: [(&str, SymmetryGroup, Centre); 22] = [
    ("C1", SymmetryGroup::None, Centre::Any),
    ("D2", SymmetryGroup::Mirror, Centre::Any),
    ("D4", SymmetryGroup::Mirrors, Centre::Any),
    ("C2", SymmetryGroup::HalfTurn, Centre::Any),
    ("C4", SymmetryGroup::QuarterTurn, Centre::Any),
    ("D8", SymmetryGroup::Full, Centre::Any),
    ("D2_x", SymmetryGroup::Diagonal, Centre::Any),
    ("D4_x", SymmetryGroup::Diagonals, Centre::Any),
    ("C2_1", SymmetryGroup::HalfTurn, Centre::Cell),
    ("C2_2", SymmetryGroup::HalfTurn, Centre::Side),
    ("C2_4", SymmetryGroup::HalfTurn, Centre::Corner),
    ("C4_1", SymmetryGroup::QuarterTurn, Centre::Cell),
    ("C4_4", SymmetryGroup::QuarterTurn, Centre::Corner),
    ("D2_+1", SymmetryGroup::Mirror, Centre::Cell),
    ("D2_+2", SymmetryGroup::Mirror, Centre::Corner),
    ("D4_+1", SymmetryGroup::Mirrors, Centre::Cell),
    ("D4_+2", SymmetryGroup::Mirrors, Centre::Side),
    ("D4_+4", SymmetryGroup::Mirrors, Centre::Corner),
    ("D4_x1", SymmetryGroup::Diagonals, Centre::Cell),
    ("D4_x4", SymmetryGroup::Diagonals, Centre::Corner),
    ("D8_1", SymmetryGroup::Full, Centre::Cell),
    ("D8_4", SymmetryGroup::Full, Centre::Corner),
];

impl Symmetry {
    pub const NONE: Self = Self { group: SymmetryGroup::None, centre: Centre::Any };

    /// Returns every symmetry with the name of its group.
    pub fn all() -> impl Iterator<Item = (Self, &'static str)> {
        GROUPS.into_iter().map(|(name, group, centre)| (Self { group, centre }, name))
    }

    pub fn group(self) -> &'static str {
        Self::all().find(|it| it.0 == self).expect("only those can be made").1
    }

    /// Returns a bit for each rotation or reflection that leaves the soup unchanged.
    pub fn moves(self) -> u32 {
        match self.group {
            SymmetryGroup::None => 0,
            SymmetryGroup::Mirror => MIRROR_X,
            SymmetryGroup::Mirrors => MIRROR_X | MIRROR_Y | HALF_TURN,
            SymmetryGroup::HalfTurn => HALF_TURN,
            SymmetryGroup::QuarterTurn => HALF_TURN | QUARTER_TURN,
            SymmetryGroup::Full => 2 * OTHER_DIAGONAL - 1,
            SymmetryGroup::Diagonal => DIAGONAL,
            SymmetryGroup::Diagonals => DIAGONAL | OTHER_DIAGONAL | HALF_TURN,
        }
    }

    /// Returns the largest size within `size` that a soup with this symmetry can fill.
    pub fn size_within(self, mut size: UVec3) -> UVec3 {
        if self.moves() & (QUARTER_TURN | DIAGONAL) != 0 {
            size = UVec3::splat(size.x.min(size.y)).with_z(size.z);
        }
        let remainders = match self.centre {
            Centre::Any => return size,
            Centre::Cell => [1, 1],
            Centre::Side => [0, 1],
            Centre::Corner => [0, 0],
        };
        // A single mirror constrains only the width.
        for axis in 0..if self.group == SymmetryGroup::Mirror { 1 } else { 2 } {
            size[axis] = (size[axis] - (size[axis] + remainders[axis]) % 2).max(1);
        }
        size
    }
}

impl FromStr for Symmetry {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_it = |(it, group): &(Self, &str)| {
            [group, &*it.to_string()].iter().any(|name| name.eq_ignore_ascii_case(text))
        };
        Self::all().find(is_it).map(|it| it.0).ok_or(Expected(message!("value-symmetry")))
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.centre == Centre::Any { self.group.fmt(f) } else { self.group().fmt(f) }
    }
}
