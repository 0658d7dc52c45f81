//! The signals in a machine: the cells that differ from one period of its clockwork before.
//!
//! A second timeline follows the first, that many generations behind.

use super::past::LogEntry;
use super::{Moment, Timeline};
use crate::gpu::Work;
use crate::words::message;
use crate::world::{Cells, Difference, Measurements, World, WorldError};

/// The longest period that is looked for: in most worlds, and in those with more cells than `LARGE_WORLD`.
const LONGEST_PERIODS: [u64; 2] = [240, 60];
const LARGE_WORLD: u64 = 1 << 26;
/// A shorter period is preferred to the best one, if at most this many times as many cells differ after it.
const TOLERANCE: f64 = 1.25;

pub struct Signals {
    pub period: u64,
    /// Whether the period was found from the cells, and not given.
    pub is_found: bool,
    follower: Timeline,
    difference: Difference,
    /// The state of the first world for which `difference` has been computed, or is being computed.
    compared: Option<Moment>,
}

impl Timeline {
    /// Starts comparing the world with itself one period before. Without a `period`, it finds one from the present cells.
    pub async fn track_signals(&mut self, period: Option<u64>) -> Result<(), WorldError> {
        self.signals = None;
        self.world.check_room(message!("feature-colouring"), 3)?;
        let found =
            if let Some(period) = period { period } else { find_period(&self.world).await? };
        self.follow_signals(found, period.is_none(), self.world.generation()).await
    }

    /// Starts the follower for a world that is about to be at `generation`.
    pub(super) async fn follow_signals(
        &mut self,
        period: u64,
        is_found: bool,
        generation: u64,
    ) -> Result<(), WorldError> {
        let (world, applied) =
            self.past.restore(self.past.log.len(), generation.saturating_sub(period)).await?;
        let mut follower = Self::resuming(self.past.clone(), world, applied);
        follower.drop_checkpoints();
        self.signals = Some(
            Signals {
                period,
                is_found,
                follower,
                difference: Difference::default(),
                compared: None,
            }
            .into(),
        );
        Ok(())
    }

    pub fn stop_tracking_signals(&mut self) {
        self.signals = None;
    }

    pub fn signals(&self) -> Option<&Signals> {
        self.signals.as_deref()
    }

    /// Continues finding the present signals, and returns whether that is done.
    pub(super) fn find_signals(&mut self, work: &mut Work) -> Result<bool, WorldError> {
        let (now, log) = (self.now(), &self.past.log);
        let conversion = log[..self.applied].iter().rfind(|it| LogEntry::is_conversion(it));
        let earliest = conversion.map_or(self.past.first_generation, |it| it.generation);
        // The follower takes over each change that it has yet to reach. It is dropped if its own past has changed.
        self.signals.take_if(|it| {
            let Moment { generation, applied, .. } = it.follower.now();
            let is_on_course =
                applied <= log.len() && self.past.chapter_after(applied) == it.follower.chapter();
            !is_on_course
                || log.get(applied).is_some_and(|next| next.generation < generation)
                || generation > earliest.max(now.generation.saturating_sub(it.period))
        });
        let Some(signals) = &mut self.signals else { return Ok(true) };
        if signals.follower.last_chapter() != self.past.chapter_after(log.len()) {
            signals.follower.past.log.clone_from(log);
        }
        let Some(then) = now.generation.checked_sub(signals.period).filter(|&it| it >= earliest)
        else {
            signals.compared = None;
            return Ok(true);
        };
        if signals.compared == Some(now) && signals.difference.cells().is_some() {
            return Ok(true);
        }
        if !signals.follower.advance(work, then)? {
            return Ok(false);
        }
        if signals.compared.replace(now) != Some(now) {
            signals.difference.abandon();
        }
        Ok(signals
            .difference
            .compare(work, [self.world.cells(), signals.follower.world.cells()])?
            .is_some())
    }
}

impl Signals {
    /// Cells that are alive where the world differs from a period ago. `None` until a whole period has passed. Ready once
    /// [`Timeline::prepare`] has finished.
    pub fn difference(&self) -> Option<&Cells> {
        self.compared.and(self.difference.cells())
    }
}

/// Runs a copy of the world, and returns the shortest period after which about the fewest cells differ.
async fn find_period(world: &World) -> Result<u64, WorldError> {
    let (gpu, longest) =
        (&world.gpu, LONGEST_PERIODS[usize::from(world.cells().workload() > LARGE_WORLD)]);
    let mut later =
        World::restore(gpu, world.cells(), world.kernel().clone(), world.generation()).await?;
    let (mut difference, mut measurements) = (Difference::default(), Measurements::new(gpu));
    let (mut period, mut is_compared) = (1, false);
    gpu.try_run_until_done(|work| {
        while period <= longest && later.advance(work, world.generation().saturating_add(period))? {
            is_compared =
                is_compared || difference.compare(work, [world.cells(), later.cells()])?.is_some();
            if !(is_compared
                && difference.cells().is_some_and(|it| measurements.measure(work, it, period)))
            {
                break;
            }
            (period, is_compared) = (period + 1, false);
        }
        Ok::<_, WorldError>((period > longest).then(|| measurements.send(work)).is_some())
    })
    .await?;
    measurements.wait().await?;
    let counts =
        Vec::from_iter(measurements.arrivals().map(|(period, it)| (period, it.population as f64)));
    let fewest = counts.iter().map(|it| it.1).fold(f64::INFINITY, f64::min);
    Ok(counts.iter().find(|it| it.1 <= TOLERANCE * fewest).map_or(1, |it| it.0))
}
