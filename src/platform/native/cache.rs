//! Cached slides, in the system's cache folder. Any error counts as a cache miss.

use std::io::Write;
use std::path::PathBuf;

use super::{Output, fs};
use crate::platform::Folder;

/// The cache's size limit. The oldest files are removed first.
const MOST_BYTES: u64 = 512 << 20;

fn folder() -> Option<PathBuf> {
    Some(fs::folder(Folder::Cache)?.join("slides"))
}

pub async fn load(name: &str) -> Option<Vec<u8>> {
    fs::read(folder()?.join(name)).ok()
}

pub async fn store(name: &str, bytes: &[u8]) {
    let Some(folder) = folder().filter(|it| fs::create_dir_all(it).is_ok()) else { return };
    _ = Output::update(&folder.join(name), |out| out.write_all(bytes));
    let mut files =
        Vec::from_iter(fs::list(&folder).into_iter().filter_map(|it| Some((fs::stamp(&it)?, it))));
    files.sort();
    let mut total = 0;
    for ((_, length), path) in files.into_iter().rev() {
        total += length;
        if total > MOST_BYTES {
            _ = fs::remove_file(path);
        }
    }
}
