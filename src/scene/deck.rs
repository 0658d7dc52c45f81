//! A list of scenes in one TOML text.

use std::sync::Arc;

use serde::Deserialize;
use toml::Spanned;
use toml_edit::DocumentMut;

use super::{Look, PaletteName, Scene, Slide, Speed, Spelled};

const VERSION: i64 = 1;
/// A slide is the same every time, so a soup with no seed has this one.
const SEED: u64 = 1;
pub(super) const CAPTIONS: [&str; 2] = ["caption", "detail"];

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("line {line}: {problem}")]
pub struct DeckError {
    pub line: usize,
    pub problem: String,
}

#[derive(Deserialize)]
struct Head {
    version: Option<Spanned<i64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    #[serde(rename = "version")]
    _version: i64,
    #[serde(default)]
    defaults: Defaults,
    #[serde(default)]
    slide: Vec<Spanned<Slide>>,
}

/// The keys that can be given once for all slides.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Defaults {
    palette: Option<PaletteName>,
    speed: Option<Spelled<Speed>>,
    trails: Option<bool>,
    grid: Option<bool>,
    counters: Option<bool>,
    glide: Option<f64>,
    seconds: Option<f64>,
}

#[derive(Debug)]
pub struct Deck {
    pub text: String,
    pub pages: Vec<Page>,
    pub(super) defaults: Slide,
}

#[derive(Debug)]
pub struct Page {
    pub line: usize,
    /// With the deck's defaults.
    pub keys: Slide,
    pub scene: Arc<Scene>,
}

impl PartialEq for Deck {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Deck {
    pub fn tour() -> Self {
        Self::read(include_str!("../../assets/tour.toml").into()).expect("a test reads the tour")
    }

    pub fn empty() -> Self {
        Self {
            text: format!("version = {VERSION}\n"),
            pages: Vec::new(),
            defaults: Slide::default(),
        }
    }

    pub fn scenes(&self) -> impl Iterator<Item = &Scene> {
        self.pages.iter().map(|page| &*page.scene)
    }

    /// Whether a text that begins so is meant as one.
    pub fn is_start_of_one(text: &str) -> bool {
        let begins = |line: &str| {
            let line: String = line
                .chars()
                .take(40)
                .filter(|it| !it.is_whitespace() && *it != '\u{feff}')
                .collect();
            line.starts_with("[[slide") || line.starts_with("version=")
        };
        text.lines().any(begins)
    }

    pub fn read(text: String) -> Result<Self, DeckError> {
        let line_at =
            |at: usize| 1 + text.as_bytes()[..at].iter().filter(|&&it| it == b'\n').count();
        let refusal = |error: toml::de::Error| DeckError {
            line: line_at(error.span().map_or(0, |span| span.start)),
            problem: shortened(error.message().trim_end()),
        };
        // The version comes first, since a later one may have keys that this does not know.
        let version = toml::from_str::<Head>(&text).map_err(refusal)?.version;
        let problem = match version.as_ref().map(|version| *version.get_ref()) {
            Some(VERSION) => None,
            Some(later) if later > VERSION => Some(format!(
                "this deck is of version {later}, from a newer Vida, and this one reads up to {VERSION}"
            )),
            _ => Some(format!("a deck begins with `version = {VERSION}`")),
        };
        if let Some(problem) = problem {
            return Err(DeckError {
                line: line_at(version.map_or(0, |it| it.span().start)),
                problem,
            });
        }

        let Contents { defaults, slide, .. } = toml::from_str(&text).map_err(refusal)?;
        let Defaults { palette, speed, trails, grid, counters, glide, seconds } = defaults;
        let defaults =
            Slide { palette, speed, trails, grid, counters, glide, seconds, ..Slide::default() };
        let page = |(index, slide): (usize, Spanned<Slide>)| {
            let (start, mut keys) = (slide.span().start, slide.into_inner().over(&defaults));
            if keys.pattern.is_none() && keys.cells.is_none() {
                keys.seed.get_or_insert(Spelled(SEED));
            }
            match keys.resolve(&Look::default()) {
                Ok((scene, _)) => Ok(Page { line: line_at(start), keys, scene: scene.into() }),
                Err(error) => Err(DeckError {
                    line: line_at(
                        error.key().and_then(|key| place_of(&text, index, key)).unwrap_or(start),
                    ),
                    problem: format!("slide {}: {error}", index + 1),
                }),
            }
        };
        let pages = slide.into_iter().enumerate().map(page).collect::<Result<_, _>>()?;
        Ok(Self { text, pages, defaults })
    }

    /// Whether a text is a deck that only a newer Vida can read.
    pub fn is_newer(text: &str) -> bool {
        let version = toml::from_str::<Head>(text).ok().and_then(|head| head.version);
        version.is_some_and(|version| *version.get_ref() > VERSION)
    }

    /// The text of a deck of those scenes.
    pub fn text_of<'a>(scenes: impl IntoIterator<Item = &'a Scene>) -> String {
        let slide = |scene| format!("\n[[slide]]\n{}", keys_of(scene, &Slide::default()));
        Self::empty().text + &String::from_iter(scenes.into_iter().map(slide))
    }
}

/// serde lists every key that it knows, where the nearest would do.
fn shortened(message: &str) -> String {
    let nearest = || {
        let (wrong, known) = message.strip_prefix("unknown field `")?.split_once('`')?;
        let distance = |key: &&str| strsim::damerau_levenshtein(key, wrong);
        let hint = match known.split('`').skip(1).step_by(2).min_by_key(distance) {
            Some(key) if distance(&key) <= 2 => format!("did you mean `{key}`?"),
            _ => "see docs/talks.md".into(),
        };
        Some(format!("unknown key `{wrong}`: {hint}"))
    };
    nearest().unwrap_or_else(|| message.into())
}

/// Captions come first in a slide.
pub(super) fn rank(key: &str) -> usize {
    CAPTIONS.iter().position(|&first| first == key).unwrap_or(CAPTIONS.len())
}

pub(super) fn keys_of(scene: &Scene, defaults: &Slide) -> String {
    let text = toml::to_string(&Slide::of(scene, defaults)).expect("a slide has plain keys");
    // Translations would be tables of their own, which could not be moved into a deck.
    let mut document: DocumentMut = text.parse().expect("keys are written as TOML");
    document
        .iter_mut()
        .filter_map(|(_, item)| item.as_table_mut())
        .for_each(|it| it.set_dotted(true));
    document.sort_values_by(|a, _, b, _| rank(a).cmp(&rank(b)));
    document.to_string()
}

/// Where in the text a slide has a key.
fn place_of(text: &str, slide: usize, key: &str) -> Option<usize> {
    let document = toml_edit::Document::parse(text).ok()?;
    Some(document.get("slide")?.get(slide)?.get(key)?.span()?.start)
}
