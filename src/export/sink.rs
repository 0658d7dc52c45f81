//! The destination of an export's frames. No existing file is replaced until the last frame is written.

use std::io::Write;
use std::path::{Path, PathBuf};

use glam::UVec2;

use super::gif::Animation;
use super::picture::Picture;
use super::{ExportError, Format, InvalidExport};
use crate::platform::{Container, Output, Video};

pub enum Sink {
    Still(Output),
    /// Numbered PNGs. `done` holds the finished temporary files, and `next` the first file until it is written.
    Sequence {
        path: PathBuf,
        done: Vec<Output>,
        next: Option<Output>,
    },
    Gif(Animation, Output),
    Video(Video),
}

/// `clip.png` becomes `clip-0001.png`.
pub fn numbered(path: &Path, number: usize) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number:04}."));
    name.push(path.extension().unwrap_or_default());
    path.with_file_name(name)
}

/// The inverse of `numbered`: returns the frame number in a file's name, if it has one.
pub fn frame_number(path: &Path) -> Option<usize> {
    path.file_stem()?.to_str()?.rsplit_once('-')?.1.parse().ok()
}

impl Sink {
    /// Fails at once if the file cannot be written or there is no video encoder.
    pub async fn open(
        path: &Path,
        is_clip: bool,
        size: UVec2,
        fps: f64,
    ) -> Result<Self, ExportError> {
        Ok(match Format::of(path)? {
            Format::Png if is_clip && path == Path::new("-") => {
                return Err(InvalidExport::SequenceToStream.into());
            }
            Format::Png if is_clip => {
                let next = Some(Output::create(&numbered(path, 1))?);
                Self::Sequence { path: path.into(), done: Vec::new(), next }
            }
            Format::Png => Self::Still(Output::create(path)?),
            Format::Pdf | Format::Stl | Format::Glb | Format::Vox => {
                return Err(InvalidExport::ModelOfClip.into());
            }
            Format::Gif => Self::Gif(Animation::new(fps), Output::create(path)?),
            Format::Mp4 => Self::Video(Video::start(Container::Mp4, path, size, fps).await?),
            Format::Webm => Self::Video(Video::start(Container::Webm, path, size, fps).await?),
        })
    }

    pub fn embeds_scenes(&self) -> bool {
        matches!(self, Self::Still(_) | Self::Sequence { .. })
    }

    /// Adds a frame. `scene` is called only for a PNG, and returns the chunk to embed.
    pub async fn add(
        &mut self,
        picture: Picture,
        scene: impl FnOnce() -> Option<Vec<u8>>,
    ) -> Result<(), ExportError> {
        match self {
            Self::Still(output) => output.write(|out| picture.write_png(scene(), out))?,
            Self::Sequence { path, done, next } => {
                let create = || done[done.len() - 1].create_next(&numbered(path, done.len() + 1));
                let mut output = next.take().map_or_else(create, Ok)?;
                output.write(|out| picture.write_png(scene(), out))?;
                done.push(output.close()?);
            }
            Self::Gif(animation, output) => {
                let frame = animation.encode(picture).await;
                output.write(|out| out.write_all(&frame?))?;
            }
            Self::Video(video) => video.add(&picture.pixels).await?,
        }
        Ok(())
    }

    pub async fn finish(self) -> Result<(), ExportError> {
        let outputs = match self {
            Self::Still(output) => vec![output],
            Self::Sequence { done, .. } => done,
            Self::Gif(_, mut output) => output.write(Animation::end).map(|()| vec![output])?,
            Self::Video(video) => vec![video.finish().await?],
        };
        Ok(Output::finish_all(outputs)?)
    }
}
