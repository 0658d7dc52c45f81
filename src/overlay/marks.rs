//! Labels, arrows, boxes and spotlights. They are fixed to cells, and keep their line width at any zoom.

use egui::{Align, Mesh, Pos2, Rect, Shape, Stroke, Vec2, vec2};
use glam::DVec2;

use super::Titles;
use super::pen::Pen;
use crate::scene::{Mark, MarkKind};

const TEXT: f32 = 3.3;
const LINE: f32 = 0.42;
/// The opacity of the shade outside a spotlight, and the width of its soft rim.
const SHADE: f32 = 0.76;
const RIM: f32 = 5.0;

/// Where a mark has been drawn, in points.
pub struct MarkShape {
    /// The mark's index in its scene.
    pub index: usize,
    pub kind: MarkKind,
    /// The box round its cells, and the lines that it is drawn with.
    pub bounds: Rect,
    pub lines: Vec<Vec<Pos2>>,
    /// Its text, or the tail of an arrow that has none.
    pub plate: Option<Rect>,
}

/// A mark on screen, in points.
struct Placed<'a> {
    mark: &'a Mark,
    middle: Pos2,
    edges: Vec<Vec<Pos2>>,
    unhidden: Vec<Vec<Pos2>>,
    presence: f32,
}

impl Placed<'_> {
    fn corners(&self) -> impl Iterator<Item = Pos2> {
        self.edges.iter().flatten().copied()
    }

    fn bounds(&self) -> Rect {
        Rect::from_points(&Vec::from_iter(self.corners().chain([self.middle])))
    }

    /// Returns the capsule that a spotlight leaves bright: a segment along the mark's longer side, and a radius.
    fn capsule(&self, unit: f32) -> (Rect, f32) {
        let half = self.bounds().size().min_elem() / 2.0;
        (self.bounds().shrink(half), (half * std::f32::consts::SQRT_2).max(3.0 * unit))
    }

    /// Places a label of `size` inside the frame. It avoids the `taken` rectangles, unless the mark has an offset.
    fn plate(&self, size: Vec2, (frame, unit): (Rect, f32), taken: &[Rect]) -> Rect {
        let (way, gap) = match self.mark.kind {
            MarkKind::Arrow => (vec2(-0.8, -0.6), 16.0),
            MarkKind::Label => (Vec2::UP, 4.0),
            MarkKind::Box | MarkKind::Spotlight => (Vec2::UP, 1.4),
        };
        let usual = way * (self.reach(way, unit) + gap * unit + size.y / 2.0);
        let offset = self.mark.offset.map_or(usual, |it| vec2(it.x as f32, it.y as f32) * unit);
        let room = frame.shrink2((size / 2.0 + Vec2::splat(unit)).min(frame.size() / 2.0));
        let moved = |lines: f32| {
            let middle = self.middle + offset + Vec2::Y * lines * (size.y + 2.0 * unit);
            Rect::from_center_size(middle.max(room.min).min(room.max), size)
        };
        let is_clear = |plate: &Rect| {
            self.mark.offset.is_some()
                || taken.iter().chain([&self.bounds()]).all(|it| !it.intersects(*plate))
        };
        // At the top of the frame, the only room may be on the other side.
        let opposite =
            Rect::from_center_size((self.middle - offset).max(room.min).min(room.max), size);
        [0.0, -1.0, -2.0, 1.0, 2.0]
            .map(moved)
            .into_iter()
            .chain([opposite])
            .find(is_clear)
            .unwrap_or(moved(0.0))
    }

    /// Returns the distance from the mark's middle to its edge, in the direction `way`.
    fn reach(&self, way: Vec2, unit: f32) -> f32 {
        let (line, radius) = self.capsule(unit);
        let bounds =
            if self.mark.kind == MarkKind::Spotlight { line.expand(radius) } else { self.bounds() };
        (bounds.size().max(Vec2::ONE) / 2.0 / way.abs()).min_elem()
    }
}

impl<'a> Titles<'a> {
    /// Draws the scene's marks, keeping their labels within `frame`.
    pub(super) fn marks(&self, pen: &Pen, frame: Rect) -> Vec<MarkShape> {
        let Some(scene) = self.scene else { return Vec::new() };
        let before =
            self.change.leaving.filter(|_| self.change.is_step).map_or(&[][..], |it| &it.marks);
        let presence = self.change.presence as f32;
        let staying =
            scene.marks.iter().map(|it| (it, if before.contains(it) { 1.0 } else { presence }));
        let going =
            before.iter().filter(|it| !scene.marks.contains(it)).map(|it| (it, 1.0 - presence));
        let point =
            |pixel: DVec2| Pos2::from(pixel.as_vec2().to_array()) / pen.painter.pixels_per_point();
        let place = |(mark, presence): (&'a Mark, f32)| {
            let seen = self.viewer.project(
                self.look,
                scene.setup.topology(),
                mark.cells,
                mark.way_to(self.generation),
            )?;
            let [edges, unhidden] = [seen.edges, seen.unhidden].map(|lines| {
                lines.into_iter().map(|line| line.into_iter().map(point).collect()).collect()
            });
            Some(Placed {
                mark,
                middle: point(seen.middle),
                edges,
                unhidden,
                presence: presence * seen.visibility as f32,
            })
        };
        let placed =
            Vec::from_iter(going.chain(staying).filter_map(place).filter(|it| it.presence > 0.0));
        darken(
            pen,
            &Vec::from_iter(placed.iter().filter(|it| it.mark.kind == MarkKind::Spotlight)),
        );
        let (mut plates, mut taken, mut shapes) = (Vec::new(), Vec::new(), Vec::new());
        for placed in &placed {
            let text = placed.mark.text.translate(self.language);
            let pen = pen.faded(placed.presence);
            let (kind, bounds) = (placed.mark.kind, placed.bounds());
            let mut shape =
                MarkShape { index: 0, kind, bounds, lines: placed.edges.clone(), plate: None };
            if placed.mark.kind == MarkKind::Box
                || placed.mark.kind == MarkKind::Label && text.is_empty()
            {
                lines(&pen, &placed.unhidden, LINE);
            } else if placed.mark.kind == MarkKind::Spotlight {
                // On a dark world the shade alone would hardly show.
                let (line, radius) = placed.capsule(pen.unit);
                let ways = (0..96)
                    .map(|at| Vec2::angled((at as f32 + 0.5) * std::f32::consts::TAU / 96.0));
                let rim = ways.map(|way| {
                    line.center()
                        + line.size() / 2.0 * vec2(way.x.signum(), way.y.signum())
                        + way * radius
                });
                let rim = Vec::from_iter(rim);
                shape.lines = vec![rim.iter().chain(rim.first()).copied().collect()];
                pen.painter.add(Shape::closed_line(
                    rim,
                    (0.5 * LINE * pen.unit, pen.ink.gamma_multiply(0.35)),
                ));
            }
            if frame.contains(placed.middle) {
                let galley = pen.lay_out(text, TEXT, Align::Center, 56.0 * pen.unit);
                let size = if text.is_empty() {
                    Vec2::ZERO
                } else {
                    galley.size() + vec2(3.2, 1.5) * pen.unit
                };
                let plate = placed.plate(size, (frame, pen.unit), &taken);
                point_at(&pen, placed, plate);
                if !text.is_empty() || kind == MarkKind::Arrow {
                    shape.lines.push(vec![plate.center(), bounds.clamp(plate.center())]);
                    shape.plate = Some(plate);
                }
                if !text.is_empty() {
                    taken.extend(Some(plate).filter(|_| scene.marks.contains(placed.mark)));
                    plates.push((pen, plate, galley));
                }
            }
            shapes.extend(
                scene.marks.element_offset(placed.mark).map(|index| MarkShape { index, ..shape }),
            );
        }
        // Draw the labels last, so that no line crosses them.
        for (pen, plate, galley) in plates {
            let edge = (0.3 * pen.unit, pen.ground.gamma_multiply(0.7));
            pen.painter.rect(plate, 1.3 * pen.unit, pen.ink, edge, egui::StrokeKind::Outside);
            let reversed = Pen { ink: pen.ground, ground: pen.ink, ..pen };
            reversed.write(plate.center() - Vec2::Y * galley.size().y / 2.0, galley, TEXT, 1.0);
        }
        shapes
    }
}

/// Draws lines with an outline in the background colour, so that they show over live cells.
fn lines(pen: &Pen, all: &[Vec<Pos2>], width: f32) {
    for (width, ink) in [(width + 0.6, pen.ground.gamma_multiply(0.7)), (width, pen.ink)] {
        let stroke = Stroke::new(width * pen.unit, ink);
        pen.painter.extend(all.iter().map(|line| match &line[..] {
            [first, .., last] if first == last => Shape::closed_line(line[1..].into(), stroke),
            _ => Shape::line(line.clone(), stroke),
        }));
    }
}

/// Draws the line or arrow from a mark's label to its cells.
fn point_at(pen: &Pen, placed: &Placed, plate: Rect) {
    let (unit, kind, middle) = (pen.unit, placed.mark.kind, placed.middle);
    let way = (plate.center() - middle).normalized();
    let tip = middle + way * (placed.reach(way, unit) + 0.6 * unit);
    let is_apart = (plate.center() - tip).dot(way) > 0.0 && !plate.expand(1.5 * unit).contains(tip);
    if kind == MarkKind::Arrow && is_apart {
        let (neck, across) = (tip + way * 3.6 * unit, way.rot90() * 1.7 * unit);
        let head = vec![tip, neck + across, neck - across];
        pen.painter
            .add(Shape::closed_line(head.clone(), (0.6 * unit, pen.ground.gamma_multiply(0.7))));
        lines(pen, &[vec![plate.center(), neck - way * 0.3 * unit]], 2.0 * LINE);
        pen.painter.add(Shape::convex_polygon(head, pen.ink, Stroke::NONE));
    } else if is_apart && plate.is_positive() {
        lines(pen, &[vec![plate.center(), tip]], 0.7 * LINE);
    }
}

/// Shades all but the spotlights, with a mesh that is finer than their rims.
fn darken(pen: &Pen, spotlights: &[&Placed]) {
    let Some(most) = spotlights.iter().map(|it| it.presence).reduce(f32::max) else { return };
    let capsules =
        Vec::from_iter(spotlights.iter().map(|it| (it.capsule(pen.unit), it.presence / most)));
    let depth = SHADE * spotlights.iter().map(|it| it.presence).sum::<f32>().min(1.0);
    let area = pen.painter.clip_rect();
    let step = (RIM / 5.0 * pen.unit).max(area.size().max_elem() / 200.0);
    let [across, down] = [area.width(), area.height()].map(|side| (side / step) as u32 + 2);
    let mut mesh = Mesh::default();
    for (x, y) in (0..down).flat_map(|y| (0..across).map(move |x| (x, y))) {
        let at = area.min + vec2(x as f32, y as f32) * step;
        let light = capsules.iter().map(|&((line, radius), strength)| {
            strength
                * egui::emath::ease_in_ease_out(
                    1.0 - ((line.distance_to_pos(at) - radius) / (RIM * pen.unit)).clamp(0.0, 1.0),
                )
        });
        mesh.colored_vertex(
            at,
            pen.ground.gamma_multiply(depth * (1.0 - light.fold(0.0, f32::max))),
        );
        if x > 0 && y > 0 {
            let last = y * across + x;
            mesh.add_triangle(last - across - 1, last - across, last);
            mesh.add_triangle(last - across - 1, last, last - 1);
        }
    }
    pen.painter.add(mesh);
}
