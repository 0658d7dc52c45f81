//! Fills a world with random cells.

use glam::IVec3;

use super::layout::Band;
use super::span::Span;
use super::{Block, Cells, RowCursor};
use crate::gpu::{Binding, Gpu, GpuError, Shader, Work, shared_struct, wgsl};
use crate::pattern::Region;
use crate::platform::Progress;
use crate::scene::{Soup, SoupArea, Symmetry};

pub(super) static SOUP: Shader = Shader::new(
    "soup",
    wgsl!(
        "world/cells",
        "world/unpaged",
        "world/span",
        "world/fill",
        "world/scramble",
        "world/soup"
    ),
    &[Band::LAYOUT, Span::LAYOUT, SoupUniforms::LAYOUT],
);

/// The cost per texel. A symmetric soup costs more because it is generated a cell at a time.
fn cost(soup: &Soup) -> u64 {
    if soup.symmetry == Symmetry::NONE { 32 } else { 1024 }
}

shared_struct! {
    struct SoupUniforms {
        seed: [u32; 2],
        density: u32,
        ball: u32,
        first: IVec3,
        symmetry: u32,
        end: IVec3,
        _after_end: u32,
        corner: IVec3,
        _after_corner: u32,
    }
}

impl SoupUniforms {
    /// Describes a soup that fills `region`, which is relative to the corner of the destination.
    fn of(soup: &Soup, region: Region) -> Self {
        let ball = if let SoupArea::Ball(diameter) = soup.patch { diameter } else { 0 };
        let seeded = Region::centred(soup.size_in(region.size));
        let seeded = seeded.moved(-Region::centred(region.size).min);
        Self {
            seed: [soup.seed as u32, (soup.seed >> 32) as u32],
            density: (soup.density.0 * f64::from(1 << 24)).round() as u32,
            ball,
            first: seeded.min,
            symmetry: soup.symmetry.moves(),
            end: seeded.end(),
            corner: region.min,
            ..Self::default()
        }
    }
}

fn upload_soups(gpu: &Gpu, soups: &[Soup], region: Region) -> wgpu::Buffer {
    let uniforms = Vec::from_iter(soups.iter().map(|soup| SoupUniforms::of(soup, region)));
    gpu.upload("soups", bytemuck::cast_slice(&uniforms), wgpu::BufferUsages::STORAGE)
}

impl Block {
    /// Generates this block's part of each soup, where every soup covers `region`. The parts follow each other in the
    /// buffer, starting with this block. The block must begin a multiple of 32 cells from the region's left side.
    pub fn fill_with_soups(&self, work: &mut Work, soups: &[Soup], region: Region) {
        let uniforms = upload_soups(&work.gpu, soups, region.moved(-self.region.min));
        let size = self.region.size.with_x(Self::words(self.region.size.x));
        let span = work.gpu.uniform(&Span::up_to(size.as_ivec3()));
        let bindings = [
            Binding::Buffer(3, &span),
            Binding::Buffer(4, &uniforms),
            Binding::Buffer(5, &self.buffer),
        ];
        work.run((&SOUP, "fill_blocks"), &bindings, size.with_x(size.x * soups.len() as u32));
        work.charge(soups.iter().map(cost).sum::<u64>() * Self::plane_words(self.region.size) / 4);
    }

    /// Allocates a buffer for `count` blocks of one plane, and returns the first block.
    pub fn first_of(gpu: &Gpu, count: usize, region: Region) -> Self {
        let buffer = gpu.storage("blocks", 4 * Self::plane_words(region.size) * count as u64);
        Self { region, planes: 1, buffer, start: 0 }
    }
}

impl Cells {
    pub(super) async fn fill_with_soup(
        &self,
        gpu: &Gpu,
        soup: &Soup,
        progress: &Progress,
    ) -> Result<(), GpuError> {
        let uniforms = upload_soups(gpu, &[*soup], self.board.moved(-self.corner));
        let mut cursor = RowCursor::default();
        gpu.run_until_done(|work| {
            while let Some(slice) = cursor.take(&self.layout, work, cost(soup)) {
                let (texture, span) = (&self.bands[slice.band], Span::holding(slice.region));
                let uniform = gpu.uniform(&span);
                let bindings = [
                    texture.uniform(),
                    texture.destination(),
                    Binding::Buffer(3, &uniform),
                    Binding::Buffer(4, &uniforms),
                ];
                work.run((&SOUP, "fill_world"), &bindings, span.size());
            }
            if !cursor.is_done(&self.layout) {
                progress.set_share(cursor.share_done(&self.layout));
                return false;
            }
            self.refresh_ghosts(work);
            true
        })
        .await
    }
}
