//! The panel's Explore page: identifying, settling, viewing aids, the hunt and the census.

use std::cmp::Reverse;

use egui::{Ui, vec2};
use strum::VariantArray;

use super::objects::entry;
use super::scrubber::settling_status;
use super::widgets::{buttons, choice, heading, plain_buttons, progress, row};
use super::{Controls, gallery, identity};
use crate::analysis::census::{self, Kind};

use crate::player::{
    Command, EditCommand, ExploreCommand, Question, Tool, WhenSettled, WindowCommand,
};

use crate::words::{Count, message};

/// A section of the page that shows a command's result.
#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    Identity,
    Hunt,
    Census,
}

impl Section {
    pub fn for_command(command: &Command) -> Option<Self> {
        use ExploreCommand::{Identify, OpenFind, TakeCensus, ToggleHunt};
        match command {
            Command::Explore(Identify) => Some(Self::Identity),
            Command::Explore(ToggleHunt) => Some(Self::Hunt),
            Command::Explore(TakeCensus | OpenFind(_)) => Some(Self::Census),
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct ExplorePage {
    pub puts_rarest_first: bool,
    pub scrolls_to: Option<Section>,
}

impl ExplorePage {
    /// Scrolls to the section that starts here, if it was requested and is not fully visible.
    fn reveal(&mut self, ui: &Ui, section: Section, height: f32) {
        let rect = ui.cursor().with_max_y(ui.cursor().top() + height);
        if self.scrolls_to.take_if(|it| *it == section).is_some()
            && (rect.top() < ui.clip_rect().top() || rect.bottom() > ui.clip_rect().bottom())
        {
            ui.scroll_to_rect(rect, Some(egui::Align::Min));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, controls: &mut Controls) {
        let player = controls.player;
        let theme = controls.theme;
        let rule = controls.player.status().rule;
        self.reveal(ui, Section::Identity, 14.0 * theme.row());
        heading(ui, theme, message!("identify-heading"));
        identity::show(ui, controls);
        heading(ui, theme, message!("settling"));
        // Reserve two lines, so that the controls below stay put.
        ui.scope(|ui| {
            ui.set_min_height(32.0);
            ui.label(theme.sentence(settling_status(player)));
        });
        let chosen = player.explorer.when_settled;
        let choices = WhenSettled::VARIANTS
            .iter()
            .map(|&it| (ExploreCommand::SetWhenSettled(it), it == chosen));
        row(ui, theme, message!("then"), |ui| buttons(ui, controls, choices));
        heading(ui, theme, message!("see"));
        viewing_aids(ui, controls);
        if !rule.is_3d() {
            self.reveal(ui, Section::Hunt, 8.0 * theme.row());
            heading(ui, theme, message!("hunt-heading"));
            gallery::show(ui, controls);
        }
        // Wait for the census's list, without which the page may be too short to scroll.
        if player.explorer.census_progress().is_none() {
            self.reveal(ui, Section::Census, 14.0 * theme.row());
        }
        heading(ui, theme, message!("census"));
        match census::suits(&rule) {
            Ok(()) => self.census(ui, controls),
            Err(error) => _ = ui.colored_label(theme.faint, theme.sentence(error)),
        }
    }

    fn census(&mut self, ui: &mut Ui, controls: &mut Controls) {
        let (explorer, theme) = (&controls.player.explorer, controls.theme);
        if let Some(share) = explorer.census_progress() {
            progress(ui, controls, share, ExploreCommand::CancelCensus);
        } else {
            let export = explorer.census.as_ref().map(|_| WindowCommand::ExportCensus.into());
            let take = Command::from(ExploreCommand::TakeCensus);
            plain_buttons(ui, controls, [take].into_iter().chain(export));
        }
        let Some(census) = &explorer.census else { return };
        ui.horizontal(|ui| {
            let (total, generation) =
                (message!("objects", count = Count(census.total())), Count(census.generation));
            let text = message!("count-at-generation", total, generation);
            ui.label(theme.hint(text));
        });
        ui.horizontal(|ui| {
            let size = vec2((ui.available_width() - 3.1) / 2.0, theme.target(20.0));
            let orders = [(false, message!("commonest-first")), (true, message!("rarest-first"))];
            choice(ui, theme, size, &mut self.puts_rarest_first, &orders);
        });

        let mut order: Vec<usize> = (0..census.kinds.len()).collect();
        if self.puts_rarest_first {
            // Among kinds with equal counts, the larger objects are the rarer finds.
            let rarity = |kind: &Kind| {
                let cells = kind.objects[0].form.as_ref().map(|it| it.population());
                (cells.is_none(), kind.objects.len(), kind.name.is_some(), Reverse(cells))
            };
            order.sort_by_cached_key(|&index| rarity(&census.kinds[index]));
        }
        ui.spacing_mut().item_spacing.y = 2.0;
        order.into_iter().for_each(|index| entry(ui, controls, census, index));
    }
}

fn viewing_aids(ui: &mut Ui, controls: &mut Controls) {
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
    buttons(ui, controls, commands);
}
