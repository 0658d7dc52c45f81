//! Lets a pass skip the parts of a 3D world in which nothing happens.
//!
//! If the last pass changed no cell in or next to a strip, the next will not change the strip, and both textures already
//! hold its cells. So emptiness and still ash sleep. A 3D pass is one generation, and comparing the textures afterwards, as
//! `sleep.rs` does, would cost as much again. Instead the step kernel stamps the *bricks* that its changes reach with the
//! number of the pass, and a strip with no fresh stamp returns at once. The CPU never learns how many did.

use super::layout::Layout;
use crate::gpu::{Binding, Gpu, Pacer, Work};

pub(super) const BRICK_ROWS: u32 = 16;
pub(super) const BRICK_SLICES: u32 = 4;
/// A strip sleeps as a whole, so it is no taller than this.
pub(super) const TALLEST_STRIP: u32 = 64;
/// The words before the bricks' stamps, which hold the numbers of passes.
const NUMBERS: u32 = 4;
/// The index of a number that stays zero, so that every stamp stays fresh.
const STOPPED_COUNTER: u32 = 2;
/// A pass is charged as if nothing slept, so a pacer learns a quota that would be far too long if the world woke. This
/// multiple of its first quota limits that.
const MOST_FIRST_QUOTAS: u64 = 32;

pub(super) struct Sleep3d {
    /// When this is all zero, everything is awake.
    stamps: wgpu::Buffer,
    may_sleep: bool,
    is_disturbed: bool,
}

impl Sleep3d {
    pub fn new(gpu: &Gpu, layout: &Layout, may_sleep: bool) -> Self {
        let bricks = layout.columns()
            * layout.size.y.div_ceil(BRICK_ROWS)
            * layout.size.z.div_ceil(BRICK_SLICES);
        Self {
            stamps: gpu.storage("stamps", 4 * u64::from(NUMBERS + bricks)),
            may_sleep,
            is_disturbed: false,
        }
    }

    /// Wakes everything for the next pass. Call this after cells are written other than by a pass.
    pub fn disturb(&mut self) {
        self.is_disturbed = true;
    }

    pub fn begin_pass(&mut self, work: &mut Work) {
        if std::mem::take(&mut self.is_disturbed) {
            work.encoder().clear_buffer(&self.stamps, 0, None);
        }
        if self.may_sleep {
            work.limit_quota(MOST_FIRST_QUOTAS * Pacer::for_class(work.gpu.capacity.class).quota());
        }
    }

    /// Returns the index at which the pass from `generation` finds its number.
    pub fn counter(&self, generation: u64) -> u32 {
        if self.may_sleep { (generation % 2) as u32 } else { STOPPED_COUNTER }
    }

    pub fn binding(&self) -> Binding<'_> {
        Binding::Buffer(4, &self.stamps)
    }

    /// Returns the share of the bricks that the next pass would step.
    #[cfg(test)]
    pub async fn share_awake(&self, gpu: &Gpu, generation: u64) -> f64 {
        let words = gpu.one_off_work().submit_and_read::<u32>(&self.stamps).await.unwrap();
        let (number, stamps) =
            (words[self.counter(generation) as usize], &words[NUMBERS as usize..]);
        stamps.iter().filter(|&&stamp| number - stamp <= 1).count() as f64 / stamps.len() as f64
    }
}
