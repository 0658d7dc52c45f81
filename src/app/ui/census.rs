//! The panel's page for the census: a row for each kind of object, and the card of the one that is visited.

use std::cmp::Reverse;

use egui::{Ui, vec2};

use super::objects::{ObjectRow, describe};
use super::widgets::{choice, plain_buttons};
use super::{Controls, object_card};
use crate::analysis::census::{self, Census, Kind, Phases};
use crate::player::{Command, ExploreCommand, WindowCommand};
use crate::words::{Count, Message, message};

pub fn show(ui: &mut Ui, controls: &mut Controls, puts_rarest_first: &mut bool) {
    let (explorer, theme) = (&controls.player.explorer, controls.theme);
    if let Err(error) = census::suits(&controls.player.status().rule) {
        ui.colored_label(theme.faint, theme.sentence(error));
        return;
    }
    let export = explorer.census.as_ref().map(|_| WindowCommand::ExportCensus.into());
    plain_buttons(
        ui,
        controls,
        [Command::from(ExploreCommand::TakeCensus)].into_iter().chain(export),
    );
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
        choice(ui, theme, size, puts_rarest_first, &orders);
    });

    let mut order: Vec<usize> = (0..census.kinds.len()).collect();
    if *puts_rarest_first {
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

fn entry(ui: &mut Ui, controls: &mut Controls, census: &Census, index: usize) {
    let (theme, explorer, kind) = (controls.theme, &controls.player.explorer, &census.kinds[index]);
    let (example, count) = (&kind.objects[0], kind.objects.len() as u64);
    let visited = explorer.visited.filter(|visited| visited.0 == index);
    let place = visited
        .map(|(_, at)| message!("place-among", place = Count(at as u64 + 1), count = Count(count)));
    if visited.is_some() && object_card::is_of(controls, example.code()) {
        let next = place
            .filter(|_| count > 1)
            .map(|place| (message!("next-example", place), ExploreCommand::Visit(index)));
        return object_card::in_list(ui, controls, next);
    }
    let row = || {
        let share = 100.0 * count as f64 / census.total() as f64;
        let digits =
            (2.0 - share.log10().floor()).clamp(1.0, 6.0) as usize - usize::from(share < 1.0);
        let figures = [
            place.unwrap_or(Message::Count(count)),
            Message::Decimal(format!("{share:.digits$}%")),
        ];
        ObjectRow {
            phases: example
                .form
                .as_ref()
                .map(|_| Phases::still(example.pattern()))
                .unwrap_or_default()
                .into(),
            words: describe(example, &census.rule, theme),
            figures: figures.map(|it| theme.translate(it)),
            is_flagged: false,
        }
    };
    if ObjectRow::show(ui, controls, visited.is_some(), row).clicked() {
        controls.commands.push(ExploreCommand::Visit(index));
    }
}
