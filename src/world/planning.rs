//! Chooses the bounds that a world is stored in or, if it does not fit, finds the largest world that would.

use glam::UVec3;

use super::layout::{Layout, TEXEL_CELLS, largest_size};
use super::{WorldError, ghost_border, growth, margin};
use crate::gpu::Capacity;
use crate::pattern::{Edges, Region, Topology, max_side};
use crate::rule::Rule;
use crate::scene::Setup;

/// Returns the bounds to store for a board whose cells lie in `occupied`, if the budget allows. An error gives the size
/// of the board or the cells, as the user knows it, without the border that is stored around them.
pub(super) fn plan(
    capacity: &Capacity,
    (rule, edges): (&Rule, Edges),
    board: Region,
    occupied: Option<Region>,
) -> Result<Region, WorldError> {
    if let Some(needs) = Topology::new(edges, board).unmet_need(rule) {
        return Err(WorldError::Unsuitable { edges, needs });
    }
    let longest = max_side(rule.dimensions());
    let bounds_for = |asked: Region| {
        let fitting =
            |bounds: Region| Layout::plan(bounds.size, rule, edges, capacity).map(|_| bounds);
        match edges {
            _ if asked.size.max_element() > longest => fitting(asked),
            Edges::Grow => growth::first_room(capacity, asked, rule),
            _ => fitting(with_border(asked, edges)),
        }
    };
    let is_plane = edges == Edges::Grow && board.size.max_element() <= longest;
    let asked = if is_plane { occupied.unwrap_or(Region::centred(UVec3::ONE)) } else { board };
    bounds_for(asked).map_err(|mut refusal| {
        if let WorldError::OverBudget { size, largest, .. }
        | WorldError::TooLong { size, largest, .. } = &mut refusal
        {
            *size = asked.size;
            *largest = largest_size(rule, |size| bounds_for(Region::centred(size)).is_ok());
        }
        if let WorldError::TooLong { most, .. } = &mut refusal {
            *most -= with_border(Region::centred(UVec3::ONE), edges).size.max_element() - 1;
        }
        refusal
    })
}

/// Returns the board plus the margin or ghost border that its edges need, widened to whole texels.
fn with_border(board: Region, edges: Edges) -> Region {
    let width = match edges {
        Edges::Open => margin::WIDTH,
        _ if edges.is_twisted() => ghost_border::WIDTH,
        _ => return board,
    };
    let bounds = board.grown(UVec3::new(width, width, 0));
    Region { size: bounds.size.with_x(bounds.size.x.next_multiple_of(TEXEL_CELLS)), ..bounds }
}

pub(super) fn first_bounds(capacity: &Capacity, setup: &Setup) -> Result<Region, WorldError> {
    let occupied = setup.seeded().or(setup.soup().map(|_| setup.bounds()));
    plan(capacity, (&setup.rule, setup.edges), setup.bounds(), occupied)
}
