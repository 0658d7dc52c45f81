//! User-facing text and its translation. The sentences themselves are in `assets/locales/`.

mod catalogue;
mod language;
mod message;
#[cfg(test)]
mod tests;

use std::fmt;
use std::path::Path;

pub use language::Language;
pub use message::{Message, ToMessage};
pub(crate) use message::{message, to_message_by_display};

/// A number that is shown with the language's thousands separators.
#[derive(Clone, Copy)]
pub struct Count(pub u64);

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&Language::English.count(self.0))
    }
}

impl ToMessage for Count {
    fn message(&self) -> Message {
        Message::Count(self.0)
    }
}

/// A parse error that describes the expected form of a value.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}", self.message())]
pub struct Expected(pub Message);

impl ToMessage for Expected {
    fn message(&self) -> Message {
        message!("expected", value = self.0)
    }
}

/// Formats a number of bytes, such as `512 MiB` or `1.50 GiB`.
pub fn in_bytes(count: u64) -> String {
    format!("{:.2}", bytesize::ByteSize(count)).replace(".00", "")
}

/// Returns a warning that a file is saved in `format`, if its extension is not one of the `usual` ones.
pub fn format_despite_name(path: &Path, format: &str, usual: &[&str]) -> Option<Message> {
    let extension = path.extension()?.to_string_lossy().into_owned();
    let is_usual = usual.iter().any(|it| it.eq_ignore_ascii_case(&extension));
    (!is_usual).then(|| message!("format-despite-name", format, extension))
}

/// Truncates user input to a length that a message can quote.
pub fn excerpt(text: &str) -> &str {
    &text[..text.floor_char_boundary(80)]
}
