//! A list of scenes in one TOML text.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::de::{DeTable, DeValue};

use super::key_value::{KeyError, KeyTable, KeyValue, for_each_key, tables_in};
use super::slide_cells::TracedWords;
use super::{KEYS, Look, Property, RequestError, Scene, Slide, Start, Talk, migration};
use crate::pattern::collection;
use crate::pattern::format::Budget;

use crate::words::{Message, ToMessage, excerpt, message};

pub(super) const VERSION: u64 = 3;

/// The seed of a slide's soup if none is given, so that the slide is the same every time.
pub(super) const SEED: u64 = 1;
/// The keys whose value may be a table of translations.
pub(super) const CAPTIONS: [&str; 3] = ["caption", "detail", "notes"];

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}", self.message())]
pub struct DeckError {
    pub line: usize,
    pub problem: Message,
}

impl ToMessage for DeckError {
    fn message(&self) -> Message {
        message!("at-line", line = self.line, problem = self.problem)
    }
}

/// Limits that may refuse a deck before the rest of it is read.
pub(super) trait DeckLimits {
    /// Called for every slide before any slide's cells are read.
    fn check_keys(&mut self, _: &Slide) -> Result<(), Message> {
        Ok(())
    }

    fn check_scene(&mut self, _: &Scene) -> Result<(), Message> {
        Ok(())
    }
}

impl DeckLimits for () {}

#[derive(Debug)]
pub struct Deck {
    pub text: String,
    pub pages: Vec<Page>,
    pub(super) defaults: Slide,
    /// The folder in which pictures and patterns are looked for, if the deck came from a file.
    pub folder: Option<PathBuf>,
    /// Which built-in talk the deck is, if it is one.
    pub talk: Option<Talk>,
}

#[derive(Debug)]
pub struct Page {
    pub line: usize,
    /// The slide's keys, merged with the deck's defaults.
    pub keys: Slide,
    pub scene: Arc<Scene>,
    /// Notices for the user about how the slide was read.
    pub notices: Vec<Message>,
    /// The keys to add to the slide's text so that it means the same in the current deck version.
    pub(super) upgrade: Slide,
}

impl PartialEq for Deck {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Deck {
    /// The maximum length of a deck's text in bytes.
    pub const LONGEST: usize = 1 << 30;

    pub fn empty() -> Self {
        Self {
            text: format!("version = {VERSION}\n"),
            pages: Vec::new(),
            defaults: Slide::default(),
            folder: None,
            talk: None,
        }
    }

    /// Returns a deck with `scene` as its only slide.
    pub fn of(scene: Scene) -> Self {
        let (text, mut keys) = (Self::text_of([&scene]), Slide::of(&scene, &Slide::default()));
        if let Start::Cells(file) = &scene.setup.start {
            keys.loaded = Some(file.clone());
        }
        let page = Page {
            line: 1,
            keys,
            scene: scene.into(),
            notices: Vec::new(),
            upgrade: Slide::default(),
        };
        Self { text, pages: vec![page], ..Self::empty() }
    }

    pub fn scenes(&self) -> impl Iterator<Item = &Scene> {
        self.pages.iter().map(|page| &*page.scene)
    }

    /// The paths of the pictures and the pattern files that the slides are made from.
    pub fn sources(&self) -> impl Iterator<Item = PathBuf> {
        let path = |keys: &Slide| match (&keys.image, &keys.file) {
            (Some(image), _) => Some(self.folder.as_ref()?.join(&**image)),
            (_, file) => collection::find(file.as_deref()?, self.folder.as_deref()),
        };
        self.pages.iter().filter_map(move |page| path(&page.keys))
    }

    /// Returns the notices of all slides, each with its slide's index.
    pub fn notices(&self) -> impl Iterator<Item = (usize, Message)> {
        self.pages.iter().enumerate().flat_map(|(place, page)| {
            page.notices.iter().map(move |notice| {
                (place, message!("at-slide", number = place + 1, problem = notice))
            })
        })
    }

    /// Whether `text` looks like the start of a deck.
    pub fn looks_like_deck(text: &str) -> bool {
        let begins = |line: &str| {
            let line: String = line.chars().take(40).filter(|it| !it.is_whitespace()).collect();
            line.starts_with("[[slide") || line.starts_with("version=")
        };
        text.lines().any(begins)
    }

    #[cfg(test)]
    pub fn read(text: String) -> Result<Self, DeckError> {
        Self::read_within(text, crate::pattern::format::NO_BUDGET)
    }

    pub fn read_within(text: String, budget: Budget) -> Result<Self, DeckError> {
        Self::read_under(text, &Slide::default(), None, budget)
    }

    /// Reads a deck. A slide that is invalid is tried again with `flags` overriding its keys.
    pub fn read_under(
        text: String,
        flags: &Slide,
        folder: Option<&Path>,
        budget: Budget,
    ) -> Result<Self, DeckError> {
        Self::read_limited(text, flags, folder, budget, &mut ())
    }

    pub(super) fn read_limited(
        text: String,
        flags: &Slide,
        folder: Option<&Path>,
        budget: Budget,
        limits: &mut impl DeckLimits,
    ) -> Result<Self, DeckError> {
        if text.len() >= Self::LONGEST {
            return Err(DeckError { line: 1, problem: message!("deck-too-long") });
        }
        let line_ends: Vec<u32> = text.match_indices('\n').map(|(at, _)| at as u32).collect();
        let line_at = |at: usize| 1 + line_ends.partition_point(|&end| (end as usize) < at);
        let at = |at: usize| move |problem| DeckError { line: line_at(at), problem };
        let table = DeTable::parse(&text).map_err(|error| {
            let refusal =
                at(error.span().map_or(0, |span| span.start))(error.message().trim_end().message());
            with_quote_hint(refusal, &text)
        })?;

        // The version is checked first, since a later version may have keys that this one does not know.
        let at_version = at(table.get_ref().get("version").map_or(0, |it| it.span().start));
        let version = match version_of(table.get_ref()) {
            Some(version @ 1..=VERSION) => version,
            Some(later @ 1..) => {
                return Err(at_version(message!("deck-newer", later, version = VERSION)));
            }
            _ => return Err(at_version(message!("deck-without-version", version = VERSION))),
        };
        let (defaults, slides) =
            keys_in(table.get_ref()).map_err(|KeyError { problem, is_unknown_key, place }| {
                let span = place.map_or(0..0, |it| it.1);
                let written = excerpt(text[span.clone()].lines().next().unwrap_or_default());
                at(span.start)(if is_unknown_key {
                    problem
                } else {
                    message!("in-file", name = written, cause = problem)
                })
            })?;
        drop(table);
        slides.iter().try_for_each(|(start, keys)| limits.check_keys(keys).map_err(at(*start)))?;

        let (mut traced, mut pages) = (TracedWords::default(), Vec::new());
        for (index, (start, keys)) in slides.into_iter().enumerate() {
            let keys = keys.over(&defaults);
            let mut read = |keys: Slide| {
                Page::read(keys, version, line_at(start), |it| {
                    it.with_cells_read_in_deck(folder, budget, &mut traced)
                })
            };
            let page = read(keys.clone())
                .or_else(|error| read(flags.clone().over(&keys)).map_err(|_| error));
            let page = page.map_err(|error| {
                at(error_offset(&text, index, &error).unwrap_or(start))(message!(
                    "at-slide",
                    number = index + 1,
                    problem = error
                ))
            })?;
            limits.check_scene(&page.scene).map_err(at(start))?;
            pages.push(page);
        }
        Ok(Self { text, pages, defaults, folder: folder.map(Into::into), talk: None })
    }

    /// Whether a text is a deck that only a newer Vida can read.
    pub fn is_newer(text: &str) -> bool {
        DeTable::parse(text).is_ok_and(|table| version_of(table.get_ref()) > Some(VERSION))
    }
}

fn version_of(deck: &DeTable) -> Option<u64> {
    u64::read(deck.get("version")?.get_ref()).ok()
}

/// A deck's defaults, and each of its slides with its offset in the text.
fn keys_in(deck: &DeTable) -> Result<(Slide, Vec<(usize, Slide)>), KeyError> {
    let (mut defaults, mut slides) = (Slide::default(), Vec::new());
    for_each_key(deck, &["version", "defaults", "slide"], |key, value| match (key, value) {
        ("defaults", DeValue::Table(table)) => {
            for_each_key(table, Slide::FIELDS, |field, value| {
                let allowed = Vec::from_iter(
                    KEYS.iter().filter(|it| it.has(Property::DeckDefault)).map(|it| &*it.name),
                );
                let key = field.replace('_', "-");
                if !allowed.contains(&&*key) {
                    return Err(KeyError {
                        is_unknown_key: true,
                        ..message!("not-a-default", key, keys = allowed.join(", ")).into()
                    });
                }
                defaults.set(field, value)
            })
        }
        ("defaults", _) => Err(message!("see-decks").into()),
        ("slide", _) => tables_in(value)?.into_iter().try_for_each(|(start, table)| {
            slides.push((start, Slide::from_table(table)?));
            Ok(())
        }),
        _ => Ok(()),
    })?;
    Ok((defaults, slides))
}

impl Page {
    fn read(
        keys: Slide,
        version: u64,
        line: usize,
        read_cells: impl FnOnce(Slide) -> Result<Slide, RequestError>,
    ) -> Result<Self, RequestError> {
        let mut upgrade =
            if version <= 2 { migration::from_version_2(&keys) } else { Slide::default() };
        let mut keys = keys.upgraded(&upgrade);
        if keys.is_soup() {
            keys.seed.get_or_insert(SEED);
        }
        let mut keys = read_cells(keys)?;
        if version == 1 {
            upgrade = migration::from_version_1(&keys)?.over(&upgrade);
            keys = keys.upgraded(&upgrade);
        }
        let (scene, notices) = keys.resolve(&Look::default())?;
        Ok(Self { line, keys, scene: scene.into(), notices, upgrade })
    }
}

/// Adds a hint to a TOML syntax error if its line has a word processor's curly quotes or no-break spaces.
fn with_quote_hint(error: DeckError, text: &str) -> DeckError {
    let line = text.lines().nth(error.line - 1).unwrap_or_default();
    let problem = if line.contains(['“', '”', '‘', '’', '„', '«', '»']) {
        message!("curly-quotes")
    } else if line.contains('\u{a0}') {
        message!("no-break-space")
    } else {
        return error;
    };
    DeckError { problem: message!("in-file", name = problem, cause = error.problem), ..error }
}

/// Returns the offset in `text` of the key or table that caused `error` in this slide.
fn error_offset(text: &str, slide: usize, mut error: &RequestError) -> Option<usize> {
    let document = toml_edit::Document::parse(text).ok()?;
    let mut table = document.get("slide")?.get(slide)?;
    while let RequestError::Within(key, place, cause) = error {
        (table, error) = (table.get(key)?.get(place)?, cause);
    }
    Some(error.key().and_then(|key| table.get(key)).unwrap_or(table).span()?.start)
}
