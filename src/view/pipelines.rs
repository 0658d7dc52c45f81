//! The shaders that drawing needs, in groups that a task can compile ahead of their first use.

use super::surface::{self, Lattice, SheetKind};
use super::voxel::{VoxelKind, VoxelRenderer};
use crate::gpu::Gpu;
use crate::world::FIXED_SHADERS;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pipelines {
    /// Those that any world needs in any view.
    Common,
    Sheet(SheetKind),
    Voxels(VoxelKind),
}

impl Pipelines {
    /// The likeliest to be wanted come first.
    pub const USUAL: [Self; 6] = [
        Self::Common,
        Self::squares(false, false),
        Self::squares(true, false),
        Self::Voxels(VoxelKind::Cubes),
        Self::squares(false, true),
        Self::squares(true, true),
    ];

    const fn squares(is_bent: bool, explains: bool) -> Self {
        Self::Sheet(SheetKind { is_bent, is_glass: false, explains, lattice: Lattice::Squares })
    }

    /// The device keeps them.
    pub fn compile(self, gpu: &Gpu, format: wgpu::TextureFormat) {
        match self {
            Self::Common => {
                FIXED_SHADERS.iter().for_each(|shader| gpu.compile(shader));
                surface::compile_caches(gpu);
                super::fade::pipeline(gpu, format);
            }
            Self::Sheet(kind) => {
                // Some rules are not explained, and some worlds not yet, whatever the look.
                for explains in [false, kind.explains] {
                    SheetKind { explains, ..kind }.pipelines(gpu, format);
                }
            }
            Self::Voxels(kind) if gpu.check_volumes().is_ok() => {
                VoxelRenderer::compile(gpu, format, kind)
            }
            Self::Voxels(_) => {}
        }
    }
}
