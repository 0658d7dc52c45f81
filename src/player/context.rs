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
use crate::scene::{CellShape, Colouring, Framing, Preset, Setup, Tracking, View, random_seed};
use crate::view::Pick;
use crate::words::{Message, message};
use crate::world::WorldError;

pub struct Context {
    pub gpu: Gpu,
    pub session: Session,
    pub playback: Playback,
    pub viewing: Viewing,
    pub out_of_view: OutOfView,
    /// For the other parts, and for the player's owner.
    pub effects: VecDeque<Effect>,
    pub events: Vec<Event>,
    /// Whether something that a panel shows has changed since the last frame.
    pub needs_frame: bool,
}

/// What the world that is out of view had, and gets back when it is shown again.
#[derive(Default)]
pub struct OutOfView {
    pub colouring: Colouring,
    shape: CellShape,
    stop: Option<u64>,
}

/// Something that one part has done, and that others may have to follow.
pub enum Effect {
    /// The user has opened a world of their own.
    WorldOpened,
    /// A scene has taken the place of the world. Its camera may drift, in cells a generation.
    SceneShown {
        drift: Option<DVec2>,
    },
    /// A task has returned the world, perhaps changed. If `is_new`, the cameras were reset for it.
    WorldReturned {
        is_new: bool,
    },
    /// The 2D world has taken the place of the 3D one in the view, or the other way round.
    WorldsSwapped,
    /// The history of the world in view has changed from this generation on.
    PastRevised(u64),
    Settled(Settled),
    ViewChosen,
    PaletteChosen,
    /// The user has sent the camera somewhere.
    CameraSent,
    /// The user has asked to be shown something, which a stray drag must not draw over.
    Looking,
    /// An object has been flown to, and is now what the user means.
    PointedOut,
    /// Escape found nothing in hand and no selection to drop.
    Cancelled,
    Copied(Pattern),
}

impl Context {
    /// It has no world until one with that setup is made.
    pub fn new(gpu: &Gpu, setup: &Setup, viewing: Viewing) -> Self {
        Self {
            gpu: gpu.clone(),
            session: Session::awaiting(setup),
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

    pub fn view(&self) -> View {
        self.viewing.look.view
    }

    pub fn tell(&mut self, notice: impl Into<Notice>) {
        self.events.push(Event::Notice(notice.into().of_world()));
        self.needs_frame = true;
    }

    /// Reports the error. A GPU or memory error also turns the colouring off, since that may be the
    /// cause and would otherwise be retried for ever.
    pub fn tell_of_failure(&mut self, error: WorldError) {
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

    /// Returns whether the world is 2D. If not, it says that `what` needs one.
    pub fn require_2d(&mut self, what: Message) -> bool {
        if self.status().rule.is_3d() {
            self.tell(message!("needs-2d-world", what));
        }
        !self.status().rule.is_3d()
    }

    /// Asks what is under a pixel of a voxel view.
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

    /// Returns whether that one was out of view.
    pub fn show_world(&mut self, dimensions: Dimensions) -> bool {
        let is_other = std::mem::replace(&mut self.session.shown, dimensions) != dimensions;
        if is_other {
            let (look, OutOfView { colouring, shape, stop }) =
                (&mut self.viewing.look, &mut self.out_of_view);
            std::mem::swap(&mut look.colouring, colouring);
            std::mem::swap(&mut look.shape, shape);
            std::mem::swap(&mut self.playback.stop, stop);
            self.effects.push_back(Effect::WorldsSwapped);
        }
        is_other
    }

    /// A view that has no world yet gets the usual soup.
    pub fn set_view(&mut self, view: View) {
        let dimensions = if view == View::Life3d { Dimensions::Three } else { Dimensions::Two };
        if self.session.world(dimensions).is_none() {
            self.session
                .open(Preset::setup(Preset::default_rule(dimensions), random_seed()), &self.gpu);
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

    /// Points the cameras at a new world, whose cells are in `occupied`. Unless it `is_slide`, a soup
    /// with no framing of its own fills the window.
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
