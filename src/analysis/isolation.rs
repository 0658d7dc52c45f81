//! Cuts a small patch out of the past that makes an object by itself.

use super::census::{Figure, Form, Object, Stepper, WorldFacts, pieces};
use super::past_reader::PastReader;
use crate::pattern::{Pattern, Region, Topology};
use crate::platform::{Progress, Yielder};
use crate::timeline::Past;
use crate::world::WorldError;

/// How long before the object a patch is sought, and how far round it. The first that works is taken.
const LEADS: [u64; 7] = [48, 32, 20, 12, 8, 4, 2];
const REACHES: [u32; 2] = [16, 6];
/// What else a patch makes has to calm down within so many generations, and leave the object alone.
const LONGEST_AFTERMATH: usize = 1500;
/// It is calm once its population has repeated for so long.
const CALM: usize = 120;
/// The work that may go into one aftermath.
const BUDGET: usize = 1 << 21;

/// Cells that were in a world, where they were.
#[derive(Debug, PartialEq)]
pub struct Predecessor {
    pub cells: Pattern,
    pub generation: u64,
    /// After so many generations by themselves, the object is there.
    pub lead: u64,
}

/// What a patch has to make: a form in those bounds, after so many generations.
struct Goal<'a> {
    stepper: Stepper,
    form: &'a Form,
    bounds: Region,
    lead: usize,
}

/// For an object that has just formed in that generation.
pub async fn isolate(
    past: Past,
    (object, formed): (&Object, u64),
    progress: &Progress,
) -> Result<Option<Predecessor>, WorldError> {
    let Some(form) = &object.form else { return Ok(None) };
    let age = formed - past.first_generation;
    let mut leads =
        Vec::from_iter(LEADS.into_iter().chain([1]).map(|lead| lead.min(age)).filter(|&it| it > 0));
    leads.dedup();
    let mut timeline = past.revisit(formed).await?;
    let mut reader = PastReader::at(&mut timeline, formed).await?;
    for (tried, &lead) in (0..).zip(&leads) {
        progress.set(tried, leads.len() as u64);
        let world = reader.visit(formed - lead).await?;
        for reach in REACHES {
            let is_3d = world.rule().is_3d();
            let reach = if is_3d {
                glam::UVec3::splat(reach / 2)
            } else {
                glam::UVec3::new(reach, reach, 0)
            };
            let window = object.bounds.grown(reach);
            let cells = world.cells().read_region(&world.gpu, window).await?;
            let (cells, stepper) = WorldFacts::of(world).within(window).figure(&cells);
            let goal = Goal { stepper, form, bounds: object.bounds, lead: lead as usize };
            if let Some(patch) = goal.smallest_patch(&cells).await {
                return Ok(Some(Predecessor {
                    cells: patch.pattern(),
                    generation: formed - lead,
                    lead,
                }));
            }
        }
    }
    Ok(None)
}

impl Goal<'_> {
    /// It takes the pieces of those cells from the nearest on until they do, and then drops all that it can.
    async fn smallest_patch(&self, cells: &Figure) -> Option<Figure> {
        let (mut all, middle) =
            (Vec::from_iter(pieces(cells, self.stepper.margin(1))), self.bounds.middle());
        all.sort_by_cached_key(|piece| {
            piece.cells().map(|(cell, _)| cell.distance_squared(middle)).min()
        });
        let (mut all, mut patch, mut yielder) = (all.into_iter(), Vec::new(), Yielder::default());
        while !self.is_met_by(&Figure::from_iter(&patch), &mut yielder).await {
            patch.push(all.next()?);
        }
        for at in (0..patch.len()).rev() {
            let piece = patch.remove(at);
            if !self.is_met_by(&Figure::from_iter(&patch), &mut yielder).await {
                patch.insert(at, piece);
            }
        }
        Some(Figure::from_iter(&patch))
    }

    async fn is_met_by(&self, patch: &Figure, yielder: &mut Yielder) -> bool {
        let (mut now, mut populations, mut work) = (patch.clone(), Vec::new(), 0);
        let (period, rim) = (self.form.period as usize, self.stepper.margin(1));
        for age in 0..self.lead + LONGEST_AFTERMATH.max(3 * period) {
            if let Some(since) = age.checked_sub(self.lead).filter(|it| it.is_multiple_of(period)) {
                let bounds = self.bounds.moved(self.form.shift * (since / period) as i32);
                if !self.form.stands_in(&now, bounds, rim) {
                    return false;
                }
                // A gun never calms down. Nor does a soup of a rule that explodes, so that is never enough.
                let beat = num_integer::lcm(period, 12);
                let mut recent =
                    populations.iter().rev().zip(populations.iter().rev().skip(beat)).take(CALM);
                let is_calm =
                    populations.len() >= CALM + beat && recent.all(|(now, then)| now == then);
                if is_calm || self.form.emits && since >= CALM {
                    return true;
                }
            }
            work += self.stepper.work(&now);
            if work > BUDGET {
                return false;
            }
            populations.push(now.population());
            now = self.stepper.step(&now, age, Topology::PLANE);
            yielder.tick().await;
        }
        false
    }
}
