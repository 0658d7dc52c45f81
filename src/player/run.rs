//! One world in the player, and the orders that wait for it.
//!
//! Whatever has to wait for the GPU or a shader compiler is an *errand*: the timeline goes away to
//! another thread, and the views draw from their caches until it is back.

use std::collections::VecDeque;
use std::thread::JoinHandle;

use glam::UVec3;

use super::chronicle::Chronicle;
use super::errand::{Errand, News};
use super::lineage::{Framed, Lineage};
use crate::analysis::{Halt, Settled};
use crate::gpu::{Gpu, Work};
use crate::pattern::{Edges, Region};
use crate::rule::Rule;
use crate::scene::{Preset, Setup, Soup};
use crate::timeline::Timeline;
use crate::world::{Edit, Measurement, WorldError};

pub enum Order {
    /// If it `joins` the change before it, the two are undone together.
    Edit {
        edit: Edit,
        joins: bool,
    },
    Step,
    Errand(Errand),
}

/// What a panel shows of a world.
#[derive(Clone, Debug, PartialEq)]
pub struct Status {
    pub rule: Rule,
    pub size: UVec3,
    pub edges: Edges,
    /// The latest soup, or the one that would suit.
    pub soup: Soup,
    /// The latest generation that has been measured.
    pub generation: u64,
    pub measurement: Measurement,
    pub first_generation: u64,
    pub is_soup: bool,
    pub has_butterfly: bool,
    pub is_plain_soup: bool,
    pub can_undo: bool,
    pub can_redo: bool,
}

impl Status {
    /// The size at which this world has room for those cells: its own, if it has already.
    pub fn size_to_hold(&self, cells: Region) -> UVec3 {
        self.size.max(match self.edges {
            Edges::Grow => self.size,
            Edges::Torus => cells.size,
            Edges::Wall | Edges::Open => cells.size_to_centre(),
        })
    }
}

pub struct Run {
    pub status: Status,
    /// While it is away, it holds only the generation to show.
    lineage: Lineage,
    pub orders: VecDeque<Order>,
    errand: Option<JoinHandle<(Lineage, Result<News, WorldError>)>>,
    /// Whether the last errand was to save the world.
    went_to_save: bool,
    pub chronicle: Chronicle,
    caveat: Option<&'static str>,
}

impl Run {
    pub fn new(setup: Setup) -> Self {
        let run = Self::awaiting(&setup);
        Self { orders: [Order::Errand(Errand::Open(setup))].into(), ..run }
    }

    /// With no world until it adopts one.
    pub fn awaiting(setup: &Setup) -> Self {
        let Setup { rule, size, edges, .. } = *setup;
        let soup = setup.soup().unwrap_or_else(|| Preset::of(&rule).soup(1));

        Self {
            status: Status {
                rule,
                size,
                edges,
                soup,
                generation: 0,
                measurement: Measurement::default(),
                first_generation: 0,
                is_soup: false,
                has_butterfly: false,
                is_plain_soup: false,
                can_undo: false,
                can_redo: false,
            },
            lineage: Lineage::default(),
            orders: VecDeque::new(),
            errand: None,
            went_to_save: false,
            chronicle: Chronicle::default(),
            caveat: None,
        }
    }

    /// It must not be away.
    pub fn adopt(&mut self, timeline: Timeline, measurement: Measurement) {
        self.status.generation = timeline.now().generation;
        self.status.measurement = measurement;
        self.orders.clear();
        self.lineage.take_up(timeline, Framed::Afresh);
        self.describe();
    }

    pub fn timeline(&self) -> Option<&Timeline> {
        self.lineage.timeline.as_ref()
    }

    pub fn timeline_mut(&mut self) -> Option<&mut Timeline> {
        self.lineage.timeline.as_mut()
    }

    /// The generation that it is at, or on its way to.
    pub fn destination(&self) -> u64 {
        let sought = |order: &Order| match order {
            Order::Errand(Errand::Seek(generation)) => Some(*generation),
            _ => None,
        };
        // Not the status's generation, which lags until the world has been counted.
        let present = self.timeline().filter(|_| !self.is_catching_up());
        let reached = present.map_or(self.lineage.owed, |timeline| timeline.now().generation);
        self.orders.iter().rev().find_map(sought).unwrap_or(reached)
    }

    pub fn is_away(&self) -> bool {
        self.errand.is_some()
    }

    /// Whether cells that the user has asked to save have yet to be read.
    pub fn is_saving(&self) -> bool {
        let is_save = |order: &Order| matches!(order, Order::Errand(Errand::Snapshot(_)));
        self.is_away() && self.went_to_save || self.orders.iter().any(is_save)
    }

    pub fn is_catching_up(&self) -> bool {
        self.lineage.is_catching_up()
    }

    /// Carries out orders until one has to wait, or an edit is refused.
    pub fn obey(&mut self, work: &mut Work) -> Result<(), WorldError> {
        while !self.is_away() {
            let is_behind = self.is_catching_up();
            let is_ready = |order: &mut Order| match order {
                Order::Edit { .. } => !is_behind,
                Order::Step => true,
                // An errand's submissions must not overtake what has been recorded here.
                Order::Errand(errand) => {
                    work.is_empty() && !(is_behind && errand.needs_the_present())
                }
            };
            let Some(order) = self.orders.pop_front_if(is_ready) else { break };
            let lineage = &mut self.lineage;
            match (order, &mut lineage.timeline) {
                (Order::Errand(errand), _) => self.send_away(&work.gpu, errand),
                (Order::Edit { edit, joins }, Some(timeline)) => {
                    timeline.edit(work, edit, joins)?;
                    lineage.forget_future();
                }
                (Order::Step, Some(timeline)) => {
                    lineage.owed = lineage.owed.max(timeline.now().generation).saturating_add(1);
                }
                (_, None) => {}
            }
        }
        Ok(())
    }

    /// Goes on catching up, or else towards `due` more generations. It answers how many it made.
    pub fn advance(&mut self, work: &mut Work, due: u64) -> Result<u64, WorldError> {
        let Lineage { timeline: Some(timeline), owed, .. } = &mut self.lineage else {
            return Ok(0);
        };
        let from = timeline.now().generation;
        let goal = if from < *owed { *owed } else { from.saturating_add(due) };
        if goal > from {
            self.chronicle.watch.advance(work, timeline, goal).inspect_err(|_| *owed = 0)?;
        }
        Ok(timeline.now().generation - from)
    }

    fn send_away(&mut self, gpu: &Gpu, errand: Errand) {
        let (gpu, mut lineage) = (gpu.clone(), std::mem::take(&mut self.lineage));
        self.lineage.owed =
            if let Errand::Seek(goal) = errand { goal } else { self.status.generation };
        self.went_to_save = matches!(errand, Errand::Snapshot(_));
        self.errand = Some(std::thread::spawn(move || {
            let news = errand.carry_out(&gpu, &mut lineage);
            (lineage, news)
        }));
    }

    /// Takes the timeline back from an errand that has ended.
    pub fn welcome(&mut self) -> Option<Result<News, WorldError>> {
        let errand = self.errand.take_if(|errand| errand.is_finished())?;
        let (lineage, news) =
            errand.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        self.lineage = lineage;
        self.describe();
        Some(news)
    }

    fn describe(&mut self) {
        let Some(timeline) = &self.lineage.timeline else { return };
        let (status, world) = (&mut self.status, timeline.world());
        status.rule = world.rule();
        status.size = world.board().size;
        status.edges = world.edges();
        status.soup = timeline.setup().soup().unwrap_or(status.soup);
        status.first_generation = timeline.first_generation();
        status.is_soup = timeline.setup().soup().is_some();
        status.has_butterfly = timeline.butterfly().is_some();
        status.is_plain_soup = timeline.is_plain_soup();
        status.can_undo = self.lineage.can_undo();
        status.can_redo = self.lineage.can_redo();
    }

    /// The timeline's caveat, when that is new.
    pub fn take_caveat(&mut self) -> Option<&'static str> {
        let caveat = self.timeline()?.caveat();
        let before = std::mem::replace(&mut self.caveat, caveat);
        caveat.filter(|_| caveat != before)
    }

    /// Goes on measuring the present, and answers whether that is done.
    pub fn survey(&mut self, work: &mut Work) -> bool {
        self.lineage.timeline.as_ref().is_some_and(|it| self.chronicle.watch.sample(work, it))
    }

    /// The first generation that may have become different since the last call.
    pub fn take_revision(&mut self) -> Option<u64> {
        let timeline = self.lineage.timeline.as_mut()?;
        let generation = timeline.take_revision()?;
        self.chronicle.revise(timeline.story(), generation);
        Some(generation)
    }

    /// Takes in the measurements that have arrived, and answers whether any had.
    pub fn collect(&mut self) -> bool {
        let latest = self.chronicle.collect();
        if let Some(sample) = latest {
            // The camera is not to fit what is only on the way.
            let bounds =
                if self.is_catching_up() { self.status.measurement } else { sample.measurement }
                    .bounds;
            self.status.generation = sample.generation;
            self.status.measurement = Measurement { bounds, ..sample.measurement };
        }
        // A replayed change of rule comes with no errand.
        self.describe();
        latest.is_some()
    }

    /// How the world has settled, when that has just been found.
    pub fn inquire(&mut self) -> Result<Option<Settled>, Halt> {
        self.lineage.timeline.as_ref().map_or(Ok(None), |it| self.chronicle.inquire(it))
    }
}
