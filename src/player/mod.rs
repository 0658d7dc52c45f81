//! Runs and shows the open worlds. It executes commands, and never blocks on the GPU.
//!
//! ```text
//!   Command ──▶ Player::execute ──▶ edit  explore  slides  atlas    each owns its state and its tasks,
//!                                     │      │       │       │
//!                                     ▼      ▼       ▼       ▼
//!                          Context:  session  playback  viewing     and acts on these
//! ```
//!
//! The upper parts never call each other. When one changes the context, the others learn of it from an [`Effect`]. The
//! player's owner drives it through the methods in `turns.rs`.

mod atlas;
mod bookmark;
mod command;
mod context;
mod edit;
mod explore;
mod minimap;
mod notice;
mod panel_place;
mod playback;
mod session;
mod slides;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod turns;
mod undo;
mod upkeep;
mod viewing;
mod world_commands;

pub use atlas::{Atlas, AtlasCommand};
pub use bookmark::{Bookmark, BookmarkKey, CaptureFor, Provenance};
pub use command::{Command, Question, WindowCommand};
use context::{Context, Effect};
pub use edit::{BRUSHES, EditCommand, Editor, StampMode, Tool};
pub use explore::{Exhibit, ExploreCommand, Explorer, Target, WhenSettled};
pub use minimap::{Extent, Minimap};
pub use notice::{Event, Notice};
pub use panel_place::{ExportKind, PanelPlace, Section};
pub use playback::{Playback, PlaybackCommand};
pub use session::{Replay, Statistics, Status};
pub use slides::{Grip, MarkDrag, Placement, SlideCommand, Slides, TalkPosition, TalkReturn};
pub use turns::Next;
pub use undo::UndoCommand;
use undo::Viewpoints;
pub use viewing::{CameraCommand, LookCommand, Viewing};
pub use world_commands::WorldCommand;

use crate::gpu::Gpu;
use crate::pattern::Region;
use crate::scene::{Look, Scene};
use crate::view::Viewport;

pub struct Player {
    context: Context,
    pub editor: Editor,
    pub explorer: Explorer,
    pub slides: Slides,
    pub atlas: Atlas,
    pub minimap: Minimap,
    viewpoints: Viewpoints,
}

impl Player {
    /// The new player starts playing, unless motion is reduced.
    pub fn new(
        gpu: &Gpu,
        scene: Scene,
        format: wgpu::TextureFormat,
        viewport: Viewport,
        reduced_motion: bool,
    ) -> Self {
        let viewing = Viewing::new(gpu, scene.look.clone(), format, viewport, reduced_motion);
        Self {
            context: Context::new(gpu, &scene.setup, viewing),
            editor: Editor::default(),
            explorer: Explorer::default(),
            slides: Slides::beginning_with(scene),
            atlas: Atlas::default(),
            minimap: Minimap::default(),
            viewpoints: Viewpoints::default(),
        }
    }

    /// Hands a command to the part that owns it.
    pub fn execute(&mut self, command: impl Into<Command>) {
        let (command, Self { context, editor, explorer, slides, atlas, viewpoints, .. }) =
            (command.into(), &mut *self);
        if command.is_user_action() {
            context.playback.schedule.observe_next();
        }
        viewpoints.note(&command, context, explorer);
        slides.note_choices(&command, context);
        match slides.substitute_for(&command).map_or(command, Command::from) {
            Command::Playback(command) => {
                slides.transition.end_hold_and_ramp();
                command.execute(context)
            }
            Command::World(command) => command.execute(context),
            Command::Undo(command) => command.execute(context),
            Command::Look(command) => command.execute(context),
            Command::Camera(command) => command.execute(context),
            Command::Edit(command) => editor.execute(command, context),
            Command::Explore(command) => {
                explorer.execute(command, editor.selection(context.view()), context)
            }
            Command::Slide(command) => slides.execute(command, context),
            Command::Atlas(command) => atlas.execute(command, context),
            Command::Window(_) => {}
        }
        context.needs_frame = true;
        self.dispatch_effects();
    }

    /// Tells every part what has been done to the context.
    fn dispatch_effects(&mut self) {
        while let Some(effect) = self.context.effects.pop_front() {
            self.editor.on_effect(&effect, &self.context);
            self.slides.on_effect(&effect, &mut self.context);
            let is_talk = self.slides.is_presenting || self.slides.is_on_slide();
            self.explorer.on_effect(&effect, &mut self.context, is_talk);
        }
        self.editor.update_automatic_tool(&mut self.context);
    }

    pub fn viewing(&self) -> &Viewing {
        &self.context.viewing
    }

    pub fn playback(&self) -> &Playback {
        &self.context.playback
    }

    pub fn look(&self) -> &Look {
        &self.context.viewing.look
    }

    pub fn status(&self) -> &Status {
        self.context.status()
    }

    pub fn statistics(&self) -> &Statistics {
        &self.context.world().statistics
    }

    /// The generation that the world is at, or is stepping towards.
    pub fn destination(&self) -> u64 {
        self.context.world().destination()
    }

    pub fn tool(&self) -> &Tool {
        self.editor.tool(self.look().view)
    }

    /// The bounding box of the object that is under the pointer or highlighted.
    pub fn spotlight(&self) -> Option<Region> {
        self.explorer.tracker.spotlight(&self.context)
    }

    /// The extents of the world and of the view. `None` unless the view covers only a small part of the world.
    pub fn minimap_extents(&self) -> Option<[Extent; 2]> {
        minimap::extents(&self.context)
    }

    pub fn is_playing(&self) -> bool {
        self.playback().is_playing()
    }

    /// Whether the world plays from one picture to the next without showing the generations between.
    pub fn is_playing_in_leaps(&self) -> bool {
        self.is_playing() && (self.look().step_by > 1 || self.context.world().is_jumping())
    }

    /// Whether the world is being made, changed, searched or caught up.
    pub fn is_working(&self) -> bool {
        self.context.session.is_working()
            || self.slides.is_waiting()
            || self.explorer.is_searching()
    }

    /// The progress of the slide or seek that the user is waiting for, if there is one.
    pub fn replay(&self) -> Option<Replay> {
        self.slides.replay().or_else(|| self.context.world().replay())
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.context.events)
    }
}
