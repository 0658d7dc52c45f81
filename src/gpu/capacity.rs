//! The class of an adapter, its memory budget and its texture limits.

use std::fmt;
use std::str::FromStr;

use super::KernelConfig;
use crate::platform;
use crate::words::{Expected, in_bytes, message, to_message_by_display};

/// Large single allocations fail long before memory is full.
const TEXTURE_BYTES: u64 = 256 << 20;

/// Kinds of adapter, the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum AdapterClass {
    Discrete,
    Integrated,
    Software,
}

impl AdapterClass {
    /// A rough rate of cell updates for a modest adapter of this class that also has other work.
    pub fn updates_a_second(self) -> f64 {
        if self == Self::Software { 2e9 } else { 2e11 }
    }

    /// The seconds that a fast adapter of this class takes for a generation of that many cells.
    pub fn least_seconds_for(self, cells: f64) -> f64 {
        let (updates_a_second, latency) = match self {
            Self::Discrete => (4e12, 1e-6),
            Self::Integrated => (1e12, 1e-6),
            Self::Software => (1e11, 1e-5),
        };
        (cells / updates_a_second).max(latency)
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
    pub class: AdapterClass,
    /// The memory budget for a world, its checkpoints and the copies that replay its past.
    pub memory: Bytes,
    pub texture_side: u32,
    pub texture_bytes: u64,
    /// The fewest lanes in a subgroup, if the adapter has shuffles and no subgroup is larger than a kernel's workgroup.
    pub subgroup: Option<u32>,
}

impl Capacity {
    /// The capacity of a usual card, for checking a world when no adapter is open.
    pub fn nominal(memory: Option<Bytes>) -> Self {
        let class = AdapterClass::Discrete;
        Self {
            class,
            memory: memory.unwrap_or(budget(class, None, 0)),
            texture_side: 1 << 14,
            texture_bytes: TEXTURE_BYTES,
            subgroup: None,
        }
    }

    pub(super) fn of(adapter: &wgpu::Adapter, memory: Option<Bytes>) -> Self {
        let (info, limits) = (adapter.get_info(), adapter.limits());
        let class = AdapterClass::of(&info);
        let has_shuffles = adapter.features().contains(wgpu::Features::SUBGROUP)
            && info.subgroup_min_size >= 4
            && info.subgroup_max_size <= KernelConfig::DISCRETE.workgroup;
        let default = || {
            budget(class, platform::adapter_memory(adapter), platform::system_memory())
                .min(Bytes(platform::memory_limit()))
        };
        Self {
            class,
            memory: memory.unwrap_or_else(default),
            texture_side: limits.max_texture_dimension_2d.min(1 << 14),
            texture_bytes: TEXTURE_BYTES,
            subgroup: has_shuffles.then_some(info.subgroup_min_size),
        }
    }
}

/// Returns the default memory budget, given the adapter's `own` memory, if known, and the system's.
///
/// The rest of a card's memory is left for the views and the desktop, and the rest of shared memory for everything
/// else. A software adapter's budget is fixed, since it mostly runs in containers, whose limits are not the host's.
fn budget(class: AdapterClass, own: Option<u64>, system: u64) -> Bytes {
    const GIB: u64 = 1 << 30;
    Bytes(match class {
        AdapterClass::Discrete => own.map_or(5 * GIB, |own| own / 8 * 7 - (own / 8).min(GIB / 4)),
        AdapterClass::Integrated => (system / 2).max(2 * GIB),
        AdapterClass::Software => 5 * GIB,
    })
}

/// An amount of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bytes(pub u64);

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&in_bytes(self.0))
    }
}

to_message_by_display!(Bytes);

impl FromStr for Bytes {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let expected = Expected(message!("value-amount"));
        let text = text.to_ascii_uppercase();
        let text = text.trim_end_matches('B').trim_end_matches('I');
        let (power, amount) = (1..)
            .zip(['K', 'M', 'G', 'T'])
            .find_map(|(power, unit)| Some((power, text.strip_suffix(unit)?)))
            .ok_or(expected.clone())?;
        let amount = amount.trim().parse().ok().filter(|&n: &f64| n > 0.0 && n.is_finite());
        Ok(Self((amount.ok_or(expected)? * 1024f64.powi(power)) as u64))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_budget_follows_the_machine() {
        let text = |class, own: Option<u64>, system: u64| {
            budget(class, own.map(|own| own << 30), system << 30).to_string()
        };
        assert_eq!(text(AdapterClass::Discrete, Some(2), 64), "1.50 GiB");
        assert_eq!(text(AdapterClass::Discrete, Some(6), 64), "5 GiB");
        assert_eq!(text(AdapterClass::Discrete, Some(80), 64), "69.75 GiB");
        assert_eq!(text(AdapterClass::Discrete, None, 64), "5 GiB");
        assert_eq!(text(AdapterClass::Integrated, None, 2), "2 GiB");
        assert_eq!(text(AdapterClass::Integrated, Some(1), 36), "18 GiB");
        assert_eq!(text(AdapterClass::Software, Some(2), 64), "5 GiB");
    }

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
