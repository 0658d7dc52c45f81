//! The transport bar's status line: the pattern's name, the selection's size, the pointed cell and the step size.
//!
//! Each item has a fixed place, so nothing moves as the numbers change.

use egui::{Align, Label, Layout, Rect, Sense, Ui, UiBuilder};
use glam::DVec2;

use super::Controls;
use super::widgets::issue;
use crate::pattern::{About, CellText, SizeText};
use crate::player::{Command, PlaybackCommand, Question, WindowCommand};
use crate::scene::View;
use crate::words::{Message, ToMessage, excerpt, message};

pub const HEIGHT: f32 = 17.0;
/// The minimum width of the name. A narrow bar drops other items to keep it.
const LEAST_NAME: f32 = 70.0;
/// The number of bytes of comments searched for the name.
const NAME_SEARCH_BYTES: usize = 4096;

/// `pointer` is the viewport pixel under the pointer.
pub fn show(ui: &mut Ui, controls: &mut Controls, mut rect: Rect, pointer: Option<DVec2>) {
    let (player, status, look) =
        (controls.player, controls.player.status(), controls.player.look());
    let cell = match look.view {
        View::Life3d => player.explorer.tracker.cube,
        _ => pointer.and_then(|pixel| player.viewing().viewer.markable_cell(look, pixel)),
    };
    let cell = cell.map(|it| status.topology().wrap(it));
    let cell = cell.map(|it| message!("cell-at", cell = CellText(it, status.rule.dimensions())));
    let selection = player
        .editor
        .selection(look.view)
        .map(|it| message!("selection", size = SizeText(it.size)));
    let step = (look.step_by > 1).then(|| PlaybackCommand::SetStepSize(look.step_by).label());
    let ask = WindowCommand::Ask(Question::StepSize);
    for (words, width, command) in
        [(step, 104.0, Some(ask)), (cell, 140.0, None), (selection, 150.0, None)]
    {
        if rect.width() >= width + LEAST_NAME {
            let (rest, own) = rect.split_left_right_at_x(rect.right() - width);
            let align = if command.is_some() { Align::Max } else { Align::Min };
            item(ui, controls, (own, align), words, command.map(Into::into));
            rect = rest;
        }
    }
    let comments = status.start.comments();
    let about = About::read(&comments[..comments.floor_char_boundary(NAME_SEARCH_BYTES)]);
    let (name, command) = match (about.title(), status.start.soup()) {
        (Some(title), _) => {
            (Some(excerpt(title).message()), Some(WindowCommand::ToggleAbout.into()))
        }
        (None, soup) => (
            soup.map(|it| message!("soup-of-seed", rule = status.rule.title(), seed = it.seed)),
            None,
        ),
    };
    item(ui, controls, (rect.with_max_x(rect.right() - 12.0), Align::Min), name, command);
}

/// Shows one item. An item with a command is brighter, and issues the command when clicked.
fn item(
    ui: &mut Ui,
    controls: &mut Controls,
    (rect, align): (Rect, Align),
    words: Option<Message>,
    command: Option<Command>,
) {
    let (theme, layout) = (controls.theme, Layout::top_down(align));
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(rect).layout(layout));
    let Some(words) = words else { return };
    let ink = if command.is_some() { theme.accent } else { theme.faint };
    let label = Label::new(theme.hint(words).color(ink)).truncate().show_tooltip_when_elided(false);
    if let Some(command) = command {
        let response = ui.add(label.sense(Sense::click()));
        issue(response.on_hover_cursor(egui::CursorIcon::PointingHand), controls, command);
    } else {
        ui.add(label);
    }
}
