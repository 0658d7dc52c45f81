//! The card with a pattern's name, author and comments.

use egui::{Align, Id, Label, Layout, Modal, RichText, ScrollArea, TextStyle};

use super::Controls;
use super::icons::{Icon, State, round_button};
use crate::pattern::About;
use crate::player::WindowCommand;
use crate::words::message;

/// Files are written for a terminal's 80 columns.
const WIDTH: f32 = 600.0;
/// More would take long to lay out. They are all saved.
const MOST_LETTERS: usize = 50_000;

pub fn show(context: &egui::Context, controls: &mut Controls) {
    let (theme, screen) = (controls.theme, context.content_rect().size());
    let comments = controls.player.status().start.comments();
    let about = About::read(&comments[..comments.floor_char_boundary(MOST_LETTERS)]);
    let modal =
        Modal::new(Id::unique("about")).frame(theme.card().inner_margin(20)).show(context, |ui| {
            ui.set_width(WIDTH.min(screen.x - 60.0));
            let head = ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                let close = round_button(ui, theme, Icon::Close, message!("close"), State::Plain);
                ui.vertical(|ui| {
                    let name = about
                        .name
                        .map_or_else(|| theme.say(message!("about-pattern")), String::from);
                    ui.add(Label::new(RichText::new(name).size(19.0)).truncate());
                    ui.add(
                        Label::new(RichText::new(about.authors.join(" · ")).color(theme.accent))
                            .truncate(),
                    );
                });
                close.clicked()
            });
            let mut notes = about.notes.join("\n");
            if comments.is_empty() {
                notes = theme.say(message!("no-comments"));
            } else if comments.len() > MOST_LETTERS {
                notes.push('…');
            }
            // Many lines are likely to hold a table or a diagram.
            let style = if about.notes.len() > 3 { TextStyle::Monospace } else { TextStyle::Body };
            let height = (screen.y - 180.0).max(40.0);
            ScrollArea::vertical()
                .max_height(height)
                .min_scrolled_height(height)
                .show(ui, |ui| ui.label(RichText::new(notes).text_style(style)));
            head.inner
        });
    if modal.inner || modal.should_close() {
        controls.commands.push(WindowCommand::ToggleAbout);
    }
}
