//! The commands that run many worlds.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use clap::Args;

use super::{GpuArguments, seeds};
use crate::pattern::Edges;
use crate::scene::{Fraction, RuleArgument, Size, SoupArea, Symmetry};
use crate::words::{Expected, message};

const MOST_DENSITIES: f64 = 10_000.0;

#[derive(Args)]
pub struct SweepArguments {
    /// Such as B36/S23 or HighLife. It can be given several times [default: B3/S23]
    #[arg(long)]
    pub rule: Vec<RuleArgument>,
    /// A file with a rule on each line, or all for the 262,144 rules of birth and survival
    #[arg(long, value_name = "FILE|all")]
    pub rules: Option<PathBuf>,
    /// A density such as 35%, or a range such as 5%..95%:5%. It can be given several times
    #[arg(long, value_name = "DENSITY", default_value = "35%", allow_hyphen_values = true)]
    pub soup: Vec<Densities>,
    /// Each seed from A to B, both included
    #[arg(long, value_name = "A..B", default_value = "1..1", value_parser = seeds)]
    pub seeds: RangeInclusive<u64>,
    /// The size of each world in cells [default: 128, or 32 in 3D]
    #[arg(long, value_name = "N|WxH|WxHxD")]
    pub size: Option<Size>,
    /// With any but torus or wall, the worlds run one at a time, which is far slower [default: torus]
    #[arg(long)]
    pub edges: Option<Edges>,
    /// How many generations to step each world
    #[arg(long, value_name = "N", default_value_t = 1000)]
    pub generations: u64,
    /// Where the table goes; - is standard output
    #[arg(long, value_name = "FILE.csv", default_value = "-")]
    pub output: PathBuf,
    /// Also draw the result: against the density for a few rules, and otherwise as a map of the rules
    #[arg(long, value_name = "FILE.png")]
    pub plot: Option<PathBuf>,
    #[command(flatten)]
    pub gpu: GpuArguments,
}

#[derive(Args)]
pub struct HuntArguments {
    /// Run the soup of each seed from A to B, both included
    #[arg(long, value_name = "A..B", value_parser = seeds, required_unless_present = "merge")]
    pub seeds: Option<RangeInclusive<u64>>,
    /// Run Catagolue's soups, whose seeds are ROOT followed by each number
    #[arg(long, value_name = "ROOT", conflicts_with_all = ["patch", "soup"])]
    pub catagolue: Option<Arc<str>>,
    /// Such as B36/S23, HighLife, 345/2/4 or 4555 [default: B3/S23]
    #[arg(long)]
    pub rule: Option<RuleArgument>,
    /// The side of a soup's square or cube, disc:WIDTH or ball:WIDTH; at most 256, or 32 in 3D [default: 16]
    #[arg(long, value_name = "SHAPE")]
    pub patch: Option<SoupArea>,
    /// The density of a soup [default: 35%, or that of a named rule's own soup]
    #[arg(long, value_name = "DENSITY", allow_hyphen_values = true)]
    pub soup: Option<Fraction>,
    /// One of Catagolue's, such as D8_1, C2_4 or D2_+1, or any other that `vida run` takes
    #[arg(long, value_name = "KIND")]
    pub symmetry: Option<Symmetry>,
    /// Save the findings as it goes. If the file is there already, go on from it
    #[arg(long, value_name = "FILE.json")]
    pub output: Option<PathBuf>,
    /// Add up saved hunts, and run none
    #[arg(long, value_name = "FILE.json", num_args = 1.., conflicts_with_all = ["seeds", "catagolue", "rule", "patch", "soup", "symmetry"])]
    pub merge: Vec<PathBuf>,
    /// Print the findings as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub gpu: GpuArguments,
}

/// A single density, or a range written `FIRST..LAST:STEP`.
#[derive(Clone, Debug, PartialEq)]
pub struct Densities(pub Vec<Fraction>);

impl FromStr for Densities {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        let read = || {
            let (range, step) = text.split_once(':').unwrap_or((text, "1"));
            let (first, last) =
                range.split_once("..").filter(|_| range != text).unwrap_or((text, text));
            let [first, last, step] =
                [first, last, step].map(|it| it.trim().parse().ok().map(|Fraction(it)| it));
            let (first, step, steps) = (first?, step?, ((last? - first?) / step? + 1e-6).floor());
            // Rounding removes floating-point error, so that 15% is written as 0.15.
            let nth =
                |n: u32| Fraction(((first + f64::from(n) * step).min(1.0) * 1e12).round() / 1e12);
            (0.0..MOST_DENSITIES)
                .contains(&steps)
                .then(|| Self((0..=steps as u32).map(nth).collect()))
        };
        read().ok_or(Expected(message!("value-densities")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_of_densities_has_both_its_ends_and_no_stray_digits() {
        let read = |text: &str| {
            Some(
                Vec::from_iter(text.parse::<Densities>().ok()?.0.iter().map(Fraction::to_string))
                    .join(" "),
            )
        };
        assert_eq!(read("5%..35%:10%").unwrap(), "0.05 0.15 0.25 0.35");
        assert_eq!(read("0.7..1:0.1").unwrap(), "0.7 0.8 0.9 1");
        assert_eq!(read("0..50%:30%").unwrap(), "0 0.3");
        assert_eq!(read("33.3%").unwrap(), "0.333");
        for wrong in
            ["", "5%..95%", "95%..5%:5%", "0..1:0", "5..95:5", "0..1:1e-9", "5%:5%", "0.5..0.5:0"]
        {
            assert_eq!(read(wrong), None, "{wrong}");
        }
    }
}
