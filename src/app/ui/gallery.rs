//! The hunt's part of the panel: its button, and its finds as small moving pictures.

use egui::{Align2, FontId, Rect, RichText, Role, ScrollArea, Ui, Vec2, WidgetInfo, vec2};

use super::Controls;
use super::theme::RADIUS;
use super::widgets::{GAP, buttons, pressable};
use crate::overlay::colour;
use crate::player::{Exhibit, ExploreCommand};
use crate::view::Palette;
use crate::words::{Count, message};

const ACROSS: usize = 4;
const ROWS_IN_VIEW: f32 = 2.55;
/// Under each picture, for its count.
const FOOT: f32 = 15.0;
const LARGEST_CELL: f32 = 7.0;
const GENERATIONS_A_SECOND: f64 = 5.0;

pub fn show(ui: &mut Ui, controls: &mut Controls) {
    let (hunting, theme) = (&controls.player.explorer.hunting, controls.theme);
    buttons(ui, controls, [(ExploreCommand::ToggleHunt, hunting.is_running())]);
    let about = hunting.gallery.as_ref().map_or(message!("hunt-about"), |it| {
        let (soups, kinds) = (Count(it.findings.soup_count()), Count(it.exhibits.len() as u64));
        message!("hunt-so-far", soups, kinds, rule = it.findings.soups.rule.title())
    });
    ui.label(RichText::new(theme.say(about)).small().color(theme.faint));
    let Some(gallery) = &hunting.gallery else { return };
    let side = ((ui.available_width() + GAP) / ACROSS as f32 - GAP - 0.05).floor();
    let height = ROWS_IN_VIEW * (side + FOOT + GAP);
    ScrollArea::vertical().id_salt("gallery").max_height(height).min_scrolled_height(height).show(
        ui,
        |ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(GAP);
            for (first, line) in (0..).step_by(ACROSS).zip(gallery.exhibits.chunks(ACROSS)) {
                ui.horizontal(|ui| {
                    (first..)
                        .zip(line)
                        .for_each(|(place, it)| exhibit(ui, controls, it, place, side))
                });
            }
        },
    );
}

fn exhibit(ui: &mut Ui, controls: &mut Controls, exhibit: &Exhibit, place: usize, side: f32) {
    let (theme, (rect, response)) = (controls.theme, pressable(ui, vec2(side, side + FOOT)));
    if !ui.is_rect_visible(rect) {
        return;
    }
    let explorer = &controls.player.explorer;
    let visited = explorer
        .census
        .as_ref()
        .zip(explorer.visited)
        .map(|(census, (kind, _))| census.kinds[kind].code());
    let (is_open, frame) = (visited == Some(&exhibit.code), rect.with_max_y(rect.top() + side));
    let title =
        exhibit.name.as_ref().map_or_else(|| exhibit.code.clone(), |name| theme.sentence(name));
    response.widget_info(|| {
        WidgetInfo::selected(Role::Button, true, is_open, theme.say(message!("open-find", title)))
    });
    picture(ui, controls, exhibit, frame);
    if is_open || response.hovered() {
        ui.painter().rect_stroke(
            frame,
            RADIUS,
            (1.5, if is_open { theme.accent } else { theme.faint }),
            egui::StrokeKind::Inside,
        );
    }
    let count = theme.say(Count(exhibit.find.count));
    ui.painter().text(
        rect.center_bottom(),
        Align2::CENTER_BOTTOM,
        count,
        FontId::proportional(11.0),
        theme.faint,
    );
    let lines = [
        theme.say(message!("open-find", title)),
        exhibit.code.chars().take(48).collect(),
        theme.say(message!("find-seed", seed = exhibit.find.seeds[0])),
    ];
    if response.on_hover_text(lines.join("\n")).clicked() {
        controls.commands.push(ExploreCommand::OpenFind(place));
    }
}

/// A ship stays in the middle.
fn picture(ui: &Ui, controls: &Controls, exhibit: &Exhibit, frame: Rect) {
    let (palette, (phases, shift)) =
        (Palette::named(controls.player.look().palette), &*exhibit.phases);
    ui.painter().rect_filled(frame, RADIUS, colour(palette.dead));
    let drift =
        |age: usize| vec2(shift.x as f32, shift.y as f32) * age as f32 / phases.len() as f32;
    let boxes = phases.iter().enumerate().filter_map(|(age, phase)| {
        let [min, end] = phase
            .bounds()
            .map(|it| [it.min, it.end()])?
            .map(|it| egui::pos2(it.x as f32, it.y as f32));
        Some(Rect::from_min_max(min, end).translate(-drift(age)))
    });
    let Some(all) = boxes.reduce(Rect::union) else {
        ui.painter().text(
            frame.center(),
            Align2::CENTER_CENTER,
            "?",
            FontId::proportional(22.0),
            colour(palette.newborn),
        );
        return;
    };
    let moves = phases.len() > 1 && !controls.player.viewing().reduced_motion;
    let age = if moves {
        (ui.input(|it| it.time) * GENERATIONS_A_SECOND) as usize % phases.len()
    } else {
        0
    };
    if moves {
        ui.ctx().request_repaint_after_secs(1.0 / GENERATIONS_A_SECOND as f32);
    }
    let cell = ((frame.width() - 8.0) / all.size().max_elem()).min(LARGEST_CELL);
    let cell = if cell > 2.0 { cell.floor() } else { cell };
    let origin = (frame.center() - (all.center().to_vec2() + drift(age)) * cell).round();
    for (at, _) in phases[age].cells() {
        let square = Rect::from_min_size(
            origin + vec2(at.x as f32, at.y as f32) * cell,
            Vec2::splat(if cell >= 4.0 { cell - 1.0 } else { cell }),
        );
        ui.painter().rect_filled(
            square,
            0,
            colour(if phases.len() > 1 { palette.newborn } else { palette.survivor }),
        );
    }
}
