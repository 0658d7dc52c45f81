//! Compresses text into a URL-safe form: `v1.`, then a zlib stream in base 64.

use std::io::Read;

use base64::prelude::*;
use flate2::Compression;
use flate2::read::{ZlibDecoder, ZlibEncoder};

use super::{LinkError, MOST_TEXT};

const VERSION: u32 = 1;

pub fn pack(text: &str) -> Result<String, LinkError> {
    if text.len() as u64 > MOST_TEXT {
        return Err(LinkError::TooLong);
    }
    let mut bytes = Vec::new();
    let mut packer = ZlibEncoder::new(text.as_bytes(), Compression::default());
    packer.read_to_end(&mut bytes).expect("reading from memory cannot fail");
    Ok(format!("v{VERSION}.{}", BASE64_URL_SAFE_NO_PAD.encode(bytes)))
}

/// Unpacks the `value` of `key`. A value that is not packed is returned unchanged.
pub fn unpack(key: &'static str, value: String) -> Result<String, LinkError> {
    // Line wrapping may have inserted spaces.
    let tight = String::from_iter(value.split_whitespace());
    let parts = tight.strip_prefix('v').and_then(|rest| rest.split_once('.'));
    let letters = match parts.map(|(version, letters)| (version.parse(), letters)) {
        Some((Ok(VERSION), letters)) => letters,
        Some((Ok(version), _)) if version > VERSION => return Err(LinkError::Newer(version)),
        _ => return Ok(value),
    };
    // A chat program may have dropped a final `_` or `-`. The stream's checksum tells which.
    let text = ["", "_", "-"].iter().find_map(|end| inflated(&format!("{letters}{end}")));
    match text.ok_or(LinkError::Damaged(key))? {
        text if text.len() as u64 > MOST_TEXT => Err(LinkError::TooLong),
        text => String::from_utf8(text).map_err(|_| LinkError::Damaged(key)),
    }
}

/// Decodes and decompresses, stopping one byte past the most that a link may hold.
fn inflated(letters: &str) -> Option<Vec<u8>> {
    let (bytes, mut text) = (BASE64_URL_SAFE_NO_PAD.decode(letters).ok()?, Vec::new());
    ZlibDecoder::new(&bytes[..]).take(MOST_TEXT + 1).read_to_end(&mut text).ok()?;
    Some(text)
}
