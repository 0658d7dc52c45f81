//! Paths, errors and helpers for the files that Vida itself manages.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::platform::{Folder, Output, OutputError, fs};
use crate::words::{Message, ToMessage, message};

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum StorageError {
    NoFolder,
    Unreadable { path: PathBuf, cause: io::Error },
    Newer(PathBuf),
    Damaged { path: PathBuf, damage: Message },
    SetAside { path: PathBuf, damage: Message },
    Unwritable { path: PathBuf, cause: io::Error },
    Output(#[from] OutputError),
}

impl ToMessage for StorageError {
    fn message(&self) -> Message {
        match self {
            Self::NoFolder => message!("no-home-folder"),
            Self::Unreadable { path, cause } => message!("left-unread", path, cause),
            Self::Newer(path) => message!("from-newer-vida", path),
            Self::Damaged { path, damage } => message!("damaged", path, damage),
            Self::SetAside { path, damage } => message!("set-aside", path, damage),
            Self::Unwritable { path, cause } => message!("cannot-write", path, cause),
            Self::Output(error) => error.message(),
        }
    }
}

pub fn path_of(folder: Folder, name: &str) -> Result<PathBuf, StorageError> {
    Ok(fs::folder(folder).ok_or(StorageError::NoFolder)?.join(name))
}

/// Replaces a file atomically, and creates its folder if needed.
pub fn write(path: &Path, text: &str) -> Result<(), StorageError> {
    // If the folder cannot be made, creating the file reports the error.
    _ = path.parent().map(fs::create_dir_all);
    Ok(Output::update(path, |out| out.write_all(text.as_bytes()))?)
}

/// Returns `path` if it `is_free`, and otherwise the first free numbered variant, such as `talk-2.toml`.
pub fn free_path(path: &Path, is_free: impl Fn(&Path) -> bool) -> PathBuf {
    let [stem, extension] =
        [path.file_stem(), path.extension()].map(|it| it.unwrap_or_default().to_string_lossy());
    let numbered =
        (2..).map(|number: u64| path.with_file_name(format!("{stem}-{number}.{extension}")));
    [path.into()]
        .into_iter()
        .chain(numbered)
        .find(|it| is_free(it))
        .expect("numbers do not run out")
}

/// Renames a damaged file so that nothing reads it again, and returns the error to show.
pub fn set_aside(path: PathBuf, damage: Message) -> StorageError {
    let named = |number: u32| PathBuf::from(format!("{}.damaged-{number}", path.display()));
    let aside = (1..).map(named).find(|aside| !fs::exists(aside)).expect("numbers do not run out");
    match fs::rename(&path, &aside) {
        Ok(()) => StorageError::SetAside { path: aside, damage },
        Err(_) => StorageError::Damaged { path, damage },
    }
}
