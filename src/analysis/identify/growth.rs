//! Recognises a gun or a puffer of any size, on the GPU.
//!
//! Its population gains as much in each period as in the last, which gives that period or a near multiple or part
//! of it. Then the *engine*, the cells that would not repeat by themselves, is looked for again after each such
//! time. It has to be there with all that was round it.

use glam::{IVec3, UVec3};

use super::read;
use crate::analysis::census::{Classifier, Figure, Form, Stepper, code_of_growth};
use crate::pattern::Region;
use crate::platform::{Progress, Yielder};
use crate::timeline::{Past, Timeline};
use crate::world::{Measurements, World, WorldError};

/// The gain has to be steady for two periods and at least so many generations more.
const LEAST_PROOF: usize = 128;
/// An engine's period may be up to so many of its population's, as when it comes back mirrored or turned.
const MOST_MULTIPLE: u64 = 4;
/// A rake of ships and gliders has an engine only while some collide. So many phases are tried.
const PHASES: u64 = 8;
/// The least distance round an engine within which all has to come back.
const LEAST_REACH: u32 = 40;

/// A second run of a pattern, in which every generation is counted.
pub struct Growth {
    past: Past,
    first: u64,
    /// It is made when it is first needed.
    world: Option<World>,
    populations: Vec<u64>,
}

impl Growth {
    /// From the present of that timeline.
    pub fn after(timeline: &Timeline) -> Self {
        Self {
            past: timeline.past(),
            first: timeline.now().generation,
            world: None,
            populations: Vec::new(),
        }
    }

    /// Runs to that generation, and returns the period of its growth, if that has become steady. There is
    /// none either if it does not fit in memory.
    pub async fn period_by(&mut self, generation: u64) -> Result<Option<u64>, WorldError> {
        unless_too_large(
            self.count_to(generation).await.map(drop).map(|()| steady_period(&self.populations)),
        )
    }

    /// The emitter that it is, if its population has that period and it began with that size.
    pub async fn emitter(
        &mut self,
        growth: u64,
        size: UVec3,
    ) -> Result<Option<(Stepper, Form)>, WorldError> {
        unless_too_large(self.find_emitter(growth, size).await)
    }

    async fn count_to(&mut self, last: u64) -> Result<&World, WorldError> {
        if self.world.is_none() {
            let mut timeline = self.past.clone().revisit(self.first).await?;
            timeline.reach(self.first).await?;
            self.world = Some(timeline.into_world());
        }
        let Self { world: Some(world), populations, .. } = self else {
            unreachable!("it has been made")
        };
        let (gpu, mut next) = (world.gpu.clone(), self.first + populations.len() as u64);
        let mut measurements = Measurements::new(&gpu);
        let counted = gpu.try_finish(|work| {
            populations.extend(measurements.arrivals().map(|((), it)| it.population));
            while next <= last {
                if !world.advance(work, next)? || !measurements.measure(work, world.cells(), ()) {
                    return Ok(false);
                }
                next += 1;
            }
            measurements.send(work);
            Ok::<_, WorldError>(true)
        });
        counted.await?;
        measurements.wait().await?;
        populations.extend(measurements.arrivals().map(|((), it)| it.population));
        Ok(world)
    }

    async fn find_emitter(
        &mut self,
        growth: u64,
        size: UVec3,
    ) -> Result<Option<(Stepper, Form)>, WorldError> {
        let latest = &self.populations[self.populations.len() - 2 * growth as usize - 1..];
        let (code, progress) = (code_of_growth(latest, growth as usize), Progress::default());
        let mut now = self.first + self.populations.len() as u64 - 1;
        for _ in 0..PHASES {
            let Some((cells, stepper)) = read(self.count_to(now).await?).await? else { break };
            let classifier = Classifier::on_plane(stepper, &progress, Yielder::default);
            let (engine, stepper) = (classifier.engine_of(cells.clone()).await, classifier.stepper);
            if engine.words.is_empty() {
                now += growth / PHASES + 1;
                continue;
            }
            let reach = stepper.margin(LEAST_REACH.max(size.max_element() / 2));
            let near = cells.reframed(engine.frame.grown(reach));
            let is_related =
                |&period: &u64| (1..=MOST_MULTIPLE).any(|it| (it * growth).is_multiple_of(period));
            let periods = (1..=MOST_MULTIPLE * growth).filter(is_related);
            for period in periods.filter(|it| it.is_multiple_of(2) || !stepper.rule.strobes()) {
                let world = self.count_to(now + period).await?;
                let window = near.frame.grown(stepper.margin(period as u32));
                let later =
                    Figure::from_pattern(&world.cells().read_region(&world.gpu, window).await?);
                if let Some(shift) = shift_to(&engine, &near, &later, period) {
                    let figure = near.trimmed();
                    let figure = figure.clone().moved(-figure.frame.min);
                    let envelope = figure.frame.union(figure.frame.moved(shift));
                    let form =
                        Form { code, period: period as u32, shift, envelope, figure, emits: true };
                    return Ok(Some((stepper, form)));
                }
            }
            break;
        }
        Ok(None)
    }
}

fn unless_too_large<T>(outcome: Result<Option<T>, WorldError>) -> Result<Option<T>, WorldError> {
    match outcome {
        Err(WorldError::NoRoom { .. } | WorldError::Outgrown { .. }) => Ok(None),
        other => other,
    }
}

/// The least period over which the population has lately gained the same. That has to hold for a quarter of the
/// whole run too, which a passing stream of gliders would not.
fn steady_period(populations: &[u64]) -> Option<u64> {
    let is_steady = |&period: &usize| {
        let length = (2 * period + LEAST_PROOF.max(period / 4)).max(populations.len() / 4);
        let latest = populations.len().checked_sub(length).map(|first| &populations[first..]);
        let gains_alike =
            |it: &[u64]| it[0] < it[period] && it[0] + it[2 * period] == 2 * it[period];
        latest.is_some_and(|it| it.windows(2 * period + 1).all(gains_alike))
    };
    (1..populations.len() / 2).find(is_steady).map(|it| it as u64)
}

/// How far an engine and all that is `near` it have moved in so many generations, if the `later` cells have them.
fn shift_to(engine: &Figure, near: &Figure, later: &Figure, generations: u64) -> Option<IVec3> {
    let (anchor, _) = engine.cells().next()?;
    let reach = Region::cell(anchor).grown(UVec3::splat(generations as u32));
    let places = later.cells().filter(|it| reach.contains(Region::cell(it.0)));
    let is_it = |&shift: &IVec3| {
        engine.cells().all(|(cell, state)| later.state(cell + shift) == state)
            && later.reframed(near.frame.moved(shift)).is_like(near)
    };
    places
        .map(|(cell, _)| cell - anchor)
        .filter(is_it)
        .min_by_key(|it| it.as_i64vec3().length_squared())
}
