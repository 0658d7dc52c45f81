//! A set of cells as sparse tiles of bit planes.
//!
//! Empty tiles are not stored, so four cells in the corners of a huge world cost four tiles, and a dense soup costs
//! little over a bit per cell. Plane 0 says "alive"; the later planes count decay steps in binary, as the rule's
//! circuit does.
//!
//! A pattern from a macrocell file or from HashLife is a quadtree. Its tiles are made only when something needs them.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use glam::{IVec2, IVec3, UVec3};

use super::Region;
use super::quadtree::{Quadtree, ROWS_LEVEL};

/// 0 is dead, 1 alive, and the rest are decaying.
pub type State = u8;

/// The width and height of a tile. Each row is one `u64`, lowest bit first.
const SIDE: i32 = 64;
const TILE_SIZE: UVec3 = UVec3::new(SIDE as u32, SIDE as u32, 1);

/// A tile's position in units of tiles, as `[z, y, x]` so that tiles sort in reading order.
type TileKey = [i32; 3];
/// A tile's bit planes. The last plane is never empty.
type Tile = Vec<[u64; SIDE as usize]>;

type Tiles = BTreeMap<TileKey, Tile>;

#[derive(Clone, Default)]
pub struct Pattern {
    tiles: OnceLock<Tiles>,
    tree: Option<Arc<Quadtree>>,
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        match (&self.tree, &other.tree) {
            (Some(own), Some(other)) => Arc::ptr_eq(own, other) || own == other,
            _ => self.tile_count() == other.tile_count() && self.tiles() == other.tiles(),
        }
    }
}

impl Eq for Pattern {}

impl From<Quadtree> for Pattern {
    fn from(tree: Quadtree) -> Self {
        Self { tiles: OnceLock::new(), tree: Some(tree.into()) }
    }
}

fn key_of(cell: IVec3) -> TileKey {
    [cell.z, cell.y.div_euclid(SIDE), cell.x.div_euclid(SIDE)]
}

fn corner_of(&[z, y, x]: &TileKey) -> IVec3 {
    IVec3::new(x * SIDE, y * SIDE, z)
}

/// The cells of a tile's row that are not dead.
fn occupied(tile: &Tile, row: usize) -> u64 {
    tile.iter().fold(0, |cells, plane| cells | plane[row])
}

fn state_at(tile: &Tile, row: usize, column: u32) -> State {
    let bits = tile.iter().rev().fold(0, |bits, plane| bits << 1 | plane[row] >> column & 1);
    if bits < 2 { bits as State } else { (bits >> 1) as State + 1 }
}

impl Pattern {
    /// The size of one bit plane of a tile.
    pub const TILE_BYTES: u64 = 8 * SIDE as u64;

    fn tiles(&self) -> &Tiles {
        self.tiles.get_or_init(|| {
            let mut tiles = Tiles::new();
            if let Some((nodes, root)) = self.tree.as_ref().map(|it| (it.nodes(), it.root())) {
                nodes.for_each_square(root, ROWS_LEVEL, &mut |at, node| {
                    tiles.insert([0, at.y, at.x], vec![nodes.rows(nodes.quarters(node))]);
                });
            }
            tiles
        })
    }

    fn tiles_mut(&mut self) -> &mut Tiles {
        self.tiles();
        self.tree = None;
        self.tiles.get_mut().expect("they have just been made")
    }

    /// The quadtree that the pattern is stored as, if it is. Such a pattern may be too large for tiles, or lie
    /// beyond the plane, if it was read for [HashLife alone](super::format::Reader::for_hashlife).
    pub fn stored_tree(&self) -> Option<&Arc<Quadtree>> {
        self.tree.as_ref()
    }

    /// Returns the live cells of a 2D pattern as a quadtree.
    pub fn to_tree(&self) -> Arc<Quadtree> {
        let squares = || self.tiles().iter().map(|(&[_, y, x], tile)| (IVec2::new(x, y), &tile[0]));
        self.tree.clone().unwrap_or_else(|| Quadtree::of_squares(squares()).into())
    }

    pub fn tile_count(&self) -> u64 {
        self.tree.as_ref().map_or_else(|| self.tiles().len() as u64, |it| it.summary.squares)
    }

    pub fn is_empty(&self) -> bool {
        self.tile_count() == 0
    }

    /// Sets bits of one plane in the 64 cells that begin at `first`.
    pub fn add_word(&mut self, first: IVec3, plane: u32, bits: u64) {
        let shifted = u128::from(bits) << first.x.rem_euclid(SIDE);
        for (part, offset) in [(shifted as u64, 0), ((shifted >> SIDE) as u64, SIDE)] {
            if part != 0 {
                let tile = self.tiles_mut().entry(key_of(first + IVec3::X * offset)).or_default();
                if tile.len() <= plane as usize {
                    tile.reserve_exact(plane as usize + 1 - tile.len());
                    tile.resize(plane as usize + 1, [0; SIDE as usize]);
                }
                tile[plane as usize][first.y.rem_euclid(SIDE) as usize] |= part;
            }
        }
    }

    /// Like [`Self::add_word`], for consecutive words. It is quicker where their tiles exist already.
    pub fn add_words(&mut self, first: IVec3, plane: u32, words: &[u64]) {
        let (key @ [z, y, left], row) = (key_of(first), first.y.rem_euclid(SIDE) as usize);
        let mut done = 0;
        if first.x % SIDE == 0 {
            for (&[.., x], tile) in
                self.tiles_mut().range_mut(key..[z, y, left + words.len() as i32])
            {
                let Some(rows) = tile.get_mut(plane as usize).filter(|_| x == left + done as i32)
                else {
                    break;
                };
                rows[row] |= words[done];
                done += 1;
            }
        }
        for (at, &bits) in (0..).step_by(SIDE as usize).zip(words).skip(done) {
            self.add_word(first + IVec3::X * at, plane, bits);
        }
    }

    /// Gives `state` to the dead cells among the 64 from `first` whose bit is set in `cells`.
    pub fn add_cells(&mut self, first: IVec3, cells: u64, state: State) {
        let mut planes = if state < 2 { u32::from(state) } else { u32::from(state - 1) << 1 };
        while planes != 0 {
            self.add_word(first, planes.trailing_zeros(), cells);
            planes &= planes - 1;
        }
    }

    /// The cells that are not dead, from `first` to the end of its word. Words begin at multiples of 64.
    pub fn word(&self, first: IVec3) -> u64 {
        let row = |tile| occupied(tile, first.y.rem_euclid(SIDE) as usize);
        self.tiles().get(&key_of(first)).map_or(0, row) >> first.x.rem_euclid(SIDE)
    }

    pub fn population(&self) -> u64 {
        if let Some(tree) = &self.tree {
            return tree.summary.population.try_into().unwrap_or(u64::MAX);
        }
        let rows = self
            .tiles()
            .values()
            .flat_map(|tile| (0..SIDE as usize).map(|row| occupied(tile, row)));
        rows.map(|cells| u64::from(cells.count_ones())).sum()
    }

    /// Counts the cells whose state differs between the two patterns.
    pub fn differences(&self, other: &Self) -> u64 {
        let in_tile = |key: &TileKey| {
            let [own, other] =
                [self, other].map(|it| it.tiles().get(key).map_or(&[][..], Vec::as_slice));
            let row = |tile: &[[u64; SIDE as usize]], plane: usize, y: usize| {
                tile.get(plane).map_or(0, |rows| rows[y])
            };
            let planes = 0..own.len().max(other.len());
            let differing = |y| {
                planes
                    .clone()
                    .fold(0, |cells, plane| cells | row(own, plane, y) ^ row(other, plane, y))
            };
            (0..SIDE as usize).map(|y| u64::from(differing(y).count_ones())).sum::<u64>()
        };
        let only_in_other = other.tiles().keys().filter(|key| !self.tiles().contains_key(*key));
        self.tiles().keys().chain(only_in_other).map(in_tile).sum()
    }

    /// The highest state of any cell.
    pub fn top_state(&self) -> State {
        if self.tree.is_some() || self.tiles().values().all(|tile| tile.len() == 1) {
            return State::from(!self.is_empty());
        }
        self.runs().map(|run| run.state).max().unwrap_or(0)
    }

    /// The smallest box that holds every cell.
    pub fn bounds(&self) -> Option<Region> {
        if let Some(tree) = &self.tree {
            return tree.summary.extent.map(|it| it.clamped(Region::overshot_plane()));
        }
        let of_tile = |(key, tile): (&TileKey, &Tile)| {
            let (mut columns, mut rows) = (0u64, 0u64);
            for row in 0..SIDE as usize {
                columns |= occupied(tile, row);
                rows |= u64::from(occupied(tile, row) != 0) << row;
            }
            let min = UVec3::new(columns.trailing_zeros(), rows.trailing_zeros(), 0);
            let end = UVec3::new(columns.ilog2(), rows.ilog2(), 0) + 1;
            Region::between(min.as_ivec3(), end.as_ivec3()).moved(corner_of(key))
        };
        self.tiles().iter().map(of_tile).reduce(|a, b| a.union(b))
    }

    /// Returns each non-zero word as its first cell, its plane and its bits.
    pub fn set_words(&self) -> impl Iterator<Item = (IVec3, u32, u64)> {
        let words = self.tiles().iter().flat_map(|(key, tile)| {
            let rows = (0..).zip(tile.as_flattened());
            rows.map(|(at, &bits)| {
                (corner_of(key) + IVec3::Y * (at % SIDE), (at / SIDE) as u32, bits)
            })
        });
        words.filter(|word| word.2 != 0)
    }

    pub fn moved(&self, by: IVec3) -> Self {
        let mut moved = Self::default();
        self.set_words().for_each(|(first, plane, bits)| moved.add_word(first + by, plane, bits));
        moved
    }

    pub fn into_moved(self, by: IVec3) -> Self {
        if by == IVec3::ZERO { self } else { self.moved(by) }
    }

    /// Returns the pattern moved so that its bounding box is centred on the origin.
    pub fn centred(&self) -> Self {
        self.bounds()
            .map_or_else(Self::default, |it| self.moved(Region::centred(it.size).min - it.min))
    }

    /// Adds the cells of `other`, which must not overlap this pattern's.
    pub fn add(&mut self, other: &Self) {
        other.set_words().for_each(|(first, plane, bits)| self.add_word(first, plane, bits));
    }

    /// The cells inside a box, and those outside it.
    pub fn split(&self, region: Region) -> (Self, Self) {
        let (mut inside, mut outside) = (Self::default(), Self::default());
        for (first, plane, bits) in self.set_words() {
            let word = Region { min: first, size: TILE_SIZE.with_y(1) };
            let mask = |part: Region| u64::MAX >> (64 - part.size.x) << (part.min.x - first.x);
            let mask = word.intersection(region).map_or(0, mask);
            inside.add_word(first, plane, bits & mask);
            outside.add_word(first, plane, bits & !mask);
        }
        (inside, outside)
    }

    /// Boxes, each one slice deep and at most `side` cells a side, that together hold every cell.
    pub fn patches(&self, side: u32) -> impl Iterator<Item = Region> {
        let tiles = side as i32 / SIDE;
        let mut patches = BTreeMap::<TileKey, Region>::new();
        let mut add = |key @ [z, y, x]: TileKey| {
            let tile = Region { min: corner_of(&key), size: TILE_SIZE };
            let patch =
                patches.entry([z, y.div_euclid(tiles), x.div_euclid(tiles)]).or_insert(tile);
            *patch = patch.union(tile);
        };
        match &self.tree {
            Some(tree) => tree
                .nodes()
                .for_each_square(tree.root(), ROWS_LEVEL, &mut |at, _| add([0, at.y, at.x])),
            None => self.tiles().keys().copied().for_each(add),
        }
        patches.into_values()
    }

    /// Returns one of the [`Self::patches`] as dense rows of words, plane after plane.
    pub fn words(&self, patch: Region, planes: u32) -> Vec<u64> {
        let (across, height) = (patch.size.x as usize / SIDE as usize, patch.size.y as usize);
        let mut words = vec![0; across * height * planes as usize];
        for piece in patch.pieces(TILE_SIZE) {
            let Some(tile) = self.tiles().get(&key_of(piece.min)) else { continue };
            let at = (piece.min - patch.min).as_uvec3();
            for (plane, rows) in tile.iter().enumerate().take(planes as usize) {
                for (row, &bits) in rows.iter().enumerate() {
                    let row = plane * height + at.y as usize + row;
                    words[row * across + at.x as usize / SIDE as usize] = bits;
                }
            }
        }
        words
    }

    /// Every cell that is not dead, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = (IVec3, State)> {
        let of_run = |run: CellRun| {
            (0..run.length as i32).map(move |x| (run.first + IVec3::X * x, run.state))
        };
        self.runs().flat_map(of_run)
    }

    /// The cells in reading order, as runs of one state. Adjacent runs may have the same state.
    pub fn runs(&self) -> impl Iterator<Item = CellRun> {
        self.shelves()
            .into_iter()
            .flat_map(|shelf| (0..Shelf::ROWS).flat_map(move |row| shelf.runs(row)))
    }

    /// The shelves in reading order.
    pub fn shelves(&self) -> Vec<Shelf<'_>> {
        let tiles = Vec::from_iter(self.tiles());
        tiles.chunk_by(|a, b| a.0[..2] == b.0[..2]).map(|it| Shelf(it.into())).collect()
    }
}

/// The tiles that share their y and z.
#[derive(Clone)]
pub struct Shelf<'a>(Arc<[(&'a TileKey, &'a Tile)]>);

impl<'a> Shelf<'a> {
    pub const ROWS: usize = SIDE as usize;

    /// The first cell of a row of the first tile.
    pub fn start_of(&self, row: usize) -> IVec3 {
        corner_of(self.0[0].0) + IVec3::Y * row as i32
    }

    /// The cells of a row that are not dead: the x of each word, and its bits.
    pub fn words(&self, row: usize) -> impl Iterator<Item = (i32, u64)> {
        self.0.iter().map(move |(key, tile)| (corner_of(key).x, occupied(tile, row)))
    }

    pub fn runs(&self, row: usize) -> impl Iterator<Item = CellRun> + use<'a> {
        let tiles = self.0.clone();
        (0..tiles.len()).flat_map(move |at| row_runs(corner_of(tiles[at].0), tiles[at].1, row))
    }
}

/// Neighbouring cells of one row in one state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellRun {
    pub first: IVec3,
    pub length: u32,
    pub state: State,
}

fn row_runs(corner: IVec3, tile: &Tile, row: usize) -> impl Iterator<Item = CellRun> {
    let mut left = occupied(tile, row);
    std::iter::from_fn(move || {
        let column = (left != 0).then(|| left.trailing_zeros())?;
        let like_first = |plane: u64| if plane >> column & 1 == 1 { plane } else { !plane };
        let alike = tile.iter().fold(left, |alike, plane| alike & like_first(plane[row]));
        let length = (alike >> column).trailing_ones();
        left &= u64::MAX.checked_shl(column + length).unwrap_or(0);
        let first = corner + IVec3::new(column as i32, row as i32, 0);
        Some(CellRun { first, length, state: state_at(tile, row, column) })
    })
}

/// Builds a pattern from the positions of its live cells.
impl FromIterator<IVec3> for Pattern {
    fn from_iter<Cells: IntoIterator<Item = IVec3>>(cells: Cells) -> Self {
        let mut pattern = Self::default();
        cells.into_iter().for_each(|cell| pattern.add_cells(cell, 1, 1));
        pattern
    }
}

/// The first few cells, each with its state.
impl std::fmt::Debug for Pattern {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let cells = self.cells().take(50).map(|(cell, state)| (cell.to_array(), state));
        f.debug_map().entries(cells).finish()
    }
}
