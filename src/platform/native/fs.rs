//! The file system: the program's folders, file access and locks.

use std::fs::{self, File, TryLockError};
pub use std::fs::{create_dir_all, read, remove_file, rename};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use directories::{ProjectDirs, UserDirs};

use crate::platform::Folder;

/// Returns `None` if there is no home folder. The folder need not exist yet.
pub fn folder(folder: Folder) -> Option<PathBuf> {
    let own = ProjectDirs::from("", "", "vida")?;
    let user = UserDirs::new();
    let path = match folder {
        Folder::Settings => own.config_dir(),
        Folder::Documents => {
            user.as_ref().and_then(UserDirs::document_dir).unwrap_or(own.data_dir())
        }
        Folder::LocalData => own.data_local_dir(),
        Folder::Cache => own.cache_dir(),
    };
    Some(path.into())
}

/// Opens a file, and also returns its length in bytes.
pub fn open(path: &Path) -> io::Result<(impl Read + use<>, u64)> {
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    Ok((file, length))
}

/// Makes a path absolute, so that it can be stored.
pub fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or(path.into())
}

/// Documents in Vida's private storage. A desktop has none: its documents are ordinary files.
pub fn own_documents() -> Vec<PathBuf> {
    Vec::new()
}

pub fn exists(path: &Path) -> bool {
    path.exists()
}

/// A file's modification time since the Unix epoch, and its length.
pub fn stamp(path: &Path) -> Option<(Duration, u64)> {
    let file = path.metadata().ok()?;
    Some((file.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default(), file.len()))
}

pub fn list(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

/// Finds the `Patterns` folder of an installed Golly: where a package puts it, or in a folder that was unpacked by hand.
pub fn golly_patterns() -> Option<PathBuf> {
    const PACKAGES: [&str; 4] = [
        "/usr/share",
        "/usr/local/share",
        "/opt/homebrew/share",
        "/var/lib/flatpak/app/io.sourceforge.Golly/current/active/files/share",
    ];
    let user = UserDirs::new();
    let own = user.iter().flat_map(|it| {
        [Some(it.home_dir()), it.desktop_dir(), it.download_dir(), it.document_dir()]
    });
    let programs = ["/Applications".into(), "/opt".into()]
        .into_iter()
        .chain(std::env::var_os("ProgramFiles").map(PathBuf::from));
    let places = PACKAGES
        .map(PathBuf::from)
        .into_iter()
        .chain(programs)
        .chain(own.flatten().map(PathBuf::from));
    let is_golly = |path: &PathBuf| {
        path.file_name().is_some_and(|it| it.to_string_lossy().to_lowercase().starts_with("golly"))
    };
    let newest_in = |place: PathBuf| {
        list(&place)
            .into_iter()
            .filter(is_golly)
            .map(|it| it.join("Patterns"))
            .filter(|it| it.is_dir())
            .max()
    };
    places.into_iter().find_map(newest_in)
}

/// Finds the built web site. Tries `target/web` in the current folder, then where `scripts/web` installs the site
/// beside the program, then `target/web` in the source tree that this program was built from.
pub fn usual_site() -> PathBuf {
    let installed = std::env::current_exe()
        .ok()
        .and_then(|it| Some(it.parent()?.parent()?.join("share/vida/web")));
    let (here, source) =
        (PathBuf::from("target/web"), Path::new(env!("CARGO_MANIFEST_DIR")).join("target/web"));
    let mut places = [Some(here.clone()), installed, Some(source)].into_iter().flatten();
    places.find(|it| it.join("vida.wasm").exists()).unwrap_or(here)
}

/// Reads a file of the built web site, which is in the folder `site`.
pub async fn site_file(site: &Path, name: &str) -> io::Result<Vec<u8>> {
    read(site.join(name))
}

/// A file lock, held until this is dropped or the process ends.
pub struct Lock {
    _file: File,
    /// The lock file, if it is to be removed with the lock.
    temporary: Option<PathBuf>,
}

impl Lock {
    pub fn take(path: &Path) -> io::Result<Self> {
        let file = File::create(path)?;
        file.lock().map(|()| Self { _file: file, temporary: None })
    }

    pub fn is_held(path: &Path) -> bool {
        File::open(path).is_ok_and(|file| file.try_lock_shared().is_err())
    }

    /// Claims the right to write `file`, by locking a hidden file beside it. Returns `None` if another process has that
    /// right. A file system that cannot lock grants every claim.
    pub fn claim(file: &Path) -> io::Result<Option<Self>> {
        let place = super::output::canonical_path(file)?;
        let name = place.file_name().unwrap_or_default().to_string_lossy();
        let path = place.with_file_name(format!(".{name}.lock"));
        loop {
            let file = File::options().append(true).read(true).create(true).open(&path)?;
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                return Ok(None);
            }
            // The previous holder may have removed the lock file since it was opened here.
            if path.exists() {
                return Ok(Some(Self { _file: file, temporary: Some(path) }));
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        _ = self.temporary.take().map(remove_file);
    }
}
