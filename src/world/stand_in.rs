//! Lets a new rule take effect at once: its family's kernel steps the world until its own is compiled.

use std::sync::Arc;

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use web_time::Instant;

use super::kernel::StandIn;
use super::members::{Member, Members};
use super::{Kernel, World, WorldError};
use crate::gpu::Gpu;
use crate::platform::Worker;
use crate::rule::Family;

/// A rule that is left sooner than this is never compiled, as when someone clicks through many.
const TRIAL: Duration = Duration::from_millis(400);

impl Kernel {
    /// The kernel that is to step its worlds for now, if that is another.
    pub(super) fn stand_in(&self) -> Option<&StandIn> {
        self.stand_in.get().filter(|it| !it.is_relieved.load(Relaxed)).map(|it| &**it)
    }

    /// Gives a new kernel a stand-in, for good unless it `is_to_be_relieved`. This takes no time if another of
    /// its family has had one lately.
    pub async fn start_with_stand_in(
        self: &Arc<Self>,
        gpu: &Gpu,
        is_to_be_relieved: bool,
    ) -> Result<(), WorldError> {
        let member = Member::new(0, Family::of(&self.rule).data(&self.rule));
        self.stand_in.get_or_init(|| {
            Box::new(StandIn {
                kernel: self.with_rule_as_data(),
                members: Members::of(gpu, &[member]),
                since: Instant::now(),
                is_compiling: true.into(),
                is_relieved: false.into(),
            })
        });
        World::tiny(gpu, self)?.step(1).await?;
        self.stand_in.get().inspect(|it| it.is_compiling.store(!is_to_be_relieved, Relaxed));
        Ok(())
    }

    /// Has it compiled in the background, once its rule has lasted.
    pub(super) fn relieve_stand_in(self: &Arc<Self>, gpu: &Gpu) {
        let is_due =
            |it: &StandIn| it.since.elapsed() > TRIAL && !it.is_compiling.swap(true, Relaxed);
        if self.stand_in().is_some_and(is_due) {
            let (kernel, gpu) = (self.clone(), gpu.clone());
            Worker::spawn(async move || {
                // If this fails, so has the device.
                if World::run_each_pass(&gpu, &kernel).await.is_ok() {
                    kernel.stand_in.get().inspect(|it| it.is_relieved.store(true, Relaxed));
                }
            });
        }
    }
}
