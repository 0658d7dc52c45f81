//! Lays out and draws lines of [Markdown](markdown).
//!
//! The font has no bold face, so bold text is drawn several times, slightly offset. Each piece of one style is therefore
//! a galley of its own.

use std::sync::Arc;

use egui::text::{LayoutJob, TextFormat};
use egui::{Align, Color32, FontId, Galley, Painter, Pos2, Rect, Vec2, vec2};

use crate::bidi;
use crate::scene::markdown::{Line, Style};

/// The indent of a list, the gap after a marker, and how much wider bold strokes are. All are in ems.
const INDENT: f32 = 1.5;
const MARKER_GAP: f32 = 0.45;
const BOLD: f32 = 0.05;

struct Piece {
    at: Pos2,
    galley: Arc<Galley>,
    is_bold: bool,
}

/// Laid-out text. Its origin is on its top edge: in the middle if it is centred, and otherwise at the left.
pub struct RichText {
    pieces: Vec<Piece>,
    pub size: Vec2,
    em: f32,
}

impl RichText {
    /// `em` is the font's size. A centred list keeps its items aligned, and is centred as a whole.
    pub fn new(painter: &Painter, lines: &[Line], em: f32, is_centred: bool, width: f32) -> Self {
        let lay_out = |spans: &[(String, Style)], halign: Align, width: f32| {
            let mut job = LayoutJob { halign, ..LayoutJob::default() };
            job.wrap.max_width = width;
            for (text, style) in spans {
                let extra_letter_spacing = if style.is_bold { BOLD * em } else { 0.0 };
                let plain = TextFormat::simple(FontId::proportional(em), Color32::WHITE);
                job.append(
                    text,
                    0.0,
                    TextFormat { italics: style.is_italic, extra_letter_spacing, ..plain },
                );
            }
            painter.fonts_mut(|fonts| bidi::lay_out(fonts, job))
        };
        // Right-to-left text is reordered, after which its styles could not be placed.
        let is_styled = |line: &Line| line.has_styles() && !bidi::is_needed(&line.text());
        let has_list = lines.iter().any(|it| it.depth > 0);
        let halign = if is_centred && !has_list { Align::Center } else { Align::Min };
        let indent = |line: &Line| (line.depth as f32 * INDENT * em).min(width / 2.0);
        let wholes = Vec::from_iter(lines.iter().map(|line| {
            let plain = [(line.text(), Style::default())];
            lay_out(
                if is_styled(line) { &line.spans } else { &plain },
                halign,
                width - indent(line),
            )
        }));
        let widest = lines
            .iter()
            .zip(&wholes)
            .map(|(line, it)| indent(line) + it.size().x)
            .fold(0.0, f32::max);
        let (left, right) =
            if is_centred && has_list { (-widest / 2.0, widest / 2.0) } else { (0.0, width) };

        let (mut pieces, mut top) = (Vec::new(), 0.0);
        for (line, whole) in lines.iter().zip(wholes) {
            let is_from_right = whole.job.halign == Align::Max;
            let at = Pos2::new(
                if is_from_right { right - indent(line) } else { left + indent(line) },
                top,
            );
            top += whole.size().y;
            if let Some(marker) = &line.marker {
                let (side, way) =
                    if is_from_right { (Align::Min, 1.0) } else { (Align::Max, -1.0) };
                let galley = lay_out(&[(marker.clone(), Style::default())], side, f32::INFINITY);
                pieces.push(Piece {
                    at: at + Vec2::X * way * MARKER_GAP * em,
                    galley,
                    is_bold: false,
                });
            }
            if !is_styled(line) {
                pieces.push(Piece { at, galley: whole, is_bold: false });
                continue;
            }
            for (offset, text, style) in styled_runs(line, &whole) {
                let galley = lay_out(&[(text, style)], Align::Min, f32::INFINITY);
                pieces.push(Piece { at: at + offset, galley, is_bold: style.is_bold });
            }
        }
        Self { pieces, size: vec2(widest, top), em }
    }

    /// Draws the text with its origin `at`, and with all strokes wider by `weight` ems.
    pub fn paint(&self, painter: &Painter, at: Pos2, ink: Color32, weight: f32) {
        let pixel = painter.pixels_per_point().recip();
        for piece in &self.pieces {
            let at = at + piece.at.to_vec2();
            if painter
                .clip_rect()
                .intersects(Rect::from_min_size(at, Vec2::ZERO).expand2(piece.galley.size()))
            {
                let bold = if piece.is_bold { (BOLD * self.em).max(pixel) } else { 0.0 };
                embolden(painter, at, &piece.galley, ink, weight * self.em + bold);
            }
        }
    }

    /// The text without its styles, for a screen reader.
    pub fn text(&self) -> String {
        Vec::from_iter(self.pieces.iter().map(|it| it.galley.text().trim())).join(" ")
    }
}

/// Splits the rows of `whole`, which has one glyph for each letter of `line`, wherever the style changes.
fn styled_runs(line: &Line, whole: &Galley) -> Vec<(Vec2, String, Style)> {
    let mut letters =
        line.spans.iter().flat_map(|(text, style)| text.chars().map(|it| (it, *style)));
    let mut runs = Vec::new();
    for row in &whole.rows {
        let glyphs = Vec::from_iter(row.glyphs.iter().zip(&mut letters));
        for run in glyphs.chunk_by(|a, b| a.1.1 == b.1.1) {
            let (first, (_, style)) = run[0];
            runs.push((
                row.pos.to_vec2() + Vec2::X * first.pos.x,
                run.iter().map(|it| it.1.0).collect(),
                style,
            ));
        }
    }
    runs
}

/// Draws text whose strokes are `spread` points wider than the font's.
pub(super) fn embolden(
    painter: &Painter,
    at: Pos2,
    galley: &Arc<Galley>,
    ink: Color32,
    spread: f32,
) {
    let pixel = painter.pixels_per_point().recip();
    let strikes = (spread / pixel).round() as u32;
    for (x, y) in (0..=strikes).flat_map(|x| (0..=strikes / 2).map(move |y| (x, y))) {
        let at = at + vec2(x as f32, y as f32) * pixel;
        painter.galley_with_override_text_color(at, galley.clone(), ink);
    }
}
