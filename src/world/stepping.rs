//! Steps a world, in passes that can stop and resume.

use std::sync::Arc;

use glam::UVec3;

use super::cells::{BandTexture, Slice};
use super::kernel::{LONG_DEPTH, StandIn, Strips};
use super::pool::{PoolPass, PoolStepper, Wipe};
use super::sleep::{PassKey, Sleep, SparsePass, TileRecords};
use super::sleep_3d::Sleep3d;
use super::span::Span;
use super::{Kernel, RowCursor, SpareContents, World, WorldError, plan};
use crate::gpu::{Binding, Gpu, Work};
use crate::pattern::{Edges, Region};

#[derive(Clone, Copy)]
pub(super) struct Pass {
    key: PassKey,
    /// The plan for a pass over the awake tiles only, or `None` for a plain pass over every cell.
    sparse: Option<SparsePass>,
    cursor: RowCursor,
    review_cursor: RowCursor,
    /// A pass over a pool has this in place of the last three.
    pooled: Option<PoolPass>,
}

impl World {
    /// Compiles every pass now, so that none stalls a frame later, unless the kernel has a stand-in.
    pub async fn warm_up(gpu: &Gpu, kernel: &Arc<Kernel>) -> Result<(), WorldError> {
        if kernel.stand_in().is_some() { Ok(()) } else { Self::run_each_pass(gpu, kernel).await }
    }

    /// Returns a tiny dense world and, if the kernel's edges are sparse, a tiny pool.
    pub(super) fn tiny_ones(gpu: &Gpu, kernel: &Arc<Kernel>) -> Result<Vec<Self>, WorldError> {
        let board = Region::centred(UVec3::ONE);
        let mut worlds = vec![Self::excerpt(gpu, kernel.clone(), board)?];
        if kernel.edges.is_sparse() {
            let storage = plan(&gpu.capacity, (&kernel.rule, kernel.edges), board, &[])?;
            worlds.push(Self::empty(gpu, kernel.clone(), storage, board)?);
        }
        Ok(worlds)
    }

    /// Runs each kind of pass once on a tiny world, because some drivers compile a pipeline only on its first use.
    pub(super) async fn run_each_pass(gpu: &Gpu, kernel: &Arc<Kernel>) -> Result<(), WorldError> {
        for tiny in Self::tiny_ones(gpu, kernel)? {
            let mut tiny = Self { uses_stand_in: false, ..tiny };
            if kernel.rule.is_3d() {
                tiny.sleep_3d = Some(Sleep3d::new(gpu, &tiny.cells.layout, false));
            }
            tiny.makes_long_passes = kernel.has_long_passes() && tiny.cells.pool.is_none();
            tiny.step(1).await?;
            tiny.disable_long_passes();
            for depth in tiny.depths() {
                tiny.step(depth.into()).await?;
            }
            if kernel.shuffles && tiny.cells.pool.is_none() {
                tiny.shuffles = true;
                tiny.step(tiny.deepest_pass().into()).await?;
            }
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
        self.depths().into_iter().find(|&depth| u64::from(depth) <= generations).unwrap_or(1)
    }

    /// The depths of the passes that are not long, the deepest first.
    fn depths(&self) -> Vec<u32> {
        let kernel = self.stepping_kernel();
        if self.cells.pool.is_some() {
            kernel.pool_depths().collect()
        } else {
            kernel.depths().collect()
        }
    }

    pub async fn step(&mut self, generations: u64) -> Result<(), WorldError> {
        let goal = self.generation.saturating_add(generations);
        self.gpu.clone().try_run_until_done(|work| self.advance(work, goal)).await
    }

    /// Steps towards the generation `goal` as far as `work` allows, and returns whether it was reached. The present
    /// cells are always one complete generation afterwards, even if a pool could not store more tiles.
    pub fn advance(&mut self, work: &mut Work, goal: u64) -> Result<bool, WorldError> {
        work.reusing(&self.bindings.clone(), |work| {
            while self.generation < goal {
                let Some(limit) = self.prepare_edges(work, goal)? else { return Ok(false) };
                if !self.pass(work, limit.min(goal) - self.generation)? {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }

    /// Continues with whatever the edges need before the next pass. Returns the last generation that this allows, or
    /// `None` while it waits for the GPU.
    fn prepare_edges(&mut self, work: &mut Work, goal: u64) -> Result<Option<u64>, WorldError> {
        let mut limit = goal;
        if self.cells.pool.is_some() {
            let Some(horizon) = self.ensure_room(work)? else { return Ok(None) };
            limit = limit.min(horizon);
            if self.edges() == Edges::Open {
                let Some(next_wipe) = self.wipe_departed(work) else { return Ok(None) };
                limit = limit.min(next_wipe);
            }
        }
        let is_pooled_tube = self.cells.pool.is_some() && self.edges().is_joined();
        if self.cells.has_ghost_border() || is_pooled_tube {
            limit = limit.min(self.renew_ghost_border(work, limit));
        }
        Ok(Some(limit))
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
        } else if !self.step_some(work, &mut pass) {
            self.spare_holds = SpareContents::UnfinishedPass(pass);
            return Ok(false);
        }
        if let Some(sleep) = self.sleep.as_mut().filter(|_| pass.sparse.is_some()) {
            sleep.end_pass(work, pass.key);
        }
        let spare = self.spare.as_mut().expect("it was made above");
        std::mem::swap(&mut self.cells, spare);
        self.cells.records =
            spare.records.take().map(|it| TileRecords { may_keep_tallies: true, ..it });
        self.cells.refresh_ghosts(work);
        self.spare_holds = SpareContents::Past { generation: self.generation };
        self.generation += u64::from(pass.key.depth);
        self.wipe = Wipe::Idle;
        Ok(true)
    }

    fn begin_pass(&mut self, work: &mut Work, depth: u32) -> Pass {
        self.abandon_pass();
        let is_background_alive = self.kernel.is_background_alive(self.generation);
        let key = PassKey { depth, is_background_alive };
        let world = (&self.cells, &*self.kernel);
        let sparse = self.sleep.as_mut().and_then(|sleep| sleep.begin_pass(work, world, key));
        self.cells.records = self.sleep.as_ref().and_then(Sleep::records);
        self.sleep_3d.iter_mut().for_each(|sleep| sleep.begin_pass(work));
        let mut stepper = self.pool_stepper.take();
        stepper.iter_mut().filter(|_| !self.may_sleep).for_each(PoolStepper::forget_last_pass);
        let kernels = [&*self.kernel, self.stepping_kernel()];
        let pooled = stepper
            .as_mut()
            .map(|it| it.begin_pass(work, &self.cells, kernels, (key, self.generation)));
        self.pool_stepper = stepper;
        Pass {
            key,
            sparse,
            cursor: RowCursor::default(),
            review_cursor: RowCursor::default(),
            pooled,
        }
    }

    /// Continues a pass that is not long, and returns whether it is done.
    fn step_some(&self, work: &mut Work, pass: &mut Pass) -> bool {
        let Some((stepper, pooled)) = self.pool_stepper.as_ref().zip(pass.pooled.as_mut()) else {
            return self.step_slices(work, pass);
        };
        let textures = [&self.cells, self.spare.as_ref().expect("a pass has begun")];
        stepper.step(work, textures, self.stepping_kernel(), pooled)
    }

    /// The textures that a pass reads and writes in one band.
    fn textures(&self, band: usize) -> [&BandTexture; 2] {
        [&self.cells, self.spare.as_ref().expect("a pass has begun")].map(|it| &it.bands[band])
    }

    fn uniform_for(&self, strips: Strips, depth: u32) -> wgpu::Buffer {
        let generations = [self.generation, self.generation + u64::from(depth)];
        let mut strips = self.kernel.with_background(strips, generations);
        strips.counter = self.sleep_3d.as_ref().map_or(0, |it| it.counter(self.generation));
        self.gpu.uniform(&strips)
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

    /// Continues a pass over a dense world in strips, and returns whether it is done.
    fn step_slices(&self, work: &mut Work, pass: &mut Pass) -> bool {
        let layout = &self.cells.layout;
        let plain = || self.stepping_kernel().plain_cost(layout, pass.key.depth);
        let layer_cost = |cost: u64| cost.div_ceil(layout.size[layout.axis].into());
        let listed = pass.sparse.filter(|sparse| !sparse.is_whole);
        let cost = layer_cost(listed.map_or_else(plain, |sparse| sparse.step_cost));
        while let Some(slice) = pass.cursor.take_layers(layout, work, cost) {
            self.step_slice(work, (pass.key.depth, listed), slice);
        }
        let is_stepped = pass.cursor.is_done(layout);
        let Some((sleep, sparse)) = self.sleep.as_ref().zip(pass.sparse).filter(|_| is_stepped)
        else {
            return is_stepped;
        };
        let cost = layer_cost(sparse.review_cost);
        while let Some(Slice { band, region }) = pass.review_cursor.take_layers(layout, work, cost)
        {
            let tiles = sleep.tiles_for(&layout.bands[band], region.size.y, sparse.awake);
            sleep.review(work, self.textures(band), Span::holding(region), tiles);
        }
        pass.review_cursor.is_done(layout)
    }

    fn step_slice(
        &self,
        work: &mut Work,
        (depth, listed): (u32, Option<SparsePass>),
        Slice { band, region }: Slice,
    ) {
        let (kernel, [from, to]) = (self.stepping_kernel(), self.textures(band));
        let sleep = self.sleep.as_ref().zip(listed);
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
            bindings.push(stand_in.members.list());
        } else if let Some(sleep) = &self.sleep_3d {
            bindings.push(sleep.binding());
        } else if self.shuffles && sleep.is_none() && depth == kernel.deepest() {
            let groups = kernel.shuffled_workgroups(&strips, columns);
            return work.dispatch(kernel.shuffled_pipeline(&self.gpu), &bindings, groups);
        } else {
            bindings.push(Binding::Buffer(4, awake_list));
        }
        let groups = kernel.workgroups(&strips, columns);
        work.dispatch(kernel.pipeline(&self.gpu, depth), &bindings, groups);
    }

    /// Discards an unfinished pass, after the cells or the rule that it started from have changed.
    pub(super) fn abandon_pass(&mut self) {
        if matches!(self.spare_holds, SpareContents::UnfinishedPass(_)) {
            self.spare_holds = SpareContents::Nothing;
            self.pool_stepper.iter_mut().for_each(PoolStepper::forget_last_pass);
        }
    }

    /// Disables long passes until the world gets another kernel or other textures.
    pub fn disable_long_passes(&mut self) {
        self.makes_long_passes = false;
    }

    /// Disables sleeping for good, so that a timing measures the kernel alone. A pool still skips its empty rows.
    pub fn stay_awake(&mut self) {
        self.abandon_pass();
        self.may_sleep = false;
        self.sleep = None;
        self.sleep_3d =
            self.sleep_3d.take().map(|_| Sleep3d::new(&self.gpu, &self.cells.layout, false));
        self.cells.records = None;
    }
}
