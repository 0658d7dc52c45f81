//! Rules as data: one circuit runs a whole family, and is told the rule by 128 more inputs.
//!
//! A family tells so many *cases* apart: the totals of a cell and its neighbours, or else Hensel's
//! arrangements. Bit `2 × case` of the data says whether a dead cell is born in that case, and the next
//! whether a live one survives. The top byte is the last step of decay.

use super::hensel::{self, CENTRE, Square};
use super::{Neighbourhood, Network, Rule, Wire};

pub const DATA_BITS: usize = 128;
pub(super) const FIRST_DECAY_BIT: usize = DATA_BITS - 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Family {
    pub(super) neighbourhood: Neighbourhood,
    pub(super) has_letters: bool,
    /// Rules that need fewer belong too.
    planes: u32,
}

impl Family {
    /// The smallest that has the rule.
    pub fn of(rule: &Rule) -> Self {
        let has_letters = !rule.is_totalistic();
        Self { neighbourhood: rule.neighbourhood, has_letters, planes: rule.planes() }
    }

    /// The smallest that has the rules of both, if they differ only in their states.
    pub fn joined(self, other: Self) -> Option<Self> {
        let joined = Self { planes: self.planes.max(other.planes), ..self };
        (Self { planes: joined.planes, ..other } == joined).then_some(joined)
    }

    /// A rule that stores its cells as the family does, and under which none lives.
    pub fn blank_rule(self) -> Rule {
        let states = ((1 << self.planes) / 2 + 1).min(Rule::MAX_STATES);
        Rule::totalistic(self.neighbourhood, Default::default(), Default::default(), states)
    }

    /// What makes the family's circuit run one of its rules, lowest bit first.
    pub fn data(self, rule: &Rule) -> [u32; 4] {
        let mut bits = u128::from(rule.states - 2) << FIRST_DECAY_BIT;
        if self.has_letters {
            for (case, ring) in hensel::arrangements().enumerate() {
                let both =
                    u128::from(rule.lives(ring)) | u128::from(rule.lives(ring | CENTRE)) << 1;
                bits |= both << (2 * case);
            }
        } else {
            for count in 0..=self.neighbourhood.neighbours() {
                bits |= u128::from(rule.birth.contains(count)) << (2 * count);
                bits |= u128::from(rule.survival.contains(count)) << (2 * (count + 1) + 1);
            }
        }
        [0, 32, 64, 96].map(|skipped| (bits >> skipped) as u32)
    }

    /// Whether a cell lives, from a `total` that includes it.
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

    /// The same from the nine cells of its square.
    pub(super) fn by_arrangement(network: &mut Network, square: &[Wire], data: &[Wire]) -> Wire {
        // In this order, the most choices turn out to be the same.
        const ORDER: [usize; 9] = [4, 0, 2, 6, 8, 1, 3, 5, 7];
        let outcome = |case: u16| {
            let cells: Square = (0..9).map(|bit| (case >> bit & 1) << ORDER[bit]).sum();
            data[2 * hensel::arrangement_of(cells & !CENTRE) + usize::from(cells & CENTRE != 0)]
        };
        let outcomes = Vec::from_iter((0..512).map(outcome));
        network.pick(&ORDER.map(|cell| square[cell]), &outcomes, |_| true)
    }
}
