//! Turns the pointer, wheel and fingers on the world into commands.

use egui::{CursorIcon, Event, Id, LayerId, Order, PointerButton, Pos2, Rect, Sense, Ui, Vec2};
use glam::DVec2;

use super::Controls;
use super::fingers::Fingers;
use crate::player::{CameraCommand, EditCommand, ExploreCommand, Placement, SlideCommand, Tool};
use crate::scene::{MarkKind, View};

/// The points of scrolling that double the zoom.
const SCROLL_PER_DOUBLING: f64 = 120.0;

/// Seconds that the pointer must rest before the object under it is named.
const REST: f32 = 0.25;
/// If a second finger lands within this many seconds, the first finger's stroke is undone as part of the pinch.
const PINCH_DELAY: f64 = 1.0;

/// The world's rectangle in a window, and its scale in viewport pixels per point.
#[derive(Clone, Copy)]
pub struct WorldArea {
    pub rect: Rect,
    pub scale: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum PointerUse {
    Tool,
    /// A click turns to the next slide, and nothing is drawn.
    Clicker,
    Mark(MarkKind),
}

#[derive(Default)]
pub struct Gestures {
    fingers: Fingers,
    /// Where the left button or first finger is, and whether it has strayed too far for a click.
    press: Option<(Pos2, bool)>,
    /// Whether the current drag has issued a stroke yet.
    has_stroked: bool,
    /// When the current drag began.
    pressed_at: f64,
    /// The start of the straight line being dragged out.
    line: Option<Pos2>,
    /// The pointer position last sent to the player.
    pointer: Option<DVec2>,
    /// The resting position last sent to the player.
    resting: Option<DVec2>,
}

impl Gestures {
    /// Issues the commands for this frame's gestures. Returns the viewport pixel under the pointer.
    pub fn update(
        &mut self,
        ui: &mut Ui,
        controls: &mut Controls,
        area: WorldArea,
        usage: PointerUse,
    ) -> Option<DVec2> {
        let response =
            ui.interact(area.rect, ui.scope_id().with("world"), Sense::DRAG | Sense::CLICK);
        let pixels = |points: Vec2| DVec2::new(points.x.into(), points.y.into()) * area.scale;
        let pixel = |at: Pos2| pixels(at - area.rect.min);
        let (player, commands) = (controls.player, &mut controls.commands);
        let (pinch, shift) = ui.input(|it| (self.fingers.update(it), it.modifiers.shift));
        let moves_sun = ui.input(|it| it.modifiers.command) && player.look().view != View::Flat;
        let has_tool = usage == PointerUse::Tool;
        let is_moving = usage == PointerUse::Clicker
            || has_tool && (*player.tool() == Tool::Move || player.look().view == View::Stack);
        let has_ghost = has_tool && matches!(player.tool(), Tool::Place(_));
        let moves = is_moving || has_ghost || *player.tool() == Tool::Butterfly;
        let has_pen = has_tool
            && matches!(player.tool(), Tool::Draw | Tool::Erase)
            && !player.look().view.is_voxels();
        let pointer =
            response.hover_pos().filter(|_| has_ghost || has_tool && player.editor.brush > 1);
        let pointer = pointer.map(pixel);
        if std::mem::replace(&mut self.pointer, pointer) != pointer {
            commands.push(EditCommand::Point(pointer));
        }
        let (still, is_down) =
            ui.input(|it| (it.pointer.time_since_last_movement(), it.pointer.any_down()));
        let hovering =
            response.hover_pos().filter(|_| !is_down && !has_ghost && !player.slides.is_presenting);
        if hovering.is_some() && still < REST {
            ui.ctx().request_repaint_after_secs(REST - still + 0.02);
        }
        let resting = hovering.filter(|_| still >= REST).map(pixel);
        if std::mem::replace(&mut self.resting, resting) != resting {
            commands.push(ExploreCommand::Inspect(resting));
        }
        let move_by =
            |points| if shift { CameraCommand::Pan } else { CameraCommand::Drag }(pixels(points));

        if let Some(pinch) = pinch {
            self.press = None;
            if std::mem::take(&mut self.has_stroked)
                && ui.input(|it| it.time) - self.pressed_at < PINCH_DELAY
            {
                commands.push(EditCommand::TakeBackStroke);
            }
            let (factor, about) = (pinch.factor.into(), pixel(pinch.centre));
            commands.extend((pinch.shift != Vec2::ZERO).then(|| move_by(pinch.shift)));
            commands.extend((factor != 1.0).then_some(CameraCommand::Zoom { factor, about }));
            return None;
        }
        if let Some(pointer) = response.hover_pos() {
            let (zoom, scroll) =
                ui.input(|input| (input.zoom_delta(), input.smooth_scroll_delta.y));
            let factor = f64::from(zoom) * (f64::from(scroll) / SCROLL_PER_DOUBLING).exp2();
            let about = pixel(pointer);
            commands.extend((factor != 1.0).then_some(CameraCommand::Zoom { factor, about }));
            let cell =
                player.viewing().viewer.cell_at(about).filter(|_| *player.tool() == Tool::Select);
            ui.set_cursor_icon(match cell {
                _ if is_moving => CursorIcon::Default,
                Some(cell) if player.editor.is_selected(cell, player.status()) => CursorIcon::Move,
                _ => CursorIcon::Crosshair,
            });
        }
        if response.dragged_by(PointerButton::Secondary)
            || response.dragged_by(PointerButton::Middle)
        {
            commands.push(move_by(response.drag_delta()));
        }

        // Event by event, since a quick stroke bends between one frame and the next.
        let is_on_world = |at| area.rect.contains(at) && is_uncovered(ui, at);
        // A press that closes a menu, or leaves a text field and so hides the on-screen keyboard, does nothing else.
        let is_taken =
            egui::Popup::is_any_open(ui.ctx()) || has_tool && ui.ctx().text_edit_focused();
        let mut path: Vec<DVec2> = Vec::new();
        for event in ui.input(|input| input.events.clone()) {
            match (event, self.press) {
                (
                    Event::PointerButton { pos, button: PointerButton::Primary, pressed, .. },
                    press,
                ) => {
                    commands.extend(self.stroke(std::mem::take(&mut path)));
                    self.has_stroked = false;
                    commands.extend(self.line.take().map(|from| EditCommand::Line {
                        ends: [from, pos].map(pixel),
                        is_done: true,
                    }));
                    match (press.filter(|_| !pressed), usage) {
                        (Some((at, false)), PointerUse::Tool) => {
                            commands.push(EditCommand::Click(pixel(at)))
                        }
                        (Some((_, false)), PointerUse::Clicker) => {
                            commands.push(SlideCommand::NextSlide)
                        }
                        (Some((from, _)), PointerUse::Mark(kind)) => {
                            commands.push(SlideCommand::PlaceMark(Placement {
                                kind,
                                from: pixel(from),
                                to: pixel(pos),
                            }))
                        }
                        _ => {}
                    }
                    self.press = (pressed && is_on_world(pos) && !is_taken).then_some((pos, false));
                    self.pressed_at = ui.input(|it| it.time);
                }

                (Event::PointerMoved(_), _) if matches!(usage, PointerUse::Mark(_)) => {}
                (Event::PointerMoved(to), Some((from, strayed)))
                    if strayed || from.distance(to) > click_slop(ui) =>
                {
                    if has_pen && shift && !strayed {
                        self.line = Some(from);
                    }
                    if let Some(from) = self.line {
                        commands.push(EditCommand::Line {
                            ends: [from, to].map(pixel),
                            is_done: false,
                        });
                    } else if moves_sun {
                        commands.push(CameraCommand::MoveSun(pixels(to - from)));
                    } else if moves || shift {
                        commands.push(move_by(to - from));
                    } else {
                        path.extend(path.is_empty().then(|| pixel(from)));
                        path.push(pixel(to));
                    }
                    self.press = Some((to, true));
                }
                _ => {}
            }
        }
        commands.extend(self.stroke(path));
        self.press.take_if(|_| !ui.input(|input| input.pointer.primary_down()));
        if self.line.take_if(|_| self.press.is_none()).is_some() {
            commands.push(EditCommand::DropLine);
        }
        match (usage, self.press.zip(ui.ctx().pointer_latest_pos())) {
            (PointerUse::Mark(kind), Some(((from, _), to))) => {
                sketch(ui, controls, kind, [from, to])
            }
            (PointerUse::Clicker, _) if response.secondary_clicked() => {
                commands.push(SlideCommand::PreviousSlide)
            }
            _ => {}
        }
        response.hover_pos().map(pixel)
    }

    fn stroke(&mut self, path: Vec<DVec2>) -> Option<EditCommand> {
        (!path.is_empty()).then(|| EditCommand::Stroke {
            path,
            begins: !std::mem::replace(&mut self.has_stroked, true),
        })
    }
}

/// Previews a mark that is being dragged out.
fn sketch(ui: &Ui, controls: &Controls, kind: MarkKind, [from, to]: [Pos2; 2]) {
    let painter = ui.ctx().layer_painter(LayerId::new(Order::Foreground, Id::unique("sketch")));
    let stroke = (2.0, controls.theme.text);
    match kind {
        MarkKind::Label | MarkKind::Arrow => painter.line_segment([from, to], stroke),
        MarkKind::Box | MarkKind::Spotlight => {
            painter.rect_stroke(Rect::from_two_pos(from, to), 0, stroke, egui::StrokeKind::Middle)
        }
    };
}

/// Whether no card lies over the world at this point.
pub fn is_uncovered(ui: &Ui, at: Pos2) -> bool {
    ui.ctx().layer_id_at(at).is_none_or(|layer| layer == ui.layer_id())
}

/// How far, in points, a press may wander and still be a click. Fingers shake more than mice.
pub fn click_slop(ui: &Ui) -> f32 {
    if ui.input(egui::InputState::any_touches) { 8.0 } else { 3.0 }
}
