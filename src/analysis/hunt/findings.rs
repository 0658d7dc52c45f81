//! What a hunt has found.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Seeds, SoupParams};
use crate::analysis::census::is_code_of_growth;
use crate::pattern::objects;
use crate::rule::Rule;
use crate::words::{Message, ToMessage, message};

/// How many seeds are kept for each object, and how many of the longest soups.
pub(super) const FIRST_SEEDS: usize = 5;
const LONGEST: usize = 10;

/// The oscillators of a period above 2, and the ships, that apgsearch does not announce as rare under Life.
const COMMON_IN_LIFE: [&str; 6] = [
    "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401",
    "xp15_4r4z4r4",
    "xq4_153",
    "xq4_6frc",
    "xq4_27dee6",
    "xq4_27deee6",
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Find {
    pub count: u64,
    /// The lowest seeds whose soups made this object.
    pub seeds: Vec<u64>,
    /// A generation by which the soup of the first seed has settled, or 0 if that is unknown.
    pub settled_by: u64,
}

impl Find {
    fn add(&mut self, count: u64, seeds: &[u64], settled_by: u64) {
        self.count = self.count.saturating_add(count);
        if self.seeds.len() == FIRST_SEEDS && seeds.first() >= self.seeds.last() {
            return;
        }
        if self.seeds.first().is_none_or(|first| seeds.first().is_some_and(|it| it < first)) {
            self.settled_by = settled_by;
        }
        self.seeds.extend(seeds);
        self.seeds.sort_unstable();
        self.seeds.dedup();
        self.seeds.truncate(FIRST_SEEDS);
    }
}

/// The objects found, by apgcode.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Finds(pub(super) FxHashMap<String, Find>);

impl Finds {
    pub(super) fn count(&mut self, code: &str, seed: u64, settled_by: u64) {
        let find = match self.0.get_mut(code) {
            Some(find) => find,
            None => self.0.entry(code.into()).or_default(),
        };
        find.add(1, &[seed], settled_by);
    }

    /// Counts more of an object, from soups that are not among the first to make it.
    pub(super) fn count_more(&mut self, code: &str, count: u64) {
        let find = self.0.get_mut(code).expect("its first soups have been counted");
        find.count = find.count.saturating_add(count);
    }

    /// The highest seed that would be listed for an object.
    pub(super) fn last_seed_wanted(&self, code: &str) -> u64 {
        *self.0.get(code).and_then(|it| it.seeds.get(FIRST_SEEDS - 1)).unwrap_or(&u64::MAX)
    }

    pub(super) fn add(&mut self, other: Self) {
        for (code, Find { count, seeds, settled_by }) in other.0 {
            self.0.entry(code).or_default().add(count, &seeds, settled_by);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lifespan {
    pub seed: u64,
    pub generation: u64,
}

/// A soup that never settles, and the apgcodes of its guns and puffers.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Growing {
    pub seed: u64,
    pub apgcodes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Findings {
    pub soups: SoupParams,
    /// The seeds of the soups that are counted here, settled or not.
    pub(super) seeds: Seeds,
    pub(super) finds: Finds,
    /// The longest-lived soups, the longest first.
    pub longest: Vec<Lifespan>,
    /// The seeds of the soups that did not settle, in ascending order.
    pub unsettled: Vec<u64>,
    /// Those of them that were recognised and counted, in the same order.
    pub growing: Vec<Growing>,
    pub seconds: f64,
    pub adapters: Vec<String>,
}

/// Why two hunts cannot be added up.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum Mismatch {
    Differ { flag: &'static str, values: [String; 2] },
    Overlap { seed: u64 },
}

impl ToMessage for Mismatch {
    fn message(&self) -> Message {
        match self {
            Self::Differ { flag, values: [one, other] } => {
                message!("hunts-differ", flag, one, other)
            }
            Self::Overlap { seed } => message!("hunts-overlap", seed),
        }
    }
}

impl Findings {
    pub fn none(soups: SoupParams) -> Self {
        let (seeds, finds, longest, unsettled, growing, adapters) = Default::default();
        Self { soups, seeds, finds, longest, unsettled, growing, seconds: 0.0, adapters }
    }

    pub fn soup_count(&self) -> u64 {
        self.seeds.count()
    }

    /// The number of `seeds` that have not been counted yet.
    pub fn lacking(&self, seeds: std::ops::RangeInclusive<u64>) -> u64 {
        self.seeds.missing_from(seeds).count()
    }

    /// Whether these findings count every soup that `other` does.
    pub fn includes(&self, other: &Self) -> bool {
        self.soups == other.soups && other.seeds.runs().all(|run| self.lacking(run) == 0)
    }

    pub fn objects(&self) -> u64 {
        self.finds.0.values().fold(0, |all, find| all.saturating_add(find.count))
    }

    /// Each find with its apgcode and name, the commonest first.
    pub fn census(&self) -> Vec<(&str, Option<&'static str>, &Find)> {
        let finds = self.finds.0.iter();
        let mut census = Vec::from_iter(
            finds.map(|(code, find)| (code.as_str(), objects::name(code, &self.soups.rule), find)),
        );
        census.sort_unstable_by_key(|&(code, _, find)| (Reverse(find.count), code));
        census
    }

    /// The lifespan that a soup needs to enter the list of the longest.
    pub(super) fn shortest_of_longest(&self) -> u64 {
        self.longest.get(LONGEST - 1).map_or(0, |it| it.generation)
    }

    pub(super) fn add_lifespan(&mut self, seed: u64, generation: u64) {
        self.longest.push(Lifespan { seed, generation });
        self.longest.sort_unstable_by_key(|it| (Reverse(it.generation), it.seed));
        self.longest.truncate(LONGEST);
    }

    pub(super) fn add_unsettled(&mut self, seed: u64) {
        self.unsettled.insert(self.unsettled.partition_point(|&it| it < seed), seed);
    }

    pub(super) fn add_growing(&mut self, seed: u64, apgcodes: Vec<String>) {
        let at = self.growing.partition_point(|it| it.seed < seed);
        self.growing.insert(at, Growing { seed, apgcodes });
    }

    /// The seeds of the soups that were given up, with nothing recognised.
    pub fn given_up(&self) -> impl Iterator<Item = u64> {
        let is_known = |seed: &u64| self.growing.binary_search_by_key(seed, |it| it.seed).is_ok();
        self.unsettled.iter().copied().filter(move |seed| !is_known(seed))
    }

    /// Whether apgsearch would announce this object: any gun or puffer, and under Life all but the usual ships and
    /// oscillators.
    pub fn is_rare(&self, code: &str) -> bool {
        let is_plain = ["xs", "ov_s", "xp2_"].iter().any(|it| code.starts_with(it));
        is_code_of_growth(code)
            || self.soups.rule == Rule::LIFE && !is_plain && !COMMON_IN_LIFE.contains(&code)
    }

    pub fn add_adapter(&mut self, name: String) {
        self.adapters.extend(Some(name).filter(|name| !self.adapters.contains(name)));
    }

    pub fn add(&mut self, other: Self) -> Result<(), Mismatch> {
        let flags = |it: &SoupParams| {
            [
                ("rule", it.rule.to_string()),
                ("catagolue", it.root.as_deref().unwrap_or("(none)").into()),
                ("soup", it.density.to_string()),
                ("patch", it.patch.to_string()),
                ("symmetry", it.symmetry.to_string()),
            ]
        };
        for ((flag, ours), (_, theirs)) in flags(&self.soups).into_iter().zip(flags(&other.soups)) {
            if ours != theirs {
                return Err(Mismatch::Differ { flag, values: [ours, theirs] });
            }
        }
        if let Some(seed) = other.seeds.runs().find_map(|run| self.seeds.any_of(&run)) {
            return Err(Mismatch::Overlap { seed });
        }
        other.seeds.runs().for_each(|run| self.seeds.add(run));
        self.finds.add(other.finds);
        other.longest.into_iter().for_each(|it| self.add_lifespan(it.seed, it.generation));
        self.unsettled.extend(other.unsettled);
        self.unsettled.sort_unstable();
        self.growing.extend(other.growing);
        self.growing.sort_unstable();
        self.seconds += other.seconds;
        other.adapters.into_iter().for_each(|name| self.add_adapter(name));
        Ok(())
    }
}
