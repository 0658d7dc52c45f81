//! The minimap, which shows where the camera is in a large world. Clicking or dragging on it moves the camera.

use std::sync::Arc;

use egui::{
    Align2, Area, Color32, ColorImage, Id, Rect, Role, Sense, StrokeKind, TextureHandle,
    TextureOptions, Vec2, WidgetInfo, pos2,
};
use glam::DVec2;

use super::Controls;
use super::widgets::relayout_if_new_or_resized;
use crate::overlay::colour;
use crate::pattern::Thumbnail;
use crate::player::{CameraCommand, Extent};
use crate::view::Palette;
use crate::words::message;

/// The minimum side of the rectangle that marks the view, in points.
const LEAST_FRAME: f32 = 5.0;

#[derive(Default)]
pub struct MapCard {
    texture: Option<(Arc<Thumbnail>, TextureHandle)>,
    /// The area that the map shows, frozen during a drag.
    held: Option<Extent>,
}

impl MapCard {
    /// `offset` is from the window's bottom right corner.
    pub fn show(
        &mut self,
        context: &egui::Context,
        controls: &mut Controls,
        side: f32,
        offset: Vec2,
    ) {
        let (player, theme) = (controls.player, controls.theme);
        let Some(([world, view], picture)) =
            player.minimap_extents().zip(player.minimap.picture.as_ref())
        else {
            return;
        };
        self.texture.take_if(|(of, _)| !Arc::ptr_eq(of, picture));
        let texture =
            self.texture.get_or_insert_with(|| (picture.clone(), load(context, picture))).1.id();
        let (world, palette) = (self.held.unwrap_or(world), Palette::named(player.look().palette));
        let scale = f64::from(side) / world.size.max_element();
        let points = |cells: DVec2| Vec2::from((cells * scale).as_vec2().to_array());
        Area::new(Id::unique("map")).anchor(Align2::RIGHT_BOTTOM, offset).show(context, |ui| {
            relayout_if_new_or_resized(ui, false);
            theme.card().corner_radius(8).inner_margin(4).show(ui, |ui| {
                let size = points(world.size).max(Vec2::splat(theme.target(12.0)));
                let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
                response.widget_info(|| {
                    WidgetInfo::labeled(Role::Image, true, theme.translate(message!("map")))
                });
                let placed = |it: Extent| {
                    Rect::from_center_size(
                        rect.center() + points(it.centre - world.centre),
                        points(it.size),
                    )
                };
                let painter = ui.painter_at(rect);
                painter.rect_filled(rect, 4, colour(palette.dead));
                // The thumbnail's last row and column may extend beyond the world.
                let used = picture.bounds.size.truncate().as_vec2()
                    / (picture.size << picture.level).as_vec2();
                let part = Rect::from_min_max(pos2(0.0, 0.0), pos2(used.x, used.y));
                let cells = placed(Extent::of(picture.bounds));
                painter.image(texture, cells, part, colour(palette.survivor));
                let view = placed(view);
                let frame = Rect::from_center_size(
                    view.center(),
                    view.size().max(Vec2::splat(LEAST_FRAME)),
                );
                painter.rect_stroke(frame, 1, (3.5, colour(palette.dead)), StrokeKind::Middle);
                painter.rect_stroke(frame, 1, (1.5, theme.text), StrokeKind::Middle);
                self.held = response.interact_pointer_pos().map(|_| world);
                if let Some(at) = response.interact_pointer_pos() {
                    let way = rect.clamp(at) - rect.center();
                    let focus = world.centre + DVec2::new(way.x.into(), way.y.into()) / scale;
                    controls.commands.push(CameraCommand::SetFocus(focus));
                }
            });
        });
    }
}

fn load(context: &egui::Context, picture: &Thumbnail) -> TextureHandle {
    let pixels = picture.shades.iter().map(|&shade| Color32::from_white_alpha(shade)).collect();
    let image = ColorImage::new(picture.size.to_array().map(|it| it as usize), pixels);
    context.load_texture("map", image, TextureOptions::LINEAR)
}
