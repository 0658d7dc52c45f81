//! The tuning parameters of a step kernel. Every configuration computes the same cells.

use std::fmt;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{AdapterClass, Capacity};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct KernelConfig {
    /// The most generations in a 2D pass.
    pub depth: u32,
    /// The number of rows that the deepest pass takes in each iteration of its loop.
    pub batch: u32,
    /// Whether a pipeline stage recomputes values, to use fewer registers at the cost of more instructions.
    pub lean: bool,
    /// If strips exchange their edges by subgroup shuffles, the fewest lanes that a subgroup can have.
    pub subgroup: Option<u32>,
    /// Whether small worlds use long passes (`step_long.wgsl`), which need fast workgroup barriers.
    pub long_passes: bool,
    /// The number of z-slices that an invocation of the 3D kernel steps together, sharing their reads.
    pub slab: u32,
    pub workgroup: u32,
    /// Roughly how many invocations fill the adapter. Strip heights aim for this, within the two limits below.
    pub invocations: u32,
    pub shortest_strip: u32,
    pub tallest_strip: u32,
}

impl KernelConfig {
    /// A lean stage uses 15 registers. With at most 168 in all, NVIDIA runs three warps on each scheduler.
    pub const DISCRETE: Self = Self {
        depth: 6,
        batch: 3,
        lean: true,
        subgroup: None,
        long_passes: true,
        slab: 2,
        workgroup: 64,
        invocations: 1 << 15,
        shortest_strip: 4,
        tallest_strip: 256,
    };
    /// Integrated GPUs have at most 128 registers, and fewer lanes.
    pub const INTEGRATED: Self = Self { depth: 4, slab: 1, invocations: 1 << 13, ..Self::DISCRETE };

    /// A software driver has slow texture writes and few threads, so it gets deep passes and tall strips.
    pub fn software(threads: u32) -> Self {
        // Mesa's software driver silently ends a shader's loops after 65,535 iterations, which limits a strip.
        Self {
            depth: 16,
            batch: 3,
            lean: false,
            subgroup: None,
            long_passes: false,
            slab: 4,
            workgroup: 8,
            invocations: 64 * threads,
            shortest_strip: 256,
            tallest_strip: 4096,
        }
    }

    /// Returns the default for an adapter, which applies until calibration has run. A GPU uses shuffles only once
    /// calibration has checked them.
    pub fn usual(&Capacity { class, subgroup, .. }: &Capacity) -> Self {
        static THREADS: LazyLock<u32> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, |n| n.get() as u32));
        match class {
            AdapterClass::Discrete => Self::DISCRETE,
            AdapterClass::Integrated => Self::INTEGRATED,
            AdapterClass::Software => {
                let plain = Self::software(*THREADS);
                Self { subgroup: subgroup.filter(|&lanes| lanes == plain.workgroup), ..plain }
            }
        }
    }

    /// Returns the configurations that calibration times on an adapter. The first is the default.
    pub fn candidates(capacity @ &Capacity { class, subgroup, .. }: &Capacity) -> Vec<Self> {
        let usual = Self::usual(capacity);
        let shuffled = Self { subgroup, lean: false, ..usual };
        let with_shuffles = match class {
            AdapterClass::Discrete => vec![
                shuffled,
                Self { invocations: 1 << 13, ..shuffled },
                Self { depth: 8, lean: true, ..shuffled },
            ],
            AdapterClass::Integrated => vec![shuffled],
            AdapterClass::Software => Vec::new(),
        };
        let mut candidates = match class {
            AdapterClass::Discrete => vec![
                usual,
                // The first has the fewest instructions and uses nearly all the registers. The second uses far fewer.
                Self { lean: false, ..usual },
                Self { depth: 4, ..usual },
                // Less memory traffic.
                Self { depth: 8, ..usual },
                Self { invocations: 1 << 13, ..usual },
                Self { lean: false, invocations: 1 << 14, ..usual },
                Self { invocations: 1 << 16, workgroup: 128, ..usual },
            ],
            AdapterClass::Integrated => vec![
                usual,
                Self { depth: 2, ..usual },
                Self { batch: 2, ..usual },
                Self { invocations: 1 << 11, workgroup: 32, ..usual },
                Self { invocations: 1 << 15, ..usual },
            ],
            AdapterClass::Software => {
                vec![
                    usual,
                    Self { batch: 4, lean: true, ..usual },
                    Self { workgroup: 16, subgroup: None, ..usual },
                ]
            }
        };
        candidates.extend(with_shuffles.into_iter().filter(|_| subgroup.is_some()));
        candidates
    }

    /// Returns the configuration that finishes a job of that many cell updates soonest, counting the time to compile it.
    /// A GPU's driver keeps what it has compiled, but Mesa's software driver compiles again at every start.
    pub fn for_job(self, class: AdapterClass, updates: f64) -> Self {
        /// The updates at which the next deeper kernel has repaid its compiling, with a depth and a batch for fewer.
        const SHALLOWER: [(f64, u32, u32); 4] =
            [(2e8, 1, 1), (4e9, 4, 1), (1.2e10, 6, 1), (7e10, 8, 2)];
        match SHALLOWER.into_iter().find(|it| updates < it.0 && class == AdapterClass::Software) {
            Some((_, depth, batch)) => Self { depth, batch, ..self },
            None => self,
        }
    }

    /// Returns a configuration with one generation per pass, which is the quickest to compile.
    pub fn shallow(self) -> Self {
        Self { depth: 1, batch: 1, lean: false, slab: 1, ..self }
    }

    /// The fixed cost of a dispatch: about 4 µs on a discrete GPU, and 10 µs on an integrated one.
    pub fn dispatch_cost(self) -> u64 {
        20 * u64::from(self.invocations)
    }

    /// The fewest invocations that keep every processor busy. A smaller dispatch takes just as long.
    pub fn fewest_invocations(self) -> u32 {
        self.invocations.div_ceil(4)
    }

    /// Returns the cost of a dispatch of `invocations` that cost `each` apiece.
    pub fn cost(self, invocations: u32, each: u64) -> u64 {
        u64::from(invocations.max(self.fewest_invocations())) * each
    }
}

impl fmt::Display for KernelConfig {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { depth, batch, workgroup, invocations, .. } = self;
        let lean = if self.lean { ", lean" } else { "" };
        let shuffled = if self.subgroup.is_some() { ", shuffled" } else { "" };
        write!(
            f,
            "{depth} deep{lean}{shuffled}, {batch} a turn, {invocations} lanes by {workgroup}"
        )
    }
}
