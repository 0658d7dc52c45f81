//! A number for each square tile of a 2D world, such as when it last changed.

use glam::{IVec2, IVec3, UVec2, UVec3};

use super::cells::Slice;
use super::layout::Band;
use super::{Cells, RowCursor, SquareWindow};
use crate::gpu::{Binding, Gpu, Shader, Work, shared_struct, wgsl};
use crate::pattern::Region;

pub(super) static TILES: Shader = Shader::new(
    "tiles",
    wgsl!("world/cells", "world/grid", "world/tiles"),
    &[Band::LAYOUT, Grid::LAYOUT, MarkUniforms::LAYOUT],
);

const FINEST_LEVEL: u32 = 2;

shared_struct! {
    /// Squares of 2^`level` cells a side.
    pub struct Grid {
        pub corner: IVec2,
        pub size: UVec2,
        pub level: u32,
        _padding: [u32; 3],
    }
}

shared_struct! {
    struct MarkUniforms {
        grid: Grid,
        old_grid: Grid,
        top: i32,
        bottom: i32,
        value: u32,
        _padding: u32,
    }
}

impl Grid {
    /// Returns the same grid with coordinates relative to `origin`.
    pub fn seen_from(self, origin: IVec3) -> Self {
        Self { corner: self.corner - origin.truncate(), ..self }
    }

    pub fn cells_of(&self, tile: UVec2) -> Region {
        let min = (self.corner + (tile << self.level).as_ivec2()).extend(0);
        Region { min, size: UVec2::splat(1 << self.level).extend(1) }
    }
}

pub struct Tiles {
    pub domain: Region,
    pub grid: Grid,
    /// A `u32` for each tile, row by row.
    pub values: wgpu::Buffer,
    /// The largest of the values.
    pub largest: wgpu::Buffer,
}

impl Tiles {
    /// Creates zeroed tiles that cover `domain`, with at most `most` tiles a side.
    pub fn new(gpu: &Gpu, domain: Region, most: u32) -> Self {
        let level = SquareWindow::fitting(domain.size.truncate(), most).level.max(FINEST_LEVEL);
        let size = SquareWindow::covering(domain.size.truncate(), level).size;
        Self {
            domain,
            grid: Grid { corner: domain.min.truncate(), size, level, ..Grid::default() },
            values: gpu.storage("tiles", 4 * u64::from(size.element_product())),
            largest: gpu.storage("largest", 4),
        }
    }

    /// Continues raising each tile that has a live cell to at least `value`, and returns whether that is done.
    pub fn mark(&self, work: &mut Work, cells: &Cells, value: u32, cursor: &mut RowCursor) -> bool {
        while let Some(Slice { band, region }) = cursor.take(&cells.layout, work, 2) {
            let grid = self.grid.seen_from(cells.corner);
            let top = region.min.y;
            let bottom = region.end().y;
            let marking = MarkUniforms { grid, top, bottom, value, ..Default::default() };
            let marking = work.gpu.uniform(&marking);
            let bindings = [
                cells.bands[band].uniform(),
                cells.bands[band].source(),
                Binding::Buffer(3, &marking),
                Binding::Buffer(4, &self.values),
                Binding::Buffer(6, &self.largest),
            ];
            let invocations = UVec3::new(cells.layout.columns(), region.size.y / 4 + 2, 1);
            work.run((&TILES, "mark"), &bindings, invocations);
        }
        cursor.is_done(&cells.layout)
    }

    /// Fills these new tiles from `old`, leaving out values above `limit`.
    pub fn carry_over(&self, work: &mut Work, old: &Self, limit: u32) {
        let (grid, old_grid) = (self.grid, old.grid);
        let marking = MarkUniforms { grid, old_grid, value: limit, ..Default::default() };
        let marking = work.gpu.uniform(&marking);
        let bindings = [
            Binding::Buffer(3, &marking),
            Binding::Buffer(4, &self.values),
            Binding::Buffer(5, &old.values),
            Binding::Buffer(6, &self.largest),
        ];
        work.run((&TILES, "carry"), &bindings, self.grid.size.extend(1));
        work.charge(self.grid.size.element_product().into());
    }
}
