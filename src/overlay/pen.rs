//! Writes and draws in a palette's ink, at sizes that are measured in [units](crate::view::Viewport::unit).

use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{Align, Color32, FontId, Galley, Painter, Pos2, Rect, Vec2};

use super::rich_text::{RichText, embolden};
use crate::bidi;
use crate::scene::markdown::Line;

/// The margin inside the frame, in units.
pub const MARGIN: f32 = 3.6;
/// The font is light, so its strokes are widened by this many ems.
const WEIGHT: f32 = 0.028;

#[derive(Clone)]
pub struct Pen {
    pub painter: Painter,
    pub unit: f32,
    /// The colours of the backdrop and of dead cells.
    pub ground: Color32,
    pub dead: Color32,
    pub ink: Color32,
}

impl Pen {
    pub fn faded(&self, opacity: f32) -> Self {
        let mut pen = self.clone();
        pen.painter.multiply_opacity(opacity);
        pen
    }

    pub fn lay_out(&self, text: &str, size: f32, halign: Align, width: f32) -> Arc<Galley> {
        let font = FontId::proportional((size * self.unit).max(1.0));
        let job = LayoutJob { halign, ..LayoutJob::simple(text.into(), font, self.ink, width) };
        self.painter.fonts_mut(|fonts| bidi::lay_out(fonts, job))
    }

    pub fn lay_out_lines(
        &self,
        lines: &[Line],
        size: f32,
        is_centred: bool,
        width: f32,
    ) -> RichText {
        RichText::new(&self.painter, lines, (size * self.unit).max(1.0), is_centred, width)
    }

    /// Lays out centred lines, which shrink a little so as not to wrap, and otherwise wrap.
    pub fn fitted(&self, lines: &[Line], size: f32, width: f32) -> RichText {
        let fit = 0.99 * width / self.lay_out_lines(lines, size, true, f32::INFINITY).size.x;
        self.lay_out_lines(lines, size * fit.clamp(0.8, 1.0), true, width)
    }

    pub fn write(&self, at: Pos2, galley: Arc<Galley>, size: f32, strength: f32) {
        let ink = self.ground.lerp_to_gamma(self.ink, strength);
        embolden(&self.painter, at, &galley, ink, WEIGHT * size * self.unit);
    }

    pub fn write_lines(&self, at: Pos2, text: &RichText, strength: f32) {
        text.paint(&self.painter, at, self.ground.lerp_to_gamma(self.ink, strength), WEIGHT);
    }

    pub fn card(&self, corner: Pos2, size: Vec2) -> Rect {
        let card = Rect::from_min_size(corner, size);
        self.painter.rect_filled(card, 1.6 * self.unit, self.ground.gamma_multiply(0.88));
        card
    }
}
