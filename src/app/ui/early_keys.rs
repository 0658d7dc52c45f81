//! Buffers the keys typed just after a mark is placed, until the mark's text field appears.

use std::time::Duration;

use egui::{Event, Key};
use web_time::Instant;

/// The keys are dropped if the field has not appeared within this time.
const TIMEOUT: Duration = Duration::from_secs(8);

#[derive(Default)]
pub struct EarlyKeys(Option<(Instant, Vec<Event>)>);

impl EarlyKeys {
    pub fn await_field(&mut self) {
        self.0 = Some((Instant::now(), Vec::new()));
    }

    pub fn give_up(&mut self) {
        self.0 = None;
    }

    /// Buffers or releases the keys. Call in each pass before shortcuts are handled.
    pub fn update(&mut self, context: &egui::Context) {
        self.0.take_if(|it| {
            it.0.elapsed() > TIMEOUT || context.input(|it| it.key_pressed(Key::Escape))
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
