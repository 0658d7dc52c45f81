//! The user interface. It reads the player's state, and changes it only by returning commands.

mod about;
mod atlas;
mod cards;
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
mod icons;
mod identity;
mod keys;
mod letters;
mod library;
mod look;
mod minimap;
mod notices;
mod objects;
mod overview;
mod panel;
mod pattern_folder;
mod phases;
mod phone;
mod presenter;
mod presets;
mod recent;
mod rule_editor;
mod scrubber;
mod slice;
mod slide_fields;
mod slide_strip;
mod status_line;
mod talk;
#[cfg(test)]
mod tests;
mod theme;
mod toolbar;
mod transport;
mod waiting;
mod widgets;

use std::sync::Arc;

use egui::{Color32, CursorIcon, Id, LayerId, Order, StrokeKind, Ui, vec2};
use glam::{DVec2, UVec2};

use cards::is_cramped;
use clicker::Clicker;
use command_palette::CommandPalette;
use cursor::KeyboardCursor;
use early_keys::EarlyKeys;
use gestures::{Gestures, PointerUse, WorldArea};
use library::Library;
use minimap::MapCard;
use notices::Notices;
use panel::{Panel, PanelPage};
use recent::Recent;
use scrubber::Scrubber;
use theme::Theme;
use waiting::ReplayWait;

use super::previews::Previews;
use crate::export::{Export, ExportContext, InvalidExport};
use crate::overlay::{Change, Titles};
use crate::platform::Device;
use crate::player::{
    AtlasCommand, Command, EditCommand, ExploreCommand, Notice, Player, SlideCommand, Slides,
    WindowCommand,
};
use crate::scene::{Notes, PaletteName, Scene, Site};
use crate::timeline::Cache;
use crate::view::{Background, Viewport};
use crate::words::Language;

/// The space between the cards and the window's edge, in points.
const MARGIN: f32 = 14.0;
/// The width reserved for the toolbar at the right of the presenter's screen.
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
    /// Whether a phone shows its panel (the "sheet") and its tools. Both start hidden.
    shows_sheet: bool,
    shows_tools: bool,
    /// Whether the panel and controls are shown during a presentation, which normally hides them.
    shows_controls: bool,
    is_presenting: bool,
    shows_help: bool,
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
    pub fn notify(&mut self, notice: Notice) {
        // The notice may report that placing a mark failed, in which case no text field will appear.
        self.early_keys.give_up();
        self.notices.add(notice);
    }

    pub fn forget_world(&mut self) {
        self.notices.forget_world();
    }

    /// Updates the interface's own state for any command, including those that the player executes.
    pub fn on_command(&mut self, command: &Command) {
        use SlideCommand::{NextSlide, Present, PreviousSlide, RestoreSlide};
        let toggled = match self.window.device {
            _ if self.is_presenting => &mut self.shows_controls,
            Device::Phone => &mut self.shows_sheet,
            _ => &mut self.hides_panel,
        };
        *toggled ^= *command == WindowCommand::TogglePanel;
        self.shows_controls &=
            !matches!(command, Command::Slide(Present | NextSlide | PreviousSlide | RestoreSlide));
        self.shows_help ^= *command == WindowCommand::ToggleHelp;
        self.shows_about ^= *command == WindowCommand::ToggleAbout;
        self.scrubber.shows_graph ^= *command == WindowCommand::ToggleGraph;
        // These commands show their results on cards, which a presentation hides.
        let needs_cards = match command {
            Command::Window(WindowCommand::ToggleGraph) => self.scrubber.shows_graph,
            _ => *command == ExploreCommand::TakeCensus || *command == ExploreCommand::Identify,
        };
        self.shows_controls |= self.is_presenting && needs_cards;
        self.panel.explore.puts_rarest_first |=
            matches!(command, Command::Explore(ExploreCommand::OpenFind(_)));
        if let Some(section) = explore::Section::for_command(command) {
            (self.hides_panel, self.shows_sheet) = (false, true);
            self.panel.page = PanelPage::Explore;
            self.panel.explore.scrolls_to = Some(section);
        }
        // These commands act on the world, which a phone's sheet would hide.
        self.shows_sheet &= !matches!(
            command,
            Command::Slide(Present)
                | Command::Window(
                    WindowCommand::ToggleLibrary
                        | WindowCommand::ToggleRecent
                        | WindowCommand::Ask(_)
                )
                | Command::Explore(
                    ExploreCommand::WatchForm(_)
                        | ExploreCommand::Isolate(_)
                        | ExploreCommand::FollowShip
                )
                | Command::Edit(EditCommand::ToggleButterfly | EditCommand::Stamp(_))
        );
        if matches!(command, Command::Slide(SlideCommand::PlaceMark(_))) {
            self.early_keys.await_field();
        }
        self.library.on_command(command);
        self.recent.on_command(command);
        self.palette.on_command(command);
        self.clicker.on_command(command);
        self.panel.talk.on_command(command);
        self.notices.on_command(command);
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

    /// Returns the command that closes the open modal card, if any.
    fn close_card_command(&self) -> Option<Command> {
        let cards = [
            (self.shows_help, WindowCommand::ToggleHelp),
            (self.shows_about, WindowCommand::ToggleAbout),
            (self.library.is_open(), WindowCommand::ToggleLibrary),
            (self.recent.is_open(), WindowCommand::ToggleRecent),
        ];
        let card = cards.into_iter().find_map(|(is_open, command)| is_open.then_some(command));
        self.palette.question().map(WindowCommand::Ask).or(card).map(Command::from)
    }

    /// Returns the command for the Back button of a phone or tablet, if a card or the sheet is open.
    pub fn back_command(&self) -> Option<Command> {
        let sheet = (self.window.device == Device::Phone && self.shows_panel())
            .then(|| WindowCommand::TogglePanel.into());
        let atlas = self.shows_atlas.then(|| AtlasCommand::Toggle.into());
        self.close_card_command()
            .or(atlas)
            .or(sheet)
            .filter(|_| self.window.device != Device::Desktop)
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
        self.paint_titles(ui, player, &viewport, has_tools);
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
        let has_card = self.close_card_command().is_some();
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

    fn paint_titles(&self, ui: &Ui, player: &Player, viewport: &Viewport, has_tools: bool) {
        let (status, slides) = (player.status(), &player.slides);
        let (leaving, is_step) = (slides.transition.leaving.as_deref(), slides.transition.is_step);
        // The legend would be too small to read above a phone's sheet.
        let offers_legend = has_tools && self.shows_panel() && self.window.device != Device::Phone;
        let titles = Titles {
            scene: slides.shown.as_deref(),
            change: Change { leaving, is_step, presence: slides.transition.presence() },
            viewer: &player.viewing().viewer,
            language: slides.language,
            site: &self.window.site.clone().unwrap_or_default(),
            look: player.look(),
            rule: status.rule,
            has_legend: player.look().legend || offers_legend,
            background: Background::Backdrop,
            generation: status.generation,
            population: status.measurement.population,
        };
        // Move the titles down, below a phone's counters and tool button.
        let has_counters = self.window.device == Device::Phone && has_tools;
        let top = DVec2::Y
            * f64::from(if has_counters { phone::TOP * ui.pixels_per_point() } else { 0.0 });
        titles.paint(
            ui.painter(),
            &Viewport {
                centre: viewport.centre + top / 2.0,
                stage: viewport.stage - top,
                ..*viewport
            },
        );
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
            help::show(context, controls);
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
