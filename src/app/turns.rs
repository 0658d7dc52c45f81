//! The window's turns: it hears an event, updates the player or draws a frame, and never waits.

use std::time::{Duration, Instant};

use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;

use super::title::title;
use super::{App, AppError, POLL, podium, tuning};
use crate::player::Command;

/// Not every platform says when a window is minimised, so it is asked this often.
const VISIBILITY_POLL: Duration = Duration::from_millis(250);

impl App {
    pub(super) fn handle(
        &mut self,
        event_loop: &ActiveEventLoop,
        event: &WindowEvent,
    ) -> Result<(), AppError> {
        match event {
            WindowEvent::CloseRequested => {
                // A save or an export may have been chosen since the last frame.
                for command in self.take_in_news().into_iter().chain([Command::Quit]) {
                    self.obey(command, event_loop);
                }
            }
            WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested if self.recovery.is_pending() => {}
            WindowEvent::RedrawRequested => return self.draw(event_loop),
            WindowEvent::DroppedFile(path) => self.files.load(path.clone()),
            WindowEvent::Occluded(is_occluded) => {
                self.is_occluded = *is_occluded;
                self.visibility_asked = None;
            }
            WindowEvent::Focused(_) | WindowEvent::Resized(_) => {
                self.visibility_asked = None;
                // A projector may have been plugged in.
                self.interface.desk.monitors = podium::monitor_names(event_loop);
            }
            _ => {}
        }
        if self.screen.hear(event) {
            self.repaint = Some(Instant::now());
        }
        Ok(())
    }

    /// Asks for a frame or updates the player, and answers when to do so again.
    pub(super) fn take_turn(&mut self, now: Instant) -> Result<Option<Instant>, AppError> {
        if let Some(Err(problem)) =
            self.settings_due.take_if(|due| *due <= now).map(|_| self.settings.save())
        {
            self.notify(problem);
        }
        if let Some(due) = self.recover(now) {
            return Ok(Some(due));
        }
        for notice in self.autosave.keep_up(&self.player, now) {
            self.notify(notice);
        }
        let deck_due = self.watch_deck(now);
        if self.visibility_asked.is_none_or(|asked| now >= asked + VISIBILITY_POLL) {
            self.is_hidden = self.is_occluded || self.screen.is_minimised();
            self.visibility_asked = Some(now);
            self.player.set_hidden(self.is_hidden);
        }
        if self.is_hidden {
            return Ok(Some(now + VISIBILITY_POLL));
        }
        if !self.player.poll()? {
            return Ok(Some(now + POLL));
        }
        let wants_frame =
            |app: &Self| app.player.wants_frame() || app.repaint.is_some_and(|at| at <= now);
        if !(self.is_frames_turn && wants_frame(self)) {
            self.player.update(now)?;
            self.is_frames_turn = true;
            if !self.player.poll()? {
                return Ok(Some(now + POLL));
            }
        }
        if wants_frame(self) {
            self.screen.window.request_redraw();
            return Ok(Some(now + VISIBILITY_POLL));
        }
        let wake = [
            self.player.next_update(now),
            self.repaint,
            self.settings_due,
            deck_due,
            self.autosave.next_turn(now),
        ]
        .into_iter()
        .flatten()
        .min();
        Ok(wake.map(|wake| wake.max(now + POLL)))
    }

    fn draw(&mut self, event_loop: &ActiveEventLoop) -> Result<(), AppError> {
        let Some(frame) = self.screen.next_frame()? else {
            // Try again soon, and stand still meanwhile.
            self.is_hidden = true;
            self.visibility_asked = Some(Instant::now());
            self.repaint = self.visibility_asked;
            return Ok(());
        };
        let mut commands = self.take_in_news();
        let overlay =
            self.screen.lay_out(|ui| commands.extend(self.interface.show(ui, &self.player)));
        let now = Instant::now();
        self.repaint =
            if commands.is_empty() { now.checked_add(overlay.repaint_after) } else { Some(now) };
        for command in commands {
            self.obey(command, event_loop);
        }

        self.keep_up_with_talk(event_loop);
        let scale = overlay.pixels_per_point.into();
        let is_presenting = self.player.talk().is_presenting;
        let viewport = self.interface.viewport(self.screen.size(), scale, is_presenting);
        self.player.set_viewport(viewport);
        let target = frame.texture.create_view(&wgpu::TextureViewDescriptor {
            format: Some(self.screen.format()),
            ..Default::default()
        });
        self.player.draw(now, &target, |work| self.screen.painter.paint(work, &target, overlay));
        self.screen.present(frame);
        self.screen.set_title(title(&self.player));
        self.is_frames_turn = false;
        self.autosave.stir(now);
        self.tune();
        Ok(())
    }

    /// Calibrates once, in the background, when the world is on screen and nobody is giving a talk.
    fn tune(&mut self) {
        if !self.is_tuned && !self.player.is_working() && !self.player.talk().is_presenting {
            let gpu = self.screen.gpu.clone();
            self.calibration.start(move |monitor| tuning::calibrate(&gpu, monitor).map(drop));
            self.is_tuned = true;
        }
        if let Some(Err(halt)) = self.calibration.take() {
            self.notify(format!("cannot calibrate: {halt}"));
        }
    }
}
