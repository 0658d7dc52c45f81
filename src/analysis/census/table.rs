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

/// It starts afresh when it has so many.
const MOST_CLUMPS: usize = 1 << 15;
/// With a longer period, only the first phase has its census taken.
const MOST_PHASES: usize = 64;

/// A clump that comes back by itself. Places count from the corner of its first phase.
pub struct PeriodicClump {
    pub shift: IVec3,
    pub envelope: Region,
    /// Of each phase.
    pub populations: Vec<u64>,
    /// What a census finds in each phase, or just once if that is the same in all.
    codes: Vec<Vec<String>>,
}

impl PeriodicClump {
    pub fn period(&self) -> u32 {
        self.populations.len() as u32
    }

    /// Of its objects, if it does not matter when they are counted.
    pub fn codes(&self) -> Option<&[String]> {
        (self.codes.len() == 1).then(|| &self.codes[0][..])
    }

    /// Of its objects so many generations later, or earlier.
    pub fn codes_after(&self, generations: i64) -> &[String] {
        &self.codes[generations.rem_euclid(self.codes.len() as i64) as usize]
    }
}

/// It is for clumps as they are in even generations.
pub struct Table {
    pub stepper: Stepper,
    /// Each at the origin. One that has not come back has the generations that it was given.
    known: FxHashMap<Figure, Result<Arc<PeriodicClump>, usize>>,
}

impl Table {
    pub fn new(rule: Rule) -> Self {
        let is_background_alive = rule.background(0) == Some(true);
        Self { stepper: Stepper::new(rule, is_background_alive), known: FxHashMap::default() }
    }

    /// What a trimmed clump is, if it comes back within so many generations.
    pub fn look_up(&mut self, clump: &mut Figure, patience: usize) -> Option<Arc<PeriodicClump>> {
        let corner = std::mem::take(&mut clump.frame.min);
        let repeater = match self.known.get(clump) {
            Some(Ok(repeater)) => Some(repeater.clone()),
            Some(&Err(given)) if given >= patience => None,
            _ => {
                let cycle = self.stepper.cycle(clump, Topology::PLANE, patience);
                let repeater = cycle.map(|cycle| Arc::new(self.describe(&cycle)));
                if self.known.len() >= MOST_CLUMPS {
                    self.known.clear();
                }
                self.known.insert(clump.clone(), repeater.clone().ok_or(patience));
                repeater
            }
        };
        clump.frame.min = corner;
        // What is found must not depend on what has been asked before.
        repeater.filter(|it| it.populations.len() <= patience)
    }

    fn describe(&self, cycle: &Cycle) -> PeriodicClump {
        let census = |(age, phase): (usize, &Figure)| {
            let progress = Progress::default();
            let classifier =
                Classifier::on_plane(self.stepper.later(age), &progress, Yielder::never);
            let classifying = pin!(classifier.classify(phase.clone(), 0));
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
        let populations = cycle.phases.iter().map(Figure::population).collect();
        PeriodicClump { shift: cycle.shift, envelope: cycle.envelope(), populations, codes }
    }
}
