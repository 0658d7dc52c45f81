//! Remembers what clumps of cells on the plane turned out to be, since ash is the same few over and over.

use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::classifier::Classifier;
use super::{Cycle, Figure, Stepper};
use crate::pattern::{Region, Topology};
use crate::platform::{Progress, Yielder};
use crate::rule::Rule;

/// The cache is cleared when it holds this many clumps.
const MOST_CLUMPS: usize = 1 << 15;
/// With a longer period, only the first phase has its census taken.
const MOST_PHASES: usize = 64;

/// A clump that repeats by itself. Coordinates are relative to the corner of its first phase.
pub struct PeriodicClump {
    pub shift: IVec3,
    pub envelope: Region,
    period: u32,
    /// The apgcodes of the objects in each phase, or a single list if all phases have the same.
    codes: Vec<Vec<String>>,
}

impl PeriodicClump {
    pub fn period(&self) -> u32 {
        self.period
    }

    /// The apgcodes of the clump's objects, or `None` if they depend on the phase.
    pub fn codes(&self) -> Option<&[String]> {
        (self.codes.len() == 1).then(|| &self.codes[0][..])
    }

    /// The apgcodes of the clump's objects `generations` later (or earlier, if negative).
    pub fn codes_after(&self, generations: i64) -> &[String] {
        &self.codes[generations.rem_euclid(self.codes.len() as i64) as usize]
    }
}

/// Clumps must be looked up as they are in even generations.
pub struct ClumpCache {
    pub stepper: Stepper,
    /// The keys are moved to the origin. A clump that did not repeat has the number of generations that it was run.
    known: FxHashMap<Figure, Result<Arc<PeriodicClump>, usize>>,
}

impl ClumpCache {
    pub fn new(rule: Rule) -> Self {
        let is_background_alive = rule.background(0) == Some(true);
        Self { stepper: Stepper::new(rule, is_background_alive), known: FxHashMap::default() }
    }

    /// Describes a trimmed clump, or returns `None` if it does not repeat within `max_period` generations.
    pub fn look_up(&mut self, clump: &mut Figure, max_period: usize) -> Option<Arc<PeriodicClump>> {
        let corner = std::mem::take(&mut clump.frame.min);
        let periodic = match self.known.get(clump) {
            Some(Ok(periodic)) => Some(periodic.clone()),
            Some(&Err(given)) if given >= max_period => None,
            _ => {
                let cycle = self.stepper.cycle(clump, Topology::PLANE, max_period);
                let periodic = cycle.map(|cycle| Arc::new(self.describe(&cycle)));
                if self.known.len() >= MOST_CLUMPS {
                    self.known.clear();
                }
                self.known.insert(clump.clone(), periodic.clone().ok_or(max_period));
                periodic
            }
        };
        clump.frame.min = corner;
        // The answer must not depend on earlier look-ups with a higher limit.
        periodic.filter(|it| it.period as usize <= max_period)
    }

    fn describe(&self, cycle: &Cycle) -> PeriodicClump {
        let census = |(age, phase): (usize, &Figure)| {
            let progress = Progress::default();
            let classifier =
                Classifier::on_plane(self.stepper.later(age), &progress, Yielder::never);
            let classifying = pin!(classifier.classify(phase.clone().into(), 0));
            let Poll::Ready(objects) = classifying.poll(&mut Context::from_waker(Waker::noop()))
            else {
                unreachable!("it never yields")
            };
            let mut codes = Vec::from_iter(objects.iter().map(|it| it.code().to_owned()));
            codes.sort_unstable();
            codes
        };
        let phases =
            if cycle.phases.len() <= MOST_PHASES { &cycle.phases[..] } else { &cycle.phases[..1] };
        let mut codes = Vec::from_iter(phases.iter().enumerate().map(census));
        if codes.iter().all(|it| *it == codes[0]) {
            codes.truncate(1);
        }
        let period = cycle.phases.len() as u32;
        PeriodicClump { shift: cycle.shift, envelope: cycle.envelope(), period, codes }
    }
}
