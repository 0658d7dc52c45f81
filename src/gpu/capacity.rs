//! What an adapter can hold, decided once.

use std::fmt;
use std::str::FromStr;

/// Kinds of adapter, the most promising first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Class {
    Discrete,
    Integrated,
    Software,
}

impl Class {
    /// Roughly, of a modest one that also has other things to do.
    pub fn updates_a_second(self) -> f64 {
        if self == Self::Software { 2e9 } else { 2e11 }
    }

    pub fn of(info: &wgpu::AdapterInfo) -> Self {
        match info.device_type {
            wgpu::DeviceType::DiscreteGpu => Self::Discrete,
            wgpu::DeviceType::Cpu => Self::Software,
            _ => Self::Integrated,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Capacity {
    pub class: Class,
    /// What a world and its checkpoints may fill. No API reports an adapter's memory, so this is a
    /// stated budget.
    pub memory: Bytes,
    pub texture_side: u32,
    pub texture_bytes: u64,
}

impl Capacity {
    pub(super) fn of(adapter: &wgpu::Adapter, memory: Option<Bytes>) -> Self {
        let (class, limits) = (Class::of(&adapter.get_info()), adapter.limits());
        Self {
            class,
            memory: memory.unwrap_or(Bytes(if class == Class::Integrated { 2 } else { 5 } << 30)),
            texture_side: limits.max_texture_dimension_2d.min(1 << 14),
            // Large single allocations fail long before memory is full.
            texture_bytes: 256 << 20,
        }
    }
}

/// An amount of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bytes(pub u64);

const UNITS: [&str; 4] = ["KiB", "MiB", "GiB", "TiB"];

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let power = (self.0.max(1).ilog2() as usize / 10).clamp(1, UNITS.len());
        let amount = self.0 as f64 / 1024f64.powi(power as i32);
        write!(f, "{} {}", (amount * 100.0).round() / 100.0, UNITS[power - 1])
    }
}

impl FromStr for Bytes {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let expected = "expected an amount with its unit, such as 512M or 8G";
        let text = text.to_ascii_uppercase();
        let text = text.trim_end_matches('B').trim_end_matches('I');
        let (power, amount) = (1..)
            .zip(UNITS)
            .find_map(|(power, unit)| Some((power, text.strip_suffix(&unit[..1])?)))
            .ok_or(expected)?;
        let amount = amount.trim().parse().ok().filter(|&n: &f64| n > 0.0 && n.is_finite());
        Ok(Self((amount.ok_or(expected)? * 1024f64.powi(power)) as u64))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_are_read_and_written() {
        for (text, bytes) in [("512M", 512 << 20), ("1.5 GiB", 3 << 29), ("64kb", 64 << 10)] {
            assert_eq!(text.parse(), Ok(Bytes(bytes)));
            assert_eq!(Bytes(bytes).to_string().parse(), Ok(Bytes(bytes)));
        }
        for text in ["", "8", "-1G", "lots", "infG"] {
            assert!(text.parse::<Bytes>().is_err(), "{text}");
        }
    }
}
