//! The menu of preset 3D worlds, each with a picture.

use std::io::Cursor;

use egui::{
    Align2, Color32, ColorImage, Id, Rect, Role, TextureHandle, TextureOptions, Ui, WidgetInfo,
    pos2, vec2,
};

use super::Controls;
use super::widgets::{paint_text, pressable};
use crate::pattern::library;
use crate::player::WorldCommand;
use crate::rule::{NAMED_RULES, Rule};
use crate::scene::{Preset, Setup, random_seed};
use crate::words::{Message, ToMessage};

/// A row of square pictures, in the menu's order. `scripts/gallery` draws them.
const PICTURES: &[u8] = include_bytes!("../../../assets/presets.png");
const SIDE: f32 = 72.0;

/// Returns each preset's setup, name and description.
fn all() -> impl Iterator<Item = (Setup, Message, Message)> {
    let rules = NAMED_RULES.iter().filter(|named| named.rule().is_3d());
    let rules = rules
        .map(|it| (Preset::setup(it.rule(), random_seed()), it.name.message(), it.character()));
    let flock = library::find(Preset::FLOCK).expect("a built-in pattern");
    rules.chain([(Preset::flock(), flock.name(), flock.about())])
}

fn pictures(context: &egui::Context) -> TextureHandle {
    let id = Id::unique("presets");
    context.data(|data| data.get_temp(id)).unwrap_or_else(|| {
        let mut decoder = png::Decoder::new(Cursor::new(PICTURES));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info().expect("a test reads the pictures");
        let mut pixels = vec![0; reader.output_buffer_size().unwrap_or_default()];
        let frame = reader.next_frame(&mut pixels).expect("a test reads the pictures");
        let size = [frame.width, frame.height].map(|it| it as usize);
        let image = ColorImage::from_rgba_unmultiplied(size, &pixels);
        let texture = context.load_texture("presets", image, TextureOptions::LINEAR);
        context.data_mut(|data| data.insert_temp(id, texture.clone()));
        texture
    })
}

/// Each entry opens a whole new world, since few 3D rules thrive on the cells that another has left.
pub fn menu(ui: &mut Ui, controls: &mut Controls, current: Rule) {
    let (theme, pictures, presets) = (controls.theme, pictures(ui.ctx()), Vec::from_iter(all()));
    let width = 1.0 / presets.len() as f32;
    let columns =
        ((ui.ctx().content_rect().width() - 40.0) / (SIDE + 10.0)).clamp(2.0, 6.0) as usize;
    for (first, line) in (0..).step_by(columns).zip(presets.chunks(columns)) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (index, (setup, name, about)) in (first..).zip(line) {
                let (rect, response) = pressable(ui, vec2(SIDE + 8.0, SIDE + 22.0));
                let (name, is_chosen) =
                    (theme.translate(name), setup.rule == current && setup.soup().is_some());
                response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_chosen, &name));
                if is_chosen || response.hovered() {
                    ui.painter().rect_filled(rect, 8, theme.hover);
                }
                let place = Rect::from_min_size(rect.min + vec2(4.0, 3.0), vec2(SIDE, SIDE));
                let part = Rect::from_min_size(pos2(width * index as f32, 0.0), vec2(width, 1.0));
                ui.painter().image(pictures.id(), place, part, Color32::WHITE);
                let foot = rect.center_bottom() - vec2(0.0, 4.0);
                paint_text(ui, foot, Align2::CENTER_BOTTOM, &name, 11.5, theme.text);
                if response
                    .on_hover_text(format!("{}\n{}", theme.translate(about), setup.rule))
                    .clicked()
                {
                    controls.commands.push(WorldCommand::OpenPreset(setup.clone()));
                }
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_preset_has_a_picture() {
        let [width, height] = pictures(&egui::Context::default()).resolution();
        assert_eq!(width, height * all().count());
    }
}
