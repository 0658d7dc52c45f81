//! The few controls that the interface is built from.

use std::ops::RangeInclusive;

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Color32, EventFilter, FontId, Key, Pos2, ProgressBar, Rect, Response, RichText, Role,
    Sense, Ui, Vec2, WidgetInfo, pos2, vec2,
};

use super::theme::{RADIUS, Theme};
use super::{Controls, keys};
use crate::player::Command;
use crate::words::{Message, Worded};

const LABEL_WIDTH: f32 = 60.0;
/// Between the chips of a line.
pub const GAP: f32 = 3.0;
/// A key moves a slider by this share of its length.
const KEY_STEP: f64 = 0.05;

pub fn small_caps(text: Message, theme: Theme) -> RichText {
    RichText::new(theme.say(text).to_uppercase())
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
        ui.painter().text(
            rect.left_center(),
            Align2::LEFT_CENTER,
            theme.say(label),
            FontId::proportional(13.0),
            theme.faint,
        );
        contents(ui)
    });
    line.inner
}

/// Room for a control, which scrolls into view when the Tab key reaches it.
pub fn pressable(ui: &mut Ui, size: Vec2) -> (Rect, Response) {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    reveal(&response);
    (rect, response)
}

/// A card is placed by the size that it last had. If that `has_changed`, or it is new, this has the frame laid
/// out again, so that a screen reader is never told of controls where they are not.
pub fn settle_size(ui: &Ui, has_changed: bool) {
    if has_changed || ui.is_sizing_pass() {
        ui.ctx().request_discard("a card has another size");
    }
}

pub fn reveal(response: &Response) {
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
}

/// A button that can be lit. `name` is what a screen reader calls it.
pub fn chip(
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

/// A row of chips that choose among values of the interface's own.
pub fn choice<T: Copy + PartialEq>(
    ui: &mut Ui,
    theme: Theme,
    size: Vec2,
    value: &mut T,
    options: &[(T, Message)],
) {
    ui.spacing_mut().item_spacing.x = GAP;
    for (option, name) in options {
        let name = theme.say(name);
        if chip(ui, theme, size, (&name, &name), option == value).clicked() {
            *value = *option;
        }
    }
}

/// One line, cut short at `width`, with its left end's middle at `at`. It returns its width.
pub fn clipped_text(
    ui: &Ui,
    at: Pos2,
    width: f32,
    (text, font, ink): (String, FontId, Color32),
) -> f32 {
    let wrap = TextWrapping::truncate_at_width(width);
    let galley = ui
        .painter()
        .layout_job(LayoutJob { wrap, ..LayoutJob::simple_singleline(text, font, ink) });
    let size = galley.size();
    ui.painter().galley(at - vec2(0.0, size.y / 2.0), galley, ink);
    size.x
}

/// How far a task has got, and the button that stops it.
pub fn progress(ui: &mut Ui, controls: &mut Controls, share: f32, stop: impl Into<Command>) {
    ui.horizontal(|ui| {
        let bar = ProgressBar::new(share).fill(controls.theme.accent).desired_height(6.0);
        ui.add(bar.desired_width(ui.available_width() - 72.0));
        buttons(ui, controls, [(stop, false)]);
    });
    ui.ctx().request_repaint_after_secs(0.2);
}

/// Gives the command when the control is clicked, and names its key when it is pointed at.
pub fn issue(mut response: Response, controls: &mut Controls, command: Command) {
    let theme = controls.theme;
    if let Some(key) = keys::shortcut_of(&command).filter(|_| !theme.is_touch) {
        response =
            response.on_hover_text(format!("{} ({})", theme.say(command.label()), theme.say(key)));
    }
    if response.clicked() {
        controls.commands.push(command);
    }
}

/// Buttons that share the rest of a line, or of as few as they fit in, each with whether it is lit.
pub fn buttons(
    ui: &mut Ui,
    controls: &mut Controls,
    commands: impl IntoIterator<Item = (impl Into<Command>, bool)>,
) {
    struct Button {
        command: Command,
        label: String,
        is_lit: bool,
        /// The least that it takes, with a gap.
        width: f32,
    }
    let theme = controls.theme;
    let measured = |(command, is_lit): (Command, bool)| {
        let label = theme.say(command.label());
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
                    issue(
                        chip(ui, theme, size, (label, label), *is_lit),
                        controls,
                        command.clone(),
                    );
                }
            });
        }
    });
}

/// Where a finger taps a slider or slides along it. One that goes up or down is scrolling the page.
fn finger_on(ui: &Ui, slider: &Response) -> Option<Pos2> {
    let (origin, at) = ui.input(|it| (it.pointer.press_origin(), it.pointer.interact_pos()));
    let slides = origin.zip(at).is_some_and(|(origin, at)| {
        let is_own = ui.ctx().layer_id_at(origin) == Some(ui.layer_id());
        let way = (at - origin).abs();
        is_own && slider.interact_rect.contains(origin) && way.x > way.y.max(6.0)
    });
    at.filter(|_| slides || slider.clicked())
}

/// How many steps the arrow keys have moved a slider.
fn key_steps(ui: &Ui, slider: &Response) -> f64 {
    if !slider.has_focus() {
        return 0.0;
    }
    reveal(slider);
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
    response.widget_info(|| WidgetInfo::slider(true, value, theme.say(&name)));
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
    ui.painter().circle_filled(
        knob,
        if theme.is_touch {
            KNOB + 3.0
        } else if response.hovered() {
            KNOB + 1.0
        } else {
            KNOB
        },
        theme.text,
    );
    moved.filter(|&moved| moved != value)
}

/// A labelled slider over whole numbers, with its value in words beside it.
pub fn slider_row(
    ui: &mut Ui,
    theme: Theme,
    (label, unit): (Message, &str),
    value: u32,
    range: RangeInclusive<u32>,
) -> Option<u32> {
    row(ui, theme, label.clone(), |ui| {
        let size = vec2(ui.available_width() - 42.0, theme.row());
        let moved = slider(
            ui,
            theme,
            size,
            label,
            value.into(),
            f64::from(*range.start())..=f64::from(*range.end()),
        );
        ui.label(format!("{value}{unit}"));
        moved.map(|moved| moved.round() as u32).filter(|&moved| moved != value)
    })
}

/// A text field that shows a value, and returns another when one is typed and entered.
#[derive(Default)]
pub struct Field {
    typed: Option<String>,
    problem: Option<Message>,
    /// With none, it is one line, and Enter ends it.
    lines: Option<usize>,
    /// It shows while the field is empty.
    pub hint: String,
    pub takes_focus: bool,
}

impl Field {
    pub fn of_lines(count: usize) -> Self {
        Self { lines: Some(count), ..Self::default() }
    }

    pub fn show<T, E: Worded>(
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
        ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(theme.say(name)));
        if std::mem::take(&mut self.takes_focus) {
            response.request_focus();
            response.scroll_to_me(None);
        }
        // A keyboard on the screen may have come up over it.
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
            // The correction is not to be taken for shortcuts.
            if ui.input(|input| input.key_pressed(Key::Enter)) {
                response.request_focus();
            }
        }
        self.typed = (response.has_focus() || self.problem.is_some()).then_some(text);
        None
    }

    /// For any text, which it returns after each key.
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
        // `current` may lag behind the keys, so only what was typed before can tell a change.
        let is_new = |text: &&str| *text != before.as_deref().unwrap_or(current).trim();
        last.or(self.typed.as_deref().map(str::trim).filter(is_new).map(String::from))
    }

    /// Why what was typed was refused.
    pub fn show_problem(&self, ui: &mut Ui, theme: Theme) {
        if let Some(problem) = &self.problem {
            ui.label(RichText::new(theme.sentence(problem)).small().color(theme.warning));
        }
    }
}
