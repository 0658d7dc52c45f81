//! Places slides on the pages of a PDF: one to a page for a screen, or several to a sheet of paper.

use egui::{Pos2, Rect, Vec2, pos2, vec2};
use strum::{EnumString, VariantArray};

use super::printed_text::typeset;
use crate::fonts;
use crate::platform::{Pdf, PrintedLine, PrintedPart};

// Lengths are in points. Presentation programs use the same width for a screen.
const SCREEN_WIDTH: f32 = 960.0;
const SCREEN_NOTES: f32 = 16.8;
const SCREEN_MARGIN: f32 = 38.0;
const PAPER_NOTES: f32 = 9.5;
const PAPER_MARGIN: f32 = 48.0;
const GAP: f32 = 18.0;
/// egui rounds to whole pixels, so text is laid out in pixels of this size.
const PIXEL: f32 = 0.25;
/// The slides on a sheet that has no notes.
const SLIDES_ON_A_SHEET: f32 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, EnumString, VariantArray)]
#[strum(ascii_case_insensitive)]
pub enum Paper {
    A4,
    Letter,
}

impl Paper {
    fn size(self) -> Vec2 {
        match self {
            Self::A4 => vec2(595.28, 841.89),
            Self::Letter => vec2(612.0, 792.0),
        }
    }
}

pub struct Pages {
    pdf: Pdf,
    paper: Option<Paper>,
    fonts: egui::Context,
    /// What is on the sheet that is being filled, and how far down it reaches.
    parts: Vec<PrintedPart>,
    filled: f32,
    pages: u64,
    slides: u64,
}

impl Pages {
    pub fn new(pdf: Pdf, paper: Option<Paper>) -> Self {
        Self {
            pdf,
            paper,
            fonts: fonts::context(),
            parts: Vec::new(),
            filled: PAPER_MARGIN,
            pages: 0,
            slides: 0,
        }
    }

    /// Adds a slide: a PNG with its size, the text on it, and notes in Markdown.
    pub fn add_slide(
        &mut self,
        picture: (Vec<u8>, Vec2),
        lines: Vec<PrintedLine>,
        notes: Option<&str>,
    ) {
        self.slides += 1;
        let (pixels, is_framed) = (picture.1, self.paper.is_some());
        let slide = |corner, width: f32| PrintedPart {
            corner,
            scale: width / pixels.x,
            picture: Some(picture),
            is_framed,
            lines,
        };
        let Some(paper) = self.paper else {
            let mut size = pixels * SCREEN_WIDTH / pixels.x;
            self.parts.push(slide(Pos2::ZERO, size.x));
            if let Some(notes) = notes {
                let (lines, height) =
                    self.typeset(notes, SCREEN_NOTES, size.x - 2.0 * SCREEN_MARGIN);
                self.write(pos2(SCREEN_MARGIN, size.y + SCREEN_MARGIN), lines);
                size.y += (height + 2.0 * SCREEN_MARGIN).max(size.y / 2.0);
            }
            return self.end_page(size);
        };

        let room = Rect::from_min_size(Pos2::ZERO, paper.size()).shrink(PAPER_MARGIN);
        let widest = if notes.is_some() { room.width() / 2.0 } else { room.width() };
        let most = vec2(widest, (room.height() + GAP) / SLIDES_ON_A_SHEET - GAP - 0.1);
        let size = pixels * (most / pixels).min_elem();
        let left = if notes.is_some() { room.left() } else { room.center().x - size.x / 2.0 };
        let column = left + size.x + GAP;
        let (mut notes, height) = notes
            .map(|it| self.typeset(it, PAPER_NOTES, room.right() - column))
            .unwrap_or_default();
        if self.filled + size.y.max(height) > room.bottom() && !self.parts.is_empty() {
            self.end_sheet(paper);
        }
        let mut top = self.filled;
        self.number(self.slides, pos2(left - 7.0, top), 1.0);
        self.parts.push(slide(pos2(left, top), size.x));
        self.filled += size.y + GAP;
        // Notes that are longer than a sheet go on over the next ones.
        let baseline = |line: &PrintedLine| line.letters.first().map_or(0.0, |it| it.1.y * PIXEL);
        while let Some(first) = notes.iter().position(|it| top + baseline(it) > room.bottom()) {
            let rest = notes.split_off(first);
            self.write(pos2(column, top), std::mem::replace(&mut notes, rest));
            self.end_sheet(paper);
            top = room.top() + PAPER_NOTES - baseline(&notes[0]);
        }
        self.write(pos2(column, top), notes);
        self.filled = self.filled.max(top + height + GAP);
    }

    /// Returns the document and its number of pages.
    pub fn finish(mut self) -> (Pdf, u64) {
        self.paper.into_iter().for_each(|paper| self.end_sheet(paper));
        (self.pdf, self.pages)
    }

    fn typeset(&self, text: &str, size: f32, width: f32) -> (Vec<PrintedLine>, f32) {
        let (lines, height) = typeset(&self.fonts, text, size / PIXEL, width / PIXEL);
        (lines, height * PIXEL)
    }

    fn write(&mut self, corner: Pos2, lines: Vec<PrintedLine>) {
        self.parts.push(PrintedPart { corner, scale: PIXEL, lines, ..PrintedPart::default() });
    }

    /// Writes a number, of which the given `share` lies to the left of `at`.
    fn number(&mut self, number: u64, at: Pos2, share: f32) {
        const DIGIT_WIDTH: f32 = 0.56 * PAPER_NOTES;
        let digits = number.to_string();
        let (lines, _) = self.typeset(&digits, PAPER_NOTES, PAPER_MARGIN);
        self.write(at - Vec2::X * share * DIGIT_WIDTH * digits.len() as f32, lines);
    }

    fn end_sheet(&mut self, paper: Paper) {
        let size = paper.size();
        self.number(self.pages + 1, pos2(size.x / 2.0, size.y - 0.75 * PAPER_MARGIN), 0.5);
        self.end_page(size);
    }

    fn end_page(&mut self, size: Vec2) {
        self.pdf.add_page(size, std::mem::take(&mut self.parts));
        (self.pages, self.filled) = (self.pages + 1, PAPER_MARGIN);
    }
}
