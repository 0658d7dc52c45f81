//! Opens any file that Vida reads: a pattern, a deck, or a picture with an embedded scene.

use std::io::{self, Cursor, Read};
use std::path::Path;

use super::picture::{self, PNG_SIGNATURE};
use crate::pattern::format::{Budget, ReadError, Reader};
use crate::pattern::{PatternFile, is_image};
use crate::platform::{self, fs};
use crate::scene::{Deck, DeckError, Slide};
use crate::text::{self, NotText};
use crate::words::{Message, ToMessage, message};

/// The number of bytes read to detect a file's kind.
const HEAD: u64 = 1 << 16;

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum OpenError {
    Unreadable(#[from] io::Error),
    TooLong,
    DamagedPng(#[from] png::DecodingError),
    NotText(#[from] NotText),
    Pattern(#[from] ReadError),
    Deck(#[from] DeckError),
}

impl ToMessage for OpenError {
    fn message(&self) -> Message {
        match self {
            Self::Unreadable(cause) => message!("unreadable", cause),
            Self::TooLong => message!("document-too-long"),
            Self::DamagedPng(cause) => message!("png-damaged", cause = cause.to_string()),

            Self::NotText(error) => error.message(),
            Self::Pattern(error) => error.message(),
            Self::Deck(error) => error.message(),
        }
    }
}

pub enum Document {
    Pattern(PatternFile),
    Deck(Deck),
    /// A PNG that Vida exported, as a one-slide deck of its embedded scene.
    Picture(Deck),
    /// The bytes of any other picture, which could be made into cells.
    Image(Vec<u8>),
}

impl Document {
    /// Opens a file, or standard input for `-`. A problem in the file is ignored if `flags` override that part of it.
    pub fn open(path: &Path, flags: &Slide, budget: Budget) -> Result<Self, OpenError> {
        Self::open_with(path, flags.reader(budget), flags, budget)
    }

    /// Like [`Self::open`], with a given reader for a pattern file.
    pub fn open_with(
        path: &Path,
        reader: Reader,
        flags: &Slide,
        budget: Budget,
    ) -> Result<Self, OpenError> {
        if path == Path::new("-") {
            return Self::read(path, (io::stdin(), 0), reader, flags, budget);
        }
        Self::read(path, fs::open(path)?, reader, flags, budget)
    }

    /// Detects the kind from the contents, except that a `.toml` file is always read as a deck, so that its errors make
    /// sense. `length` is 0 for a stream.
    fn read(
        path: &Path,
        (mut source, length): (impl Read, u64),
        reader: Reader,
        flags: &Slide,
        budget: Budget,
    ) -> Result<Self, OpenError> {
        let mut bytes = Vec::new();
        source.by_ref().take(HEAD).read_to_end(&mut bytes)?;
        let is_picture = is_image(&bytes);
        let is_deck = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"))
            || Deck::looks_like_deck(&io::read_to_string(text::decoder(&bytes[..]))?);
        if !is_picture && !is_deck {
            reader.check_length(length)?;
            return Ok(Self::Pattern(reader.read(Cursor::new(bytes).chain(source))?));
        }

        let most = HEAD + Deck::LONGEST as u64;
        if length > most || source.take(most).read_to_end(&mut bytes)? as u64 == most {
            return Err(OpenError::TooLong);
        }
        let text = if is_picture {
            let embedded =
                bytes.starts_with(PNG_SIGNATURE).then(|| picture::scene_in(Cursor::new(&bytes)));
            let Some(text) = embedded.transpose()?.flatten() else { return Ok(Self::Image(bytes)) };
            text
        } else {
            text::decode(&bytes)?
        };
        let folder = path.parent().filter(|_| !is_picture && platform::HOST.has_folders);
        let deck = Deck::read_under(text, flags, folder, budget)?;
        Ok(if is_picture { Self::Picture(deck) } else { Self::Deck(deck) })
    }
}
