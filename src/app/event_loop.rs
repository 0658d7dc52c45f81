//! Passes winit's events to the `App`, and handles its errors.

use web_time::Instant;
use winit::application::ApplicationHandler;
use winit::error::EventLoopError;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use super::screen::{self, Connection, Screen};
use super::{App, AppError, AppStage, Launch};
use crate::gpu::GpuError;
use crate::platform::{self, Task};
use crate::words::{Language, ToMessage};
use crate::world::WorldError;

/// A message from another thread. Other threads must not call the window directly: on macOS that
/// blocks on the window's thread, which can deadlock.
enum Signal {
    /// A task has ended, or the GPU has finished some work.
    Wake,
    Interrupt,
}

/// Runs until the window is closed. In a browser it returns at once, and the event loop keeps running.
pub fn run(launch: Launch) -> Result<(), AppError> {
    let event_loop =
        EventLoop::with_user_event().build().map_err(|error| screen::explain(&error))?;
    let (proxy, mut is_closing) = (event_loop.create_proxy(), false);
    // Ctrl+C or a logout lets the window save first. A second signal does not wait.
    platform::on_interrupt(move || {
        if std::mem::replace(&mut is_closing, true) {
            std::process::exit(130);
        }
        _ = proxy.send_event(Signal::Interrupt);
    });
    let proxy = event_loop.create_proxy();
    let waker = Task::<()>::spawn(async move |_| {
        loop {
            let woken = platform::listen();
            _ = proxy.send_event(Signal::Wake);
            woken.await;
        }
    });
    let handler = Handler {
        language: launch.language,
        launch: Some(launch),
        connecting: None,
        app: None,
        outcome: Ok(()),
        _waker: waker,
    };
    match platform::run_app(event_loop, handler) {
        Ok(ended) => ended.map_or(Ok(()), |handler| handler.outcome),
        Err(EventLoopError::ExitFailure(_)) => Err(AppError::DisplayLost),
        Err(error) => Err(AppError::Window(error.to_string())),
    }
}

/// Holds the `App` once it exists: winit creates windows only inside its loop, and the GPU opens after that.
struct Handler {
    launch: Option<Launch>,
    connecting: Option<Task<Result<Connection, AppError>>>,
    app: Option<App>,
    outcome: Result<(), AppError>,
    language: Language,
    _waker: Task<()>,
}

impl Handler {
    /// Recovers from GPU failures once the window is open. Other errors end the program, unless there is a fallback.
    fn handle_result(&mut self, result: Result<(), AppError>, event_loop: &ActiveEventLoop) {
        match (result, &mut self.app) {
            (Ok(()), Some(app)) if app.stage == AppStage::Quitting => event_loop.exit(),
            (Ok(()), _) => {}
            (Err(AppError::World(WorldError::Gpu(failure))), Some(app)) => {
                app.begin_recovery(failure, Instant::now());
                event_loop.set_control_flow(ControlFlow::Poll);
            }
            (Err(AppError::World(error)), Some(app)) if app.has_fallback => {
                app.fall_back(error);
                event_loop.set_control_flow(ControlFlow::Poll);
            }
            (Err(failure), _) => {
                let lacks_gpu =
                    matches!(failure, AppError::World(WorldError::Gpu(GpuError::NoAdapter)));
                platform::show_failure(&failure.message().sentence(self.language), lacks_gpu);
                self.outcome = Err(failure);
                event_loop.exit();
            }
        }
    }

    fn take_turn(&mut self, event_loop: &ActiveEventLoop) -> Result<(), AppError> {
        if let Some(connection) = Task::take_ended(&mut self.connecting)
            && let Some(launch) = self.launch.take()
        {
            self.app = Some(App::open(event_loop, Screen::new(connection?), launch)?);
        }
        let next =
            self.app.as_mut().map_or(Ok(None), |app| app.take_turn(event_loop, Instant::now()))?;
        event_loop.set_control_flow(next.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
        Ok(())
    }
}

impl ApplicationHandler<Signal> for Handler {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(launch) = self.launch.as_ref().filter(|_| self.connecting.is_none()) {
            let opened =
                screen::open(event_loop, launch.gpu.clone()).map(|it| self.connecting = Some(it));
            self.handle_result(opened, event_loop);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        let result = self.app.as_mut().map_or(Ok(()), |app| app.handle(event_loop, id, &event));
        self.handle_result(result, event_loop);
    }

    /// `Signal::Wake` needs no handling, since `about_to_wait` follows every event.
    fn user_event(&mut self, event_loop: &ActiveEventLoop, signal: Signal) {
        if matches!(signal, Signal::Interrupt) {
            self.handle_result(Err(AppError::Interrupted), event_loop);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let result = self.take_turn(event_loop);
        self.handle_result(result, event_loop);
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.connecting = None;
        let closing = self.app.take().map(|app| app.close(self.outcome.is_err()));
        platform::before_exit(async {
            if let Some(closing) = closing {
                closing.await;
            }
        });
    }
}
