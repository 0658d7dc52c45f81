//! One generation of a world on the GPU, and a cursor for processing it a slice at a time.

use std::sync::Arc;

use glam::{IVec3, UVec2, UVec3, Vec2Swizzles};

use super::WorldError;
use super::layout::{Band, Layout, TEXEL_CELLS};
use crate::gpu::{self, AdapterClass, BindGroups, Binding, Gpu, GpuError, Lease, Work};
use crate::pattern::{Edges, Region, Topology};

/// Thinner slices of a 2D world would spend most of a step on their overlap.
const FEWEST_ROWS: u64 = 64;

pub struct Cells {
    pub(super) layout: Arc<Layout>,
    /// The top left cell, in Golly's coordinates.
    pub(super) corner: IVec3,
    /// The bounds without any margin or ghost border. For a growing world, a fixed window on the plane.
    pub(super) board: Region,
    pub(super) bands: Vec<BandTexture>,
    /// A word for each sleep tile, which is zero if the tile is empty. `None` unless the world is tracking that.
    pub(super) occupancy: Option<wgpu::Buffer>,
    /// The cached bind groups for measuring these cells.
    pub(super) bindings: BindGroups,
    _lease: Lease,
}

pub(super) struct BandTexture {
    pub band: Band,
    uniform: wgpu::Buffer,
    view: wgpu::TextureView,
}

impl BandTexture {
    pub fn uniform(&self) -> Binding<'_> {
        Binding::Buffer(0, &self.uniform)
    }

    pub fn source(&self) -> Binding<'_> {
        self.source_at(1)
    }

    pub fn source_at(&self, binding: u32) -> Binding<'_> {
        Binding::Texture(binding, &self.view)
    }

    pub fn destination(&self) -> Binding<'_> {
        Binding::Texture(2, &self.view)
    }

    /// Positions and sizes are in (column, row) order, although the textures are stored transposed.
    fn copy_to(&self, work: &mut Work, target: &Self, [from, to]: [UVec2; 2], size: UVec2) {
        let [from, to] = [(self, from), (target, to)].map(|(texture, texel)| {
            let origin = wgpu::Origin3d { x: texel.y, y: texel.x, z: 0 };
            wgpu::TexelCopyTextureInfo { origin, ..texture.view.texture().as_image_copy() }
        });
        work.encoder().copy_texture_to_texture(from, to, gpu::extent(size.yx().extend(1)));
    }
}

/// The progress of a job through a world's layers: rows in 2D, and z-slices in 3D.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RowCursor {
    next: i32,
}

/// Consecutive layers of one band. The region is relative to the world's corner.
pub(super) struct Slice {
    pub band: usize,
    pub region: Region,
}

impl RowCursor {
    /// Takes the next slice and charges `work` for it, at `cost` per texel. `None` if done, or if `work` is spent.
    pub(super) fn take(&mut self, layout: &Layout, work: &mut Work, cost: u64) -> Option<Slice> {
        self.take_layers(layout, work, layout.layer_texels() * cost)
    }

    pub(super) fn take_layers(
        &mut self,
        layout: &Layout,
        work: &mut Work,
        layer_cost: u64,
    ) -> Option<Slice> {
        let end_of = |band: &Band| band.region().end()[layout.axis];
        let band = layout.bands.iter().position(|band| self.next < end_of(band))?;
        if work.is_spent() {
            return None;
        }
        let fewest = if layout.axis == 1 { FEWEST_ROWS } else { 2 };
        let left = (end_of(&layout.bands[band]) - self.next) as u64;
        let done = u64::from(layout.bands[band].extent[layout.axis]) - left;
        // A small overrun is cheaper than a second dispatch. Bands are cut only at powers of two, so that the same few
        // slices recur and their bind groups are reused.
        let affordable = (work.quota() / layer_cost).max(fewest);
        let power = affordable.ilog2().min(done.trailing_zeros());
        let count = if done == 0 && left <= affordable { left } else { left.min(1 << power) };
        work.charge(count * layer_cost);
        let first = self.next;
        self.next += count as i32;
        Some(Slice { band, region: layout.layers(first..self.next) })
    }

    pub(super) fn share_done(&self, layout: &Layout) -> f64 {
        f64::from(self.next) / f64::from(layout.size[layout.axis])
    }

    pub(super) fn is_done(&self, layout: &Layout) -> bool {
        self.next as u32 == layout.size[layout.axis]
    }
}

/// Pads a texture's rows by a cache line on a software adapter. Each of its lanes reads a different row, and rows whose
/// length is a power of two would all compete for one set of the CPU's cache.
fn padded(gpu: &Gpu, size: UVec2) -> UVec2 {
    let competes = gpu.capacity.class == AdapterClass::Software && size.x.is_multiple_of(256);
    if competes { size.with_x((size.x + 4).min(gpu.capacity.texture_side)) } else { size }
}

impl Cells {
    /// Allocates cells that are all dead.
    pub(super) fn new(
        gpu: &Gpu,
        layout: Arc<Layout>,
        corner: IVec3,
        board: Region,
    ) -> Result<Self, GpuError> {
        use wgpu::TextureUsages as Usage;
        let usage = Usage::STORAGE_BINDING | Usage::COPY_SRC | Usage::COPY_DST;
        let format = wgpu::TextureFormat::Rgba32Uint;
        let texture = |&band: &Band| {
            let size = padded(gpu, band.texture_size().yx()).extend(1);
            let view = gpu.texture("cells", size, format, usage, |_| {});
            BandTexture { band, uniform: gpu.uniform(&band), view }
        };
        let bands: Vec<_> = gpu.try_allocating(|| layout.bands.iter().map(texture).collect())?;
        let textures = bands.iter().map(|band| band.view.texture().clone()).collect();
        let (bindings, _lease) = (BindGroups::default(), gpu.lease(layout.bytes(), textures));
        Ok(Self { layout, corner, board, bands, occupancy: None, bindings, _lease })
    }

    /// Allocates dead cells with the same layout and position.
    pub fn blank_like(&self, gpu: &Gpu) -> Result<Self, GpuError> {
        Self::new(gpu, self.layout.clone(), self.corner, self.board)
    }

    pub fn has_layout_of(&self, other: &Self) -> bool {
        (&self.layout, self.corner, self.board) == (&other.layout, other.corner, other.board)
    }

    pub fn bounds(&self) -> Region {
        Region { min: self.corner, size: self.layout.size }
    }

    /// The cells that are drawn and counted, which excludes any margin or ghost border.
    pub fn visible(&self) -> Region {
        if self.layout.edges == Edges::Open { self.board } else { self.state() }
    }

    /// The cells that decide the world's future: all that is stored, except a ghost border.
    pub fn state(&self) -> Region {
        if self.has_ghost_border() { self.board } else { self.bounds() }
    }

    /// Whether a ghost border is stored. An excerpt from the inside of a twisted world has none.
    pub(super) fn has_ghost_border(&self) -> bool {
        self.layout.edges.is_twisted()
            && self.bounds().contains(self.board.grown(UVec3::new(1, 1, 0)))
    }

    /// The topology that decides what a read finds beyond [`Self::state`].
    pub(super) fn topology(&self) -> Topology {
        let is_joined = self.layout.edges == Edges::Torus || self.has_ghost_border();
        Topology::new(if is_joined { self.layout.edges } else { Edges::Wall }, self.state())
    }

    pub fn bytes(&self) -> u64 {
        self.layout.bytes()
    }

    /// Continues copying from cells with the same layout, and returns whether the copy is complete.
    pub fn copy_from(&self, work: &mut Work, twin: &Self, cursor: &mut RowCursor) -> bool {
        while let Some(Slice { band, region }) = cursor.take(&self.layout, work, 1) {
            // Copies the matching fraction of the texture's rows, which includes the ghosts.
            let from = &twin.bands[band];
            let to = &self.bands[band];
            let axis = self.layout.axis;
            let size = to.band.texture_size();
            let row =
                |layer: i32| (layer - to.band.first[axis]) as u32 * size.y / to.band.extent[axis];
            let (top, bottom) = (row(region.min[axis]), row(region.end()[axis]));
            from.copy_to(work, to, [UVec2::new(0, top); 2], size.with_y(bottom - top));
        }
        cursor.is_done(&self.layout)
    }

    /// Returns a copy of a growing world's cells in other bounds, whose texels must line up with the present ones.
    pub(super) fn reframed(&self, work: &mut Work, bounds: Region) -> Result<Self, WorldError> {
        let layout = self.layout.resized(bounds.size, &work.gpu.capacity)?;
        let cells = Self::new(&work.gpu, Arc::new(layout), bounds.min, self.board)?;
        cells.copy_overlap(work, self);
        Ok(cells)
    }

    fn copy_overlap(&self, work: &mut Work, other: &Self) {
        for (to, from) in
            self.bands.iter().flat_map(|to| other.bands.iter().map(move |from| (to, from)))
        {
            let source = from.band.region().moved(other.corner);
            let Some(shared) = to.band.region().moved(self.corner).intersection(source) else {
                continue;
            };
            let size = shared.size.with_x(shared.size.x / TEXEL_CELLS);
            for plane in 0..self.layout.planes() {
                let places = [(from, other.corner), (to, self.corner)].map(|(texture, corner)| {
                    let first = shared.min - corner;
                    texture.band.address(first, plane) + UVec2::X * first.x as u32 / TEXEL_CELLS
                });
                from.copy_to(work, to, places, size.truncate());
                work.charge(size.element_product().into());
            }
        }
        self.refresh_ghosts(work);
    }

    /// Brings each band's ghosts up to date with its neighbours.
    pub(super) fn refresh_ghosts(&self, work: &mut Work) {
        let (count, axis) = (self.bands.len(), self.layout.axis);
        if count == 1 {
            return;
        }
        for (index, before) in self.bands.iter().enumerate() {
            let after = &self.bands[(index + 1) % count];
            let ghosts = before.band.ghost[axis] as i32;
            let (end, start) = (before.band.region().end()[axis], after.band.first[axis]);
            for (from, from_layer, to, to_layer) in
                [(after, start, before, end), (before, end - ghosts, after, start - ghosts)]
            {
                let [source, target] =
                    [from_layer, to_layer].map(|layer| self.layout.layers(layer..layer + ghosts));
                for plane in 0..self.layout.planes() {
                    let places =
                        [from.band.address(source.min, plane), to.band.address(target.min, plane)];
                    let size = UVec2::new(self.layout.columns(), source.size.y);
                    from.copy_to(work, to, places, size);
                }
            }
        }
    }
}
