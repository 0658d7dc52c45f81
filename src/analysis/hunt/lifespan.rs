//! The exact generation at which a soup settled, as [`Settled`](crate::analysis::Settled) defines it.

use super::soup_run::{Ash, EscapedShips};
use crate::analysis::census::{Figure, Stepper};
use crate::pattern::Topology;

/// The phase at `generation` of a cycle that was in its first phase at `from`, which may be later.
fn phase_at<T>(phases: &[T], from: u64, generation: u64) -> &T {
    &phases[(generation as i64 - from as i64).rem_euclid(phases.len() as i64) as usize]
}

impl Ash {
    /// Replays the spans between reviews, the latest first, to find the last generation that differs from the ash.
    pub fn lifespan(&self, stepper: &Stepper) -> u64 {
        let (reviews, ships) = (&self.run.reviews, &self.run.ships);
        let is_as_ash = |generation: u64, cells: &Figure| {
            let ash = phase_at(&self.cycle.phases, self.generation(), generation);
            let still_in = ships.iter().filter(|ship| ship.generation > generation);
            let population = |ship: &EscapedShips| {
                phase_at(&ship.kind.populations, ship.generation, generation).to_owned()
            };
            match ships.is_empty() {
                true => cells == ash,
                false => {
                    cells.population() == ash.population() + still_in.map(population).sum::<u64>()
                }
            }
        };
        let last_change = |pair: &[(u64, Figure)]| {
            let (mut cells, mut last) = (pair[0].1.clone(), None);
            for generation in pair[0].0..pair[1].0 {
                last = if is_as_ash(generation, &cells) { last } else { Some(generation) };
                cells = stepper.step(&cells, generation as usize, Topology::PLANE);
            }
            last
        };
        reviews.windows(2).rev().find_map(last_change).map_or(0, |last| last + 1)
    }
}
