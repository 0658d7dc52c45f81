//! All that differs between systems, behind one set of names. The only other `cfg` for one is in
//! `lib.rs`, which gives a browser the page in place of the command line.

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

/// What a desktop and a browser do differently. Each half of this module has a `HOST`.
pub struct Host {
    /// Whether the user's files stay at their paths. A browser only takes uploads and gives downloads.
    pub has_folders: bool,
    /// Whether the program is told before it is closed, and so can save at the last moment.
    pub warns_before_closing: bool,
    /// Whether some keys belong to the host, F11 among them.
    pub reserves_keys: bool,
    /// Whether text is typed into an unseen field of the host's, which takes the focus from the window.
    pub has_own_text_field: bool,
    /// Whether the host reads out a line of status that the program gives it.
    pub has_status_line: bool,
    pub writes_pdf: bool,
    /// Whether the program can tell that no font has a letter.
    pub knows_missing_letters: bool,
    /// Whether the GPU is reached through another process. That compiles shaders in its queue, frees textures
    /// late, and takes longer to pass on work and results.
    pub has_remote_gpu: bool,
    /// The bytes that a pattern's reader may take beyond the memory budget.
    pub reader_allowance: u64,
}

/// Where the program keeps files. [`fs::folder`] finds each.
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

/// What comes to a page, and not through winit.
#[cfg_attr(not(target_family = "wasm"), expect(dead_code))]
pub enum PageEvent {
    Input(egui::Event),
    /// It was dropped or pasted.
    File(PathBuf),
    /// The tab has gone to another entry of its history: that address, and the visit that it holds, in JSON.
    Address(String, String),
    /// The browser's Back was pressed while a sheet was open.
    Back,
    /// The browser's storage has refused a file, which is now only in memory.
    Unstored,
}

/// A line of real text on a page, in the pixels of its picture.
#[cfg_attr(target_family = "wasm", expect(dead_code))]
pub struct PrintedLine {
    /// Each with where it starts on its baseline.
    pub letters: Vec<(char, egui::Pos2)>,
    pub size: f32,
    /// The width of an outline that makes it bolder.
    pub weight: f32,
    pub colour: egui::Color32,
    /// A letter is in the first that has it.
    pub fonts: Arc<[egui::FontData]>,
}

/// How the window is held and touched.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Device {
    #[default]
    Desktop,
    /// A large screen with no mouse.
    #[cfg_attr(not(target_family = "wasm"), allow(dead_code))]
    Tablet,
    Phone,
}
