//! Makes a pool from others: a copy with its tiles in other slots, or the difference between two.

use std::sync::Arc;

use bytemuck::cast_slice;

use super::{SlotRange, TILE_SIDE, TileTable};
use crate::gpu::{BindGroups, Binding, Gpu, Shader, Work, wgsl};
use crate::world::layout::{Band, Layout};
use crate::world::{Cells, RowCursor, WorldError};

pub static COMBINE: Shader = Shader::new(
    "combine pools",
    wgsl!("world/cells", "world/pool/slots", "world/pool/combine"),
    &[Band::LAYOUT, SlotRange::LAYOUT],
);

impl Cells {
    /// Uploads, for each slot of this pool, the slots of its tile in two other pools.
    pub(in crate::world) fn slots_in(&self, gpu: &Gpu, sources: [&Self; 2]) -> wgpu::Buffer {
        let table = &self.expect_pool().table;
        let tables = sources.map(|it| &it.expect_pool().table);
        let slots_of = |slot: u32| {
            tables.map(|source| match table.tile(slot) {
                Some(tile) if source.tile(slot) == Some(tile) => slot,
                tile => tile.map_or(0, |tile| source.slot(tile)),
            })
        };
        let slots = Vec::from_iter((0..self.layout.slots()).map(slots_of));
        gpu.upload("source slots", cast_slice(&slots), wgpu::BufferUsages::STORAGE)
    }

    /// Returns a copy of a pool's cells, in a pool with another layout and table.
    pub(super) fn gathered(
        &self,
        work: &mut Work,
        layout: Layout,
        table: TileTable,
    ) -> Result<Self, WorldError> {
        let copy = Self::pooled(&work.gpu, layout.into(), self.board, table.into())?;
        let sources = copy.slots_in(&work.gpu, [self; 2]);
        let bindings = [
            self.bands[0].uniform(),
            self.bands[0].source(),
            copy.bands[0].destination(),
            Binding::Buffer(3, &sources),
            Binding::Buffer(5, &self.expect_pool().occupancy),
        ];
        let (entry, cost) =
            (((&COMBINE, "gather"), &bindings[..]), 2 * TILE_SIDE * self.layout.planes());
        work.reusing(&BindGroups::default(), |work| {
            work.without_quota(|work| {
                copy.expect_pool().run_on_slots(work, entry, cost.into(), &mut RowCursor::default())
            })
        });
        Ok(copy)
    }

    /// Returns a pool that has the tiles of both `sources`: `reusable` if it will do, and otherwise an empty one.
    pub(in crate::world) fn pool_covering(
        gpu: &Gpu,
        sources: [&Self; 2],
        reusable: Option<Self>,
    ) -> Result<Self, WorldError> {
        let [one, other] = sources.map(|it| &it.expect_pool().table);
        let covers = |table: &Arc<TileTable>, source: &Arc<TileTable>| {
            Arc::ptr_eq(table, source) || source.tiles().all(|tile| table.slot(tile) != 0)
        };
        if let Some(cells) = reusable
            .filter(|it| [one, other].iter().all(|&source| covers(&it.expect_pool().table, source)))
        {
            return Ok(cells);
        }
        let mut table = other.clone();
        if !covers(other, one) {
            let mut both = TileTable::clone(other);
            one.tiles().for_each(|tile| _ = both.add(tile));
            table = both.compacted().into();
        }
        let layout = &sources[0].layout;
        let layout =
            Layout::pool(table.end().into(), layout.planes(), layout.edges, &gpu.capacity)?;
        Ok(Self::pooled(gpu, layout.into(), sources[0].board, table)?)
    }

    /// Continues filling this pool with live cells wherever `sources` differ, and returns whether that is done.
    /// `source_slots` is from [`Self::slots_in`].
    pub(in crate::world) fn subtract_pools(
        &self,
        work: &mut Work,
        ([one, other], source_slots): ([&Self; 2], &wgpu::Buffer),
        cursor: &mut RowCursor,
    ) -> bool {
        let state = self.state();
        let compared = work.gpu.uniform(&[state.min.truncate(), state.end().truncate()]);
        let bindings = [
            Binding::Buffer(7, &compared),
            self.expect_pool().tiles(),
            one.bands[0].uniform(),
            one.bands[0].source(),
            self.bands[0].destination(),
            Binding::Buffer(3, source_slots),
            other.bands[0].source_at(4),
            Binding::Buffer(5, &one.expect_pool().occupancy),
            Binding::Buffer(6, &other.expect_pool().occupancy),
        ];
        let cost = 3 * TILE_SIDE * self.layout.planes();
        self.expect_pool().run_on_slots(
            work,
            ((&COMBINE, "subtract"), &bindings),
            cost.into(),
            cursor,
        )
    }
}
