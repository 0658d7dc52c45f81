//! Counts and bounds a quadtree's cells, visiting each different node once.

use glam::IVec3;

use super::{Folded, Leaf, NodeId, NodeMap, Nodes, ROWS_LEVEL, Root, WORLD_TILE_LEVEL};
use crate::pattern::Region;

/// The first and the last cell of a box, which may lie far beyond any world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent(pub [[i128; 2]; 2]);

impl Extent {
    pub fn union(self, Self([first, last]): Self) -> Self {
        Self([
            [0, 1].map(|axis| self.0[0][axis].min(first[axis])),
            [0, 1].map(|axis| self.0[1][axis].max(last[axis])),
        ])
    }

    pub fn moved(self, [x, y]: [i128; 2]) -> Self {
        Self(self.0.map(|cell| [cell[0] + x, cell[1] + y]))
    }

    pub fn size(self) -> [u128; 2] {
        [0, 1].map(|axis| self.0[1][axis].abs_diff(self.0[0][axis]) + 1)
    }

    /// Returns the box with its corners moved into `region`.
    pub fn clamped(self, region: Region) -> Region {
        let [first, last] = self.0.map(|cell| {
            let clamp = |axis: usize| {
                cell[axis].clamp(region.min[axis].into(), (region.end()[axis] - 1).into()) as i32
            };
            IVec3::new(clamp(0), clamp(1), 0)
        });
        Region::between(first, last + 1)
    }

    pub fn is_within(self, region: Region) -> bool {
        let is_inside = |cell: &[i128; 2]| {
            (0..2).all(|axis| {
                (region.min[axis].into()..region.end()[axis].into()).contains(&cell[axis])
            })
        };
        self.0.iter().all(is_inside)
    }
}

/// Facts about a tree's cells. Each count stops at the largest number that its type holds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Summary {
    pub population: u128,
    pub extent: Option<Extent>,
    /// The number of squares of 64×64 that have cells.
    pub squares: u64,
    /// The number of a world's tiles that have cells.
    pub world_tiles: u64,
}

impl Summary {
    pub fn is_within(&self, region: Region) -> bool {
        self.extent.is_none_or(|it| it.is_within(region))
    }

    fn of_leaf(rows: &Leaf) -> Self {
        let columns = rows.iter().fold(0, |all, row| all | row);
        let filled = (0..).zip(rows).fold(0u32, |all, (y, &row)| all | u32::from(row != 0) << y);
        let corners =
            [u32::trailing_zeros, u32::ilog2].map(|end| [columns, filled].map(|it| end(it).into()));
        let population = rows.iter().map(|row| row.count_ones()).sum::<u32>().into();
        Self { population, extent: Some(Extent(corners)), squares: 1, world_tiles: 1 }
    }

    fn of_branch(level: u32, quarters: [Self; 4]) -> Self {
        let placed = |(at, quarter): (i128, Self)| {
            Some(quarter.extent?.moved([at % 2, at / 2].map(|it| it << (level - 1))))
        };
        let count = |counts: [u64; 4], unit| {
            if level <= unit { 1 } else { counts.into_iter().fold(0, u64::saturating_add) }
        };
        Self {
            population: quarters.iter().map(|it| it.population).fold(0, u128::saturating_add),
            extent: (0..).zip(quarters).filter_map(placed).reduce(Extent::union),
            squares: count(quarters.map(|it| it.squares), ROWS_LEVEL),
            world_tiles: count(quarters.map(|it| it.world_tiles), WORLD_TILE_LEVEL),
        }
    }
}

impl Nodes {
    pub fn summary(&self, Root { node, level }: Root) -> Summary {
        let summary = self.summary_of((node, level), &mut NodeMap::default());
        Summary { extent: summary.extent.map(|it| it.moved([-1 << (level - 1); 2])), ..summary }
    }

    /// Counts a node's cells, which is quicker than summarising it.
    pub fn population(&self, node: NodeId, known: &mut NodeMap<u64>) -> u64 {
        self.fold((node, 0), known, &mut |folded| match folded {
            Folded::Leaf(rows) => rows.iter().map(|row| u64::from(row.count_ones())).sum(),
            Folded::Branch { quarters, .. } => quarters.into_iter().fold(0, u64::saturating_add),
        })
    }

    /// Summarises a node of some level. The extent is relative to its corner.
    pub fn summary_of(&self, node: (NodeId, u32), known: &mut NodeMap<Summary>) -> Summary {
        self.fold(node, known, &mut |folded| match folded {
            Folded::Leaf(rows) => Summary::of_leaf(rows),
            Folded::Branch { level, quarters } => Summary::of_branch(level, quarters),
        })
    }
}
