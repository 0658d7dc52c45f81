//! The buffers of a [`SoupPool`](super::SoupPool), and the dispatches that make up a round.

use glam::UVec3;

use super::report::{Event, ExportedRow, most_events, report_bytes};
use super::{
    CLUMPS, KnownClump, MOST_CELLS, MOST_GENERATIONS, Orders, PASSES, PROBES, SLOTS, TRACES, depth,
    rounds,
};
use crate::gpu::{AdapterClass, Binding, Gpu, Lease, Shader, Work, wgsl};
use crate::rule::{Circuit, Rule};
use crate::world::circuit_code::circuit_code;

/// The sizes of the structs in `shaders/world/hunt/` that only the GPU reads.
const SOUP_BYTES: u64 = 64;
const CLUMP_BYTES: u64 = 32;
/// One plane of a tile.
const ROWS_BYTES: u64 = 32;
const TEXTURE_WIDTH: u32 = 4096;
/// A whole pass is written out for a circuit of up to this many gates, which saves the rows that are no longer needed.
const MOST_UNROLLED_GATES: usize = 40;

fn corners(rule: &Rule) -> u32 {
    if rule.is_3d() { 8 } else { 4 }
}

/// The number of shards: see `tiles.wgsl`. A software driver has 64 invocations for each core.
fn shards(gpu: &Gpu) -> u32 {
    let is_software = gpu.capacity.class == AdapterClass::Software;
    if is_software { 1 << (gpu.kernel_config().invocations / 64).clamp(1, 8).ilog2() } else { 1 }
}

/// Roughly the memory for each tile.
pub fn tile_bytes(rule: &Rule) -> u64 {
    2 * ROWS_BYTES * u64::from(rule.planes()) + record_bytes(rule) + 32
}

/// The size of a `Tile` in WGSL.
fn record_bytes(rule: &Rule) -> u64 {
    4 * u64::from(corners(rule)) + 32
}

pub struct Buffers {
    tiles: wgpu::Buffer,
    soups: wgpu::Buffer,
    allocation: wgpu::Buffer,
    pub round: wgpu::Buffer,
    traces: wgpu::Buffer,
    pub report: wgpu::Buffer,
    pub table: wgpu::Buffer,
    clumps: wgpu::Buffer,
    /// The cells of the even and the odd grid.
    grids: [wgpu::TextureView; 2],
    _lease: Lease,
}

impl Buffers {
    pub fn new(gpu: &Gpu, rule: &Rule, tiles: u32, places: u32) -> Self {
        let (count, trace_bytes) =
            (u64::from(tiles), ROWS_BYTES * u64::from(rule.planes() + 1) + 16);
        let shards = u64::from(shards(gpu));
        let sizes = [
            count * record_bytes(rule),
            u64::from(places) * SOUP_BYTES,
            8 + 4 * count + shards * (8 + 5 * 4 * count),
            shards * 128 + 8 + 4 * count,
            u64::from(TRACES) * trace_bytes,
            report_bytes(places),
            u64::from(SLOTS) * size_of::<KnownClump>() as u64,
            u64::from(CLUMPS) * CLUMP_BYTES,
        ];
        let size = UVec3::new(TEXTURE_WIDTH, 2 * tiles * rule.planes() / TEXTURE_WIDTH, 1);
        let usage = wgpu::TextureUsages::STORAGE_BINDING;
        let grids = [(); 2].map(|()| {
            gpu.texture("soup pool", size, wgpu::TextureFormat::Rgba32Uint, usage, |_| {})
        });
        let bytes = sizes.iter().sum::<u64>() + 2 * ROWS_BYTES * count * u64::from(rule.planes());
        let [tiles, soups, allocation, round, traces, report, table, clumps] =
            sizes.map(|size| gpu.storage("soup pool", size));
        let _lease = gpu.lease(bytes, grids.iter().map(|it| it.texture().clone()).collect());
        Self { tiles, soups, allocation, round, traces, report, table, clumps, grids, _lease }
    }
}

/// One dispatch.
pub struct Stage {
    pipeline: wgpu::ComputePipeline,
    /// The numbers of the bindings that it uses.
    bindings: &'static [u32],
    workgroups: u32,
}

impl Stage {
    /// `orders` are the buffers of one submission, and `clock` is the parity of the round and the pass within it.
    pub fn run(
        &self,
        work: &mut Work,
        buffers: &Buffers,
        orders: [&wgpu::Buffer; 3],
        clock: (u32, u32),
    ) {
        let pass = clock.1 as usize;
        let clock = work.gpu.uniform(&[clock.0, clock.1, 0, 0]);
        let Buffers { tiles, soups, allocation, round, traces, report, table, clumps, .. } =
            buffers;
        let [orders, seeds, blocks] = orders;
        let all = [
            &clock, tiles, soups, allocation, round, traces, report, orders, seeds, blocks, table,
            clumps,
        ];
        let bindings = self.bindings.iter().map(|&at| match all.get(at as usize) {
            Some(buffer) => Binding::Buffer(at, buffer),
            // The first pass reads the even grid, and writes the odd one.
            None => Binding::Texture(at, &buffers.grids[(at as usize + pass) % 2]),
        });
        work.dispatch(&self.pipeline, &Vec::from_iter(bindings), UVec3::new(self.workgroups, 1, 1));
    }
}

pub struct Pipelines {
    pub retire: Stage,
    pub sweep: [Stage; 1],
    pub plant: Stage,
    pub examine: [Stage; 4],
    pub step: [Stage; 2],
    pub judge: [Stage; 1],
}

impl Pipelines {
    pub fn new(gpu: &Gpu, rule: &Rule, tiles: u32, places: u32) -> Self {
        let config = gpu.kernel_config();
        // Each invocation takes every so many items of a list, whose length only the GPU knows.
        // The other loops must have more invocations than stepping, to keep within the turns that a software driver allows.
        let step_grid =
            if config.invocations < 1024 { config.invocations } else { 4 * config.invocations };
        let [step_grid, grid] =
            [step_grid, step_grid.max(1024)].map(|it| it.next_multiple_of(config.workgroup));
        let sized = |shader: Shader| {
            shader
                .with_constant("WORKGROUP", config.workgroup)
                .with_constant("GRID", grid)
                .with_constant("SHARDS", shards(gpu))
                .with_constant("STEP_GRID", step_grid)
                .with_constant("TEXTURE_WIDTH", TEXTURE_WIDTH)
                .with_constant("TILES", tiles)
                .with_constant("TRACES", TRACES)
                .with_constant("PASSES", PASSES)
                .with_constant("DEPTH", depth(rule))
                .with_constant("IS_3D", rule.is_3d())
                .with_constant("CORNERS", corners(rule))
                .with_constant("HEIGHT", 2 * depth(rule))
                .with_constant("TILE_ROWS", 16u32)
                .with_constant("PLANES", rule.planes())
        };
        let circuit = Circuit::compile(rule);
        let pairs = if circuit.gates() <= MOST_UNROLLED_GATES { depth(rule) / 2 } else { 1 };
        let files = wgsl!("world/scramble", "world/hunt/tiles", "world/hunt/step");
        let stepping = sized(Shader::new("step soups", files, &[]))
            .with_constant("IS_2D", !rule.is_3d())
            .with_constant("WINDOW_ROWS", 8 * corners(rule))
            .with_constant("INNER_ROWS", 8 * corners(rule) - 2)
            .with_constant("PAIRS", pairs)
            .with_constant("EVEN_BACKGROUND", rule.background(0) == Some(true))
            .with_constant("ODD_BACKGROUND", rule.background(1) == Some(true))
            .with_code(&circuit_code(&circuit, "u32"));
        let files = wgsl!(
            "world/scramble",
            "world/hunt/tiles",
            "world/hunt/report",
            "world/hunt/growth",
            "world/hunt/soups",
            "world/hunt/clumps"
        );
        let structs = &[Orders::LAYOUT, KnownClump::LAYOUT, Event::LAYOUT, ExportedRow::LAYOUT];
        let keeping = sized(Shader::new("keep soups", files, structs))
            .with_constant("ROUNDS", rounds(gpu))
            .with_constant("MOST_CELLS", MOST_CELLS)
            .with_constant("MOST_GENERATIONS", MOST_GENERATIONS)
            .with_constant("SLOTS", SLOTS)
            .with_constant("PROBES", PROBES)
            .with_constant("CLUMPS", CLUMPS)
            .with_constant("EVENTS", most_events(places))
            .with_constant("ROWS_IN_REACH", if rule.is_3d() { 25u32 } else { 5 });
        let stage = |shader, entry, invocations: u32, bindings| Stage {
            pipeline: gpu.compute_pipeline(shader, entry),
            bindings,
            workgroups: invocations / config.workgroup,
        };
        Self {
            retire: stage(&keeping, "retire", places, &[2, 7, 8]),
            sweep: [stage(&keeping, "sweep", grid, &[0, 1, 2, 3, 4, 5])],
            plant: stage(&keeping, "plant", places, &[0, 1, 2, 3, 4, 6, 7, 8, 9, 13]),
            examine: [
                stage(&stepping, "trace_tiles", grid, &[1, 4, 5, 12]),
                stage(&keeping, "find_clumps", grid, &[1, 2, 4, 5, 6, 10, 11]),
                stage(&keeping, "check_courses", grid, &[2, 4, 10, 11]),
                stage(&keeping, "count_clumps", grid, &[2, 4, 6, 10, 11]),
            ],
            step: [
                stage(&stepping, "step_tiles", step_grid, &[0, 1, 2, 3, 4, 12, 13]),
                stage(&keeping, "grow", grid, &[0, 1, 2, 3, 4]),
            ],
            judge: [stage(&keeping, "judge", places, &[0, 2, 3, 6])],
        }
    }
}
