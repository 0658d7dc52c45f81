//! A scene's caption: its text, its layout and its QR code.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use strum::{EnumString, IntoStaticStr, VariantArray};

use super::request::bad_key;
use super::{RequestError, Site, markdown};
use crate::words::{Count, Expected, Language, message};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Caption {
    pub title: TranslatableText,
    /// Smaller text under the title, in [Markdown](markdown).
    pub detail: TranslatableText,
    pub layout: Layout,
    /// Whether a title stands under the world instead of over it, because the cells are words too.
    pub is_under_words: bool,
    pub qr: Qr,
}

impl Caption {
    /// The number of lines to leave room for. The detail counts as one, unless it has a list.
    pub fn lines(&self, language: Language) -> usize {
        let [title, detail] = [&self.title, &self.detail].map(|it| it.translate(language));
        let lines = markdown::parse(detail);
        let has_list = lines.iter().any(|it| it.depth > 0);
        usize::from(!title.is_empty())
            + if has_list { lines.len() } else { usize::from(!detail.is_empty()) }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, VariantArray, IntoStaticStr)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Layout {
    /// Under the world.
    #[default]
    Caption,
    /// In large type over the middle of the world.
    Title,
    /// In a column beside the world.
    Side,
}

/// What a QR code links to.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Qr {
    #[default]
    Off,
    /// The slide's own world. In a `Scene` this holds the link's fragment; in a `Slide` it is still empty.
    Own(Arc<str>),
    Address(Arc<str>),
}

impl Qr {
    /// The longest address or fragment in bytes. The largest QR code holds 2,953, which leaves room for the site's URL.
    pub const LONGEST: usize = 2700;

    pub fn address(&self, site: &Site) -> Option<String> {
        match self {
            Self::Off => None,
            Self::Own(fragment) => Some(format!("{site}#{fragment}")),
            Self::Address(address) => Some(address.to_string()),
        }
    }
}

impl FromStr for Qr {
    type Err = Expected;

    fn from_str(text: &str) -> Result<Self, Expected> {
        match text.to_ascii_lowercase().parse() {
            Ok(true) => Ok(Self::Own("".into())),
            Ok(false) => Ok(Self::Off),
            _ if text.contains([':', '.']) && text.len() <= Self::LONGEST => {
                Ok(Self::Address(text.into()))
            }
            _ => Err(Expected(message!("value-qr"))),
        }
    }
}

impl fmt::Display for Qr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Address(address) => address.fmt(f),
            other => (*other != Self::Off).fmt(f),
        }
    }
}

/// A text, or its translations by language code.
#[derive(Clone, Debug, PartialEq)]
pub enum TranslatableText {
    Plain(Arc<str>),
    Translated(Arc<BTreeMap<String, String>>),
}

impl Default for TranslatableText {
    fn default() -> Self {
        Self::Plain("".into())
    }
}

impl TranslatableText {
    /// The most characters in a text shown on a slide, and in a slide's notes.
    pub(super) const LONGEST_SHOWN: usize = 10_000;
    pub(super) const LONGEST_NOTES: usize = 100_000;

    /// Refuses the `words` of `key` if they have more than `most` characters.
    pub(super) fn check_length(
        words: Option<&Self>,
        key: &'static str,
        most: usize,
    ) -> Result<(), RequestError> {
        match words.is_some_and(|it| it.longest() > most) {
            true => bad_key(key, message!("words-too-long", key, most = Count(most as u64))),
            false => Ok(()),
        }
    }

    /// The number of characters in the longest translation.
    pub fn longest(&self) -> usize {
        let letters = |text: &str| text.chars().count();
        match self {
            Self::Plain(text) => letters(text),
            Self::Translated(texts) => texts.values().map(|it| letters(it)).max().unwrap_or(0),
        }
    }

    /// Returns the Markdown that shows this text as it is, if that is another text.
    pub(super) fn escaped(&self) -> Option<Self> {
        let escaped = match self {
            Self::Plain(text) => Self::Plain(markdown::escape(text).into()),
            Self::Translated(texts) => {
                let escaped = texts.iter().map(|(code, it)| (code.clone(), markdown::escape(it)));
                Self::Translated(Arc::new(escaped.collect()))
            }
        };
        Some(escaped).filter(|it| it != self)
    }

    /// Returns the text in `language`, or else in English, or else in any language.
    pub fn translate(&self, language: Language) -> &str {
        match self {
            Self::Plain(text) => text,
            Self::Translated(texts) => {
                let known = [language, Language::English].into_iter().find_map(|language| {
                    texts.iter().find(|(code, _)| code.eq_ignore_ascii_case(language.code()))
                });
                known.or(texts.first_key_value()).map_or("", |(_, text)| text)
            }
        }
    }
}
