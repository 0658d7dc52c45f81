//! Assembles each kind of pass from its WGSL files and the rule's circuit, and compiles it when it is first needed.

use glam::{DMat3, DVec3};

use super::{Kernel, LONG_ROWS, Strips};
use crate::gpu::{Gpu, KernelConfig, Shader, StructLayout, wgsl};
use crate::world::circuit_code::circuit_code;
use crate::world::layout::Band;
use crate::world::pool::PoolPassUniforms;
use crate::world::sleep_3d::{BRICK_ROWS, BRICK_SLICES};

const STRUCTS: &[StructLayout] = &[Band::LAYOUT, Strips::LAYOUT];

/// The WGSL files that every step kernel starts with, followed by the named ones.
macro_rules! step_files {
    ($($name:literal),+) => {
        wgsl!("world/cells", "world/unpaged", "world/awake_list", "world/strips", "world/walls", $($name),+)
    };
}

impl Kernel {
    /// Compiles every pass now.
    pub(in crate::world) fn compile(&self, gpu: &Gpu) {
        self.depths().for_each(|depth| _ = self.pipeline(gpu, depth));
        self.pool_depths().for_each(|depth| _ = self.pool_pipeline(gpu, depth));
        _ = self.has_long_passes().then(|| self.long_pipeline(gpu));
        _ = self.shuffles.then(|| self.shuffled_pipeline(gpu));
    }

    pub(in crate::world) fn pipeline(&self, gpu: &Gpu, depth: u32) -> &wgpu::ComputePipeline {
        let pass = self.passes.iter().find(|pass| pass.0 == depth).expect("one of its depths");
        let entry = if self.batched.is_some() { "step_members" } else { "step_strips" };
        pass.1.get_or_init(|| gpu.compute_pipeline(&self.shader(depth), entry))
    }

    pub(in crate::world) fn pool_pipeline(&self, gpu: &Gpu, depth: u32) -> &wgpu::ComputePipeline {
        let pass = self.pool_passes.iter().find(|pass| pass.0 == depth).expect("one of its depths");
        pass.1.get_or_init(|| gpu.compute_pipeline(&self.pool_shader(depth), "step_tiles"))
    }

    pub(in crate::world) fn long_pipeline(&self, gpu: &Gpu) -> &wgpu::ComputePipeline {
        self.long_pass.get_or_init(|| {
            let files = step_files!("world/halo", "world/unshuffled", "world/step_long");
            let shader =
                self.shader_2d(Shader::new("long step", files, STRUCTS), 7, self.has_dense_walls());
            gpu.compute_pipeline(&shader.with_constant("WORKGROUP", LONG_ROWS), "step_rows")
        })
    }

    pub(in crate::world) fn shuffled_pipeline(&self, gpu: &Gpu) -> &wgpu::ComputePipeline {
        self.shuffled_pass.get_or_init(|| {
            let files = step_files!(
                "world/halo",
                "world/step_2d",
                "world/step_dense",
                "world/step_shuffled"
            );
            let shader = Shader::new("step shuffled", files, STRUCTS);
            let shader =
                self.strip_shader(shader, (self.deepest(), u32::MAX), (4, self.has_dense_walls()));
            gpu.compute_pipeline(&shader.with_constant("PRIMED_STAGES", 0u32), "step_subgroups")
        })
    }

    fn shader(&self, depth: u32) -> Shader {
        let (name, files): (_, &[&str]) = match (self.rule.is_3d(), self.batched) {
            (true, None) => ("step 3D", step_files!("world/step_3d", "world/sleep_3d")),
            (true, _) => (
                "step 3D batch",
                step_files!("world/step_3d", "world/batch/members", "world/batch/step"),
            ),
            (false, None) => (
                "step 2D",
                step_files!("world/halo", "world/unshuffled", "world/step_2d", "world/step_dense"),
            ),
            (false, _) => (
                "step 2D batch",
                step_files!(
                    "world/halo",
                    "world/unshuffled",
                    "world/step_2d",
                    "world/step_dense",
                    "world/batch/members",
                    "world/batch/step"
                ),
            ),
        };
        let shader = Shader::new(name, files, STRUCTS);
        if !self.rule.is_3d() {
            let words = if self.batched.is_none_or(|it| it.has_halo) { 5 } else { 4 };
            // Beside a shuffled pass, this one steps little but tiles.
            let most_rows = if self.shuffles { rows_for_short_strips(depth) } else { u32::MAX };
            return self
                .strip_shader(shader, (depth, most_rows), (words, self.has_dense_walls()))
                .with_constant("PRIMED_STAGES", 0u32);
        }
        self.with_rule(shader, "vec4u", self.has_dense_walls())
            .with_constant("SLAB", self.config.slab)
            .with_constant("SLAB_AND_SIDES", self.config.slab + 2)
            // A thicker slab has no registers to spare for more rows.
            .with_constant("TURN", if self.config.slab <= 2 { self.config.batch } else { 1 })
            .with_constant("STRADDLES", self.straddles)
            .with_constant("BRICK_ROWS", BRICK_ROWS)
            .with_constant("BRICK_SLICES", BRICK_SLICES)
            .with_constant("WORKGROUP", self.config.workgroup)
    }

    fn pool_shader(&self, depth: u32) -> Shader {
        let files = wgsl!(
            "world/cells",
            "world/pool/slots",
            "world/awake_list",
            "world/halo",
            "world/unshuffled",
            "world/step_2d",
            "world/pool/waking",
            "world/pool/step"
        );
        let shader = Shader::new("step pool", files, &[Band::LAYOUT, PoolPassUniforms::LAYOUT]);
        self.strip_shader(
            shader,
            (depth, rows_for_short_strips(depth)),
            (5, !self.edges.is_planar()),
        )
        .with_constant("PRIMED_STAGES", depth)
    }

    /// Adds the rule and the constants of `step_2d.wgsl`, which takes at most `most_rows` in each iteration.
    fn strip_shader(
        &self,
        shader: Shader,
        (depth, most_rows): (u32, u32),
        (words, has_walls): (u32, bool),
    ) -> Shader {
        // Only a pass of the configured depth is tuned. Other passes are rare, or already slow to compile.
        let is_deepest = depth == self.config.depth;
        // A wall's masks, or a second texel to each side, take the registers of a third row.
        let is_tight = depth <= KernelConfig::INTEGRATED.depth && (has_walls || self.straddles);
        let batch = self.config.batch.min(if is_tight { 2 } else { u32::MAX }).min(most_rows);
        self.shader_2d(shader, words, has_walls)
            .with_constant("DEPTH", depth)
            .with_constant("TURN", if is_deepest { batch } else { 1 })
            .with_constant("LEAN", is_deepest && self.config.lean)
            .with_constant("STRADDLES", self.straddles)
            .with_constant("WORKGROUP", self.config.workgroup)
    }

    /// Adds the rule and the constants of a 2D kernel whose rows have `words` words, including the halo.
    fn shader_2d(&self, shader: Shader, words: u32, has_walls: bool) -> Shader {
        let mirror = DMat3::from_diagonal(DVec3::new(-1.0, 1.0, 1.0));
        let mirrors = self.rule.counts().is_some() && self.rule.is_symmetric_under(mirror);
        let is_relative = self.is_relative() || self.batched.is_some_and(|it| it.rule_is_data);
        self.with_rule(shader, "u32", has_walls)
            .with_constant("WORDS", words)
            .with_constant("MIRRORS", mirrors)
            .with_constant("BATCHED", self.batched.is_some())
            .with_constant("RELATIVE", is_relative)
    }

    fn with_rule(&self, shader: Shader, word: &str, has_walls: bool) -> Shader {
        shader
            .with_code(&circuit_code(&self.circuit, word))
            .with_constant("PLANES", self.rule.planes())
            .with_constant("WALL", has_walls)
    }
}

/// The most rows in each iteration of a pass over short strips. If it is deep, more gain nothing and triple the compiling.
fn rows_for_short_strips(depth: u32) -> u32 {
    if depth > 8 { 1 } else { u32::MAX }
}
