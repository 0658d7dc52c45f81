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

mod kernel;
pub mod known;
mod layout;

mod measure;
mod members;
mod planning;
mod pool;
mod sleep;
mod sleep_3d;
mod soup;
pub mod soup_pool;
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
pub use density::{Density, SquareWindow};
pub use difference::Difference;
pub use edit::{Brush, Edit};
pub use error::WorldError;

pub use kernel::Kernel;

pub use measure::{Measurement, Measurements};
use planning::{Storage, first_storage, plan};
pub use pool::TileChanges;
use pool::{Allocator, PoolStepper, WIPE_PERIOD, Wipe};
use sleep::Sleep;
use sleep_3d::Sleep3d;
pub use stand_in::StandInDuration;
use stepping::Pass;
pub use tiles::{Grid, Tiles};
pub use topology::TopologyUniform;

use crate::gpu::{BindGroups, Bytes, Capacity, Gpu, GpuError, Shader};
use crate::pattern::quadtree::Summary;
use crate::pattern::{Edges, PatternFile, Region, Topology};
use crate::platform::Progress;
use crate::rule::Rule;
use crate::scene::{Setup, Start};
use crate::words::Message;

/// Declares two variants of a shader: one for a dense world, and one for a window on a pool.
macro_rules! dense_and_paged {
    ($name:literal, [$($file:literal),+], $structs:expr) => {[
        Shader::new($name, wgsl!("world/cells", "world/unpaged", $($file),+), $structs),
        Shader::new(concat!("paged ", $name), wgsl!("world/cells", "world/pool/paged", $($file),+), $structs),
    ]};
}
use dense_and_paged;

/// The shaders of this module that do not depend on the rule.
pub static FIXED_SHADERS: [&Shader; 18] = [
    &block::EXTRACT[0],
    &block::EXTRACT[1],
    &density::DENSITY,
    &density::POOL_DENSITY,
    &difference::DIFFERENCE,
    &edit::PAINT[0],
    &edit::PAINT[1],
    &ghost_border::GHOST_BORDER,
    &measure::MEASURE,
    &measure::POOL_MEASURE,
    &pool::COMBINE,
    &pool::LINK,
    &pool::PLACE,
    &pool::PLAN,
    &sleep::SLEEP,
    &soup::SOUP,
    &tiles::POOL_MARK,
    &tiles::TILES,
];

/// A world on the GPU. Its cells are double-buffered: a pass reads `cells`, writes `spare`, and swaps them.
pub struct World {
    pub gpu: Gpu,
    kernel: Arc<Kernel>,
    cells: Cells,
    generation: u64,
    /// Allocated when first needed, so that a new world can replace an old one within the memory budget.
    spare: Option<Cells>,
    spare_holds: SpareContents,
    /// These three serve only a world whose cells are in a pool.
    pool_stepper: Option<PoolStepper>,
    allocator: Allocator,
    wipe: Wipe,
    /// A scratch buffer for the texels that an edit or a ghost border fill is about to store.
    staged_texels: Option<wgpu::Buffer>,
    /// The last generation that can be reached before the ghost border must be filled again.
    ghosts_last_until: u64,
    bindings: BindGroups,
    makes_long_passes: bool,
    /// Whether the deepest pass over every cell shuffles words between strips.
    shuffles: bool,
    /// Whether a stand-in kernel steps the world while its own compiles. A stand-in steps every cell, in strips.
    uses_stand_in: bool,
    /// False for an excerpt, and for a world whose kernel is being timed.
    may_sleep: bool,
    sleep: Option<Sleep>,
    /// Every 3D world has this, unless it uses a stand-in.
    sleep_3d: Option<Sleep3d>,
}

#[derive(Clone, Copy)]
enum SpareContents {
    Nothing,
    Past { generation: u64 },
    UnfinishedPass(Pass),
}

impl World {
    /// Creates the world at its start.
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

    /// Creates the world at its start with the given kernel, without allocating its spare cells.
    pub async fn start(
        gpu: &Gpu,
        setup: &Setup,
        kernel: Arc<Kernel>,
        progress: &Progress,
    ) -> Result<Self, WorldError> {
        let mut world =
            Self::empty(gpu, kernel, first_storage(&gpu.capacity, setup)?, setup.bounds())?;
        match &setup.start {
            Start::Soup(soup) if setup.edges.is_sparse() => world.seed_pool(soup, progress).await?,
            Start::Soup(soup) => {
                world.cells.fill_with_soup(gpu, soup, progress).await?;
                if let Some(sleep) = &mut world.sleep
                    && setup.seeded().is_none()
                {
                    sleep.postpone_trial();
                }
            }
            Start::Cells(file) => world.take_cells_of(file, progress).await?,
        }
        Ok(world)
    }

    /// Creates a world like `first`, with the cells and the generation of a file that was saved from it later.
    pub async fn resume(first: &Self, file: &PatternFile) -> Result<Self, WorldError> {
        let (gpu, board) = (&first.gpu, first.board());
        let boxes = Vec::from_iter(file.pattern.patches(pool::TILE_SIDE));
        let storage = plan(&gpu.capacity, (&first.rule(), first.edges()), board, &boxes)?;
        let mut world = Self::empty(gpu, first.kernel.clone(), storage, board)?;
        world.take_cells_of(file, &Progress::default()).await?;
        Ok(world)
    }

    async fn take_cells_of(
        &mut self,
        file: &PatternFile,
        progress: &Progress,
    ) -> Result<(), WorldError> {
        if let Some(sleep) = &mut self.sleep {
            sleep.assume_empty();
        }
        self.generation = file.generation;
        match self.cells.pool {
            Some(_) => self.load_pool(&file.pattern, progress).await?,
            None => self.load(&file.pattern, progress).await?,
        }
        Ok(())
    }

    /// Fails if [`Self::create`] would refuse the setup, without allocating anything.
    pub fn check_fits(capacity: &Capacity, setup: &Setup) -> Result<(), WorldError> {
        first_storage(capacity, setup).map(drop)
    }

    /// Fails if no pool on the adapter could hold a quadtree's tiles, each with `halo` more tiles around it.
    pub fn check_tree_fits(
        capacity: &Capacity,
        tree: &Summary,
        halo: u64,
    ) -> Result<(), WorldError> {
        let slots = tree.world_tiles.saturating_mul(1 + halo).saturating_add(1);
        layout::Layout::pool(slots, 1, Edges::Grow, capacity)?;
        if tree.is_within(Region::overshot_plane()) { Ok(()) } else { Err(WorldError::TooFar) }
    }

    /// Returns the size of one copy of the cells that [`Self::create`] would allocate.
    pub fn first_bytes(capacity: &Capacity, setup: &Setup) -> Result<u64, WorldError> {
        Ok(first_storage(capacity, setup)?.layout.bytes())
    }

    fn empty(
        gpu: &Gpu,
        kernel: Arc<Kernel>,
        storage: Storage,
        board: Region,
    ) -> Result<Self, WorldError> {
        let Storage { layout, corner, table } = storage;
        let cells = match table {
            Some(table) => Cells::pooled(gpu, layout.into(), board, table.into())?,
            None => Cells::new(gpu, layout.into(), corner, board)?,
        };
        Ok(Self::holding(gpu, kernel, cells))
    }

    fn holding(gpu: &Gpu, kernel: Arc<Kernel>, cells: Cells) -> Self {
        let mut world = Self {
            gpu: gpu.clone(),
            sleep: None,
            sleep_3d: None,
            shuffles: false,
            kernel,
            spare: None,
            cells,
            generation: 0,
            spare_holds: SpareContents::Nothing,
            pool_stepper: None,
            allocator: Allocator::default(),
            wipe: Wipe::Idle,
            staged_texels: None,
            ghosts_last_until: 0,

            bindings: BindGroups::default(),
            makes_long_passes: false,
            uses_stand_in: false,
            may_sleep: true,
        };
        world.choose_passes();
        world
    }

    /// Chooses between stand-in, long and sleeping passes, to suit the present cells and kernel.
    fn choose_passes(&mut self) {
        self.uses_stand_in = self.kernel.stand_in().is_some();
        let (layout, pool) = (&self.cells.layout, self.cells.pool.as_ref());
        self.pool_stepper =
            pool.map(|pool| PoolStepper::new(&self.gpu, layout, pool, self.kernel.config));
        let has_choice = !self.uses_stand_in && pool.is_none();
        self.makes_long_passes = has_choice && self.kernel.prefers_long_passes(layout);
        self.shuffles = has_choice && self.kernel.shuffles_in(layout);
        self.sleep_3d = (has_choice && self.kernel.rule.is_3d())
            .then(|| Sleep3d::new(&self.gpu, layout, self.may_sleep));
        let may_sleep = has_choice && self.may_sleep && !self.makes_long_passes;
        self.sleep =
            may_sleep.then(|| Sleep::new(&self.gpu, &self.cells.layout, &self.kernel)).flatten();
        self.cells.records = None;
        self.bindings.clear();
    }

    pub fn make_spare(&mut self) -> Result<(), GpuError> {
        if self.spare.is_none() {
            let Cells { layout, corner, board, pool, .. } = &self.cells;
            self.spare = Some(Cells {
                pool: pool.clone(),
                ..Cells::new(&self.gpu, layout.clone(), *corner, *board)?
            });
        }
        Ok(())
    }

    /// Frees the spare cells, which are half the world's memory, until the next pass.
    pub fn drop_spare(&mut self) {
        self.spare = None;
        self.spare_holds = SpareContents::Nothing;
        self.choose_passes();
    }

    /// Fails if the memory budget has no room for the extra `copies` of the cells that `feature` needs.
    pub fn check_room(&self, feature: Message, copies: u64) -> Result<(), WorldError> {
        let (needs, budget) = (Bytes((2 + copies) * self.cells.bytes()), self.gpu.capacity.memory);
        if needs <= budget { Ok(()) } else { Err(WorldError::NoRoom { feature, needs, budget }) }
    }

    pub fn cells(&self) -> &Cells {
        &self.cells
    }

    /// Returns the present cells and drops the rest, which frees half the memory.
    pub fn into_cells(self) -> Cells {
        self.cells
    }

    /// Returns the cells from before the last pass and their generation, unless they have been overwritten or freed.
    pub fn previous(&self) -> Option<(&Cells, u64)> {
        let SpareContents::Past { generation } = self.spare_holds else { return None };
        Some((self.spare.as_ref()?, generation))
    }

    /// A cautious estimate of the stepping rate on this class of adapter.
    pub fn generations_a_second(&self) -> f64 {
        self.gpu.capacity.class.updates_a_second() / self.cells.workload() as f64
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// A box round all that is stored, including any ghost border.
    pub fn bounds(&self) -> Region {
        self.cells.bounds()
    }

    /// The bounds without any ghost border. In an endless world, a fixed window on it.
    pub fn board(&self) -> Region {
        self.cells.board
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

    /// Equal stored cells imply a cycle only in generations a multiple of this apart, since an open world's
    /// wipes and a strobing B0 background also depend on the generation number.
    pub fn cadence(&self) -> u64 {
        match self.edges() {
            Edges::Open => WIPE_PERIOD,
            Edges::Grow if self.rule().strobes() => 2,
            _ => 1,
        }
    }

    /// Returns a pattern file with this world's metadata and no cells. Its comments come from `start`.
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

    /// Switches to another kernel, which must have the same edges and number of states.
    pub fn set_kernel(&mut self, kernel: Arc<Kernel>) {
        if !Arc::ptr_eq(&self.kernel, &kernel) {
            (self.kernel, self.ghosts_last_until) = (kernel, 0);
            self.abandon_pass();
            let keeps_passes = self.kernel.stand_in().is_none()
                && !self.kernel.prefers_long_passes(&self.cells.layout);
            match &mut self.sleep {
                Some(sleep) if keeps_passes => {
                    sleep.forget_rule();
                    self.shuffles = self.kernel.shuffles_in(&self.cells.layout);
                }
                _ => self.choose_passes(),
            }
        }
    }

    /// Creates a world with a copy of `saved`, without allocating its spare cells.
    pub async fn restore(
        gpu: &Gpu,
        saved: &Cells,
        kernel: Arc<Kernel>,
        generation: u64,
    ) -> Result<Self, WorldError> {
        let world = Self { generation, ..Self::holding(gpu, kernel, saved.blank_like(gpu)?) };
        let mut cursor = RowCursor::default();
        gpu.run_until_done(|work| world.cells.copy_from(work, saved, &mut cursor)).await?;
        Ok(world)
    }
}
