//! Converts the camera to and from a scene's `Framing`, and glides it between scenes.

use glam::DVec2;

use super::{MOST_TILT, Morph, SheetCamera};
use crate::pattern::Region;
use crate::scene::Framing;
use crate::view::Viewport;
use crate::view::motion::Glide;

/// The factor by which the camera zooms in on arriving in a new world.
const APPROACH: f64 = 1.1;
/// An endless world is cached whole up to this many cells across.
const WIDEST_WHOLE: u32 = 4096;

/// The total change of the camera during the glide to a scene.
#[derive(Clone, Copy, Debug, Default)]
pub struct CameraMove {
    cells: DVec2,
    /// The logarithms of the factors by which `zoom` and `cover` change.
    zoom: f64,
    cover: f64,
    tilt: f64,
}

impl SheetCamera {
    fn cells_in_view(&self, viewport: &Viewport) -> DVec2 {
        let sheet = self.sheet_at(self.morph.to, self.goal_zoom, viewport);
        viewport.stage / sheet.cell_pixels(viewport)
    }

    /// The region to cache for drawing: the board or, on an endless sheet, the part of `stored` that is near the view.
    /// It changes only when the view has moved or grown by a good part of its size.
    pub fn domain(&self, viewport: &Viewport, stored: Region) -> Region {
        let sheet = self.sheet(viewport);
        if !sheet.endless || stored.size.max_element() <= WIDEST_WHOLE {
            return if sheet.endless { stored } else { self.world };
        }
        let [low, high] = [stored.min, stored.end() - 1].map(|it| it.truncate().as_dvec2());
        let [first, last] = sheet.visible(viewport);
        let margin = (last - first) / 8.0;
        let [first, last] = [first - margin, last + margin]
            .map(|it| (self.focus() + it).clamp(low, high).as_ivec2());
        let seen = Region::between(first.extend(0), last.extend(0) + 1);
        let step =
            (seen.size.max_element() / 4).next_power_of_two().clamp(WIDEST_WHOLE / 4, 1 << 28);
        seen.aligned(step).intersection(stored).unwrap_or(stored)
    }

    /// Zooms as close as possible with `cells` columns and rows in view.
    pub fn frame(&mut self, viewport: &Viewport, cells: DVec2) {
        self.goal_zoom *= (self.cells_in_view(viewport) / cells).min_element();
        self.zoom = self.goal_zoom;
    }

    /// If exactly `cells` were framed in the `old` viewport, frames them in the `new` one too.
    pub fn keep_framed(&mut self, [old, new]: [&Viewport; 2], cells: DVec2) {
        if ((self.cells_in_view(old) / cells).min_element() - 1.0).abs() < 0.01 {
            self.frame(new, cells);
        }
    }

    /// Sets the camera's elevation above the doughnut.
    pub fn set_elevation(&mut self, degrees: f64) {
        self.tilt = (-degrees.to_radians()).clamp(-MOST_TILT, MOST_TILT);
    }

    /// Returns the `Framing` that reproduces the camera's goal.
    pub fn framing(&self, viewport: &Viewport) -> Framing {
        let mut there = self.clone();
        there.travel([self.arrival.1.share(), 1.0]);
        there.shift(self.flight);
        let angle = (self.morph.to.torus > 0.0).then(|| DVec2::Y * -there.tilt.to_degrees());
        let (centre, show) = (Some(there.focus()), Some(there.cells_in_view(viewport)));
        Framing { centre, show, angle, ..Framing::default() }
    }

    /// Starts a glide to the current position from that of `before`, or from slightly further out in another world.
    pub fn arrive_from(&mut self, before: Option<&Self>, seconds: f64) {
        let is_alike = |it: &&Self| (it.world, it.edges) == (self.world, self.edges);
        let before = before.filter(is_alike);
        let journey = match before {
            Some(before) => CameraMove {
                cells: -self.way_to(before.focus()),
                zoom: (self.zoom / before.zoom).ln(),
                cover: (self.cover / before.cover).ln(),
                tilt: self.tilt - before.tilt,
            },
            None => CameraMove { zoom: APPROACH.ln(), ..CameraMove::default() },
        };
        if let Some(from) = before.map(|it| it.morph.bend()).filter(|&from| from != self.morph.to) {
            self.morph = Morph { from, glide: Glide::lasting(seconds), ..self.morph };
        }
        self.arrival = (journey, Glide::lasting(seconds));
        self.travel([1.0, 0.0]);
    }

    pub fn halt(&mut self) {
        self.arrival.1 = Glide::OVER;
    }

    /// Applies the part of the glide between two progress values, on top of any other movement.
    pub(super) fn travel(&mut self, [from, to]: [f64; 2]) {
        let CameraMove { cells, zoom, cover, tilt } = self.arrival.0;
        let factor = (zoom * (to - from)).exp();
        self.zoom *= factor;
        self.goal_zoom *= factor;
        self.cover *= (cover * (to - from)).exp();
        self.tilt += tilt * (to - from);
        // Do most of the panning while zoomed out, so that the goal never leaves the screen.
        let closing = zoom + cover * (1.0 - self.morph.to.total());
        let along = |share: f64| {
            if closing.abs() < 1e-6 {
                share
            } else {
                (-closing * share).exp_m1() / (-closing).exp_m1()
            }
        };
        self.shift(cells * (along(to) - along(from)));
    }
}
