//! Reads the cubes of a volume back to the CPU, with their colours.

use glam::{IVec3, UVec3};
use wgpu::{TexelCopyBufferInfo, TexelCopyBufferLayout, TexelCopyTextureInfo};

use super::paint::Paint;
use super::volume::BRICK;
use crate::gpu::{self, Gpu, GpuError};
use crate::pattern::Region;
use crate::view::Rgb;

/// The number of bricks read back at a time, limited to save staging memory.
const PIECE: UVec3 = UVec3::new(32, 32, 32);

pub struct Cubes {
    pub(super) gpu: Gpu,
    /// The bounding box of the cubes, relative to the volume's corner.
    pub bounds: Option<Region>,
    pub(super) bricks: wgpu::TextureView,
    pub(super) shades: Option<[wgpu::TextureView; 2]>,
    pub(super) paint: Paint,
}

impl Cubes {
    /// The colour table that [`Self::read`] gives indices into.
    pub fn colours(&self) -> Vec<Rgb> {
        self.paint.all()
    }

    /// Calls `take` with each cube's position and colour index.
    pub async fn read(&self, mut take: impl FnMut(IVec3, u8)) -> Result<(), GpuError> {
        let Some(bounds) = self.bounds else { return Ok(()) };
        let side = BRICK as i32;
        let end = (bounds.end() + side - 1) / side;
        for piece in Region::between(bounds.min / side, end).pieces(PIECE) {
            let bricks = self.texels::<u64>(&self.bricks, piece).await?;
            let mut shades = Vec::new();
            for texture in self.shades.iter().flatten() {
                shades.push(self.texels::<[u64; 2]>(texture, piece).await?);
            }
            for (index, &cells) in bricks.iter().enumerate().filter(|(_, cells)| **cells != 0) {
                let (column, row) = (index as u32 % PIECE.x, index as u32 / PIECE.x);
                let brick = piece.min
                    + UVec3::new(column, row % piece.size.y, row / piece.size.y).as_ivec3();
                for bit in (0..64).filter(|bit| cells >> bit & 1 == 1) {
                    let cell = side * brick + IVec3::new(bit % 4, bit / 4 % 4, bit / 16);
                    let planes = shades.iter().flat_map(|texels| texels[index]);
                    let shade = planes
                        .zip(0..)
                        .map(|(plane, place)| (plane >> bit & 1) << place)
                        .sum::<u64>();
                    take(cell, self.paint.index_of(cell, shade as u32));
                }
            }
        }
        Ok(())
    }

    /// Reads a box of texels. Each row is padded with zeros to `PIECE.x` texels.
    async fn texels<T: bytemuck::Pod>(
        &self,
        texture: &wgpu::TextureView,
        piece: Region,
    ) -> Result<Vec<T>, GpuError> {
        let (stride, UVec3 { x, y, z }) = (PIECE.x * size_of::<T>() as u32, piece.min.as_uvec3());
        let mut work = self.gpu.one_off_work();
        let readback =
            work.read_with(u64::from(stride * piece.size.y * piece.size.z), |encoder, buffer| {
                let from = TexelCopyTextureInfo {
                    origin: wgpu::Origin3d { x, y, z },
                    ..texture.texture().as_image_copy()
                };
                let layout = TexelCopyBufferLayout {
                    offset: 0,
                    bytes_per_row: Some(stride),
                    rows_per_image: Some(piece.size.y),
                };
                encoder.clear_buffer(buffer, 0, None);
                let to = TexelCopyBufferInfo { buffer, layout };
                encoder.copy_texture_to_buffer(from, to, gpu::extent(piece.size));
            });
        work.submit();
        readback.wait().await
    }
}
