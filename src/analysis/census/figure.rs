//! Live cells in a box, as rows of bits: the form in which the census handles them.

use glam::{IVec3, UVec3};

use crate::pattern::{Pattern, Region};

pub const NOWHERE: Region = Region { min: IVec3::ZERO, size: UVec3::Z };

/// Two that are [trimmed](Self::trimmed) are equal if their cells are.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Figure {
    pub frame: Region,
    /// Row by row, lowest bit first. Bits beyond the frame are zero.
    pub words: Vec<u64>,
}

pub fn flat(x: u32, y: u32) -> UVec3 {
    UVec3::new(x, y, 0)
}

impl Figure {
    pub fn blank(frame: Region) -> Self {
        Self { frame, words: vec![0; frame.size.x.div_ceil(64) as usize * frame.size.y as usize] }
    }

    /// Trimmed.
    pub fn of(cells: &[IVec3]) -> Self {
        let frame = cells.iter().map(|&cell| Region::cell(cell)).reduce(|a, b| a.union(b));
        let mut figure = Self::blank(frame.unwrap_or(NOWHERE));
        for &cell in cells {
            if let Some((word, bit)) = figure.place(cell) {
                figure.words[word] |= bit;
            }
        }
        figure
    }

    /// Its frame is made of whole words of the pattern.
    pub fn from_pattern(pattern: &Pattern) -> Self {
        let mut figure = Self::blank(pattern.bounds().map_or(NOWHERE, |bounds| bounds.aligned(64)));
        for (first, _, bits) in pattern.set_words() {
            if let Some((word, _)) = figure.place(first) {
                figure.words[word] = bits;
            }
        }
        figure
    }

    /// Words in a row.
    pub fn stride(&self) -> usize {
        self.frame.size.x.div_ceil(64) as usize
    }

    fn place(&self, cell: IVec3) -> Option<(usize, u64)> {
        let at = (cell - self.frame.min).truncate().as_uvec2();
        let is_inside = at.cmplt(self.frame.size.truncate()).all();
        is_inside.then(|| (at.y as usize * self.stride() + at.x as usize / 64, 1 << (at.x % 64)))
    }

    pub fn has(&self, cell: IVec3) -> bool {
        self.place(cell).is_some_and(|(word, bit)| self.words[word] & bit != 0)
    }

    /// Removes a cell, and returns whether it was there.
    pub fn take(&mut self, cell: IVec3) -> bool {
        let place = self.place(cell).filter(|&(word, bit)| self.words[word] & bit != 0);
        place.inspect(|&(word, bit)| self.words[word] ^= bit).is_some()
    }

    /// The cell that a bit of a word stands for.
    pub fn cell_at(&self, word: usize, bit: u32) -> IVec3 {
        let (x, y) = (word % self.stride() * 64 + bit as usize, word / self.stride());
        self.frame.min + IVec3::new(x as i32, y as i32, 0)
    }

    /// In reading order.
    pub fn cells(&self) -> impl Iterator<Item = IVec3> {
        self.words.iter().enumerate().flat_map(move |(word, &bits)| {
            let rest = |bits: u64| Some(bits).filter(|&bits| bits != 0);
            let rests = std::iter::successors(rest(bits), move |bits| rest(bits & (bits - 1)));
            rests.map(move |bits| self.cell_at(word, bits.trailing_zeros()))
        })
    }

    pub fn population(&self) -> u64 {
        self.words.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    pub fn moved(self, by: IVec3) -> Self {
        Self { frame: self.frame.moved(by), ..self }
    }

    /// Whether two that are trimmed have the same cells, wherever they are.
    pub fn is_like(&self, other: &Self) -> bool {
        self.frame.size == other.frame.size && self.words == other.words
    }

    /// The cells that are in another frame.
    pub fn reframed(&self, frame: Region) -> Self {
        let mut figure = Self::blank(frame);
        let Some(shared) = frame.intersection(self.frame) else { return figure };
        let (stride, offset) = (figure.stride(), frame.min - self.frame.min);
        for y in shared.min.y..shared.end().y {
            let from =
                &self.words[(y - self.frame.min.y) as usize * self.stride()..][..self.stride()];
            let word = |at: i32| u128::from(from.get(at as usize).copied().unwrap_or(0));
            let to = &mut figure.words[(y - frame.min.y) as usize * stride..][..stride];
            for (at, to) in (offset.x >> 6..).zip(to) {
                *to = ((word(at) | word(at + 1) << 64) >> (offset.x & 63)) as u64;
            }
        }
        figure.tidied()
    }

    /// Without the bits beyond the frame.
    pub fn tidied(mut self) -> Self {
        let (stride, spare) = (self.stride().max(1), self.frame.size.x.wrapping_neg() % 64);
        self.words.chunks_mut(stride).for_each(|row| row[stride - 1] &= u64::MAX >> spare);
        self
    }

    /// In the smallest frame that holds its cells.
    pub fn trimmed(&self) -> Self {
        let (mut min, mut max) = (IVec3::MAX, IVec3::MIN);
        for (y, row) in (0..).zip(self.words.chunks(self.stride().max(1))) {
            for (x, &bits) in (0..).step_by(64).zip(row).filter(|(_, bits)| **bits != 0) {
                min = min.min(IVec3::new(x + bits.trailing_zeros() as i32, y, 0));
                max = max.max(IVec3::new(x + bits.ilog2() as i32, y, 0));
            }
        }
        let is_empty = min == IVec3::MAX;
        self.reframed(if is_empty {
            NOWHERE
        } else {
            Region::between(min, max + 1).moved(self.frame.min)
        })
    }

    /// Joins each word with that of another figure, in this one's frame.
    pub fn merge(&mut self, other: &Self, logic: fn(u64, u64) -> u64) {
        let other = other.reframed(self.frame);
        self.words.iter_mut().zip(other.words).for_each(|(own, other)| *own = logic(*own, other));
    }

    /// The cells of both, trimmed if both are.
    pub fn joined(&self, other: &Self) -> Self {
        if self.words.is_empty() || other.words.is_empty() {
            return if self.words.is_empty() { other } else { self }.clone();
        }
        let mut both = self.reframed(self.frame.union(other.frame));
        both.merge(other, |a, b| a | b);
        both
    }

    /// Dead where it was alive, and the other way round, within its frame.
    pub fn inverted(mut self) -> Self {
        self.words.iter_mut().for_each(|word| *word = !*word);
        self.tidied()
    }
}
