//! Coloured cubes on the CPU, and the supports that make a stack printable.

use glam::{IVec2, IVec3, UVec3};

use crate::pattern::Region;
use crate::rule::Rule;
use crate::view::Rgb;

/// A grid of cubes in model coordinates, which are right-handed with z up. A world's y axis points the other way.
pub struct CubeGrid {
    room: Region,
    /// For each cell of `room`: 0 if it is empty, or else its colour index plus 1.
    cells: Vec<u8>,
    pub colours: Vec<Rgb>,
    pub count: u64,
    bounds: Option<Region>,
    /// The offsets to the neighbours in the layer below that a cube may be joined to. Empty without supports.
    parents: Vec<IVec2>,
}

fn mirrored(cell: IVec3) -> IVec3 {
    cell.with_y(-1 - cell.y)
}

impl CubeGrid {
    /// Creates a grid with room for the cubes within `bounds`, in world coordinates, and for a plate under them.
    pub fn empty(bounds: Region, colours: Vec<Rgb>) -> Self {
        let min = bounds.min.with_y(-bounds.end().y) - IVec3::Z;
        let room = Region { min, size: bounds.size + UVec3::Z };
        let cells = vec![0; room.volume() as usize];
        Self { room, cells, colours, count: 0, bounds: None, parents: Vec::new() }
    }

    fn index(&self, cell: IVec3) -> Option<usize> {
        let (at, size) = ((cell - self.room.min).as_uvec3(), self.room.size);
        at.cmplt(size).all().then(|| ((at.z * size.y + at.y) * size.x + at.x) as usize)
    }

    /// Adds a cube, given in world coordinates.
    pub fn add(&mut self, cell: IVec3, colour: u8) {
        self.set(mirrored(cell), colour);
    }

    fn set(&mut self, cell: IVec3, colour: u8) {
        let Some(index) = self.index(cell) else { return };
        self.cells[index] = colour + 1;
        self.count += 1;
        self.bounds = Some(Region::cell(cell).union(self.bounds.unwrap_or(Region::cell(cell))));
    }

    pub fn colour_at(&self, cell: IVec3) -> Option<u8> {
        self.cells[self.index(cell)?].checked_sub(1)
    }

    /// The lowest corner of the cubes' bounding box, which becomes the file's origin.
    pub fn corner(&self) -> IVec3 {
        self.bounds.map_or(IVec3::ZERO, |it| it.min)
    }

    pub fn size(&self) -> UVec3 {
        self.bounds.map_or(UVec3::ZERO, |it| it.size)
    }

    /// Returns each cube with its colour index, from the bottom up.
    pub fn cubes(&self) -> impl Iterator<Item = (IVec3, u8)> {
        let Region { min, size } = self.room;
        self.cells.iter().zip(0..).filter_map(move |(stored, index): (_, u32)| {
            let colour = stored.checked_sub(1)?;
            let at = UVec3::new(index % size.x, index / size.x % size.y, index / (size.x * size.y));
            Some((min + at.as_ivec3(), colour))
        })
    }

    /// Returns the cubes that ramps join `cell` to. There are none if it stands directly on another cube.
    pub fn parents_of(&self, cell: IVec3) -> impl Iterator<Item = IVec3> {
        let hangs = !self.parents.is_empty() && self.colour_at(cell - IVec3::Z).is_none();
        let places = self.parents.iter().filter(move |_| hangs).map(move |it| cell + it.extend(-1));
        places.filter(|&parent| self.colour_at(parent).is_some())
    }

    /// Puts a plate under a stack, and joins each cube to its parents. Returns the number of cubes left unsupported.
    pub fn support(&mut self, rule: &Rule) -> u64 {
        let (corner, size) = (self.corner(), self.size());
        let colour = self.cubes().next().map_or(0, |(_, colour)| colour);
        let plate = Region { min: corner - IVec3::Z, size: size.with_z(1) };
        plate.pieces(UVec3::ONE).for_each(|cell| self.set(cell.min, colour));
        self.parents = rule.neighbourhood().offsets().map(|it| IVec2::new(it.x, -it.y)).collect();
        let is_loose = |&(cell, _): &(IVec3, u8)| {
            cell.z > corner.z
                && self.colour_at(cell - IVec3::Z).is_none()
                && self.parents_of(cell).next().is_none()
        };
        self.cubes().filter(is_loose).count() as u64
    }
}
