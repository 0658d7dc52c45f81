//! Cuts a world into textures. `shaders/world/cells.wgsl` describes what is in them.

use std::ops::Range;

use glam::{IVec3, UVec2, UVec3};

use super::WorldError;
use crate::gpu::{Bytes, Capacity, shared_struct};
use crate::pattern::{Edges, Region, max_side};
use crate::rule::{Dimensions, Rule};

pub const TEXEL_CELLS: u32 = 128;
pub const TEXEL_BYTES: u64 = 16;
/// The most generations in one 2D pass, and so the ghost rows that a band needs.
pub const MAX_DEPTH: u32 = 16;
/// The most rows in a sleep tile.
pub const TILE_HEIGHT: u32 = 64;
/// The distance between two slots of a pool, in texels.
const SLOT_PITCH: u32 = 132;
/// A pool is one texture, and some drivers address a texture with signed 32-bit offsets.
const MOST_POOL_BYTES: u64 = 2000 << 20;

shared_struct! {
    /// The part of a world that one texture holds.
    pub struct Band {
        pub size: IVec3,
        pub columns: u32,
        pub first: IVec3,
        pub planes: u32,
        pub extent: UVec3,
        pub across_log2: u32,
        pub ghost: UVec3,
        pub torus: u32,
        pub index: u32,
        pub count: u32,
        pub tile_rows: u32,
        pub slots_log2: u32,
    }
}

impl Band {
    /// The only band of a 2D world with walls.
    pub fn whole(size: UVec3, planes: u32) -> Self {
        let columns = size.x.div_ceil(TEXEL_CELLS);
        Self { size: size.as_ivec3(), columns, planes, extent: size, count: 1, ..Self::default() }
    }

    /// The cells that this band owns, relative to the world's corner.
    pub fn region(&self) -> Region {
        Region { min: self.first, size: self.extent }
    }

    fn stored(&self) -> UVec3 {
        self.extent + 2 * self.ghost
    }

    /// The size in (columns, rows), as [`Self::address`] uses. The texture itself is transposed.
    pub fn texture_size(&self) -> UVec2 {
        let groups = (self.stored().z * self.planes).div_ceil(1 << self.across_log2);
        UVec2::new(self.columns << self.across_log2, groups * self.stored().y)
    }

    /// Returns the position of the first texel of the row through `cell`, which may be a ghost.
    pub fn address(&self, cell: IVec3, plane: u32) -> UVec2 {
        let stored = (cell - self.first + self.ghost.as_ivec3()).as_uvec3();
        let (slice, across) = (stored.z * self.planes + plane, 1 << self.across_log2);
        UVec2::new(slice % across * self.columns, slice / across * self.stored().y + stored.y)
    }

    pub fn tiles(&self) -> u32 {
        self.columns * self.tile_rows
    }

    /// The most rows of tiles that so many consecutive rows of cells can touch.
    pub fn tile_rows_in(&self, rows: u32) -> u32 {
        rows.div_ceil(self.extent.y / self.tile_rows) + 1
    }

    fn bytes(&self) -> u64 {
        u64::from(self.texture_size().x) * u64::from(self.texture_size().y) * TEXEL_BYTES
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    pub size: UVec3,
    pub edges: Edges,
    /// The axis that bands divide. A *layer* is the cells that share a coordinate on it.
    pub axis: usize,
    pub bands: Vec<Band>,
}

impl Layout {
    pub fn plan(
        size: UVec3,
        rule: &Rule,
        edges: Edges,
        capacity: &Capacity,
    ) -> Result<Self, WorldError> {
        let fitting = |size| {
            let layout = Self::cut(size, rule, edges, capacity);
            layout.filter(|layout| 2 * layout.bytes() <= capacity.memory.0)
        };
        fitting(size).ok_or_else(|| {
            let largest = largest_size(rule, |size| fitting(size).is_some());
            match Self::cut(size, rule, edges, capacity) {
                Some(layout) => {
                    let (needs, budget) = (Bytes(2 * layout.bytes()), capacity.memory);
                    WorldError::OverBudget { size, needs, budget, largest }
                }
                None => WorldError::TooLong { size, most: max_side(rule.dimensions()), largest },
            }
        })
    }

    /// Plans a pool with at least that number of slots. It is one band, each of whose columns has several slots.
    pub fn pool(
        slots: u64,
        planes: u32,
        edges: Edges,
        capacity: &Capacity,
    ) -> Result<Self, WorldError> {
        let most = Self::most_slots(planes, capacity);
        let slots_log2 = slots_log2(planes, capacity);
        if slots > most.into() {
            let budget = Some(capacity.memory).filter(|_| {
                most < Self::most_slots(planes, &Capacity { memory: Bytes(u64::MAX), ..*capacity })
            });
            return Err(WorldError::TooManyTiles {
                tiles: slots - 1,
                most: most.saturating_sub(1),
                budget,
            });
        }
        let columns = (slots as u32).div_ceil(1 << slots_log2);
        let size = UVec3::new(columns * TEXEL_CELLS, SLOT_PITCH << slots_log2, 1);
        let band = Band { slots_log2, ..Band::whole(size, planes) };
        Ok(Self { size, edges, axis: 1, bands: vec![band] })
    }

    /// The most slots of a pool whose two textures fit in the adapter and in the memory budget.
    pub fn most_slots(planes: u32, capacity: &Capacity) -> u32 {
        let slots_log2 = slots_log2(planes, capacity);
        let column_bytes = Self::slot_bytes(planes) << slots_log2;
        let columns = (capacity.memory.0 / 2).min(MOST_POOL_BYTES) / column_bytes;
        (columns.min(capacity.texture_side.into()) as u32) << slots_log2
    }

    pub fn slot_bytes(planes: u32) -> u64 {
        u64::from(planes * SLOT_PITCH) * TEXEL_BYTES
    }

    /// The number of slots in a pool.
    pub fn slots(&self) -> u32 {
        self.columns() << self.bands[0].slots_log2
    }

    /// Cuts a world into the fewest equal bands that the adapter's textures can hold.
    fn cut(size: UVec3, rule: &Rule, edges: Edges, capacity: &Capacity) -> Option<Self> {
        if size.max_element() > max_side(rule.dimensions()) {
            return None;
        }
        let (axis, ghosts) = match rule.dimensions() {
            Dimensions::Two => (1, MAX_DEPTH),
            Dimensions::Three => (2, 1),
        };
        let band = |index: u32, count: u32| {
            let start =
                |index| (u64::from(size[axis]) * u64::from(index) / u64::from(count)) as u32;
            let mut band = Band {
                size: size.as_ivec3(),
                columns: size.x.div_ceil(TEXEL_CELLS),
                planes: rule.planes(),
                extent: size,
                torus: u32::from(edges == Edges::Torus),
                index,
                count,
                tile_rows: size.y.div_ceil(count).div_ceil(TILE_HEIGHT),
                ..Band::default()
            };
            band.first[axis] = start(index) as i32;
            band.extent[axis] = start(index + 1) - start(index);
            band.ghost[axis] = if count > 1 { ghosts } else { 0 };
            let groups = (capacity.texture_side / band.stored().y).max(1);
            let across = (band.stored().z * band.planes).div_ceil(groups);
            band.across_log2 = across.next_power_of_two().ilog2();
            let fits = band.texture_size().max_element() <= capacity.texture_side;
            (fits && band.bytes() <= capacity.texture_bytes).then_some(band)
        };
        let bands = (1..=(size[axis] / ghosts).max(1))
            .find_map(|count| (0..count).map(|index| band(index, count)).collect())?;
        Some(Self { size, edges, axis, bands })
    }

    /// The size of one copy of the cells.
    pub fn bytes(&self) -> u64 {
        self.bands.iter().map(Band::bytes).sum()
    }

    pub fn planes(&self) -> u32 {
        self.bands[0].planes
    }

    pub fn columns(&self) -> u32 {
        self.bands[0].columns
    }

    pub fn tiles(&self) -> u32 {
        self.bands.iter().map(Band::tiles).sum()
    }

    pub fn layer_texels(&self) -> u64 {
        let rows = if self.axis == 2 { self.size.y } else { 1 };
        u64::from(self.columns() * rows * self.planes())
    }

    /// Returns the region that those layers cover.
    pub fn layers(&self, layers: Range<i32>) -> Region {
        let mut region = Region { min: IVec3::ZERO, size: self.size };
        region.min[self.axis] = layers.start;
        region.size[self.axis] = layers.len() as u32;
        region
    }
}

/// The base-2 logarithm of the number of slots in a column of a pool.
fn slots_log2(planes: u32, capacity: &Capacity) -> u32 {
    (capacity.texture_side / (SLOT_PITCH * planes)).max(1).ilog2()
}

/// Returns the largest square or cube that `fits`, if any does.
pub(super) fn largest_size(rule: &Rule, fits: impl Fn(UVec3) -> bool) -> Option<UVec3> {
    let regular = |side| UVec3::new(side, side, if rule.is_3d() { side } else { 1 });
    let bits = (0..=max_side(rule.dimensions()).ilog2()).rev();
    let widen =
        |side: u32, bit: u32| if fits(regular(side | 1 << bit)) { side | 1 << bit } else { side };
    Some(bits.fold(0, widen)).filter(|&side| side > 0).map(regular)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::AdapterClass;

    /// The lowest limits of any adapter.
    const MODEST: Capacity = Capacity {
        class: AdapterClass::Discrete,
        memory: Bytes(5 << 30),
        texture_side: 8192,
        texture_bytes: 256 << 20,
        subgroup: None,
    };

    #[test]
    fn huge_worlds_fit_modest_textures_with_little_waste() {
        let fading = Rule::parse("4-7/6-8/10/M", Dimensions::Three).unwrap();
        let flat = |width, height| (UVec3::new(width, height, 1), Rule::LIFE);
        for (size, rule) in
            [flat(131_072, 131_072), flat(1 << 20, 999), (UVec3::splat(1024), fading)]
        {
            let layout = Layout::plan(size, &rule, Edges::Torus, &MODEST).unwrap();
            let cells = Region::centred(size).volume();
            assert_eq!(layout.bands.iter().map(|band| band.region().volume()).sum::<u64>(), cells);
            assert!(layout.bytes() * 8 < cells * u64::from(rule.planes()) * 11 / 10, "{size}");
        }
    }

    #[test]
    fn a_refusal_names_the_largest_size_that_fits() {
        let capacity = Capacity { memory: Bytes(1 << 20), ..MODEST };
        let plan =
            |side| Layout::plan(UVec3::new(side, side, 1), &Rule::LIFE, Edges::Wall, &capacity);
        // Two copies of 2048² bits are 1 MiB.
        for side in [2049, 1 << 20, u32::MAX] {
            let message = plan(side).unwrap_err().to_string();
            assert!(message.contains("2048×2048"), "{message}");
        }
        assert!(plan(2048).is_ok());
    }
}
