//! The panel's controls for how the world looks.

use egui::{ComboBox, Rect, Role, Stroke, Ui, Vec2, WidgetInfo, vec2};
use strum::VariantArray;

use super::widgets::{GAP, buttons, chip_width, pressable, row, set_accessible_name, slider_row};
use super::{Controls, slice};
use crate::overlay::colour;
use crate::pattern::Edges;
use crate::platform;
use crate::player::{CameraCommand, Command, LookCommand, SlideCommand, WindowCommand};
use crate::scene::{CellShape, Colouring, Look, PaletteName, Switch, View, VoxelStyle};
use crate::view::Palette;
use crate::words::{Language, Message, message};

/// Returns the command for a switch's button, and whether the button is lit.
pub fn switch(switch: Switch, look: &Look) -> (LookCommand, bool) {
    (LookCommand::Toggle(switch), switch.is_on(look))
}

fn shape(shape: CellShape, look: &Look) -> (LookCommand, bool) {
    (LookCommand::ToggleShape(shape), look.shape == shape)
}

/// Shows the controls that only the voxel views (stack and 3D) have.
pub fn voxel_controls(ui: &mut Ui, controls: &mut Controls) {
    let look = controls.player.look();
    let styles =
        VoxelStyle::VARIANTS.iter().map(|&it| (LookCommand::SetStyle(it), it == look.style));
    row(ui, controls.theme, message!("style"), |ui| buttons(ui, controls, styles));
    colourings(ui, controls);
    slice::choices(ui, controls);
    if look.slice.is_none() {
        let label =
            if look.view == View::Stack { message!("cut-top") } else { message!("cutaway") };
        let percent = (look.cut * 100.0).round() as u32;
        let moved = slider_row(ui, controls.theme, (label, "%"), percent, 0..=100);
        controls.commands.extend(moved.map(|percent| LookCommand::SetCut(percent as f32 / 100.0)));
    }
    let toggles = [
        shape(CellShape::Round, look),
        shape(CellShape::Smooth, look),
        switch(Switch::Translucent, look),
        switch(Switch::DepthOfField, look),
    ];
    buttons(ui, controls, toggles);
}

pub fn show(ui: &mut Ui, controls: &mut Controls) {
    let (player, look) = (controls.player, controls.player.look());
    row(ui, controls.theme, message!("palette"), |ui| {
        let width =
            controls.theme.target(chip_width(ui.available_width(), PaletteName::NAMED.len()));
        ui.spacing_mut().item_spacing.x = GAP;
        ui.horizontal_wrapped(|ui| {
            PaletteName::NAMED.iter().for_each(|&name| swatch(ui, controls, name, width))
        });
    });
    if !look.view.is_voxels() {
        colourings(ui, controls);
        let toggles = [
            switch(Switch::Trails, look),
            switch(Switch::Grid, look),
            shape(CellShape::Round, look),
        ];
        buttons(ui, controls, toggles);
    }
    let camera = match (look.view, player.status().edges) {
        (View::Flat, Edges::Torus) => Some(switch(Switch::Repeat, look)),
        (View::Flat, _) => None,
        _ => Some((LookCommand::Toggle(Switch::Orbit), player.viewing().is_orbiting())),
    };
    let toggles = camera.into_iter().map(|(toggle, is_on)| (Command::from(toggle), is_on));
    buttons(ui, controls, toggles.chain([(CameraCommand::Fit.into(), false)]));
    buttons(ui, controls, [Switch::Explain, Switch::Counters].map(|it| switch(it, look)));
    let reduced = player.viewing().reduced_motion;
    let motion = (Command::from(LookCommand::SetReducedMotion(!reduced)), reduced);
    let screen =
        platform::HOST.reserves_keys.then(|| (WindowCommand::ToggleFullscreen.into(), false));
    let panel = (!controls.theme.is_touch).then(|| (WindowCommand::TogglePanel.into(), false));
    buttons(ui, controls, [motion].into_iter().chain(screen).chain(panel));
    let language = |&it: &Language| (SlideCommand::SetLanguage(it), it == player.slides.language);
    row(ui, controls.theme, message!("language"), |ui| {
        buttons(ui, controls, Language::VARIANTS.iter().map(language))
    });
}

fn colourings(ui: &mut Ui, controls: &mut Controls) {
    let (theme, look, status) = (controls.theme, controls.player.look(), controls.player.status());
    let shown = look.colouring.shown(look.view, &status.rule, status.size);
    row(ui, theme, message!("colouring"), |ui| {
        let menu = ComboBox::from_id_salt("colouring").width(ui.available_width()).truncate();
        let menu = menu.selected_text(theme.translate(shown)).show_ui(ui, |ui| {
            for &option in Colouring::offered(look.view) {
                if ui.selectable_label(option == shown, theme.translate(option)).clicked() {
                    controls.commands.push(LookCommand::SetColouring(option));
                }
            }
        });
        set_accessible_name(&menu.response, theme, message!("colouring"));
    });
}

fn swatch(ui: &mut Ui, controls: &mut Controls, name: PaletteName, width: f32) {
    let (palette, theme) = (Palette::named(name), controls.theme);
    let is_chosen = name == controls.player.look().palette;
    let (rect, response) = pressable(ui, vec2(width, theme.row()));
    let title = palette_title(name);
    response.widget_info(|| {
        WidgetInfo::selected(Role::Button, true, is_chosen, theme.translate(&title))
    });
    let outline =
        if is_chosen { Stroke::new(1.5, theme.accent) } else { Stroke::new(1.0, theme.hover) };
    ui.painter().rect(rect, 6, colour(palette.dead), outline, egui::StrokeKind::Inside);
    for (x, cell) in [(-5.0, palette.survivor), (5.0, palette.newborn)] {
        let square = Rect::from_center_size(rect.center() + vec2(x, 0.0), Vec2::splat(8.0));
        ui.painter().rect_filled(square, 2, colour(cell));
    }
    let tooltip = format!("{}: {}", theme.sentence(title), theme.translate(palette.character));
    if response.on_hover_text(tooltip).clicked() {
        controls.commands.push(LookCommand::SetPalette(name));
    }
}

pub fn palette_title(name: PaletteName) -> Message {
    match name {
        PaletteName::Dark => message!("palette-dark"),
        PaletteName::Light => message!("palette-light"),
        PaletteName::ColourBlind => message!("palette-colour-blind"),
        PaletteName::Ember => message!("palette-ember"),
        PaletteName::Mono => message!("palette-mono"),
        PaletteName::Own(_) => message!("palette-own"),
    }
}
