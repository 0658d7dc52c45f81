//! Moves a world on, in passes that can stop and resume.

use std::sync::Arc;

use glam::UVec3;

use super::cells::Slice;
use super::margin::WIPE_PERIOD;
use super::sleep::{Sleep, Stride};
use super::span::Span;
use super::{Kernel, Spare, Sweep, World, WorldError};
use crate::gpu::{Binding, Gpu, Work};
use crate::pattern::{Edges, Region};

#[derive(Clone, Copy)]
pub(super) struct Pass {
    stride: Stride,
    /// About how many tiles it steps, unless it is a plain pass over them all.
    awake: Option<u32>,
    sweep: Sweep,
}

/// What the bindings of a pass over a whole band depend on.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Setting {
    flipped: bool,
    band: usize,
    stride: Stride,
    roster: Option<wgpu::Buffer>,
}

impl World {
    /// Compiles every pass now, so that none stalls a frame later. Some drivers compile on a
    /// pipeline's first use, so each is run once. This waits for the GPU.
    pub fn warm_up(gpu: &Gpu, kernel: &Arc<Kernel>) -> Result<(), WorldError> {
        let mut tiny = Self::excerpt(gpu, kernel.clone(), Region::centred(UVec3::ONE))?;
        kernel.depths().try_for_each(|depth| tiny.step(depth.into()))
    }

    /// Steps on by `generations`. This waits for the GPU.
    pub fn step(&mut self, generations: u64) -> Result<(), WorldError> {
        let goal = self.generation.saturating_add(generations);
        self.gpu.clone().try_finish(|work| self.advance(work, goal))
    }

    /// Steps towards the generation `goal` as far as `work` allows, and answers whether it is
    /// reached. The present cells are whole whenever this returns, also if the world cannot grow.
    pub fn advance(&mut self, work: &mut Work, goal: u64) -> Result<bool, WorldError> {
        let wipe_period = u64::from(WIPE_PERIOD);
        while self.generation < goal {
            let limit = match self.edges() {
                Edges::Open => {
                    Some((self.generation / wipe_period + 1).saturating_mul(wipe_period))
                }
                _ if self.grows() => self.look_ahead(work)?,
                _ => Some(goal),
            };
            if !limit.is_some_and(|limit| self.pass(work, limit.min(goal))) {
                return Ok(false);
            }
            if self.edges() == Edges::Open && self.generation.is_multiple_of(wipe_period) {
                self.wipe_margin(work);
            }
        }
        Ok(true)
    }

    /// Goes on with the deepest pass that does not overshoot `limit`, and answers whether it is done.
    fn pass(&mut self, work: &mut Work, limit: u64) -> bool {
        let fits = |depth: &u32| u64::from(*depth) <= limit - self.generation;
        let mut pass = match self.spare_holds {
            Spare::UnfinishedPass(pass) if fits(&pass.stride.depth) => pass,
            _ if work.is_spent() => return false,
            _ => {
                let depth = self.kernel.depths().find(fits).unwrap_or(1);
                self.begin_pass(work, depth)
            }
        };
        let plain = self.cells.layout.layer_texels() * self.kernel.cost(pass.stride.depth);
        let sleep = self.sleep.as_ref().zip(pass.awake);
        let layer_cost = sleep.map_or(plain, |(sleep, awake)| sleep.layer_cost(plain, awake));
        while let Some(slice) = pass.sweep.take_layers(&self.cells.layout, work, layer_cost) {
            self.step_slice(work, pass, slice);
        }
        if !pass.sweep.is_done(&self.cells.layout) {
            self.spare_holds = Spare::UnfinishedPass(pass);
            return false;
        }
        if let Some(sleep) = self.sleep.as_mut().filter(|_| pass.awake.is_some()) {
            sleep.end_pass(work, pass.stride);
        }
        std::mem::swap(&mut self.cells, &mut self.spare);
        self.cells.occupancy = self.spare.occupancy.take();
        self.flipped ^= true;
        self.cells.refresh_ghosts(work);
        self.spare_holds = Spare::Past { generation: self.generation };
        self.generation += u64::from(pass.stride.depth);
        true
    }

    fn begin_pass(&mut self, work: &mut Work, depth: u32) -> Pass {
        let is_background_alive = self.kernel.is_background_alive(self.generation);
        let stride = Stride { depth, is_background_alive };
        let world = (&self.cells, &*self.kernel);
        let awake = self.sleep.as_mut().and_then(|sleep| sleep.begin_pass(work, world, stride));
        self.cells.occupancy = self.sleep.as_ref().and_then(Sleep::occupancy);
        Pass { stride, awake, sweep: Sweep::default() }
    }

    fn step_slice(&mut self, work: &mut Work, pass: Pass, Slice { band, region }: Slice) {
        let (kernel, stride) = (&self.kernel, pass.stride);
        let (from, to) = (&self.cells.bands[band], &self.spare.bands[band]);
        let generations = [self.generation, self.generation + u64::from(stride.depth)];
        let sleep = self.sleep.as_ref().zip(pass.awake);
        let (strips, columns) = match sleep {
            Some((sleep, awake)) => (
                kernel.strips_on_roster(region, generations),
                sleep.tiles_for(&from.band, region.size.y, awake),
            ),
            None => (kernel.strips(region, generations), from.band.columns),
        };
        let roster = sleep.map(|(sleep, _)| sleep.roster());
        let pipeline = kernel.pipeline(&self.gpu, stride.depth);
        let bind = || {
            let strips = self.gpu.uniform(&strips);
            let bindings = [
                from.description(),
                from.source(),
                to.destination(),
                Binding::Buffer(3, &strips),
                Binding::Buffer(4, roster.unwrap_or(&self.gpu.nothing)),
            ];
            let used = if kernel.rule.is_3d() { 4 } else { 5 };
            self.gpu.bind(&pipeline.get_bind_group_layout(0), &bindings[..used])
        };
        let groups = kernel.workgroups(&strips, columns);
        if region == from.band.region() {
            let setting = Setting { flipped: self.flipped, band, stride, roster: roster.cloned() };
            work.dispatch(pipeline, self.bindings.entry(setting).or_insert_with(bind), groups);
        } else {
            work.dispatch(pipeline, &bind(), groups);
        }
        if let Some((sleep, _)) = sleep {
            sleep.review(work, [from, to], Span::holding(region), columns);
        }
    }

    /// Forgets a pass that began from cells or a rule that have since changed.
    pub(super) fn abandon_pass(&mut self) {
        if matches!(self.spare_holds, Spare::UnfinishedPass(_)) {
            self.spare_holds = Spare::Nothing;
        }
    }

    /// From now on every pass steps every cell, as a measure of the kernel alone.
    pub fn stay_awake(&mut self) {
        self.abandon_pass();
        self.sleep = None;
        self.cells.occupancy = None;
    }
}
