//! MP4 and WebM, by streaming pixels to the user's ffmpeg.
//!
//! No user-supplied text reaches ffmpeg: captions are pixels, and it runs in the drafts folder and writes a file whose
//! name Vida chose.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use glam::UVec2;

use super::{Output, hide_console};
use crate::platform::{Container, VideoError};
use crate::words::message;

fn failed(cause: String) -> VideoError {
    VideoError::Encoder(message!("ffmpeg-failed", cause))
}

/// Tags the video as sRGB with BT.709 primaries, which slide software expects. From ffmpeg 7.1 on, only the tags that a
/// filter sets reach the file.
const COLOUR: &str = "-vf scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,\
                      setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv \
                      -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv";
const H264: &str = "-c:v libx264 -crf 16 -movflags +faststart -f mp4";
const VP9: &str = "-c:v libvpx-vp9 -crf 22 -b:v 0 -row-mt 1 -cpu-used 3 -f webm";

/// A video being encoded. Dropping it stops ffmpeg.
pub struct Video {
    ffmpeg: Ffmpeg,
    /// Declared last, so that it is dropped after ffmpeg has stopped.
    output: Output,
}

struct Ffmpeg {
    child: Child,
    stderr: File,
}

impl Video {
    pub async fn start(
        container: Container,
        path: &Path,
        size: UVec2,
        fps: f64,
    ) -> Result<Self, VideoError> {
        let output = Output::create(path)?;
        let draft = output.draft().ok_or_else(|| VideoError::NotAFile(path.into()))?;
        let failure = |error: io::Error| failed(format!("it could not be started: {error}"));
        let stderr = tempfile::tempfile().map_err(failure)?;
        let input = format!(
            "-f rawvideo -pix_fmt rgb24 -video_size {}x{} -framerate {fps} -i pipe:0",
            size.x, size.y
        );
        let codec = if container == Container::Mp4 { H264 } else { VP9 };
        let mut command = Command::new("ffmpeg");
        // Without -xerror, ffmpeg 5 reports success after the disk has filled up in its last frames.
        command.args(format!("-v error -xerror -y {input} {COLOUR} {codec}").split_whitespace());
        command.arg(Path::new(".").join(draft.file_name().unwrap_or_default()));
        command.current_dir(draft.parent().unwrap_or(draft));
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(stderr.try_clone().map_err(failure)?);
        hide_console(&mut command);
        match command.spawn() {
            Ok(child) => Ok(Self { ffmpeg: Ffmpeg { child, stderr }, output }),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Err(VideoError::Encoder(message!("no-ffmpeg", path)))
            }
            Err(error) => Err(failure(error)),
        }
    }

    /// Adds a frame of sRGB pixels, row by row.
    pub async fn add(&mut self, pixels: &[[u8; 3]]) -> Result<(), VideoError> {
        let ffmpeg = &mut self.ffmpeg;
        match ffmpeg.child.stdin.as_mut().map(|pipe| pipe.write_all(pixels.as_flattened())) {
            Some(Ok(())) => Ok(()),
            _ => ffmpeg.finish().and(Err(failed("it stopped reading frames".into()))),
        }
    }

    /// Waits for ffmpeg, and returns the file, which has yet to be moved into place.
    pub async fn finish(mut self) -> Result<Output, VideoError> {
        self.ffmpeg.finish().map(|()| self.output)
    }
}

impl Ffmpeg {
    fn finish(&mut self) -> Result<(), VideoError> {
        let status = self.child.wait().map_err(|error| failed(error.to_string()))?;
        if status.success() {
            return Ok(());
        }
        let mut log = Vec::new();
        _ = self.stderr.rewind().and_then(|()| (&self.stderr).take(2000).read_to_end(&mut log));
        let log = String::from_utf8_lossy(&log);
        let log = log.lines().map(str::trim).take(4).collect::<Vec<_>>().join("; ");
        Err(failed(if log.is_empty() { status.to_string() } else { log }))
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
