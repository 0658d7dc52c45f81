//! The slicing plane: its choices in the panel, and its outline and handle over the world.

use egui::{Area, CursorIcon, Id, Order, Pos2, Sense, Shape, Stroke, Ui, Vec2};
use glam::DVec2;
use strum::VariantArray;

use super::Controls;
use super::widgets::{buttons, row, slider_row};
use crate::player::LookCommand;
use crate::scene::{Axis, Fraction, Slice};
use crate::words::message;

const KNOB: f32 = 8.0;

pub fn choices(ui: &mut Ui, controls: &mut Controls) {
    let (theme, chosen) = (controls.theme, controls.player.look().slice);
    let depth = chosen.map_or(Fraction(0.5), |slice| slice.depth);
    let slices =
        [None].into_iter().chain(Axis::VARIANTS.iter().map(|&axis| Some(Slice { axis, depth })));
    row(ui, theme, message!("slice"), |ui| {
        buttons(ui, controls, slices.map(|slice| (LookCommand::SetSlice(slice), slice == chosen)))
    });
    let Some(slice) = chosen else { return };
    let percent =
        slider_row(ui, theme, (message!("depth"), "%"), (depth.0 * 100.0).round() as u32, 0..=100);
    let moved =
        percent.map(|percent| Slice { depth: Fraction(f64::from(percent) / 100.0), ..slice });
    controls.commands.extend(moved.map(|slice| LookCommand::SetSlice(Some(slice))));
}

/// Draws the plane's outline and drag handle. Keyboard users have the panel's slider instead.
pub fn plane(ui: &Ui, controls: &mut Controls) {
    let (theme, look) = (controls.theme, controls.player.look());
    let Some((slice, plane)) = look.slice.zip(controls.player.viewing().viewer.slice_plane(look))
    else {
        return;
    };
    let points = |pixels: DVec2| Vec2::from(pixels.as_vec2().to_array()) / ui.pixels_per_point();
    let corners: [Pos2; 4] = plane.corners.map(|corner| points(corner).to_pos2());
    ui.painter()
        .add(Shape::closed_line(corners.into(), Stroke::new(1.0, theme.text.gamma_multiply(0.55))));

    let (travel, size) = (points(plane.travel), Vec2::splat(theme.target(3.0 * KNOB)));
    let handle =
        Area::new(Id::unique("slice")).order(Order::Background).fixed_pos(corners[0] - size / 2.0);
    handle.constrain(false).show(ui.ctx(), |ui| {
        let (rect, response) = ui.allocate_exact_size(size, Sense::DRAG);
        let along = travel.normalized() * 2.2 * KNOB;
        ui.painter()
            .line_segment([rect.center() - along, rect.center() + along], (2.0, theme.accent));
        ui.painter().circle(rect.center(), KNOB, theme.accent, (2.0, theme.card));
        // Seen from straight ahead, the plane hardly moves on screen.
        let moved = response.on_hover_cursor(CursorIcon::Grab).drag_delta().dot(travel)
            / travel.length_sq().max(1e4);
        if moved != 0.0 {
            let within = |depth: f64| depth.clamp(plane.depths[0], plane.depths[1]);
            let depth =
                Fraction((within(within(slice.depth.0) + f64::from(moved)) * 1e4).round() / 1e4);
            controls.commands.push(LookCommand::SetSlice(Some(Slice { depth, ..slice })));
        }
    });
}
