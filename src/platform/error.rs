//! Errors of dialogs, file output and video encoding, shared by all platforms.

use std::io;
use std::path::{Path, PathBuf};

use crate::words::{Message, ToMessage, message};

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub struct NoDialog;

impl ToMessage for NoDialog {
    fn message(&self) -> Message {
        message!("no-dialog")
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub struct OutputError {
    pub(super) path: PathBuf,
    pub(super) cause: io::Error,
    /// Where the finished file was kept, if it could not be moved to `path`.
    pub(super) kept: Option<PathBuf>,
}

impl OutputError {
    pub(super) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self { path: path.into(), cause, kept: None }
    }
}

impl ToMessage for OutputError {
    fn message(&self) -> Message {
        let failure = message!("cannot-write", path = self.path, cause = self.cause);
        match &self.kept {
            Some(path) => message!("kept-as", failure, path),
            None => failure,
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum VideoError {
    /// There is no encoder for the file, or the encoder has failed.
    Encoder(Message),
    /// ffmpeg cannot write to a pipe or a device.
    NotAFile(PathBuf),
    Output(#[from] OutputError),
}

impl ToMessage for VideoError {
    fn message(&self) -> Message {
        match self {
            Self::Encoder(problem) => problem.clone(),
            Self::NotAFile(path) => message!("video-to-stream", path),
            Self::Output(error) => error.message(),
        }
    }
}
