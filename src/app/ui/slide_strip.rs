//! Pictures of slides, and the strip in which they are chosen and dragged.

use egui::epaint::RectShape;
use egui::{
    Align2, Color32, Pos2, Rect, Response, Role, Sense, StrokeKind, Ui, WidgetInfo, pos2, vec2,
};

use super::Controls;
use super::theme::RADIUS;
use super::widgets::{clipped_text, paint_text, scroll_to_focus};
use crate::app::previews::Previews;
use crate::player::{Command, SlideCommand, WindowCommand};
use crate::scene::{Part, Revision};
use crate::words::message;

const GAP: f32 = 8.0;
pub const WHOLE_TEXTURE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));

/// Paints the preview of a slide or step, or its caption until the preview is ready.
pub fn picture(ui: &Ui, controls: &Controls, previews: &mut Previews, part: Part, rect: Rect) {
    let (slides, theme) = (&controls.player.slides, controls.theme);
    if let Some(texture) = previews.texture(ui.ctx(), part, rect.width()) {
        ui.painter().add(
            RectShape::filled(rect, RADIUS, Color32::WHITE).with_texture(texture, WHOLE_TEXTURE),
        );
    } else if let Some(scene) = slides.state(part) {
        ui.painter().rect_filled(rect, RADIUS, theme.well);
        let words = scene.caption.title.translate(slides.language).replace('\n', " ");
        let at = rect.left_center() + vec2(8.0, 0.0);
        clipped_text(ui, at, rect.width() - 16.0, words, 12.0, theme.faint);
    }
}

/// Paints a slide's preview and number in the rectangle of `control`.
pub fn thumbnail(
    ui: &Ui,
    controls: &Controls,
    previews: &mut Previews,
    (slide, is_chosen): (usize, bool),
    control: &Response,
) {
    let (theme, rect) = (controls.theme, control.rect);
    let name = || theme.translate(message!("slide-number", number = slide + 1));
    control.widget_info(|| WidgetInfo::selected(Role::Button, true, is_chosen, name()));
    if !ui.is_rect_visible(rect) {
        return;
    }
    picture(ui, controls, previews, Part { slide, ..Part::default() }, rect);
    let edge = if is_chosen {
        (2.5, theme.accent)
    } else {
        (1.0, if control.hovered() { theme.text } else { theme.hover })
    };
    ui.painter().rect_stroke(rect, RADIUS, edge, StrokeKind::Inside);
    let size = (rect.height() / 9.0).clamp(11.5, 20.0);
    let badge = Rect::from_min_size(
        rect.min + vec2(4.0, 4.0),
        vec2(if slide < 99 { 1.7 } else { 2.3 }, 1.45) * size,
    );
    let fill = if is_chosen { theme.accent } else { theme.card.gamma_multiply(0.85) };
    let ink = if is_chosen { theme.card } else { theme.text };
    ui.painter().rect_filled(badge, 4, fill);
    paint_text(ui, badge.center(), Align2::CENTER_CENTER, &(slide + 1).to_string(), size, ink);
}

/// `seen` is the slide that the strip last scrolled to.
pub fn show(
    ui: &mut Ui,
    controls: &mut Controls,
    previews: &mut Previews,
    seen: &mut Option<usize>,
) {
    let (slides, theme) = (&controls.player.slides, controls.theme);
    let (size, top) = ((ui.available_width() - 8.0) * vec2(1.0, 9.0 / 16.0), ui.cursor().top());
    ui.spacing_mut().item_spacing.y = GAP;
    for from in 0..slides.count() {
        // On a touch screen, dragging scrolls. Touch and keyboard users reorder slides through the context menu.
        let sense = if theme.is_touch { Sense::click() } else { Sense::click_and_drag() };
        let response = ui.allocate_response(size, sense);
        let is_chosen = from == slides.place;
        thumbnail(ui, controls, previews, (from, is_chosen), &response);
        scroll_to_focus(&response);
        if is_chosen && seen.replace(from) != Some(from) {
            response.scroll_to_me(None);
        }
        if response.clicked()
            || !is_chosen && (response.drag_started() || response.secondary_clicked())
        {
            controls.commands.push(SlideCommand::GoToSlide(from));
        }
        let moves = [from.wrapping_sub(1), from + 1]
            .into_iter()
            .filter(|&to| to < slides.count())
            .map(|to| Revision::Move { from, to });
        let menu = egui::Popup::context_menu(&response);
        let is_asked =
            response.clicked() && is_chosen && !response.clicked_by(egui::PointerButton::Primary);
        if is_asked {
            menu.open_memory(egui::SetOpenCommand::Bool(true)).at_position(response.rect.center())
        } else {
            menu
        }
        .show(|ui| {
            for command in moves.map(WindowCommand::Revise) {
                if ui.button(theme.translate(Command::from(command.clone()).label())).clicked() {
                    controls.commands.push(command);
                }
            }
        });

        let is_dragged = response.dragged() || response.drag_stopped();
        let Some(pointer) = response.interact_pointer_pos().filter(|_| is_dragged) else {
            continue;
        };
        let gap =
            (((pointer.y - top) / (size.y + GAP)).round().max(0.0) as usize).min(slides.count());
        let to = gap - usize::from(gap > from);
        ui.set_cursor_icon(egui::CursorIcon::Grabbing);
        let y = top + gap as f32 * (size.y + GAP) - GAP / 2.0;
        ui.painter().hline(response.rect.x_range(), y, (3.0, theme.accent));
        ui.scroll_to_rect(Rect::from_center_size(pointer, vec2(0.0, size.y / 2.0)), None);
        if response.drag_stopped() && to != from {
            controls.commands.push(WindowCommand::Revise(Revision::Move { from, to }));
        }
    }
}
