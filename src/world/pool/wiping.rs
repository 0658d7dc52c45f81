//! Open edges: a board on the plane, far outside which departed objects are wiped.
//!
//! Cutting at a line would break the ship that is crossing it, and the wreck could send gliders back. So a wipe takes
//! whole objects:
//!
//! ```text
//!   │ board │◀── KEPT ──▶│◀── LONGEST ──▶│◀ OVERHANG ▶│
//!           all is kept   a group goes    an object     all goes
//!                         once all of     goes once all
//!                         it is here      of it is here
//! ```
//!
//! A *group* is cells that lie less than about 32 apart, such as the engines of a Cordership. A stream of gliders is an
//! endless group, so further out it is taken an *object* at a time: cells that lie at most 3 apart.

use glam::{IVec3, UVec3};

use super::reading::TileReadback;
use super::table::cells_of;
use crate::gpu::{BindGroups, Work};
use crate::pattern::{Pattern, Region};
use crate::world::{Brush, World};

/// A wipe comes before the step from each generation whose number is a multiple of this.
pub const WIPE_PERIOD: u64 = 192;
const KEPT: u32 = 512;
const LONGEST: u32 = 384;
const OVERHANG: u32 = 96;
/// Cells belong to one group if the squares of this side that they lie in touch.
const GROUP_SQUARE: i32 = 32;
const OBJECT_GAP: u32 = 3;

#[derive(Default)]
pub enum Wipe {
    /// No wipe is under way, and none has been made at the present generation.
    #[default]
    Idle,
    /// The tiles that reach beyond the kept region are being read. The pattern has those that have arrived.
    Reading(Vec<TileReadback>, Pattern),
    Done,
}

fn around(region: Region, margin: u32) -> Region {
    region.grown(UVec3::new(margin, margin, 0))
}

/// Returns the cells to wipe, given all those outside the kept region and some of those within it.
fn departed(cells: &Pattern, board: Region) -> Pattern {
    let far = around(board, KEPT + LONGEST);
    let near = cells.split(around(far, OVERHANG)).0;
    let objects = near.attached_to(far, OBJECT_GAP);

    let square_of = |cell: IVec3| cell.div_euclid(IVec3::splat(GROUP_SQUARE));
    let halves = |(first, _, bits): (IVec3, u32, u64)| {
        let half = move |x: i32| (bits >> x) as u32 != 0;
        [0, GROUP_SQUARE].into_iter().filter(move |&x| half(x)).map(move |x| first + IVec3::X * x)
    };
    let squares = Pattern::from_iter(objects.set_words().flat_map(halves).map(square_of));
    let kept = around(board, KEPT);
    let kept = Region::between(square_of(kept.min), square_of(kept.end() - 1) + 1);
    let groups = squares.attached_to(kept, 1);

    let mut wiped = Pattern::default();
    for (first, _, bits) in cells.set_words() {
        let half = |x: i32| {
            (groups.word(square_of(first + IVec3::X * x)) & 1) * (u64::from(u32::MAX) << x)
        };
        wiped.add_word(first, 0, bits & !(objects.word(first) & (half(0) | half(GROUP_SQUARE))));
    }
    wiped
}

impl World {
    /// Continues with the wipe that is due, if any, and returns the generation of the next once that is done.
    pub(in crate::world) fn wipe_departed(&mut self, work: &mut Work) -> Option<u64> {
        let next = (self.generation / WIPE_PERIOD + 1).saturating_mul(WIPE_PERIOD);
        if !self.generation.is_multiple_of(WIPE_PERIOD) {
            return Some(next);
        }
        work.reusing(&BindGroups::default(), |work| {
            if matches!(self.wipe, Wipe::Idle) {
                self.wipe = Wipe::Reading(self.request_outer_tiles(work), Pattern::default());
            }
            let Wipe::Reading(pending, cells) = &mut self.wipe else { return Some(next) };
            self.gpu.poll();
            pending.retain(|readback| !readback.add_to(cells));
            if !pending.is_empty() {
                return None;
            }
            let wiped = departed(cells, self.cells.board);
            self.paint_pattern(work, &wiped, Brush::Erase);
            self.wipe = Wipe::Done;
            Some(next)
        })
    }

    fn request_outer_tiles(&self, work: &mut Work) -> Vec<TileReadback> {
        let (table, board) = (&self.cells.expect_pool().table, self.board());
        let is_beyond =
            |margin: u32| move |&tile: &_| !around(board, margin).contains(cells_of(tile));
        if !table.tiles().any(|tile| is_beyond(KEPT)(&tile)) {
            return Vec::new();
        }
        let tiles = Vec::from_iter(table.tiles().filter(is_beyond(KEPT - 2 * GROUP_SQUARE as u32)));
        let readbacks = self.cells.request_tiles(work, &tiles);
        work.flush();
        readbacks
    }
}
