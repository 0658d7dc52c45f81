//! Finds the cube under a pixel.

use glam::{DVec2, IVec3, UVec3, Vec3};

use super::{CameraUniforms, Eye, Pose, Volume};
use crate::gpu::{Binding, Readback, Shader, Work, shared_struct, wgsl};
use crate::pattern::Region;
use crate::view::Viewport;

pub(super) fn shader() -> Shader {
    Shader::new(
        "pick",
        wgsl!("view/volume", "view/march", "view/faces", "view/cubes", "view/pick"),
        &[Hit::LAYOUT],
    )
    .with_constant("IS_ROUND", false)
}

shared_struct! {
    struct Hit {
        cell: IVec3,
        found: u32,
        normal: Vec3,
        distance: f32,
    }
}

/// A pending GPU query for the cube under a pixel.
pub struct Pick {
    hit: Readback,
    /// The cell at the volume's origin.
    corner: IVec3,
    /// The cell where the ray reaches the depth of the view's centre. `None` if that is outside the volume.
    cell_at_centre_depth: Option<IVec3>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Picked {
    /// In the stack view, z counts the generations from the oldest.
    Cube { cell: IVec3, face: IVec3 },
    /// The ray hit nothing. This has the empty cell at the depth of the view's centre, if that is in the volume.
    Miss(Option<IVec3>),
}

impl Pick {
    pub(in crate::view) fn of(
        work: &mut Work,
        volume: &Volume,
        pose: Pose,
        viewport: &Viewport,
        pixel: DVec2,
    ) -> Option<Self> {
        let held = volume.held()?;
        let (region, size) = (held.key.region, held.size);
        let eye = pose.eye(viewport);
        let ray = eye.ray(viewport, pixel);
        let along = (pose.centre - eye.position).dot(eye.forward) / ray.dot(eye.forward);
        let cell_at_centre_depth = region.min + (eye.position + ray * along).floor().as_ivec3();
        let cell_at_centre_depth =
            region.contains(Region::cell(cell_at_centre_depth)).then_some(cell_at_centre_depth);

        let lens =
            work.gpu.uniform(&CameraUniforms::new(&Eye { forward: ray, ..eye }, viewport, size));
        let hit = work.gpu.storage("hit", size_of::<Hit>() as u64);
        let bindings = [
            Binding::Buffer(1, &lens),
            Binding::Texture(10, &volume.bricks),
            Binding::Buffer(4, &hit),
        ];
        work.run((&shader(), "pick"), &bindings, UVec3::ONE);
        Some(Pick { hit: work.read(&hit), corner: region.min, cell_at_centre_depth })
    }

    pub fn try_result(&self) -> Option<Picked> {
        let hit = self.hit.try_values::<Hit>()?[0];
        Some(match hit.found {
            0 => Picked::Miss(self.cell_at_centre_depth),
            _ => Picked::Cube { cell: self.corner + hit.cell, face: hit.normal.as_ivec3() },
        })
    }
}
