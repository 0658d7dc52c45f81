//! The outline of the cubes, for a camera to frame: one convex polygon for each band of heights.

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DVec2, DVec3, IVec3};

use crate::pattern::Region;

pub const BANDS: u32 = 48;
/// These three constants must match `outline.wgsl`.
const SIDES: usize = 16;
const BIAS: f64 = 4096.0;
const STEPS: f64 = 16.0;

/// How far a band's cells reach in each horizontal direction, then up, then down. All zeros if it has no cells.
pub type HeightBand = [u32; SIDES + 2];

#[derive(Clone, Default)]
pub struct Outline {
    /// The bounding box of the cubes. `None` if there are none.
    pub bounds: Option<Region>,
    pub points: Arc<[DVec3]>,
}

impl Outline {
    /// Returns each band's polygon corners, at its top and its bottom.
    pub fn bands(&self) -> impl Iterator<Item = &[DVec3]> {
        self.points.chunks(2 * SIDES)
    }

    pub fn of(bands: &[HeightBand]) -> Self {
        let (mut bounds, mut points) = (None, Vec::new());
        let normal = |side: usize| DVec2::from_angle(TAU * side as f64 / SIDES as f64);
        for band in bands.iter().filter(|band| band[0] != 0) {
            let reach = band.map(|stored| f64::from(stored) / STEPS - BIAS);
            let (top, bottom) = (reach[SIDES], -reach[SIDES + 1]);
            for (side, next) in (0..SIDES).map(|side| (side, (side + 1) % SIDES)) {
                let sum = normal(side).perp() * reach[next] - normal(next).perp() * reach[side];
                let corner = sum / normal(side).perp_dot(normal(next));
                points.extend([corner.extend(top), corner.extend(bottom)]);
            }
            let [east, south, west, north] = [0, 1, 2, 3].map(|it| reach[it * SIDES / 4]);
            let [min, end]: [IVec3; 2] = [[-west, -north, bottom], [east, south, top]]
                .map(|it| DVec3::from(it).round().as_ivec3());
            let own = Region::between(min, end);
            bounds = Some(own.union(bounds.unwrap_or(own)));
        }
        Self { bounds, points: points.into() }
    }
}
