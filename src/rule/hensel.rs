//! Alan Hensel's notation, in which a letter after a count picks one arrangement of that many
//! neighbours, with its rotations and reflections: `2a` is two that touch, and `2-a` any other two.

use super::Counts;

/// A cell and its neighbours, row by row from the top left, lowest bit first.
pub type Square = u16;

pub const CENTRE: Square = 1 << 4;
pub const RING: Square = 0x1ff & !CENTRE;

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

/// The letters of a count, each with neighbours that are arranged so.
pub fn letters(count: u32) -> impl Iterator<Item = (char, Square)> {
    examples(count)
        .iter()
        .map(move |&(letter, few)| (letter, if count > 4 { few ^ RING } else { few }))
}

/// One of each of the 51 ways to arrange up to eight neighbours.
pub(super) fn arrangements() -> impl Iterator<Item = Square> {
    [0, RING].into_iter().chain((1..8).flat_map(letters).map(|(_, ring)| ring))
}

/// Which of the [`arrangements`] those neighbours are in.
pub(super) fn arrangement_of(ring: Square) -> usize {
    arrangements().position(|it| images(it).any(|image| image == ring)).expect("they are all there")
}

/// For each count, a bit for each of its letters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Letters([u16; 9]);

impl Letters {
    pub const NONE: Self = Self([0; 9]);

    pub fn has_any(self, count: u32) -> bool {
        self.0.get(count as usize).is_some_and(|&letters| letters != 0)
    }

    pub fn without(mut self, count: u32) -> Self {
        if let Some(letters) = self.0.get_mut(count as usize) {
            *letters = 0;
        }
        self
    }

    /// One side of a rule, with the letter at that place among a count's [`letters`] put in or taken out.
    pub fn toggled(mut self, whole: Counts, count: u32, letter: usize) -> (Counts, Self) {
        let (all, own) = ((1 << examples(count).len()) - 1, &mut self.0[count as usize]);
        *own = if whole.contains(count) { all } else { *own } ^ 1 << letter;
        match (*own == all, whole.contains(count)) {
            (true, _) => (whole.toggled(count), self.without(count)),
            (_, true) => (whole.toggled(count), self),
            _ => (whole, self),
        }
    }

    /// Whether they include the arrangement of these neighbours.
    pub fn matches(self, ring: Square) -> bool {
        let count = ring.count_ones();
        let few = if count > 4 { ring ^ RING } else { ring };
        let is_it = |&(_, example): &(char, Square)| images(example).any(|image| image == few);
        self.has_any(count)
            && (examples(count).iter().position(is_it))
                .is_some_and(|letter| self.0[count as usize] >> letter & 1 == 1)
    }
}

/// What is wrong with a spelling.
pub(super) enum Slip {
    Malformed,
    NoSuchLetter(u32, char),
}

/// Reads one side of a rule, such as `2-a34q`: the counts that it has whole, and those it has in
/// part.
pub(super) fn read(text: &str) -> Result<(Counts, Letters), Slip> {
    let (mut whole, mut partial) = (Counts::default(), Letters::NONE);
    let mut rest = text;
    while let Some(digit) = rest.chars().next() {
        let count = digit.to_digit(9).ok_or(Slip::Malformed)?;
        let end = rest[1..].find(|c: char| c.is_ascii_digit()).map_or(rest.len(), |at| at + 1);
        let (letters, all) = (&rest[1..end], (1u16 << examples(count).len()) - 1);
        let mut named = 0;
        for letter in letters.strip_prefix('-').unwrap_or(letters).to_ascii_lowercase().chars() {
            let index = examples(count).iter().position(|example| example.0 == letter);
            named |= 1 << index.ok_or(Slip::NoSuchLetter(count, letter))?;
        }
        if letters == "-" {
            return Err(Slip::Malformed);
        }
        let is_negated = letters.is_empty() || letters.starts_with('-');
        partial.0[count as usize] |= if is_negated { all & !named } else { named };
        if partial.0[count as usize] == all || whole.contains(count) {
            whole.0 |= 1 << count;
            partial = partial.without(count);
        }
        rest = &rest[end..];
    }
    Ok((whole, partial))
}

/// The shortest spelling of one side, with letters in alphabetical order.
pub(super) fn spell(whole: Counts, partial: Letters) -> String {
    let item = |count: u32| {
        let letters = |wanted: u16| {
            let chosen = |(index, _): &(usize, _)| partial.0[count as usize] >> index & 1 == wanted;
            String::from_iter(examples(count).iter().enumerate().filter(chosen).map(|it| it.1.0))
        };
        match (letters(1), letters(0)) {
            (with, without) if without.len() + 1 < with.len() => format!("{count}-{without}"),
            (with, _) => format!("{count}{with}"),
        }
    };
    (0..=8).filter(|&count| whole.contains(count) || partial.has_any(count)).map(item).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_arrangement_has_exactly_one_letter() {
        for ring in (1..RING).filter(|ring| ring & CENTRE == 0) {
            let only = |letter: usize| Letters([1 << letter; 9]);
            assert_eq!((0..13).filter(|&letter| only(letter).matches(ring)).count(), 1, "{ring}");
        }
    }
}
