//! What the player has to say to its owner.

use std::path::PathBuf;

use super::Command;
use crate::pattern::PatternFile;
use crate::scene::{RequestError, Scene};
use crate::world::WorldError;

pub enum Event {
    Notice(Notice),
    /// Text for the clipboard.
    Copied(String),
    /// The world, for the file that it was to be saved in.
    Snapshot(PathBuf, Box<PatternFile>),
    /// An object to be saved, and a name to suggest for its file.
    Found(String, Box<PatternFile>),
    /// The present moment, for the command that asked for it.
    Captured(Box<Scene>, Command),
}

/// Something that the user should be told, and perhaps buttons for the ways on.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub text: String,
    pub offers: Vec<(&'static str, Command)>,
}

impl Notice {
    pub fn offering(mut self, label: &'static str, command: Command) -> Self {
        self.offers.push((label, command));
        self
    }
}

impl From<String> for Notice {
    fn from(text: String) -> Self {
        Self { text, offers: Vec::new() }
    }
}

impl From<&str> for Notice {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<WorldError> for Notice {
    fn from(error: WorldError) -> Self {
        error.to_string().into()
    }
}

impl From<RequestError> for Notice {
    fn from(error: RequestError) -> Self {
        let notice = Self::from(error.to_string());
        match error {
            RequestError::DoesNotFit { enlarged, .. } => {
                notice.offering("Enlarge", Command::Open(*enlarged))
            }
            _ => notice,
        }
    }
}
