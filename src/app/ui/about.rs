//! The card with a pattern's name, author and comments.

use egui::{Align, Id, Label, Layout, Modal, RichText, TextStyle};

use super::Controls;
use super::icons::close_button;
use super::widgets::scroll_area;
use crate::pattern::About;
use crate::player::WindowCommand;
use crate::words::{ToMessage, message};

/// Wide enough for comments written for an 80-column terminal.
const WIDTH: f32 = 600.0;
/// The most bytes of comments shown, since more are slow to lay out. Saving a file keeps them all.
const MAX_BYTES: usize = 50_000;

pub fn show(context: &egui::Context, controls: &mut Controls) {
    let (theme, screen) = (controls.theme, context.content_rect().size());
    let comments = controls.player.status().start.comments();
    let about = About::read(&comments[..comments.floor_char_boundary(MAX_BYTES)]);
    let modal = Modal::new(Id::unique("about")).frame(theme.card().inner_margin(20));
    let modal = modal.show(context, |ui| {
        ui.set_width(WIDTH.min(screen.x - 60.0));
        let head = ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            let close = close_button(ui, theme);
            ui.vertical(|ui| {
                let name = about.name.map_or(message!("about-pattern"), ToMessage::message);
                ui.add(Label::new(theme.title(name)).truncate());
                let authors = RichText::new(about.authors.join(" · ")).color(theme.accent);
                ui.add(Label::new(authors).truncate());
            });
            close.clicked()
        });
        let mut notes = about.notes.join("\n");
        if comments.is_empty() {
            notes = theme.translate(message!("no-comments"));
        } else if comments.len() > MAX_BYTES {
            notes.push('…');
        }
        // Many lines are likely to hold a table or a diagram.
        let style = if about.notes.len() > 3 { TextStyle::Monospace } else { TextStyle::Body };
        let height = (screen.y - 180.0).max(40.0);
        scroll_area(height).show(ui, |ui| ui.label(RichText::new(notes).text_style(style)));
        head.inner
    });
    if modal.inner || modal.should_close() {
        controls.commands.push(WindowCommand::ToggleAbout);
    }
}
