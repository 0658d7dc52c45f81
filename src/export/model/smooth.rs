//! The smooth surface round a grid of cubes. `shaders/view/field.wgsl` draws the same one.

use glam::{IVec3, UVec3, Vec3};

use super::CubeGrid;
use crate::pattern::Region;
use crate::platform::Yielder;

/// The surface is where the cubes, blurred by a quadratic B-spline, have this density.
const LEVEL: f32 = 0.22;
/// The surface is meshed on cells that are this many times smaller.
pub const FINENESS: u32 = 2;

/// The 27 cells round one, from the lowest corner with x fastest.
fn around(cell: IVec3) -> impl Iterator<Item = IVec3> {
    (0..27).map(move |it| cell + IVec3::new(it % 3, it / 3 % 3, it / 9) - 1)
}

/// Returns the density at a point, less the level, and its gradient.
fn field(grid: &CubeGrid, point: Vec3) -> (f32, Vec3) {
    let (cell, t) = (point.floor().as_ivec3(), point.fract_gl());
    let weights = [0.5 * (1.0 - t).powf(2.0), 0.75 - (t - 0.5) * (t - 0.5), 0.5 * t * t];
    let slopes = [t - 1.0, 1.0 - 2.0 * t, t];
    around(cell).filter(|&it| grid.is_solid(it)).fold(
        (-LEVEL, Vec3::ZERO),
        |(value, gradient), solid| {
            let [x, y, z] = (solid - cell + 1).to_array().map(|it| it as usize);
            let [own, slope] = [weights, slopes].map(|it| Vec3::new(it[x].x, it[y].y, it[z].z));
            let others = Vec3::new(own.y * own.z, own.x * own.z, own.x * own.y);
            (value + own.element_product(), gradient + slope * others)
        },
    )
}

/// Returns the small cells whose centres are inside the surface, each in the colour of the nearest cube.
pub async fn refined(grid: &CubeGrid) -> CubeGrid {
    let (room, scale) =
        (Region { min: grid.corner(), size: grid.size() }.grown(UVec3::ONE), FINENESS as i32);
    let mut fine = CubeGrid::within(
        Region { min: room.min * scale, size: room.size * FINENESS },
        grid.colours.clone(),
    );
    let mut yielder = Yielder::default();
    for row in room.pieces(UVec3::new(room.size.x, 1, 1)) {
        for cell in row.pieces(UVec3::ONE).map(|it| it.min) {
            let count = around(cell).filter(|&it| grid.is_solid(it)).count();
            let parts =
                Region { min: cell * scale, size: UVec3::splat(FINENESS) }.pieces(UVec3::ONE);
            for part in parts.map(|it| it.min).take_while(|_| count > 0) {
                let centre = (part.as_vec3() + 0.5) / scale as f32;
                let nearest = || {
                    let distance =
                        |it: &IVec3| centre.distance_squared(it.as_vec3() + 0.5).to_bits();
                    grid.colour_at(
                        around(cell).filter(|&it| grid.is_solid(it)).min_by_key(distance)?,
                    )
                };
                if count == 27 || field(grid, centre).0 > 0.0 {
                    fine.set(part, grid.colour_at(cell).or_else(nearest).unwrap_or(0));
                }
            }
        }
        yielder.tick().await;
    }
    fine
}

/// Moves a corner of the small cells on to the surface. It stays nearer than any other corner, so no faces cross.
pub fn on_surface(grid: &CubeGrid, corner: IVec3) -> Vec3 {
    let (start, reach) = (corner.as_vec3() / FINENESS as f32, Vec3::splat(0.45 / FINENESS as f32));
    (0..3).fold(start, |point, _| {
        let (value, gradient) = field(grid, point);
        (point - gradient * value / gradient.length_squared().max(0.02))
            .clamp(start - reach, start + reach)
    })
}
