//! A box of texels, for the shaders that write texels or wake their tiles.

use glam::{IVec3, UVec3};

use super::layout::TEXEL_CELLS;
use crate::gpu::shared_struct;
use crate::pattern::Region;

shared_struct! {
    /// A box of texels: x is in columns of texels, and y and z are in cells.
    pub(super) struct Span {
        pub first: IVec3,
        _after_first: u32,
        pub end: IVec3,
        _after_end: u32,
    }
}

impl Span {
    /// Returns the texels that hold `region`, which is relative to the world's corner.
    pub fn holding(region: Region) -> Self {
        let texel = IVec3::new(TEXEL_CELLS as i32, 1, 1);
        Self { first: region.min / texel, end: (region.end() - 1) / texel + 1, ..Self::default() }
    }

    pub fn up_to(end: IVec3) -> Self {
        Self { end, ..Self::default() }
    }

    /// Returns the same rows in a single column.
    pub fn in_column(self, column: i32) -> Self {
        Self { first: self.first.with_x(column), end: self.end.with_x(column + 1), ..self }
    }

    pub fn size(&self) -> UVec3 {
        (self.end - self.first).as_uvec3()
    }
}
