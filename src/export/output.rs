//! A file that appears only once it is complete.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}", path.display())]
pub struct OutputError {
    path: PathBuf,
    cause: io::Error,
}

/// Dropping it unfinished leaves what was at the path before.
pub struct Output {
    path: PathBuf,
    writer: BufWriter<Box<dyn Write>>,
    /// The file being written and its final place, unless the output is a stream.
    draft: Option<(TempPath, PathBuf)>,
}

impl Output {
    /// `-` is standard output. A path that cannot be written fails here, before any work is done.
    pub fn create(path: &Path) -> Result<Self, OutputError> {
        Self::open(path).map_err(|cause| OutputError { path: path.into(), cause })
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

    /// Whether what is written there is seen at once, and cannot be taken back.
    pub fn is_stream(path: &Path) -> bool {
        path == Path::new("-") || path.metadata().is_ok_and(|file| !file.is_file())
    }

    fn open(path: &Path) -> io::Result<Self> {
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
            let place = path.canonicalize().or_else(|_| std::path::absolute(path))?;
            let folder = place.parent().unwrap_or(&place);
            folder.metadata()?;
            let create = |path: &Path| File::create_new(path);
            let (mut file, draft) =
                tempfile::Builder::new().prefix(".vida").make_in(folder, create)?.into_parts();
            // A disk that is full says so now.
            file.write_all(&[0; 4096])
                .and_then(|()| file.set_len(0))
                .and_then(|()| file.rewind())?;
            if let Some(existing) = existing {
                file.set_permissions(existing.permissions())?;
            }
            (Box::new(file), Some((draft, place)))
        };
        Ok(Self { path: path.into(), writer: BufWriter::new(writer), draft })
    }

    /// The file that takes its place in the end, for another program to write. A stream has none.
    pub fn draft(&self) -> Option<&Path> {
        self.draft.as_ref().map(|(draft, _)| &**draft)
    }

    /// Closes the file, and leaves it to be put in its place later.
    pub fn close(mut self) -> Result<Self, OutputError> {
        self.write(Write::flush)?;
        Ok(Self { writer: BufWriter::with_capacity(0, Box::new(io::sink())), ..self })
    }

    pub fn write(
        &mut self,
        write: impl FnOnce(&mut BufWriter<Box<dyn Write>>) -> io::Result<()>,
    ) -> Result<(), OutputError> {
        write(&mut self.writer).map_err(|cause| OutputError { path: self.path.clone(), cause })
    }

    pub fn finish(self) -> Result<(), OutputError> {
        let Self { path, draft: Some((draft, place)), .. } = self.close()? else { return Ok(()) };
        // Without this, a power cut could leave the new name on an empty file.
        let synced = File::options().write(true).open(&draft).and_then(|file| file.sync_all());
        let placed = synced.and_then(|()| draft.persist(place).map_err(|failure| failure.error));
        placed.map_err(|cause| OutputError { path, cause })
    }
}
