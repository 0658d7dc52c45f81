//! A rule as a boolean circuit, in the two parts that a kernel sliding down the rows needs.
//!
//! ```text
//!   row y−1 ── keep ──┐
//!   row y   ── keep ──┼── combine ── next state
//!   row y+1 ── keep ──┘      │
//!                          state
//! ```
//!
//! `keep` runs once for each row and its result serves three. A state is a bit for "alive", then
//! the decay step in binary: state `s ≥ 2` is step `s − 1`.

use std::sync::{Arc, Mutex, PoisonError};

use super::shrinking::shrink;
use super::synthesis::synthesise;
use super::{Gate, Neighbourhood, Network, Rule, Wire, diagram};

pub struct Circuit {
    /// Reads the "alive" bits of a row: west, centre and east. In 3D it reads those three in the
    /// slice before, the cell's own and the slice after.
    pub keep: Network,
    /// Reads what was kept of the rows above, at and below the cell, then the cell's state.
    pub combine: Network,
}

impl Circuit {
    /// Shrinking takes milliseconds, and every rewind, census and seed asks for the same rule again: so
    /// the latest circuit is kept.
    pub fn compile(rule: &Rule) -> Arc<Self> {
        static LATEST: Mutex<Option<(Rule, Arc<Circuit>)>> = Mutex::new(None);
        let latest = || LATEST.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((known, circuit)) = &*latest()
            && known == rule
        {
            return circuit.clone();
        }
        let keep = keep(rule);
        let circuit = Arc::new(Self { combine: combine(rule, keep.outputs.len()), keep });
        *latest() = Some((*rule, circuit.clone()));
        circuit
    }

    pub fn gates(&self) -> usize {
        self.keep.cost() + self.combine.cost()
    }
}

/// How far the three rows are added up before the rule looks at them.
#[derive(Clone, Copy, PartialEq)]
enum Total {
    Binary,
    /// Each place added apart. It saves the last adder, which some rules need anyway.
    CarrySave,
}

fn keep(rule: &Rule) -> Network {
    let mut network = Network::default();
    let row_sum = |network: &mut Network| {
        let row = network.inputs(3);
        network.sum(&[&row[..1], &row[1..2], &row[2..]], 3)
    };
    let outputs = match rule.neighbourhood {
        Neighbourhood::Moore if rule.is_totalistic() => row_sum(&mut network),
        Neighbourhood::Moore | Neighbourhood::Hexagonal => network.inputs(3),
        Neighbourhood::VonNeumann => {
            let row = network.inputs(3);
            [vec![row[1]], network.sum(&[&row[..1], &row[1..2], &row[2..]], 3)].concat()
        }
        Neighbourhood::Cube => {
            let [before, own, after] = [(); 3].map(|()| row_sum(&mut network));
            network.sum(&[&before, &own, &after], 9)
        }
        Neighbourhood::Faces => {
            let cells = network.inputs(9);
            let cross = [1, 3, 4, 5, 7].map(|index| &cells[index..=index]);
            [vec![cells[4]], network.sum(&cross, 5)].concat()
        }
    };
    network.finish(&outputs)
}

fn combine(rule: &Rule, kept: usize) -> Network {
    let mut network = Network::default();
    let [above, row, below] = [(); 3].map(|()| network.inputs(kept));
    let state = network.inputs(rule.planes() as usize);
    let (alive, decay) = (state[0], &state[1..]);
    let lives = if !rule.is_totalistic() {
        diagram::build(&mut network, &[above, row, below].concat(), |square| rule.lives(square))
    } else if rule.neighbourhood == Neighbourhood::Moore {
        network.splice(&by_row_sums(rule), &[above, row, below, vec![alive]].concat())
    } else {
        by_count(&mut network, rule, [&above, &row, &below], alive, Total::Binary)
    };
    let next = with_decay(&mut network, rule, alive, decay, lives);
    network.finish(&next)
}

/// Whether a B/S rule has a cell live, from the three rows' sums and the cell.
fn by_row_sums(rule: &Rule) -> Network {
    if (rule.birth, rule.survival) == (Rule::LIFE.birth, Rule::LIFE.survival) {
        return life();
    }
    let plain = [Total::Binary, Total::CarrySave].map(|total| {
        let mut network = Network::default();
        let [above, row, below, alive] = [2, 2, 2, 1].map(|bits| network.inputs(bits));
        let lives = by_count(&mut network, rule, [&above, &row, &below], alive[0], total);
        network.finish(&[lives])
    });
    // The cell is in its own row's sum.
    let is_possible = |case: &u32| !matches!((case >> 2 & 3, case >> 6), (0, 1) | (3, 0));
    let possible = (0..128).filter(is_possible).map(|case| 1 << case).sum();
    shrink(plain.into_iter().min_by_key(Network::cost).expect("two networks"), possible)
}

/// What a far longer random walk found: 19 gates with a row's sum, which fuse into 8 on processors
/// that have three-input gates. It is no adder, and has no explanation but its truth table.
fn life() -> Network {
    use Gate::{And, AndNot, Or, Xor};
    let mut network = Network::default();
    let [above_1, above_2, row_1, row_2, below_1, below_2, alive] =
        std::array::from_fn(|_| network.inputs(1)[0]);
    let mut gate = |gate| network.add(gate);
    let upper_1 = gate(Xor(above_1, row_1));
    let is_odd = gate(Xor(upper_1, below_1));
    let a = gate(Or(is_odd, row_1));
    let b = gate(And(row_2, a));
    let c = gate(And(above_1, below_1));
    let d = gate(Xor(c, below_2));
    let e = gate(Xor(d, above_2));
    let f = gate(And(above_2, b));
    let g = gate(Or(e, f));
    let h = gate(Xor(g, b));
    let i = gate(AndNot(below_2, d));
    let is_in_range = gate(AndNot(h, i));
    let is_odd_or_alive = gate(Or(is_odd, alive));
    let lives = gate(And(is_in_range, is_odd_or_alive));
    network.finish(&[lives])
}

/// Whether the number of its neighbours has a cell live.
fn by_count(
    network: &mut Network,
    rule: &Rule,
    [above, row, below]: [&[Wire]; 3],
    alive: Wire,
    total: Total,
) -> Wire {
    // Totals include the cell itself.
    let most = rule.neighbourhood.neighbours() + 1;
    let binary_weights = [1, 2, 4, 8, 16];
    let (bits, weights): (Vec<Wire>, &[u32]) = match (rule.neighbourhood, total) {
        (Neighbourhood::Hexagonal, _) => {
            let cells = [&above[..2], row, &below[1..]].concat();
            (network.sum(&cells.chunks(1).collect::<Vec<_>>(), most), &binary_weights)
        }
        (Neighbourhood::Faces | Neighbourhood::VonNeumann, _) => {
            (network.sum(&[&above[..1], &row[1..], &below[..1]], most), &binary_weights)
        }
        (_, Total::Binary) => (network.sum(&[above, row, below], most), &binary_weights),
        (_, Total::CarrySave) => {
            let place = |place: usize| {
                let (sum, carry) = network.add_bits(&[above[place], row[place], below[place]]);
                std::iter::once(sum).chain(carry)
            };
            ((0..2).flat_map(place).collect(), &[1, 2, 2, 4])
        }
    };
    synthesise(network, &[&[alive], &bits[..]].concat(), |case| {
        let total: u32 = (0..bits.len()).map(|bit| (case >> (bit + 1) & 1) * weights[bit]).sum();
        let neighbours = total.checked_sub(case & 1).filter(|&neighbours| neighbours < most)?;
        Some(if case & 1 == 1 { rule.survival } else { rule.birth }.contains(neighbours))
    })
}

/// The whole next state, given whether its neighbours alone would have the cell live.
fn with_decay(
    network: &mut Network,
    rule: &Rule,
    alive: Wire,
    decay: &[Wire],
    lives: Wire,
) -> Vec<Wire> {
    let Some(decaying) = decay.iter().copied().reduce(|a, b| network.add(Gate::Or(a, b))) else {
        return vec![lives];
    };
    // The counter never passes its last step, so the ones of that step identify it.
    let last_step = rule.states - 2;
    let ones = decay.iter().enumerate().filter(|(bit, _)| last_step >> bit & 1 == 1);
    let finished = ones.map(|(_, &wire)| wire).reduce(|a, b| network.add(Gate::And(a, b)));
    let finished = finished.expect("a rule with decay has a last step above zero");

    let dies = network.add(Gate::AndNot(alive, lives));
    let mut carry = network.add(Gate::Or(dies, decaying));
    let mut next = vec![network.add(Gate::AndNot(lives, decaying))];
    for &bit in decay {
        let counted = network.add(Gate::Xor(bit, carry));
        carry = network.add(Gate::And(bit, carry));
        next.push(network.add(Gate::AndNot(counted, finished)));
    }
    next
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::Counts;
    use crate::testing;

    /// Runs the circuit on all 512 neighbourhoods.
    fn assert_computes(rule: Rule) -> usize {
        let circuit = Circuit::compile(&rule);
        let word = |index: u64, base: u64| {
            (0..64).map(|case| ((64 * base + case) >> index & 1) << case).sum()
        };
        let cells: Vec<[u64; 8]> =
            (0..9).map(|index| std::array::from_fn(|at| word(index, at as u64))).collect();
        let cells: Vec<&[u64]> = cells.iter().map(|cell| &cell[..]).collect();
        let kept: Vec<_> = cells.chunks(3).flat_map(|row| circuit.keep.evaluate(row)).collect();
        let inputs: Vec<&[u64]> = kept.iter().map(Vec::as_slice).chain([cells[4]]).collect();
        let next = &circuit.combine.evaluate(&inputs)[0];
        for case in 0..512 {
            let lives = next[case / 64] >> (case % 64) & 1 == 1;
            assert_eq!(lives, rule.lives(case as u16), "{rule} in case {case:09b}");
        }
        circuit.gates()
    }

    #[test]
    fn circuits_are_right_and_small() {
        assert_eq!(assert_computes(Rule::LIFE), 19);
        for (birth, survival) in [(0, 0), (511, 511), (511, 0), (0, 511), (1, 0), (0, 256)] {
            assert_computes(Rule::planar(Counts(birth), Counts(survival)));
        }
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..1000 {
            assert!(assert_computes(testing::random_2d_rule(&mut rng)) <= 28);
        }
    }

    #[test]
    fn circuits_of_the_other_families_are_right() {
        let mut rng = fastrand::Rng::with_seed(4);
        for _ in 0..200 {
            let rule = Rule { states: 2, ..testing::random_rule_of_any_family(&mut rng) };
            assert!(assert_computes(rule) < 300);
        }
    }

    #[test]
    #[ignore = "takes minutes"]
    fn every_2d_rule_is_right() {
        for bits in 0..1 << 18 {
            assert_computes(Rule::planar(Counts(bits & 511), Counts(bits >> 9)));
        }
    }
}
