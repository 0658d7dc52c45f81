//! What the cell colours mean in each view.

use glam::UVec3;

use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use super::{PresetLook, View};
use crate::rule::Rule;
use crate::words::{Message, ToMessage, message};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantArray, IntoStaticStr,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Colouring {
    /// In the surface views, `Cells` close up and `Fire` from afar. In the voxel views, whichever suits the world.
    #[default]
    Auto,
    /// Which cells are newborn. In the voxel views it shows their height instead.
    Cells,
    /// What burns glows over dim ash.
    Fire,
    /// How long a cell has lived, and in the surface views also how long ago it died.
    Age,
    /// Which areas are still changing.
    Activity,
    /// When each place last changed.
    Settling,
    /// Which cells differ from one period ago.
    Signals,
    Generation,
    /// Whether a cell is part of something still, oscillating, moving or chaotic.
    Kind,
    State,
    Neighbours,
    /// Distance from the centre of the live cells.
    Distance,
    Height,
}

/// How far back a colouring needs to know when each cell changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tracking {
    Lately,
    Always,
}

impl Colouring {
    /// The age in generations beyond which all cells have the same colour.
    pub const OLDEST: u32 = 48;
    /// The side of the largest cubic 3D world that can be coloured by age, which takes `OLDEST` copies of the world.
    pub const LARGEST_AGED: u32 = 256;

    /// Returns the colourings that `view` offers, in menu order.
    pub fn offered(view: View) -> &'static [Self] {
        match view {
            View::Stack => &[Self::Generation, Self::Age, Self::Kind],
            View::Life3d => {
                &[Self::State, Self::Age, Self::Neighbours, Self::Distance, Self::Height]
            }
            _ => &[
                Self::Auto,
                Self::Cells,
                Self::Fire,
                Self::Age,
                Self::Activity,
                Self::Settling,
                Self::Signals,
            ],
        }
    }

    /// Returns the reason why this colouring is unavailable in `view` for a world of `size`, if it is.
    pub fn refusal(self, view: View, size: UVec3) -> Option<Message> {
        // The stack also accepts the surface views' colourings, since the window keeps the setting when the view
        // changes.
        let is_taken = matches!(self, Self::Auto | Self::Cells)
            || Self::offered(view).contains(&self)
            || view == View::Stack && Self::offered(View::Flat).contains(&self);
        let cells = u64::from(size.x.next_multiple_of(64)) * u64::from(size.y) * u64::from(size.z);
        let side = Self::LARGEST_AGED;
        if !is_taken {
            let names = Vec::from_iter(Self::offered(view).iter().map(Self::to_string)).join(", ");
            Some(message!("no-such-colouring", view, colouring = self.to_string(), names))
        } else if self == Self::Age && view == View::Life3d && cells > u64::from(side).pow(3) {
            Some(message!("too-large-for-age", side))
        } else {
            None
        }
    }

    /// Resolves this colouring to one that the view [offers](Self::offered).
    pub fn shown(self, view: View, rule: &Rule, size: UVec3) -> Self {
        let can_be =
            |it: &Self| Self::offered(view).contains(it) && it.refusal(view, size).is_none();
        let instead = match (view, self) {
            (View::Life3d, Self::Cells) => Self::Height,
            (View::Life3d, _) => PresetLook::of_rule(rule).colouring,
            _ => Self::offered(view)[0],
        };
        [self, instead].into_iter().find(can_be).unwrap_or(Self::State)
    }

    pub fn tracking(self, view: View) -> Option<Tracking> {
        match self {
            Self::Activity | Self::Settling => Some(Tracking::Always),
            _ if view.is_voxels() || matches!(self, Self::Cells | Self::Signals) => None,
            _ => Some(Tracking::Lately),
        }
    }
}

impl ToMessage for Colouring {
    fn message(&self) -> Message {
        match self {
            Self::Auto => message!("colouring-auto"),
            Self::Cells => message!("colouring-cells"),
            Self::Fire => message!("colouring-fire"),
            Self::Age => message!("colouring-age"),
            Self::Activity => message!("colouring-activity"),
            Self::Settling => message!("colouring-settling"),
            Self::Signals => message!("colouring-signals"),
            Self::Generation => message!("colouring-generation"),
            Self::Kind => message!("colouring-kind"),
            Self::State => message!("colouring-state"),
            Self::Neighbours => message!("colouring-neighbours"),
            Self::Distance => message!("colouring-distance"),
            Self::Height => message!("colouring-height"),
        }
    }
}
