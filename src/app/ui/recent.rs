//! The card that lists recent decks and worlds.

use egui::{
    Align, Align2, Id, Layout, Modal, Rect, Role, Sense, TextureHandle, Ui, Vec2, WidgetInfo, vec2,
};

use super::Controls;
use super::icons::{Icon, State, close_button, round_button};
use super::library::{paint_picture, picture};
use super::theme::RADIUS;
use super::widgets::{clipped_text, heading, scroll_area, scroll_to_focus};
use crate::app::recent::{Entry, Group};
use crate::player::{Command, WindowCommand};
use crate::words::message;

const WIDTH: f32 = 480.0;
const ROW: f32 = 64.0;

#[derive(Default)]
pub struct Recent {
    is_open: bool,
    /// `None` until the files have been listed. An entry's picture is made when it first comes into view.
    entries: Option<Vec<(Entry, Option<TextureHandle>)>>,
}

impl Recent {
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    pub fn show_entries(&mut self, entries: Vec<Entry>) {
        self.entries = Some(entries.into_iter().map(|it| (it, None)).collect());
    }

    pub fn on_command(&mut self, command: &Command) {
        match command {
            Command::Window(WindowCommand::ToggleRecent) => {
                *self = Self { is_open: !self.is_open, entries: None }
            }
            Command::Window(WindowCommand::OpenRecent(_)) => *self = Self::default(),
            _ => {}
        }
    }

    pub fn show(&mut self, context: &egui::Context, controls: &mut Controls) {
        // Wait for the list, so that the card does not grow under the pointer.
        let Some(entries) = self.entries.as_mut().filter(|_| self.is_open) else { return };
        let (theme, screen) = (controls.theme, context.content_rect().size());
        let modal = Modal::new(Id::unique("recent")).frame(theme.card().inner_margin(16));
        let modal = modal.show(context, |ui| {
            ui.set_width(WIDTH.min(screen.x - 50.0));
            let size = vec2(ui.available_width(), theme.row());
            let head =
                ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
                    let close = close_button(ui, theme);
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        ui.label(theme.title(message!("recent")))
                    });
                    close.clicked()
                });
            if entries.is_empty() {
                ui.colored_label(theme.faint, theme.translate(message!("recent-none")));
            }
            let height = (screen.y - 150.0).clamp(ROW, 620.0);
            scroll_area(height).show(ui, |ui| {
                for group in entries.chunk_by_mut(|a, b| a.0.group == b.0.group) {
                    let title = match group[0].0.group {
                        Group::Decks => message!("recent-decks"),
                        Group::Drawn => message!("recent-drawn"),
                        Group::Seen => message!("recent-seen"),
                    };
                    heading(ui, theme, title);
                    group.iter_mut().for_each(|(entry, picture)| row(ui, controls, entry, picture));
                }
            });
            head.inner
        });
        if modal.inner || modal.should_close() {
            controls.commands.push(WindowCommand::ToggleRecent);
        }
    }
}

fn row(ui: &mut Ui, controls: &mut Controls, entry: &Entry, texture: &mut Option<TextureHandle>) {
    let theme = controls.theme;
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
    let [title, detail] = [&entry.title, &entry.detail].map(|it| theme.translate(it));
    let main = rect.with_max_x(rect.right() - theme.target(30.0) - 14.0);
    let response = ui.interact(main, ui.scope_id().with(&entry.path), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{title}, {detail}")));
    scroll_to_focus(&response);
    controls
        .commands
        .extend(response.clicked().then(|| WindowCommand::OpenRecent(entry.path.clone())));
    if !ui.is_rect_visible(rect) {
        return;
    }
    let lit = if response.hovered() { 1.0 } else { 0.5 };
    ui.painter().rect_filled(rect, RADIUS + 2, theme.card.lerp_to_gamma(theme.well, lit));
    let frame = Rect::from_min_size(rect.min + Vec2::splat(6.0), Vec2::splat(ROW - 12.0));
    let texture = texture.get_or_insert_with(|| picture(ui.ctx(), &entry.cells, frame.width()));
    paint_picture(ui, controls, texture, frame);
    let words = main.with_min_x(frame.right() + 12.0);
    for (down, text, size, ink) in
        [(-9.0, title.clone(), 15.0, theme.text), (11.0, detail, 12.0, theme.faint)]
    {
        clipped_text(ui, words.left_center() + Vec2::Y * down, words.width(), text, size, ink);
    }
    let corner = Align2::RIGHT_CENTER
        .align_size_within_rect(Vec2::splat(theme.target(30.0)), rect.shrink(10.0));
    if !entry.is_in_use {
        let ui = &mut ui.new_child(egui::UiBuilder::new().id_salt(&entry.path).max_rect(corner));
        let remove =
            round_button(ui, theme, Icon::Close, message!("recent-remove", title), State::Plain);
        controls
            .commands
            .extend(remove.clicked().then(|| WindowCommand::RemoveRecent(entry.path.clone())));
    }
}
