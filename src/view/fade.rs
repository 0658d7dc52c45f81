//! Cross-fades: the last picture of a scene is kept, and blended over the next scene with falling opacity.

use glam::UVec2;

use super::Viewer;
use crate::gpu::pass::{self, RenderPass};
use crate::gpu::{Binding, Gpu, Shader, Work, wgsl};
use crate::scene::Look;

static FADE: Shader = Shader::new("fade", wgsl!("view/cover", "view/fade"), &[]);

/// A target that mixes each fragment into its contents, with the weight that [`set_blend_weight`] gives.
pub(super) fn weighted_target(format: wgpu::TextureFormat) -> wgpu::ColorTargetState {
    let mix = wgpu::BlendComponent {
        src_factor: wgpu::BlendFactor::Constant,
        dst_factor: wgpu::BlendFactor::OneMinusConstant,
        operation: wgpu::BlendOperation::Add,
    };
    let blend = Some(wgpu::BlendState { color: mix, alpha: mix });
    wgpu::ColorTargetState { blend, ..format.into() }
}

pub(super) fn set_blend_weight(pass: &mut RenderPass, weight: f64) {
    pass.commands.set_blend_constant(wgpu::Color { r: weight, g: weight, b: weight, a: weight });
}

pub(super) fn pipeline(gpu: &Gpu, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
    pass::pipeline(gpu, (&FADE, "lay_over"), weighted_target(format), |_| {})
}

/// A texture that holds a drawn frame for later display.
pub struct HeldPicture {
    pub texture: wgpu::TextureView,
    pub size: UVec2,
}

impl HeldPicture {
    pub fn blank(gpu: &Gpu, size: UVec2, format: wgpu::TextureFormat) -> Self {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
        Self { texture: gpu.texture("held picture", size.extend(1), format, usage, |_| {}), size }
    }

    /// Blends the picture over `target` with opacity `share`. The target must have the same size and format.
    pub fn lay_over(&self, work: &mut Work, target: &wgpu::TextureView, share: f64) {
        let pipeline = pipeline(&work.gpu, self.texture.texture().format());
        let mut pass = RenderPass::begin(work, pass::kept(target), None);
        set_blend_weight(&mut pass, share);
        pass.draw_fullscreen(&pipeline, &[Binding::Texture(0, &self.texture)]);
    }
}

impl Viewer {
    /// Captures the current picture to fade from. `presence` is the progress of any fade that is still under way.
    pub fn hold_picture(&mut self, work: &mut Work, look: &Look, presence: f64) {
        let picture = HeldPicture::blank(&self.gpu, self.viewport.size, self.format);
        self.draw(work, &picture.texture, look);
        self.fade_in(work, &picture.texture, presence);
        self.held = Some(picture);
    }

    /// Blends the held picture over the frame just drawn, whose opacity is `presence`. At 1 the picture is dropped.
    pub fn fade_in(&mut self, work: &mut Work, target: &wgpu::TextureView, presence: f64) {
        self.held.take_if(|held| presence >= 1.0 || held.size != self.viewport.size);
        self.held.iter().for_each(|held| held.lay_over(work, target, 1.0 - presence));
    }
}
