//! Grows a figure by itself on the CPU, to see whether it comes back.

use std::sync::Arc;

use glam::{IVec3, UVec3};

use super::figure::{Figure, flat};
use crate::pattern::Region;
use crate::rule::{Circuit, Rule};

/// What has spread by more than this is taken never to come back.
pub const FURTHEST_SPREAD: u32 = 64;
/// However patient it is, it steps no more words than this for one figure.
const MOST_WORDS: usize = 1 << 23;

/// What a figure has around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Surroundings {
    Plane,
    Walls(Region),
    /// For a figure that touches itself round the world.
    Torus(Region),
}

/// Under a rule with B0, its cells are those that differ from the background.
pub struct Stepper {
    pub rule: Rule,
    circuit: Arc<Circuit>,
    /// All ones or all zeros: now, and a generation later.
    background: [u64; 2],
}

/// The phases of a figure that comes back, and how far it has moved by then.
pub struct Cycle {
    pub phases: Vec<Figure>,
    pub shift: IVec3,
}

impl Stepper {
    pub fn new(rule: Rule, is_background_alive: bool) -> Self {
        let background = [is_background_alive, is_background_alive != rule.strobes()];
        let background = background.map(|is_alive| u64::from(is_alive) * u64::MAX);
        Self { rule, circuit: Circuit::compile(&rule), background }
    }

    /// For figures that are so much older.
    pub fn later(&self, generations: usize) -> Self {
        Self::new(self.rule, self.background[generations % 2] != 0)
    }

    /// Whether a phase is seen against the background that Catagolue's codes take.
    pub fn is_plain_phase(&self, age: usize) -> bool {
        !self.rule.strobes() || self.background[age % 2] == 0
    }

    /// The next generation, trimmed, of a figure that is `age` generations old.
    pub fn step(&self, figure: &Figure, age: usize, surroundings: Surroundings) -> Figure {
        let wrapped;
        let (figure, frame) = match surroundings {
            Surroundings::Plane => (figure, figure.frame.grown(flat(1, 1))),
            Surroundings::Walls(walls) => {
                (figure, figure.frame.grown(flat(1, 1)).intersection(walls).unwrap_or(figure.frame))
            }
            Surroundings::Torus(torus) => {
                wrapped = with_seams(figure, torus);
                (&wrapped, torus)
            }
        };
        let [before, after] = [age, age + 1].map(|age| self.background[age % 2]);
        let [west, own, east] = [-1, 0, 1].map(|x| {
            let mut words = figure.reframed(frame.grown(flat(0, 1)).moved(IVec3::X * x)).words;
            words.iter_mut().for_each(|word| *word ^= before);
            words
        });
        let kept = self.circuit.keep.evaluate(&[&west, &own, &east]);

        let stride = frame.size.x.div_ceil(64) as usize;
        let rows = |down: usize| down * stride..(down + frame.size.y as usize) * stride;
        let kept = (0..3).flat_map(|down| kept.iter().map(move |part| &part[rows(down)]));
        let inputs: Vec<&[u64]> = kept.chain([&own[rows(1)]]).collect();
        let mut words = self.circuit.combine.evaluate(&inputs).swap_remove(0);
        words.iter_mut().for_each(|word| *word ^= after);
        Figure { frame, words }.tidied().trimmed()
    }

    /// The cycle of a trimmed figure, if it is in one of at most `patience` generations.
    pub fn cycle(
        &self,
        start: &Figure,
        surroundings: Surroundings,
        patience: usize,
    ) -> Option<Cycle> {
        let (mut phases, mut stepped) = (vec![start.clone()], 0);
        while phases.len() <= patience && stepped < MOST_WORDS {
            let age = phases.len();
            let next = self.step(&phases[age - 1], age - 1, surroundings);
            let is_as_at = |then: usize| {
                let is_in_time = (age - then).is_multiple_of(2) || !self.rule.strobes();
                let is_in_place =
                    surroundings == Surroundings::Plane || next.frame == phases[then].frame;
                is_in_time && is_in_place && next.is_like(&phases[then])
            };
            if is_as_at(0) {
                return Some(Cycle { shift: next.frame.min - start.frame.min, phases });
            }
            // By Brent's method, another cycle is soon noticed.
            let has_spread = next.frame.size.cmpgt(start.frame.size + FURTHEST_SPREAD).any();
            if next.words.is_empty() || has_spread || is_as_at(age.next_power_of_two() / 2) {
                return None;
            }
            stepped += next.words.len();
            phases.push(next);
        }
        None
    }
}

/// The figure on a torus, with a rim of the cells from the other side.
fn with_seams(figure: &Figure, torus: Region) -> Figure {
    let mut whole = Figure::blank(torus.grown(flat(1, 1)));
    for copy in Region::centred(UVec3::new(3, 3, 1)).pieces(UVec3::ONE) {
        whole.merge(&figure.clone().moved(copy.min * torus.size.as_ivec3()), |a, b| a | b);
    }
    whole
}

impl Cycle {
    /// The box round all its phases.
    pub fn envelope(&self) -> Region {
        let frames = self.phases.iter().map(|phase| phase.frame);
        frames.fold(self.phases[0].frame, |all, frame| all.union(frame))
    }
}
