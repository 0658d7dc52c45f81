//! The parts of a picture that cubes or their shadows may cover. The other parts need only one sample.

use std::ops::Range;

use glam::{DVec2, DVec3};

use super::{Outline, Pose};
use crate::view::Viewport;

const STRIPS: u32 = 16;
/// How much a shadow widens per cell of height above the floor.
const PENUMBRA: f64 = 0.17;
/// A margin in pixels, since samples are jittered from the pixel's centre.
const MARGIN: f64 = 2.0;

pub struct Strip {
    pub columns: Range<u32>,
    pub rows: Range<u32>,
    /// The strip takes every nth sample. Shadows on the floor are blurred afterwards, so they need fewer.
    pub every: u32,
}

impl Strip {
    pub fn whole(viewport: &Viewport) -> Vec<Self> {
        vec![Self { columns: 0..viewport.size.x, rows: 0..viewport.size.y, every: 1 }]
    }

    pub fn covering(
        outline: &Outline,
        pose: Pose,
        viewport: &Viewport,
        to_light: DVec3,
    ) -> Vec<Self> {
        let (eye, floor) = (pose.eye(viewport), pose.centre.z - pose.half_size.z);
        let box_of = |points: &mut dyn Iterator<Item = DVec3>| {
            points.map(|point| eye.pixel(viewport, point)).try_fold(
                [DVec2::MAX, DVec2::MIN],
                |[low, high], pixel| {
                    let pixel = pixel?;
                    Some([low.min(pixel - MARGIN), high.max(pixel + MARGIN)])
                },
            )
        };
        let shadow = |point: &DVec3| {
            let height = point.z - floor;
            let middle = point - to_light * height / to_light.z;
            [DVec3::X, DVec3::Y, DVec3::NEG_X, DVec3::NEG_Y].map(|way| {
                middle + way * 1.4 * PENUMBRA * height * (0.77 / to_light.z).powi(2).max(1.0)
            })
        };
        let cubes: Option<Vec<_>> =
            outline.bands().map(|band| box_of(&mut band.iter().copied())).collect();
        let shadows: Option<Vec<_>> =
            outline.bands().map(|band| box_of(&mut band.iter().flat_map(shadow))).collect();
        // A point behind the camera has no projection, so cover the whole picture.
        let Some((cubes, shadows)) = cubes.zip(shadows) else { return Self::whole(viewport) };
        let strips = |index: u32| {
            let rows = viewport.size.y * index / STRIPS..viewport.size.y * (index + 1) / STRIPS;
            let [cubes, shadows] = [&cubes, &shadows].map(|boxes| {
                let crossing = boxes
                    .iter()
                    .filter(|[low, high]| low.y < rows.end.into() && high.y > rows.start.into());
                let columns = crossing.map(|[low, high]| low.x as u32..high.x.ceil() as u32);
                columns.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default()
            });
            let [left, right] = [
                shadows.start..shadows.end.min(cubes.start),
                shadows.start.max(cubes.end)..shadows.end,
            ];
            [(left, 2), (right, 2), (cubes, 1)].map(|(columns, every)| Self {
                columns,
                rows: rows.clone(),
                every,
            })
        };
        (0..STRIPS).flat_map(strips).collect()
    }
}
