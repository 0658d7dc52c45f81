//! The surface of a grid of cubes, as a closed manifold: each edge has two triangles, and each corner one fan of them.
//!
//! Cubes that touch only along an edge or at a corner would break that. So each cube counts as grown a little, which
//! joins them by a thin neck. A face then has a border of strips and small squares, and each corner of the grid becomes
//! eight points. Those are drawn back into one wherever the surface was a manifold anyway, and so most strips vanish.

use glam::{IVec2, IVec3, Vec3};

use super::{CubeGrid, smooth};
use crate::platform::Yielder;

/// Half a neck's width, in cells. With supports, necks have to carry weight.
const NECK: f32 = 1.0 / 64.0;
const LOADED_NECK: f32 = 1.0 / 8.0;
/// How far a ramp's free corner moves towards its wall, and up. That is a little short of a plane slope, whose side
/// would have a triangle with no area.
const RAMP_SHIFT: Vec3 = Vec3::new(0.46, 0.46, 0.5);

/// Its corners go anticlockwise, as seen from outside.
pub struct Triangle {
    pub corners: [Vec3; 3],
    pub colour: u8,
}

/// Stores only the number of triangles. They are generated again for writing, which saves memory.
pub struct Mesh<'a> {
    pub grid: &'a CubeGrid,
    /// The cubes that `grid` is the smooth form of, if it is.
    smoothed: Option<&'a CubeGrid>,
    pub count: u64,
    bounds: [Vec3; 2],
    scale: f32,
}

/// The eight cells that meet at a corner of the grid. Bits 0, 1 and 2 of an index are its side in x, y and z.
fn cells_at(corner: IVec3) -> [IVec3; 8] {
    [0, 1, 2, 3, 4, 5, 6, 7].map(|it| corner + IVec3::new(it & 1, it >> 1 & 1, it >> 2) - 1)
}

/// Whether a set of the eight cells at a corner hangs together by faces.
fn is_connected(cells: u8) -> bool {
    let spread = |it: u8| {
        it | (it & 0x55) << 1
            | (it & 0xaa) >> 1
            | (it & 0x33) << 2
            | (it & 0xcc) >> 2
            | it.rotate_left(4)
    };
    (0..7).fold(cells & cells.wrapping_neg(), |reached, _| spread(reached) & cells) == cells
}

impl<'a> Mesh<'a> {
    /// Returns `None` if there would be more than `most` triangles.
    pub async fn of(grid: &'a CubeGrid, smoothed: Option<&'a CubeGrid>, most: u64) -> Option<Self> {
        let (mut mesh, mut yielder) = (
            Self { grid, smoothed, count: 0, bounds: [Vec3::MAX, Vec3::MIN], scale: 1.0 },
            Yielder::default(),
        );
        for (index, (cell, _)) in grid.cubes().enumerate() {
            for corners in mesh.triangles_of(cell) {
                mesh.bounds = corners
                    .iter()
                    .fold(mesh.bounds, |[low, high], &it| [low.min(it), high.max(it)]);
                mesh.count += 1;
            }
            if mesh.count > most {
                return None;
            } else if index % 4096 == 0 {
                yielder.tick().await;
            }
        }
        Some(mesh)
    }

    pub fn set_longest_side(&mut self, length: f32) {
        self.scale = length / (self.bounds[1] - self.bounds[0]).max_element();
    }

    pub fn size(&self) -> Vec3 {
        (self.bounds[1] - self.bounds[0]) * self.scale
    }

    /// The triangles, which lie between the origin and [`Self::size`].
    pub fn triangles(&self) -> impl Iterator<Item = Triangle> {
        self.grid.cubes().flat_map(move |(cell, colour)| {
            let placed = move |corners: [Vec3; 3]| Triangle {
                corners: corners.map(|it| (it - self.bounds[0]) * self.scale),
                colour,
            };
            self.triangles_of(cell).into_iter().map(placed)
        })
    }

    /// Returns where a corner of the grid lies, and half the width of its neck, which is 0 if it needs none.
    fn corner(&self, corner: IVec3) -> (Vec3, f32) {
        let (grid, cells) = (self.grid, cells_at(corner));
        let solid = (0..).zip(cells).map(|(bit, it)| u8::from(grid.is_solid(it)) << bit).sum();
        let neck = if is_connected(solid) && is_connected(!solid) { 0.0 } else { NECK };
        let is_held = |corner| cells_at(corner).into_iter().any(|it| grid.is_cube(it));
        match self.smoothed {
            Some(cubes) => (smooth::on_surface(cubes, corner), neck / 2.0),
            None if !grid.has_supports => (corner.as_vec3(), neck),
            None if is_held(corner) => (corner.as_vec3(), neck * LOADED_NECK / NECK),
            None => {
                // Only ramps meet here. The corner moves towards the nearest of their corners that a cube holds.
                let ways = cells.into_iter().filter(|&it| grid.is_ramp(it)).flat_map(|ramp| {
                    let far = (2 * (ramp - corner) + 1).with_z(0);
                    [far.with_x(0), far.with_y(0), far]
                });
                let ways = Vec::from_iter(ways.filter(|&it| is_held(corner + it)));
                let nearest = ways.iter().map(|it| it.length_squared()).min();
                let way: IVec3 =
                    ways.into_iter().filter(|it| Some(it.length_squared()) == nearest).sum();
                (corner.as_vec3() + way.signum().with_z(1).as_vec3() * RAMP_SHIFT, neck)
            }
        }
    }

    fn triangles_of(&self, cell: IVec3) -> Vec<[Vec3; 3]> {
        let mut triangles = Vec::new();
        for axis in 0..3 {
            let [out, u, v] = [0, 1, 2].map(|turn| IVec3::AXES[(axis + turn) % 3]);
            for axes in [[out, u, v], [-out, v, u]]
                .into_iter()
                .filter(|it| !self.grid.is_solid(cell + it[0]))
            {
                self.add_face(cell, axes, &mut triangles);
            }
        }
        triangles
    }

    /// Adds the face of a cube that looks `out`, with the parts of its border that no other cube covers or owns.
    fn add_face(&self, cell: IVec3, [out, u, v]: [IVec3; 3], triangles: &mut Vec<[Vec3; 3]>) {
        let (grid, first) = (self.grid, cell + out.max(IVec3::ZERO));
        let corners = [0, 1].map(|i| [0, 1].map(|j| self.corner(first + u * i + v * j)));
        let has_border = corners.as_flattened().iter().any(|it| it.1 > 0.0);
        // No neck sticks out of the model's box, so that its underside is flat.
        let room = if self.smoothed.is_some() {
            [Vec3::MIN, Vec3::MAX]
        } else {
            [grid.corner(), grid.corner() + grid.size().as_ivec3()].map(|it| it.as_vec3())
        };
        // The face with its border has four points across and four down, two at each corner of the grid.
        let point = |at: IVec2| {
            let ((place, neck), side) =
                (corners[at.x as usize / 2][at.y as usize / 2], at % 2 * 2 - 1);
            (place + neck * (out + u * side.x + v * side.y).as_vec3()).clamp(room[0], room[1])
        };
        for part in
            (0..9).map(|it| IVec2::new(it % 3, it / 3)).filter(|&it| has_border || it == IVec2::ONE)
        {
            let (across, down) = (u * (part.x - 1), v * (part.y - 1));
            let sharing = [cell, cell + across, cell + down, cell + across + down];
            let owner =
                sharing.into_iter().filter(|&it| grid.is_solid(it)).min_by_key(|it| it.to_array());
            if owner == Some(cell) && !sharing.iter().any(|&it| grid.is_solid(it + out)) {
                let [a, b, c, d] =
                    [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y].map(|it| point(part + it));
                triangles.extend(
                    [[a, b, c], [a, c, d]]
                        .into_iter()
                        .filter(|[a, b, c]| a != b && b != c && c != a),
                );
            }
        }
    }
}
