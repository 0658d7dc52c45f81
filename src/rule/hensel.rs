//! Alan Hensel's notation, in which a letter after a count picks one arrangement of that many
//! neighbours, with its rotations and reflections: `2a` is two that touch, and `2-a` any other two.

use std::fmt;

use super::notation::SpellingProblem;
use super::{CENTRE, Counts, Neighbourhood, Square};

const RING: Square = 0x1ff & !CENTRE;

/// One example of each letter, for up to four neighbours. Beyond four a letter is the complement.
#[rustfmt::skip]
const EXAMPLES: [&[(char, Square)]; 5] = [
    &[],
    &[('c', 1), ('e', 2)],
    &[('a', 3), ('c', 5), ('e', 10), ('i', 40), ('k', 33), ('n', 68)],
    &[('a', 11), ('c', 69), ('e', 42), ('i', 7), ('j', 14), ('k', 98), ('n', 13), ('q', 70),
      ('r', 41), ('y', 97)],
    &[('a', 15), ('c', 325), ('e', 170), ('i', 45), ('j', 106), ('k', 99), ('n', 71), ('q', 102),
      ('r', 43), ('t', 105), ('w', 78), ('y', 101), ('z', 108)],
];

fn examples(count: u32) -> &'static [(char, Square)] {
    EXAMPLES[count.min(8 - count) as usize]
}

/// The eight rotations and reflections.
fn images(square: Square) -> impl Iterator<Item = Square> {
    (0..8).map(move |image| {
        let moved = |bit: u16| {
            let flip = |at: u16, wanted: u16| if image & wanted == 0 { at } else { 2 - at };
            let (x, y) = (flip(bit % 3, 1), flip(bit / 3, 2));
            if image & 4 == 0 { 3 * y + x } else { 3 * x + y }
        };
        (0..9).map(|bit| (square >> bit & 1) << moved(bit)).sum()
    })
}

/// Returns the letters for `count` neighbours, each with an example arrangement.
pub fn letters(count: u32) -> impl Iterator<Item = (char, Square)> {
    examples(count)
        .iter()
        .map(move |&(letter, few)| (letter, if count > 4 { few ^ RING } else { few }))
}

/// One of each of the 51 ways to arrange up to eight neighbours.
pub(super) fn arrangements() -> impl Iterator<Item = Square> {
    [0, RING].into_iter().chain((1..8).flat_map(letters).map(|(_, ring)| ring))
}

/// Returns the index in [`arrangements`] of the arrangement that `ring` is a rotation or reflection of.
pub(super) fn arrangement_of(ring: Square) -> usize {
    arrangements().position(|it| images(it).any(|image| image == ring)).expect("they are all there")
}

/// The neighbourhoods in which a cell is born, or in which it survives: one half of a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Condition {
    /// The counts at which it holds in every arrangement.
    counts: Counts,
    /// For each remaining count, one bit for each of the [`letters`] at which the condition holds.
    letters: [u16; 9],
}

/// One bit for each of a count's letters.
fn all_letters(count: u32) -> u16 {
    (1 << examples(count).len()) - 1
}

impl Condition {
    pub const fn of(counts: Counts) -> Self {
        Self { counts, letters: [0; 9] }
    }

    /// Builds the condition by sampling `holds` on one example of each count, or of each letter in the Moore
    /// neighbourhood.
    pub(super) fn fitting(neighbourhood: Neighbourhood, holds: impl Fn(Square) -> bool) -> Self {
        let (mut condition, mut example) = (Self::of(Counts(0)), neighbourhood.ring());
        for count in (0..=neighbourhood.neighbours()).rev() {
            if neighbourhood == Neighbourhood::Moore && count % 8 != 0 {
                let held =
                    letters(count).zip(0..).map(|((_, ring), at)| u16::from(holds(ring)) << at);
                condition = condition.with_letters(count, held.sum());
            } else if holds(example) {
                condition = condition.toggled(count);
            }
            example &= example.wrapping_sub(1);
        }
        condition
    }

    /// The counts at which it holds in every arrangement.
    pub fn counts(self) -> Counts {
        self.counts
    }

    /// Whether the condition holds for some but not all arrangements of `count` neighbours.
    pub fn has_letters(self, count: u32) -> bool {
        self.letters.get(count as usize).is_some_and(|&letters| letters != 0)
    }

    /// Whether the condition holds when the neighbours in `ring` are alive. If it has letters, `ring` must be a
    /// [`Square`].
    pub fn holds(self, ring: u32) -> bool {
        let count = ring.count_ones();
        let has_letter = |((_, example), at): ((char, Square), u32)| {
            self.letters[count as usize] >> at & 1 == 1
                && images(example).any(|it| u32::from(it) == ring)
        };
        self.counts.contains(count)
            || self.has_letters(count) && letters(count).zip(0..).any(has_letter)
    }

    /// Adds all arrangements of `count` neighbours, or removes them if all are present.
    pub fn toggled(mut self, count: u32) -> Self {
        if self.has_letters(count) {
            self.letters[count as usize] = 0;
        }
        Self { counts: Counts(self.counts.0 ^ 1 << count), ..self }
    }

    /// Adds or removes the letter at that index among a count's [`letters`].
    pub fn toggled_letter(self, count: u32, letter: usize) -> Self {
        self.with_letters(count, self.letters_of(count) ^ 1 << letter)
    }

    fn letters_of(self, count: u32) -> u16 {
        if self.counts.contains(count) { all_letters(count) } else { self.letters[count as usize] }
    }

    fn with_letters(mut self, count: u32, letters: u16) -> Self {
        let is_whole = letters == all_letters(count);
        self.counts.0 = self.counts.0 & !(1 << count) | u32::from(is_whole) << count;
        self.letters[count as usize] = if is_whole { 0 } else { letters };
        self
    }

    /// Reads a spelling such as `2-a34q`.
    pub(super) fn read(mut text: &str) -> Result<Self, SpellingProblem> {
        let malformed = match text.contains('9') {
            true => SpellingProblem::TooManyNeighbours { count: 9, neighbours: 8 },
            false => SpellingProblem::Unknown,
        };
        let mut condition = Self::of(Counts(0));
        while let Some(digit) = text.chars().next() {
            let Some(count) = digit.to_digit(9) else { return Err(malformed) };
            let end = text[1..].find(|c: char| c.is_ascii_digit()).map_or(text.len(), |at| at + 1);
            let (letters, mut named) = (&text[1..end], 0);
            for letter in letters.strip_prefix('-').unwrap_or(letters).to_ascii_lowercase().chars()
            {
                let index = examples(count).iter().position(|example| example.0 == letter);
                match (index, letter) {
                    (Some(index), _) => named |= 1 << index,
                    (None, 'a'..='z') => return Err(SpellingProblem::Letter(count, letter)),
                    (None, _) => return Err(SpellingProblem::Unknown),
                }
            }
            if letters == "-" {
                return Err(malformed);
            }
            let is_negated = letters.is_empty() || letters.starts_with('-');
            let added = if is_negated { all_letters(count) & !named } else { named };
            condition = condition.with_letters(count, condition.letters_of(count) | added);
            text = &text[end..];
        }
        Ok(condition)
    }
}

/// The shortest spelling, with the letters in alphabetical order.
impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut counts = (0..=8).filter(|&it| self.counts.contains(it) || self.has_letters(it));
        counts.try_for_each(|count| {
            let [without, with] = [0, 1].map(|wanted| {
                let is_chosen =
                    |(_, at): &(_, u32)| self.letters[count as usize] >> at & 1 == wanted;
                String::from_iter(letters(count).zip(0..).filter(is_chosen).map(|it| it.0.0))
            });
            match without.len() + 1 < with.len() {
                true => write!(f, "{count}-{without}"),
                false => write!(f, "{count}{with}"),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_arrangement_has_exactly_one_letter() {
        for ring in (1..RING).filter(|ring| ring & CENTRE == 0) {
            let only = |letter: usize| Condition { counts: Counts(0), letters: [1 << letter; 9] };
            assert_eq!((0..13).filter(|&it| only(it).holds(ring.into())).count(), 1, "{ring}");
        }
    }
}
