//! Pixels on the CPU, and PNG files that carry the scene that they show.

use std::io::{self, BufRead, Seek, Write};

use glam::UVec2;

pub const PNG_SIGNATURE: &[u8] = b"\x89PNG";
/// Of the text chunk that holds a deck of one slide.
const KEYWORD: &str = "vida-scene";
const LONGEST_SCENE: usize = 1 << 30;

pub struct Picture {
    pub size: UVec2,
    /// sRGB, row by row.
    pub pixels: Vec<[u8; 3]>,
}

impl Picture {
    pub fn write_png(&self, scene: String, out: impl Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.size.x, self.size.y);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        let mut writer = encoder.write_header()?;
        let mut chunk = png::text_metadata::ITXtChunk::new(KEYWORD, scene);
        chunk.compressed = true;
        writer.write_text_chunk(&chunk)?;
        writer.write_image_data(self.pixels.as_flattened())?;
        Ok(writer.finish()?)
    }
}

/// The text of the scene that a PNG file carries, if it has one.
pub fn scene_in(file: impl BufRead + Seek) -> Result<Option<String>, png::DecodingError> {
    let reader =
        png::Decoder::new_with_limits(file, png::Limits { bytes: LONGEST_SCENE }).read_info()?;
    let chunk = reader.info().utf8_text.iter().find(|chunk| chunk.keyword == KEYWORD).cloned();
    let unpack = |mut chunk: png::text_metadata::ITXtChunk| {
        chunk.decompress_text_with_limit(LONGEST_SCENE)?;
        chunk.get_text()
    };
    chunk.map(unpack).transpose()
}
