//! Goes to and fro in a world's past, and looks.

use std::ops::Range;

use super::{Halt, Monitor};
use crate::gpu::Gpu;
use crate::timeline::{Past, Timeline};
use crate::world::{Cells, Difference, Measurement, Survey, Sweep, World};

/// Measurements are read back this many at a time.
const BATCH: u64 = 4096;

pub struct Scout<'a> {
    pub gpu: Gpu,
    pub monitor: &'a Monitor,
    timeline: Timeline,
}

impl<'a> Scout<'a> {
    pub fn at(past: Past, generation: u64, monitor: &'a Monitor) -> Result<Self, Halt> {
        let (gpu, timeline) = (past.gpu.clone(), past.revisit(generation)?);
        let mut scout = Self { gpu, monitor, timeline };
        scout.visit(generation)?;
        Ok(scout)
    }

    pub fn world(&self) -> &World {
        self.timeline.world()
    }

    pub fn visit(&mut self, generation: u64) -> Result<&World, Halt> {
        self.timeline.seek(generation)?;
        self.timeline.reach(generation, |_| self.monitor.check())?;
        Ok(self.world())
    }

    pub fn measure(&mut self, generation: u64) -> Result<Measurement, Halt> {
        Ok(self.measure_each(generation..generation + 1)?[0])
    }

    pub fn measure_each(&mut self, generations: Range<u64>) -> Result<Vec<Measurement>, Halt> {
        let mut measurements = Vec::new();
        self.timeline.seek(generations.start)?;
        for first in generations.clone().step_by(BATCH as usize) {
            let count = (generations.end - first).min(BATCH);
            let (mut survey, mut next) = (Survey::new(&self.gpu, count as u32), first);
            self.gpu.try_finish(|work| {
                self.monitor.check()?;
                while !survey.is_complete()
                    && self.timeline.advance(work, next)?
                    && survey.measure(work, self.timeline.world().cells())
                {
                    next += 1;
                }
                Ok::<_, Halt>(survey.is_complete())
            })?;
            measurements.extend(survey.results()?);
        }
        Ok(measurements)
    }

    /// Hands `look` cells that are alive where two generations differ.
    pub fn compare<T>(
        &mut self,
        [earlier, later]: [u64; 2],
        look: impl FnOnce(&Gpu, &Cells) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        let gpu = self.gpu.clone();
        let cells = self.visit(earlier)?.cells();
        let (copy, mut sweep) = (cells.blank_twin(&gpu)?, Sweep::default());
        gpu.finish(|work| copy.copy_from(work, cells, &mut sweep))?;
        let (pair, mut difference) = ([&copy, self.visit(later)?.cells()], Difference::default());
        gpu.try_finish(|work| difference.compare(work, pair).map(|found| found.is_some()))?;
        look(&gpu, difference.cells().expect("the comparison is finished"))
    }
}

/// The most steps back, up to `most`, for which something holds. It holds at 0, and is taken to
/// hold all the way from wherever it does.
pub fn furthest_back(
    most: u64,
    mut holds: impl FnMut(u64) -> Result<bool, Halt>,
) -> Result<u64, Halt> {
    // It leaps ever further until one fails, and then halves the gap.
    let (mut good, mut bad) = (0, most + 1);
    while good + 1 < bad {
        let tried =
            if bad > most { good.saturating_mul(4).max(32).min(most) } else { good.midpoint(bad) };
        *if holds(tried)? { &mut good } else { &mut bad } = tried;
    }
    Ok(good)
}
