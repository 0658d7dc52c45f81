//! Finds a network for any function of a cell and its eight neighbours.
//!
//! Nine inputs are too many for the search in `synthesis`, so this builds a decision diagram. To build `f`, it takes
//! the next input `s`, builds `f` for `s` = 0, and builds the difference `d` that `s` makes: the result is `f ^ (d &
//! s)`. No function is built twice, and a rule's symmetries leave few distinct ones. The order of the inputs matters,
//! so several are tried.

use std::collections::HashMap;

use super::{Gate, Network, Square, Wire};

/// Orders in which to split on the nine cells.
const ORDERS: [[usize; 9]; 6] = [
    [4, 0, 1, 2, 5, 8, 7, 6, 3],
    [0, 1, 2, 5, 8, 7, 6, 3, 4],
    [4, 1, 3, 5, 7, 0, 2, 6, 8],
    [4, 0, 2, 6, 8, 1, 3, 5, 7],
    [4, 1, 7, 3, 5, 0, 8, 2, 6],
    [0, 8, 2, 6, 1, 7, 3, 5, 4],
];

/// Adds gates that compute `function` of `cells`.
pub(super) fn build(
    network: &mut Network,
    cells: &[Wire],
    function: impl Fn(Square) -> bool,
) -> Wire {
    let truth: Vec<bool> = (0..512).map(function).collect();
    let attempt = |order: [usize; 9]| {
        // The first input to split on is the highest bit of a case.
        let square = |case: usize| (0..9).map(|i| (case >> (8 - i) & 1) << order[i]).sum::<usize>();
        let table: Vec<bool> = (0..512).map(|case| truth[square(case)]).collect();
        let inputs = order.map(|cell| cells[cell]);
        let mut diagram = Diagram { network: network.clone(), inputs, made: HashMap::new() };
        let wire = diagram.make(&table);
        (diagram.network, wire)
    };
    let best = ORDERS.into_iter().map(attempt).min_by_key(|(network, _)| network.cost());
    let wire;
    (*network, wire) = best.expect("there are orders");
    wire
}

struct Diagram {
    network: Network,
    inputs: [Wire; 9],
    made: HashMap<Vec<bool>, Wire>,
}

fn constant(table: &[bool]) -> Option<bool> {
    table.iter().all(|&value| value == table[0]).then_some(table[0])
}

impl Diagram {
    /// Adds gates that compute `table`, the truth table of a function of the last log2(`table.len()`) inputs.
    fn make(&mut self, table: &[bool]) -> Wire {
        let opposite: Vec<bool> = table.iter().map(|value| !value).collect();
        let wire = match (self.made.get(table), self.made.get(&opposite), constant(table)) {
            (Some(&wire), ..) => return wire,
            (_, Some(&wire), _) => self.network.add(Gate::Not(wire)),
            (.., Some(false)) => self.network.add(Gate::Zero),
            (.., Some(true)) => {
                let zero = self.network.add(Gate::Zero);
                self.network.add(Gate::Not(zero))
            }
            _ => self.split(table),
        };
        self.made.insert(table.to_vec(), wire);
        wire
    }

    fn split(&mut self, table: &[bool]) -> Wire {
        let input = self.inputs[9 - table.len().ilog2() as usize];
        let (off, on) = table.split_at(table.len() / 2);
        let difference: Vec<bool> = off.iter().zip(on).map(|(off, on)| off ^ on).collect();
        let gate = match (constant(off), constant(on), constant(&difference)) {
            (.., Some(false)) => return self.make(off),
            (Some(false), Some(true), _) => return input,
            (Some(true), Some(false), _) => Gate::Not(input),
            (Some(false), ..) => Gate::And(self.make(on), input),
            (_, Some(false), _) => Gate::AndNot(self.make(off), input),
            (_, Some(true), _) => Gate::Or(self.make(off), input),
            (.., Some(true)) => Gate::Xor(self.make(off), input),
            _ => {
                let difference = self.make(&difference);
                Gate::Xor(self.make(off), self.network.add(Gate::And(difference, input)))
            }
        };
        self.network.add(gate)
    }
}
