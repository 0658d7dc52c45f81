//! Objects as the interface shows them: a row of a list, and the tag at the pointer.

use std::sync::Arc;

use egui::{
    Align2, Area, Id, Label, Order, Pos2, Rect, Response, RichText, Role, Ui, Vec2, WidgetInfo,
    pos2, vec2,
};
use glam::{DVec2, DVec3, UVec3};

use super::theme::{RADIUS, Theme};
use super::widgets::{clipped_text, paint_text, pressable};
use super::{Controls, keys, phases};
use crate::analysis::census::{Object, Phases};
use crate::player::ExploreCommand;
use crate::rule::Rule;
use crate::scene::View;
use crate::words::message;

const ENTRY_HEIGHT: f32 = 42.0;
const PICTURE: f32 = 36.0;

/// Returns the object's name (or else its behaviour), and a line of detail.
pub fn describe(object: &Object, rule: &Rule, theme: Theme) -> [String; 2] {
    let Some(form) = &object.form else {
        return [message!("unsettled"), message!("unsettled-about")].map(|it| theme.translate(it));
    };
    [theme.sentence(object.common_name(rule).unwrap_or_else(|| form.in_words())), form.code.clone()]
}

/// One kind of object in a list: its picture, and two lines, each with words at the left and a figure at the right.
pub struct ObjectRow {
    pub phases: Arc<Phases>,
    pub words: [String; 2],
    pub figures: [String; 2],
    /// Whether the second figure stands out.
    pub is_flagged: bool,
}

impl ObjectRow {
    /// `make` is called only if the row is in view.
    pub fn show(
        ui: &mut Ui,
        controls: &Controls,
        is_chosen: bool,
        make: impl FnOnce() -> Self,
    ) -> Response {
        let theme = controls.theme;
        let (rect, response) =
            pressable(ui, vec2(ui.available_width(), theme.target(ENTRY_HEIGHT)));
        if !ui.is_rect_visible(rect) {
            return response;
        }
        let Self { phases, words, figures, is_flagged } = make();
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_chosen, &words[0]));
        if is_chosen || response.hovered() || response.has_focus() {
            ui.painter().rect_filled(
                rect,
                RADIUS,
                if is_chosen { theme.hover } else { theme.well },
            );
        }
        let frame = Rect::from_min_size(rect.min + Vec2::splat(3.0), Vec2::splat(PICTURE));
        phases::show(ui, controls, &phases, frame);
        let flag = if is_flagged { theme.accent } else { theme.faint };
        let lines = [(13.0, 13.5, [theme.text; 2]), (30.0, 11.0, [theme.faint, flag])];
        for ((words, figure), (y, size, [ink, figure_ink])) in
            words.into_iter().zip(figures).zip(lines)
        {
            let right = pos2(rect.right() - 6.0, rect.top() + y);
            let figure = paint_text(ui, right, Align2::RIGHT_CENTER, &figure, size, figure_ink);
            let width = figure.left() - frame.right() - 16.0;
            clipped_text(ui, pos2(frame.right() + 9.0, right.y), width, words, size, ink);
        }
        response
    }
}

/// Outlines the highlighted object in 3D. The surface renderer draws its own outline in the 2D views.
pub fn spotlight(ui: &Ui, Controls { player, theme, .. }: &Controls) {
    let (look, topology) = (player.look(), player.status().topology());
    let Some(cells) = player.spotlight().filter(|_| look.view == View::Life3d) else { return };
    let seen =
        player.viewing().viewer.project(look, topology, cells.grown(UVec3::ONE), DVec3::ZERO);
    let point = |pixel: DVec2| Pos2::from(pixel.as_vec2().to_array()) / ui.pixels_per_point();
    for edge in seen.into_iter().flat_map(|it| it.edges) {
        ui.painter()
            .line(edge.into_iter().map(point).collect(), (1.2, theme.text.gamma_multiply(0.7)));
    }
}

/// Shows a tooltip that names the object under the resting pointer.
pub fn name_tag(context: &egui::Context, controls: &Controls, pointer: Option<Pos2>) {
    let (player, theme) = (controls.player, controls.theme);
    let named = player.explorer.tracker.named().filter(|_| player.look().view != View::Stack);
    let Some((object, at)) = named.zip(pointer) else {
        return;
    };
    let [title, code] = describe(object, &player.status().rule, theme);
    let area =
        Area::new(Id::unique("name tag")).fixed_pos(at + vec2(18.0, 18.0)).interactable(false);
    area.order(Order::Tooltip).show(context, |ui| {
        theme.card().inner_margin(9).corner_radius(8).show(ui, |ui| {
            ui.set_max_width(300.0);
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.add(Label::new(RichText::new(title).size(15.0)).extend());
            let code: String = code.chars().take(48).collect();
            let [copy, identify] = [ExploreCommand::CopyObject, ExploreCommand::Identify]
                .map(|it| keys::shortcut_of(&it.into()));
            ui.add(Label::new(theme.hint(message!("key-copies", code, copy, identify))).extend());
        });
    });
}
