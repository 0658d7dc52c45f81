//! A set of seeds, which takes little room while most follow each other.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// The last of each run, by its first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Seeds(BTreeMap<u64, u64>);

impl Seeds {
    pub fn runs(&self) -> impl Iterator<Item = RangeInclusive<u64>> {
        self.0.iter().map(|(&first, &last)| first..=last)
    }

    pub fn count(&self) -> u64 {
        self.0
            .iter()
            .fold(0, |count, (first, last)| count.saturating_add(last - first).saturating_add(1))
    }

    /// One of those that it has, if there is one.
    pub fn any_of(&self, seeds: &RangeInclusive<u64>) -> Option<u64> {
        let (&first, last) = self.0.range(..=seeds.end()).next_back()?;
        (last >= seeds.start()).then_some(first.max(*seeds.start()))
    }

    /// It must have none of them yet.
    pub fn add(&mut self, seeds: RangeInclusive<u64>) {
        let (first, last) = seeds.into_inner();
        let last = last.checked_add(1).and_then(|next| self.0.remove(&next)).unwrap_or(last);
        match self.0.range_mut(..first).next_back() {
            Some((_, end)) if *end + 1 == first => *end = last,
            _ => _ = self.0.insert(first, last),
        }
    }

    pub fn pop_first(&mut self) -> Option<u64> {
        let (first, last) = self.0.pop_first()?;
        if first < last {
            self.0.insert(first + 1, last);
        }
        Some(first)
    }

    pub fn missing_from(&self, wanted: RangeInclusive<u64>) -> Self {
        let (mut missing, mut next) = (Self::default(), Some(*wanted.start()));
        for (&first, &last) in self.0.range(..=wanted.end()) {
            missing.0.extend(next.filter(|&next| next < first).map(|next| (next, first - 1)));
            next = next.zip(last.checked_add(1)).map(|(next, after)| next.max(after));
        }
        missing
            .0
            .extend(next.filter(|next| next <= wanted.end()).map(|next| (next, *wanted.end())));
        missing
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
            let mut missing = seeds.missing_from(wanted.clone());
            assert!(
                std::iter::from_fn(|| missing.pop_first())
                    .eq(wanted.clone().filter(|it| !plain.contains(it)))
            );
            assert_eq!(seeds.any_of(&wanted).is_some(), plain.iter().any(|it| wanted.contains(it)));
            let starts = plain.iter().filter(|&seed| !plain.contains(&(seed - 1)));
            assert_eq!((seeds.count(), seeds.runs().count()), (plain.len() as u64, starts.count()));
        }
    }
}
