//! Golly's macrocell format: a quadtree in which equal squares are written once.
//!
//! Each line is a node, numbered from 1, and the last is the root. A leaf draws 8×8 cells. Any other
//! gives its level and the numbers of its four quarters, with 0 for an empty one; at level 1 those
//! are states. A few lines can describe more cells than any memory holds, so each node's extent and
//! weight are worked out as it is read, before anything is drawn.

use glam::{I64Vec3, IVec3, UVec3};

use super::header::{Header, strip_prefix, value};
use super::text::{self, Line};
use super::{Canvas, Problem, ReadError};
use crate::pattern::{PatternFile, State, max_side};
use crate::rule::Dimensions;

/// The level of a pattern's tiles, and the highest whose coordinates fit.
const TILE_LEVEL: u32 = 6;
const TOP_LEVEL: u32 = 120;

type Place = [i128; 2];

enum Contents {
    Leaf([u8; 8]),
    States([State; 4]),
    Quarters([usize; 4]),
}

struct Node {
    level: u32,
    contents: Contents,
    /// Its first and last cell that is not dead, from its own corner.
    extent: Option<[Place; 2]>,
    /// How many tiles it takes.
    tiles: u64,
}

pub fn is_signature(line: Line) -> bool {
    strip_prefix(line.text, "[M2]").is_some()
}

/// The corner of one quarter of a node at that level and place.
fn quarter(level: u32, [x, y]: Place, index: usize) -> Place {
    [x + ((index as i128 % 2) << (level - 1)), y + ((index as i128 / 2) << (level - 1))]
}

fn around(places: impl Iterator<Item = Place>) -> Option<[Place; 2]> {
    let widen = |[low, high]: [Place; 2], [at, _]: [Place; 2]| {
        [[0, 1].map(|i| low[i].min(at[i])), [0, 1].map(|i| high[i].max(at[i]))]
    };
    places.map(|place| [place; 2]).reduce(widen)
}

fn leaf(line: &str) -> Result<Node, Problem> {
    let (mut rows, mut x, mut y) = ([0u8; 8], 0, 0);
    for c in line.chars().filter(|c| !c.is_whitespace()) {
        match c {
            '$' => (x, y) = (0, y + 1),
            '.' => x += 1,
            '*' if x < 8 && y < 8 => (rows[y], x) = (rows[y] | 1 << x, x + 1),
            '*' => return Err(Problem::Node("a leaf is 8×8 cells")),
            _ => return Err(Problem::Unexpected(c)),
        }
    }
    let alive = (0..64).filter(|at| rows[at / 8] >> (at % 8) & 1 == 1);
    let extent = around(alive.map(|at| [at as i128 % 8, at as i128 / 8]));
    Ok(Node { level: 3, contents: Contents::Leaf(rows), extent, tiles: 1 })
}

fn branch(line: &str, nodes: &[Node], header: &Header) -> Result<Node, Problem> {
    let numbers: Vec<u32> = line.split_whitespace().take(6).map(value).collect::<Result<_, _>>()?;
    let [level, a, b, c, d] = numbers[..] else {
        return Err(Problem::Node("expected a level and four quarters"));
    };
    if level > TOP_LEVEL {
        return Err(Problem::TooWide(max_side(Dimensions::Two)));
    }
    if level == 1 {
        let states = [header.state(a)?, header.state(b)?, header.state(c)?, header.state(d)?];
        let extent = around((0..4).filter(|&i| states[i] != 0).map(|i| quarter(1, [0; 2], i)));
        return Ok(Node { level, contents: Contents::States(states), extent, tiles: 1 });
    }
    let numbers = [a, b, c, d].map(|number| number as usize);
    let fits = |&number: &usize| {
        nodes.get(number).is_some_and(|node| number == 0 || node.level + 1 == level)
    };
    if level == 0 || !numbers.iter().all(fits) {
        return Err(Problem::Node("each quarter must be an earlier node, one level down"));
    }
    let filled = || (0..4).filter_map(|i| Some((i, &nodes[numbers[i]], nodes[numbers[i]].extent?)));
    let extent = around(filled().flat_map(|(i, _, ends)| ends.map(|end| quarter(level, end, i))));
    let tiles = filled().fold(0u64, |tiles, (_, node, _)| tiles.saturating_add(node.tiles));
    let tiles = if level <= TILE_LEVEL { 1 } else { tiles };
    Ok(Node { level, contents: Contents::Quarters(numbers), extent, tiles })
}

pub fn read(text: &str, mut canvas: Canvas) -> Result<PatternFile, ReadError> {
    let mut header = Header::default();
    let empty = Node { level: 0, contents: Contents::States([0; 4]), extent: None, tiles: 0 };
    let mut nodes = vec![empty];
    for line in text::lines(text).skip_while(|&line| !is_signature(line)).skip(1) {
        let at_line = |problem: Problem| problem.at(line.number);
        if let Some(generation) = strip_prefix(line.text, "#G ") {
            header.generation = value(generation).map_err(at_line)?;
        } else if line.text.starts_with("#FRAME") {
            return Err(Problem::OtherFormat("a Golly timeline", "save one frame of it").into());
        } else if line.text.starts_with(['.', '*', '$']) {
            nodes.push(leaf(line.text).map_err(at_line)?);
        } else if line.text.starts_with(|c: char| c.is_ascii_digit()) {
            nodes.push(branch(line.text, &nodes, &header).map_err(at_line)?);
        } else if nodes.len() > 1 && strip_prefix(line.text, "#R ").is_some() {
            return Err(at_line(Problem::Node("the rule must come before the nodes")));
        } else if nodes.len() == 1 || strip_prefix(line.text, "#R").is_none() {
            header.read_remark(line.text).map_err(at_line)?;
        }
    }

    let root = &nodes[nodes.len() - 1];
    if let Some([first, last]) = root.extent {
        let most = max_side(Dimensions::Two);
        if (0..2).any(|axis| last[axis] - first[axis] >= most.into()) {
            return Err(Problem::TooWide(most).into());
        }
        canvas.check_tiles(root.tiles)?;
        let origin = first.map(|at| at >> TILE_LEVEL << TILE_LEVEL);
        draw(&nodes, root, origin.map(|at| -at), &mut canvas)?;
        // Golly puts the corner of the root's last quarter at (0, 1).
        let half = 1i128 << (root.level - 1);
        let [x, y] = [origin[0] - half, origin[1] - half + 1]
            .map(|at| at.clamp(i64::MIN.into(), i64::MAX.into()) as i64);
        header.position = Some(I64Vec3::new(x, y, 0));
        header.size = UVec3::ZERO;
    }
    Ok(header.finish_flat(canvas.finish())?)
}

fn draw(nodes: &[Node], node: &Node, corner: Place, canvas: &mut Canvas) -> Result<(), Problem> {
    let cell = |[x, y]: Place| IVec3::new(x as i32, y as i32, 0);
    match node.contents {
        _ if node.extent.is_none() => Ok(()),
        Contents::Leaf(rows) => (0..)
            .zip(rows)
            .filter(|&(_, row)| row != 0)
            .try_for_each(|(y, row)| canvas.add_cells(cell(corner) + IVec3::Y * y, row.into(), 1)),
        Contents::States(states) => {
            (0..4).try_for_each(|i| canvas.add_run(cell(quarter(1, corner, i)), 1, states[i]))
        }
        Contents::Quarters(numbers) => (0..4).try_for_each(|i| {
            draw(nodes, &nodes[numbers[i]], quarter(node.level, corner, i), canvas)
        }),
    }
}
