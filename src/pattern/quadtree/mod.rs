//! Two-state cells as a quadtree in which equal squares are stored once. A macrocell file holds one, and HashLife steps one.

mod index;
mod measuring;
mod nodes;
mod tiles;

use std::collections::BTreeMap;

use glam::IVec2;
pub use measuring::{Extent, Summary};
pub use nodes::{Folded, LEAF_LEVEL, Leaf, NodeId, NodeMap, Nodes, Root, Rows};
pub use tiles::WORLD_TILE_LEVEL;

/// The level of a node whose cells are [`Rows`].
pub const ROWS_LEVEL: u32 = LEAF_LEVEL + 1;

/// A quadtree that does not change, with a store of its own.
pub struct Quadtree {
    nodes: Nodes,
    root: Root,
    pub summary: Summary,
}

impl Quadtree {
    pub fn new(mut nodes: Nodes, root: Root) -> Self {
        let root = nodes.trimmed(root);
        Self { summary: nodes.summary(root), nodes, root }
    }

    /// Copies one root's nodes out of a store.
    pub fn extract(source: &Nodes, root: Root) -> Self {
        let mut nodes = Nodes::default();
        let node = nodes.copy(source, root.node, &mut NodeMap::default());
        Self::new(nodes, Root { node, ..root })
    }

    /// Builds a tree from squares of 64×64 cells. Their positions are in units of that size.
    pub fn of_squares<'a>(squares: impl Iterator<Item = (IVec2, &'a Rows)>) -> Self {
        let (mut nodes, mut level) = (Nodes::default(), ROWS_LEVEL);
        let mut placed =
            Vec::from_iter(squares.map(|(at, rows)| ([at.y, at.x], nodes.add_rows(rows))));
        // The root's quarters are the four squares that meet at the origin.
        while placed.iter().flat_map(|it| it.0).any(|at| !(-1..=0).contains(&at)) {
            let parents = grouped(placed).into_iter();
            placed = parents.map(|(at, quarters)| (at, nodes.add_branch(quarters))).collect();
            level += 1;
        }
        let root = grouped(placed.into_iter().map(|([y, x], node)| ([y + 1, x + 1], node)));
        let node = nodes.add_branch(root.into_values().next().unwrap_or_default());
        Self::new(nodes, Root { node, level: level + 1 })
    }

    pub fn nodes(&self) -> &Nodes {
        &self.nodes
    }

    pub fn root(&self) -> Root {
        self.root
    }

    /// Adds this tree to another store, and returns its root there.
    pub fn copy_into(&self, nodes: &mut Nodes) -> Root {
        Root { node: nodes.copy(&self.nodes, self.root.node, &mut NodeMap::default()), ..self.root }
    }

    /// Whether the tree is far smaller than its tiles would be.
    pub fn is_repetitive(&self) -> bool {
        self.summary.squares / 4 > self.nodes.bytes() / size_of::<Rows>() as u64
    }
}

impl PartialEq for Quadtree {
    fn eq(&self, other: &Self) -> bool {
        let mut both = Nodes::default();
        self.summary == other.summary && self.copy_into(&mut both) == other.copy_into(&mut both)
    }
}

/// Groups squares into the quarters of squares twice their size. A position is a row and a column.
pub fn grouped<T: Copy + Default>(
    squares: impl IntoIterator<Item = ([i32; 2], T)>,
) -> BTreeMap<[i32; 2], [T; 4]> {
    let mut parents = BTreeMap::<_, [T; 4]>::new();
    for ([y, x], square) in squares {
        parents.entry([y >> 1, x >> 1]).or_default()[(2 * (y & 1) + (x & 1)) as usize] = square;
    }
    parents
}
