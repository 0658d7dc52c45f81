//! Holds what is typed for a mark that has just been placed, until its field is there to take it.

use std::time::Duration;

use egui::{Event, Key};
use web_time::Instant;

/// If the field has not come by then, the keys are dropped.
const PATIENCE: Duration = Duration::from_secs(8);

#[derive(Default)]
pub struct EarlyKeys(Option<(Instant, Vec<Event>)>);

impl EarlyKeys {
    pub fn await_field(&mut self) {
        self.0 = Some((Instant::now(), Vec::new()));
    }

    pub fn give_up(&mut self) {
        self.0 = None;
    }

    /// To be called before any key of a pass is taken for a shortcut.
    pub fn follow(&mut self, context: &egui::Context) {
        self.0.take_if(|it| {
            it.0.elapsed() > PATIENCE || context.input(|it| it.key_pressed(Key::Escape))
        });
        if let Some((_, held)) = self.0.take_if(|_| context.text_edit_focused()) {
            context.input_mut(|input| _ = input.events.splice(..0, held));
        } else if let Some((_, held)) = &mut self.0 {
            let is_typed = |event: &mut Event| {
                matches!(event, Event::Key { .. } | Event::Text(_) | Event::Paste(_))
            };
            context.input_mut(|input| held.extend(input.events.extract_if(.., is_typed)));
            context.request_repaint();
        }
    }
}
