//! Coloured cubes on the CPU, and what holds those of a stack together.

use glam::{IVec2, IVec3, UVec3};

use crate::pattern::Region;
use crate::rule::Rule;
use crate::view::Rgb;

/// In a model's own axes, which are right-handed with z up. A world's y runs the other way.
pub struct Solid {
    room: Region,
    /// For each cell of that: 0, or 1 more than the index of its colour.
    cells: Vec<u8>,
    pub colours: Vec<Rgb>,
    pub count: u64,
    bounds: Option<Region>,
    /// The offsets to a cell's neighbours, if it is joined to those in the layer below.
    parents: Vec<IVec2>,
}

fn mirrored(cell: IVec3) -> IVec3 {
    cell.with_y(-1 - cell.y)
}

impl Solid {
    /// With room for cubes in that part of a volume, and for a plate under them.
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

    /// Takes a cell of the volume.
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

    /// The corner of the box round the cubes, which is a file's origin.
    pub fn corner(&self) -> IVec3 {
        self.bounds.map_or(IVec3::ZERO, |it| it.min)
    }

    pub fn size(&self) -> UVec3 {
        self.bounds.map_or(UVec3::ZERO, |it| it.size)
    }

    /// Each with the index of its colour, from the bottom up.
    pub fn cubes(&self) -> impl Iterator<Item = (IVec3, u8)> {
        let Region { min, size } = self.room;
        self.cells.iter().zip(0..).filter_map(move |(stored, index): (_, u32)| {
            let colour = stored.checked_sub(1)?;
            let at = UVec3::new(index % size.x, index / size.x % size.y, index / (size.x * size.y));
            Some((min + at.as_ivec3(), colour))
        })
    }

    /// The cubes that one is joined to, if it does not stand on another.
    pub fn parents_of(&self, cell: IVec3) -> impl Iterator<Item = IVec3> {
        let hangs = !self.parents.is_empty() && self.colour_at(cell - IVec3::Z).is_none();
        let places = self.parents.iter().filter(move |_| hangs).map(move |it| cell + it.extend(-1));
        places.filter(|&parent| self.colour_at(parent).is_some())
    }

    /// Stands a stack on a plate, and joins its cubes to their parents. It returns how many have none.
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
