//! The card of an object, a selection or a world: what it is, where it is, and all that can be done with it.

use egui::{Align, Frame, Id, Label, Layout, RichText, Sense, Ui, Vec2, vec2};

use super::objects::describe;
use super::theme::{RADIUS, Theme};
use super::widgets::{chip, clipped_text, plain_buttons};
use super::{Controls, phases};
use crate::analysis::census::Phases;
use crate::pattern::CellText;
use crate::player::{Command, ExploreCommand, PlaybackCommand, Target, WindowCommand};
use crate::words::{Count, Message, ToMessage, message};

const THUMBNAIL_SIDE: f32 = 72.0;
const LABEL_WIDTH: f32 = 96.0;
/// Longer values are truncated. An apgcode can have a thousand characters, and Copy still copies them all.
const MAX_VALUE_BYTES: usize = 70;

/// Whether the card is of an object with this apgcode.
pub fn is_of(controls: &Controls, code: &str) -> bool {
    controls.player.explorer.identifying.object.as_ref().is_some_and(|it| it.object.code() == code)
}

/// Shows the card in place of a row of a list. It scrolls into view when it appears or grows.
pub fn in_list(ui: &mut Ui, controls: &mut Controls, next: Option<(Message, ExploreCommand)>) {
    let frame =
        Frame::new().stroke((1.0, controls.theme.accent)).corner_radius(RADIUS).inner_margin(6);
    let card = frame.outer_margin(egui::Margin::symmetric(0, 3)).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.spacing_mut().item_spacing.y = 6.0;
        show(ui, controls, next)
    });
    let identifying = &controls.player.explorer.identifying;
    let shown = (
        identifying.object.as_ref().map(|it| it.object.code().to_owned()),
        identifying.found.is_some(),
    );
    let id = Id::unique("object card");
    if ui.data(|it| it.get_temp(id)).as_ref() != Some(&shown) {
        ui.data_mut(|it| it.insert_temp(id, shown));
        let rect = card.response.rect;
        ui.scroll_to_rect(rect, (rect.height() > ui.clip_rect().height()).then_some(Align::Min));
    }
}

/// Returns whether there is a card to show. `next` is the button that goes on to another example.
pub fn show(ui: &mut Ui, controls: &mut Controls, next: Option<(Message, ExploreCommand)>) -> bool {
    let (player, theme) = (controls.player, controls.theme);
    let (identifying, rule) = (&player.explorer.identifying, player.status().rule);
    let (object, found) =
        (identifying.object.as_ref().map(|it| &it.object), identifying.found.as_ref());
    let place = object.map(|it| player.status().topology().wrap(it.bounds.middle()));
    let mut facts = Vec::from_iter(
        place.map(|it| (message!("object-place"), CellText(it, rule.dimensions()).message())),
    );
    // An object's name and period are known before it has been identified.
    let (period, has_cells) = match (found, object) {
        (Some(found), _) => {
            let identity = &found.identity;
            let lines = identity
                .name()
                .into_iter()
                .chain([identity.verdict()])
                .map(|it| theme.sentence(it));
            head(ui, controls, &identity.phases, lines.collect(), &found.subject);
            facts.extend(identity.facts());
            (identity.period, !identity.phases.cells.is_empty())
        }
        (None, Some(object)) => {
            let [title, _] = describe(object, &rule, theme);
            head(ui, controls, &Phases::still(object.pattern()), vec![title], &Message::NOTHING);
            let period = object.form.as_ref().map(|it| u64::from(it.period));
            facts.extend(
                period.filter(|&it| it > 1).map(|it| (message!("period"), Count(it).message())),
            );
            (period, true)
        }
        (None, None) => return false,
    };

    // The buttons come before the facts, so that they stay put as those arrive.
    if let Some((name, command)) = next
        && chip(ui, theme, vec2(ui.available_width(), theme.row()), &theme.translate(name), false)
            .clicked()
    {
        controls.commands.push(command);
    }
    let mut actions = Vec::<Command>::new();
    if object.is_some() {
        actions.extend(
            [ExploreCommand::WatchForm(Target::OnCard), ExploreCommand::Isolate(Target::OnCard)]
                .map(Command::from),
        );
    }
    let step =
        period.filter(|&it| it > 1).map(|it| if it == player.look().step_by { 1 } else { it });
    actions.extend(step.map(|it| PlaybackCommand::SetStepSize(it).into()));
    if has_cells || object.is_some() {
        actions.extend([ExploreCommand::CopyIdentified.into(), WindowCommand::SaveObject.into()]);
    }
    plain_buttons(ui, controls, actions);
    ui.scope(|ui| {
        (ui.spacing_mut().item_spacing, ui.spacing_mut().interact_size.y) = (vec2(4.0, 2.0), 0.0);
        facts.into_iter().for_each(|(label, value)| fact(ui, theme, label, value));
    });
    true
}

fn head(ui: &mut Ui, controls: &Controls, phases: &Phases, lines: Vec<String>, subject: &Message) {
    let theme = controls.theme;
    ui.horizontal_top(|ui| {
        if !phases.cells.is_empty() {
            let (frame, _) = ui.allocate_exact_size(Vec2::splat(THUMBNAIL_SIDE), Sense::hover());
            phases::show(ui, controls, phases, frame);
            ui.add_space(4.0);
        }
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            let mut lines = lines.into_iter();
            ui.label(RichText::new(lines.next().unwrap_or_default()).size(16.0));
            lines.for_each(|line| _ = ui.colored_label(theme.accent, line));
            ui.label(theme.hint(subject));
        });
    });
}

fn fact(ui: &mut Ui, theme: Theme, label: Message, value: Message) {
    ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(LABEL_WIDTH, 15.0), Sense::hover());
        clipped_text(
            ui,
            rect.left_center(),
            LABEL_WIDTH,
            theme.translate(label),
            12.5,
            theme.faint,
        );
        let mut value = theme.translate(value);
        if value.len() > MAX_VALUE_BYTES {
            value.replace_range(value.floor_char_boundary(MAX_VALUE_BYTES).., "…");
        }
        ui.add(Label::new(RichText::new(value).size(12.5)).wrap());
    });
}
