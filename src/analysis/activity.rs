//! Where a 2D world still changes.

use glam::IVec2;
use rustc_hash::FxHashSet;

use crate::pattern::Region;
use crate::timeline::{INTERVAL, Past};
use crate::words::message;
use crate::world::{Difference, RowCursor, Tiles, WorldError};

/// Changed tiles up to `GAP` apart form one place, which reaches less than `WIDEST_PLACE` tiles from its first.
const GAP: i32 = 3;
const WIDEST_PLACE: i32 = 48;

/// Returns boxes round the cells that are still changing at `generation`, in reading order.
pub async fn active_places(past: Past, generation: u64) -> Result<Vec<Region>, WorldError> {
    // The world is stepped by itself, because its timeline may change its size or edges in these generations.
    let mut world = past.timeline_at(generation).await?.into_world();
    world.check_room(message!("feature-active-places"), 4)?;
    let (gpu, cells) = (world.gpu.clone(), world.cells());
    let (copy, mut cursor) = (cells.blank_like(&gpu)?, RowCursor::default());
    gpu.run_until_done(|work| copy.copy_from(work, cells, &mut cursor)).await?;
    world.step(INTERVAL).await?;
    let pair = [&copy, world.cells()];
    let mut difference = Difference::default();
    gpu.try_run_until_done(|work| difference.compare(work, pair).map(|found| found.is_some()))
        .await?;
    let changed = difference.cells().expect("the comparison is finished");

    let (mut tiles, mut cursor) = (Tiles::new(&gpu, changed, false), RowCursor::default());
    gpu.run_until_done(|work| tiles.mark(work, changed, 1, &mut cursor)).await?;
    let (visible, grid, mut marked) = (changed.visible(), tiles.grid, tiles.marked(&gpu).await?);
    marked.sort_unstable_by_key(|tile| (tile.y, tile.x));

    let mut left = FxHashSet::from_iter(marked.iter().copied());
    let mut take = |tile: IVec2| left.remove(&tile);
    let around = || (-GAP..=GAP).flat_map(|y| (-GAP..=GAP).map(move |x| IVec2::new(x, y)));
    let mut places = Vec::new();
    for first in marked {
        let (mut place, mut queue) = (grid.cells_of(first), vec![first]);
        if !take(first) {
            continue;
        }
        while let Some(tile) = queue.pop() {
            place = place.union(grid.cells_of(tile));
            let near = around()
                .map(|by| tile + by)
                .filter(|&it| it.chebyshev_distance(first) < WIDEST_PLACE as u32);
            queue.extend(near.filter(|&near| take(near)));
        }
        places.extend(place.intersection(visible));
    }
    Ok(places)
}
