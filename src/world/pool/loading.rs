//! Gives a new pool its first cells. Its table has their tiles already.

use bytemuck::cast_slice;
use glam::IVec3;

use super::table::{cells_of, tiles_in};
use super::{MOST_TILES_AT_ONCE, TILE_SIDE, TILE_SIZE, TileChanges, column_of};
use crate::gpu::GpuError;
use crate::pattern::{Pattern, Region};
use crate::platform::Progress;
use crate::scene::Soup;
use crate::world::{Block, Brush, World};

impl World {
    /// Fills the board of a new pool with a soup.
    pub(in crate::world) async fn seed_pool(
        &mut self,
        soup: &Soup,
        progress: &Progress,
    ) -> Result<(), GpuError> {
        let (board, gpu) = (self.board(), self.gpu.clone());
        let seeded = Region::centred(soup.size_in(board.size));
        let pieces = Vec::from_iter(
            board.pieces(Block::PIECE).filter(|it| it.intersection(seeded).is_some()),
        );
        let shared = Block::new(&gpu, Region::centred(board.size.min(Block::PIECE)), 1);
        let mut done = 0;
        gpu.run_until_done(|work| {
            while let Some(&piece) = pieces.get(done).filter(|_| !work.is_spent()) {
                let block = Block { region: piece, ..shared.clone() };
                block.fill_with_soups(work, &[*soup], board);
                self.paint(work, &block, piece.min, Brush::Draw);
                done += 1;
            }
            progress.set(done as u64, pieces.len() as u64);
            done == pieces.len()
        })
        .await
    }

    /// Draws a pattern in a new pool, many tiles at a time wherever they lie.
    pub(in crate::world) async fn load_pool(
        &mut self,
        pattern: &Pattern,
        progress: &Progress,
    ) -> Result<(), GpuError> {
        let (gpu, planes) = (self.gpu.clone(), self.rule().planes());
        if let Some(tree) = pattern.stored_tree().filter(|_| planes == 1) {
            let changes = TileChanges::between(&gpu, tree.nodes(), None, tree.root()).await?;
            self.make_spare()?;
            return gpu
                .run_until_done(|work| {
                    self.fill_tiles(work, &changes);
                    true
                })
                .await;
        }
        let tiles = Vec::from_iter(pattern.patches(TILE_SIDE).flat_map(tiles_in));
        let (mut chunks, plane_words) =
            (tiles.chunks(MOST_TILES_AT_ONCE), Block::plane_words(TILE_SIZE) as usize / 2);
        gpu.run_until_done(|work| {
            let Some(chunk) = chunks.next() else { return true };
            let each =
                Vec::from_iter(chunk.iter().map(|&tile| pattern.words(cells_of(tile), planes)));
            let of_plane =
                |plane| each.iter().map(move |words| &words[plane * plane_words..][..plane_words]);
            let words = Vec::from_iter((0..planes as usize).flat_map(of_plane)).concat();
            let buffer = gpu.upload("block", cast_slice(&words), wgpu::BufferUsages::STORAGE);
            let block = Block { region: column_of(chunk.len()), planes, buffer, start: 0 };
            let window = self.cells.window_of(&gpu, block.region.size, chunk.iter().copied());
            self.paint_textures(work, &[window], (&block, IVec3::ZERO), Brush::Draw);
            progress.set(
                tiles.len().saturating_sub(chunks.len() * MOST_TILES_AT_ONCE) as u64,
                tiles.len() as u64,
            );
            false
        })
        .await
    }
}
