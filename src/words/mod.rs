//! What users read, in each language. The sentences themselves are in `assets/locales/`.

pub mod catalogue;
mod language;
mod message;
#[cfg(test)]
mod tests;

use std::fmt;
use std::path::Path;

pub use language::Language;
pub use message::{Message, Worded};
pub(crate) use message::{message, worded_as_displayed};

/// A number whose thousands are set apart, as the language has it.
#[derive(Clone, Copy)]
pub struct Count(pub u64);

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&Language::English.count(self.0))
    }
}

impl Worded for Count {
    fn message(&self) -> Message {
        Message::Count(self.0)
    }
}

/// What a value should have looked like.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}", self.message())]
pub struct Expected(pub Message);

impl Worded for Expected {
    fn message(&self) -> Message {
        message!("expected", value = self.0)
    }
}

/// `512 MiB`, or `1.50 GiB`.
pub fn in_bytes(count: u64) -> String {
    format!("{:.2}", bytesize::ByteSize(count)).replace(".00", "")
}

/// What to say of a file in that format, if its extension is none of the `usual` ones.
pub fn format_despite_name(path: &Path, format: &str, usual: &[&str]) -> Option<Message> {
    let extension = path.extension()?.to_string_lossy().into_owned();
    let is_usual = usual.iter().any(|it| it.eq_ignore_ascii_case(&extension));
    (!is_usual).then(|| message!("format-despite-name", format, extension))
}

/// As much of what someone has written as a message quotes.
pub fn excerpt(text: &str) -> &str {
    &text[..text.floor_char_boundary(80)]
}
