//! Writes a macrocell file, one level of the quadtree after another.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::io::{self, Write};

use glam::IVec3;
use rustc_hash::FxHashMap;

use crate::pattern::format::{RuleInWorld, rle};
use crate::pattern::{Pattern, PatternFile};
use crate::rule::Rule;

/// Something for each square of one level that has cells. A key is the square's row and column.
type Squares<T> = BTreeMap<[i32; 2], T>;

struct NodeWriter<'a, Out> {
    out: &'a mut Out,
    written: u32,
}

impl<Out: Write> NodeWriter<'_, Out> {
    /// Writes a line for each different square, and returns each square's node number.
    fn write_level<T: Copy + Eq + Hash>(
        &mut self,
        squares: Squares<T>,
        line_of: impl Fn(T) -> String,
    ) -> io::Result<Squares<u32>> {
        let mut numbers = FxHashMap::default();
        let numbered = |(place, contents)| {
            let number = *numbers.entry(contents).or_insert(self.written + 1);
            if number > self.written {
                self.written = number;
                writeln!(self.out, "{}", line_of(contents))?;
            }
            Ok((place, number))
        };
        squares.into_iter().map(numbered).collect()
    }

    fn write_branches(
        &mut self,
        level: u32,
        squares: Squares<[u32; 4]>,
    ) -> io::Result<Squares<u32>> {
        self.write_level(squares, |[a, b, c, d]| format!("{level} {a} {b} {c} {d}"))
    }
}

/// Groups squares into the quarters of squares twice their size.
fn grouped(squares: impl IntoIterator<Item = ([i32; 2], u32)>) -> Squares<[u32; 4]> {
    let mut parents = Squares::<[u32; 4]>::new();
    for ([y, x], number) in squares {
        parents.entry([y >> 1, x >> 1]).or_default()[(2 * (y & 1) + (x & 1)) as usize] = number;
    }
    parents
}

fn leaves(pattern: &Pattern) -> Squares<[u8; 8]> {
    let mut leaves = Squares::<[u8; 8]>::new();
    for (IVec3 { x, y, .. }, _, bits) in pattern.set_words() {
        for (column, row) in (x >> 3..).zip(bits.to_le_bytes()).filter(|it| it.1 != 0) {
            leaves.entry([(y - 1) >> 3, column]).or_default()[(y - 1) as usize & 7] = row;
        }
    }
    leaves
}

fn leaf_line(rows: [u8; 8]) -> String {
    let row = |row: &u8| {
        let cells = (0..8 - row.leading_zeros()).map(|x| if row >> x & 1 == 1 { '*' } else { '.' });
        String::from_iter(cells.chain(['$']))
    };
    rows[..=rows.iter().rposition(|&row| row != 0).unwrap_or(0)].iter().map(row).collect()
}

pub fn write(file: &PatternFile, out: &mut impl Write) -> io::Result<()> {
    let (rule, pattern) = (file.rule.unwrap_or(Rule::LIFE), &file.pattern);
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

    let mut nodes = NodeWriter { out, written: 0 };
    let (mut level, mut squares) = if rule.states() == 2 {
        (3, nodes.write_level(leaves(pattern), leaf_line)?)
    } else {
        let cells = pattern.cells().map(|(cell, state)| ([cell.y - 1, cell.x], state.into()));
        (1, nodes.write_branches(1, grouped(cells))?)
    };
    // The root's quarters are the four squares that meet at the origin.
    while squares.keys().flatten().any(|at| !(-1..=0).contains(at)) {
        level += 1;
        squares = nodes.write_branches(level, grouped(squares))?;
    }
    let quarters = squares.into_iter().map(|([y, x], number)| ([y + 1, x + 1], number));
    nodes.write_branches(level + 1, grouped(quarters)).map(drop)
}
