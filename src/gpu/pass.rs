//! Render pipelines and passes with common defaults.

use super::{Binding, Gpu, Shader, Work};

/// Returns a pipeline that runs the fragment entry point `entry` over its whole target. `adjust` can change the
/// descriptor, but must depend only on the other arguments, because they are the cache key.
pub fn pipeline(
    gpu: &Gpu,
    (shader, entry): (&Shader, &'static str),
    target: impl Into<wgpu::ColorTargetState>,
    adjust: impl FnOnce(&mut wgpu::RenderPipelineDescriptor),
) -> wgpu::RenderPipeline {
    let target = target.into();
    let key = (shader.identity(), entry, target.clone());
    gpu.render_pipelines.get_or_make(key, || compile(gpu, (shader, entry), target, adjust))
}

fn compile(
    gpu: &Gpu,
    (shader, entry): (&Shader, &'static str),
    target: wgpu::ColorTargetState,
    adjust: impl FnOnce(&mut wgpu::RenderPipelineDescriptor),
) -> wgpu::RenderPipeline {
    let module = gpu.module(shader);
    let targets = [Some(target)];
    let mut descriptor = wgpu::RenderPipelineDescriptor {
        label: Some(entry),
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: Some("cover"),
            compilation_options: Default::default(),
            buffers: &[],
        },
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: Some(entry),
            compilation_options: Default::default(),
            targets: &targets,
        }),
        multiview_mask: None,
        cache: None,
    };
    adjust(&mut descriptor);
    gpu.device.create_render_pipeline(&descriptor)
}

/// An attachment that is cleared to transparent black.
pub fn cleared(view: &wgpu::TextureView) -> wgpu::RenderPassColorAttachment<'_> {
    let ops = wgpu::Operations::default();
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}

/// An attachment that keeps its contents.
pub fn kept(view: &wgpu::TextureView) -> wgpu::RenderPassColorAttachment<'_> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
    wgpu::RenderPassColorAttachment { ops, ..cleared(view) }
}

pub struct RenderPass {
    pub gpu: Gpu,
    pub commands: wgpu::RenderPass<'static>,
}

impl RenderPass {
    /// `depth` is cleared to 0, which is the far plane. Drop the pass before using `work` again.
    pub fn begin(
        work: &mut Work,
        target: wgpu::RenderPassColorAttachment,
        depth: Option<&wgpu::TextureView>,
    ) -> Self {
        let depth = depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations {
                store: wgpu::StoreOp::Discard,
                ..Default::default()
            }),
            stencil_ops: None,
        });
        let commands = work.render_pass(wgpu::RenderPassDescriptor {
            label: Some("draw"),
            color_attachments: &[Some(target)],
            depth_stencil_attachment: depth,
            ..Default::default()
        });
        Self { commands, gpu: work.gpu.clone() }
    }

    pub fn select(&mut self, pipeline: &wgpu::RenderPipeline, bindings: &[Binding]) {
        let bindings = self.gpu.bind(&pipeline.get_bind_group_layout(0), bindings);
        self.commands.set_pipeline(pipeline);
        self.commands.set_bind_group(0, &bindings, &[]);
    }

    /// Draws a [`pipeline`] over the whole target.
    pub fn draw_fullscreen(&mut self, pipeline: &wgpu::RenderPipeline, bindings: &[Binding]) {
        self.select(pipeline, bindings);
        self.commands.draw(0..3, 0..1);
    }
}
