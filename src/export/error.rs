//! Why an export fails.

use std::path::PathBuf;

use super::gif::MOST_FPS;
use super::looping::LONGEST_SEARCH;
use super::offscreen::MOST_PIXELS;
use crate::gpu::GpuError;
use crate::platform::{OutputError, VideoError};
use crate::scene::View;
use crate::words::{Count, Message, ToMessage, message};
use crate::world::WorldError;

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum ExportError {
    InvalidExport(#[from] InvalidExport),
    Video(#[from] VideoError),
    Output(#[from] OutputError),
    World(#[from] WorldError),
}

impl ToMessage for ExportError {
    fn message(&self) -> Message {
        match self {
            Self::InvalidExport(error) => error.message(),
            Self::Video(error) => error.message(),
            Self::Output(error) => error.message(),
            Self::World(error) => error.message(),
        }
    }
}

/// A request that cannot be exported.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum InvalidExport {
    Extension(PathBuf),
    NoSite {
        site: PathBuf,
        cause: std::io::Error,
    },
    SequenceToStream,
    TooManyPixels {
        side: u32,
    },
    NoPixels,
    FastGif,
    Slide(usize, WorldError),
    NoDeck,
    NoNextSlide,
    Move(View, View),
    TooLate,
    Unloopable,
    NoPeriod,
    Transparent,
    Supports,
    ModelOfClip,
    PdfOfClip,
    PdfInBrowser,
    NotesWithoutPdf,
    PaperWithoutPdf,
    Millimetres,
    LoopOfStep,
    ModelOfSheet,
    EmptyModel,
    /// The message gives the model's size and the limit.
    LargeModel(Message),
}

impl ToMessage for InvalidExport {
    fn message(&self) -> Message {
        match self {
            Self::Extension(path) => message!("export-extension", path),
            Self::NoSite { site, cause } => message!("no-site", site, cause),
            Self::SequenceToStream => message!("sequence-to-stream"),
            Self::TooManyPixels { side } => {
                message!("too-many-pixels", side, most_pixels = MOST_PIXELS)
            }
            Self::NoPixels => message!("no-pixels"),
            Self::FastGif => message!("gif-too-fast", most_fps = MOST_FPS),
            Self::Slide(number, problem) => message!("at-slide", number, problem),
            Self::NoDeck => message!("export-no-deck"),
            Self::NoNextSlide => message!("no-next-slide"),
            Self::Move(from, to) => message!("cannot-move", from, to),
            Self::Transparent => message!("transparent-png-only"),
            Self::Supports => message!("supports-stack-only"),
            Self::ModelOfClip => message!("model-of-clip"),
            Self::PdfOfClip => message!("pdf-of-clip"),
            Self::PdfInBrowser => message!("pdf-in-browser"),
            Self::NotesWithoutPdf => message!("notes-pdf-only"),
            Self::PaperWithoutPdf => message!("paper-pdf-only"),
            Self::Millimetres => message!("millimetres-model-only"),
            Self::LoopOfStep => message!("loop-of-step"),
            Self::ModelOfSheet => message!("model-of-sheet"),
            Self::EmptyModel => message!("model-empty"),
            Self::LargeModel(size) => size.clone(),
            Self::TooLate => message!("too-late"),
            Self::Unloopable => message!("unloopable"),
            Self::NoPeriod => message!("no-period", most = Count(LONGEST_SEARCH)),
        }
    }
}

impl From<GpuError> for ExportError {
    fn from(error: GpuError) -> Self {
        Self::World(error.into())
    }
}
