//! Computes an object's apgcode, by which Catagolue knows it. `pattern/format/apgcode.rs` describes the format.
//!
//! The object is spelled in every phase, and under each symmetry of its rule. The shortest spelling wins, and
//! among those the first in ASCII order.

use glam::{DMat3, IVec3};

use super::figure::Figure;
use super::stepper::{Cycle, Stepper};
use crate::pattern::format::layers_of;
use crate::rule::Rule;

/// Beyond these, python-lifelib calls an object oversized.
const LARGEST_AREA: u64 = 40_000;
const LONGEST_SPELLING: usize = 1280;

/// Returns the apgcode. Unless `is_spelled`, it gives only the kind and size, as for an oversized object.
pub fn code(stepper: &Stepper, cycle: &Cycle, is_spelled: bool) -> String {
    let kind = match cycle.phases.len() {
        period if cycle.shift != IVec3::ZERO => format!("q{period}"),
        1 => format!("s{}", cycle.phases[0].population()),
        period => format!("p{period}"),
    };
    let fits = |phase: &Figure| phase.frame.grown(stepper.margin(1)).volume() <= LARGEST_AREA;
    let phases = cycle.phases.iter().enumerate();
    let phases =
        phases.filter(|&(age, phase)| is_spelled && stepper.is_plain_phase(age) && fits(phase));
    let mut phases = Vec::from_iter(phases.map(|(_, phase)| (phase.population() as usize, phase)));
    phases.sort_by_key(|it| it.0);
    let (mut best, symmetries) = (None::<String>, stepper.symmetries());
    for (population, phase) in phases {
        // A letter spells at most five cells, so most phases of a long period need not be spelled.
        if population > 5 * best.as_ref().map_or(LONGEST_SPELLING, String::len) {
            break;
        }
        let oriented = |map: &DMat3| phase.mapped(|cell| (map * cell.as_dvec3()).as_ivec3());
        let spellings = symmetries.iter().map(|map| spell(&oriented(map), &stepper.rule));
        let spellings = spellings.filter(|it| it.len() <= LONGEST_SPELLING).chain(best);
        best = spellings.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    }
    match best {
        Some(spelling) => format!("x{kind}_{spelling}"),
        None => format!("ov_{kind}"),
    }
}

/// The `yl` code of a pattern that gains the same in every `period`. `populations` must cover two periods.
///
/// The code holds `period`, the period of the gain, the gain, and a hash of how the population varies.
pub fn code_of_growth(populations: &[u64], period: usize) -> String {
    let gain =
        |at: usize, over: usize| i128::from(populations[at + over]) - i128::from(populations[at]);
    let repeats =
        |beat: &usize| (0..period).all(|at| gain(at, period) == gain((at + beat) % period, period));
    let beat = (1..period).find(repeats).unwrap_or(period);
    let [sum, squares, cubes] =
        [1, 2, 3].map(|power| (0..period).map(|at| gain(at, beat).pow(power)).sum::<i128>());
    format!("yl{period}_{beat}_{sum}_{:x}", md5::compute(format!("{squares}#{cubes}")))
}

/// Whether `code` is that of a gun or a puffer.
pub fn is_code_of_growth(code: &str) -> bool {
    code.starts_with("yl")
}

fn spell(figure: &Figure, rule: &Rule) -> String {
    let all = figure.cells().fold(1, |all, (_, state)| all | layers_of(state, rule));
    let layer = |layer: u32| {
        let has = |cell| layers_of(figure.state(cell), rule) >> layer & 1;
        let slices =
            (figure.frame.min.z..figure.frame.end().z).map(|z| spell_slice(figure, z, has));
        Vec::from_iter(slices).join("-")
    };
    Vec::from_iter((0..=all.ilog2()).map(layer)).join("_")
}

fn spell_slice(figure: &Figure, z: i32, has: impl Fn(IVec3) -> u32) -> String {
    let digit = |value: u32| char::from_digit(value, 36).expect("it is below 36");
    let (min, end) = (figure.frame.min, figure.frame.end());
    let strip = |top: i32| {
        let (mut text, mut blanks) = (String::new(), 0);
        for x in min.x..end.x {
            let column = (0..5).map(|y| has(IVec3::new(x, top + y, z)) << y).sum();
            blanks += u32::from(column == 0);
            while column != 0 && blanks > 0 {
                let run = blanks.min(39);
                match run {
                    1..=3 => text.push(['0', 'w', 'x'][run as usize - 1]),
                    _ => text.extend(['y', digit(run - 4)]),
                }
                blanks -= run;
            }
            text.extend((column != 0).then(|| digit(column)));
        }
        text
    };
    let mut strips = Vec::from_iter((min.y..end.y).step_by(5).map(strip));
    while strips.pop_if(|strip| strip.is_empty()).is_some() {}
    if strips.is_empty() { "0".into() } else { strips.join("z") }
}
