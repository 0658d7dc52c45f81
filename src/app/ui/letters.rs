//! Hensel's letters, drawn as small neighbourhoods that a click adds to or removes from a rule.

use egui::{Rect, Role, Ui, Vec2, WidgetInfo, vec2};

use super::theme::Theme;
use super::widgets::{paint_text, pressable};
use crate::rule::{self, CENTRE, Condition, Square};
use crate::words::{Message, message};

/// The most letters for one neighbour count, which four neighbours have.
const MAX_LETTERS: usize = 13;
const GAP: f32 = 1.0;

/// Shows the letters of a birth or survival condition. Returns the new condition if one is toggled.
pub fn show(
    ui: &mut Ui,
    theme: Theme,
    (label, is_survival): (Message, bool),
    condition: Condition,
) -> Option<Condition> {
    let mut toggled = None;
    let side = theme.target(((ui.available_width() + GAP) / MAX_LETTERS as f32 - GAP).floor());
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing = vec2(GAP, 2.0);
        ui.spacing_mut().interact_size.y = side;
        for count in 1..8 {
            ui.horizontal_wrapped(|ui| {
                for (place, (letter, ring)) in rule::letters(count).enumerate() {
                    let is_lit = condition.holds(ring.into());
                    let text = format!("{count}{letter}");
                    let name = theme.translate(message!("toggle-count", label, count = text));
                    let (rect, response) = pressable(ui, vec2(side, side + 11.0));
                    response
                        .widget_info(|| WidgetInfo::selected(Role::Button, true, is_lit, &name));
                    let square = ring | if is_survival { CENTRE } else { 0 };
                    draw(ui, theme, rect, (square, &text), [is_lit, response.hovered()]);
                    if response.on_hover_text(name).clicked() {
                        toggled = Some(condition.toggled_letter(count, place));
                    }
                }
            });
        }
    });
    toggled
}

fn draw(
    ui: &Ui,
    theme: Theme,
    rect: Rect,
    (square, name): (Square, &str),
    [is_lit, is_pointed_at]: [bool; 2],
) {
    let rest = if is_pointed_at { theme.hover } else { theme.well };
    let fill = rest.lerp_to_gamma(theme.accent, if is_lit { 0.3 } else { 0.0 });
    ui.painter().rect_filled(rect, 3, fill);
    let cell = ((rect.width() - 3.0) / 3.0).floor();
    let corner = (rect.center_top() + vec2(0.5 - 1.5 * cell, 2.0)).round();
    let ink = if is_lit { theme.text } else { theme.faint };
    for bit in 0..9u8 {
        let place = Rect::from_min_size(
            corner + cell * vec2((bit % 3).into(), (bit / 3).into()),
            Vec2::splat(cell - 1.0),
        );
        let alive = if 1 << bit == CENTRE { theme.accent } else { ink };
        ui.painter().rect_filled(place, 0, if square >> bit & 1 == 1 { alive } else { theme.card });
    }
    paint_text(ui, rect.center_bottom(), egui::Align2::CENTER_BOTTOM, name, 10.0, ink);
}
