//! When an object came to be.

use glam::UVec3;

use super::census::Object;
use super::scout::{Scout, furthest_back};
use super::{Halt, Monitor};
use crate::pattern::{Edges, Region};
use crate::timeline::Past;

/// The first generation, to within its period, from which an object that was seen at `seen` has been
/// there; and where it was then.
pub fn first_appearance(
    past: Past,
    (object, seen): (&Object, u64),
    monitor: &Monitor,
) -> Result<(u64, Region), Halt> {
    let Some(form) = &object.form else { return Ok((seen, object.bounds)) };
    let most = (seen - past.first_generation) / u64::from(form.period);
    let mut scout = Scout::at(past, seen, monitor)?;
    let torus = (scout.world().edges() == Edges::Torus).then(|| scout.world().board());
    let then = |periods: u64| {
        let generation = seen - periods * u64::from(form.period);
        (generation, object.bounds_after(-((seen - generation) as f64), torus))
    };
    // Leaping takes at most half as many tries as halving.
    let (mut tries, most_tries) = (0.0, 1.5 * (most as f32 + 2.0).log2());
    let periods = furthest_back(most, |periods| {
        monitor.report(tries / most_tries)?;
        tries += 1.0;
        let (generation, bounds) = then(periods);
        let world = scout.visit(generation)?;
        let around = world.cells().read_region(&world.gpu, bounds.grown(UVec3::new(1, 1, 0)))?;
        Ok(form.stands_in(&around, bounds))
    })?;
    Ok(then(periods))
}
