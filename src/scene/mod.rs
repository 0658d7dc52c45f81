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
mod migration;
mod presets;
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
#[cfg(test)]
mod tests;

use std::sync::Arc;

use glam::IVec3;

use crate::rule::Rule;
use crate::words::Language;

pub use audience::Notes;
pub use caption::{Caption, Layout, Qr, Words};
pub use colouring::{Colouring, Tracking};
pub use deck::{Deck, DeckError};
pub use key_value::{KeyError, KeyValue};
pub use keys::{KEYS, Key, Look, Property, Slide, Switch};
pub use link::{Link, LinkError, Site};
pub use look::{CellShape, Frame, Framing, PaletteName, Speed, Stack, View};
pub use mark::{Mark, MarkKeys, MarkKind};
pub use presets::{Preset, PresetLook};
pub use request::{Request, RequestError, RuleArgument};
pub use revision::{Part, Revision};
pub use setup::{Patch, Setup, Share, Soup, Start, random_seed};
pub use size::Size;
pub use slice::{Axis, Slice};
pub use slide::check_generations;
pub use slide_of::ChangesSinceSlide;
pub use source::{NoSlide, Source};
pub use step::{Intervention, Ramp, Run, Step};
pub use symmetry::{Symmetry, SymmetryGroup};

/// All that it takes to make the same picture again, on any adapter.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    pub setup: Setup,
    /// How many generations after its start the scene opens.
    pub generations: u64,
    /// A cell that is flipped at the start, in a second world.
    pub butterfly: Option<IVec3>,
    pub look: Look,
    pub caption: Caption,
    /// For the speaker alone.
    pub notes: Words,
    pub marks: Vec<Mark>,
    pub timing: Timing,
    pub steps: Vec<Step>,
    /// What earlier steps did to the world, each after so many generations.
    pub interventions: Vec<(u64, Intervention)>,
    /// After how many generations the camera was fitted to the cells, if that was at an earlier step.
    pub framed_after: Option<u64>,
}

/// How a scene plays as a slide.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    /// Seconds that the camera takes to arrive.
    pub glide: f64,
    /// Seconds for which its first generation is seen before it runs.
    pub hold: f64,
    /// Generations after which it pauses.
    pub stop_after: Option<u64>,
    /// Its length in a clip.
    pub seconds: f64,
}

impl Timing {
    /// Seconds in which a slide fades in.
    pub const FADE: f64 = 0.45;

    /// How far a slide or a step has faded in after so many seconds.
    pub fn presence(seconds: f64) -> f64 {
        let share = (seconds / Self::FADE).min(1.0);
        share * share * (3.0 - 2.0 * share)
    }
}

impl Default for Timing {
    fn default() -> Self {
        Self { glide: 1.4, hold: 0.8, stop_after: None, seconds: 5.0 }
    }
}

impl Scene {
    /// In a view that can show it.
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
            notes: Words::default(),
            marks: Vec::new(),
            steps: Vec::new(),
            interventions: Vec::new(),
            framed_after: None,
            timing: Timing::default(),
        }
    }

    /// The same scene, opened so many generations later.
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

    /// The scene after so many of its steps.
    pub fn at_step(self: &Arc<Self>, number: usize) -> Option<&Arc<Self>> {
        number.checked_sub(1).map_or(Some(self), |place| Some(&self.steps.get(place)?.scene))
    }

    /// Itself, and then as each step leaves it.
    pub fn states(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(self.steps.iter().map(|step| &*step.scene))
    }

    /// All that its captions and marks say.
    pub fn texts(&self, language: Language) -> impl Iterator<Item = &str> {
        self.states().flat_map(move |Self { caption, marks, .. }| {
            let all = [&caption.title, &caption.detail]
                .into_iter()
                .chain(marks.iter().map(|mark| &mark.text));
            all.map(move |words| words.say(language))
        })
    }

    pub fn has_own_qr(&self) -> bool {
        self.states().any(|it| matches!(it.caption.qr, Qr::Own(_)))
    }

    pub fn opening_rule(&self) -> Rule {
        self.interventions.iter().rev().find_map(|(_, it)| it.rule).unwrap_or(self.setup.rule)
    }

    /// The most that it or any of its steps needs.
    pub fn tracking(&self) -> Option<Tracking> {
        self.states().filter_map(|it| it.look.tracking()).max()
    }

    pub fn opening_generation(&self) -> u64 {
        self.setup.first_generation().saturating_add(self.generations)
    }

    /// Whether one timeline would serve both.
    pub fn has_world_of(&self, other: &Self) -> bool {
        let facts = |it: &Self| (it.generations, it.framed_after, it.butterfly, it.tracking());
        facts(self) == facts(other)
            && self.setup == other.setup
            && self.interventions == other.interventions
    }
}
