//! An animated thumbnail of an object.

use egui::{Align2, FontId, Mesh, Pos2, Rect, Ui, Vec2, vec2};
use glam::IVec3;

use super::Controls;
use super::theme::RADIUS;
use crate::analysis::census::Phases;
use crate::overlay::colour;
use crate::view::Palette;

const GENERATIONS_A_SECOND: f64 = 5.0;
/// The minimum number of cells across the frame, which limits a cell's size.
const LEAST_ACROSS: f32 = 8.0;
/// The offset, in cells, of each slice of a 3D object from the slice behind it.
const SLANT: Vec2 = vec2(0.45, -0.35);

fn place(cell: IVec3) -> Pos2 {
    Pos2::new(cell.x as f32, cell.y as f32) + SLANT * cell.z as f32
}

/// Animates the phases, keeping a ship centred. Shows a question mark if there are none.
pub fn show(ui: &Ui, controls: &Controls, Phases { cells: phases, shift }: &Phases, frame: Rect) {
    let (palette, painter) = (Palette::named(controls.player.look().palette), ui.painter());
    let ground = colour(palette.dead);
    let ink = colour(if phases.len() > 1 { palette.newborn } else { palette.survivor });
    painter.rect_filled(frame, RADIUS, ground);
    let drift = |age: usize| place(*shift).to_vec2() * age as f32 / phases.len() as f32;
    let boxes = phases.iter().enumerate().filter_map(|(age, phase)| {
        let (min, last) = phase.bounds().map(|it| (it.min, it.end() - 1))?;
        let corners =
            Rect::from_points(&[min, last, min.with_z(last.z), last.with_z(min.z)].map(place));
        Some(corners.expand(0.5).translate(-drift(age)))
    });
    let Some(all) = boxes.reduce(Rect::union) else {
        let font = FontId::proportional(0.45 * frame.width());
        painter.text(frame.center(), Align2::CENTER_CENTER, "?", font, colour(palette.newborn));
        return;
    };
    let mut age = 0;
    if phases.len() > 1 && !controls.player.viewing().reduced_motion {
        age = (ui.input(|it| it.time) * GENERATIONS_A_SECOND) as usize % phases.len();
        ui.ctx().request_repaint_after_secs(1.0 / GENERATIONS_A_SECOND as f32);
    }
    let side =
        (0.88 * frame.width() / all.size().max_elem()).min(frame.width() / LEAST_ACROSS + 1.5);
    let side = if side > 2.0 { side.floor() } else { side };
    let origin =
        (frame.center() - (all.center().to_vec2() + drift(age) + Vec2::splat(0.5)) * side).round();
    let nearest = phases[age].bounds().map_or(0, |it| it.end().z - 1);
    // egui would draw a rectangle of about one pixel as a line, and lose it.
    let mut mesh = Mesh::default();
    for (cell, state) in phases[age].cells() {
        let size = Vec2::splat(if side >= 4.0 { side - 1.0 } else { side.max(0.6) });
        let strength =
            (if state > 1 { 0.4 } else { 1.0 }) / (1.0 + 0.45 * (nearest - cell.z) as f32);
        let square = Rect::from_min_size(origin + place(cell).to_vec2() * side, size);
        mesh.add_colored_rect(square, ground.lerp_to_gamma(ink, strength));
    }
    painter.add(mesh);
}
