//! A plane that cuts a voxel view open.

use std::fmt;
use std::str::FromStr;

use glam::{IVec3, UVec3};
use strum::{Display, EnumString, VariantArray};

use super::Fraction;
use crate::pattern::Region;
use crate::words::{Expected, message};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Axis {
    X,
    Y,
    Z,
}

/// A cutting plane. It removes the side that faces the default camera: the left, the front or the top.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slice {
    pub axis: Axis,
    /// How far into the volume the plane is.
    pub depth: Fraction,
}

impl Slice {
    /// Returns the part of a volume of `size` that remains, which is at least one layer.
    pub fn kept(self, size: UVec3) -> Region {
        let (axis, mut kept) = (self.axis as usize, Region { min: IVec3::ZERO, size });
        let gone = ((f64::from(size[axis]) * self.depth.0) as u32).min(size[axis] - 1);
        kept.size[axis] -= gone;
        kept.min.x = if self.axis == Axis::X { gone as i32 } else { 0 };
        kept
    }

    /// Returns the index of the layer of cells that the cut exposes.
    pub fn layer(self, size: UVec3) -> i32 {
        let kept = self.kept(size);
        if self.axis == Axis::X { kept.min.x } else { kept.end()[self.axis as usize] - 1 }
    }
}

/// `y:40%`, or `y` alone for the middle.
impl FromStr for Slice {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        let (axis, depth) = text.split_once([':', '=']).unwrap_or((text, "0.5"));
        let slice = axis.trim().parse().ok().zip(depth.trim().parse().ok());
        slice.map(|(axis, depth)| Self { axis, depth }).ok_or(Expected(message!("value-slice")))
    }
}

impl fmt::Display for Slice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.axis, self.depth.0)
    }
}
