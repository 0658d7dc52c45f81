//! Writes and draws in a palette's ink, at sizes that are measured in [units](crate::view::Viewport::unit).

use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{Align, Color32, FontId, Galley, Painter, Pos2, Rect, Vec2, vec2};

use crate::bidi;

/// The margin inside the frame, in units.
pub const MARGIN: f32 = 3.6;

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

    /// Lays out centred text, which shrinks a little to stay on one line, and otherwise wraps.
    pub fn fitted(&self, text: &str, size: f32, width: f32) -> Arc<Galley> {
        let fit = 0.99 * width / self.lay_out(text, size, Align::Center, f32::INFINITY).size().x;
        self.lay_out(text, size * fit.clamp(0.8, 1.0), Align::Center, width)
    }

    /// Draws text. The font is light, so the text is drawn several times, slightly offset, to embolden it.
    pub fn write(&self, at: Pos2, galley: Arc<Galley>, size: f32, strength: f32) {
        let ink = self.ground.lerp_to_gamma(self.ink, strength);
        let pixel = self.painter.pixels_per_point().recip();
        let strikes = (0.028 * size * self.unit / pixel).round() as u32;
        for (x, y) in (0..=strikes).flat_map(|x| (0..=strikes / 2).map(move |y| (x, y))) {
            let at = at + vec2(x as f32, y as f32) * pixel;
            self.painter.galley_with_override_text_color(at, galley.clone(), ink);
        }
    }

    pub fn card(&self, corner: Pos2, size: Vec2) -> Rect {
        let card = Rect::from_min_size(corner, size);
        self.painter.rect_filled(card, 1.6 * self.unit, self.ground.gamma_multiply(0.88));
        card
    }
}
