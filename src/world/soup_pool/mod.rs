//! Runs thousands of small soups on the plane or in space, each from its first cells to its counted ash.
//!
//! The soups share one pool of small tiles, which the GPU allocates itself. The tiles lie in two staggered grids, and
//! each pass computes one grid from the other. A tile that has changed wakes those that it overlaps, or has them
//! created. So ash sleeps.
//!
//! ```text
//!    ┌───────┬───────┐
//!    │   ┌───┼───┐   │     four even tiles of 16×16 cells give the odd tile in their middle, 8 generations later
//!    ├───┼───┼───┼───┤     (in 3D, eight of 16×4×4 cells, and 2 generations)
//!    │   └───┼───┘   │
//!    └───────┴───────┘
//!
//!    a round:  sweep ─▶ plant ─▶ trace ─▶ find clumps ─▶ check courses ─▶ count ─▶ six passes ─▶ judge
//!                                ╰──────── only soups whose population repeats ──────╯
//! ```
//!
//! Ships stay in their soups, so stepping is exact with no further proof. The CPU is sent each clump of cells that is not
//! in the table yet, and the few soups that the table cannot settle. Those soups run on until it has answered.

mod report;
mod shaders;

use glam::{IVec3, UVec3, Vec3};

use report::events_at;
pub use report::{Ending, Export, PendingReport, Report};
use shaders::{Buffers, Pipelines};

use super::{Block, WorldError};
use crate::gpu::{AdapterClass, BindGroups, Gpu, Work, shared_struct};
use crate::rule::Rule;

/// A soup that lasts longer, or has more cells, is unsettled.
pub const MOST_GENERATIONS: u32 = 120_000;
const MOST_CELLS: u32 = 50_000;
/// The slots in the table of clumps. A key may be in any of `PROBES` slots, from its lowest bits on.
pub const SLOTS: u32 = 1 << 16;
pub const PROBES: u32 = 4;

/// The most rounds in a submission, and the passes in a round. Both are even.
const MOST_ROUNDS: u32 = 8;
const PASSES: u32 = 6;
/// The most tiles that are traced in a round, and the most clumps that are found in them.
const TRACES: u32 = 1 << 15;
const CLUMPS: u32 = 1 << 15;
/// A pool has this many tiles for each place, which is twice what a soup of Life needs on average.
const TILES_PER_PLACE: u32 = 256;
const LEAST_TILES: u32 = 1 << 17;

shared_struct! {
    /// An entry of the table: see `shaders/world/hunt/clumps.wgsl`.
    pub struct KnownClump {
        pub key: u64,
        pub reported_up_to: u64,
        pub first: IVec3,
        pub is_traveller: u32,
        pub end: IVec3,
        pub _after_end: u32,
        pub velocity: Vec3,
        pub _after_velocity: u32,
    }
}

shared_struct! {
    struct Orders {
        size: UVec3,
        row_words: u32,
        places: u32,
        offered: u32,
        retired: u32,
        _padding: u32,
    }
}

/// What a submission is to do.
pub struct Assignment<'a> {
    /// Only this many places take new soups.
    pub places: u32,
    /// The seeds of the soups on offer, which are taken in order. Their cells follow each other from `cells` on.
    pub offered: &'a [u64],
    pub cells: &'a Block,
    /// The seeds of the soups that the CPU has finished.
    pub retired: &'a [u64],
    /// New entries of the table, with their slots.
    pub learnt: &'a [(u32, KnownClump)],
}

pub struct SoupPool {
    places: u32,
    pipelines: Pipelines,
    buffers: Buffers,
    bindings: BindGroups,
}

/// The generations in a pass.
pub fn depth(rule: &Rule) -> u32 {
    if rule.is_3d() { 2 } else { 8 }
}

/// The rounds in a submission. More hide a GPU's latency, but a soup that waits for the CPU is stepped for longer.
fn rounds(gpu: &Gpu) -> u32 {
    if gpu.capacity.class == AdapterClass::Software { 2 } else { MOST_ROUNDS }
}

impl SoupPool {
    /// Creates a pool with 1/`part` of the places that would keep the adapter busy.
    pub fn new(gpu: &Gpu, rule: &Rule, part: u32) -> Result<Self, WorldError> {
        let busy = if gpu.capacity.class == AdapterClass::Software { 1 << 18 } else { 1 << 20 };
        let room = gpu.device.limits().max_storage_buffer_binding_size.min(gpu.memory_left() / 4);
        let most = (room / shaders::tile_bytes(rule)).clamp(LEAST_TILES.into(), busy);
        let places = (1 << most.ilog2()) / TILES_PER_PLACE / part;
        let tiles = (places * TILES_PER_PLACE).max(LEAST_TILES);
        let buffers = gpu.try_allocating(|| Buffers::new(gpu, rule, tiles, places))?;
        let pipelines = Pipelines::new(gpu, rule, tiles, places);
        Ok(Self { places, pipelines, buffers, bindings: BindGroups::default() })
    }

    /// The most soups that can run at once.
    pub fn places(&self) -> u32 {
        self.places
    }

    /// Submits `work` with some more rounds. The last submission's report must have been waited for.
    pub fn run(&self, mut work: Work, assignment: Assignment) -> PendingReport {
        let Assignment { places, offered, cells, retired, learnt } = assignment;
        let (gpu, Buffers { table, report, round: scratch, .. }) =
            (work.gpu.clone(), &self.buffers);
        if !learnt.is_empty() {
            let entries = Vec::from_iter(learnt.iter().map(|it| it.1));
            let entries =
                gpu.upload("clumps", bytemuck::cast_slice(&entries), wgpu::BufferUsages::COPY_SRC);
            let size = size_of::<KnownClump>() as u64;
            for (&(slot, _), at) in learnt.iter().zip(0..) {
                let to = u64::from(slot) * size;
                work.encoder().copy_buffer_to_buffer(&entries, at * size, table, to, size);
            }
        }
        work.encoder().clear_buffer(report, 0, Some(events_at()));

        let orders = Orders {
            size: cells.region.size,
            row_words: Block::words(cells.region.size.x),
            places,
            offered: offered.len() as u32,
            retired: retired.len() as u32,
            _padding: 0,
        };
        let upload = |bytes: &[u8]| gpu.upload("orders", bytes, wgpu::BufferUsages::STORAGE);
        let seeds = [offered, retired, &[0]].concat();
        let (orders, seeds) =
            (upload(bytemuck::bytes_of(&orders)), upload(bytemuck::cast_slice(&seeds)));
        let orders = [&orders, &seeds, &cells.buffer];
        let (pipelines, buffers) = (&self.pipelines, &self.buffers);
        pipelines.retire.run(&mut work, buffers, orders, (0, 0));
        for round in (0..rounds(&gpu)).map(|round| round % 2) {
            work.encoder().clear_buffer(scratch, 0, None);
            let run = |work: &mut Work, stages: &[shaders::Stage], pass| {
                work.reusing(&self.bindings, |work| {
                    stages.iter().for_each(|it| it.run(work, buffers, orders, (round, pass)))
                })
            };
            run(&mut work, &pipelines.sweep, 0);
            pipelines.plant.run(&mut work, buffers, orders, (round, 0));
            run(&mut work, &pipelines.examine, 0);
            (0..PASSES).for_each(|pass| run(&mut work, &pipelines.step, pass));
            run(&mut work, &pipelines.judge, 0);
        }
        PendingReport::after(work, report, self.places)
    }
}
