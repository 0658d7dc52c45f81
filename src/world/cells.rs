//! One generation of a world on the GPU, and a cursor for processing it a slice at a time.

use std::ops::Range;
use std::sync::Arc;

use glam::{IVec3, UVec2, UVec3, Vec2Swizzles};

use super::layout::{Band, Layout};
use super::pool::{Pool, TILE_SIDE};
use super::sleep::TileRecords;
use crate::gpu::{self, AdapterClass, BindGroups, Binding, Gpu, GpuError, Lease, Shader, Work};
use crate::pattern::{Edges, Region, Topology};

/// Thinner slices of a 2D world would spend most of a step on their overlap.
const FEWEST_ROWS: u64 = 64;

pub struct Cells {
    pub(super) layout: Arc<Layout>,
    /// The top left cell of a dense world, in Golly's coordinates.
    pub(super) corner: IVec3,
    /// The bounds without any ghost border. In an endless world, a fixed window on it.
    pub(super) board: Region,
    pub(super) bands: Vec<BandTexture>,
    /// If the only band is cut into slots, this says which tiles they hold.
    pub(super) pool: Option<Pool>,
    /// `None` unless these are the present cells of a world whose tiles sleep.
    pub(super) records: Option<TileRecords>,
    /// The cached bind groups for measuring these cells.
    pub(super) bindings: BindGroups,
    pub(super) _lease: Lease,
}

#[derive(Clone)]
pub(super) struct BandTexture {
    pub band: Band,
    uniform: wgpu::Buffer,
    view: wgpu::TextureView,
    /// If `band` is a window on a pool, the slot of each of its tiles.
    pub page_table: Option<wgpu::Buffer>,
}

impl BandTexture {
    /// Returns a window of that size on this pool.
    pub fn paged(&self, gpu: &Gpu, size: UVec3, page_table: wgpu::Buffer) -> Self {
        let band = Band { slots_log2: self.band.slots_log2, ..Band::whole(size, self.band.planes) };
        Self {
            band,
            uniform: gpu.uniform(&band),
            view: self.view.clone(),
            page_table: Some(page_table),
        }
    }

    /// Chooses between a shader's variants for a dense world and for a window, and returns the bindings that it adds.
    pub fn variant_of<'a>(&self, shaders: &'a [Shader; 2]) -> (&'a Shader, Option<Binding<'_>>) {
        let page_table = self.page_table.as_ref().map(|it| Binding::Buffer(7, it));
        (&shaders[usize::from(page_table.is_some())], page_table)
    }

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

/// The progress of a job through a world's layers, which are rows in 2D and z-slices in 3D, or through a pool's slots.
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

    /// Like [`Self::take`], for the first `slots` slots of a pool, at `cost` per slot.
    pub(super) fn take_slots(
        &mut self,
        slots: u32,
        work: &mut Work,
        cost: u64,
    ) -> Option<Range<u32>> {
        if self.is_past(slots) || work.is_spent() {
            return None;
        }
        let first = self.next as u32;
        let power = (work.quota() / cost).max(64).ilog2().min(first.trailing_zeros()).min(30);
        let end = slots.min(first + (1 << power));
        work.charge(u64::from(end - first) * cost);
        self.next = end as i32;
        Some(first..end)
    }

    pub(super) fn is_past(&self, slots: u32) -> bool {
        self.next as u32 >= slots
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
            BandTexture { band, uniform: gpu.uniform(&band), view, page_table: None }
        };
        let bands: Vec<_> = gpu.try_allocating(|| layout.bands.iter().map(texture).collect())?;
        let textures = bands.iter().map(|band| band.view.texture().clone()).collect();
        let (bindings, _lease) = (BindGroups::default(), gpu.lease(layout.bytes(), textures));
        Ok(Self { layout, corner, board, bands, pool: None, records: None, bindings, _lease })
    }

    /// Allocates dead cells with the same layout and position, to be filled by [`Self::copy_from`].
    pub fn blank_like(&self, gpu: &Gpu) -> Result<Self, GpuError> {
        let cells = Self::new(gpu, self.layout.clone(), self.corner, self.board)?;
        Ok(Self { pool: self.pool.as_ref().map(|pool| pool.blank_like(gpu)), ..cells })
    }

    pub fn has_layout_of(&self, other: &Self) -> bool {
        let [table, other_table] =
            [self, other].map(|it| it.pool.as_ref().map(|it| Arc::as_ptr(&it.table)));
        (&self.layout, self.corner, self.board, table)
            == (&other.layout, other.corner, other.board, other_table)
    }

    /// A box round all that is stored, including any ghost border.
    pub fn bounds(&self) -> Region {
        let dense = Region { min: self.corner, size: self.layout.size };
        self.pool.as_ref().map_or(dense, |pool| pool.table.bounds())
    }

    /// The cells that are drawn and counted. Of an open world that is only the board.
    pub fn visible(&self) -> Region {
        if self.layout.edges == Edges::Open { self.board } else { self.state() }
    }

    /// The cells that decide the world's future: all that is stored, except a ghost border.
    pub fn state(&self) -> Region {
        match self.layout.edges {
            Edges::Tube { axis } | Edges::Strip { axis } if self.pool.is_some() => {
                self.board.with_span_of(self.bounds(), axis.into())
            }
            _ if self.has_ghost_border() => self.board,
            _ => self.bounds(),
        }
    }

    /// Roughly how many cells a pass that steps all of them would step.
    pub fn workload(&self) -> u64 {
        let tiles =
            |pool: &Pool| u64::from(pool.table.occupied() + 64) * u64::from(TILE_SIDE.pow(2));
        self.pool.as_ref().map_or(self.bounds().volume(), tiles)
    }

    /// Whether a ghost border is stored. An excerpt from the inside of a twisted world has none.
    pub(super) fn has_ghost_border(&self) -> bool {
        self.layout.edges.is_twisted()
            && self.bounds().contains(self.board.grown(UVec3::new(1, 1, 0)))
    }

    /// The topology that decides what a read of a dense world finds beyond [`Self::state`].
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
        let is_done = cursor.is_done(&self.layout);
        if let Some((pool, original)) =
            self.pool.as_ref().zip(twin.pool.as_ref()).filter(|_| is_done)
        {
            pool.copy_from(work, original);
        }
        is_done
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
