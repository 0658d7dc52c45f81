//! A keyboard cursor that replaces the pointer for moving the view and drawing.

use egui::{Event, Key, Modifiers, Pos2, Stroke, Ui, Vec2};
use glam::{DVec2, IVec2};

use super::Controls;
use super::keys::with_modifiers;
use crate::player::{CameraCommand, EditCommand, ExploreCommand, Tool};
use crate::view::Viewport;
use crate::words::{Message, ToMessage, message};

/// How far a key moves the view, and the minimum distance it moves the cursor, in points.
const VIEW_STEP: f32 = 48.0;
const LEAST_STEP: f32 = 6.0;
const RADIUS: f32 = 9.0;

#[derive(Default)]
pub struct KeyboardCursor {
    /// The position. `None` until a key moves the cursor, and again once the pointer moves.
    pub at: Option<Pos2>,
    is_dragging: bool,
}

/// Returns each key and its effect, for the help card.
pub fn keys() -> [(Message, Message); 6] {
    let arrows = |modifiers| with_modifiers(modifiers, message!("key-arrows"));
    [
        (arrows(Modifiers::NONE), message!("keys-nudge")),
        (arrows(Modifiers::SHIFT), message!("keys-move-view")),
        (arrows(Modifiers::COMMAND), message!("keys-move-cursor")),
        (arrows(Modifiers::COMMAND | Modifiers::SHIFT), message!("gesture-drag-effect")),
        (message!("key-enter"), message!("keys-click")),
        (Key::Tab.name().message(), message!("keys-next-control")),
    ]
}

fn direction_of(key: Key) -> Option<Vec2> {
    match key {
        Key::ArrowLeft => Some(Vec2::LEFT),
        Key::ArrowRight => Some(Vec2::RIGHT),
        Key::ArrowUp => Some(Vec2::UP),
        Key::ArrowDown => Some(Vec2::DOWN),
        _ => None,
    }
}

impl KeyboardCursor {
    /// Handles the cursor's keys, removes them from this frame's input, and draws the cursor.
    pub fn update(&mut self, ui: &Ui, controls: &mut Controls, viewport: &Viewport) {
        let scale = viewport.pixels_per_point;
        let pixels = |points: Vec2| DVec2::new(points.x.into(), points.y.into()) * scale;
        let centre = Pos2::from((viewport.centre / scale).as_vec2().to_array());
        let cell = controls.player.viewing().viewer.cameras.sheet.cell_points(viewport);
        let cell = (cell * viewport.grain / scale) as f32;
        let step = if controls.player.look().view.is_voxels() {
            2.0 * LEAST_STEP
        } else {
            cell.max(LEAST_STEP)
        };
        let (screen, focused) = (ui.ctx().content_rect(), ui.memory(|memory| memory.focused()));
        let is_typing = ui.ctx().text_edit_focused();
        let player = controls.player;
        let has_selection = player.editor.selection(player.look().view).is_some()
            && !matches!(player.tool(), Tool::Place(_));
        let nudges = has_selection && focused.is_none() && !egui::Popup::is_any_open(ui.ctx());
        let (before, commands) = (self.at, &mut controls.commands);
        ui.input_mut(|input| {
            input.events.retain(|event| {
                let &Event::Key { key, pressed: true, modifiers, .. } = event else {
                    self.at.take_if(|_| matches!(event, Event::PointerMoved(_)));
                    return true;
                };
                let from = self.at.unwrap_or(centre);
                match (direction_of(key), self.at) {
                    _ if is_typing => return true,
                    (Some(way), _) if modifiers.command => {
                        let to = *self.at.insert(screen.clamp(from + step * way));
                        let begins = !std::mem::replace(&mut self.is_dragging, modifiers.shift);
                        let path = vec![pixels(from.to_vec2()), pixels(to.to_vec2())];
                        commands.extend(
                            modifiers.shift.then_some(EditCommand::Stroke { path, begins }),
                        );
                    }
                    (Some(way), _) if modifiers.shift => {
                        commands.push(CameraCommand::Drag(pixels(-VIEW_STEP * way)));
                    }
                    (Some(way), _) if nudges => {
                        commands.push(EditCommand::Nudge(IVec2::new(way.x as i32, way.y as i32)))
                    }
                    (_, Some(at)) if key == Key::Enter && focused.is_none() => {
                        commands.push(EditCommand::Click(pixels(at.to_vec2())));
                    }
                    _ => {
                        self.at.take_if(|_| key == Key::Escape);
                        return true;
                    }
                }
                false
            });
        });
        if self.at != before {
            let at = self.at.map(|at| pixels(at.to_vec2()));
            commands.push(EditCommand::Point(at));
            commands.push(ExploreCommand::Inspect(at));
            // Enter should now click at the cursor, not press the focused control.
            if let Some(id) = focused.filter(|_| at.is_some()) {
                ui.memory_mut(|memory| memory.surrender_focus(id));
            }
        }
        if let Some(at) = self.at {
            for pen in
                [Stroke::new(4.0, controls.theme.card), Stroke::new(1.5, controls.theme.text)]
            {
                ui.painter().circle_stroke(at, RADIUS, pen);
                for way in [Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT, Vec2::UP] {
                    ui.painter().line_segment([at + RADIUS * way, at + 1.7 * RADIUS * way], pen);
                }
            }
        }
    }
}
