//! The file formats of an export.

use std::path::Path;

use super::InvalidExport;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Format {
    Png,
    Gif,
    Mp4,
    Webm,
    Pdf,
    Stl,
    Glb,
    Vox,
}

impl Format {
    /// Chooses the format by the extension. Standard output gets a PNG.
    pub fn of(path: &Path) -> Result<Self, InvalidExport> {
        let named = path.extension().and_then(|extension| extension.to_str()?.parse().ok());
        named
            .or((path == Path::new("-")).then_some(Self::Png))
            .ok_or_else(|| InvalidExport::Extension(path.into()))
    }

    pub fn is_model(self) -> bool {
        matches!(self, Self::Stl | Self::Glb | Self::Vox)
    }

    pub fn is_video(self) -> bool {
        matches!(self, Self::Mp4 | Self::Webm)
    }
}
