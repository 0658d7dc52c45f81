//! The state of one soup in a hunt: its cells at each review, and the ships that have been taken out.

use std::sync::Arc;

use crate::analysis::census::{Cycle, Figure, PeriodicClump};
use crate::analysis::course::Course;

pub struct SoupRun {
    pub seed: u64,
    /// The generation of each review, and the cells that it left.
    pub reviews: Vec<(u64, Figure)>,
    /// The ships taken out, in the order in which they left.
    pub ships: Vec<EscapedShips>,
    /// No ship is taken out until after this generation, because one had to be put back.
    pub keeps_ships_until: u64,
    /// How often the population seemed steady though the soup had not settled.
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
    /// The ships' course from `generation` on, which must not be before they were taken out.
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

    /// The index of the first ship that may touch `other` in the `within` generations after `generation`.
    pub fn ship_in_the_way(&self, other: &Course, generation: u64, within: f64) -> Option<usize> {
        self.ships
            .iter()
            .position(|ship| ship.course_from(generation).overlaps_within(other, within))
    }

    /// Goes back to the review that took out `ship` and puts the ship back, since it turned out to matter at `now`.
    pub fn recall(&mut self, ship: usize, now: u64) {
        let then = self.ships[ship].generation;
        self.reviews.retain(|(generation, _)| *generation <= then);
        let (_, cells) = self.reviews.last_mut().expect("a review took it out");
        let removed = self.ships.extract_if(.., |ship| ship.generation >= then);
        for ship in removed.filter(|it| it.generation == then) {
            *cells = cells.joined(&ship.cells);
        }
        self.keeps_ships_until = self.keeps_ships_until.max(now);
    }
}

impl Ash {
    /// The generation of the last review, by which the soup had settled.
    pub fn generation(&self) -> u64 {
        self.run.last_review().0
    }
}
