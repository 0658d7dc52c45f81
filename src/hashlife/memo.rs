//! Gosper's recursion, with the results that it remembers.
//!
//! The *future* of a node is its central half, up to a quarter of its side in generations later. Nothing outside the node
//! can affect that. A node's sixteen grandchildren make nine overlapping squares, whose futures make four more squares,
//! whose futures are the quarters of the node's own:
//!
//! ```text
//!   ┌─┬─┬─┬─┐
//!   ├─┼─┼─┼─┤     ┌─┬─┬─┐     ┌─┬─┐
//!   ├─┼─┼─┼─┤ ──▶ ├─┼─┼─┤ ──▶ ├─┼─┤
//!   ├─┼─┼─┼─┤     ├─┼─┼─┤     └─┴─┘
//!   └─┴─┴─┴─┘     └─┴─┴─┘
//! ```
//!
//! The first stage takes either the most generations that it can or none, and the second takes the rest. So one
//! recursion makes any number of generations, and only the last of its results in time are *partial*.

use rustc_hash::FxHashMap;

use crate::pattern::quadtree::{LEAF_LEVEL, NodeId, NodeMap, Nodes, Root};
use crate::rule::SquareStepper;

/// The number of new results between two questions whether to pause.
const RESULTS_BETWEEN_CHECKS: u32 = 256;

/// A partial result's node and generations. The generations are 0 for one that starts in an odd generation.
type PartialKey = (NodeId, [u32; 2]);

pub struct Memo {
    pub nodes: Nodes,
    stepper: SquareStepper,
    partial_results: FxHashMap<PartialKey, NodeId>,
    /// The nodes whose futures a paused recursion has used so far. A collection keeps those, so it undoes no progress.
    pinned: Vec<NodeId>,
    until_check: u32,
    /// Whether the background is that of an odd generation. This is set only for one generation under a strobing rule.
    is_odd: bool,
}

/// Decides from the bytes in use whether to pause.
pub type ShouldPause<'a> = &'a dyn Fn(u64) -> bool;

impl Memo {
    pub fn new(stepper: SquareStepper) -> Self {
        Self {
            nodes: Nodes::default(),
            stepper,
            partial_results: FxHashMap::default(),
            pinned: Vec::new(),
            until_check: RESULTS_BETWEEN_CHECKS,
            is_odd: false,
        }
    }

    pub fn bytes(&self) -> u64 {
        self.nodes.bytes()
            + (self.partial_results.capacity() * size_of::<(PartialKey, NodeId)>()) as u64
    }

    /// Returns `root`, which is at generation `now`, some `generations` later. After a pause it returns `None`, and
    /// the same call goes on from where that was.
    pub fn advance(
        &mut self,
        mut root: Root,
        now: u64,
        mut generations: u64,
        pause: ShouldPause,
    ) -> Option<Root> {
        self.pinned.clear();
        // Every result but the last takes an even time, so all start with the same background.
        if self.stepper.strobes() && now % 2 == 1 && generations > 0 {
            self.is_odd = true;
            let next = self.advance_root(root, 1, pause);
            self.is_odd = false;
            (root, generations) = (next?, generations - 1);
        }
        self.advance_root(root, generations, pause)
    }

    fn advance_root(
        &mut self,
        mut root: Root,
        generations: u64,
        pause: ShouldPause,
    ) -> Option<Root> {
        if generations == 0 {
            return Some(root);
        }
        // The cells must stay within the central half, so they begin within the central quarter.
        let level = 2 + root.level.max(generations.ilog2() + 2);
        while root.level < level {
            root = self.nodes.expanded(root);
        }
        let [node] = self.futures([root.node], level, generations, pause)?;
        Some(self.nodes.trimmed(Root { node, level: level - 1 }))
    }

    #[inline(always)]
    fn futures<const N: usize>(
        &mut self,
        mut nodes: [NodeId; N],
        level: u32,
        generations: u64,
        pause: ShouldPause,
    ) -> Option<[NodeId; N]> {
        self.pinned.extend(nodes);
        let is_partial = Some(generations) != 1u64.checked_shl(level - 2);
        for node in &mut nodes {
            *node = match self.nodes.memo(*node) {
                _ if is_partial => self.partial_future(*node, level, generations, pause)?,
                Some(known) => known,
                None => {
                    let result = self.compute(*node, level, generations, pause)?;
                    self.nodes.set_memo(*node, result);
                    result
                }
            };
        }
        Some(nodes)
    }

    fn partial_future(
        &mut self,
        node: NodeId,
        level: u32,
        generations: u64,
        pause: ShouldPause,
    ) -> Option<NodeId> {
        if node == NodeId::EMPTY {
            return Some(node);
        }
        let key = (node, bytemuck::cast(if self.is_odd { 0 } else { generations }));
        if let Some(&known) = self.partial_results.get(&key) {
            return Some(known);
        }
        let result = self.compute(node, level, generations, pause)?;
        self.partial_results.insert(key, result);
        Some(result)
    }

    fn compute(
        &mut self,
        node: NodeId,
        level: u32,
        generations: u64,
        pause: ShouldPause,
    ) -> Option<NodeId> {
        self.until_check -= 1;
        if self.until_check == 0 {
            self.until_check = RESULTS_BETWEEN_CHECKS;
            if pause(self.bytes()) {
                return None;
            }
        }
        let quarters = self.nodes.quarters(node);
        if level == LEAF_LEVEL + 1 {
            let mut rows = self.nodes.rows(quarters);
            self.stepper.step(&mut rows, generations as u32, self.is_odd);
            return Some(self.nodes.add_centre_of_rows(&rows));
        }
        let [[a, b, e, f], [c, d, g, h], [i, j, m, n], [k, l, o, p]] =
            quarters.map(|it| self.nodes.quarters(it));
        let first_stage =
            1u64.checked_shl(level - 3).filter(|&most| generations > most).unwrap_or(0);
        let (pinned_before, [north_west, north_east, south_west, south_east]) =
            (self.pinned.len(), quarters);
        let [a, b, c, d, e, f, g, h, i] = if first_stage == 0 {
            let nine = [
                [a, b, e, f],
                [b, c, f, g],
                [c, d, g, h],
                [e, f, i, j],
                [f, g, j, k],
                [g, h, k, l],
                [i, j, m, n],
                [j, k, n, o],
                [k, l, o, p],
            ];
            nine.map(|square| self.nodes.add_centre_of(square))
        } else {
            let [north, west, centre, east, south] = self.nodes.add_branches([
                [b, c, f, g],
                [e, f, i, j],
                [f, g, j, k],
                [g, h, k, l],
                [j, k, n, o],
            ]);
            let nine =
                [north_west, north, north_east, west, centre, east, south_west, south, south_east];
            self.futures(nine, level - 1, first_stage, pause)?
        };
        let four =
            self.nodes.add_branches([[a, b, d, e], [b, c, e, f], [d, e, g, h], [e, f, h, i]]);
        let four = self.futures(four, level - 1, generations - first_stage, pause)?;
        self.pinned.truncate(pinned_before);
        Some(self.nodes.add_branch(four))
    }

    /// Frees every node but those of `roots` and of a paused recursion, and gives `roots` their new ids.
    pub fn collect_garbage<'a>(&mut self, roots: impl Iterator<Item = &'a mut Root>) {
        let (old, mut copies) = (std::mem::take(&mut self.nodes), NodeMap::default());
        let mut keep = |nodes: &mut Nodes, node| nodes.copy(&old, node, &mut copies);
        roots.for_each(|root| root.node = keep(&mut self.nodes, root.node));
        let pinned =
            NodeMap::from_iter(self.pinned.iter().map(|&node| (node, keep(&mut self.nodes, node))));
        self.pinned = pinned.values().copied().collect();
        for (&node, &copy) in &pinned {
            if let Some(memo) = old.memo(node) {
                let memo = keep(&mut self.nodes, memo);
                self.nodes.set_memo(copy, memo);
            }
        }
        for ((node, generations), result) in std::mem::take(&mut self.partial_results) {
            if let Some(&copy) = pinned.get(&node) {
                self.partial_results.insert((copy, generations), keep(&mut self.nodes, result));
            }
        }
    }
}
