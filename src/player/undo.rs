//! The Undo and Redo commands, and what they bring back besides the cells. The history that they move through is in
//! `session/history.rs`.

use std::sync::Arc;

use super::session::Purpose;
use super::{Command, Context, EditCommand, Effect, Event, Explorer};
use crate::analysis::census::Census;
use crate::scene::View;
use crate::timeline::{Chapter, Timeline};
use crate::view::Cameras;
use crate::words::{Message, message};

const MOST_VIEWPOINTS: usize = 64;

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

/// What the user was looking at before the action that left a chapter.
struct Viewpoint {
    chapter: Chapter,
    view: View,
    cameras: Cameras,
    census: Option<Arc<Census>>,
}

#[derive(Default)]
pub struct Viewpoints {
    kept: Vec<Viewpoint>,
    /// The last chapter of the timeline in view, when that was last seen.
    seen: Option<Chapter>,
    /// Whether the user's last action was Undo or Redo.
    is_undoing: bool,
}

impl Viewpoints {
    /// Call this before a command is executed.
    pub fn note(&mut self, command: &Command, context: &Context, explorer: &Explorer) {
        let is_minor = matches!(
            command,
            Command::Camera(_) | Command::Edit(EditCommand::Stroke { begins: false, .. })
        );
        if is_minor || !command.is_user_action() {
            return;
        }
        self.is_undoing = matches!(command, Command::Undo(_));
        let Some(chapter) = context.timeline().map(Timeline::last_chapter) else { return };
        self.seen = Some(chapter);
        self.kept.retain(|it| it.chapter != chapter);
        self.kept.drain(..self.kept.len().saturating_sub(MOST_VIEWPOINTS - 1));
        let (view, cameras) = (context.view(), context.viewing.viewer.cameras.clone());
        self.kept.push(Viewpoint { chapter, view, cameras, census: explorer.census.clone() });
    }

    /// Brings back the viewpoint of a chapter to which Undo or Redo has just returned.
    pub fn restore(&mut self, context: &mut Context, explorer: &mut Explorer) {
        let Some(chapter) = context.timeline().map(Timeline::last_chapter) else { return };
        let has_returned = self.seen.replace(chapter) != Some(chapter) && self.is_undoing;
        let Some(kept) = self.kept.iter().find(|it| has_returned && it.chapter == chapter) else {
            return;
        };
        explorer.restore_census(kept.census.clone());
        if kept.view == context.view() {
            // The hidden world's cameras stay where they are.
            let cameras = &mut context.viewing.viewer.cameras;
            let mut restored = kept.cameras.clone();
            std::mem::swap(&mut restored.solid, &mut cameras.solid);
            if kept.view != View::Life3d {
                *cameras = restored;
            }
            context.effects.push_back(Effect::CameraSent);
        }
    }
}
