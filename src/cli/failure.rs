//! Why the program ends early, and with which status.

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

use crate::app::AppError;
use crate::export::ExportError;
use crate::gpu::GpuError;
use crate::platform::{OutputError, VideoError};
use crate::world::WorldError;

pub enum Failure {
    /// The arguments or a file are at fault.
    Input(String),
    Other(String),
    /// Ctrl+C was pressed. The text says what became of the work.
    Interrupted(String),
}

impl Failure {
    pub fn input(error: impl Display) -> Self {
        Self::Input(error.to_string())
    }

    /// Returns `Ok(Some(_))` if the world outgrew its memory: that is the only failure that leaves it intact to save.
    pub fn if_outgrown(outcome: Result<(), WorldError>) -> Result<Option<Self>, Self> {
        match outcome {
            Ok(()) => Ok(None),
            Err(stop @ WorldError::Outgrown { .. }) => Ok(Some(stop.into())),
            Err(error) => Err(error.into()),
        }
    }

    pub fn report(self) -> ExitCode {
        let (message, status) = match self {
            Self::Input(message) => (message, 2),
            Self::Other(message) => (message, 1),
            Self::Interrupted(message) => (message, 130),
        };
        _ = writeln!(std::io::stderr(), "error: {message}");
        ExitCode::from(status)
    }
}

impl From<GpuError> for Failure {
    fn from(error: GpuError) -> Self {
        match error {
            GpuError::Unknown { .. } => Self::input(error),
            _ => Self::Other(error.to_string()),
        }
    }
}

impl From<OutputError> for Failure {
    fn from(error: OutputError) -> Self {
        Self::Other(error.to_string())
    }
}

impl From<WorldError> for Failure {
    fn from(error: WorldError) -> Self {
        match error {
            WorldError::Gpu(error) => error.into(),
            refusal => Self::input(refusal),
        }
    }
}

impl From<ExportError> for Failure {
    fn from(error: ExportError) -> Self {
        match error {
            ExportError::InvalidExport(cause) => Self::input(cause),
            ExportError::Video(cause @ VideoError::NotAFile(_)) => Self::input(cause),
            ExportError::World(error) => error.into(),
            other => Self::Other(other.to_string()),
        }
    }
}

impl From<AppError> for Failure {
    fn from(error: AppError) -> Self {
        match error {
            AppError::World(error) => error.into(),
            AppError::Deck { .. } | AppError::NoMonitor { .. } => Self::input(error),
            AppError::Interrupted => Self::Interrupted(error.to_string()),
            other => Self::Other(other.to_string()),
        }
    }
}
