//! Cells on their way into the worlds of a batch, or out of them.

use std::ops::Range;

use glam::{IVec3, UVec3};

use super::Batch;
use crate::gpu::{Binding, Shader, Work, shared_struct, wgsl};
use crate::pattern::Region;
use crate::scene::Soup;
use crate::world::Block;
use crate::world::layout::Band;

static PARCELS: Shader = Shader::new(
    "parcels",
    wgsl!("world/cells", "world/span", "world/fill", "world/batch/parcels"),
    &[Band::LAYOUT, Parcel::LAYOUT],
);

/// Of a texel.
const COST: u64 = 16;

shared_struct! {
    struct Parcel {
        first: IVec3,
        place: u32,
        size: UVec3,
        start: u32,
        row_words: u32,
        planes: u32,
        _padding: [u32; 2],
    }
}

/// Boxes of cells, each in the world at some place. In a buffer they follow each other, each laid out as
/// a [`Block`] is. A batch is given some, and never none.
#[derive(Default)]
pub struct Parcels {
    list: Vec<Parcel>,
    words: u32,
}

impl Parcels {
    /// Returns where its cells are in the buffer, in words of 64 bits.
    pub fn add(
        &mut self,
        place: u32,
        Region { min: first, size }: Region,
        planes: u32,
    ) -> Range<usize> {
        let (start, row_words) = (self.words, Block::words(size.x));
        self.list.push(Parcel { first, place, size, start, row_words, planes, _padding: [0; 2] });
        self.words += Block::plane_words(size) as u32 * planes;
        start as usize / 2..self.words as usize / 2
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }
}

impl Batch {
    /// Each world that gets a parcel has no other cells then.
    pub fn put(&self, work: &mut Work, parcels: &Parcels, words: &wgpu::Buffer) {
        self.deliver(work, "put", self.cells[0].bands[0].destination(), (parcels, words));
    }

    /// Fills the worlds at some places with a soup each.
    pub fn seed(&self, work: &mut Work, soups: impl Iterator<Item = (u32, Soup)>) {
        let mut parcels = Parcels::default();
        let soups = soups.inspect(|&(place, _)| _ = parcels.add(place, self.board(), 1));
        let soups = Vec::from_iter(soups.map(|(_, soup)| soup));
        let first = Block::first_of(&self.gpu, soups.len(), self.board());
        first.fill_with_soups(work, &soups, self.board());
        self.put(work, &parcels, &first.buffer);
    }

    /// Room for the cells of those parcels.
    pub fn buffer_for(&self, parcels: &Parcels) -> wgpu::Buffer {
        self.gpu.storage("parcels", 4 * u64::from(parcels.words.max(2)))
    }

    /// Copies out the present cells, or those from before the last pass. Each box must begin at a multiple of 32 in x.
    pub fn take(&self, work: &mut Work, parcels: &Parcels, words: &wgpu::Buffer, is_earlier: bool) {
        self.deliver(
            work,
            "take",
            self.cells[usize::from(is_earlier)].bands[0].source(),
            (parcels, words),
        );
    }

    fn deliver(
        &self,
        work: &mut Work,
        entry: &'static str,
        cells: Binding,
        (parcels, words): (&Parcels, &wgpu::Buffer),
    ) {
        let list = bytemuck::cast_slice(&parcels.list);
        let list = self.gpu.upload("parcels", list, wgpu::BufferUsages::STORAGE);
        let bindings =
            [self.description(), cells, Binding::Buffer(4, &list), Binding::Buffer(5, words)];
        let count = parcels.list.len() as u32;
        work.run((&PARCELS, entry), &bindings, self.board().size.with_x(count));
        work.charge(COST * self.texels() * u64::from(count));
    }
}
