//! Boxes of cells in plain (not interleaved) order, the format in which cells enter and leave a world.

use glam::{IVec3, UVec3};

use super::cells::BandTexture;
use super::layout::Band;
use super::{Cells, TopologyUniform, dense_and_paged};
use crate::gpu::{Binding, Gpu, GpuError, Shader, Work, shared_struct, wgsl};
use crate::pattern::{Edges, Pattern, Region, Topology};

pub(super) static EXTRACT: [Shader; 2] = dense_and_paged!(
    "extract",
    ["world/block", "world/topology", "world/unfolding", "world/extract"],
    &[Band::LAYOUT, Placement::LAYOUT, TopologyUniform::LAYOUT]
);

shared_struct! {
    pub(super) struct Placement {
        pub first: IVec3,
        pub words: u32,
        pub size: UVec3,
        pub planes: u32,
        pub start: u32,
        pub brush: u32,
        pub _padding: [u32; 2],
    }
}

/// Cells in a buffer: by z, then plane, then y, then x at 32 to a word, lowest bit first.
#[derive(Clone, Debug)]
pub struct Block {
    pub region: Region,
    pub planes: u32,
    pub buffer: wgpu::Buffer,
    /// The block's offset in the buffer, in words.
    pub start: u32,
}

impl Block {
    /// The largest block to transfer at once, because running out of staging memory loses the device.
    pub(super) const PIECE: UVec3 = UVec3::new(4096, 4096, 1);

    /// Returns the number of words in a row. It is even, so that the CPU can read 64 bits at a time.
    pub fn words(width: u32) -> u32 {
        width.div_ceil(64) * 2
    }

    /// Returns the number of words in one plane of a block.
    pub fn plane_words(size: UVec3) -> u64 {
        u64::from(Self::words(size.x)) * u64::from(size.y) * u64::from(size.z)
    }

    /// Allocates a block of dead cells.
    pub fn new(gpu: &Gpu, region: Region, planes: u32) -> Self {
        let buffer = gpu.storage("block", 4 * Self::plane_words(region.size) * u64::from(planes));
        Self { region, planes, buffer, start: 0 }
    }

    /// Uploads one patch of a pattern.
    pub(super) fn upload(gpu: &Gpu, pattern: &Pattern, patch: Region, planes: u32) -> Self {
        let words = pattern.words(patch, planes);
        let buffer = gpu.upload("block", bytemuck::cast_slice(&words), wgpu::BufferUsages::STORAGE);
        Self { region: patch, planes, buffer, start: 0 }
    }

    /// Returns the uniform that puts the block's first cell at `first`, relative to the world's corner.
    pub(super) fn placed(&self, first: IVec3) -> Placement {
        let Self { region: Region { size, .. }, planes, start, .. } = *self;
        Placement { first, words: Self::words(size.x), size, planes, start, ..Placement::default() }
    }

    /// Fills in the cells that one band owns. `corner` is where the band's coordinates begin.
    pub(super) fn extract_from(
        &self,
        work: &mut Work,
        texture: &BandTexture,
        topology: Topology,
        corner: IVec3,
    ) {
        let placement = self.placed(self.region.min - corner);
        let uniform = work.gpu.uniform(&placement);
        let topology = work.gpu.uniform(&TopologyUniform::of(topology, corner));
        let (shader, page_table) = texture.variant_of(&EXTRACT);
        let bindings = [
            texture.uniform(),
            texture.source(),
            Binding::Buffer(4, &uniform),
            Binding::Buffer(5, &self.buffer),
            Binding::Buffer(6, &topology),
        ];
        let bindings = Vec::from_iter(bindings.into_iter().chain(page_table));
        work.run((shader, "extract"), &bindings, placement.size.with_x(placement.words));
    }

    /// Adds the block's cells to `pattern`, given the words that were read back from it.
    pub fn add_to(&self, pattern: &mut Pattern, words: &[u64]) {
        let rows = words.chunks(Self::words(self.region.size.x) as usize / 2);
        for (index, row) in (0..).zip(rows) {
            let (y, slice) = (index % self.region.size.y, index / self.region.size.y);
            let first = self.region.min + UVec3::new(0, y, slice / self.planes).as_ivec3();
            pattern.add_words(first, slice % self.planes, row);
        }
    }
}

impl Cells {
    /// Copies the first `planes` planes of a region to a new block. The region may wrap or reach beyond a wall.
    pub fn extract(&self, work: &mut Work, region: Region, planes: u32) -> Block {
        let block = Block::new(&work.gpu, region, planes);
        self.extract_into(work, &block);
        block
    }

    pub fn extract_into(&self, work: &mut Work, block: &Block) {
        work.charge(3 * Block::plane_words(block.region.size) * u64::from(block.planes));
        if self.pool.is_some() {
            // A window that spans a tube is a torus for the block, which cannot reach the window's ends.
            let (shown, edges) = match self.layout.edges {
                Edges::Tube { axis }
                    if !self.layout.edges.extent(self.board).contains(block.region) =>
                {
                    (self.board.with_span_of(block.region, axis.into()), Edges::Torus)
                }
                _ => (block.region, Edges::Wall),
            };
            let (tiles, window) = self.window_on(&work.gpu, shown);
            return block.extract_from(work, &window, Topology::new(edges, shown), tiles.min);
        }
        let topology = self.topology();

        // The zeros beyond a wall are written by the band that would own them on a torus.
        let owners =
            if topology.edges().is_joined() { topology } else { Topology::torus(self.state()) };
        let needed = (self.bands.len() > 1).then(|| owners.cover(block.region).moved(-self.corner));
        for texture in &self.bands {
            if needed.is_none_or(|it| it.intersection(texture.band.region()).is_some()) {
                block.extract_from(work, texture, topology, self.corner);
            }
        }
    }

    /// Reads every cell back to the CPU, including those outside an open board.
    pub async fn read(&self, gpu: &Gpu) -> Result<Pattern, GpuError> {
        if self.pool.is_some() {
            return self.read_tiles(gpu, self.state()).await;
        }
        let Some(occupied) = self.measure(gpu).await?.bounds else { return Ok(Pattern::default()) };
        self.read_region(gpu, occupied).await
    }

    /// Reads back the cells of a region, which may wrap or reach beyond a wall.
    pub async fn read_region(&self, gpu: &Gpu, region: Region) -> Result<Pattern, GpuError> {
        let mut pattern = Pattern::default();
        if self.pool.is_some() && region.size.cmpgt(Block::PIECE).any() {
            for (piece, fold) in Topology::new(self.layout.edges, self.board).pieces(region) {
                if let Some(stored) = piece.intersection(self.state()) {
                    pattern.add(
                        &self
                            .read_tiles(gpu, stored)
                            .await?
                            .into_moved(-fold.translation.as_ivec3()),
                    );
                }
            }
            return Ok(pattern);
        }
        for piece in region.pieces(Block::PIECE) {
            let mut work = gpu.one_off_work();
            let block = self.extract(&mut work, piece, self.layout.planes());
            block.add_to(&mut pattern, &work.submit_and_read(&block.buffer).await?);
        }
        Ok(pattern)
    }
}
