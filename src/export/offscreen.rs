//! Renders a timeline's current generation, with its overlay, into pixels on the CPU.

use egui::{Pos2, Rect, vec2};
use glam::UVec2;
use wgpu::{TexelCopyBufferInfo, TexelCopyBufferLayout, TexelCopyTextureInfo};

use super::InvalidExport;
use super::picture::Picture;
use super::printed_text::extract_text;
use crate::fonts;
use crate::gpu::{Gpu, GpuError};
use crate::overlay::{Layer, Painter};
use crate::platform::PrintedLine;
use crate::scene::{Caption, Look, Scene};
use crate::timeline::Timeline;
use crate::view::{Background, RenderQuality, Viewer, Viewport};
use crate::words::Language;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// Multisampled targets of more pixels would not fit in one allocation.
pub(super) const MOST_PIXELS: u64 = 8192 * 8192;
/// Rows are read back this many at a time, to spare staging memory.
const ROWS_AT_ONCE: u32 = 512;

/// A viewer that draws to a texture of its own.
pub struct Offscreen {
    pub(super) gpu: Gpu,
    pub viewer: Viewer,
    /// The full viewport, before any space is set aside for a caption.
    pub whole: Viewport,
    target: wgpu::TextureView,
    pub(super) background: Background,
    /// Created when an overlay is first drawn.
    overlay: Option<(egui::Context, Painter)>,
}

impl Offscreen {
    pub fn check_size(gpu: &Gpu, size: UVec2) -> Result<(), InvalidExport> {
        let side = gpu.capacity.texture_side;
        if size.max_element() > side || u64::from(size.x) * u64::from(size.y) > MOST_PIXELS {
            return Err(InvalidExport::TooManyPixels { side });
        }
        if size.min_element() == 0 { Err(InvalidExport::NoPixels) } else { Ok(()) }
    }

    pub fn new(gpu: &Gpu, size: UVec2) -> Result<Self, GpuError> {
        Self::with_quality(gpu, size, RenderQuality::default())
    }

    pub fn with_quality(gpu: &Gpu, size: UVec2, finish: RenderQuality) -> Result<Self, GpuError> {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let target =
            gpu.try_allocating(|| gpu.texture("picture", size.extend(1), FORMAT, usage, |_| {}))?;
        let viewer = Viewer::new(gpu, FORMAT, Viewport::whole(size), finish);
        Ok(Self {
            gpu: gpu.clone(),
            background: finish.background,
            whole: viewer.viewport,
            viewer,
            target,
            overlay: None,
        })
    }

    pub fn make_room_for(&mut self, caption: &Caption, language: Language) {
        self.viewer.viewport = self.whole.beside(caption, language);
    }

    /// Points the cameras at the world's cells for a still picture, and reads the cells into the viewer's caches.
    pub async fn set_up(&mut self, timeline: &Timeline, look: &Look) -> Result<(), GpuError> {
        self.set_up_as(timeline, look, false).await
    }

    /// Like `set_up`. If `running`, frames the world as the window does during play, with room for a pattern to spread.
    pub(super) async fn set_up_as(
        &mut self,
        timeline: &Timeline,
        look: &Look,
        running: bool,
    ) -> Result<(), GpuError> {
        let measurement = timeline.world().cells().measure(&self.gpu).await?;
        self.viewer.open(timeline, measurement.bounds, look, running);
        self.refresh(timeline, look).await?;
        self.viewer.follow(look, measurement.bounds, true);
        Ok(())
    }

    /// Reads the world into the viewer's caches, without moving the cameras.
    pub async fn refresh(&mut self, timeline: &Timeline, look: &Look) -> Result<(), GpuError> {
        self.gpu.try_run_until_done(|work| self.viewer.refresh(work, timeline, look)).await?;
        self.viewer.await_outline().await
    }

    /// Draws until every sample has been accumulated.
    pub async fn draw(&mut self, look: &Look) -> Result<(), GpuError> {
        self.gpu
            .run_until_done(|work| {
                self.viewer.draw(work, &self.target, look);
                !self.viewer.is_unfinished(look)
            })
            .await
    }

    /// Draws a scene's world, and finds out which of its marks that hides.
    pub(super) async fn draw_for_marks(&mut self, scene: &Scene) -> Result<(), GpuError> {
        self.draw(&scene.look).await?;
        if !scene.marks.is_empty() {
            let mut work = self.gpu.one_off_work();
            self.viewer.measure_depths(&mut work, &scene.look);
            work.submit();
        }
        self.viewer.depths.wait().await
    }

    /// Saves the last frame's picture of the world, to cross-fade from.
    pub fn hold_picture(&mut self, look: &Look) {
        let mut work = self.gpu.one_off_work();
        self.viewer.hold_picture(&mut work, look, 1.0);
        work.submit();
    }

    /// Cross-fades to the new picture by `presence`, from 0 to 1, and calls `paint` to draw the overlay. If `printed`,
    /// the overlay's text is returned for a PDF instead of being drawn.
    pub(super) fn draw_over(
        &mut self,
        presence: f64,
        printed: bool,
        paint: impl Fn(&egui::Painter, &Viewer, &Viewport),
    ) -> Vec<PrintedLine> {
        let (size, side) = (self.viewer.viewport.size, self.gpu.capacity.texture_side as usize);
        let screen_rect = Rect::from_min_size(Pos2::ZERO, vec2(size.x as f32, size.y as f32));
        let make = || (fonts::context(), Painter::new(&self.gpu, FORMAT));
        let (context, painter) = self.overlay.get_or_insert_with(make);
        let input = egui::RawInput {
            screen_rect: Some(screen_rect),
            max_texture_side: Some(side),
            ..Default::default()
        };
        let mut output =
            context.run_ui(input, |ui| paint(ui.painter(), &self.viewer, &Viewport::whole(size)));
        let lines = if printed { extract_text(context, &mut output.shapes) } else { Vec::new() };
        let mut work = self.gpu.one_off_work();
        self.viewer.fade_in(&mut work, &self.target, presence);
        painter.paint(&mut work, &self.target, Layer::of(context, output));
        work.submit();
        lines
    }

    pub async fn read(&self) -> Result<Picture, GpuError> {
        let size = self.viewer.viewport.size;
        let stride = (4 * size.x).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let mut pixels = Vec::new();
        let mut alphas = (self.background == Background::Transparent).then(Vec::new);
        for top in (0..size.y).step_by(ROWS_AT_ONCE as usize) {
            let rows = ROWS_AT_ONCE.min(size.y - top);
            let mut work = self.gpu.one_off_work();
            let readback = work.read_with(u64::from(stride * rows), |encoder, buffer| {
                let origin = wgpu::Origin3d { x: 0, y: top, z: 0 };
                let from = TexelCopyTextureInfo { origin, ..self.target.texture().as_image_copy() };
                let layout =
                    TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
                let extent = crate::gpu::extent(size.with_y(rows).extend(1));
                encoder.copy_texture_to_buffer(
                    from,
                    TexelCopyBufferInfo { buffer, layout },
                    extent,
                );
            });
            work.submit();
            for row in readback.wait::<[u8; 4]>().await?.chunks(stride as usize / 4) {
                let row = &row[..size.x as usize];
                match &mut alphas {
                    Some(alphas) => {
                        pixels.extend(row.iter().copied().map(unmultiplied));
                        alphas.extend(row.iter().map(|pixel| pixel[3]));
                    }
                    None => {
                        pixels.extend(row.iter().map(|&[red, green, blue, _]| [red, green, blue]))
                    }
                }
            }
        }
        Ok(Picture { size, pixels, alphas })
    }
}

/// Undoes premultiplied alpha, which PNG does not use.
fn unmultiplied([red, green, blue, alpha]: [u8; 4]) -> [u8; 3] {
    [red, green, blue]
        .map(|level| (255.0 * f32::from(level) / f32::from(alpha.max(1))).round() as u8)
}
