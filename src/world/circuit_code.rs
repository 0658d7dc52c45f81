//! Writes a rule's circuit out as WGSL.

use std::fmt::Write;

use crate::rule::{Circuit, Gate, Network, Wire};

/// The types `Kept` and `State` and the functions `keep` and `combine`, on words of type `word`.
pub(super) fn circuit_code(circuit: &Circuit, word: &str) -> String {
    let (kept, planes) = (circuit.keep.outputs.len(), circuit.combine.outputs.len());
    let cells: Vec<String> = (0..circuit.keep.inputs).map(|index| format!("cell{index}")).collect();
    let parameters = cells.iter().map(|cell| format!("{cell}: {word}")).collect::<Vec<_>>();
    let parts = [("above", kept), ("row", kept), ("below", kept), ("state", planes)];
    let bits = parts.map(|(name, bits)| (0..bits).map(move |bit| format!("{name}[{bit}]")));
    let bits: Vec<String> = bits.into_iter().flatten().collect();
    format!(
        "alias Kept = array<{word}, {kept}>;\n\
         alias State = array<{word}, {planes}>;\n\
         fn keep({}) -> Kept {{\n{}}}\n\
         fn combine(above: Kept, row: Kept, below: Kept, state: State) -> State {{\n{}}}\n",
        parameters.join(", "),
        network_code(&circuit.keep, &cells, word, "Kept"),
        network_code(&circuit.combine, &bits, word, "State"),
    )
}

fn network_code(network: &Network, inputs: &[String], word: &str, result: &str) -> String {
    let mut code = String::new();
    for (index, gate) in network.gates.iter().enumerate() {
        let value = match *gate {
            Gate::Input(input) => inputs[input].clone(),
            Gate::Zero => format!("{word}()"),
            Gate::Not(Wire(a)) => format!("~w{a}"),
            Gate::And(Wire(a), Wire(b)) => format!("w{a} & w{b}"),
            Gate::AndNot(Wire(a), Wire(b)) => format!("w{a} & ~w{b}"),
            Gate::Or(Wire(a), Wire(b)) => format!("w{a} | w{b}"),
            Gate::Xor(Wire(a), Wire(b)) => format!("w{a} ^ w{b}"),
        };
        _ = writeln!(code, "    let w{index} = {value};");
    }
    let outputs: Vec<String> = network.outputs.iter().map(|wire| format!("w{}", wire.0)).collect();
    code + &format!("    return {result}({});\n", outputs.join(", "))
}
