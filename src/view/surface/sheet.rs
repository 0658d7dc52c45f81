//! The shape of a sheet of cells, and the mesh that draws and picks it.
//!
//! Plane, globe and doughnut are all surfaces of revolution: each row of cells is a ring, and the
//! rings follow a meridian. Blending the rings' lengths and angles, and not their points, makes a
//! morph in which the sheet curls without stretching.
//!
//! Everything is computed in `f64` relative to the point in focus, with x to the right, y down and z
//! towards the eye. The unit of length is a cell's width on the flat sheet.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::{BVec2, DVec2, DVec3, Vec2, Vec3};

use super::Lattice;
use super::bottle::Bottle;
use crate::view::Viewport;

/// The number of vertices across and down a bent sheet.
const MESH: [usize; 2] = [161, 161];

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Vertex {
    clip: [f32; 4],
    /// The position in cells, relative to the corner of the cell in focus.
    place: Vec2,
    normal: Vec3,
    to_eye: Vec3,
    /// Ambient occlusion: the fraction of the sky that is visible.
    openness: f32,
}

impl Vertex {
    /// The cosine between the normal and the direction to the eye.
    pub fn facing(&self) -> f32 {
        self.normal.dot(self.to_eye.normalize())
    }
}

/// How far the sheet has morphed into each bent shape. The sum is at most 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bend {
    pub sphere: f64,
    pub torus: f64,
}

impl Bend {
    pub fn total(self) -> f64 {
        self.sphere + self.torus
    }

    pub fn mix(self, flat: f64, sphere: f64, torus: f64) -> f64 {
        flat * (1.0 - self.total()) + sphere * self.sphere + torus * self.torus
    }
}

/// A sheet as the camera sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sheet {
    pub world: DVec2,
    pub wraps: bool,
    /// Whether the sheet is flat and unbounded, so that `world` is only a window on it.
    pub endless: bool,
    /// The axes along which the world has ends, even if the sheet is `endless`.
    pub has_sides: BVec2,
    /// Whether the sheet is a flat torus that is tiled in every direction.
    pub repeats: bool,
    pub lattice: Lattice,
    /// The point in focus, in cells from the world's corner.
    pub focus: DVec2,
    pub bend: Bend,
    /// How far round the doughnut's tube the focus is from its outer rim, in radians.
    pub tilt: f64,
    /// The distance from the eye to the focus.
    pub distance: f64,
    /// The offset from the focus to the point that the eye looks at, which centres the doughnut or the bottle.
    pub aim: DVec3,
    /// The Klein bottle that the sheet bends into instead of a doughnut, if it has Klein edges.
    pub bottle: Option<Bottle>,
}

/// One row of cells.
struct Parallel {
    /// The distance along the meridian from the focus, and the angle turned over that distance.
    along: f64,
    turn: f64,
    cell_width: f64,
}

/// The end of an arc that leaves the origin along x and turns towards y.
pub(super) fn arc(length: f64, angle: f64) -> DVec2 {
    if angle.abs() < 1e-12 {
        return DVec2::new(length, 0.0);
    }
    DVec2::new(angle.sin(), 2.0 * (angle / 2.0).sin().powi(2)) * (length / angle)
}

impl Sheet {
    pub fn is_bent(&self) -> bool {
        self.bend.total() > 0.0
    }

    /// The radius of the globe, which is also the doughnut's major radius.
    pub fn radius(&self) -> f64 {
        self.world.x / TAU
    }

    fn height(&self) -> f64 {
        self.world.y * self.lattice.row_height()
    }

    /// The doughnut's minor radius. It keeps cells square, within limits that still look like a doughnut.
    pub fn tube_radius(&self) -> f64 {
        self.radius() * (self.height() / self.height().hypot(self.world.x)).clamp(0.15, 0.46)
    }

    /// Mercator's spacing keeps cells square. It is stretched a little to reach the poles.
    fn latitude(&self, y: f64) -> f64 {
        let reach = PI * (self.height() / self.world.x).min(1.0);
        let from_equator = 2.0 * y / self.world.y - 1.0;
        FRAC_PI_2 * (reach * from_equator).sinh().atan() / reach.sinh().atan()
    }

    /// The angle round the tube at `down` cells from the focus. Rows crowd where rings are short.
    pub fn tube_angle(&self, down: f64) -> f64 {
        let (major, minor) = (self.radius(), self.tube_radius());
        let crowding = ((major + minor) / (major - minor)).sqrt();
        let even = ((self.tilt / 2.0).tan() / crowding).atan() + PI * down / self.world.y;
        2.0 * (crowding * even.sin()).atan2(even.cos())
    }

    fn ring(&self, down: f64) -> Parallel {
        let latitude = self.latitude(self.focus.y + down);
        let on_globe = latitude - self.latitude(self.focus.y);
        let round_tube = self.tube_angle(down) - self.tilt;
        let tube_width = 1.0 + self.tube_angle(down).cos() * self.tube_radius() / self.radius();
        Parallel {
            along: self.bend.mix(
                down * self.lattice.row_height(),
                on_globe * self.radius(),
                round_tube * self.tube_radius(),
            ),
            turn: self.bend.mix(0.0, on_globe, round_tube),
            cell_width: self.bend.mix(1.0, latitude.cos(), tube_width),
        }
    }

    /// The bottle, if the sheet has begun to bend into one.
    pub fn bent_bottle(&self) -> Option<Bottle> {
        self.bottle.filter(|_| self.bend.torus > 0.0)
    }

    /// The width and height of the cell in focus.
    pub fn cell_size(&self) -> DVec2 {
        if let Some(bottle) = self.bent_bottle() {
            let (_, tangents) = bottle.point(&bottle.ring(self.focus, 0.0, self.bend.total()), 0.0);
            return DVec2::from(tangents.map(DVec3::length)).max(DVec2::splat(1e-6));
        }
        let step = 1e-7 * self.world.y;
        DVec2::new(self.ring(0.0).cell_width, self.ring(step).along / step).max(DVec2::splat(1e-6))
    }

    /// Pixels per unit of length at the focus.
    pub fn scale(&self, viewport: &Viewport) -> f64 {
        viewport.focal_length() / self.distance
    }

    /// The width and height on screen of the cell in focus.
    pub fn cell_pixels(&self, viewport: &Viewport) -> DVec2 {
        self.cell_size() * self.scale(viewport)
    }

    /// Converts an offset on screen to cells, as if the sheet were flat around the focus with cells of
    /// size `cell_pixels`.
    pub fn cells_across(&self, pixels: DVec2, cell_pixels: DVec2) -> DVec2 {
        let cells = pixels / cell_pixels;
        cells + DVec2::X * self.lattice.shear() * cells.y
    }

    /// The sheet's minimum and maximum corners, relative to the focus. A torus is cut open opposite the
    /// focus, so that each cell is shown once.
    pub fn extent(&self) -> [DVec2; 2] {
        if self.endless || self.repeats {
            let has_sides = self.has_sides & BVec2::splat(self.endless);
            let ends = [(DVec2::ZERO, DVec2::NEG_INFINITY), (self.world, DVec2::INFINITY)];
            return ends
                .map(|(side, infinity)| DVec2::select(has_sides, side - self.focus, infinity));
        }
        [0.0, 1.0].map(|end| {
            let (around, true_edge) = (self.world * (end - 0.5), self.world * end - self.focus);
            let flat = if self.wraps { around } else { true_edge };
            // A bottle is cut along the two sides that are joined with a twist.
            let mut closed = around;
            if let Some(along) = self.bottle.map(|it| 1 - it.axis) {
                closed[along] = true_edge[along];
            }
            DVec2::new(
                self.bend.mix(flat.x, around.x, closed.x),
                self.bend.mix(flat.y, true_edge.y, closed.y),
            )
        })
    }

    /// The minimum and maximum corners in view, relative to the focus, as if the sheet were flat around it.
    pub fn visible(&self, viewport: &Viewport) -> [DVec2; 2] {
        let [first, last] = self.extent();
        // The tips of hexagons reach beyond their squares.
        let tips = if self.wraps { 0.0 } else { 0.4 * self.lattice.shear() };
        let [first, last] = [first - tips, last + tips];
        let cell_pixels = self.cell_pixels(viewport);
        let corners = [DVec2::ZERO, viewport.size.as_dvec2()];
        corners
            .map(|pixel| self.cells_across(pixel - viewport.centre, cell_pixels).clamp(first, last))
    }

    /// Returns the rows of vertices: [`MESH`] of them for a bent sheet, and two by two for a flat one.
    pub fn mesh(&self, viewport: &Viewport) -> Vec<Vec<Vertex>> {
        let is_flat = self.bend.total() == 0.0;
        let [first, last] = if is_flat { self.visible(viewport) } else { self.extent() };
        // Vertices are densest near the focus, on the scale of what is in view.
        let in_view = viewport.stage.max_element() / self.cell_pixels(viewport);
        let [across, down] = [0, 1].map(|axis| {
            let count = if is_flat { 2 } else { MESH[axis] };
            let unit = in_view[axis] / 2.0;
            let (from, to) = ((first[axis] / unit).asinh(), (last[axis] / unit).asinh());
            let at = |index| unit * (from + (to - from) * index as f64 / (count - 1) as f64).sinh();
            (0..count).map(at).collect::<Vec<f64>>()
        });
        self.vertices([&across, &down], viewport)
    }

    /// Returns the rows of vertices at the given x and y offsets from the focus.
    fn vertices(
        &self,
        offsets @ [across, down]: [&[f64]; 2],
        viewport: &Viewport,
    ) -> Vec<Vec<Vertex>> {
        let total = self.bend.total();
        // On its way between a globe and a bottle, the sheet is a blend of the two.
        let bottle = self.bent_bottle().map(|bottle| {
            let rings =
                offsets[1 - bottle.axis].iter().map(|&it| bottle.ring(self.focus, it, total));
            (bottle, Vec::from_iter(rings), self.bend.torus / total)
        });
        let revolved = if bottle.is_some() {
            Self { bend: Bend { sphere: total, torus: 0.0 }, ..*self }
        } else {
            *self
        };
        let row = |(row, &y): (usize, &f64)| {
            let point_at = revolved.row(y);
            let vertex = |(column, &x): (usize, &f64)| {
                let (mut point, mut normal, openness) = point_at(x);
                if let Some((bottle, rings, share)) = &bottle {
                    let (own, [east, south]) =
                        bottle.point(&rings[[row, column][bottle.axis]], [x, y][bottle.axis]);
                    point = point.lerp(own, *share);
                    normal = normal.lerp(east.cross(south).normalize_or(DVec3::Z), *share);
                }
                self.vertex(DVec2::new(x, y), (point, normal, openness), viewport)
            };
            across.iter().enumerate().map(vertex).collect()
        };
        down.iter().enumerate().map(row).collect()
    }

    /// For one row of a surface of revolution, a function that gives the point, the normal and the openness at an x.
    fn row(&self, y: f64) -> impl Fn(f64) -> (DVec3, DVec3, f64) {
        let ring = self.ring(y);
        let tilt = self.bend.mix(0.0, self.latitude(self.focus.y), self.tilt);
        let outward = DVec3::new(0.0, -tilt.sin(), tilt.cos());
        let axis = DVec3::new(0.0, tilt.cos(), tilt.sin());
        let meridian = arc(ring.along, ring.turn);
        let (rise, run) = (tilt + ring.turn).sin_cos();
        let openness = 1.0 - self.bend.torus * 0.5 * (0.25 - run).clamp(0.0, 1.25) / 1.25;
        move |x| {
            let drawn = x - self.lattice.shear() * y;
            let angle = self.bend.total() * TAU * drawn / self.world.x;
            let parallel = arc(drawn * ring.cell_width, angle);
            let point = DVec3::new(parallel.x, meridian.x, -meridian.y) - outward * parallel.y;
            (point, (outward * angle.cos() + DVec3::X * angle.sin()) * run + axis * rise, openness)
        }
    }

    fn vertex(
        &self,
        offset: DVec2,
        (point, normal, openness): (DVec3, DVec3, f64),
        viewport: &Viewport,
    ) -> Vertex {
        let from_eye = (point - self.aim - DVec3::Z * self.distance) / self.distance;
        let depth = -from_eye.z;
        let pixel = viewport.centre * depth + from_eye.truncate() * viewport.focal_length();
        let clip = (2.0 * pixel / viewport.size.as_dvec2() - depth) * DVec2::new(1.0, -1.0);
        Vertex {
            // Depth is reversed, with the near plane a tenth of the way to the focus.
            clip: [clip.x, clip.y, 0.1, depth].map(|value| value as f32),
            place: (offset + self.focus.fract_gl()).as_vec2(),
            normal: normal.as_vec3(),
            to_eye: -from_eye.as_vec3(),
            openness: openness as f32,
        }
    }

    /// Projects the point `offset` from the focus. Returns its pixel, and the cosine between the sheet's normal and
    /// the direction to the eye, which is negative if the sheet faces away.
    pub fn project(&self, viewport: &Viewport, offset: DVec2) -> (DVec2, f64) {
        let Vertex { clip, normal, to_eye, .. } =
            self.vertices([&[offset.x], &[offset.y]], viewport)[0][0];
        let [x, y, _, depth] = clip.map(f64::from);
        // A bottle has only one side, so no part of it faces away.
        let always_faces = self.bend.total() == 0.0 || self.bent_bottle().is_some();
        let facing = if always_faces { 1.0 } else { normal.dot(to_eye.normalize()).into() };
        let pixel = (DVec2::new(x, -y) / depth + 1.0) * viewport.size.as_dvec2() / 2.0;
        (pixel, if depth > 0.0 { facing } else { -1.0 })
    }

    /// The point under a pixel, in cells from the world's corner. It is not wrapped into the world.
    pub fn pick(&self, viewport: &Viewport, pixel: DVec2) -> Option<DVec2> {
        let mesh = self.mesh(viewport);
        let clip = (2.0 * pixel / viewport.size.as_dvec2() - 1.0) * DVec2::new(1.0, -1.0);
        let hit = |corners: [(usize, usize); 3]| {
            let vertices = corners.map(|(x, y)| &mesh[y][x]);
            let clips = vertices.map(|vertex| vertex.clip.map(f64::from));
            let [a, b, c] = clips.map(|[x, y, _, depth]| DVec2::new(x, y) - clip * depth);
            let weights = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
            let weights = weights / weights.element_sum();
            let depth = weights.dot(clips.map(|clip| clip[3]).into());
            let place: DVec2 =
                (0..3).map(|index| vertices[index].place.as_dvec2() * weights[index]).sum();
            weights.cmpge(DVec3::ZERO).all().then_some((depth, place))
        };
        let hits = triangles(mesh[0].len(), mesh.len()).filter_map(hit);
        hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, place)| self.focus.floor() + place)
    }
}

/// The corners of each triangle in a mesh.
pub fn triangles(across: usize, down: usize) -> impl Iterator<Item = [(usize, usize); 3]> {
    let quads = (1..down).flat_map(move |y| (1..across).map(move |x| (x, y)));
    quads.flat_map(|(x, y)| {
        [[(x - 1, y - 1), (x, y - 1), (x, y)], [(x - 1, y - 1), (x, y), (x - 1, y)]]
    })
}
