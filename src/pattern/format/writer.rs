//! Chooses a format by a file's name, and refuses one that cannot hold the world.

use std::io::{self, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::{picture, rle};
use crate::pattern::PatternFile;
use crate::rule::Rule;
use crate::words::{Message, ToMessage, format_despite_name, message};

/// The largest bounding box, in cells, that is saved as plaintext, which takes a byte per cell.
const MOST_PLAINTEXT: u64 = 2 << 30;

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum FormatError {
    Extension(String),
    Plaintext3d,
    States(Rule),
}

impl ToMessage for FormatError {
    fn message(&self) -> Message {
        match self {
            Self::Extension(extension) => message!("pattern-extension", extension),
            Self::Plaintext3d => message!("plaintext-3d"),
            Self::States(rule) => message!("plaintext-states", rule, states = rule.states()),
        }
    }
}

/// Writes pattern files in one format. The default is uncompressed RLE.
#[derive(Clone, Debug, Default)]
pub struct Writer {
    is_plaintext: bool,
    is_gzipped: bool,
    /// A warning if the file's extension suggests another format.
    name_warning: Option<Message>,
}

impl Writer {
    /// Chooses the format from the extension of `path`. An unknown extension gets RLE.
    pub fn for_path(path: &Path, rule: &Rule) -> Result<Self, FormatError> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let (name, is_gzipped) =
            name.strip_suffix(".gz").map_or((&*name, false), |name| (name, true));
        match name.rsplit_once('.').map_or("", |(_, extension)| extension) {
            "cells" if rule.is_3d() => Err(FormatError::Plaintext3d),
            "cells" if rule.has_decay() => Err(FormatError::States(*rule)),
            other @ ("png" | "gif" | "mp4" | "webm" | "mc" | "mcl" | "lif" | "life" | "csv"
            | "json" | "zip" | "toml") => Err(FormatError::Extension(other.into())),
            extension => {
                let (format, usual) = match rule.is_3d() {
                    true => ("RLE3", ["rle3", "rle"]),
                    false => ("RLE", ["rle", "cells"]),
                };
                let name_warning = format_despite_name(Path::new(name), format, &usual);
                Ok(Self { is_plaintext: extension == "cells", is_gzipped, name_warning })
            }
        }
    }

    /// Returns any warning to show on saving `file` with this writer.
    pub fn warning(&self, file: &PatternFile) -> Option<Message> {
        if self.is_plaintext && !fits_plaintext(file) {
            Some(message!("plaintext-too-wide"))
        } else {
            self.name_warning.clone()
        }
    }

    pub fn write(&self, file: &PatternFile, out: &mut impl Write) -> io::Result<()> {
        if !self.is_gzipped {
            return self.write_text(file, out);
        }
        let mut packer = io::BufWriter::new(GzEncoder::new(out, Compression::fast()));
        self.write_text(file, &mut packer)?;
        packer.into_inner()?.finish().map(drop)
    }

    fn write_text(&self, file: &PatternFile, out: &mut impl Write) -> io::Result<()> {
        if self.is_plaintext && fits_plaintext(file) {
            picture::write(file, out)
        } else {
            rle::write(file, out)
        }
    }
}

fn fits_plaintext(file: &PatternFile) -> bool {
    file.pattern.bounds().is_none_or(|bounds| bounds.volume() < MOST_PLAINTEXT)
}
