//! Decodes files as text: UTF-8, or the encoding that a byte-order mark names.

use std::io::{self, Read};
use std::path::Path;

use encoding_rs::UTF_8;

use crate::platform::fs;
use crate::words::{Message, ToMessage, in_bytes, message};

/// The most bytes that are read whole from a file, and from a pipe or a device.
const LONGEST_FILE: u64 = 1 << 30;
const LONGEST_STREAM: u64 = 64 << 20;

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub struct NotText {
    line: usize,
}

impl ToMessage for NotText {
    fn message(&self) -> Message {
        message!("not-text", line = self.line)
    }
}

/// Decodes text. Refuses invalid bytes, since saving the file again would lose them for good.
pub fn decode(bytes: &[u8]) -> Result<String, NotText> {
    match UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (text, ..) => {
            let before = text.lines().take_while(|it| !it.contains(char::REPLACEMENT_CHARACTER));
            Err(NotText { line: before.count() + 1 })
        }
    }
}

/// Reads a whole file, unless it has more than `most` bytes.
pub fn read_bytes(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let (file, length) = fs::open(path)?;
    // A pipe or a device has no length, and may never end.
    let most = if length == 0 { most.min(LONGEST_STREAM) } else { most };
    let mut bytes = Vec::new();
    if length > most || file.take(most.saturating_add(1)).read_to_end(&mut bytes)? as u64 > most {
        let cause = message!("file-too-long", most = in_bytes(most));
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause.to_string()));
    }
    Ok(bytes)
}

/// Reads a text file. Invalid text is an error of the kind [`io::ErrorKind::InvalidData`].
pub fn read_file(path: &Path) -> io::Result<String> {
    read_file_within(path, LONGEST_FILE)
}

/// Like [`read_file`], for a file of at most `most` bytes.
pub fn read_file_within(path: &Path, most: u64) -> io::Result<String> {
    decode(&read_bytes(path, most)?)
        .map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error))
}

/// Like [`decode`] for a stream, except that invalid bytes become [`char::REPLACEMENT_CHARACTER`].
pub fn decoder<R: Read>(bytes: R) -> impl Read + use<R> {
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    decoder.encoding(Some(UTF_8)).bom_override(true).strip_bom(true).build(bytes)
}
