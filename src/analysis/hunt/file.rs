//! A hunt as JSON, which is what it prints and what it saves. See `docs/formats.md`.

use serde::{Deserialize, Serialize};

use super::findings::{Find, Findings, Finds, Lifespan, Soups};
use crate::analysis::census;
use crate::rule::Rule;
use crate::scene::{Patch, Share, Spelled, Symmetry};
use crate::words::{Message, Worded, message};

const VERSION: u64 = 1;
/// Between the names of the adapters of hunts that have been added up.
const AND: &str = "; ";

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum FileError {
    Malformed(#[from] serde_json::Error),
    Newer,
    /// With the field that cannot be right.
    Inconsistent(&'static str),
}

impl Worded for FileError {
    fn message(&self) -> Message {
        match self {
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
    soup: Spelled<Share>,
    patch: Spelled<Patch>,
    symmetry: Spelled<Symmetry>,
    /// The first and the last of each run.
    seeds: Vec<[u64; 2]>,
    soups: u64,
    objects: u64,
    census: Vec<Entry>,
    longest: Vec<Lifespan>,
    unsettled: Vec<u64>,
    seconds: f64,
    adapter: String,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    apgcode: String,
    #[serde(skip_deserializing)]
    name: Option<&'static str>,
    count: u64,
    seeds: Vec<u64>,
}

impl Findings {
    pub fn to_json(&self) -> String {
        let Soups { rule, density, patch, symmetry } = self.soups;
        let entry = |(code, name, find): (&str, _, &Find)| Entry {
            apgcode: code.into(),
            name,
            count: find.count,
            seeds: find.seeds.clone(),
        };
        let file = HuntFile {
            version: VERSION,
            rule,
            soup: Spelled(density),
            patch: Spelled(patch),
            symmetry: Spelled(symmetry),
            seeds: self.seeds.runs().map(|run| [*run.start(), *run.end()]).collect(),
            soups: self.soup_count(),
            objects: self.objects(),
            census: self.census().into_iter().map(entry).collect(),
            longest: self.longest.clone(),
            unsettled: self.unsettled.clone(),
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
        let soups = Soups {
            rule: file.rule,
            density: file.soup.0,
            patch: file.patch.0,
            symmetry: file.symmetry.0,
        };
        let mut findings =
            Self { seconds: file.seconds, unsettled: file.unsettled, ..Self::none(soups) };
        for [first, last] in file.seeds {
            check("seeds", first <= last && findings.seeds.any_of(&(first..=last)).is_none())?;
            findings.seeds.add(first..=last);
        }
        check("apgcode", file.census.iter().all(|entry| census::is_code(&entry.apgcode)))?;
        let find =
            |Entry { apgcode, count, seeds, .. }| (apgcode, Find { count, seeds, settled_by: 0 });
        findings.finds.add(Finds(file.census.into_iter().map(find).collect()));
        check("soups", findings.soup_count() == file.soups)?;
        check("objects", findings.objects() == file.objects)?;
        file.longest.into_iter().for_each(|it| findings.add_lifespan(it.seed, it.generation));
        findings.unsettled.sort_unstable();
        file.adapter.split_terminator(AND).for_each(|name| findings.add_adapter(name.into()));
        Ok(findings)
    }
}
