//! Finds the cells that belong together.
//!
//! An *island* is a group of cells linked by shared neighbours. Most objects are one island in every phase. The others,
//! such as a pentadecathlon, are found in a *cluster*: a doubtful island and all that is near it.

use std::collections::VecDeque;

use glam::{DAffine3, IVec3, UVec3};
use rustc_hash::FxHashMap;

use super::figure::{Cell, Figure};
use super::scattered::ScatteredCells;
use crate::pattern::{Region, State, Topology};
use crate::platform::{Progress, Yielder};

/// For an island with more cells than this, or with a larger box, only the box is kept.
const MOST_CELLS: usize = 1 << 22;
pub(super) const LARGEST_BOX: u64 = 1 << 28;
/// Larger islands join no cluster, and larger clusters are not tried.
const WIDEST: u32 = 256;
const WIDEST_IN_3D: u32 = 48;
const BUCKET_LOG2: u32 = 5;
/// Cells visited between two readings of the clock, since a reading takes as long as a visit.
const CELLS_PER_TICK: u32 = 1024;

/// Flood-fills from `seed` in steps of at most `reach`. `take` must return each cell's state only once.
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

/// The groups of cells that touch, each trimmed. `rim` is 1 along each axis that the rule has.
pub fn pieces(whole: &Figure, rim: UVec3) -> impl Iterator<Item = Figure> {
    let mut left = whole.clone();
    whole.cells().filter_map(move |(seed, _)| {
        let cells = Vec::from_iter(flood(seed, rim, |cell| left.take(cell)));
        (!cells.is_empty()).then(|| Figure::of(&cells))
    })
}

/// Passes each island to `found`, in one piece even if it crosses a seam. A huge island is passed as its box alone.
pub async fn islands(
    mut cells: ScatteredCells,
    (topology, rim): (Topology, UVec3),
    (progress, mut yielder): (&Progress, Yielder),
    mut found: impl FnMut(Result<Figure, Region>),
) {
    let (mut members, mut visited) = (Vec::new(), 0u32);
    let (wrap, board) = (|cell| topology.wrap(cell), topology.board());
    let (figures, words) = (cells.figures.len(), cells.figures[0].words.len());
    for (figure, word) in (0..figures).flat_map(|figure| (0..words).map(move |word| (figure, word)))
    {
        while let bits @ 1.. = cells.figures[figure].words[word] {
            let seed = cells.figures[figure].cell_at(word, bits.trailing_zeros());
            let mut bounds = Region::cell(seed);
            members.clear();
            for cell in flood(seed, 2 * rim, |cell| cells.take(wrap(cell))) {
                bounds = bounds.union(Region::cell(cell.0));
                members.extend((members.len() <= MOST_CELLS).then_some(cell));
                visited = visited.wrapping_add(1);
                if visited.is_multiple_of(CELLS_PER_TICK) {
                    progress.set((figure * words + word) as u64, (figures * words) as u64);
                    yielder.tick().await;
                }
            }
            let is_huge = members.len() > MOST_CELLS || bounds.volume() > LARGEST_BOX;
            if topology.edges().is_joined() && bounds.grown(rim).size.cmpgt(board.size).any() {
                members.iter_mut().for_each(|cell| cell.0 = wrap(cell.0));
                bounds = topology.cover(bounds.grown(rim));
            }
            found(if is_huge { Err(bounds) } else { Ok(Figure::of(&members)) });
        }
    }
}

fn is_small(bounds: Region) -> bool {
    bounds.size.max_element() <= if bounds.size.z == 1 { WIDEST } else { WIDEST_IN_3D }
}

/// The members of a cluster, each with the isometry that brings it across any joined sides to the others.
pub type Cluster = Vec<(usize, DAffine3)>;

/// Groups each doubtful box, which is flagged `true`, with those at most `gap` from it. No box is in two clusters.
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
        while let Some(&(member, map)) = cluster.get(done).filter(|it| is_small(boxes[it.0].0)) {
            let (bounds, is_doubtful) = boxes[member];
            let reach = bounds.mapped(map).grown(gap);
            let in_bucket = |(bucket, fold): (IVec3, DAffine3)| {
                let members = index.get(&bucket).into_iter().flatten();
                members.map(move |&(other, own_fold)| (other, fold.inverse() * own_fold))
            };
            let mut near = Vec::from_iter(buckets(reach, topology).flat_map(in_bucket));
            // In a small world, several copies of one box may be within reach.
            near.sort_by_key(|&(other, map)| {
                let middle = boxes[other].0.mapped(map).middle();
                middle.as_i64vec3().distance_squared(reach.middle().into())
            });
            for (other, map) in near {
                let is_near = boxes[other].0.mapped(map).intersection(reach).is_some();
                if is_near && (is_doubtful || boxes[other].1) && !is_taken[other] {
                    is_taken[other] = true;
                    cluster.push((other, map));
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
    let boxes = cluster.iter().map(|&(member, map)| bounds_of(member).mapped(map));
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
