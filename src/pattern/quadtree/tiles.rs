//! Finds a quadtree's cells by their places on the plane.

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::{NodeId, Nodes, Root};

/// The level of a node that is as large as a tile of a world's pool.
pub const WORLD_TILE_LEVEL: u32 = 7;

/// What a node becomes when its rows are shifted, given the node above it or below it.
type Shifted = FxHashMap<[NodeId; 2], NodeId>;

impl Nodes {
    /// Visits each node of `level` that differs between two roots, with its position in units of its size. The cells
    /// must be within the plane.
    pub fn for_each_change(
        &self,
        [old, new]: [Root; 2],
        level: u32,
        visit: &mut impl FnMut(IVec2, NodeId),
    ) {
        // Two roots of different sizes have the same centre, so they are compared quarter by quarter.
        let top = old.level.max(new.level) - 1;
        for at in 0..4 {
            let [old, new] = [old, new].map(|it| (self.quarters(it.node)[at], it.level - 1));
            self.descend([old, new], (3 - at, top, corner_of(at) - 1), level, visit);
        }
    }

    /// Visits each node of `level` that has cells, as [`Self::for_each_change`] does.
    pub fn for_each_square(&self, root: Root, level: u32, visit: &mut impl FnMut(IVec2, NodeId)) {
        self.for_each_change([Root { node: NodeId::EMPTY, ..root }, root], level, visit);
    }

    /// A node that is smaller than `level` lies in the corner `inner` of the square at `position`.
    fn descend(
        &self,
        pair: [(NodeId, u32); 2],
        (inner, level, position): (usize, u32, IVec2),
        lowest: u32,
        visit: &mut impl FnMut(IVec2, NodeId),
    ) {
        if pair[0].0 == pair[1].0 {
            return;
        }
        if level == lowest {
            return visit(position, pair[1].0);
        }
        for at in 0..4 {
            let quarter = |(node, own): (NodeId, u32)| match own == level {
                true => (self.quarters(node)[at], own - 1),
                false => (if at == inner { node } else { NodeId::EMPTY }, own),
            };
            self.descend(
                pair.map(quarter),
                (inner, level - 1, 2 * position + corner_of(at)),
                lowest,
                visit,
            );
        }
    }

    /// Returns the cells moved by one row: down if `is_down`, and otherwise up.
    pub fn shifted(&mut self, root: Root, is_down: bool) -> Root {
        let Root { node, level } = self.expanded(root);
        let column = if is_down { [NodeId::EMPTY, node] } else { [node, NodeId::EMPTY] };
        let node = self.straddling(column, is_down, &mut Shifted::default());
        self.trimmed(Root { node, level })
    }

    /// Returns the node that has one row of the upper node and the rest from the lower, or else the other way round.
    fn straddling(&mut self, column: [NodeId; 2], is_down: bool, known: &mut Shifted) -> NodeId {
        if column == [NodeId::EMPTY; 2] {
            return NodeId::EMPTY;
        }
        if let Some(&node) = known.get(&column) {
            return node;
        }
        let node = if column.iter().any(|it| it.is_leaf()) {
            let rows = column.map(|it| *self.leaf(it));
            let first = if is_down { rows[0].len() - 1 } else { 1 };
            self.add_leaf(&std::array::from_fn(|y| rows.as_flattened()[first + y]))
        } else {
            let quarters = column.map(|it| self.quarters(it));
            let quarters = &quarters.as_flattened()[2 * usize::from(is_down)..];
            let shifted = [0, 1, 2, 3]
                .map(|at| self.straddling([quarters[at], quarters[at + 2]], is_down, known));
            self.add_branch(shifted)
        };
        known.insert(column, node);
        node
    }
}

fn corner_of(quarter: usize) -> IVec2 {
    IVec2::new(quarter as i32 % 2, quarter as i32 / 2)
}
