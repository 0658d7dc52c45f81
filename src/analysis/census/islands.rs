//! Finds the cells that belong together.
//!
//! An *island* is cells that share neighbours. Most objects are one in every phase. Those that are
//! not, such as a pentadecathlon, are found in a *cluster*: a doubtful island and all that is near.

use std::collections::VecDeque;

use glam::{IVec2, IVec3, UVec3};
use rustc_hash::FxHashMap;

use super::figure::{Figure, flat};
use crate::pattern::Region;
use crate::platform::{Progress, Yielder};

/// Of a larger island only the box is kept.
const MOST_CELLS: usize = 1 << 22;
/// Larger islands join no cluster, and larger clusters are not tried.
const WIDEST: u32 = 256;
const BUCKET: u32 = 32;
/// Reading the clock takes as long as visiting a cell, so it is read only after so many.
const CELLS_PER_TICK: u32 = 1024;

/// The cells that links of up to `reach` join to `seed`. `take` returns true once for each live cell.
pub fn flood(
    seed: IVec3,
    reach: i32,
    mut take: impl FnMut(IVec3) -> bool,
) -> impl Iterator<Item = IVec3> {
    let mut queue = VecDeque::from_iter(take(seed).then_some(seed));
    std::iter::from_fn(move || {
        let cell = queue.pop_front()?;
        for y in -reach..=reach {
            let row = (-reach..=reach).map(|x| cell + IVec3::new(x, y, 0));
            queue.extend(row.filter(|&near| take(near)));
        }
        Some(cell)
    })
}

/// Each island, in one piece even if that takes it over a seam; or only its box, if it is huge.
pub async fn islands(
    mut cells: Figure,
    torus: Option<Region>,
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
            for cell in flood(seed, 2, |cell| cells.take(wrap(cell))) {
                bounds = bounds.union(Region::cell(cell));
                members.extend((members.len() <= MOST_CELLS).then_some(cell));
                visited = visited.wrapping_add(1);
                if visited.is_multiple_of(CELLS_PER_TICK) {
                    progress.set(word as u64, words as u64);
                    yielder.tick().await;
                }
            }
            if torus.is_some_and(|torus| touches_itself(bounds, torus)) {
                members.iter_mut().for_each(|cell| *cell = wrap(*cell));
                bounds = torus.unwrap_or(bounds);
            }
            found(if members.len() > MOST_CELLS { Err(bounds) } else { Ok(Figure::of(&members)) });
        }
    }
}

/// Whether cells in a box of that size may share neighbours round a torus.
pub fn touches_itself(bounds: Region, torus: Region) -> bool {
    (bounds.size + 2).cmpgt(torus.size).bitmask() & 0b11 != 0
}

/// The members of a cluster, each with the way round the torus that brings it to the others.
pub type Cluster = Vec<(usize, IVec3)>;

/// Groups each doubtful box with those at most `gap` from it. No box is in two clusters.
pub fn clusters(boxes: &[(Region, bool)], gap: u32, torus: Option<Region>) -> Vec<Cluster> {
    let is_small = |bounds: Region| bounds.size.max_element() <= WIDEST;
    let small = || boxes.iter().enumerate().filter(|(_, it)| is_small(it.0));
    // Only the squares near a doubtful box are ever asked for what is not doubtful.
    let wanted = small()
        .filter(|(_, it)| it.1)
        .flat_map(|(_, it)| buckets(it.0.grown(flat(gap, gap)), torus));
    let mut index: FxHashMap<IVec2, Vec<usize>> =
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
            let reach = bounds.moved(way).grown(flat(gap, gap));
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
    (bounds, bounds.size.max_element() <= WIDEST)
}

/// The squares of an index that a box touches, some more than once.
fn buckets(bounds: Region, torus: Option<Region>) -> impl Iterator<Item = IVec2> {
    let stops = move |axis: usize| {
        let last = bounds.end()[axis] - 1;
        (bounds.min[axis]..last).step_by(BUCKET as usize).chain([last])
    };
    let cells = stops(1).flat_map(move |y| stops(0).map(move |x| IVec3::new(x, y, 0)));
    cells.map(move |cell| match torus {
        // The last of a row takes in the odd cells, so that none is narrower than a step.
        Some(torus) => {
            let last = (torus.size / BUCKET).max(UVec3::ONE).as_ivec3() - 1;
            ((torus.wrap(cell) - torus.min) / BUCKET as i32).min(last).truncate()
        }
        None => cell.truncate().div_euclid(IVec2::splat(BUCKET as i32)),
    })
}
