//! Window operations through winit. Those that only a browser needs (see `web/window.rs`) do nothing here.

use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::error::EventLoopError;
use winit::event_loop::EventLoop;
use winit::window::{Fullscreen, Window};

use crate::platform::{Device, PageEvent};
use crate::words::Language;

/// Runs the event loop, and returns the handler once the window has closed.
pub fn run_app<T, H: ApplicationHandler<T> + 'static>(
    event_loop: EventLoop<T>,
    mut handler: H,
) -> Result<Option<H>, EventLoopError> {
    event_loop.run_app(&mut handler).map(|()| Some(handler))
}

pub fn device() -> Device {
    Device::Desktop
}

pub fn inner_size(window: &Window) -> PhysicalSize<u32> {
    window.inner_size()
}

pub fn is_hidden(window: &Window) -> bool {
    window.is_minimized() == Some(true)
}

pub fn fullscreen(window: &Window) -> Option<Fullscreen> {
    window.fullscreen()
}

pub fn set_fullscreen(window: &Window, fullscreen: Option<Fullscreen>) {
    // macOS cannot move a full-screen window, so leave full screen first. winit waits for that before re-entering.
    if let (true, Some(_), Some(Fullscreen::Borderless(Some(wanted)))) =
        (super::is_mac(), window.fullscreen(), &fullscreen)
        && window.current_monitor().as_ref() != Some(wanted)
    {
        window.set_fullscreen(None);
    }
    window.set_fullscreen(fullscreen);
}

pub fn set_title(window: &Window, title: &str) {
    window.set_title(title);
}

pub fn clipboard(input: &mut egui_winit::State) -> impl Future<Output = Option<String>> + use<> {
    std::future::ready(input.clipboard_text())
}

/// The future returns whether copying was allowed.
pub fn set_clipboard(
    input: &mut egui_winit::State,
    text: String,
) -> impl Future<Output = bool> + use<> {
    input.set_clipboard_text(text);
    std::future::ready(true)
}

/// The public URL of the page that Vida is running in. A desktop has none.
pub fn own_site() -> Option<String> {
    None
}

pub fn take_page_events() -> Vec<PageEvent> {
    Vec::new()
}

pub fn prepare_to_copy() {}

pub fn show_status(_status: &str, _notice: &str, _: Language) {}

pub fn show_failure(_: &str, _lacks_gpu: bool) {}

pub fn note_visit(_visit: &str, _has_sheet: bool) {}

pub fn add_visit(_fragment: &str) {}
