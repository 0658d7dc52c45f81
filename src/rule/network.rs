//! A network of logic gates, and the arithmetic that rules build from them.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// The output of the gate at this position in its network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wire(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gate<W = Wire> {
    Input(usize),
    Zero,
    Not(W),
    And(W, W),
    /// The first and not the second.
    AndNot(W, W),
    Or(W, W),
    Xor(W, W),
}

/// A word whose bits are all computed in parallel.
pub(super) trait Word:
    Copy
    + Default
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
{
}

impl<
    W: Copy + Default + Not<Output = W> + BitAnd<Output = W> + BitOr<Output = W> + BitXor<Output = W>,
> Word for W
{
}

impl<W> Gate<W> {
    /// Evaluates a gate whose operands are words.
    #[inline(always)]
    pub(super) fn apply(self, inputs: &[W]) -> W
    where
        W: Word,
    {
        match self {
            Self::Input(index) => inputs[index],
            Self::Zero => W::default(),
            Self::Not(a) => !a,
            Self::And(a, b) => a & b,
            Self::AndNot(a, b) => a & !b,
            Self::Or(a, b) => a | b,
            Self::Xor(a, b) => a ^ b,
        }
    }
}

/// Returns the sum bit and the carry of three bits. `gate` either adds a gate to a network or evaluates it.
#[inline(always)]
pub(super) fn full_adder<W: Copy>([a, b, c]: [W; 3], mut gate: impl FnMut(Gate<W>) -> W) -> [W; 2] {
    let (sum, carry) = (gate(Gate::Xor(a, b)), gate(Gate::And(a, b)));
    let second_carry = gate(Gate::And(sum, c));
    [gate(Gate::Xor(sum, c)), gate(Gate::Or(carry, second_carry))]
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

    /// The same gate on other operands.
    pub(super) fn rewired<W>(self, mut to: impl FnMut(Wire) -> W) -> Gate<W> {
        match self {
            Self::Input(index) => Gate::Input(index),
            Self::Zero => Gate::Zero,
            Self::Not(a) => Gate::Not(to(a)),
            Self::And(a, b) => Gate::And(to(a), to(b)),
            Self::AndNot(a, b) => Gate::AndNot(to(a), to(b)),
            Self::Or(a, b) => Gate::Or(to(a), to(b)),
            Self::Xor(a, b) => Gate::Xor(to(a), to(b)),
        }
    }

    /// Evaluates the gate, given the words on the network's earlier wires.
    pub(super) fn evaluate<W: Word>(self, inputs: &[W], wires: &[W]) -> W {
        self.rewired(|wire| wires[wire.0]).apply(inputs)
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
        match *bits {
            [a, b, c, ..] => {
                let [sum, carry] = full_adder([a, b, c], |gate| self.add(gate));
                (sum, Some(carry))
            }
            [a, b] => (self.add(Gate::Xor(a, b)), Some(self.add(Gate::And(a, b)))),
            _ => (bits[0], None),
        }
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
}
