//! Ray-marches a volume of cubes: a stack of generations, or a 3D world.

mod accumulator;
mod bloom;
mod cubes;
mod depths;
mod kind;
mod orbit;
mod outline;
mod paint;
mod pick;
mod renderer;
mod section;
mod source;
mod strips;
mod volume;

use glam::{UVec3, Vec3};

pub use cubes::Cubes;
pub use depths::Depths;
pub use kind::{Hull, VoxelKind};
use orbit::Eye;
pub use orbit::{Orbit, Pose, Subject};
use outline::Outline;
pub use pick::{Pick, Picked};
pub use renderer::VoxelRenderer;
pub use section::SlicePlane;
pub use volume::{Volume, VolumeContents, VolumeKey};

use super::Viewport;
use crate::gpu::shared_struct;

shared_struct! {
    struct CameraUniforms {
        eye: Vec3,
        focal_length: f32,
        right: Vec3,
        _after_right: u32,
        down: Vec3,
        _after_down: u32,
        forward: Vec3,
        _after_forward: u32,
        size: UVec3,
        _after_size: u32,
    }
}

impl CameraUniforms {
    fn new(eye: &Eye, viewport: &Viewport, size: UVec3) -> Self {
        Self {
            eye: eye.position.as_vec3(),
            focal_length: viewport.focal_length() as f32,
            right: eye.right.as_vec3(),
            down: eye.down.as_vec3(),
            forward: eye.forward.as_vec3(),
            size,
            ..Self::default()
        }
    }
}
