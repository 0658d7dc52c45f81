//! A simulated GPU with a virtual clock, for testing the scheduler.
//!
//! The real code records and submits, but dispatches do nothing. The clock advances when the CPU would be recording or
//! waiting, and a result arrives when the simulated machine would have it ready.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use web_time::Instant;

use super::queue::{GpuTime, SubmissionSize};
use super::{AdapterClass, Capacity, Gpu, KernelConfig, lock};

/// Round figures for a kind of computer, from its makers' peak rates. None is a measurement.
#[derive(Clone, Copy, Debug)]
pub struct Machine {
    pub name: &'static str,
    class: AdapterClass,
    cost_a_second: f64,
    /// Times in microseconds: the GPU's overhead for a dispatch or a pass; the CPU's time for a dispatch and for a
    /// submission; and the latency both before work starts and before its end is seen.
    gpu_dispatch: f64,
    cpu_dispatch: f64,
    cpu_submit: f64,
    latency: f64,
}

pub const MACHINES: [Machine; 3] = [
    Machine {
        name: "a laptop",
        class: AdapterClass::Integrated,
        cost_a_second: 2e10,
        gpu_dispatch: 10.0,
        cpu_dispatch: 5.0,
        cpu_submit: 100.0,
        latency: 250.0,
    },
    Machine {
        name: "a gaming card",
        class: AdapterClass::Discrete,
        cost_a_second: 2e11,
        gpu_dispatch: 4.0,
        cpu_dispatch: 2.0,
        cpu_submit: 50.0,
        latency: 60.0,
    },
    Machine {
        name: "an H100",
        class: AdapterClass::Discrete,
        cost_a_second: 5e11,
        gpu_dispatch: 3.0,
        cpu_dispatch: 3.0,
        cpu_submit: 50.0,
        latency: 40.0,
    },
];

pub struct Simulation {
    machine: Machine,
    state: Mutex<State>,
}

struct State {
    now: Instant,
    count: u64,
    /// When the GPU started and ended each submission, the oldest first. `unseen` has those not yet seen to be done.
    spans: Vec<[Instant; 2]>,
    unseen: VecDeque<(GpuTime, [Instant; 2])>,
}

fn microseconds(count: f64) -> Duration {
    Duration::from_secs_f64(count * 1e-6)
}

impl Machine {
    /// Opens a separate device, so that no other test advances its clock.
    pub fn gpu(self) -> (Gpu, Arc<Simulation>) {
        let state =
            State { now: Instant::now(), count: 0, spans: Vec::new(), unseen: VecDeque::new() };
        let simulation = Arc::new(Simulation { machine: self, state: state.into() });
        let gpu = crate::testing::own_gpu();
        let capacity = Capacity { class: self.class, ..gpu.capacity };
        let mut gpu = gpu.with_kernel_config(KernelConfig::usual(&capacity));
        gpu.capacity = capacity;
        gpu.simulation = Some(simulation.clone());
        (gpu, simulation)
    }
}

impl Simulation {
    pub fn now(&self) -> Instant {
        lock(&self.state).now
    }

    /// Returns the number of calls so far, for making up results that always differ.
    pub fn count(&self) -> u64 {
        let mut state = lock(&self.state);
        state.count += 1;
        state.count
    }

    pub fn sleep_until(&self, then: Instant) {
        let mut state = lock(&self.state);
        state.now = state.now.max(then);
    }

    /// When the GPU will have finished all that it has been given.
    pub fn idle_from(&self) -> Instant {
        let state = lock(&self.state);
        state.spans.last().map_or(state.now, |span| span[1])
    }

    /// Returns the fraction of the time between two instants in which the GPU was working.
    pub fn busy_share(&self, [from, to]: [Instant; 2]) -> f64 {
        let state = lock(&self.state);
        let overlaps = state.spans.iter().map(|it| it[1].min(to) - it[0].max(from));
        overlaps.sum::<Duration>().div_duration_f64(to - from)
    }

    pub(super) fn submit(
        &self,
        size: SubmissionSize,
        kernel_config: KernelConfig,
        gpu_time: &GpuTime,
    ) {
        let (machine, dispatches) = (self.machine, f64::from(size.dispatches));
        let idle_from = self.idle_from();
        let mut state = lock(&self.state);
        state.now += microseconds(machine.cpu_submit + machine.cpu_dispatch * dispatches);
        let start = idle_from.max(state.now + microseconds(machine.latency));
        let cost = size.cost - u64::from(size.dispatches) * kernel_config.dispatch_cost();
        let overhead = machine.gpu_dispatch * (dispatches + f64::from(size.passes));
        let span =
            [start, start + microseconds(overhead + 1e6 * cost as f64 / machine.cost_a_second)];
        state.spans.push(span);
        state.unseen.push_back((gpu_time.clone(), span));
    }

    /// Returns when the CPU will see the end of the oldest submission.
    pub fn next_end(&self) -> Option<Instant> {
        Some(lock(&self.state).unseen.front()?.1[1] + microseconds(self.machine.latency))
    }

    pub(super) fn wait_for_oldest(&self) {
        self.next_end().inspect(|&end| self.sleep_until(end));
    }

    /// Sets the GPU time of the oldest submission if the CPU can see its end by now, and returns whether it did.
    pub(super) fn finish_oldest(&self) -> bool {
        let mut state = lock(&self.state);
        let seen_by = state.now - microseconds(self.machine.latency);
        let done = state.unseen.pop_front_if(|(_, span)| span[1] <= seen_by);
        done.is_some_and(|(gpu_time, [start, end])| gpu_time.set(end - start).is_ok())
    }
}
