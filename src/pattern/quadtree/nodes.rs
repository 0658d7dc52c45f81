//! The store of a quadtree's nodes, in which equal squares of cells are one node.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::index::HashIndex;

/// A node of level n is 2ⁿ cells a side. The smallest is a leaf.
pub const LEAF_LEVEL: u32 = 5;
const LEAF_SIDE: usize = 1 << LEAF_LEVEL;

/// The rows of a leaf, each with its leftmost cell in the lowest bit.
pub type Leaf = [u32; LEAF_SIDE];
/// The rows of a node whose quarters are leaves.
pub type Rows = [u64; 2 * LEAF_SIDE];
/// The north-west, north-east, south-west and south-east quarters of a node.
pub type Quarters = [NodeId; 4];

/// The index of a branch, or of a leaf if the top bit is set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct NodeId(u32);

impl NodeId {
    /// The empty square of any level.
    pub const EMPTY: Self = Self(0);
    const NONE: Self = Self(u32::MAX);
    const LEAF_BIT: u32 = 1 << 31;

    pub fn is_leaf(self) -> bool {
        self.0 & Self::LEAF_BIT != 0
    }

    fn index(self) -> usize {
        (self.0 & !Self::LEAF_BIT) as usize
    }
}

/// A node whose centre is the origin of the plane, and outside which there are no cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Root {
    pub node: NodeId,
    pub level: u32,
}

impl Root {
    /// A root's quarters are at least as large as a world's tiles, so that the two are aligned.
    pub const LEAST_LEVEL: u32 = 8;
}

#[derive(Clone)]
struct Branch {
    quarters: Quarters,
    /// A place for HashLife's result. It is stored here so that finding a node brings it into the cache too.
    memo: NodeId,
}

#[derive(Clone)]
pub struct Nodes {
    leaves: Vec<Leaf>,
    branches: Vec<Branch>,
    leaf_index: HashIndex,
    branch_index: HashIndex,
}

/// A value for each node that has been visited.
pub type NodeMap<T> = FxHashMap<NodeId, T>;

impl Default for Nodes {
    fn default() -> Self {
        Self {
            leaves: vec![[0; LEAF_SIDE]],
            branches: vec![Branch { quarters: [NodeId::EMPTY; 4], memo: NodeId::EMPTY }],
            leaf_index: HashIndex::default(),
            branch_index: HashIndex::default(),
        }
    }
}

fn hash_of(quarters: Quarters) -> u64 {
    FxBuildHasher.hash_one(bytemuck::cast::<_, u128>(quarters.map(|it| it.0)))
}

impl Nodes {
    pub fn bytes(&self) -> u64 {
        let tables = self.leaf_index.bytes() + self.branch_index.bytes();
        (size_of_val(&self.leaves[..]) + size_of_val(&self.branches[..]) + tables) as u64
    }

    pub fn add_leaf(&mut self, leaf: &Leaf) -> NodeId {
        if *leaf == [0; LEAF_SIDE] {
            return NodeId::EMPTY;
        }
        let (hash, new) = (FxBuildHasher.hash_one(leaf), self.leaves.len());
        let index = self.leaf_index.find_or_insert(hash, new, |it| self.leaves[it] == *leaf);
        if index == new {
            self.leaves.push(*leaf);
            self.leaf_index.grow_for(&self.leaves, |it| FxBuildHasher.hash_one(it));
        }
        NodeId(index as u32 | NodeId::LEAF_BIT)
    }

    pub fn add_branch(&mut self, quarters: Quarters) -> NodeId {
        self.add_hashed_branch(quarters, hash_of(quarters))
    }

    /// Adds several branches, and waits for memory only once for all of them.
    #[inline(always)]
    pub fn add_branches<const N: usize>(&mut self, all: [Quarters; N]) -> [NodeId; N] {
        let hashes = all.map(hash_of);
        let guesses = hashes.map(|hash| self.branch_index.guess(hash));
        let guessed = guesses.map(|index| self.branches[index].quarters);
        std::array::from_fn(|at| match guessed[at] == all[at] {
            true => NodeId(guesses[at] as u32),
            false => self.add_hashed_branch(all[at], hashes[at]),
        })
    }

    fn add_hashed_branch(&mut self, quarters: Quarters, hash: u64) -> NodeId {
        if quarters == [NodeId::EMPTY; 4] {
            return NodeId::EMPTY;
        }
        let new = self.branches.len();
        let index = self
            .branch_index
            .find_or_insert(hash, new, |it| self.branches[it].quarters == quarters);
        if index == new {
            self.branches.push(Branch { quarters, memo: NodeId::NONE });
            self.branch_index.grow_for(&self.branches, |it| hash_of(it.quarters));
        }
        NodeId(index as u32)
    }

    pub fn add_rows(&mut self, rows: &Rows) -> NodeId {
        let leaves = [0, 1, 2, 3]
            .map(|at| self.add_leaf(&leaf_in(rows, at % 2 * LEAF_SIDE, at / 2 * LEAF_SIDE)));
        self.add_branch(leaves)
    }

    /// Adds the leaf that lies in the middle of `rows`.
    pub fn add_centre_of_rows(&mut self, rows: &Rows) -> NodeId {
        self.add_leaf(&leaf_in(rows, LEAF_SIDE / 2, LEAF_SIDE / 2))
    }

    /// Adds the node that lies in the middle of four others, and is as large as each of them.
    pub fn add_centre_of(&mut self, quarters: Quarters) -> NodeId {
        if quarters.iter().any(|it| it.is_leaf()) {
            return self.add_centre_of_rows(&self.rows(quarters));
        }
        self.add_branch([0, 1, 2, 3].map(|at| self.quarters(quarters[at])[3 - at]))
    }

    pub fn leaf(&self, id: NodeId) -> &Leaf {
        &self.leaves[id.index()]
    }

    pub fn quarters(&self, id: NodeId) -> Quarters {
        self.branches[id.index()].quarters
    }

    /// Joins the rows of four leaves.
    pub fn rows(&self, leaves: Quarters) -> Rows {
        let mut rows = [0; 2 * LEAF_SIDE];
        for (half, pair) in rows.chunks_exact_mut(LEAF_SIDE).zip(leaves.chunks_exact(2)) {
            for ((row, &west), &east) in
                half.iter_mut().zip(self.leaf(pair[0])).zip(self.leaf(pair[1]))
            {
                *row = u64::from(west) | u64::from(east) << LEAF_SIDE;
            }
        }
        rows
    }

    pub fn memo(&self, branch: NodeId) -> Option<NodeId> {
        Some(self.branches[branch.index()].memo).filter(|&memo| memo != NodeId::NONE)
    }

    pub fn set_memo(&mut self, branch: NodeId, memo: NodeId) {
        self.branches[branch.index()].memo = memo;
    }

    /// Returns the same cells in a root of twice the side.
    pub fn expanded(&mut self, Root { node, level }: Root) -> Root {
        let quarters = self.quarters(node);
        let padded = [0, 1, 2, 3].map(|at| {
            let mut inner = [NodeId::EMPTY; 4];
            inner[3 - at] = quarters[at];
            self.add_branch(inner)
        });
        Root { node: self.add_branch(padded), level: level + 1 }
    }

    /// Returns the same cells in the smallest root that holds them. Equal cells then have equal roots.
    pub fn trimmed(&mut self, mut root: Root) -> Root {
        while root.level < Root::LEAST_LEVEL {
            root = self.expanded(root);
        }
        while root.level > Root::LEAST_LEVEL {
            let centre =
                Root { node: self.add_centre_of(self.quarters(root.node)), level: root.level - 1 };
            if self.expanded(centre) != root {
                break;
            }
            root = centre;
        }
        root
    }

    /// Computes a value for a node from those of its quarters, once for each different node. An empty node has the
    /// default value.
    pub fn fold<T: Copy + Default>(
        &self,
        (node, level): (NodeId, u32),
        known: &mut NodeMap<T>,
        combine: &mut impl FnMut(Folded<T>) -> T,
    ) -> T {
        if node == NodeId::EMPTY {
            return T::default();
        }
        if let Some(&value) = known.get(&node) {
            return value;
        }
        let value = if node.is_leaf() {
            combine(Folded::Leaf(self.leaf(node)))
        } else {
            let quarters = self
                .quarters(node)
                .map(|it| self.fold((it, level.saturating_sub(1)), known, combine));
            combine(Folded::Branch { level, quarters })
        };
        known.insert(node, value);
        value
    }

    /// Adds a node of another store to this one. `copies` maps the ids there to the ids here.
    pub fn copy(&mut self, source: &Self, node: NodeId, copies: &mut NodeMap<NodeId>) -> NodeId {
        source.fold((node, 0), copies, &mut |folded| match folded {
            Folded::Leaf(leaf) => self.add_leaf(leaf),
            Folded::Branch { quarters, .. } => self.add_branch(quarters),
        })
    }
}

/// What [`Nodes::fold`] knows about a node.
pub enum Folded<'a, T> {
    Leaf(&'a Leaf),
    Branch { level: u32, quarters: [T; 4] },
}

fn leaf_in(rows: &Rows, left: usize, top: usize) -> Leaf {
    std::array::from_fn(|y| (rows[top + y] >> left) as u32)
}
