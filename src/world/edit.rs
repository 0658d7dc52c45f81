//! Edits a world's cells: drawing, erasing, filling and restoring.

use std::sync::Arc;

use glam::IVec3;

use super::block::Placement;
use super::cells::BandTexture;
use super::layout::{Band, TEXEL_BYTES};
use super::pool::{TILE_SIDE, Wipe};
use super::sleep_3d::Sleep3d;
use super::span::Span;
use super::{Block, Cells, World, WorldError, dense_and_paged};
use crate::gpu::{Binding, GpuError, Shader, Work, wgsl};
use crate::pattern::{Edges, Pattern, Region, Topology};
use crate::platform::Progress;
use crate::scene::Soup;

pub(super) static PAINT: [Shader; 2] = dense_and_paged!(
    "paint",
    ["world/block", "world/span", "world/fill", "world/paint"],
    &[Band::LAYOUT, Span::LAYOUT, Placement::LAYOUT]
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

/// An edit wraps round a torus or a tube, and has no effect beyond other edges.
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
    /// Returns boxes that cover every cell that the edit may change. A fill may have billions of them.
    pub fn patches(&self) -> Box<dyn Iterator<Item = Region> + '_> {
        match self {
            Self::Cells(_, pattern) => Box::new(pattern.patches(EDIT_PATCH)),
            Self::Fill(region, _) => Box::new(region.pieces(Block::PIECE)),
            Self::Restore(block) => Box::new([block.region].into_iter()),
        }
    }

    /// Returns the box round every cell that the edit may change.
    pub fn bounds(&self) -> Option<Region> {
        match self {
            Self::Cells(_, pattern) => pattern.bounds(),
            Self::Fill(region, _) => Some(*region),
            Self::Restore(block) => Some(block.region),
        }
    }

    /// Returns boxes that cover the cells that the edit may bring to life. No two overlap one tile of a pool.
    fn additions(&self) -> Vec<Region> {
        match self {
            Self::Cells(Brush::Erase, _) => Vec::new(),
            Self::Fill(_, soup) if soup.density.0 == 0.0 => Vec::new(),
            Self::Cells(_, pattern) => pattern.patches(TILE_SIDE).collect(),
            _ => self.bounds().into_iter().collect(),
        }
    }
}

impl World {
    /// Applies an edit. It fails only if a pool cannot store enough tiles, and then changes nothing.
    pub fn edit(&mut self, work: &mut Work, edit: &Edit) -> Result<(), WorldError> {
        let (edges, extent) = (self.edges(), self.edges().extent(self.board()));
        let is_clipped = edges.is_twisted() || matches!(edges, Edges::Open | Edges::Strip { .. });
        let board = is_clipped.then_some(extent);
        if self.cells.pool.is_some() {
            let copies =
                |it: Region| self.copies_of(it).into_iter().map(move |min| Region { min, ..it });
            // Only what undoes an edit may draw outside an open board.
            let is_free =
                edges == Edges::Grow || edges == Edges::Open && matches!(edit, Edit::Restore(_));
            let clipped = |it: Region| if is_free { Some(it) } else { it.intersection(extent) };
            let boxes =
                Vec::from_iter(edit.additions().into_iter().flat_map(copies).filter_map(clipped));
            self.admit_edit(work, &boxes)?;
        }
        match edit {
            Edit::Cells(brush, pattern) => {
                let on_board = board.map(|board| pattern.split(board).0);
                self.paint_pattern(work, on_board.as_ref().unwrap_or(pattern), *brush);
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
        self.sleep_3d.iter_mut().for_each(Sleep3d::disturb);
        self.wipe = Wipe::Idle;
        Ok(())
    }

    pub(super) fn paint_pattern(&mut self, work: &mut Work, pattern: &Pattern, brush: Brush) {
        for patch in pattern.patches(EDIT_PATCH) {
            let block = Block::upload(&self.gpu, pattern, patch, self.rule().planes());
            self.paint_copies(work, &block, brush);
        }
    }

    fn fill(&mut self, work: &mut Work, region: Region, soup: &Soup, board: Option<Region>) {
        let Some(region) = board.map_or(Some(region), |board| region.intersection(board)) else {
            return;
        };
        let shared = Block::new(&self.gpu, Region::centred(region.size.min(Block::PIECE)), 1);
        // An empty fill may be far larger than all that a pool stores.
        let is_vast = self.cells.pool.is_some()
            && soup.density.0 == 0.0
            && region.size.cmpgt(Block::PIECE).any();
        let pieces = match is_vast {
            true => self
                .topology()
                .pieces(region)
                .iter()
                .flat_map(|it| self.cells.patches(it.0))
                .collect(),
            false => Vec::from_iter(region.pieces(Block::PIECE)),
        };
        for piece in pieces {
            if self.edges().is_joined() || piece.intersection(self.bounds()).is_some() {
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

    /// Returns the corner of each copy of `region` that overlaps the world. Only a torus or a tube can have several.
    fn copies_of(&self, region: Region) -> Vec<IVec3> {
        // An excerpt's bounds are not the board.
        let (board, stored) = match self.edges() {
            Edges::Torus => (self.board(), self.bounds()),
            Edges::Tube { axis } => {
                let [board, stored] = [self.board(), self.cells.state()];
                (board.with_span_of(region, axis.into()), stored.with_span_of(region, axis.into()))
            }
            _ => return vec![region.min],
        };
        let earliest = stored.min - region.size.as_ivec3() + 1;
        let first = Topology::torus(Region { min: earliest, ..board }).wrap(region.min);
        Region::between(first, stored.end()).pieces(board.size).map(|copy| copy.min).collect()
    }

    /// Draws a pattern of any size that lies within a dense world.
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
        for piece in other.patches(region) {
            let block = Block { region: piece, ..shared.clone() };
            other.extract_into(work, &block);
            self.paint(work, &block, piece.min, Brush::Draw);
        }
        self.cells.refresh_ghosts(work);
    }

    /// Paints `block` with its corner at `first`, clipped to the world.
    pub(super) fn paint(&mut self, work: &mut Work, block: &Block, first: IVec3, brush: Brush) {
        let (corner, textures) = if self.cells.pool.is_some() {
            let (tiles, window) =
                self.cells.window_on(&work.gpu, Region { min: first, ..block.region });
            (tiles.min, vec![window])
        } else {
            (self.cells.corner, self.cells.bands.clone())
        };
        self.paint_textures(work, &textures, (block, first - corner), brush);
    }

    /// Paints `block` into some bands or a window, with its corner at `first` in their coordinates.
    pub(super) fn paint_textures(
        &mut self,
        work: &mut Work,
        textures: &[BandTexture],
        (block, first): (&Block, IVec3),
        brush: Brush,
    ) {
        self.ghosts_last_until = 0;
        let (layout, placed) = (&self.cells.layout, Region { min: first, ..block.region });
        let placement = Placement { brush: brush as u32, ..block.placed(placed.min) };
        let placement = work.gpu.uniform(&placement);
        for texture in textures {
            let (shader, page_table) = texture.variant_of(&PAINT);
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
                    [texture.uniform(), span, blended].into_iter().chain(page_table)
                };
                let inputs = [Binding::Buffer(4, &placement), Binding::Buffer(5, &block.buffer)];
                let blend: Vec<_> = shared().chain(inputs).chain([texture.source()]).collect();
                let commit: Vec<_> = shared().chain([texture.destination()]).collect();
                work.run((shader, "blend"), &blend, span.size());
                work.run((shader, "commit"), &commit, span.size());
                work.charge(12 * texels);
                if let Some((stepper, pool)) =
                    self.pool_stepper.as_ref().zip(self.cells.pool.as_ref())
                {
                    stepper.review_paint(work, pool, texture, self.spare.is_some());
                }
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
            work.run((&PAINT[0], "fill"), &bindings, span.size());
        }
        work.charge(8 * self.bytes() / TEXEL_BYTES);
        self.refresh_ghosts(work);
    }
}
