//! Steps a figure by itself on the CPU, to see whether it repeats.

use std::sync::{Arc, OnceLock};

use glam::{DAffine3, DMat3, IVec3, UVec3};

use super::figure::{Figure, flat};
use crate::pattern::{Region, Topology};
use crate::rule::{Circuit, Rule};

/// The most [work](Stepper::work) spent looking for one figure's cycle, whatever the limit on its period.
const MOST_WORK: usize = 1 << 23;
/// The fixed cost of a step, in words.
const OVERHEAD: usize = 32;
/// A flat figure of more words than this is mostly the space between its ships, and is stepped in tiles.
const MOST_AT_ONCE: usize = 1024;
const TILE: UVec3 = UVec3::new(256, 32, 1);

/// Steps figures with a rule's circuit. Under B0, a figure holds the cells that differ from the background.
#[derive(Clone)]
pub struct Stepper {
    pub rule: Rule,
    circuit: Arc<Circuit>,
    symmetries: Arc<OnceLock<Vec<DMat3>>>,
    /// The background as all ones or all zeros: now, and a generation later.
    background: [u64; 2],
}

/// The phases of a periodic figure, and how far it moves in one period.
pub struct Cycle {
    pub phases: Vec<Figure>,
    pub shift: IVec3,
}

impl Stepper {
    pub fn new(rule: Rule, is_background_alive: bool) -> Self {
        let background = [is_background_alive, is_background_alive != rule.strobes()];
        let background = background.map(|is_alive| u64::from(is_alive) * u64::MAX);
        Self { rule, circuit: Circuit::compile(&rule), symmetries: Arc::default(), background }
    }

    /// The rule's symmetries, which take longer to work out than a small object's code.
    pub fn symmetries(&self) -> &[DMat3] {
        self.symmetries.get_or_init(|| self.rule.symmetries())
    }

    /// A margin of `cells` along each axis that the rule has.
    pub fn margin(&self, cells: u32) -> UVec3 {
        self.rule.range() * cells
    }

    /// A figure that has spread by more than this is assumed never to repeat.
    pub fn furthest_spread(&self) -> UVec3 {
        self.margin(if self.rule.is_3d() { 16 } else { 64 })
    }

    /// The approximate cost of stepping `figure` once. The unit is one word under Life.
    pub fn work(&self, figure: &Figure) -> usize {
        (figure.words.len() + OVERHEAD)
            * if self.rule.is_3d() { 8 } else { self.rule.planes() as usize }
    }

    /// Whether the background is alive after `age` generations.
    pub fn is_background_alive(&self, age: usize) -> bool {
        self.background[age % 2] != 0
    }

    /// A stepper whose age 0 is `generations` later, which matters if the background strobes.
    pub fn later(&self, generations: usize) -> Self {
        Self {
            background: [0, 1].map(|age| self.background[(generations + age) % 2]),
            ..self.clone()
        }
    }

    /// Whether the phase at `age` has the background that Catagolue's codes assume.
    pub fn is_plain_phase(&self, age: usize) -> bool {
        !self.rule.strobes() || !self.is_background_alive(age)
    }

    /// The next generation, trimmed, of a figure that is `age` generations old.
    pub fn step(&self, figure: &Figure, age: usize, surroundings: Topology) -> Figure {
        if surroundings == Topology::PLANE
            && figure.words.len() > MOST_AT_ONCE
            && !self.rule.is_3d()
        {
            return self.step_in_tiles(figure, age);
        }
        let frame = surroundings.cover(figure.frame.grown(self.margin(1)));
        let is_joined = surroundings.edges().is_joined();
        let unfolded =
            is_joined.then(|| unfolded(figure, surroundings, frame.grown(self.margin(1))));
        let figure = unfolded.as_ref().unwrap_or(figure);

        // With a row above and below each slice, a cell's neighbours are always a stride away.
        let (padded, live) = (frame.grown(flat(0, 1)), figure.live());
        let [before, after] = [age, age + 1].map(|age| self.background[age % 2]);
        let depth = self.margin(1).z as i32;
        let beside = (-depth..=depth).flat_map(|z| (-1..=1).map(move |x| IVec3::new(x, 0, z)));
        let beside = Vec::from_iter(beside.map(|way| {
            let mut words = live.reframed(padded.moved(way)).words;
            words.iter_mut().for_each(|word| *word ^= before);
            words
        }));
        let kept = self.circuit.keep.evaluate(&Vec::from_iter(beside.iter().map(Vec::as_slice)));

        let (own, stride) = (&beside[beside.len() / 2], frame.size.x.div_ceil(64) as usize);
        let mut decay =
            if figure.decay.is_empty() { Vec::new() } else { figure.reframed(padded).decay };
        decay.resize_with(self.rule.planes() as usize - 1, || vec![0; own.len()]);
        let rows = |down: usize| down * stride..own.len() - (2 - down) * stride;
        let kept = (0..3).flat_map(|down| kept.iter().map(move |part| &part[rows(down)]));
        let state = [own].into_iter().chain(&decay).map(|plane| &plane[rows(1)]);
        let mut decay = self.circuit.combine.evaluate(&Vec::from_iter(kept.chain(state)));

        let mut words = decay.remove(0);
        words.iter_mut().for_each(|word| *word ^= after);
        for plane in &decay {
            words.iter_mut().zip(plane).for_each(|(word, decays)| *word |= decays);
        }
        if frame.size.z == 1 {
            return Figure { frame, words, decay }.tidied().trimmed();
        }
        // The rows between the slices mean nothing.
        [&mut words].into_iter().chain(&mut decay).for_each(|plane| plane.resize(own.len(), 0));
        Figure { frame: padded.moved(IVec3::Y), words, decay }.reframed(frame).trimmed()
    }

    fn step_in_tiles(&self, figure: &Figure, age: usize) -> Figure {
        let mut next = Figure::blank(figure.frame.grown(self.margin(1)));
        for tile in next.frame.pieces(TILE) {
            let near = figure.reframed(tile.grown(self.margin(1)));
            if near.words.iter().any(|&word| word != 0) {
                next.set_tile(&self.step(&near.trimmed(), age, Topology::PLANE).reframed(tile));
            }
        }
        next.trimmed()
    }

    /// Steps `figure` on the plane for `generations`, starting at age 0.
    pub fn run(&self, figure: &Figure, generations: usize) -> Figure {
        (0..generations)
            .fold(figure.clone(), |figure, age| self.step(&figure, age, Topology::PLANE))
    }

    /// The cycle of a trimmed figure, or `None` if the figure does not return within `max_period` generations.
    pub fn cycle(
        &self,
        start: &Figure,
        surroundings: Topology,
        max_period: usize,
    ) -> Option<Cycle> {
        let (mut phases, mut stepped) = (vec![start.clone()], 0);
        while phases.len() <= max_period && stepped < MOST_WORK {
            let age = phases.len();
            let next = self.step(&phases[age - 1], age - 1, surroundings);
            let is_as_at = |then: usize| {
                let is_in_time = (age - then).is_multiple_of(2) || !self.rule.strobes();
                let is_in_place =
                    surroundings == Topology::PLANE || next.frame == phases[then].frame;
                is_in_time && is_in_place && next.is_like(&phases[then])
            };
            if is_as_at(0) {
                return Some(Cycle { shift: next.frame.min - start.frame.min, phases });
            }
            // Brent's method soon notices a cycle that does not include the start.
            let has_spread = next.frame.size.cmpgt(start.frame.size + self.furthest_spread()).any();
            if next.words.is_empty() || has_spread || is_as_at(age.next_power_of_two() / 2) {
                return None;
            }
            stepped += self.work(&next);
            phases.push(next);
        }
        None
    }
}

/// The cells of a figure on a board, and their copies beyond its sides, within `frame`.
fn unfolded(figure: &Figure, topology: Topology, frame: Region) -> Figure {
    let mut whole = figure.reframed(frame);
    for (piece, fold) in topology.pieces(frame).into_iter().filter(|it| it.1 != DAffine3::IDENTITY)
    {
        whole.merge(&figure.reframed(piece).transformed(fold.inverse()), |a, b| a | b);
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
