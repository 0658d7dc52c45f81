//! A window's surface, kept at the window's size through losses and resizes.

use glam::UVec2;

use crate::gpu::{Gpu, GpuError};

pub struct SwapChain {
    gpu: Gpu,
    /// A window can have only one surface, so the old one must be dropped before another is created.
    surface: Option<wgpu::Surface<'static>>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
}

/// A texture to draw to, and then to present.
pub struct Frame {
    texture: wgpu::SurfaceTexture,
    pub target: wgpu::TextureView,
}

impl SwapChain {
    /// Returns `None` if the adapter cannot draw to the surface.
    pub fn new(
        gpu: &Gpu,
        surface: wgpu::Surface<'static>,
        present_mode: wgpu::PresentMode,
    ) -> Option<Self> {
        use wgpu::TextureFormat::{Bgra8Unorm, Rgba8Unorm};
        let mut config = wgpu::SurfaceConfiguration {
            present_mode,
            ..surface.get_default_config(&gpu.adapter, 1, 1)?
        };
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        match formats.into_iter().find(|format| [Bgra8Unorm, Rgba8Unorm].contains(format)) {
            Some(plain) => config.format = plain,
            None => config.view_formats = vec![config.format.remove_srgb_suffix()],
        }
        Some(Self { gpu: gpu.clone(), surface: Some(surface), config, is_configured: false })
    }

    pub fn size(&self) -> UVec2 {
        UVec2::new(self.config.width, self.config.height)
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.config.format.remove_srgb_suffix()
    }

    pub fn resize(&mut self, size: UVec2) {
        let size = size.clamp(UVec2::ONE, UVec2::splat(self.gpu.capacity.texture_side));
        self.is_configured &= size == self.size();
        (self.config.width, self.config.height) = size.into();
    }

    /// If the device was lost mid-frame, wgpu still holds that frame and panics on the drop. `catch_gpu_panic` catches that.
    pub fn drop_surface(&mut self) {
        let (surface, _queue) = (self.surface.take(), self.gpu.hold_queue());
        self.gpu.catch_gpu_panic(|| drop(surface));
        self.is_configured = false;
    }

    /// Returns `None` if the window cannot be drawn just now. `create_surface` replaces a lost surface.
    pub fn next_frame(
        &mut self,
        size: impl Fn() -> UVec2,
        create_surface: impl Fn() -> Option<wgpu::Surface<'static>>,
    ) -> Result<Option<Frame>, GpuError> {
        use wgpu::CurrentSurfaceTexture as Current;
        for _ in 0..2 {
            self.resize(size());
            self.surface = self.surface.take().or_else(&create_surface);
            let Some(surface) = &self.surface else { break };
            if !std::mem::replace(&mut self.is_configured, true) {
                let _queue = self.gpu.hold_queue();
                self.gpu.catch_gpu_panic(|| surface.configure(&self.gpu.device, &self.config));
            }
            self.gpu.check()?;
            match self.gpu.catch_gpu_panic(|| surface.get_current_texture()) {
                Some(Current::Success(texture) | Current::Suboptimal(texture)) => {
                    let view = wgpu::TextureViewDescriptor {
                        format: Some(self.format()),
                        ..Default::default()
                    };
                    return Ok(Some(Frame { target: texture.texture.create_view(&view), texture }));
                }
                Some(Current::Timeout | Current::Occluded) | None => break,
                Some(Current::Outdated | Current::Validation) => self.is_configured = false,
                Some(Current::Lost) => self.drop_surface(),
            }
        }
        self.gpu.check()?;
        Ok(None)
    }

    pub fn present(&self, frame: Frame) {
        self.gpu.catch_gpu_panic(|| self.gpu.queue.present(frame.texture));
    }
}

impl Drop for SwapChain {
    fn drop(&mut self) {
        self.drop_surface();
    }
}
