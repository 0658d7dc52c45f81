//! What every part of the player acts on: the worlds, their playback, and how they are shown.

use std::collections::VecDeque;

use glam::DVec2;

use super::playback::schedule::Activity;
use super::session::{OpenWorld, Session};
use super::{Event, Notice, Playback, Status, Viewing};
use crate::analysis::Settled;
use crate::gpu::Gpu;
use crate::pattern::{Pattern, Region};
use crate::rule::{Dimensions, Rule};
use crate::scene::{
    CellShape, Colouring, Framing, Look, Preset, Setup, Tracking, View, random_seed,
};
use crate::timeline::Timeline;
use crate::view::Pick;
use crate::words::{Message, message};
use crate::world::WorldError;

pub struct Context {
    pub gpu: Gpu,
    pub session: Session,
    pub playback: Playback,
    pub viewing: Viewing,
    pub out_of_view: OutOfView,
    /// `effects` go to the player's other parts, and `events` to its owner.
    pub effects: VecDeque<Effect>,
    pub events: Vec<Event>,
    /// Whether something that a panel shows has changed since the last frame.
    pub needs_frame: bool,
}

/// The hidden world's settings, which are restored when it is shown again.
#[derive(Default)]
pub struct OutOfView {
    pub colouring: Colouring,
    shape: CellShape,
    stop: Option<u64>,
}

/// A change that one part of the player has made, and that the others may have to react to.
pub enum Effect {
    /// The user has opened a world of their own.
    WorldOpened,
    /// A scene has replaced the world. `drift` is its camera's velocity, in cells per generation.
    SceneShown {
        drift: Option<DVec2>,
    },
    /// A task has returned the world, perhaps changed. If `is_new`, the cameras were reset for it.
    WorldReturned {
        is_new: bool,
    },
    /// The view has switched from the 2D world to the 3D one, or back.
    WorldsSwapped,
    /// The history of the world in view has changed from this generation on.
    PastRevised(u64),
    Settled(Settled),
    ViewChosen,
    PaletteChosen,
    /// The user has sent the camera somewhere.
    CameraSent,
    /// The user has asked to be shown something, so a stray drag must not draw over it.
    Looking,
    /// The camera has flown to an object, and commands now act on that object instead of the selection.
    PointedOut,
    /// Escape was pressed with no pattern in hand and no selection to drop.
    Cancelled,
    Copied(Pattern),
}

impl Context {
    /// The context starts with a placeholder for a world with this setup.
    pub fn new(gpu: &Gpu, setup: &Setup, viewing: Viewing) -> Self {
        Self {
            gpu: gpu.clone(),
            session: Session::new(setup),
            playback: Playback::new(gpu, !viewing.reduced_motion),
            viewing,
            effects: VecDeque::new(),
            out_of_view: OutOfView::default(),
            events: Vec::new(),
            needs_frame: true,
        }
    }

    pub fn world(&self) -> &OpenWorld {
        self.session.shown()
    }

    pub fn world_mut(&mut self) -> &mut OpenWorld {
        self.session.shown_mut()
    }

    pub fn status(&self) -> &Status {
        &self.world().status
    }

    /// `None` while the world in view is lent to a task, or has not been created yet.
    pub fn timeline(&self) -> Option<&Timeline> {
        self.world().timeline()
    }

    /// The bounding box of the live cells, as last measured.
    pub fn occupied(&self) -> Option<Region> {
        self.status().measurement.bounds
    }

    /// The look, with the cameras' current position as its framing.
    pub fn framed_look(&self) -> Look {
        self.viewing.viewer.framed(&self.viewing.look, self.occupied())
    }

    pub fn view(&self) -> View {
        self.viewing.look.view
    }

    pub fn tell(&mut self, notice: impl Into<Notice>) {
        self.events.push(Event::Notice(notice.into().of_world()));
        self.needs_frame = true;
    }

    /// Reports the error. A GPU or memory error also turns the colouring off, since the colouring may be the cause and
    /// would otherwise be retried for ever.
    pub fn report_failure(&mut self, error: WorldError) {
        let may_be_cause = match error {
            WorldError::Gpu(_) => self.viewing.look.tracking().is_some(),
            WorldError::NoRoom { .. } => self.viewing.look.tracking() == Some(Tracking::Always),
            _ => false,
        };
        if may_be_cause {
            self.viewing.look.colouring = Colouring::Cells;
        }
        self.tell(error);
    }

    /// Returns whether the world is 2D. If not, tells the user that the feature `what` needs a 2D world.
    pub fn require_2d(&mut self, what: Message) -> bool {
        if self.status().rule.is_3d() {
            self.tell(message!("needs-2d-world", what));
        }
        !self.status().rule.is_3d()
    }

    /// Starts a GPU query for what is under a pixel of a voxel view.
    pub fn pick(&mut self, pixel: DVec2) -> Option<Pick> {
        let mut work = self.playback.schedule.work(Activity::Observe);
        let pick = self.viewing.viewer.pick(&mut work, &self.viewing.look, pixel);
        self.playback.schedule.submit(Activity::Observe, work);
        pick
    }

    pub fn copy(&mut self, text: String, cells: Pattern) {
        self.events.push(Event::Copied(text));
        self.effects.push_back(Effect::Copied(cells));
        self.needs_frame = true;
    }

    /// Switches to the 2D or the 3D world. Returns whether it was hidden before.
    pub fn show_world(&mut self, dimensions: Dimensions) -> bool {
        let is_other = std::mem::replace(&mut self.session.shown, dimensions) != dimensions;
        if is_other {
            let (look, OutOfView { colouring, shape, stop }) =
                (&mut self.viewing.look, &mut self.out_of_view);
            std::mem::swap(&mut look.colouring, colouring);
            std::mem::swap(&mut look.shape, shape);
            look.step_by = 1;
            std::mem::swap(&mut self.playback.stop, stop);
            self.effects.push_back(Effect::WorldsSwapped);
        }
        is_other
    }

    /// Switches view. If the view has no world yet, the default soup is opened for it.
    pub fn set_view(&mut self, view: View) {
        let dimensions = if view == View::Life3d { Dimensions::Three } else { Dimensions::Two };
        if self.session.world(dimensions).is_none() {
            let setup = Preset::setup(Preset::default_rule(dimensions), random_seed());
            self.session.open(setup, &self.gpu);
        }
        if self.show_world(dimensions) {
            self.events.push(Event::WorldLeft);
        }
        if std::mem::replace(&mut self.viewing.look.view, view) != view {
            (self.viewing.look.cut, self.viewing.look.slice) = (0.0, None);
            self.playback.start_afresh();
            self.effects.push_back(Effect::ViewChosen);
        }
    }

    /// Changes to a view that can show a world with this rule.
    pub fn set_view_for(&mut self, rule: Rule) {
        if rule.dimensions() != self.session.shown {
            self.set_view(if rule.is_3d() { View::Life3d } else { View::Flat });
        }
    }

    /// Points the cameras at a new world, whose cells are in `occupied`. A soup with no framing of its own fills the
    /// window, except on a slide.
    pub fn frame_world(&mut self, occupied: Option<Region>, is_slide: bool) {
        let Some(timeline) = self.session.shown().timeline() else { return };
        let Viewing { viewer, look, .. } = &mut self.viewing;
        viewer.open(timeline, occupied, look, true);
        viewer.cameras.solid.starts_afar |= timeline.world().rule().is_3d() && !is_slide;
        let is_flat_soup = !timeline.world().rule().is_3d() && timeline.setup().seeded().is_none();
        if std::mem::take(&mut look.framing) == Framing::default() && is_flat_soup && !is_slide {
            viewer.cameras.sheet.cover(&viewer.viewport);
        }
    }
}
