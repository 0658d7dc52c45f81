//! Cells in a box, as rows of bits: the form in which the census handles them.

use std::borrow::Cow;

use glam::{DAffine3, IVec3, UVec3};

use crate::pattern::{Pattern, Region, State};

pub const NOWHERE: Region = Region { min: IVec3::ZERO, size: UVec3::Z };

/// A cell that is not dead.
pub type Cell = (IVec3, State);

/// A bitmap of cells. Two [trimmed](Self::trimmed) figures are equal exactly when their cells are.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Figure {
    pub frame: Region,
    /// The cells that are not dead: row by row and slice by slice, lowest bit first. Bits beyond the
    /// frame are zero.
    pub words: Vec<u64>,
    /// One more bitmap for each bit of the cells' decay counter.
    pub decay: Vec<Vec<u64>>,
}

pub fn flat(x: u32, y: u32) -> UVec3 {
    UVec3::new(x, y, 0)
}

impl Figure {
    /// A figure with no decaying cells.
    pub fn of_words(frame: Region, words: Vec<u64>) -> Self {
        Self { frame, words, decay: Vec::new() }
    }

    pub fn blank(frame: Region) -> Self {
        let UVec3 { x, y, z } = frame.size;
        Self::of_words(frame, vec![0; x.div_ceil(64) as usize * y as usize * z as usize])
    }

    /// A trimmed figure of these cells.
    pub fn of(cells: &[Cell]) -> Self {
        let frame = cells.iter().map(|cell| Region::cell(cell.0)).reduce(|a, b| a.union(b));
        let mut figure = Self::blank(frame.unwrap_or(NOWHERE));
        for &(cell, state) in cells {
            let (word, bit) = figure.locate(cell).expect("the frame is round them");
            figure.words[word] |= bit;
            for plane in 0..State::BITS - (state - 1).leading_zeros() {
                figure.decay_plane(plane)[word] |= u64::from((state - 1) >> plane & 1) * bit;
            }
        }
        figure
    }

    /// Converts a pattern without trimming: the frame is aligned to the pattern's words.
    pub fn from_pattern(pattern: &Pattern) -> Self {
        let mut figure = Self::blank(pattern.bounds().map_or(NOWHERE, |bounds| bounds.aligned(64)));
        pattern.set_words().for_each(|(first, plane, bits)| figure.add_word(first, plane, bits));
        figure
    }

    /// Adds a word of a pattern's plane, which must begin a word of this figure.
    pub fn add_word(&mut self, first: IVec3, plane: u32, bits: u64) {
        let (word, _) = self.locate(first).expect("the frame is round it");
        self.words[word] |= bits;
        if plane > 0 {
            self.decay_plane(plane - 1)[word] = bits;
        }
    }

    pub fn pattern(&self) -> Pattern {
        let (mut pattern, live) = (Pattern::default(), self.live());
        for (words, plane) in [&live.words].into_iter().chain(&self.decay).zip(0..) {
            for (word, &bits) in words.iter().enumerate().filter(|(_, bits)| **bits != 0) {
                pattern.add_word(self.cell_at(word, 0), plane, bits);
            }
        }
        pattern
    }

    fn decay_plane(&mut self, plane: u32) -> &mut [u64] {
        while self.decay.len() <= plane as usize {
            self.decay.push(vec![0; self.words.len()]);
        }
        &mut self.decay[plane as usize]
    }

    /// The figure without its decaying cells.
    pub fn live(&self) -> Cow<'_, Self> {
        if self.decay.is_empty() {
            return Cow::Borrowed(self);
        }
        let live =
            |word: usize| self.decay.iter().fold(self.words[word], |live, it| live & !it[word]);
        Cow::Owned(Self::of_words(self.frame, (0..self.words.len()).map(live).collect()))
    }

    /// The number of words in a row.
    pub fn stride(&self) -> usize {
        self.frame.size.x.div_ceil(64) as usize
    }

    fn locate(&self, cell: IVec3) -> Option<(usize, u64)> {
        let at = (cell - self.frame.min).as_uvec3();
        at.cmplt(self.frame.size).all().then(|| {
            let row = at.z as usize * self.frame.size.y as usize + at.y as usize;
            (row * self.stride() + at.x as usize / 64, 1 << (at.x % 64))
        })
    }

    fn state_at(&self, word: usize, bit: u64) -> State {
        let step = |step, plane: &Vec<u64>| step << 1 | State::from(plane[word] & bit != 0);
        if self.words[word] & bit == 0 { 0 } else { 1 + self.decay.iter().rev().fold(0, step) }
    }

    pub fn state(&self, cell: IVec3) -> State {
        self.locate(cell).map_or(0, |(word, bit)| self.state_at(word, bit))
    }

    /// Removes a cell, and returns its state if it was there.
    pub fn take(&mut self, cell: IVec3) -> Option<State> {
        let (word, bit) = self.locate(cell).filter(|&(word, bit)| self.words[word] & bit != 0)?;
        let state = self.state_at(word, bit);
        [&mut self.words].into_iter().chain(&mut self.decay).for_each(|it| it[word] &= !bit);
        Some(state)
    }

    /// The cell that a bit of a word stands for.
    pub fn cell_at(&self, word: usize, bit: u32) -> IVec3 {
        let (x, row) = (word % self.stride() * 64 + bit as usize, word / self.stride());
        let height = self.frame.size.y as usize;
        self.frame.min + IVec3::new(x as i32, (row % height) as i32, (row / height) as i32)
    }

    /// The cells that are not dead, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.words.iter().enumerate().flat_map(move |(word, &bits)| {
            let rest = |bits: u64| Some(bits).filter(|&bits| bits != 0);
            let rests = std::iter::successors(rest(bits), move |bits| rest(bits & (bits - 1)));
            let bits = rests.map(u64::trailing_zeros);
            bits.map(move |bit| (self.cell_at(word, bit), self.state_at(word, 1 << bit)))
        })
    }

    /// Moves each cell to where `map` says. The result is trimmed.
    pub fn mapped(&self, map: impl Fn(IVec3) -> IVec3) -> Self {
        Self::of(&Vec::from_iter(self.cells().map(|(cell, state)| (map(cell), state))))
    }

    /// The trimmed image of the figure under an isometry that takes cells to cells.
    pub fn transformed(&self, isometry: DAffine3) -> Self {
        self.mapped(|cell| Region::cell(cell).mapped(isometry).min)
    }

    pub fn population(&self) -> u64 {
        self.words.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    pub fn moved(self, by: IVec3) -> Self {
        Self { frame: self.frame.moved(by), ..self }
    }

    /// Whether two trimmed figures are the same up to translation.
    pub fn is_like(&self, other: &Self) -> bool {
        self.frame.size == other.frame.size
            && self.words == other.words
            && self.decay == other.decay
    }

    /// Crops or pads the figure to `frame`.
    pub fn reframed(&self, frame: Region) -> Self {
        let decay = self.decay.iter().map(|plane| self.plane_in(plane, frame)).collect();
        Self { frame, words: self.plane_in(&self.words, frame), decay }.tidied()
    }

    /// Copies one bit plane into `frame`. The last word of each row may keep bits that lie beyond the frame.
    fn plane_in(&self, plane: &[u64], frame: Region) -> Vec<u64> {
        let mut moved = Self::blank(frame);
        let Some(shared) = frame.intersection(self.frame) else { return moved.words };
        let (stride, offset) = (moved.stride(), frame.min.x - self.frame.min.x);
        for z in shared.min.z..shared.end().z {
            let first_row = |Region { min, size }: Region| {
                (z - min.z) as usize * size.y as usize + (shared.min.y - min.y) as usize
            };
            let (from, height) =
                (&plane[first_row(self.frame) * self.stride()..], shared.size.y as usize);
            let (to, shift) = (&mut moved.words[first_row(frame) * stride..], (offset & 63) as u32);
            // Rows are mostly a few words long, so the inner loops go down the columns.
            for (x, at) in (0..stride).zip(offset >> 6..) {
                let mut add = |at: i32, part: fn(u64, u32) -> u64| {
                    if (0..self.stride() as i32).contains(&at) {
                        let column = from[at as usize..].iter().step_by(self.stride()).take(height);
                        let new_column = to[x..].iter_mut().step_by(stride);
                        new_column.zip(column).for_each(|(to, &from)| *to |= part(from, shift));
                    }
                };
                add(at, |word, shift| word >> shift);
                if shift > 0 {
                    add(at + 1, |word, shift| word << (64 - shift));
                }
            }
        }
        moved.words
    }

    /// Clears the bits beyond the frame, and drops the decay planes that no cell needs.
    pub fn tidied(mut self) -> Self {
        let (stride, spare) = (self.stride().max(1), self.frame.size.x.wrapping_neg() % 64);
        for plane in [&mut self.words].into_iter().chain(&mut self.decay) {
            plane.chunks_mut(stride).for_each(|row| row[stride - 1] &= u64::MAX >> spare);
        }
        while self.decay.pop_if(|plane| plane.iter().all(|&word| word == 0)).is_some() {}
        self
    }

    /// The figure in the smallest frame that holds its cells.
    pub fn trimmed(&self) -> Self {
        let (mut min, mut max, stride) = (IVec3::MAX, IVec3::MIN, self.stride().max(1));
        let mut columns = vec![0; stride];
        for (z, slice) in (0..).zip(self.words.chunks(stride * self.frame.size.y.max(1) as usize)) {
            let is_set = |&bits: &u64| bits != 0;
            let Some((first, last)) =
                slice.iter().position(is_set).zip(slice.iter().rposition(is_set))
            else {
                continue;
            };
            let [top, bottom] = [first, last].map(|word| (word / stride) as i32);
            (min, max) =
                (min.min(IVec3::new(i32::MAX, top, z)), max.max(IVec3::new(i32::MIN, bottom, z)));
            for (x, column) in columns.iter_mut().enumerate() {
                *column |= slice[x..].iter().step_by(stride).fold(0, |all, bits| all | bits);
            }
        }
        for (x, bits) in (0..).step_by(64).zip(columns).filter(|(_, bits)| *bits != 0) {
            min.x = min.x.min(x + bits.trailing_zeros() as i32);
            max.x = max.x.max(x + bits.ilog2() as i32);
        }
        let is_empty = min == IVec3::MAX;
        self.reframed(if is_empty {
            NOWHERE
        } else {
            Region::between(min, max + 1).moved(self.frame.min)
        })
    }

    /// Combines each word with that of `other` by `logic`, within this figure's frame.
    pub fn merge(&mut self, other: &Self, logic: fn(u64, u64) -> u64) {
        let join = |own: &mut [u64], other: Vec<u64>| {
            own.iter_mut().zip(other).for_each(|(own, other)| *own = logic(*own, other));
        };
        let Self { words, decay, .. } = other.reframed(self.frame);
        join(&mut self.words, words);
        (0..).zip(decay).for_each(|(plane, words)| join(self.decay_plane(plane), words));
    }

    /// Copies in `tile`, which must lie in one slice of this figure and begin at a word boundary.
    pub fn set_tile(&mut self, tile: &Self) {
        let ((first, _), stride) =
            (self.locate(tile.frame.min).expect("it lies within"), self.stride());
        let copy = |from: &[u64], to: &mut [u64]| {
            let rows = from.chunks(tile.stride()).zip(to[first..].chunks_mut(stride));
            rows.for_each(|(from, to)| to[..from.len()].copy_from_slice(from));
        };
        copy(&tile.words, &mut self.words);
        (0..).zip(&tile.decay).for_each(|(plane, words)| copy(words, self.decay_plane(plane)));
    }

    /// The union of two figures, which is trimmed if both are.
    pub fn joined(&self, other: &Self) -> Self {
        if self.words.is_empty() || other.words.is_empty() {
            return if self.words.is_empty() { other } else { self }.clone();
        }
        let mut both = self.reframed(self.frame.union(other.frame));
        both.merge(other, |a, b| a | b);
        both
    }

    /// Swaps live and dead cells within the frame.
    pub fn inverted(mut self) -> Self {
        self.words.iter_mut().for_each(|word| *word = !*word);
        self.tidied()
    }
}

/// The trimmed union of the figures.
impl<'a> FromIterator<&'a Figure> for Figure {
    fn from_iter<Figures: IntoIterator<Item = &'a Figure>>(figures: Figures) -> Self {
        Self::of(&Vec::from_iter(figures.into_iter().flat_map(Figure::cells)))
    }
}
