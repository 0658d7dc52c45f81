//! The command palette: one field that finds any action, rule or pattern, or goes to a generation or a cell.

mod entries;
mod keywords;
mod typed;

use egui::{
    Align2, FontId, Id, Key, Modal, Modifiers, RichText, Role, TextEdit, Ui, WidgetInfo, vec2,
};

use super::icons::{Icon, paint_icon};
use super::theme::{RADIUS, Theme};
use super::widgets::{clipped_text, paint_text, pressable, scroll_area, set_accessible_name};
use super::{Controls, keys};
use crate::player::{Command, Question, WindowCommand};
use crate::words::message;
use entries::Suggestion;
pub use entries::find;

const WIDTH: f32 = 540.0;
const GROUP_WIDTH: f32 = 78.0;

#[derive(Default)]
pub struct CommandPalette {
    question: Option<Question>,
    text: String,
    /// The results for `text`. `None` until the search has run.
    entries: Option<Vec<Suggestion>>,
    chosen: usize,
}

impl CommandPalette {
    /// What the palette is asking for. `None` while it is closed.
    pub fn question(&self) -> Option<Question> {
        self.question
    }

    pub fn on_command(&mut self, command: &Command) {
        if let Command::Window(WindowCommand::Ask(question)) = *command {
            let question = Some(question).filter(|&it| self.question != Some(it));
            *self = Self { question, ..Self::default() };
        }
    }

    pub fn show(&mut self, context: &egui::Context, controls: &mut Controls) {
        let Some(question) = self.question else { return };
        let (theme, screen, id) =
            (controls.theme, context.content_rect().size(), Id::unique("command palette"));
        // Anchored near the top, so that the field stays put as the list changes.
        let top = (0.14 * screen.y - 60.0).max(8.0);
        let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, top));
        let modal = Modal::new(id).area(area).frame(theme.card().inner_margin(10));
        let modal = modal.show(context, |ui| {
            ui.set_width(WIDTH.min(screen.x - 38.0));
            let pressed = |key| ui.input_mut(|it| it.count_and_consume_key(Modifiers::NONE, key));
            let [down, up, enter] = [Key::ArrowDown, Key::ArrowUp, Key::Enter].map(pressed);
            self.field(ui, theme, question);
            let entries =
                self.entries.get_or_insert_with(|| find(&self.text, question, controls.player));
            if entries.is_empty() {
                ui.label(
                    RichText::new(theme.translate(message!("palette-no-match"))).color(theme.faint),
                );
                return None;
            }
            self.chosen = (self.chosen + down + up * (entries.len() - 1)) % entries.len();
            let height = (screen.y - top - 90.0).max(theme.row());
            let list = scroll_area(height).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                let rows = entries
                    .iter()
                    .enumerate()
                    .filter(|&(at, it)| row(ui, theme, it, at == self.chosen));
                rows.map(|(at, _)| at).max()
            });
            list.inner.or((enter > 0).then_some(self.chosen)).map(|at| entries[at].command.clone())
        });
        if modal.should_close() || modal.inner.is_some() {
            self.question = None;
            context.memory_mut(|it| it.stop_text_input());
        }
        controls.commands.extend(modal.inner);
    }

    fn field(&mut self, ui: &mut Ui, theme: Theme, question: Question) {
        let hint = theme.translate(match question {
            Question::Anything => message!("palette-hint"),
            Question::Destination => message!("go-to-hint"),
            Question::StepSize => message!("step-size-hint"),
        });
        let field =
            TextEdit::singleline(&mut self.text).hint_text(hint).font(FontId::proportional(15.0));
        let field = ui.add(
            field.margin(theme.field_margin().max(vec2(10.0, 8.0))).desired_width(f32::INFINITY),
        );
        set_accessible_name(&field, theme, message!("command"));
        if !field.has_focus() {
            field.request_focus();
        }
        if field.changed() {
            (self.entries, self.chosen) = (None, 0);
        }
    }
}

/// Shows what looks like a search field, and opens the palette.
pub fn search_box(ui: &mut Ui, controls: &mut Controls) {
    let (theme, command) = (controls.theme, Command::from(WindowCommand::Ask(Question::Anything)));
    let (rect, response) = pressable(ui, vec2(ui.available_width(), theme.row()));
    let name = theme.translate(command.label());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
    let edge = (1.0, if response.hovered() { theme.faint } else { theme.hover });
    ui.painter().rect_stroke(rect, rect.height() / 2.0, edge, egui::StrokeKind::Inside);
    paint_icon(ui, Icon::Search, rect.left_center() + vec2(16.0, 0.0), 0.85, theme.faint);
    clipped_text(
        ui,
        rect.left_center() + vec2(30.0, 0.0),
        rect.width() - 40.0,
        name,
        13.0,
        theme.faint,
    );
    if let Some(key) = keys::shortcut_of(&command).filter(|_| !theme.is_touch) {
        paint_text(
            ui,
            rect.right_center() - vec2(12.0, 0.0),
            Align2::RIGHT_CENTER,
            &theme.translate(key),
            11.5,
            theme.faint,
        );
    }
    controls
        .commands
        .extend(response.on_hover_cursor(egui::CursorIcon::Text).clicked().then_some(command));
}

/// Shows one result, and returns whether it was clicked.
fn row(ui: &mut Ui, theme: Theme, entry: &Suggestion, is_chosen: bool) -> bool {
    let (rect, response) = pressable(ui, vec2(ui.available_width(), theme.target(30.0)));
    let title = theme.translate(&entry.title);
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_chosen, &title));
    if is_chosen || response.hovered() {
        let fill =
            if is_chosen { theme.well.lerp_to_gamma(theme.accent, 0.24) } else { theme.well };
        ui.painter().rect_filled(rect, RADIUS, fill);
    }
    let inside = rect.shrink2(vec2(10.0, 0.0));
    let group = theme.translate(&entry.group);
    clipped_text(ui, inside.left_center(), GROUP_WIDTH - 6.0, group, 11.5, theme.faint);
    let room = inside.with_min_x(inside.left() + GROUP_WIDTH);
    let taken = clipped_text(ui, room.left_center(), room.width(), title, 14.0, theme.text);
    let small = FontId::proportional(11.5);
    let detail = ui.painter().layout_no_wrap(theme.translate(&entry.detail), small, theme.faint);
    if detail.size().x + taken + 12.0 < room.width() {
        let at = room.right_center() - vec2(detail.size().x, detail.size().y / 2.0);
        ui.painter().galley(at, detail, theme.faint);
    }
    response.clicked()
}
