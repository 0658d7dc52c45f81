//! The card that lists the ten most useful keys, and then every key and gesture.

use egui::{Align2, FontId, Id, Modal, Sense, Ui, vec2};

use super::theme::Theme;
use super::widgets::{fold, heading, relayout_if_new_or_resized, scroll_area};
use super::{Controls, clicker, cursor, keys};
use crate::player::{
    CameraCommand, Command, PlaybackCommand, Question, UndoCommand, WindowCommand, WorldCommand,
};
use crate::words::{Message, ToMessage, message};

const COLUMN_WIDTH: f32 = 310.0;

const GESTURES: [(Message, Message); 7] = [
    (message!("gesture-rest"), message!("gesture-rest-effect")),
    (message!("gesture-click"), message!("gesture-click-effect")),
    (message!("gesture-drag"), message!("gesture-drag-effect")),
    (message!("gesture-right-drag"), message!("gesture-right-drag-effect")),
    (message!("gesture-shift-drag"), message!("gesture-shift-drag-effect")),
    (message!("gesture-sun"), message!("gesture-sun-effect")),
    (message!("gesture-wheel"), message!("gesture-wheel-effect")),
];

/// The keys that the card leads with.
fn first_keys() -> [Command; 10] {
    [
        PlaybackCommand::TogglePlay.into(),
        PlaybackCommand::Step.into(),
        PlaybackCommand::Faster.into(),
        PlaybackCommand::Slower.into(),
        WorldCommand::Reset.into(),
        WorldCommand::NewSoup.into(),
        WindowCommand::ToggleLibrary.into(),
        CameraCommand::Fit.into(),
        UndoCommand::Undo.into(),
        WindowCommand::Ask(Question::Anything).into(),
    ]
}

pub fn show(context: &egui::Context, controls: &mut Controls, shows_all: &mut bool) {
    let (theme, screen) = (controls.theme, context.content_rect().size());
    let modal =
        Modal::new(Id::unique("help").with(*shows_all)).frame(theme.card().inner_margin(22));
    let modal = modal.show(context, |ui| {
        relayout_if_new_or_resized(ui, false);
        ui.set_width((screen.x - 70.0).min(if *shows_all { 1020.0 } else { COLUMN_WIDTH }));
        scroll_area(screen.y - 80.0).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = if *shows_all { 1.0 } else { 5.0 };
            ui.spacing_mut().interact_size.y = 20.0;
            ui.label(theme.title(message!("help-title")));
            if *shows_all {
                return all_keys(ui, theme);
            }
            ui.add_space(4.0);
            for command in first_keys() {
                line(ui, theme, &keys::shortcut_of(&command).message(), &command.label());
            }
            ui.add_space(4.0);
            *shows_all = fold(ui, theme, message!("all-keys"), "", false).clicked();
        });
    });
    if modal.should_close() {
        controls.commands.push(WindowCommand::ToggleHelp);
    }
}

fn all_keys(ui: &mut Ui, theme: Theme) {
    let count = (ui.available_width() / COLUMN_WIDTH).clamp(1.0, 3.0) as usize;
    ui.columns(count, |columns| {
        for ((name, bindings), column) in keys::GROUPS.iter().zip([0, 0, 1, 2, 1, 0, 2]) {
            let lines =
                Vec::from_iter(bindings.iter().map(|it| (it.shortcut(), it.command.label())));
            section(&mut columns[column % count], theme, name.clone(), &lines);
        }
        section(&mut columns[count - 1], theme, message!("help-pointer"), &GESTURES);
        section(&mut columns[0], theme, message!("help-presenting"), &clicker::keys());
        section(&mut columns[count - 1], theme, message!("help-no-pointer"), &cursor::keys());
    });
    ui.add_space(12.0);
    ui.colored_label(theme.faint, theme.translate(message!("help-note")));
}

/// Shows a heading, and a line for each key and its effect.
fn section(ui: &mut Ui, theme: Theme, title: Message, lines: &[(Message, Message)]) {
    heading(ui, theme, title);
    lines.iter().for_each(|(key, effect)| line(ui, theme, key, effect));
}

fn line(ui: &mut Ui, theme: Theme, key: &Message, effect: &Message) {
    ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(124.0, 20.0), Sense::hover());
        let cap = ui.painter().layout_no_wrap(
            theme.translate(key),
            FontId::proportional(12.5),
            theme.text,
        );
        let outline = Align2::RIGHT_CENTER
            .anchor_size(rect.right_center(), vec2((cap.size().x + 12.0).max(22.0), 18.0));
        ui.painter().rect_filled(outline, 5, theme.hover);
        ui.painter().galley(outline.center() - cap.size() / 2.0, cap, theme.text);
        ui.add_space(4.0);
        ui.label(theme.translate(effect));
    });
}
