//! Whatever can be opened: a pattern, a deck, or a picture that carries a scene.

use std::io::{self, Cursor, Read};
use std::path::Path;

use super::picture::{self, PNG_SIGNATURE};
use crate::pattern::{PatternFile, format};
use crate::scene::Deck;

/// Enough of a file to tell what it is.
const HEAD: u64 = 1 << 16;
const LARGEST: u64 = 1 << 30;

pub enum Document {
    Pattern(PatternFile),
    Deck(Deck),
    /// A deck of the one scene that it shows.
    Picture(Deck),
}

impl Document {
    /// It goes by what is in the file; but a mistake in a `.toml` one is told as a deck's.
    pub fn read(path: &Path, source: io::Result<impl Read>) -> Result<Self, String> {
        let unreadable = |error: io::Error| format!("cannot be read: {error}");
        let (mut source, mut bytes) = (source.map_err(unreadable)?, Vec::new());
        source.by_ref().take(HEAD).read_to_end(&mut bytes).map_err(unreadable)?;
        let is_picture = bytes.starts_with(PNG_SIGNATURE);
        let is_deck = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"))
            || Deck::is_start_of_one(&String::from_utf8_lossy(&bytes));
        if !is_picture && !is_deck {
            return format::load(Ok(Cursor::new(bytes).chain(source)))
                .map(Self::Pattern)
                .map_err(|it| it.to_string());
        }

        if source.take(LARGEST).read_to_end(&mut bytes).map_err(unreadable)? as u64 == LARGEST {
            return Err("it is over 1 GiB, which no deck or picture of Vida's is".into());
        }
        let text = if is_picture {
            let scene = picture::scene_in(Cursor::new(bytes))
                .map_err(|it| format!("this PNG is damaged: {it}"))?;
            scene.ok_or(
                "this PNG carries no scene: only those that Vida exports do, and editors drop it",
            )?
        } else {
            String::from_utf8(bytes).map_err(|error| {
                let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
                format!("line {line}: a deck must be saved as UTF-8")
            })?
        };
        let deck = Deck::read(text).map_err(|error| error.to_string())?;
        Ok(if is_picture { Self::Picture(deck) } else { Self::Deck(deck) })
    }
}
