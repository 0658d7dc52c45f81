//! The presenter's screen as a second tab: see `assets/web/presenter.js`.

use egui::{Event, RawInput, Rect};
use glam::UVec2;
use wasm_bindgen::prelude::*;
use web_time::Instant;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::monitor::MonitorHandle;
use winit::window::WindowId;

use super::input::events_of;
use crate::platform::PageEvent;

#[wasm_bindgen(js_namespace = presenter)]
extern "C" {
    /// Returns whether the browser allowed the tab to open.
    #[wasm_bindgen(js_name = open)]
    fn open_tab(title: &str) -> bool;
    #[wasm_bindgen(js_name = close)]
    fn close_tab();
    #[wasm_bindgen(js_name = isClosed)]
    fn is_tab_closed() -> bool;
    #[wasm_bindgen(js_name = canvas)]
    fn own_canvas() -> web_sys::HtmlCanvasElement;
    /// The tab's width and height in pixels, then its pixels per point.
    fn measures() -> Vec<f32>;
    #[wasm_bindgen(js_name = take)]
    fn take_reports() -> String;
    fn show();
}

pub struct SecondWindow {
    opened: Instant,
    events: Vec<Event>,
}

impl SecondWindow {
    pub fn open(_: &ActiveEventLoop, _: &egui::Context, title: &str) -> Option<Self> {
        open_tab(title).then(|| Self { opened: Instant::now(), events: Vec::new() })
    }

    pub fn fill(&self, _: Option<MonitorHandle>) {}

    pub fn surface(&self, instance: &wgpu::Instance) -> Option<wgpu::Surface<'static>> {
        instance.create_surface(wgpu::SurfaceTarget::Canvas(own_canvas())).ok()
    }

    pub fn size(&self) -> UVec2 {
        glam::Vec2::from_slice(&measures()).as_uvec2()
    }

    pub fn is_closed(&self) -> bool {
        is_tab_closed()
    }

    pub fn take_event(&mut self, _: WindowId, _: &WindowEvent) -> bool {
        false
    }

    pub fn pending_input(&mut self) -> &[Event] {
        let inputs = events_of(&take_reports())
            .filter_map(|it| if let PageEvent::Input(event) = it { Some(event) } else { None });
        self.events.extend(inputs);
        &self.events
    }

    pub fn take_input(&mut self) -> RawInput {
        self.pending_input();
        let (measures, events) = (measures(), std::mem::take(&mut self.events));
        let screen_rect = Some(Rect::from_min_size(
            egui::Pos2::ZERO,
            egui::vec2(measures[0], measures[1]) / measures[2],
        ));
        let mut input = RawInput {
            screen_rect,
            events,
            time: Some(self.opened.elapsed().as_secs_f64()),
            ..RawInput::default()
        };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point =
            Some(measures[2]);
        input
    }

    pub fn take_output(&mut self, _: egui::PlatformOutput) {}

    /// Copies the frame to the tab. Call this after presenting a frame.
    pub fn end_frame(&self) {
        show();
    }
}

impl Drop for SecondWindow {
    fn drop(&mut self) {
        close_tab();
    }
}
