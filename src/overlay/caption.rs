//! A caption in each of its layouts.

use egui::epaint::RectShape;
use egui::{Color32, Pos2, Rect, Vec2, pos2, vec2};

use super::pen::{MARGIN, Pen};
use super::{RichText, Titles, code, gradient};
use crate::scene::markdown::{self, Line};
use crate::scene::{Caption, Layout};
use crate::view::{Background, Viewport};

/// A title above its detail, each with the strength of its ink.
struct TextBlock {
    lines: Vec<(RichText, f32)>,
    gap: f32,
}

impl TextBlock {
    /// Lays out the text, shrinking it until it fits the height of `room`.
    fn new(pen: &Pen, texts: [&str; 2], layout: Layout, room: Vec2) -> Self {
        let (sizes, gap) = match layout {
            Layout::Caption => ([6.2, 3.7], 0.8),
            Layout::Title => ([13.0, 4.6], 2.0),
            Layout::Side => ([6.6, 3.9], 3.0),
        };
        let is_empty = texts.map(str::is_empty);
        let texts = [vec![Line::literal(texts[0])], markdown::parse(texts[1])];
        let at_scale = |scale: f32| {
            let lines = (0..2).filter(|&it| !is_empty[it]).map(|part| {
                let (lines, size) = (&texts[part], scale * sizes[part]);
                let text = match layout {
                    Layout::Side => pen.lay_out_lines(lines, size, false, room.x),
                    _ => pen.fitted(lines, size, room.x),
                };
                (text, [1.0, 0.86][part])
            });
            Self { lines: lines.collect(), gap: scale * gap * pen.unit }
        };
        let fitting =
            [1.0, 0.85, 0.7, 0.55].into_iter().map(at_scale).find(|it| it.size().y <= room.y);
        fitting.unwrap_or_else(|| at_scale(0.4))
    }

    fn size(&self) -> Vec2 {
        let sizes = self.lines.iter().map(|it| it.0.size);
        sizes
            .reduce(|all, line| vec2(all.x.max(line.x), all.y + self.gap + line.y))
            .unwrap_or_default()
    }

    /// Draws the block. `at` is the lines' alignment point on its top edge.
    fn write(self, pen: &Pen, mut at: Pos2) {
        for (text, strength) in self.lines {
            pen.write_lines(at, &text, strength);
            at.y += text.size.y + self.gap;
        }
    }
}

impl Titles<'_> {
    pub(super) fn caption(
        &self,
        pen: &Pen,
        frame: Rect,
        (caption, layout): (&Caption, Layout),
        presence: f32,
    ) {
        let (unit, address) = (pen.unit, caption.qr.address(self.site));
        let texts = [&caption.title, &caption.detail].map(|it| it.translate(self.language));
        let (backing, side) = (pen.faded(presence), (Viewport::CODE as f32 - 2.0 * MARGIN) * unit);
        let backing = Some(&backing).filter(|_| self.background == Background::Backdrop);
        let mut room = frame.shrink(MARGIN * unit);
        let (block, at, code_corner);
        if layout == Layout::Side {
            let column = frame.with_max_x(frame.left() + Viewport::COLUMN as f32 * frame.width());
            room = column.shrink2(vec2(1.6, 1.4) * MARGIN * unit);
            let below = if address.is_some() { side + MARGIN * unit } else { 0.0 };
            block = TextBlock::new(pen, texts, layout, room.size() - Vec2::Y * below);
            at = pos2(room.left(), room.center().y - (block.size().y + below) / 2.0);
            code_corner = at + Vec2::Y * (block.size().y + MARGIN * unit);
            backing.inspect(|pen| shade_column(pen, column.right()));
        } else {
            code_corner = pos2(room.right() - side, room.center().y - side / 2.0 - 6.0 * unit);
            if address.is_some() && frame.aspect_ratio() > 1.0 {
                room.max.x = code_corner.x - MARGIN * unit;
            }
            block = TextBlock::new(pen, texts, layout, room.size());
            let size = block.size();
            let is_over_world = layout == Layout::Title && !caption.is_under_words;
            let top =
                if is_over_world { room.center().y - size.y / 2.0 } else { room.bottom() - size.y };
            at = pos2(room.center().x, top);
            let words = Rect::from_center_size(at + Vec2::Y * size.y / 2.0, size);
            backing.filter(|_| size.y > 0.0).inspect(|pen| shade_words(pen, words, is_over_world));
        }
        // The old caption fades out before the new one fades in, or neither could be read.
        let pen = pen.faded((2.0 * presence - 1.0).max(0.0));
        block.write(&pen, at);
        if let Some(address) = address {
            let square = Rect::from_min_size(code_corner, Vec2::splat(side));
            code::paint(&pen.painter, square, &address);
        }
    }
}

/// Paints a soft backing behind a caption, so that it is legible over a busy soup. The backing is invisible on an empty
/// world. A title has no space reserved for it, so the whole world is dimmed instead.
fn shade_words(pen: &Pen, words: Rect, is_over_world: bool) {
    if is_over_world {
        pen.painter.rect_filled(pen.painter.clip_rect(), 0, pen.dead.gamma_multiply(0.66));
    } else {
        let plate = RectShape::filled(
            words.expand2(vec2(3.4, 1.7) * pen.unit),
            3.0 * pen.unit,
            pen.dead.gamma_multiply(0.88),
        );
        pen.painter.add(plate.with_blur_width(2.6 * pen.unit));
    }
}

fn shade_column(pen: &Pen, right: f32) {
    let (clip, ground) = (pen.painter.clip_rect(), pen.ground.gamma_multiply(0.97));
    let stops = [
        (clip.left(), ground),
        (right - 4.0 * pen.unit, ground),
        (right + 2.0 * pen.unit, Color32::TRANSPARENT),
    ];
    pen.painter.add(gradient(
        stops.map(|(x, shade)| ([pos2(x, clip.top()), pos2(x, clip.bottom())], shade)),
    ));
}
