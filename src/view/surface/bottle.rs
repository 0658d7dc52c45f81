//! The Klein bottle that a sheet with Klein edges bends into, in place of a doughnut.
//!
//! The bottle is a tube around a flat spine. Each row of cells is a ring of the tube, which runs down the bulb, turns
//! back at the lip, rises through the wall and curves over into the neck. It arrives there with its rings turned
//! over, as the world's edges require. If the world reverses y and not x, the columns are the rings.

use std::f64::consts::{PI, TAU};
use std::ops::Range;
use std::sync::LazyLock;

use glam::{DQuat, DVec2, DVec3, DVec4, Vec3Swizzles, Vec4Swizzles};

use super::sheet::arc;
use crate::pattern::{Edges, Topology};

/// The control points of a closed cubic B-spline, from the widest part of the bulb downwards. Each has the ring's
/// centre (x and y), its radius, and the angle by which it leans.
const PROFILE: [[f64; 4]; 14] = [
    [0.0, 3.7, 3.35, 0.0],
    [0.0, 5.6, 2.9, 0.0],
    [0.0, 6.1, 1.7, 0.0],
    [0.0, 4.9, 1.0, 0.0],
    [0.4, 3.2, 0.95, -0.5],
    [2.0, 2.0, 0.95, -0.95],
    [3.9, 0.9, 0.95, -0.7],
    [4.7, -1.0, 0.95, 0.0],
    [3.9, -2.9, 0.95, 0.85],
    [2.0, -3.5, 0.95, 1.7],
    [0.4, -2.6, 0.98, 2.55],
    [0.0, -1.1, 1.05, PI],
    [0.0, 0.4, 1.6, PI],
    [0.0, 1.9, 2.85, PI],
];
/// The radius of the ring whose cells are as wide as on the flat sheet.
const WIDEST: f64 = 3.2;
/// A sphere that holds the whole bottle.
const CENTRE: DVec3 = DVec3::new(0.9, 0.9, 0.0);
const RADIUS: f64 = 5.7;
/// The range of the spline's parameter between the lip and the wall, and how much closer the rows are there.
/// That factor puts the ends of the sheet, and so the seam, just inside the wall.
const INNER_TUBE: Range<f64> = 2.2..5.1;
const INNER_CROWDING: f64 = 2.67;
const SAMPLES: usize = 512;

/// Evaluates the profile at a parameter of the spline. Each lap turns the rings over once more.
fn spline(parameter: f64) -> DVec4 {
    let control = |at: i32| {
        let count = PROFILE.len() as i32;
        DVec4::from(PROFILE[at.rem_euclid(count) as usize])
            + DVec4::W * PI * f64::from(at.div_euclid(count))
    };
    let (at, t) = (parameter.floor() as i32, parameter - parameter.floor());
    let [outer, inner] = [|t: f64| t.powi(3) / 6.0, |t: f64| 2.0 / 3.0 - t * t + t.powi(3) / 2.0];
    control(at - 1) * outer(1.0 - t)
        + control(at) * inner(t)
        + control(at + 1) * inner(1.0 - t)
        + control(at + 2) * outer(t)
}

/// Evaluates the profile at a fraction of the sheet's length. The sheet's middle is the widest part of the bulb.
fn profile(share: f64) -> DVec4 {
    // Rows crowd where the rings are short, which keeps the cells nearer to square.
    static DISTANCES: LazyLock<Vec<f64>> = LazyLock::new(|| {
        let parameter = |at: usize| (at * PROFILE.len()) as f64 / SAMPLES as f64;
        let sample = |at: usize| spline(parameter(at));
        let step = |at: usize| {
            let is_inside = INNER_TUBE.contains(&parameter(at));
            let crowding = if is_inside { INNER_CROWDING } else { 1.0 } / sample(at).z.sqrt();
            crowding * sample(at).xyz().distance(sample(at + 1).xyz())
        };
        let sums = (0..SAMPLES).map(step).scan(0.0, |sum, step| {
            *sum += step;
            Some(*sum)
        });
        [0.0].into_iter().chain(sums).collect()
    });
    let laps = (share - 0.5).floor();
    let distance = (share - 0.5 - laps) * DISTANCES[SAMPLES];
    let at = DISTANCES.partition_point(|&it| it <= distance).clamp(1, SAMPLES) - 1;
    let between = (distance - DISTANCES[at]) / (DISTANCES[at + 1] - DISTANCES[at]);
    spline((laps + (at as f64 + between) / SAMPLES as f64) * PROFILE.len() as f64)
}

/// How a world lies on the bottle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bottle {
    /// The axis of the world that goes round the rings.
    pub axis: usize,
    /// The number of cells round a ring, and along the tube.
    size: DVec2,
    /// The position on a ring that stays fixed when the ring is turned over.
    mirror: f64,
}

/// One ring of a partly bent bottle, relative to the focus.
pub struct TubeRing {
    /// The ring's point on the same meridian as the focus.
    origin: DVec3,
    rotation: DQuat,
    cell_width: f64,
    radians_per_cell: f64,
}

impl TubeRing {
    fn point(&self, cells: f64) -> DVec3 {
        let arc = arc(cells * self.cell_width, cells * self.radians_per_cell);
        self.origin + self.rotation * DVec3::new(arc.x, 0.0, -arc.y)
    }
}

impl Bottle {
    pub fn of(topology: Topology) -> Option<Self> {
        let Edges::Klein { axis, .. } = topology.edges() else { return None };
        let (axis, size) = (usize::from(axis), topology.board().size.as_dvec3());
        let mirror = (size[axis] + f64::from(topology.gluing().odd_shift[axis])) / 2.0;
        Some(Self { axis, size: DVec2::new(size[axis], size[1 - axis]), mirror })
    }

    /// Converts between the sheet's axes and the bottle's, in which x goes round the rings.
    fn swapped(&self, vector: DVec3) -> DVec3 {
        if self.axis == 0 { vector } else { vector.yxz() }
    }

    /// The length on the sheet of one unit of the profile.
    fn unit(&self) -> f64 {
        self.size.x / TAU / WIDEST
    }

    pub fn radius(&self) -> f64 {
        RADIUS * self.unit()
    }

    /// Returns the point on the meridian of `focus` that is `rings` rings further on, with its ring's rotation
    /// and profile.
    fn meridian(&self, focus: DVec2, rings: f64) -> (DVec3, DQuat, DVec4) {
        let profile = profile((focus[1 - self.axis] + rings) / self.size.y);
        let round = DQuat::from_rotation_y(TAU * (focus[self.axis] - self.mirror) / self.size.x);
        let rotation = DQuat::from_rotation_z(-profile.w) * round;
        let point = profile.xy().extend(0.0) + rotation * DVec3::Z * profile.z;
        (point * self.unit(), rotation, profile)
    }

    /// The angle by which the bottle is tipped, so that its wall faces the eye at the focus.
    fn pitch(&self, focus: DVec2) -> f64 {
        let (point, rotation, _) = self.meridian(focus, 0.0);
        let slope = rotation.inverse() * (self.meridian(focus, 1e-4 * self.size.y).0 - point);
        -slope.z.atan2(slope.y.abs())
    }

    /// The centre of the bottle, relative to the focus.
    pub fn centre(&self, focus: DVec2) -> DVec3 {
        let (point, rotation, _) = self.meridian(focus, 0.0);
        let to_view = DQuat::from_rotation_x(self.pitch(focus)) * rotation.inverse();
        self.swapped(to_view * (CENTRE * self.unit() - point))
    }

    /// Returns the ring `rings` from the focus, and one just beyond it for tangents. `bend` runs from 0 (flat) to 1.
    pub fn ring(&self, focus: DVec2, rings: f64, bend: f64) -> [TubeRing; 2] {
        let ((first, facing, own), pitch) = (self.meridian(focus, 0.0), self.pitch(focus));
        let to_view = |share: f64| DQuat::from_rotation_x(share * pitch) * facing.inverse();
        [rings, rings + 1e-5 * self.size.y].map(|rings| {
            let (point, _, profile) = self.meridian(focus, rings);
            TubeRing {
                origin: (DVec3::Y * rings).lerp(to_view(1.0) * (point - first), bend),
                rotation: to_view(bend)
                    * DQuat::from_rotation_z(bend * (own.w - profile.w))
                    * facing,
                cell_width: 1.0 + bend * (profile.z / WIDEST - 1.0),
                radians_per_cell: bend * TAU / self.size.x,
            }
        })
    }

    /// Returns the point `cells` round a ring from the focus, and the sheet's tangents there: how far the point
    /// moves per cell in x, and per cell in y.
    pub fn point(&self, [ring, next]: &[TubeRing; 2], cells: f64) -> (DVec3, [DVec3; 2]) {
        let (point, (sin, cos)) = (ring.point(cells), (cells * ring.radians_per_cell).sin_cos());
        let mut tangents = [
            ring.rotation * DVec3::new(cos, 0.0, -sin) * ring.cell_width,
            (next.point(cells) - point) / (1e-5 * self.size.y),
        ];
        tangents.swap(0, self.axis);
        (self.swapped(point), tangents.map(|it| self.swapped(it)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pattern::Region;
    use crate::testing::{TWISTED, flat};

    #[test]
    fn places_that_the_edges_join_meet_on_the_bottle() {
        let board = Region { min: glam::IVec3::ZERO, size: flat(40, 26) };
        for edges in TWISTED {
            let topology = Topology::new(edges, board);
            let Some(bottle) = Bottle::of(topology) else { continue };
            let focus = DVec2::new(11.0, 7.5);
            let point = |place: DVec3| {
                let offset = place.truncate() - focus;
                let ring = bottle.ring(focus, offset[1 - bottle.axis], 1.0);
                bottle.point(&ring, offset[bottle.axis]).0
            };
            for place in [[3.5, -0.5, 0.5], [40.5, 9.0, 0.5], [17.0, 28.0, 0.5], [-1.0, -2.0, 0.5]]
                .map(DVec3::from)
            {
                let folded = topology.fold_at(place).transform_point3(place);
                assert!(point(place).distance(point(folded)) < 1e-6, "{place} with {edges}");
            }
        }
    }
}
