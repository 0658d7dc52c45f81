//! Writes a deck as a PDF with a page for each slide. The world is an image, and the words are selectable text.

use std::io::Write;
use std::iter::Peekable;
use std::sync::Arc;

use egui::epaint::ClippedShape;
use egui::epaint::text::Glyph;
use egui::text::LayoutJob;
use egui::{Align, Color32, FontFamily, FontId, Pos2, Shape, Vec2, pos2};

use super::{Export, ExportError, Footage, InvalidExport, Offscreen};
use crate::bidi::{self, is_right_to_left};
use crate::fonts;
use crate::gpu::Gpu;
use crate::overlay::caveats;
use crate::platform::{Output, Pdf, PrintedLine, Progress};
use crate::scene::{Qr, Scene, TranslatableText};
use crate::words::{Count, Language, Message, message};

/// The font size and the margin of the notes, as percentages of the picture's width.
const NOTES_SIZE: f32 = 1.75;
const NOTES_MARGIN: f32 = 4.0;

impl Export {
    pub(super) async fn write_handout(
        &self,
        gpu: &Gpu,
        progress: &Progress,
        mut tell: impl FnMut(Message),
    ) -> Result<Message, ExportError> {
        let slides = match (&self.footage, self.frames) {
            (Footage::Scene(scene), None) => std::slice::from_ref(scene),
            (Footage::Slides(scenes), None) => scenes,
            _ => return Err(InvalidExport::PdfOfClip.into()),
        };
        Offscreen::check_size(gpu, self.resolution)?;
        let (mut pdf, mut output) =
            (Pdf::new().ok_or(InvalidExport::PdfInBrowser)?, Output::create(&self.path)?);
        let (mut offscreen, language) =
            (Offscreen::with_quality(gpu, self.resolution, self.finish)?, self.setting.language);
        caveats(slides.iter().map(Arc::as_ref), language, self.setting.site.as_ref())
            .into_iter()
            .for_each(&mut tell);
        let size = Vec2::from(self.resolution.as_vec2().to_array());
        for (place, slide) in slides.iter().enumerate() {
            progress.set(place as u64, slides.len() as u64);
            let drawn = offscreen.draw_still(&state_to_print(slide), &self.setting, true).await;

            let mut lines = drawn.map_err(|error| InvalidExport::Slide(place + 1, error))?;
            let below = if self.notes {
                add_notes(&mut lines, &notes_of(slide, language), size)
            } else {
                0.0
            };
            let mut png = Vec::new();
            offscreen
                .read()
                .await?
                .write_png(None, &mut png)
                .expect("writing to memory cannot fail");
            pdf.add_page((png, size), below, &lines);
        }
        output.write(|out| out.write_all(&pdf.finish()?))?;
        Output::finish_all([output])?;
        Ok(message!("written-pdf", path = self.path, count = Count(slides.len() as u64)))
    }
}

/// Returns the state of a slide to print: after the last step that sets marks or a view before the caption changes. It
/// shows the slide's last QR code.
fn state_to_print(slide: &Scene) -> Scene {
    let own = slide.steps.iter().take_while(|it| it.scene.caption.title == slide.caption.title);
    let last = own.filter(|it| it.keys.mark.is_some() || it.keys.view.is_some()).last();
    let mut state = last.map_or(slide, |it| &it.scene).clone();
    state.caption.qr = slide
        .states()
        .map(|it| it.caption.qr.clone())
        .filter(|it| *it != Qr::Off)
        .last()
        .unwrap_or_default();
    state
}

/// Returns the slide's notes, followed by any caption, detail and notes that each step sets.
fn notes_of(slide: &Scene, language: Language) -> String {
    let mut paragraphs = vec![slide.notes.translate(language).trim().to_owned()];
    for (number, step) in (1u32..).zip(&slide.steps) {
        let own = [&step.keys.caption, &step.keys.detail, &step.keys.notes].into_iter().flatten();
        let said = Vec::from_iter(
            own.map(|it: &TranslatableText| it.translate(language).trim())
                .filter(|it| !it.is_empty()),
        );
        let said = said.join("\n");
        let after_digits = said.trim_start_matches(|it: char| it.is_ascii_digit());
        if after_digits != said && [". ", ") "].iter().any(|it| after_digits.starts_with(it)) {
            // The speaker has numbered it already.
            paragraphs.push(said);
        } else if !said.is_empty() {
            paragraphs
                .push(format!("{}: {said}", message!("step-number", number).translate(language)));
        }
    }
    paragraphs.retain(|it| !it.is_empty());
    paragraphs.join("\n\n")
}

/// Lays out `text` under a picture of the given size, and returns the height that it takes.
fn add_notes(lines: &mut Vec<PrintedLine>, text: &str, picture: Vec2) -> f32 {
    let (unit, context, mut height) = (picture.x / 100.0, fonts::context(), 0.0);
    let mut output = context.run_ui(Default::default(), |ui| {
        let (font, margin) = (FontId::proportional(NOTES_SIZE * unit), NOTES_MARGIN * unit);
        height = margin;
        // Each paragraph is aligned by the direction of its own text.
        for paragraph in text.lines() {
            let job = LayoutJob::simple(
                paragraph.into(),
                font.clone(),
                Color32::BLACK,
                picture.x - 2.0 * margin,
            );
            let galley = ui.fonts_mut(|fonts| bidi::lay_out(fonts, job));
            let x = if galley.job.halign == Align::Max { picture.x - margin } else { margin };
            let top = pos2(x, picture.y + height);
            height += galley.size().y;
            ui.painter().galley(top, galley, Color32::BLACK);
        }
        height += margin;
    });
    output.textures_delta.clear();
    lines.extend(extract_text(&context, &mut output.shapes));
    height.max(0.5 * picture.y)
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
