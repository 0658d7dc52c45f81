//! A set of seeds, stored as ranges so that consecutive seeds take little room.

use std::ops::RangeInclusive;

use rangemap::RangeInclusiveSet;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Seeds(RangeInclusiveSet<u64>);

impl Seeds {
    pub fn runs(&self) -> impl Iterator<Item = RangeInclusive<u64>> {
        self.0.iter().cloned()
    }

    pub fn count(&self) -> u64 {
        self.runs()
            .map(|run| (run.end() - run.start()).saturating_add(1))
            .fold(0, u64::saturating_add)
    }

    /// Returns one of `seeds` that is in the set, if any is.
    pub fn any_of(&self, seeds: &RangeInclusive<u64>) -> Option<u64> {
        self.0.overlapping(seeds).next().map(|run| *run.start().max(seeds.start()))
    }

    pub fn add(&mut self, seeds: RangeInclusive<u64>) {
        self.0.insert(seeds);
    }

    pub fn remove(&mut self, seed: u64) {
        self.0.remove(seed..=seed);
    }

    pub fn contains(&self, seed: u64) -> bool {
        self.0.contains(&seed)
    }

    pub fn iter(&self) -> impl Iterator<Item = u64> {
        self.runs().flatten()
    }

    pub fn missing_from(&self, wanted: RangeInclusive<u64>) -> Self {
        Self(self.0.gaps(&wanted).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_as_a_plain_set_is_up_to_the_last_seed_of_all() {
        let (mut rng, least) = (fastrand::Rng::with_seed(1), u64::MAX - 39);
        for _ in 0..200 {
            let (mut seeds, mut plain) = (Seeds::default(), Vec::from_iter(least..=u64::MAX));
            rng.shuffle(&mut plain);
            plain.truncate(rng.usize(..=40));
            plain.iter().for_each(|&seed| seeds.add(seed..=seed));
            let first = rng.u64(least..);
            let wanted = first..=rng.u64(first..);
            let missing = seeds.missing_from(wanted.clone());
            assert!(missing.iter().eq(wanted.clone().filter(|it| !plain.contains(it))));
            assert_eq!(seeds.any_of(&wanted).is_some(), plain.iter().any(|it| wanted.contains(it)));
            let starts = plain.iter().filter(|&seed| !plain.contains(&(seed - 1)));
            assert_eq!((seeds.count(), seeds.runs().count()), (plain.len() as u64, starts.count()));
        }
    }
}
