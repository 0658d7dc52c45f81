//! A phone's layout: the world, a dock of buttons at the bottom, and the panel as a sheet above the dock.
//!
//! ```text
//!   counters          tool
//!
//!   ┌ sheet ─────────────┐
//!   ├ views   ──●── speed┤     In landscape, the dock's two rows are one.
//!   └ ↺ |◂ ▶ ▸| soup lib …┘
//! ```

use egui::{Align2, Area, Id, Margin, Rect, Ui, Vec2, vec2};
use strum::VariantArray;

use super::icons::{Icon, State, icon_button, round_button};
use super::theme::TARGET;
use super::{Controls, transport};
use crate::player::{LookCommand, PlaybackCommand, SlideCommand, WindowCommand, WorldCommand};
use crate::scene::View;
use crate::words::message;

/// The space between the cards and the screen's edge, and the dock's padding.
pub const MARGIN: f32 = 8.0;
const PADDING: f32 = 6.0;
/// The height reserved for the counters and the tool button at the top of the screen.
pub const TOP: f32 = 2.0 * MARGIN + TARGET + 6.0;
/// A screen this wide has room for the dock in one row.
const WIDE: f32 = 700.0;
const WIDEST_SHEET: f32 = 420.0;
const MIN_TYPING_HEIGHT: f32 = 300.0;
const LEAST_STAGE: f32 = 160.0;

/// Returns the height that the dock takes from the bottom of a screen this wide.
pub fn dock_height(width: f32) -> f32 {
    let rows = if width < WIDE { 2.0 * TARGET + PADDING } else { TARGET };
    rows + 2.0 * (PADDING + 1.0) + MARGIN
}

/// Returns the sheet's area and size. In portrait, the top of the world stays visible.
pub fn sheet(screen: Vec2) -> (Area, Vec2) {
    let below = dock_height(screen.x) + MARGIN;
    let height = (screen.y - below - MARGIN).min((0.56 * screen.y).max(320.0));
    let area = Area::new(Id::unique("sheet")).anchor(Align2::RIGHT_BOTTOM, vec2(-MARGIN, -below));
    (area, vec2((screen.x - 2.0 * MARGIN).min(WIDEST_SHEET), height))
}

/// Whether the on-screen keyboard leaves no room for the dock or the sheet's tabs.
pub fn is_mostly_keyboard(context: &egui::Context) -> bool {
    context.text_edit_focused() && context.content_rect().height() < MIN_TYPING_HEIGHT
}

/// Returns the sheet's area and size when it takes the full height, while [`is_mostly_keyboard`].
pub fn whole_sheet(screen: Vec2) -> (Area, Vec2) {
    let (area, size) = sheet(screen);
    (area.anchor(Align2::RIGHT_BOTTOM, -Vec2::splat(MARGIN)), vec2(size.x, screen.y - 2.0 * MARGIN))
}

/// Returns the area left for the world. It excludes the dock, and also the sheet if enough room remains.
pub fn stage(screen: Rect, shows_sheet: bool) -> Rect {
    let stage = screen.with_max_y(screen.bottom() - dock_height(screen.width()));
    let taken = sheet(screen.size()).1 + Vec2::splat(MARGIN);
    let rests =
        [stage.with_max_x(stage.right() - taken.x), stage.with_max_y(stage.bottom() - taken.y)];
    let is_enough = |rest: &Rect| shows_sheet && rest.size().min_elem() >= LEAST_STAGE;
    rests.into_iter().find(is_enough).unwrap_or(stage)
}

pub fn counters(context: &egui::Context, controls: &Controls) {
    let area = Area::new(Id::unique("counters")).anchor(Align2::LEFT_TOP, Vec2::splat(MARGIN));
    area.show(context, |ui| {
        let padding = Margin { left: 16, right: 0, top: 2, bottom: 2 };
        controls.theme.card().corner_radius(25).inner_margin(padding).show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            ui.horizontal(|ui| transport::counters(ui, controls));
        });
    });
}

pub fn dock(context: &egui::Context, controls: &mut Controls, shows_sheet: bool) {
    let screen = context.content_rect().width();
    let width = screen.min(WIDE + 80.0) - 2.0 * (MARGIN + PADDING + 1.0);
    let views = View::VARIANTS.len() as f32 * TARGET;
    let area = Area::new(Id::unique("dock")).anchor(Align2::CENTER_BOTTOM, vec2(0.0, -MARGIN));
    area.show(context, |ui| {
        controls.theme.card().corner_radius(28).inner_margin(PADDING).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(0.0, PADDING);
            if screen < WIDE {
                ui.horizontal(|ui| looks(ui, controls, width - views));
                ui.horizontal(|ui| actions(ui, controls, width, shows_sheet));
            } else {
                ui.horizontal(|ui| {
                    let room = 0.45 * width;
                    looks(ui, controls, width - views - room);
                    actions(ui, controls, room, shows_sheet);
                });
            }
        });
    });
}

/// Shows the view buttons, then the speed slider in the remaining width, `rest`.
fn looks(ui: &mut Ui, controls: &mut Controls, rest: f32) {
    for &view in View::VARIANTS {
        icon_button(ui, controls, Icon::View(view), LookCommand::SetView(view));
    }
    let gap = if rest < 100.0 { 6.0 } else { 12.0 };
    ui.add_space(gap);
    transport::speed(ui, controls, rest - 2.0 * gap);
    ui.add_space(gap);
}

/// Spreads the action buttons over `width`, with Play in the middle.
fn actions(ui: &mut Ui, controls: &mut Controls, width: f32, shows_sheet: bool) {
    let has_step_back = width >= 7.0 * TARGET;
    let count = if has_step_back { 7.0 } else { 6.0 };
    ui.spacing_mut().item_spacing.x = ((width - count * TARGET) / (count - 1.0)).floor().max(0.0);
    icon_button(ui, controls, Icon::Soup, WorldCommand::NewSoup);
    icon_button(ui, controls, Icon::Reset, WorldCommand::Reset);
    if has_step_back {
        icon_button(ui, controls, Icon::StepBack, PlaybackCommand::StepBack);
    }
    transport::play_button(ui, controls);
    icon_button(ui, controls, Icon::Step, PlaybackCommand::Step);
    icon_button(ui, controls, Icon::Library, WindowCommand::ToggleLibrary);
    let state = if shows_sheet { State::Chosen } else { State::Plain };
    if round_button(ui, controls.theme, Icon::More, message!("more"), state).clicked() {
        controls.commands.push(WindowCommand::TogglePanel);
    }
}

/// Shows the presentation buttons, for a device with no clicker or keyboard.
pub fn slide_bar(context: &egui::Context, controls: &mut Controls) {
    let screen = context.content_rect();
    // In landscape, captions are at the bottom and there is spare room at the left.
    let (align, offset) = match screen.width() < screen.height() {
        true => (Align2::CENTER_BOTTOM, vec2(0.0, -MARGIN)),
        false => (Align2::LEFT_CENTER, vec2(MARGIN, 0.0)),
    };
    let card = controls.theme.card().corner_radius(26).inner_margin(3);
    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(4.0);
        icon_button(ui, controls, Icon::Close, SlideCommand::StopPresenting);
        icon_button(ui, controls, Icon::Previous, SlideCommand::PreviousSlide);
        transport::play_button(ui, controls);
        icon_button(ui, controls, Icon::Next, SlideCommand::NextSlide);
    };
    Area::new(Id::unique("slide bar")).anchor(align, offset).show(context, |ui| {
        card.show(
            ui,
            |ui| if offset.x == 0.0 { ui.horizontal(buttons) } else { ui.vertical(buttons) },
        );
    });
}

/// Returns the area that the slide bar leaves for the world.
pub fn beside_slide_bar(screen: Rect) -> Rect {
    let taken = TARGET + 3.0 * MARGIN;
    match screen.width() < screen.height() {
        true => screen.with_max_y(screen.bottom() - taken),
        false => screen.with_min_x(taken),
    }
}
