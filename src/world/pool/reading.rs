//! Reads a pool: through a window that looks like a dense world, or tile by tile.

use std::collections::BTreeMap;

use bytemuck::cast_slice;
use glam::{IVec2, IVec3, UVec3};

use super::table::{cells_of, tiles_in};
use super::{MOST_TILES_AT_ONCE, TILE_SIDE, TILE_SIZE, column_of};
use crate::gpu::{Gpu, GpuError, Readback, Work};
use crate::pattern::{Edges, Pattern, Region, Topology};
use crate::world::cells::BandTexture;
use crate::world::{Block, Cells};

/// The side of a [patch](Cells::patches), in tiles.
const PATCH_TILES: i32 = 8;

/// Some tiles whose cells are being read back.
pub struct TileReadback {
    tiles: Vec<IVec2>,
    words: Readback,
}

impl TileReadback {
    /// Adds the cells to `pattern` if they have arrived, and returns whether they have.
    pub fn add_to(&self, pattern: &mut Pattern) -> bool {
        let Some(words) = self.words.try_values::<u64>() else { return false };
        let tile_words = Block::plane_words(TILE_SIZE) as usize / 2;
        for (index, words) in words.chunks(tile_words).enumerate() {
            let (plane, tile) = (index / self.tiles.len(), self.tiles[index % self.tiles.len()]);
            for (at, &bits) in (0..).zip(words).filter(|(_, bits)| **bits != 0) {
                let first = cells_of(tile).min + IVec3::new(at % 2 * 64, at / 2, 0);
                pattern.add_word(first, plane as u32, bits);
            }
        }
        true
    }
}

impl Cells {
    /// Returns a window of that size, which shows `tiles` row by row.
    pub(super) fn window_of(
        &self,
        gpu: &Gpu,
        size: UVec3,
        tiles: impl Iterator<Item = IVec2>,
    ) -> BandTexture {
        let table = &self.expect_pool().table;
        let slots = Vec::from_iter(tiles.map(|tile| table.slot(tile)));
        let page_table = gpu.upload("page table", cast_slice(&slots), wgpu::BufferUsages::STORAGE);
        self.bands[0].paged(gpu, size, page_table)
    }

    /// Returns the whole tiles around `region`, and a window that shows them.
    pub(in crate::world) fn window_on(&self, gpu: &Gpu, region: Region) -> (Region, BandTexture) {
        let region = region.aligned(TILE_SIDE);
        (region, self.window_of(gpu, region.size, tiles_in(region)))
    }

    /// Returns boxes that cover every stored cell of `region`, each small enough for a [`Block`].
    pub(in crate::world) fn patches(&self, region: Region) -> Vec<Region> {
        let Some(pool) = &self.pool else { return region.pieces(Block::PIECE).collect() };
        let mut patches = BTreeMap::<[i32; 2], Region>::new();
        for tile in pool.table.tiles() {
            if let Some(part) = cells_of(tile).intersection(region) {
                let key = tile.div_euclid(IVec2::splat(PATCH_TILES)).into();
                patches.entry(key).and_modify(|it| *it = it.union(part)).or_insert(part);
            }
        }
        patches.into_values().collect()
    }

    /// Starts reading back some tiles, in as many readbacks as that takes.
    pub(super) fn request_tiles(&self, work: &mut Work, tiles: &[IVec2]) -> Vec<TileReadback> {
        let request = |tiles: &[IVec2]| {
            let region = column_of(tiles.len());
            let window = self.window_of(&work.gpu, region.size, tiles.iter().copied());
            let block = Block::new(&work.gpu, region, self.layout.planes());
            block.extract_from(work, &window, Topology::new(Edges::Wall, region), IVec3::ZERO);
            TileReadback { tiles: tiles.into(), words: work.read(&block.buffer) }
        };
        tiles.chunks(MOST_TILES_AT_ONCE).map(request).collect()
    }

    /// Returns the tiles that overlap `region` and may have cells.
    async fn occupied_tiles(&self, gpu: &Gpu, region: Region) -> Result<Vec<IVec2>, GpuError> {
        let pool = self.expect_pool();
        let occupancy = gpu.one_off_work().submit_and_read::<u32>(&pool.occupancy).await?;
        let occupied = (0..).zip(occupancy).filter(|(_, rows)| *rows != 0);
        let tiles = occupied.filter_map(|(slot, _)| pool.table.tile(slot));
        Ok(tiles.filter(|&tile| cells_of(tile).intersection(region).is_some()).collect())
    }

    /// Returns boxes that cover every cell of `region` that is not dead. No two overlap one tile.
    pub(in crate::world) async fn occupied_boxes(
        &self,
        gpu: &Gpu,
        region: Region,
    ) -> Result<Vec<Region>, GpuError> {
        if self.pool.is_none() {
            return Ok(vec![region]);
        }
        let tiles = self.occupied_tiles(gpu, region).await?.into_iter();
        Ok(tiles.filter_map(|tile| cells_of(tile).intersection(region)).collect())
    }

    /// Reads back the cells of a pool that lie in `region`, however large that is.
    pub(in crate::world) async fn read_tiles(
        &self,
        gpu: &Gpu,
        region: Region,
    ) -> Result<Pattern, GpuError> {
        let (tiles, mut pattern) = (self.occupied_tiles(gpu, region).await?, Pattern::default());
        for tiles in tiles.chunks(MOST_TILES_AT_ONCE) {
            let mut work = gpu.one_off_work();
            let readback = self.request_tiles(&mut work, tiles).remove(0);
            work.submit();
            readback.words.wait::<u64>().await?;
            readback.add_to(&mut pattern);
        }
        let is_within = tiles.iter().all(|&tile| region.contains(cells_of(tile)));
        Ok(if is_within { pattern } else { pattern.split(region).0 })
    }
}
