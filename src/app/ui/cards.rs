//! The layout of the cards (floating panels) in a window, and the stage: the area left for the world.

use egui::{Align2, Area, Id, Pos2, Rect, Vec2, vec2};
use glam::{DVec2, UVec2};

use super::{Controls, Interface, MARGIN, atlas, objects, phone, toolbar, transport};
use crate::platform::Device;
use crate::scene::PaletteName;
use crate::view::Viewport;
use crate::words::Language;

/// In a narrower window, the panel covers the world instead of pushing it aside.
const ROOMY_WIDTH: f32 = 760.0;
/// The fraction of the window's width that the atlas takes, and the minimum width left for the world.
const ATLAS_SHARE: f32 = 0.63;
const LEAST_BESIDE_ATLAS: f32 = 400.0;
/// The minimap's side, and the minimum window height at which the minimap clears the toolbar.
const MAP: f32 = 128.0;
const PHONE_MAP: f32 = 76.0;
const LEAST_HEIGHT_FOR_MAP: f32 = 500.0;
/// A smaller window, which a tiling window manager can force, shows only the world.
const ROOM_FOR_CARDS: DVec2 = DVec2::new(300.0, 220.0);

impl Interface {
    pub(super) fn shows_panel(&self) -> bool {
        match self.window.device {
            _ if self.shows_atlas => false,
            _ if self.is_presenting => self.shows_controls,
            Device::Phone => self.shows_sheet,
            _ => !self.hides_panel,
        }
    }

    /// Returns the area that the controls leave for the world, in points.
    pub(super) fn stage(&self, screen: Vec2) -> Rect {
        let whole = Rect::from_min_size(Pos2::ZERO, screen);
        let theme = self.theme(PaletteName::default(), Language::default());
        match (self.is_clicker_mode(), self.window.device) {
            (true, Device::Desktop) => whole,
            (true, _) => phone::beside_slide_bar(whole),
            (false, Device::Phone) => phone::stage(whole, self.shows_panel()),
            (false, _) => {
                let below = MARGIN + transport::height(&self.scrubber, theme);
                whole.with_min_x(self.inset(screen.x)).with_max_y(screen.y - below)
            }
        }
    }

    /// Returns the width, in points, that the panel or atlas takes from the stage of a window this wide.
    pub(super) fn inset(&self, width: f32) -> f32 {
        let lies_over = width < ROOMY_WIDTH || self.window.device == Device::Phone;
        match self.shows_panel() {
            _ if lies_over => 0.0,
            _ if self.shows_atlas => (ATLAS_SHARE * width).min(width - LEAST_BESIDE_ATLAS).round(),
            true => MARGIN + self.panel.width(),
            false => 0.0,
        }
    }

    pub fn viewport(
        &mut self,
        size: UVec2,
        pixels_per_point: f64,
        is_presenting: bool,
    ) -> Viewport {
        self.is_presenting = is_presenting;
        let screen = Vec2::from((size.as_dvec2() / pixels_per_point).as_vec2().to_array());
        let stage = self.stage(screen);
        if stage.size() == screen || self.window.has_presenter || is_cramped(size, pixels_per_point)
        {
            return Viewport { pixels_per_point, ..Viewport::whole(size) };
        }
        let pixels = |it: Vec2| DVec2::new(it.x.into(), it.y.into()) * pixels_per_point;
        let centre = pixels(stage.center().to_vec2()).round();
        Viewport { size, centre, stage: pixels(stage.size()).max(DVec2::ONE), pixels_per_point }
    }

    pub(super) fn phone_cards(&mut self, context: &egui::Context, controls: &mut Controls) {
        let screen = context.content_rect().size();
        let dock_height = phone::dock_height(screen.x);
        if self.shows_atlas {
            atlas::show(context, controls, screen.to_pos2() - vec2(0.0, dock_height));
            return phone::dock(context, controls, false);
        }
        let shows_sheet = self.shows_panel();
        let is_sheet_alone = shows_sheet && phone::is_mostly_keyboard(context);
        let (area, size) =
            if is_sheet_alone { phone::whole_sheet(screen) } else { phone::sheet(screen) };
        // In portrait, the counters are hidden if the sheet reaches them or the tools are unfolded.
        let is_reached = screen.y - size.y < dock_height + phone::TOP;
        let is_crowded =
            screen.x < screen.y && if shows_sheet { is_reached } else { self.shows_tools };
        if !(is_sheet_alone || is_crowded || controls.player.look().counters) {
            phone::counters(context, controls);
        }
        let mut notices_top = phone::TOP;
        if shows_sheet {
            let scrubber = Some(&mut self.scrubber);
            area.show(context, |ui| {
                self.panel.show(ui, controls, &mut self.window, size, scrubber)
            });
        } else {
            let card = toolbar::show(context, controls, Some(&mut self.shows_tools));
            if let Some(card) = card.filter(|_| screen.x < screen.y) {
                notices_top = card.bottom() + phone::MARGIN;
            }
            let above_dock = dock_height + phone::MARGIN;
            self.map.show(context, controls, PHONE_MAP, vec2(-phone::MARGIN, -above_dock));
        }
        if !is_sheet_alone {
            phone::dock(context, controls, shows_sheet);
            self.notices.show(context, controls, vec2(0.0, notices_top));
        }
    }

    pub(super) fn cards(&mut self, context: &egui::Context, controls: &mut Controls) {
        let screen = context.content_rect();
        let (inset, is_narrow) = (self.inset(screen.width()), screen.width() < ROOMY_WIDTH);
        // A narrow window has room for one of the graph, the panel and the tools.
        let is_crowded = is_narrow && self.scrubber.shows_graph && screen.height() < ROOMY_WIDTH;
        let bar_height = transport::height(&self.scrubber, controls.theme);
        if self.shows_panel() && !is_crowded {
            let below = if inset > 0.0 { 0.0 } else { MARGIN + bar_height };
            let size = vec2(
                self.panel.width().min(screen.width() - 2.0 * MARGIN),
                screen.height() - 2.0 * MARGIN - below,
            );
            let area =
                Area::new(Id::unique("panel")).anchor(Align2::LEFT_TOP, vec2(MARGIN, MARGIN));
            area.show(context, |ui| self.panel.show(ui, controls, &mut self.window, size, None));
        }
        if self.shows_atlas {
            let above_bar = screen.max - vec2(0.0, MARGIN + bar_height);
            let end = if is_narrow { above_bar } else { egui::pos2(inset, screen.bottom()) };
            atlas::show(context, controls, end);
        } else if self.shows_panel() != is_narrow && !is_crowded {
            let folds = controls.theme.is_touch;
            toolbar::show(context, controls, Some(&mut self.shows_tools).filter(|_| folds));
        }
        let area = Area::new(Id::unique("transport"))
            .anchor(Align2::CENTER_BOTTOM, vec2(inset / 2.0, -MARGIN));
        let room = screen.width() - inset - 2.0 * MARGIN;
        area.show(context, |ui| {
            transport::show(ui, controls, &mut self.scrubber, room, self.pointer)
        });
        if !self.shows_atlas
            && screen.height() > LEAST_HEIGHT_FOR_MAP
            && !(is_narrow && self.shows_panel())
        {
            let above_bar = 2.0 * MARGIN + bar_height;
            self.map.show(context, controls, MAP, vec2(-MARGIN, -above_bar));
        }
        objects::name_tag(context, controls, self.cursor.at.or(context.pointer_hover_pos()));
        self.notices.show(context, controls, vec2(inset / 2.0, MARGIN));
    }
}

pub(super) fn is_cramped(size: UVec2, pixels_per_point: f64) -> bool {
    (size.as_dvec2() / pixels_per_point).cmplt(ROOM_FOR_CARDS).any()
}
