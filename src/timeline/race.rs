//! Decides from measured times whether HashLife or the GPU takes a world further.
//!
//! HashLife has an account, in seconds. The account earns a small share of the GPU's time, pays for each run of HashLife,
//! and gets back the time that the run saved the GPU. So a soup loses only that share, and a regular pattern soon pays its way.

use web_time::Instant;

use crate::gpu::{AdapterClass, Capacity};
use crate::hashlife::Allowance;
use crate::platform;
use crate::world::World;

/// The most seconds that the account can hold. A repetitive macrocell file starts with this much.
const MOST_CREDIT: f64 = 2.0;
/// The most seconds of the GPU's future work whose share can be spent in advance.
const LONGEST_ADVANCE: f64 = 50.0;
/// The least time that a jump takes to reach the GPU.
const LANDING_SECONDS: f64 = 2e-3;
/// The rate at which a pool's cells are read back and made into a quadtree.
const CELLS_READ_A_SECOND: f64 = 2e9;
/// The GPU's rate is measured over this many seconds. A longer gap than `LONGEST_GAP` is a pause.
const SAMPLE_SECONDS: f64 = 0.05;
const LONGEST_GAP: f64 = 2.0;

#[derive(Clone)]
pub struct Race {
    /// Whether HashLife won its last run, so that the GPU waits for the next.
    pub is_hashlife_ahead: bool,
    credit: f64,
    /// The share of the GPU's time that the account earns. As much again is advanced on the work ahead.
    share: f64,
    /// The length of the last run, if it was lost. The next one waits until it can be twice as long.
    last_loss: f64,
    /// The GPU's last two times, as multiples of the least that its class takes. The better one counts, since compiling
    /// may have slowed the other.
    slowness: [f64; 2],
    /// The seconds that the steps measured so far would take at least, and those that they took.
    sample: [f64; 2],
    /// When the GPU last set out, and from which generation to which.
    outset: Option<(Instant, [u64; 2])>,
}

impl Race {
    pub fn new(capacity: &Capacity, is_repetitive: bool) -> Self {
        let shares_cores =
            capacity.class == AdapterClass::Software || platform::HOST.has_remote_gpu;
        Self {
            is_hashlife_ahead: false,
            credit: if is_repetitive { MOST_CREDIT } else { 0.0 },
            // Where it has a core to itself, a trial does not slow the GPU.
            share: if shares_cores { 0.02 } else { 0.1 },
            last_loss: 0.0,
            slowness: [1.0; 2],
            sample: [0.0; 2],
            outset: None,
        }
    }

    /// A race that HashLife wins, however short the run.
    #[cfg(test)]
    pub fn rigged(capacity: &Capacity) -> Self {
        Self { is_hashlife_ahead: true, slowness: [1e6; 2], ..Self::new(capacity, true) }
    }

    /// Measures the GPU, if it has been busy since the last call. It now steps to `goal`, if there is one.
    pub fn time_gpu(&mut self, world: &World, goal: Option<u64>) {
        let (now, generation) = (Instant::now(), world.generation());
        let outset =
            std::mem::replace(&mut self.outset, goal.map(|goal| (now, [generation, goal])));
        let Some((then, [from, to])) = outset else { return };
        let seconds = (now - then).as_secs_f64();
        if (from..to).contains(&generation) && seconds < LONGEST_GAP {
            self.credit = (self.credit + self.share * seconds).min(MOST_CREDIT);
            self.sample[0] += (generation - from) as f64 * least_seconds(world);
            self.sample[1] += seconds;
        }
        if self.sample[1] > SAMPLE_SECONDS && self.sample[0] > 0.0 && !self.is_hashlife_ahead {
            let [least, seconds] = std::mem::take(&mut self.sample);
            self.slowness = [self.slowness[1], seconds / least];
        }
    }

    /// Returns the time that HashLife may take for some generations, if it should try. `must_read` is whether the cells
    /// have to be read back first. Its first jump is of `stride` generations, from `head_start` ahead of the world.
    pub fn allowance(
        &mut self,
        world: &World,
        generations: u64,
        must_read: bool,
        [stride, head_start]: [u64; 2],
    ) -> Option<Allowance> {
        let workload = world.cells().workload() as f64;
        let seconds_per_generation = least_seconds(world) * self.slowness[0].min(self.slowness[1]);
        let gpu_seconds = |generations: u64| seconds_per_generation * generations as f64;
        let entry = LANDING_SECONDS + if must_read { workload / CELLS_READ_A_SECOND } else { 0.0 };
        let could_win = gpu_seconds(generations) > entry.max(self.last_loss);
        self.is_hashlife_ahead = self.is_hashlife_ahead && could_win
            || gpu_seconds(head_start) > entry.max(self.last_loss);
        let mut seconds = self.credit + self.share * gpu_seconds(generations).min(LONGEST_ADVANCE);
        if self.is_hashlife_ahead {
            seconds = seconds.max(0.0) + gpu_seconds(stride.min(generations));
        }
        let can_afford = self.is_hashlife_ahead || seconds >= 2.0 * entry.max(self.last_loss);
        (could_win && can_afford).then_some(Allowance { seconds, seconds_per_generation })
    }

    /// Settles the account for a run that took `seconds`, and saved the GPU `saved`.
    pub fn settle(&mut self, seconds: f64, saved: f64) {
        self.is_hashlife_ahead = saved > seconds + LANDING_SECONDS;
        self.credit = (self.credit + saved - seconds).min(MOST_CREDIT);
        self.last_loss = if self.is_hashlife_ahead { 0.0 } else { seconds };
    }
}

fn least_seconds(world: &World) -> f64 {
    world.gpu.capacity.class.least_seconds_for(world.cells().workload() as f64)
}
