//! The kinds of pass that step a rule, how each divides its work, and what it costs.

mod pipelines;

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use glam::{IVec2, UVec3, Vec3Swizzles};
use web_time::Instant;

use super::layout::{Layout, MAX_DEPTH, TEXEL_CELLS, TILE_HEIGHT};
use super::members::Members;
use super::sleep_3d;
use crate::gpu::{KernelConfig, shared_struct};
use crate::pattern::{Edges, Region};
use crate::rule::{Circuit, Family, Rule};

/// The possible depths of a pass, in generations. Checkpoints, samples and wipes are a multiple of each apart, and
/// common ash repeats after any depth but 1.
const DEPTHS: [u32; 7] = [16, 12, 8, 6, 4, 2, 1];
/// The most generations in a long pass, and the rows that each of its workgroups holds.
pub(super) const LONG_DEPTH: u32 = 48;
const LONG_ROWS: u32 = 256;

/// The most gates in the circuit of a B/S rule.
const PLAIN_GATES: usize = 32;
/// In fewer columns than this, the two halo columns of a shuffled pass cost more than a word of halo does.
const FEWEST_SHUFFLED_COLUMNS: u32 = 16;

shared_struct! {
    pub struct Strips {
        first: IVec2,
        end: IVec2,
        height: u32,
        pub count: u32,
        background: [u32; 2],
        is_on_awake_list: u32,
        pub counter: u32,
        _padding: [u32; 2],
    }
}

/// The rules of a batch's worlds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rules {
    /// All worlds have this rule, which is compiled into the kernel.
    One(Rule),
    /// Each world has its own rule of this family, which the kernel reads as data.
    Any(Family),
}

/// The options of a kernel that steps a batch of worlds.
#[derive(Clone, Copy)]
struct Batched {
    has_halo: bool,
    rule_is_data: bool,
}

/// The kernel of a whole family of rules, which steps a world while its own kernel compiles: see `stand_in.rs`.
pub(super) struct StandIn {
    pub kernel: Kernel,
    /// A member list with one entry, which gives the kernel the world's rule.
    pub members: Members,
    /// The same rule, for a pass over a pool.
    pub rule_data: [u32; 4],
    pub since: Instant,
    pub is_compiling: AtomicBool,
    pub is_replaced: AtomicBool,
}

pub struct Kernel {
    pub rule: Rule,
    pub edges: Edges,
    pub config: KernelConfig,
    /// Whether the cells beside a texel can lie across two texels or, in 3D, anywhere but at the end of one.
    straddles: bool,
    /// Whether this kernel has a shuffled pass, because that suits the width which it was created for.
    pub(super) shuffles: bool,
    circuit: Arc<Circuit>,
    /// The pipeline for each depth, deepest first, compiled when first needed. Looking one up in the device's cache
    /// instead would mean generating the circuit's WGSL at every pass.
    passes: Vec<(u32, OnceLock<wgpu::ComputePipeline>)>,
    /// The same for a pool. Only sparse edges have any.
    pool_passes: Vec<(u32, OnceLock<wgpu::ComputePipeline>)>,
    /// The pipeline for long passes of any depth.
    long_pass: OnceLock<wgpu::ComputePipeline>,
    /// The pipeline for the deepest pass, with shuffles in place of a halo.
    shuffled_pass: OnceLock<wgpu::ComputePipeline>,
    batched: Option<Batched>,
    pub(super) stand_in: OnceLock<Box<StandIn>>,
}

impl Kernel {
    /// Every kernel can step a world whose width is a multiple of this.
    pub const ANY_WIDTH: u32 = TEXEL_CELLS;

    /// Creates a kernel for worlds that are `width` cells wide.
    pub fn new(rule: Rule, edges: Edges, width: u32, config: KernelConfig) -> Self {
        let mut kernel = Self::with_circuit((rule, Circuit::compile(&rule)), edges, width, config);
        // Only a sparse world's excerpts are dense, and their short replays are not worth compiling a deep pass for.
        kernel.passes.retain(|(depth, _)| *depth <= 3 || !edges.is_sparse());
        kernel.shuffles = config.subgroup.is_some()
            && !rule.is_3d()
            && !edges.is_sparse()
            && suits_shuffles(width, edges);
        kernel
    }

    fn with_circuit(
        (rule, circuit): (Rule, Arc<Circuit>),
        edges: Edges,
        width: u32,
        config: KernelConfig,
    ) -> Self {
        let deepest = if rule.is_3d() { 1 } else { affordable_depth(&circuit, config) };
        let mut depths = vec![deepest, deepest.min(3), 1];
        depths.dedup();
        let passes = |has_any: bool| {
            depths.iter().filter(|_| has_any).map(|&depth| (depth, OnceLock::new())).collect()
        };
        let narrow_end = match rule.is_3d() {
            true => !width.is_multiple_of(TEXEL_CELLS),
            false => width > TEXEL_CELLS && (1..MAX_DEPTH).contains(&(width % TEXEL_CELLS)),
        };
        Self {
            rule,
            edges,
            config,
            straddles: edges == Edges::Torus && narrow_end,
            shuffles: false,
            circuit,
            passes: passes(true),
            pool_passes: passes(edges.is_sparse()),
            long_pass: OnceLock::new(),
            shuffled_pass: OnceLock::new(),
            batched: None,
            stand_in: OnceLock::new(),
        }
    }

    /// Creates a kernel for a batch of worlds that are exactly `width` wide.
    pub(super) fn for_batch(rules: Rules, edges: Edges, width: u32, config: KernelConfig) -> Self {
        let (rule, circuit) = match rules {
            Rules::One(rule) => (rule, Circuit::compile(&rule)),
            Rules::Any(family) => (family.representative(), Circuit::of_family(family).into()),
        };
        let mut kernel = Self::with_circuit((rule, circuit), edges, width, config);
        kernel.passes.retain(|(depth, _)| *depth != 3);
        kernel.batched = Some(Batched {
            has_halo: edges == Edges::Wall || width != TEXEL_CELLS,
            rule_is_data: matches!(rules, Rules::Any(_)),
        });
        kernel
    }

    /// Returns a kernel for the same worlds that makes one generation per pass, under any rule of the same family.
    pub(super) fn with_rule_as_data(&self) -> Self {
        let rules = Rules::Any(Family::of(&self.rule));
        Self {
            straddles: self.straddles,
            batched: Some(Batched { has_halo: true, rule_is_data: true }),
            ..Self::for_batch(rules, self.edges, Self::ANY_WIDTH, self.config.shallow())
        }
    }

    /// The number of logic operations per word of cells per generation.
    pub fn gates(&self) -> usize {
        self.circuit.gates()
    }

    /// Whether a cell is stored as its difference from a background that the rule brings to life.
    fn is_relative(&self) -> bool {
        self.edges.is_planar() && self.rule.has_b0()
    }

    /// Whether empty stored cells become all alive on every other generation.
    pub fn strobes(&self) -> bool {
        self.rule.strobes() && !self.is_relative()
    }

    /// Whether cells are stored as their difference from a live background in that generation.
    pub fn is_background_alive(&self, generation: u64) -> bool {
        self.edges.is_planar() && self.rule.background(generation) == Some(true)
    }

    /// Whether empty stored cells stay empty.
    pub(super) fn keeps_emptiness(&self) -> bool {
        !self.rule.has_b0() || self.is_relative()
    }

    /// The depths of this kernel's passes in strips, the deepest first.
    pub fn depths(&self) -> impl Iterator<Item = u32> {
        self.passes.iter().map(|(depth, _)| *depth)
    }

    pub(super) fn deepest(&self) -> u32 {
        self.passes[0].0
    }

    /// The depths of this kernel's passes over a pool, the deepest first.
    pub(super) fn pool_depths(&self) -> impl Iterator<Item = u32> {
        self.pool_passes.iter().map(|(depth, _)| *depth)
    }

    pub(super) fn has_long_passes(&self) -> bool {
        self.config.long_passes && !self.rule.is_3d()
    }

    /// Whether long passes are faster than passes in strips on a world of that layout.
    pub(super) fn prefers_long_passes(&self, layout: &Layout) -> bool {
        let (deepest, dispatch) = (self.deepest(), self.config.dispatch_cost());
        let in_strips =
            u64::from(LONG_DEPTH / deepest) * (self.plain_cost(layout, deepest) + dispatch);
        let long = self.long_cost(layout, LONG_DEPTH) + dispatch;
        self.has_long_passes() && layout.bands.len() == 1 && long < in_strips
    }

    pub(super) fn shuffles_in(&self, layout: &Layout) -> bool {
        self.shuffles && suits_shuffles(layout.size.x, self.edges)
    }

    /// The cost of stepping a texel by one generation.
    fn generation_cost(&self) -> u64 {
        self.gates().div_ceil(PLAIN_GATES) as u64
    }

    /// The cost of one strip, including the extra rows above and below it that a pass of that depth needs.
    pub(super) fn strip_cost(&self, height: u32, depth: u32) -> u64 {
        let row = match self.rule.is_3d() {
            true => 8 * u64::from(self.config.slab),
            false => 4 + u64::from(depth) * self.generation_cost(),
        };
        u64::from((height + 2 * depth) * self.rule.planes()) * row
    }

    /// The cost of a plain pass: one that steps every cell, in strips.
    pub(super) fn plain_cost(&self, layout: &Layout, depth: u32) -> u64 {
        let band = &layout.bands[0];
        layout.bands.len() as u64
            * self.cost_of(&self.strips(band.region(), depth), band.columns, depth)
    }

    /// The cost of a pass over `columns` columns of `strips`.
    pub(super) fn cost_of(&self, strips: &Strips, columns: u32, depth: u32) -> u64 {
        let slabs = self.workgroups(strips, columns).y;
        self.config.cost(columns * strips.count * slabs, self.strip_cost(strips.height, depth))
    }

    /// Returns the cost and the strip height of the cheapest way to step that number of tiles.
    pub(super) fn awake_list_cost(&self, tiles: u32, depth: u32) -> (u64, u32) {
        let shortest = self.config.shortest_strip.min(TILE_HEIGHT);
        let heights = (0..=TILE_HEIGHT.ilog2()).rev().map(|power| 1 << power);
        let costed = |height: u32| {
            let strips = tiles * (TILE_HEIGHT / height);
            (self.config.cost(strips, self.strip_cost(height, depth)), height)
        };
        let allowed = heights.filter(|&height| height >= shortest);
        allowed.map(costed).min().expect("a whole tile will do")
    }

    /// The cost of a long pass. Its rows have seven words where a strip's have five, and each runs `keep` three times.
    pub(super) fn long_cost(&self, layout: &Layout, depth: u32) -> u64 {
        let invocations = self.long_strips(layout, depth).count * LONG_ROWS;
        let row = 12 + u64::from(depth) * self.generation_cost() * 9 / 4;
        u64::from(layout.columns() * layout.planes()) * u64::from(invocations) * row
    }

    /// Returns the strips that cover `region` in a pass of that depth.
    pub(super) fn strips(&self, region: Region, depth: u32) -> Strips {
        self.strips_of_many(region, depth, 1)
    }

    /// Like [`Self::strips`], for a dispatch that covers `region` in each of several worlds.
    pub(super) fn strips_of_many(&self, region: Region, depth: u32, worlds: u32) -> Strips {
        let (columns, rows) = (region.size.x.div_ceil(TEXEL_CELLS) * worlds, region.size.y);
        let across = columns * region.size.z.div_ceil(self.config.slab);
        let height_for = |invocations: u32| rows.div_ceil(invocations.div_ceil(across));
        // Strips that would be mostly overlap are worth it only if the adapter would otherwise idle.
        let [short, tall] =
            [self.config.invocations, self.config.fewest_invocations()].map(height_for);
        let height = (3 * depth).clamp(short, tall);
        let height = height.clamp(self.config.shortest_strip, self.config.tallest_strip);
        let height = if self.rule.is_3d() { height.min(sleep_3d::TALLEST_STRIP) } else { height };
        // A workgroup steps one slab, and would idle with too few strips.
        let filling = self.config.workgroup.div_ceil(columns);
        let count = rows.div_ceil(height.min(rows.div_ceil(filling)));
        let (first, end) = (region.min.yz(), region.end().yz());
        Strips { first, end, height: rows.div_ceil(count), count, ..Strips::default() }
    }

    /// Returns strips of that height for the part of the awake list that corresponds to the rows of `region`.
    pub(super) fn strips_on_awake_list(&self, region: Region, height: u32) -> Strips {
        let (first, end, count) = (region.min.yz(), region.end().yz(), TILE_HEIGHT / height);
        Strips { first, end, height, count, is_on_awake_list: 1, ..Strips::default() }
    }

    /// In a long pass, a whole workgroup steps each strip.
    pub(super) fn long_strips(&self, layout: &Layout, depth: u32) -> Strips {
        let height = LONG_ROWS - 2 * depth;
        Strips { height, count: layout.size.y.div_ceil(height), ..Strips::default() }
    }

    /// Returns `strips` with the background filled in, for a pass from the first generation to the second.
    pub(super) fn with_background(&self, strips: Strips, generations: [u64; 2]) -> Strips {
        Strips { background: self.backgrounds(generations), ..strips }
    }

    /// Returns the background in each of two generations, as a word of cells.
    pub(super) fn backgrounds(&self, generations: [u64; 2]) -> [u32; 2] {
        generations.map(|at| u32::from(self.is_background_alive(at)) * u32::MAX)
    }

    /// Returns the workgroup counts for `columns` columns of strips, or for that many tiles of an awake list.
    pub(super) fn workgroups(&self, strips: &Strips, columns: u32) -> UVec3 {
        let slabs = ((strips.end.y - strips.first.y) as u32).div_ceil(self.config.slab);
        UVec3::new((columns * strips.count).div_ceil(self.config.workgroup), slabs, 1)
    }

    /// Like [`Self::workgroups`], for a shuffled pass. Larger subgroups than the configured ones leave the last few idle.
    pub(super) fn shuffled_workgroups(&self, strips: &Strips, columns: u32) -> UVec3 {
        let lanes = self.config.subgroup.expect("the kernel has shuffles");
        let subgroups = ((columns + 2) * strips.count).div_ceil(lanes - 2);
        UVec3::new((subgroups * lanes).div_ceil(self.config.workgroup), 1, 1)
    }

    fn has_dense_walls(&self) -> bool {
        matches!(self.edges, Edges::Wall | Edges::Strip { .. })
    }
}

/// Whether a shuffled pass can step a dense world of that width, and is the faster there.
fn suits_shuffles(width: u32, edges: Edges) -> bool {
    let has_echo = edges == Edges::Torus && !width.is_multiple_of(TEXEL_CELLS);
    !has_echo && width.div_ceil(TEXEL_CELLS) >= FEWEST_SHUFFLED_COLUMNS
}

/// Returns the depth to use for a circuit. The configured depth is meant for B/S rules: a stage that holds more words
/// would overflow a GPU's registers, and one with more gates gains less from depth than it costs to compile.
fn affordable_depth(circuit: &Circuit, config: KernelConfig) -> u32 {
    // The words that a stage holds per word of cells. A B/S rule has two for each of two rows, and one of state.
    let (words, plain_words) = (2 * circuit.keep.outputs.len() + circuit.combine.outputs.len(), 5);
    let depth = config.depth as usize;
    let most = (depth * plain_words / words).min(depth * PLAIN_GATES / circuit.gates().max(1));
    DEPTHS.into_iter().find(|&fitting| fitting as usize <= most.min(depth)).unwrap_or(1)
}
