//! Golly's bounded worlds: what follows the colon of `B3/S23:T640,480`.

use std::fmt;

use glam::UVec3;

use super::text::values;
use super::{Overrides, Problem, ReadError};
use crate::pattern::Edges;
use crate::rule::Rule;
use crate::words::{Message, message};

/// For a suffix that was typed.
pub fn read_topology(suffix: &str) -> Result<(UVec3, Edges), ReadError> {
    Ok(supported(suffix.trim())?)
}

/// The world that a file names. Of one that Vida cannot run, it returns what is left once the
/// `overrides` have taken the place of what is at fault.
pub fn read(suffix: &str, overrides: Overrides) -> Result<Option<(UVec3, Edges)>, Problem> {
    let suffix = suffix.trim();
    supported(suffix).map(Some).or_else(|problem| {
        let sides = suffix.get(1..).and_then(sides).unwrap_or([0; 2]);
        let is_bounded = !sides.contains(&0);
        match edges(suffix) {
            _ if overrides.has_edges => {
                Ok(is_bounded.then_some((UVec3::new(sides[0], sides[1], 1), Edges::Torus)))
            }
            Ok(edges) if overrides.has_size => Ok(Some((UVec3::ONE, edges))),
            _ => Err(problem),
        }
    })
}

fn supported(suffix: &str) -> Result<(UVec3, Edges), Problem> {
    let refuse = |kind| Problem::Topology { suffix: suffix.chars().take(40).collect(), kind };
    let edges = edges(suffix).map_err(refuse)?;
    match values(&suffix[1..])?[..] {
        [0] | [0, _] | [_, 0] => Err(refuse(message!("topology-endless"))),
        [side] => Ok((UVec3::new(side, side, 1), edges)),
        [width, height] => Ok((UVec3::new(width, height, 1), edges)),
        _ => Err(Problem::unreadable(suffix)),
    }
}

/// Or else the name of the kind that they are.
fn edges(suffix: &str) -> Result<Edges, Message> {
    match suffix.chars().next().map(|c| c.to_ascii_uppercase()) {
        Some('T') if suffix.contains(['+', '-']) => Err(message!("topology-shifted")),
        Some('T') => Ok(Edges::Torus),
        Some('P') => Ok(Edges::Wall),
        Some('K') => Err(message!("topology-klein")),
        Some('C') => Err(message!("topology-cross-surface")),
        Some('S') => Err(message!("topology-sphere")),
        _ => Err(message!("topology-unknown")),
    }
}

/// Of `30+5,20` or `20*,20`, without the shift or the twist.
fn sides(text: &str) -> Option<[u32; 2]> {
    let side = |text: &str| text.split(['+', '-', '*']).next()?.trim().parse().ok();
    let (width, height) = text.split_once(',').unwrap_or((text, text));
    Some([side(width)?, side(height)?])
}

/// A rule, with Golly's suffix for its world if that is a 2D torus or has walls.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RuleInWorld {
    pub rule: Rule,
    pub world: Option<(UVec3, Edges)>,
}

impl RuleInWorld {
    pub fn suffix(&self) -> String {
        match self.world {
            Some((size, Edges::Torus)) => format!(":T{},{}", size.x, size.y),
            Some((size, Edges::Wall)) => format!(":P{},{}", size.x, size.y),
            Some((_, Edges::Open | Edges::Grow)) | None => String::new(),
        }
    }
}

impl fmt::Display for RuleInWorld {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.rule, self.suffix())
    }
}
