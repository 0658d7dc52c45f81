//! The card that shows a long replay's progress, with a button to stop it.

use egui::{Align2, Area, Id, RichText, vec2};
use web_time::Instant;

use super::Controls;
use super::widgets::progress;
use crate::player::{EditCommand, PlaybackCommand, Replay};
use crate::words::{Count, message};

/// Seconds that a replay runs before the card appears.
const SHOW_DELAY: f32 = 0.6;
const WIDTH: f32 = 340.0;

#[derive(Default)]
pub struct ReplayWait {
    /// The generation that is being waited for, and since when.
    since: Option<(u64, Instant)>,
}

impl ReplayWait {
    /// Returns the replay once it has run long enough to be shown. Escape then stops it.
    pub fn update(&mut self, context: &egui::Context, controls: &mut Controls) -> Option<Replay> {
        let replay = controls.player.replay();
        self.since.take_if(|(goal, _)| replay.is_none_or(|replay| replay.goal != *goal));
        let waited =
            self.since.get_or_insert((replay?.goal, Instant::now())).1.elapsed().as_secs_f32();
        if waited < SHOW_DELAY {
            context.request_repaint_after_secs(SHOW_DELAY - waited);
            return None;
        }
        for command in controls.commands.0.iter_mut().filter(|it| **it == EditCommand::Cancel) {
            *command = PlaybackCommand::StopReplay.into();
        }
        replay
    }
}

/// Draws a thin progress line, which is all that an audience sees of a replay.
pub fn line(ui: &egui::Ui, controls: &Controls, replay: Replay) {
    let screen = ui.ctx().content_rect();
    let bar =
        screen.with_min_y(screen.bottom() - 3.0).with_max_x(screen.width() * replay.share_done());
    ui.painter().rect_filled(bar, 0, controls.theme.accent);
    ui.ctx().request_repaint_after_secs(0.2);
}

/// `inset` is the width that the panel takes.
pub fn card(context: &egui::Context, controls: &mut Controls, replay: Replay, inset: f32) {
    let theme = controls.theme;
    let area =
        Area::new(Id::unique("waiting")).anchor(Align2::CENTER_CENTER, vec2(inset / 2.0, 0.0));
    area.order(egui::Order::Foreground).show(context, |ui| {
        theme.card().show(ui, |ui| {
            ui.set_width(WIDTH.min(context.content_rect().width() - 48.0));
            let [reached, goal] = [replay.reached, replay.goal].map(Count);
            ui.label(
                RichText::new(theme.translate(message!("running-to", goal)))
                    .size(15.0)
                    .color(theme.text),
            );
            let now = match theme.is_touch {
                true => message!("running-now-at-touch", reached),
                false => message!("running-now-at", reached),
            };
            ui.colored_label(theme.faint, theme.translate(now));
            progress(ui, controls, replay.share_done(), PlaybackCommand::StopReplay);
        });
    });
}
