//! The usual ways to run Life on a GPU, for benchmarks to compare with.

use glam::UVec3;

use super::World;
use super::circuit_code::circuit_code;
use crate::gpu::{self, BindGroups, Binding, Gpu, GpuError, Shader, wgsl};
use crate::rule::Circuit;

/// A conventional Life kernel: an invocation steps one 32-cell word in 2D, and one cell (a whole texel) in 3D.
pub struct Baseline {
    gpu: Gpu,
    pipeline: wgpu::ComputePipeline,
    textures: [wgpu::TextureView; 2],
    bindings: BindGroups,
    /// The size in texels.
    size: UVec3,
    generation: u64,
}

impl Baseline {
    /// Copies a world, which must be a square or cubic two-state torus with sides that are a multiple of 64.
    pub async fn copy_of(world: &World) -> Result<Self, GpuError> {
        let gpu = world.gpu.clone();
        let rule = world.rule();
        let cells = world.bounds().size;
        let (shader, size) = if rule.is_3d() {
            let [birth, survival] = rule.counts().expect("every 3D rule is totalistic");
            let shader = Shader::new("cell baseline", wgsl!("bench/cell"), &[])
                .with_constant("SIDE", cells.x)
                .with_constant("CELLS", 27u32)
                .with_constant("BIRTH", birth.0)
                .with_constant("SURVIVAL", survival.0);
            (shader, cells)
        } else {
            let shader = Shader::new("word baseline", wgsl!("bench/word"), &[])
                .with_constant("WORDS", cells.x / 32)
                .with_constant("HEIGHT", cells.y)
                .with_code(&circuit_code(&Circuit::compile(&rule), "u32"));
            (shader, cells.with_x(cells.x / 32))
        };
        use wgpu::TextureUsages as Usage;
        let usage = Usage::STORAGE_BINDING | Usage::COPY_SRC | Usage::COPY_DST;
        let format = wgpu::TextureFormat::R32Uint;
        let texture = |_| gpu.texture("baseline cells", size, format, usage, |_| {});
        let textures = gpu.try_allocating(|| [0, 1].map(texture))?;
        let pipeline = gpu.compute_pipeline(&shader, "step_once");
        gpu.queue.write_texture(
            textures[0].texture().as_image_copy(),
            bytemuck::cast_slice(&texels_of(world).await?),
            rows(size, 4 * size.x),
            gpu::extent(size),
        );
        Ok(Self { gpu, pipeline, textures, bindings: BindGroups::default(), size, generation: 0 })
    }

    pub async fn step(&mut self, generations: u64) -> Result<(), GpuError> {
        let goal = self.generation + generations;
        let groups = (self.size + UVec3::new(7, 7, 0)) / UVec3::new(8, 8, 1);
        self.gpu
            .run_until_done(|work| {
                while self.generation < goal && !work.is_spent() {
                    let [from, to] =
                        [0, 1].map(|by| &self.textures[(self.generation + by) as usize % 2]);
                    let pair = [Binding::Texture(0, from), Binding::Texture(1, to)];
                    work.reusing(&self.bindings, |work| {
                        work.dispatch(&self.pipeline, &pair, groups)
                    });
                    work.charge(9 * u64::from(self.size.element_product()));
                    self.generation += 1;
                }
                self.generation == goal
            })
            .await
    }

    /// Whether `world` has the same cells.
    pub async fn agrees_with(&self, world: &World) -> Result<bool, GpuError> {
        let stride = (4 * self.size.x).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let texture = self.textures[self.generation as usize % 2].texture();
        let mut work = self.gpu.one_off_work();
        let texels =
            work.read_with(u64::from(stride * self.size.y * self.size.z), |encoder, buffer| {
                let target = wgpu::TexelCopyBufferInfo { buffer, layout: rows(self.size, stride) };
                encoder.copy_texture_to_buffer(texture.as_image_copy(), target, texture.size());
            });
        work.submit();
        let texels = texels.wait::<u32>().await?;
        let own = texels.chunks(stride as usize / 4).flat_map(|row| &row[..self.size.x as usize]);
        Ok(own.eq(&texels_of(world).await?))
    }
}

fn rows(size: UVec3, stride: u32) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout {
        offset: 0,
        bytes_per_row: Some(stride),
        rows_per_image: Some(size.y),
    }
}

/// Reads a world's cells back in the baseline's texel format.
async fn texels_of(world: &World) -> Result<Vec<u32>, GpuError> {
    let mut work = world.gpu.one_off_work();
    let block = world.cells.extract(&mut work, world.bounds(), 1);
    let words = work.submit_and_read::<u32>(&block.buffer).await?;
    if !world.rule().is_3d() {
        return Ok(words);
    }
    Ok(words.iter().flat_map(|word| (0..32).map(move |bit| word >> bit & 1)).collect())
}
