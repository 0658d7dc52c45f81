//! Pictures and clips, and files that are written whole or not at all.

mod clip;
mod document;
mod format;
mod gif;
mod looping;
mod order;
mod output;
mod picture;
mod recorder;
mod shot;
mod sink;
mod studio;
#[cfg(test)]
mod tests;
mod video;

use std::path::PathBuf;

pub use document::Document;
pub use format::Format;
pub use order::{Order, Take};
pub use output::{Output, OutputError};
pub use picture::Picture;
pub use studio::Studio;

use crate::analysis::Halt;
use crate::gpu::GpuError;
use crate::world::WorldError;

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    /// What was asked for cannot be made.
    #[error("{0}")]
    Impossible(String),
    #[error(
        "{} needs ffmpeg, which was not found: install it, or export a .gif or .png files", .0.display()
    )]
    NoFfmpeg(PathBuf),
    #[error("ffmpeg failed: {0}")]
    Ffmpeg(String),
    #[error(transparent)]
    Output(#[from] OutputError),
    #[error(transparent)]
    Halt(#[from] Halt),
}

impl From<WorldError> for ExportError {
    fn from(error: WorldError) -> Self {
        Self::Halt(error.into())
    }
}

impl From<GpuError> for ExportError {
    fn from(error: GpuError) -> Self {
        Self::Halt(error.into())
    }
}
