//! A rule as a boolean circuit, in the two parts that a kernel sliding down the rows needs.
//!
//! ```text
//!   row y−1 ── keep ──┐
//!   row y   ── keep ──┼── combine ── next state
//!   row y+1 ── keep ──┘      │
//!                          state
//! ```
//!
//! `keep` runs once per row, and its result is used for three rows. A state is a bit for "alive", then the decay step
//! in binary: state `s ≥ 2` is step `s − 1`.

use std::num::NonZeroUsize;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use lru::LruCache;

use super::family::{Cases, FIRST_DECAY_BIT};
use super::shrinking::shrink;
use super::synthesis::synthesise;
use super::{DATA_BITS, Family, Gate, Neighbourhood, Network, Rule, Wire, diagram};

const CACHE_SIZE: NonZeroUsize = NonZeroUsize::new(32).unwrap();

pub struct Circuit {
    /// Reads the "alive" bits of a row: west, centre and east. In 3D it reads those three in the
    /// slice before, the cell's own and the slice after.
    pub keep: Network,
    /// Reads the outputs of `keep` for the rows above, at and below the cell, then the cell's state. In a [`Family`]'s
    /// circuit, the rule's data bits follow.
    pub combine: Network,
}

impl Circuit {
    /// Returns the rule's circuit. Recent circuits are cached, because shrinking one takes milliseconds and every
    /// rewind, undo, census and seed asks for the same few rules.
    pub fn compile(rule: &Rule) -> Arc<Self> {
        static CACHE: LazyLock<Mutex<LruCache<Rule, Arc<Circuit>>>> =
            LazyLock::new(|| LruCache::new(CACHE_SIZE).into());
        let cache = || CACHE.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(circuit) = cache().get(rule) {
            return circuit.clone();
        }
        let keep = keep(Family::of(rule));
        let circuit = Arc::new(Self { combine: combine(rule, keep.outputs.len()), keep });
        cache().put(*rule, circuit.clone());
        circuit
    }

    /// Builds a family's circuit. It has about three times the gates of a single rule's, but needs no search.
    pub fn of_family(family: Family) -> Self {
        let (keep, rule, mut network) = (keep(family), family.representative(), Network::default());
        let [above, row, below] = [(); 3].map(|()| network.inputs(keep.outputs.len()));
        let [state, data] = [rule.planes() as usize, DATA_BITS].map(|bits| network.inputs(bits));
        let lives = match family.cases {
            Cases::Totals => {
                let total = total(&mut network, family.neighbourhood, [&above, &row, &below]);
                family.by_total(&mut network, (&total, state[0]), &data)
            }
            Cases::Arrangements => {
                Family::by_arrangement(&mut network, &[above, row, below].concat(), &data)
            }
            Cases::Fixed(table) => {
                diagram::build(&mut network, &[above, row, below].concat(), |it| table.get(it))
            }
        };
        let next = with_decay(&mut network, &state, lives, |network| {
            let lacks = |(&wanted, &bit)| network.add(Gate::AndNot(wanted, bit));
            let lacking =
                Vec::from_iter(data[FIRST_DECAY_BIT..].iter().zip(&state[1..]).map(lacks));
            let lacks_any = lacking.into_iter().reduce(|a, b| network.add(Gate::Or(a, b)));
            network.add(Gate::Not(lacks_any.expect("there is a bit of decay")))
        });
        Self { keep, combine: network.finish(&next) }
    }

    pub fn gates(&self) -> usize {
        self.keep.cost() + self.combine.cost()
    }
}

fn keep(family: Family) -> Network {
    let mut network = Network::default();
    let row_sum = |network: &mut Network| {
        let row = network.inputs(3);
        network.sum(&[&row[..1], &row[1..2], &row[2..]], 3)
    };
    let outputs = match family.neighbourhood {
        _ if family.cases != Cases::Totals => network.inputs(3),
        Neighbourhood::Moore => row_sum(&mut network),
        Neighbourhood::Hexagonal => network.inputs(3),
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
    let alive = state[0];
    let lives = if rule.counts().is_none() {
        diagram::build(&mut network, &[above, row, below].concat(), |square| {
            rule.is_alive_next(square)
        })
    } else if rule.neighbourhood == Neighbourhood::Moore {
        network.splice(&by_row_sums(rule), &[above, row, below, vec![alive]].concat())
    } else {
        let total = total(&mut network, rule.neighbourhood, [&above, &row, &below]);
        let inputs = [&[alive], &total[..]].concat();
        synthesise(&mut network, &inputs, |case| by_total(rule, case >> 1, case & 1 == 1))
    };
    let next = with_decay(&mut network, &state, lives, |network| {
        let ones = state[1..].iter().zip(0..).filter(|(_, bit)| (rule.states - 2) >> bit & 1 == 1);
        let finished = ones.map(|(&wire, _)| wire).reduce(|a, b| network.add(Gate::And(a, b)));
        finished.expect("a rule with decay has a last step above zero")
    });
    network.finish(&next)
}

/// Builds the network that decides whether a cell lives under a B/S rule, from the three rows' sums and the cell.
fn by_row_sums(rule: &Rule) -> Network {
    if rule.counts() == Rule::LIFE.counts() {
        let mut network = Network::default();
        let inputs = std::array::from_fn(|_| network.inputs(1)[0]);
        let lives = life(inputs, |gate| network.add(gate));
        return network.finish(&[lives]);
    }
    // Each binary digit is summed separately, which saves the last adder. Totals include the cell itself.
    let outcome = |case: u32| {
        let total = [1, 2, 2, 4].iter().zip(1..).map(|(weight, bit)| weight * (case >> bit & 1));
        by_total(rule, total.sum(), case & 1 == 1)
    };
    let mut decision = Network::default();
    let bits = decision.inputs(5);
    let lives = synthesise(&mut decision, &bits, outcome);
    let possible = (0..32).filter(|&case| outcome(case).is_some()).map(|case| 1 << case).sum();
    let decision = shrink(decision.finish(&[lives]), possible);

    let mut network = Network::default();
    let [above, row, below, mut bits] = [2, 2, 2, 1].map(|bits| network.inputs(bits));
    for place in 0..2 {
        let (sum, carry) = network.add_bits(&[above[place], row[place], below[place]]);
        bits.extend(std::iter::once(sum).chain(carry));
    }
    let lives = network.splice(&decision, &bits);
    network.finish(&[lives])
}

/// Whether a cell lives, given a `total` that includes the cell. `None` if that total is impossible.
fn by_total(rule: &Rule, total: u32, is_alive: bool) -> Option<bool> {
    let neighbours = total.checked_sub(is_alive.into());
    let neighbours = neighbours.filter(|&count| count <= rule.neighbourhood.neighbours())?;
    Some(rule.counts()?[usize::from(is_alive)].contains(neighbours))
}

/// Life's network, chosen from the results of a far longer random walk for how it compiles: to 6 instructions on
/// NVIDIA's GPUs and 11 on AMD's. It is not an adder, and only its truth table explains it.
///
/// `gate` either adds a gate to a network or evaluates it.
#[inline(always)]
pub(super) fn life<W: Copy>(inputs: [W; 7], mut gate: impl FnMut(Gate<W>) -> W) -> W {
    use Gate::{And, Or, Xor};
    let [above_1, above_2, row_1, row_2, below_1, below_2, alive] = inputs;
    let upper_1 = gate(Xor(above_1, row_1));
    let is_odd = gate(Xor(upper_1, below_1));
    // `b` needs only `is_odd`, but NVIDIA's compiler would then simplify it into two instructions.
    let a = gate(And(row_2, is_odd));
    let b = gate(Or(row_1, a));
    let c = gate(And(row_2, b));
    let d = gate(And(above_1, below_1));
    let e = gate(Xor(below_2, d));
    let f = gate(Xor(above_2, c));
    let g = gate(And(c, e));
    let h = gate(Or(f, g));
    let i = gate(And(below_2, h));
    let j = gate(Or(e, i));
    let is_in_range = gate(Xor(h, j));
    let is_odd_or_alive = gate(Or(alive, is_odd));
    gate(And(is_in_range, is_odd_or_alive))
}

/// Adds gates that count the live cells among a cell and its neighbours, in binary.
fn total(
    network: &mut Network,
    neighbourhood: Neighbourhood,
    [above, row, below]: [&[Wire]; 3],
) -> Vec<Wire> {
    let most = neighbourhood.neighbours() + 1;
    match neighbourhood {
        Neighbourhood::Hexagonal => {
            let cells = [&above[..2], row, &below[1..]].concat();
            network.sum(&cells.chunks(1).collect::<Vec<_>>(), most)
        }
        Neighbourhood::Faces | Neighbourhood::VonNeumann => {
            network.sum(&[&above[..1], &row[1..], &below[..1]], most)
        }
        Neighbourhood::Moore | Neighbourhood::Cube => network.sum(&[above, row, below], most),
    }
}

/// Adds gates for all bits of the next state. `lives` is whether the cell would live if decay were ignored.
///
/// The decay counter never passes its last step, so `is_finished` need only test the bits that are set in that step.
fn with_decay(
    network: &mut Network,
    state: &[Wire],
    lives: Wire,
    is_finished: impl FnOnce(&mut Network) -> Wire,
) -> Vec<Wire> {
    let (alive, decay) = (state[0], &state[1..]);
    let Some(decaying) = decay.iter().copied().reduce(|a, b| network.add(Gate::Or(a, b))) else {
        return vec![lives];
    };
    let finished = is_finished(network);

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
            assert_eq!(lives, rule.is_alive_next(case as u16), "{rule} in case {case:09b}");
        }
        circuit.gates()
    }

    #[test]
    fn circuits_are_right_and_small() {
        assert_eq!(assert_computes(Rule::LIFE), 20);
        for (birth, survival) in [(0, 0), (511, 511), (511, 0), (0, 511), (1, 0), (0, 256)] {
            assert_computes(Rule::life_like(Counts(birth), Counts(survival)));
        }
        assert_random_rules_are_small(100);
    }

    fn assert_random_rules_are_small(count: u32) {
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..count {
            assert!(assert_computes(testing::random_2d_rule(&mut rng)) <= 30);
        }
    }

    #[test]
    #[ignore = "takes a minute"]
    fn a_thousand_circuits_are_right_and_small() {
        assert_random_rules_are_small(1000);
    }

    #[test]
    fn circuits_of_the_other_families_are_right() {
        let mut rng = fastrand::Rng::with_seed(4);
        for _ in 0..200 {
            let rule = testing::random_rule_of_any_family(&mut rng).with_states(2);
            assert!(assert_computes(rule) < 300);
        }
    }

    #[test]
    #[ignore = "takes hours"]
    fn every_2d_rule_is_right() {
        for bits in 0..1 << 18 {
            assert_computes(Rule::life_like(Counts(bits & 511), Counts(bits >> 9)));
        }
    }
}
