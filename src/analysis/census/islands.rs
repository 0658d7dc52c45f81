//! Finds the cells that belong together.
//!
//! An *island* is cells that share neighbours. Most objects are one in every phase. Those that are
//! not, such as a pentadecathlon, are found in a *cluster*: a doubtful island and all that is near.

use std::collections::VecDeque;

use glam::{DAffine3, IVec3, UVec3};
use rustc_hash::FxHashMap;

use super::figure::{Cell, Figure};
use crate::pattern::{Region, State, Topology};
use crate::platform::{Progress, Yielder};

/// Of a larger island only the box is kept.
const MOST_CELLS: usize = 1 << 22;
/// Larger islands join no cluster, and larger clusters are not tried.
const WIDEST: u32 = 256;
const WIDEST_IN_3D: u32 = 48;
const BUCKET_LOG2: u32 = 5;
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
    (topology, rim): (Topology, UVec3),
    (progress, mut yielder): (&Progress, Yielder),
    mut found: impl FnMut(Result<Figure, Region>),
) {
    let (mut members, mut visited) = (Vec::new(), 0u32);
    let (wrap, board) = (|cell| topology.wrap(cell), topology.board());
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
            if topology.edges().is_joined() && bounds.grown(rim).size.cmpgt(board.size).any() {
                members.iter_mut().for_each(|cell| cell.0 = wrap(cell.0));
                bounds = board;
            }
            found(if members.len() > MOST_CELLS { Err(bounds) } else { Ok(Figure::of(&members)) });
        }
    }
}

fn is_small(bounds: Region) -> bool {
    bounds.size.max_element() <= if bounds.size.z == 1 { WIDEST } else { WIDEST_IN_3D }
}

/// The members of a cluster, each with the isometry that brings it across any joined sides to the others.
pub type Cluster = Vec<(usize, DAffine3)>;

/// Groups each doubtful box with those at most `gap` from it. No box is in two clusters.
pub fn clusters(boxes: &[(Region, bool)], gap: UVec3, topology: Topology) -> Vec<Cluster> {
    let small = || boxes.iter().enumerate().filter(|(_, it)| is_small(it.0));
    // Only the buckets near a doubtful box are ever searched.
    let wanted =
        small().filter(|(_, it)| it.1).flat_map(|(_, it)| buckets(it.0.grown(gap), topology));
    let mut index: FxHashMap<IVec3, Cluster> =
        wanted.map(|(bucket, _)| (bucket, Vec::new())).collect();
    for (at, &(bounds, _)) in small() {
        for (bucket, fold) in buckets(bounds, topology) {
            if let Some(members) = index.get_mut(&bucket) {
                members.push((at, fold));
            }
        }
    }

    let mut is_taken = vec![false; boxes.len()];
    let mut found = Vec::new();
    for (first, _) in boxes.iter().enumerate().filter(|(_, it)| it.1) {
        if std::mem::replace(&mut is_taken[first], true) {
            continue;
        }
        let (mut cluster, mut done) = (vec![(first, DAffine3::IDENTITY)], 0);
        while let Some(&(member, way)) = cluster.get(done).filter(|it| is_small(boxes[it.0].0)) {
            let (bounds, is_doubtful) = boxes[member];
            let reach = bounds.mapped(way).grown(gap);
            let in_bucket = |(bucket, fold): (IVec3, DAffine3)| {
                let members = index.get(&bucket).into_iter().flatten();
                members.map(move |&(other, own_fold)| (other, fold.inverse() * own_fold))
            };
            let mut near = Vec::from_iter(buckets(reach, topology).flat_map(in_bucket));
            // In a small world, several copies of one box may be within reach.
            near.sort_by_key(|&(other, way)| {
                boxes[other]
                    .0
                    .mapped(way)
                    .middle()
                    .as_i64vec3()
                    .distance_squared(reach.middle().into())
            });
            for (other, way) in near {
                let is_near = boxes[other].0.mapped(way).intersection(reach).is_some();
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
    let boxes = cluster.iter().map(|&(member, way)| bounds_of(member).mapped(way));
    let bounds = boxes.reduce(|a, b| a.union(b)).expect("a cluster has a member");
    (bounds, is_small(bounds))
}

/// The buckets of a spatial index that a box touches, each with the fold that takes the box there.
fn buckets(bounds: Region, topology: Topology) -> impl Iterator<Item = (IVec3, DAffine3)> {
    topology.pieces(bounds).into_iter().flat_map(|(piece, fold)| {
        let buckets =
            Region::between(piece.min >> BUCKET_LOG2, ((piece.end() - 1) >> BUCKET_LOG2) + 1);
        buckets.pieces(UVec3::ONE).map(move |bucket| (bucket.min, fold))
    })
}
