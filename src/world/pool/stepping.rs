//! Steps the rows of a pool in which something may happen.
//!
//! The argument of `sleep.rs` holds row by row: if the last pass changed no cell within its depth of some rows, an
//! identical pass will not change them, and both textures already hold their next state. Before a different pass, every
//! row near a cell is woken.
//!
//! ```text
//!   awake rows of each tile ──▶ plan: cut them into strips ──▶ step the strips ──▶ the next pass's awake rows
//! ```
//!
//! The CPU learns the number of awake tiles a little late. It uses that only to size and to slice the dispatches.

use bytemuck::cast_slice;
use glam::{IVec2, UVec3};

use super::ghost_zone::stored_region;
use super::{Pool, SlotRange, TILE_SIDE, Tile, in_workgroups_of_64};
use crate::gpu::{BindGroups, Binding, Gpu, KernelConfig, Shader, Work, shared_struct, wgsl};
use crate::world::cells::BandTexture;
use crate::world::layout::{Band, Layout, MAX_DEPTH};
use crate::world::sleep::PassKey;
use crate::world::{Cells, Kernel, RowCursor};

pub static LINK: Shader = Shader::new(
    "link tiles",
    wgsl!("world/cells", "world/pool/slots", "world/pool/link"),
    &[Tile::LAYOUT],
);

pub static PLAN: Shader = Shader::new(
    "plan strips",
    wgsl!("world/cells", "world/pool/slots", "world/pool/waking", "world/pool/plan"),
    &[Band::LAYOUT, SlotRange::LAYOUT, PoolPassUniforms::LAYOUT],
);

/// The number of bins of strips, and the bytes of one set of counters. See `waking.wgsl`.
const BINS: u64 = 7;
const COUNTER_BYTES: u64 = 4 * (BINS + 1);
/// Roughly how many tiles one occupied tile wakes before a different pass.
const SPREAD: u32 = 3;
/// The most tiles for one invocation, however wrong the forecast, because drivers cut long loops short.
const MOST_TILES_EACH: u32 = 128;

shared_struct! {
    pub struct PoolPassUniforms {
        rule: [u32; 4],
        background: [u32; 2],
        inside_first: IVec2,
        inside_end: IVec2,
        parity: u32,
        depth: u32,
        share: u32,
        shares: u32,
        most_parts: u32,
        fewest_strips: u32,
        bin_capacity: u32,
        skips_empty_rows: u32,
        lacks_spare: u32, _padding: u32,
    }
}

/// A pass that has been planned, and is recorded in one or more equal dispatches.
#[derive(Clone, Copy)]
pub struct PoolPass {
    uniforms: PoolPassUniforms,
    workgroups: u32,
    /// The cost of each dispatch.
    cost: u64,
}

pub struct PoolStepper {
    waking: wgpu::Buffer,
    strips: wgpu::Buffer,
    /// The set of counters that the next pass reads.
    parity: u32,
    /// The key of the passes that the awake rows are sufficient for, if any.
    key: Option<PassKey>,
    /// The estimated number of awake tiles.
    pub(super) awake: u32,
}

/// The most strips that a tile is cut into.
fn most_parts(config: KernelConfig) -> u32 {
    TILE_SIDE / config.shortest_strip.clamp(4, TILE_SIDE).next_power_of_two()
}

impl Pool {
    pub(super) fn store_records(&self, work: &mut Work, records: &[Tile]) {
        if !records.is_empty() {
            let changed =
                work.gpu.upload("tiles", cast_slice(records), wgpu::BufferUsages::STORAGE);
            let (bindings, count) =
                ([Binding::Buffer(4, &changed), self.tiles()], records.len() as u32);
            work.reusing(&BindGroups::default(), |work| {
                work.run((&LINK, "link"), &bindings, in_workgroups_of_64(count, 1))
            });
        }
    }
}

impl PoolStepper {
    pub fn new(gpu: &Gpu, layout: &Layout, pool: &Pool, config: KernelConfig) -> Self {
        let bin_capacity = layout.slots().max(4 * config.fewest_invocations());
        Self {
            waking: gpu.storage("waking", 2 * COUNTER_BYTES + 8 * u64::from(layout.slots())),
            strips: gpu.storage("strips", 8 * BINS * u64::from(bin_capacity)),
            parity: 0,
            key: None,
            awake: pool.table.occupied(),
        }
    }

    /// Makes the next pass wake every row near a cell, as it must after the last pass was abandoned.
    pub fn forget_last_pass(&mut self) {
        self.key = None;
    }

    pub(super) fn copy_awake_count(&self, encoder: &mut wgpu::CommandEncoder, to: &wgpu::Buffer) {
        encoder.copy_buffer_to_buffer(
            &self.waking,
            COUNTER_BYTES * u64::from(self.parity),
            to,
            0,
            4,
        );
    }

    /// Updates the occupancy of the tiles of a window that has been painted, and wakes them.
    pub fn review_paint(
        &self,
        work: &mut Work,
        pool: &Pool,
        window: &BandTexture,
        has_spare: bool,
    ) {
        let pages = window.page_table.as_ref().expect("a window on a pool has one");
        let uniforms = PoolPassUniforms {
            parity: self.parity,
            depth: MAX_DEPTH,
            lacks_spare: (!has_spare).into(),
            ..Default::default()
        };
        let uniform = work.gpu.uniform(&uniforms);
        let bindings = [
            window.uniform(),
            window.source(),
            Binding::Buffer(3, &uniform),
            Binding::Buffer(6, &self.waking),
            Binding::Buffer(7, pages),
            pool.tiles(),
            pool.occupancy(),
        ];
        let tiles = pages.size() as u32 / 4;
        work.run((&PLAN, "review_paint"), &bindings, in_workgroups_of_64(32 * tiles, 1));
        work.charge(u64::from(tiles * TILE_SIDE * window.band.planes));
    }

    /// Plans a pass of `stepping`, which is `kernel` or its stand-in, between two generations.
    pub fn begin_pass(
        &mut self,
        work: &mut Work,
        cells: &Cells,
        [kernel, stepping]: [&Kernel; 2],
        (key, generation): (PassKey, u64),
    ) -> PoolPass {
        let (pool, config) = (cells.expect_pool(), stepping.config);
        let inside = stored_region(kernel.edges, cells.board);
        let bin_capacity = (self.strips.size() / 8 / BINS) as u32;
        let mut uniforms = PoolPassUniforms {
            rule: kernel.stand_in.get().map_or([0; 4], |it| it.rule_data),
            background: kernel.backgrounds([generation, generation + u64::from(key.depth)]),
            inside_first: inside.min.truncate(),
            inside_end: inside.end().truncate(),
            parity: self.parity,
            depth: key.depth,
            most_parts: most_parts(config),
            fewest_strips: config.fewest_invocations().min(bin_capacity / 4),
            bin_capacity,
            skips_empty_rows: (!kernel.rule.has_b0()).into(),
            ..Default::default()
        };
        let uniform = work.gpu.uniform(&uniforms);
        let shared = [Binding::Buffer(3, &uniform), Binding::Buffer(6, &self.waking), pool.tiles()];
        let mut awake = self.awake;
        if self.key.replace(key) != Some(key) {
            awake = (SPREAD * pool.table.occupied()).min(pool.table.len());
            let entry = ((&PLAN, "wake_occupied"), &shared[..]);
            work.without_quota(|work| {
                pool.run_on_slots(work, entry, 16, &mut RowCursor::default())
            });
        }
        let awake = (awake + awake / 8).max(pool.table.len().div_ceil(MOST_TILES_EACH));
        let own = [Binding::Buffer(5, &self.strips), pool.occupancy()];
        let planners = awake.min(config.invocations.max(pool.table.len() / MOST_TILES_EACH));
        work.run((&PLAN, "plan"), &[&shared[..], &own].concat(), in_workgroups_of_64(planners, 1));
        self.parity = 1 - self.parity;

        let parts =
            1 << (2 * config.fewest_invocations() / awake).clamp(1, uniforms.most_parts).ilog2();
        let strips = awake * parts;
        let cost = config.cost(strips, stepping.strip_cost(TILE_SIDE / parts, key.depth));
        let affordable = cost.div_ceil(work.quota().max(1)).next_power_of_two();
        uniforms.shares =
            affordable.min(strips.div_ceil(config.fewest_invocations()).into()) as u32;
        let each = |strips: u32| strips.div_ceil(uniforms.shares);
        let invocations =
            each(strips).min(config.invocations).max(each(pool.table.len() / MOST_TILES_EACH));
        let workgroups = invocations.div_ceil(config.workgroup);
        PoolPass { uniforms, workgroups, cost: cost / u64::from(uniforms.shares) }
    }

    /// Continues a pass, and returns whether it is done.
    pub fn step(
        &self,
        work: &mut Work,
        [from, to]: [&Cells; 2],
        stepping: &Kernel,
        PoolPass { uniforms, workgroups, cost }: &mut PoolPass,
    ) -> bool {
        let pool = from.expect_pool();
        while uniforms.share < uniforms.shares && (uniforms.share == 0 || !work.is_spent()) {
            let uniform = work.gpu.uniform(uniforms);
            let bindings = [
                from.bands[0].uniform(),
                from.bands[0].source(),
                to.bands[0].destination(),
                Binding::Buffer(3, &uniform),
                Binding::Buffer(5, &self.strips),
                Binding::Buffer(6, &self.waking),
                pool.tiles(),
                pool.occupancy(),
            ];
            let pipeline = stepping.pool_pipeline(&work.gpu, uniforms.depth).clone();
            work.dispatch(&pipeline, &bindings, UVec3::new(*workgroups, 1, 1));
            work.charge(*cost);
            uniforms.share += 1;
        }
        uniforms.share == uniforms.shares
    }
}
