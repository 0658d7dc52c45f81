//! A second window, for the presenter's screen.

use std::sync::Arc;

use glam::UVec2;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::monitor::MonitorHandle;
use winit::window::{Fullscreen, Window, WindowId};

use super::ScreenReader;

pub struct SecondWindow {
    window: Arc<Window>,
    input: egui_winit::State,
    reader: ScreenReader,
    is_closed: bool,
}

impl SecondWindow {
    pub fn open(
        event_loop: &ActiveEventLoop,
        context: &egui::Context,
        title: &str,
    ) -> Option<Self> {
        let attributes = Window::default_attributes()
            .with_title(title)
            .with_visible(false)
            .with_inner_size(LogicalSize::new(1180, 720));
        let attributes =
            super::adapt_window(attributes.with_min_inner_size(LogicalSize::new(640, 400)));
        let window = Arc::new(event_loop.create_window(attributes).ok()?);
        let reader = ScreenReader::new(event_loop, &window);
        window.set_visible(true);
        let scale = Some(window.scale_factor() as f32);
        let input = egui_winit::State::new(
            context.clone(),
            egui::ViewportId::ROOT,
            &window,
            scale,
            None,
            None,
        );
        Some(Self { window, input, reader, is_closed: false })
    }

    /// Makes the window full screen on `monitor`, or an ordinary window if that is `None`.
    pub fn fill(&self, monitor: Option<MonitorHandle>) {
        super::set_fullscreen(&self.window, monitor.map(|it| Fullscreen::Borderless(Some(it))));
    }

    pub fn surface(&self, instance: &wgpu::Instance) -> Option<wgpu::Surface<'static>> {
        instance.create_surface(self.window.clone()).ok()
    }

    pub fn size(&self) -> UVec2 {
        <[u32; 2]>::from(self.window.inner_size()).into()
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// Returns whether the event was for this window.
    pub fn take_event(&mut self, id: WindowId, event: &WindowEvent) -> bool {
        if id == self.window.id() {
            self.is_closed |= matches!(event, WindowEvent::CloseRequested | WindowEvent::Destroyed);
            self.reader.take_event(&self.window, event);
            _ = self.input.on_window_event(&self.window, event);
        }
        id == self.window.id()
    }

    pub fn pending_input(&mut self) -> &[egui::Event] {
        self.input.egui_input_mut().events.extend(self.reader.take_input());
        &self.input.egui_input().events
    }

    pub fn take_input(&mut self) -> egui::RawInput {
        self.input.take_egui_input(&self.window)
    }

    /// Call this after each pass.
    pub fn take_output(&mut self, mut output: egui::PlatformOutput) {
        self.reader.show(self.input.egui_ctx(), &mut output);
        self.input.handle_platform_output(&self.window, output);
    }

    /// Call this after presenting a frame.
    pub fn end_frame(&self) {}
}
