//! Encodes a scene or a deck as the fragment of a URL. See `docs/web.md`.

mod mending;
mod packing;
mod read;
#[cfg(test)]
mod tests;
mod write;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::{Deck, DeckError, NoSlide, RequestError, Slide};
use crate::words::{Count, Expected, Language, Message, ToMessage, in_bytes, message};

/// The longest URL that browsers accept.
const LONGEST: usize = 2_000_000;
/// The most bytes of text that a link may unpack to.
const MOST_TEXT: u64 = 4 << 20;
/// The most bytes that the cells of all a link's slides may take.
const MOST_CELLS: u64 = 32 << 20;
const MOST_SLIDES: usize = 1000;
const LONGEST_CAPTION: usize = 1000;

#[derive(Debug, Default)]
pub struct Link {
    /// The keys of the link's scene, or overrides for its deck's slide. Their cells have been read.
    pub keys: Slide,
    pub deck: Option<Arc<Deck>>,
    /// The number of the slide to open, from 1.
    pub slide: Option<u32>,
    pub language: Option<Language>,
    pub presents: bool,
    /// Whether the link specifies a world or a look, rather than only a language.
    pub has_scene: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum LinkError {
    TooLong,
    Twice(String),
    /// There is no such key.
    Key(Message),
    Value {
        key: String,
        problem: Message,
    },
    /// The packed value of this key, `cells` or `deck`, is corrupt.
    Damaged(&'static str),
    Newer(u32),
    /// Opening the link would take too much memory.
    TooMuch(Message),
    Request(#[from] RequestError),
    Deck(#[from] DeckError),
    Slide(#[from] NoSlide),
}

impl ToMessage for LinkError {
    fn message(&self) -> Message {
        match self {
            Self::TooLong => {
                message!("link-too-long", most = Count(LONGEST as u64), text = in_bytes(MOST_TEXT))
            }
            Self::Twice(key) => message!("link-key-twice", key),
            Self::Value { key, problem } => message!("in-file", name = key, cause = problem),
            Self::Damaged(key) => message!("link-damaged", key),
            Self::Newer(version) => message!("link-newer", version),
            Self::Key(problem) | Self::TooMuch(problem) => problem.clone(),
            Self::Request(error) => error.message(),
            Self::Deck(error) => message!("link-deck", error),
            Self::Slide(error) => error.message(),
        }
    }
}

/// The address of a site that `scripts/web` built, with no fragment.
#[derive(Clone, Debug, PartialEq)]
pub struct Site(String);

/// The address at which `scripts/web` serves the site.
impl Default for Site {
    fn default() -> Self {
        Self("http://localhost:8000/".into())
    }
}

fn is_address(text: &str) -> bool {
    let is_scheme = |it: &str| ["http", "https", "file"].iter().any(|x| it.eq_ignore_ascii_case(x));
    text.split_once("://").is_some_and(|(scheme, rest)| is_scheme(scheme) && !rest.is_empty())
}

impl FromStr for Site {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        let address = text.trim().split('#').next().unwrap_or_default();
        let is_fine = is_address(address) && !address.contains(char::is_control);
        let site = is_fine.then(|| Self(address.replace(' ', "%20")));
        site.ok_or(Expected(message!("value-site")))
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
