//! Messages that float over the world for a while.

use std::time::Duration;

use egui::{Align2, Area, Button, Id, Vec2};
use web_time::Instant;

use super::{Controls, MARGIN};
use crate::player::{Command, EditCommand, Notice, WorldCommand};
use crate::words::{Language, Message};

const MAX_NOTICES: usize = 4;

#[derive(Default)]
pub struct Notices {
    /// The visible notices, each with its expiry time.
    shown: Vec<(Notice, Instant)>,
    /// The last failure, until the user goes on to something else.
    pub error: Option<Message>,
}

impl Notices {
    pub fn add(&mut self, notice: Notice) {
        let reading =
            Duration::from_millis(2000 + 80 * notice.text.sentence(Language::English).len() as u64);
        if notice.is_error {
            self.error = Some(notice.text.clone());
        }
        let deciding = Duration::from_secs(if notice.offers.is_empty() { 0 } else { 20 });
        self.shown.retain(|(shown, _)| shown.text != notice.text);
        self.shown.drain(..self.shown.len().saturating_sub(MAX_NOTICES - 1));
        self.shown.push((notice, Instant::now() + reading + deciding));
    }

    pub fn latest(&self) -> Option<&Message> {
        self.shown.last().filter(|it| !it.0.is_error).map(|it| &it.0.text)
    }

    pub fn forget_world(&mut self) {
        self.shown.retain(|(notice, _)| !notice.is_of_world);
    }

    /// Removes a notice with buttons ("offers") once one is pressed, or the user does something that supersedes it.
    pub fn on_command(&mut self, command: &Command) {
        self.error.take_if(|_| command.is_user_action() && !matches!(command, Command::Camera(_)));
        let goes_another_way = match command {
            Command::World(
                WorldCommand::Clear | WorldCommand::SetRule(_) | WorldCommand::SetEdges(_),
            ) => false,
            Command::Edit(command) => {
                matches!(command, EditCommand::Cancel | EditCommand::Stamp(_))
            }
            other => matches!(other, Command::World(_) | Command::Undo(_)),
        };
        if goes_another_way {
            self.shown.retain(|(notice, _)| notice.offers.is_empty());
        }
        self.shown.retain(|(notice, _)| notice.offers.iter().all(|offer| offer.1 != *command));
    }

    /// `offset` is from the middle of the window's top edge.
    pub fn show(&mut self, context: &egui::Context, controls: &mut Controls, offset: Vec2) {
        let (now, theme) = (Instant::now(), controls.theme);
        self.shown.retain(|(_, until)| now < *until);
        let Some(soonest) = self.shown.iter().map(|(_, until)| *until).min() else { return };
        context.request_repaint_after(soonest - now);
        let area = Area::new(Id::unique("notices")).anchor(Align2::CENTER_TOP, offset);
        let has_offer = self.shown.iter().any(|(notice, _)| !notice.offers.is_empty());
        // A tap on a notice must not draw on the world under it. Offers stay clickable above any card.
        let order = if has_offer { egui::Order::Tooltip } else { egui::Order::Foreground };
        area.interactable(has_offer || theme.is_touch).order(order).show(context, |ui| {
            ui.set_max_width(
                (context.content_rect().width() - 2.0 * offset.x - 2.0 * MARGIN).min(440.0),
            );
            for (Notice { text, offers, .. }, _) in &self.shown {
                // A button must keep its id when an earlier notice goes.
                let own =
                    egui::UiBuilder::new().scope_id(Id::unique("notice").with(text.to_string()));
                ui.scope_builder(own, |ui| {
                    theme.card().show(ui, |ui| {
                        ui.colored_label(theme.text, theme.sentence(text));
                        if offers.is_empty() {
                            return;
                        }
                        let fill = theme.card.lerp_to_gamma(theme.accent, 0.3);
                        ui.horizontal_wrapped(|ui| {
                            for (label, command) in offers {
                                if ui.add(Button::new(theme.translate(label)).fill(fill)).clicked()
                                {
                                    controls.commands.push(command.clone());
                                }
                            }
                        });
                    })
                });
            }
        });
    }
}
