//! Output quality and background. The caller chooses these, and they are not part of a scene.

use strum::{EnumString, IntoStaticStr, VariantArray};

use crate::gpu::{AdapterClass, Gpu};

#[derive(Clone, Copy, Debug, Default, PartialEq, EnumString, VariantArray, IntoStaticStr)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Background {
    /// The palette's backdrop colours.
    #[default]
    Backdrop,
    /// The target gets premultiplied alpha, applied to the sRGB-encoded colours.
    Transparent,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RenderQuality {
    /// Samples per pixel in a voxel view. `None` takes the fewest that give a clean picture.
    pub samples: Option<u32>,
    pub background: Background,
    /// Whether the user sees every frame, and not only the finished picture.
    pub is_interactive: bool,
}

impl RenderQuality {
    pub const MOST_SAMPLES: u32 = 1024;

    /// The settings for a window, which keeps refining a still picture for a few seconds.
    pub fn watched(gpu: &Gpu) -> Self {
        let samples = if gpu.capacity.class == AdapterClass::Software { 24 } else { 384 };
        Self { samples: Some(samples), is_interactive: true, ..Self::default() }
    }
}
