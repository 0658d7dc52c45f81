//! Where a 2D world still burns.

use glam::{IVec2, UVec2};

use super::scout::Scout;
use super::{Halt, Monitor};
use crate::pattern::Region;
use crate::timeline::{INTERVAL, Past};
use crate::world::{Sweep, Tiles};

const MOST_TILES: u32 = 1024;
/// Changes that are up to so many tiles apart are one place, until that is so many wide.
const LINK: i32 = 3;
const WIDEST: i32 = 48;

/// Boxes round what has changed by a generation, in reading order.
pub fn active_places(past: Past, generation: u64, monitor: &Monitor) -> Result<Vec<Region>, Halt> {
    // Just after the start, what is about to change will do.
    let earlier = generation.saturating_sub(INTERVAL).max(past.first_generation);
    let mut scout = Scout::at(past, earlier, monitor)?;
    let (visible, grid, mut marks) =
        scout.compare([earlier, earlier + INTERVAL], |gpu, cells| {
            let tiles = Tiles::new(gpu, cells.bounds(), MOST_TILES);
            let mut sweep = Sweep::default();
            gpu.finish(|work| tiles.mark(work, cells, 1, &mut sweep))?;
            let mut work = gpu.work(0);
            let marks = work.read(&tiles.values);
            work.submit();
            Ok((cells.visible(), tiles.grid, marks.wait::<u32>()?))
        })?;

    let mut take = |tile: IVec2| {
        let is_inside = tile.as_uvec2().cmplt(grid.size).all();
        is_inside
            && std::mem::take(&mut marks[(tile.y * grid.size.x as i32 + tile.x) as usize]) != 0
    };
    let around = || (-LINK..=LINK).flat_map(|y| (-LINK..=LINK).map(move |x| IVec2::new(x, y)));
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
                .filter(|&it| it.chebyshev_distance(first) < WIDEST as u32);
            queue.extend(near.filter(|&near| take(near)));
        }
        places.extend(place.intersection(visible));
    }
    Ok(places)
}
