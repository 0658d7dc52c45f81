//! The window's main loop. Each turn handles an event, updates the player or draws a frame, and never blocks.

use std::time::Duration;

use web_time::Instant;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::WindowId;

use super::presenter::Presenter;
use super::swap_chain::Frame;
use super::title::title;
use super::{App, AppError, monitors, self_check, tuning};
use crate::gpu::AdapterClass;
use crate::overlay::Layer;
use crate::platform::{self, Task};
use crate::player::{Next, WindowCommand};
use crate::words::message;

/// Interval between polls of whether the window is minimised. Not every system sends an event.
const VISIBILITY_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Visibility {
    is_occluded: bool,
    is_hidden: bool,
    asked: Option<Instant>,
}

impl App {
    pub(super) fn handle(
        &mut self,
        event_loop: &ActiveEventLoop,
        id: WindowId,
        event: &WindowEvent,
    ) -> Result<(), AppError> {
        if id != self.screen.window.id() {
            if self.presenting.presenter.as_mut().is_some_and(|it| it.window.take_event(id, event))
            {
                self.repaint = Some(Instant::now());
                self.answer_input();
            }
            return Ok(());
        }
        match event {
            WindowEvent::CloseRequested => {
                // An export may have been chosen since the last turn.
                self.collect_tasks();
                self.execute(WindowCommand::Quit);
            }
            WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested if self.recovery.is_pending() => {}
            WindowEvent::RedrawRequested => return self.draw(),
            WindowEvent::DroppedFile(path) => self.open_file(path.clone()),
            WindowEvent::Occluded(is_occluded) => {
                (self.visibility.is_occluded, self.visibility.asked) = (*is_occluded, None);
            }
            WindowEvent::Focused(_) | WindowEvent::Resized(_) => {
                self.visibility.asked = None;
                // A projector may have been plugged in.
                self.interface.window.monitors = monitors::names(event_loop);
            }
            _ => {}
        }
        // In a browser, keys may have arrived before this event.
        self.take_page_events();
        if self.screen.take_event(event) {
            self.repaint = Some(Instant::now());
        }
        self.answer_input();
        Ok(())
    }

    /// Handles the results of the window's finished tasks.
    pub(super) fn collect_tasks(&mut self) {
        for follow_up in self.files.take_ended() {
            follow_up(self);
            self.repaint = Some(Instant::now());
        }
        self.collect_deck_files();
        self.collect_export();
        if let Some(Some(error)) = Task::take_ended(&mut self.gpu_test) {
            self.report(error);
        }
    }

    /// Requests a frame or updates the player, and returns when the next turn is due.
    pub(super) fn take_turn(
        &mut self,
        event_loop: &ActiveEventLoop,
        now: Instant,
    ) -> Result<Option<Instant>, AppError> {
        if self.settings.due.is_some_and(|due| due <= now) {
            self.save_settings();
        }
        self.continue_recovery(now);
        if self.recovery.is_pending() {
            return Ok(self.recovery.due);
        }
        self.take_page_events();
        self.collect_tasks();
        self.release_input(now);
        self.follow_presenting(event_loop, now);
        let (setting, previews) =
            (self.interface.setting(&self.player.slides), &mut self.interface.window.previews);
        // Thumbnails wait while the player is busy, since the audience may be waiting for a slide.
        let has_preview = !self.player.is_working()
            && previews.keep_up(&self.screen.gpu, &self.player.slides, &setting);
        let presenter = self.presenting.presenter.as_mut();
        if has_preview || presenter.is_some_and(|it| !it.window.pending_input().is_empty()) {
            self.repaint = Some(now);
        }
        let has_presenter = self.presenting.presenter.is_some();
        for notice in self.autosave.update(&self.player, now) {
            self.notify(notice);
        }
        let visibility = &mut self.visibility;
        if visibility.asked.is_none_or(|asked| now >= asked + VISIBILITY_INTERVAL) {
            visibility.is_hidden = visibility.is_occluded || self.screen.is_minimised();
            visibility.asked = Some(now);
            self.player.set_hidden(visibility.is_hidden && !has_presenter);
        }
        let is_hidden = visibility.is_hidden;
        if is_hidden && !has_presenter {
            return Ok(Some(now + VISIBILITY_INTERVAL));
        }
        // If a frame is due and cannot be drawn yet, the player says when to try again.
        let repaint = self.repaint.filter(|&at| at > now);
        let Next::Wait(next) = self.player.take_turn(now, repaint != self.repaint)? else {
            // A hidden window gets no redraw events, but the presenter's window still needs frames.
            if is_hidden {
                return self.draw().map(|()| Some(now));
            }
            self.screen.window.request_redraw();
            return Ok(Some(now + VISIBILITY_INTERVAL));
        };
        let timers =
            [self.settings.due, self.type_ahead.due, self.autosave.due(), self.presenting.due()];
        Ok([next, repaint].into_iter().chain(timers).flatten().min())
    }

    fn draw(&mut self) -> Result<(), AppError> {
        let (began, has_presenter) = (Instant::now(), self.presenting.presenter.is_some());
        let frame = if has_presenter && self.visibility.is_hidden {
            None
        } else {
            self.screen.next_frame()?
        };
        if frame.is_none() && !has_presenter {
            // Try again soon, and pause the world meanwhile.
            self.visibility.is_hidden = true;
            self.visibility.asked = Some(Instant::now());
            self.repaint = self.visibility.asked;
            return Ok(());
        }
        self.take_page_events();
        self.pass_on_events();
        self.interface.window.device = platform::device();
        self.interface.window.previews.forget_requests();
        self.player.animate(Instant::now());
        let (mut commands, interface) = (Vec::new(), &mut self.interface);
        if let Some(presenter) = &mut self.presenting.presenter {
            presenter.lay_out(&self.screen, |ui, live| {
                commands.extend(interface.show_presenter(ui, &self.player, live))
            })?;
        }
        let overlay = self.screen.lay_out(|ui| commands.extend(interface.show(ui, &self.player)));
        let now = Instant::now();
        let is_waiting = self.player.replay().is_some() || self.interface.window.export.is_some();
        let delay = match overlay.repaint_after {
            _ if !commands.is_empty() => Duration::ZERO,
            delay if is_waiting && !delay.is_zero() => {
                delay.max(self.player.playback().schedule.rest_after_frame())
            }
            delay => delay,
        };
        let presenter_repaint = self.presenting.presenter.as_ref().and_then(|it| it.repaint);
        self.repaint = now.checked_add(delay).into_iter().chain(presenter_repaint).min();
        commands.into_iter().for_each(|command| self.execute(command));

        let scale = overlay.pixels_per_point.into();
        let viewport =
            self.interface.viewport(self.screen.size(), scale, self.player.slides.is_presenting);
        self.player.set_viewport(viewport);
        self.paint(frame, overlay);
        self.player.note_frame([began, Instant::now()]);
        self.screen.set_title(title(&self.player));
        if platform::HOST.has_status_line {
            self.show_status();
        }
        self.autosave.schedule(now);
        if !self.player.is_working() {
            self.prepare_ahead();
        }
        Ok(())
    }

    fn paint(&mut self, frame: Option<Frame>, overlay: Layer) {
        let presenter = &mut self.presenting.presenter;
        let live = presenter.as_ref().and_then(Presenter::live_target);
        let Some(target) = live.or(frame.as_ref().map(|it| it.target.clone())) else { return };
        self.player.draw(&target, |work| {
            self.screen.painter.paint(work, &target, overlay);
            presenter.iter_mut().for_each(|it| it.paint(work, frame.as_ref()));
        });
        frame.into_iter().for_each(|frame| self.screen.present(frame));
        presenter.iter_mut().for_each(|it| it.present());
    }

    /// Starts work that can wait until the first world is on screen. Calibration also waits for a talk to end.
    fn prepare_ahead(&mut self) {
        // A browser compiles shaders on the GPU's queue, which would stall the world. So only check the GPU.
        if platform::HOST.has_remote_gpu {
            if std::mem::take(&mut self.needs_gpu_test) {
                let gpu = self.screen.gpu.clone();
                self.gpu_test =
                    Some(Task::spawn(async move |_| self_check::check_once(&gpu).await));
            }
            return;
        }
        self.player.compile_ahead();
        // On a software adapter, each candidate config would freeze the picture for a second.
        let is_unnoticed = self.screen.gpu.capacity.class != AdapterClass::Software;
        if is_unnoticed
            && !self.player.slides.is_presenting
            && std::mem::take(&mut self.needs_gpu_test)
        {
            let gpu = self.screen.gpu.clone();
            self.gpu_test = Some(Task::spawn(async move |_| {
                tuning::calibrate(&gpu).await.err().map(|error| message!("cannot-calibrate", error))
            }));
        }
    }
}
