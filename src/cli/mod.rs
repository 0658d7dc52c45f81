//! Arguments to a scene, and results to a terminal.

mod arguments;
mod bench;
mod failure;
mod list;
mod progress;
mod render;
mod run;
mod summary;

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;

use arguments::{Action, Arguments, WorldArguments};
use failure::Failure;

use crate::app;
use crate::gpu::{self, Bytes, Gpu};
use crate::pattern::{PatternFile, format, library};
use crate::player::Notice;
use crate::scene::{Request, RequestError, Scene, Setup, Start, View};

/// Runs the `vida` program on the process's arguments.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = match arguments.command {
        None => window(arguments),
        Some(Action::Run(arguments)) => run::run(&arguments),
        Some(Action::Render(arguments)) => render::render(&arguments),
        Some(Action::Bench(arguments)) => bench::bench(&arguments),
        Some(Action::List { what }) => list::list(what),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn window(arguments: Arguments) -> Result<(), Failure> {
    let (setup, notices) = match request(&arguments.world, arguments.look.view)?.resolve() {
        Ok((setup, notices)) => (setup, notices.into_iter().map(Notice::from).collect()),
        Err(error) => match &error {
            RequestError::DoesNotFit { world, enlarged, .. } => {
                let empty = Setup { size: *world, start: Start::nothing(), ..**enlarged };
                (empty, vec![Notice::from(error)])
            }
            _ => return Err(Failure::input(error)),
        },
    };
    notices.iter().for_each(|notice: &Notice| tell(&notice.text));
    if let Some(soup) = setup.soup().filter(|_| arguments.world.seed.is_none()) {
        tell(&format!("the seed is {}", soup.seed));
    }
    let settings = app::Settings::load();
    let look = arguments.look.over(settings.look(), setup.rule.is_3d());
    let scene = Scene { setup, generations: 0, look };
    let (memory, reduced_motion) = (arguments.world.memory, arguments.reduced_motion);
    Ok(app::run(app::Launch { scene, settings, notices, memory, reduced_motion, tell })?)
}

/// Says something on standard error, which may be closed.
fn tell(notice: &str) {
    _ = writeln!(io::stderr(), "vida: {notice}");
}

/// Prints a result. A reader that has seen enough, such as `head`, is no failure.
fn print(text: &str) -> Result<(), Failure> {
    print_if_read(text).map(drop)
}

/// Answers whether anyone is still reading.
fn print_if_read(text: &str) -> Result<bool, Failure> {
    match writeln!(io::stdout(), "{text}") {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        Err(error) => Err(Failure::Other(format!("cannot write to standard output: {error}"))),
    }
}

fn open_gpu(memory: Option<Bytes>) -> Result<Gpu, Failure> {
    let gpu = Gpu::open(&gpu::headless_instance(), None, memory)?;
    gpu.caveat().as_deref().into_iter().for_each(tell);
    Ok(gpu)
}

fn request(arguments: &WorldArguments, view: Option<View>) -> Result<Request, Failure> {
    let file = match (&arguments.file, &arguments.pattern) {
        (Some(path), _) => Some(read_pattern(path)?),
        (_, Some(name)) => Some(library::find(name).map_err(Failure::input)?.file()),
        _ => None,
    };
    let WorldArguments { soup: density, patch, symmetry, seed, size, edges, .. } = *arguments;
    let rule = arguments.rule.clone();
    Ok(Request { file, density, patch, symmetry, seed, rule, size, edges, view })
}

/// The world that the arguments describe. Any notices about it are told here.
fn resolve(arguments: &WorldArguments, view: Option<View>) -> Result<Setup, Failure> {
    let (setup, notices) = request(arguments, view)?.resolve().map_err(Failure::input)?;
    notices.iter().for_each(|notice| tell(notice));
    Ok(setup)
}

fn read_pattern(path: &Path) -> Result<PatternFile, Failure> {
    let (name, file) = if path == Path::new("-") {
        ("standard input".into(), format::load(Ok(io::stdin())))
    } else {
        (path.display().to_string(), format::load(File::open(path)))
    };
    file.map_err(|error| Failure::Input(format!("{name}: {error}")))
}
