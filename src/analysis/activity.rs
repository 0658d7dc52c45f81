//! Where a 2D world still changes.

use glam::{IVec2, UVec2};

use crate::pattern::Region;
use crate::timeline::{INTERVAL, Past};
use crate::words::message;
use crate::world::{Difference, RowCursor, Tiles, WorldError};

const MOST_TILES: u32 = 1024;
/// Changed tiles up to `GAP` apart form one place, which reaches less than `WIDEST_PLACE` tiles from its first.
const GAP: i32 = 3;
const WIDEST_PLACE: i32 = 48;

/// Returns boxes round the cells that are still changing at `generation`, in reading order.
pub async fn active_places(past: Past, generation: u64) -> Result<Vec<Region>, WorldError> {
    // Just after the start there is no earlier generation, so the comparison is with a later one.
    let earlier = generation.saturating_sub(INTERVAL).max(past.first_generation);
    let mut timeline = past.timeline_at(earlier).await?;
    timeline.world().check_room(message!("feature-active-places"), 4)?;
    let (gpu, cells) = (timeline.world().gpu.clone(), timeline.world().cells());
    let (copy, mut cursor) = (cells.blank_like(&gpu)?, RowCursor::default());
    gpu.run_until_done(|work| copy.copy_from(work, cells, &mut cursor)).await?;
    let pair = [&copy, timeline.go_to(earlier + INTERVAL).await?.cells()];
    let mut difference = Difference::default();
    gpu.try_run_until_done(|work| difference.compare(work, pair).map(|found| found.is_some()))
        .await?;
    let changed = difference.cells().expect("the comparison is finished");

    let (tiles, mut cursor) =
        (Tiles::new(&gpu, changed.bounds(), MOST_TILES), RowCursor::default());
    gpu.run_until_done(|work| tiles.mark(work, changed, 1, &mut cursor)).await?;
    let mut work = gpu.one_off_work();
    let marks = work.read(&tiles.values);
    work.submit();
    let (visible, grid, mut marks) = (changed.visible(), tiles.grid, marks.wait::<u32>().await?);

    let mut take = |tile: IVec2| {
        let is_inside = tile.as_uvec2().cmplt(grid.size).all();
        is_inside
            && std::mem::take(&mut marks[(tile.y * grid.size.x as i32 + tile.x) as usize]) != 0
    };
    let around = || (-GAP..=GAP).flat_map(|y| (-GAP..=GAP).map(move |x| IVec2::new(x, y)));
    let mut places = Vec::new();
    for index in 0..grid.size.element_product() {
        let first = UVec2::new(index % grid.size.x, index / grid.size.x).as_ivec2();
        let (mut place, mut queue) = (grid.cells_of(first.as_uvec2()), vec![first]);
        if !take(first) {
            continue;
        }
        while let Some(tile) = queue.pop() {
            place = place.union(grid.cells_of(tile.as_uvec2()));
            let near = around()
                .map(|by| tile + by)
                .filter(|&it| it.chebyshev_distance(first) < WIDEST_PLACE as u32);
            queue.extend(near.filter(|&near| take(near)));
        }
        places.extend(place.intersection(visible));
    }
    Ok(places)
}
