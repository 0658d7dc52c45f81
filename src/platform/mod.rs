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
