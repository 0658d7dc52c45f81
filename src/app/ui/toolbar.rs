//! The tools at the right of the window, and the card of options for the current tool.

use egui::{Align2, Area, Id, Key, Rect, Ui, Vec2, vec2};

use strum::VariantArray;

use super::icons::{Icon, State, icon_button, round_button};
use super::theme::TARGET;

use super::widgets::{
    GAP, buttons, chip_width, named_chip, relayout_if_new_or_resized, scroll_area, slider,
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
const CARD_PADDING: f32 = 11.0;
/// A touch screen with less room than the tallest card needs gets a wide card instead.
const TALLEST_CARD: f32 = 270.0;
const WIDE_CARD_WIDTH: f32 = 780.0;
/// The narrowest screen that holds the unfolded tools in one row.
const ROW_WIDTH: f32 = 352.0;

const TOOLS: [(Icon, Tool); 4] = [
    (Icon::Move, Tool::Move),
    (Icon::Pen, Tool::Draw),
    (Icon::Eraser, Tool::Erase),
    (Icon::Select, Tool::Select),
];

/// Shows the tools, which fold away behind the current tool's button. Returns the rectangle of the options card, if
/// there is one. That card ends above `bottom`.
pub fn show(
    context: &egui::Context,
    controls: &mut Controls,
    is_unfolded: &mut bool,
    bottom: f32,
) -> Option<Rect> {
    let (player, theme, screen) = (controls.player, controls.theme, context.content_rect());
    let view = player.look().view;
    if view == View::Stack {
        return None;
    }
    let margin = if theme.is_touch { phone::MARGIN } else { MARGIN };
    let area = |name, offset: Vec2| {
        Area::new(Id::unique(name)).anchor(Align2::RIGHT_TOP, vec2(-margin, margin) + offset)
    };
    let is_folded = !*is_unfolded;
    // egui positions an area by its previous size, so each size has its own id.
    let bar =
        area(if is_folded { "folded tools" } else { "tools" }, Vec2::ZERO).show(context, |ui| {
            relayout_if_new_or_resized(ui, false);
            let card = theme.card().corner_radius(theme.target(30.0) / 2.0 + 6.0);
            card.inner_margin(if theme.is_touch { 2 } else { 5 })
                .show(ui, |ui| bar(ui, controls, is_unfolded));
        });
    // With a mouse, the brushes come out only while the pointer is near.
    let is_near = context.pointer_latest_pos().is_some_and(|at| {
        screen.right() - at.x < CARD_WIDTH + 7.0 * MARGIN && at.y < 16.0 * MARGIN
    });
    let shows_brushes = !is_folded && (is_near || theme.is_touch);
    let contents: fn(&mut Ui, &mut Controls) = match player.tool() {
        Tool::Place(_) => stamp,
        Tool::Draw | Tool::Erase if view != View::Life3d && shows_brushes => brushes,
        Tool::Draw if player.status().rule.has_decay() && shows_brushes => pen_state,
        _ if player.editor.selection(view).is_some() => selection,
        _ => return None,
    };
    let taken = bar.response.rect.size();
    let offset = if theme.is_touch { vec2(0.0, taken.y + 6.0) } else { vec2(-taken.x - 8.0, 0.0) };
    let height = bottom - 2.0 * margin - offset.y - 2.0 * CARD_PADDING;
    let widest = screen.width() - 2.0 * (margin + CARD_PADDING);
    let has_many = matches!(player.tool(), Tool::Place(_))
        || !shows_brushes
        || !matches!(player.tool(), Tool::Draw | Tool::Erase);
    let width = match theme.is_touch {
        true if has_many && height < TALLEST_CARD => widest.min(WIDE_CARD_WIDTH),
        true => widest.min(TOUCH_CARD_WIDTH),
        false => CARD_WIDTH,
    };
    let card = area("options", offset).show(context, |ui| {
        theme.card().inner_margin(CARD_PADDING - 1.0).show(ui, |ui| {
            ui.set_width(width);
            ui.spacing_mut().item_spacing = vec2(3.0, 4.0);
            scroll_area(height.max(theme.row())).show(ui, |ui| contents(ui, controls));
        });
    });
    Some(card.response.rect)
}

fn bar(ui: &mut Ui, controls: &mut Controls, is_unfolded: &mut bool) {
    let (theme, was_unfolded) = (controls.theme, *is_unfolded);
    let held = TOOLS.iter().find(|it| it.1 == *controls.player.tool()).map_or(Icon::Pen, |it| it.0);
    let mut handle = |ui: &mut Ui| {
        let (icon, name) = (if was_unfolded { Icon::Close } else { held }, message!("tools"));
        let button = round_button(ui, theme, icon, name.clone(), State::Plain);
        *is_unfolded ^=
            if theme.is_touch { button } else { button.on_hover_text(theme.translate(name)) }
                .clicked();
    };
    ui.spacing_mut().item_spacing = Vec2::splat(2.0);
    if !was_unfolded {
        handle(ui);
    } else if !theme.is_touch {
        handle(ui);
        tools(ui, controls);
        ui.add_space(8.0);
        undo_and_redo(ui, controls);
    } else {
        let has_one_row = ui.ctx().content_rect().width() >= ROW_WIDTH;
        ui.horizontal(|ui| {
            tools(ui, controls);
            if has_one_row {
                ui.add_space(8.0);
                undo_and_redo(ui, controls);
            }
            handle(ui);
        });
        if !has_one_row {
            ui.horizontal(|ui| undo_and_redo(ui, controls));
        }
    }
}

fn tools(ui: &mut Ui, controls: &mut Controls) {
    let can_select = controls.player.look().view != View::Life3d;
    for (icon, tool) in TOOLS.into_iter().filter(|it| can_select || it.1 != Tool::Select) {
        icon_button(ui, controls, icon, EditCommand::SetTool(tool));
    }
}

fn undo_and_redo(ui: &mut Ui, controls: &mut Controls) {
    icon_button(ui, controls, Icon::Undo, UndoCommand::Undo);
    icon_button(ui, controls, Icon::Redo, UndoCommand::Redo);
}

/// Shows a line of buttons for each group. On a wide card, the groups run on.
fn button_groups(ui: &mut Ui, controls: &mut Controls, groups: &[&[(Command, bool)]]) {
    if ui.available_width() > TOUCH_CARD_WIDTH + 1.0 {
        return buttons(ui, controls, groups.concat());
    }
    groups.iter().for_each(|&group| buttons(ui, controls, group.to_vec()));
}

fn unlit(command: impl Into<Command>) -> (Command, bool) {
    (command.into(), false)
}

fn turns() -> [[(Command, bool); 2]; 2] {
    [[Turn::Anticlockwise, Turn::Clockwise], [Turn::LeftToRight, Turn::TopToBottom]]
        .map(|pair| pair.map(EditCommand::Turn).map(unlit))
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
    let modes = Vec::from_iter(
        StampMode::VARIANTS.iter().map(|&it| (EditCommand::SetStampMode(it).into(), it == mode)),
    );
    let [turns, mirrors] = turns();
    button_groups(
        ui,
        controls,
        &[&modes, &turns, &mirrors, &[EditCommand::Advance, EditCommand::Cancel].map(unlit)],
    );
    ui.label(controls.theme.hint(message!("stamp-hint")));
}

fn selection(ui: &mut Ui, controls: &mut Controls) {
    let player = controls.player;
    let size = player.editor.selection(player.look().view).map(|it| SizeText(it.size).to_string());
    ui.label(small_caps(message!("selection", size), controls.theme));
    let clipboard =
        [unlit(EditCommand::Copy), unlit(EditCommand::Cut), unlit(WindowCommand::Paste)];
    let ([turns, mirrors], fills) =
        (turns(), [EditCommand::FillRandomly, EditCommand::Delete].map(unlit));
    let others = [unlit(EditCommand::Advance), unlit(ExploreCommand::Identify)];
    button_groups(ui, controls, &[&clipboard, &turns, &mirrors, &fills, &others]);
}
