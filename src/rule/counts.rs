//! A set of neighbour counts.

use std::ops::RangeInclusive;

use crate::words::{Message, Worded, message};

/// The neighbour counts at which something happens: bit `n` stands for `n` neighbours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Counts(pub u32);

impl Counts {
    pub const fn of(counts: &[u32]) -> Self {
        match counts {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first | Self::of(rest).0),
        }
    }

    pub fn contains(self, count: u32) -> bool {
        count < u32::BITS && self.0 >> count & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    fn iter(self) -> impl Iterator<Item = u32> {
        (0..u32::BITS).filter(move |&count| self.contains(count))
    }

    /// `2,3,6..9`, given `..`.
    pub(super) fn list(self, through: &str) -> String {
        let spell = |(first, last): (u32, u32)| {
            if first == last { first.to_string() } else { format!("{first}{through}{last}") }
        };
        Vec::from_iter(self.ranges().map(spell)).join(",")
    }

    /// `2, 3 or 6 to 9`.
    pub(super) fn in_words(self) -> Message {
        let say = |(first, last): (u32, u32)| {
            if first == last { first.message() } else { message!("counts-range", first, last) }
        };
        let mut rest = Vec::from_iter(self.ranges().map(say));
        match rest.pop() {
            Some(last) if !rest.is_empty() => {
                message!("counts-or", rest = Message::List(rest), last)
            }
            only => only.message(),
        }
    }

    /// The counts, with three or more in a row joined into a range.
    fn ranges(self) -> impl Iterator<Item = (u32, u32)> {
        let mut runs: Vec<RangeInclusive<u32>> = Vec::new();
        for count in self.iter() {
            match runs.last_mut() {
                Some(run) if run.end() + 1 == count => *run = *run.start()..=count,
                _ => runs.push(count..=count),
            }
        }
        runs.into_iter().flat_map(|run| match run.into_inner() {
            (first, last) if last == first + 1 => vec![(first, first), (last, last)],
            range => vec![range],
        })
    }
}
