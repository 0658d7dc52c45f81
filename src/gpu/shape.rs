//! How a step kernel uses the machine. Every shape gives the same cells.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Class;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    /// The most generations in a 2D pass.
    pub depth: u32,
    /// Rows that the deepest pass takes in each turn of its loop.
    pub batch: u32,
    /// Slices that an invocation of the 3D kernel steps together, sharing their reads.
    pub slab: u32,
    pub workgroup: u32,
    /// Strips are made short enough to give this many invocations, within the two limits.
    pub invocations: u32,
    pub shortest_strip: u32,
    pub tallest_strip: u32,
}

impl Shape {
    /// A stage holds 25 registers of at most 255, and thousands of lanes must be kept busy.
    pub const DISCRETE: Self = Self {
        depth: 6,
        batch: 1,
        slab: 4,
        workgroup: 64,
        invocations: 1 << 15,
        shortest_strip: 4,
        tallest_strip: 256,
    };
    /// Half the registers, and fewer lanes.
    pub const INTEGRATED: Self = Self { depth: 4, slab: 2, invocations: 1 << 13, ..Self::DISCRETE };

    /// Texture writes are dear and there are only a few threads: deep passes and tall strips. The
    /// stages go to memory and back at each turn of the loop, so a turn takes several rows.
    pub fn software(threads: u32) -> Self {
        let invocations = 64 * threads;
        // Mesa's software driver silently ends a shader's loops after 65,535 turns.
        Self {
            depth: 16,
            batch: 3,
            slab: 4,
            workgroup: 8,
            invocations,
            shortest_strip: 256,
            tallest_strip: 4096,
        }
    }

    /// The shapes worth timing on that kind of adapter. The first is the default.
    pub fn candidates(class: Class) -> Vec<Self> {
        let (large, small) = (Self::DISCRETE, Self::INTEGRATED);
        match class {
            Class::Discrete => vec![
                large,
                Self { depth: 4, ..large },
                Self { depth: 8, ..large },
                // Rows change places among the registers, and with two a turn they need not move.
                Self { batch: 2, ..large },
                Self { batch: 2, depth: 4, ..large },
                Self { batch: 2, depth: 8, ..large },
                Self { batch: 2, invocations: 1 << 13, ..large },
                Self { batch: 2, invocations: 1 << 16, workgroup: 128, ..large },
            ],
            Class::Integrated => vec![
                small,
                Self { depth: 2, ..small },
                Self { batch: 2, ..small },
                Self { batch: 2, depth: 6, ..small },
                Self { batch: 2, invocations: 1 << 11, workgroup: 32, ..small },
                Self { batch: 2, invocations: 1 << 15, ..small },
            ],
            Class::Software => {
                let threads = std::thread::available_parallelism().map_or(1, |n| n.get() as u32);
                let usual = Self::software(threads);
                vec![usual, Self { batch: 4, ..usual }, Self { workgroup: 16, ..usual }]
            }
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { depth, batch, workgroup, invocations, .. } = self;
        write!(f, "{depth} deep, {batch} a turn, {invocations} lanes in groups of {workgroup}")
    }
}
