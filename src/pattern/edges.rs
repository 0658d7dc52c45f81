//! The kinds of border that a world can have, and their names.

use std::fmt;
use std::str::FromStr;

use crate::rule::Rule;
use crate::words::{Expected, Message, ToMessage, message};

/// What lies beyond a world's border. [`Topology`](super::Topology) says exactly which cell.
///
/// An `axis` of 0 shifts or reverses x on crossing the top or bottom. An `axis` of 1 does so to y on crossing a side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Edges {
    /// The opposite side.
    #[default]
    Torus,
    /// Cells that are dead for ever.
    Wall,
    /// A hidden margin, in which objects that have left the board are deleted.
    Open,
    /// The unbounded plane: the world grows before anything reaches its border.
    Grow,
    /// The opposite side, shifted along one pair of sides.
    ShiftedTorus { axis: u8, shift: i32 },
    /// The opposite side, reversed on one pair of sides and perhaps also shifted by one cell.
    Klein { axis: u8, is_shifted: bool },
    /// The opposite side, reversed on both pairs of sides.
    Cross,
    /// An adjacent side: the top is joined to the left, and the bottom to the right.
    Sphere,
}

impl Edges {
    pub const KLEIN: Self = Self::Klein { axis: 0, is_shifted: false };
    /// The edges that are spelled by a name alone.
    pub const NAMED: [Self; 7] =
        [Self::Torus, Self::Wall, Self::Open, Self::Grow, Self::KLEIN, Self::Cross, Self::Sphere];

    /// The name, without any axis or shift.
    pub fn name(self) -> &'static str {
        match self {
            Self::Torus | Self::ShiftedTorus { .. } => "torus",
            Self::Wall => "wall",
            Self::Open => "open",
            Self::Grow => "grow",
            Self::Klein { .. } => "klein",
            Self::Cross => "cross",
            Self::Sphere => "sphere",
        }
    }

    /// The label in the user interface.
    pub fn label(self) -> Message {
        match self {
            Self::Torus | Self::ShiftedTorus { .. } => message!("edges-torus"),
            Self::Wall => message!("edges-wall"),
            Self::Open => message!("edges-open"),
            Self::Grow => message!("edges-grow"),
            Self::Klein { .. } => message!("edges-klein"),
            Self::Cross => message!("edges-cross"),
            Self::Sphere => message!("edges-sphere"),
        }
    }

    /// Returns this torus or Klein bottle with `shift` along `axis`. `None` for other edges.
    pub fn shifted(self, axis: u8, shift: i32) -> Option<Self> {
        match self {
            Self::Torus if shift == 0 => Some(self),
            Self::Torus => Some(Self::ShiftedTorus { axis, shift }),
            // In Golly, every shift of a Klein bottle counts as one cell.
            Self::Klein { .. } => Some(Self::Klein { axis, is_shifted: shift != 0 }),
            _ => None,
        }
    }

    /// Whether the cells behave as they do on the unbounded plane.
    pub fn is_planar(self) -> bool {
        matches!(self, Self::Open | Self::Grow)
    }

    /// Whether what leaves by one side comes back by another.
    pub fn is_joined(self) -> bool {
        !self.is_planar() && self != Self::Wall
    }

    /// Whether the sides are joined with a shift, a reflection or a rotation.
    pub fn is_twisted(self) -> bool {
        self.is_joined() && self != Self::Torus
    }

    /// Returns the requirement of these edges that `rule` fails, if any.
    pub fn need_unmet_by(self, rule: &Rule) -> Option<Message> {
        match self {
            Self::Torus | Self::Wall => None,
            _ if rule.is_3d() => Some(message!("needs-2d")),
            _ if self.is_planar() && rule.background(0).is_none() => Some(message!("needs-no-b0")),
            _ => None,
        }
    }
}

impl ToMessage for Edges {
    fn message(&self) -> Message {
        match Self::NAMED.contains(self) {
            true => Message::Name { id: format!("name-edges-{self}"), english: self.name() },
            false => Message::Verbatim(self.to_string()),
        }
    }
}

/// `torus`, `torus:x+5`, `klein`, `klein:y` or `klein:x+1`.
impl fmt::Display for Edges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = |axis: u8| char::from(b'x' + axis);
        f.write_str(self.name())?;
        match *self {
            Self::ShiftedTorus { axis, shift } => write!(f, ":{}{shift:+}", letter(axis)),
            Self::Klein { axis, is_shifted: true } => write!(f, ":{}+1", letter(axis)),
            Self::Klein { axis: 1, .. } => write!(f, ":y"),
            _ => Ok(()),
        }
    }
}

impl FromStr for Edges {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        let text = text.to_ascii_lowercase();
        let read = || {
            let (name, rest) = text.split_once(':').unwrap_or((&text, ""));
            let edges = Self::NAMED.into_iter().find(|it| it.name() == name)?;
            let Some((axis, shift)) = rest.split_at_checked(1) else { return Some(edges) };
            let shift = if shift.is_empty() { 0 } else { shift.parse().ok()? };
            edges.shifted(["x", "y"].iter().position(|it| *it == axis)? as u8, shift)
        };
        read().ok_or(Expected(message!("value-edges")))
    }
}

impl serde::Serialize for Edges {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
