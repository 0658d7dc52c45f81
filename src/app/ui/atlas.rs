//! The rule atlas: its card, and each tile's name and star. The player draws the worlds inside the tiles.

use egui::{
    Area, Color32, Id, Order, Pos2, Rect, Response, RichText, Role, Sense, Shape, StrokeKind, Ui,
    Vec2, WidgetInfo, pos2, vec2,
};
use glam::UVec2;
use strum::VariantArray;

use super::icons::close_button;
use super::widgets::{buttons, clipped_text, relayout_if_new_or_resized};
use super::{Controls, MARGIN};
use crate::analysis::atlas::{Kind, Source};
use crate::player::AtlasCommand;
use crate::rule::Rule;
use crate::view::Tiling;
use crate::words::message;

/// The space between tiles, and the height of the name under each.
const GAP: f32 = 8.0;
const FOOT: f32 = 15.0;
const LARGEST_TILE: f32 = 240.0;

const FRAME_INTERVAL: f32 = 1.0 / 30.0;

/// Shows the atlas from the screen's top left corner to `end`.
pub fn show(context: &egui::Context, controls: &mut Controls, end: Pos2) {
    let (atlas, theme, whole) =
        (&controls.player.atlas, controls.theme, Rect::from_min_max(Pos2::ZERO, end));
    Area::new(Id::unique("atlas"))
        .fixed_pos(Pos2::ZERO)
        .order(Order::Middle)
        .constrain(false)
        .fade_in(false)
        .show(context, |ui| {
            relayout_if_new_or_resized(ui, false);
            // Swallow clicks and drags, so that they do not draw on the world behind.
            ui.allocate_rect(whole, Sense::CLICK | Sense::DRAG);
            let inside = whole.shrink(MARGIN);
            if atlas.rules().is_none() {
                ui.painter().rect_filled(whole, 0, theme.card);
            }
            let head = ui.scope_builder(egui::UiBuilder::new().max_rect(inside), |ui| {
                theme.card().inner_margin(9).show(ui, |ui| head(ui, controls))
            });
            let room = inside.with_min_y(head.response.rect.bottom() + MARGIN);
            let rules = atlas.rules().unwrap_or_default();
            let tiling = tiling(rules.len(), room, end, ui.pixels_per_point());
            controls
                .commands
                .extend((tiling != atlas.tiling).then_some(AtlasCommand::SetTiling(tiling)));
            for (number, &rule) in (0..).zip(rules) {
                let place = UVec2::new(number % tiling.across, number / tiling.across);
                let corner = tiling.corner + tiling.pitch * place.as_vec2();
                let pixels =
                    Rect::from_min_size(pos2(corner.x, corner.y), Vec2::splat(tiling.side));
                tile(ui, controls, rule, pixels / ui.pixels_per_point());
            }
            if rules.is_empty() && !atlas.is_working() {
                let why = if atlas.page.is_lively {
                    message!("atlas-none-lively")
                } else {
                    message!("atlas-no-favourites")
                };
                ui.put(
                    room,
                    egui::Label::new(RichText::new(theme.translate(why)).color(theme.faint)),
                );
            }
        });
    if !controls.player.viewing().reduced_motion {
        context.request_repaint_after_secs(FRAME_INTERVAL);
    }
}

fn head(ui: &mut Ui, controls: &mut Controls) {
    let (atlas, theme) = (&controls.player.atlas, controls.theme);
    let page = &atlas.page;
    let sources = Source::VARIANTS.iter().map(|&it| (AtlasCommand::Show(it), it == page.source));
    let kinds =
        Kind::VARIANTS.iter().map(|&it| (AtlasCommand::ShowKind(it), it == Kind::of(&page.centre)));
    let kinds = kinds.filter(|_| page.source != Source::Favourites);
    let more = atlas.has_more_pages().then_some((AtlasCommand::NextPage, false));
    let others = [(AtlasCommand::ToggleLively, page.is_lively)].into_iter().chain(more);
    let width = ui.available_width();
    ui.horizontal(|ui| {
        if width > 480.0 {
            ui.add_space(4.0);
            ui.label(theme.title(message!("atlas")));
            ui.add_space(10.0);
        }
        let room = ui.available_width() - theme.target(30.0) - 8.0;
        ui.allocate_ui(vec2(room, theme.row()), |ui| buttons(ui, controls, sources));
        if close_button(ui, theme).clicked() {
            controls.commands.push(AtlasCommand::Toggle);
        }
    });
    ui.horizontal(|ui| {
        let room = if width > 620.0 { (0.6 * width).min(600.0) } else { width };
        ui.allocate_ui(vec2(room, theme.row()), |ui| buttons(ui, controls, kinds.chain(others)));
        if room < width {
            let hint =
                if atlas.is_working() { message!("working") } else { message!("atlas-hint") };
            ui.add(egui::Label::new(theme.hint(hint)).wrap());
        }
    });
}

/// Lays out `count` tiles, as large as will fit, centred in `room`.
fn tiling(count: usize, room: Rect, end: Pos2, pixels_per_point: f32) -> Tiling {
    let space = |across: usize| vec2(across as f32, count.div_ceil(across) as f32);
    let side_with = |across: usize| {
        ((room.size() + Vec2::splat(GAP)) / space(across) - vec2(GAP, GAP + FOOT))
            .min_elem()
            .min(LARGEST_TILE)
    };
    let across =
        (1..=count.max(1)).max_by(|&a, &b| side_with(a).total_cmp(&side_with(b))).unwrap_or(1);
    let pixels = |points: Vec2| (glam::Vec2::new(points.x, points.y) * pixels_per_point).floor();
    let side = side_with(across).max(4.0);
    let pitch = vec2(side + GAP, side + GAP + FOOT);
    let corner = room.center() - (pitch * space(across) - Vec2::splat(GAP)) / 2.0;
    Tiling {
        ground: pixels(end.to_vec2()).as_uvec2(),
        corner: pixels(corner.to_vec2()),
        pitch: pixels(pitch),
        side: (side * pixels_per_point).floor(),
        across: across as u32,
    }
}

fn tile(ui: &mut Ui, controls: &mut Controls, rule: Rule, frame: Rect) {
    let (theme, is_present) = (controls.theme, rule == controls.player.status().rule);
    let response = ui.interact(frame, Id::unique("tile").with(rule), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_present, rule.title()));
    let is_pointed_at = response.contains_pointer() || response.has_focus();
    if is_present || is_pointed_at {
        let ink = if is_present { theme.accent } else { theme.faint };
        let radius = 0.07 * frame.width();
        ui.painter().rect_stroke(frame.expand(1.0), radius, (2.0, ink), StrokeKind::Outside);
    }
    let size = if frame.width() < 110.0 { 10.5 } else { 12.5 };
    let ink = if is_present || rule.name().is_some() { theme.text } else { theme.faint };
    let at = frame.left_bottom() + vec2(2.0, 0.7 * FOOT);
    clipped_text(ui, at, frame.width() + GAP - 4.0, rule.title(), size, ink);
    let is_favourite = controls.player.atlas.page.favourites.contains(&rule);
    if (is_present || !theme.is_touch && (is_favourite || is_pointed_at))
        && star(ui, controls, rule, frame, is_favourite).clicked()
    {
        controls.commands.push(AtlasCommand::ToggleFavourite(rule));
    }
    let about = format!("{rule}\n{}", theme.translate(rule.in_words()));
    if response.on_hover_text(about).clicked() {
        controls.commands.push(AtlasCommand::Choose(rule));
    }
}

fn star(ui: &Ui, controls: &Controls, rule: Rule, frame: Rect, is_lit: bool) -> Response {
    let (theme, centre) = (controls.theme, frame.right_top() + vec2(-13.0, 13.0));
    let rect = Rect::from_center_size(centre, Vec2::splat(26.0));
    let response = ui.interact(rect, Id::unique("star").with(rule), Sense::click());
    let name = || theme.translate(message!("atlas-favourite", rule = rule.title()));
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_lit, name()));
    let point = |tip: i32| {
        let radius = if tip % 2 == 0 { 7.5 } else { 3.3 };
        centre + radius * Vec2::angled((tip as f32 / 5.0 - 0.5) * std::f32::consts::PI)
    };
    let ink = if is_lit { Color32::from_rgb(0xf5, 0xb0, 0x14) } else { theme.text };
    ui.painter().circle_filled(centre, 10.5, theme.card);
    for tip in (0..10).step_by(2).filter(|_| is_lit) {
        let ray = vec![centre, point(tip - 1), point(tip), point(tip + 1)];
        ui.painter().add(Shape::convex_polygon(ray, ink, (0.0, ink)));
    }
    ui.painter().add(Shape::closed_line((0..10).map(point).collect(), (1.1, ink)));
    response
}
