//! Finds when a world dies out, stands still or repeats.
//!
//! A [`Watch`] takes fingerprints as the world runs, and two that agree are a [`Suspicion`]. An
//! inquest then goes back through the past for the smallest period and the first generation, and
//! confirms them on the cells.

mod inquest;
mod ships;
mod watch;

use std::fmt;

use indicatif::HumanCount;

pub use watch::Watch;

use super::scout::Scout;
use super::{Halt, Monitor};
use crate::timeline::{Chapter, Past, Timeline};
use crate::world::{World, WorldError};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    Extinct,
    Still,
    Cycle,
    /// Ash, and ships that will never meet anything.
    Ships,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Settled {
    pub kind: Fate,
    /// The first of the cycle. With ships, the first from which the population repeats.
    pub generation: u64,
    /// With ships, that of the ash.
    pub period: u64,
}

impl fmt::Display for Settled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (generation, period) = (HumanCount(self.generation), HumanCount(self.period));
        match self.kind {
            Fate::Extinct => write!(f, "died out at generation {generation}"),
            Fate::Still => write!(f, "stands still from generation {generation}"),
            Fate::Cycle => write!(f, "repeats from generation {generation}, with period {period}"),
            Fate::Ships => write!(f, "settles at generation {generation}, as its ships fly off"),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Suspicion {
    pub chapter: Chapter,
    generation: u64,
    /// A later generation with the same fingerprint. With none, only the population seems to repeat.
    again: Option<u64>,
}

impl Suspicion {
    /// How the world has settled, if it has.
    pub fn look_into(self, past: Past, monitor: &Monitor) -> Result<Option<Settled>, Halt> {
        let mut scout = Scout::at(past, self.generation, monitor)?;
        let earliest = self.chapter.first_generation;
        match self.again {
            Some(again) => inquest::cycle(&mut scout, earliest, self.generation..again),
            None => ships::escape(&mut scout, earliest),
        }
    }
}

/// Where a run until settling has ended.
pub struct Ending {
    pub world: World,
    pub settled: Option<Settled>,
    /// Why it did not go on, if it was cancelled or the world outgrew its memory.
    pub stop: Option<Halt>,
}

/// Runs to the generation at which the world settles, or else to `cap`. Whatever repeats by the
/// cap is found. `show` hears of each generation that is reached.
pub fn run_until_settled(
    mut timeline: Timeline,
    cap: u64,
    monitor: &Monitor,
    mut show: impl FnMut(u64),
) -> Result<Ending, Halt> {
    let (gpu, mut watch) = (timeline.world().gpu.clone(), Watch::default());
    let goal = watch.look_closely_from(&timeline, cap);
    let (settled, stop) = loop {
        let outcome = gpu.try_finish(|work| {
            monitor.check()?;
            show(timeline.now().generation.min(cap));
            watch.collect();
            Ok(watch.is_suspicious() || watch.advance(work, &mut timeline, goal)?)
        });
        let stop = match outcome {
            Err(Halt::Cancelled) => break (None, Some(Halt::Cancelled)),
            Err(stop @ Halt::World(WorldError::Outgrown { .. })) => Some(stop),
            other => other.map(|()| None)?,
        };
        watch.collect();
        let is_over = stop.is_some() || timeline.now().generation == goal && !watch.is_waiting();
        let suspicion = watch.take_suspicion().or(watch.last_resort().filter(|_| is_over));
        let verdict = suspicion.map(|it| it.look_into(timeline.past(), monitor));
        let settled = match verdict.transpose() {
            Err(Halt::Cancelled) => break (None, Some(Halt::Cancelled)),
            Err(Halt::World(WorldError::Outgrown { .. })) => None,
            other => other?.flatten(),
        };
        if settled.is_some() || is_over {
            break (settled.filter(|settled| settled.generation <= cap), stop);
        }
    };
    let reached = timeline.now().generation;
    let last = settled.map_or(cap.min(reached), |settled| settled.generation);
    let stop =
        stop.filter(|stop| matches!(stop, Halt::Cancelled) || settled.is_none() && reached < cap);
    if last == reached {
        return Ok(Ending { world: timeline.into_world(), settled, stop });
    }
    let past = timeline.past();
    drop(timeline);
    let mut replay = past.revisit(last)?;
    match replay.reach(last, |_| monitor.check()) {
        Ok(()) => Ok(Ending { world: replay.into_world(), settled, stop }),
        Err(Halt::Cancelled) => {
            Ok(Ending { world: replay.into_world(), settled: None, stop: Some(Halt::Cancelled) })
        }
        Err(failure) => Err(failure),
    }
}
