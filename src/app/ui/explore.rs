//! The panel's Explore page: settling, viewing aids, and the way to three *studies*, each of which takes the whole panel.

use egui::Ui;
use strum::VariantArray;

use super::gallery::GalleryPage;
use super::icons::{Icon, State, round_button};
use super::scrubber::settling_status;
use super::theme::Theme;
use super::widgets::{buttons, fold, heading, plain_buttons, row};
use super::{Controls, census, object_card};
use crate::player::{
    Command, EditCommand, ExploreCommand, Question, Tool, WhenSettled, WindowCommand,
};
use crate::words::{Message, message};

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Study {
    Identity,
    Census,
    Hunt,
}

impl Study {
    const ALL: [Self; 3] = [Self::Identity, Self::Census, Self::Hunt];

    pub fn for_command(command: &Command) -> Option<Self> {
        Self::ALL.into_iter().find(|it| *command == it.command())
    }

    fn command(self) -> ExploreCommand {
        match self {
            Self::Identity => ExploreCommand::Identify,
            Self::Census => ExploreCommand::TakeCensus,
            Self::Hunt => ExploreCommand::ToggleHunt,
        }
    }

    /// Returns the title, and what the study does.
    fn words(self) -> [Message; 2] {
        match self {
            Self::Identity => [message!("identify-heading"), message!("identify-about")],
            Self::Census => [message!("census"), message!("census-about")],
            Self::Hunt => [message!("hunt-heading"), message!("hunt-about")],
        }
    }
}

#[derive(Default)]
pub struct ExplorePage {
    /// The studies that are open. The last is in view, and Back leads to the one before.
    trail: Vec<Study>,
    puts_rarest_first: bool,
    gallery: GalleryPage,
}

impl ExplorePage {
    pub fn study(&self) -> Option<Study> {
        self.trail.last().copied()
    }

    pub fn open(&mut self, study: Study) {
        self.trail.truncate(self.trail.iter().position(|&it| it == study).unwrap_or(usize::MAX));
        self.trail.push(study);
        if study == Study::Hunt {
            self.gallery = GalleryPage::default();
        }
    }

    /// Shows a study's title, and the way back.
    pub fn head(&mut self, ui: &mut Ui, theme: Theme, study: Study) {
        let [title, _] = study.words();
        ui.horizontal(|ui| {
            if round_button(ui, theme, Icon::Previous, message!("back"), State::Plain).clicked() {
                self.trail.pop();
            }
            ui.label(theme.title(title).size(17.0));
        });
    }

    pub fn show(&mut self, ui: &mut Ui, controls: &mut Controls, is_sheet: bool) {
        match self.study() {
            None => self.overview(ui, controls, is_sheet),
            Some(Study::Census) => census::show(ui, controls, &mut self.puts_rarest_first),
            Some(Study::Hunt) => self.gallery.show(ui, controls),
            Some(Study::Identity) => {
                plain_buttons(ui, controls, [ExploreCommand::Identify]);
                if !object_card::show(ui, controls, None) {
                    ui.label(controls.theme.hint(message!("identify-about")));
                }
            }
        }
    }

    fn overview(&mut self, ui: &mut Ui, controls: &mut Controls, is_sheet: bool) {
        let (player, theme) = (controls.player, controls.theme);
        let explorer = &player.explorer;
        for study in
            Study::ALL.into_iter().filter(|&it| it != Study::Hunt || !player.status().rule.is_3d())
        {
            let is_current = match study {
                Study::Identity => false,
                Study::Census => {
                    explorer.census.as_ref().is_some_and(|it| it.generation == player.destination())
                }
                Study::Hunt => explorer.hunting.is_running(),
            };
            let [_, about] = study.words();
            ui.scope(|ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                if fold(ui, theme, study.command().label(), "", false).clicked() {
                    self.open(study);
                    controls.commands.extend((!is_current).then(|| study.command()));
                }
                egui::Frame::new()
                    .inner_margin(egui::Margin::symmetric(8, 0))
                    .show(ui, |ui| ui.label(theme.hint(about)));
            });
        }
        heading(ui, theme, message!("see"));
        viewing_aids(ui, controls, is_sheet);
        heading(ui, theme, message!("settling"));
        let choices = WhenSettled::VARIANTS
            .iter()
            .map(|&it| (ExploreCommand::SetWhenSettled(it), it == explorer.when_settled));
        row(ui, theme, message!("then"), |ui| buttons(ui, controls, choices));
        if !is_sheet {
            ui.label(theme.sentence(settling_status(player)));
        }
    }
}

/// A phone's sheet always has the graph.
fn viewing_aids(ui: &mut Ui, controls: &mut Controls, is_sheet: bool) {
    let player = controls.player;
    let has_butterfly = player.status().has_butterfly || *player.tool() == Tool::Butterfly;
    let mut commands: Vec<(Command, bool)> = vec![
        (WindowCommand::Ask(Question::Destination).into(), false),
        (ExploreCommand::FollowShip.into(), player.explorer.is_following()),
    ];
    if !player.status().rule.is_3d() {
        commands.push((ExploreCommand::NextActivePlace.into(), false));
        commands.push((EditCommand::ToggleButterfly.into(), has_butterfly));
    }
    commands.push((WindowCommand::Ask(Question::StepSize).into(), player.look().step_by > 1));
    commands.extend((!is_sheet).then(|| (WindowCommand::ToggleGraph.into(), false)));
    buttons(ui, controls, commands);
}
