//! Exports pictures, clips, models, PDFs and web pages, and opens any file that Vida has saved.

mod clip;
mod document;
mod error;
mod format;
mod gif;
mod handout;
mod looping;
mod model;
mod offscreen;
mod page;
mod pages;
mod picture;
mod plot;
mod printed_text;
mod recorder;
mod request;
mod shot;
mod sink;
mod still;
#[cfg(test)]
mod tests;

pub use document::{Document, OpenError};
pub use error::{ExportError, InvalidExport};
pub use format::Format;
pub use offscreen::Offscreen;
pub use page::{is_page, write_page};
pub use pages::Paper;
pub use picture::{Picture, SceneChunk};
pub use plot::Plot;
pub use request::{Export, Footage};
pub use sink::{frame_number, numbered};
pub use still::ExportContext;
