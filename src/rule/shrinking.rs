//! Makes a network of up to seven inputs smaller, by a random walk among its equals.
//!
//! Each step takes one gate, and finds the cases in which it matters to the output. Any gate that is
//! right in those will do as well, and it picks one. Most steps gain nothing, but sooner or later a
//! gate is left with no reader. A few spare gates on offer, and some slack, get it out of dead ends.

use fastrand::Rng;

use super::network::BINARY_GATES;
use super::{Gate, Network, Wire};

/// One bit for each case. Bit `i` of a case's number is input `i`.
pub(super) type Table = u128;

/// A small part of the time that a driver takes to compile the result.
const STEPS: usize = 4000;
const SPARES: usize = 4;
/// How far above the smallest network so far the walk may stray.
const SLACK: usize = 2;

/// The network has one output, which has to stay right only in the `possible` cases.
pub(super) fn shrink(network: Network, possible: Table) -> Network {
    let input = |input| (0..128 as Table).map(|case| (case >> input & 1) << case).sum();
    let inputs: Vec<Table> = (0..network.inputs).map(input).collect();
    let mut rng = Rng::with_seed(1);
    let network = rebuilt(&network.gates, network.inputs, network.outputs[0]);
    let (mut best, mut current) = (network.clone(), network);
    for _ in 0..STEPS {
        let Some(next) = step(&current, &inputs, possible, &mut rng) else { continue };
        if next.cost() < best.cost() {
            best = next.clone();
        }
        if next.cost() <= current.cost() || next.cost() <= best.cost() + SLACK && rng.u8(..4) == 0 {
            current = next;
        }
    }
    best
}

fn step(network: &Network, inputs: &[Table], possible: Table, rng: &mut Rng) -> Option<Network> {
    let (mut gates, output) = (network.gates.clone(), network.outputs[0]);
    let target = rng.usize(..gates.len());
    if matches!(gates[target], Gate::Input(_)) {
        return None;
    }
    // Each gate's table; the same with the target turned over; and whether it reads the target.
    let mut tables = Vec::new();
    let mut turned = Vec::new();
    let mut reads = Vec::new();
    for (index, gate) in gates.iter().enumerate() {
        tables.push(gate.evaluate(inputs, &tables));
        turned.push(if index == target { !tables[index] } else { gate.evaluate(inputs, &turned) });
        reads.push(index == target || gate.operands().any(|wire| reads[wire.0]));
    }
    let matters = possible & (tables[output.0] ^ turned[output.0]);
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

/// Every input, and then the gates that `output` needs, in order.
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
