//! Golly's bounded worlds: what follows the colon of `B3/S23:T640,480`.

use std::fmt;

use glam::UVec3;

use super::{Overrides, Problem, ReadError};
use crate::pattern::Edges;
use crate::rule::Rule;
use crate::words::message;

/// Parses a topology suffix that the user typed.
pub fn read_topology(suffix: &str) -> Result<(UVec3, Edges), ReadError> {
    Ok(supported(suffix.trim())?)
}

/// Parses a file's topology suffix. If Vida does not support it, `overrides` may replace the unsupported part.
pub fn read(suffix: &str, overrides: Overrides) -> Result<Option<(UVec3, Edges)>, Problem> {
    let suffix = suffix.trim();
    supported(suffix).map(Some).or_else(|problem| match kind(suffix) {
        _ if overrides.has_edges => {
            let size =
                sides(suffix).map(|[across, down]| UVec3::new(across.length, down.length, 1));
            Ok(size.filter(|it| it.min_element() > 0).map(|size| (size, Edges::Torus)))
        }
        Some(edges) if overrides.has_size => Ok(Some((UVec3::ONE, edges))),
        _ => Err(problem),
    })
}

/// One side of a suffix, such as `30`, `30+5` or `30*+1`.
#[derive(Clone, Copy)]
struct Side {
    length: u32,
    is_reversed: bool,
    /// Reduced modulo the length.
    shift: i32,
}

fn supported(suffix: &str) -> Result<(UVec3, Edges), Problem> {
    let refuse = |kind| Problem::Topology { suffix: suffix.chars().take(40).collect(), kind };
    let plain = kind(suffix).ok_or_else(|| refuse(message!("topology-unknown")))?;
    let sides @ [across, down] = sides(suffix).ok_or_else(|| Problem::unreadable(suffix))?;
    let is_klein = plain == Edges::KLEIN;
    // Golly reverses a Klein bottle's vertical sides unless the horizontal ones have the star.
    let axis = usize::from(if is_klein { !across.is_reversed } else { across.shift == 0 });
    let (own, other) = (sides[axis], sides[1 - axis]);
    let edges = match plain.shifted(axis as u8, own.shift) {
        _ if across.length == 0 || down.length == 0 => {
            return endless(plain, sides).ok_or_else(|| refuse(message!("topology-endless")));
        }
        _ if other.is_reversed || own.is_reversed && !is_klein => Err(message!("topology-star")),
        Some(edges) if other.shift == 0 => Ok(edges),
        None if own.shift == 0 => Ok(plain),
        _ => Err(message!("topology-shift")),
    };
    Ok((UVec3::new(across.length, down.length, 1), edges.map_err(refuse)?))
}

/// Returns the world that a suffix with a side of 0 names. Along an endless axis, its size is that of a window.
fn endless(plain: Edges, sides: [Side; 2]) -> Option<(UVec3, Edges)> {
    let (width, axis) = (sides[0].length.max(sides[1].length), u8::from(sides[0].length > 0));
    let edges = match plain {
        _ if sides.iter().any(|side| side.is_reversed || side.shift != 0) => return None,
        Edges::Torus | Edges::Wall if width == 0 => Edges::Grow,
        Edges::Torus => Edges::Tube { axis },
        Edges::Wall => Edges::Strip { axis },
        _ => return None,
    };
    let [x, y] = sides.map(|side| if side.length == 0 { width.max(256) } else { side.length });
    Some((UVec3::new(x, y, 1), edges))
}

fn kind(suffix: &str) -> Option<Edges> {
    let letter = suffix.chars().next()?.to_ascii_uppercase();
    Edges::NAMED.into_iter().find(|&edges| letter_of(edges) == Some(letter))
}

fn letter_of(edges: Edges) -> Option<char> {
    match edges {
        Edges::Torus | Edges::ShiftedTorus { .. } | Edges::Tube { .. } => Some('T'),
        Edges::Wall | Edges::Strip { .. } => Some('P'),
        Edges::Klein { .. } => Some('K'),
        Edges::Cross => Some('C'),
        Edges::Sphere => Some('S'),
        Edges::Open | Edges::Grow => None,
    }
}

fn sides(suffix: &str) -> Option<[Side; 2]> {
    let side = |text: &str| {
        let (length, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let shift: i64 = if shift.is_empty() { 0 } else { shift.parse().ok()? };
        let (is_reversed, length) =
            (length.ends_with('*'), length.strip_suffix('*').unwrap_or(length).parse().ok()?);
        Some(Side {
            length,
            is_reversed,
            shift: shift.checked_rem(i64::from(length)).unwrap_or(0) as i32,
        })
    };
    let text = String::from_iter(suffix.get(1..)?.split_whitespace());
    match text.split_once(',') {
        Some((across, down)) => Some([side(across)?, side(down)?]),
        None => side(&text).map(|it| [it, Side { is_reversed: false, shift: 0, ..it }]),
    }
}

/// A rule and its world. It displays with Golly's topology suffix, if Golly has such a world.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RuleInWorld {
    pub rule: Rule,
    pub world: Option<(UVec3, Edges)>,
}

impl RuleInWorld {
    pub fn suffix(&self) -> String {
        let Some(((size, edges), letter)) = self.world.and_then(|it| Some((it, letter_of(it.1)?)))
        else {
            return String::new();
        };
        let mut sides = [size.x, size.y].map(|side| side.to_string());
        match edges {
            Edges::ShiftedTorus { axis, shift } => {
                sides[usize::from(axis)] += &format!("{shift:+}")
            }
            Edges::Klein { axis, is_shifted } => {
                sides[usize::from(axis)] += if is_shifted { "*+1" } else { "*" }
            }
            Edges::Tube { axis } | Edges::Strip { axis } => sides[usize::from(axis)] = "0".into(),
            Edges::Sphere => return format!(":S{}", size.x),
            _ => {}
        }
        format!(":{letter}{}", sides.join(","))
    }
}

impl fmt::Display for RuleInWorld {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.rule, self.suffix())
    }
}
