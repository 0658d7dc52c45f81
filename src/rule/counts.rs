//! A set of neighbour counts.

use crate::words::{Message, ToMessage, message};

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

    /// Formats the counts as a list such as `2,3,6..9`, where `through` is the `..`.
    pub(super) fn list(self, through: &str) -> String {
        let spell = |(first, last): (u32, u32)| {
            if first == last { first.to_string() } else { format!("{first}{through}{last}") }
        };
        Vec::from_iter(self.ranges().map(spell)).join(",")
    }

    /// Formats the counts in words, such as `2, 3 or 6 to 9`.
    pub(super) fn in_words(self) -> Message {
        let translate = |(first, last): (u32, u32)| {
            if first == last { first.message() } else { message!("counts-range", first, last) }
        };
        let mut rest = Vec::from_iter(self.ranges().map(translate));
        match rest.pop() {
            Some(last) if !rest.is_empty() => {
                message!("counts-or", rest = Message::List(rest), last)
            }
            only => only.message(),
        }
    }

    /// The counts, with three or more in a row joined into a range.
    fn ranges(self) -> impl Iterator<Item = (u32, u32)> {
        let counts = Vec::from_iter((0..u32::BITS).filter(|&count| self.contains(count)));
        let ranges = counts.chunk_by(|a, b| a + 1 == *b).flat_map(|run| match *run {
            [first, second] => vec![(first, first), (second, second)],
            _ => vec![(run[0], run[run.len() - 1])],
        });
        Vec::from_iter(ranges).into_iter()
    }
}
