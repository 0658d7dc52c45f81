//! Compiles a rule into step pipelines, in the shape that suits the adapter.

use std::sync::{Arc, OnceLock};

use glam::{IVec2, UVec3, Vec3Swizzles};

use super::circuit_code::circuit_code;
use super::layout::{Band, MAX_DEPTH, TEXEL_CELLS, TILE_HEIGHT};
use crate::gpu::{Gpu, Shader, Shape, shared_struct, wgsl};
use crate::pattern::{Edges, Region};
use crate::rule::{Circuit, Rule};

/// Checkpoints, samples and wipes are a multiple of each of these apart, and ash repeats after any
/// but the last.
const DEPTHS: [u32; 7] = [16, 12, 8, 6, 4, 2, 1];
/// Shorter parts of a tile would be nearly all overlap.
const SHORTEST_PART: u32 = 16;

/// What a stage of a B/S rule holds for each word of cells, and the most gates that it takes.
const PLAIN_WORDS: usize = 5;
const PLAIN_GATES: usize = 32;

shared_struct! {
    pub struct Strips {
        first: IVec2,
        end: IVec2,
        height: u32,
        count: u32,
        background: [u32; 2],
        is_on_roster: u32,
        _padding: [u32; 3],
    }
}

pub struct Kernel {
    pub rule: Rule,
    pub edges: Edges,
    pub shape: Shape,
    /// Whether 16 cells in a row can lie across two texels.
    straddles: bool,
    circuit: Arc<Circuit>,
    /// From the deepest pass to a single generation, each compiled when first needed. Finding
    /// one among the device's pipelines would mean writing out its circuit at every pass.
    passes: Vec<(u32, OnceLock<wgpu::ComputePipeline>)>,
}

impl Kernel {
    /// Every kernel can step a world whose width is a multiple of this.
    pub const ANY_WIDTH: u32 = TEXEL_CELLS;

    /// A kernel for worlds that are `width` wide.
    pub fn new(rule: Rule, edges: Edges, width: u32, shape: Shape) -> Self {
        let circuit = Circuit::compile(&rule);
        let deepest = if rule.is_3d() { 1 } else { affordable_depth(&circuit, shape) };
        let mut depths = vec![deepest, deepest.min(3), 1];
        depths.dedup();
        let narrow_end = width > TEXEL_CELLS && (1..MAX_DEPTH).contains(&(width % TEXEL_CELLS));
        Self {
            rule,
            edges,
            shape,
            straddles: edges == Edges::Torus && narrow_end,
            circuit,
            passes: depths.into_iter().map(|depth| (depth, OnceLock::new())).collect(),
        }
    }

    /// Logic operations for each word of cells and generation.
    pub fn gates(&self) -> usize {
        self.circuit.gates()
    }

    /// Whether a cell is stored as its difference from a background that the rule brings to life.
    fn is_relative(&self) -> bool {
        self.edges.is_planar() && self.rule.birth.contains(0)
    }

    /// Whether stored cells that were all dead are all alive on every other generation.
    pub fn strobes(&self) -> bool {
        self.rule.strobes() && !self.is_relative()
    }

    /// Whether relative cells are stored against a live background. Golly's convention is that one
    /// which would stay alive has always been so.
    pub fn is_background_alive(&self, generation: u64) -> bool {
        self.is_relative() && (!self.rule.strobes() || generation % 2 == 1)
    }

    /// Whether stored cells that are all dead stay so.
    pub(super) fn keeps_emptiness(&self) -> bool {
        !self.rule.birth.contains(0) || self.is_relative()
    }

    pub fn depths(&self) -> impl Iterator<Item = u32> {
        self.passes.iter().map(|(depth, _)| *depth)
    }

    /// What a pass costs for each texel.
    pub(super) fn cost(&self, depth: u32) -> u64 {
        if self.rule.is_3d() {
            8
        } else {
            4 + u64::from(depth) * self.gates().div_ceil(PLAIN_GATES) as u64
        }
    }

    pub(super) fn pipeline(&self, gpu: &Gpu, depth: u32) -> &wgpu::ComputePipeline {
        let pass = self.passes.iter().find(|pass| pass.0 == depth).expect("one of its depths");
        pass.1.get_or_init(|| gpu.compute_pipeline(&self.shader(depth), "step_strips"))
    }

    /// The strips that cover `region` in a pass between two generations.
    pub(super) fn strips(&self, region: Region, generations: [u64; 2]) -> Strips {
        let (columns, rows) = (region.size.x.div_ceil(TEXEL_CELLS), region.size.y);
        let wanted =
            self.shape.invocations.div_ceil(columns * region.size.z.div_ceil(self.shape.slab));
        // A workgroup steps one slab, and would idle with too few strips.
        let filling = self.shape.workgroup.div_ceil(columns);
        let height =
            rows.div_ceil(wanted).clamp(self.shape.shortest_strip, self.shape.tallest_strip);
        let count = rows.div_ceil(height.min(rows.div_ceil(filling)));
        let first = region.min.yz();
        let end = region.end().yz();
        let height = rows.div_ceil(count);
        let background = generations.map(|at| u32::from(self.is_background_alive(at)) * u32::MAX);
        Strips { first, end, height, count, background, ..Strips::default() }
    }

    /// The same for the share of a roster that `region` stands for.
    pub(super) fn strips_on_roster(&self, region: Region, generations: [u64; 2]) -> Strips {
        let height = self.shape.shortest_strip.clamp(SHORTEST_PART, TILE_HEIGHT);
        let count = TILE_HEIGHT.div_ceil(height);
        Strips { height, count, is_on_roster: 1, ..self.strips(region, generations) }
    }

    /// The workgroups for so many columns of strips, or tiles.
    pub(super) fn workgroups(&self, strips: &Strips, columns: u32) -> UVec3 {
        let slabs = ((strips.end.y - strips.first.y) as u32).div_ceil(self.shape.slab);
        UVec3::new((columns * strips.count).div_ceil(self.shape.workgroup), slabs, 1)
    }

    fn shader(&self, depth: u32) -> Shader {
        let structs = &[Band::LAYOUT, Strips::LAYOUT];
        let shader = if self.rule.is_3d() {
            let files = wgsl!("world/cells", "world/roster", "world/strips", "world/step_3d");
            Shader::new("step 3D", files, structs)
                .with_constant("SLAB", self.shape.slab)
                .with_constant("SLAB_AND_SIDES", self.shape.slab + 2)
                .with_code(&circuit_code(&self.circuit, "vec4u"))
        } else {
            let files = wgsl!("world/cells", "world/roster", "world/strips", "world/step_2d");
            let batch = if depth == self.shape.depth { self.shape.batch } else { 1 };
            Shader::new("step 2D", files, structs)
                .with_constant("DEPTH", depth)
                .with_constant("BATCH", batch)
                .with_constant("WORDS", 5u32)
                .with_constant("STRADDLES", self.straddles)
                .with_constant("RELATIVE", self.is_relative())
                .with_code(&circuit_code(&self.circuit, "u32"))
        };
        shader
            .with_constant("PLANES", self.rule.planes())
            .with_constant("WORKGROUP", self.shape.workgroup)
            .with_constant("WALL", self.edges == Edges::Wall)
    }
}

/// A shape's depth is meant for B/S rules. A stage that holds more would overflow a GPU's registers,
/// and one that computes more gains less from depth than it costs to compile.
fn affordable_depth(circuit: &Circuit, shape: Shape) -> u32 {
    let words = 2 * circuit.keep.outputs.len() + circuit.combine.outputs.len();
    let depth = shape.depth as usize;
    let most = (depth * PLAIN_WORDS / words).min(depth * PLAIN_GATES / circuit.gates().max(1));
    DEPTHS.into_iter().find(|&fitting| fitting as usize <= most.min(depth)).unwrap_or(1)
}
