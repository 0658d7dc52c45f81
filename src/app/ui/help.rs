//! The card that lists every key and gesture.

use egui::{Align2, FontId, Id, Modal, Sense, Ui, vec2};

use super::theme::Theme;
use super::widgets::{heading, scroll_area};
use super::{Controls, clicker, cursor, keys};
use crate::player::WindowCommand;
use crate::words::{Message, message};

const COLUMN_WIDTH: f32 = 310.0;

const GESTURES: [(Message, Message); 6] = [
    (message!("gesture-rest"), message!("gesture-rest-effect")),
    (message!("gesture-click"), message!("gesture-click-effect")),
    (message!("gesture-drag"), message!("gesture-drag-effect")),
    (message!("gesture-right-drag"), message!("gesture-right-drag-effect")),
    (message!("gesture-shift-drag"), message!("gesture-shift-drag-effect")),
    (message!("gesture-wheel"), message!("gesture-wheel-effect")),
];

pub fn show(context: &egui::Context, controls: &mut Controls) {
    let (theme, screen) = (controls.theme, context.content_rect().size());
    let modal = Modal::new(Id::unique("help")).frame(theme.card().inner_margin(22));
    let modal = modal.show(context, |ui| {
        ui.set_width((screen.x - 70.0).min(1020.0));
        scroll_area(screen.y - 80.0).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.spacing_mut().interact_size.y = 20.0;
            ui.label(theme.title(message!("help-title")));
            let count = (ui.available_width() / COLUMN_WIDTH).clamp(1.0, 3.0) as usize;
            ui.columns(count, |columns| {
                for ((name, bindings), column) in keys::GROUPS.iter().zip([0, 0, 1, 2, 1, 0, 2]) {
                    let lines = Vec::from_iter(
                        bindings.iter().map(|it| (it.shortcut(), it.command.label())),
                    );
                    section(&mut columns[column % count], theme, name.clone(), &lines);
                }
                section(&mut columns[count - 1], theme, message!("help-pointer"), &GESTURES);
                section(&mut columns[0], theme, message!("help-presenting"), &clicker::keys());
                section(
                    &mut columns[count - 1],
                    theme,
                    message!("help-no-pointer"),
                    &cursor::keys(),
                );
            });
            ui.add_space(12.0);
            ui.colored_label(theme.faint, theme.translate(message!("help-note")));
        });
    });
    if modal.should_close() {
        controls.commands.push(WindowCommand::ToggleHelp);
    }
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
