//! A hash index into a list, by linear probing.
//!
//! HashLife spends most of its time waiting for memory. A general hash table takes one more cache miss for each lookup
//! than this does, and cannot begin several lookups at once.

/// Each slot is 0, or has a position in the list in its low bits and some of that item's hash in the rest.
#[derive(Clone)]
pub struct HashIndex {
    slots: Vec<u32>,
}

impl Default for HashIndex {
    fn default() -> Self {
        Self { slots: vec![0; 256] }
    }
}

impl HashIndex {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..])
    }

    fn mask(&self) -> usize {
        self.slots.len() - 1
    }

    fn tag(&self, hash: u64) -> usize {
        (hash >> 32) as usize & !self.mask()
    }

    /// Returns the position that a lookup would try first, or 0. This does not branch, so several calls overlap.
    pub fn guess(&self, hash: u64) -> usize {
        let position = self.slots[hash as usize & self.mask()] as usize ^ self.tag(hash);
        std::hint::select_unpredictable(position <= self.mask(), position, 0)
    }

    /// Returns the position of the item that `is_it`. If there is none, it records the position `new` and returns that.
    #[inline]
    pub fn find_or_insert(
        &mut self,
        hash: u64,
        new: usize,
        is_it: impl Fn(usize) -> bool,
    ) -> usize {
        let (mask, tag, mut at) = (self.mask(), self.tag(hash), hash as usize);
        loop {
            let slot = &mut self.slots[at & mask];
            if *slot == 0 {
                *slot = (tag | new) as u32;
                return new;
            }
            let position = *slot as usize ^ tag;
            if position <= mask && is_it(position) {
                return position;
            }
            at = at.wrapping_add(1);
        }
    }

    /// Keeps the index at most half full. The item at position 0 is never indexed.
    #[inline]
    pub fn grow_for<T>(&mut self, items: &[T], hash_of: impl Fn(&T) -> u64) {
        if 2 * items.len() > self.slots.len() {
            self.slots = vec![0; 2 * self.slots.len()];
            for (position, item) in items.iter().enumerate().skip(1) {
                self.find_or_insert(hash_of(item), position, |_| false);
            }
        }
    }
}
