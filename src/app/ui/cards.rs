//! The layout of the cards (floating panels) in a window.

use egui::{Align2, Area, Id, vec2};

use super::stage::ROOMY_WIDTH;
use super::{Controls, Interface, MARGIN, atlas, objects, phone, toolbar, transport};
use crate::platform::Device;

/// The minimap's side, and the minimum window height at which the minimap clears the toolbar.
const MAP: f32 = 128.0;
const PHONE_MAP: f32 = 76.0;
const LEAST_HEIGHT_FOR_MAP: f32 = 500.0;

impl Interface {
    pub(super) fn shows_panel(&self) -> bool {
        match self.window.device {
            _ if self.shows_atlas => false,
            _ if self.is_presenting => self.shows_controls,
            Device::Phone => self.shows_sheet,
            _ => !self.hides_panel,
        }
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
        if !(is_sheet_alone || is_crowded || self.is_composing() || controls.player.look().counters)
        {
            phone::counters(context, controls);
        }
        let mut notices_top = phone::TOP;
        if shows_sheet {
            let scrubber = Some(&mut self.scrubber);
            area.show(context, |ui| {
                self.panel.show(ui, controls, &mut self.window, size, scrubber)
            });
        } else {
            let card =
                toolbar::show(context, controls, &mut self.shows_tools, screen.y - dock_height);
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
            toolbar::show(
                context,
                controls,
                &mut self.shows_tools,
                screen.height() - MARGIN - bar_height,
            );
        }
        let area = Area::new(Id::unique("transport"))
            .anchor(Align2::CENTER_BOTTOM, vec2(inset / 2.0, -MARGIN));
        let room = screen.width() - inset - 2.0 * MARGIN;
        // A panel that stands beside the world seldom needs hiding, and has that button in its Look section.
        let has_panel_button = inset == 0.0 || controls.theme.is_touch || self.is_presenting;
        area.show(context, |ui| {
            transport::show(ui, controls, &mut self.scrubber, room, self.pointer, has_panel_button)
        });
        let is_covered = self.shows_atlas || is_narrow && self.shows_panel();
        if !is_covered && !self.is_composing() && screen.height() > LEAST_HEIGHT_FOR_MAP {
            let above_bar = 2.0 * MARGIN + bar_height;
            self.map.show(context, controls, MAP, vec2(-MARGIN, -above_bar));
        }
        objects::name_tag(context, controls, self.cursor.at.or(context.pointer_hover_pos()));
        self.notices.show(context, controls, vec2(inset / 2.0, MARGIN));
    }
}
