//! Rules: what they mean, how people spell them, and the boolean circuit that computes each.

mod aliases;
mod circuit;
mod counts;
mod diagram;
mod evaluating;
mod family;
mod fusing;
mod hensel;
mod map;
mod names;
mod neighbourhood;
mod network;
mod notation;
mod range;
mod reading;
mod shrinking;
mod spelling;
mod synthesis;
#[cfg(test)]
mod tests;

use glam::{DMat3, IVec3, UVec3};

pub use aliases::ALIASES;
pub use circuit::Circuit;
pub use counts::Counts;
pub use evaluating::SquareStepper;
pub use family::{DATA_BITS, Family};
pub use hensel::{Condition, letters};
use map::TruthTable;
pub use names::{NAMED_RULES, NamedRule, nearest_name, simplify_name};
pub use neighbourhood::{CENTRE, Neighbourhood, Square, bit_at};
pub use network::{Gate, Network, Wire};
pub use reading::{ParsedRule, RuleError};

/// Whether cells are squares or cubes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimensions {
    Two,
    Three,
}

/// When a cell is born, and when it survives. Two spellings of one rule give equal values.
///
/// State 0 is dead and 1 is alive. With more than two states, a cell that fails to survive passes
/// through 2, 3, … before it is dead again; meanwhile it is nobody's neighbour and cannot be born.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Rule {
    neighbourhood: Neighbourhood,
    transitions: Transitions,
    states: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Transitions {
    /// The condition for birth, and the one for survival.
    Conditions([Condition; 2]),
    /// A MAP rule that counts and Hensel's letters cannot express.
    Table(TruthTable),
}

impl Rule {
    pub const LIFE: Self = Self::life_like(Counts::of(&[3]), Counts::of(&[2, 3]));
    pub const MAX_STATES: u16 = 256;

    /// A two-state rule that counts eight neighbours.
    pub const fn life_like(birth: Counts, survival: Counts) -> Self {
        Self::totalistic(Neighbourhood::Moore, birth, survival, 2)
    }

    /// A rule that only counts neighbours.
    pub const fn totalistic(
        neighbourhood: Neighbourhood,
        birth: Counts,
        survival: Counts,
        states: u16,
    ) -> Self {
        let transitions = Transitions::Conditions([Condition::of(birth), Condition::of(survival)]);
        Self { neighbourhood, transitions, states }
    }

    /// The 2D rule with that truth table, in its simplest form.
    fn of_table(neighbourhood: Neighbourhood, table: TruthTable, states: u16) -> Self {
        let fitting = |centre| Condition::fitting(neighbourhood, |ring| table.get(ring | centre));
        let transitions = Transitions::Conditions([0, CENTRE].map(fitting));
        let simple = Self { neighbourhood, transitions, states };
        let is_same = TruthTable::of(|square| simple.is_alive_next(square)) == table;
        if is_same { simple } else { Self { transitions: Transitions::Table(table), ..simple } }
    }

    pub fn with_states(self, states: u16) -> Self {
        Self { states, ..self }
    }

    /// Replaces the condition for birth (`side` 0) or survival (`side` 1). A MAP rule is returned unchanged.
    pub fn with_condition(mut self, side: usize, condition: Condition) -> Self {
        if let Transitions::Conditions(conditions) = &mut self.transitions {
            conditions[side] = condition;
        }
        self
    }

    /// The conditions for birth and for survival. A MAP rule has none.
    pub fn conditions(&self) -> Option<[Condition; 2]> {
        match self.transitions {
            Transitions::Conditions(conditions) => Some(conditions),
            Transitions::Table(_) => None,
        }
    }

    /// The counts for birth and for survival, if the rule only counts neighbours.
    pub fn counts(&self) -> Option<[Counts; 2]> {
        let counts = self.conditions()?.map(Condition::counts);
        (self.conditions() == Some(counts.map(Condition::of))).then_some(counts)
    }

    /// Whether a cell that is not decaying is alive in the next generation. In 2D, `cells` is a [`Square`]. In 3D it
    /// has the [`CENTRE`] bit for the cell too, and any other bit for each live neighbour.
    pub fn is_alive_next(&self, cells: impl Into<u32>) -> bool {
        let cells = cells.into();
        let (side, ring) =
            (usize::from(cells as Square & CENTRE != 0), cells & self.all_neighbours());
        match &self.transitions {
            Transitions::Conditions(conditions) => conditions[side].holds(ring),
            Transitions::Table(table) => table.get(cells as Square),
        }
    }

    /// The argument of [`Self::is_alive_next`] for a dead cell whose neighbours are all alive.
    fn all_neighbours(&self) -> u32 {
        match self.dimensions() {
            Dimensions::Two => self.neighbourhood.ring().into(),
            Dimensions::Three => ((2 << self.neighbourhood.neighbours()) - 1) & !u32::from(CENTRE),
        }
    }

    pub fn neighbourhood(&self) -> Neighbourhood {
        self.neighbourhood
    }

    pub fn dimensions(&self) -> Dimensions {
        self.neighbourhood.dimensions()
    }

    pub fn is_3d(&self) -> bool {
        self.dimensions() == Dimensions::Three
    }

    /// How far a cell's neighbours lie from it, along each axis.
    pub fn range(&self) -> UVec3 {
        UVec3::new(1, 1, self.is_3d().into())
    }

    pub fn states(&self) -> u16 {
        self.states
    }

    pub fn has_decay(&self) -> bool {
        self.states > 2
    }

    /// The number of bit planes that a cell needs: one for being alive, and a binary counter for decay.
    pub fn planes(&self) -> u32 {
        1 + Self::decay_planes(self.states)
    }

    /// The number of bits in the decay counter of a rule with that many states.
    pub fn decay_planes(states: u16) -> u32 {
        u16::BITS - (states - 2).leading_zeros()
    }

    /// Whether a cell with no live neighbours is born, so that empty space comes to life.
    pub fn has_b0(&self) -> bool {
        self.is_alive_next(0u32)
    }

    /// Whether empty space turns on and off on alternate generations.
    pub fn strobes(&self) -> bool {
        let all_alive = self.all_neighbours() | u32::from(CENTRE);
        !self.has_decay() && self.has_b0() && !self.is_alive_next(all_alive)
    }

    /// Whether the background of the unbounded plane is alive in `generation`. As in Golly, a background that would
    /// stay alive starts alive. `None` for B0 rules with decay, which Vida cannot run on the plane.
    pub fn background(&self, generation: u64) -> Option<bool> {
        match self.has_b0() {
            true if self.has_decay() => None,
            has_b0 => Some(has_b0 && (!self.strobes() || generation % 2 == 1)),
        }
    }

    /// The rotations and reflections under which every pattern evolves the same way.
    pub fn symmetries(&self) -> Vec<DMat3> {
        let mut symmetries = self.neighbourhood.symmetries();
        symmetries.retain(|&map| self.is_symmetric_under(map));
        symmetries
    }

    pub fn is_symmetric_under(&self, map: DMat3) -> bool {
        let keeps = |table: &TruthTable| {
            let moved =
                |offset: IVec3| (bit_at(offset), bit_at((map * offset.as_dvec3()).as_ivec3()));
            let moves =
                Vec::from_iter(self.neighbourhood.offsets().chain([IVec3::ZERO]).map(moved));
            let image = |square| moves.iter().filter(|it| square & it.0 != 0).map(|it| it.1).sum();
            (0..512).all(|square| table.get(square) == table.get(image(square)))
        };
        self.neighbourhood.is_symmetric_under(map)
            && match &self.transitions {
                Transitions::Conditions(_) => true,
                Transitions::Table(table) => keeps(table),
            }
    }
}
