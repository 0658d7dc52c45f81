//! What is measured over the phases of an object.

use glam::{IVec3, UVec3};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::census::{Figure, Stepper};
use crate::pattern::{Region, State};
use crate::rule::{Neighbourhood, Rule, Situations};

/// The mean number of cells that change in a generation. `again` follows the last phase.
pub fn heat(phases: &[Figure], again: &Figure) -> f64 {
    let changes = |(before, after): (&Figure, &Figure)| {
        let changed = before.cells().filter(|&(cell, state)| after.state(cell) != state);
        changed.count() + after.cells().filter(|&(cell, _)| before.state(cell) == 0).count()
    };
    phases.iter().zip(phases[1..].iter().chain([again])).map(changes).sum::<usize>() as f64
        / phases.len() as f64
}

/// Of the cells that an oscillator ever has, the share that change.
pub fn volatility(phases: &[Figure]) -> f64 {
    let mut times_alive = FxHashMap::<IVec3, usize>::default();
    for (cell, state) in phases.iter().flat_map(Figure::cells) {
        *times_alive.entry(cell).or_default() += usize::from(state == 1);
    }
    times_alive.values().filter(|&&times| times < phases.len()).count() as f64
        / times_alive.len() as f64
}

/// The least and the greatest rule in which each of those generations on the plane has the same successor.
pub fn rule_range(stepper: &Stepper, phases: &[Figure]) -> [Rule; 2] {
    let rule = stepper.rule;
    let around = Vec::from_iter(
        Region::cell(IVec3::ZERO).grown(stepper.margin(1)).pieces(UVec3::ONE).map(|it| it.min),
    );
    let is_neighbour = |&(bit, way): &(u32, IVec3)| match rule.neighbourhood {
        Neighbourhood::Cube => way != IVec3::ZERO,
        Neighbourhood::Faces => way.length_squared() == 1,
        flat => flat.ring() >> bit & 1 == 1,
    };
    let neighbours = Vec::from_iter((0..).zip(around.iter().copied()).filter(is_neighbour));
    let mut met = FxHashSet::default();
    for (age, phase) in phases.iter().enumerate() {
        let state = |cell| phase.state(cell) ^ State::from(stepper.is_background_alive(age));
        let near = FxHashSet::from_iter(
            phase.cells().flat_map(|(cell, _)| around.iter().map(move |way| cell + way)),
        );
        let background = phase.frame.min - 2;
        // The rule has no say over a cell that decays.
        for cell in near.into_iter().chain([background]).filter(|&cell| state(cell) < 2) {
            let live =
                neighbours.iter().map(|&(bit, way)| u32::from(state(cell + way) == 1) << bit);
            met.insert((state(cell) == 1, live.sum()));
        }
    }
    let mut situations = Situations::none(rule);
    met.into_iter().for_each(|(is_alive, neighbours)| situations.add(is_alive, neighbours));
    situations.range()
}
