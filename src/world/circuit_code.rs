//! Writes a rule's circuit out as WGSL.

use std::fmt::Write;

use crate::rule::{Circuit, Gate, Network, Wire};

/// Generates the types `Kept` and `State` and the functions `keep` and `combine`, on words of type `word`. It also
/// generates `take_rule`, which loads a rule's data into a family's circuit.
pub(super) fn circuit_code(circuit: &Circuit, word: &str) -> String {
    let (kept, planes) = (circuit.keep.outputs.len(), circuit.combine.outputs.len());
    let cells: Vec<String> = (0..circuit.keep.inputs).map(|index| format!("cell{index}")).collect();
    let parameters = cells.iter().map(|cell| format!("{cell}: {word}")).collect::<Vec<_>>();
    let parts = [("above", kept), ("row", kept), ("below", kept), ("state", planes)];
    let bits = parts.map(|(name, bits)| (0..bits).map(move |bit| format!("{name}[{bit}]")));
    let mut bits: Vec<String> = bits.into_iter().flatten().collect();
    let (mut masks, mut taking) = (String::new(), String::new());
    for bit in 0..circuit.combine.inputs - bits.len() {
        if circuit.combine.gates.contains(&Gate::Input(bits.len())) {
            _ = writeln!(masks, "var<private> mask{bit}: u32;");
            _ = writeln!(taking, "    mask{bit} = 0 - ((data[{}] >> {}) & 1);", bit / 32, bit % 32);
        }
        bits.push(format!("{word}(mask{bit})"));
    }
    format!(
        "alias Kept = array<{word}, {kept}>;\n\
         alias State = array<{word}, {planes}>;\n\
         {masks}fn take_rule(data: vec4u) {{\n{taking}}}\n\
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
