//! The panel's Set up page. Each section shows its main choice, and unfolds for the rest.

use egui::{Align, Ui, vec2};

use super::rule_editor::RuleEditor;
use super::widgets::{GAP, TextField, fold, plain_buttons, row};
use super::world_fields::WorldFields;
use super::{Controls, command_palette, look};
use crate::pattern::SizeText;
use crate::player::{Command, LookCommand, Section, WindowCommand, WorldCommand};
use crate::scene::View;
use crate::words::{Message, message};

const CLEAR_WIDTH: f32 = 84.0;

#[derive(Default)]
pub struct SetUpPage {
    pub unfolded: Vec<Section>,
    scrolls_to: Option<Section>,
    rule: RuleEditor,
    fields: WorldFields,
    words: TextField,
}

impl SetUpPage {
    pub fn toggle(&mut self, section: Section) {
        match self.unfolded.iter().position(|&it| it == section) {
            Some(place) => _ = self.unfolded.remove(place),
            None => self.reveal(section),
        }
    }

    pub fn reveal(&mut self, section: Section) {
        self.unfolded.retain(|&it| it != section);
        self.unfolded.push(section);
        self.scrolls_to = Some(section);
    }

    /// A phone's sheet starts with what its dock lacks.
    pub fn show(&mut self, ui: &mut Ui, controls: &mut Controls, is_sheet: bool) {
        let theme = controls.theme;
        if is_sheet {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = GAP;
                let room = vec2(ui.available_width() - CLEAR_WIDTH, theme.row());
                ui.allocate_ui(room, |ui| command_palette::search_box(ui, controls));
                plain_buttons(ui, controls, [WorldCommand::Clear]);
            });
        } else {
            plain_buttons(
                ui,
                controls,
                [Command::from(WindowCommand::ToggleLibrary), WorldCommand::NewSoup.into()],
            );
        }
        let cubes = controls.player.look().view.is_voxels().then_some(Section::Cubes);
        for section in
            cubes.into_iter().chain([Section::Rule, Section::World, Section::Look, Section::Files])
        {
            let is_unfolded = self.unfolded.contains(&section);
            let whole = ui.scope(|ui| {
                if fold(ui, theme, section.title(), &summary(section, controls), is_unfolded)
                    .clicked()
                {
                    controls.commands.push(WindowCommand::ToggleSection(section));
                }
                if is_unfolded {
                    ui.push_id(section.to_string(), |ui| {
                        self.contents(ui, controls, section, is_sheet)
                    });
                    ui.add_space(6.0);
                }
            });
            let rect = whole.response.rect;
            if self.scrolls_to.take_if(|it| *it == section).is_some() {
                ui.scroll_to_rect(
                    rect,
                    (rect.height() > ui.clip_rect().height()).then_some(Align::Min),
                );
            }
        }
    }

    fn contents(&mut self, ui: &mut Ui, controls: &mut Controls, section: Section, is_sheet: bool) {
        let theme = controls.theme;
        match section {
            Section::Rule => self.rule.show(ui, controls),
            Section::World => self.fields.world(ui, controls, !is_sheet),
            Section::Look => look::show(ui, controls),
            Section::Cubes => {
                if controls.player.look().view == View::Stack {
                    self.fields.stack(ui, controls);
                }
                look::voxel_controls(ui, controls);
            }
            Section::Files => {
                use WindowCommand::{ChooseDestination, ChooseFile, Paste, ToggleRecent};
                plain_buttons(ui, controls, [ChooseFile, ToggleRecent, Paste, ChooseDestination]);
                let typed = |text: &str| Ok::<_, Message>(text.to_owned());
                let words = row(ui, theme, message!("as-words"), |ui| {
                    self.words.show(ui, theme, message!("as-words"), String::new(), typed)
                });
                controls.commands.extend(words.map(WindowCommand::OpenText));
            }
        }
    }
}

fn summary(section: Section, Controls { player, theme, .. }: &Controls) -> String {
    let (status, look) = (player.status(), player.look());
    match section {
        Section::Rule => status.rule.title(),
        Section::World if status.edges.is_endless() => theme.translate(message!("world-endless")),
        Section::World => {
            format!(
                "{} · {}",
                SizeText(status.size),
                theme.translate(WorldCommand::SetEdges(status.edges).label())
            )
        }
        Section::Look => theme.sentence(look::palette_title(look.palette)),
        Section::Cubes => {
            let colouring =
                theme.translate(look.colouring.shown(look.view, &status.rule, status.size));
            format!("{} · {colouring}", theme.translate(LookCommand::SetStyle(look.style).label()))
        }
        Section::Files => theme.translate(message!("files-about")),
    }
}
