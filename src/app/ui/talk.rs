//! The panel's page for talks: a strip of the deck's slides, beside the fields of the chosen one.

use egui::{Align, ComboBox, Layout, RichText, Ui, vec2};

use strum::VariantArray;

use super::slide_fields::{self, SlideFields};
use super::theme::Theme;
use super::widgets::{buttons, chip, issue, plain_buttons, row, scroll_area};
use super::{Controls, WindowState, slide_strip};
use crate::platform::Device;
use crate::player::{Command, EditCommand, SlideCommand, WindowCommand};
use crate::scene::{MarkKind, Talk};
use crate::words::{ToMessage, message};

/// The strip's share of the page's width.
const STRIP: f32 = 0.35;

#[derive(Default)]
pub struct TalkPage {
    fields: SlideFields,
    /// The slide that the strip last scrolled to.
    seen: Option<usize>,
}

impl TalkPage {
    pub fn placing(&self) -> Option<MarkKind> {
        self.fields.placing
    }

    pub fn on_command(&mut self, command: &Command) {
        let is_over = matches!(
            command,
            Command::Slide(_) | Command::Edit(EditCommand::Cancel | EditCommand::SetTool(_))
        );
        self.fields.placing.take_if(|_| is_over);
        if is_over {
            self.fields.has_placed = matches!(command, Command::Slide(SlideCommand::PlaceMark(_)));
        }
    }

    /// Shows the page within `height`.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        controls: &mut Controls,
        window: &mut WindowState,
        height: f32,
    ) {
        let (slides, theme, top) = (&controls.player.slides, controls.theme, ui.cursor().top());
        ui.add_space(6.0);
        let presenter = (window.device == Device::Desktop)
            .then(|| (WindowCommand::TogglePresenter.into(), window.has_presenter));
        let present = (Command::from(SlideCommand::Present), true);
        buttons(ui, controls, [present].into_iter().chain(presenter));
        if window.monitors.len() > 1 {
            row(ui, theme, message!("monitor"), |ui| monitors(ui, theme, window));
        }
        file_row(ui, controls, window);
        if slides.count() == 0 {
            ui.label(RichText::new(theme.translate(message!("no-slides-hint"))).color(theme.faint));
            plain_buttons(ui, controls, [WindowCommand::AddSlide]);
            ui.label(RichText::new(theme.translate(message!("built-in-talks"))).color(theme.faint));
            plain_buttons(
                ui,
                controls,
                Talk::VARIANTS.iter().copied().map(WindowCommand::OpenTalk),
            );
            return;
        }

        let (width, height) =
            (ui.available_width(), (height - (ui.cursor().top() - top) - 1.0).max(200.0));
        let column = Layout::top_down(Align::Min);
        ui.horizontal_top(|ui| {
            ui.allocate_ui_with_layout(vec2(STRIP * width, height), column, |ui| {
                let strip = scroll_area(height - theme.row() - 6.0).id_salt("strip");
                strip.auto_shrink([false, true]).show(ui, |ui| {
                    slide_strip::show(ui, controls, &mut window.previews, &mut self.seen)
                });
                ui.allocate_ui(vec2(STRIP * width - 8.0, theme.row()), |ui| {
                    plain_buttons(ui, controls, [WindowCommand::AddSlide])
                });
            });
            ui.allocate_ui_with_layout(vec2(ui.available_width(), height), column, |ui| {
                let is_interactive = slides.is_presenting && !window.has_presenter;
                let fields = scroll_area(height - 2.0 * (theme.row() + 6.0)).id_salt("fields");
                fields
                    .auto_shrink([false, true])
                    .show(ui, |ui| self.fields.show(ui, controls, is_interactive));
                slide_fields::actions(ui, controls);
            });
        });
    }
}

/// Shows the deck's name, and the buttons that open another deck or save a copy.
fn file_row(ui: &mut Ui, controls: &mut Controls, window: &WindowState) {
    let (deck, theme) = (controls.player.slides.deck.as_ref(), controls.theme);
    let talk = deck.and_then(|deck| deck.talk).map(|it| it.message());
    let name = window.deck_name.as_ref().map(ToMessage::message).or(talk);
    let name = theme.translate(name.map_or(message!("slides"), |name| message!("slides-of", name)));
    let save = deck.map(|_| WindowCommand::ChooseDeckDestination);
    let commands = save.into_iter().chain([WindowCommand::ToggleRecent, WindowCommand::ChooseFile]);
    let size = vec2(ui.available_width(), theme.row());
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        for command in commands.map(Command::from) {
            let label = theme.translate(command.label());
            let size = vec2(22.0 + 6.4 * label.chars().count() as f32, theme.row());
            issue(chip(ui, theme, size, &label, false), controls, command);
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(egui::Label::new(RichText::new(name).color(theme.faint)).truncate())
        });
    });
}

fn monitors(ui: &mut Ui, theme: Theme, window: &mut WindowState) {
    let own = theme.translate(message!("own-monitor"));
    let chosen = window.monitor.and_then(|place| window.monitors.get(place)).unwrap_or(&own);
    let menu = ComboBox::from_id_salt("monitors").width(ui.available_width()).truncate();
    menu.selected_text(chosen).show_ui(ui, |ui| {
        ui.selectable_value(&mut window.monitor, None, &own);
        for (place, name) in window.monitors.iter().enumerate() {
            ui.selectable_value(&mut window.monitor, Some(place), name);
        }
    });
}
