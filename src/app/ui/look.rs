//! The panel's choices of how the world looks.

use egui::{ComboBox, Rect, Role, Stroke, Ui, Vec2, WidgetInfo, vec2};
use strum::VariantArray;

use super::widgets::{GAP, buttons, pressable, row, slider_row};
use super::{Controls, slice};
use crate::overlay::colour;
use crate::pattern::Edges;
use crate::platform;
use crate::player::{CameraCommand, Command, LookCommand, SlideCommand, WindowCommand};
use crate::scene::{CellShape, Colouring, Look, PaletteName, Switch, View};
use crate::view::Palette;
use crate::words::{Language, Message, message};

/// The command of a switch's button, and whether the button is lit.
pub fn switch(switch: Switch, look: &Look) -> (LookCommand, bool) {
    (LookCommand::Toggle(switch), switch.is_on(look))
}

fn cut(ui: &mut Ui, controls: &mut Controls, label: Message) {
    let percent = (controls.player.look().cut * 100.0).round() as u32;
    let moved = slider_row(ui, controls.theme, (label, "%"), percent, 0..=100);
    controls.commands.extend(moved.map(|percent| LookCommand::SetCut(percent as f32 / 100.0)));
}

/// Those that only the stack and the 3D view have.
pub fn cubes(ui: &mut Ui, controls: &mut Controls) {
    let look = controls.player.look();
    colourings(ui, controls);
    slice::choices(ui, controls);
    if look.slice.is_none() {
        cut(
            ui,
            controls,
            if look.view == View::Stack { message!("cut-top") } else { message!("cutaway") },
        );
    }
    let toggles = [
        (LookCommand::ToggleRound, look.shape == CellShape::Round),
        switch(Switch::Translucent, look),
        switch(Switch::DepthOfField, look),
    ];
    buttons(ui, controls, toggles);
}

pub fn show(ui: &mut Ui, controls: &mut Controls) {
    let (player, look) = (controls.player, controls.player.look());
    row(ui, controls.theme, message!("palette"), |ui| {
        let count = PaletteName::VARIANTS.len() as f32;
        let width = controls.theme.target((ui.available_width() + GAP) / count - GAP - 0.05);
        ui.spacing_mut().item_spacing.x = GAP;
        ui.horizontal_wrapped(|ui| {
            PaletteName::VARIANTS.iter().for_each(|&name| swatch(ui, controls, name, width))
        });
    });
    if !look.view.is_voxels() {
        colourings(ui, controls);
        let toggles = [
            switch(Switch::Trails, look),
            switch(Switch::Grid, look),
            (LookCommand::ToggleRound, look.shape == CellShape::Round),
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
    buttons(ui, controls, [motion].into_iter().chain(screen));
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
        let menu = menu.selected_text(theme.say(shown)).show_ui(ui, |ui| {
            for &option in Colouring::offered(look.view) {
                if ui.selectable_label(option == shown, theme.say(option)).clicked() {
                    controls.commands.push(LookCommand::SetColouring(option));
                }
            }
        });
        ui.ctx().accesskit_node_builder(menu.response.id, |node| {
            node.set_label(theme.say(message!("colouring")))
        });
    });
}

fn swatch(ui: &mut Ui, controls: &mut Controls, name: PaletteName, width: f32) {
    let (palette, theme) = (Palette::named(name), controls.theme);
    let is_chosen = name == controls.player.look().palette;
    let (rect, response) = pressable(ui, vec2(width, theme.row()));
    let title = palette_title(name);
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_chosen, theme.say(&title)));
    let outline =
        if is_chosen { Stroke::new(1.5, theme.accent) } else { Stroke::new(1.0, theme.hover) };
    ui.painter().rect(rect, 6, colour(palette.dead), outline, egui::StrokeKind::Inside);
    for (x, cell) in [(-5.0, palette.survivor), (5.0, palette.newborn)] {
        ui.painter().rect_filled(
            Rect::from_center_size(rect.center() + vec2(x, 0.0), Vec2::splat(8.0)),
            2,
            colour(cell),
        );
    }
    if response
        .on_hover_text(format!("{}: {}", theme.sentence(title), theme.say(palette.character)))
        .clicked()
    {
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
    }
}
