//! The system's open and save dialogs.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use futures_lite::FutureExt;
use futures_lite::future::Boxed;
use rfd::{AsyncFileDialog, FileHandle};
use winit::window::Window;

use crate::platform::{NoDialog, Task};

/// A dialog that ends sooner than this was never on screen. rfd reports a failure and a Cancel alike.
const SHORTEST_DIALOG: Duration = Duration::from_millis(300);

/// Shows a save dialog if there is a `name` to suggest, and otherwise an open dialog. The task returns `None` if the
/// user cancels.
pub fn choose_file(
    window: &Window,
    title: &str,
    name: Option<String>,
) -> Task<Result<Option<PathBuf>, NoDialog>> {
    // Some systems make a dialog only on the window's thread.
    let dialog = AsyncFileDialog::new().set_parent(window).set_title(title);
    let choice = match name {
        Some(name) => dialog.set_file_name(name).save_file().boxed(),
        None => dialog.pick_file().boxed(),
    };
    wait_for(choice)
}

pub fn choose_folder(window: &Window, title: &str) -> Task<Result<Option<PathBuf>, NoDialog>> {
    wait_for(AsyncFileDialog::new().set_parent(window).set_title(title).pick_folder().boxed())
}

fn wait_for(choice: Boxed<Option<FileHandle>>) -> Task<Result<Option<PathBuf>, NoDialog>> {
    let asked = Instant::now();
    Task::spawn(async move |_| match choice.await {
        None if asked.elapsed() < SHORTEST_DIALOG => Err(NoDialog),
        chosen => Ok(chosen.map(|file| file.path().into())),
    })
}
