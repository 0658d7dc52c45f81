//! A file that appears only once it is complete.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempPath;

use super::drafts::Drafts;
use crate::platform::{self, OutputError};

/// A file being written. Dropping it unfinished leaves any existing file at the path unchanged.
pub struct Output {
    path: PathBuf,
    writer: BufWriter<Box<dyn Write>>,
    /// The temporary file being written. `None` for a stream.
    draft: Option<Draft>,
}

struct Draft {
    file: TempPath,
    /// The canonical path that the finished file is moved to.
    place: PathBuf,
    folder: Arc<Drafts>,
}

/// Resolves symbolic links and `..` in the path of a file, which need not exist yet.
pub(super) fn canonical_path(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|missing| {
        let path = std::path::absolute(path)?;
        let (folder, name) = path.parent().zip(path.file_name()).ok_or(missing)?;
        Ok(folder.canonicalize()?.join(name))
    })
}

impl Output {
    /// `-` is standard output. A path that cannot be written fails here, before any work is done.
    pub fn create(path: &Path) -> Result<Self, OutputError> {
        Self::open(path, None).map_err(OutputError::at(path))
    }

    /// Creates the next file of a series. Its draft shares a folder with this file's draft.
    pub fn create_next(&self, path: &Path) -> Result<Self, OutputError> {
        Self::open(path, self.draft.as_ref().map(|draft| &draft.folder))
            .map_err(OutputError::at(path))
    }

    /// Whether two paths name one file, which need not exist yet.
    pub fn is_same_file(paths: [&Path; 2]) -> bool {
        let [one, other] = paths.map(|path| match canonical_path(path) {
            Ok(place) if path != Path::new("-") => place.into_os_string(),
            _ => path.into(),
        });
        // The default file systems of macOS and Windows ignore letter case.
        one == other || platform::IGNORES_CASE && one.eq_ignore_ascii_case(other)
    }

    /// Writes a whole file in one go.
    pub fn save(
        path: &Path,
        write: impl FnOnce(&mut BufWriter<Box<dyn Write>>) -> io::Result<()>,
    ) -> Result<(), OutputError> {
        let mut output = Self::create(path)?;
        output.write(write)?;
        output.finish()
    }

    /// Like [`Self::save`], but a failure leaves no copy behind. For Vida's own files, which are written again later.
    pub fn update(
        path: &Path,
        write: impl FnOnce(&mut BufWriter<Box<dyn Write>>) -> io::Result<()>,
    ) -> Result<(), OutputError> {
        Self::save(path, write).map_err(|mut error| {
            _ = error.kept.take().map(std::fs::remove_file);
            error
        })
    }

    /// Whether `path` is standard output, a pipe or a device, where writes cannot be taken back.
    pub fn is_stream(path: &Path) -> bool {
        path == Path::new("-") || path.metadata().is_ok_and(|file| !file.is_file())
    }

    fn open(path: &Path, drafts: Option<&Arc<Drafts>>) -> io::Result<Self> {
        let existing = path.metadata().ok();
        let (writer, draft): (Box<dyn Write>, _) = if path == Path::new("-") {
            (Box::new(io::stdout()), None)
        } else if existing
            .as_ref()
            .is_some_and(|file| !file.is_file() || file.permissions().readonly())
        {
            // A device or pipe must not be replaced; a folder or a read-only file fails here.
            (Box::new(File::options().write(true).truncate(true).open(path)?), None)
        } else {
            let place = canonical_path(path)?;
            let parent = place.parent().unwrap_or(&place);
            let folder = match drafts.filter(|drafts| drafts.is_within(parent)) {
                Some(shared) => shared.clone(),
                None => Drafts::within(parent)?.into(),
            };
            let (mut file, draft) = folder.add()?;
            // Write a block, so that a full disk fails now.
            file.write_all(&[0; 4096])
                .and_then(|()| file.set_len(0))
                .and_then(|()| file.rewind())?;
            if let Some(existing) = existing {
                file.set_permissions(existing.permissions())?;
            }
            (Box::new(file), Some(Draft { file: draft, place, folder }))
        };
        Ok(Self { path: path.into(), writer: BufWriter::new(writer), draft })
    }

    /// The path of the temporary file, for another program to write. `None` for a stream.
    pub fn draft(&self) -> Option<&Path> {
        self.draft.as_ref().map(|draft| &*draft.file)
    }

    /// Closes the draft, which can be moved into place later.
    pub fn close(mut self) -> Result<Self, OutputError> {
        self.write(Write::flush)?;
        Ok(Self { writer: BufWriter::with_capacity(0, Box::new(io::sink())), ..self })
    }

    pub fn write(
        &mut self,
        write: impl FnOnce(&mut BufWriter<Box<dyn Write>>) -> io::Result<()>,
    ) -> Result<(), OutputError> {
        write(&mut self.writer).map_err(OutputError::at(&self.path))
    }

    /// Moves the file into place. If the old file cannot be replaced, as on Windows while a viewer has it open, the new
    /// one is kept beside it.
    pub fn finish(self) -> Result<(), OutputError> {
        self.close()?.publish()
    }

    /// Moves the file into place but keeps it open, so that later writes are appended there.
    pub fn publish(&mut self) -> Result<(), OutputError> {
        self.write(Write::flush)?;
        let (path, Some(draft)) = (self.path.clone(), self.draft.take()) else { return Ok(()) };
        // The folder is bound first, so that it is dropped last.
        let Draft { folder: _folder, file: draft, place } = draft;
        // Without this, a power cut could leave the new name on an empty file.
        let synced = File::options().write(true).open(&draft).and_then(|file| file.sync_all());
        synced.map_err(OutputError::at(&path))?;
        draft.persist(&place).map_err(|failure| {
            let kept = keep_beside(failure.path, &place);
            OutputError { path, cause: failure.error, kept }
        })
    }

    /// Finishes every output, even after a failure, and returns the first error.
    pub fn finish_all(outputs: impl IntoIterator<Item = Self>) -> Result<(), OutputError> {
        Vec::from_iter(outputs.into_iter().map(Self::finish)).into_iter().collect()
    }
}

/// Moves a draft beside its destination: for `talk.mp4`, to `new-talk.mp4`, or `new-2-talk.mp4` if that is taken.
fn keep_beside(draft: TempPath, place: &Path) -> Option<PathBuf> {
    let named = |number: u32| {
        let mut name =
            OsString::from(if number == 1 { "new-".into() } else { format!("new-{number}-") });
        name.push(place.file_name().unwrap_or_default());
        place.with_file_name(name)
    };
    let free = (1..).map(named).find(|path| path.symlink_metadata().is_err())?;
    match draft.persist_noclobber(&free) {
        Ok(()) => Some(free),
        Err(failure) => failure.path.keep().ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_known_by_any_path_to_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        std::fs::create_dir(path("inner")).unwrap();
        for (name, is_same) in [("./a", true), ("inner/../a", true), ("inner/a", false)] {
            assert_eq!(Output::is_same_file([&path("a"), &path(name)]), is_same, "{name}");
        }
    }

    #[test]
    fn a_file_that_cannot_take_its_place_is_kept_beside_it_and_the_others_take_theirs() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        std::fs::write(path("new-held.gif"), "older").unwrap();
        let outputs = ["held.gif", "free.gif"].map(|name| {
            let mut output = Output::create(&path(name)).unwrap();
            output.write(|out| out.write_all(name.as_bytes())).unwrap();
            output
        });
        // No system renames a file over a folder.
        std::fs::create_dir(path("held.gif")).unwrap();
        let said = Output::finish_all(outputs).unwrap_err().to_string();
        assert!(said.contains("is kept as") && said.ends_with("new-2-held.gif"), "{said}");
        let texts = ["new-held.gif", "new-2-held.gif", "free.gif"]
            .map(|name| std::fs::read_to_string(path(name)).unwrap());
        assert_eq!(texts, ["older", "held.gif", "free.gif"]);
        assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 4);
    }
}
