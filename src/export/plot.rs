//! Draws what a sweep found: a chart against the density, or a map of the rules.

use std::collections::BTreeMap;

use egui::{
    Align2, Color32, ColorImage, FontId, Painter, Pos2, Rect, Stroke, TextureOptions, pos2, vec2,
};
use glam::UVec2;
use rustc_hash::FxHashMap;

use super::{Offscreen, Picture};
use crate::analysis::sweep::Outcome;
use crate::gpu::{Gpu, GpuError};
use crate::overlay::colour;
use crate::pattern::SizeText;
use crate::pattern::format::RuleInWorld;
use crate::rule::{Counts, Rule};
use crate::scene::{PaletteName, Setup};
use crate::view::{Palette, Rgb};
use crate::words::Count;

const SIZE: UVec2 = UVec2::new(2400, 1400);
/// The side of each of the plot's two panels, and their top left corners.
const PANEL: f32 = 1024.0;
const CORNERS: [Pos2; 2] = [pos2(140.0, 230.0), pos2(1316.0, 230.0)];
const TITLES: [&str; 2] = ["Cells that are not dead", "Cells that changed in the last generation"];
/// The colours of a chart's lines. A sweep with more rules than colours is drawn as a map.
const LINE_COLOURS: [u32; 8] =
    [0x22b8ff, 0xff8fb4, 0xffd166, 0x3fe0a0, 0xb58cff, 0xff7a3d, 0xe8ecf5, 0x9ad14b];
/// The most rules for which a map's tiles have room for their names.
const MOST_NAMED: usize = 81;
const TEXT: Color32 = Color32::from_rgb(0xee, 0xf1, 0xf8);
const FAINT: Color32 = Color32::from_rgb(0x98, 0xa0, 0xb8);

/// The running mean, over several worlds, of the fraction of cells that each panel shows.
#[derive(Clone, Copy, Default)]
struct Mean {
    sums: [f64; 2],
    worlds: f64,
}

impl Mean {
    fn add(&mut self, shares: [f64; 2]) {
        self.sums = [0, 1].map(|panel| self.sums[panel] + shares[panel]);
        self.worlds += 1.0;
    }

    fn of(&self, panel: usize) -> f32 {
        (self.sums[panel] / self.worlds) as f32
    }
}

#[derive(Default)]
pub struct Plot {
    generations: u64,
    /// The first world's setup, and the number of worlds.
    first: Option<Setup>,
    worlds: u64,
    /// The mean for each rule, in the order of arrival. `indices` gives each rule's position here.
    rules: Vec<(RuleInWorld, Mean)>,
    indices: FxHashMap<RuleInWorld, usize>,
    /// For each of the first few rules, the mean at each density, keyed by `f64::to_bits`.
    lines: [BTreeMap<u64, Mean>; LINE_COLOURS.len()],
}

fn write(
    painter: &Painter,
    at: Pos2,
    anchor: Align2,
    text: impl ToString,
    (size, ink): (f32, Color32),
) -> Rect {
    painter.text(at, anchor, text, FontId::proportional(size), ink)
}

/// Writes the grey text of an axis or a subtitle.
fn label(painter: &Painter, at: Pos2, anchor: Align2, text: impl ToString, size: f32) {
    write(painter, at, anchor, text, (size, FAINT));
}

fn title(label: &RuleInWorld) -> String {
    label.rule.title() + &label.suffix()
}

fn percent(share: f32) -> String {
    format!("{}%", (share * 1e5).round() / 1e3)
}

/// Maps a fraction of cells to a colour, from the background through cool to warm. The square root spreads out the
/// small fractions that most rules give.
fn shade(palette: &Palette, share: f32) -> Color32 {
    let level = share.sqrt();
    colour(palette.dead.blend(palette.ramp.at(1.25 * (1.0 - level)), (5.0 * level).min(1.0)))
}

impl Plot {
    pub fn new(generations: u64) -> Self {
        Self { generations, ..Self::default() }
    }

    pub fn add(&mut self, label: RuleInWorld, setup: &Setup, outcome: &Outcome) {
        let shares = [outcome.population, outcome.changed]
            .map(|it| it as f64 / setup.bounds().volume() as f64);
        let place = *self.indices.entry(label).or_insert_with(|| {
            self.rules.push((label, Mean::default()));
            self.rules.len() - 1
        });
        self.rules[place].1.add(shares);
        if let Some((line, soup)) = self.lines.get_mut(place).zip(setup.soup()) {
            line.entry(soup.density.0.to_bits()).or_default().add(shares);
        }
        self.first.get_or_insert_with(|| setup.clone());
        self.worlds += 1;
    }

    pub async fn draw(&self, gpu: &Gpu) -> Result<Picture, GpuError> {
        let (mut offscreen, palette) =
            (Offscreen::new(gpu, SIZE)?, Palette::named(PaletteName::Dark));
        let is_chart = self.rules.len() <= LINE_COLOURS.len() && self.lines[0].len() > 1;
        offscreen.draw_over(1.0, false, |painter, _, _| {
            painter.rect_filled(painter.clip_rect(), 0, colour(palette.backdrop()));
            self.heading(painter, is_chart);
            for (panel, corner) in CORNERS.into_iter().enumerate() {
                let frame = Rect::from_min_size(corner, vec2(PANEL, PANEL));
                let at = corner - vec2(0.0, 18.0);
                write(painter, at, Align2::LEFT_BOTTOM, TITLES[panel], (34.0, TEXT));
                if is_chart {
                    self.chart(painter, &palette, frame, panel)
                } else {
                    self.map(painter, &palette, frame, panel)
                }
            }
        });
        offscreen.read().await
    }

    fn heading(&self, painter: &Painter, is_chart: bool) {
        let subject = match &self.rules[..] {
            [(rule, _)] => title(rule),
            rules => format!("{} rules", Count(rules.len() as u64)),
        };
        let title = format!("{subject} at generation {}", Count(self.generations));
        let title =
            write(painter, pos2(CORNERS[0].x, 112.0), Align2::LEFT_BOTTOM, title, (60.0, TEXT));
        let Some(first) = &self.first else { return };
        let each = self.worlds
            / self.rules.len() as u64
            / if is_chart { self.lines[0].len() as u64 } else { 1 };
        let soups = match first.soup().filter(|_| self.lines[0].len() == 1) {
            Some(soup) => format!("{} soups", percent(soup.density.0 as f32)),
            None => "soups".into(),
        };
        let mean = if each > 1 { format!(", the mean of {}", Count(each)) } else { String::new() };
        let about = format!("{} {soups}, {} edges{mean}", SizeText(first.size), first.edges);
        let at = title.right_bottom() + vec2(32.0, -7.0);
        label(painter, at, Align2::LEFT_BOTTOM, about, 30.0);
    }

    fn chart(&self, painter: &Painter, palette: &Palette, frame: Rect, panel: usize) {
        let highest = self
            .lines
            .iter()
            .flat_map(BTreeMap::values)
            .map(|it| it.of(panel))
            .fold(1e-4, f32::max);
        let decade = 10f32.powf((highest / 6.0).log10().floor());
        let step = [1.0, 2.0, 5.0]
            .map(|it| it * decade)
            .into_iter()
            .find(|step| 6.0 * step >= highest)
            .unwrap_or(10.0 * decade);
        let steps = (highest / step).ceil();
        let point = |density: f32, share: f32| {
            frame.lerp_inside(vec2(density, 1.0 - share / (steps * step)))
        };
        painter.rect_filled(frame, 0, colour(palette.dead));
        let grid = Stroke::new(1.5, colour(palette.dead).lerp_to_gamma(FAINT, 0.2));
        for share in (0..=steps as u32).map(|it| it as f32 * step) {
            painter.line_segment([point(0.0, share), point(1.0, share)], grid);
            let at = point(0.0, share) - vec2(14.0, 0.0);
            label(painter, at, Align2::RIGHT_CENTER, percent(share), 26.0);
        }
        for density in (0..=5).map(|it| it as f32 / 5.0) {
            let at = point(density, 0.0) + vec2(0.0, 14.0);
            label(painter, at, Align2::CENTER_TOP, percent(density), 26.0);
        }
        let at = frame.center_bottom() + vec2(0.0, 60.0);
        label(painter, at, Align2::CENTER_TOP, "Density of the soup", 30.0);
        let mut key = frame.right_top() + vec2(-24.0, 18.0);
        for ((line, ink), (rule, _)) in
            self.lines.iter().zip(LINE_COLOURS.map(|it| colour(Rgb(it)))).zip(&self.rules)
        {
            let points = Vec::from_iter(
                line.iter().map(|(&bits, mean)| point(f64::from_bits(bits) as f32, mean.of(panel))),
            );
            points
                .iter()
                .filter(|_| points.len() <= 60)
                .for_each(|&at| _ = painter.circle_filled(at, 7.0, ink));
            painter.line(points, Stroke::new(4.5, ink));
            if self.rules.len() > 1 {
                key.y =
                    write(painter, key, Align2::RIGHT_TOP, title(rule), (30.0, ink)).bottom() + 4.0;
            }
        }
    }

    /// Draws a tile per rule. Over 1,024 plain B/S rules are placed by birth and survival counts, and others in order.
    fn map(&self, painter: &Painter, palette: &Palette, frame: Rect, panel: usize) {
        let counts_of = |it: &RuleInWorld| {
            let counts = it.rule.counts().filter(|_| it.world.is_none());
            counts.filter(|&[birth, survival]| it.rule == Rule::life_like(birth, survival))
        };
        let is_by_counts =
            self.rules.len() > 32 * 32 && self.rules.iter().all(|it| counts_of(&it.0).is_some());
        let across =
            if is_by_counts { 512 } else { (self.rules.len() as f32).sqrt().ceil() as usize };
        let along = |counts: Counts| (counts.0.reverse_bits() >> 23) as usize;
        let mut inks = vec![Color32::TRANSPARENT; across * across];
        for (place, (rule, mean)) in self.rules.iter().enumerate() {
            let counts = counts_of(rule).filter(|_| is_by_counts);
            let place =
                counts.map_or(place, |[birth, survival]| along(birth) * across + along(survival));
            inks[place] = shade(palette, mean.of(panel));
        }
        let tile = |place: usize| {
            let corner = frame.min
                + vec2((place % across) as f32, (place / across) as f32) * PANEL / across as f32;
            Rect::from_min_size(corner, frame.size() / across as f32)
        };
        if self.rules.len() <= MOST_NAMED {
            for (place, (rule, mean)) in self.rules.iter().enumerate() {
                let (tile, share) = (tile(place).shrink(3.0), mean.of(panel));
                let ink = if share > 0.45 { Color32::BLACK } else { TEXT };
                painter.rect_filled(tile, 8, inks[place]);
                let size = (tile.width() / 6.0).min(1.7 * tile.width() / title(rule).len() as f32);
                write(painter, tile.center(), Align2::CENTER_BOTTOM, title(rule), (size, ink));
                write(
                    painter,
                    tile.center(),
                    Align2::CENTER_TOP,
                    format!("{:.1}%", 100.0 * share),
                    (tile.width() / 6.0, ink),
                );
            }
        } else {
            let texture = painter.ctx().load_texture(
                "rules",
                ColorImage::new([across; 2], inks),
                TextureOptions::NEAREST,
            );
            painter.image(
                texture.id(),
                frame,
                Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
                Color32::WHITE,
            );
        }
        for part in (0..16).filter(|_| is_by_counts) {
            let counts = String::from_iter(
                (0..4).filter(|count| part >> (3 - count) & 1 == 1).map(|it| it.to_string()),
            );
            let way = (part as f32 + 0.5) * PANEL / 16.0;
            let at = frame.min + vec2(-10.0, way);
            label(painter, at, Align2::RIGHT_CENTER, format!("B{counts}"), 22.0);
            let at = frame.left_bottom() + vec2(way, 10.0);
            label(painter, at, Align2::CENTER_TOP, format!("S{counts}"), 20.0);
        }
        let bar = Rect::from_min_size(frame.left_bottom() + vec2(0.0, 62.0), vec2(PANEL, 18.0));
        for x in (0..PANEL as u32).map(|it| it as f32) {
            let sliver = Rect::from_min_size(bar.min + vec2(x, 0.0), vec2(2.0, bar.height()));
            painter.rect_filled(sliver, 0, shade(palette, (x / PANEL).powi(2)));
        }
        for share in [0.0, 0.01, 0.05, 0.1, 0.25, 0.5, 1.0f32] {
            let at = bar.left_bottom() + vec2(share.sqrt() * PANEL, 8.0);
            label(painter, at, Align2::CENTER_TOP, percent(share), 24.0);
        }
    }
}
