//! Makes a network of up to five inputs cheaper, by a random walk among equivalent networks.
//!
//! Each step picks a gate, finds the cases in which it affects the output, and replaces it with a random gate that
//! agrees in those cases. Most steps gain nothing, but sooner or later some gate is left unused. To escape local
//! minima, a step may use a few random spare gates, and may sometimes raise the cost.

use fastrand::Rng;

use super::fusing::fused_cost;
use super::network::BINARY_GATES;
use super::{Gate, Network, Wire};

/// A truth table, with one bit for each case. Bit `i` of a case's number is input `i`.
pub(super) type Truth = u32;

/// Bounds on the walk's length. Even the longest walk takes a small part of the time that a driver takes to compile.
const FEWEST_STEPS: usize = 3000;
const MOST_STEPS: usize = 80_000;
const SPARES: usize = 8;
/// The cost of a three-input instruction, relative to that of a plain two-input gate.
const FUSED_WEIGHT: f32 = 6.0;
/// The cost at which the walk stops early. It starts at about four fused instructions, and rises as the walk goes on.
const GOOD_ENOUGH: [f32; 2] = [34.0, 42.0];
/// A step that raises the cost by this much is accepted about one time in three.
const TEMPERATURE: f32 = 2.5;
const MOST_GATES: usize = 48;

fn cost(network: &Network) -> f32 {
    network.cost() as f32 + FUSED_WEIGHT * fused_cost(network)
}

/// Shrinks a network with one output, which has to stay correct only in the `possible` cases.
pub(super) fn shrink(network: Network, possible: Truth) -> Network {
    let input = |input| (0..Truth::BITS).map(|case| (case >> input & 1) << case).sum();
    let inputs: Vec<Truth> = (0..network.inputs).map(input).collect();
    let mut rng = Rng::with_seed(1);
    let priced = |network: Network| (cost(&network), network);
    let mut best = priced(rebuilt(&network.gates, network.inputs, network.outputs[0]));
    let mut current = best.clone();
    for taken in 0..MOST_STEPS {
        let good =
            GOOD_ENOUGH[0] + (GOOD_ENOUGH[1] - GOOD_ENOUGH[0]) * taken as f32 / MOST_STEPS as f32;
        if taken >= FEWEST_STEPS && best.0 <= good {
            break;
        }
        let next = step(&current.1, &inputs, possible, &mut rng);
        let Some(next) = next.filter(|it| it.gates.len() <= MOST_GATES).map(priced) else {
            continue;
        };
        if next.0 < best.0 {
            best = next.clone();
        }
        if rng.f32() < ((current.0 - next.0) / TEMPERATURE).exp() {
            current = next;
        }
    }
    best.1
}

fn step(network: &Network, inputs: &[Truth], possible: Truth, rng: &mut Rng) -> Option<Network> {
    let (mut gates, output) = (network.gates.clone(), network.outputs[0]);
    let target = rng.usize(..gates.len());
    if matches!(gates[target], Gate::Input(_)) {
        return None;
    }
    // For each gate: its truth table, its table with the target inverted, and whether it depends on the target.
    let [mut tables, mut flipped] = [(); 2].map(|()| Vec::with_capacity(gates.len() + SPARES));
    let mut reads = Vec::with_capacity(gates.len());
    for (index, gate) in gates.iter().enumerate() {
        tables.push(gate.evaluate(inputs, &tables));
        let table = if index == target { !tables[index] } else { gate.evaluate(inputs, &flipped) };
        flipped.push(table);
        reads.push(index == target || gate.operands().any(|wire| reads[wire.0]));
    }
    let matters = possible & (tables[output.0] ^ flipped[output.0]);
    let mut free: Vec<Wire> = (0..gates.len()).filter(|&index| !reads[index]).map(Wire).collect();
    let wanted = tables[target] & matters;
    if let Some(&same) = free.iter().find(|wire| tables[wire.0] & matters == wanted) {
        gates[target] = Gate::Or(same, same);
        return Some(rebuilt(&gates, network.inputs, output));
    }

    for _ in 0..SPARES {
        let [a, b] = [(); 2].map(|()| free[rng.usize(..free.len())]);
        let spare = BINARY_GATES[rng.usize(..BINARY_GATES.len())](a, b);
        free.push(Wire(gates.len()));
        tables.push(spare.evaluate(inputs, &tables));
        gates.push(spare);
    }
    let mut choices = Vec::new();
    for &a in &free {
        let first = tables[a.0] & matters;
        if !first & matters == wanted {
            choices.push(Gate::Not(a));
        }
        for &b in &free {
            let second = tables[b.0] & matters;
            if first & !second == wanted {
                choices.push(Gate::AndNot(a, b));
            }
            if a.0 < b.0 && first & second == wanted {
                choices.push(Gate::And(a, b));
            }
            if a.0 < b.0 && first | second == wanted {
                choices.push(Gate::Or(a, b));
            }
            if a.0 < b.0 && first ^ second == wanted {
                choices.push(Gate::Xor(a, b));
            }
        }
    }
    gates[target] = rng.choice(choices)?;
    Some(rebuilt(&gates, network.inputs, output))
}

/// Builds a network of all the inputs, followed by the gates that `output` needs in topological order.
fn rebuilt(gates: &[Gate], inputs: usize, output: Wire) -> Network {
    fn place(wire: Wire, gates: &[Gate], placed: &mut [Option<Wire>], into: &mut Network) -> Wire {
        let at = placed[wire.0].unwrap_or_else(|| {
            match gates[wire.0].rewired(|wire| place(wire, gates, placed, into)) {
                Gate::Or(a, b) if a == b => a,
                gate => into.add(gate),
            }
        });
        *placed[wire.0].insert(at)
    }
    let mut network = Network::default();
    network.inputs(inputs);
    network.outputs = vec![place(output, gates, &mut vec![None; gates.len()], &mut network)];
    network
}
