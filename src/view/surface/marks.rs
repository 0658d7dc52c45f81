//! Markings on a sheet: the selection, a highlighted object, and the *ghost*, a preview of what a click places.

use std::sync::Arc;

use glam::{IVec2, IVec3, UVec2, UVec3};
use wgpu::{TexelCopyBufferLayout, TextureFormat, TextureUsages};

use crate::gpu::{self, Gpu, shared_struct};
use crate::pattern::{Region, Thumbnail};

#[derive(Clone, Default, PartialEq)]
pub struct Marks {
    pub selection: Option<Region>,
    /// The bounding box of a highlighted object.
    pub spotlight: Option<Region>,
    /// The ghost's picture, and the world cell at that picture's origin.
    pub ghost: Option<(Arc<Thumbnail>, IVec3)>,
}

shared_struct! {
    pub struct MarkUniforms {
        selection_first: IVec2,
        selection_size: UVec2,
        spotlight_first: IVec2,
        spotlight_size: UVec2,
        ghost_first: IVec2,
        ghost_size: UVec2,
        period: UVec2,
        ghost_level: u32,
        _padding: u32,
    }
}

impl Marks {
    /// The maximum side of a ghost's picture.
    pub const GHOST_SIDE: u32 = 2048;

    /// Returns the marks relative to the cell `focus`. `period` is the size at which the sheet repeats, or 0.
    pub(super) fn frames(&self, focus: IVec2, period: UVec2) -> MarkUniforms {
        let ghost = self.ghost.as_ref();
        let ring = self.spotlight.map(|it| it.grown(UVec3::new(2, 2, 0)));
        let [selection, ring, outline] =
            [self.selection, ring, ghost.map(|(it, at)| it.bounds.moved(*at))].map(|it| {
                it.map(|it| (it.min.truncate() - focus, it.size.truncate())).unwrap_or_default()
            });
        MarkUniforms {
            selection_first: selection.0,
            selection_size: selection.1,
            spotlight_first: ring.0,
            spotlight_size: ring.1,
            ghost_first: outline.0,
            ghost_size: outline.1,
            period,
            ghost_level: ghost.map_or(0, |(picture, _)| picture.level),
            _padding: 0,
        }
    }
}

/// The ghost's picture on the GPU, uploaded again only when it changes.
pub(super) struct GhostTexture {
    of: Option<Arc<Thumbnail>>,
    pub view: wgpu::TextureView,
}

impl GhostTexture {
    pub fn new(gpu: &Gpu, picture: Option<&Arc<Thumbnail>>) -> Self {
        let size = picture.map_or(UVec3::ONE, |picture| picture.size.extend(1));
        let view =
            gpu.texture("ghost", size, TextureFormat::R8Unorm, TextureUsages::COPY_DST, |_| {});
        if let Some(picture) = picture {
            let layout =
                TexelCopyBufferLayout { bytes_per_row: Some(size.x), ..Default::default() };
            let to = view.texture().as_image_copy();
            gpu.queue.write_texture(to, &picture.shades, layout, gpu::extent(size));
        }
        Self { of: picture.cloned(), view }
    }

    pub fn update(&mut self, gpu: &Gpu, marks: &Marks) {
        if let Some((picture, _)) =
            marks.ghost.as_ref().filter(|(it, _)| self.of.as_ref() != Some(it))
        {
            *self = Self::new(gpu, Some(picture));
        }
    }
}
