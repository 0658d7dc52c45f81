//! What is measured over the phases of an object.

use glam::{IVec3, UVec3};
use rustc_hash::FxHashSet;

use crate::analysis::census::{Figure, Stepper};
use crate::pattern::{Region, State, Topology};
use crate::platform::Yielder;
use crate::rule::{CENTRE, Rule, bit_at};

/// The phases are not kept if they have more words than this in all.
const MOST_KEPT: usize = 1 << 23;
/// The most [work](Stepper::work) spent measuring one cycle, which takes about a minute.
const MOST_WORK: usize = 1 << 31;

/// What is measured as an object goes once through its period.
pub struct CycleStatistics {
    /// The least and greatest population of any phase.
    pub populations: [u64; 2],
    /// The box round all phases, and the largest box round one.
    pub envelope: Region,
    pub largest: Region,
    /// The mean number of cells that change in a generation.
    pub heat: f64,
    /// The fraction of the cells ever occupied that change.
    pub volatility: f64,
    /// `None` if the phases would take too much memory.
    pub phases: Option<Vec<Figure>>,
}

impl CycleStatistics {
    /// Measures one period of `start`, or returns `None` if that would take too long.
    pub async fn of(
        stepper: &Stepper,
        start: &Figure,
        period: u64,
        around: Topology,
    ) -> Option<Self> {
        let (mut now, mut ever, mut always) =
            (start.clone(), start.live().into_owned(), start.live().into_owned());
        let (mut populations, mut largest, mut changes) = ([u64::MAX, 0], start.frame, 0);
        let (mut phases, mut work, mut yielder) = (Some(Vec::new()), 0, Yielder::default());
        for age in 0..usize::try_from(period).ok()? {
            let (next, population) = (stepper.step(&now, age, around), now.population());
            populations = [populations[0].min(population), populations[1].max(population)];
            largest = std::cmp::max_by_key(largest, now.frame, |it| it.volume());
            changes += differences(&now, &next);
            ever = ever.joined(&Figure::of_words(now.frame, now.words.clone()));
            always.merge(&now.live(), |a, b| a & b);
            work = Some(work + stepper.work(&now)).filter(|&it| it <= MOST_WORK)?;
            phases.take_if(|_| work > MOST_KEPT);
            let last = std::mem::replace(&mut now, next);
            if let Some(phases) = &mut phases {
                phases.push(last);
            }
            yielder.tick().await;
        }
        let volatility =
            (ever.population() - always.population()) as f64 / ever.population() as f64;
        Some(Self {
            populations,
            envelope: ever.frame,
            largest,
            heat: changes as f64 / period as f64,
            volatility,
            phases,
        })
    }
}

/// The number of cells whose state differs between two figures.
fn differences(one: &Figure, other: &Figure) -> u64 {
    let mut both = one.reframed(one.frame.union(other.frame));
    both.merge(other, |a, b| a ^ b);
    let differing =
        |at: usize| both.decay.iter().fold(both.words[at], |all, plane| all | plane[at]);
    (0..both.words.len()).map(|at| u64::from(differing(at).count_ones())).sum()
}

/// The minimum and maximum rule under which each of `phases` has the same successor on the plane.
pub fn rule_range(stepper: &Stepper, phases: &[Figure]) -> [Rule; 2] {
    let rule = stepper.rule;
    let around = Vec::from_iter(
        Region::cell(IVec3::ZERO).grown(stepper.margin(1)).pieces(UVec3::ONE).map(|it| it.min),
    );
    // In 3D, the bit of `Rule::is_alive_next` that stands for the cell is skipped.
    let bit = |(at, offset): (usize, IVec3)| match rule.is_3d() {
        true => (1 << (at + usize::from(1 << at >= u32::from(CENTRE))), offset),
        false => (u32::from(bit_at(offset)), offset),
    };
    let neighbours = rule.neighbourhood().offsets().enumerate().map(bit);
    let cells = Vec::from_iter(neighbours.chain([(CENTRE.into(), IVec3::ZERO)]));
    let mut met = FxHashSet::default();
    for (age, phase) in phases.iter().enumerate() {
        let state = |cell| phase.state(cell) ^ State::from(stepper.is_background_alive(age));
        let near = FxHashSet::from_iter(
            phase.cells().flat_map(|(cell, _)| around.iter().map(move |way| cell + way)),
        );
        let background = phase.frame.min - 2;
        // The rule has no say over a cell that decays.
        for cell in near.into_iter().chain([background]).filter(|&cell| state(cell) < 2) {
            met.insert(
                cells.iter().filter(|it| state(cell + it.1) == 1).map(|it| it.0).sum::<u32>(),
            );
        }
    }
    rule.least_and_greatest(met)
}
