//! The shaders that drawing needs, in groups that a task can compile ahead of their first use.

use super::surface::{self, Lattice, SheetKind};
use super::voxel::{VoxelKind, VoxelRenderer};
use crate::gpu::Gpu;
use crate::world::FIXED_SHADERS;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pipelines {
    /// The pipelines that every world needs in every view.
    Common,
    Sheet(SheetKind),
    Voxels(VoxelKind),
}

impl Pipelines {
    /// The groups worth compiling in advance, most likely first.
    pub const USUAL: [Self; 6] = [
        Self::Common,
        Self::squares(false, false),
        Self::squares(true, false),
        Self::Voxels(VoxelKind::CUBES),
        Self::squares(false, true),
        Self::squares(true, true),
    ];

    const fn squares(is_bent: bool, explains: bool) -> Self {
        Self::Sheet(SheetKind {
            is_bent,
            is_glass: false,
            explains,
            lattice: Lattice::SquareWindow,
        })
    }

    /// Compiles the group into the `Gpu`'s pipeline cache.
    pub fn compile(self, gpu: &Gpu, format: wgpu::TextureFormat) {
        match self {
            Self::Common => {
                FIXED_SHADERS.iter().for_each(|shader| gpu.compile(shader));
                surface::compile_caches(gpu);
                super::fade::pipeline(gpu, format);
            }
            Self::Sheet(kind) => {
                // Explain mode falls back to the plain pipeline for some rules, and until the world has been read.
                for explains in [false, kind.explains] {
                    SheetKind { explains, ..kind }.pipelines(gpu, format);
                }
            }
            Self::Voxels(kind) if gpu.check_3d_textures().is_ok() => {
                VoxelRenderer::compile(gpu, format, kind)
            }
            Self::Voxels(_) => {}
        }
    }
}
