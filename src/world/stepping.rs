//! Steps a world, in passes that can stop and resume.

use std::sync::Arc;

use glam::UVec3;

use super::cells::{BandTexture, Slice};
use super::kernel::{LONG_DEPTH, StandIn, Strips};
use super::margin::WIPE_PERIOD;
use super::sleep::{PassKey, Sleep, SparsePass};
use super::span::Span;
use super::{Kernel, RowCursor, SpareContents, World, WorldError};
use crate::gpu::{Binding, Gpu, Work};
use crate::pattern::{Edges, Region};

#[derive(Clone, Copy)]
pub(super) struct Pass {
    key: PassKey,
    /// The plan for a pass over the awake tiles only, or `None` for a plain pass over every cell.
    sparse: Option<SparsePass>,
    cursor: RowCursor,
}

impl World {
    /// Compiles every pass now, so that none stalls a frame later, unless the kernel has a stand-in.
    pub async fn warm_up(gpu: &Gpu, kernel: &Arc<Kernel>) -> Result<(), WorldError> {
        if kernel.stand_in().is_some() { Ok(()) } else { Self::run_each_pass(gpu, kernel).await }
    }

    pub(super) fn tiny(gpu: &Gpu, kernel: &Arc<Kernel>) -> Result<Self, WorldError> {
        Self::excerpt(gpu, kernel.clone(), Region::centred(UVec3::ONE))
    }

    /// Runs each kind of pass once on a tiny world, because some drivers compile a pipeline only on its first use.
    pub(super) async fn run_each_pass(gpu: &Gpu, kernel: &Arc<Kernel>) -> Result<(), WorldError> {
        let mut tiny = Self { uses_stand_in: false, ..Self::tiny(gpu, kernel)? };
        tiny.makes_long_passes = kernel.has_long_passes();
        tiny.step(1).await?;
        tiny.disable_long_passes();
        for depth in kernel.depths() {
            tiny.step(depth.into()).await?;
        }
        Ok(())
    }

    /// The most generations that one pass makes.
    pub fn deepest_pass(&self) -> u32 {
        self.deepest_within(u64::MAX)
    }

    fn stand_in(&self) -> Option<&StandIn> {
        self.kernel.stand_in.get().filter(|_| self.uses_stand_in).map(|it| &**it)
    }

    fn stepping_kernel(&self) -> &Kernel {
        self.stand_in().map_or(&self.kernel, |it| &it.kernel)
    }

    pub(super) fn deepest_within(&self, generations: u64) -> u32 {
        if self.makes_long_passes {
            return generations.min(LONG_DEPTH.into()) as u32;
        }
        self.stepping_kernel().depths().find(|&depth| u64::from(depth) <= generations).unwrap_or(1)
    }

    pub async fn step(&mut self, generations: u64) -> Result<(), WorldError> {
        let goal = self.generation.saturating_add(generations);
        self.gpu.clone().try_run_until_done(|work| self.advance(work, goal)).await
    }

    /// Steps towards the generation `goal` as far as `work` allows, and returns whether it was reached. The present
    /// cells are always one complete generation afterwards, even if the world failed to grow.
    pub fn advance(&mut self, work: &mut Work, goal: u64) -> Result<bool, WorldError> {
        work.reusing(&self.bindings.clone(), |work| {
            let wipe_period = u64::from(WIPE_PERIOD);
            while self.generation < goal {
                let limit = match self.edges() {
                    Edges::Open => {
                        Some((self.generation / wipe_period + 1).saturating_mul(wipe_period))
                    }
                    _ if self.grows() => self.ensure_room(work)?,
                    _ if self.cells.has_ghost_border() => Some(self.renew_ghost_border(work, goal)),
                    _ => Some(goal),
                };
                let Some(limit) = limit else { return Ok(false) };
                if !self.pass(work, limit.min(goal) - self.generation)? {
                    return Ok(false);
                }
                if self.edges() == Edges::Open && self.generation.is_multiple_of(wipe_period) {
                    self.wipe_margin(work);
                }
            }
            Ok(true)
        })
    }

    /// Starts or continues the deepest pass of at most `most` generations, and returns whether it is done.
    fn pass(&mut self, work: &mut Work, most: u64) -> Result<bool, WorldError> {
        self.make_spare()?;
        if self.uses_stand_in {
            self.kernel.compile_when_due(&self.gpu);
            if self.kernel.stand_in().is_none() {
                self.abandon_pass();
                self.choose_passes();
            }
        }
        let mut pass = match self.spare_holds {
            SpareContents::UnfinishedPass(pass) if u64::from(pass.key.depth) <= most => pass,
            _ if work.is_spent() => return Ok(false),
            _ => self.begin_pass(work, self.deepest_within(most)),
        };
        if self.makes_long_passes {
            self.step_long(work, pass.key.depth);
        } else if !self.step_slices(work, &mut pass) {
            self.spare_holds = SpareContents::UnfinishedPass(pass);
            return Ok(false);
        }
        if let Some(sleep) = self.sleep.as_mut().filter(|_| pass.sparse.is_some()) {
            sleep.end_pass(work, pass.key);
        }
        let spare = self.spare.as_mut().expect("it was made above");
        std::mem::swap(&mut self.cells, spare);
        self.cells.occupancy = spare.occupancy.take();
        self.cells.refresh_ghosts(work);
        self.spare_holds = SpareContents::Past { generation: self.generation };
        self.generation += u64::from(pass.key.depth);
        Ok(true)
    }

    fn begin_pass(&mut self, work: &mut Work, depth: u32) -> Pass {
        let is_background_alive = self.kernel.is_background_alive(self.generation);
        let key = PassKey { depth, is_background_alive };
        let world = (&self.cells, &*self.kernel);
        let sparse = self.sleep.as_mut().and_then(|sleep| sleep.begin_pass(work, world, key));
        self.cells.occupancy = self.sleep.as_ref().and_then(Sleep::occupancy);
        Pass { key, sparse, cursor: RowCursor::default() }
    }

    /// The textures that a pass reads and writes in one band.
    fn textures(&self, band: usize) -> [&BandTexture; 2] {
        [&self.cells, self.spare.as_ref().expect("a pass has begun")].map(|it| &it.bands[band])
    }

    fn uniform_for(&self, strips: Strips, depth: u32) -> wgpu::Buffer {
        let generations = [self.generation, self.generation + u64::from(depth)];
        self.gpu.uniform(&self.kernel.with_background(strips, generations))
    }

    /// Records a whole long pass, which is never costly enough to need slicing.
    fn step_long(&self, work: &mut Work, depth: u32) {
        let (layout, [from, to]) = (&self.cells.layout, self.textures(0));
        let strips = self.kernel.long_strips(layout, depth);
        let uniform = self.uniform_for(strips, depth);
        let bindings =
            [from.uniform(), from.source(), to.destination(), Binding::Buffer(3, &uniform)];
        let groups = UVec3::new(layout.columns(), strips.count, 1);
        work.dispatch(self.kernel.long_pipeline(&self.gpu), &bindings, groups);
        work.charge(self.kernel.long_cost(layout, depth));
    }

    /// Continues a pass in strips, and returns whether it is done.
    fn step_slices(&self, work: &mut Work, pass: &mut Pass) -> bool {
        let layout = &self.cells.layout;
        let plain = || self.stepping_kernel().plain_cost(layout, pass.key.depth);
        let cost = pass.sparse.map_or_else(plain, |sparse| sparse.cost);
        let layer_cost = cost.div_ceil(layout.size[layout.axis].into());
        while let Some(slice) = pass.cursor.take_layers(layout, work, layer_cost) {
            self.step_slice(work, *pass, slice);
        }
        pass.cursor.is_done(layout)
    }

    fn step_slice(&self, work: &mut Work, pass: Pass, Slice { band, region }: Slice) {
        let (kernel, depth) = (self.stepping_kernel(), pass.key.depth);
        let [from, to] = self.textures(band);
        let sleep = self.sleep.as_ref().zip(pass.sparse);
        let (strips, columns) = match sleep {
            Some((sleep, sparse)) => (
                kernel.strips_on_awake_list(region, sparse.strip_height),
                sleep.tiles_for(&from.band, region.size.y, sparse.awake),
            ),
            None => (kernel.strips(region, depth), from.band.columns),
        };
        let uniform = self.uniform_for(strips, depth);
        let mut bindings =
            vec![from.uniform(), from.source(), to.destination(), Binding::Buffer(3, &uniform)];
        let awake_list = sleep.map_or(&self.gpu.placeholder, |(sleep, _)| sleep.awake_list());
        if let Some(stand_in) = self.stand_in() {
            bindings.extend(stand_in.members.bindings());
        } else if !kernel.rule.is_3d() {
            bindings.push(Binding::Buffer(4, awake_list));
        }
        let groups = kernel.workgroups(&strips, columns);
        work.dispatch(kernel.pipeline(&self.gpu, depth), &bindings, groups);
        if let Some((sleep, _)) = sleep {
            sleep.review(work, [from, to], Span::holding(region), columns);
        }
    }

    /// Discards an unfinished pass, after the cells or the rule that it started from have changed.
    pub(super) fn abandon_pass(&mut self) {
        if matches!(self.spare_holds, SpareContents::UnfinishedPass(_)) {
            self.spare_holds = SpareContents::Nothing;
        }
    }

    /// Disables long passes until the world gets another kernel or other textures.
    pub fn disable_long_passes(&mut self) {
        self.makes_long_passes = false;
    }

    /// Disables sleeping for good, so that every pass steps every cell and a timing measures the kernel alone.
    pub fn stay_awake(&mut self) {
        self.abandon_pass();
        self.may_sleep = false;
        self.sleep = None;
        self.cells.occupancy = None;
    }
}
