//! Objects as the interface shows them: an entry of the census, and the tag at the pointer.

use egui::{
    Align2, Area, Id, Label, Order, Pos2, Rect, RichText, Role, Ui, Vec2, WidgetInfo, pos2, vec2,
};

use glam::{DVec2, DVec3, UVec3};

use super::theme::{RADIUS, Theme};
use super::widgets::{clipped_text, paint_text, plain_buttons, pressable, progress};
use super::{Controls, keys, phases};
use crate::analysis::census::{Census, Object, Phases};

use crate::player::{Command, ExploreCommand, WindowCommand};
use crate::rule::Rule;
use crate::scene::View;
use crate::words::{Count, Message, ToMessage, message};

const ENTRY_HEIGHT: f32 = 42.0;
const PICTURE: f32 = 36.0;

/// Returns the object's name (or else its behaviour), and a line of detail.
fn describe(object: &Object, rule: &Rule, theme: Theme) -> [String; 2] {
    let Some(form) = &object.form else {
        return [message!("unsettled"), message!("unsettled-about")].map(|it| theme.translate(it));
    };
    [theme.sentence(object.common_name(rule).unwrap_or_else(|| form.in_words())), form.code.clone()]
}

/// Shows the row for the kind of object at `index` in a census.
pub fn entry(ui: &mut Ui, controls: &mut Controls, census: &Census, index: usize) {
    let (theme, kind) = (controls.theme, &census.kinds[index]);
    let visited = controls.player.explorer.visited.filter(|visited| visited.0 == index);
    let (rect, response) = pressable(ui, vec2(ui.available_width(), theme.target(ENTRY_HEIGHT)));
    let (example, count) = (&kind.objects[0], kind.objects.len() as u64);
    if ui.is_rect_visible(rect) {
        let [title, code] = describe(example, &census.rule, theme);
        response
            .widget_info(|| WidgetInfo::selected(Role::Button, true, visited.is_some(), &title));
        if visited.is_some() || response.hovered() || response.has_focus() {
            let fill = if visited.is_some() { theme.hover } else { theme.well };
            ui.painter().rect_filled(rect, RADIUS, fill);
        }
        let frame = Rect::from_min_size(rect.min + Vec2::splat(3.0), Vec2::splat(PICTURE));
        let cells = example.form.as_ref().map(|_| Phases::still(example.pattern()));
        phases::show(ui, controls, &cells.unwrap_or_default(), frame);

        let share = 100.0 * count as f64 / census.total() as f64;
        let digits =
            (2.0 - share.log10().floor()).clamp(1.0, 6.0) as usize - usize::from(share < 1.0);
        let count = match visited {
            Some((_, at)) => {
                message!("place-among", place = Count(at as u64 + 1), count = Count(count))
            }
            None => Count(count).message(),
        };
        let figures =
            [count, Message::Decimal(format!("{share:.digits$}%"))].map(|it| theme.translate(it));
        for ((words, figure), (y, size, ink)) in [title, code]
            .into_iter()
            .zip(figures)
            .zip([(13.0, 13.5, theme.text), (30.0, 11.0, theme.faint)])
        {
            let right = pos2(rect.right() - 6.0, rect.top() + y);
            let figure = paint_text(ui, right, Align2::RIGHT_CENTER, &figure, size, ink);
            let width = figure.left() - frame.right() - 16.0;
            clipped_text(ui, pos2(frame.right() + 9.0, right.y), width, words, size, ink);
        }
    }
    if response.clicked() {
        controls.commands.push(ExploreCommand::Visit(index));
        // The row's buttons are about to appear below it.
        ui.scroll_to_rect(rect.with_max_y(rect.bottom() + theme.row() + 8.0), None);
    }
    if visited.is_some() && example.form.is_some() {
        let ways = [
            Command::from(ExploreCommand::WatchForm(Some(index))),
            ExploreCommand::Isolate(Some(index)).into(),
            ExploreCommand::CopyObject(Some(index)).into(),
            WindowCommand::SaveObject(index).into(),
        ];
        match controls.player.explorer.origins.progress() {
            Some(share) => progress(ui, controls, share, ExploreCommand::CancelTracing),
            None => plain_buttons(ui, controls, ways),
        }
        ui.add_space(6.0);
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
            let [copy, identify] = [ExploreCommand::CopyObject(None), ExploreCommand::Identify]
                .map(|it| keys::shortcut_of(&it.into()));
            ui.add(Label::new(theme.hint(message!("key-copies", code, copy, identify))).extend());
        });
    });
}
