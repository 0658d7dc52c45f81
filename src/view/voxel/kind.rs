//! What cells are drawn as. Each kind has its own pipelines, so that plain cubes pay nothing for the others.

use super::CameraUniforms;
use super::accumulator;
use super::paint::Paint;
use super::renderer::RayUniforms;
use crate::gpu::{Gpu, Shader, StructLayout, pass, wgsl};
use crate::scene::{CellShape, Look, View, VoxelStyle};
use crate::view::fade::weighted_target;
use crate::view::palette::Style;

macro_rules! voxels_with {
    ($($shape:literal),+) => {
        wgsl!(
            "view/cover", "view/common", "view/tones", "view/styles", "view/volume", "view/march", "view/faces",
            $($shape,)+ "view/light", "view/voxels"
        )
    };
}

const LAYOUTS: &[StructLayout] =
    &[Style::LAYOUT, CameraUniforms::LAYOUT, Paint::LAYOUT, RayUniforms::LAYOUT];
const CUBES: Shader = Shader::new("voxels", voxels_with!("view/cubes"), LAYOUTS);
const FIELD: Shader =
    Shader::new("voxel field", voxels_with!("view/sliding", "view/field"), LAYOUTS);

/// How a shape reaches beyond its cubes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hull {
    pub is_smooth: bool,
    pub has_supports: bool,
}

impl Hull {
    pub const NONE: Self = Self { is_smooth: false, has_supports: false };

    pub fn of(look: &Look) -> Self {
        let hull = Self {
            is_smooth: look.shape == CellShape::Smooth,
            has_supports: look.supports && look.view == View::Stack,
        };
        if look.translucent { Self::NONE } else { hull }
    }

    fn constants(self, shader: Shader) -> Shader {
        shader
            .with_constant("IS_SMOOTH", self.is_smooth)
            .with_constant("HAS_SUPPORTS", self.has_supports)
    }

    pub(super) fn shader(self) -> Shader {
        self.constants(Shader::new("hull", wgsl!("view/sliding", "view/hull"), &[]))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VoxelKind {
    pub is_translucent: bool,
    is_round: bool,
    pub hull: Hull,
    pub style: VoxelStyle,
}

impl VoxelKind {
    pub const CUBES: Self = Self {
        is_translucent: false,
        is_round: false,
        hull: Hull::NONE,
        style: VoxelStyle::Studio,
    };

    pub fn of(look: &Look) -> Self {
        let hull = Hull::of(look);
        let is_round = look.shape == CellShape::Round && !look.translucent && hull == Hull::NONE;
        Self { is_translucent: look.translucent, is_round, hull, style: look.style }
    }

    pub(super) fn pipeline(self, gpu: &Gpu, is_traced: bool) -> wgpu::RenderPipeline {
        let shader = self.hull.constants(if self.hull == Hull::NONE { CUBES } else { FIELD });
        let shader = shader
            .with_constant("IS_ROUND", self.is_round)
            .with_constant("STYLE", self.style as u32)
            .with_constant("STEPS_OUT", 3u32);
        let entry = match is_traced {
            _ if self.is_translucent => "see_through",
            true => "trace",
            false => "estimate",
        };
        pass::pipeline(gpu, (&shader, entry), weighted_target(accumulator::FORMAT), |_| {})
    }
}
