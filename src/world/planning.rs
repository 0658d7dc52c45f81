//! Chooses how a world is stored or, if it does not fit, finds the largest world that would.

use glam::{IVec3, UVec3};

use super::layout::{Layout, TEXEL_CELLS, largest_size};
use super::pool::{self, TILE_SIDE, TileTable};
use super::{World, WorldError, ghost_border};
use crate::gpu::{Bytes, Capacity};
use crate::pattern::{Edges, Region, Topology, max_side};
use crate::rule::Rule;
use crate::scene::{Setup, Start};

/// A plan for a world's textures, which the budget allows.
pub(super) struct Storage {
    pub layout: Layout,
    /// The first cell of a dense world.
    pub corner: IVec3,
    /// The tiles of a pool.
    pub table: Option<TileTable>,
}

impl Storage {
    pub fn dense(
        capacity: &Capacity,
        (rule, edges): (&Rule, Edges),
        bounds: Region,
    ) -> Result<Self, WorldError> {
        Ok(Self {
            layout: Layout::plan(bounds.size, rule, edges, capacity)?,
            corner: bounds.min,
            table: None,
        })
    }
}

/// Plans the storage for a board whose cells lie in `boxes`, no two of which should overlap one tile. An error gives
/// the size of the board as the user knows it, without the border that is stored around it.
pub(super) fn plan(
    capacity: &Capacity,
    (rule, edges): (&Rule, Edges),
    board: Region,
    boxes: &[Region],
) -> Result<Storage, WorldError> {
    if let Some(needs) = edges.need_unmet_by(rule).or(Topology::new(edges, board).unmet_need(rule))
    {
        return Err(WorldError::Unsuitable { edges, needs });
    }
    let most = max_side(rule.dimensions());
    let pool_for = |board: Region| {
        let tiles = board.aligned(TILE_SIDE).volume() / u64::from(TILE_SIDE.pow(2));
        Layout::pool(1 + tiles, rule.planes(), edges, capacity)
    };
    let dense = |board| Storage::dense(capacity, (rule, edges), with_border(board, edges));
    let (size, budget) = (board.size, capacity.memory);
    let largest = || {
        let fits = |it| if edges.is_sparse() { pool_for(it).is_ok() } else { dense(it).is_ok() };
        largest_size(rule, |size| size.max_element() <= most && fits(Region::centred(size)))
    };
    let storage = match edges.is_sparse() {
        _ if size.max_element() > most => Err(WorldError::TooLong { size, most, largest: None }),
        true => pool::first_table(capacity, (rule.planes(), edges), board, boxes)
            .map(|(table, layout)| Storage { layout, corner: IVec3::ZERO, table: Some(table) }),
        false => dense(board),
    };
    storage.map_err(|refusal| match refusal {
        WorldError::OverBudget { needs, .. } => {
            WorldError::OverBudget { size, needs, budget, largest: largest() }
        }
        WorldError::TooManyTiles { tiles, budget: Some(_), .. } if boxes == [board] => {
            let needs = Bytes(2 * (1 + tiles) * Layout::slot_bytes(rule.planes()));
            WorldError::OverBudget { size, needs, budget, largest: largest() }
        }
        WorldError::TooLong { .. } => {
            let border = with_border(Region::centred(UVec3::ONE), edges).size.max_element() - 1;
            WorldError::TooLong { size, most: most - border, largest: largest() }
        }
        other => other,
    })
}

/// Returns the board, or if its edges need a ghost border, the board and that, widened to whole texels.
fn with_border(board: Region, edges: Edges) -> Region {
    if !edges.is_twisted() {
        return board;
    }
    let bounds = board.grown(UVec3::new(1, 1, 0) * ghost_border::WIDTH);
    Region { size: bounds.size.with_x(bounds.size.x.next_multiple_of(TEXEL_CELLS)), ..bounds }
}

pub(super) fn first_storage(capacity: &Capacity, setup: &Setup) -> Result<Storage, WorldError> {
    let boxes = match &setup.start {
        _ if !setup.edges.is_sparse() => Vec::new(),
        Start::Soup(_) => vec![setup.seeded().unwrap_or(setup.bounds())],
        Start::Cells(file) => {
            file.pattern
                .stored_tree()
                .map_or(Ok(()), |it| World::check_tree_fits(capacity, &it.summary, 0))?;
            file.pattern.patches(TILE_SIDE).collect()
        }
    };
    plan(capacity, (&setup.rule, setup.edges), setup.bounds(), &boxes)
}
