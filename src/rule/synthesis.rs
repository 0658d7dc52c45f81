//! Finds a small network for any boolean function of up to six inputs.
//!
//! A signal is its truth table, one bit for each of the 64 cases. To make a table that must be
//! right only in the cases of `care`:
//!
//! 1. take a signal that exists, or one gate on two that exist, if any is right;
//! 2. otherwise split on an input `s`: make `f`, right wherever `s` is 0; make `g`, the correction
//!    to `f` wherever `s` is 1; and return `f ^ (g & s)`. Or the same with `s` inverted.
//!
//! Each half has half as many cases to get right, and may reuse all earlier gates. Every split is tried, and the
//! smallest result is kept.

use super::network::BINARY_GATES;
use super::{Gate, Network, Wire};

/// The truth tables of the six inputs.
const INPUT_TABLES: [u64; 6] = [
    0xaaaa_aaaa_aaaa_aaaa,
    0xcccc_cccc_cccc_cccc,
    0xf0f0_f0f0_f0f0_f0f0,
    0xff00_ff00_ff00_ff00,
    0xffff_0000_ffff_0000,
    0xffff_ffff_0000_0000,
];

/// Adds gates that compute `function` of `inputs`. Bit `i` of the function's argument is input `i`, and it returns
/// `None` for a case that cannot happen.
pub(super) fn synthesise(
    network: &mut Network,
    inputs: &[Wire],
    function: impl Fn(u32) -> Option<bool>,
) -> Wire {
    let cases = |wanted: fn(Option<bool>) -> bool| {
        (0..1 << inputs.len()).filter(|&case| wanted(function(case))).map(|case| 1 << case).sum()
    };
    let goal =
        Goal { table: cases(|value| value == Some(true)), care: cases(|value| value.is_some()) };

    let mut draft = PartialNetwork::default();
    for index in 0..inputs.len() {
        draft.add(Gate::Input(index));
    }
    let splits: Vec<Wire> = (0..inputs.len()).map(Wire).collect();
    let result = draft.make(goal, &splits, usize::MAX).expect("splitting on every input succeeds");

    network.splice(
        &Network { gates: draft.gates, outputs: vec![result], inputs: inputs.len() },
        inputs,
    )
}

#[derive(Clone, Copy)]
struct Goal {
    table: u64,
    care: u64,
}

impl Goal {
    fn is_met_by(self, table: u64) -> bool {
        (table ^ self.table) & self.care == 0
    }
}

/// A network under construction, with the truth table of each gate.
#[derive(Clone, Default)]
struct PartialNetwork {
    gates: Vec<Gate>,
    tables: Vec<u64>,
}

impl PartialNetwork {
    fn add(&mut self, gate: Gate) -> Wire {
        self.tables.push(gate.evaluate(&INPUT_TABLES, &self.tables));
        self.gates.push(gate);
        Wire(self.gates.len() - 1)
    }

    /// Adds gates that compute `goal`. `None` if the network would then have `limit` gates or more.
    fn make(&mut self, goal: Goal, splits: &[Wire], limit: usize) -> Option<Wire> {
        if let Some(index) = self.tables.iter().position(|&table| goal.is_met_by(table)) {
            return Some(Wire(index));
        }
        if self.gates.len() + 1 >= limit {
            return None;
        }
        if let Some(gate) = self.one_gate(goal) {
            return Some(self.add(gate));
        }
        let mut best: Option<(Self, Wire)> = None;
        for &split in splits {
            let others: Vec<Wire> = splits.iter().copied().filter(|&s| s != split).collect();
            for inverted in [false, true] {
                let limit = best.as_ref().map_or(limit, |(draft, _)| draft.gates.len());
                let mut draft = self.clone();
                let wire = draft.split(goal, split, inverted, &others, limit);
                if let Some(wire) = wire.filter(|_| draft.gates.len() < limit) {
                    best = Some((draft, wire));
                }
            }
        }
        let (draft, wire) = best?;
        *self = draft;
        Some(wire)
    }

    fn one_gate(&self, goal: Goal) -> Option<Gate> {
        let wires = || (0..self.gates.len()).map(Wire);
        let meets = |gate: &Gate| goal.is_met_by(gate.evaluate(&[], &self.tables));
        let pairs = wires().flat_map(|a| wires().map(move |b| (a, b)));
        let binary = pairs.flat_map(|(a, b)| BINARY_GATES.map(|gate| gate(a, b)));
        [Gate::Zero].into_iter().chain(wires().map(Gate::Not)).chain(binary).find(meets)
    }

    fn split(
        &mut self,
        goal: Goal,
        split: Wire,
        inverted: bool,
        others: &[Wire],
        limit: usize,
    ) -> Option<Wire> {
        let side = if inverted { !self.tables[split.0] } else { self.tables[split.0] };
        let on_side = if inverted { Gate::AndNot } else { Gate::And };
        let near = Goal { care: goal.care & side, ..goal };
        let far = Goal { care: goal.care & !side, ..goal };

        // If the goal is constant on the far side of the split, one gate joins the halves.
        if far.is_met_by(0) {
            let near = self.make(near, others, limit - 1)?;
            return Some(self.add(on_side(near, split)));
        }
        if far.is_met_by(!0) && inverted {
            let near = self.make(near, others, limit - 1)?;
            return Some(self.add(Gate::Or(near, split)));
        }
        let far = self.make(far, others, limit - 1)?;
        let correction = Goal { table: goal.table ^ self.tables[far.0], ..near };
        if correction.is_met_by(0) {
            return Some(far);
        }
        if correction.is_met_by(!0) && !inverted {
            return Some(self.add(Gate::Xor(far, split)));
        }
        let correction = self.make(correction, others, limit - 2)?;
        let correction = self.add(on_side(correction, split));
        Some(self.add(Gate::Xor(far, correction)))
    }
}
