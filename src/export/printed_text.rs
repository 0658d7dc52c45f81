//! Turns laid-out text into the selectable lines of a PDF.

use std::iter::Peekable;
use std::sync::Arc;

use egui::epaint::ClippedShape;
use egui::epaint::text::Glyph;
use egui::{Color32, FontFamily, LayerId, Painter, Pos2, Rect, Shape};

use crate::bidi::is_right_to_left;
use crate::overlay::RichText;
use crate::platform::PrintedLine;
use crate::scene::markdown;

/// Lays out Markdown in black from the origin. Returns its lines and its height.
pub(super) fn typeset(
    context: &egui::Context,
    text: &str,
    size: f32,
    width: f32,
) -> (Vec<PrintedLine>, f32) {
    let mut height = 0.0;
    let mut output = context.run_ui(Default::default(), |ui| {
        let painter = Painter::new(ui.ctx().clone(), LayerId::background(), Rect::EVERYTHING);
        let text = RichText::new(&painter, &markdown::parse(text), size, false, width);
        text.paint(&painter, Pos2::ZERO, Color32::BLACK, 0.0);
        height = text.size.y;
    });
    output.textures_delta.clear();
    (extract_text(context, &mut output.shapes), height)
}

/// Removes the text from a frame's shapes, and returns it as lines for the PDF.
pub(super) fn extract_text(
    context: &egui::Context,
    shapes: &mut Vec<ClippedShape>,
) -> Vec<PrintedLine> {
    let fonts = context.fonts_mut(|fonts| {
        let own = fonts.definitions().families[&FontFamily::Proportional].iter();
        let own = own.map(|name| (*fonts.definitions().font_data[name]).clone());
        Arc::from_iter(own.chain(fonts.discovered_fonts().iter().map(|it| it.data.clone())))
    });
    let lifted = shapes.extract_if(.., |it| matches!(it.shape, Shape::Text(_)));
    let texts = Vec::from_iter(
        lifted.filter_map(|it| if let Shape::Text(text) = it.shape { Some(text) } else { None }),
    );
    let mut lines = Vec::new();
    // Bold text is drawn several times at slight offsets. Each such group becomes one text with a weight.
    for strikes in texts.chunk_by(|a, b| {
        Arc::ptr_eq(&a.galley, &b.galley) && a.pos.distance(b.pos) < 0.2 * a.galley.size().y
    }) {
        let (text, spread) = (&strikes[0], strikes[strikes.len() - 1].pos - strikes[0].pos);
        let Some(format) = text.galley.job.sections.first().map(|it| &it.format) else { continue };
        let mut letters = text.galley.text().chars().filter(|&it| it != '\n').peekable();
        lines.extend(text.galley.rows.iter().map(|row| {
            let corner = text.pos + spread / 2.0 + row.pos.to_vec2();
            PrintedLine {
                letters: place_letters(&mut letters, &row.glyphs, corner),
                size: format.font_id.size,
                weight: 0.7 * spread.x,
                is_italic: format.italics,
                is_spaced: format.extra_letter_spacing > 0.0,
                colour: text.override_text_color.unwrap_or(format.color),
                fonts: Arc::clone(&fonts),
            }
        }));
    }
    lines
}

/// Takes one row's letters from `letters`, and returns each with its position.
///
/// `Glyph::chr` is not reliable: all the glyphs of a ligature or an emoji give its first letter. But a row has one
/// glyph per letter, except in a right-to-left word, whose letters all get the position of its left end.
fn place_letters(
    letters: &mut Peekable<impl Iterator<Item = char>>,
    glyphs: &[Glyph],
    corner: Pos2,
) -> Vec<(char, Pos2)> {
    let is_in_word = |it: char| is_right_to_left(it) || ('\u{590}'..='\u{8ff}').contains(&it);
    let mut placed = Vec::new();
    for piece in glyphs.chunk_by(|a, b| is_in_word(a.chr) && is_in_word(b.chr)) {
        let at = corner + piece[0].pos.to_vec2();
        if is_in_word(piece[0].chr) {
            placed.extend(
                std::iter::from_fn(|| letters.next_if(|&it| is_in_word(it))).map(|it| (it, at)),
            );
        } else {
            placed.extend(letters.next().map(|it| (it, at)));
        }
    }
    placed
}
