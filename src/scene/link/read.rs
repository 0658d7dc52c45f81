//! Parses a link's parameters into a slide's keys.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::mending::{fragment_of, on_one_line};
use super::packing::unpack;
use super::{LONGEST, LONGEST_CAPTION, Link, LinkError, MOST_CELLS, MOST_SLIDES, is_address};
use crate::pattern::format::Apgcode;
use crate::pattern::{Edges, Pattern, RasterOptions};
use crate::scene::deck::{CAPTIONS, DeckLimits, SEED};
use crate::scene::key_value::{KeyTable, key_table};
use crate::scene::{Deck, Look, Scene, Slide, Source, Start, migration};
use crate::words::{Count, Expected, Language, Message, ToMessage, in_bytes, message};

/// The most characters of a key that an error quotes.
const LONGEST_KEY: usize = 40;
/// The most pixels that may be rendered to convert the `text` of all a link's slides to cells.
const MOST_TRACED: u64 = 32 << 20;

/// The link parameters that are not keys of a slide.
#[derive(Default)]
struct LinkOptions {
    slide: Option<u32>,
    present: Option<bool>,
}

key_table!(LinkOptions: slide, present);

impl Link {
    /// Whether `text` looks like a link: a URL, or a fragment alone.
    pub fn looks_like_link(text: &str) -> bool {
        // A pasted pattern may be very long.
        let start = text.trim_start_matches(|it: char| it.is_whitespace() || "<>\"".contains(it));
        if !is_address(start) && text.trim().contains('\n') {
            return false;
        }
        let (is_one_line, text) = (text.trim().lines().count() == 1, &on_one_line(text));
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

    /// Returns what follows the `#` of a link, even if the link was wrapped or mangled on its way.
    pub fn fragment_of(text: &str) -> String {
        fragment_of(text)
    }

    /// Whether the link specifies a world or a look. This unpacks nothing.
    pub fn names_scene(text: &str) -> bool {
        pairs(text).any(|(key, _)| !["lang", "slide", "present"].contains(&key.as_str()))
    }

    /// Parses a link, and checks that it resolves to a scene.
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
        let LinkOptions { slide, present } =
            parse(["slide", "present"].into_iter().filter_map(|key| values.remove_entry(key)))?;
        let has_scene = Self::names_scene(text);
        let deck = values.remove("deck").map(|it| read_deck(unpack("deck", it)?)).transpose()?;
        let cells = values.remove("cells").map(|it| unpack("cells", it)).transpose()?;
        let keys = Slide { cells: cells.map(Into::into), ..parse(values)? };
        let mut keys = migration::text_upgrade(&keys).over(&keys).with_cells_read(None, &budget)?;
        if has_scene && deck.is_none() && keys.is_soup() {
            keys = migration::default_soup_upgrade(&keys).over(&keys);
            keys.seed.get_or_insert(SEED);
        }

        let (deck, presents) = (deck.map(Into::into), present == Some(true));
        let mut link =
            Self { keys, deck, slide, language: language.transpose()?, presents, has_scene };
        let (_, scene, _) = link.resolve(Slide::default(), None)?;
        LinkUsage::default().check_scene(&scene).map_err(LinkError::TooMuch)?;
        if presents && has_scene && link.deck.is_none() {
            (link.keys, link.deck) = (Slide::default(), Some(Deck::of(scene).into()));
        }
        Ok(link)
    }

    /// Resolves the link to a source, a scene and notices. `flags` and `slide` override the link's own values. The
    /// user's settings are ignored, so a link looks the same to everyone.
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

/// Returns the link's parameters as a browser's `URLSearchParams` would, but also accepts the `&amp;` of HTML source.
/// Line wrapping may have inserted a space anywhere, so spaces are kept only in text values.
fn pairs(text: &str) -> impl Iterator<Item = (String, String)> {
    let tight = |text: &str| String::from_iter(text.split_whitespace());
    let pair = |(key, value): (Cow<str>, Cow<str>)| {
        let key = tight(&key).to_lowercase();
        let key = String::from_iter(key.trim_start_matches("amp;").chars().take(LONGEST_KEY));
        let name = key.split('.').next().unwrap_or_default();
        let has_words = CAPTIONS.contains(&name)
            || ["text", "qr", "pattern", "rule", "cells", "deck"].contains(&name);
        // A plus that was typed into the link has become a space. Only a rule's name has real spaces.
        let value = match (name, value.split_once(':')) {
            ("rule", _) if value.starts_with("MAP") => value.replace(' ', "+"),
            ("rule" | "edges", Some((first, variant))) => {
                format!("{first}:{}", variant.trim().replace(' ', "+"))
            }
            _ if has_words => value.into(),
            _ => tight(&value),
        };
        (key, value)
    };
    Vec::from_iter(form_urlencoded::parse(fragment_of(text).as_bytes()).map(pair)).into_iter()
}

/// Parses parameters as a table of keys. `caption.es=Hola` is a translation, and `trails` alone means `trails=true`.
fn parse<T: KeyTable>(values: impl IntoIterator<Item = (String, String)>) -> Result<T, LinkError> {
    fn unplaced<T>(value: impl Into<T>) -> Spanned<T> {
        Spanned::new(0..0, value.into())
    }
    let mut table = DeTable::new();
    for (key, text) in values {
        let text = if text.is_empty() && !CAPTIONS.iter().any(|it| key.starts_with(it)) {
            "true".into()
        } else {
            text
        };
        let text = unplaced(DeValue::String(text.into()));
        match key.split_once('.').filter(|(name, _)| CAPTIONS.contains(name)) {
            // The values are sorted, so a caption with no language comes before its translations.
            Some((name, code)) => match table
                .entry(unplaced(name.to_owned()))
                .or_insert(unplaced(DeValue::Table(DeTable::new())))
                .get_mut()
            {
                DeValue::Table(translations) => {
                    _ = translations.insert(unplaced(code.to_owned()), text)
                }
                _ => return Err(LinkError::Twice(name.into())),
            },
            None => _ = table.insert(unplaced(key), text),
        }
    }
    T::from_table(&table).map_err(|error| match error.place.filter(|_| !error.is_unknown_key) {
        Some((key, _)) => LinkError::Value { key, problem: error.problem },
        None => LinkError::Key(error.problem),
    })
}

/// The memory budget for reading a link's cells. A budget covers two copies of a world.
fn budget() -> u64 {
    2 * MOST_CELLS
}

fn read_deck(text: String) -> Result<Deck, LinkError> {
    // Parsing takes hundreds of bytes for each table and value, however short its text.
    if toml_parser::Source::new(&text).lex().count() > 200 * MOST_SLIDES {
        return Err(LinkError::TooMuch(too_many_slides()));
    }
    Ok(Deck::read_limited(text, &Slide::default(), None, &budget, &mut LinkUsage::default())?)
}

/// Estimates the pixels rendered to convert a slide's `text` to cells. Even a very short link can ask for many.
fn pixels_to_trace(keys: &Slide) -> u64 {
    let width = u64::from(keys.width.unwrap_or(0).min(8192));
    let pixels = |text: &Arc<str>| width * width * text.lines().count() as u64;
    keys.text.as_ref().map_or(0, |text| pixels(text).clamp(MOST_TRACED / 100, MOST_TRACED / 8))
}

fn too_many_slides() -> Message {
    message!("link-many-slides", most = Count(MOST_SLIDES as u64))
}

/// The resources that a link's scenes have used so far.
#[derive(Default)]
struct LinkUsage {
    slides: usize,
    cell_bytes: u64,
    /// The distinct texts that are converted to cells, and the pixels rendered for them.
    texts: Vec<(Option<Arc<str>>, RasterOptions)>,
    pixels: u64,
}

impl DeckLimits for LinkUsage {
    fn check_keys(&mut self, keys: &Slide) -> Result<(), Message> {
        let text = (keys.text.clone(), keys.tracing());
        if !self.texts.contains(&text) {
            self.pixels += pixels_to_trace(keys);
            self.texts.push(text);
        }
        if self.pixels > MOST_TRACED { Err(message!("link-many-words")) } else { Ok(()) }
    }

    fn check_scene(&mut self, scene @ Scene { setup, steps, .. }: &Scene) -> Result<(), Message> {
        self.slides += 1 + steps.len();
        self.cell_bytes +=
            steps.iter().filter_map(|it| Some(it.intervention.as_ref()?.bytes())).sum::<u64>();
        let is_wordy = |scene: &Scene| {
            scene.shown_words().any(|it| it.longest() > LONGEST_CAPTION)
                || scene.notes.longest() > 10 * LONGEST_CAPTION
        };
        if let Start::Cells(file) = &setup.start {
            let planes = u64::from(setup.rule.planes());
            // On the plane, a quadtree is never made into tiles on the CPU.
            let tree =
                file.pattern.stored_tree().filter(|_| setup.edges == Edges::Grow && planes == 1);
            self.cell_bytes += tree
                .map_or(file.pattern.tile_count() * Pattern::TILE_BYTES * planes, |it| {
                    it.nodes().bytes()
                });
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
