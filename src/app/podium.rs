//! What presenting asks of the desktop: a whole monitor, which stays awake.

use std::sync::mpsc;

use winit::event_loop::ActiveEventLoop;
use winit::monitor::MonitorHandle;
use winit::window::{Fullscreen, Window};

/// While it exists, the window is presenting.
pub struct Podium {
    before: Option<Fullscreen>,
    /// The screen may sleep again once this is dropped.
    _awake: mpsc::Sender<()>,
}

/// On Wayland a window's own list has each monitor twice, and keeps one that has been unplugged.
pub fn monitor_names(event_loop: &ActiveEventLoop) -> Vec<String> {
    let name = |monitor: MonitorHandle| {
        let size = monitor.size();
        format!("{} ({}×{})", monitor.name().unwrap_or("Monitor".into()), size.width, size.height)
    };
    event_loop.available_monitors().map(name).collect()
}

/// The place among `names` of a monitor's number or part of its name.
pub fn find_monitor(names: &[String], wanted: &str) -> Result<usize, String> {
    let found = match wanted.parse::<usize>() {
        Ok(number) => number.checked_sub(1).filter(|&place| place < names.len()),
        Err(_) => {
            names.iter().position(|name| name.to_lowercase().contains(&wanted.to_lowercase()))
        }
    };
    let listed = (1..).zip(names).map(|(number, name)| format!("{number} is {name}"));
    found.ok_or_else(|| {
        format!("there is no monitor {wanted}: {}", Vec::from_iter(listed).join(", "))
    })
}

impl Podium {
    /// With no monitor chosen, it takes the one that the window is on.
    pub fn mount(window: &Window, monitor: Option<MonitorHandle>, tell: fn(&str)) -> Self {
        let before = window.fullscreen();
        window.set_fullscreen(Some(Fullscreen::Borderless(monitor)));

        // Asking may take a while, and on Windows holds only for as long as the thread that asked.
        let (awake, ended) = mpsc::channel();
        std::thread::spawn(move || {
            match keepawake::Builder::default()
                .display(true)
                .reason("Presenting")
                .app_name("Vida")
                .app_reverse_domain("vida")
                .create()
            {
                Ok(_held) => _ = ended.recv(),
                Err(error) => tell(&format!("the screen cannot be kept awake: {error}")),
            }
        });
        Self { before, _awake: awake }
    }

    pub fn leave(self, window: &Window) {
        window.set_fullscreen(self.before);
    }
}
