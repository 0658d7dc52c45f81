//! Stores only the tiles of the plane that have cells in or near them, so that memory and time follow the cells.
//!
//! ```text
//!   tile table (CPU)                 pool (GPU): a pair of textures, cut into slots of 128×128 cells
//!     tile ──▶ slot                    slot ──▶ its tile's position, and the slots of the eight tiles around it
//!       ▲                              slot ──▶ its occupancy: which groups of rows have cells
//!       ╰──── a report of the occupancy, now and then ────────────╯
//! ```
//!
//! Slot 0 is always empty, and stands for every tile that is not stored.

mod allocating;
mod combining;
mod ghost_zone;
mod loading;
mod placing;
mod reading;
mod stepping;
mod table;
mod wiping;

use std::ops::Range;
use std::sync::Arc;

use bytemuck::cast_slice;
use glam::{IVec2, IVec3, UVec3};

pub(super) use allocating::{Allocator, first_table};
pub(super) use combining::COMBINE;
pub(super) use placing::PLACE;
pub use placing::TileChanges;
pub(super) use stepping::{LINK, PLAN, PoolPass, PoolPassUniforms, PoolStepper};
pub(super) use table::TileTable;
pub(super) use wiping::{WIPE_PERIOD, Wipe};

use super::layout::{Layout, TEXEL_CELLS};
use super::{Cells, RowCursor};
use crate::gpu::{Binding, Gpu, GpuError, Shader, Work, shared_struct};
use crate::pattern::Region;

pub(super) const TILE_SIDE: u32 = TEXEL_CELLS;
const TILE_SIZE: UVec3 = UVec3::new(TILE_SIDE, TILE_SIDE, 1);

/// The most tiles in one upload or readback.
const MOST_TILES_AT_ONCE: usize = 1024;

/// The region of a window that shows unrelated tiles, one below another.
fn column_of(tiles: usize) -> Region {
    Region { min: IVec3::ZERO, size: TILE_SIZE.with_y(TILE_SIDE * tiles as u32) }
}

shared_struct! {
    pub(super) struct Tile {
        position: IVec2,
        around: [u32; 9],
        _padding: u32,
    }
}

shared_struct! {
    pub(super) struct SlotRange {
        first: u32,
        end: u32,
        _padding: [u32; 2],
    }
}

/// Says what is in the slots of a pool's texture. A world's present and spare cells share one.
#[derive(Clone)]
pub(super) struct Pool {
    pub table: Arc<TileTable>,
    /// A [`Tile`] for each slot.
    tiles: wgpu::Buffer,
    /// A mask for each slot, with a bit for each four rows that may have cells.
    occupancy: wgpu::Buffer,
}

impl Pool {
    /// Returns a pool with the same table, whose buffers have yet to be filled by [`Self::copy_from`].
    pub fn blank_like(&self, gpu: &Gpu) -> Self {
        let [tiles, occupancy] =
            [&self.tiles, &self.occupancy].map(|it| gpu.storage("pool", it.size()));
        Self { table: self.table.clone(), tiles, occupancy }
    }

    pub fn copy_from(&self, work: &mut Work, twin: &Self) {
        for (from, to) in [(&twin.tiles, &self.tiles), (&twin.occupancy, &self.occupancy)] {
            work.encoder().copy_buffer_to_buffer(from, 0, to, 0, None);
        }
    }

    pub fn tiles(&self) -> Binding<'_> {
        Binding::Buffer(8, &self.tiles)
    }

    pub fn occupancy(&self) -> Binding<'_> {
        Binding::Buffer(9, &self.occupancy)
    }

    /// Runs an entry point that takes a `SlotRange`, on every slot in use, as far as `work` allows. `cost` is that of
    /// a tile with cells. Returns whether all slots are done.
    pub fn run_on_slots(
        &self,
        work: &mut Work,
        (entry, bindings): ((&Shader, &'static str), &[Binding]),
        cost: u64,
        cursor: &mut RowCursor,
    ) -> bool {
        // Rounding up keeps the number of different uniforms small.
        let slots = self.table.end().next_multiple_of(64).min(self.occupancy.size() as u32 / 4);
        let slot_cost = 4 + cost * u64::from(self.table.occupied()) / u64::from(slots);
        let idle_lanes = work.gpu.kernel_config().fewest_invocations() / slots;
        let parts = idle_lanes.clamp(1, 32).next_power_of_two();
        while let Some(Range { start, end }) = cursor.take_slots(slots, work, slot_cost) {
            let range = work.gpu.uniform(&SlotRange { first: start, end, _padding: [0; 2] });
            let own = [self.occupancy(), Binding::Buffer(10, &range)];
            let bindings = Vec::from_iter(bindings.iter().copied().chain(own));
            work.run(entry, &bindings, in_workgroups_of_64(end - start, parts));
        }
        cursor.is_past(slots)
    }
}

/// The grid for [`Work::run`] that gives `count` invocations along x, 64 to a workgroup, and `rows` workgroups along y.
fn in_workgroups_of_64(count: u32, rows: u32) -> UVec3 {
    UVec3::new(count.div_ceil(8), 8 * rows, 1)
}

impl Cells {
    /// Allocates a pool of dead cells, with the tiles of `table`.
    pub(super) fn pooled(
        gpu: &Gpu,
        layout: Arc<Layout>,
        board: Region,
        table: Arc<TileTable>,
    ) -> Result<Self, GpuError> {
        use wgpu::BufferUsages as Usage;
        let slots = layout.slots();
        let records = Vec::from_iter((0..slots).map(|slot| table.record(slot)));
        let tiles = gpu.upload("pool", cast_slice(&records), Usage::STORAGE | Usage::COPY_SRC);
        let pool = Pool { table, tiles, occupancy: gpu.storage("pool", 4 * u64::from(slots)) };
        Ok(Self { pool: Some(pool), ..Self::new(gpu, layout, IVec3::ZERO, board)? })
    }

    fn expect_pool(&self) -> &Pool {
        self.pool.as_ref().expect("these cells are in a pool")
    }
}
