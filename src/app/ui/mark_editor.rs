//! Selects, drags, resizes and deletes a slide's marks on the world. It sees the input before the tools do.

use egui::{CursorIcon, Event, Key, PointerButton, Pos2, Rect, Shape, StrokeKind, Ui, Vec2};
use glam::DVec2;

use super::Controls;
use super::gestures::{click_slop, is_uncovered};
use super::theme::Theme;
use crate::overlay::MarkShape;
use crate::player::{Command, Grip, MarkDrag, SlideCommand, WindowCommand};
use crate::scene::{MarkKind, Revision};

const HANDLE: f32 = 8.0;

#[derive(Default)]
pub struct MarkEditor {
    /// Where the last frame drew the marks.
    pub shapes: Vec<MarkShape>,
    selected: Option<usize>,
    /// The drag of the mark that is held, and whether it has gone far enough to count.
    held: Option<(MarkDrag, bool)>,
}

fn corners(shape: &MarkShape) -> impl Iterator<Item = Pos2> + use<> {
    let (bounds, has_size) =
        (shape.bounds, matches!(shape.kind, MarkKind::Box | MarkKind::Spotlight));
    [bounds.left_top(), bounds.right_top(), bounds.right_bottom(), bounds.left_bottom()]
        .into_iter()
        .filter(move |_| has_size)
}

fn distance_to(at: Pos2, [from, to]: [Pos2; 2]) -> f32 {
    let along = (at - from).dot(to - from) / from.distance_sq(to).max(1e-6);
    at.distance(from.lerp(to, along.clamp(0.0, 1.0)))
}

fn pixel(ui: &Ui, at: Pos2) -> DVec2 {
    DVec2::new(at.x.into(), at.y.into()) * f64::from(ui.pixels_per_point())
}

impl MarkEditor {
    pub fn on_command(&mut self, command: &Command) {
        let may_renumber = match command {
            Command::Slide(SlideCommand::DragMark(_) | SlideCommand::UpdateDeck { .. }) => false,
            Command::Window(WindowCommand::Revise(revision)) => {
                matches!(revision, Revision::Remove(_))
            }
            other => matches!(other, Command::Slide(_) | Command::Undo(_)),
        };
        self.selected.take_if(|_| may_renumber);
    }

    /// Returns the index of the topmost mark at a point, and what the point holds it by.
    fn grip_at(&self, ui: &Ui, theme: Theme, at: Pos2) -> Option<(usize, Grip)> {
        let reach = if theme.is_touch { 16.0 } else { 7.0 };
        let grip = |shape: &MarkShape| {
            let is_on_line = || {
                shape
                    .lines
                    .iter()
                    .flat_map(|it| it.array_windows())
                    .any(|&it| distance_to(at, it) < reach)
            };
            // The inside of a box is left to the tools until the box is selected.
            let is_solid = self.selected == Some(shape.index) || corners(shape).next().is_none();
            let corner_reach = reach.min(shape.bounds.size().min_elem() / 2.0);
            match shape
                .plate
                .filter(|it| it.expand(if it.is_positive() { 0.0 } else { reach }).contains(at))
            {
                Some(plate) => Some(Grip::Label(pixel(ui, plate.center()))),
                None if corners(shape).any(|it| it.distance(at) < corner_reach) => {
                    Some(Grip::Corner)
                }
                None => (is_solid && shape.bounds.expand(reach).contains(at) || is_on_line())
                    .then_some(Grip::Whole),
            }
        };
        self.shapes
            .iter()
            .rev()
            .find_map(|it| Some((it.index, grip(it)?)))
            .filter(|_| is_uncovered(ui, at))
    }

    /// Issues the commands for this frame's input, and removes the events that it has used.
    pub fn update(&mut self, ui: &Ui, controls: &mut Controls, is_active: bool) {
        let slides = &controls.player.slides;
        let is_active = is_active && slides.is_on_slide() && !egui::Popup::is_any_open(ui.ctx());
        let has_keys = !ui.ctx().text_edit_focused();
        let mut events = ui.input_mut(|it| std::mem::take(&mut it.events));
        events.retain(|event| match (event, &mut self.held) {
            (&Event::PointerMoved(at), Some((drag, has_moved))) => {
                drag.to = pixel(ui, at);
                *has_moved |=
                    drag.from.distance(drag.to) > f64::from(click_slop(ui) * ui.pixels_per_point());
                controls.commands.extend(has_moved.then_some(SlideCommand::DragMark(*drag)));
                true
            }
            _ if !is_active => true,
            (
                &Event::PointerButton {
                    pos, button: PointerButton::Primary, pressed: true, ..
                },
                _,
            ) => {
                let (hit, from) = (self.grip_at(ui, controls.theme, pos), pixel(ui, pos));
                self.held = hit.map(|(index, grip)| {
                    (MarkDrag { index, grip, from, to: from, is_done: false }, false)
                });
                // A press that only lets go of a mark draws nothing.
                let was_selected =
                    std::mem::replace(&mut self.selected, hit.map(|it| it.0)).is_some();
                hit.is_none() && !(was_selected && is_uncovered(ui, pos))
            }
            (
                &Event::Key {
                    key: key @ (Key::Delete | Key::Backspace | Key::Escape),
                    pressed: true,
                    ..
                },
                None,
            ) if has_keys => {
                let part = self.selected.take().and_then(|it| slides.mark_part(it));
                let removal = part.filter(|_| key != Key::Escape).map(Revision::Remove);
                controls.commands.extend(removal.map(WindowCommand::Revise));
                part.is_none()
            }
            _ => true,
        });
        ui.input_mut(|it| it.events = events);
        if let Some((drag, true)) = self.held.take_if(|_| !ui.input(|it| it.pointer.primary_down()))
        {
            controls.commands.push(SlideCommand::DragMark(MarkDrag { is_done: true, ..drag }));
        }
        self.selected.take_if(|_| !is_active);
    }

    /// Outlines the selected mark, and sets the pointer's shape over any mark.
    pub fn paint(&self, ui: &Ui, theme: Theme) {
        let hovered = ui.ctx().pointer_hover_pos().and_then(|at| self.grip_at(ui, theme, at));
        match self.held.map(|it| it.0.grip).or(hovered.map(|it| it.1)) {
            Some(Grip::Corner) => ui.set_cursor_icon(CursorIcon::AllScroll),
            Some(_) if self.held.is_some() => ui.set_cursor_icon(CursorIcon::Grabbing),
            Some(_) => ui.set_cursor_icon(CursorIcon::Grab),
            None => {}
        }
        let Some(shape) = self.shapes.iter().find(|it| Some(it.index) == self.selected) else {
            return;
        };
        for rect in [shape.bounds].into_iter().chain(shape.plate).map(|it| it.expand(4.0)) {
            let ring = [
                rect.left_top(),
                rect.right_top(),
                rect.right_bottom(),
                rect.left_bottom(),
                rect.left_top(),
            ];
            ui.painter().extend(Shape::dashed_line(
                &ring.map(|it| ui.clip_rect().expand(9.0).clamp(it)),
                (1.5, theme.accent),
                5.0,
                3.0,
            ));
        }
        for corner in corners(shape) {
            let handle = Rect::from_center_size(corner, Vec2::splat(HANDLE));
            ui.painter().rect(handle, 2, theme.accent, (1.5, theme.card), StrokeKind::Outside);
        }
    }
}
