//! Finds the cells that belong together.
//!
//! An *island* is cells that share neighbours. Most objects are one in every phase. Those that are
//! not, such as a pentadecathlon, are found in a *cluster*: a doubtful island and all that is near.

use std::collections::VecDeque;

use glam::{IVec3, UVec3};
use rustc_hash::FxHashMap;

use super::figure::{Cell, Figure};
use crate::pattern::{Region, State};
use crate::platform::{Progress, Yielder};

/// Of a larger island only the box is kept.
const MOST_CELLS: usize = 1 << 22;
/// Larger islands join no cluster, and larger clusters are not tried.
const WIDEST: u32 = 256;
const WIDEST_IN_3D: u32 = 48;
const BUCKET: u32 = 32;
/// Reading the clock takes as long as visiting a cell, so it is read only after so many.
const CELLS_PER_TICK: u32 = 1024;

/// The cells that links of up to `reach` join to `seed`. `take` gives the state of each cell once.
pub fn flood(
    seed: IVec3,
    reach: UVec3,
    mut take: impl FnMut(IVec3) -> Option<State>,
) -> impl Iterator<Item = Cell> {
    let (mut queue, reach) =
        (VecDeque::from_iter(take(seed).map(|state| (seed, state))), reach.as_ivec3());
    std::iter::from_fn(move || {
        let cell = queue.pop_front()?;
        for z in -reach.z..=reach.z {
            for y in -reach.y..=reach.y {
                let row = (-reach.x..=reach.x).map(|x| cell.0 + IVec3::new(x, y, z));
                queue.extend(row.filter_map(|near| Some((near, take(near)?))));
            }
        }
        Some(cell)
    })
}

/// The groups of cells that touch, each trimmed. `rim` is one cell along each axis that there is.
pub fn pieces(whole: &Figure, rim: UVec3) -> impl Iterator<Item = Figure> {
    let mut left = whole.clone();
    whole.cells().filter_map(move |(seed, _)| {
        let cells = Vec::from_iter(flood(seed, rim, |cell| left.take(cell)));
        (!cells.is_empty()).then(|| Figure::of(&cells))
    })
}

/// Each island, in one piece even if that takes it over a seam; or only its box, if it is huge.
pub async fn islands(
    mut cells: Figure,
    (torus, rim): (Option<Region>, UVec3),
    (progress, mut yielder): (&Progress, Yielder),
    mut found: impl FnMut(Result<Figure, Region>),
) {
    let (mut members, mut visited) = (Vec::new(), 0u32);
    let wrap =
        |cell| torus.filter(|it| !it.contains(Region::cell(cell))).map_or(cell, |it| it.wrap(cell));
    let words = cells.words.len();
    for word in 0..words {
        while cells.words[word] != 0 {
            let seed = cells.cell_at(word, cells.words[word].trailing_zeros());
            let mut bounds = Region::cell(seed);
            members.clear();
            for cell in flood(seed, 2 * rim, |cell| cells.take(wrap(cell))) {
                bounds = bounds.union(Region::cell(cell.0));
                members.extend((members.len() <= MOST_CELLS).then_some(cell));
                visited = visited.wrapping_add(1);
                if visited.is_multiple_of(CELLS_PER_TICK) {
                    progress.set(word as u64, words as u64);
                    yielder.tick().await;
                }
            }
            if torus.is_some_and(|torus| touches_itself(bounds, torus, rim)) {
                members.iter_mut().for_each(|cell| cell.0 = wrap(cell.0));
                bounds = torus.unwrap_or(bounds);
            }
            found(if members.len() > MOST_CELLS { Err(bounds) } else { Ok(Figure::of(&members)) });
        }
    }
}

/// Whether cells in a box of that size may share neighbours round a torus.
pub fn touches_itself(bounds: Region, torus: Region, rim: UVec3) -> bool {
    bounds.grown(rim).size.cmpgt(torus.size).any()
}

fn is_small(bounds: Region) -> bool {
    bounds.size.max_element() <= if bounds.size.z == 1 { WIDEST } else { WIDEST_IN_3D }
}

/// The members of a cluster, each with the way round the torus that brings it to the others.
pub type Cluster = Vec<(usize, IVec3)>;

/// Groups each doubtful box with those at most `gap` from it. No box is in two clusters.
pub fn clusters(boxes: &[(Region, bool)], gap: UVec3, torus: Option<Region>) -> Vec<Cluster> {
    let small = || boxes.iter().enumerate().filter(|(_, it)| is_small(it.0));
    // Only the squares near a doubtful box are ever asked for what is not doubtful.
    let wanted = small().filter(|(_, it)| it.1).flat_map(|(_, it)| buckets(it.0.grown(gap), torus));
    let mut index: FxHashMap<IVec3, Vec<usize>> =
        wanted.map(|bucket| (bucket, Vec::new())).collect();
    for (at, &(bounds, _)) in small() {
        for bucket in buckets(bounds, torus) {
            if let Some(members) = index.get_mut(&bucket) {
                members.push(at);
            }
        }
    }
    let mut is_taken = vec![false; boxes.len()];
    let mut found = Vec::new();
    for (first, _) in boxes.iter().enumerate().filter(|(_, it)| it.1) {
        if std::mem::replace(&mut is_taken[first], true) {
            continue;
        }
        let (mut cluster, mut done) = (vec![(first, IVec3::ZERO)], 0);
        while let Some(&(member, way)) = cluster.get(done).filter(|it| is_small(boxes[it.0].0)) {
            let (bounds, is_doubtful) = boxes[member];
            let reach = bounds.moved(way).grown(gap);
            for &other in buckets(reach, torus).filter_map(|bucket| index.get(&bucket)).flatten() {
                let (from, to) = (reach.middle(), boxes[other].0.middle());
                let way = torus.map_or(IVec3::ZERO, |torus| from + torus.way_round(from, to) - to);
                let is_near = boxes[other].0.moved(way).intersection(reach).is_some();
                if is_near && (is_doubtful || boxes[other].1) && !is_taken[other] {
                    is_taken[other] = true;
                    cluster.push((other, way));
                }
            }
            done += 1;
        }
        found.push(cluster);
    }
    found
}

/// The box round a cluster, and whether it is small enough to try.
pub fn extent(cluster: &Cluster, bounds_of: impl Fn(usize) -> Region) -> (Region, bool) {
    let boxes = cluster.iter().map(|&(member, way)| bounds_of(member).moved(way));
    let bounds = boxes.reduce(|a, b| a.union(b)).expect("a cluster has a member");
    (bounds, is_small(bounds))
}

/// The squares of an index that a box touches, some more than once.
fn buckets(bounds: Region, torus: Option<Region>) -> impl Iterator<Item = IVec3> {
    let stops = move |axis: usize| {
        let last = bounds.end()[axis] - 1;
        (bounds.min[axis]..last).step_by(BUCKET as usize).chain([last])
    };
    let rows = stops(2).flat_map(move |z| stops(1).map(move |y| (y, z)));
    let cells = rows.flat_map(move |(y, z)| stops(0).map(move |x| IVec3::new(x, y, z)));
    cells.map(move |cell| match torus {
        // The last of a row takes in the odd cells, so that none is narrower than a step.
        Some(torus) => {
            let last = (torus.size / BUCKET).max(UVec3::ONE).as_ivec3() - 1;
            ((torus.wrap(cell) - torus.min) / BUCKET as i32).min(last)
        }
        None => cell.div_euclid(IVec3::splat(BUCKET as i32)),
    })
}
