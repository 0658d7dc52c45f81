//! The interface. It reads the player, and only ever answers with commands.

mod explore;
mod gestures;
mod help;
mod history;
mod icons;
mod keys;
mod library;
mod notices;
mod objects;
mod panel;
mod rule_editor;
#[cfg(test)]
mod tests;
mod theme;
mod toolbar;
mod transport;
mod widgets;

use egui::{Align2, Area, Id, Ui, vec2};
use glam::{DVec2, UVec2};

use gestures::Gestures;
use history::History;
use library::Library;
use notices::Notices;
use panel::Panel;
use theme::Theme;

use crate::player::{Command, Notice, Player};
use crate::view::Viewport;

/// Between the cards and the window's edge, in points.
const MARGIN: f32 = 14.0;
/// In a narrower window the panel lies over the world, and does not push it aside.
const ROOMY_WIDTH: f32 = 760.0;

#[derive(Default)]
pub struct Interface {
    panel: Panel,
    history: History,
    gestures: Gestures,
    hides_panel: bool,
    shows_help: bool,
    library: Library,
    notices: Notices,
}

/// What each part of the interface is handed.
pub struct Controls<'a> {
    pub player: &'a Player,
    pub theme: Theme,
    pub commands: Vec<Command>,
}

impl Interface {
    pub fn notify(&mut self, notice: Notice) {
        self.notices.add(notice);
    }

    pub fn obey(&mut self, command: &Command) {
        self.hides_panel ^= *command == Command::TogglePanel;
        self.shows_help ^= *command == Command::ToggleHelp;
        self.history.shows_graph ^= *command == Command::ToggleGraph;
        if *command == Command::TakeCensus {
            (self.hides_panel, self.panel.is_exploring) = (false, true);
        }
        self.library.obey(command);
        self.notices.obey(command);
    }

    /// The points that the panel takes from the stage of a window this wide.
    fn inset(&self, width: f32) -> f32 {
        if self.hides_panel || width < ROOMY_WIDTH { 0.0 } else { MARGIN + panel::WIDTH }
    }

    pub fn viewport(&self, size: UVec2, pixels_per_point: f64) -> Viewport {
        let left = self.inset((f64::from(size.x) / pixels_per_point) as f32);
        let taken = DVec2::new(left.into(), (MARGIN + transport::height(&self.history)).into())
            * pixels_per_point;
        let stage = (size.as_dvec2() - taken).max(DVec2::ONE);
        Viewport {
            size,
            centre: (stage / 2.0 + taken.with_y(0.0)).round(),
            stage,
            pixels_per_point,
        }
    }

    pub fn show(&mut self, ui: &mut Ui, player: &Player) -> Vec<Command> {
        let theme = Theme::of(player.look().palette);
        theme.apply(ui.ctx(), player.reduces_motion());
        let commands = keys::pressed(ui.ctx(), self.shows_help || self.library.is_open());
        let mut controls = Controls { player, theme, commands };
        self.gestures.follow(ui, &mut controls);

        let (context, screen) = (ui.ctx(), ui.ctx().content_rect());
        let inset = self.inset(screen.width());
        if !self.hides_panel {
            let below = if inset > 0.0 { 0.0 } else { MARGIN + transport::height(&self.history) };
            let height = screen.height() - 2.0 * MARGIN - below;
            let area =
                Area::new(Id::unique("panel")).anchor(Align2::LEFT_TOP, vec2(MARGIN, MARGIN));
            area.show(context, |ui| self.panel.show(ui, &mut controls, height));
        }
        // A narrow window has room for the panel or the tools.
        if self.hides_panel == (screen.width() < ROOMY_WIDTH) {
            toolbar::show(context, &mut controls);
        }
        let area = Area::new(Id::unique("transport"))
            .anchor(Align2::CENTER_BOTTOM, vec2(inset / 2.0, -MARGIN));
        area.show(context, |ui| {
            transport::show(
                ui,
                &mut controls,
                &mut self.history,
                screen.width() - inset - 2.0 * MARGIN,
            )
        });
        objects::name_tag(context, &controls);
        self.notices.show(context, &mut controls, inset);
        self.library.show(context, &mut controls);
        if self.shows_help {
            help::show(context, &mut controls);
        }
        controls.commands
    }
}
