//! A hunt as JSON, for printing and saving. See `docs/formats.md`.

use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::SoupParams;
use super::findings::{FIRST_SEEDS, Find, Findings, Finds, Growing, Lifespan};
use crate::analysis::census;
use crate::platform::{Output, OutputError};
use crate::rule::Rule;
use crate::scene::{Fraction, KeyValue, SoupArea, Symmetry};
use crate::text;
use crate::words::{Message, ToMessage, message};

const VERSION: u64 = 2;
/// Separates the adapter names of hunts that have been added up.
const AND: &str = "; ";

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum FileError {
    Unreadable(#[from] io::Error),
    Malformed(#[from] serde_json::Error),
    Newer,
    /// Holds the name of the field that cannot be right.
    Inconsistent(&'static str),
}

impl ToMessage for FileError {
    fn message(&self) -> Message {
        match self {
            Self::Unreadable(cause) => message!("unreadable", cause),
            Self::Malformed(cause) => message!("no-hunt", cause = cause.to_string()),
            Self::Newer => message!("hunt-newer"),
            Self::Inconsistent(field) => message!("hunt-inconsistent", field),
        }
    }
}

#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

#[derive(Serialize, Deserialize)]
struct HuntFile {
    version: u64,
    rule: Rule,
    soup: Spelled<Fraction>,
    patch: Spelled<SoupArea>,
    symmetry: Spelled<Symmetry>,
    /// The root of the seeds, if the soups are Catagolue's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    catagolue: Option<String>,
    /// The first and last seed of each consecutive range.
    seeds: Vec<[u64; 2]>,
    soups: u64,
    objects: u64,
    census: Vec<Entry>,
    longest: Vec<Lifespan>,
    unsettled: Vec<u64>,
    /// Version 1 recognised none.
    #[serde(default)]
    growing: Vec<Growing>,
    seconds: f64,
    adapter: String,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    apgcode: String,
    #[serde(skip_deserializing)]
    name: Option<&'static str>,
    count: u64,
    #[serde(skip_deserializing, skip_serializing_if = "std::ops::Not::not")]
    rare: bool,
    seeds: Vec<u64>,
    /// The generation at which to open the first of those soups. Only the window writes this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    settled_by: Option<u64>,
}

impl Findings {
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Self::from_json(&text::read_file(path)?)
    }

    pub fn save(&self, path: &Path) -> Result<(), OutputError> {
        Output::update(path, |out| writeln!(out, "{}", self.to_json()))
    }

    /// Like [`Self::save`], and also writes the generation at which the window opens each find.
    pub fn save_for_window(&self, path: &Path) -> Result<(), OutputError> {
        Output::update(path, |out| writeln!(out, "{}", self.json(true)))
    }

    pub fn to_json(&self) -> String {
        self.json(false)
    }

    fn json(&self, has_generations: bool) -> String {
        let SoupParams { rule, density, patch, symmetry, ref root } = self.soups;
        let entry = |(code, name, find): (&str, _, &Find)| Entry {
            apgcode: code.into(),
            name,
            count: find.count,
            rare: self.is_rare(code),
            seeds: find.seeds.clone(),
            settled_by: has_generations.then_some(find.settled_by),
        };
        let file = HuntFile {
            version: VERSION,
            rule,
            soup: Spelled(density),
            patch: Spelled(patch),
            symmetry: Spelled(symmetry),
            catagolue: root.as_deref().map(String::from),
            seeds: self.seeds.runs().map(|run| [*run.start(), *run.end()]).collect(),
            soups: self.soup_count(),
            objects: self.objects(),
            census: self.census().into_iter().map(entry).collect(),
            longest: self.longest.clone(),
            unsettled: self.unsettled.clone(),
            growing: self.growing.clone(),
            seconds: self.seconds,
            adapter: self.adapters.join(AND),
        };
        serde_json::to_string(&file).expect("plain fields")
    }

    pub fn from_json(text: &str) -> Result<Self, FileError> {
        if serde_json::from_str::<Versioned>(text)?.version > VERSION {
            return Err(FileError::Newer);
        }
        let file: HuntFile = serde_json::from_str(text)?;
        let check = |field, holds: bool| holds.then_some(()).ok_or(FileError::Inconsistent(field));
        let (density, patch, symmetry) = (file.soup.0, file.patch.0, file.symmetry.0);
        let (rule, root) = (file.rule, file.catagolue.map(Into::into));
        let soups = SoupParams { rule, density, patch, symmetry, root };
        check("version", file.version > 0)?;
        check("rule", SoupParams { rule, ..SoupParams::USUAL }.check().is_ok())?;
        check("patch", SoupParams { root: None, ..soups }.check().is_ok())?;
        check("catagolue", soups.check().is_ok())?;
        check("seconds", file.seconds >= 0.0)?;
        let mut findings =
            Self { seconds: file.seconds, unsettled: file.unsettled, ..Self::none(soups) };
        for [first, last] in file.seeds {
            check("seeds", first <= last && findings.seeds.any_of(&(first..=last)).is_none())?;
            findings.seeds.add(first..=last);
        }
        check("soups", findings.soup_count() == file.soups)?;

        findings.unsettled.sort_unstable();
        let was_run = |seed: &u64| findings.lacking(*seed..=*seed) == 0;
        let has_settled =
            |seed: &u64| was_run(seed) && findings.unsettled.binary_search(seed).is_err();
        check(
            "unsettled",
            are_distinct(&findings.unsettled) && findings.unsettled.iter().all(was_run),
        )?;
        let growing = Vec::from_iter(file.growing.iter().map(|it| it.seed));
        let is_recognised = |Growing { seed, apgcodes }: &Growing| {
            was_run(seed) && !has_settled(seed) && apgcodes.iter().all(|it| census::is_code(it))
        };
        check(
            "growing",
            growing.is_sorted_by(|a, b| a < b) && file.growing.iter().all(is_recognised),
        )?;
        let longest = Vec::from_iter(file.longest.iter().map(|it| it.seed));
        check("longest", are_distinct(&longest) && longest.iter().all(has_settled))?;
        let codes = Vec::from_iter(file.census.iter().map(|entry| &entry.apgcode));
        check("apgcode", are_distinct(&codes) && codes.iter().all(|code| census::is_code(code)))?;
        let is_possible = |Entry { count, seeds, .. }: &Entry| {
            (1..=FIRST_SEEDS).contains(&seeds.len())
                && seeds.len() as u64 <= *count
                && are_distinct(seeds)
                && seeds.iter().all(|it| has_settled(it) || growing.binary_search(it).is_ok())
        };
        check("census", file.census.iter().all(is_possible))?;
        let objects = file.census.iter().try_fold(0u64, |sum, entry| sum.checked_add(entry.count));
        check("objects", objects == Some(file.objects))?;

        let find = |Entry { apgcode, count, seeds, settled_by, .. }| {
            (apgcode, Find { count, seeds, settled_by: settled_by.unwrap_or(0) })
        };
        findings.growing = file.growing;
        findings.finds.add(Finds(file.census.into_iter().map(find).collect()));
        file.longest.into_iter().for_each(|it| findings.add_lifespan(it.seed, it.generation));
        file.adapter.split_terminator(AND).for_each(|name| findings.add_adapter(name.into()));
        Ok(findings)
    }
}

fn are_distinct<T: Ord>(items: &[T]) -> bool {
    std::collections::BTreeSet::from_iter(items).len() == items.len()
}

/// A value that is written as its flag would be, in quotes unless it is a number.
struct Spelled<T>(T);

impl<'de, T: KeyValue> serde::Deserialize<'de> for Spelled<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = serde_json::Value::deserialize(deserializer)?;
        let text = value.as_str().map_or_else(|| value.to_string(), String::from);
        T::read(&toml::de::DeValue::String(text.into()))
            .map(Self)
            .map_err(|it| serde::de::Error::custom(it.problem))
    }
}

impl<T: std::fmt::Display> serde::Serialize for Spelled<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let text = self.0.to_string();
        text.parse().map_or(text.into(), serde_json::Value::Number).serialize(serializer)
    }
}
