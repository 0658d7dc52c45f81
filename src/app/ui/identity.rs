//! The panel's Identify section: its button and its results.

use egui::{Align, Label, Layout, RichText, Sense, Ui, Vec2, vec2};

use super::widgets::{clipped_text, plain_buttons, progress};
use super::{Controls, phases};
use crate::player::{Command, ExploreCommand, Identified, PlaybackCommand};
use crate::words::message;

const THUMBNAIL_SIDE: f32 = 72.0;
const LABEL_WIDTH: f32 = 96.0;
/// Longer values are truncated. An apgcode can have a thousand characters, and Copy still copies them all.
const MAX_VALUE_BYTES: usize = 70;

pub fn show(ui: &mut Ui, controls: &mut Controls) {
    let (identifying, theme) = (&controls.player.explorer.identifying, controls.theme);
    match identifying.progress() {
        Some(share) => progress(ui, controls, share, ExploreCommand::CancelIdentify),
        None => plain_buttons(ui, controls, [ExploreCommand::Identify]),
    }
    match &identifying.found {
        Some(found) => facts(ui, controls, found),
        None => _ = ui.label(theme.hint(message!("identify-about"))),
    }
}

fn facts(ui: &mut Ui, controls: &mut Controls, Identified { subject, identity }: &Identified) {
    let (theme, has_cells) = (controls.theme, !identity.phases.cells.is_empty());
    ui.horizontal_top(|ui| {
        if has_cells {
            let (frame, _) = ui.allocate_exact_size(Vec2::splat(THUMBNAIL_SIDE), Sense::hover());
            phases::show(ui, controls, &identity.phases, frame);
            ui.add_space(4.0);
        }
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            let mut lines = identity
                .name()
                .into_iter()
                .chain([identity.verdict()])
                .map(|it| theme.sentence(it));
            ui.label(RichText::new(lines.next().unwrap_or_default()).size(16.0));
            lines.for_each(|line| _ = ui.colored_label(theme.accent, line));
            ui.label(theme.hint(subject));
        });
    });
    ui.scope(|ui| {
        (ui.spacing_mut().item_spacing, ui.spacing_mut().interact_size.y) = (vec2(4.0, 2.0), 0.0);
        for (label, value) in identity.facts() {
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
    });
    let step_size = controls.player.playback().step_size;
    let step = identity
        .period
        .filter(|&it| it > 1)
        .map(|it| PlaybackCommand::SetStepSize(if it == step_size { 1 } else { it }));
    let copy = has_cells.then_some(Command::from(ExploreCommand::CopyIdentified));
    plain_buttons(ui, controls, step.map(Command::from).into_iter().chain(copy));
}
