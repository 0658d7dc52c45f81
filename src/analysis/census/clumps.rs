//! Cuts a two-state figure on the plane into clumps, a word of cells at a time.

use glam::IVec3;

use super::figure::Figure;
use crate::pattern::{Region, words_near};

/// Some cells of one word: the word's row, its index in that row, and the cells' bits.
type Piece = (usize, usize, u64);

impl Figure {
    /// Splits the figure into trimmed groups of cells linked by steps of at most `reach`, which must be below 32.
    pub fn clumps(mut self, reach: u32) -> Vec<Self> {
        let (stride, mut pieces, mut clumps) = (self.stride(), Vec::<Piece>::new(), Vec::new());
        for word in 0..self.words.len() {
            while self.words[word] != 0 {
                let seed = 1 << self.words[word].trailing_zeros();
                self.words[word] ^= seed;
                pieces.clear();
                pieces.push((word / stride, word % stride, seed));
                let mut done = 0;
                while let Some(&piece) = pieces.get(done) {
                    self.take_near(piece, reach, &mut pieces);
                    done += 1;
                }
                clumps.push(Self::of_pieces(&pieces).moved(self.frame.min));
            }
        }
        clumps
    }

    fn take_near(&mut self, (y, column, bits): Piece, reach: u32, taken: &mut Vec<Piece>) {
        let masks = words_near(bits, reach);
        let (stride, reach) = (self.stride(), reach as usize);
        for (mask, column) in masks.into_iter().zip([column.wrapping_sub(1), column, column + 1]) {
            if mask == 0 || column >= stride {
                continue;
            }
            for y in y.saturating_sub(reach)..(y + reach + 1).min(self.frame.size.y as usize) {
                let word = &mut self.words[y * stride + column];
                if *word & mask != 0 {
                    taken.push((y, column, *word & mask));
                    *word &= !mask;
                }
            }
        }
    }

    fn of_pieces(pieces: &[Piece]) -> Self {
        let (mut min, mut max) = (IVec3::MAX, IVec3::MIN);
        for &(y, column, bits) in pieces {
            let at = |bit: u32| IVec3::new(64 * column as i32 + bit as i32, y as i32, 0);
            (min, max) = (min.min(at(bits.trailing_zeros())), max.max(at(bits.ilog2())));
        }
        let mut figure = Self::blank(Region::between(min, max + 1));
        let stride = figure.stride();
        for &(y, column, bits) in pieces {
            let x = (64 * column as i32 + bits.trailing_zeros() as i32 - min.x) as usize;
            let both = u128::from(bits >> bits.trailing_zeros()) << (x % 64);
            let word = (y - min.y as usize) * stride + x / 64;
            figure.words[word] |= both as u64;
            if both >> 64 != 0 {
                figure.words[word + 1] |= (both >> 64) as u64;
            }
        }
        figure
    }
}
