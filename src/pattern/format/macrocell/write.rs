//! Writes a macrocell file.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use crate::pattern::format::{RuleInWorld, rle};
use crate::pattern::quadtree::{Folded, LEAF_LEVEL, Leaf, NodeMap, Nodes, Quadtree, grouped};
use crate::pattern::{Pattern, PatternFile};
use crate::rule::Rule;

/// The level of the format's own leaves.
const DRAWN_LEVEL: u32 = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum NodeLine {
    Drawn([u8; 8]),
    Branch(u32, [u32; 4]),
}

/// The different lines of a file, each with its number.
#[derive(Default)]
struct NodeLines {
    lines: Vec<NodeLine>,
    numbers: FxHashMap<NodeLine, u32>,
}

impl NodeLines {
    fn number(&mut self, line: NodeLine) -> u32 {
        if matches!(
            line,
            NodeLine::Drawn([0, 0, 0, 0, 0, 0, 0, 0]) | NodeLine::Branch(_, [0, 0, 0, 0])
        ) {
            return 0;
        }
        *self.numbers.entry(line).or_insert_with(|| {
            self.lines.push(line);
            self.lines.len() as u32
        })
    }

    fn add_part_of_leaf(&mut self, leaf: &Leaf, level: u32, [x, y]: [usize; 2]) -> u32 {
        if level == DRAWN_LEVEL {
            return self
                .number(NodeLine::Drawn(std::array::from_fn(|row| (leaf[y + row] >> x) as u8)));
        }
        let half = 1 << (level - 1);
        let quarters = [0, 1, 2, 3].map(|at| {
            self.add_part_of_leaf(leaf, level - 1, [x + at % 2 * half, y + at / 2 * half])
        });
        self.number(NodeLine::Branch(level, quarters))
    }

    fn add_tree(&mut self, tree: &Quadtree) {
        let mut nodes = Nodes::clone(tree.nodes());
        let root = nodes.shifted(tree.root(), false);
        nodes.fold((root.node, root.level), &mut NodeMap::default(), &mut |folded| match folded {
            Folded::Leaf(leaf) => self.add_part_of_leaf(leaf, LEAF_LEVEL, [0; 2]),
            Folded::Branch { level, quarters } => self.number(NodeLine::Branch(level, quarters)),
        });
    }

    /// Adds the cells of a rule with more than two states, one level after another.
    fn add_states(&mut self, pattern: &Pattern) {
        let mut squares = Vec::from_iter(
            pattern.cells().map(|(cell, state)| ([cell.y - 1, cell.x], state.into())),
        );
        for level in 1.. {
            // The root's quarters are the four squares that meet at the origin.
            let is_root =
                level > 1 && squares.iter().flat_map(|it| it.0).all(|at| (-1..=0).contains(&at));
            let parents = grouped(
                squares
                    .into_iter()
                    .map(|(at, number)| (at.map(|it| it + i32::from(is_root)), number)),
            );
            squares = parents
                .into_iter()
                .map(|(at, it)| (at, self.number(NodeLine::Branch(level, it))))
                .collect();
            if is_root {
                break;
            }
        }
    }
}

fn drawing(rows: [u8; 8]) -> String {
    let row = |row: &u8| {
        let cells = (0..8 - row.leading_zeros()).map(|x| if row >> x & 1 == 1 { '*' } else { '.' });
        String::from_iter(cells.chain(['$']))
    };
    rows[..=rows.iter().rposition(|&row| row != 0).unwrap_or(0)].iter().map(row).collect()
}

pub fn write(file: &PatternFile, out: &mut impl Write) -> io::Result<()> {
    let rule = file.rule.unwrap_or(Rule::LIFE);
    writeln!(
        out,
        "[M2] (Vida)\n#R {}\n#G {}",
        RuleInWorld { rule, world: file.world },
        file.generation
    )?;
    rle::write_open_board(file, out)?;
    // In a macrocell file, these letters are not comments.
    for comment in file.comments.lines() {
        let is_reserved = ["#R", "#G", "#F"].iter().any(|it| comment.starts_with(it));
        writeln!(out, "{}{comment}", if is_reserved { "#C " } else { "" })?;
    }
    let mut nodes = NodeLines::default();
    if rule.has_decay() {
        nodes.add_states(&file.pattern)
    } else {
        nodes.add_tree(&file.pattern.to_tree())
    }
    nodes.lines.into_iter().try_for_each(|line| match line {
        NodeLine::Drawn(rows) => writeln!(out, "{}", drawing(rows)),
        NodeLine::Branch(level, [a, b, c, d]) => writeln!(out, "{level} {a} {b} {c} {d}"),
    })
}
