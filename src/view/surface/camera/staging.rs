//! The camera in scenes: what a scene says of it, and how it gets there from the last.

use glam::DVec2;

use super::{MOST_TILT, Morph, SheetCamera};
use crate::scene::Framing;
use crate::view::Viewport;
use crate::view::motion::Glide;

/// In a new world it closes in by this factor.
const APPROACH: f64 = 1.1;

/// What changes on the way to a scene.
#[derive(Clone, Copy, Debug, Default)]
pub struct CameraMove {
    cells: DVec2,
    /// The logarithms of two factors.
    zoom: f64,
    cover: f64,
    tilt: f64,
}

impl SheetCamera {
    fn cells_in_view(&self, viewport: &Viewport) -> DVec2 {
        let sheet = self.sheet_at(self.morph.to, self.goal_zoom, viewport);
        viewport.stage / (sheet.cell_size() * sheet.scale(viewport))
    }

    /// Goes as close as shows all of so many cells.
    pub fn frame(&mut self, viewport: &Viewport, cells: DVec2) {
        self.goal_zoom *= (self.cells_in_view(viewport) / cells).min_element();
        self.zoom = self.goal_zoom;
    }

    /// If just so many cells were in view on one stage, they are on the other too.
    pub fn keep_framed(&mut self, [old, new]: [&Viewport; 2], cells: DVec2) {
        if ((self.cells_in_view(old) / cells).min_element() - 1.0).abs() < 0.01 {
            self.frame(new, cells);
        }
    }

    /// In degrees above the doughnut.
    pub fn set_elevation(&mut self, degrees: f64) {
        self.tilt = (-degrees.to_radians()).clamp(-MOST_TILT, MOST_TILT);
    }

    /// What gives the view that it is heading for.
    pub fn framing(&self, viewport: &Viewport) -> Framing {
        let mut there = self.clone();
        there.travel([self.arrival.1.share(), 1.0]);
        there.shift(self.flight);
        let angle = (self.morph.to.torus > 0.0).then(|| DVec2::Y * -there.tilt.to_degrees());
        let (centre, show) = (Some(there.focus()), Some(there.cells_in_view(viewport)));
        Framing { centre, show, angle, ..Framing::default() }
    }

    /// Goes back to where another camera was, to glide from there to here.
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

    /// Makes the part of the journey between two shares. It adds to whatever else moves the camera.
    pub(super) fn travel(&mut self, [from, to]: [f64; 2]) {
        let CameraMove { cells, zoom, cover, tilt } = self.arrival.0;
        let factor = (zoom * (to - from)).exp();
        self.zoom *= factor;
        self.goal_zoom *= factor;
        self.cover *= (cover * (to - from)).exp();
        self.tilt += tilt * (to - from);
        // Most of the way is covered while far out, so that the goal never leaves the screen.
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
