//! Coloured cubes on the CPU, and the supports that make a stack printable.

use std::collections::VecDeque;

use glam::{IVec3, UVec3};

use crate::pattern::Region;
use crate::platform::Yielder;
use crate::view::Rgb;

/// A cell under a cube that would hang. It has that cube's colour, and the mesh cuts it to a slope.
const RAMP: u8 = u8::MAX;

/// A grid of cubes in model coordinates, which are right-handed with z up. A world's y axis points the other way.
pub struct CubeGrid {
    room: Region,
    /// For each cell of `room`: 0 if it is empty, [`RAMP`], or else its colour index plus 1.
    cells: Vec<u8>,
    pub colours: Vec<Rgb>,
    pub count: u64,
    bounds: Option<Region>,
    pub has_supports: bool,
}

fn mirrored(cell: IVec3) -> IVec3 {
    cell.with_y(-1 - cell.y)
}

impl CubeGrid {
    /// Creates a grid with room for the cubes within `bounds`, in world coordinates, and for a plate under them.
    pub fn empty(bounds: Region, colours: Vec<Rgb>) -> Self {
        let min = bounds.min.with_y(-bounds.end().y) - IVec3::Z;
        Self::within(Region { min, size: bounds.size + UVec3::Z }, colours)
    }

    pub fn within(room: Region, colours: Vec<Rgb>) -> Self {
        let cells = vec![0; room.volume() as usize];
        Self { room, cells, colours, count: 0, bounds: None, has_supports: false }
    }

    fn index(&self, cell: IVec3) -> Option<usize> {
        let (at, size) = ((cell - self.room.min).as_uvec3(), self.room.size);
        at.cmplt(size).all().then(|| ((at.z * size.y + at.y) * size.x + at.x) as usize)
    }

    /// Adds a cube, given in world coordinates.
    pub fn add(&mut self, cell: IVec3, colour: u8) {
        self.set(mirrored(cell), colour);
    }

    pub fn set(&mut self, cell: IVec3, colour: u8) {
        let Some(index) = self.index(cell) else { return };
        self.cells[index] = colour + 1;
        self.count += 1;
        self.bounds = Some(Region::cell(cell).union(self.bounds.unwrap_or(Region::cell(cell))));
    }

    pub fn colour_at(&self, cell: IVec3) -> Option<u8> {
        match self.cells[self.index(cell)?] {
            RAMP => self.colour_at(cell + IVec3::Z),
            stored => stored.checked_sub(1),
        }
    }

    pub fn is_solid(&self, cell: IVec3) -> bool {
        self.index(cell).is_some_and(|it| self.cells[it] != 0)
    }

    pub fn is_ramp(&self, cell: IVec3) -> bool {
        self.index(cell).is_some_and(|it| self.cells[it] == RAMP)
    }

    pub fn is_cube(&self, cell: IVec3) -> bool {
        self.is_solid(cell) && !self.is_ramp(cell)
    }

    /// The lowest corner of the cubes' bounding box, which becomes the file's origin.
    pub fn corner(&self) -> IVec3 {
        self.bounds.map_or(IVec3::ZERO, |it| it.min)
    }

    pub fn size(&self) -> UVec3 {
        self.bounds.map_or(UVec3::ZERO, |it| it.size)
    }

    /// Returns each cube and ramp with its colour index, from the bottom up.
    pub fn cubes(&self) -> impl Iterator<Item = (IVec3, u8)> {
        let Region { min, size } = self.room;
        self.cells.iter().zip(0..).filter_map(move |(stored, index): (_, u32)| {
            stored.checked_sub(1)?;
            let at = UVec3::new(index % size.x, index / size.x % size.y, index / (size.x * size.y));
            Some((min + at.as_ivec3(), self.colour_at(min + at.as_ivec3())?))
        })
    }

    /// Fills every hollow that is closed on all sides, which a slicer would count as a part of its own.
    pub async fn fill_cavities(&mut self) {
        const OUTSIDE: u8 = RAMP - 1;
        let (room, mut yielder) = (self.room, Yielder::default());
        let walls = IVec3::AXES.into_iter().flat_map(|axis| {
            let near = Region::between(room.min, room.end() - axis * (room.size.as_ivec3() - 1));
            [near, near.moved(axis * (room.size.as_ivec3() - 1))]
        });
        let mut pending =
            VecDeque::from_iter(walls.flat_map(|it| it.pieces(UVec3::ONE)).map(|it| it.min));
        let mut steps = 0u64;
        while let Some(cell) = pending.pop_front() {
            if let Some(index) = self.index(cell).filter(|&it| self.cells[it] == 0) {
                self.cells[index] = OUTSIDE;
                pending.extend(IVec3::AXES.into_iter().flat_map(|it| [cell - it, cell + it]));
            }
            steps += 1;
            if steps.is_multiple_of(1 << 16) {
                yielder.tick().await;
            }
        }
        for cell in &mut self.cells {
            *cell = match *cell {
                OUTSIDE => 0,
                other => other.max(1),
            };
        }
    }

    /// Puts a plate under a stack, and a ramp under each cube that would hang. A cube with none beside the cell under it
    /// gets a pillar instead. Returns the number of those.
    pub fn support(&mut self) -> u64 {
        let (corner, size) = (self.corner(), self.size());
        let colour = self.cubes().next().map_or(0, |(_, colour)| colour);
        let plate = Region { min: corner - IVec3::Z, size: size.with_z(1) };
        plate.pieces(UVec3::ONE).for_each(|cell| self.set(cell.min, colour));
        let hanging = Vec::from_iter(
            self.cubes().filter(|it| it.0.z > corner.z && !self.is_solid(it.0 - IVec3::Z)),
        );
        let mut pillars = 0;
        for (cube, colour) in hanging {
            let mut under = cube - IVec3::Z;
            let has_wall = |grid: &Self, cell| {
                Region::cell(cell)
                    .grown(UVec3::new(1, 1, 0))
                    .pieces(UVec3::ONE)
                    .any(|it| grid.is_cube(it.min))
            };
            pillars += u64::from(!has_wall(self, under));
            while !has_wall(self, under) {
                self.set(under, colour);
                under.z -= 1;
            }
            if let Some(index) = self.index(under).filter(|_| !self.is_solid(under)) {
                self.cells[index] = RAMP;
            }
        }
        self.has_supports = true;
        pillars
    }
}
