//! The three hints of a first visit. They take no input, and go when the user starts on something.

use egui::{Align2, Area, Id, Rect, Sense, Vec2, vec2};

use super::MARGIN;
use super::icons::{Icon, paint_icon};
use super::theme::Theme;
use crate::platform::Device;
use crate::player::Command;
use crate::words::message;

const SECONDS: f64 = 20.0;
const WIDTH: f32 = 400.0;

#[derive(Default)]
pub struct Hints {
    are_shown: bool,
    /// The time at which they were first drawn.
    since: Option<f64>,
}

impl Hints {
    pub fn shown_if(are_shown: bool) -> Self {
        Self { are_shown, since: None }
    }

    /// Moving the camera leaves the hints, as the first of them suggests it.
    pub fn on_command(&mut self, command: &Command) {
        self.are_shown &= self.since.is_none()
            || !command.is_user_action()
            || matches!(command, Command::Camera(_));
    }

    pub fn show(&mut self, context: &egui::Context, theme: Theme, stage: Rect, device: Device) {
        let now = context.input(|it| it.time);
        let left = *self.since.get_or_insert(now) + SECONDS - now;
        if !self.are_shown || left <= 0.0 {
            return;
        }
        context.request_repaint_after_secs(left as f32);
        let hints = [
            (
                Icon::Move,
                if theme.is_touch { message!("hint-pinch") } else { message!("hint-zoom") },
            ),
            (Icon::Library, message!("hint-library")),
            match device {
                Device::Desktop => (Icon::Search, message!("hint-search-keys")),
                Device::Tablet => (Icon::Search, message!("hint-search")),
                Device::Phone => (Icon::More, message!("hint-more")),
            },
        ];
        let area = Area::new(Id::unique("hints")).interactable(false).pivot(Align2::CENTER_BOTTOM);
        area.fixed_pos(stage.center_bottom() - vec2(0.0, MARGIN)).show(context, |ui| {
            theme.card().show(ui, |ui| {
                ui.set_max_width(WIDTH.min(stage.width() - 4.0 * MARGIN));
                ui.spacing_mut().interact_size.y = 0.0;
                for (icon, hint) in hints {
                    ui.horizontal(|ui| {
                        let (rect, _) = ui.allocate_exact_size(Vec2::splat(20.0), Sense::hover());
                        paint_icon(ui, icon, rect.center(), 0.9, theme.accent);
                        ui.add(egui::Label::new(theme.translate(hint)).wrap());
                    });
                }
            });
        });
    }
}
