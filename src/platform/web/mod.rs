//! A browser. It has one thread that may never block, and no folders, signals or child processes.
//!
//! Calls to browser APIs are in the scripts in `assets/web/`. Each file here declares the functions that it uses.

pub mod cache;
mod controls;
pub mod fs;
mod input;
mod letters;
mod output;
mod second_window;
mod video;
mod window;

use wasm_bindgen::prelude::*;
use wgpu::ErrorFilter;

use crate::words::ToMessage;

pub use controls::ScreenReader;
pub use fs::{choose_file, choose_folder};
pub use input::take_page_events;
pub use letters::{add_system_fonts, shaped};
pub use output::Output;
pub use second_window::SecondWindow;
pub use video::Video;
pub use window::*;

pub const HOST: super::Host = super::Host {
    has_folders: false,
    warns_before_closing: false,
    reserves_keys: true,
    has_own_text_field: true,
    has_status_line: true,
    writes_pdf: false,
    knows_missing_letters: false,
    has_remote_gpu: true,
    reader_allowance: 16 << 20,
};
pub const DISPLAY_VARIABLES: &[&str] = &[];
/// wgpu panics at an internal error that a scope has caught.
pub const ERROR_FILTERS: &[ErrorFilter] = &[ErrorFilter::Validation, ErrorFilter::OutOfMemory];

#[wasm_bindgen(js_namespace = page)]
extern "C" {
    #[wasm_bindgen(js_name = nextTurn)]
    async fn next_turn();
    #[wasm_bindgen(js_name = memoryLimit)]
    fn memory_limit_in_bytes() -> f64;
}

/// Never constructed: the PDF library would make the download too large.
pub struct Pdf(());

impl Pdf {
    pub fn new() -> Option<Self> {
        None
    }

    pub fn add_page(&mut self, _: egui::Vec2, _: Vec<super::PrintedPart>) {}

    pub fn finish(self) -> std::io::Result<Vec<u8>> {
        Err(std::io::ErrorKind::Unsupported.into())
    }
}

/// The local time, as the hour and the minute.
pub fn time_of_day() -> [u32; 2] {
    let now = js_sys::Date::new_0();
    [now.get_hours(), now.get_minutes()]
}

pub struct Worker;

impl Worker {
    pub fn spawn(work: impl AsyncFnOnce() + Send + 'static) -> Self {
        wasm_bindgen_futures::spawn_local(async move { work().await });
        Self
    }
}

/// Yields to the browser, so that it can draw and take input. A future that woke itself would resume at once.
pub async fn yield_now() {
    next_turn().await;
}

pub fn before_exit(work: impl Future<Output = ()> + 'static) {
    wasm_bindgen_futures::spawn_local(work);
}

/// The browser itself reports the end of work on the GPU.
pub async fn wait_for_gpu(_presents: bool, _poll: impl FnOnce(bool), ended: impl Future) {
    ended.await;
}

/// WebGPU's calls do nothing on a lost device, so there is no panic to catch.
pub fn catch_gpu_panic<T>(call: impl FnOnce() -> T) -> Option<T> {
    Some(call())
}

pub fn memory_limit() -> u64 {
    memory_limit_in_bytes() as u64
}

pub fn system_memory() -> u64 {
    0
}

/// A browser offers one adapter. Without `HighPerformance`, a laptop would offer its integrated GPU.
pub async fn adapters(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::HighPerformance,
        ..Default::default()
    };
    Vec::from_iter(instance.request_adapter(&options).await)
}

pub fn adapter_memory(_: &wgpu::Adapter) -> Option<u64> {
    None
}

pub fn on_interrupt(_: impl FnMut() + Send + 'static) {}

/// The message of a JavaScript exception.
fn text_of(error: JsValue) -> String {
    error.unchecked_into::<js_sys::Error>().message().into()
}
