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

/// A rule is compiled only after it has been in use this long, so clicking through many rules compiles none.
const COMPILE_DELAY: Duration = Duration::from_millis(400);

pub enum StandInDuration {
    UntilCompiled,
    ForEver,
}

impl Kernel {
    /// Returns the stand-in that steps this kernel's worlds, or `None` if the kernel steps them itself.
    pub(super) fn stand_in(&self) -> Option<&StandIn> {
        self.stand_in.get().filter(|it| !it.is_replaced.load(Relaxed)).map(|it| &**it)
    }

    /// Gives a new kernel a stand-in, which is instant if another kernel of the same family had one recently.
    pub async fn start_with_stand_in(
        self: &Arc<Self>,
        gpu: &Gpu,
        duration: StandInDuration,
    ) -> Result<(), WorldError> {
        let rule_data = Family::of(&self.rule).data(&self.rule);
        self.stand_in.get_or_init(|| {
            Box::new(StandIn {
                kernel: self.with_rule_as_data(),
                members: Members::of(gpu, &[Member::new(0, rule_data)]),
                rule_data,
                since: Instant::now(),
                is_compiling: true.into(),
                is_replaced: false.into(),
            })
        });
        for mut tiny in World::tiny_ones(gpu, self)? {
            tiny.step(1).await?;
        }
        let never_compiles = matches!(duration, StandInDuration::ForEver);
        self.stand_in.get().inspect(|it| it.is_compiling.store(never_compiles, Relaxed));
        Ok(())
    }

    /// Starts compiling this kernel in the background, once its stand-in has been in use for [`COMPILE_DELAY`].
    pub(super) fn compile_when_due(self: &Arc<Self>, gpu: &Gpu) {
        let is_due = |it: &StandIn| {
            it.since.elapsed() > COMPILE_DELAY && !it.is_compiling.swap(true, Relaxed)
        };
        if self.stand_in().is_some_and(is_due) {
            let (kernel, gpu) = (self.clone(), gpu.clone());
            Worker::spawn(async move || {
                // A failure here means that the device has failed, which is reported elsewhere.
                if World::run_each_pass(&gpu, &kernel).await.is_ok() {
                    kernel.stand_in.get().inspect(|it| it.is_replaced.store(true, Relaxed));
                }
            });
        }
    }
}
