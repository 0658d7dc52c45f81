//! The supported languages, and how each writes numbers.

use strum::{EnumString, IntoStaticStr, VariantArray};
use thousands::Separable;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, VariantArray, IntoStaticStr)]
#[strum(ascii_case_insensitive)]
pub enum Language {
    #[default]
    #[strum(serialize = "en")]
    English,
    #[strum(serialize = "es")]
    Spanish,
}

impl Language {
    /// Returns the language of a tag such as `es` or `es-MX`, if it is supported.
    pub fn of_tag(tag: &str) -> Option<Self> {
        tag.split(['-', '_']).next()?.parse().ok()
    }

    /// Returns the first of the system's preferred languages that is supported.
    pub fn of_locale() -> Self {
        sys_locale::get_locales().find_map(|tag| Self::of_tag(&tag)).unwrap_or_default()
    }

    pub fn code(self) -> &'static str {
        self.into()
    }

    /// Formats a number with thousands separators. Spanish uses none in four-digit numbers.
    pub fn count(self, count: u64) -> String {
        match self {
            Self::English => count.separate_with_commas(),
            Self::Spanish if count < 10_000 => count.to_string(),
            Self::Spanish => count.separate_with_dots(),
        }
    }

    /// Replaces the decimal point in `number` with the language's decimal separator.
    pub fn decimal(self, number: &str) -> String {
        match self {
            Self::English => number.into(),
            Self::Spanish => number.replace('.', ","),
        }
    }
}
