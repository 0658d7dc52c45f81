//! Pixels on the CPU, and PNG files that embed the scene that they show.

use std::io::{self, BufRead, Seek, Write};

use adler2::Adler32;
use flate2::Compression;
use flate2::write::DeflateEncoder;
use glam::UVec2;
use png::ColorType;

use crate::scene::{Deck, Scene, Setup};

pub const PNG_SIGNATURE: &[u8] = b"\x89PNG";
/// The keyword of the text chunk that holds the scene, as a deck of one slide.
const KEYWORD: &str = "vida-scene";
/// The bytes after the keyword of a compressed `iTXt` chunk with no language, including the zlib header.
const COMPRESSED: &[u8] = b"\0\x01\0\0\0\x78\x01";
/// The bytes reserved for the keys that follow the cells in the deck's text.
const LONGEST_ENDING: usize = 1 << 20;

pub struct Picture {
    pub size: UVec2,
    /// sRGB, row by row.
    pub pixels: Vec<[u8; 3]>,
    /// The alpha of each pixel, or `None` if the picture is opaque.
    pub alphas: Option<Vec<u8>>,
}

/// The first part of the chunk that embeds a scene. It holds the cells, so that they are encoded and compressed only
/// once for all the frames of a sequence.
pub struct SceneChunk {
    bytes: Vec<u8>,
    checksum: Adler32,
}

impl SceneChunk {
    /// Returns `None` if the cells are too many for a deck.
    pub fn begin(setup: &Setup) -> Option<Self> {
        let text = Some(Deck::beginning_of(setup))
            .filter(|it| it.len() + LONGEST_ENDING < Deck::LONGEST)?;
        let mut checksum = Adler32::new();
        checksum.write_slice(text.as_bytes());
        let mut packer =
            DeflateEncoder::new([KEYWORD.as_bytes(), COMPRESSED].concat(), Compression::fast());
        // A flush ends on a byte boundary, so the blocks of another deflate stream can be appended.
        let bytes = packer.write_all(text.as_bytes()).and_then(|()| packer.flush_finish());
        Some(Self { bytes: bytes.expect("writing to memory cannot fail"), checksum })
    }

    /// Returns the complete chunk. `scene` must have the setup that was given to `begin`.
    pub fn ended_with(&self, scene: &Scene) -> Vec<u8> {
        let (text, mut checksum) = (Deck::ending_of(scene), self.checksum);
        checksum.write_slice(text.as_bytes());
        let mut packer = DeflateEncoder::new(self.bytes.clone(), Compression::fast());
        let bytes = packer.write_all(text.as_bytes()).and_then(|()| packer.finish());
        let mut bytes = bytes.expect("writing to memory cannot fail");
        bytes.extend(checksum.checksum().to_be_bytes());
        bytes
    }
}

impl Picture {
    /// `scene` is a chunk to embed, from [`SceneChunk::ended_with`].
    pub fn write_png(&self, scene: Option<Vec<u8>>, out: impl Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.size.x, self.size.y);
        encoder.set_color(if self.alphas.is_some() { ColorType::Rgba } else { ColorType::Rgb });
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        let mut writer = encoder.write_header()?;
        if let Some(scene) = scene {
            writer.write_chunk(png::chunk::iTXt, &scene)?;
        }
        match &self.alphas {
            Some(alphas) => {
                let both = self
                    .pixels
                    .iter()
                    .zip(alphas)
                    .flat_map(|(&[r, g, b], &alpha)| [r, g, b, alpha]);
                writer.write_image_data(&Vec::from_iter(both))?
            }
            None => writer.write_image_data(self.pixels.as_flattened())?,
        }
        Ok(writer.finish()?)
    }
}

/// Returns the text of the scene that is embedded in a PNG file, if there is one.
pub fn scene_in(file: impl BufRead + Seek) -> Result<Option<String>, png::DecodingError> {
    let reader =
        png::Decoder::new_with_limits(file, png::Limits { bytes: Deck::LONGEST }).read_info()?;
    let chunk = reader.info().utf8_text.iter().find(|chunk| chunk.keyword == KEYWORD).cloned();
    let unpack = |mut chunk: png::text_metadata::ITXtChunk| {
        chunk.decompress_text_with_limit(Deck::LONGEST)?;
        chunk.get_text()
    };
    chunk.map(unpack).transpose()
}
