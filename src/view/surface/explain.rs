//! The rule as the explain mode's shader reads it.

use glam::Vec4;

use crate::gpu::shared_struct;
use crate::pattern::Topology;
use crate::rule::{CENTRE, Rule};
use crate::scene::PaletteName;
use crate::view::Palette;
use crate::world::TopologyUniform;

shared_struct! {
    pub struct ExplainUniforms {
        /// One bit for each of the 512 3×3 neighbourhoods: whether its centre is alive in the next generation.
        lives: [u32; 16],
        fates: [Vec4; 4],
        /// The mask of the cells in a 3×3 square that count as neighbours.
        ring: u32,
        /// The fewest neighbours with which a cell survives. A death with fewer is from loneliness.
        fewest: u32,
        _padding: [u32; 2],
        topology: TopologyUniform,
    }
}

impl ExplainUniforms {
    /// The smallest cell that has room for a digit, in points.
    pub const SMALLEST_CELL: f64 = 12.0;

    /// Whether `rule` can be explained. B0 rules cannot, as their cells are sometimes drawn inverted.
    pub fn suits(rule: &Rule) -> bool {
        !rule.is_3d() && !rule.has_b0()
    }

    pub(super) fn of(rule: &Rule, topology: Topology, palette: PaletteName) -> Self {
        let word = |word: usize| {
            (0..32).map(|bit| u32::from(rule.is_alive_next(32 * word as u16 + bit)) << bit).sum()
        };
        let survives = |square: &u16| square & CENTRE != 0 && rule.is_alive_next(*square);
        let ring = rule.neighbourhood().ring();
        Self {
            lives: std::array::from_fn(word),
            fates: Palette::named(palette).fates().map(|colour| colour.linear()),
            ring: ring.into(),
            fewest: (0..512).filter(survives).map(|it| (it & ring).count_ones()).min().unwrap_or(3),
            _padding: [0; 2],
            topology: TopologyUniform::of(topology, topology.board().min),
        }
    }
}
