//! Tests of the built program, from outside.

#![expect(clippy::disallowed_methods, reason = "a test waits for the program")]

#[cfg(target_os = "linux")]
mod clips;
mod command_line;
mod computer_talk;
#[cfg(target_os = "linux")]
mod desktop;
#[cfg(target_os = "linux")]
mod faults;
#[cfg(target_os = "linux")]
mod golly;
#[cfg(target_os = "linux")]
mod gpus;
mod identify;
mod jumps;
mod keeping;
mod library;
mod links;
mod mistakes;
mod released;
mod searches;
#[cfg(target_os = "linux")]
mod stand_in;
#[cfg(target_os = "linux")]
mod talks;
mod tour;
#[cfg(target_os = "linux")]
mod vulkan_stand_in;
#[cfg(target_os = "linux")]
mod window;

use std::path::PathBuf;

use assert_cmd::Command;

/// An empty folder for the program to run in.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn with_file(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        folder.write(name, contents);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    fn file_count(&self) -> usize {
        std::fs::read_dir(&self.0).unwrap().count()
    }

    /// Returns a command that runs the program with no display, and with its settings in this folder.
    fn process(&self, arguments: &str) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_vida"));
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command.env("XDG_CONFIG_HOME", self.path("config"));
        command.env("XDG_DATA_HOME", self.path("data"));
        command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
        command.env("MESA_SHADER_CACHE_DIR", env!("CARGO_TARGET_TMPDIR"));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    fn vida(&self, arguments: &str) -> Command {
        Command::from_std(self.process(arguments))
    }

    /// Runs a command that must succeed, and returns its standard output.
    fn output(&self, arguments: &str) -> String {
        let outcome = self.vida(arguments).assert().success();
        String::from_utf8_lossy(&outcome.get_output().stdout).into_owned()
    }

    /// Runs a command that must succeed, and returns its standard error.
    fn notices(&self, arguments: &str) -> String {
        let outcome = self.vida(arguments).assert().success();
        String::from_utf8_lossy(&outcome.get_output().stderr).into_owned()
    }

    /// Asserts that the command exits with the status for bad input, and names the `cause`.
    fn assert_refuses(&self, arguments: &str, cause: &str) {
        assert_fails(&mut self.vida(arguments), 2, cause);
    }

    fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.output(&format!("{arguments} --json"))).unwrap()
    }
}

fn assert_fails(command: &mut Command, status: i32, cause: &str) {
    let outcome = command.assert().code(status);
    let said = String::from_utf8_lossy(&outcome.get_output().stderr);
    assert!(said.contains(cause) && !said.contains("panicked"), "{command:?} said: {said}");
}

/// Polls `ask` until it returns a value. The time limit only ends a test that has failed.
fn eventually<T>(what: &str, mut ask: impl FnMut() -> Option<T>) -> T {
    let patiently = |_| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        ask()
    };
    (0..2400).find_map(patiently).unwrap_or_else(|| panic!("waited in vain for {what}"))
}
