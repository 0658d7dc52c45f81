//! The command line: turns arguments into a scene, and prints results to the terminal.

#![expect(clippy::disallowed_methods, reason = "a command has nothing else to do while it waits")]

mod arguments;
mod bench;
mod check;
mod examples;
mod failure;
mod headless;
mod hunt;
mod identify;
mod jump;
mod link;
mod list;
mod progress;
mod render;
mod run;
mod source;
mod summary;
mod sweep;
mod window;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use arguments::{Action, Arguments};
use failure::Failure;

use crate::platform;

/// Runs the `vida` program on the process's arguments.
pub fn main() -> ExitCode {
    env_logger::init_from_env(env_logger::Env::new().default_filter_or("off"));
    platform::log_shielded_panics();
    let arguments = Arguments::parse();
    let outcome = match arguments.command {
        None => window::open(&arguments),
        Some(Action::Present(arguments)) => window::present(&arguments),
        Some(Action::Run(arguments)) => run::run(&arguments),
        Some(Action::Identify(arguments)) => identify::identify(&arguments),
        Some(Action::Sweep(arguments)) => sweep::sweep(&arguments),
        Some(Action::Hunt(arguments)) => hunt::hunt(&arguments),
        Some(Action::Render(arguments)) => render::render(&arguments),
        Some(Action::Link(arguments)) => link::link(&arguments),
        Some(Action::Check(arguments)) => check::check(&arguments),
        Some(Action::Bench(arguments)) => bench::bench(&arguments),
        Some(Action::List { what }) => list::list(what),
        Some(Action::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "vida", &mut script);
            print(String::from_utf8_lossy(&script).trim_end())
        }
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

/// Prints a notice on standard error, ignoring a failure since that may be closed.
fn tell(notice: &(impl Display + ?Sized)) {
    _ = writeln!(io::stderr(), "vida: {notice}");
}

/// Prints a result on standard output. A closed pipe, as after `head`, is not an error.
fn print(text: &str) -> Result<(), Failure> {
    print_if_read(text).map(drop)
}

/// Like `print`, but returns `false` if the pipe is closed.
fn print_if_read(text: &str) -> Result<bool, Failure> {
    match writeln!(io::stdout(), "{text}") {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        Err(error) => Err(Failure::Other(format!("cannot write to standard output: {error}"))),
    }
}
