//! Where on a target the world is drawn.

use glam::{DVec2, UVec2};

use crate::scene::{Caption, Layout, Qr};
use crate::words::Language;

/// The size of a render target, and its *stage*: the part that no panel covers. All values are in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    pub size: UVec2,
    pub centre: DVec2,
    pub stage: DVec2,
    pub pixels_per_point: f64,
    /// The pixels in a *point* of the picture, which is 1/720 of its height. Fire, dots and lines are measured in
    /// these, so that a larger picture is the same one, only sharper.
    pub grain: f64,
}

impl Viewport {
    /// The fraction of the stage's width that a side caption takes, and a QR code's width in [`Self::unit`]s.
    pub const COLUMN: f64 = 0.4;
    pub const CODE: f64 = 46.0;

    /// A viewport whose stage is the whole target. Above 1080 rows, it counts as a high-DPI screen.
    pub fn whole(size: UVec2) -> Self {
        let stage = size.as_dvec2();
        // A picture of fewer than 360 rows would lose its dots and lines.
        let grain = Self::grain_of(stage).max(0.5);
        Self {
            size,
            centre: stage / 2.0,
            stage,
            pixels_per_point: (stage.y / 1080.0).max(1.0),
            grain,
        }
    }

    /// The grain of a picture of this size. An upright one goes by its width.
    pub fn grain_of(size: DVec2) -> f64 {
        size.min_element() / 720.0
    }

    /// The unit that titles are measured in: a hundredth of the stage's height, or less if the stage is narrow.
    pub fn unit(&self) -> f64 {
        // On a phone that is held upright, lines wrap before they get too small to read.
        let is_upright = self.stage.y > 1.3 * self.stage.x;
        let least = if is_upright { self.stage.x.min(370.0 * self.pixels_per_point) } else { 0.0 };
        self.stage.y.min(self.stage.x / 1.45).max(least) / 100.0
    }

    /// The layout that `caption` gets. A portrait stage has no room for a side caption, so it goes below.
    pub fn layout_of(&self, caption: &Caption) -> Layout {
        let is_upright = self.stage.y > self.stage.x;
        if caption.layout == Layout::Side && is_upright { Layout::Caption } else { caption.layout }
    }

    /// Returns the viewport with its stage shrunk to make room for a caption and its QR code.
    pub fn beside(self, caption: &Caption, language: Language) -> Self {
        let layout = self.layout_of(caption);
        let lines = if layout == Layout::Caption { caption.lines(language) } else { 0 };
        let has_code = caption.qr != Qr::Off && self.stage.x > self.stage.y;
        let (left, right) = match layout {
            Layout::Side => (Self::COLUMN * self.stage.x, 0.0),
            _ => (0.0, if has_code { Self::CODE * self.unit() } else { 0.0 }),
        };
        let title = if caption.is_under_words { 30.0 } else { 0.0 };
        let below = title * self.unit()
            + [0.0, 13.0, 19.0, 23.0, 27.5, 32.0, 36.0, 40.5][lines.min(7)] * self.unit();
        let centre = self.centre + (DVec2::new(left - right, -below) / 2.0).round();
        Self { centre, stage: self.stage - DVec2::new(left + right, below), ..self }
    }

    /// Interpolates by `share` towards another viewport of the same target.
    pub fn towards(self, other: Self, share: f64) -> Self {
        let mix = |from: DVec2, to| if share < 1.0 { from.lerp(to, share) } else { to };
        Self {
            centre: mix(self.centre, other.centre),
            stage: mix(self.stage, other.stage),
            ..other
        }
    }

    /// Makes room for a slice's square section. Returns the remaining viewport, and the square's corner and side.
    pub(super) fn beside_section(self) -> (Self, DVec2, f64) {
        let along = if self.stage.x >= self.stage.y { DVec2::X } else { DVec2::Y };
        let room = (0.38 * self.stage.max_element()).min(0.8 * self.stage.min_element());
        let rest = Self {
            centre: (self.centre - along * room / 2.0).round(),
            stage: self.stage - along * room,
            ..self
        };
        let (middle, side) = (self.centre + along * (self.stage / 2.0 - 0.58 * room), 0.84 * room);
        (rest, (middle - side / 2.0).round(), side.round())
    }

    /// The focal length in pixels, for a field of view of about 30° across the stage's shorter side.
    pub(super) fn focal_length(&self) -> f64 {
        1.85 * self.stage.min_element()
    }
}
