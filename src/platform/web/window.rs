//! The page as a window: see `assets/web/page.js`.

use wasm_bindgen::prelude::*;
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::error::EventLoopError;
use winit::event_loop::EventLoop;
use winit::monitor::MonitorHandle;
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys};
use winit::window::{Fullscreen, Window, WindowAttributes};

use crate::platform::{Device, Task};
use crate::words::Language;

#[wasm_bindgen(js_namespace = page)]
extern "C" {
    fn canvas() -> web_sys::HtmlCanvasElement;
    fn matches(media_query: &str) -> bool;
    #[wasm_bindgen(js_name = isMac)]
    pub fn is_mac() -> bool;
    #[wasm_bindgen(js_name = isPhone)]
    fn is_phone() -> bool;
    #[wasm_bindgen(js_name = isHidden)]
    fn is_tab_hidden() -> bool;
    #[wasm_bindgen(js_name = isFullscreen)]
    fn is_fullscreen() -> bool;
    #[wasm_bindgen(js_name = setFullscreen)]
    fn ask_for_fullscreen(is_wanted: bool);
    #[wasm_bindgen(js_name = setTitle)]
    fn set_document_title(title: &str);
    /// Returns whether a wake lock is wanted and the browser supports one.
    #[wasm_bindgen(js_name = keepAwake)]
    fn set_awake(is_wanted: bool) -> bool;
    #[wasm_bindgen(js_name = site)]
    pub fn own_site() -> Option<String>;
    #[wasm_bindgen(js_name = showStatus)]
    fn set_status(status: &str, notice: &str, language: &str);
    #[wasm_bindgen(js_name = showFailure)]
    pub fn show_failure(cause: &str, lacks_gpu: bool);
}

#[wasm_bindgen(js_namespace = visits)]
extern "C" {
    /// Stores a visit in the current history entry. While `has_sheet`, Back closes the open card or panel.
    #[wasm_bindgen(js_name = note)]
    pub fn note_visit(visit: &str, has_sheet: bool);
    /// Adds an entry for a link that has been followed.
    #[wasm_bindgen(js_name = add)]
    pub fn add_visit(fragment: &str);
}

#[wasm_bindgen(js_namespace = clipboard)]
extern "C" {
    #[wasm_bindgen(js_name = read)]
    fn read_clipboard() -> js_sys::Promise;
    /// Starts a clipboard write whose text comes later. Call this within the user's gesture.
    #[wasm_bindgen(js_name = prepare)]
    pub fn prepare_to_copy();
    #[wasm_bindgen(js_name = write)]
    pub(super) fn write_clipboard(text: &str) -> js_sys::Promise;
}

/// Returns at once. The handler lives as long as the page.
pub fn run_app<T, H: ApplicationHandler<T> + 'static>(
    event_loop: EventLoop<T>,
    handler: H,
) -> Result<Option<H>, EventLoopError> {
    event_loop.spawn_app(handler);
    Ok(None)
}

/// The page's style gives the canvas its size, and its scripts decide which defaults to prevent.
pub fn adapt_window(_: WindowAttributes) -> WindowAttributes {
    Window::default_attributes().with_canvas(Some(canvas())).with_prevent_default(false)
}

pub fn finish_window_setup(_: &Window) {}

pub fn device() -> Device {
    match (is_phone(), matches("(pointer: coarse)")) {
        (true, _) => Device::Phone,
        (false, true) => Device::Tablet,
        (false, false) => Device::Desktop,
    }
}

pub fn reduces_motion() -> bool {
    matches("(prefers-reduced-motion: reduce)")
}

pub fn monitor_name(monitor: &MonitorHandle) -> Option<String> {
    monitor.name()
}

/// When Chromium emulates a phone, the size that it gives winit ignores the phone's pixel ratio.
pub fn inner_size(window: &Window) -> PhysicalSize<u32> {
    let (told, canvas) = (window.inner_size(), canvas());
    let laid_out = LogicalSize::new(canvas.client_width(), canvas.client_height());
    let laid_out = laid_out.to_physical(window.scale_factor());
    if told.width.abs_diff(laid_out.width) <= 3 { told } else { laid_out }
}

pub fn is_hidden(_: &Window) -> bool {
    is_tab_hidden()
}

pub fn fullscreen(_: &Window) -> Option<Fullscreen> {
    is_fullscreen().then_some(Fullscreen::Borderless(None))
}

pub fn set_fullscreen(_: &Window, fullscreen: Option<Fullscreen>) {
    ask_for_fullscreen(fullscreen.is_some());
}

pub fn set_title(_: &Window, title: &str) {
    set_document_title(title);
}

pub fn keep_awake() -> Task<String> {
    struct Awake;
    impl Drop for Awake {
        fn drop(&mut self) {
            set_awake(false);
        }
    }
    Task::spawn(async |_| {
        let _awake = Awake;
        if set_awake(true) { std::future::pending().await } else { "there is no wake lock".into() }
    })
}

pub fn clipboard(_: &mut egui_winit::State) -> impl Future<Output = Option<String>> + use<> {
    // Request the text now, within the user's gesture.
    let text = wasm_bindgen_futures::JsFuture::from(read_clipboard());
    let (sender, receiver) = async_channel::bounded(1);
    wasm_bindgen_futures::spawn_local(async move {
        _ = sender.try_send(text.await.ok().and_then(|it| it.as_string()))
    });
    async move { receiver.recv().await.ok()? }
}

pub fn set_clipboard(
    _: &mut egui_winit::State,
    text: String,
) -> impl Future<Output = bool> + use<> {
    let write = async move |_| {
        let allowed = wasm_bindgen_futures::JsFuture::from(write_clipboard(&text)).await;
        allowed.is_ok_and(|it| it.is_truthy())
    };
    Task::spawn(write).wait()
}

/// Writes both texts to ARIA live regions, which a screen reader announces.
pub fn show_status(status: &str, notice: &str, language: Language) {
    set_status(status, notice, language.code());
}
