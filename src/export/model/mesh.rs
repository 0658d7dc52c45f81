//! The surface of a grid of cubes: the faces that no other cube covers, and the ramps that join cubes.

use glam::{IVec3, Vec3};

use super::CubeGrid;
use crate::platform::Yielder;

/// A quad whose corners go anticlockwise, as seen from outside.
pub struct Face {
    pub corners: [Vec3; 4],
    pub colour: u8,
}

/// Stores only the number of faces. They are generated again for writing, which saves memory.
pub struct Mesh<'a> {
    pub grid: &'a CubeGrid,
    pub faces: u64,
}

/// Returns the outward normal and the corners of each side of a unit cube.
fn sides() -> impl Iterator<Item = (IVec3, [IVec3; 4])> {
    (0..3).flat_map(|axis| {
        let [out, u, v] = [0, 1, 2].map(|turn| IVec3::AXES[(axis + turn) % 3]);
        [(out, [out, out + u, out + u + v, out + v]), (-out, [IVec3::ZERO, v, u + v, u])]
    })
}

impl<'a> Mesh<'a> {
    pub async fn of(grid: &'a CubeGrid) -> Self {
        let (mut mesh, mut yielder) = (Self { grid, faces: 0 }, Yielder::default());
        for (index, cube) in grid.cubes().enumerate() {
            mesh.faces += mesh.faces_of(cube).count() as u64;
            if index % 4096 == 0 {
                yielder.tick().await;
            }
        }
        mesh
    }

    pub fn faces(&self) -> impl Iterator<Item = Face> {
        self.grid.cubes().flat_map(|cube| self.faces_of(cube))
    }

    fn faces_of(&self, (cell, colour): (IVec3, u8)) -> impl Iterator<Item = Face> + use<'a> {
        let grid = self.grid;
        let bare = sides().filter(move |&(out, _)| grid.colour_at(cell + out).is_none());
        let own = bare.map(move |(_, corners)| corners.map(|corner| cell + corner));
        // A ramp is a sheared cube from the base of a parent to the base of its child. It is a closed shape of its own,
        // which a slicer merges with the cubes that it overlaps.
        let ramps = grid.parents_of(cell).flat_map(move |parent| {
            let leaning =
                move |corner: IVec3| corner.with_z(0) + if corner.z == 0 { parent } else { cell };
            sides().map(move |(_, corners)| corners.map(leaning))
        });
        own.chain(ramps).map(move |corners| Face {
            corners: corners.map(|it| (it - grid.corner()).as_vec3()),
            colour,
        })
    }
}
