//! The least and the greatest rule under which a pattern does as it does.

use super::hensel::{arrangement_of, letters};
use super::{Counts, Letters, Rule, Square};

/// The situations that the cells of a pattern have been in. For dead cells and then live ones, it has a
/// bit for each count of neighbours, or under a rule with letters for each arrangement.
pub struct Situations {
    rule: Rule,
    met: [u64; 2],
}

impl Situations {
    /// Birth with no neighbours and survival with all decide what a pattern's background is. Under a rule
    /// with B0 both count as met, since its cells would mean something else without them.
    pub fn none(rule: Rule) -> Self {
        let mut situations = Self { rule, met: [0; 2] };
        if rule.birth.contains(0) {
            let all = if rule.is_3d() {
                (1 << rule.neighbourhood.neighbours()) - 1
            } else {
                rule.neighbourhood.ring().into()
            };
            situations.add(false, 0);
            situations.add(true, all);
        }
        situations
    }

    /// `neighbours` has a bit for each that is alive. In 2D, they are those of a [`Square`].
    pub fn add(&mut self, is_alive: bool, neighbours: u32) {
        self.met[usize::from(is_alive)] |= self.bit(neighbours);
    }

    fn bit(&self, neighbours: u32) -> u64 {
        1 << if self.rule.is_totalistic() {
            neighbours.count_ones() as usize
        } else {
            arrangement_of(neighbours as Square)
        }
    }

    /// The rule with no birth or survival but in these situations, and the one with all others too.
    pub fn range(&self) -> [Rule; 2] {
        let rule = self.rule;
        [false, true].map(|otherwise| {
            let (birth, birth_letters) =
                self.side(self.met[0], (rule.birth, rule.birth_letters), otherwise);
            let (survival, survival_letters) =
                self.side(self.met[1], (rule.survival, rule.survival_letters), otherwise);
            Rule { birth, birth_letters, survival, survival_letters, ..rule }
        })
    }

    fn side(
        &self,
        met: u64,
        (mut whole, mut partial): (Counts, Letters),
        otherwise: bool,
    ) -> (Counts, Letters) {
        for count in 0..=self.rule.neighbourhood.neighbours() {
            if self.rule.is_totalistic() || count % 8 == 0 {
                let example = if count == 8 { self.rule.neighbourhood.ring().into() } else { 0 };
                let bit = if self.rule.is_totalistic() { 1 << count } else { self.bit(example) };
                if met & bit == 0 && whole.contains(count) != otherwise {
                    whole = whole.toggled(count);
                }
                continue;
            }
            for (letter, (_, ring)) in letters(count).enumerate() {
                let holds = whole.contains(count) || partial.matches(ring);
                if met & self.bit(ring.into()) == 0 && holds != otherwise {
                    (whole, partial) = partial.toggled(whole, count, letter);
                }
            }
        }
        (whole, partial)
    }
}
