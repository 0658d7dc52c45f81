//! The presenter's window. While it is open, the audience's frame is drawn to a texture that both windows show.

use egui::{TextureId, Ui};
use web_time::Instant;
use winit::event_loop::ActiveEventLoop;

use super::passes::{Passes, has_urgent};
use super::screen::Screen;
use super::swap_chain::{Frame, SwapChain};
use crate::fonts;
use crate::gpu::{GpuError, Work};
use crate::overlay::{Layer, Painter};
use crate::platform::SecondWindow;
use crate::view::HeldPicture;

pub struct Presenter {
    swap_chain: SwapChain,
    pub window: SecondWindow,
    context: egui::Context,
    passes: Passes,
    painter: Painter,
    /// The audience's frame, and its egui texture id.
    live: Option<(HeldPicture, TextureId)>,
    /// The frame that has been laid out, until it is presented.
    frame: Option<(Frame, Option<Layer>, egui::PlatformOutput)>,
    /// When the presenter's interface next needs a frame.
    pub repaint: Option<Instant>,
}

impl Presenter {
    pub fn open(event_loop: &ActiveEventLoop, screen: &Screen, title: &str) -> Option<Self> {
        let context = fonts::context();
        let window = SecondWindow::open(event_loop, &context, title)?;
        // No vsync here: only the audience's display may limit the frame rate.
        let swap_chain = SwapChain::new(
            &screen.gpu,
            window.surface(&screen.instance)?,
            wgpu::PresentMode::AutoNoVsync,
        )?;
        let painter = Painter::new(&screen.gpu, swap_chain.format());
        Some(Self {
            swap_chain,
            window,
            context,
            passes: Passes::default(),
            painter,
            live: None,
            frame: None,
            repaint: None,
        })
    }

    /// `show` is given the texture of the audience's frame. It is not called while the window cannot be drawn.
    pub fn lay_out(
        &mut self,
        screen: &Screen,
        mut show: impl FnMut(&mut Ui, TextureId),
    ) -> Result<(), GpuError> {
        let outgrown = self.live.take_if(|(picture, _)| picture.size != screen.size());
        let (_, live) = *self.live.get_or_insert_with(|| {
            let picture = HeldPicture::blank(&screen.gpu, screen.size(), screen.format());
            let id = self.painter.register(&screen.gpu, &picture.texture, outgrown.map(|it| it.1));
            (picture, id)
        });
        let frame = self
            .swap_chain
            .next_frame(|| self.window.size(), || self.window.surface(&screen.instance))?;
        let input = egui::RawInput {
            max_texture_side: Some(screen.gpu.capacity.texture_side as usize),
            ..self.window.take_input()
        };
        self.repaint = None;
        self.frame = frame.map(|frame| {
            let (layer, platform) = self.passes.frame(&self.context, input, |ui| show(ui, live));
            self.repaint = Instant::now().checked_add(layer.repaint_after);
            (frame, Some(layer), platform)
        });
        Ok(())
    }

    pub fn has_urgent_input(&mut self) -> bool {
        self.live.is_some() && has_urgent(self.window.pending_input())
    }

    pub fn run_undrawn(&mut self, mut show: impl FnMut(&mut Ui, TextureId)) {
        let Some((_, live)) = self.live else { return };
        let output = self.passes.run(&self.context, self.window.take_input(), |ui| show(ui, live));
        self.window.take_output(output.platform_output);
    }

    /// The texture to draw the audience's frame to.
    pub fn live_target(&self) -> Option<wgpu::TextureView> {
        self.live.as_ref().map(|(picture, _)| picture.texture.clone())
    }

    /// Copies [`Self::live_target`], once drawn, to the `audience` window, and draws the presenter's own frame.
    pub fn paint(&mut self, work: &mut Work, audience: Option<&Frame>) {
        if let Some(((picture, _), audience)) = self.live.as_ref().zip(audience) {
            picture.lay_over(work, &audience.target, 1.0);
        }
        if let Some((target, layer)) =
            self.frame.as_mut().and_then(|it| Some((&it.0.target, it.1.take()?)))
        {
            self.painter.paint(work, target, layer);
        }
    }

    pub fn present(&mut self) {
        if let Some((frame, _, output)) = self.frame.take() {
            self.swap_chain.present(frame);
            self.window.take_output(output);
            self.window.end_frame();
        }
    }
}
