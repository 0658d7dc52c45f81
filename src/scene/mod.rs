//! What to run and how to show it, as plain data.

mod audience;
mod caption;
mod colouring;
mod deck;
mod deck_text;
mod key_value;
mod keys;
mod link;
mod look;
mod mark;
pub mod markdown;
mod migration;
mod palette_name;
mod presets;
mod ramp;
mod request;
mod revision;
mod setup;
mod size;
mod slice;
mod slide;
mod slide_cells;
mod slide_of;
mod source;

mod step;
mod symmetry;
mod talk;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use glam::IVec3;

use crate::rule::Rule;
use crate::words::Language;

pub use audience::Notes;
pub use caption::{Caption, Layout, Qr, TranslatableText};
pub use colouring::{Colouring, Tracking};
pub use deck::{Deck, DeckError};
pub use key_value::{KeyError, KeyValue};
pub use keys::{KEYS, Key, Look, Property, Slide, Switch};
pub use link::{Link, LinkError, Site};
pub use look::{CellShape, Frame, Framing, Speed, Stack, View, VoxelStyle};
pub use mark::{Mark, MarkKeys, MarkKind};
pub use palette_name::PaletteName;
pub use presets::{Preset, PresetLook};
pub use ramp::Ramp;
pub use request::{Request, RequestError, RuleArgument};
pub use revision::{Part, Revision};
pub use setup::{Fraction, Setup, Soup, SoupArea, Start, random_seed};
pub use size::Size;
pub use slice::{Axis, Slice};
pub use slide::check_generations;
pub use slide_of::ChangesSinceSlide;
pub use source::{NoSlide, Source};
pub use step::{Intervention, Run, Step};
pub use symmetry::{Symmetry, SymmetryGroup};
pub use talk::Talk;

/// Everything needed to reproduce a picture, on any adapter.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    pub setup: Setup,
    /// The number of generations that are run before the scene is shown.
    pub generations: u64,
    /// A cell that is flipped at the start in a second world, to show how the difference spreads.
    pub butterfly: Option<IVec3>,
    pub look: Look,
    pub caption: Caption,
    /// The speaker's notes, which the audience does not see.
    pub notes: TranslatableText,
    pub marks: Vec<Mark>,
    pub timing: Timing,
    pub steps: Vec<Step>,
    /// The changes that earlier steps made to the world, each with its number of generations since the start.
    pub interventions: Vec<(u64, Intervention)>,
    /// The number of generations since the start at which an earlier step fitted the camera to the cells, if one did.
    pub framed_after: Option<u64>,
}

/// How a scene plays as a slide.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    /// Seconds that the camera takes to arrive.
    pub glide: f64,
    /// Seconds for which the first generation is shown before the world runs.
    pub hold: f64,
    /// Generations after which the world pauses.
    pub stop_after: Option<u64>,
    /// The slide's length in a clip.
    pub seconds: f64,
}

impl Timing {
    /// Seconds in which a slide fades in.
    pub const FADE: f64 = 0.45;

    /// Returns how far a move that eases in and out has come, after a `share` of its time.
    pub fn eased(share: f64) -> f64 {
        share * share * (3.0 - 2.0 * share)
    }

    /// Returns the opacity, from 0 to 1, of a slide or step `seconds` after it begins to fade in.
    pub fn presence(seconds: f64) -> f64 {
        Self::eased((seconds / Self::FADE).min(1.0))
    }
}

impl Default for Timing {
    fn default() -> Self {
        Self { glide: 1.4, hold: 0.8, stop_after: None, seconds: 5.0 }
    }
}

impl Scene {
    /// Returns a scene with default settings. A 3D rule forces the 3D view.
    pub fn of(setup: Setup, mut look: Look) -> Self {
        if setup.rule.is_3d() {
            look.view = View::Life3d;
        }

        Self {
            setup,
            generations: 0,
            butterfly: None,
            look,
            caption: Caption::default(),
            notes: TranslatableText::default(),
            marks: Vec::new(),
            steps: Vec::new(),
            interventions: Vec::new(),
            framed_after: None,
            timing: Timing::default(),
        }
    }

    /// Returns the same scene, opened `generations` later.
    pub fn later(mut self, generations: u64) -> Self {
        self.generations = self.generations.saturating_add(generations);
        for scene in self.steps.iter_mut().map(|step| Arc::make_mut(&mut step.scene)) {
            let times = scene
                .interventions
                .iter_mut()
                .map(|it| &mut it.0)
                .chain(&mut scene.framed_after)
                .chain([&mut scene.generations]);
            times.for_each(|time| *time = time.saturating_add(generations));
        }
        self
    }

    /// Returns the scene after `number` steps. `None` if there are not that many.
    pub fn at_step(self: &Arc<Self>, number: usize) -> Option<&Arc<Self>> {
        number.checked_sub(1).map_or(Some(self), |place| Some(&self.steps.get(place)?.scene))
    }

    /// Returns this scene, then the scene after each step.
    pub fn states(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(self.steps.iter().map(|step| &*step.scene))
    }

    /// Returns the text of every caption and mark, in the scene and all its steps.
    pub fn texts(&self, language: Language) -> impl Iterator<Item = &str> {
        self.states().flat_map(Self::shown_words).map(move |words| words.translate(language))
    }

    fn shown_words(&self) -> impl Iterator<Item = &TranslatableText> {
        let marks = self.marks.iter().map(|mark| &mark.text);
        [&self.caption.title, &self.caption.detail].into_iter().chain(marks)
    }

    pub fn has_own_qr(&self) -> bool {
        self.states().any(|it| matches!(it.caption.qr, Qr::Own(_)))
    }

    pub fn opening_rule(&self) -> Rule {
        self.interventions.iter().rev().find_map(|(_, it)| it.rule).unwrap_or(self.setup.rule)
    }

    /// The most change tracking that the scene or any of its steps needs.
    pub fn tracking(&self) -> Option<Tracking> {
        self.states().filter_map(|it| it.look.tracking()).max()
    }

    pub fn opening_generation(&self) -> u64 {
        self.setup.first_generation().saturating_add(self.generations)
    }

    /// Whether both scenes can share one timeline.
    pub fn has_world_of(&self, other: &Self) -> bool {
        let facts = |it: &Self| (it.generations, it.framed_after, it.butterfly, it.tracking());
        facts(self) == facts(other)
            && self.setup == other.setup
            && self.interventions == other.interventions
    }
}
