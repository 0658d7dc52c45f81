//! Hands winit's events to the window, and decides what its failures lead to.

use std::time::Instant;

use winit::application::ApplicationHandler;
use winit::error::EventLoopError;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use super::{App, AppError, Launch, screen};
use crate::world::WorldError;

/// Runs until the window is closed.
pub fn run(launch: Launch) -> Result<(), AppError> {
    let event_loop = EventLoop::new().map_err(|error| screen::explain(&error))?;
    let (proxy, mut is_closing) = (event_loop.create_proxy(), false);
    // Ctrl+C or a logout lets the window save first. A second signal does not wait.
    _ = ctrlc::set_handler(move || {
        if std::mem::replace(&mut is_closing, true) {
            std::process::exit(130);
        }
        _ = proxy.send_event(());
    });
    let mut handler = Handler { launch: Some(launch), app: None, outcome: Ok(()) };
    match event_loop.run_app(&mut handler) {
        Ok(()) => handler.outcome,
        Err(EventLoopError::ExitFailure(_)) => Err(AppError::DisplayLost),
        Err(error) => Err(AppError::Window(error.to_string())),
    }
}

/// winit lets a window be made only from inside its loop.
struct Handler {
    launch: Option<Launch>,
    app: Option<App>,
    outcome: Result<(), AppError>,
}

impl Handler {
    /// A window that is open outlives any failure of its GPU.
    fn deal_with(&mut self, result: Result<(), AppError>, event_loop: &ActiveEventLoop) {
        match (result, &mut self.app) {
            (Ok(()), _) => {}
            (Err(AppError::World(WorldError::Gpu(failure))), Some(app)) => {
                app.suffer(failure, Instant::now());
                event_loop.set_control_flow(ControlFlow::Poll);
            }
            (failure, _) => {
                self.outcome = failure;
                event_loop.exit();
            }
        }
    }
}

impl ApplicationHandler for Handler {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(launch) = self.launch.take() {
            let opened = App::open(event_loop, launch).map(|app| self.app = Some(app));
            self.deal_with(opened, event_loop);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let result = self.app.as_mut().map_or(Ok(()), |app| app.handle(event_loop, &event));
        self.deal_with(result, event_loop);
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, (): ()) {
        self.deal_with(Err(AppError::Interrupted), event_loop);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(app) = &mut self.app else { return };
        let wake = app.take_turn(Instant::now());
        let flow = wake.map(|wake| wake.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
        self.deal_with(flow.map(|flow| event_loop.set_control_flow(flow)), event_loop);
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(app) = self.app.take() {
            app.close(self.outcome.is_err());
        }
    }
}
