//! Runs a circuit on the CPU, on many words at a time and with the widest vectors that the CPU has.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use super::circuit::life;
use super::network::full_adder;
use super::{Circuit, Gate, Network, Rule, Wire};

const SIDE: usize = 64;

impl Network {
    /// Evaluates the network on a row of words for each input. Returns a row of words for each output.
    pub fn evaluate(&self, inputs: &[&[u64]]) -> Vec<Vec<u64>> {
        let length = inputs[0].len();
        let mut wires = vec![0; self.gates.len() * length];
        dispatch!(Level::new(), _ => self.evaluate_into(|index| inputs[index], length, &mut wires));
        self.outputs.iter().map(|&wire| row_of(&wires, wire, length).to_vec()).collect()
    }

    /// Leaves a row of `length` words for each gate in `wires`.
    #[inline(always)]
    fn evaluate_into<'a>(
        &self,
        input: impl Fn(usize) -> &'a [u64],
        length: usize,
        wires: &mut [u64],
    ) {
        for (index, gate) in self.gates.iter().enumerate() {
            let (earlier, rest) = wires.split_at_mut(index * length);
            let own = &mut rest[..length];
            match gate.rewired(|wire| row_of(earlier, wire, length)) {
                Gate::Input(index) => own.copy_from_slice(input(index)),
                Gate::Zero => own.fill(0),
                Gate::Not(a) => apply(own, [a, a], |a, _| Gate::Not(a)),
                Gate::And(a, b) => apply(own, [a, b], Gate::And),
                Gate::AndNot(a, b) => apply(own, [a, b], Gate::AndNot),
                Gate::Or(a, b) => apply(own, [a, b], Gate::Or),
                Gate::Xor(a, b) => apply(own, [a, b], Gate::Xor),
            }
        }
    }
}

#[inline(always)]
fn row_of(wires: &[u64], Wire(at): Wire, length: usize) -> &[u64] {
    &wires[at * length..][..length]
}

#[inline(always)]
fn apply(output: &mut [u64], [a, b]: [&[u64]; 2], gate: impl Fn(u64, u64) -> Gate<u64>) {
    for (output, (&a, &b)) in output.iter_mut().zip(a.iter().zip(b)) {
        *output = gate(a, b).apply(&[]);
    }
}

/// Steps squares of 64×64 cells under a two-state 2D rule. Under B0, they hold the cells that differ from the background.
pub struct SquareStepper {
    rule: Rule,
    /// `None` for Life, whose gates are compiled in.
    circuit: Option<Arc<Circuit>>,
    level: Level,
    kept: Vec<u64>,
    combined: Vec<u64>,
}

impl SquareStepper {
    pub fn new(rule: Rule) -> Self {
        let circuit = (rule != Rule::LIFE).then(|| Circuit::compile(&rule));
        let gates =
            circuit.as_ref().map_or([0; 2], |it| [&it.keep, &it.combine].map(|it| it.gates.len()));
        let [kept, combined] = gates.map(|gates| vec![0; gates * SIDE + 2]);
        Self { rule, circuit, level: Level::new(), kept, combined }
    }

    pub fn strobes(&self) -> bool {
        self.rule.strobes()
    }

    /// Steps the rows, from an odd generation if `is_odd`. Each generation spoils one more cell along every side.
    pub fn step(&mut self, rows: &mut [u64; SIDE], generations: u32, is_odd: bool) {
        let Self { rule, circuit, level, kept, combined } = self;
        let Some(circuit) = circuit else {
            return dispatch!(*level, _ => step_life(rows, generations));
        };
        let subtract_background = |rows: &mut [u64; SIDE], age: u32| {
            if rule.background(u64::from(age) + u64::from(is_odd)) == Some(true) {
                *rows = rows.map(|row| !row);
            }
        };
        subtract_background(rows, 0);
        dispatch!(*level, _ => step_by_circuit(circuit, [kept, combined], rows, generations));
        subtract_background(rows, generations);
    }
}

/// The cells to the west of a row's, the row itself, and the cells to the east.
#[inline(always)]
fn beside(row: u64) -> [u64; 3] {
    [row << 1, row, row >> 1]
}

#[inline(always)]
fn step_life(rows: &mut [u64; SIDE], generations: u32) {
    let [mut ones, mut twos] = [[0; SIDE + 2]; 2];
    for _ in 0..generations {
        for y in 0..SIDE {
            [ones[y + 1], twos[y + 1]] = full_adder(beside(rows[y]), |gate| gate.apply(&[]));
        }
        for y in 0..SIDE {
            let inputs =
                [ones[y], twos[y], ones[y + 1], twos[y + 1], ones[y + 2], twos[y + 2], rows[y]];
            rows[y] = life(inputs, |gate| gate.apply(&[]));
        }
    }
}

#[inline(always)]
fn step_by_circuit(
    Circuit { keep, combine }: &Circuit,
    [kept, combined]: [&mut [u64]; 2],
    rows: &mut [u64; SIDE],
    generations: u32,
) {
    let (mut shifted, outputs) = ([[0; SIDE]; 3], keep.outputs.len());
    for _ in 0..generations {
        for y in 0..SIDE {
            [shifted[0][y], shifted[1][y], shifted[2][y]] = beside(rows[y]);
        }
        // The rows above and below the square are whatever lies next to it in `kept`, since they are spoilt anyway.
        keep.evaluate_into(|index| &shifted[index], SIDE, &mut kept[1..]);
        let input = |index: usize| match index / outputs {
            down @ 0..3 => row_of(&kept[down..], keep.outputs[index % outputs], SIDE),
            _ => &shifted[1],
        };
        combine.evaluate_into(input, SIDE, combined);
        rows.copy_from_slice(row_of(combined, combine.outputs[0], SIDE));
    }
}
