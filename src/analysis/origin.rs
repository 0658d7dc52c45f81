//! Finds when an object first appeared.

use super::bisect::furthest_back;
use super::census::{Figure, Object};
use crate::pattern::Region;
use crate::platform::Progress;
use crate::timeline::Past;
use crate::world::WorldError;

/// Traces back an object that was seen at generation `seen`. Returns the generation from which it has existed, to
/// within its period, and its box at that time.
pub async fn first_appearance(
    past: Past,
    (object, seen): (&Object, u64),
    progress: &Progress,
) -> Result<(u64, Region), WorldError> {
    let Some(form) = &object.form else { return Ok((seen, object.bounds)) };
    let most = (seen - past.first_generation) / u64::from(form.period);
    let mut timeline = past.timeline_at(seen).await?;
    let topology = timeline.world().topology();
    let then = |periods: u64| {
        let generation = seen - periods * u64::from(form.period);
        (generation, object.bounds_after(-((seen - generation) as f64), topology))
    };
    // The search's growing steps take at most half as many tries as its bisection.
    let (mut tries, most_tries) = (0.0, 1.5 * (most as f64 + 2.0).log2());
    let periods = furthest_back(most, async |periods| {
        progress.set_share(tries / most_tries);
        tries += 1.0;
        let (generation, bounds) = then(periods);
        let world = timeline.go_to(generation).await?;
        let rim = world.rule().range();
        let around = world.cells().read_region(&world.gpu, bounds.grown(rim)).await?;
        Ok(form.stands_in(&Figure::from_pattern(&around), bounds, rim))
    })
    .await?;
    Ok(then(periods))
}
