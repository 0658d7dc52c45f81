//! The user's collection of pattern files: a folder that they have chosen, or else that of an installed Golly.

use std::path::{Path, PathBuf};

use crate::platform::{self, Folder, Output, OutputError, fs};
use crate::text;

/// The limits of a search through a folder, which also end one that follows links in a circle.
const DEEPEST: usize = 8;
const MOST_VISITED: usize = 100_000;
const EXTENSIONS: [&str; 7] = ["rle", "rle3", "mc", "mcl", "lif", "life", "cells"];

/// The file that holds the path of the chosen folder.
fn choice_file() -> Option<PathBuf> {
    Some(fs::folder(Folder::Settings)?.join("pattern-folder.txt"))
}

/// The folders in which patterns are looked for. The first is the one that the library shows.
pub fn folders() -> Vec<PathBuf> {
    if !platform::HOST.has_folders {
        return Vec::new();
    }
    if let Some(only) = std::env::var_os("VIDA_PATTERNS") {
        return vec![only.into()];
    }
    let chosen =
        choice_file().and_then(|it| text::read_file(&it).ok()).map(|it| PathBuf::from(it.trim()));
    chosen.filter(|it| fs::exists(it)).into_iter().chain(fs::golly_patterns()).collect()
}

pub fn choose(folder: &Path) -> Result<(), OutputError> {
    let Some(file) = choice_file() else { return Ok(()) };
    _ = file.parent().map(fs::create_dir_all);
    Output::save(&file, |out| {
        std::io::Write::write_all(out, fs::absolute(folder).to_string_lossy().as_bytes())
    })
}

/// Finds a file by its path from `first`, or else from the collection.
pub fn find(name: &str, first: Option<&Path>) -> Option<PathBuf> {
    let own = first.map(|it| it.join(name)).filter(|it| fs::exists(it));
    own.or_else(|| folders().into_iter().map(|it| it.join(name)).find(|it| fs::exists(it)))
}

/// A file's name without the extensions of a pattern file. `None` if it has other ones.
pub fn stem_of(path: &Path) -> Option<&str> {
    let name = path.file_name()?.to_str()?;
    let (stem, extension) = name.strip_suffix(".gz").unwrap_or(name).rsplit_once('.')?;
    EXTENSIONS.contains(&&*extension.to_lowercase()).then_some(stem)
}

/// Lists the pattern files in a folder and below it, those of each folder together.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let (mut files, mut folders, mut visited) = (Vec::new(), vec![(folder.to_owned(), 0)], 0);
    while let Some((folder, depth)) = folders.pop().filter(|_| visited < MOST_VISITED) {
        for path in fs::list(&folder) {
            visited += 1;
            match stem_of(&path) {
                _ if path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b".")) => {
                }
                Some(_) => files.push(path),
                None => folders.extend((depth < DEEPEST).then_some((path, depth + 1))),
            }
        }
    }
    files.sort_by_cached_key(|it| {
        (it.parent().map(Path::to_owned), it.to_string_lossy().to_lowercase())
    });
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_lists_its_pattern_files_and_no_others() {
        let folder = tempfile::tempdir().unwrap();
        for name in
            ["b/Z.mc.gz", "b/a.RLE", "z.cells", "notes.txt", "a.zip", ".git/a.rle", "b/._a.rle"]
        {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, "").unwrap();
        }
        let files = files_in(folder.path());
        assert_eq!(Vec::from_iter(files.iter().filter_map(|it| stem_of(it))), ["z", "a", "Z"]);
    }
}
