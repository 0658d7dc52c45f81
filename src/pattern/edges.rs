//! The kinds of border that a world can have, and their names.

use std::fmt;
use std::str::FromStr;

use super::Region;
use crate::rule::Rule;
use crate::words::{Expected, Message, ToMessage, message};

/// What lies beyond a world's border. [`Topology`](super::Topology) says exactly which cell.
///
/// On a torus or a Klein bottle, an `axis` of 0 shifts or reverses x on crossing the top or bottom. An `axis` of 1 does so
/// to y on crossing a side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Edges {
    /// The opposite side.
    #[default]
    Torus,
    /// Cells that are dead for ever.
    Wall,
    /// The plane, of which only the board is shown. Objects that have gone far from the board are deleted.
    Open,
    /// The unbounded plane: only the parts near cells are stored.
    Grow,
    /// The opposite side, shifted along one pair of sides.
    ShiftedTorus { axis: u8, shift: i32 },
    /// The opposite side, reversed on one pair of sides and perhaps also shifted by one cell.
    Klein { axis: u8, is_shifted: bool },
    /// The opposite side, reversed on both pairs of sides.
    Cross,
    /// An adjacent side: the top is joined to the left, and the bottom to the right.
    Sphere,
    /// No border along `axis`, which is 0 for x, and the opposite side across it.
    Tube { axis: u8 },
    /// No border along `axis`, and walls across it.
    Strip { axis: u8 },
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
            Self::Tube { .. } => "tube",
            Self::Strip { .. } => "strip",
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
            Self::Tube { .. } => message!("edges-tube"),
            Self::Strip { .. } => message!("edges-strip"),
        }
    }

    /// Returns this kind of edges along `axis`, with `shift`. `None` if it has no axis, or cannot have that shift.
    pub fn shifted(self, axis: u8, shift: i32) -> Option<Self> {
        match self {
            Self::Torus if shift == 0 => Some(self),
            Self::Torus => Some(Self::ShiftedTorus { axis, shift }),
            // In Golly, every shift of a Klein bottle counts as one cell.
            Self::Klein { .. } => Some(Self::Klein { axis, is_shifted: shift != 0 }),
            Self::Tube { .. } if shift == 0 => Some(Self::Tube { axis }),
            Self::Strip { .. } if shift == 0 => Some(Self::Strip { axis }),
            _ => None,
        }
    }

    /// Whether the cells behave as they do on the unbounded plane.
    pub fn is_planar(self) -> bool {
        matches!(self, Self::Open | Self::Grow)
    }

    /// Whether the world has no border along some axis. Its board is then only a window on it.
    pub fn is_endless(self) -> bool {
        matches!(self, Self::Grow | Self::Tube { .. } | Self::Strip { .. })
    }

    /// Whether only the tiles near cells are stored.
    pub fn is_sparse(self) -> bool {
        self.is_endless() || self == Self::Open
    }

    /// Returns the places that belong to a world with this board: the board, stretched along any endless axis.
    pub fn extent(self, board: Region) -> Region {
        match self {
            Self::Grow => Region::PLANE,
            Self::Tube { axis } | Self::Strip { axis } => {
                board.with_span_of(Region::PLANE, axis.into())
            }
            _ => board,
        }
    }

    /// Whether what leaves by one side comes back by another.
    pub fn is_joined(self) -> bool {
        !self.is_planar() && !matches!(self, Self::Wall | Self::Strip { .. })
    }

    /// Whether the sides are joined with a shift, a reflection or a rotation.
    pub fn is_twisted(self) -> bool {
        self.is_joined() && !matches!(self, Self::Torus | Self::Tube { .. })
    }

    /// Returns the requirement of these edges that `rule` fails, if any.
    pub fn need_unmet_by(self, rule: &Rule) -> Option<Message> {
        match self {
            Self::Torus | Self::Wall => None,
            _ if rule.is_3d() => Some(message!("needs-2d")),
            _ if self.is_planar() && rule.background(0).is_none() => Some(message!("needs-no-b0")),
            Self::Tube { .. } | Self::Strip { .. } if rule.has_b0() => {
                Some(message!("needs-empty-space"))
            }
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

/// `torus`, `torus:x+5`, `klein`, `klein:y`, `klein:x+1` or `tube:y`.
impl fmt::Display for Edges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = |axis: u8| char::from(b'x' + axis);
        f.write_str(self.name())?;
        match *self {
            Self::ShiftedTorus { axis, shift } => write!(f, ":{}{shift:+}", letter(axis)),
            Self::Klein { axis, is_shifted: true } => write!(f, ":{}+1", letter(axis)),
            Self::Klein { axis: 1, .. } | Self::Tube { axis: 1 } | Self::Strip { axis: 1 } => {
                write!(f, ":y")
            }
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
            let endless = [Self::Tube { axis: 0 }, Self::Strip { axis: 0 }];
            let edges = Self::NAMED.into_iter().chain(endless).find(|it| it.name() == name)?;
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
