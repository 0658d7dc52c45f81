//! Everything drawn over the world. This file has the counters, the legend and the explain mode's key.
//!
//! All sizes are in [units](Viewport::unit), so that the result looks the same at any resolution.

use egui::{Align, Painter, Rect, StrokeKind, Vec2, vec2};

use super::pen::{MARGIN, Pen};
use super::{MarkShape, colour, gradient};
use crate::fonts::missing_letters;
use crate::rule::Rule;
use crate::scene::{Layout, Look, Scene, Site};
use crate::view::{
    Background, ExplainUniforms, LegendEntry, Palette, Rgb, ShownColouring, Viewer, Viewport,
};
use crate::words::{Language, Message, message};

const LEGEND: f32 = 1.9;

pub struct Titles<'a> {
    /// The scene whose caption and marks are shown.
    pub scene: Option<&'a Scene>,
    pub change: Change<'a>,
    pub viewer: &'a Viewer,
    pub language: Language,
    pub site: &'a Site,
    pub look: &'a Look,
    pub rule: Rule,
    pub has_legend: bool,
    pub background: Background,
    pub generation: u64,
    pub population: u64,
}

/// The state of a cross-fade from one scene's titles to the next scene's.
#[derive(Clone, Copy)]
pub struct Change<'a> {
    pub leaving: Option<&'a Scene>,
    /// Whether both scenes are steps of one slide, so that their marks are on the same world.
    pub is_step: bool,
    /// The fade's progress, from 0 to 1.
    pub presence: f64,
}

impl Change<'_> {
    pub const OVER: Self = Self { leaving: None, is_step: false, presence: 1.0 };
}

/// Returns warnings about showing these scenes: letters that no font has, and QR codes that lack a `site`.
pub fn caveats<'a>(
    scenes: impl IntoIterator<Item = &'a Scene>,
    language: Language,
    site: Option<&Site>,
) -> Vec<Message> {
    let scenes = Vec::from_iter(scenes);
    let is_local = site.is_none() && scenes.iter().any(|it| it.has_own_qr());
    let letters = missing_letters(scenes.iter().flat_map(|it| it.texts(language)));
    letters.into_iter().chain(is_local.then_some(message!("qr-local"))).collect()
}

impl Titles<'_> {
    /// Paints all the overlays within the stage. `viewport` must not already have room taken out for the caption.
    /// Returns where the marks are.
    pub fn paint(&self, painter: &Painter, viewport: &Viewport) -> Vec<MarkShape> {
        let scale = painter.pixels_per_point();
        let [centre, size] =
            [viewport.centre, viewport.stage].map(|it| vec2(it.x as f32, it.y as f32) / scale);
        let frame = Rect::from_center_size(centre.to_pos2(), size);
        let palette = Palette::named(self.look.palette);
        let ink = colour(Rgb(if palette.is_light() { 0x101218 } else { 0xffffff }));
        let pen = Pen {
            painter: painter.clone(),
            unit: viewport.unit() as f32 / scale,
            ground: colour(palette.backdrop()),
            dead: colour(palette.dead),
            ink,
        };
        let [before, now] =
            [self.change.leaving, self.scene].map(|it| it.map(|scene| &scene.caption));
        let is_beside = now.is_some_and(|it| viewport.layout_of(it) == Layout::Side);
        let world = frame.with_min_x(
            frame.left() + if is_beside { Viewport::COLUMN as f32 * size.x } else { 0.0 },
        );

        let marks = self.marks(&pen, world);
        let presence = if before == now { 1.0 } else { self.change.presence as f32 };
        for (caption, presence) in [(before, 1.0 - presence), (now, presence)] {
            if let Some(caption) = caption.filter(|_| presence > 0.0) {
                self.caption(&pen, frame, (caption, viewport.layout_of(caption)), presence);
            }
        }
        if self.look.counters {
            self.counters(&pen, world);
        }
        if self.look.explain && !self.look.view.is_voxels() && ExplainUniforms::suits(&self.rule) {
            self.key(&pen, world, &palette);
        } else if self.has_legend {
            self.legend(&pen, world, &self.viewer.coloured(self.look));
        }
        marks
    }

    fn counters(&self, pen: &Pen, frame: Rect) {
        let rows =
            [(message!("generation"), self.generation), (message!("population"), self.population)];
        let rows = rows.map(|(label, number)| {
            (label.translate(self.language).to_uppercase(), self.language.count(number))
        });
        // The card widens by whole digits, so that it does not twitch.
        let digits = rows.iter().map(|row| row.1.len()).max().unwrap_or(0).max(5) as f32;
        let size = vec2(3.3 * digits + 4.6, 23.0) * pen.unit;
        let card =
            pen.card(frame.right_top() + vec2(-MARGIN, MARGIN) * pen.unit - Vec2::X * size.x, size);
        for ((label, number), top) in rows.into_iter().zip([1.8, 12.0]) {
            for (text, size, down, strength) in [(&label, 2.4, 0.0, 0.75), (&number, 5.8, 2.5, 1.0)]
            {
                let galley = pen.lay_out(text, size, Align::Max, f32::INFINITY);
                let at = card.right_top() + vec2(-2.4, top + down) * pen.unit;
                pen.write(at, galley, size, strength);
            }
        }
    }

    /// Draws the legend as one line at the top left, shrinking it if needed to fit beside the counters.
    fn legend(&self, pen: &Pen, frame: Rect, coloured: &ShownColouring) {
        enum LegendItem {
            Text(String),
            Colours(Vec<Rgb>),
        }
        let words = |text: Message| LegendItem::Text(text.translate(self.language));
        let parts =
            coloured.legend(self.look, &self.rule).into_iter().flat_map(|entry| match entry {
                LegendEntry::Swatch(colour, name) => {
                    vec![(LegendItem::Colours(vec![colour]), 0.7), (words(name), 2.0)]
                }
                LegendEntry::Scale(colours, [first, last]) => {
                    vec![
                        (words(first), 1.0),
                        (LegendItem::Colours(colours), 1.0),
                        (words(last), 2.0),
                    ]
                }
            });
        let parts = Vec::from_iter(parts);
        let lay_out = |pen: &Pen, text: &str| pen.lay_out(text, LEGEND, Align::Min, f32::INFINITY);
        let width_of = |pen: &Pen, part: &LegendItem| match part {
            LegendItem::Text(text) => lay_out(pen, text).size().x,
            LegendItem::Colours(colours) => pen.unit * if colours.len() == 1 { 1.5 } else { 11.0 },
        };
        let whole = |pen: &Pen| {
            parts.iter().map(|(part, gap)| width_of(pen, part) + gap * pen.unit).sum::<f32>()
                + 1.2 * pen.unit
        };
        let room = frame.width() - pen.unit * if self.look.counters { 42.0 } else { 4.0 };
        let pen = &Pen { unit: pen.unit * (room / whole(pen)).clamp(0.5, 1.0), ..pen.clone() };
        let card =
            pen.card(frame.min + Vec2::splat(2.0 * pen.unit), vec2(whole(pen), 4.2 * pen.unit));
        let mut at = card.left_center() + Vec2::X * 1.6 * pen.unit;
        for (part, gap) in &parts {
            let (width, half) = (width_of(pen, part), Vec2::Y * 0.75 * pen.unit);
            match part {
                LegendItem::Text(text) => {
                    let galley = lay_out(pen, text);
                    pen.write(at - Vec2::Y * galley.size().y / 2.0, galley, 0.0, 0.9);
                }
                LegendItem::Colours(colours) if colours.len() == 1 => {
                    let swatch = Rect::from_min_max(at - half, at + half + Vec2::X * width);
                    pen.painter.rect_filled(swatch, 0.3 * pen.unit, colour(colours[0]));
                }
                LegendItem::Colours(colours) => {
                    let stop = |(index, &rgb): (usize, &Rgb)| {
                        let middle =
                            at + Vec2::X * width * index as f32 / (colours.len() - 1) as f32;
                        ([middle - 0.7 * half, middle + 0.7 * half], colour(rgb))
                    };
                    pen.painter.add(gradient(colours.iter().enumerate().map(stop)));
                }
            }
            at.x += width + gap * pen.unit;
        }
    }

    fn key(&self, pen: &Pen, frame: Rect, palette: &Palette) {
        let names = [
            message!("fate-born"),
            message!("fate-survives"),
            message!("fate-lonely"),
            message!("fate-crowded"),
        ];
        let names = names.map(|name| {
            pen.lay_out(&name.translate(self.language), 3.2, Align::Min, f32::INFINITY)
        });
        let widest = names.iter().map(|name| name.size().x).fold(0.0, f32::max);
        let card = pen.card(
            frame.min + Vec2::splat(MARGIN * pen.unit),
            vec2(widest + 9.8 * pen.unit, 23.0 * pen.unit),
        );
        for (row, (name, fate)) in names.into_iter().zip(palette.fates().map(colour)).enumerate() {
            let middle = card.min + vec2(4.0, 4.1 + 4.9 * row as f32) * pen.unit;
            let fill = if row == 0 { fate.gamma_multiply(0.16) } else { fate };
            let swatch = Rect::from_center_size(middle, Vec2::splat(3.3 * pen.unit));
            let edge = (0.3 * pen.unit, fate);
            pen.painter.rect(swatch, 0.6 * pen.unit, fill, edge, StrokeKind::Inside);
            pen.write(middle + vec2(3.4 * pen.unit, -name.size().y / 2.0), name, 3.2, 1.0);
        }
    }
}
