//! The interface. It reads the player, and only ever answers with commands.

mod explore;
mod export;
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
mod talk;
#[cfg(test)]
mod tests;
mod theme;
mod toolbar;
mod transport;
mod widgets;

use std::sync::Arc;

use egui::{Align2, Area, Color32, CursorIcon, Id, Ui, vec2};
use glam::{DVec2, UVec2};

use gestures::Gestures;
use history::History;
use library::Library;
use notices::Notices;
use panel::{Page, Panel};
use theme::Theme;

use crate::export::Order;
use crate::overlay::Titles;
use crate::player::{Command, Notice, Player, Talk};
use crate::scene::{Caption, Scene};
use crate::view::Viewport;

/// Between the cards and the window's edge, in points.
const MARGIN: f32 = 14.0;
/// In a narrower window the panel lies over the world, and does not push it aside.
const ROOMY_WIDTH: f32 = 760.0;
/// A tiling desktop can make a window smaller than this, and it then shows the world alone.
const ROOM_FOR_CARDS: DVec2 = DVec2::new(300.0, 220.0);
/// Seconds after which a pointer that is still is hidden from the audience.
const POINTER_PATIENCE: f32 = 1.5;

/// What the window knows and the player does not.
#[derive(Default)]
pub struct Desk {
    pub deck_name: Option<String>,
    pub monitors: Vec<String>,
    /// The one to present on.
    pub monitor: Option<usize>,
    /// How far an export has got.
    pub export: Option<f32>,
}

#[derive(Default)]
pub struct Interface {
    pub desk: Desk,
    panel: Panel,
    history: History,
    gestures: Gestures,
    hides_panel: bool,
    /// Whether the speaker has called up the cards.
    is_called_up: bool,
    is_presenting: bool,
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
        let toggled =
            if self.is_presenting { &mut self.is_called_up } else { &mut self.hides_panel };
        *toggled ^= *command == Command::TogglePanel;
        self.is_called_up &= !matches!(
            command,
            Command::Present | Command::NextSlide | Command::PreviousSlide | Command::RestoreSlide
        );
        self.shows_help ^= *command == Command::ToggleHelp;
        self.history.shows_graph ^= *command == Command::ToggleGraph;
        if *command == Command::TakeCensus {
            self.hides_panel = false;
            self.panel.page = Page::Explore;
            self.panel.explore.is_census_wanted = true;
        }
        self.library.obey(command);
        self.notices.obey(command);
    }

    /// Drops what belonged to an egui context that is gone.
    pub fn forget_context(&mut self) {
        (self.library, self.gestures) = Default::default();
    }

    pub fn turn_to_talk(&mut self) {
        self.panel.page = Page::Talk;
    }

    pub fn export_order(&self, scene: Arc<Scene>, talk: &Talk) -> Result<Order, &'static str> {
        self.panel.export.order(scene, talk)
    }

    fn shows_panel(&self) -> bool {
        if self.is_presenting { self.is_called_up } else { !self.hides_panel }
    }

    /// The points that the panel takes from the stage of a window this wide.
    fn inset(&self, width: f32) -> f32 {
        if !self.shows_panel() || width < ROOMY_WIDTH { 0.0 } else { MARGIN + panel::WIDTH }
    }

    pub fn viewport(
        &mut self,
        size: UVec2,
        pixels_per_point: f64,
        is_presenting: bool,
    ) -> Viewport {
        self.is_presenting = is_presenting;
        if is_presenting && !self.is_called_up || is_cramped(size, pixels_per_point) {
            return Viewport { pixels_per_point, ..Viewport::whole(size) };
        }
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
        let (theme, talk) = (Theme::of(player.look().palette), player.talk());
        theme.apply(ui.ctx(), player.reduces_motion());
        let commands = keys::pressed(ui.ctx(), self.shows_help || self.library.is_open());
        let mut controls = Controls { player, theme, commands };
        let (scale, screen) = (ui.pixels_per_point(), ui.ctx().content_rect());
        let size = UVec2::new(
            (screen.width() * scale).round() as u32,
            (screen.height() * scale).round() as u32,
        );
        let viewport = self.viewport(size, scale.into(), talk.is_presenting);
        if talk.is_blank {
            ui.painter().rect_filled(screen, 0, Color32::BLACK);
            ui.set_cursor_icon(CursorIcon::None);
            return controls.commands;
        }

        self.gestures.follow(ui, &mut controls);
        if is_cramped(size, scale.into()) {
            return controls.commands;
        }
        let (status, silence) = (player.status(), Caption::default());
        let titles = Titles {
            caption: talk.shown.as_ref().map_or(&silence, |scene| &scene.caption),
            language: talk.language,
            look: player.look(),
            rule: status.rule,
            generation: status.generation,
            population: status.measurement.population,
            age: talk.age,
            is_cut: talk.is_cut && talk.shown.is_some(),
        };
        titles.paint(ui.painter(), &viewport);
        if talk.is_presenting && !self.is_called_up {
            hide_idle_pointer(ui);
        } else {
            self.cards(ui.ctx(), &mut controls);
        }
        self.library.show(ui.ctx(), &mut controls);
        if self.shows_help {
            help::show(ui.ctx(), &mut controls);
        }
        self.panel.export.follow(self.desk.export);
        if self.desk.export.is_some() {
            ui.ctx().request_repaint_after_secs(0.2);
        }
        controls.commands
    }

    fn cards(&mut self, context: &egui::Context, controls: &mut Controls) {
        let screen = context.content_rect();
        let (inset, is_narrow) = (self.inset(screen.width()), screen.width() < ROOMY_WIDTH);
        // A narrow window has room for one of the graph, the panel and the tools.
        let is_crowded = is_narrow && self.history.shows_graph && screen.height() < ROOMY_WIDTH;
        if self.shows_panel() && !is_crowded {
            let below = if inset > 0.0 { 0.0 } else { MARGIN + transport::height(&self.history) };
            let height = screen.height() - 2.0 * MARGIN - below;
            let area =
                Area::new(Id::unique("panel")).anchor(Align2::LEFT_TOP, vec2(MARGIN, MARGIN));
            area.show(context, |ui| self.panel.show(ui, controls, &mut self.desk, height));
        }
        if self.shows_panel() != is_narrow && !is_crowded {
            toolbar::show(context, controls);
        }
        let area = Area::new(Id::unique("transport"))
            .anchor(Align2::CENTER_BOTTOM, vec2(inset / 2.0, -MARGIN));
        area.show(context, |ui| {
            transport::show(ui, controls, &mut self.history, screen.width() - inset - 2.0 * MARGIN)
        });
        objects::name_tag(context, controls);
        self.notices.show(context, controls, inset);
    }
}

fn is_cramped(size: UVec2, pixels_per_point: f64) -> bool {
    (size.as_dvec2() / pixels_per_point).cmplt(ROOM_FOR_CARDS).any()
}

fn hide_idle_pointer(ui: &Ui) {
    let still = ui.input(|input| input.pointer.time_since_last_movement());
    if still < POINTER_PATIENCE {
        ui.ctx().request_repaint_after_secs(POINTER_PATIENCE - still + 0.02);
    } else {
        ui.set_cursor_icon(CursorIcon::None);
    }
}
