//! Receives input that bypasses winit, and handles keys and clicks between frames: see `passes.rs`.

use web_time::Instant;

use super::{App, Visit};
use crate::platform::{self, PageEvent};
use crate::player::Command;
use crate::words::message;

/// The first egui pass emits a command, the second shows what it opened, and in the third that field has focus.
const MOST_PASSES: usize = 3;

impl App {
    pub(super) fn take_page_events(&mut self) {
        let requests = self.screen.reader.iter_mut().flat_map(|it| it.take_input());
        for event in
            Vec::from_iter(requests.map(PageEvent::Input).chain(platform::take_page_events()))
        {
            // A text event follows its key event, and belongs to the same pass.
            if !matches!(event, PageEvent::Input(egui::Event::Text(_))) {
                self.answer_input();
            }
            match event {
                PageEvent::Input(event) => self.screen.pending_input().push(event),
                PageEvent::Unstored => self.report(message!("unstored")),
                PageEvent::File(path) => self.open_file(path),
                PageEvent::Address(address, visit) => {
                    self.follow_address(address, Visit::from_json(&visit))
                }
                PageEvent::Back => {
                    self.interface.back_command().into_iter().for_each(|it| self.execute(it))
                }
            }
            self.repaint = Some(Instant::now());
        }
        self.answer_input();
    }

    /// Handles any pending key or click, in either window.
    pub(super) fn answer_input(&mut self) {
        if self.recovery.is_pending() {
            return;
        }
        self.type_ahead.meter(self.screen.pending_input());
        while self.screen.has_urgent_input() {
            self.run_own_passes();
            self.type_ahead.meter(self.screen.pending_input());
        }
        if self.presenting.presenter.as_mut().is_some_and(|it| it.has_urgent_input()) {
            self.run_passes(|Self { presenting, interface, player, .. }, commands| {
                if let Some(presenter) = &mut presenting.presenter {
                    presenter.run_undrawn(|ui, live| {
                        commands.extend(interface.show_presenter(ui, player, live))
                    })
                }
            });
        }
    }

    /// Once the awaited read has ended, shows its result and handles the input that came meanwhile.
    pub(super) fn release_input(&mut self, now: Instant) {
        if self.type_ahead.end_wait(self.files.is_reading(), now) {
            self.run_own_passes();
            self.answer_input();
        }
    }

    fn run_own_passes(&mut self) {
        self.run_passes(|Self { screen, interface, player, .. }, commands| {
            screen.run_undrawn(|ui| commands.extend(interface.show(ui, player)))
        });
    }

    fn run_passes(&mut self, pass: impl Fn(&mut Self, &mut Vec<Command>)) {
        for _ in 0..MOST_PASSES {
            let mut commands = Vec::new();
            pass(self, &mut commands);
            commands.into_iter().for_each(|command| self.execute(command));
        }
        self.repaint = Some(Instant::now());
    }
}
