//! Collects the cells that a format's parser reads. It stops a short file from filling memory with a pattern that no
//! world within the memory budget could hold.

use glam::{IVec3, UVec3};

use super::{Limits, Problem};
use crate::pattern::cells::CellRun;
use crate::pattern::{Pattern, Region, State, max_side};
use crate::rule::{Dimensions, Rule};

const WORD: u32 = u64::BITS;
const MOST_PENDING_WORDS: usize = 256;
const MOST_LONG_RUNS: usize = 1 << 20;

pub struct Canvas<'a> {
    pattern: Pattern,
    /// The position and the live cells of some consecutive words, which are added to the pattern together.
    pending: (IVec3, Vec<u64>),
    /// Runs longer than a word. They are drawn late, so that a tiny file that claims a huge pattern is refused cheaply.
    long_runs: Vec<CellRun>,
    /// An upper bound on the tiles that `long_runs` will take.
    long_run_tiles: u64,
    /// The least and the greatest coordinates of any cell.
    corners: [IVec3; 2],
    top_state: State,
    pub(super) limits: Limits<'a>,
}

impl<'a> Canvas<'a> {
    pub(super) fn new(limits: Limits<'a>) -> Self {
        Self {
            pattern: Pattern::default(),
            pending: Default::default(),
            long_runs: Vec::new(),
            long_run_tiles: 0,
            corners: [IVec3::MAX, IVec3::MIN],
            top_state: 1,
            limits,
        }
    }

    /// The size of the bounding box of the cells so far.
    pub fn size(&self) -> UVec3 {
        let [least, greatest] = self.corners;
        if least.x > greatest.x { UVec3::ZERO } else { Region::between(least, greatest + 1).size }
    }

    /// Refuses a pattern with this `size` and at most this number of `tiles` if it is too large. A world stores
    /// either its tiles or its box, twice.
    pub fn check(&self, size: UVec3, tiles: u64) -> Result<(), Problem> {
        let planes = u64::from(1 + Rule::decay_planes(u16::from(self.top_state) + 1));
        let tile_bytes = tiles.saturating_mul(Pattern::TILE_BYTES * planes);
        if tile_bytes <= 2 * self.limits.allowance {
            return Ok(());
        }
        let is_boxable = size.max_element() <= max_side(Dimensions::Two);
        let box_bytes =
            if is_boxable { Region::centred(size).volume() * planes / 8 } else { u64::MAX };
        let (needs, budget) = (tile_bytes.min(box_bytes).saturating_mul(2), (self.limits.budget)());
        if needs <= budget { Ok(()) } else { Err(Problem::OverBudget { needs, budget }) }
    }

    /// Gives a state to `length` cells, from `first` to the right.
    pub fn add_run(&mut self, first: IVec3, length: u32, state: State) -> Result<(), Problem> {
        if state == 0 || length == 0 {
            return Ok(());
        }
        let (run, [least, greatest]) = (CellRun { first, length, state }, self.corners);
        self.corners = [least.min(first), greatest.max(first + IVec3::X * (length as i32 - 1))];
        self.top_state = self.top_state.max(state);
        let tiles = self.pattern.tile_count();
        if length > WORD {
            self.long_runs.push(run);
            self.long_run_tiles += u64::from(length / WORD);
        } else {
            self.draw(run);
        }
        if length > WORD || self.pattern.tile_count() > tiles {
            self.check(self.size(), self.pattern.tile_count() + self.long_run_tiles)?;
        }
        if self.long_runs.len() == MOST_LONG_RUNS {
            self.draw_long_runs();
        }
        Ok(())
    }

    /// Sets alive each of the 64 cells from `first` whose bit is set. The pattern must have passed [`Self::check`].
    pub fn add_cells(&mut self, first: IVec3, cells: u64) {
        self.pattern.add_cells(first, cells, 1);
    }

    /// Sets alive each of the 64 cells from `first` whose bit is set, and checks the pattern's size.
    pub fn add_word(&mut self, first: IVec3, cells: u64) -> Result<(), Problem> {
        if cells == 0 {
            return Ok(());
        }
        let ([least, greatest], offset) = (self.corners, first.x.rem_euclid(64));
        let [left, right] =
            [cells.trailing_zeros(), cells.ilog2()].map(|it| first + IVec3::X * it as i32);
        self.corners = [least.min(left), greatest.max(right)];
        let (word, cells, tiles) =
            (first - IVec3::X * offset, u128::from(cells) << offset, self.pattern.tile_count());
        self.add_pending(word, cells as u64);
        self.add_pending(word + IVec3::X * 64, (cells >> 64) as u64);
        match self.pattern.tile_count() {
            more if more > tiles => self.check(self.size(), more + self.long_run_tiles),
            _ => Ok(()),
        }
    }

    fn add_pending(&mut self, word: IVec3, cells: u64) {
        let (first, words) = &mut self.pending;
        let index = (word.x.wrapping_sub(first.x) >> 6) as usize;
        if word.with_x(first.x) != *first || index > words.len() || index == MOST_PENDING_WORDS {
            self.pattern.add_words(*first, 0, words);
            words.clear();
            *first = word;
            words.push(cells);
        } else if index == words.len() {
            words.push(cells);
        } else {
            words[index] |= cells;
        }
    }

    fn draw(&mut self, CellRun { mut first, length, state }: CellRun) {
        let end = first.x + length as i32;
        while first.x < end {
            let offset = first.x.rem_euclid(64);
            let length = (end - first.x).min(64 - offset);
            let (word, cells) = (first - IVec3::X * offset, u64::MAX >> (64 - length) << offset);
            if state == 1 {
                self.add_pending(word, cells);
            } else {
                self.pattern.add_cells(word, cells, state);
            }
            first.x += length;
        }
    }

    fn draw_long_runs(&mut self) {
        std::mem::take(&mut self.long_runs).into_iter().for_each(|run| self.draw(run));
        self.long_run_tiles = 0;
    }

    pub fn finish(mut self) -> Pattern {
        self.draw_long_runs();
        self.pattern.add_words(self.pending.0, 0, &self.pending.1);
        self.pattern
    }
}
