//! Finds the cells that chains of nearby cells attach to a region, a word of cells at a time.

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::{Pattern, Region};

/// Returns the cells within `reach` of some cells of one row, which must be below 32: those in the word before theirs, in
/// their own, and in the word after.
fn words_near(bits: u64, reach: u32) -> [u64; 3] {
    // The word lies in the middle of 128 bits, with room to spread into those beside it.
    let (mut near, mut spread) = (u128::from(bits) << 32, 0);
    while spread < reach {
        let by = (spread + 1).min(reach - spread);
        (near, spread) = (near | near << by | near >> by, spread + by);
    }
    [(near as u64) << 32, (near >> 32) as u64, (near >> 96) as u64]
}

impl Pattern {
    /// Returns, as live cells, the cells in `region` and those that steps of at most `reach` link to them, in 2D.
    pub fn attached_to(&self, region: Region, reach: u32) -> Self {
        let rim = glam::UVec3::new(reach, reach, 0);
        let (inside, outside) = self.split(region);
        let (mut attached, mut left) = (Self::default(), FxHashMap::<IVec3, u64>::default());
        inside.set_words().for_each(|(first, _, bits)| attached.add_word(first, 0, bits));
        outside.set_words().for_each(|(first, _, bits)| *left.entry(first).or_default() |= bits);
        let is_at_side = |first: IVec3| {
            !region.contains(Region { min: first, size: glam::UVec3::new(64, 1, 1) }.grown(rim))
        };
        let seeds = attached.set_words().filter(|word| is_at_side(word.0));
        let mut queue = Vec::from_iter(seeds.map(|(first, _, bits)| (first, bits)));
        while let Some((first, bits)) = queue.pop() {
            for (x, mask) in
                [-64, 0, 64].into_iter().zip(words_near(bits, reach)).filter(|it| it.1 != 0)
            {
                for near in (-(reach as i32)..=reach as i32).map(|y| first + IVec3::new(x, y, 0)) {
                    if let Some(word) = left.get_mut(&near).filter(|word| **word & mask != 0) {
                        attached.add_word(near, 0, *word & mask);
                        queue.push((near, *word & mask));
                        *word &= !mask;
                    }
                }
            }
        }
        attached
    }
}
