//! The list of worlds that a batch works on, and what it reports of each.

use glam::{IVec2, UVec3};

use crate::gpu::{Binding, Gpu, GpuError, Readback, Work, shared_struct};
use crate::pattern::Region;

shared_struct! {
    pub(super) struct Member {
        rule: [u32; 4],
        place: u32,
        _padding: [u32; 3],
    }
}

impl Member {
    pub fn new(place: u32, rule: [u32; 4]) -> Self {
        Self { rule, place, _padding: [0; 3] }
    }
}

shared_struct! {
    pub(super) struct MemberTotals {
        population: u32,
        changed: u32,
        fingerprint: [u32; 2],
        bounds: [IVec2; 2],
    }
}

pub(super) struct Members {
    pub count: u32,
    list: wgpu::Buffer,
    totals: wgpu::Buffer,
}

impl Members {
    pub fn of(gpu: &Gpu, members: &[Member]) -> Self {
        Self {
            count: members.len() as u32,
            list: gpu.upload("members", bytemuck::cast_slice(members), wgpu::BufferUsages::STORAGE),
            totals: gpu.storage("totals", (members.len() * size_of::<MemberTotals>()) as u64),
        }
    }

    pub fn list(&self) -> Binding<'_> {
        Binding::Buffer(5, &self.list)
    }

    pub fn totals(&self) -> Binding<'_> {
        Binding::Buffer(6, &self.totals)
    }

    /// Starts reading back the totals, and clears them. `size` is the size of each world.
    pub(super) fn read_totals(&self, work: &mut Work, size: UVec3) -> Reports {
        let totals = work.read(&self.totals);
        work.encoder().clear_buffer(&self.totals, 0, None);
        Reports { totals, size }
    }
}

/// The measurements of one world in a batch. The box is relative to the world's corner, and spans every z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    /// The number of cells that are not dead.
    pub population: u32,
    /// The number of cells that the last pass changed, if that was requested.
    pub changed: u32,
    pub fingerprint: u64,
    pub bounds: Option<Region>,
}

/// Reports that are being read back from the GPU.
pub struct Reports {
    totals: Readback,
    size: UVec3,
}

impl Reports {
    /// Waits for the reports, whose work must have been submitted.
    pub async fn wait(&self) -> Result<Vec<Report>, GpuError> {
        let size = self.size.as_ivec3();
        let region = |[from_end, from_start]: [IVec2; 2]| {
            let min = (size.truncate() - from_end).extend(0);
            (from_start != IVec2::ZERO).then(|| Region::between(min, from_start.extend(size.z)))
        };
        let report = |MemberTotals { population, changed, fingerprint, bounds }| Report {
            population,
            changed,
            fingerprint: bytemuck::cast(fingerprint),
            bounds: region(bounds),
        };
        Ok(self.totals.wait().await?.into_iter().map(report).collect())
    }
}
