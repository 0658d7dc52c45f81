//! The values that make up a [`Look`].

use std::str::FromStr;

use glam::{DVec2, DVec3, UVec2};

use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use super::{Colouring, Look, Tracking};
use crate::words::{Expected, Message, ToMessage, message};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantArray, IntoStaticStr,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum View {
    #[default]
    Flat,
    Stack,
    Sphere,
    #[strum(serialize = "3d")]
    Life3d,
    #[strum(to_string = "doughnut", serialize = "torus")]
    Torus,
}

impl View {
    /// Whether the view draws cubes rather than a surface.
    pub fn is_voxels(self) -> bool {
        matches!(self, Self::Stack | Self::Life3d)
    }
}

/// The light, material, floor and backdrop of a voxel view. `styles.wgsl` has them in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, VariantArray, IntoStaticStr)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum VoxelStyle {
    #[default]
    Studio,
    Clay,
    Neon,
    Metal,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, VariantArray, IntoStaticStr)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum CellShape {
    /// Hexagons for a hexagonal rule, and otherwise as `Square`.
    #[default]
    Auto,
    /// Squares and cubes, whatever the rule.
    Square,
    Round,
    /// One smooth surface round all the cubes. A surface view shows round cells.
    Smooth,
}

/// What the camera of a voxel view fits into the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, VariantArray, IntoStaticStr)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Frame {
    /// The outline of the cells, as tightly as possible.
    #[default]
    Cells,
    /// The box round a 3D world's cells, or the whole of a stack's region.
    Box,
}

#[derive(Clone, Copy, Debug, PartialEq, Display)]
pub enum Speed {
    /// Generations a second.
    #[strum(to_string = "{0}")]
    Paced(f64),
    #[strum(to_string = "max")]
    Max,
}

impl Speed {
    /// The fastest speed on the slider below `Max`, in generations per second.
    pub const FASTEST_PACE: f64 = 10_000.0;
    /// The generations per second that `Max` stands for in a clip.
    pub const FLAT_OUT: f64 = 1000.0;

    /// Generations a second in a clip.
    pub fn recorded(self) -> f64 {
        if let Self::Paced(pace) = self { pace } else { Self::FLAT_OUT }
    }
}

impl Default for Speed {
    fn default() -> Self {
        Self::Paced(30.0)
    }
}

impl FromStr for Speed {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.parse() {
            Ok(pace @ 0.01..=1e12) => Ok(Self::Paced(pace)),
            _ if text.eq_ignore_ascii_case("max") => Ok(Self::Max),
            _ => Err(Expected(message!("value-speed"))),
        }
    }
}

/// The generations that the stack view piles up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stack {
    pub layers: u32,
    /// The size of the region that the stack follows. `None` chooses one that suits the world's initial cells.
    pub size: Option<UVec2>,
}

impl Stack {
    pub const MOST_LAYERS: u32 = 512;
    pub const WIDEST: u32 = 1024;
}

impl Default for Stack {
    fn default() -> Self {
        Self { layers: 128, size: None }
    }
}

/// The camera's initial position. Unset fields are chosen to fit the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Framing {
    /// The place in focus, in cells.
    pub centre: Option<DVec2>,
    /// The width and height in cells that a surface view must show, whatever the screen's aspect ratio.
    pub show: Option<DVec2>,
    /// The magnification relative to `show`, or else to the view that fits.
    pub zoom: Option<f64>,
    /// Degrees around a voxel view, and degrees above the horizon of a voxel view or the torus.
    pub angle: Option<DVec2>,
    /// The offset from the centre of a voxel view's subject to the camera's target.
    pub pan: Option<DVec3>,
    /// The velocity of the focus, in cells per generation.
    pub drift: Option<DVec2>,
    pub frame: Frame,
}

impl Framing {
    pub const USUAL_ANGLE: DVec2 = DVec2::new(-30.0, 24.0);
}

impl Look {
    /// The number of generations for which a dead cell leaves a trail.
    pub const TRAIL_LENGTH: u32 = 13;
    /// The most generations in a step. The speed counts steps, and only the end of each is shown.
    pub const LARGEST_STEP: u64 = 1 << 62;
    pub const USUAL_LIGHT: DVec2 = DVec2::new(-58.0, 50.0);
    /// The sun's least and greatest elevation, in degrees.
    pub const LIGHT_ELEVATIONS: [f64; 2] = [5.0, 90.0];

    /// Whether changing to `other` needs a cross-fade, because moving the camera is not enough.
    pub fn jumps_to(&self, other: &Self) -> bool {
        let Self { framing, speed, step_by, orbit, counters, legend, .. } = *self;
        let view =
            if self.view.is_voxels() || other.view.is_voxels() { other.view } else { self.view };
        let stack = Stack { size: self.stack.size, ..other.stack };
        *self
            != Self {
                view,
                framing,
                speed,
                step_by,
                orbit,
                counters,
                legend,
                stack,
                ..other.clone()
            }
    }

    /// The number of generations before the present that the look may show.
    pub fn lead(&self) -> u64 {
        let ages = if self.colouring == Colouring::Age { Colouring::OLDEST } else { 1 };
        u64::from(match self.view {
            View::Stack => self.stack.layers + Colouring::OLDEST,
            _ if self.trails => ages.max(Self::TRAIL_LENGTH),
            _ => ages,
        })
    }

    pub fn shows_signals(&self) -> bool {
        self.colouring == Colouring::Signals && !self.view.is_voxels()
    }

    /// The period over which signals are compared, if the step size gives one.
    pub fn signal_period(&self) -> Option<u64> {
        Some(self.step_by).filter(|&it| it > 1)
    }

    pub fn tracking(&self) -> Option<Tracking> {
        self.colouring.tracking(self.view)
    }
}

impl ToMessage for View {
    fn message(&self) -> Message {
        Message::Name { id: format!("name-view-{self}"), english: self.into() }
    }
}
