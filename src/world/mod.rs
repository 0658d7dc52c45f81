//! Cells on the GPU: seed, step, edit, measure, sample and read.

pub mod baseline;
pub mod batch;
mod block;
pub mod calibration;
mod cells;
mod circuit_code;
mod conversion;
mod density;
mod difference;
mod edit;
mod error;
mod excerpt;
mod ghost_border;
mod growth;
mod kernel;
pub mod known;
mod layout;
mod margin;
mod measure;
mod members;
mod planning;
mod sleep;
mod soup;
mod span;
mod stand_in;
mod stepping;
#[cfg(test)]
mod tests;
mod tiles;
mod topology;

use std::sync::Arc;

pub use block::Block;
pub use cells::{Cells, RowCursor};
pub use conversion::{Conversion, Overhang};
pub use density::{Density, Squares};
pub use difference::Difference;
pub use edit::{Brush, Edit};
pub use error::WorldError;
use growth::GrowthMonitor;
pub use kernel::Kernel;
use layout::Layout;
use margin::WIPE_PERIOD;
pub use measure::{Measurement, Measurements};
use planning::{first_bounds, plan};
use sleep::Sleep;
use stepping::Pass;
pub use tiles::{Grid, Tiles};
pub use topology::TopologyUniform;

use crate::gpu::{BindGroups, Bytes, Capacity, Gpu, GpuError, Shader};
use crate::pattern::{Edges, PatternFile, Region, Topology};
use crate::platform::Progress;
use crate::rule::Rule;
use crate::scene::{Setup, Start};
use crate::words::Message;

/// Every shader here that is the same for all rules.
pub static FIXED_SHADERS: [&Shader; 10] = [
    &block::EXTRACT,
    &density::DENSITY,
    &difference::DIFFERENCE,
    &edit::PAINT,
    &ghost_border::GHOST_BORDER,
    &margin::MARGIN,
    &measure::MEASURE,
    &sleep::SLEEP,
    &soup::SOUP,
    &tiles::TILES,
];

/// Two sets of cells that take turns: a pass reads one and writes the other.
pub struct World {
    pub gpu: Gpu,
    kernel: Arc<Kernel>,
    cells: Cells,
    generation: u64,
    /// Made when first needed, so that a world can take the place of another within the budget.
    spare: Option<Cells>,
    spare_holds: SpareContents,
    /// A copy of part of another world, whose bounds stay as they are.
    is_excerpt: bool,
    growth: GrowthMonitor,
    /// Room for the texels that an edit, or a filling of the ghost border, is about to store.
    staged_texels: Option<wgpu::Buffer>,
    /// The last generation that the ghost border is good for.
    ghosts_last_until: u64,
    /// Scratch blocks for wiping the margin: one for its cells, and two masks that the passes swap.
    wiped: Option<[Block; 3]>,
    bindings: BindGroups,
    makes_long_passes: bool,
    /// Whether its kernel is still being compiled. Until then it makes plain passes.
    uses_stand_in: bool,
    /// False for an excerpt, and for a world whose kernel is being timed.
    may_sleep: bool,
    sleep: Option<Sleep>,
}

#[derive(Clone, Copy)]
enum SpareContents {
    Nothing,
    Past { generation: u64 },
    UnfinishedPass(Pass),
}

impl World {
    /// The world at its start.
    pub async fn create(gpu: &Gpu, setup: &Setup) -> Result<Self, WorldError> {
        Self::create_reporting(gpu, setup, &Progress::default()).await
    }

    pub async fn create_reporting(
        gpu: &Gpu,
        setup: &Setup,
        progress: &Progress,
    ) -> Result<Self, WorldError> {
        let kernel = Kernel::new(setup.rule, setup.edges, setup.size.x, gpu.kernel_config());
        let mut world = Self::start(gpu, setup, kernel.into(), progress).await?;
        world.make_spare()?;
        Ok(world)
    }

    /// The world at its start with that kernel, and with no spare cells yet.
    pub async fn start(
        gpu: &Gpu,
        setup: &Setup,
        kernel: Arc<Kernel>,
        progress: &Progress,
    ) -> Result<Self, WorldError> {
        let bounds = first_bounds(&gpu.capacity, setup)?;
        let mut world = Self::empty(gpu, kernel, bounds, setup.bounds())?;
        match &setup.start {
            Start::Soup(soup) => {
                world.cells.fill_with_soup(gpu, soup, progress).await?;
                if let Some(sleep) = &mut world.sleep
                    && setup.seeded().is_none()
                {
                    sleep.put_off_trial();
                }
            }
            Start::Cells(file) => world.take_cells_of(file, progress).await?,
        }
        Ok(world)
    }

    /// A world like `first`, with the cells and the generation of a file that was saved from it later.
    pub async fn resume(first: &Self, file: &PatternFile) -> Result<Self, WorldError> {
        let (gpu, board) = (&first.gpu, first.board());
        let bounds =
            plan(&gpu.capacity, (&first.rule(), first.edges()), board, file.pattern.bounds())?;
        let mut world = Self::empty(gpu, first.kernel.clone(), bounds, board)?;
        world.take_cells_of(file, &Progress::default()).await?;
        Ok(world)
    }

    async fn take_cells_of(
        &mut self,
        file: &PatternFile,
        progress: &Progress,
    ) -> Result<(), WorldError> {
        if let Some(sleep) = &mut self.sleep {
            sleep.know_emptiness();
        }
        self.generation = file.generation;
        Ok(self.load(&file.pattern, progress).await?)
    }

    /// Refuses what [`Self::create`] would, without allocating anything.
    pub fn check_fits(capacity: &Capacity, setup: &Setup) -> Result<(), WorldError> {
        first_bounds(capacity, setup).map(drop)
    }

    /// Of one copy of the cells that [`Self::create`] would make.
    pub fn first_bytes(capacity: &Capacity, setup: &Setup) -> Result<u64, WorldError> {
        let size = first_bounds(capacity, setup)?.size;
        Ok(Layout::plan(size, &setup.rule, setup.edges, capacity)?.bytes())
    }

    fn empty(
        gpu: &Gpu,
        kernel: Arc<Kernel>,
        bounds: Region,
        board: Region,
    ) -> Result<Self, WorldError> {
        let layout = Layout::plan(bounds.size, &kernel.rule, kernel.edges, &gpu.capacity)?;
        let cells = Cells::new(gpu, Arc::new(layout), bounds.min, board)?;
        let mut world = Self {
            gpu: gpu.clone(),
            sleep: None,
            kernel,
            spare: None,
            cells,
            generation: 0,
            spare_holds: SpareContents::Nothing,
            is_excerpt: false,
            growth: GrowthMonitor::default(),
            staged_texels: None,
            ghosts_last_until: 0,
            wiped: None,
            bindings: BindGroups::default(),
            makes_long_passes: false,
            uses_stand_in: false,
            may_sleep: true,
        };
        world.choose_passes();
        Ok(world)
    }

    /// Takes up the kind of pass that suits the cells and the kernel.
    fn choose_passes(&mut self) {
        self.uses_stand_in = self.kernel.stand_in().is_some();
        self.makes_long_passes =
            !self.uses_stand_in && self.kernel.prefers_long_passes(&self.cells.layout);
        let may_sleep = self.may_sleep && !self.makes_long_passes && !self.uses_stand_in;
        self.sleep =
            may_sleep.then(|| Sleep::new(&self.gpu, &self.cells.layout, &self.kernel)).flatten();
        self.cells.occupancy = None;
        self.bindings.clear();
    }

    pub fn make_spare(&mut self) -> Result<(), GpuError> {
        if self.spare.is_none() {
            self.spare = Some(self.cells.blank_like(&self.gpu)?);
        }
        Ok(())
    }

    /// Frees half its memory, until its next pass.
    pub fn drop_spare(&mut self) {
        self.spare = None;
        self.spare_holds = SpareContents::Nothing;
        self.choose_passes();
    }

    /// Refuses a feature that keeps so many more copies of the cells, if the budget has no room.
    pub fn check_room(&self, feature: Message, copies: u64) -> Result<(), WorldError> {
        let (needs, budget) = (Bytes((2 + copies) * self.cells.bytes()), self.gpu.capacity.memory);
        if needs <= budget { Ok(()) } else { Err(WorldError::NoRoom { feature, needs, budget }) }
    }

    pub fn cells(&self) -> &Cells {
        &self.cells
    }

    /// The present cells alone, which frees half the memory.
    pub fn into_cells(self) -> Cells {
        self.cells
    }

    /// The cells from before the last pass and their generation, while they last.
    pub fn previous(&self) -> Option<(&Cells, u64)> {
        let SpareContents::Past { generation } = self.spare_holds else { return None };
        Some((self.spare.as_ref()?, generation))
    }

    /// By a cautious estimate of the adapter.
    pub fn generations_a_second(&self) -> f64 {
        self.gpu.capacity.class.updates_a_second() / self.bounds().volume() as f64
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// All that is stored.
    pub fn bounds(&self) -> Region {
        self.cells.bounds()
    }

    /// The bounds without an open world's margin; or the fixed window on one that grows.
    pub fn board(&self) -> Region {
        self.cells.board
    }

    fn grows(&self) -> bool {
        self.edges() == Edges::Grow && !self.is_excerpt
    }

    pub fn kernel(&self) -> &Arc<Kernel> {
        &self.kernel
    }

    pub fn rule(&self) -> Rule {
        self.kernel.rule
    }

    pub fn edges(&self) -> Edges {
        self.kernel.edges
    }

    pub fn topology(&self) -> Topology {
        Topology::new(self.edges(), self.board())
    }

    /// Equal stored cells imply a cycle only in generations a multiple of this apart, since margin
    /// wipes and a strobing B0 background also depend on the generation number.
    pub fn cadence(&self) -> u64 {
        match self.edges() {
            Edges::Open => WIPE_PERIOD.into(),
            Edges::Grow if self.rule().strobes() => 2,
            _ => 1,
        }
    }

    /// All that a file says of this world, which began with `start`, but for its cells.
    pub fn blank_file(&self, start: &Start) -> PatternFile {
        let comments =
            if let Start::Cells(file) = start { file.comments.clone() } else { Arc::default() };
        PatternFile {
            rule: Some(self.rule()),
            world: (self.edges() != Edges::Grow).then(|| (self.board().size, self.edges())),
            generation: self.generation,
            comments,
            ..PatternFile::default()
        }
    }

    /// Changes to a kernel for the same edges and states.
    pub fn set_kernel(&mut self, kernel: Arc<Kernel>) {
        if !Arc::ptr_eq(&self.kernel, &kernel) {
            (self.kernel, self.ghosts_last_until) = (kernel, 0);
            self.abandon_pass();
            let keeps_passes = self.kernel.stand_in().is_none()
                && !self.kernel.prefers_long_passes(&self.cells.layout);
            match &mut self.sleep {
                Some(sleep) if keeps_passes => sleep.forget_rule(),
                _ => self.choose_passes(),
            }
        }
    }

    /// The world that `saved` holds, with no spare cells yet.
    pub async fn restore(
        gpu: &Gpu,
        saved: &Cells,
        kernel: Arc<Kernel>,
        generation: u64,
    ) -> Result<Self, WorldError> {
        let world = Self { generation, ..Self::empty(gpu, kernel, saved.bounds(), saved.board)? };
        let mut cursor = RowCursor::default();
        gpu.finish(|work| world.cells.copy_from(work, saved, &mut cursor)).await?;
        Ok(world)
    }
}
