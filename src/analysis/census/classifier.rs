//! Sorts all the cells of a world into objects.
//!
//! Ash is the same few islands over and over, so each distinct island is run only once. An island that does not repeat
//! by itself is tried again in ever wider clusters. What is left is a gun or a puffer, or has not settled.

use std::sync::Arc;

use glam::{DAffine3, DMat3, IVec3, UVec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::figure::Figure;
use super::islands::{self, Cluster, clusters, extent};
use super::scattered::ScatteredCells;
use super::stepper::Stepper;
use super::{Form, Object, apgcode, parts};
use crate::pattern::{Edges, Region, Topology};
use crate::platform::{Progress, Yielder};

/// For each round of clustering: the widest gap in a cluster, and whether passing ships join clusters.
const ROUNDS: [(u32, bool); 5] = [(4, false), (9, false), (20, false), (9, true), (20, true)];
/// A round's budget of generations is split evenly among its distinct figures, and each share is
/// clamped to the two limits below.
const GENERATION_BUDGET: usize = 1 << 21;
const LEAST_PERIOD_LIMIT: usize = 64;
pub const LONGEST_PERIOD: usize = 4096;
/// A figure across a joined side spans the whole board. It is stepped only if the board has at most this many cells.
const LARGEST_FRAME: u64 = 1 << 29;

pub struct Classifier<'a> {
    pub stepper: Stepper,
    pub topology: Topology,
    pub progress: &'a Progress,
    pub yielder: fn() -> Yielder,
}

/// A trimmed figure moved to the origin, and the edges around it.
type FigureKey = (Figure, Topology);

/// A recognised object (`Ok`), or cells that are not yet part of one (`Err`).
pub(super) struct Island {
    pub bounds: Region,
    pub contents: Result<Arc<Form>, Option<Box<Figure>>>,
}

impl Island {
    /// The island's cells, or `None` if it is too large for them to have been kept.
    pub fn figure(&self) -> Option<Figure> {
        match &self.contents {
            Ok(form) => Some(form.figure.clone().moved(self.bounds.min)),
            Err(figure) => figure.as_deref().cloned(),
        }
    }

    fn is_ship(&self) -> bool {
        self.contents.as_ref().is_ok_and(|form| form.is_ship())
    }

    /// Whether to try the island with its neighbours. An oscillator that throws sparks may be part of a larger object.
    fn is_doubtful(&self, gap: u32) -> bool {
        let throws_sparks = |form: &Arc<Form>| form.period > 2 && !form.is_ship();
        self.contents.as_ref().map_or(true, |form| throws_sparks(form) && gap == ROUNDS[0].0)
    }
}

/// Figures to run: the index of each distinct figure, and the index and corner of every occurrence.
#[derive(Default)]
struct FigureBatch {
    specimens: FxHashMap<FigureKey, usize>,
    places: Vec<(usize, IVec3)>,
}

/// Returns the islands of a cluster, moved across any joined sides so that they lie together.
pub(super) fn members(cluster: &Cluster, all: &[Island]) -> Vec<Island> {
    let moved = |&(member, map): &(usize, DAffine3)| {
        let Island { bounds, contents } = &all[member];
        let contents = match contents {
            Ok(form) if map.matrix3 == DMat3::IDENTITY => Ok(form.clone()),
            Ok(form) => Ok(form.turned(map.matrix3).into()),
            Err(figure) => Err(figure.as_ref().map(|it| it.transformed(map).into())),
        };
        Island { bounds: bounds.mapped(map), contents }
    };
    cluster.iter().map(moved).collect()
}

/// Joins the cells of `islands` into one figure.
pub(super) fn together<'a>(islands: impl IntoIterator<Item = &'a Island>) -> Figure {
    Figure::from_iter(&Vec::from_iter(islands.into_iter().filter_map(Island::figure)))
}

impl<'a> Classifier<'a> {
    pub fn on_plane(stepper: Stepper, progress: &'a Progress, yielder: fn() -> Yielder) -> Self {
        Self { stepper, topology: Topology::PLANE, progress, yielder }
    }

    fn margin(&self, cells: u32) -> UVec3 {
        self.stepper.margin(cells)
    }

    /// Folds onto the board an object whose corner is at `corner` in the unfolded world.
    pub(super) fn placed(&self, form: &Arc<Form>, corner: IVec3) -> Island {
        let fold = self.topology.fold(corner);
        let is_turned = fold.matrix3 != DMat3::IDENTITY;
        let own = if is_turned { Arc::new(form.turned(fold.matrix3)) } else { form.clone() };
        Island { bounds: form.figure.frame.moved(corner).mapped(fold), contents: Ok(own) }
    }

    pub async fn classify(&self, cells: ScatteredCells, budget: usize) -> Vec<Object> {
        let mut found = self.sort(cells).await;
        self.find_emitters(&mut found, budget).await;
        let unsettled = found.extract_if(.., |it| it.contents.is_err());
        let boxes: Vec<_> = unsettled.map(|island| (island.bounds, true)).collect();
        let patches = clusters(&boxes, self.margin(ROUNDS[0].0), self.topology).into_iter();
        let patches =
            patches.map(|it| Object { bounds: extent(&it, |at| boxes[at].0).0, form: None });
        let settled =
            found.into_iter().map(|it| Object { bounds: it.bounds, form: it.contents.ok() });
        settled.chain(patches).collect()
    }

    /// Splits `cells` into objects that repeat, and islands that do not.
    pub(super) async fn sort(&self, cells: ScatteredCells) -> Vec<Island> {
        let (mut batch, mut found) = (FigureBatch::default(), Vec::new());
        islands::islands(
            cells,
            (self.topology, self.margin(1)),
            (&self.progress.part(0.0, 0.5), (self.yielder)()),
            |island| match island {
                Ok(figure) => self.add(&mut batch, figure),
                Err(bounds) => found.push(Island { bounds, contents: Err(None) }),
            },
        )
        .await;
        self.simulate(batch, 0, |_, outcome| match outcome {
            Ok(objects) => found.extend(objects),
            Err(figure) => {
                found.push(Island { bounds: figure.frame, contents: Err(Some(figure.into())) })
            }
        })
        .await;
        for (round, (gap, with_ships)) in (1..).zip(ROUNDS) {
            if found.iter().any(|island| island.is_doubtful(gap)) {
                self.regroup(&mut found, round, gap, with_ships).await;
            }
        }
        found
    }

    async fn regroup(&self, all: &mut Vec<Island>, round: u32, gap: u32, with_ships: bool) {
        let mut kept: Vec<_> = all.extract_if(.., |it| it.is_ship() && !with_ships).collect();
        let boxes: Vec<_> = all.iter().map(|it| (it.bounds, it.is_doubtful(gap))).collect();
        let mut clusters = clusters(&boxes, self.margin(gap), self.topology);
        clusters.retain(|cluster| {
            let is_new = !with_ships || cluster.iter().any(|&(member, _)| all[member].is_ship());
            is_new && extent(cluster, |member| boxes[member].0).1
        });
        let mut batch = FigureBatch::default();
        for cluster in &clusters {
            self.add(&mut batch, together(&members(cluster, all)));
        }
        let mut is_replaced = vec![false; all.len()];
        self.simulate(batch, round, |index, outcome| {
            if let Ok(objects) = outcome {
                clusters[index].iter().for_each(|&(member, _)| is_replaced[member] = true);
                kept.extend(objects);
            }
        })
        .await;
        let mut is_replaced = is_replaced.into_iter();
        all.retain(|_| is_replaced.next() == Some(false));
        all.append(&mut kept);
    }

    fn add(&self, batch: &mut FigureBatch, figure: Figure) {
        let corner = figure.frame.min;
        let reach = figure.frame.grown(self.stepper.furthest_spread());
        let surroundings = match self.topology.edges() {
            Edges::Torus => self.topology.cut_open_at(corner),
            _ if self.topology.has_room_for(reach, &self.stepper.rule) => Topology::PLANE,
            Edges::Wall => Topology::new(Edges::Wall, self.topology.cover(reach)),
            _ => self.topology,
        };
        let surroundings = surroundings.moved(-corner);
        let count = batch.specimens.len();
        let specimen =
            *batch.specimens.entry((figure.moved(-corner), surroundings)).or_insert(count);
        batch.places.push((specimen, corner));
    }

    /// Runs each figure alone, and gives `report` its objects, or the figure if it does not repeat.
    async fn simulate(
        &self,
        batch: FigureBatch,
        round: u32,
        mut report: impl FnMut(usize, Result<Vec<Island>, Figure>),
    ) {
        let mut specimens: Vec<(FigureKey, usize)> = batch.specimens.into_iter().collect();
        specimens.sort_unstable_by_key(|(_, index)| *index);
        let max_period =
            (GENERATION_BUDGET / specimens.len().max(1)).clamp(LEAST_PERIOD_LIMIT, LONGEST_PERIOD);
        let share_at = |round: u32| 0.5 + 0.5 * f64::from(round) / (ROUNDS.len() + 1) as f64;
        let progress = self.progress.part(share_at(round), share_at(round + 1));
        let (mut identities, mut yielder) = (Vec::new(), (self.yielder)());
        while identities.len() < specimens.len() {
            // Runs as many as there is time for, on every core. Where there are no threads, rayon uses this one.
            let timely = specimens[identities.len()..].iter().take_while(|_| !yielder.is_due());
            let identify = |(specimen, index): &(FigureKey, usize)| {
                (*index, self.identify(specimen, max_period))
            };
            let mut found: Vec<_> = match specimens.len() {
                // Waking another thread takes longer than a small figure does.
                1 => timely.map(identify).collect(),
                _ => timely.fuse().par_bridge().map(identify).collect(),
            };
            found.sort_unstable_by_key(|(index, _)| *index);
            identities.extend(found.into_iter().map(|(_, identity)| identity));
            progress.set(identities.len() as u64, specimens.len() as u64);
            yielder.tick().await;
        }
        for (index, (specimen, corner)) in batch.places.into_iter().enumerate() {
            let island = |(offset, form): &(IVec3, Arc<Form>)| self.placed(form, corner + offset);
            let objects = identities[specimen].as_ref().map(|it| it.iter().map(island).collect());
            report(index, objects.ok_or_else(|| specimens[specimen].0.0.clone().moved(corner)));
        }
    }

    /// Returns the objects in a figure with their corners, or `None` if the figure does not repeat.
    fn identify(
        &self,
        (figure, around): &FigureKey,
        max_period: usize,
    ) -> Option<Vec<(IVec3, Arc<Form>)>> {
        let is_clear = |bounds| around.has_room_for(bounds, &self.stepper.rule);
        // The figure is tried on the plane first, since only there can it be a ship.
        let free =
            is_clear(figure.frame).then(|| self.stepper.cycle(figure, Topology::PLANE, max_period));
        let (cycle, around) = match free.flatten().filter(|cycle| is_clear(cycle.envelope())) {
            Some(cycle) => (cycle, Topology::PLANE),
            None if around.edges() != Edges::Wall
                && is_clear(figure.frame.grown(self.margin(8))) =>
            {
                return None;
            }
            None if around.cover(figure.frame.grown(self.margin(1))).volume() > LARGEST_FRAME => {
                return None;
            }
            None => (
                self.stepper.cycle(&figure.mapped(|it| around.wrap(it)), *around, max_period)?,
                *around,
            ),
        };
        let form = |part: Figure| {
            let own = self.stepper.cycle(&part, around, cycle.phases.len())?;
            let code = apgcode::code(&self.stepper, &own, !around.edges().is_joined());
            let corner = part.frame.min;
            let period = own.phases.len() as u32;
            let shift = own.shift;
            let (figure, envelope) = (part.moved(-corner), own.envelope().moved(-corner));
            Some((corner, Form { code, period, shift, envelope, figure, emits: false }.into()))
        };
        parts::split(&self.stepper, &cycle, around).into_iter().map(form).collect()
    }
}
