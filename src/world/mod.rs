//! Cells on the GPU: seed, step, edit, measure, sample and read.

pub mod baseline;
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
mod growth;
mod kernel;
mod layout;
mod margin;
mod measure;
mod sleep;
mod soup;
mod span;
mod stepping;
#[cfg(test)]
mod tests;
mod tiles;

use std::collections::HashMap;
use std::sync::Arc;

use glam::UVec3;

pub use block::Block;
pub use cells::{Cells, Sweep};
pub use conversion::{Conversion, Overhang};
pub use density::{Density, Squares};
pub use difference::Difference;
pub use edit::{Brush, Edit};
pub use error::WorldError;
use growth::Frontier;
pub use kernel::Kernel;
use layout::Layout;
use margin::WIPE_PERIOD;
pub use measure::{Measurement, Survey};
use sleep::Sleep;
use stepping::{Pass, Setting};
pub use tiles::{Grid, Tiles};

use crate::gpu::{Bytes, Gpu};
use crate::pattern::{Edges, PatternFile, Region, max_side};
use crate::rule::Rule;
use crate::scene::{Setup, Start};

/// Two sets of cells that take turns: a pass reads one and writes the other.
pub struct World {
    pub gpu: Gpu,
    kernel: Arc<Kernel>,
    cells: Cells,
    generation: u64,
    spare: Cells,
    spare_holds: Spare,
    /// A copy of part of another world, whose bounds stay as they are.
    is_excerpt: bool,
    frontier: Frontier,
    /// Room for the texels that an edit is about to store.
    blended: Option<wgpu::Buffer>,
    /// Which of the two sets is the present.
    flipped: bool,
    /// Small worlds step faster than these can be made.
    bindings: HashMap<Setting, wgpu::BindGroup>,
    sleep: Option<Sleep>,
}

#[derive(Clone, Copy)]
enum Spare {
    Nothing,
    Past { generation: u64 },
    UnfinishedPass(Pass),
}

/// The bounds to store for a board with those cells on it, if the budget allows.
fn plan(
    gpu: &Gpu,
    (rule, edges): (&Rule, Edges),
    board: Region,
    occupied: Option<Region>,
) -> Result<Region, WorldError> {
    if let Some(needs) = edges.need_unmet_by(rule) {
        return Err(WorldError::Unsuitable { edges, needs });
    }
    let fitting =
        |bounds: Region| Layout::plan(bounds.size, rule, edges, &gpu.capacity).map(|_| bounds);
    match edges {
        Edges::Torus | Edges::Wall => fitting(board),
        Edges::Open => fitting(margin::with_margin(fitting(board)?)),
        Edges::Grow if board.size.max_element() > max_side(rule.dimensions()) => fitting(board),
        Edges::Grow => growth::room_for(gpu, occupied.unwrap_or(Region::centred(UVec3::ONE)), rule),
    }
}

fn first_bounds(gpu: &Gpu, setup: &Setup) -> Result<Region, WorldError> {
    let occupied = setup.seeded().or(setup.soup().map(|_| setup.bounds()));
    plan(gpu, (&setup.rule, setup.edges), setup.bounds(), occupied)
}

impl World {
    /// The world at its start. This waits for the GPU.
    pub fn create(gpu: &Gpu, setup: &Setup) -> Result<Self, WorldError> {
        let bounds = first_bounds(gpu, setup)?;
        let kernel = Kernel::new(setup.rule, setup.edges, setup.size.x, gpu.shape());
        let mut world = Self::empty(gpu, Arc::new(kernel), bounds, setup.bounds())?;
        match &setup.start {
            Start::Soup(soup) => {
                world.cells.sow(gpu, soup)?;
                if let Some(sleep) = &mut world.sleep
                    && setup.seeded().is_none()
                {
                    sleep.put_off_trial();
                }
            }
            Start::Cells(file) => {
                if let Some(sleep) = &mut world.sleep {
                    sleep.know_emptiness();
                }
                world.generation = file.generation;
                world.load(&file.pattern)?;
            }
        }
        Ok(world)
    }

    /// Refuses what [`Self::create`] would, without allocating anything.
    pub fn check_fits(gpu: &Gpu, setup: &Setup) -> Result<(), WorldError> {
        first_bounds(gpu, setup).map(drop)
    }

    fn empty(
        gpu: &Gpu,
        kernel: Arc<Kernel>,
        bounds: Region,
        board: Region,
    ) -> Result<Self, WorldError> {
        let layout = Layout::plan(bounds.size, &kernel.rule, kernel.edges, &gpu.capacity)?;
        let cells = Cells::new(gpu, Arc::new(layout), bounds.min, board)?;
        Ok(Self {
            gpu: gpu.clone(),
            sleep: Sleep::new(gpu, &cells.layout, &kernel),
            kernel,
            spare: cells.blank_twin(gpu)?,
            cells,
            generation: 0,
            spare_holds: Spare::Nothing,
            is_excerpt: false,
            frontier: Frontier::default(),
            blended: None,
            flipped: false,
            bindings: HashMap::new(),
        })
    }

    /// Refuses a feature that keeps so many more copies of the cells, if the budget has no room.
    pub fn check_room(&self, feature: &'static str, copies: u64) -> Result<(), WorldError> {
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
        let Spare::Past { generation } = self.spare_holds else { return None };
        Some((&self.spare, generation))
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

    /// The stored cells alone decide the future only among generations that are a multiple of this
    /// apart: wipes and a flashing background keep their own time.
    pub fn cadence(&self) -> u64 {
        match self.edges() {
            Edges::Open => WIPE_PERIOD.into(),
            Edges::Grow if self.rule().strobes() => 2,
            _ => 1,
        }
    }

    /// All that a file says of this world, which began with `start`, but for its cells.
    pub fn blank_file(&self, start: &Start) -> PatternFile {
        let comments = if let Start::Cells(file) = start { &file.comments[..] } else { &[] };
        PatternFile {
            rule: Some(self.rule()),
            world: (self.edges() != Edges::Grow).then(|| (self.board().size, self.edges())),
            generation: self.generation,
            comments: comments.to_vec(),
            ..PatternFile::default()
        }
    }

    /// Changes to a kernel for the same edges and states.
    pub fn set_kernel(&mut self, kernel: Arc<Kernel>) {
        if !Arc::ptr_eq(&self.kernel, &kernel) {
            self.kernel = kernel;
            self.bindings.clear();
            if let Some(sleep) = &mut self.sleep {
                sleep.forget_rule();
            }
            self.abandon_pass();
        }
    }

    /// The world that `saved` holds. This waits for the GPU.
    pub fn restore(
        gpu: &Gpu,
        saved: &Cells,
        kernel: Arc<Kernel>,
        generation: u64,
    ) -> Result<Self, WorldError> {
        let world = Self { generation, ..Self::empty(gpu, kernel, saved.bounds(), saved.board)? };
        let mut sweep = Sweep::default();
        gpu.finish(|work| world.cells.copy_from(work, saved, &mut sweep))?;
        Ok(world)
    }
}
