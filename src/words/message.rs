//! Messages for the user, which are translated only where they are shown.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Language;
use super::catalogue::{self, Place};

const LONGEST_SENTENCE: usize = 1000;

/// A translatable text. Its `Display` is in English, for the terminal and the log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Message {
    /// An entry of the catalogues, with the values of its variables.
    Entry {
        id: &'static str,
        variables: Vec<(&'static str, Message)>,
    },
    /// Text that a data file gives in English, and that other languages' catalogues translate under `id`.
    Name {
        id: String,
        english: &'static str,
    },
    /// The same in every language: a file's name, a rule's spelling, a system's own words.
    Verbatim(String),
    Count(u64),
    /// A number that is written with a decimal point.
    Decimal(String),
    /// A comma-separated list.
    List(Vec<Message>),
}

/// An entry of the catalogues: `message!("cannot-open", name, error = error.cause)`.
macro_rules! message {
    ($id:literal) => {
        $crate::words::Message::of($id)
    };
    ($id:literal $(, $name:ident $(= $value:expr)?)+ $(,)?) => {
        $crate::words::Message::Entry {
            id: $id,
            variables: vec![$((
                stringify!($name),
                $crate::words::ToMessage::message(&$crate::words::message!(@ $name $($value)?)),
            )),+],
        }
    };
    (@ $name:ident) => { $name };
    (@ $name:ident $value:expr) => { $value };
}
pub(crate) use message;

impl Message {
    pub const NOTHING: Self = Self::Verbatim(String::new());

    pub const fn of(id: &'static str) -> Self {
        Self::Entry { id, variables: Vec::new() }
    }

    /// Returns the text for a window, a page or a picture.
    pub fn translate(&self, language: Language) -> String {
        self.text(language, Place::Window)
    }

    pub(super) fn text(&self, language: Language, place: Place) -> String {
        match self {
            Self::Entry { id, variables } => catalogue::translate((language, place), id, variables)
                .unwrap_or_else(|| id.to_string()),
            Self::Name { id, english } => catalogue::translate((language, place), id, &[])
                .unwrap_or_else(|| english.to_string()),
            Self::Verbatim(text) => text.clone(),
            Self::Count(count) => language.count(*count),
            Self::Decimal(number) => language.decimal(number),
            Self::List(items) => {
                Vec::from_iter(items.iter().map(|it| it.text(language, place))).join(", ")
            }
        }
    }

    /// Like [`Self::translate`], but capitalised and limited in length for display in the window.
    pub fn sentence(&self, language: Language) -> String {
        let text = self.translate(language);
        let mut letters = text.chars();
        letters
            .next()
            .into_iter()
            .flat_map(char::to_uppercase)
            .chain(letters)
            .take(LONGEST_SENTENCE)
            .collect()
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text(Language::English, Place::Terminal))
    }
}

/// A value that can be converted to a message, or used as a variable in one.
pub trait ToMessage {
    fn message(&self) -> Message;
}

impl ToMessage for Message {
    fn message(&self) -> Message {
        self.clone()
    }
}

impl<T: ToMessage + ?Sized> ToMessage for &T {
    fn message(&self) -> Message {
        T::message(self)
    }
}

impl<T: ToMessage> ToMessage for Option<T> {
    fn message(&self) -> Message {
        self.as_ref().map_or(Message::NOTHING, T::message)
    }
}

impl ToMessage for Path {
    fn message(&self) -> Message {
        Message::Verbatim(self.display().to_string())
    }
}

impl ToMessage for PathBuf {
    fn message(&self) -> Message {
        self.as_path().message()
    }
}

/// Implements [`ToMessage`] through `Display`, for types that read the same in every language.
macro_rules! to_message_by_display {
    ($($type:ty),+) => {
        $(impl $crate::words::ToMessage for $type {
            fn message(&self) -> $crate::words::Message {
                $crate::words::Message::Verbatim(self.to_string())
            }
        })+
    };
}
pub(crate) use to_message_by_display;

to_message_by_display!(
    str,
    String,
    Arc<str>,
    char,
    u8,
    u16,
    u32,
    u64,
    usize,
    i32,
    i64,
    f64,
    std::io::Error
);
