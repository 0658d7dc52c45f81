//! The few controls that the interface is built from.

use std::ops::RangeInclusive;

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Color32, EventFilter, FontId, Key, Pos2, ProgressBar, Rect, Response, RichText, Role,
    ScrollArea, Sense, Ui, Vec2, WidgetInfo, pos2, vec2,
};

use super::icons::{Icon, paint_icon};
use super::theme::{RADIUS, Theme};
use super::{Controls, keys};
use crate::player::Command;
use crate::words::{Message, ToMessage};

const LABEL_WIDTH: f32 = 60.0;
/// The space between adjacent chips.
pub const GAP: f32 = 3.0;
/// The fraction of a slider's length that an arrow key moves it by.
const KEY_STEP: f64 = 0.05;

pub fn small_caps(text: Message, theme: Theme) -> RichText {
    RichText::new(theme.translate(text).to_uppercase())
        .size(10.0)
        .extra_letter_spacing(1.1)
        .color(theme.faint)
}

pub fn heading(ui: &mut Ui, theme: Theme, text: Message) {
    ui.add_space(9.0);
    ui.label(small_caps(text, theme));
}

/// A labelled line of the panel.
pub fn row<T>(ui: &mut Ui, theme: Theme, label: Message, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let line = ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(LABEL_WIDTH, theme.row()), Sense::hover());
        let label = theme.translate(label);
        paint_text(ui, rect.left_center(), Align2::LEFT_CENTER, &label, 13.0, theme.faint);
        contents(ui)
    });
    line.inner
}

/// Allocates a clickable area that scrolls into view when it gains keyboard focus.
pub fn pressable(ui: &mut Ui, size: Vec2) -> (Rect, Response) {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    scroll_to_focus(&response);
    (rect, response)
}

/// A line that leads on: its title, a summary of what is there, and an arrow that points down if it `is_unfolded`.
pub fn fold(
    ui: &mut Ui,
    theme: Theme,
    title: Message,
    summary: &str,
    is_unfolded: bool,
) -> Response {
    let (rect, response) = pressable(ui, vec2(ui.available_width(), theme.target(30.0)));
    let title = theme.translate(title);
    let name = || if summary.is_empty() { title.clone() } else { format!("{title}: {summary}") };
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name()));
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_expanded(is_unfolded));
    if is_unfolded || response.hovered() || response.has_focus() {
        ui.painter().rect_filled(
            rect,
            RADIUS,
            if response.hovered() { theme.hover } else { theme.well },
        );
    }
    let inside = rect.shrink2(vec2(8.0, 0.0));
    let ink = if summary.is_empty() { theme.text } else { theme.faint };
    let title = paint_text(ui, inside.left_center(), Align2::LEFT_CENTER, &title, 13.5, ink);
    let left = (title.right() + 8.0).max(rect.left() + LABEL_WIDTH + 6.0);
    clipped_text(
        ui,
        pos2(left, rect.center().y),
        inside.right() - 16.0 - left,
        summary.into(),
        13.5,
        theme.text,
    );
    let arrow = if is_unfolded { Icon::Down } else { Icon::Next };
    paint_icon(ui, arrow, inside.right_center() - vec2(4.0, 0.0), 0.7, theme.faint);
    response
}

/// Lays the frame out again if a card is new or its size `has_changed`. egui positions a card by its previous size, so
/// a screen reader would otherwise be given the wrong positions.
pub fn relayout_if_new_or_resized(ui: &Ui, has_changed: bool) {
    if has_changed || ui.is_sizing_pass() {
        ui.ctx().request_discard("a card has another size");
    }
}

pub fn scroll_to_focus(response: &Response) {
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
}

/// Sets what a screen reader calls a control.
pub fn set_accessible_name(response: &Response, theme: Theme, name: Message) {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(theme.translate(name)));
}

/// A vertical scroll area that is `height` tall whenever its contents need scrolling.
pub fn scroll_area(height: f32) -> ScrollArea {
    ScrollArea::vertical().max_height(height).min_scrolled_height(height)
}

/// Returns the width of each of `count` chips that share `room`, less a little so that rounding cannot overflow it.
pub fn chip_width(room: f32, count: usize) -> f32 {
    (room + GAP) / count as f32 - GAP - 0.05
}

/// A small button that can be lit (highlighted).
pub fn chip(ui: &mut Ui, theme: Theme, size: Vec2, text: &str, is_lit: bool) -> Response {
    named_chip(ui, theme, size, (text, text), is_lit)
}

/// A chip that shows `text`, and that a screen reader calls `name`.
pub fn named_chip(
    ui: &mut Ui,
    theme: Theme,
    size: Vec2,
    (text, name): (&str, &str),
    is_lit: bool,
) -> Response {
    let (rect, response) = pressable(ui, size);
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_lit, name));
    let rest = if response.hovered() || response.has_focus() { theme.hover } else { theme.well };
    let tint = |share| rest.lerp_to_gamma(theme.accent, if is_lit { share } else { 0.0 });
    ui.painter().rect(rect, RADIUS, tint(0.24), (1.0, tint(0.7)), egui::StrokeKind::Inside);
    let font = FontId::proportional(if size.y < 26.0 { 11.5 } else { 13.0 });
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, text, font, theme.text);
    response
}

/// A row of chips that set `value` directly, without a command.
pub fn choice<T: Copy + PartialEq>(
    ui: &mut Ui,
    theme: Theme,
    size: Vec2,
    value: &mut T,
    options: &[(T, Message)],
) {
    ui.spacing_mut().item_spacing.x = GAP;
    for (option, name) in options {
        if chip(ui, theme, size, &theme.translate(name), option == value).clicked() {
            *value = *option;
        }
    }
}

/// Like [`choice`], on a line of its own that the chips fill.
pub fn choice_line<T: Copy + PartialEq>(
    ui: &mut Ui,
    theme: Theme,
    value: &mut T,
    options: &[(T, Message)],
) {
    ui.horizontal(|ui| {
        let size = vec2(chip_width(ui.available_width(), options.len()), theme.row());
        choice(ui, theme, size, value, options);
    });
}

pub fn paint_text(ui: &Ui, at: Pos2, align: Align2, text: &str, size: f32, ink: Color32) -> Rect {
    ui.painter().text(at, align, text, FontId::proportional(size), ink)
}

/// Paints one line of text, truncated at `width`, with its left centre at `at`. Returns the painted width.
pub fn clipped_text(ui: &Ui, at: Pos2, width: f32, text: String, size: f32, ink: Color32) -> f32 {
    let mut job = LayoutJob::simple_singleline(text, FontId::proportional(size), ink);
    job.wrap = TextWrapping::truncate_at_width(width);
    let galley = ui.painter().layout_job(job);
    let size = galley.size();
    ui.painter().galley(at - vec2(0.0, size.y / 2.0), galley, ink);
    size.x
}

/// A progress bar, and a button that issues `stop`.
pub fn progress(ui: &mut Ui, controls: &mut Controls, share: f32, stop: impl Into<Command>) {
    ui.horizontal(|ui| {
        let bar = ProgressBar::new(share).fill(controls.theme.accent).desired_height(6.0);
        ui.add(bar.desired_width(ui.available_width() - 72.0));
        plain_buttons(ui, controls, [stop]);
    });
    ui.ctx().request_repaint_after_secs(0.2);
}

/// Issues the command when the control is clicked, and shows its shortcut in a tooltip.
pub fn issue(mut response: Response, controls: &mut Controls, command: Command) {
    let theme = controls.theme;
    if let Some(key) = keys::shortcut_of(&command).filter(|_| !theme.is_touch) {
        response = response.on_hover_text(format!(
            "{} ({})",
            theme.translate(command.label()),
            theme.translate(key)
        ));
    }
    if response.clicked() {
        controls.commands.push(command);
    }
}

/// Like [`buttons`], with none of them lit.
pub fn plain_buttons<C: Into<Command>>(
    ui: &mut Ui,
    controls: &mut Controls,
    commands: impl IntoIterator<Item = C>,
) {
    buttons(ui, controls, commands.into_iter().map(|command| (command, false)));
}

/// Buttons for `(command, is_lit)` pairs. They fill the available width, on as few lines as possible.
pub fn buttons(
    ui: &mut Ui,
    controls: &mut Controls,
    commands: impl IntoIterator<Item = (impl Into<Command>, bool)>,
) {
    struct Button {
        command: Command,
        label: String,
        is_lit: bool,
        /// The minimum width, including one gap.
        width: f32,
    }
    let theme = controls.theme;
    let measured = |(command, is_lit): (Command, bool)| {
        let label = theme.translate(command.label());
        let text =
            ui.painter().layout_no_wrap(label.clone(), FontId::proportional(13.0), Color32::WHITE);
        Button { command, label, is_lit, width: theme.target(text.size().x + 8.0) + GAP }
    };
    let buttons =
        Vec::from_iter(commands.into_iter().map(|(it, is_lit)| measured((it.into(), is_lit))));
    let room = ui.available_width() + GAP;
    let spare = |line: &[Button]| room - line.iter().map(|it| it.width).sum::<f32>();
    let mut counts = (1..=buttons.len()).map(|lines| buttons.len().div_ceil(lines));
    let across = counts.find(|&count| buttons.chunks(count).all(|line| spare(line) >= 0.0));
    ui.vertical(|ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(GAP);
        for line in buttons.chunks(across.unwrap_or(1)) {
            let extra = spare(line) / line.len() as f32 - GAP - 0.05;
            ui.horizontal(|ui| {
                for Button { command, label, is_lit, width } in line {
                    let size = vec2(width + extra, theme.row());
                    issue(chip(ui, theme, size, label, *is_lit), controls, command.clone());
                }
            });
        }
    });
}

/// Returns where a finger taps a slider or drags along it. A vertical drag scrolls the page instead.
fn finger_on(ui: &Ui, slider: &Response) -> Option<Pos2> {
    let (origin, at) = ui.input(|it| (it.pointer.press_origin(), it.pointer.interact_pos()));
    let slides = origin.zip(at).is_some_and(|(origin, at)| {
        let is_own = ui.ctx().layer_id_at(origin) == Some(ui.layer_id());
        let way = (at - origin).abs();
        is_own && slider.interact_rect.contains(origin) && way.x > way.y.max(6.0)
    });
    at.filter(|_| slides || slider.clicked())
}

/// Returns the net number of steps by which the arrow keys move a slider in this frame.
fn key_steps(ui: &Ui, slider: &Response) -> f64 {
    if !slider.has_focus() {
        return 0.0;
    }
    scroll_to_focus(slider);
    ui.data_mut(|data| data.insert_temp(keys::focused_slider(), slider.id));
    let filter = EventFilter { horizontal_arrows: true, ..EventFilter::default() };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(slider.id, filter));
    let presses = |key| ui.input(|input| input.num_presses(key)) as f64;
    presses(Key::ArrowRight) - presses(Key::ArrowLeft)
}

/// A slider that returns a new value when it is moved.
pub fn slider(
    ui: &mut Ui,
    theme: Theme,
    size: Vec2,
    name: Message,
    value: f64,
    range: RangeInclusive<f64>,
) -> Option<f64> {
    const KNOB: f32 = 6.0;
    let sense = if theme.is_touch { Sense::click() } else { Sense::click_and_drag() };
    let (rect, response) = ui.allocate_exact_size(size, sense);
    response.widget_info(|| WidgetInfo::slider(true, value, theme.translate(&name)));
    let track = f64::from(rect.left() + KNOB)..=f64::from(rect.right() - KNOB);
    let pointer =
        if theme.is_touch { finger_on(ui, &response) } else { response.interact_pointer_pos() };
    let moved = pointer.map(|at| egui::remap_clamp(at.x.into(), track.clone(), range.clone()));
    let (least, most) = (*range.start(), *range.end());
    let keyed = value + key_steps(ui, &response) * KEY_STEP * (most - least);
    let moved = moved.or((keyed != value).then(|| keyed.clamp(least, most)));
    let knob = pos2(egui::remap_clamp(value, range, track) as f32, rect.center().y);
    let rail = |end: f32| Rect::from_x_y_ranges(rect.left()..=end, knob.y - 1.5..=knob.y + 1.5);
    ui.painter().rect_filled(rail(rect.right()), 2, theme.hover);
    ui.painter().rect_filled(rail(knob.x), 2, theme.accent);
    let growth = match (theme.is_touch, response.hovered()) {
        (true, _) => 3.0,
        (false, true) => 1.0,
        (false, false) => 0.0,
    };
    ui.painter().circle_filled(knob, KNOB + growth, theme.text);
    moved.filter(|&moved| moved != value)
}

/// A labelled integer slider, with its value and unit beside it.
pub fn slider_row(
    ui: &mut Ui,
    theme: Theme,
    (label, unit): (Message, &str),
    value: u32,
    range: RangeInclusive<u32>,
) -> Option<u32> {
    row(ui, theme, label.clone(), |ui| {
        let size = vec2(ui.available_width() - 42.0, theme.row());
        let range = f64::from(*range.start())..=f64::from(*range.end());
        let moved = slider(ui, theme, size, label, value.into(), range);
        ui.label(format!("{value}{unit}"));
        moved.map(|moved| moved.round() as u32).filter(|&moved| moved != value)
    })
}

/// A text field that shows a value, and parses the typed text when editing ends.
#[derive(Default)]
pub struct TextField {
    typed: Option<String>,
    problem: Option<Message>,
    /// The number of rows. `None` is a single line, where Enter ends editing.
    lines: Option<usize>,
    /// Placeholder text, shown while the field is empty.
    pub hint: String,
    pub takes_focus: bool,
}

impl TextField {
    pub fn of_lines(count: usize) -> Self {
        Self { lines: Some(count), ..Self::default() }
    }

    pub fn show<T, E: ToMessage>(
        &mut self,
        ui: &mut Ui,
        theme: Theme,
        name: Message,
        current: String,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> Option<T> {
        let mut text = self.typed.take().unwrap_or_else(|| current.clone());
        let edit = match self.lines {
            Some(count) => egui::TextEdit::multiline(&mut text).desired_rows(count),
            None => egui::TextEdit::singleline(&mut text),
        };
        let edit =
            edit.hint_text(&self.hint).id_salt(name.to_string()).margin(theme.field_margin());
        let response = ui.add(edit.desired_width(f32::INFINITY));
        set_accessible_name(&response, theme, name);
        if std::mem::take(&mut self.takes_focus) {
            response.request_focus();
            response.scroll_to_me(None);
        }
        // An on-screen keyboard may have covered the field.
        if response.gained_focus() || theme.is_touch && response.has_focus() {
            response.scroll_to_me(None);
        }
        if response.changed() || response.lost_focus() {
            self.problem = None;
        }
        let is_cancelled = ui.input(|input| input.key_pressed(Key::Escape));
        if response.lost_focus() && !is_cancelled && text != current {
            match parse(text.trim()) {
                Ok(value) => return Some(value),
                Err(problem) => self.problem = Some(problem.message()),
            }
            // Keep the focus, so that typing a correction does not trigger shortcuts.
            if ui.input(|input| input.key_pressed(Key::Enter)) {
                response.request_focus();
            }
        }
        self.typed = (response.has_focus() || self.problem.is_some()).then_some(text);
        None
    }

    /// Like `show`, but accepts any text and returns it after every keystroke.
    pub fn show_live(
        &mut self,
        ui: &mut Ui,
        theme: Theme,
        name: Message,
        current: &str,
    ) -> Option<String> {
        let before = self.typed.clone();
        let last =
            self.show(ui, theme, name, current.into(), |text| Ok::<_, Message>(text.to_owned()));
        // `current` may lag behind the typing, so detect a change against the previously typed text.
        let is_new = |text: &&str| *text != before.as_deref().unwrap_or(current).trim();
        last.or(self.typed.as_deref().map(str::trim).filter(is_new).map(String::from))
    }

    /// Shows why the typed text was rejected, if it was.
    pub fn show_problem(&self, ui: &mut Ui, theme: Theme) {
        if let Some(problem) = &self.problem {
            ui.label(RichText::new(theme.sentence(problem)).small().color(theme.warning));
        }
    }
}
