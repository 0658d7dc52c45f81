//! Writes a PDF of images with text over them. Native only: the library is too large for the web build.

use std::io;
use std::sync::Arc;

use egui::{FontData, Vec2};
use krilla::color::rgb;
use krilla::geom::{Point, Size, Transform};
use krilla::image::Image;
use krilla::page::PageSettings;
use krilla::paint::{Fill, LineJoin, Paint, Stroke};
use krilla::text::{Font, TextDirection};
use skrifa::{FontRef, MetadataProvider};

use crate::platform::PrintedLine;

/// In points. Presentation programs use the same width.
const PAGE_WIDTH: f32 = 960.0;

pub struct Pdf {
    document: krilla::Document,
    fonts: Vec<(FontData, Option<Font>)>,
}

impl Pdf {
    pub fn new() -> Option<Self> {
        Some(Self { document: krilla::Document::new(), fonts: Vec::new() })
    }

    /// Adds a page with a PNG of `size` at the top, and `below` more pixels of space under it.
    pub fn add_page(&mut self, (png, size): (Vec<u8>, Vec2), below: f32, lines: &[PrintedLine]) {
        let scale = PAGE_WIDTH / size.x;
        let settings = PageSettings::from_wh(PAGE_WIDTH, (size.y + below) * scale)
            .expect("a picture has pixels");
        let mut page = self.document.start_page_with(settings);
        let mut surface = page.surface();
        surface.push_transform(&Transform::from_scale(scale, scale));
        let picture = Image::from_png(png.into(), true).expect("it has just been encoded");
        surface.draw_image(picture, Size::from_wh(size.x, size.y).expect("a picture has pixels"));
        for line in lines {
            let paint =
                Paint::from(rgb::Color::new(line.colour.r(), line.colour.g(), line.colour.b()));
            let outline = Stroke {
                paint: paint.clone(),
                width: line.weight,
                line_join: LineJoin::Round,
                ..Stroke::default()
            };
            surface.set_stroke((line.weight > 0.0).then_some(outline));
            surface.set_fill(Some(Fill { paint, ..Fill::default() }));
            let font_index = |letter| line.fonts.iter().position(|it| has_letter(it, letter));
            // The PDF has no colour emoji, so variation selectors are left out.
            let letters =
                Vec::from_iter(line.letters.iter().filter(|it| !"\u{fe0e}\u{fe0f}".contains(it.0)));
            for run in letters.chunk_by(|a, b| font_index(a.0) == font_index(b.0)) {
                let Some(font) =
                    font_index(run[0].0).and_then(|it| embedded(&mut self.fonts, &line.fonts[it]))
                else {
                    continue;
                };
                let left = run.iter().map(|it| it.1.x).fold(f32::INFINITY, f32::min);
                let text = String::from_iter(run.iter().map(|it| it.0));
                surface.draw_text(
                    Point::from_xy(left, run[0].1.y),
                    font,
                    line.size,
                    &text,
                    false,
                    TextDirection::Auto,
                );
            }
        }
        surface.pop();
    }

    pub fn finish(self) -> io::Result<Vec<u8>> {
        self.document.finish().map_err(io::Error::other)
    }
}

fn has_letter(font: &FontData, letter: char) -> bool {
    FontRef::from_index(font.bytes(), font.index).is_ok_and(|it| it.charmap().map(letter).is_some())
}

/// Returns the PDF font for `data`. `known` caches the fonts, so that each is parsed once.
fn embedded(known: &mut Vec<(FontData, Option<Font>)>, data: &FontData) -> Option<Font> {
    let is_it = |it: &FontData| std::ptr::eq(it.bytes(), data.bytes()) && it.index == data.index;
    if !known.iter().any(|it| is_it(&it.0)) {
        known.push((data.clone(), Font::new(Arc::clone(&data.font).into(), data.index)));
    }
    known.iter().find(|it| is_it(&it.0))?.1.clone()
}
