//! A slicing plane: where it is on screen, and its cells drawn flat beside the view.

use glam::{DVec2, DVec3, UVec3, Vec2, Vec3};

use super::Pose;
use crate::gpu::{Shader, shared_struct, wgsl};
use crate::scene::{Axis, Fraction, Slice};
use crate::view::Viewport;

pub(super) static SECTION: Shader = Shader::new(
    "section",
    wgsl!("view/cover", "view/common", "view/volume", "view/section"),
    &[SectionUniforms::LAYOUT],
);

shared_struct! {
    pub struct SectionUniforms {
        /// The volume position at the square's middle. `right` and `down` are the steps for one pixel.
        centre: Vec3,
        side: f32,
        right: Vec3,
        _after_right: u32,
        down: Vec3,
        _after_down: u32,
        middle: Vec2,
        _padding: [u32; 2],
    }
}

/// The right and down directions on the slicing plane, seen from the front.
fn axes(axis: Axis) -> [DVec3; 2] {
    match axis {
        Axis::X => [DVec3::Y, DVec3::NEG_Z],
        Axis::Y => [DVec3::X, DVec3::NEG_Z],
        Axis::Z => [DVec3::X, DVec3::Y],
    }
}

/// The centre of the camera's framed box, projected onto the layer that the slice exposes.
fn centre(slice: Slice, size: UVec3, pose: &Pose) -> DVec3 {
    let mut centre = pose.centre;
    centre[slice.axis as usize] = f64::from(slice.layer(size)) + 0.5;
    centre
}

impl SectionUniforms {
    /// `corner` and `side` give the square on screen, in pixels.
    pub fn of(slice: Slice, size: UVec3, pose: &Pose, (corner, side): (DVec2, f64)) -> Self {
        let [across, along] = axes(slice.axis).map(|axis| axis.abs().dot(pose.half_size));
        let reach = across.max(along).max(2.0);
        let [right, down] = axes(slice.axis).map(|axis| (axis * 2.16 * reach / side).as_vec3());
        let (centre, middle) =
            (centre(slice, size, pose).as_vec3(), (corner + side / 2.0).as_vec2());
        Self { centre, side: side as f32, right, down, middle, ..Self::default() }
    }
}

/// The slicing plane projected onto the screen, in pixels.
pub struct SlicePlane {
    pub corners: [DVec2; 4],
    /// How far the first corner would move on screen over the whole depth, extrapolated from a step of one cell.
    pub travel: DVec2,
    /// The least and greatest depths that have cells. The plane is drawn clamped to them.
    pub depths: [f64; 2],
}

impl SlicePlane {
    /// Returns `None` if any part of the plane is behind the camera.
    pub(in crate::view) fn of(
        slice: Slice,
        size: UVec3,
        pose: Pose,
        viewport: &Viewport,
    ) -> Option<Self> {
        let (eye, axis) = (pose.eye(viewport), slice.axis as usize);
        let ends = [-1.0, 1.0]
            .map(|side| (pose.centre + side * pose.half_size)[axis] / f64::from(size[axis]));
        let depths = if slice.axis == Axis::X { ends } else { [1.0 - ends[1], 1.0 - ends[0]] }
            .map(|it| it.clamp(0.0, 1.0));
        let depth = Fraction(slice.depth.0.clamp(depths[0], depths[1]));
        let centre = centre(Slice { depth, ..slice }, size, &pose);
        let [right, down] = axes(slice.axis).map(|axis| axis * (pose.half_size + 1.0));
        let points =
            [-right - down, right - down, right + down, down - right].map(|it| centre + it);
        let [a, b, c, d] = points.map(|point| eye.pixel(viewport, point));
        let inward = [DVec3::X, DVec3::NEG_Y, DVec3::NEG_Z][axis];
        let pace = eye.pixel(viewport, points[0] + inward)? - a?;
        Some(Self { corners: [a?, b?, c?, d?], travel: pace * f64::from(size[axis]), depths })
    }
}
