//! A list of scenes in one TOML text.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, Deserializer};

use super::migration::{keys_of_version_1, upgrade_from_version_2};
use super::slide_cells::TracedWords;
use super::spelling::{one_of, plain_or_quoted, problem_in};
use super::{Look, PaletteName, RequestError, Scene, Slide, Speed, Spelled, Start};
use crate::pattern::format::{Budget, NO_BUDGET};

use crate::words::{Message, Worded, message};

pub(super) const VERSION: i64 = 3;
const TOUR: &str = include_str!("../../assets/tour.toml");
/// A slide is the same every time, so a soup with no seed has this one.
pub(super) const SEED: u64 = 1;
/// The keys whose value may be a table of translations.
pub(super) const CAPTIONS: [&str; 3] = ["caption", "detail", "notes"];

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}", self.message())]
pub struct DeckError {
    pub line: usize,
    pub problem: Message,
}

impl Worded for DeckError {
    fn message(&self) -> Message {
        message!("at-line", line = self.line, problem = self.problem)
    }
}

#[derive(Deserialize)]
struct Head {
    version: Option<Spanned<i64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct DeckFile {
    version: i64,
    #[serde(default)]
    defaults: Defaults,
    #[serde(default)]
    slide: Vec<Spanned<Slide>>,
}

/// The keys that can be given once for all slides.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct Defaults {
    #[serde(deserialize_with = "one_of")]
    palette: Option<PaletteName>,
    speed: Option<Spelled<Speed>>,
    #[serde(deserialize_with = "plain_or_quoted")]
    trails: Option<bool>,
    #[serde(deserialize_with = "plain_or_quoted")]
    grid: Option<bool>,
    #[serde(deserialize_with = "plain_or_quoted")]
    counters: Option<bool>,
    #[serde(deserialize_with = "plain_or_quoted")]
    legend: Option<bool>,
    #[serde(deserialize_with = "plain_or_quoted")]
    glide: Option<f64>,
    #[serde(deserialize_with = "plain_or_quoted")]
    hold: Option<f64>,
    #[serde(deserialize_with = "plain_or_quoted")]
    seconds: Option<f64>,
}

#[derive(Debug)]
pub struct Deck {
    pub text: String,
    pub pages: Vec<Page>,
    pub(super) defaults: Slide,
    /// Where its images are looked for, if it came from a file.
    pub folder: Option<PathBuf>,
}

#[derive(Debug)]
pub struct Page {
    pub line: usize,
    /// With the deck's defaults.
    pub keys: Slide,
    pub scene: Arc<Scene>,
    /// What to tell of how it was read.
    pub notices: Vec<Message>,
    /// In a deck of an earlier version, those of its keys that the text leaves out.
    pub(super) implied: Option<Slide>,
}

impl PartialEq for Deck {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Deck {
    /// Of its text, in bytes.
    pub const LONGEST: usize = 1 << 30;

    pub fn tour() -> Self {
        Self::read_within(TOUR.into(), NO_BUDGET).expect("a test reads the tour")
    }

    /// Whether *next* starts a paused slide. In version 1 it left it.
    pub fn starts_paused_slides(&self) -> bool {
        self.pages.iter().all(|page| page.implied.is_none())
    }

    pub fn is_tour(&self) -> bool {
        self.text == TOUR
    }

    pub fn empty() -> Self {
        Self {
            text: format!("version = {VERSION}\n"),
            pages: Vec::new(),
            defaults: Slide::default(),
            folder: None,
        }
    }

    /// A deck of that one slide.
    pub fn of(scene: Scene) -> Self {
        let (text, mut keys) = (Self::text_of([&scene]), Slide::of(&scene, &Slide::default()));
        if let Start::Cells(file) = &scene.setup.start {
            keys.file = Some(file.clone());
        }
        let page = Page { line: 1, keys, scene: scene.into(), notices: Vec::new(), implied: None };
        Self { text, pages: vec![page], ..Self::empty() }
    }

    pub fn scenes(&self) -> impl Iterator<Item = &Scene> {
        self.pages.iter().map(|page| &*page.scene)
    }

    /// The pictures that its slides are made from.
    pub fn images(&self) -> impl Iterator<Item = PathBuf> {
        self.pages
            .iter()
            .filter_map(|page| Some(self.folder.as_ref()?.join(page.keys.image.as_ref()?)))
    }

    /// What to tell of how its slides were read, each with its place from 0.
    pub fn notices(&self) -> impl Iterator<Item = (usize, Message)> {
        self.pages.iter().enumerate().flat_map(|(place, page)| {
            page.notices.iter().map(move |notice| {
                (place, message!("at-slide", number = place + 1, problem = notice))
            })
        })
    }

    /// Whether a text that begins so is meant as one.
    pub fn is_start_of_one(text: &str) -> bool {
        let begins = |line: &str| {
            let line: String = line.chars().take(40).filter(|it| !it.is_whitespace()).collect();
            line.starts_with("[[slide") || line.starts_with("version=")
        };
        text.lines().any(begins)
    }

    #[cfg(test)]
    pub fn read(text: String) -> Result<Self, DeckError> {
        Self::read_within(text, NO_BUDGET)
    }

    pub fn read_within(text: String, budget: Budget) -> Result<Self, DeckError> {
        Self::read_under(text, &Slide::default(), None, budget)
    }

    /// A slide that would be refused takes `flags` for its own keys, if they mend it.
    pub fn read_under(
        text: String,
        flags: &Slide,
        folder: Option<&Path>,
        budget: Budget,
    ) -> Result<Self, DeckError> {
        Self::read_checking(text, flags, folder, budget, (|_| Ok(()), |_| Ok(())))
    }

    /// `check_keys` sees every slide before any is read, and `check` sees each scene as it is read. Either may
    /// refuse the deck before the rest of the work is done.
    pub(super) fn read_checking(
        text: String,
        flags: &Slide,
        folder: Option<&Path>,
        budget: Budget,
        (mut check_keys, mut check): (
            impl FnMut(&Slide) -> Result<(), Message>,
            impl FnMut(&Scene) -> Result<(), Message>,
        ),
    ) -> Result<Self, DeckError> {
        if text.len() >= Self::LONGEST {
            return Err(DeckError { line: 1, problem: message!("deck-too-long") });
        }
        let line_ends: Vec<u32> = text.match_indices('\n').map(|(at, _)| at as u32).collect();
        let line_at = |at: usize| 1 + line_ends.partition_point(|&end| (end as usize) < at);
        let refusal = |error: toml::de::Error| DeckError {
            line: line_at(error.span().map_or(0, |span| span.start)),
            problem: problem_in(&error),
        };
        let table =
            DeTable::parse(&text).map_err(|error| with_typography(refusal(error), &text))?;
        // The version comes first, since a later one may have keys that this does not know.
        let version =
            Head::deserialize(Deserializer::from(table.clone())).map_err(refusal)?.version;
        let problem = match version.as_ref().map(|version| *version.get_ref()) {
            Some(1..=VERSION) => None,
            Some(later) if later > VERSION => {
                Some(message!("deck-newer", later, version = VERSION))
            }
            _ => Some(message!("deck-without-version", version = VERSION)),
        };
        if let Some(problem) = problem {
            return Err(DeckError {
                line: line_at(version.map_or(0, |it| it.span().start)),
                problem,
            });
        }

        let DeckFile { version, defaults, slide } =
            DeckFile::deserialize(Deserializer::from(table)).map_err(refusal)?;
        for keys in &slide {
            check_keys(keys.get_ref())
                .map_err(|problem| DeckError { line: line_at(keys.span().start), problem })?;
        }
        let Defaults { palette, speed, trails, grid, counters, legend, glide, hold, seconds } =
            defaults;
        let defaults = Slide {
            palette,
            speed,
            trails,
            grid,
            counters,
            legend,
            glide,
            hold,
            seconds,
            ..Slide::default()
        };
        let mut traced = TracedWords::default();
        let mut page = |(index, slide): (usize, Spanned<Slide>)| {
            let (start, mut keys) = (slide.span().start, slide.into_inner().over(&defaults));
            if version <= 2 {
                upgrade_from_version_2(&mut keys);
            }
            if !keys.names().any(|key| ["pattern", "cells", "text", "image"].contains(&key)) {
                keys.seed.get_or_insert(Spelled(SEED));
            }
            let mut page = |keys: Slide| {
                let keys = keys.with_cells_read_in_deck(folder, budget, &mut traced)?;
                Page::of(keys, version, line_at(start))
            };
            page(keys.clone())
                .or_else(|error| page(flags.clone().over(&keys)).map_err(|_| error))
                .map_err(|error: RequestError| DeckError {
                    line: line_at(place_of(&text, index, &error).unwrap_or(start)),
                    problem: message!("at-slide", number = index + 1, problem = error),
                })
        };
        let mut checked = |page: Page| match check(&page.scene) {
            Ok(()) => Ok(page),
            Err(problem) => Err(DeckError { line: page.line, problem }),
        };

        let pages = slide.into_iter().enumerate().map(|slide| page(slide).and_then(&mut checked));
        let pages = pages.collect::<Result<_, _>>()?;
        Ok(Self { text, pages, defaults, folder: folder.map(Into::into) })
    }

    /// Whether a text is a deck that only a newer Vida can read.
    pub fn is_newer(text: &str) -> bool {
        let version = toml::from_str::<Head>(text).ok().and_then(|head| head.version);
        version.is_some_and(|version| *version.get_ref() > VERSION)
    }
}

impl Page {
    fn of(mut keys: Slide, version: i64, line: usize) -> Result<Self, RequestError> {
        let (mut scene, notices) = keys.resolve(&Look::default())?;
        let implied = (version == 1).then(|| keys_of_version_1(&scene));
        if let Some(implied) = &implied {
            keys = keys.over(implied);
            scene = keys.restaged(scene)?;
        }
        Ok(Self { line, keys, scene: scene.into(), notices, implied })
    }
}

/// Names what a word processor puts in, where that is on the line that is not TOML.
fn with_typography(error: DeckError, text: &str) -> DeckError {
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

/// Where in the text a slide has what is at fault.
fn place_of(text: &str, slide: usize, mut error: &RequestError) -> Option<usize> {
    let document = toml_edit::Document::parse(text).ok()?;
    let mut table = document.get("slide")?.get(slide)?;
    while let RequestError::Within(key, place, cause) = error {
        (table, error) = (table.get(key)?.get(place)?, cause);
    }
    Some(error.key().and_then(|key| table.get(key)).unwrap_or(table).span()?.start)
}
