//! Finds a small patch of a past generation that makes a given object by itself.

use glam::UVec3;

use super::census::{Figure, Form, Object, Stepper, WorldFacts, pieces};
use crate::pattern::{Pattern, Region, Topology};
use crate::platform::{Progress, Yielder};
use crate::timeline::Past;
use crate::world::WorldError;

/// How many generations before the object a patch is sought, and how far round it. The first that works is taken.
const LEADS: [u64; 7] = [48, 32, 20, 12, 8, 4, 2];
const REACHES: [u32; 2] = [16, 6];
/// Whatever else a patch makes must calm down within this many generations, and leave the object alone.
const LONGEST_AFTERMATH: usize = 1500;
/// A patch is calm once its population has repeated for this many generations.
const CALM: usize = 120;
/// The [work](Stepper::work) allowed for testing one patch.
const BUDGET: usize = 1 << 21;

/// A patch of a world's cells, in their original position, that makes an object.
#[derive(Debug, PartialEq)]
pub struct Predecessor {
    pub cells: Pattern,
    pub generation: u64,
    /// The number of generations that the cells take to make the object.
    pub lead: u64,
}

/// What a patch has to make: `form` at `bounds`, after `lead` generations.
struct Goal<'a> {
    stepper: Stepper,
    form: &'a Form,
    bounds: Region,
    lead: usize,
}

/// Looks for a predecessor of an object that first appeared at generation `formed`.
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
    let mut timeline = past.timeline_at(formed).await?;
    for (tried, &lead) in (0..).zip(&leads) {
        progress.set(tried, leads.len() as u64);
        let generation = formed - lead;
        let world = timeline.go_to(generation).await?;
        for reach in REACHES {
            let is_3d = world.rule().is_3d();
            let reach = if is_3d { UVec3::splat(reach / 2) } else { UVec3::new(reach, reach, 0) };
            let window = object.bounds.grown(reach);
            let cells = world.cells().read_region(&world.gpu, window).await?;
            let (cells, stepper) = WorldFacts::of(world).within(window).differing(&cells);
            let goal = Goal { stepper, form, bounds: object.bounds, lead: lead as usize };
            if let Some(patch) = goal.smallest_patch(&Figure::from_pattern(&cells)).await {
                return Ok(Some(Predecessor { cells: patch.pattern(), generation, lead }));
            }
        }
    }
    Ok(None)
}

impl Goal<'_> {
    /// Adds pieces of `cells`, the nearest first, until the goal is met. Then drops every piece that is not needed.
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
                // A gun never calms down, so it only has to last. Lasting is not enough for others, as the rule may
                // explode.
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
