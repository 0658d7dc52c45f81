//! How full each square of a 2D world is, for views in which a pixel covers many cells.

use glam::{IVec2, UVec2, UVec3};

use super::layout::{Band, TEXEL_CELLS};
use super::pool::{Pool, TILE_SIDE};
use super::{Cells, RowCursor};
use crate::gpu::{Binding, Gpu, Shader, Work, shared_struct, wgsl};
use crate::pattern::Region;

pub(super) static DENSITY: Shader = Shader::new(
    "density",
    wgsl!("world/cells", "world/unpaged", "world/squares", "world/density"),
    &[Band::LAYOUT, DensityUniforms::LAYOUT],
);

pub(super) static POOL_DENSITY: Shader = Shader::new(
    "pool density",
    wgsl!("world/cells", "world/pool/slots", "world/squares", "world/pool/density"),
    &[Band::LAYOUT, DensityUniforms::LAYOUT],
);

shared_struct! {
    struct DensityUniforms {
        first: UVec2,
        size: UVec2,
        corner: IVec2,
        domain: UVec2,
        top: u32,
        bottom: u32,
        level: u32,
        _padding: u32,
    }
}

/// A window on a grid of squares, 2^`level` cells a side. The grid starts at the corner of the *domain*, which is the
/// region of the world that can be drawn. The window may wrap round the domain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SquareWindow {
    pub level: u32,
    pub first: UVec2,
    pub size: UVec2,
}

impl SquareWindow {
    /// Returns all the squares of a world.
    pub fn covering(world: UVec2, level: u32) -> Self {
        Self { level, first: UVec2::ZERO, size: ((world - 1) >> level) + 1 }
    }

    /// Returns all the squares of a world, at the finest level that has at most `most` a side.
    pub fn fitting(world: UVec2, most: u32) -> Self {
        Self::covering(world, world.max_element().div_ceil(most).next_power_of_two().ilog2())
    }

    /// Returns the squares from the cell `first` to the cell `last`, which are relative to the world's corner and may
    /// lie outside the world. Unless the world `wraps`, the window is clipped to it.
    pub fn around(first: IVec2, last: IVec2, world: UVec2, level: u32, wraps: bool) -> Self {
        let (all, sides) = (Self::covering(world, level).size, world.as_ivec2());
        let [first, last] = [first, last].map(|cell| {
            let cell = if wraps { cell } else { cell.clamp(IVec2::ZERO, sides - 1) };
            cell.div_euclid(sides) * all.as_ivec2() + (cell.rem_euclid(sides) >> level)
        });
        let size = (last - first + 1).as_uvec2().min(all);
        let first = first.rem_euclid(all.as_ivec2()).as_uvec2();
        Self { level, first: UVec2::select(size.cmpeq(all), UVec2::ZERO, first), size }
    }

    /// Whether this window includes all of `other`, which must have the same level.
    pub fn covers(self, other: Self, world: UVec2) -> bool {
        let all = Self::covering(world, self.level).size;
        let offset = (other.first + all - self.first) % all;
        (self.size.cmpeq(all) | (offset + other.size).cmple(self.size)).all()
    }
}

pub struct Density {
    domain: Region,
    squares: SquareWindow,
    /// Two `f32` for each square, row by row: the fraction of cells that are not dead, and the mean age of the dying.
    pub shares: wgpu::Buffer,
    rows_done: u32,
    /// The progress through a pool's slots.
    cursor: RowCursor,
}

impl Density {
    pub fn new(gpu: &Gpu, domain: Region, squares: SquareWindow) -> Self {
        let shares = gpu.storage("shares", 8 * u64::from(squares.size.element_product()));
        Self { domain, squares, shares, rows_done: 0, cursor: RowCursor::default() }
    }

    /// Continues counting, and returns whether it is finished. Until then, `cells` must not change.
    pub fn count(&mut self, work: &mut Work, cells: &Cells) -> bool {
        if let Some(pool) = &cells.pool {
            return self.rows_done > 0 || self.count_pool(work, cells, pool);
        }
        let SquareWindow { level, first, size } = self.squares;
        let reads = u64::from((1u32 << level).div_ceil(TEXEL_CELLS)) << level;
        let row_cost = u64::from(size.x) * (reads * u64::from(cells.layout.planes()) + 2);
        let corner = (self.domain.min - cells.corner).truncate();
        let domain = self.domain.size.truncate();
        let entry = if cells.layout.planes() == 1 { "two_states" } else { "with_decay" };
        let world_rows = SquareWindow::covering(domain, level).size.y;
        while self.rows_done < size.y && !work.is_spent() {
            // Takes rows that do not wrap, so that it is easy to tell which bands they touch.
            let (top, world_row) = (self.rows_done, (first.y + self.rows_done) % world_rows);
            let most = (size.y - top).min(world_rows - world_row);
            let rows = (work.left() / row_cost).max(8).min(most.into()) as u32;
            let bottom = top + rows;
            let uniforms =
                DensityUniforms { first, size, corner, domain, top, bottom, level, _padding: 0 };
            let uniforms = work.gpu.uniform(&uniforms);
            let cell_row = |row: u32| corner.y + (row << level) as i32;
            let layers = cells.layout.layers(cell_row(world_row)..cell_row(world_row + rows));
            for texture in &cells.bands {
                if texture.band.region().intersection(layers).is_some() {
                    let bindings = [
                        texture.uniform(),
                        texture.source(),
                        Binding::Buffer(3, &uniforms),
                        Binding::Buffer(4, &self.shares),
                    ];
                    work.run((&DENSITY, entry), &bindings, UVec3::new(size.x, rows, 1));
                }
            }
            work.charge(u64::from(rows) * row_cost);
            self.rows_done += rows;
        }
        self.rows_done == size.y
    }

    fn count_pool(&mut self, work: &mut Work, cells: &Cells, pool: &Pool) -> bool {
        let (SquareWindow { level, first, size }, texture) = (self.squares, &cells.bands[0]);
        let (corner, domain) = (self.domain.min.truncate(), self.domain.size.truncate());
        let uniforms = work.gpu.uniform(&DensityUniforms {
            first,
            size,
            corner,
            domain,
            level,
            ..Default::default()
        });
        let sums = [Binding::Buffer(3, &uniforms), Binding::Buffer(4, &self.shares)];
        let bindings = [&sums[..], &[texture.uniform(), texture.source(), pool.tiles()]].concat();
        let cost = TILE_SIDE * (2 + (TILE_SIDE >> level.min(7))) * cells.layout.planes();
        if pool.run_on_slots(
            work,
            ((&POOL_DENSITY, "count_tiles"), &bindings),
            cost.into(),
            &mut self.cursor,
        ) {
            work.run((&POOL_DENSITY, "divide"), &sums, size.extend(1));
            work.charge(size.element_product().into());
            self.rows_done = size.y;
        }
        self.rows_done > 0
    }
}
