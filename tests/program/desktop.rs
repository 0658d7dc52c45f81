//! A private X server with the real window on it, driven by xdotool.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use crate::{Folder, eventually};

/// A child process that is killed when dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Desktop {
    program: Running,
    _server: Running,
    display: String,
    pub window: String,
}

impl Desktop {
    pub fn open(folder: &Folder, arguments: &str) -> Self {
        Self::of(folder.process(arguments))
    }

    pub fn of(mut program: Command) -> Self {
        let mut server = Command::new("Xvfb");
        server.args("-displayfd 1 -nolisten tcp -noreset -screen 0 1600x1000x24".split(' '));
        let server = server.stdout(Stdio::piped()).spawn();
        let mut server = Running(server.expect("Xvfb is needed: scripts/setup installs it"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap();
        let display = format!(":{}", number.unwrap());
        program.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", "1");
        let program = Running(program.spawn().unwrap());

        let mut desktop = Self { program, _server: server, display, window: String::new() };
        desktop.window = eventually("the window", || {
            Some(desktop.xdotool("search --onlyvisible --name Vida")).filter(|id| !id.is_empty())
        });
        desktop.xdotool(&format!("windowfocus --sync {}", desktop.window));
        desktop
    }

    pub fn xdotool(&self, arguments: &str) -> String {
        let mut command = Command::new("xdotool");
        let output = command.args(arguments.split(' ')).env("DISPLAY", &self.display).output();
        let output = output.expect("xdotool is needed: scripts/setup installs it");
        String::from_utf8_lossy(&output.stdout).trim().into()
    }

    /// Runs an xdotool `action`, and waits for a window title that `expected` accepts.
    pub fn act(&self, action: &str, expected: impl Fn(&str) -> bool) -> String {
        let title = || self.xdotool(&format!("getwindowname {}", self.window));
        // `version` does nothing, for a test that only waits.
        assert!(action == "version" || !expected(&title()), "already so before {action}");
        self.xdotool(action);
        eventually(action, || Some(title()).filter(|title| expected(title)))
    }

    pub fn expect(&self, action: &str, in_title: &str) -> String {
        self.act(action, |title| title.contains(in_title))
    }

    pub fn wait_for(&self, in_title: &str) -> String {
        self.expect("version", in_title)
    }

    /// Runs an xdotool `action`, and waits for the program's exit status.
    pub fn end(&mut self, action: &str) -> Option<i32> {
        self.xdotool(action);
        eventually("the end", || self.program.0.try_wait().unwrap()).code()
    }

    pub fn interrupt(&mut self) -> Option<i32> {
        Command::new("sh")
            .args(["-c", &format!("kill -INT {}", self.program.0.id())])
            .status()
            .unwrap();
        self.end("version")
    }
}
