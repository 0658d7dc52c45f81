//! The panel's Hunt section: its button, and its finds as animated thumbnails.

use egui::{Align2, Role, Ui, Vec2, WidgetInfo, vec2};

use super::theme::RADIUS;
use super::widgets::{GAP, buttons, chip_width, paint_text, pressable, scroll_area};
use super::{Controls, phases};

use crate::player::{Exhibit, ExploreCommand};

use crate::words::{Count, message};

const ACROSS: usize = 4;
const ROWS_IN_VIEW: f32 = 2.55;
/// The height of the count under each picture.
const FOOT: f32 = 15.0;

pub fn show(ui: &mut Ui, controls: &mut Controls) {
    let (hunting, theme) = (&controls.player.explorer.hunting, controls.theme);
    buttons(ui, controls, [(ExploreCommand::ToggleHunt, hunting.is_running())]);
    let about = hunting.gallery.as_ref().map_or(message!("hunt-about"), |it| {
        let (soups, kinds) = (Count(it.findings.soup_count()), Count(it.exhibits.len() as u64));
        message!("hunt-so-far", soups, kinds, rule = it.findings.soups.rule.title())
    });
    ui.label(theme.hint(about));
    let Some(gallery) = &hunting.gallery else { return };
    let side = chip_width(ui.available_width(), ACROSS).floor();
    let height = ROWS_IN_VIEW * (side + FOOT + GAP);
    // The list has its full height before the first find, so that the page can scroll to it.
    scroll_area(height).id_salt("gallery").auto_shrink([true, false]).show(ui, |ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(GAP);
        for (first, line) in (0..).step_by(ACROSS).zip(gallery.exhibits.chunks(ACROSS)) {
            ui.horizontal(|ui| {
                (first..).zip(line).for_each(|(place, it)| exhibit(ui, controls, it, place, side))
            });
        }
    });
}

fn exhibit(ui: &mut Ui, controls: &mut Controls, exhibit: &Exhibit, place: usize, side: f32) {
    let (theme, (rect, response)) = (controls.theme, pressable(ui, vec2(side, side + FOOT)));
    let explorer = &controls.player.explorer;
    let visited = explorer
        .census
        .as_ref()
        .zip(explorer.visited)
        .map(|(census, (kind, _))| census.kinds[kind].code());
    let (is_open, frame) = (visited == Some(&exhibit.code), rect.with_max_y(rect.top() + side));
    let action = || {
        let title =
            exhibit.name.as_ref().map_or_else(|| exhibit.code.clone(), |name| theme.sentence(name));
        theme.translate(message!("open-find", title))
    };
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_open, action()));
    if !ui.is_rect_visible(rect) {
        return;
    }
    phases::show(ui, controls, &exhibit.phases, frame);
    if is_open || response.hovered() {
        let ink = if is_open { theme.accent } else { theme.faint };
        ui.painter().rect_stroke(frame, RADIUS, (1.5, ink), egui::StrokeKind::Inside);
    }
    let count = theme.translate(Count(exhibit.find.count));
    paint_text(ui, rect.center_bottom(), Align2::CENTER_BOTTOM, &count, 11.0, theme.faint);
    let lines = [
        action(),
        exhibit.code.chars().take(48).collect(),
        theme.translate(message!("find-seed", seed = exhibit.find.seeds[0])),
    ];
    if response.on_hover_text(lines.join("\n")).clicked() {
        controls.commands.push(ExploreCommand::OpenFind(place));
    }
}
