//! Edits a world's cells: drawing, erasing, filling and restoring.

use std::sync::Arc;

use glam::IVec3;

use super::block::Placement;
use super::layout::{Band, TEXEL_BYTES};
use super::span::Span;
use super::{Block, Cells, World, WorldError};
use crate::gpu::{Binding, GpuError, Shader, Work, wgsl};
use crate::pattern::{Edges, Pattern, Region};
use crate::platform::Progress;
use crate::scene::Soup;

pub(super) static PAINT: Shader = Shader::new(
    "paint",
    wgsl!("world/cells", "world/block", "world/span", "world/fill", "world/paint"),
    &[Band::LAYOUT, Span::LAYOUT, Placement::LAYOUT],
);

/// How each cell of a pattern that is not dead changes the world's cell under it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Brush {
    Draw = 0,
    Erase = 1,
    /// A dead cell takes the pattern's state, and any other cell dies.
    Toggle = 2,
    /// The whole block replaces the world's cells, including where the block is dead.
    Replace = 3,
}

/// An edit wraps round a torus, enlarges a world that grows, and has no effect beyond other edges.
#[derive(Clone, Debug)]
pub enum Edit {
    Cells(Brush, Arc<Pattern>),
    /// Fills a region with a soup. A density of zero clears the region.
    Fill(Region, Soup),
    /// Puts back a block that was extracted earlier.
    Restore(Block),
}

/// The most pattern bytes to upload in one slice of work. A card may have only 256 MiB that the CPU can write.
const MOST_STAGED: u64 = 8 << 20;
/// The side of an edit's patches. It is small, since a stroke leaves most of its bounding box alone.
const EDIT_PATCH: u32 = 512;

impl Edit {
    /// Returns boxes that cover every cell that the edit may change.
    pub fn patches(&self) -> Vec<Region> {
        match self {
            Self::Cells(_, pattern) => pattern.patches(EDIT_PATCH).collect(),
            Self::Fill(region, _) => region.pieces(Block::PIECE).collect(),
            Self::Restore(block) => vec![block.region],
        }
    }

    /// Returns the bounding box of the cells that the edit may bring to life.
    fn additions(&self) -> Option<Region> {
        match self {
            Self::Cells(Brush::Erase, _) => None,
            Self::Cells(_, pattern) => pattern.bounds(),
            Self::Fill(region, soup) => (soup.density.0 > 0.0).then_some(*region),
            Self::Restore(block) => Some(block.region),
        }
    }
}

impl World {
    /// Applies an edit. It fails only if the world cannot grow enough, and then changes nothing.
    pub fn edit(&mut self, work: &mut Work, edit: &Edit) -> Result<(), WorldError> {
        if let Some(additions) = edit.additions().filter(|_| self.grows()) {
            self.admit_edit(work, additions)?;
        }
        let board =
            (self.edges() == Edges::Open || self.edges().is_twisted()).then(|| self.board());
        match edit {
            Edit::Cells(brush, pattern) => {
                let on_board = board.map(|board| pattern.split(board).0);
                let pattern = on_board.as_ref().unwrap_or(pattern);
                for patch in pattern.patches(EDIT_PATCH) {
                    let block = Block::upload(&self.gpu, pattern, patch, self.rule().planes());
                    self.paint_copies(work, &block, *brush);
                }
            }
            Edit::Fill(region, soup) => {
                self.fill(work, *region, soup, board);
                if let Some(sleep) = &mut self.sleep {
                    sleep.hasten_trial();
                }
            }
            Edit::Restore(block) => self.paint_copies(work, block, Brush::Replace),
        }
        self.cells.refresh_ghosts(work);
        self.abandon_pass();
        Ok(())
    }

    fn fill(&mut self, work: &mut Work, region: Region, soup: &Soup, board: Option<Region>) {
        let Some(region) = board.map_or(Some(region), |board| region.intersection(board)) else {
            return;
        };
        let shared = Block::new(&self.gpu, Region::centred(region.size.min(Block::PIECE)), 1);
        for piece in region.pieces(Block::PIECE) {
            if self.edges() == Edges::Torus || piece.intersection(self.bounds()).is_some() {
                let block = Block { region: piece, ..shared.clone() };
                block.fill_with_soups(work, &[*soup], region);
                self.paint_copies(work, &block, Brush::Replace);
            }
        }
    }

    fn paint_copies(&mut self, work: &mut Work, block: &Block, brush: Brush) {
        for first in self.copies_of(block.region) {
            self.paint(work, block, first, brush);
        }
    }

    /// Returns the corner of each copy of `region` that overlaps the world. Only a torus can have several.
    fn copies_of(&self, region: Region) -> Vec<IVec3> {
        if self.edges() != Edges::Torus {
            return vec![region.min];
        }
        let earliest = self.bounds().min - region.size.as_ivec3() + 1;
        // An excerpt's bounds are not the board.
        let period = self.board().size;
        let first = self.topology().cut_open_at(earliest).wrap(region.min);
        let copies = Region::between(first, self.bounds().end()).pieces(period);
        copies.map(|copy| copy.min).collect()
    }

    /// Draws a pattern of any size that lies within the world.
    pub(super) async fn load(
        &mut self,
        pattern: &Pattern,
        progress: &Progress,
    ) -> Result<(), GpuError> {
        let mut patches = Vec::from_iter(pattern.patches(Block::PIECE.x)).into_iter();
        let count = patches.len() as u64;
        self.gpu
            .clone()
            .run_until_done(|work| {
                let mut staged = 0;
                while let Some(patch) = patches.next() {
                    let block = Block::upload(&work.gpu, pattern, patch, self.rule().planes());
                    self.paint(work, &block, patch.min, Brush::Draw);
                    staged += block.buffer.size();
                    if patches.len() > 0 && (work.is_spent() || staged >= MOST_STAGED) {
                        progress.set(count - patches.len() as u64, count);
                        return false;
                    }
                }
                self.cells.refresh_ghosts(work);
                true
            })
            .await
    }

    /// Draws the first `planes` planes of a region of `other` into this world.
    pub(super) fn draw_from(
        &mut self,
        work: &mut Work,
        other: &Cells,
        region: Region,
        planes: u32,
    ) {
        let shared = Block::new(&self.gpu, Region::centred(region.size.min(Block::PIECE)), planes);
        for piece in region.pieces(Block::PIECE) {
            let block = Block { region: piece, ..shared.clone() };
            other.extract_into(work, &block);
            self.paint(work, &block, piece.min, Brush::Draw);
        }
        self.cells.refresh_ghosts(work);
    }

    /// Paints `block` with its corner at `first`, clipped to the world.
    pub(super) fn paint(&mut self, work: &mut Work, block: &Block, first: IVec3, brush: Brush) {
        self.ghosts_last_until = 0;
        let layout = &self.cells.layout;
        let placed = Region { min: first - self.cells.corner, size: block.region.size };
        let placement = Placement { brush: brush as u32, ..block.placed(placed.min) };
        let placement = work.gpu.uniform(&placement);
        for texture in &self.cells.bands {
            let Some(region) = texture.band.region().intersection(placed) else { continue };
            let span = Span::holding(region);
            // On a torus, the spare bits of the last column repeat the start of the row, so they are painted too.
            let end = layout.columns() as i32;
            let echo = span.in_column(end - 1);
            let is_echoed = layout.edges == Edges::Torus && span.first.x == 0;
            for span in [span].into_iter().chain((is_echoed && span.end.x < end).then_some(echo)) {
                let texels = u64::from(span.size().element_product() * layout.planes());
                let bytes = texels * TEXEL_BYTES;
                self.staged_texels.take_if(|blended| blended.size() < bytes);
                let blended =
                    &*self.staged_texels.get_or_insert_with(|| work.gpu.storage("blended", bytes));
                let uniform = work.gpu.uniform(&span);
                let shared = || {
                    let span = Binding::Buffer(3, &uniform);
                    let blended = Binding::Buffer(6, blended);
                    [texture.uniform(), span, blended].into_iter()
                };
                let inputs = [Binding::Buffer(4, &placement), Binding::Buffer(5, &block.buffer)];
                let blend: Vec<_> = shared().chain(inputs).chain([texture.source()]).collect();
                let commit: Vec<_> = shared().chain([texture.destination()]).collect();
                work.run((&PAINT, "blend"), &blend, span.size());
                work.run((&PAINT, "commit"), &commit, span.size());
                work.charge(12 * texels);
                if let Some(sleep) = &mut self.sleep {
                    sleep.disturb(work, texture, span);
                    if brush != Brush::Erase {
                        sleep.expect_life(span);
                    }
                }
            }
        }
    }
}

impl Cells {
    /// Replaces every cell with those of a block of the same size.
    pub(super) fn fill(&self, work: &mut Work, block: &Block) {
        let placement = work.gpu.uniform(&block.placed(IVec3::ZERO));
        for texture in &self.bands {
            let span = Span::holding(texture.band.region());
            let uniform = work.gpu.uniform(&span);
            let bindings = [
                texture.uniform(),
                texture.destination(),
                Binding::Buffer(3, &uniform),
                Binding::Buffer(4, &placement),
                Binding::Buffer(5, &block.buffer),
            ];
            work.run((&PAINT, "fill"), &bindings, span.size());
        }
        work.charge(8 * self.bytes() / TEXEL_BYTES);
        self.refresh_ghosts(work);
    }
}
