//! MP4 and WebM. The browser encodes the frames (`assets/web/video.js`), and this module writes the container.

use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};

use glam::UVec2;
use wasm_bindgen::prelude::*;
use webm_iterable::WebmWriter;
use webm_iterable::matroska_spec::{Master, MatroskaSpec};

use super::{Output, text_of};
use crate::platform::{Container, VideoError};
use crate::words::message;

/// Ticks per second in an MP4 file.
const TIMESCALE: u32 = 90_000;

#[wasm_bindgen]
extern "C" {
    type ClipEncoder;
    /// `undefined` if the browser has no such encoder.
    #[wasm_bindgen(static_method_of = ClipEncoder)]
    async fn open(is_mp4: bool, width: u32, height: u32, fps: f64) -> JsValue;
    #[wasm_bindgen(method, catch)]
    async fn add(this: &ClipEncoder, rgb: &[u8]) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    async fn flush(this: &ClipEncoder) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method)]
    fn close(this: &ClipEncoder);
    #[wasm_bindgen(method, getter)]
    fn frames(this: &ClipEncoder) -> Vec<Frame>;
    /// H.264's `avcC` record.
    #[wasm_bindgen(method, getter)]
    fn description(this: &ClipEncoder) -> Vec<u8>;

    type Frame;
    #[wasm_bindgen(method, getter)]
    fn bytes(this: &Frame) -> Vec<u8>;
    #[wasm_bindgen(method, getter, js_name = isKey)]
    fn is_key(this: &Frame) -> bool;
    /// The frame's index in display order, which may differ from its order in the file.
    #[wasm_bindgen(method, getter)]
    fn place(this: &Frame) -> f64;
}

pub struct Video {
    encoder: ClipEncoder,
    container: Container,
    path: PathBuf,
    size: UVec2,
    fps: f64,
}

fn failure(error: JsValue) -> VideoError {
    VideoError::Encoder(message!("web-codec-failed", cause = text_of(error)))
}

impl Video {
    pub async fn start(
        container: Container,
        path: &Path,
        size: UVec2,
        fps: f64,
    ) -> Result<Self, VideoError> {
        let encoder = ClipEncoder::open(container == Container::Mp4, size.x, size.y, fps).await;
        if encoder.is_undefined() {
            let path = Path::new(path.file_name().unwrap_or_default());
            return Err(VideoError::Encoder(message!("no-web-codec", path)));
        }
        Ok(Self { encoder: encoder.unchecked_into(), container, path: path.into(), size, fps })
    }

    pub async fn add(&mut self, pixels: &[[u8; 3]]) -> Result<(), VideoError> {
        self.encoder.add(pixels.as_flattened()).await.map(drop).map_err(failure)
    }

    pub async fn finish(self) -> Result<Output, VideoError> {
        self.encoder.flush().await.map_err(failure)?;
        let mut output = Output::create(&self.path)?;
        output.write(|out| match self.container {
            Container::Mp4 => out.write_all(&self.mp4().map_err(io::Error::other)?),
            Container::Webm => self.write_webm(out),
        })?;
        Ok(output)
    }

    fn mp4(&self) -> mp4::Result<Vec<u8>> {
        let missing = mp4::Error::InvalidData("the encoder gave no parameter sets");
        let [seq_param_set, pic_param_set] =
            parameter_sets(&self.encoder.description()).ok_or(missing)?;
        let compatible_brands = [b"isom", b"avc1", b"mp41"].map(|it| (*it).into()).into();
        let major_brand = (*b"isom").into();
        let config = mp4::Mp4Config {
            major_brand,
            minor_version: 0,
            compatible_brands,
            timescale: TIMESCALE,
        };
        let mut file = mp4::Mp4Writer::write_start(Cursor::new(Vec::new()), &config)?;
        let [width, height] = self.size.to_array().map(|side| side as u16);
        let video = mp4::AvcConfig { width, height, seq_param_set, pic_param_set };
        file.add_track(&mp4::TrackConfig { timescale: TIMESCALE, ..video.into() })?;
        let duration = (f64::from(TIMESCALE) / self.fps).round() as u32;
        for (index, frame) in (0u32..).zip(self.encoder.frames()) {
            let sample = mp4::Mp4Sample {
                start_time: u64::from(index) * u64::from(duration),
                duration,
                rendering_offset: (frame.place() as i32 - index as i32) * duration as i32,
                is_sync: frame.is_key(),
                bytes: frame.bytes().into(),
            };
            file.write_sample(1, &sample)?;
        }
        file.write_end()?;
        Ok(file.into_writer().into_inner())
    }

    fn write_webm(&self, out: impl Write) -> io::Result<()> {
        use MatroskaSpec as Tag;
        let frames = self.encoder.frames();
        let milliseconds = |place: f64| (1000.0 * place / self.fps).round();
        let info = vec![
            Tag::TimestampScale(1_000_000),
            Tag::Duration(milliseconds(frames.len() as f64)),
            Tag::MuxingApp("Vida".into()),
            Tag::WritingApp("Vida".into()),
        ];
        let size = vec![Tag::PixelWidth(self.size.x.into()), Tag::PixelHeight(self.size.y.into())];
        let track = Tag::TrackEntry(Master::Full(vec![
            Tag::TrackNumber(1),
            Tag::TrackUID(1),
            Tag::TrackType(1),
            Tag::CodecID("V_VP9".into()),
            Tag::DefaultDuration((1e9 / self.fps) as u64),
            Tag::Video(Master::Full(size)),
        ]));
        // A cluster begins at each key frame, and its blocks count their times from there.
        let cluster = |frames: &[Frame]| {
            let start = milliseconds(frames[0].place());
            let block = |frame: &Frame| {
                let [high, low] = ((milliseconds(frame.place()) - start) as i16).to_be_bytes();
                let (track, flags) = (0x81, u8::from(frame.is_key()) << 7);
                Tag::SimpleBlock([vec![track, high, low, flags], frame.bytes()].concat())
            };
            let time = Tag::Timestamp(start as u64);
            Tag::Cluster(Master::Full([time].into_iter().chain(frames.iter().map(block)).collect()))
        };
        let head = [
            Tag::Ebml(Master::Full(vec![Tag::DocType("webm".into())])),
            Tag::Segment(Master::Start),
            Tag::Info(Master::Full(info)),
            Tag::Tracks(Master::Full(vec![track])),
        ];
        let clusters = frames.chunk_by(|_, next| !next.is_key()).map(cluster);
        let mut tags = head.into_iter().chain(clusters).chain([Tag::Segment(Master::End)]);
        let mut file = WebmWriter::new(out);
        tags.try_for_each(|tag| file.write(&tag)).map_err(|it| io::Error::other(it.to_string()))
    }
}

impl Drop for Video {
    fn drop(&mut self) {
        self.encoder.close();
    }
}

/// Extracts the sequence and picture parameter sets from an `avcC` record. Each follows a count and its own length.
fn parameter_sets(record: &[u8]) -> Option<[Vec<u8>; 2]> {
    let mut rest = record.get(5..)?;
    let mut next = || {
        let (&[_count, high, low], after) = rest.split_first_chunk()?;
        let (set, after) = after.split_at_checked(u16::from_be_bytes([high, low]).into())?;
        rest = after;
        Some(set.to_vec())
    };
    Some([next()?, next()?])
}
