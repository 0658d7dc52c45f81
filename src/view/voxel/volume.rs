//! The bit volume that the ray-marcher reads.

use std::collections::VecDeque;

use glam::{IVec3, UVec3};

use super::Hull;
use super::outline::{BANDS, HeightBand, Outline};
use super::source::SlabSource;
use crate::gpu::{self, Binding, Gpu, GpuError, Readback, Shader, Work, shared_struct, wgsl};
use crate::pattern::Region;
use crate::rule::Rule;
use crate::scene::{Colouring, Slice};
use crate::timeline::{Moment, Timeline};
use crate::world::Block;

pub(super) static BRICKS: Shader =
    Shader::new("bricks", wgsl!("view/bricks", "view/outline"), &[Slab::LAYOUT]);

pub const BRICK: u32 = 4;
/// Cells along the side of the largest group of bricks.
const GROUP: u32 = 64;
const MIPS: u32 = 5;
const SHADE_PLANES: u32 = 4;
const LARGEST_SLAB_WORDS: u64 = 1 << 20;
/// The most cells that always get shades, which take five times the cubes' memory. Larger volumes may skip them.
const LARGEST_SHADED: u64 = 512 * 512 * 512;

shared_struct! {
    struct Slab {
        size: UVec3,
        words: u32,
        kept_min: IVec3,
        planes: u32,
        kept_end: IVec3,
        bottom: u32,
        corner: IVec3,
        band_height: u32,
    }
}

/// Everything that a volume's contents depend on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VolumeKey {
    pub moment: Moment,
    /// The state of the butterfly's world, if the stack shows the difference from it.
    pub butterfly: Option<Moment>,
    /// A 3D world's bounds, or a stack's region with the maximum number of layers as its depth.
    pub region: Region,
    pub is_stack: bool,
    pub states: u16,
    pub neighbours: u32,
    pub colouring: Colouring,
    pub cut: f32,
    pub slice: Option<Slice>,
    pub hide_ash: bool,
    pub hull: Hull,
}

impl VolumeKey {
    /// Whether the slabs have shade planes.
    pub fn is_shaded(&self) -> bool {
        self.is_stack || self.states > 2 || self.keeps_shades()
    }

    fn keeps_shades(&self) -> bool {
        let is_by_place = matches!(
            self.colouring,
            Colouring::Generation | Colouring::Height | Colouring::Distance
        );
        let is_plain = is_by_place || self.colouring == Colouring::State && self.states == 2;
        self.region.volume() <= LARGEST_SHADED || !is_plain || self.butterfly.is_some()
    }

    /// The last decay step, reduced to the four highest bits, which are all that a shade holds.
    pub fn last_step(&self) -> u32 {
        u32::from(self.states - 2) >> Rule::decay_planes(self.states).saturating_sub(SHADE_PLANES)
    }

    /// For a volume filled to `size`, returns the box that is shown and the minimum corner of the cutaway.
    fn shown(&self, size: UVec3) -> (Region, IVec3) {
        let left = (size.as_vec3() * (1.0 - self.cut)).round().as_ivec3();
        let whole = Region { min: IVec3::ZERO, size };
        match self.slice {
            Some(slice) => (slice.kept(size), IVec3::MAX),
            None if self.is_stack => (whole, IVec3::Z * left.z.max(1)),
            None => (whole, left),
        }
    }
}

/// What a volume currently holds.
#[derive(Clone)]
pub struct VolumeContents {
    pub key: VolumeKey,
    /// How much of the key's region is filled.
    pub size: UVec3,
    /// The outline of the cubes before any are cut away. In a window it lags by a frame or two.
    pub outline: Outline,
}

pub struct Volume {
    capacity: (UVec3, bool),
    pub bricks: wgpu::TextureView,
    /// The cells that the shape may reach into, if those are more than the cubes. They are packed like `bricks`.
    pub hull: Option<wgpu::TextureView>,
    pub fullness: wgpu::TextureView,
    /// The low two bit planes of the shades, the high two, and the newborn mask.
    pub shades: [wgpu::TextureView; 3],
    filled: Option<(VolumeKey, UVec3)>,
    /// The fill in progress: its key, the number of slices done, and the outline bands so far.
    filling: Option<(VolumeKey, u32, wgpu::Buffer)>,
    source: SlabSource,
    outline: Option<Outline>,
    /// Pending readbacks of outlines, oldest first.
    pending_outlines: VecDeque<Readback>,
}

impl Volume {
    pub fn new(gpu: &Gpu, key: &VolumeKey) -> Self {
        use wgpu::TextureFormat::{Rg32Uint, Rgba8Unorm, Rgba32Uint};
        let size = key.region.size.map(|side| side.next_multiple_of(GROUP) / BRICK);
        let usage = wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::COPY_SRC;
        let texture = |size, format, mips| {
            gpu.texture("volume", size, format, usage, |texture| {
                texture.dimension = wgpu::TextureDimension::D3;
                texture.mip_level_count = mips;
            })
        };
        let shades_size = if key.keeps_shades() { size } else { UVec3::ONE };
        Self {
            capacity: (key.region.size, key.keeps_shades()),
            bricks: texture(size, Rg32Uint, MIPS),
            hull: (key.hull != Hull::NONE).then(|| texture(size, Rg32Uint, MIPS)),
            fullness: texture(size, Rgba8Unorm, MIPS),
            shades: [Rgba32Uint, Rgba32Uint, Rg32Uint]
                .map(|format| texture(shades_size, format, 1)),
            filled: None,
            filling: None,
            source: SlabSource::default(),
            outline: None,
            pending_outlines: VecDeque::new(),
        }
    }

    pub fn can_hold(&self, key: &VolumeKey) -> bool {
        self.capacity == (key.region.size, key.keeps_shades())
            && self.hull.is_some() == (key.hull != Hull::NONE)
    }

    pub fn has_shades(&self) -> bool {
        self.capacity.1
    }

    /// Keeps the outline of the volume being replaced, so that drawing need not wait for a new one.
    pub fn with_outline_of(self, before: Option<Self>) -> Self {
        Self { outline: before.and_then(|it| it.outline), ..self }
    }

    /// Returns `None` until the volume is filled and its first outline has been read back.
    pub fn held(&self) -> Option<VolumeContents> {
        let ((key, size), outline) = self.filled.zip(self.outline.clone())?;
        Some(VolumeContents { key, size, outline })
    }

    pub fn awaits_outline(&self) -> bool {
        !self.pending_outlines.is_empty()
    }

    /// Applies the outline readbacks that have finished.
    pub fn collect(&mut self) {
        while let Some(bands) = self.pending_outlines.front().and_then(Readback::try_values) {
            self.outline = Some(Outline::of(&bands));
            self.pending_outlines.pop_front();
        }
    }

    pub async fn await_outline(&mut self) -> Result<(), GpuError> {
        if let Some(last) = std::mem::take(&mut self.pending_outlines).pop_back() {
            self.outline = Some(Outline::of(&last.wait().await?));
        }
        Ok(())
    }

    /// Continues filling the volume, and returns whether it is up to date.
    pub fn refresh(&mut self, work: &mut Work, timeline: &Timeline, key: VolumeKey) -> bool {
        self.collect();
        if self.filled.is_some_and(|(filled, _)| filled == key) && self.filling.is_none() {
            return true;
        }
        let Some(size) = self.source.prepare(work, timeline, &key) else { return false };
        let bytes = size_of::<HeightBand>() as u64 * u64::from(BANDS);
        let start = || (key, 0, work.gpu.storage("bands", bytes));
        let (_, mut done, bands) =
            self.filling.take().filter(|it| it.0 == key).unwrap_or_else(start);
        let slice_words = Block::plane_words(size.with_z(1));
        while done < size.z {
            // Fill a small volume all at once, or a frame would show parts of two generations.
            let is_small = slice_words * u64::from(size.z) <= LARGEST_SLAB_WORDS / 4;
            if work.is_spent() && !(is_small && done > 0) {
                self.filling = Some((key, done, bands));
                return false;
            }
            let affordable = if is_small { u64::MAX } else { work.left() / 16 };
            let slices = (affordable.min(LARGEST_SLAB_WORDS) / slice_words) as u32;
            let slices = (slices + 1).next_multiple_of(BRICK).min(size.z - done);
            let slab = self.source.slab(work, timeline, (&key, size), [done, slices]);
            self.write_slab(work, (&slab, done), (&key, size), &bands);
            done += slices;
        }
        self.build_mips(work, key.hull);
        self.pending_outlines.push_back(work.read(&bands));
        self.filled = Some((key, size));
        true
    }

    fn write_slab(
        &self,
        work: &mut Work,
        (block, bottom): (&Block, u32),
        (key, filled): (&VolumeKey, UVec3),
        bands: &wgpu::Buffer,
    ) {
        let (size, planes, (kept, corner)) = (block.region.size, block.planes, key.shown(filled));
        let (words, band_height) = (Block::words(size.x), filled.z.div_ceil(BANDS));
        let (kept_min, kept_end) = (kept.min, kept.end());
        let slab = work.gpu.uniform(&Slab {
            size,
            words,
            kept_min,
            planes,
            kept_end,
            bottom,
            corner,
            band_height,
        });
        let mut run = |entry, outputs: Vec<Binding>, invocations| {
            let inputs = [Binding::Buffer(0, &slab), Binding::Buffer(1, &block.buffer)];
            let bindings = Vec::from_iter(inputs.into_iter().chain(outputs));
            work.run((&BRICKS, entry), &bindings, invocations);
            work.charge(3 * Block::plane_words(size));
        };
        let rows_of_bricks = UVec3::new(words, size.y.div_ceil(BRICK), size.z.div_ceil(BRICK));
        let [bricks, fullness] = [&self.bricks, &self.fullness].map(|it| gpu::mip(it, 0));
        let outputs = vec![Binding::Texture(2, &bricks), Binding::Texture(3, &fullness)];
        run("lay_bricks", outputs, rows_of_bricks);
        if self.has_shades() {
            let outputs =
                [4, 5, 8].into_iter().zip(&self.shades).map(|(at, it)| Binding::Texture(at, it));
            run("lay_shades", outputs.collect(), rows_of_bricks);
        }
        run("outline", vec![Binding::Buffer(9, bands)], UVec3::new(size.y, size.z, 1));
    }

    /// Builds the coarser mips of the bricks and of the fullness, and the hull.
    fn build_mips(&self, work: &mut Work, hull: Hull) {
        let size = self.capacity.0.map(|side| side.next_multiple_of(GROUP) / BRICK);
        let passes = [
            ("group_bricks", &self.bricks, 2, [6, 2]),
            ("blur_fullness", &self.fullness, 1, [7, 3]),
        ];
        if let Some(texture) = &self.hull {
            let [bricks, grown] = [&self.bricks, texture].map(|it| gpu::mip(it, 0));
            work.run(
                (&hull.shader(), "grow_hull"),
                &[Binding::Texture(0, &bricks), Binding::Texture(1, &grown)],
                size,
            );
        }
        let of_hull = self.hull.iter().map(|it| ("group_bricks", it, 2, [6, 2]));
        for (entry, texture, stride, [input, output]) in passes.into_iter().chain(of_hull) {
            for mip in (stride..MIPS).step_by(stride as usize) {
                let (finer, coarser) = (gpu::mip(texture, mip - stride), gpu::mip(texture, mip));
                let bindings =
                    [Binding::Texture(input, &finer), Binding::Texture(output, &coarser)];
                work.run((&BRICKS, entry), &bindings, size >> mip);
            }
        }
        work.charge(2 * u64::from(size.element_product()));
    }
}
