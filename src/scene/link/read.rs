//! From a link's parameters to a slide's keys.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::{Table, Value};

use super::mending::{fragment_of, unfolded};
use super::packing::unpack;
use super::{LONGEST, LONGEST_CAPTION, Link, LinkError, MOST_CELLS, MOST_SLIDES, is_address};
use crate::pattern::Pattern;
use crate::pattern::format::Apgcode;
use crate::scene::deck::{CAPTIONS, SEED};
use crate::scene::spelling::{plain_or_quoted, problem_in};
use crate::scene::{Deck, Look, Scene, Slide, Source, Spelled, Start};
use crate::words::{Count, Expected, Language, Message, Worded, in_bytes, message};

/// A message quotes no more of a key.
const LONGEST_KEY: usize = 40;
/// The pixels that the words of all its slides may take to become cells.
const MOST_TRACED: u64 = 32 << 20;

/// The parameters that are not a slide's.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Options {
    #[serde(deserialize_with = "plain_or_quoted")]
    slide: Option<u32>,
    #[serde(deserialize_with = "plain_or_quoted")]
    present: Option<bool>,
}

impl Link {
    /// Whether a text is meant as one: an address, or a fragment alone.
    pub fn is_one(text: &str) -> bool {
        // A pasted pattern may be very long.
        let start = text.trim_start_matches(|it: char| it.is_whitespace() || "<>\"".contains(it));
        if !is_address(start) && text.trim().contains('\n') {
            return false;
        }
        let (is_one_line, text) = (text.trim().lines().count() == 1, &unfolded(text));
        let is_key =
            |key: &str| key.chars().all(|it| it.is_ascii_alphabetic() || "-.".contains(it));
        let has_key = || {
            fragment_of(text).split_once('=').is_some_and(|(key, _)| !key.is_empty() && is_key(key))
        };
        let is_meant = match is_address(text) {
            true => is_one_line || has_key(),
            false => text.starts_with('#') && has_key(),
        };
        is_meant && Apgcode::find(text).is_none()
    }

    /// The language that a link asks for, even if the rest of it is wrong.
    pub fn language_of(text: &str) -> Option<Language> {
        pairs(text).find(|(key, _)| key == "lang").and_then(|(_, tag)| Language::of_tag(&tag))
    }

    /// What follows the `#` of a link, however that has come.
    pub fn fragment_of(text: &str) -> String {
        fragment_of(text)
    }

    /// Whether it names a world or a look, which takes no unpacking to tell.
    pub fn names_scene(text: &str) -> bool {
        pairs(text).any(|(key, _)| !["lang", "slide", "present"].contains(&key.as_str()))
    }

    /// What it returns resolves to a scene.
    pub fn read(text: &str) -> Result<Self, LinkError> {
        if text.len() > LONGEST {
            return Err(LinkError::TooLong);
        }
        let mut values = BTreeMap::new();
        for (key, value) in pairs(text) {
            if values.insert(key.clone(), value).is_some() {
                return Err(LinkError::Twice(key));
            }
        }
        let language = values.remove("lang").map(|tag| {
            let problem = Expected(message!("value-language")).message();
            Language::of_tag(&tag).ok_or(LinkError::Value { key: "lang".into(), problem })
        });
        let Options { slide, present } =
            parse(["slide", "present"].into_iter().filter_map(|key| values.remove_entry(key)))?;
        let has_scene = Self::names_scene(text);
        let deck = values.remove("deck").map(|it| read_deck(unpack("deck", it)?)).transpose()?;
        let cells = values.remove("cells").map(|it| unpack("cells", it)).transpose()?;
        let keys = Slide { cells: cells.map(Into::into), ..parse(values)? };
        let mut keys = keys.with_cells_read(None, &budget)?;
        if has_scene && deck.is_none() && keys.pattern.is_none() && keys.file.is_none() {
            keys.seed.get_or_insert(Spelled(SEED));
        }

        let (deck, presents) = (deck.map(Into::into), present == Some(true));
        let mut link =
            Self { keys, deck, slide, language: language.transpose()?, presents, has_scene };
        let (_, scene, _) = link.resolve(Slide::default(), None)?;
        Tally::default().add(&scene).map_err(LinkError::TooMuch)?;
        if presents && has_scene && link.deck.is_none() {
            (link.keys, link.deck) = (Slide::default(), Some(Deck::of(scene).into()));
        }
        Ok(link)
    }

    /// What it leads to under those `flags`, at another `slide` if one is given, and what to tell of that.
    /// It looks the same to all, whatever their settings.
    pub fn resolve(
        &self,
        flags: Slide,
        slide: Option<u32>,
    ) -> Result<(Source, Scene, Vec<Message>), LinkError> {
        let mut source = Source { flags, ..Source::default() };
        source.follow(self, slide)?;
        let (scene, notices) = source.resolve(source.place, &Look::default())?;
        Ok((source, scene, notices))
    }
}

/// As a browser's `URLSearchParams` has them, also if the link was copied from a page's source. A line that
/// was folded may have left a space anywhere, so spaces count only in words.
fn pairs(text: &str) -> impl Iterator<Item = (String, String)> {
    let tight = |text: &str| String::from_iter(text.split_whitespace());
    let pair = |(key, value): (Cow<str>, Cow<str>)| {
        let key = tight(&key).to_lowercase();
        let key = String::from_iter(key.trim_start_matches("amp;").chars().take(LONGEST_KEY));
        let name = key.split('.').next().unwrap_or_default();
        let has_words = CAPTIONS.contains(&name)
            || ["text", "qr", "pattern", "rule", "cells", "deck"].contains(&name);
        let value = if has_words { value.into() } else { tight(&value) };
        (key, value)
    };
    Vec::from_iter(form_urlencoded::parse(fragment_of(text).as_bytes()).map(pair)).into_iter()
}

/// Each is first tried alone, so that an error can name its key.
fn parse<T: DeserializeOwned>(
    values: impl IntoIterator<Item = (String, String)>,
) -> Result<T, LinkError> {
    let read = |table: Table, key: &str| {
        let refusal = |error: toml::de::Error| match error.message().starts_with("unknown field") {
            true => LinkError::Key(problem_in(&error)),
            false => LinkError::Value { key: key.into(), problem: in_plain_words(&error) },
        };
        table.try_into::<T>().map_err(refusal)
    };
    let mut all = Table::new();
    for (key, text) in values {
        let (name, value) = entry(&key, text);
        read(Table::from_iter([(name.to_owned(), value.clone())]), &key)?;
        match (all.get_mut(name), value) {
            (None, value) => _ = all.insert(name.into(), value),
            (Some(Value::Table(known)), Value::Table(more)) => known.extend(more),
            _ => return Err(LinkError::Twice(name.into())),
        }
    }
    read(all, "")
}

/// serde names Rust's types, which whoever writes a link need not know.
fn in_plain_words(error: &toml::de::Error) -> Message {
    let value = match error.message().trim_end().rsplit_once(", expected ").map(|it| it.1) {
        Some("u32" | "u64") => message!("value-whole-number"),
        Some("f64") => message!("value-number"),
        Some("a boolean") => message!("value-truth"),
        Some(list) if list.contains("sequence of 2") => message!("value-pair"),
        None if error.message().contains("invalid digit") => message!("value-whole-number"),
        _ => return problem_in(error),
    };
    Expected(value).message()
}

/// `caption.es=Hola` is a translation, and `trails` alone is `trails=true`.
fn entry(key: &str, text: String) -> (&str, Value) {
    match key.split_once('.') {
        Some((name, code)) if CAPTIONS.contains(&name) => {
            (name, Table::from_iter([(code.to_owned(), text.into())]).into())
        }
        _ if text.is_empty() && !CAPTIONS.contains(&key) => (key, "true".into()),
        _ => (key, text.into()),
    }
}

/// A reader's budget counts two copies of a world.
fn budget() -> u64 {
    2 * MOST_CELLS
}

fn read_deck(text: String) -> Result<Deck, LinkError> {
    // Parsing takes some hundreds of bytes for each table and value, however short that is.
    if toml_parser::Source::new(&text).lex().count() > 200 * MOST_SLIDES {
        return Err(LinkError::TooMuch(too_many_slides()));
    }
    let (mut tally, mut pixels, mut counted) = (Tally::default(), 0, Vec::new());
    let check_keys = |keys: &Slide| {
        let words = (keys.text.clone(), keys.tracing());
        if !counted.contains(&words) {
            pixels += pixels_to_trace(keys);
            counted.push(words);
        }
        if pixels > MOST_TRACED { Err(message!("link-many-words")) } else { Ok(()) }
    };
    Ok(Deck::read_checking(
        text,
        &Slide::default(),
        None,
        &budget,
        (check_keys, |scene| tally.add(scene)),
    )?)
}

/// About what it costs to make a slide's `text` into cells, which a few letters of a link can ask for.
fn pixels_to_trace(keys: &Slide) -> u64 {
    let width = u64::from(keys.width.unwrap_or(0).min(8192));
    let pixels = |text: &String| width * width * text.lines().count() as u64;
    keys.text.as_ref().map_or(0, |text| pixels(text).clamp(MOST_TRACED / 100, MOST_TRACED / 8))
}

fn too_many_slides() -> Message {
    message!("link-many-slides", most = Count(MOST_SLIDES as u64))
}

/// What the scenes of a link have taken so far.
#[derive(Default)]
struct Tally {
    slides: usize,
    cell_bytes: u64,
}

impl Tally {
    fn add(&mut self, scene @ Scene { setup, steps, .. }: &Scene) -> Result<(), Message> {
        self.slides += 1 + steps.len();
        self.cell_bytes +=
            steps.iter().filter_map(|it| Some(it.intervention.as_ref()?.bytes())).sum::<u64>();
        let is_wordy = |Scene { caption, notes, marks, .. }: &Scene| {
            let mut shown = [&caption.title, &caption.detail]
                .into_iter()
                .chain(marks.iter().map(|it| &it.text));
            shown.any(|it| it.longest() > LONGEST_CAPTION) || notes.longest() > 10 * LONGEST_CAPTION
        };
        if let Start::Cells(file) = &setup.start {
            let planes = u64::from(setup.rule.planes());
            self.cell_bytes += file.pattern.tile_count() * Pattern::TILE_BYTES * planes;
        }
        if self.slides > MOST_SLIDES {
            Err(too_many_slides())
        } else if self.cell_bytes > MOST_CELLS {
            Err(message!("link-many-cells", most = in_bytes(MOST_CELLS)))
        } else if scene.states().any(is_wordy) {
            Err(message!("link-long-caption", most = Count(LONGEST_CAPTION as u64)))
        } else {
            Ok(())
        }
    }
}
