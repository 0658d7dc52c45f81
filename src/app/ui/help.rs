//! The card that lists every key and gesture.

use egui::{Align2, FontId, Id, Modal, RichText, ScrollArea, Sense, Ui, vec2};

use super::theme::Theme;
use super::widgets::heading;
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

const NOTE: Message = message!("help-note");

pub fn show(context: &egui::Context, controls: &mut Controls) {
    let (theme, screen) = (controls.theme, context.content_rect().size());
    let modal =
        Modal::new(Id::unique("help")).frame(theme.card().inner_margin(22)).show(context, |ui| {
            ui.set_width((screen.x - 70.0).min(1020.0));
            ScrollArea::vertical()
                .max_height(screen.y - 80.0)
                .min_scrolled_height(screen.y - 80.0)
                .show(ui, |ui| {
                    ui.spacing_mut().item_spacing.y = 1.0;
                    ui.spacing_mut().interact_size.y = 20.0;
                    ui.label(RichText::new(theme.say(message!("help-title"))).size(19.0));
                    let count = (ui.available_width() / COLUMN_WIDTH).clamp(1.0, 3.0) as usize;
                    ui.columns(count, |columns| {
                        for ((name, bindings), column) in
                            keys::GROUPS.iter().zip([0, 0, 1, 2, 1, 0, 2])
                        {
                            let column = &mut columns[column % count];
                            heading(column, theme, name.clone());
                            for binding in bindings {
                                line(column, theme, binding.shortcut(), binding.command.label());
                            }
                        }
                        heading(&mut columns[count - 1], theme, message!("help-pointer"));
                        for (gesture, effect) in GESTURES {
                            line(&mut columns[count - 1], theme, gesture, effect);
                        }
                        heading(&mut columns[0], theme, message!("help-presenting"));
                        for (key, effect) in clicker::keys() {
                            line(&mut columns[0], theme, key, effect);
                        }
                        heading(&mut columns[count - 1], theme, message!("help-no-pointer"));
                        for (key, effect) in cursor::keys() {
                            line(&mut columns[count - 1], theme, key, effect);
                        }
                    });
                    ui.add_space(12.0);
                    ui.colored_label(theme.faint, theme.say(NOTE));
                });
        });
    if modal.should_close() {
        controls.commands.push(WindowCommand::ToggleHelp);
    }
}

fn line(ui: &mut Ui, theme: Theme, key: Message, effect: Message) {
    ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(124.0, 20.0), Sense::hover());
        let cap =
            ui.painter().layout_no_wrap(theme.say(key), FontId::proportional(12.5), theme.text);
        let outline = Align2::RIGHT_CENTER
            .anchor_size(rect.right_center(), vec2((cap.size().x + 12.0).max(22.0), 18.0));
        ui.painter().rect_filled(outline, 5, theme.hover);
        ui.painter().galley(outline.center() - cap.size() / 2.0, cap, theme.text);
        ui.add_space(4.0);
        ui.label(theme.say(effect));
    });
}
