//! Writes a PDF of images with text over them. Native only: the library is too large for the web build.

use std::io;
use std::sync::Arc;

use egui::{FontData, Vec2};
use krilla::color::rgb;
use krilla::geom::{PathBuilder, Point, Rect, Size, Transform};
use krilla::image::Image;
use krilla::page::PageSettings;
use krilla::paint::{Fill, LineJoin, Paint, Stroke};
use krilla::surface::Surface;
use krilla::text::{Font, TextDirection};
use skrifa::{FontRef, MetadataProvider};

use crate::platform::{PrintedLine, PrintedPart};

/// How far italics lean, as egui draws them.
const SLANT: f32 = 0.25;

pub struct Pdf {
    document: krilla::Document,
    fonts: Vec<(FontData, Option<Font>)>,
}

impl Pdf {
    pub fn new() -> Option<Self> {
        Some(Self { document: krilla::Document::new(), fonts: Vec::new() })
    }

    /// Adds a page whose `size` is in points.
    pub fn add_page(&mut self, size: Vec2, parts: Vec<PrintedPart>) {
        let settings = PageSettings::from_wh(size.x, size.y).expect("a page has a size");
        let mut page = self.document.start_page_with(settings);
        let mut surface = page.surface();
        for PrintedPart { corner, scale, picture, is_framed, lines } in parts {
            surface
                .push_transform(&Transform::from_row(scale, 0.0, 0.0, scale, corner.x, corner.y));
            if let Some((png, size)) = picture {
                let picture = Image::from_png(png.into(), true).expect("it has just been encoded");
                surface.draw_image(
                    picture,
                    Size::from_wh(size.x, size.y).expect("a picture has pixels"),
                );
                if is_framed {
                    frame(&mut surface, size, 0.5 / scale);
                }
            }
            lines.iter().for_each(|line| write(&mut surface, &mut self.fonts, line));
            surface.pop();
        }
    }

    pub fn finish(self) -> io::Result<Vec<u8>> {
        self.document.finish().map_err(io::Error::other)
    }
}

fn frame(surface: &mut Surface, size: Vec2, width: f32) {
    let mut path = PathBuilder::new();
    path.push_rect(Rect::from_xywh(0.0, 0.0, size.x, size.y).expect("a picture has pixels"));
    surface.set_fill(None);
    surface.set_stroke(Some(Stroke {
        paint: rgb::Color::new(150, 150, 150).into(),
        width,
        ..Stroke::default()
    }));
    path.finish().iter().for_each(|path| surface.draw_path(path));
}

fn write(surface: &mut Surface, fonts: &mut Vec<(FontData, Option<Font>)>, line: &PrintedLine) {
    let paint = Paint::from(rgb::Color::new(line.colour.r(), line.colour.g(), line.colour.b()));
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
    for run in letters.chunk_by(|a, b| !line.is_spaced && font_index(a.0) == font_index(b.0)) {
        let Some(font) = font_index(run[0].0).and_then(|it| embedded(fonts, &line.fonts[it]))
        else {
            continue;
        };
        let left = run.iter().map(|it| it.1.x).fold(f32::INFINITY, f32::min);
        let (text, slant) = (
            String::from_iter(run.iter().map(|it| it.0)),
            if line.is_italic { SLANT } else { 0.0 },
        );
        surface.push_transform(&Transform::from_row(1.0, 0.0, -slant, 1.0, left, run[0].1.y));
        surface.draw_text(
            Point::from_xy(0.0, 0.0),
            font,
            line.size,
            &text,
            false,
            TextDirection::Auto,
        );
        surface.pop();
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
