//! Copies boxes of cells into and out of the worlds of a batch.

use glam::{IVec3, UVec3};

use super::Batch;
use crate::gpu::{Binding, Shader, Work, shared_struct, wgsl};
use crate::pattern::Region;
use crate::scene::Soup;
use crate::world::Block;
use crate::world::layout::Band;

static CELL_BOXES: Shader = Shader::new(
    "cell boxes",
    wgsl!("world/cells", "world/unpaged", "world/span", "world/fill", "world/batch/boxes"),
    &[Band::LAYOUT, CellBox::LAYOUT],
);

/// The cost per texel.
const COST: u64 = 16;

shared_struct! {
    struct CellBox {
        first: IVec3,
        place: u32,
        size: UVec3,
        start: u32,
        row_words: u32,
        planes: u32,
        _padding: [u32; 2],
    }
}

/// A list of boxes of cells, each in the world at some place of a batch. In a buffer the boxes follow each other, each
/// laid out like a [`Block`]. A list that is passed to a batch must not be empty.
#[derive(Default)]
pub struct CellBoxes {
    list: Vec<CellBox>,
    words: u32,
}

impl CellBoxes {
    pub fn add(&mut self, place: u32, Region { min: first, size }: Region, planes: u32) {
        let (start, row_words) = (self.words, Block::words(size.x));
        self.list.push(CellBox { first, place, size, start, row_words, planes, _padding: [0; 2] });
        self.words += Block::plane_words(size) as u32 * planes;
    }
}

impl Batch {
    /// Copies the boxes from `words` into their worlds, and clears the rest of each of those worlds.
    fn put(&self, work: &mut Work, boxes: &CellBoxes, words: &wgpu::Buffer) {
        self.transfer(work, "put", self.cells[0].bands[0].destination(), (boxes, words));
    }

    /// Fills the world at each given place with its soup.
    pub fn seed(&self, work: &mut Work, soups: impl Iterator<Item = (u32, Soup)>) {
        let mut boxes = CellBoxes::default();
        let soups = soups.inspect(|&(place, _)| boxes.add(place, self.board(), 1));
        let soups = Vec::from_iter(soups.map(|(_, soup)| soup));
        let first = Block::first_of(&self.gpu, soups.len(), self.board());
        first.fill_with_soups(work, &soups, self.board());
        self.put(work, &boxes, &first.buffer);
    }

    /// Allocates a buffer for the cells of those boxes.
    pub fn buffer_for(&self, boxes: &CellBoxes) -> wgpu::Buffer {
        self.gpu.storage("cell boxes", 4 * u64::from(boxes.words.max(2)))
    }

    /// Copies out the present cells, or those from before the last pass. Each box must begin at a multiple of 32 in x.
    pub fn take(&self, work: &mut Work, boxes: &CellBoxes, words: &wgpu::Buffer, is_earlier: bool) {
        let cells = &self.cells[usize::from(is_earlier)];
        self.transfer(work, "take", cells.bands[0].source(), (boxes, words));
    }

    fn transfer(
        &self,
        work: &mut Work,
        entry: &'static str,
        cells: Binding,
        (boxes, words): (&CellBoxes, &wgpu::Buffer),
    ) {
        let list = bytemuck::cast_slice(&boxes.list);
        let list = self.gpu.upload("cell boxes", list, wgpu::BufferUsages::STORAGE);
        let bindings =
            [self.uniform(), cells, Binding::Buffer(4, &list), Binding::Buffer(5, words)];
        let count = boxes.list.len() as u32;
        work.run((&CELL_BOXES, entry), &bindings, self.board().size.with_x(count));
        work.charge(COST * self.texels() * u64::from(count));
    }
}
