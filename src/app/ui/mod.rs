//! The user interface. It reads the player's state, and changes it only by returning commands.

mod about;
mod atlas;
mod cards;
mod census;
mod clicker;
mod command_palette;
mod cursor;
mod early_keys;
mod explore;
mod export;
mod fingers;
mod gallery;
mod gestures;
mod help;
mod hints;
mod icons;
mod keys;
mod letters;
mod library;
mod look;
mod mark_editor;
mod minimap;
mod notices;
mod object_card;
mod objects;
mod overview;
mod panel;
mod pattern_folder;
mod phases;
mod phone;
mod presenter;
mod presets;
mod reactions;
mod recent;
mod rule_editor;
mod scrubber;
mod searches;
mod set_up;
mod slice;
mod slide_fields;
mod slide_strip;
mod stage;
mod status_line;
mod talk;
#[cfg(test)]
mod tests;
mod theme;
mod toolbar;
mod transport;
mod waiting;
mod widgets;
mod world_fields;

use std::sync::Arc;

use egui::{Color32, CursorIcon, Id, LayerId, Order, StrokeKind, Ui, vec2};
use glam::{DVec2, UVec2};

use clicker::Clicker;
use command_palette::CommandPalette;
use cursor::KeyboardCursor;
use early_keys::EarlyKeys;
use gestures::{Gestures, PointerUse, WorldArea};
use hints::Hints;
use library::Library;
use mark_editor::MarkEditor;
use minimap::MapCard;
use notices::Notices;
use panel::{Panel, PanelPage};
use recent::Recent;
use scrubber::Scrubber;
use searches::Searches;
use stage::is_cramped;
use theme::Theme;
use waiting::ReplayWait;

use super::previews::Previews;
use crate::export::{Export, ExportContext, InvalidExport};
use crate::platform::Device;
use crate::player::{AtlasCommand, Command, EditCommand, Notice, Player, Section, Slides};
use crate::scene::{Notes, PaletteName, Scene, Site};
use crate::timeline::Cache;
use crate::view::Viewport;
use crate::words::Language;

/// The space between the cards and the window's edge, in points.
const MARGIN: f32 = 14.0;
/// The width reserved for the toolbar at the right of a slide.
const TOOLBAR: f32 = 50.0;
/// Seconds without movement before the pointer is hidden from the audience.
const POINTER_HIDE_DELAY: f32 = 1.5;

/// State that the interface shows, but that belongs to the window and not to the player.
#[derive(Default)]
pub struct WindowState {
    pub device: Device,
    /// The site that shared links point to, if known.
    pub site: Option<Site>,
    pub deck_name: Option<String>,
    pub monitors: Vec<String>,
    /// The index of the monitor to present on.
    pub monitor: Option<usize>,
    /// Whether the presenter's screen is open, and whether it can swap monitors with the audience's.
    pub has_presenter: bool,
    pub can_swap: bool,
    pub previews: Previews,
    /// The progress of the running export, from 0 to 1.
    pub export: Option<f32>,
}

#[derive(Default)]
pub struct Interface {
    pub window: WindowState,
    panel: Panel,
    scrubber: Scrubber,
    gestures: Gestures,
    /// Gestures on the live slide in the presenter's screen.
    presenter_gestures: Gestures,
    clicker: Clicker,
    cursor: KeyboardCursor,
    hides_panel: bool,
    /// Whether a phone shows its panel, the *sheet*.
    shows_sheet: bool,
    /// Whether the tools are unfolded.
    shows_tools: bool,
    /// Whether the panel and controls are shown during a presentation, which normally hides them.
    shows_controls: bool,
    is_presenting: bool,
    shows_help: bool,
    shows_all_keys: bool,
    shows_about: bool,
    palette: CommandPalette,
    map: MapCard,
    /// The viewport pixel under the pointer or the keyboard cursor.
    pointer: Option<DVec2>,
    /// Whether the rule atlas is open, in place of the panel.
    shows_atlas: bool,
    library: Library,
    pub recent: Recent,
    early_keys: EarlyKeys,
    pub notices: Notices,
    waiting: ReplayWait,
    searches: Searches,
    hints: Hints,
    marks: MarkEditor,
}

/// The context passed to every part of the interface.
pub struct Controls<'a> {
    pub player: &'a Player,
    pub theme: Theme,
    pub commands: Commands,
}

/// The commands issued in this frame, in order.
#[derive(Default)]
pub struct Commands(Vec<Command>);

impl Commands {
    fn push(&mut self, command: impl Into<Command>) {
        self.0.push(command.into());
    }

    fn extend(&mut self, commands: impl IntoIterator<Item: Into<Command>>) {
        self.0.extend(commands.into_iter().map(Into::into));
    }
}

impl Interface {
    pub fn new(unfolded: Vec<Section>, shows_hints: bool) -> Self {
        let mut interface = Self { hints: Hints::shown_if(shows_hints), ..Self::default() };
        interface.panel.set_up.unfolded = unfolded;
        interface
    }

    pub fn unfolded(&self) -> &[Section] {
        &self.panel.set_up.unfolded
    }

    pub fn notify(&mut self, notice: Notice) {
        // The notice may report that placing a mark failed, in which case no text field will appear.
        self.early_keys.give_up();
        self.notices.add(notice);
    }

    pub fn forget_world(&mut self) {
        self.notices.forget_world();
    }

    /// Drops the textures and other state of an egui context that no longer exists.
    pub fn forget_context(&mut self) {
        (self.library, self.recent, self.window.previews, self.map) = Default::default();
        (self.gestures, self.presenter_gestures) = Default::default();
    }

    pub fn list_pattern_folder(&mut self) {
        self.library.list_folder();
    }

    pub fn open_talk_page(&mut self) {
        self.panel.page = PanelPage::Talk;
    }

    pub fn export_of(&self, scene: Arc<Scene>, slides: &Slides) -> Result<Export, InvalidExport> {
        self.panel.export.export_of(scene, slides, self.setting(slides))
    }

    pub fn setting(&self, slides: &Slides) -> ExportContext {
        ExportContext {
            language: slides.language,
            site: self.window.site.clone(),
            cache: Cache::used_if(slides.count() > 0),
        }
    }

    /// Whether the speaker's notes are included in shared links and pages.
    pub fn notes(&self) -> Notes {
        Notes::included_if(self.panel.export.hands_out_notes)
    }

    /// Whether a presentation has the controls hidden, so that keys and clicks change slides.
    fn is_clicker_mode(&self) -> bool {
        self.is_presenting && !self.shows_controls
    }

    fn theme(&self, palette: PaletteName, language: Language) -> Theme {
        Theme::of(palette, language, self.window.device)
    }

    pub fn show(&mut self, ui: &mut Ui, player: &Player) -> Vec<Command> {
        let slides = &player.slides;
        let theme = self.theme(player.look().palette, slides.language);
        theme.apply(ui.ctx(), player.viewing().reduced_motion);
        let mut controls = Controls { player, theme, commands: Commands::default() };
        // Close the atlas, or the audience would see its worlds without its card.
        if player.atlas.is_open && (self.is_clicker_mode() || self.window.has_presenter) {
            controls.commands.push(AtlasCommand::Toggle);
        }
        self.shows_atlas = player.atlas.is_open;
        let (scale, screen) = (ui.pixels_per_point(), ui.ctx().content_rect());
        let size = UVec2::new(
            (screen.width() * scale).round() as u32,
            (screen.height() * scale).round() as u32,
        );
        let viewport = self.viewport(size, scale.into(), slides.is_presenting);
        let has_presenter = self.window.has_presenter;
        let has_tools = !self.is_clicker_mode() && !has_presenter;
        let edits_marks = self.is_composing()
            && self.pointer_use(has_tools) == PointerUse::Tool
            && !self.has_card();
        self.marks.update(ui, &mut controls, edits_marks);
        self.take_keys(ui, &mut controls, Some(&viewport).filter(|_| has_tools));
        let (area, pointer) =
            (WorldArea { rect: screen, scale: scale.into() }, self.pointer_use(has_tools));
        let hovering = self.gestures.update(ui, &mut controls, area, pointer);
        let cursor = self.cursor.at.map(|at| DVec2::new(at.x.into(), at.y.into()) * area.scale);
        self.pointer = cursor.or(hovering);
        self.clicker.aim_laser(ui, hovering);
        if slides.is_blank {
            ui.painter().rect_filled(screen, 0, Color32::BLACK);
            ui.set_cursor_icon(CursorIcon::None);
            return controls.commands.0;
        }

        // An on-screen keyboard can shrink the window, which must not hide the field being edited.
        let is_cramped =
            is_cramped(size, scale.into()) && !(theme.is_touch && ui.ctx().text_edit_focused());
        if is_cramped && !slides.is_presenting {
            return controls.commands.0;
        }
        self.marks.shapes = self.paint_titles(ui, player, &viewport, has_tools);
        if self.is_composing() {
            stage::frame(ui, theme, &viewport);
        }
        if edits_marks && slides.is_on_slide() {
            self.marks.paint(ui, theme);
        }
        self.clicker.paint_laser(ui, &viewport);
        if has_tools {
            slice::plane(ui, &mut controls);
            objects::spotlight(ui, &controls);
        } else if self.window.device == Device::Desktop {
            hide_idle_pointer(ui);
        }
        if has_presenter || is_cramped {
            self.waiting.update(ui.ctx(), &mut controls);
        } else {
            self.show_controls(ui, &mut controls);
        }
        controls.commands.0
    }

    /// Shows the presenter's screen. `live` is the texture that the audience sees.
    pub fn show_presenter(
        &mut self,
        ui: &mut Ui,
        player: &Player,
        live: egui::TextureId,
    ) -> Vec<Command> {
        let theme = self.theme(player.look().palette, player.slides.language);
        theme.apply(ui.ctx(), player.viewing().reduced_motion);
        let mut controls = Controls { player, theme, commands: Commands::default() };
        self.take_keys(ui, &mut controls, None);
        let stage = self.stage(ui.ctx().content_rect().size());
        let stage =
            stage.with_max_x(stage.right() - if self.shows_controls { TOOLBAR } else { 0.0 });
        let layout = presenter::PresenterLayout::of(
            stage,
            player.viewing().viewport.size,
            self.shows_controls,
        );
        let area = WorldArea {
            rect: layout.live,
            scale: f64::from(player.viewing().viewport.size.x) / f64::from(layout.live.width()),
        };
        presenter::show(ui, &mut controls, (&layout, live), &mut self.clicker, &mut self.window);
        let pointer = self.pointer_use(self.shows_controls);
        let hovering = self.presenter_gestures.update(ui, &mut controls, area, pointer);
        self.pointer = hovering;
        self.clicker.aim_laser(ui, hovering);
        if self.is_clicker_mode() {
            self.notices.show(ui.ctx(), &mut controls, vec2(0.0, MARGIN));
        }
        self.show_controls(ui, &mut controls);
        controls.commands.0
    }

    fn pointer_use(&self, has_tools: bool) -> PointerUse {
        let placing = self.panel.talk.placing().filter(|_| self.panel.page == PanelPage::Talk);
        if has_tools {
            placing.map_or(PointerUse::Tool, PointerUse::Mark)
        } else {
            PointerUse::Clicker
        }
    }

    /// Handles this frame's keys. With a `viewport`, they can also move the keyboard cursor in it.
    fn take_keys(&mut self, ui: &Ui, controls: &mut Controls, viewport: Option<&Viewport>) {
        let has_card = self.has_card();
        self.early_keys.update(ui.ctx());
        self.clicker.update_talk(self.is_presenting);
        if !has_card && (self.is_clicker_mode() || self.clicker.overview.is_some()) {
            self.clicker.take_keys(ui.ctx(), controls);
        } else if let Some(viewport) = viewport.filter(|_| !has_card) {
            self.cursor.update(ui, controls, viewport);
        }
        let closes_atlas = |command| {
            if self.shows_atlas && command == EditCommand::Cancel {
                AtlasCommand::Toggle.into()
            } else {
                command
            }
        };
        controls.commands.extend(keys::pressed(ui.ctx(), has_card).into_iter().map(closes_atlas));
    }

    /// Shows the controls and cards, in the window that the speaker looks at.
    fn show_controls(&mut self, ui: &Ui, controls: &mut Controls) {
        let context = ui.ctx();
        match (self.is_clicker_mode(), self.window.device) {
            (true, Device::Desktop) => {}
            (true, _) => phone::slide_bar(context, controls),
            (false, Device::Phone) => self.phone_cards(context, controls),
            (false, _) => self.cards(context, controls),
        }
        if !self.is_clicker_mode() && !self.shows_atlas {
            let stage = self.stage(context.content_rect().size());
            let shows_hunt = self.shows_panel() && self.panel.study() == Some(explore::Study::Hunt);
            self.searches.show(context, controls, stage, shows_hunt);
            self.hints.show(context, controls.theme, stage, self.window.device);
        }
        match self.waiting.update(context, controls) {
            Some(replay)
                if self.is_clicker_mode()
                    && self.window.device == Device::Desktop
                    && !self.window.has_presenter =>
            {
                waiting::line(ui, controls, replay)
            }
            Some(replay) => {
                waiting::card(context, controls, replay, self.inset(context.content_rect().width()))
            }
            None => {}
        }
        if let Some(chosen) = &mut self.clicker.overview {
            overview::show(context, controls, chosen, &mut self.window.previews);
        }
        self.library.show(context, controls);
        self.recent.show(context, controls);
        if self.shows_help {
            help::show(context, controls, &mut self.shows_all_keys);
        }
        if self.shows_about {
            about::show(context, controls);
        }
        self.palette.show(context, controls);
        self.panel.export.update(self.window.export);
        ring_focus(context, controls.theme);
    }
}

/// Outlines the control with keyboard focus, except a text field, which has its caret.
fn ring_focus(context: &egui::Context, theme: Theme) {
    let focused =
        context.memory(|memory| memory.focused()).filter(|_| !context.text_edit_focused());
    if let Some(response) = focused.and_then(|id| context.read_response(id)) {
        let painter = context.layer_painter(LayerId::new(Order::Tooltip, Id::unique("focus")));
        painter.rect_stroke(response.interact_rect, 8, (2.0, theme.text), StrokeKind::Outside);
    }
}

fn hide_idle_pointer(ui: &Ui) {
    let still = ui.input(|input| input.pointer.time_since_last_movement());
    if still < POINTER_HIDE_DELAY {
        ui.ctx().request_repaint_after_secs(POINTER_HIDE_DELAY - still + 0.02);
    } else {
        ui.set_cursor_icon(CursorIcon::None);
    }
}
