//! The GPU of a command that has no window.

use std::path::Path;
use std::time::Duration;

use pollster::FutureExt;

use super::arguments::GpuArguments;
use super::{Failure, tell};
use crate::app::tuning;
use crate::gpu::{self, Gpu, GpuError, Preference};
use crate::platform::Output;
use crate::scene::Setup;

/// The number of retries after a driver failure, and the time that the driver gets to recover before each.
const RETRIES: usize = 2;
const PAUSE: Duration = Duration::from_secs(1);
/// However small a world is, a pass takes about as long as stepping this many cells.
const LEAST_WORKLOAD: u64 = 2_000_000;

pub struct Headless {
    pub gpu: Gpu,
    preference: Preference,
}

impl Headless {
    pub fn open(arguments: &GpuArguments) -> Result<Self, Failure> {
        let preference = arguments.preference();
        let gpu = open_device(&preference)?;
        if let Some(caveat) = gpu.caveat() {
            tell(&caveat);
        }
        Ok(Self { gpu, preference })
    }

    /// Chooses kernels that suit a job of about that many generations of worlds like `setup`.
    pub fn expect(&self, setup: &Setup, generations: f64) {
        let updates = setup.workload().max(LEAST_WORKLOAD) as f64 * generations;
        let config = self.gpu.kernel_config().for_job(self.gpu.capacity.class, updates);
        self.gpu.set_kernel_config(config);
    }

    /// Runs `work`, and runs it again on a new device if the driver fails, which is safe as results are deterministic.
    /// There is no retry if the path that it `writes` to is a stream, since that output cannot be taken back.
    pub fn with_retries<T>(
        &mut self,
        writes: Option<&Path>,
        mut work: impl FnMut(&Gpu) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let retries = if writes.is_some_and(Output::is_stream) { 0 } else { RETRIES };
        for _ in 0..retries {
            match (work(&self.gpu), self.gpu.check()) {
                (Err(Failure::Other(_)), Err(failure @ GpuError::Driver(_))) => {
                    tell(&format!("{failure}; starting again"));
                }
                (outcome, _) => return outcome,
            }
            std::thread::sleep(PAUSE);
            self.gpu = open_device(&self.preference)?;
        }
        work(&self.gpu)
    }
}

fn open_device(preference: &Preference) -> Result<Gpu, GpuError> {
    Gpu::open(&gpu::headless_instance(), None, preference).block_on().inspect(tuning::recall)
}
