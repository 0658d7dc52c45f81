//! The tools at the right of the window, and the card of options for the current tool.

use egui::{Align2, Area, Id, Key, Rect, Ui, Vec2, vec2};

use strum::VariantArray;

use super::icons::{Icon, State, icon_button, round_button};
use super::theme::TARGET;

use super::widgets::{
    GAP, buttons, chip_width, named_chip, plain_buttons, relayout_if_new_or_resized, slider,
    small_caps,
};
use super::{Controls, MARGIN, phone};
use crate::pattern::{SizeText, Turn};
use crate::player::{
    BRUSHES, Command, EditCommand, ExploreCommand, StampMode, Tool, UndoCommand, WindowCommand,
};
use crate::scene::View;
use crate::words::message;

const CARD_WIDTH: f32 = 168.0;
const TOUCH_CARD_WIDTH: f32 = BRUSHES.len() as f32 * (TARGET + GAP + 0.1) - GAP;

const TOOLS: [(Icon, Tool); 4] = [
    (Icon::Move, Tool::Move),
    (Icon::Pen, Tool::Draw),
    (Icon::Eraser, Tool::Erase),
    (Icon::Select, Tool::Select),
];

/// Returns the rectangle of the options card, if there is one. `is_unfolded` is `Some` on a touch screen, where the
/// tools fold away behind the current tool's button.
pub fn show(
    context: &egui::Context,
    controls: &mut Controls,
    is_unfolded: Option<&mut bool>,
) -> Option<Rect> {
    let player = controls.player;
    let theme = controls.theme;
    let view = controls.player.look().view;
    if view == View::Stack {
        return None;
    }
    let (folds, width) = (is_unfolded.is_some(), theme.target(30.0) + 12.0);
    let margin = if folds { phone::MARGIN } else { MARGIN };
    let area = |name, offset: Vec2| {
        Area::new(Id::unique(name)).anchor(Align2::RIGHT_TOP, vec2(-margin, margin) + offset)
    };
    let is_folded = is_unfolded.as_ref().is_some_and(|it| !**it);
    // egui positions an area by its previous size, so each size has its own id.
    area(if is_folded { "folded tools" } else { "tools" }, Vec2::ZERO).show(context, |ui| {
        relayout_if_new_or_resized(ui, false);
        let card = theme.card().corner_radius(width / 2.0).inner_margin(if folds { 2 } else { 5 });
        card.show(ui, |ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(2.0);
            let Some(is_unfolded) = is_unfolded else { return tools(ui, controls) };
            ui.horizontal(|ui| {
                if !is_folded {
                    tools(ui, controls);
                }
                let held =
                    TOOLS.iter().find(|it| it.1 == *player.tool()).map_or(Icon::Pen, |it| it.0);
                let icon = if is_folded { held } else { Icon::Close };
                *is_unfolded ^=
                    round_button(ui, theme, icon, message!("tools"), State::Plain).clicked();
            });
        });
    });

    // The brush options appear only near the pointer, to stay out of the way of someone who is only watching.
    let is_near = context.pointer_hover_pos().is_some_and(|at| {
        context.content_rect().right() - at.x < width + CARD_WIDTH + 4.0 * MARGIN
            && at.y < 16.0 * MARGIN
    });
    let contents: fn(&mut Ui, &mut Controls) = match player.tool() {
        Tool::Place(_) => stamp,
        Tool::Draw | Tool::Erase if view != View::Life3d && (is_near || folds) && !is_folded => {
            brushes
        }
        Tool::Draw if player.status().rule.has_decay() && (is_near || folds) && !is_folded => {
            pen_state
        }
        _ if player.editor.selection(view).is_some() => selection,
        _ => return None,
    };
    let offset = if folds { vec2(0.0, width) } else { vec2(-width - 8.0, 0.0) };
    let card = area("options", offset).show(context, |ui| {
        theme.card().inner_margin(10).show(ui, |ui| {
            ui.set_width(if theme.is_touch { TOUCH_CARD_WIDTH } else { CARD_WIDTH });
            ui.spacing_mut().item_spacing = vec2(3.0, 4.0);
            contents(ui, controls);
        });
    });
    Some(card.response.rect)
}

fn tools(ui: &mut Ui, controls: &mut Controls) {
    let can_select = controls.player.look().view != View::Life3d;
    for (icon, tool) in TOOLS.into_iter().filter(|it| can_select || it.1 != Tool::Select) {
        icon_button(ui, controls, icon, EditCommand::SetTool(tool));
    }
    ui.add_space(8.0);
    icon_button(ui, controls, Icon::Undo, UndoCommand::Undo);
    icon_button(ui, controls, Icon::Redo, UndoCommand::Redo);
}

fn turns(ui: &mut Ui, controls: &mut Controls) {
    plain_buttons(ui, controls, [Turn::Anticlockwise, Turn::Clockwise].map(EditCommand::Turn));
    plain_buttons(ui, controls, [Turn::LeftToRight, Turn::TopToBottom].map(EditCommand::Turn));
}

fn brushes(ui: &mut Ui, controls: &mut Controls) {
    let (player, theme) = (controls.player, controls.theme);
    ui.label(small_caps(message!("brush"), theme));
    let size = vec2(chip_width(ui.available_width(), BRUSHES.len()), theme.row());
    ui.horizontal(|ui| {
        for width in BRUSHES {
            let (text, name) = (width.to_string(), theme.translate(message!("brush-width", width)));
            if named_chip(ui, theme, size, (&text, &name), width == player.editor.brush).clicked() {
                controls.commands.push(EditCommand::SetBrush(width));
            }
        }
    });
    if player.status().rule.has_decay() && *player.tool() == Tool::Draw {
        pen_state(ui, controls);
    }
}

fn pen_state(ui: &mut Ui, controls: &mut Controls) {
    let (theme, rule) = (controls.theme, controls.player.status().rule);
    let state = controls.player.editor.pen_state(&rule);
    let label = if state == 1 { message!("pen-alive") } else { message!("pen-decaying", state) };
    ui.label(small_caps(label, theme));
    let (size, states) =
        (vec2(ui.available_width(), theme.row()), 1.0..=f64::from(rule.states() - 1));
    let moved = slider(ui, theme, size, message!("pen-state"), state.into(), states);
    // An arrow key moves the slider by one state, however many states there are.
    let is_keyed = ui.input(|it| it.key_pressed(Key::ArrowLeft) || it.key_pressed(Key::ArrowRight));
    let round = |to: f64| {
        if is_keyed { f64::from(state) + (to - f64::from(state)).signum() } else { to.round() }
    };
    controls.commands.extend(
        moved.map(|it| round(it) as u8).filter(|&it| it != state).map(EditCommand::SetPenState),
    );
}

fn stamp(ui: &mut Ui, controls: &mut Controls) {
    ui.label(small_caps(message!("in-hand"), controls.theme));
    let mode = controls.player.editor.stamp_mode;
    let modes = StampMode::VARIANTS.iter().map(|&it| (EditCommand::SetStampMode(it), it == mode));
    buttons(ui, controls, modes);
    turns(ui, controls);
    plain_buttons(ui, controls, [EditCommand::Advance, EditCommand::Cancel]);
    ui.label(controls.theme.hint(message!("stamp-hint")));
}

fn selection(ui: &mut Ui, controls: &mut Controls) {
    let player = controls.player;
    let size = player.editor.selection(player.look().view).map(|it| SizeText(it.size).to_string());
    ui.label(small_caps(message!("selection", size), controls.theme));
    let clipboard =
        [Command::from(EditCommand::Copy), EditCommand::Cut.into(), WindowCommand::Paste.into()];
    plain_buttons(ui, controls, clipboard);
    turns(ui, controls);
    plain_buttons(ui, controls, [EditCommand::FillRandomly, EditCommand::Delete]);
    plain_buttons(
        ui,
        controls,
        [Command::from(EditCommand::Advance), ExploreCommand::Identify.into()],
    );
}
