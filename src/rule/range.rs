//! The minimum and maximum rules under which a pattern evolves the same way.

use rustc_hash::FxHashSet;

use super::hensel::arrangement_of;
use super::{CENTRE, Counts, Rule, Square, TruthTable};

impl Rule {
    /// Returns the minimum rule, with only the births and survivals that a pattern uses, and the maximum rule, which
    /// adds every case that never occurs. `met` lists the arguments of [`Self::is_alive_next`] that occur in the
    /// pattern.
    pub fn least_and_greatest(&self, met: impl IntoIterator<Item = u32>) -> [Self; 2] {
        // Under B0, the stored cells would mean something else if the background behaved differently.
        let background = [0, self.all_neighbours() | u32::from(CENTRE)];
        let met = met.into_iter().chain(background.into_iter().filter(|_| self.has_b0()));
        let met = FxHashSet::from_iter(met.map(|cells| self.case_of(cells)));
        [false, true].map(|otherwise| match self.counts() {
            Some(counts) => {
                let [birth, survival] = [false, true].map(|is_alive| {
                    let holds = |count: &u32| match met.contains(&(is_alive, *count)) {
                        true => counts[usize::from(is_alive)].contains(*count),
                        false => otherwise,
                    };
                    Counts(
                        (0..=self.neighbourhood.neighbours()).filter(holds).map(|it| 1 << it).sum(),
                    )
                });
                Self::totalistic(self.neighbourhood, birth, survival, self.states)
            }
            None => {
                let is_met = |square: Square| met.contains(&self.case_of(square.into()));
                let table =
                    TruthTable::of(
                        |it| if is_met(it) { self.is_alive_next(it) } else { otherwise },
                    );
                Self::of_table(self.neighbourhood, table, self.states)
            }
        })
    }

    /// Whether the cell is alive, and as much about its neighbours as this rule's notation can tell apart.
    fn case_of(&self, cells: u32) -> (bool, u32) {
        let ring = cells & self.all_neighbours();
        let case = match (self.counts(), self.conditions()) {
            (Some(_), _) => ring.count_ones(),
            (_, Some(_)) => arrangement_of(ring as Square) as u32,
            _ => ring,
        };
        (cells as Square & CENTRE != 0, case)
    }
}
