//! The Undo and Redo commands. The history that they move through is in `session/history.rs`.

use super::session::Purpose;
use super::{Context, Event};
use crate::words::{Message, message};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UndoCommand {
    Undo,
    Redo,
}

impl UndoCommand {
    pub fn label(self) -> Message {
        if self == Self::Undo { message!("undo") } else { message!("redo") }
    }

    pub(super) fn execute(self, context: &mut Context) {
        context.events.push(Event::WorldLeft);
        context.playback.pause();
        context.world_mut().change(Purpose::ChangeThePresent, async move |history| {
            if self == Self::Undo { history.undo().await } else { history.redo().await }
                .map(|()| None)
        });
    }
}
