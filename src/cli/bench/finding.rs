//! One measured figure, and the reference figure that it is compared with.

use std::fmt;

use serde::Serialize;

use crate::gpu::KernelConfig;
use crate::world::calibration::KernelTiming;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    CellUpdatesASecond,
    Seconds,
}

/// The target for the ratio of a figure to its reference, on a software adapter.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    AtLeast(f64),
    AtMost(f64),
}

#[derive(Serialize)]
pub struct Finding {
    work: String,
    pub figure: f64,
    unit: Unit,
    against: Option<Comparison>,
}

#[derive(Serialize)]
struct Comparison {
    work: String,
    figure: f64,
    ratio: f64,
    target: Option<Target>,
}

impl Finding {
    pub fn rate(work: String, figure: f64) -> Self {
        Self { work, figure, unit: Unit::CellUpdatesASecond, against: None }
    }

    pub fn time(work: String, figure: f64) -> Self {
        Self { work, figure, unit: Unit::Seconds, against: None }
    }

    pub fn against(self, work: &str, figure: f64, target: impl Into<Option<Target>>) -> Self {
        let work = work.into();
        let ratio = self.figure / figure;
        let target = target.into();
        Self { against: Some(Comparison { work, figure, ratio, target }), ..self }
    }

    pub fn ratio(&self) -> f64 {
        self.against.as_ref().map_or(1.0, |against| against.ratio)
    }
}

/// Formats a number with three significant digits.
fn rounded(number: f64) -> String {
    format!("{number:.*}", (2.0 - number.log10().floor()).clamp(0.0, 6.0) as usize)
}

impl Unit {
    fn text(self, figure: f64) -> String {
        match self {
            Self::CellUpdatesASecond => format!("{:>8}×10⁹/s", rounded(figure / 1e9)),
            Self::Seconds if figure < 1.0 => format!("{:>8} ms   ", rounded(figure * 1e3)),
            Self::Seconds => format!("{:>8} s    ", rounded(figure)),
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = format!("  {:48}{}", self.work, self.unit.text(self.figure));
        let Some(Comparison { work, ratio, target, .. }) = &self.against else {
            return f.write_str(line.trim_end());
        };
        write!(f, "{line} {:>6}× {work}", rounded(*ratio))?;
        match *target {
            Some(Target::AtLeast(least)) if *ratio < least => write!(f, " (short of {least})"),
            Some(Target::AtMost(most)) if *ratio > most => write!(f, " (over {most})"),
            _ => Ok(()),
        }
    }
}

pub fn calibration_row(
    &KernelTiming { config, rate }: &KernelTiming,
    chosen: KernelConfig,
) -> String {
    let rate = rate.map_or("   wrong cells".into(), |rate| Unit::CellUpdatesASecond.text(rate));
    format!("  {:48}{rate}{}", config.to_string(), if config == chosen { "  chosen" } else { "" })
}
