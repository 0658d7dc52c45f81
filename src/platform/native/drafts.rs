//! A hidden folder for drafts: files that are still being written.
//!
//! The owning process holds a lock on a file in the folder. If the lock is free, that process was killed, and the next
//! process that writes in the same parent folder deletes the drafts.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use tempfile::TempPath;

const PREFIX: &str = ".vida-drafts-";
const LOCK: &str = "lock";

pub struct Drafts {
    path: PathBuf,
    lock: Option<File>,
    count: AtomicU64,
}

impl Drafts {
    pub fn within(folder: &Path) -> io::Result<Self> {
        remove_stale(folder);
        let hidden = tempfile::Builder::new()
            .prefix(PREFIX)
            .disable_cleanup(true)
            .make_in(folder, |path| fs::create_dir(path))?;
        let mut drafts = Self { path: hidden.path().into(), lock: None, count: AtomicU64::new(0) };
        // The lock file is renamed into place only once locked, so the folder never looks stale. If
        // the file system cannot lock, no other process can take the lock either.
        let (lock, unnamed) = drafts.add()?;
        _ = lock.lock();
        unnamed.persist(drafts.path.join(LOCK))?;
        drafts.lock = Some(lock);
        Ok(drafts)
    }

    pub fn is_within(&self, folder: &Path) -> bool {
        self.path.parent() == Some(folder)
    }

    /// Creates a draft, which is deleted when its `TempPath` is dropped. Drop that before this folder.
    pub fn add(&self) -> io::Result<(File, TempPath)> {
        let path = self.path.join(self.count.fetch_add(1, Ordering::Relaxed).to_string());
        Ok((File::create_new(&path)?, TempPath::try_from_path(path)?))
    }
}

/// If a draft was kept, the folder stays too. It then has no lock file, so it is never treated as stale.
impl Drop for Drafts {
    fn drop(&mut self) {
        _ = fs::remove_file(self.path.join(LOCK));
        self.lock = None;
        _ = fs::remove_dir(&self.path);
    }
}

fn remove_stale(folder: &Path) {
    let is_stale = |entry: &fs::DirEntry| {
        entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
            && entry.file_type().is_ok_and(|kind| kind.is_dir())
            && File::open(entry.path().join(LOCK)).is_ok_and(|lock| lock.try_lock_shared().is_ok())
    };
    for stale in fs::read_dir(folder).into_iter().flatten().flatten().filter(is_stale) {
        _ = fs::remove_dir_all(stale.path());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_drafts_of_a_vida_that_has_ended_are_cleared_away() {
        let folder = tempfile::tempdir().unwrap();
        let mine = [".vidaconfig", ".vida-drafts-notes"].map(|name| folder.path().join(name));
        mine.iter().for_each(|path| fs::create_dir(path).unwrap());
        let [living, mut killed] = [(); 2].map(|()| Drafts::within(folder.path()).unwrap());
        let [kept, left] = [&living, &killed].map(|drafts| drafts.add().unwrap().1);
        killed.lock = None;
        drop(Drafts::within(folder.path()).unwrap());
        assert!(kept.exists() && !left.exists() && mine.iter().all(|path| path.exists()));
        drop((kept, living));
        assert_eq!(fs::read_dir(&folder).unwrap().count(), mine.len());
    }
}
