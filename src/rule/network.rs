//! A network of logic gates, and the arithmetic that rules build from them.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// The output of the gate at this position in its network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wire(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gate {
    Input(usize),
    Zero,
    Not(Wire),
    And(Wire, Wire),
    /// The first and not the second.
    AndNot(Wire, Wire),
    Or(Wire, Wire),
    Xor(Wire, Wire),
}

pub(super) const BINARY_GATES: [fn(Wire, Wire) -> Gate; 4] =
    [Gate::And, Gate::AndNot, Gate::Or, Gate::Xor];

impl Gate {
    pub(super) fn operands(self) -> impl Iterator<Item = Wire> {
        let (first, second) = match self {
            Self::Input(_) | Self::Zero => (None, None),
            Self::Not(a) => (Some(a), None),
            Self::And(a, b) | Self::AndNot(a, b) | Self::Or(a, b) | Self::Xor(a, b) => {
                (Some(a), Some(b))
            }
        };
        first.into_iter().chain(second)
    }

    /// The same gate on other wires.
    pub(super) fn rewired(self, mut to: impl FnMut(Wire) -> Wire) -> Self {
        match self {
            Self::Input(_) | Self::Zero => self,
            Self::Not(a) => Self::Not(to(a)),
            Self::And(a, b) => Self::And(to(a), to(b)),
            Self::AndNot(a, b) => Self::AndNot(to(a), to(b)),
            Self::Or(a, b) => Self::Or(to(a), to(b)),
            Self::Xor(a, b) => Self::Xor(to(a), to(b)),
        }
    }

    /// Evaluates the gate for every bit of a word in parallel.
    pub(super) fn evaluate<W>(self, inputs: &[W], wires: &[W]) -> W
    where
        W: Copy
            + Default
            + Not<Output = W>
            + BitAnd<Output = W>
            + BitOr<Output = W>
            + BitXor<Output = W>,
    {
        match self {
            Self::Input(index) => inputs[index],
            Self::Zero => W::default(),
            Self::Not(a) => !wires[a.0],
            Self::And(a, b) => wires[a.0] & wires[b.0],
            Self::AndNot(a, b) => wires[a.0] & !wires[b.0],
            Self::Or(a, b) => wires[a.0] | wires[b.0],
            Self::Xor(a, b) => wires[a.0] ^ wires[b.0],
        }
    }
}

/// Logic gates in topological order: each reads only earlier ones.
#[derive(Clone, Debug, Default)]
pub struct Network {
    pub gates: Vec<Gate>,
    pub outputs: Vec<Wire>,
    pub inputs: usize,
}

impl Network {
    pub(super) fn add(&mut self, gate: Gate) -> Wire {
        Wire(self.gates.iter().position(|&known| known == gate).unwrap_or_else(|| {
            self.gates.push(gate);
            self.gates.len() - 1
        }))
    }

    /// Adds the gates of `other`, connected to `inputs`. Returns its first output.
    pub(super) fn splice(&mut self, other: &Self, inputs: &[Wire]) -> Wire {
        let mut placed: Vec<Wire> = Vec::new();
        for gate in &other.gates {
            placed.push(match gate.rewired(|wire| placed[wire.0]) {
                Gate::Input(index) => inputs[index],
                gate => self.add(gate),
            });
        }
        placed[other.outputs[0].0]
    }

    /// Adds `count` more inputs, and returns their wires.
    pub(super) fn inputs(&mut self, count: usize) -> Vec<Wire> {
        self.inputs += count;
        (self.inputs - count..self.inputs).map(|index| self.add(Gate::Input(index))).collect()
    }

    /// Adds up to three bits: the sum bit, and the carry if there can be one.
    pub(super) fn add_bits(&mut self, bits: &[Wire]) -> (Wire, Option<Wire>) {
        let &[a, b, ..] = bits else { return (bits[0], None) };
        let (sum, carry) = (self.add(Gate::Xor(a, b)), self.add(Gate::And(a, b)));
        let Some(&c) = bits.get(2) else { return (sum, Some(carry)) };
        let second_carry = self.add(Gate::And(sum, c));
        (self.add(Gate::Xor(sum, c)), Some(self.add(Gate::Or(carry, second_carry))))
    }

    /// Adds binary numbers, lowest bit first, whose total is known to be at most `most`.
    pub(super) fn sum(&mut self, numbers: &[&[Wire]], most: u32) -> Vec<Wire> {
        let mut total = Vec::new();
        let mut carries = Vec::new();
        for place in 0..=most.ilog2() as usize {
            let mut column: Vec<Wire> =
                numbers.iter().filter_map(|n| n.get(place)).copied().collect();
            column.append(&mut carries);
            while column.len() > 1 {
                let taken: Vec<Wire> = column.drain(..column.len().min(3)).collect();
                let (bit, carry) = self.add_bits(&taken);
                column.push(bit);
                carries.extend(carry);
            }
            total.extend(column);
        }
        total
    }

    /// Adds a multiplexer that selects `choices[number]`. Its output is unspecified if `number` fails `is_possible`.
    pub(super) fn pick(
        &mut self,
        number: &[Wire],
        choices: &[Wire],
        is_possible: impl Fn(usize) -> bool,
    ) -> Wire {
        let possible = |(place, &wire): (usize, &Wire)| is_possible(place).then_some(wire);
        let mut left = Vec::from_iter(choices.iter().enumerate().map(possible));
        for &bit in number {
            let either = |pair: &[Option<Wire>]| match *pair {
                [Some(off), Some(on)] if off != on => {
                    let difference = self.add(Gate::Xor(off, on));
                    let change = self.add(Gate::And(difference, bit));
                    Some(self.add(Gate::Xor(off, change)))
                }
                _ => pair.iter().copied().flatten().next(),
            };
            left = left.chunks(2).map(either).collect();
        }
        left[0].expect("some number is possible")
    }

    /// The network that gives `outputs`, without the gates that they do not need.
    pub(super) fn finish(self, outputs: &[Wire]) -> Self {
        let mut needed = vec![false; self.gates.len()];
        outputs.iter().for_each(|wire| needed[wire.0] = true);
        for (index, gate) in self.gates.iter().enumerate().rev() {
            if needed[index] {
                gate.operands().for_each(|wire| needed[wire.0] = true);
            }
        }
        let moved = |wire: Wire| Wire(needed[..wire.0].iter().filter(|&&kept| kept).count());
        let kept = self.gates.iter().zip(&needed).filter(|(_, needed)| **needed);
        Self {
            gates: kept.map(|(gate, _)| gate.rewired(moved)).collect(),
            outputs: outputs.iter().copied().map(moved).collect(),
            inputs: self.inputs,
        }
    }

    /// The number of gates, not counting inputs and constants.
    pub fn cost(&self) -> usize {
        self.gates.iter().filter(|gate| !matches!(gate, Gate::Input(_) | Gate::Zero)).count()
    }

    /// Evaluates the network on a row of words for each input. Returns a row of words for each output.
    pub fn evaluate(&self, inputs: &[&[u64]]) -> Vec<Vec<u64>> {
        let length = inputs[0].len();
        let mut wires = Vec::with_capacity(self.gates.len() * length);
        let span = |Wire(at): Wire| at * length..(at + 1) * length;
        for (index, gate) in self.gates.iter().enumerate() {
            wires.resize((index + 1) * length, 0);
            let (earlier, own) = wires.split_at_mut(index * length);
            let pair = |a, b| [&earlier[span(a)], &earlier[span(b)]];
            match *gate {
                Gate::Input(input) => own.copy_from_slice(inputs[input]),
                Gate::Zero => {}
                Gate::Not(a) => apply(own, pair(a, a), |a, _| !a),
                Gate::And(a, b) => apply(own, pair(a, b), |a, b| a & b),
                Gate::AndNot(a, b) => apply(own, pair(a, b), |a, b| a & !b),
                Gate::Or(a, b) => apply(own, pair(a, b), |a, b| a | b),
                Gate::Xor(a, b) => apply(own, pair(a, b), |a, b| a ^ b),
            }
        }
        self.outputs.iter().map(|&wire| wires[span(wire)].to_vec()).collect()
    }
}

fn apply(output: &mut [u64], [a, b]: [&[u64]; 2], logic: impl Fn(u64, u64) -> u64) {
    output.iter_mut().zip(a.iter().zip(b)).for_each(|(output, (&a, &b))| *output = logic(a, b));
}
