//! Open edges: a hidden margin around the board, from which objects that have left the board are wiped.
//!
//! Cutting at a line would break the ship that is crossing it, and later ships would pile into the
//! wreck until that reached the board. So a wipe takes whole objects: everything that no chain of
//! nearby cells attaches to the board. Only an object longer than the longest chain is cut, and the
//! next wipe comes before anything from that cut could travel back.

use glam::{IVec2, UVec2, UVec3};

use super::{Block, Brush, World};
use crate::gpu::{Binding, Shader, Work, shared_struct, wgsl};
use crate::pattern::Region;

pub(super) static MARGIN: Shader =
    Shader::new("margin", wgsl!("world/cells", "world/margin"), &[WipeUniforms::LAYOUT]);

/// A wipe follows each generation whose number is a multiple of this.
pub const WIPE_PERIOD: u32 = 48;
/// The number of links in the longest chain, and the distance that it reaches at three cells per link.
const HOPS: u32 = 24;
const REACH: u32 = 3 * HOPS;
pub(super) const WIDTH: u32 = 128;
const _: () = assert!(WIPE_PERIOD < REACH && REACH + WIPE_PERIOD < WIDTH);

shared_struct! {
    struct WipeUniforms {
        board_first: IVec2,
        board_end: IVec2,
        trusted_first: IVec2,
        trusted_end: IVec2,
        size: UVec2,
        planes: u32,
        _padding: u32,
    }
}

fn in_xy(margin: u32) -> UVec3 {
    UVec3::new(margin, margin, 0)
}

/// Returns how much further than light an influence can travel in `generations`, because of wipes.
pub fn reach_of_wipes(generations: u32) -> u32 {
    REACH * (generations / WIPE_PERIOD + 1)
}

/// Returns boxes that cover the margin.
fn sides(board: Region) -> Vec<Region> {
    let whole = board.grown(in_xy(WIDTH));
    if board.size.truncate().min_element() <= 4 * WIDTH {
        return vec![whole];
    }
    let (first, end) = (whole.min, whole.end());
    vec![
        Region::between(first, end.with_y(board.min.y)),
        Region::between(first.with_y(board.end().y), end),
        Region::between(first.with_y(board.min.y), board.end().with_x(board.min.x)),
        Region::between(board.min.with_x(board.end().x), end.with_y(board.end().y)),
    ]
}

impl World {
    /// Returns the scratch blocks for wiping `region`. They still hold whatever the last wipe left in them.
    fn blocks_to_wipe(&mut self, region: Region) -> [Block; 3] {
        let is_short =
            |block: &Block| Block::plane_words(block.region.size) < Block::plane_words(region.size);
        self.wipe_blocks.take_if(|blocks| is_short(&blocks[0]));
        let make = || {
            [self.kernel.rule.planes(), 1, 1].map(|planes| Block::new(&self.gpu, region, planes))
        };
        self.wipe_blocks.get_or_insert_with(make).clone().map(|block| Block { region, ..block })
    }

    pub(super) fn wipe_margin(&mut self, work: &mut Work) {
        let (board, bounds) = (self.board(), self.bounds());
        let sides = sides(board).into_iter().filter_map(|side| side.intersection(bounds));
        for trusted in sides.flat_map(|side| side.pieces(Block::PIECE)) {
            let region = trusted.grown(in_xy(REACH)).intersection(bounds).unwrap_or(trusted);
            let [cells, mut found, mut spare] = self.blocks_to_wipe(region);
            self.cells.extract_into(work, &cells);
            let size = region.size.with_x(Block::words(region.size.x));
            let [board_first, board_end, trusted_first, trusted_end] =
                [board.min, board.end(), trusted.min, trusted.end()]
                    .map(|at| (at - region.min).truncate());
            let margin = work.gpu.uniform(&WipeUniforms {
                board_first,
                board_end,
                trusted_first,
                trusted_end,
                size: size.truncate(),
                planes: cells.planes,
                _padding: 0,
            });

            let hops = (0..HOPS).map(|_| "hop");
            for entry in ["find_board"].into_iter().chain(hops).chain(["find_strays"]) {
                let bindings = [
                    Binding::Buffer(0, &margin),
                    Binding::Buffer(1, &cells.buffer),
                    Binding::Buffer(3, &spare.buffer),
                    Binding::Buffer(2, &found.buffer),
                ];
                let used = if entry == "find_board" { 3 } else { 4 };
                work.run((&MARGIN, entry), &bindings[..used], size);
                work.charge(size.element_product().into());
                (found, spare) = (spare, found);
            }
            self.paint(work, &found, region.min, Brush::Erase);
        }
        self.cells.refresh_ghosts(work);
    }
}
