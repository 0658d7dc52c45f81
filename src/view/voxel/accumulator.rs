//! Accumulates samples into a picture, within each frame's quota.
//!
//! A scene that has just changed gets a *sketch*: as many samples as the quota allows, at a lower resolution if
//! necessary. While the scene stays still, full-size samples are averaged in, some rows each frame. The first
//! samples estimate the ambient light, without noise. Later samples path-trace it.

use std::ops::Range;

use glam::UVec2;

use super::bloom::Bloom;
use crate::gpu::{Gpu, Work};

pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
/// The number of samples that estimate the ambient light.
pub const ESTIMATED: u32 = 16;
/// The weight of an estimated sample against a traced one. It hides the noise of the first traced samples.
const ESTIMATE_WEIGHT: u32 = 2;
/// The quota cost of one sample of one pixel: estimated, and traced.
const COST: u64 = 8;
const TRACED_COST: u64 = 20;
/// A pass adds about 1/24 of the average or more, or `f16` would lose it. So later passes take several samples.
const SMALLEST_PART: u32 = 24;

/// A sketch's quality levels. Each doubles the cost, and level 0 is one sample per screen pixel.
const QUALITIES: Range<i32> = -4..4;

/// Samples to add to some rows of a texture.
pub struct SampleRows {
    pub texture: wgpu::TextureView,
    pub rows: Range<u32>,
    pub samples: Range<u32>,
    pub is_traced: bool,
    /// The weight of these samples in the new average.
    pub weight: f64,
    /// Screen pixels per texel, along each axis.
    pub enlargement: f32,
}

/// The number of samples that a picture gets.
#[derive(Clone, Copy, Default)]
pub struct SamplePlan {
    pub samples: u32,
    /// The number of samples that are estimated before tracing begins.
    pub estimated: u32,
}

pub struct Accumulator {
    pub size: UVec2,
    plan: SamplePlan,
    quality: i32,
    /// The latest reduced-resolution sketch, and its quality level.
    small: Option<(i32, wgpu::TextureView)>,
    full: wgpu::TextureView,
    pub bloom: Bloom,
    /// The number of samples in all of `full`, and the number of rows that already have the next ones.
    pub samples_done: u32,
    rows_done: u32,
}

pub fn texture(gpu: &Gpu, size: UVec2) -> wgpu::TextureView {
    gpu.texture("samples", size.extend(1), FORMAT, wgpu::TextureUsages::RENDER_ATTACHMENT, |_| {})
}

fn enlargement(quality: i32) -> f32 {
    (-quality as f32 / 2.0).exp2()
}

impl Accumulator {
    pub fn new(gpu: &Gpu, size: UVec2) -> Self {
        let (plan, full) = (SamplePlan::default(), texture(gpu, size));
        Self {
            bloom: Bloom::new(gpu, size),
            size,
            plan,
            quality: QUALITIES.start,
            small: None,
            full,
            samples_done: 0,
            rows_done: 0,
        }
    }

    pub fn is_finished(&self) -> bool {
        self.samples_done >= self.plan.samples
    }

    pub fn start(&mut self, plan: SamplePlan) {
        (self.plan, self.samples_done, self.rows_done) = (plan, 0, 0);
    }

    /// Plans a whole picture within the quota. Call it right after [`Self::start`].
    pub fn sketch(&mut self, work: &mut Work) -> Vec<SampleRows> {
        let full_cost = u64::from(self.size.element_product()) * COST;
        let affordable = (work.left().max(1) as f64 / full_cost as f64).log2();
        // Keep a quality that is slightly over budget, to avoid flickering between two levels.
        if !(-0.5..1.0).contains(&(affordable - f64::from(self.quality))) {
            self.quality = (affordable.floor() as i32).clamp(QUALITIES.start, QUALITIES.end - 1);
        }
        if self.quality >= 0 {
            return self.add_samples(work, full_cost << self.quality);
        }
        let enlargement = enlargement(self.quality);
        let size = (self.size.as_vec2() / enlargement).ceil().as_uvec2();
        work.charge(u64::from(size.element_product()) * COST);
        self.small.take_if(|(quality, _)| *quality != self.quality);
        let (_, small) = self.small.get_or_insert_with(|| (self.quality, texture(&work.gpu, size)));
        let texture = small.clone();
        vec![SampleRows {
            texture,
            rows: 0..size.y,
            samples: 0..1,
            is_traced: false,
            weight: 1.0,
            enlargement,
        }]
    }

    /// Plans as many more samples as the quota allows.
    pub fn refine(&mut self, work: &mut Work) -> Vec<SampleRows> {
        self.add_samples(work, work.left().max(1))
    }

    fn add_samples(&mut self, work: &mut Work, mut budget: u64) -> Vec<SampleRows> {
        let SamplePlan { samples: wanted, estimated } = self.plan;
        let weight_of =
            |count: u32| f64::from(count + (ESTIMATE_WEIGHT - 1) * count.min(estimated));
        let mut batches = Vec::new();
        while budget > 0 && !self.is_finished() {
            let (first, top) = (self.samples_done, self.rows_done);
            let is_traced = first >= estimated;
            let count =
                if is_traced { (first / SMALLEST_PART).clamp(1, wanted - first) } else { 1 };
            let row_cost =
                u64::from(self.size.x * count) * if is_traced { TRACED_COST } else { COST };
            let rows = budget.div_ceil(row_cost).min((self.size.y - top).into());
            budget = budget.saturating_sub(rows * row_cost);
            work.charge(rows * row_cost);
            let (rows, samples) = (top..top + rows as u32, first..first + count);
            (self.samples_done, self.rows_done) =
                if rows.end == self.size.y { (samples.end, 0) } else { (first, rows.end) };
            let (texture, weight) =
                (self.full.clone(), 1.0 - weight_of(first) / weight_of(samples.end));
            batches.push(SampleRows {
                texture,
                rows,
                samples,
                is_traced,
                weight,
                enlargement: 1.0,
            });
        }
        batches
    }

    /// The best whole picture so far, and its enlargement.
    pub fn best(&self) -> (&wgpu::TextureView, f32) {
        match &self.small {
            Some((quality, small)) if self.samples_done == 0 => (small, enlargement(*quality)),
            _ => (&self.full, 1.0),
        }
    }
}
