//! Many small worlds of one size, in one pair of textures, which one dispatch steps or measures.
//!
//! Each world has a *place* (its index), and is stored like a single world, so the same kernels run on it. The
//! [enlisted](Batch::set_rules) places are the batch's *members*. A pass leaves every other place undefined.

mod boxes;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use glam::{IVec3, UVec3};

use super::members::{Member, MemberTotals, Members};
pub use super::members::{Report, Reports};
pub use boxes::CellBoxes;

pub use super::kernel::Rules;
use super::layout::{Band, Layout, TEXEL_BYTES};
use super::{Cells, Kernel, WorldError};
use crate::gpu::{BindGroups, Binding, Gpu, KernelConfig, Shader, Work, wgsl};
use crate::pattern::{Edges, Region};
use crate::rule::Rule;

static MEASURE: Shader = Shader::new(
    "measure batch",
    wgsl!(
        "world/cells",
        "world/unpaged",
        "world/awake_list",
        "world/strips",
        "world/scramble",
        "world/extent",
        "world/tally",
        "world/batch/members",
        "world/batch/measure"
    ),
    &[Band::LAYOUT, Member::LAYOUT, MemberTotals::LAYOUT],
);
/// The workgroup size in `batch/measure.wgsl`.
const MEASURING_WORKGROUP: u32 = 64;
/// More places would need more workgroups than a dispatch may have.
const MOST_PLACES: u32 = 1 << 16;

pub struct Batch {
    gpu: Gpu,
    kernel: Kernel,
    rules: Rules,
    /// The band that describes any one world, and its uniform buffer.
    band: Band,
    uniform: wgpu::Buffer,
    /// The present cells, and those from before the last pass.
    cells: [Cells; 2],
    members: Option<Members>,
    bindings: BindGroups,
    generation: u64,
}

impl Batch {
    /// Returns how many such worlds keep the adapter busy, in passes of a few milliseconds. Returns 0 if one world is
    /// so large that batching gains nothing.
    pub fn most_worlds(gpu: &Gpu, rule: &Rule, size: UVec3) -> u32 {
        let busy = (64 * u64::from(gpu.kernel_config().invocations)).max(1 << 17);
        let texels = busy.min(gpu.capacity.memory.0 / TEXEL_BYTES / 16);
        let layout = Layout::plan(size, rule, Edges::Torus, &gpu.capacity).ok();
        let room = |layout: Layout| {
            // The number of places across the texture is a power of two, so up to half of its width may be unused.
            let side = u64::from(gpu.capacity.texture_side);
            let fitting = side / u64::from(size.y) * (side / u64::from(2 * layout.columns()));
            let slices = u64::from(size.z * layout.planes());
            (texels * TEXEL_BYTES / layout.bytes()).min(fitting / slices)
        };
        layout.filter(|it| it.bands.len() == 1).map_or(0, room).min(MOST_PLACES.into()) as u32
    }

    /// The edges must be a torus or a wall.
    pub fn new(
        gpu: &Gpu,
        rules: Rules,
        (size, edges): (UVec3, Edges),
        places: u32,
        config: KernelConfig,
    ) -> Result<Self, WorldError> {
        let kernel = Kernel::for_batch(rules, edges, size.x, config);
        let mut layout = Layout::plan(size, &kernel.rule, edges, &gpu.capacity)?;
        let band = &mut layout.bands[0];
        let slices = size.z * band.planes * places;
        let most_across = (gpu.capacity.texture_side / band.columns).ilog2();
        band.across_log2 = slices.next_power_of_two().ilog2().min(most_across);
        let one = *band;
        band.extent.z *= places;
        let (layout, board) = (Arc::new(layout), Region { min: IVec3::ZERO, size });
        let cells = || Cells::new(gpu, layout.clone(), IVec3::ZERO, board);
        Ok(Self {
            gpu: gpu.clone(),
            kernel,
            rules,
            band: one,
            uniform: gpu.uniform(&one),
            cells: [cells()?, cells()?],
            members: None,
            bindings: BindGroups::default(),
            generation: 0,
        })
    }

    /// The region of each world, relative to its own corner.
    pub fn board(&self) -> Region {
        self.band.region()
    }

    pub fn planes(&self) -> u32 {
        self.band.planes
    }

    /// The number of generations that the batch has been stepped.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// Makes those places the members, each with its rule. There must be at least one.
    pub fn set_rules(&mut self, places: impl Iterator<Item = (u32, Rule)>) {
        let member = |(place, rule)| match self.rules {
            Rules::One(_) => Member::new(place, [0; 4]),
            Rules::Any(family) => Member::new(place, family.data(&rule)),
        };
        self.members = Some(Members::of(&self.gpu, &Vec::from_iter(places.map(member))));
        self.bindings.clear();
    }

    fn members(&self) -> &Members {
        self.members.as_ref().expect("some have been enlisted")
    }

    /// Steps towards the generation `goal` as far as `work` allows, and returns whether it is reached.
    pub fn advance(&mut self, work: &mut Work, goal: u64) -> bool {
        while self.generation < goal && !work.is_spent() {
            self.pass(work, goal - self.generation);
        }
        self.generation >= goal
    }

    /// Steps by `generations`, ignoring the quota.
    pub fn step(&mut self, work: &mut Work, generations: u64) {
        let goal = self.generation + generations;
        while self.generation < goal {
            self.pass(work, goal - self.generation);
        }
    }

    fn pass(&mut self, work: &mut Work, most: u64) {
        let (kernel, count) = (&self.kernel, self.members().count);
        let depth = kernel.depths().find(|&depth| u64::from(depth) <= most).unwrap_or(1);
        let strips = kernel.strips_of_many(self.board(), depth, count);
        let next = self.generation + u64::from(depth);
        let uniform = self.gpu.uniform(&kernel.with_background(strips, [self.generation, next]));
        let [from, to] = self.cells.each_ref().map(|cells| &cells.bands[0]);
        let bindings = [
            self.uniform(),
            from.source(),
            to.destination(),
            Binding::Buffer(3, &uniform),
            self.members().list(),
        ];
        let groups = kernel.workgroups(&strips, self.band.columns * count);
        work.reusing(&self.bindings, |work| {
            work.dispatch(kernel.pipeline(&self.gpu, depth), &bindings, groups)
        });
        work.charge(kernel.cost_of(&strips, self.band.columns * count, depth));
        self.cells.swap(0, 1);
        self.generation = next;
    }

    fn uniform(&self) -> Binding<'_> {
        Binding::Buffer(0, &self.uniform)
    }

    /// Starts reading back a report on each member, in the order enlisted.
    pub fn report(&self, work: &mut Work) -> Reports {
        self.add_up(work, "measure", None);
        self.members().read_totals(work, self.board().size)
    }

    /// Like [`Self::report`], and also counts the cells that the last pass changed.
    pub fn report_changes(&self, work: &mut Work) -> Reports {
        self.add_up(work, "count_changes", Some(self.cells[1].bands[0].source_at(4)));
        self.report(work)
    }

    fn add_up(&self, work: &mut Work, entry: &'static str, before: Option<Binding>) {
        let (board, count) = (self.board(), self.members().count);
        let strips = self.kernel.strips_of_many(board, 1, count);
        let uniform = self.gpu.uniform(&strips);
        let own = [self.uniform(), self.cells[0].bands[0].source(), Binding::Buffer(3, &uniform)];
        let bindings = Vec::from_iter(
            own.into_iter().chain(before).chain([self.members().list(), self.members().totals()]),
        );
        let groups = (self.band.columns * strips.count * count).div_ceil(MEASURING_WORKGROUP);
        let pipeline = self.gpu.compute_pipeline(&MEASURE, entry);
        work.dispatch(&pipeline, &bindings, UVec3::new(groups, board.size.z, 1));
        work.charge(2 * self.texels() * u64::from(count));
    }

    /// The number of texels in one world.
    fn texels(&self) -> u64 {
        u64::from(self.band.columns * self.band.planes)
            * u64::from(self.band.extent.y * self.band.extent.z)
    }
}
