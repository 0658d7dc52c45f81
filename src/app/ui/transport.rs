//! The transport bar, which is always on screen: time, play controls, read-outs and speed.

use egui::{
    Align, CursorIcon, FontId, Label, Layout, Margin, Rect, RichText, Role, Sense, Ui, UiBuilder,
    WidgetInfo, vec2,
};
use glam::DVec2;

use super::icons::{Icon, icon_button};
use super::scrubber::Scrubber;
use super::theme::Theme;
use super::widgets::{issue, slider, small_caps};
use super::{Controls, status_line};
use crate::player::{Command, PlaybackCommand, Question, WindowCommand, WorldCommand};
use crate::scene::Speed;
use crate::words::{Count, Message, message};

const INNER_HEIGHT: f32 = 38.0;
/// The size of a read-out's digits.
const VALUE: f32 = 17.0;
const SPEED_WIDTH: f32 = 124.0;
const PADDING: Margin = Margin { left: 12, right: 12, top: 8, bottom: 4 };

pub fn height(scrubber: &Scrubber, theme: Theme) -> f32 {
    scrubber.height(theme)
        + theme.target(INNER_HEIGHT)
        + status_line::HEIGHT
        + PADDING.sum().y
        + 2.0
}

/// `pointer` is the viewport pixel under the pointer.
pub fn show(
    ui: &mut Ui,
    controls: &mut Controls,
    scrubber: &mut Scrubber,
    room: f32,
    pointer: Option<DVec2>,
    has_panel_button: bool,
) {
    let theme = controls.theme;
    theme.card().corner_radius(18).inner_margin(PADDING).show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(2.0, 0.0);
        // The row below decides how wide the scrubber is.
        let (above, _) = ui.allocate_exact_size(vec2(0.0, scrubber.height(theme)), Sense::hover());
        let layout = Layout::left_to_right(Align::Center);
        let size = vec2(0.0, theme.target(INNER_HEIGHT));
        let row = ui.allocate_ui_with_layout(size, layout, |ui| {
            row(ui, controls, room);
            if scrubber.shows_graph {
                icon_button(ui, controls, Icon::Graph, WindowCommand::ToggleGraph);
            }
            if has_panel_button {
                icon_button(ui, controls, Icon::Panel, WindowCommand::TogglePanel);
            }
            icon_button(ui, controls, Icon::Help, WindowCommand::ToggleHelp);
        });
        let size = vec2(row.response.rect.width(), status_line::HEIGHT);
        let (below, _) = ui.allocate_exact_size(size, Sense::hover());
        scrubber.show(ui, controls, above.with_max_x(row.response.rect.right()));
        let status = below.shrink2(vec2(8.0, 0.0)).translate(vec2(0.0, 2.0));
        status_line::show(ui, controls, status, pointer);
    });
}

fn row(ui: &mut Ui, controls: &mut Controls, room: f32) {
    let player = controls.player;
    let theme = controls.theme;

    // The eight buttons are larger on a touch screen.
    let room = room - 8.0 * (theme.target(30.0) - 30.0);
    if room > 590.0 {
        icon_button(ui, controls, Icon::Reset, WorldCommand::Reset);
        icon_button(ui, controls, Icon::StepBack, PlaybackCommand::StepBack);
    }
    play_button(ui, controls);
    icon_button(ui, controls, Icon::Step, PlaybackCommand::Step);
    ui.add_space(12.0);

    let rate = match player.playback().rate().map(|it| it * player.look().step_by as f64) {
        _ if player.is_working() && !player.is_playing_in_leaps() => {
            theme.translate(message!("working"))
        }
        Some(rate) if rate < 9.95 => theme.translate(Message::Decimal(format!("{rate:.1}/s"))),
        Some(rate) => format!("{}/s", theme.translate(Count(rate.round() as u64))),
        None if player.is_playing() => "…".into(),
        None => theme.translate(message!("paused")),
    };
    let generation = counters(ui, controls);
    let go_to = Command::from(WindowCommand::Ask(Question::Destination));
    let response = ui.interact(generation, ui.scope_id().with("go to"), Sense::click());
    response.widget_info(|| {
        WidgetInfo::labeled(
            Role::Button,
            true,
            theme.translate(message!("go-to-generation-or-place")),
        )
    });
    issue(response.on_hover_cursor(CursorIcon::PointingHand), controls, go_to);
    if room > 490.0 {
        read_out(ui, theme, message!("rate"), &rate, 70.0);
    }
    if room > 710.0 {
        speed(ui, controls, SPEED_WIDTH);
        ui.add_space(10.0);
    }
}

pub fn play_button(ui: &mut Ui, controls: &mut Controls) {
    let icon = if controls.player.is_playing() { Icon::Pause } else { Icon::Play };
    icon_button(ui, controls, icon, PlaybackCommand::TogglePlay);
}

/// Shows the generation and population. Returns the generation's rectangle.
pub fn counters(ui: &mut Ui, Controls { player, theme, .. }: &Controls) -> Rect {
    let status = player.status();
    let counts = [
        (message!("generation"), status.generation),
        (message!("population"), status.measurement.population),
    ];
    counts
        .map(|(caption, count)| read_out(ui, *theme, caption, &theme.translate(Count(count)), 92.0))
        [0]
}

/// Shows a captioned value. One that is too long for `width` gets a smaller font, so that nothing else moves.
fn read_out(ui: &mut Ui, theme: Theme, caption: Message, value: &str, width: f32) -> Rect {
    let (rect, _) = ui.allocate_exact_size(vec2(width, INNER_HEIGHT), Sense::hover());
    let natural =
        ui.painter().layout_no_wrap(value.into(), FontId::proportional(VALUE), theme.text).size().x;
    let size = (VALUE * (width - 8.0) / natural).floor().min(VALUE);
    let ui =
        &mut ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::top_down(Align::Min)));
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    ui.spacing_mut().item_spacing.y = 2.0 + 0.6 * (VALUE - size);
    ui.add_space(2.0);
    ui.label(small_caps(caption, theme));
    ui.label(RichText::new(value).size(size));
    rect
}

/// A logarithmic speed slider, whose last stretch selects the top speed.
pub fn speed(ui: &mut Ui, controls: &mut Controls, width: f32) {
    let (theme, speed) = (controls.theme, controls.player.look().speed);
    let fastest = Speed::FASTEST_PACE.log10();
    let position = if let Speed::Paced(pace) = speed { pace.log10() } else { fastest + 0.5 };
    let words = match speed {
        Speed::Max => message!("flat-out"),
        _ => Message::Decimal(format!("{speed}/s")),
    };
    // The caption lies over the top of the slider, so that a finger has the whole height.
    let (rect, _) = ui.allocate_exact_size(vec2(width, theme.target(INNER_HEIGHT)), Sense::hover());
    let part =
        |ui: &mut Ui, rect| ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::default()));
    let caption = Label::new(small_caps(message!("speed-now", words), theme)).truncate();
    part(ui, rect.translate(vec2(0.0, 2.0))).add(caption);
    let track = rect.translate(vec2(0.0, 7.0));
    let name = message!("speed");
    if let Some(moved) =
        slider(&mut part(ui, track), theme, track.size(), name, position, 0.0..=fastest + 0.5)
    {
        let round_to = 10f64.powf((moved.floor() - 1.0).max(0.0));
        let pace = (10f64.powf(moved.min(fastest)) / round_to).round() * round_to;
        let speed = if moved > fastest + 0.25 { Speed::Max } else { Speed::Paced(pace) };
        controls.commands.push(PlaybackCommand::SetSpeed(speed));
    }
}
