//! Reads a macrocell file. A few lines can describe more cells than any memory holds, so each node's extent and tile
//! count are computed as it is read, before anything is drawn.

use glam::{I64Vec3, IVec3, UVec3};

use crate::pattern::format::header::States;
use crate::pattern::format::text::{self, Line, strip_prefix, value};
use crate::pattern::format::unread::SEVERAL_PATTERNS;
use crate::pattern::format::{Canvas, Header, Problem, ReadError, Stream};
use crate::pattern::quadtree::{
    Extent, LEAF_LEVEL, Leaf, NodeId, Nodes, Quadtree, Root, WORLD_TILE_LEVEL,
};
use crate::pattern::{PatternFile, Region, State, max_span};
use crate::rule::Dimensions;
use crate::words::message;

/// The highest level whose coordinates fit a `Position`.
const TOP_LEVEL: u32 = 120;
/// The memory that nodes may take per byte of their text. Even Golly's shortest lines stay within this ratio.
const BYTES_PER_BYTE: u64 = 16;

type Position = [i128; 2];

enum NodeCells {
    Leaf([u8; 8]),
    States([State; 4]),
    Quarters([usize; 4]),
}

struct Node {
    level: u32,
    contents: NodeCells,
    /// The inclusive bounding box of the cells that are not dead, relative to the node's corner.
    extent: Option<Extent>,
    /// The number of tiles that the node's cells take.
    tiles: u64,
}

pub fn is_signature(line: Line) -> bool {
    strip_prefix(line.text, "[M2]").is_some()
}

/// Returns the corner of quarter `index` of the node with this level and corner.
fn quarter(level: u32, [x, y]: Position, index: usize) -> Position {
    [x + ((index as i128 % 2) << (level - 1)), y + ((index as i128 / 2) << (level - 1))]
}

fn bounds(places: impl Iterator<Item = Position>) -> Option<Extent> {
    places.map(|place| Extent([place; 2])).reduce(Extent::union)
}

fn leaf(line: &str) -> Result<Node, Problem> {
    let (mut rows, mut x, mut y) = ([0u8; 8], 0, 0);
    for c in line.chars().filter(|c| !c.is_whitespace()) {
        match c {
            '$' => (x, y) = (0, y + 1),
            '.' => x += 1,
            '*' if x < 8 && y < 8 => (rows[y], x) = (rows[y] | 1 << x, x + 1),
            '*' => return Err(Problem::Node(message!("node-leaf"))),
            _ => return Err(Problem::Unexpected(c)),
        }
    }
    let alive = (0..64).filter(|at| rows[at / 8] >> (at % 8) & 1 == 1);
    let extent = bounds(alive.map(|at| [at as i128 % 8, at as i128 / 8]));
    Ok(Node { level: 3, contents: NodeCells::Leaf(rows), extent, tiles: 1 })
}

fn branch(line: &str, nodes: &[Node], states: States) -> Result<Node, Problem> {
    let numbers: Vec<u32> = line.split_whitespace().take(6).map(value).collect::<Result<_, _>>()?;
    let [level, a, b, c, d] = numbers[..] else {
        return Err(Problem::Node(message!("node-parts")));
    };
    if level > TOP_LEVEL {
        return Err(Problem::TooWide(max_span(Dimensions::Two)));
    }
    if level == 1 {
        let [a, b, c, d] = [a, b, c, d].map(|number| states.of_number(number));
        let states = [a?, b?, c?, d?];
        let extent = bounds((0..4).filter(|&i| states[i] != 0).map(|i| quarter(1, [0; 2], i)));
        return Ok(Node { level, contents: NodeCells::States(states), extent, tiles: 1 });
    }
    let numbers = [a, b, c, d].map(|number| number as usize);
    let fits = |&number: &usize| {
        nodes.get(number).is_some_and(|node| number == 0 || node.level + 1 == level)
    };
    if level == 0 || !numbers.iter().all(fits) {
        return Err(Problem::Node(message!("node-quarters")));
    }
    let filled = || (0..4).filter_map(|i| Some((i, &nodes[numbers[i]], nodes[numbers[i]].extent?)));
    let extent = bounds(filled().flat_map(|(i, _, ends)| ends.0.map(|end| quarter(level, end, i))));
    let tiles = filled().fold(0u64, |tiles, (_, node, _)| tiles.saturating_add(node.tiles));
    let tiles = if level <= WORLD_TILE_LEVEL { 1 } else { tiles };
    Ok(Node { level, contents: NodeCells::Quarters(numbers), extent, tiles })
}

pub fn read(
    text: &str,
    rest: Stream,
    mut header: Header,
    mut canvas: Canvas,
) -> Result<PatternFile, ReadError> {
    let empty = Node { level: 0, contents: NodeCells::States([0; 4]), extent: None, tiles: 0 };
    let (mut nodes, mut length, mut states, mut signatures) = (vec![empty], 0, None, 0);
    let read_line = |line: Line| {
        signatures += u32::from(is_signature(line));
        if signatures == 0 {
            header.unread.add(line);
        } else if signatures > 1 || is_signature(line) {
            header.has_signature = true;
        } else if line.text.starts_with(|c: char| ".*$".contains(c) || c.is_ascii_digit()) {
            let node = match line.text.as_bytes()[0] {
                b'0'..=b'9' => {
                    branch(line.text, &nodes, *states.get_or_insert_with(|| header.states()))?
                }
                _ => leaf(line.text)?,
            };
            let has_cells = node.extent.is_some();
            nodes.push(node);
            length += line.text.len() as u64;
            let excess =
                (size_of_val(&nodes[..]) as u64).saturating_sub(2 * canvas.limits.allowance);
            if excess > 0 && excess > (BYTES_PER_BYTE * length).min((canvas.limits.budget)()) {
                return Err(Problem::ManyNodes);
            }
            return Ok(has_cells);
        } else {
            read_comment(line, &mut header, nodes.len() > 1)?;
        }
        Ok(false)
    };
    rest.read_lines(text, text::lines(text), read_line)?;
    if signatures > 1 {
        header.notices.push(SEVERAL_PATTERNS);
    }

    let root = &nodes[nodes.len() - 1];
    let Some(extent) = root.extent else { return Ok(header.finish_2d(canvas.finish())?) };
    // Golly puts the corner of the root's last quarter at (0, 1).
    let half = 1i128 << (root.level - 1);
    let placed = extent.moved([-half, 1 - half]);
    let has_states = nodes[1..].iter().any(|it| matches!(it.contents, NodeCells::States(_)));
    let is_unlimited = canvas.limits.is_for_hashlife && header.is_two_state_plane() && !has_states;
    if !is_unlimited {
        let most = max_span(Dimensions::Two);
        if extent.size().iter().any(|&side| side > most.into()) {
            return Err(Problem::TooWide(most).into());
        }
        let [width, height] = extent.size().map(|side| side as u32);
        canvas.check(UVec3::new(width, height, 1), root.tiles.saturating_mul(4))?;
    }
    if !has_states
        && root.level > LEAF_LEVEL + 1
        && (is_unlimited || placed.is_within(Region::overshot_plane()))
    {
        header.position = Some(I64Vec3::ZERO);
        return Ok(header.finish_2d(quadtree(&nodes).into())?);
    }
    let origin = extent.0[0].map(|at| at >> WORLD_TILE_LEVEL << WORLD_TILE_LEVEL);
    draw(&nodes, root, origin.map(|at| -at), &mut canvas)?;
    let [x, y] = [origin[0] - half, origin[1] - half + 1]
        .map(|at| at.clamp(i64::MIN.into(), i64::MAX.into()) as i64);
    header.position = Some(I64Vec3::new(x, y, 0));
    Ok(header.finish_2d(canvas.finish())?)
}

/// Converts the nodes of a two-state file. The last is the root.
fn quadtree(nodes: &[Node]) -> Quadtree {
    let (mut store, mut ids) = (Nodes::default(), Vec::<NodeId>::new());
    for node in nodes {
        ids.push(match node.contents {
            NodeCells::Quarters(numbers) if node.level > LEAF_LEVEL => {
                store.add_branch(numbers.map(|it| ids[it]))
            }
            _ if node.level == LEAF_LEVEL => {
                let mut leaf = Leaf::default();
                fill_leaf(nodes, node, [0; 2], &mut leaf);
                store.add_leaf(&leaf)
            }
            _ => NodeId::EMPTY,
        });
    }
    let root =
        store.shifted(Root { node: ids[ids.len() - 1], level: nodes[ids.len() - 1].level }, true);
    Quadtree::extract(&store, root)
}

fn fill_leaf(nodes: &[Node], node: &Node, corner @ [x, y]: Position, leaf: &mut Leaf) {
    match node.contents {
        NodeCells::Leaf(rows) => leaf[y as usize..]
            .iter_mut()
            .zip(rows)
            .for_each(|(row, cells)| *row |= u32::from(cells) << x),
        NodeCells::Quarters(numbers) => (0..4).for_each(|i| {
            fill_leaf(nodes, &nodes[numbers[i]], quarter(node.level, corner, i), leaf)
        }),
        NodeCells::States(_) => {}
    }
}

fn read_comment(line: Line, header: &mut Header, is_after_nodes: bool) -> Result<(), Problem> {
    if let Some(generation) = strip_prefix(line.text, "#G ") {
        header.read_generation(generation)?;
    } else if line.text.starts_with("#FRAME") {
        return Err(Problem::OtherFormat(
            message!("format-timeline"),
            message!("format-timeline-advice"),
        ));
    } else if is_after_nodes && strip_prefix(line.text, "#R ").is_some() {
        return Err(Problem::Node(message!("node-after-rule")));
    } else if !header.read_comment(line.text)? {
        header.unread.add(line);
    }
    Ok(())
}

fn draw(nodes: &[Node], node: &Node, corner: Position, canvas: &mut Canvas) -> Result<(), Problem> {
    let cell = |[x, y]: Position| IVec3::new(x as i32, y as i32, 0);
    match node.contents {
        _ if node.extent.is_none() => Ok(()),
        NodeCells::Leaf(rows) => {
            for (y, row) in (0..).zip(rows) {
                canvas.add_cells(cell(corner) + IVec3::Y * y, row.into());
            }
            Ok(())
        }
        NodeCells::States(states) => {
            (0..4).try_for_each(|i| canvas.add_run(cell(quarter(1, corner, i)), 1, states[i]))
        }
        NodeCells::Quarters(numbers) => (0..4).try_for_each(|i| {
            draw(nodes, &nodes[numbers[i]], quarter(node.level, corner, i), canvas)
        }),
    }
}
