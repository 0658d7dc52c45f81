//! The card that keeps each running search's progress and its Stop button in sight, whatever the panel shows.

use egui::{Align2, Area, Id, Label, Rect, vec2};

use super::widgets::{chip, progress};
use super::{Controls, MARGIN, gallery};
use crate::player::ExploreCommand;
use crate::words::message;

/// Seconds that a search runs before the card appears.
const SHOW_DELAY: f64 = 0.25;
const WIDTH: f32 = 300.0;

#[derive(Default)]
pub struct Searches {
    /// The time since which some search has been running.
    since: Option<f64>,
}

impl Searches {
    /// The hunt is left out while the panel `shows_hunt`, as its page has the same.
    pub fn show(
        &mut self,
        context: &egui::Context,
        controls: &mut Controls,
        stage: Rect,
        shows_hunt: bool,
    ) {
        let (player, theme) = (controls.player, controls.theme);
        let explorer = &player.explorer;
        // A census that waits for a replay leaves the progress to that.
        let census = explorer.census_progress().filter(|_| player.replay().is_none());
        let all = [
            (message!("running-census"), census, ExploreCommand::CancelCensus),
            (
                message!("running-identify"),
                explorer.identifying.progress(),
                ExploreCommand::CancelIdentify,
            ),
            (message!("running-trace"), explorer.origins.progress(), ExploreCommand::CancelTracing),
        ];
        let running = Vec::from_iter(
            all.into_iter().filter_map(|(name, share, stop)| Some((name, share?, stop))),
        );
        let has_hunt = explorer.hunting.is_running() && !shows_hunt;
        let now = context.input(|it| it.time);
        self.since = (has_hunt || !running.is_empty()).then(|| self.since.unwrap_or(now));
        let Some(left) = self.since.map(|since| since + SHOW_DELAY - now) else { return };
        if left > 0.0 {
            return context.request_repaint_after_secs(left as f32);
        }
        let area = Area::new(Id::unique("searches")).pivot(Align2::CENTER_BOTTOM);
        area.fixed_pos(stage.center_bottom() - vec2(0.0, MARGIN))
            .order(egui::Order::Foreground)
            .show(context, |ui| {
                theme.card().inner_margin(10).show(ui, |ui| {
                    ui.set_width(WIDTH.min(context.content_rect().width() - 48.0));
                    ui.spacing_mut().item_spacing.y = 0.0;
                    for (name, share, stop) in running {
                        ui.label(theme.hint(name));
                        progress(ui, controls, share, stop);
                    }
                    if has_hunt {
                        ui.horizontal(|ui| {
                            let so_far = theme
                                .hint(gallery::progress(player).unwrap_or(message!("working")));
                            ui.add_sized(
                                vec2(ui.available_width() - 72.0, theme.row()),
                                Label::new(so_far).wrap(),
                            );
                            let (size, stop) = (
                                vec2(ui.available_width(), theme.row()),
                                theme.translate(message!("stop")),
                            );
                            controls.commands.extend(
                                chip(ui, theme, size, &stop, false)
                                    .clicked()
                                    .then_some(ExploreCommand::ToggleHunt),
                            );
                        });
                    }
                });
            });
    }
}
