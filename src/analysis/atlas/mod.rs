//! Pages of rules to look at side by side.

mod worlds;

pub use worlds::{Group, SmallWorlds};

use fastrand::Rng;

use crate::gpu::Gpu;
use crate::rule::{ALIASES, Condition, Counts, Dimensions, NAMED_RULES, Neighbourhood, Rule};
use crate::world::WorldError;

/// The number of rules on a page. A 3D world needs a larger tile.
const PAGE: usize = 48;
const SOLID_PAGE: usize = 12;
/// The pages of random rules that are tried to fill one with lively ones.
const PAGES_TRIED: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, strum::VariantArray)]
pub enum Source {
    /// The rules that are one count or one state away.
    #[default]
    Neighbours,
    Named,
    Random,
    Favourites,
}

#[derive(Clone, Copy, Debug, PartialEq, strum::VariantArray)]
pub enum Kind {
    TwoStates,
    Generations,
    Solid,
}

impl Kind {
    pub fn of(rule: &Rule) -> Self {
        match rule.states() {
            _ if rule.is_3d() => Self::Solid,
            2 => Self::TwoStates,
            _ => Self::Generations,
        }
    }

    pub fn usual_rule(self) -> Rule {
        let name = ["Life", "Star Wars", "Pyroclastic"][self as usize];
        Rule::parse(name, Dimensions::Two).expect("a named rule")
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Page {
    pub source: Source,
    /// The rule whose neighbours are shown. Named and random rules are of the same [`Kind`] as this one.
    pub centre: Rule,
    /// Whether to leave out the rules whose soups die, freeze or boil.
    pub is_lively: bool,
    /// The page number. It seeds random rules; other sources wrap round after their last page.
    pub number: u64,
    pub favourites: Vec<Rule>,
}

impl Page {
    /// Returns the page's rules, and whether there are other pages.
    pub async fn rules(&self, gpu: &Gpu) -> Result<(Vec<Rule>, bool), WorldError> {
        let mut rules = self.candidates();
        if self.is_lively && !rules.is_empty() {
            let mut are_lively =
                SmallWorlds::new(gpu, &rules, 0).await?.find_lively().await?.into_iter();
            rules.retain(|&rule| {
                are_lively.next() == Some(true)
                    || self.source == Source::Neighbours && rule == self.centre
            });
        }
        // Most counts of a 3D rule never come up in its start, so most of its neighbours look just like it.
        // Those are left out, and those that do not bloom go last.
        if self.source == Source::Neighbours && self.centre.is_3d() {
            let groups = SmallWorlds::new(gpu, &rules, 0).await?.groups;
            let forms = groups.iter().flat_map(|it| it.rules.iter().zip(&it.starts));
            let mut forms =
                Vec::from_iter(forms.map(|(&(rule, place), start)| (place, rule, *start)));
            forms.sort_by_key(|&(place, _, start)| (place > 0 && start.miss > 0.0, place));
            let mut seen = rustc_hash::FxHashSet::default();
            rules = forms.into_iter().filter(|it| seen.insert(it.2.form)).map(|it| it.1).collect();
        }
        let size = self.size();
        let pages = rules.len().div_ceil(size).max(1);
        let first = match self.source {
            Source::Random => 0,
            _ => (self.number % pages as u64) as usize * size,
        };
        Ok((
            rules.into_iter().skip(first).take(size).collect(),
            pages > 1 || self.source == Source::Random,
        ))
    }

    fn size(&self) -> usize {
        if self.centre.is_3d() && self.source != Source::Favourites { SOLID_PAGE } else { PAGE }
    }

    fn candidates(&self) -> Vec<Rule> {
        let mut rules: Vec<Rule> = match self.source {
            Source::Neighbours => neighbours(self.centre),
            Source::Named => {
                let others = ALIASES
                    .iter()
                    .filter_map(|(_, spelling)| Rule::parse(spelling, Dimensions::Two).ok());
                let all = NAMED_RULES.iter().map(|named| named.rule()).chain(others);
                all.filter(|rule| Kind::of(rule) == Kind::of(&self.centre)).collect()
            }
            Source::Random => {
                let mut rng = Rng::with_seed(self.number);
                (0..self.size() * if self.is_lively { PAGES_TRIED } else { 2 })
                    .map(|_| random_like(self.centre, self.is_lively, &mut rng))
                    .collect()
            }
            Source::Favourites => self.favourites.clone(),
        };
        let mut seen = rustc_hash::FxHashSet::default();
        rules.retain(|rule| seen.insert(*rule));
        rules
    }
}

/// Returns `rule`, and then the rules that differ from it by one neighbour count or one state.
fn neighbours(rule: Rule) -> Vec<Rule> {
    let toggled = |(side, condition): (usize, Condition)| {
        let counts = 0..=rule.neighbourhood().neighbours();
        counts.map(move |count| rule.with_condition(side, condition.toggled(count)))
    };
    let by_counts = rule.conditions().into_iter().flatten().enumerate().flat_map(toggled);
    let states = [rule.states() - 1, rule.states() + 1]
        .into_iter()
        .filter(|it| (2..=Rule::MAX_STATES).contains(it));
    [rule].into_iter().chain(by_counts).chain(states.map(|it| rule.with_states(it))).collect()
}

/// A random rule of the same kind. It never has B0, which flashes, or Moore B1, which always explodes.
fn random_like(rule: Rule, is_to_be_lively: bool, rng: &mut Rng) -> Rule {
    let states = if Kind::of(&rule) == Kind::TwoStates {
        2
    } else {
        rng.u16(3 - u16::from(rule.is_3d())..=10)
    };
    // Of 26 counts, the low ones decide what becomes of a small soup.
    let chance = if rule.neighbourhood() == Neighbourhood::Cube { 0.2 } else { 0.35 };
    let mut counts = |least: u32| {
        let chosen = (least..=rule.neighbourhood().neighbours()).filter(|_| rng.f64() < chance);
        Counts(chosen.map(|count| 1 << count).sum())
    };
    let is_moore = rule.neighbourhood() == Neighbourhood::Moore;
    let mut birth = counts(1 + u32::from(is_moore));
    // With two states, births with 2 nearly always boil, and with neither 2 nor 3 nothing can spread.
    if is_to_be_lively && is_moore && states == 2 {
        birth = Counts(birth.0 & !(1 << 2) | 1 << 3);
    }
    Rule::totalistic(rule.neighbourhood(), birth, counts(0), states)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Blocking, gpu};

    fn titles(source: Source, centre: &str, is_lively: bool, favourites: &[&str]) -> Vec<String> {
        let rule = |text: &&str| Rule::parse(text, Dimensions::Two).unwrap();
        let page = Page {
            source,
            centre: rule(&centre),
            is_lively,
            number: 0,
            favourites: favourites.iter().map(rule).collect(),
        };
        page.rules(&gpu()).block().unwrap().0.iter().map(Rule::title).collect()
    }

    #[test]
    fn life_s_neighbours_are_one_count_or_one_state_away() {
        let found = titles(Source::Neighbours, "Life", false, &[]);
        assert_eq!((found.len(), &*found[0]), (1 + 9 + 9 + 1, "Life"));
        assert!(
            ["HighLife", "DryLife", "DotLife", "B/S23", "23/3/3"]
                .iter()
                .all(|it| found.contains(&it.to_string()))
        );
    }

    /// LifeWiki describes each of these rules so.
    #[test]
    fn what_dies_freezes_or_boils_is_left_out() {
        let rules = [
            "B/S",
            "Life",
            "Flock",
            "Seeds",
            "Brian's Brain",
            "Maze",
            "34 Life",
            "tlife",
            "3D/26",
            "Pyroclastic",
        ];
        assert_eq!(
            titles(Source::Favourites, "Life", true, &rules),
            ["Life", "Brian's Brain", "tlife", "Pyroclastic"]
        );
        assert_eq!(titles(Source::Favourites, "Life", false, &rules).len(), rules.len());
    }

    #[test]
    fn a_page_of_lively_random_rules_is_nearly_full_of_any_kind() {
        for (centre, size) in [("Life", PAGE), ("Star Wars", PAGE), ("Pyroclastic", SOLID_PAGE)] {
            assert!(titles(Source::Random, centre, true, &[]).len() > 3 * size / 4, "{centre}");
        }
    }

    #[test]
    fn a_3d_rule_shows_a_dozen_neighbours_and_a_crystal_starts_from_its_seed() {
        let found = titles(Source::Neighbours, "Builder", false, &[]);
        assert_eq!((found.len(), &*found[0]), (12, "Builder"));
        let crystal = Rule::parse("Crystal", Dimensions::Three).unwrap();
        let worlds = SmallWorlds::new(&gpu(), &[crystal], 0).block().unwrap();
        assert_eq!(worlds.groups[0].starts[0].soup.patch, crate::scene::SoupArea::Cube(1));
    }
}
