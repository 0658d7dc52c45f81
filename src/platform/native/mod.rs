//! Linux, macOS and Windows.

pub mod cache;
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(not(any(windows, target_os = "macos")), path = "linux.rs")]
mod desktop;
mod dialogs;
mod drafts;
pub mod fs;
mod graphics;
mod output;
mod pdf;
mod screen_reader;
mod second_window;
mod threads;
mod video;
mod window;

use std::sync::{Arc, LazyLock};

use chrono::Timelike;
use egui::epaint::text::{FallbackRequest, FontProvider};
use egui_system_font_provider::SystemFontProvider;

pub use desktop::*;
pub use dialogs::*;
pub use graphics::*;
pub use output::Output;
pub use pdf::Pdf;
pub use screen_reader::ScreenReader;
pub use second_window::SecondWindow;
pub use threads::*;
pub use video::Video;
pub use window::*;

use super::Task;

pub const HOST: super::Host = super::Host {
    has_folders: true,
    warns_before_closing: true,
    reserves_keys: false,
    has_own_text_field: false,
    has_status_line: false,
    writes_pdf: true,
    knows_missing_letters: true,
    has_remote_gpu: false,
    reader_allowance: 64 << 20,
};

pub fn is_mac() -> bool {
    cfg!(target_os = "macos")
}

/// Adds the system's fonts as fallbacks. They are enumerated only when a character is first missing.
pub fn add_system_fonts(context: &egui::Context) {
    static FONTS: LazyLock<SystemFontProvider> = LazyLock::new(SystemFontProvider::new);
    context.add_font_provider(Arc::new(|request: &FallbackRequest| FONTS.font_for(request)));
}

/// Prepares a Hebrew or Arabic word, or a number in Arabic digits, for egui. egui's shaper lays out all of those from
/// right to left, so text that is not `is_right_to_left` is reversed first.
pub fn shaped(word: String, is_right_to_left: bool) -> String {
    if is_right_to_left { word } else { word.chars().rev().collect() }
}

/// The local time, as the hour and the minute.
pub fn time_of_day() -> [u32; 2] {
    let now = chrono::Local::now();
    [now.hour(), now.minute()]
}

/// Keeps the screen awake until the task is dropped. If that fails, the task ends and returns the reason.
pub fn keep_awake() -> Task<String> {
    // The request may be slow, and on Windows lasts only as long as the thread that made it.
    Task::spawn(async |_| {
        let mut request = keepawake::Builder::default();
        request.display(true).reason("Presenting").app_name("Vida").app_reverse_domain("vida");
        match request.create() {
            Ok(_held) => std::future::pending().await,
            Err(error) => error.to_string(),
        }
    })
}

/// Calls `handler` at Ctrl+C or a logout, in place of ending the program.
pub fn on_interrupt(handler: impl FnMut() + Send + 'static) {
    _ = ctrlc::set_handler(handler);
}

/// Runs `command`, and returns whether the last word of its output is `word`.
#[cfg(not(windows))]
fn prints(command: &[&str], word: &str) -> bool {
    use std::process::{Command, Stdio};
    let output = Command::new(command[0]).args(&command[1..]).stdin(Stdio::null()).output();
    output
        .is_ok_and(|it| String::from_utf8_lossy(&it.stdout).split_whitespace().last() == Some(word))
}
