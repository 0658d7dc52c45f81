//! The glow round whatever shines: a narrow and a wide Gaussian blur of it, added up.

use glam::{UVec2, Vec2, Vec4};

use super::accumulator::{self, FORMAT};
use crate::gpu::pass::{self, RenderPass};
use crate::gpu::{Binding, Gpu, Shader, Work, wgsl};

static BLOOM: Shader = Shader::new("bloom", wgsl!("view/cover", "view/bloom"), &[]);
const ROWS: u32 = 144;
/// The step of the wide blur, in texels.
const WIDE: f32 = 3.0;

pub struct Bloom([wgpu::TextureView; 3]);

fn pipeline(gpu: &Gpu, entry: &'static str) -> wgpu::RenderPipeline {
    pass::pipeline(gpu, (&BLOOM, entry), FORMAT, |_| {})
}

impl Bloom {
    pub fn compile(gpu: &Gpu) {
        _ = ["gather_shine", "blur_along", "blur_and_join"].map(|entry| pipeline(gpu, entry));
    }

    pub fn new(gpu: &Gpu, picture: UVec2) -> Self {
        let size = (picture * ROWS / picture.min_element()).min(UVec2::splat(8 * ROWS));
        Self([(); 3].map(|()| accumulator::texture(gpu, size)))
    }

    /// Returns the glow of `picture`.
    pub fn of(
        &self,
        work: &mut Work,
        picture: &wgpu::TextureView,
        sampler: &wgpu::Sampler,
    ) -> &wgpu::TextureView {
        let ([narrow, half_done, whole], gpu) = (&self.0, work.gpu.clone());
        let texel = UVec2::new(whole.texture().width(), whole.texture().height()).as_vec2().recip();
        for (entry, source, target, step) in [
            ("gather_shine", picture, narrow, Vec2::ZERO),
            ("blur_along", narrow, half_done, Vec2::X),
            ("blur_along", half_done, narrow, Vec2::Y),
            ("blur_along", narrow, half_done, WIDE * Vec2::X),
            ("blur_and_join", half_done, whole, WIDE * Vec2::Y),
        ] {
            let blur = gpu.uniform(&Vec4::from((texel, step)));
            let bindings = [
                Binding::Texture(0, source),
                Binding::Sampler(1, sampler),
                Binding::Buffer(2, &blur),
                Binding::Texture(3, narrow),
            ];
            let used = if entry == "blur_and_join" { 4 } else { 3 };
            RenderPass::begin(work, pass::cleared(target), None)
                .draw_fullscreen(&pipeline(&gpu, entry), &bindings[..used]);
        }
        whole
    }
}
