//! The events and notices that the player sends to its owner.

use super::{Command, WorldCommand};
use crate::scene::{RequestError, Revision};
use crate::words::{Message, ToMessage, message};
use crate::world::WorldError;

pub enum Event {
    Notice(Notice),
    /// Earlier notices about the world no longer apply.
    WorldLeft,
    /// Text for the clipboard.
    Copied(String),
    /// A change for the open deck.
    Revise(Revision),
}

/// A message for the user, with optional buttons that run commands.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub text: Message,
    pub offers: Vec<(Message, Command)>,
    /// Whether the notice is dismissed when the current world is left.
    pub is_of_world: bool,
    pub is_error: bool,
}

impl Notice {
    pub fn of_error(error: impl ToMessage) -> Self {
        Self { is_error: true, ..error.message().into() }
    }

    pub fn of_world(self) -> Self {
        Self { is_of_world: true, ..self }
    }

    pub fn offering(mut self, label: Message, command: impl Into<Command>) -> Self {
        self.offers.push((label, command.into()));
        self
    }
}

impl From<Message> for Notice {
    fn from(text: Message) -> Self {
        Self { text, offers: Vec::new(), is_of_world: false, is_error: false }
    }
}

impl From<WorldError> for Notice {
    fn from(error: WorldError) -> Self {
        Self::of_error(error)
    }
}

impl From<RequestError> for Notice {
    fn from(error: RequestError) -> Self {
        let notice = Self::of_error(&error);
        match error {
            RequestError::DoesNotFit { enlarged, .. } => {
                notice.offering(message!("enlarge"), WorldCommand::Open(*enlarged))
            }
            _ => notice,
        }
    }
}
