//! Everything that differs between platforms, behind one API. The only other platform `cfg` is in `lib.rs`, which
//! builds `page.rs` instead of `cli/` for a browser.

mod error;
mod progress;
#[cfg_attr(not(target_family = "wasm"), path = "native/mod.rs")]
#[cfg_attr(target_family = "wasm", path = "web/mod.rs")]
mod system;
mod task;

use std::path::PathBuf;
use std::sync::Arc;

pub use error::{NoDialog, OutputError, VideoError};
pub use progress::Progress;
pub use system::*;
pub use task::{Task, Tasks, Yielder, listen, notify, sleep};

/// The capabilities that differ between a desktop and a browser. `native/` and `web/` each define a `HOST`.
pub struct Host {
    /// Whether the user's files stay at their paths. A browser only takes uploads and gives downloads.
    pub has_folders: bool,
    /// Whether the program is told before it is closed, and so can save at the last moment.
    pub warns_before_closing: bool,
    /// Whether some keys belong to the host, F11 among them.
    pub reserves_keys: bool,
    /// Whether text is typed into a hidden field of the host's, which takes the focus from the window.
    pub has_own_text_field: bool,
    /// Whether the host reads out a line of status that the program gives it.
    pub has_status_line: bool,
    pub writes_pdf: bool,
    /// Whether the program can detect a character that no font covers.
    pub knows_missing_letters: bool,
    /// Whether the GPU is reached through another process, which compiles shaders on the GPU's queue, frees textures
    /// late, and adds latency.
    pub has_remote_gpu: bool,
    /// The bytes that a pattern's reader may take beyond the memory budget.
    pub reader_allowance: u64,
}

/// The folders that the program keeps files in. [`fs::folder`] returns their paths.
#[derive(Clone, Copy)]
pub enum Folder {
    Settings,
    /// The user's documents, or else the program's own data.
    Documents,
    /// Data that stays on this computer.
    LocalData,
    Cache,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Container {
    Mp4,
    Webm,
}

/// A browser event that does not come through winit.
#[cfg_attr(not(target_family = "wasm"), expect(dead_code))]
pub enum PageEvent {
    Input(egui::Event),
    /// A file was dropped or pasted.
    File(PathBuf),
    /// The tab has moved to another entry of its history. Holds the entry's URL and the JSON of its visit.
    Address(String, String),
    /// The browser's Back button was pressed while a card or the phone's panel was open.
    Back,
    /// The browser's storage has refused a file, which is now only in memory.
    Unstored,
}

/// A picture and text on a PDF page. They are measured in pixels from `corner`, and a pixel is `scale` points.
#[cfg_attr(target_family = "wasm", expect(dead_code))]
#[derive(Default)]
pub struct PrintedPart {
    pub corner: egui::Pos2,
    pub scale: f32,
    /// A PNG and its size.
    pub picture: Option<(Vec<u8>, egui::Vec2)>,
    pub is_framed: bool,
    pub lines: Vec<PrintedLine>,
}

/// A line of selectable text in a [`PrintedPart`].
#[cfg_attr(target_family = "wasm", expect(dead_code))]
pub struct PrintedLine {
    /// Each character, and where it starts on the baseline.
    pub letters: Vec<(char, egui::Pos2)>,
    pub size: f32,
    /// The width of the outline that makes the text bold.
    pub weight: f32,
    pub is_italic: bool,
    /// Whether the letters stand further apart than the font would put them.
    pub is_spaced: bool,
    pub colour: egui::Color32,
    /// Each character uses the first of these fonts that covers it.
    pub fonts: Arc<[egui::FontData]>,
}

/// The kind of device, which decides the interface's layout and the size of its controls.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Device {
    #[default]
    Desktop,
    /// A large screen with no mouse.
    #[cfg_attr(not(target_family = "wasm"), allow(dead_code))]
    Tablet,
    Phone,
}
