//! Splits a figure that repeats into the objects that would do so without each other.
//!
//! It begins with the pieces whose cells touch. These are grown side by side, and wherever the whole
//! does something other than they do, those at that place are joined. So a beacon's halves are one
//! object, and two blocks side by side are two.

use super::figure::{Cell, Figure};
use super::islands;
use super::stepper::{Cycle, Stepper, Surroundings};
use crate::pattern::Region;

/// A figure of more pieces counts as one object.
const MOST_PIECES: usize = 256;
/// Joining all at a place can join more than need be. Up to this many, every division is tried too.
const FEW_PIECES: usize = 8;

/// The pieces that make one part.
type Part = Vec<Figure>;

struct Separator<'a> {
    stepper: &'a Stepper,
    surroundings: Surroundings,
}

pub fn split(stepper: &Stepper, cycle: &Cycle, surroundings: Surroundings) -> Vec<Figure> {
    let whole = &cycle.phases[0];
    let pieces = Vec::from_iter(islands::pieces(whole, stepper.margin(1)).take(MOST_PIECES + 1));
    if pieces.len() > MOST_PIECES || matches!(surroundings, Surroundings::Torus(_)) {
        return vec![whole.clone()];
    }
    let trial = Separator { stepper, surroundings };
    let mut parts: Vec<Part> = pieces.into_iter().map(|piece| vec![piece]).collect();
    while let Some(entangled) = trial.entangled(cycle, &parts) {
        let joined = entangled.iter().rev().flat_map(|&index| parts.remove(index)).collect();
        parts.push(joined);
    }
    let divided = parts.into_iter().flat_map(|part| trial.divide(part, cycle.phases.len()));
    divided.map(|part| Figure::from_iter(&part)).collect()
}

impl Separator<'_> {
    /// The places in the list of some parts that depend on each other, if any do.
    fn entangled(&self, whole: &Cycle, parts: &[Part]) -> Option<Vec<usize>> {
        if parts.len() == 1 {
            return None;
        }
        let starts: Vec<Figure> = parts.iter().map(Figure::from_iter).collect();
        let again = whole.phases[0].clone().moved(whole.shift);
        let those = |test: &dyn Fn(usize) -> bool| {
            let found: Vec<usize> = (0..parts.len()).filter(|&index| test(index)).collect();
            Some(if found.len() > 1 { found } else { (0..parts.len()).collect() })
        };

        let mut now = starts.clone();
        for (age, expected) in whole.phases[1..].iter().chain([&again]).enumerate() {
            let step = |part| self.stepper.step(part, age, self.surroundings);
            let next: Vec<Figure> = now.iter().map(step).collect();
            let mut unexplained = expected.clone();
            let extra = next
                .iter()
                .flat_map(Figure::cells)
                .find(|&(cell, state)| unexplained.take(cell) != Some(state));
            if let Some((cell, _)) = extra.or_else(|| unexplained.cells().next()) {
                let around = Region::cell(cell).grown(self.stepper.margin(1));
                return those(&|index| now[index].reframed(around).population() > 0);
            }
            now = next;
        }
        // A spark that dies unnoticed belongs to the part that makes it anew.
        let lost = |(start, end): (&Figure, &Figure)| {
            start.cells().find(|&(cell, state)| end.state(cell + whole.shift) != state)
        };
        let (cell, _): Cell = starts.iter().zip(&now).find_map(lost)?;
        those(&|index| starts[index].state(cell) != 0 || now[index].state(cell + whole.shift) != 0)
    }

    fn divide(&self, part: Part, period: usize) -> Vec<Part> {
        let is_worthwhile = (3..=FEW_PIECES).contains(&part.len());
        let cycle = is_worthwhile
            .then(|| self.stepper.cycle(&Figure::from_iter(&part), self.surroundings, period));
        let Some(cycle) = cycle.flatten() else { return vec![part] };
        let halves = |choice: u32| {
            let chosen =
                |side| part.iter().zip(0..).filter(move |(_, at)| choice >> at & 1 == side);
            [0, 1].map(|side| chosen(side).map(|(piece, _)| piece.clone()).collect::<Part>())
        };
        match (1..1 << (part.len() - 1)).map(halves).find(|it| self.entangled(&cycle, it).is_none())
        {
            Some(halves) => halves.into_iter().flat_map(|half| self.divide(half, period)).collect(),
            None => vec![part],
        }
    }
}
