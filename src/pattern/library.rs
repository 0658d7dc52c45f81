//! The patterns that are built in, from `assets/library.toml`.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::LazyLock;

use glam::IVec3;
use serde::Deserialize;
use strum::{Display, VariantArray};

use super::format::{NO_BUDGET, Reader};
use super::{PatternFile, Velocity};
use crate::rule::{Rule, nearest_name, simplify_name};
use crate::words::{Count, Language, Message, ToMessage, excerpt, message};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Display, VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Category {
    StillLife,
    Oscillator,
    Spaceship,
    Gun,
    Methuselah,
    Puffer,
    Rake,
    Computer,
    Showpiece,
}

impl Category {
    pub fn plural(self) -> Message {
        match self {
            Self::StillLife => message!("kind-still-lifes"),
            Self::Oscillator => message!("kind-oscillators"),
            Self::Spaceship => message!("kind-spaceships"),
            Self::Gun => message!("kind-guns"),
            Self::Methuselah => message!("kind-methuselahs"),
            Self::Puffer => message!("kind-puffers"),
            Self::Rake => message!("kind-rakes"),
            Self::Computer => message!("kind-computing"),
            Self::Showpiece => message!("kind-other-rules"),
        }
    }
}

/// What a pattern does. The library describes the claim in words, and a test verifies it.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
#[cfg_attr(not(test), expect(dead_code, reason = "only the proofs need the places"))]
pub enum Claim {
    /// The pattern repeats, possibly displaced.
    Repeats(Repetition),
    /// The pattern's engine repeats, and leaves something behind.
    Emits(Repetition),
    /// From `generation` on there are only ash and ships, with this `population`.
    Settles { generation: u64, population: u64 },
    /// At `generation` there are `copies` copies of the pattern, and nothing else.
    Replicates { generation: u64, copies: u64 },
    /// A logic gate. The guns in the `inputs` boxes are its inputs, and its gliders pass through `output`.
    Gate { logic: Logic, inputs: Vec<Place>, output: Place },
    /// A ship is in `window` at generation `every` × N if N is prime.
    Primes { every: u64, window: Place },
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Repetition {
    pub period: u64,
    #[serde(default)]
    pub shift: IVec3,
}

/// A box as x, y, width and height, from the corner of the pattern.
pub type Place = [i32; 4];

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Logic {
    Not,
    And,
    Or,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    /// The name that `--pattern` takes.
    pub id: String,
    title: String,
    /// Other accepted names, including the Spanish one.
    aliases: Vec<String>,
    pub kind: Category,
    by: Option<String>,
    year: Option<u16>,
    about: String,
    #[serde(default = "life")]
    pub rule: Rule,
    pub claim: Claim,
    cells: String,
}

fn life() -> Rule {
    Rule::LIFE
}

pub fn all() -> &'static [Entry] {
    #[derive(Deserialize)]
    struct LibraryFile {
        pattern: Vec<Entry>,
    }
    static LIBRARY: LazyLock<LibraryFile> = LazyLock::new(|| {
        toml::from_str(include_str!("../../assets/library.toml")).expect("a test reads the library")
    });
    &LIBRARY.pattern
}

impl Entry {
    /// Returns a text of the entry, which another language's catalogue may translate under `key`.
    fn words(&self, key: &str, english: &'static str) -> Message {
        Message::Name { id: format!("name-{key}-{}", self.id), english }
    }

    pub fn name(&'static self) -> Message {
        self.words("pattern", &self.title)
    }

    pub fn about(&'static self) -> Message {
        self.words("about", &self.about)
    }

    pub fn file(&'static self) -> PatternFile {
        let (Self { title, about, rule, cells, .. }, credit) = (self, self.credit());
        let depth = if rule.is_3d() { ", z = 0" } else { "" };
        let text = format!(
            "#N {title}\n#O {credit}\n#C {about}\nx = 0, y = 0{depth}, rule = {rule}\n{cells}"
        );
        Reader::within(NO_BUDGET)
            .read(text.as_bytes())
            .expect("a test reads every built-in pattern")
    }

    pub fn credit(&'static self) -> Message {
        let by = self.by.as_ref().map_or(message!("finder-unknown"), |by| self.words("by", by));
        Message::List([by].into_iter().chain(self.year.map(|year| year.message())).collect())
    }

    /// Describes the claim, preceded by the rule unless that is Life.
    pub fn claim(&self) -> Message {
        let words = match &self.claim {
            Claim::Repeats(motion) | Claim::Emits(motion) => motion.in_words(),
            Claim::Settles { generation, population: 0 } => {
                message!("claim-dies", generation)
            }
            Claim::Settles { generation, population } => {
                message!(
                    "claim-settles",
                    generation = Count(*generation),
                    population = Count(*population)
                )
            }
            Claim::Replicates { generation, copies } => {
                message!("claim-copies", copies, generation)
            }
            Claim::Gate { logic: Logic::Not, .. } => message!("claim-not"),
            Claim::Gate { logic: Logic::And, .. } => message!("claim-and"),
            Claim::Gate { logic: Logic::Or, .. } => message!("claim-or"),
            Claim::Primes { every, .. } => message!("claim-primes", every),
        };
        if self.rule == Rule::LIFE {
            words
        } else {
            message!("claim-under-rule", rule = self.rule.title(), words)
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        [&self.id, &self.title].into_iter().chain(&self.aliases).map(String::as_str)
    }

    /// Ranks the best name against `query`: 0 if equal, 1 if it starts with the query, 2 if it has every word, else 3.
    fn distance_from(&self, query: &str) -> u8 {
        let whole = simplify_name(query);
        let distance = |name: String| match name.strip_prefix(&whole) {
            Some("") => 0,
            Some(_) => 1,
            None if query.split_whitespace().all(|word| name.contains(&simplify_name(word))) => 2,
            None => 3,
        };
        self.names().map(simplify_name).map(distance).min().unwrap_or(3)
    }

    /// Whether every word of `query` occurs in the entry's names, kind, credit, claim or rule, in any language.
    fn matches(&'static self, query: &str) -> bool {
        if query.is_empty() {
            return true;
        }
        let facts = [self.kind.plural(), self.credit(), self.claim(), self.rule.message()];
        let in_each = |&language: &Language| facts.each_ref().map(|fact| fact.translate(language));
        let facts = Vec::from_iter(Language::VARIANTS.iter().flat_map(in_each));
        let facts = self.names().chain(facts.iter().map(String::as_str));
        let facts: Vec<String> = facts.map(simplify_name).collect();
        query
            .split_whitespace()
            .map(simplify_name)
            .all(|word| facts.iter().any(|it| it.contains(&word)))
    }
}

impl Repetition {
    fn in_words(self) -> Message {
        let Self { period, shift } = self;
        match period {
            _ if shift != IVec3::ZERO => {
                message!("claim-moves", period, speed = Velocity { shift, period })
            }
            1 => message!("claim-still"),
            _ => message!("claim-period", period),
        }
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{}", self.message())]
pub enum UnknownPattern {
    Name { asked: String, nearest: &'static str },
    File(String),
}

impl ToMessage for UnknownPattern {
    fn message(&self) -> Message {
        match self {
            Self::Name { asked, nearest } => message!("pattern-unknown", asked, nearest),
            Self::File(name) => message!("pattern-is-file", name),
        }
    }
}

/// Finds a pattern by its English or Spanish name.
pub fn find(name: &str) -> Result<&'static Entry, UnknownPattern> {
    let (wanted, path) = (simplify_name(name), Path::new(name));
    let found =
        all().iter().find(|entry| entry.names().any(|known| simplify_name(known) == wanted));
    let is_extension =
        |it: &OsStr| it.as_encoded_bytes().first().is_some_and(u8::is_ascii_alphabetic);
    let is_path = name.contains(['/', '\\']) || path.extension().is_some_and(is_extension);
    match found {
        Some(entry) if !name.starts_with(['.', '/', '~']) => Ok(entry),
        _ if is_path || found.is_some() => Err(UnknownPattern::File(excerpt(name).into())),
        _ => Err(UnknownPattern::Name {
            asked: excerpt(name).into(),
            nearest: &nearest(excerpt(name)).id,
        }),
    }
}

/// Returns the patterns that match `query`, grouped by kind, with the best match first.
pub fn search(query: &str) -> Vec<&'static Entry> {
    let found = all().iter().filter(|entry| entry.matches(query));
    let mut found: Vec<_> = found.map(|entry| (entry.distance_from(query), entry)).collect();
    let mut kinds: Vec<_> = found.chunk_by_mut(|a, b| a.1.kind == b.1.kind).collect();
    kinds.iter_mut().for_each(|kind| kind.sort_by_key(|&(distance, _)| distance));
    kinds.sort_by_key(|kind| kind[0].0);
    kinds.into_iter().flatten().map(|&mut (_, entry)| entry).collect()
}

/// Returns the pattern nearest to `name` by edit distance. A substring of a name has a distance of at most two.
pub fn nearest(name: &str) -> &'static Entry {
    let part = simplify_name(name);
    let distance = |entry: &&Entry| {
        let is_part =
            part.len() > 3 && entry.names().any(|known| simplify_name(known).contains(&part));
        nearest_name(name, entry.names())
            .map(|(_, edits)| if is_part { edits.min(2) } else { edits })
    };
    all().iter().min_by_key(distance).expect("the library is not empty")
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn patterns_answer_to_their_names_and_a_slip_gets_a_suggestion() {
        let required = "block beehive blinker toad beacon pulsar pentadecathlon glider lwss gosper-gun \
                        r-pentomino acorn diehard";
        required.split(' ').for_each(|id| assert_eq!(find(id).unwrap().id, id));
        for (asked, id) in [
            ("GLIDER", "glider"),
            ("planeador", "glider"),
            ("Púlsar", "pulsar"),
            ("bellota", "acorn"),
        ] {
            assert_eq!(find(asked).unwrap().id, id);
        }
        for (asked, nearest) in [("gilder", "glider"), ("gosper", "gosper-gun"), ("acron", "acorn")]
        {
            assert_eq!(
                find(asked).unwrap_err(),
                UnknownPattern::Name { asked: asked.into(), nearest }
            );
        }
        for path in ["some/file.rle", "glider.cells", "./glider", "C:\\ships\\glider"] {
            assert_eq!(find(path).unwrap_err(), UnknownPattern::File(path.into()));
        }
    }

    #[test]
    fn a_search_puts_names_before_other_facts() {
        for (query, id) in [("gosper g", "gosper-gun"), ("gun gosper", "gosper-gun"), ("", "block")]
        {
            assert_eq!(search(query)[0].id, id, "{query}");
        }
        for entry in all() {
            assert_eq!(search(&entry.title)[0].id, entry.id);
        }
        assert_eq!(search("").len(), all().len());
    }

    #[test]
    fn the_library_is_whole_and_in_order() {
        assert!(all().len() >= 60 && all().is_sorted_by_key(|entry| entry.kind));
        let mut owners = HashMap::new();
        for entry in all() {
            let file = entry.file();
            assert!(file.notices.is_empty() && !file.pattern.is_empty(), "{}", entry.id);
            assert!(!entry.aliases.is_empty() && entry.about.len() <= 100, "{}", entry.id);
            for name in entry.names() {
                assert_eq!(*owners.entry(simplify_name(name)).or_insert(&entry.id), &entry.id);
            }
        }
    }

    #[test]
    fn claims_are_put_as_life_people_put_them() {
        for (id, words) in [
            ("glider", "Period 4, c/4 diagonal"),
            ("lwss", "Period 4, c/2 orthogonal"),
            ("weekender", "Period 7, 2c/7 orthogonal"),
            ("acorn", "Settles at 5,206 with 633 cells"),
        ] {
            assert_eq!(find(id).unwrap().claim().to_string(), words);
        }
    }
}
