//! Renders egui's output to a texture.

use std::time::Duration;

use crate::gpu::pass::{self, RenderPass};
use crate::gpu::{Gpu, Work};

/// One frame's shapes, ready to paint.
pub struct Layer {
    primitives: Vec<egui::ClippedPrimitive>,
    textures: egui::TexturesDelta,
    pub pixels_per_point: f32,
    pub repaint_after: Duration,
}

impl Layer {
    pub fn of(context: &egui::Context, output: egui::FullOutput) -> Self {
        let root = output.viewport_output.get(&egui::ViewportId::ROOT);
        Self {
            repaint_after: root.map_or(Duration::MAX, |root| root.repaint_delay),
            primitives: context.tessellate(output.shapes, output.pixels_per_point),
            textures: output.textures_delta,
            pixels_per_point: output.pixels_per_point,
        }
    }
}

pub struct Painter {
    renderer: egui_wgpu::Renderer,
    /// Textures that are no longer needed, to be freed at the start of the next frame.
    unused: Vec<egui::TextureId>,
}

impl Painter {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        Self {
            renderer: egui_wgpu::Renderer::new(&gpu.device, format, Default::default()),
            unused: Vec::new(),
        }
    }

    /// Registers a texture for shapes to show, and releases the texture that `id` named.
    pub fn register(
        &mut self,
        gpu: &Gpu,
        texture: &wgpu::TextureView,
        id: Option<egui::TextureId>,
    ) -> egui::TextureId {
        self.unused.extend(id);
        self.renderer.register_native_texture(&gpu.device, texture, wgpu::FilterMode::Linear)
    }

    /// Records the drawing of `layer`. The previous call's work must have been submitted.
    pub fn paint(&mut self, work: &mut Work, target: &wgpu::TextureView, layer: Layer) {
        let gpu = work.gpu.clone();
        if gpu.check().is_ok() {
            gpu.catch_gpu_panic(|| self.render(work, target, layer));
            work.mark_urgent();
        }
    }

    fn render(&mut self, work: &mut Work, target: &wgpu::TextureView, mut layer: Layer) {
        let Gpu { device, queue, .. } = &work.gpu.clone();
        self.unused.drain(..).for_each(|id| self.renderer.free_texture(&id));
        for (id, deltas) in layer.textures.set.drain() {
            deltas.iter().for_each(|delta| self.renderer.update_texture(device, queue, id, delta));
        }
        let size_in_pixels = [target.texture().width(), target.texture().height()];
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels,
            pixels_per_point: layer.pixels_per_point,
        };
        self.renderer.update_buffers(device, queue, work.encoder(), &layer.primitives, &screen);
        let mut pass = RenderPass::begin(work, pass::kept(target), None);
        self.renderer.render(&mut pass.commands, &layer.primitives, &screen);
        self.unused.extend(std::mem::take(&mut layer.textures.free));
    }
}
