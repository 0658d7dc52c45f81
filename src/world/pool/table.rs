//! The CPU's record of which tile of the plane is in which slot of a pool.
//!
//! A tile that has cells *holds* every tile within the table's *reach* of it. A tile is stored while any tile holds it.

use glam::{IVec2, IVec3, UVec3};
use rustc_hash::FxHashMap;

use super::ghost_zone::stored_region;
use super::{TILE_SIDE, TILE_SIZE, Tile};
use crate::pattern::{Edges, Region};

/// The first reach of a table, in cells. A lone object then takes 25 tiles, and with the narrow reach of one tile 9.
pub const WIDE_REACH: u32 = 2 * TILE_SIDE;

/// Returns the tile that has `cell`, in units of tiles.
fn tile_of(cell: IVec3) -> IVec2 {
    cell.truncate() >> TILE_SIDE.ilog2()
}

pub fn cells_of(tile: IVec2) -> Region {
    Region { min: (tile * TILE_SIDE as i32).extend(0), size: TILE_SIZE }
}

/// Returns the tiles that overlap `region`, row by row.
pub fn tiles_in(region: Region) -> impl Iterator<Item = IVec2> {
    let (first, last) = (tile_of(region.min), tile_of(region.end() - 1));
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
}

fn neighbourhood(tile: IVec2) -> [IVec2; 9] {
    std::array::from_fn(|at| tile + IVec2::new(at as i32 % 3, at as i32 / 3) - 1)
}

#[derive(Clone, Copy, Default)]
struct Entry {
    /// `None` if the slot is free.
    tile: Option<IVec2>,
    /// The number of tiles that hold this one.
    holders: u8,
    /// Whether this tile holds those around it.
    is_occupied: bool,
}

#[derive(Clone)]
pub struct TileTable {
    slots: FxHashMap<IVec2, u32>,
    /// An entry for each slot that has ever been used.
    entries: Vec<Entry>,
    free: Vec<u32>,
    occupied: u32,
    reach: u32,

    /// The box round the stored tiles. It may be too large until the next [`Self::sweep`].
    bounds: Option<Region>,
    /// No tile is stored outside this region.
    limit: Region,
    /// In a tube, the distance between two places that are the same cell.
    period: Option<IVec3>,
    /// The tiles that have been added or removed since [`Self::take_changes`], with their slots.
    changes: Vec<(IVec2, u32)>,
}

impl TileTable {
    pub fn new(edges: Edges, board: Region) -> Self {
        let across = |axis: u8| IVec3::AXES[1 - usize::from(axis)] * board.size.as_ivec3();
        Self {
            slots: FxHashMap::default(),
            entries: vec![Entry::default()],
            free: Vec::new(),
            occupied: 0,
            reach: WIDE_REACH,
            bounds: None,
            limit: stored_region(edges, board),
            period: if let Edges::Tube { axis } = edges { Some(across(axis)) } else { None },
            changes: Vec::new(),
        }
    }

    /// The slot of a tile, or 0 if it is not stored.
    pub fn slot(&self, tile: IVec2) -> u32 {
        self.slots.get(&tile).copied().unwrap_or(0)
    }

    /// The tile in a slot, if there is one.
    pub fn tile(&self, slot: u32) -> Option<IVec2> {
        self.entries.get(slot as usize)?.tile
    }

    pub fn tiles(&self) -> impl Iterator<Item = IVec2> {
        self.entries.iter().filter_map(|entry| entry.tile)
    }

    /// The number of slots that a pool needs for the tiles, if they are [compacted](Self::compacted).
    pub fn len(&self) -> u32 {
        self.slots.len() as u32 + 1
    }

    /// The slot after the last one that has been used.
    pub fn end(&self) -> u32 {
        self.entries.len() as u32
    }

    /// The number of tiles that had cells at the last report, or have been drawn on since.
    pub fn occupied(&self) -> u32 {
        self.occupied
    }

    pub fn is_occupied(&self, slot: u32) -> bool {
        self.entries.get(slot as usize).is_some_and(|entry| entry.is_occupied)
    }

    /// A box round the stored tiles. It is rounded outwards, so that it seldom changes.
    pub fn bounds(&self) -> Region {
        let tiles = self.bounds.unwrap_or(cells_of(IVec2::ZERO));
        tiles.aligned((tiles.size.max_element() / 16).next_power_of_two().max(WIDE_REACH))
    }

    /// Returns what the GPU has to know about a slot.
    pub fn record(&self, slot: u32) -> Tile {
        let tile = self.tile(slot);
        let mut around = tile.map_or([0; 9], |tile| neighbourhood(tile).map(|it| self.slot(it)));
        around[4] = slot;
        Tile { position: tile.unwrap_or_default() * TILE_SIDE as i32, around, _padding: 0 }
    }

    /// Stores a tile if it is not stored yet, and returns its slot.
    pub fn add(&mut self, tile: IVec2) -> u32 {
        *self.slots.entry(tile).or_insert_with(|| {
            let slot = self.free.pop().unwrap_or_else(|| {
                self.entries.push(Entry::default());
                self.entries.len() as u32 - 1
            });
            self.entries[slot as usize].tile = Some(tile);
            self.bounds = Some(self.bounds.map_or(cells_of(tile), |it| it.union(cells_of(tile))));
            self.changes.push((tile, slot));
            slot
        })
    }

    /// Records whether a tile has cells, which makes it hold the tiles around it or release them.
    pub fn set_occupied(&mut self, tile: IVec2, is_occupied: bool) {
        let slot = self.add(tile) as usize;
        if std::mem::replace(&mut self.entries[slot].is_occupied, is_occupied) == is_occupied {
            return;
        }
        let change = if is_occupied { 1 } else { -1 };
        self.occupied = self.occupied.strict_add_signed(change.into());
        let (reach, limit) =
            (cells_of(tile).grown(UVec3::new(self.reach, self.reach, 0)), self.limit);
        let copies = self.period.into_iter().flat_map(|by| [reach.moved(by), reach.moved(-by)]);
        let areas = copies.chain([reach]).filter_map(|it| it.intersection(limit));
        for held in areas.flat_map(tiles_in) {
            let slot = self.add(held) as usize;
            self.entries[slot].holders = self.entries[slot].holders.strict_add_signed(change);
        }
    }

    pub fn reach(&self) -> u32 {
        self.reach
    }

    /// Makes each occupied tile hold only the eight next to it. The rest stay stored until the next [`Self::sweep`].
    pub fn narrow(&mut self) {
        let occupied = Vec::from_iter(
            self.entries.iter().filter(|it| it.is_occupied).filter_map(|it| it.tile),
        );
        self.entries
            .iter_mut()
            .for_each(|entry| *entry = Entry { tile: entry.tile, ..Entry::default() });
        (self.reach, self.occupied) = (TILE_SIDE, 0);
        occupied.into_iter().for_each(|tile| self.set_occupied(tile, true));
    }

    /// Frees the tiles that no tile holds.
    pub fn sweep(&mut self) {
        let (mut first, mut last) = (IVec2::MAX, IVec2::MIN);
        for (slot, entry) in (0..).zip(&mut self.entries) {
            if let Some(tile) = entry.tile.take_if(|_| entry.holders == 0) {
                self.slots.remove(&tile);
                self.free.push(slot);
                self.changes.push((tile, slot));
            } else if let Some(tile) = entry.tile {
                (first, last) = (first.min(tile), last.max(tile));
            }
        }
        self.bounds = (first.x <= last.x).then(|| cells_of(first).union(cells_of(last)));
    }

    /// Returns the records that have changed since the last call.
    pub fn take_changes(&mut self) -> Vec<Tile> {
        let changes = std::mem::take(&mut self.changes);
        let around = |&(tile, slot): &(IVec2, u32)| {
            neighbourhood(tile).map(|it| self.slot(it)).into_iter().chain([slot])
        };
        let mut slots = Vec::from_iter(changes.iter().flat_map(around).filter(|&slot| slot != 0));
        slots.sort_unstable();
        slots.dedup();
        slots.into_iter().map(|slot| self.record(slot)).collect()
    }

    /// Returns the table with its tiles in the lowest slots. Occupied tiles come first, so that lanes which work on
    /// neighbouring slots are busy together.
    pub fn compacted(mut self) -> Self {
        self.entries.retain(|entry| entry.tile.is_some());
        self.entries.sort_by_key(|entry| (!entry.is_occupied, entry.tile.map(|it| (it.y, it.x))));
        self.entries.insert(0, Entry::default());
        let slots = (0..).zip(&self.entries).filter_map(|(slot, entry)| Some((entry.tile?, slot)));
        Self { slots: slots.collect(), free: Vec::new(), changes: Vec::new(), ..self }
    }
}
