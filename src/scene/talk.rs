//! The talks that are built in.

use strum::{EnumString, VariantArray};
use toml_edit::{DocumentMut, Table};

use super::{Deck, Slide};
use crate::pattern::collection;
use crate::words::{Message, ToMessage, message};

/// The keys that take the place of a slide's world when its file is not installed.
const MISSING_FILE: &str = include_str!("../../assets/talks/missing-file.toml");

#[derive(Clone, Copy, Debug, PartialEq, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Talk {
    Tour,
    Computer,
}

impl Talk {
    pub fn deck(self) -> Deck {
        let text = match self {
            Self::Tour => include_str!("../../assets/talks/tour.toml"),
            Self::Computer => include_str!("../../assets/talks/computer.toml"),
        };
        let folder = collection::folders().into_iter().next().filter(|_| self == Self::Computer);
        let read =
            |text| Deck::read_under(text, &Slide::default(), folder.as_deref(), &|| u64::MAX);
        // A file that is installed may still be damaged, or another pattern of the same name.
        let deck = read(without_files(text, |name| collection::find(name, None).is_none()))
            .or_else(|_| read(without_files(text, |_| true)));
        Deck { talk: Some(self), ..deck.expect("a test reads each talk") }
    }
}

impl ToMessage for Talk {
    fn message(&self) -> Message {
        match self {
            Self::Tour => message!("the-tour"),
            Self::Computer => message!("the-computer-talk"),
        }
    }
}

/// Replaces each slide whose file `is_missing` by one that has its caption, and says where to get the file.
fn without_files(text: &str, is_missing: impl Fn(&str) -> bool) -> String {
    let parse = |text: &str| text.parse::<DocumentMut>().expect("a test reads each talk");
    let mut deck = parse(text);
    for slide in deck["slide"].as_array_of_tables_mut().into_iter().flat_map(|it| it.iter_mut()) {
        if let Some(name) = slide.get("file").and_then(|it| it.as_str()).filter(|it| is_missing(it))
        {
            let keys: Table = parse(&MISSING_FILE.replace("{file}", name)).into_table();
            slide.retain(|key, _| ["caption", "notes"].contains(&key));
            slide.extend(keys);
        }
    }
    deck.to_string()
}
