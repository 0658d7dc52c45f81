//! Converts text and images to cells.

use std::io::Cursor;

use egui::text::LayoutJob;
use egui::{Align, Color32, FontId};
use glam::IVec3;
use image::imageops::{self, BiLevel, FilterType};
use image::{DynamicImage, GrayImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Luma};

use super::{Pattern, PatternFile, max_side};
use crate::bidi;
use crate::fonts::{missing_letters, with_fonts};
use crate::rule::Dimensions;
use crate::words::{Count, Message, message};

const MOST_PIXELS: u64 = 8192 * 8192;
const MOST_LETTERS: usize = 200;
/// Text is drawn at this size in pixels, with strokes widened by `BOLDNESS` pixels on each side, and then halved.
const FONT_SIZE: f32 = 72.0;
const BOLDNESS: i32 = 2;

/// Options for converting a greyscale image to cells.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RasterOptions {
    /// The width of the result in cells. `None` gives one cell per pixel.
    pub width: Option<u32>,
    /// Pixels darker than this fraction of white are alive. `None` means one half.
    pub threshold: Option<f64>,
    pub dithers: bool,
    /// Whether light pixels are alive instead of dark ones.
    pub inverts: bool,
}

/// Whether `head` is the start of a PNG, JPEG or Netpbm file.
pub fn is_image(head: &[u8]) -> bool {
    match image::guess_format(head) {
        Ok(ImageFormat::Pnm) => head.get(2).is_some_and(u8::is_ascii_whitespace),
        format => matches!(format, Ok(ImageFormat::Png | ImageFormat::Jpeg)),
    }
}

fn check_size(width: u64, height: u64, most: u64) -> Result<(), Message> {
    let refusal = || message!("image-too-large", width, height, most = Count(most));
    let side = max_side(Dimensions::Two);
    if width.max(height) > side.into() {
        return Err(message!("image-too-wide", width, height, most = Count(side.into())));
    }
    if width.saturating_mul(height) <= most { Ok(()) } else { Err(refusal()) }
}

/// Whether `bytes` is a JPEG that ends before its end marker. The decoder would make up the missing rows.
fn is_cut_short_jpeg(bytes: &[u8]) -> bool {
    let Some(mut rest) = bytes.strip_prefix(b"\xff\xd8") else { return false };
    loop {
        rest = match rest {
            [] => return true,
            [0xff, 0xd9, ..] => return false,
            // A segment is skipped by its length, since it may hold a thumbnail with an end of its own.
            [0xff, 0xc0..=0xcf | 0xda..=0xfe, high, low, ..] => {
                rest.get(2 + usize::from(u16::from_be_bytes([*high, *low]))..).unwrap_or_default()
            }
            [_, after @ ..] => after,
        };
    }
}

impl RasterOptions {
    /// The line by which a pattern says that its cells are words.
    pub const WORDS_COMMENT: &str = "#C Words as cells\n";

    /// Converts an image file to cells. Its Exif orientation is applied, and transparent pixels are dead.
    pub fn image(self, bytes: &[u8]) -> Result<PatternFile, Message> {
        if !is_image(bytes) {
            return Err(message!("image-format"));
        }
        let damaged = |cause: ImageError| message!("image-damaged", cause = cause.to_string());
        let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format();
        let mut decoder = reader
            .map_err(ImageError::from)
            .and_then(ImageReader::into_decoder)
            .map_err(damaged)?;
        let ((width, height), orientation) =
            (decoder.dimensions(), decoder.orientation().map_err(damaged)?);
        check_size(width.into(), height.into(), MOST_PIXELS)?;
        if is_cut_short_jpeg(bytes) {
            return Err(message!("image-cut-short"));
        }
        let mut picture = DynamicImage::from(
            DynamicImage::from_decoder(decoder).map_err(damaged)?.into_luma_alpha8(),
        );
        picture.apply_orientation(orientation);
        let picture = picture.into_luma_alpha8();
        let shades = GrayImage::from_fn(picture.width(), picture.height(), |x, y| {
            let [light, alpha] = picture[(x, y)].0.map(u16::from);
            let ink = if self.inverts { light } else { 255 - light };
            Luma([255 - (ink * alpha / 255) as u8])
        });
        self.trace(shades, MOST_PIXELS)
    }

    /// Converts text to cells, with each line centred.
    pub fn text(self, text: &str) -> Result<PatternFile, Message> {
        if text.trim().is_empty() || text.chars().count() > MOST_LETTERS {
            return Err(message!("text-length", most = MOST_LETTERS));
        }
        let mut shades = lettering(text.trim());
        if self.inverts {
            imageops::invert(&mut shades);
        }
        let width = self.width.or(Some(shades.width() / 2));
        // A straight edge often halves a row of cells. Rounding would fray it at a threshold of exactly a half.
        let threshold = self.threshold.or(Some(0.504));
        let mut file = Self { width, threshold, ..self }.trace(shades, MOST_PIXELS / 16)?;
        file.notices.extend(missing_letters([text]));
        let name =
            (!text.trim().contains(char::is_control)).then(|| format!("#N {}\n", text.trim()));
        file.comments = (name.unwrap_or_default() + Self::WORDS_COMMENT).into();
        Ok(file)
    }

    fn trace(self, mut shades: GrayImage, most: u64) -> Result<PatternFile, Message> {
        if let Some(width) = self.width.filter(|&it| it != shades.width() && !shades.is_empty()) {
            let height = (f64::from(shades.height()) * f64::from(width)
                / f64::from(shades.width()))
            .round()
            .max(1.0);
            check_size(width.into(), height as u64, most)?;
            shades = imageops::resize(&shades, width, height as u32, FilterType::Triangle);
        }
        // The crate's dithering needs a neighbour on each side.
        if self.dithers && shades.width().min(shades.height()) > 1 {
            imageops::dither(&mut shades, &BiLevel);
        }
        let lightest = 255.0 * self.threshold.unwrap_or(0.5);
        let corner = -IVec3::new(shades.width() as i32, shades.height() as i32, 0) / 2;
        let mut pattern = Pattern::default();
        for (y, row) in (0..).zip(shades.chunks(shades.width().max(1) as usize)) {
            for (x, pixels) in (0..).step_by(64).zip(row.chunks(64)) {
                let bits = pixels
                    .iter()
                    .rev()
                    .fold(0, |bits, &it| bits << 1 | u64::from(f64::from(it) < lightest));
                pattern.add_word(corner + IVec3::new(x, y, 0), 0, bits);
            }
        }
        let notices = Vec::from_iter(pattern.is_empty().then_some(message!("image-without-cells")));
        Ok(PatternFile { pattern, notices, ..PatternFile::default() })
    }
}

/// Renders text in black on white, bolder than the font.
fn lettering(text: &str) -> GrayImage {
    let mut job = LayoutJob::simple(
        text.into(),
        FontId::proportional(FONT_SIZE),
        Color32::WHITE,
        f32::INFINITY,
    );
    job.halign = Align::Center;
    // Letter spacing would break the joins between Arabic letters.
    if !text.chars().any(bidi::is_right_to_left) {
        job.sections[0].format.extra_letter_spacing = 2.0 * BOLDNESS as f32;
    }
    let (galley, atlas) = with_fonts(|fonts| (bidi::lay_out(fonts, job.clone()), fonts.image()));
    let frame = Some(galley.mesh_bounds)
        .filter(egui::Rect::is_finite)
        .unwrap_or(galley.rect)
        .expand(2.0 * BOLDNESS as f32);
    let mut shades =
        GrayImage::from_pixel(frame.width() as u32, frame.height() as u32, Luma([255]));
    let around = || -BOLDNESS..=BOLDNESS;
    let pen = Vec::from_iter(
        around()
            .flat_map(|x| around().map(move |y| (x, y)))
            .filter(|(x, y)| x * x + y * y <= BOLDNESS.pow(2) + 1),
    );
    for (row, glyph) in
        galley.rows.iter().flat_map(|row| row.glyphs.iter().map(move |it| (row, it)))
    {
        let corner = (row.pos + glyph.pos.to_vec2() + glyph.uv_rect.offset - frame.min).round();
        let ([left, top], [right, bottom]) =
            (glyph.uv_rect.min.map(i32::from), glyph.uv_rect.max.map(i32::from));
        for (x, y) in (top..bottom).flat_map(|y| (left..right).map(move |x| (x, y))) {
            let shade = 255 - atlas[(x as usize, y as usize)].a();
            for (across, down) in &pen {
                let at = [corner.x as i32 + x - left + across, corner.y as i32 + y - top + down];
                if let Some(Luma([pixel])) =
                    shades.get_pixel_mut_checked(at[0] as u32, at[1] as u32)
                {
                    *pixel = shade.min(*pixel);
                }
            }
        }
    }
    shades
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bar_of_an_h_is_straight() {
        let cells = RasterOptions::default().text("Hola").unwrap().pattern;
        let left = cells.bounds().unwrap().min.x;
        let column =
            |x| Vec::from_iter(cells.cells().filter(|it| it.0.x == left + x).map(|it| it.0.y));
        assert!((8..14).all(|x| column(x) == column(7)) && (3..8).contains(&column(7).len()));
    }

    #[test]
    fn a_jpeg_that_is_cut_short_and_a_png_that_is_too_wide_are_refused() {
        let (mut rng, mut bytes) = (fastrand::Rng::with_seed(1), Cursor::new(Vec::new()));
        GrayImage::from_fn(64, 64, |_, _| Luma([rng.u8(..)]))
            .write_to(&mut bytes, ImageFormat::Jpeg)
            .unwrap();
        // A comment that holds an end marker stands in for a thumbnail.
        let whole = [b"\xff\xd8\xff\xfe\0\x04\xff\xd9", &bytes.get_ref()[2..]].concat();
        let traced = |bytes: &[u8]| {
            RasterOptions::default().image(bytes).map(drop).map_err(|it| it.to_string())
        };
        assert_eq!(traced(&[&whole[..], b"a camera's \xff\xda trailer"].concat()), Ok(()));
        assert!(
            (whole.len() / 2..whole.len() - 1)
                .step_by(97)
                .all(|end| traced(&whole[..end]) == Err("the picture is cut short".into()))
        );

        let mut bytes = Vec::new();
        let mut header = png::Encoder::new(&mut bytes, 2_000_000, 1).write_header().unwrap();
        header.write_chunk(png::chunk::IDAT, &[]).unwrap();
        drop(header);
        assert!(traced(&bytes).unwrap_err().contains("a side can be at most"));
    }
}
