//! Chooses a format by a file's name, and refuses one that cannot hold the world.

use std::io::{self, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::{macrocell, picture, rle};
use crate::pattern::{PatternFile, max_side};
use crate::rule::{Dimensions, Rule};
use crate::words::{Message, ToMessage, format_despite_name, message};

/// The largest bounding box, in cells, that is saved as plaintext, which takes a byte per cell.
const MOST_PLAINTEXT: u64 = 2 << 30;

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum FormatError {
    Extension(String),
    Plaintext3d,
    Macrocell3d,
    States(Rule),
}

impl ToMessage for FormatError {
    fn message(&self) -> Message {
        match self {
            Self::Extension(extension) => message!("pattern-extension", extension),
            Self::Plaintext3d => message!("plaintext-3d"),
            Self::Macrocell3d => message!("macrocell-3d"),
            Self::States(rule) => message!("plaintext-states", rule, states = rule.states()),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Encoding {
    #[default]
    Rle,
    Plaintext,
    Macrocell,
}

/// Writes pattern files in one format. The default is uncompressed RLE.
#[derive(Clone, Debug, Default)]
pub struct Writer {
    encoding: Encoding,
    is_gzipped: bool,
    /// A warning if the file's extension suggests another format.
    name_warning: Option<Message>,
}

impl Writer {
    pub const MACROCELL: Self =
        Self { encoding: Encoding::Macrocell, is_gzipped: false, name_warning: None };

    pub fn is_macrocell(&self) -> bool {
        self.encoding == Encoding::Macrocell
    }

    /// Chooses the format from the extension of `path`. An unknown extension gets RLE.
    pub fn for_path(path: &Path, rule: &Rule) -> Result<Self, FormatError> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let (name, is_gzipped) =
            name.strip_suffix(".gz").map_or((&*name, false), |name| (name, true));
        match name.rsplit_once('.').map_or("", |(_, extension)| extension) {
            "cells" if rule.is_3d() => Err(FormatError::Plaintext3d),
            "cells" if rule.has_decay() => Err(FormatError::States(*rule)),
            "mc" if rule.is_3d() => Err(FormatError::Macrocell3d),
            other @ ("png" | "gif" | "mp4" | "webm" | "mcl" | "lif" | "life" | "csv" | "json"
            | "zip" | "toml") => Err(FormatError::Extension(other.into())),
            extension => {
                let (format, usual) = match rule.is_3d() {
                    true => ("RLE3", &["rle3", "rle"][..]),
                    false => ("RLE", &["rle", "cells", "mc"][..]),
                };
                let name_warning = format_despite_name(Path::new(name), format, usual);
                let encoding = match extension {
                    "cells" => Encoding::Plaintext,
                    "mc" => Encoding::Macrocell,
                    _ => Encoding::Rle,
                };
                Ok(Self { encoding, is_gzipped, name_warning })
            }
        }
    }

    /// Returns any warning to show on saving `file` with this writer.
    pub fn warning(&self, file: &PatternFile) -> Option<Message> {
        if self.encoding == Encoding::Plaintext && !fits_plaintext(file) {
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
        match self.encoding {
            Encoding::Plaintext if fits_plaintext(file) => picture::write(file, out),
            Encoding::Macrocell => macrocell::write(file, out),
            _ => rle::write(file, out),
        }
    }
}

fn fits_plaintext(file: &PatternFile) -> bool {
    let most = max_side(Dimensions::Two);
    file.pattern
        .bounds()
        .is_none_or(|it| it.volume() < MOST_PLAINTEXT && it.size.max_element() <= most)
}
