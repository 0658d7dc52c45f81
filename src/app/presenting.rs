//! Presentation mode: moves the windows as monitors are plugged in or out, and keeps the screen awake.

use std::time::Duration;

use web_time::Instant;
use winit::event_loop::ActiveEventLoop;
use winit::monitor::MonitorHandle;
use winit::window::Fullscreen;

use super::App;
use super::monitors::{Arrangement, MonitorPreferences};
use super::presenter::Presenter;
use crate::platform::{self, Task};
use crate::player::WindowCommand;
use crate::words::message;

/// Interval between polls of the monitor list. winit has no event for plugging one in or out.
const MONITOR_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Presenting {
    preferences: MonitorPreferences,
    pub presenter: Option<Presenter>,
    talk: Option<Presentation>,
}

struct Presentation {
    /// The window's full-screen state and monitor before the talk began.
    fullscreen: Option<Fullscreen>,
    home: Option<MonitorHandle>,
    awake: Option<Task<String>>,
    /// The arrangement last applied, and the monitors at that time.
    arranged: Option<(Arrangement, Vec<MonitorHandle>)>,
    /// When to poll the monitors again.
    due: Instant,
}

impl Presenting {
    pub fn toggle_presenter(&mut self) {
        self.preferences.has_presenter = Some(self.presenter.is_none());
        self.arrange_again();
    }

    pub fn swap(&mut self) {
        self.preferences.is_swapped ^= true;
        self.arrange_again();
    }

    /// Closes the presenter's screen after a GPU failure. It reopens on the next device.
    pub fn lose_device(&mut self) {
        self.presenter = None;
        self.arrange_again();
    }

    fn arrange_again(&mut self) {
        self.talk.iter_mut().for_each(|talk| (talk.arranged, talk.due) = (None, Instant::now()));
    }

    pub fn due(&self) -> Option<Instant> {
        self.talk.as_ref().map(|talk| talk.due)
    }
}

impl App {
    pub(super) fn follow_presenting(&mut self, event_loop: &ActiveEventLoop, now: Instant) {
        let (window, presenting) = (&self.screen.window, &mut self.presenting);
        if !self.player.slides.is_presenting {
            if let Some(ended) = presenting.talk.take() {
                platform::set_fullscreen(window, ended.fullscreen);
                (presenting.presenter, presenting.preferences.has_presenter) = (None, None);
            }
        } else {
            if presenting.presenter.as_ref().is_some_and(|it| it.window.is_closed()) {
                presenting.toggle_presenter();
            }
            let talk = presenting.talk.get_or_insert_with(|| Presentation {
                fullscreen: platform::fullscreen(window),
                home: window.current_monitor(),
                awake: Some(platform::keep_awake()),
                arranged: None,
                due: now,
            });
            if let Some(cause) = Task::take_ended(&mut talk.awake) {
                (self.tell)(&format!("the screen cannot be kept awake: {cause}"));
            }
            if talk.due <= now {
                talk.due = now + MONITOR_INTERVAL;
                self.arrange(event_loop);
            }
        }
        let has_presenter = self.presenting.presenter.is_some();
        if std::mem::replace(&mut self.interface.window.has_presenter, has_presenter)
            != has_presenter
        {
            self.interface.forget_context();
            self.repaint = Some(now);
        }
    }

    fn arrange(&mut self, event_loop: &ActiveEventLoop) {
        let title = self.translate(message!("presenter-title"));
        let Presenting { preferences, presenter, talk: Some(talk) } = &mut self.presenting else {
            return;
        };
        let monitors = Vec::from_iter(event_loop.available_monitors());
        let is_mirror = |&place: &usize| {
            monitors[..place].iter().any(|it| it.position() == monitors[place].position())
        };
        let unmirrored = Vec::from_iter((0..monitors.len()).filter(|it| !is_mirror(it)));
        let home = monitors.iter().position(|it| Some(it) == talk.home.as_ref()).unwrap_or(0);
        let arrangement =
            MonitorPreferences { audience: self.interface.window.monitor, ..*preferences }
                .arrangement(&unmirrored, home);
        let arranged = Some((arrangement, monitors.clone()));
        if std::mem::replace(&mut talk.arranged, arranged.clone()) == arranged {
            return;
        }
        let monitor = |place: usize| monitors.get(place).cloned();
        let (audience, own) = match arrangement {
            Arrangement::Screens(audience, own) => {
                (Some(Fullscreen::Borderless(monitor(audience))), own.map(monitor))
            }
            Arrangement::Rehearsal => (None, Some(None)),
        };
        self.interface.window.can_swap = unmirrored.len() > 1;
        // A browser allows one privileged action per key press, so open the tab before asking for full screen.
        *presenter = own.as_ref().and_then(|_| {
            presenter.take().or_else(|| Presenter::open(event_loop, &self.screen, &title))
        });
        platform::set_fullscreen(&self.screen.window, audience);
        match (presenter, own) {
            (Some(presenter), Some(monitor)) => presenter.window.fill(monitor),
            (None, Some(_)) => {
                self.presenting.preferences.has_presenter = Some(false);
                // During a talk, notices are visible only while the panel is.
                self.execute(WindowCommand::TogglePanel);
                self.report(message!("presenter-refused"));
            }
            _ => {}
        }
    }
}
