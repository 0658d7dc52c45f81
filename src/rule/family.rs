//! Rules as data: one circuit runs a whole family of rules, and 128 more inputs tell it which one.
//!
//! A family distinguishes a number of *cases*: the totals of a cell and its neighbours, or else Hensel's
//! arrangements. Bit `2 × case` of the data says whether a dead cell is born in that case, and the next bit
//! whether a live one survives. The top byte is the last step of decay. A MAP rule's table is too long for
//! the data, so it is part of its family's circuit, and that family's rules differ only in their states.

use super::hensel;
use super::{CENTRE, Counts, Neighbourhood, Network, Rule, Square, Transitions, TruthTable, Wire};

pub const DATA_BITS: usize = 128;
pub(super) const FIRST_DECAY_BIT: usize = DATA_BITS - 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Family {
    pub(super) neighbourhood: Neighbourhood,
    pub(super) cases: Cases,
    /// Rules that need fewer bit planes belong to the family too.
    planes: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Cases {
    Totals,
    Arrangements,
    Fixed(TruthTable),
}

impl Family {
    /// Returns the smallest family that contains the rule.
    pub fn of(rule: &Rule) -> Self {
        let cases = match rule.transitions {
            Transitions::Table(table) => Cases::Fixed(table),
            _ if rule.counts().is_some() => Cases::Totals,
            _ => Cases::Arrangements,
        };
        Self { neighbourhood: rule.neighbourhood, cases, planes: rule.planes() }
    }

    /// Returns the smallest family that contains both. `None` unless they differ only in their number of bit planes.
    pub fn joined(self, other: Self) -> Option<Self> {
        let joined = Self { planes: self.planes.max(other.planes), ..self };
        (Self { planes: joined.planes, ..other } == joined).then_some(joined)
    }

    /// A rule that has the family's bit planes, and no symmetry that any rule of the family lacks.
    pub fn representative(self) -> Rule {
        let states = ((1 << self.planes) / 2 + 1).min(Rule::MAX_STATES);
        let rule = Rule::totalistic(self.neighbourhood, Counts(0), Counts(0), states);
        match self.cases {
            Cases::Fixed(table) => Rule { transitions: Transitions::Table(table), ..rule },
            _ => rule,
        }
    }

    /// The inputs that make the family's circuit run one of its rules, lowest bit first.
    pub fn data(self, rule: &Rule) -> [u32; 4] {
        let mut bits = u128::from(rule.states - 2) << FIRST_DECAY_BIT;
        if self.cases == Cases::Arrangements {
            let squares = hensel::arrangements().flat_map(|ring| [ring, ring | CENTRE]);
            bits |= squares
                .zip(0..)
                .map(|(it, bit)| u128::from(rule.is_alive_next(it)) << bit)
                .sum::<u128>();
        } else if let Some([birth, survival]) = rule.counts() {
            for count in 0..=self.neighbourhood.neighbours() {
                bits |= u128::from(birth.contains(count)) << (2 * count);
                bits |= u128::from(survival.contains(count)) << (2 * (count + 1) + 1);
            }
        }
        [0, 32, 64, 96].map(|skipped| (bits >> skipped) as u32)
    }

    /// Adds gates that decide whether a cell lives, from a `total` that includes the cell.
    pub(super) fn by_total(
        self,
        network: &mut Network,
        (total, alive): (&[Wire], Wire),
        data: &[Wire],
    ) -> Wire {
        // Only a dead cell has the least total, and only a live one the greatest.
        let most = self.neighbourhood.neighbours() as usize + 1;
        network.pick(&[&[alive], total].concat(), &data[..2 * most + 2], |bit| {
            bit != 1 && bit != 2 * most
        })
    }

    /// Adds gates that decide whether a cell lives, from the nine cells of its `square`.
    pub(super) fn by_arrangement(network: &mut Network, square: &[Wire], data: &[Wire]) -> Wire {
        // This order lets the most multiplexers be shared.
        const ORDER: [usize; 9] = [4, 0, 2, 6, 8, 1, 3, 5, 7];
        let outcome = |case: u16| {
            let cells: Square = (0..9).map(|bit| (case >> bit & 1) << ORDER[bit]).sum();
            data[2 * hensel::arrangement_of(cells & !CENTRE) + usize::from(cells & CENTRE != 0)]
        };
        let outcomes = Vec::from_iter((0..512).map(outcome));
        network.pick(&ORDER.map(|cell| square[cell]), &outcomes, |_| true)
    }
}
