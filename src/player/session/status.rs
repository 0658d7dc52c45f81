//! The facts about a world that the panels show. They stay available while the world is lent to a task.

use glam::UVec3;

use super::history::WorldHistory;
use crate::pattern::{Edges, Region, Topology};
use crate::rule::Rule;
use crate::scene::{Preset, Setup, Soup};
use crate::world::Measurement;

#[derive(Clone, Debug, PartialEq)]
pub struct Status {
    pub rule: Rule,
    pub size: UVec3,
    pub edges: Edges,
    /// The latest soup's settings, or else the rule's preset soup.
    pub soup: Soup,
    /// The latest generation that has been measured, and is not ahead of the picture.
    pub generation: u64,
    pub measurement: Measurement,
    pub first_generation: u64,
    /// The timeline's starting setup. `is_changed` is whether its log has any change, such as an edit.
    pub start: Setup,
    pub is_changed: bool,
    pub is_drawn_on: bool,
    pub has_butterfly: bool,
    pub is_plain_soup: bool,
    pub can_undo: bool,
    pub can_redo: bool,
}

impl Status {
    pub(super) fn placeholder(setup: &Setup) -> Self {
        Self {
            rule: setup.rule,
            size: setup.size,
            edges: setup.edges,
            soup: setup.soup().unwrap_or_else(|| Preset::of(&setup.rule).soup(1)),
            generation: 0,
            measurement: Measurement::default(),
            first_generation: 0,
            start: setup.clone(),
            is_changed: false,
            is_drawn_on: false,
            has_butterfly: false,
            is_plain_soup: false,
            can_undo: false,
            can_redo: false,
        }
    }

    /// Updates all but the generation and the measurement, which come from the GPU.
    pub(super) fn refresh(&mut self, history: &WorldHistory) {
        let Some(timeline) = &history.present else { return };
        let world = timeline.world();
        self.rule = world.rule();
        self.size = world.board().size;
        self.edges = world.edges();
        self.soup = timeline.setup().soup().unwrap_or(self.soup);
        self.first_generation = timeline.first_generation();
        self.start = timeline.setup().clone();
        self.is_changed = timeline.last_chapter().is_edited;
        self.is_drawn_on = timeline.is_drawn_on();
        self.has_butterfly = timeline.butterfly().is_some();
        self.is_plain_soup = timeline.is_plain_soup();
        self.can_undo = history.can_undo();
        self.can_redo = history.can_redo();
    }

    pub fn topology(&self) -> Topology {
        Topology::new(self.edges, Region::centred(self.size))
    }

    /// Returns the size that this world needs to hold `cells`, which is its own size if they already fit.
    pub fn size_to_hold(&self, cells: Region) -> UVec3 {
        self.size.max(match self.edges {
            Edges::Grow => self.size,
            Edges::Torus => cells.size,
            Edges::Tube { axis } => {
                cells.with_span_of(Region::centred(self.size), axis.into()).size
            }
            Edges::Strip { axis } => {
                cells.with_span_of(Region::centred(self.size), axis.into()).size_to_centre()
            }
            _ => cells.size_to_centre(),
        })
    }
}

/// The progress of a world that is catching up with a slide's or a seek's generation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Replay {
    pub first: u64,
    pub reached: u64,
    pub goal: u64,
}

impl Replay {
    pub fn share_done(&self) -> f32 {
        (self.reached - self.first) as f32 / (self.goal - self.first) as f32
    }
}
