//! Runs the egui passes of one window, both for frames and between them.
//!
//! A key or a click is handled at once, in passes that draw nothing. So the next key reaches whatever the first opened,
//! however slow the frames are, and requests to a browser are made within the user's gesture.

use egui::{Context, Event, FullOutput, PlatformOutput, RawInput, TexturesDelta, Ui};

use crate::overlay::Layer;

/// The most seconds that a frame adds to egui's clock while a finger or a button is down. Otherwise egui would take a
/// tap that spans one slow frame for a long press.
const LONGEST_FRAME: f64 = 0.1;

#[derive(Default)]
pub struct Passes {
    /// Texture changes made by the passes since the last frame.
    unpainted: TexturesDelta,
    /// The real time of the last pass, in seconds.
    last_time: f64,
    /// The total seconds left out of egui's clock.
    left_out: f64,
}

/// Whether any of the events must be handled without waiting for a frame.
pub fn has_urgent(events: &[Event]) -> bool {
    events.iter().any(|event| match event {
        Event::Key { pressed, .. } => *pressed,
        Event::PointerButton { pressed, .. } => !pressed,
        Event::Copy | Event::Cut | Event::Paste(_) | Event::AccessKitActionRequest(_) => true,
        _ => false,
    })
}

impl Passes {
    /// Runs a pass that will be drawn.
    pub fn frame(
        &mut self,
        context: &Context,
        input: RawInput,
        show: impl FnMut(&mut Ui),
    ) -> (Layer, PlatformOutput) {
        let mut output = self.run(context, input, show);
        output.textures_delta = std::mem::take(&mut self.unpainted);
        let platform = std::mem::take(&mut output.platform_output);
        (Layer::of(context, output), platform)
    }

    /// Runs a pass that draws nothing. Its texture changes are kept for the next frame.
    pub fn run(
        &mut self,
        context: &Context,
        mut input: RawInput,
        show: impl FnMut(&mut Ui),
    ) -> FullOutput {
        if let Some(time) = &mut input.time {
            let passed = *time - std::mem::replace(&mut self.last_time, *time);
            if context.input(|it| it.pointer.any_down()) {
                self.left_out += (passed - LONGEST_FRAME).max(0.0);
            }
            *time -= self.left_out;
        }
        let mut output = context.run_ui(input, show);
        self.unpainted.append(std::mem::take(&mut output.textures_delta));
        output
    }
}

/// egui asserts that no texture change is dropped unapplied.
impl Drop for Passes {
    fn drop(&mut self) {
        self.unpainted.clear();
    }
}

#[cfg(test)]
mod tests {
    use egui::{Modifiers, PointerButton, Sense, pos2};

    use super::*;

    #[test]
    fn a_press_is_long_only_if_it_is_seen_to_last() {
        let is_click = |times_down: &[f64], up: f64| {
            let (context, mut passes, mut is_click) =
                (Context::default(), Passes::default(), false);
            let button = |pressed| Event::PointerButton {
                pos: pos2(9.0, 9.0),
                button: PointerButton::Primary,
                pressed,
                modifiers: Modifiers::NONE,
            };
            let held = times_down.iter().map(|&time| (time, None));
            for (time, event) in [(0.0, None), (1.0, Some(button(true)))]
                .into_iter()
                .chain(held)
                .chain([(up, Some(button(false)))])
            {
                let input = RawInput {
                    time: Some(time),
                    events: Vec::from_iter(event),
                    ..RawInput::default()
                };
                passes.run(&context, input, |ui| {
                    is_click |=
                        ui.allocate_response(egui::Vec2::splat(50.0), Sense::click()).clicked()
                });
            }
            is_click
        };
        assert!(is_click(&[], 4.0) && is_click(&[3.0], 5.0));
        assert!(!is_click(&Vec::from_iter((1..20).map(|it| 1.0 + 0.05 * f64::from(it))), 2.0));
    }
}
