//! A file that is gathered in memory, and stored or downloaded once it is complete.

use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::fs;
use crate::platform::OutputError;

/// The size limit of a file or a series. WebAssembly has at most 4 GiB, and cannot recover once that is full.
const MOST_BYTES: usize = 1 << 30;

pub struct Output {
    path: PathBuf,
    buffer: Buffer,
}

pub struct Buffer {
    bytes: Vec<u8>,
    /// The total bytes of the earlier files in the same series.
    earlier: usize,
}

impl Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.earlier + self.bytes.len() + bytes.len() > MOST_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.bytes.try_reserve(bytes.len())?;
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Output {
    pub fn create(path: &Path) -> Result<Self, OutputError> {
        Ok(Self { path: path.into(), buffer: Buffer { bytes: Vec::new(), earlier: 0 } })
    }

    pub fn create_next(&self, path: &Path) -> Result<Self, OutputError> {
        let earlier = self.buffer.earlier + self.buffer.bytes.len();
        Ok(Self { path: path.into(), buffer: Buffer { bytes: Vec::new(), earlier } })
    }

    pub fn save(
        path: &Path,
        write: impl FnOnce(&mut Buffer) -> io::Result<()>,
    ) -> Result<(), OutputError> {
        let mut output = Self::create(path)?;
        output.write(write)?;
        Self::finish_all([output])
    }

    pub fn update(
        path: &Path,
        write: impl FnOnce(&mut Buffer) -> io::Result<()>,
    ) -> Result<(), OutputError> {
        Self::save(path, write)
    }

    pub fn close(mut self) -> Result<Self, OutputError> {
        self.buffer.bytes.shrink_to_fit();
        Ok(self)
    }

    pub fn write(
        &mut self,
        write: impl FnOnce(&mut Buffer) -> io::Result<()>,
    ) -> Result<(), OutputError> {
        write(&mut self.buffer).map_err(OutputError::at(&self.path))
    }

    /// A browser refuses many downloads at once, so several files go as one zip archive.
    pub fn finish_all(outputs: impl IntoIterator<Item = Self>) -> Result<(), OutputError> {
        match <[Self; 1]>::try_from(Vec::from_iter(outputs)) {
            Ok([Self { path, buffer }]) => {
                fs::write(&path, &buffer.bytes).map_err(OutputError::at(&path))
            }
            Err(several) => {
                let path = PathBuf::from("vida.zip");
                zipped(several).and_then(|it| fs::write(&path, &it)).map_err(OutputError::at(&path))
            }
        }
    }
}

fn zipped(outputs: Vec<Output>) -> io::Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for Output { path, buffer } in outputs {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        archive.start_file(name, SimpleFileOptions::default())?;
        archive.write_all(&buffer.bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}
