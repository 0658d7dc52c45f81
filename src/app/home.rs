//! Where the program keeps files of its own.

use std::path::{Path, PathBuf};

use directories::ProjectDirs;

pub fn folders() -> Option<ProjectDirs> {
    ProjectDirs::from("", "", "vida")
}

/// Gives a damaged file a name that nothing reads, and answers what to tell the user.
pub fn set_aside(path: &Path, damage: &str) -> String {
    let named = |number: u32| PathBuf::from(format!("{}.damaged-{number}", path.display()));
    let aside = (1..).map(named).find(|aside| !aside.exists()).expect("numbers do not run out");
    match std::fs::rename(path, &aside) {
        Ok(()) => format!("a damaged file was set aside as {}: {damage}", aside.display()),
        Err(error) => {
            format!("{} is damaged ({damage}), and cannot be set aside: {error}", path.display())
        }
    }
}
