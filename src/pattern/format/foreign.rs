//! Recognises files in other formats that people mistake for patterns.

use super::{Problem, size_line, text};
use crate::words::message;

/// The number of bytes sampled to tell text from binary data.
const SAMPLE: usize = 4096;

/// Refuses a file in another format, and names the format. `text` is the file's start, or all of it if `is_whole`.
pub fn refuse(text: &str, is_whole: bool) -> Result<(), Problem> {
    let other = |format, advice| Err(Problem::OtherFormat(format, advice));
    let convert = message!("format-picture-advice");
    match text.as_bytes() {
        [b'P', b'K', 3, 4, ..] => other(message!("format-zip"), message!("format-zip-advice")),
        _ if is_gif_or_tiff(text) || is_jpeg_or_bmp(text) => {
            other(message!("format-picture"), convert)
        }
        [1..=255, 0, 1..=255, 0, ..] | [0, 1..=255, 0, 1..=255, ..] => {
            other(message!("format-utf16"), message!("format-utf16-advice"))
        }
        _ if is_netpbm(text) => other(message!("format-netpbm"), convert),
        _ if is_binary(text, is_whole) => Err(Problem::Binary),
        _ if text::lines(text)
            .next()
            .is_some_and(|it| it.number == 1 && it.text.starts_with("@RULE")) =>
        {
            other(message!("format-rule-table"), message!("format-rule-table-advice"))
        }
        _ => Ok(()),
    }
}

fn is_gif_or_tiff(text: &str) -> bool {
    ["GIF87a", "GIF89a", "II*\0", "MM\0*"].iter().any(|magic| text.starts_with(magic))
}

fn is_jpeg_or_bmp(text: &str) -> bool {
    let head = &text[..text.floor_char_boundary(32)];
    let is_bmp = head.starts_with("BM") && head.contains("\0\0\0\0");
    is_bmp || head.contains("JFIF\0") || head.contains("Exif\0")
}

/// Whether `text` has a Netpbm magic number such as `P4`, then a width. A title such as "P2 oscillator" has no width.
fn is_netpbm(text: &str) -> bool {
    let lines = text::lines(text).filter(|line| !line.text.starts_with('#'));
    let mut words = lines.flat_map(|line| line.text.split_whitespace());
    matches!(text.as_bytes(), [b'P', b'1'..=b'6', gap, ..] if gap.is_ascii_whitespace())
        && words.nth(1).is_some_and(|width| width.parse::<u32>().is_ok())
}

/// Tolerates a few control characters, since old programs pad text with zeros or put their own bytes before it.
fn is_binary(text: &str, is_whole: bool) -> bool {
    let text = if is_whole { text.trim_end_matches(['\0', '\x1a']) } else { text };
    let sample = &text[..text.floor_char_boundary(SAMPLE)];
    let controls = sample.chars().filter(|c| c.is_ascii_control() && !c.is_whitespace()).count();
    controls > 2.max(sample.len() / 25) && size_line::find(sample).is_none()
}
