//! Estimates how many instructions a network takes on a processor with three-input logic instructions.
//!
//! NVIDIA's and Intel's GPUs, and CPUs with AVX-512, compute any function of three words in one instruction. Their
//! compilers fuse plain gates into these greedily, after reordering them. So the estimate combines several greedy
//! strategies, which favours a network that fuses well under all of them. `scripts/kernel-cost` gives the true count.

use super::{Gate, Network, Wire};

/// A set of gates, with a bit for each.
type Gates = u64;

/// Estimates the instruction count of a network whose last gate is its output.
pub(super) fn fused_cost(network: &Network) -> f32 {
    let gates = &network.gates[..];
    let shared = read_twice(gates);
    let ways = [(shared, false), (shared, true), (0, false), (0, true)];
    let counts = ways.map(|(kept, swaps)| fuse(gates, kept, swaps) as f32);
    let (mean, worst) = (counts.iter().sum::<f32>() / 4.0, counts.into_iter().fold(0.0, f32::max));
    // NVIDIA's compiler spends a whole instruction on a final Not.
    let final_not = matches!(gates.last(), Some(Gate::Not(_)));
    mean.midpoint(worst) + f32::from(final_not) + chain_links(gates, shared) as f32 / 3.0
}

fn read_twice(gates: &[Gate]) -> Gates {
    let (mut once, mut twice) = (0, 0);
    for Wire(operand) in gates.iter().flat_map(|gate| gate.operands()) {
        twice |= once & 1 << operand;
        once |= 1 << operand;
    }
    twice
}

/// Counts the instructions when each gate greedily absorbs its operands' gates. If `swaps`, it tries the second operand
/// first. Gates in `kept` are never absorbed.
fn fuse(gates: &[Gate], kept: Gates, swaps: bool) -> u32 {
    // For each gate: the wires that its instruction reads, and all the instructions that it needs.
    let [mut reads, mut needs] = [[0 as Gates; Gates::BITS as usize]; 2];
    for (index, gate) in gates.iter().enumerate() {
        let mut operands = gate.operands().map(|Wire(at)| at);
        let Some(first) = operands.next() else {
            reads[index] = 1 << index;
            continue;
        };
        let second = operands.next().unwrap_or(first);
        let [a, b] = if swaps { [second, first] } else { [first, second] };
        let taken_in = |at: usize| if kept >> at & 1 == 1 { 1 << at } else { reads[at] };
        let tries = [taken_in(a) | taken_in(b), taken_in(a) | 1 << b, 1 << a | taken_in(b)];
        reads[index] = tries.into_iter().find(|it| it.count_ones() <= 3).unwrap_or(1 << a | 1 << b);
        needs[index] = 1 << index;
        let mut left = reads[index];
        while left != 0 {
            needs[index] |= needs[left.trailing_zeros() as usize];
            left &= left - 1;
        }
    }
    needs[gates.len() - 1].count_ones()
}

/// Counts the gates whose only reader continues the same operation, as in `a & b & c`. Compilers reorder such chains.
fn chain_links(gates: &[Gate], shared: Gates) -> usize {
    use Gate::{And, AndNot, Or, Xor};
    let is_link = |&(reader, wire): &(Gate, Wire)| match (reader, gates[wire.0]) {
        _ if shared >> wire.0 & 1 == 1 => false,
        (AndNot(_, inverted), operand) if inverted == wire => matches!(operand, Or(..)),
        (And(..) | AndNot(..), And(..) | AndNot(..)) | (Or(..), Or(..)) | (Xor(..), Xor(..)) => {
            true
        }
        _ => false,
    };
    gates.iter().flat_map(|&gate| gate.operands().map(move |it| (gate, it))).filter(is_link).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_choice_among_three_words_is_one_instruction_and_among_five_two() {
        let mut network = Network::default();
        let words = network.inputs(5);
        let mut choose = |by, [one, other]: [Wire; 2]| {
            let halves = [Gate::And(one, by), Gate::AndNot(other, by)].map(|it| network.add(it));
            network.add(Gate::Or(halves[0], halves[1]))
        };
        let first = choose(words[0], [words[1], words[2]]);
        let second = choose(words[3], [first, words[4]]);
        assert_eq!(
            [first, second].map(|it| fused_cost(&network.clone().finish(&[it]))),
            [1.0, 2.0]
        );
    }
}
