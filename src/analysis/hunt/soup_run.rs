//! One soup on its way: its cells at each review, and the ships that have been taken out.

use std::sync::Arc;

use crate::analysis::census::{Cycle, Figure, PeriodicClump};
use crate::analysis::course::Course;

pub struct SoupRun {
    pub seed: u64,
    /// The generation of each review, and the cells that it left.
    pub reviews: Vec<(u64, Figure)>,
    /// In the order in which they left.
    pub ships: Vec<EscapedShips>,
    /// None is taken out until after this generation, since one had to be put back.
    pub keeps_ships_until: u64,
    /// How often it has only seemed to repeat.
    pub false_alarms: u32,
}

/// One ship or several, as they were when they were taken out.
pub struct EscapedShips {
    pub generation: u64,
    pub cells: Figure,
    pub kind: Arc<PeriodicClump>,
}

/// A soup that has settled. The cycle is that of the cells of its last review.
pub struct Ash {
    pub run: SoupRun,
    pub cycle: Cycle,
}

impl EscapedShips {
    /// From a generation that is no earlier than its own.
    pub fn course_from(&self, generation: u64) -> Course {
        let PeriodicClump { envelope, shift, .. } = *self.kind;
        Course::of(envelope.moved(self.cells.frame.min), shift, self.kind.period())
            .after(generation - self.generation)
    }
}

impl SoupRun {
    pub fn new(seed: u64) -> Self {
        Self { seed, reviews: Vec::new(), ships: Vec::new(), keeps_ships_until: 0, false_alarms: 0 }
    }

    pub fn last_review(&self) -> &(u64, Figure) {
        self.reviews.last().expect("its start is one")
    }

    /// The first ship that may touch something in so many generations from that one.
    pub fn ship_in_the_way(&self, other: &Course, generation: u64, within: f64) -> Option<usize> {
        self.ships
            .iter()
            .position(|ship| ship.course_from(generation).overlaps_within(other, within))
    }

    /// Goes back to the review that took a ship out, which has turned out to matter in generation `now`.
    pub fn recall(&mut self, ship: usize, now: u64) {
        let then = self.ships[ship].generation;
        self.reviews.retain(|(generation, _)| *generation <= then);
        let (_, cells) = self.reviews.last_mut().expect("a review took it out");
        for ship in self
            .ships
            .extract_if(.., |ship| ship.generation >= then)
            .filter(|it| it.generation == then)
        {
            *cells = cells.joined(&ship.cells);
        }
        self.keeps_ships_until = self.keeps_ships_until.max(now);
    }
}

impl Ash {
    /// It had settled by then.
    pub fn generation(&self) -> u64 {
        self.run.last_review().0
    }
}
