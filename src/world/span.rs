//! A box of texels, for the shaders that write or wake one.

use glam::{IVec3, UVec3};

use super::layout::TEXEL_CELLS;
use crate::gpu::shared_struct;
use crate::pattern::Region;

shared_struct! {
    /// x counts columns.
    pub(super) struct Span {
        pub first: IVec3,
        _after_first: u32,
        pub end: IVec3,
        _after_end: u32,
    }
}

impl Span {
    /// The texels that hold `region`, which counts from the world's corner.
    pub fn holding(region: Region) -> Self {
        let texel = IVec3::new(TEXEL_CELLS as i32, 1, 1);
        Self { first: region.min / texel, end: (region.end() - 1) / texel + 1, ..Self::default() }
    }

    pub fn up_to(end: IVec3) -> Self {
        Self { end, ..Self::default() }
    }

    /// The same rows in one column.
    pub fn in_column(self, column: i32) -> Self {
        Self { first: self.first.with_x(column), end: self.end.with_x(column + 1), ..self }
    }

    pub fn size(&self) -> UVec3 {
        (self.end - self.first).as_uvec3()
    }
}
