//! Splits a periodic figure into the objects that would repeat without each other.
//!
//! The first parts are the pieces whose cells touch. They are run separately, and wherever the whole figure does
//! something different, the parts at that spot are joined. So a beacon's halves are one object, and two blocks side by
//! side are two.

use std::collections::BTreeSet;

use glam::{IVec3, UVec3};
use rustc_hash::FxHashMap;

use super::figure::{Cell, Figure};
use super::islands;
use super::stepper::{Cycle, Stepper};
use crate::pattern::{Region, Topology};

/// With more pieces than this, each run joins as many groups as it can, and not only the first.
const MANY_PIECES: usize = 256;
/// Joining every piece at a spot can join too many. A part of up to this many pieces is also tried split every way.
const FEW_PIECES: usize = 8;

/// The pieces that make one part.
type Part = Vec<Figure>;

struct Separator<'a> {
    stepper: &'a Stepper,
    surroundings: Topology,
}

pub fn split(stepper: &Stepper, cycle: &Cycle, surroundings: Topology) -> Vec<Figure> {
    let whole = &cycle.phases[0];
    if surroundings.edges().is_joined() {
        return vec![whole.clone()];
    }
    let separator = Separator { stepper, surroundings };
    let mut parts =
        Vec::from_iter(islands::pieces(whole, stepper.margin(1)).map(|piece| vec![piece]));
    let at_once = if parts.len() > MANY_PIECES { usize::MAX } else { 1 };
    while let Some(groups) = separator.entangled(cycle, &parts, at_once) {
        let mut join = |group: Vec<usize>| {
            group.iter().rev().flat_map(|&at| std::mem::take(&mut parts[at])).collect()
        };
        let joined = Vec::from_iter(groups.into_iter().map(&mut join));
        parts.retain(|part| !part.is_empty());
        parts.extend(joined);
    }
    let divided = parts.into_iter().flat_map(|part| separator.divide(part, cycle.phases.len()));
    divided.map(|part| Figure::from_iter(&part)).collect()
}

impl Separator<'_> {
    /// Returns up to `most` groups of parts that depend on each other, as indices. `None` if all are independent.
    fn entangled(&self, whole: &Cycle, parts: &[Part], most: usize) -> Option<Vec<Vec<usize>>> {
        if parts.len() == 1 {
            return None;
        }
        let starts: Vec<Figure> = parts.iter().map(Figure::from_iter).collect();
        let again = whole.phases[0].clone().moved(whole.shift);

        let mut now = starts.clone();
        for (age, expected) in whole.phases[1..].iter().chain([&again]).enumerate() {
            let step = |part| self.stepper.step(part, age, self.surroundings);
            let next: Vec<Figure> = now.iter().map(step).collect();
            let mut unexplained = expected.clone();
            let made = next.iter().flat_map(Figure::cells);
            let extra =
                Vec::from_iter(made.filter(|&(cell, state)| unexplained.take(cell) != Some(state)));
            let mut wrong = extra.into_iter().chain(unexplained.cells()).peekable();
            if wrong.peek().is_some() {
                let owners = owners(&now);
                let near = |(cell, _): Cell| {
                    let around =
                        Region::cell(cell).grown(self.stepper.margin(1)).pieces(UVec3::ONE);
                    around.filter_map(|it| owners.get(&it.min).copied()).collect()
                };
                return Some(disjoint(wrong.take(most).map(near), parts.len()));
            }
            now = next;
        }
        // A spark that dies unnoticed belongs to the part that makes it anew.
        let lost = |(index, (start, end)): (usize, (&Figure, &Figure))| {
            let (cell, _) =
                start.cells().find(|&(cell, state)| end.state(cell + whole.shift) != state)?;
            Some((index, cell + whole.shift))
        };
        let lost = Vec::from_iter(starts.iter().zip(&now).enumerate().filter_map(lost).take(most));
        lost.first()?;
        let owners = owners(&now);
        let with_maker =
            |(index, cell)| owners.get(&cell).copied().into_iter().chain([index]).collect();
        Some(disjoint(lost.into_iter().map(with_maker), parts.len()))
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
        match (1..1 << (part.len() - 1))
            .map(halves)
            .find(|it| self.entangled(&cycle, it, 1).is_none())
        {
            Some(halves) => halves.into_iter().flat_map(|half| self.divide(half, period)).collect(),
            None => vec![part],
        }
    }
}

/// Maps each cell to the index of the figure that has it.
fn owners(figures: &[Figure]) -> FxHashMap<IVec3, usize> {
    figures
        .iter()
        .enumerate()
        .flat_map(|(at, it)| it.cells().map(move |(cell, _)| (cell, at)))
        .collect()
}

/// Keeps the groups of two or more that share no part with an earlier one. If none is left, all parts form one group.
fn disjoint(groups: impl Iterator<Item = BTreeSet<usize>>, count: usize) -> Vec<Vec<usize>> {
    let (mut is_taken, mut chosen) = (vec![false; count], Vec::new());
    for group in groups {
        if group.len() > 1 && group.iter().all(|&at| !is_taken[at]) {
            group.iter().for_each(|&at| is_taken[at] = true);
            chosen.push(Vec::from_iter(group));
        }
    }
    if chosen.is_empty() { vec![(0..count).collect()] } else { chosen }
}
