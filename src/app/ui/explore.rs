//! The panel's page for exploring: what something is, settling, ways to see what happens, and the census.

use std::cmp::Reverse;

use egui::{RichText, Ui, vec2};
use strum::VariantArray;

use super::objects::entry;
use super::scrubber::fate_of;
use super::widgets::{buttons, choice, heading, progress, row};
use super::{Controls, gallery, identity};
use crate::analysis::census::{self, Kind};

use crate::player::{
    Command, EditCommand, ExploreCommand, Question, Tool, WhenSettled, WindowCommand,
};

use crate::words::{Count, message};

/// A part of the page that answers a command.
#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    Identity,
    Hunt,
    Census,
}

impl Section {
    pub fn answering(command: &Command) -> Option<Self> {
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
pub struct Explore {
    pub puts_rarest_first: bool,
    pub scrolls_to: Option<Section>,
}

impl Explore {
    /// Scrolls to the section that begins here, if it was asked for and is not all in view.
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
        // It has room for two lines, so that what is below stays put.
        ui.scope(|ui| {
            ui.set_min_height(32.0);
            ui.label(theme.sentence(fate_of(player)));
        });
        let chosen = player.explorer.when_settled;
        let choices = WhenSettled::VARIANTS
            .iter()
            .map(|&it| (ExploreCommand::SetWhenSettled(it), it == chosen));
        row(ui, theme, message!("then"), |ui| buttons(ui, controls, choices));
        heading(ui, theme, message!("see"));
        see(ui, controls);
        if !rule.is_3d() {
            self.reveal(ui, Section::Hunt, 8.0 * theme.row());
            heading(ui, theme, message!("hunt-heading"));
            gallery::show(ui, controls);
        }
        // It waits for the list, without which there may be nothing to scroll to.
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
            let export =
                explorer.census.as_ref().map(|_| (WindowCommand::ExportCensus.into(), false));
            buttons(
                ui,
                controls,
                [(Command::from(ExploreCommand::TakeCensus), false)].into_iter().chain(export),
            );
        }
        let Some(census) = &explorer.census else { return };
        ui.horizontal(|ui| {
            let (total, generation) =
                (message!("objects", count = Count(census.total())), Count(census.generation));
            let text = message!("count-at-generation", total, generation);
            ui.label(RichText::new(theme.say(text)).small().color(theme.faint));
        });
        ui.horizontal(|ui| {
            let size = vec2((ui.available_width() - 3.1) / 2.0, theme.target(20.0));
            let orders = [(false, message!("commonest-first")), (true, message!("rarest-first"))];
            choice(ui, theme, size, &mut self.puts_rarest_first, &orders);
        });

        let mut order: Vec<usize> = (0..census.kinds.len()).collect();
        if self.puts_rarest_first {
            // Of those that are as few, the larger are the rarer finds.
            let cells = |kind: &Kind| kind.objects[0].form.as_ref().map(|it| it.population());
            let rarity = |kind: &Kind| {
                (
                    cells(kind).is_none(),
                    kind.objects.len(),
                    kind.name.is_some(),
                    Reverse(cells(kind)),
                )
            };
            order.sort_by_cached_key(|&index| rarity(&census.kinds[index]));
        }
        ui.spacing_mut().item_spacing.y = 2.0;
        order.into_iter().for_each(|index| entry(ui, controls, census, index));
    }
}

fn see(ui: &mut Ui, controls: &mut Controls) {
    let player = controls.player;
    let has_butterfly = player.status().has_butterfly || *player.tool() == Tool::Butterfly;
    let anywhere = [
        (WindowCommand::Ask(Question::Destination).into(), false),
        (ExploreCommand::FollowShip.into(), player.explorer.is_following()),
    ];
    let on_sheets = [
        (Command::from(ExploreCommand::NextActivePlace), false),
        (EditCommand::ToggleButterfly.into(), has_butterfly),
    ];
    buttons(
        ui,
        controls,
        anywhere.into_iter().chain(on_sheets.into_iter().filter(|_| !player.status().rule.is_3d())),
    );
}
