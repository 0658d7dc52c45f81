//! Reads and writes the value of a scene's setting. Decks, links and flags all use this code, so they accept the same values.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec2, DVec3, IVec2};
use strum::VariantArray;
use toml::de::{DeTable, DeValue};
use toml_edit::{InlineTable, Value};

use super::{
    CellShape, Colouring, Fraction, Frame, Layout, MarkKind, PaletteName, Qr, RuleArgument, Size,
    Slice, SoupArea, Speed, Symmetry, TranslatableText, View, VoxelStyle,
};
use crate::pattern::Edges;
use crate::words::{Expected, Message, ToMessage, excerpt, message};

#[derive(Debug)]
pub struct KeyError {
    pub problem: Message,
    /// Whether the key itself is at fault, and not its value.
    pub is_unknown_key: bool,
    /// The key, and the span of the key and its value in the deck's text.
    pub place: Option<(String, Range<usize>)>,
}

impl<T: ToMessage> From<T> for KeyError {
    fn from(problem: T) -> Self {
        Self { problem: problem.message(), is_unknown_key: false, place: None }
    }
}

pub trait KeyValue: Sized {
    fn read(value: &DeValue) -> Result<Self, KeyError>;

    fn write(&self) -> Value;

    /// The possible values to list on the command line. Empty unless the type is a choice among names.
    fn choices() -> Vec<&'static str> {
        Vec::new()
    }
}

/// A struct with an optional field for each key of a TOML table. `key_table!` implements this.
pub trait KeyTable: Default {
    /// The keys, with underscores for their hyphens.
    const FIELDS: &[&str];

    fn set(&mut self, field: &str, value: &DeValue) -> Result<(), KeyError>;

    /// Returns the keys that are set, with their values.
    fn entries(&self) -> Vec<(String, Value)>;

    fn from_table(table: &DeTable) -> Result<Self, KeyError> {
        let mut keys = Self::default();
        for_each_key(table, Self::FIELDS, |field, value| keys.set(field, value)).map(|()| keys)
    }
}

macro_rules! key_table {
    ($table:ty: $($field:ident),+) => {
        impl $crate::scene::key_value::KeyTable for $table {
            const FIELDS: &[&str] = &[$(stringify!($field)),+];

            fn set(&mut self, field: &str, value: &toml::de::DeValue) -> Result<(), $crate::scene::KeyError> {
                match field {
                    $(stringify!($field) => self.$field = Some($crate::scene::KeyValue::read(value)?),)+
                    _ => unreachable!("{field} is not among the fields"),
                }
                Ok(())
            }

            fn entries(&self) -> Vec<(String, toml_edit::Value)> {
                let values = [$(self.$field.as_ref().map($crate::scene::KeyValue::write)),+];
                Self::FIELDS.iter().zip(values).filter_map(|(key, it)| Some((key.replace('_', "-"), it?))).collect()
            }
        }
    };
}
pub(super) use key_table;

/// Calls `take` with each key of a table, spelled as in `fields`. Refuses any other key, and adds the span to any
/// error.
pub(super) fn for_each_key<'t, 'i>(
    table: &'t DeTable<'i>,
    fields: &[&str],
    mut take: impl FnMut(&str, &'t DeValue<'i>) -> Result<(), KeyError>,
) -> Result<(), KeyError> {
    let mut entries = Vec::from_iter(table);
    entries.sort_by_key(|(key, _)| key.span().start);
    entries.into_iter().try_for_each(|(key, value)| {
        let (name, span) = (key.get_ref(), key.span().start..value.span().end.max(key.span().end));
        let field = name.replace('-', "_");
        let outcome = match fields.contains(&&*field) && !name.contains('_') {
            true => take(&field, value.get_ref()),
            false => {
                Err(KeyError { is_unknown_key: true, ..unknown_key(excerpt(name), fields).into() })
            }
        };
        outcome.map_err(|error| KeyError {
            place: error.place.or(Some((name.to_string(), span))),
            ..error
        })
    })
}

fn unknown_key(wrong: &str, fields: &[&str]) -> Message {
    let distance = |key: &String| strsim::damerau_levenshtein(key, wrong);
    let hint = match (wrong, fields.iter().map(|it| it.replace('_', "-")).min_by_key(distance)) {
        ("step" | "mark", _) if fields.contains(&"slide") => {
            message!("did-you-mean", key = format!("[[slide.{wrong}]]"))
        }
        ("pause", _) => message!("did-you-mean", key = "play = false"),
        ("run", _) => message!("did-you-mean", key = "generations"),
        (_, Some(key)) if distance(&key) <= 2 => message!("did-you-mean", key),
        _ => message!("see-decks"),
    };
    message!("unknown-key", wrong, hint)
}

/// Returns a value as it would be typed after a flag. So `30` equals `"30"`, and `[8, 16]` equals `"8,16"`.
fn text_of(value: &DeValue) -> String {
    match value {
        DeValue::String(text) => text.trim().into(),
        DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix())
            .map_or(number.to_string(), |it| it.to_string()),
        DeValue::Float(number) => number.as_str().into(),
        DeValue::Boolean(truth) => truth.to_string(),
        DeValue::Array(items) => {
            Vec::from_iter(items.iter().map(|it| text_of(it.get_ref()))).join(",")
        }
        DeValue::Datetime(_) | DeValue::Table(_) => String::new(),
    }
}

/// Converts text to a TOML number if it is one, and otherwise to a TOML string.
fn value_of(text: String) -> Value {
    match (text.parse::<i64>(), text.parse::<f64>()) {
        (Ok(whole), _) => whole.into(),
        (_, Ok(number)) if text.contains('.') => number.into(),
        _ => text.into(),
    }
}

/// Implements [`KeyValue`] for some types, from a function that reads a value's text and one that writes a value.
macro_rules! key_value_via_text {
    ($($type:ty),+ => $read:expr, $write:expr $(, choices: $choices:expr)?) => {
        key_value_via_text!(@each [$($type),+] $read, $write, None::<fn() -> _>$(.or(Some($choices)))?);
    };
    (@each [$($type:ty),+] $read:expr, $write:expr, $choices:expr) => {
        $(impl KeyValue for $type {
            fn read(value: &DeValue) -> Result<Self, KeyError> {
                let read: fn(&str) -> Result<Self, KeyError> = $read;
                read(&text_of(value))
            }

            fn write(&self) -> Value {
                let write: fn(&Self) -> Value = $write;
                write(self)
            }

            fn choices() -> Vec<&'static str> {
                $choices.map_or(Vec::new(), |choices| choices())
            }
        })+
    };
}

fn expected<T>(value: Option<T>, what: Message) -> Result<T, KeyError> {
    Ok(value.ok_or(Expected(what))?)
}

fn numbers(text: &str) -> Option<Vec<f64>> {
    text.split(',').map(|number| number.trim().parse().ok()).collect()
}

fn pair(text: &str) -> Result<DVec2, KeyError> {
    let pair = numbers(text).and_then(|it| it.try_into().ok()).map(DVec2::from_array);
    expected(pair, message!("value-pair"))
}

key_value_via_text!(Fraction, SoupArea, Symmetry, Size, Slice, Speed, Qr, PaletteName => |text| Ok(text.parse()?), |it| value_of(it.to_string()));
key_value_via_text!(RuleArgument => |text| Ok(text.into()), |it| value_of(it.to_string()));
key_value_via_text!(Edges => |text| Ok(text.parse()?), |it| it.to_string().into(), choices: || Edges::NAMED.map(Edges::name).into());
key_value_via_text!(
    View, VoxelStyle, Colouring, CellShape, Frame, Layout, MarkKind =>
    |text| {
        let value = format!("{:?}", excerpt(text));
        text.parse().map_err(|_| message!("not-one-of", value, names = Self::choices().join(", ")).into())
    },
    |&it| <&str>::from(it).into(),
    choices: || Self::VARIANTS.iter().map(|&it| it.into()).collect()
);
key_value_via_text!(u32, u64 => |text| expected(text.parse().ok(), message!("value-whole-number")), |it| value_of(it.to_string()));
key_value_via_text!(f64 => |text| expected(text.parse().ok(), message!("value-number")), |&it| it.into());
key_value_via_text!(bool => |text| expected(text.to_lowercase().parse().ok(), message!("value-truth")), |&it| it.into());
key_value_via_text!(DVec2 => pair, |it| Value::from_iter(it.to_array()));
// A fractional position is rounded down to its cell.
key_value_via_text!(IVec2 => |text| Ok(pair(text)?.floor().as_ivec2()), |it| Value::from_iter(it.to_array().map(i64::from)));
key_value_via_text!(
    DVec3 =>
    |text| expected(numbers(text).and_then(|it| it.try_into().ok()).map(DVec3::from_array), message!("value-triple")),
    |it| Value::from_iter(it.to_array())
);
key_value_via_text!(
    Vec<f64> =>
    |text| expected(numbers(text), message!("value-numbers")),
    |all| all.iter().map(|it| value_of(it.to_string())).collect()
);

impl KeyValue for Arc<str> {
    fn read(value: &DeValue) -> Result<Self, KeyError> {
        expected(value.as_str().map(Self::from), message!("value-text"))
    }

    fn write(&self) -> Value {
        self.as_ref().into()
    }
}

impl KeyValue for TranslatableText {
    fn read(value: &DeValue) -> Result<Self, KeyError> {
        let translations = |table: &DeTable| {
            let texts = table.iter().map(|(code, it)| {
                Some((code.get_ref().to_string(), it.get_ref().as_str()?.into()))
            });
            texts.collect::<Option<_>>().map(|it| Self::Translated(Arc::new(it)))
        };
        let words = value
            .as_str()
            .map(|it| Self::Plain(it.into()))
            .or(value.as_table().and_then(translations));
        expected(words, message!("value-words"))
    }

    fn write(&self) -> Value {
        match self {
            Self::Plain(text) => text.write(),
            Self::Translated(texts) => {
                let mut table = InlineTable::from_iter(texts.iter());
                table.set_dotted(true);
                table.into()
            }
        }
    }
}

impl<T: KeyTable> KeyValue for Vec<T> {
    fn read(value: &DeValue) -> Result<Self, KeyError> {
        tables_in(value)?.into_iter().map(|(_, table)| T::from_table(table)).collect()
    }

    fn write(&self) -> Value {
        self.iter().map(|keys| InlineTable::from_iter(keys.entries())).collect()
    }
}

/// The tables of a list such as `[[slide]]`, each with its offset in the text.
pub(super) fn tables_in<'t, 'i>(
    value: &'t DeValue<'i>,
) -> Result<Vec<(usize, &'t DeTable<'i>)>, KeyError> {
    let tables = value.as_array().and_then(|all| {
        all.iter().map(|it| Some((it.span().start, it.get_ref().as_table()?))).collect()
    });
    Ok(tables.ok_or(message!("single-brackets"))?)
}
