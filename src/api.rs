//! The library's public API. Each type wraps an internal one, which is free to change.

#![expect(clippy::disallowed_methods, reason = "every call of the library waits")]

use std::fmt;
use std::path::Path;

use glam::UVec2;
use pollster::FutureExt;

use crate::export::{self, Offscreen, SceneChunk};
use crate::gpu;
use crate::pattern::format::Reader;
use crate::platform::Output;
use crate::scene::{self, Colouring, Fraction, Look, Request};
use crate::timeline::Timeline;
use crate::world::WorldError;

/// Why a call failed, in words fit for a user.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

fn error(cause: impl fmt::Display) -> Error {
    Error(cause.to_string())
}

/// An open graphics adapter. Clones share it.
#[derive(Clone)]
pub struct Gpu(gpu::Gpu);

impl Gpu {
    /// Opens the fastest adapter, or the one that wgpu's environment variables choose.
    pub fn new() -> Result<Self, Error> {
        gpu::Gpu::open(&gpu::headless_instance(), None, &Default::default())
            .block_on()
            .map(Self)
            .map_err(error)
    }

    /// The adapter's name, as its driver gives it.
    pub fn name(&self) -> String {
        self.0.name()
    }
}

/// A way to draw a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum View {
    /// A 2D world, seen from above.
    Flat,
    /// A 2D world's latest generations, stacked one on top of another.
    Stack,
    /// A 2D world wrapped round a globe.
    Sphere,
    /// A 2D world wrapped round a doughnut.
    Torus,
    /// The cubes of a 3D world, which has no other view.
    Life3d,
}

/// A cell that is not dead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cell {
    /// x, y and z, as in Golly: y runs down, and the origin is in the middle. In 2D, z is 0.
    pub position: [i32; 3],
    /// 1 for a live cell, and higher as the cell decays.
    pub state: u8,
}

/// Cells on the GPU, and the rule that they live by.
pub struct World(Timeline);

impl World {
    /// Creates random cells on a 2D or 3D torus, as `size` has two or three sides. The rule is in any notation that the
    /// program accepts, the density is from 0 to 1, and a seed gives the same cells on every adapter.
    pub fn soup(
        gpu: &Gpu,
        rule: &str,
        size: &[u32],
        density: f64,
        seed: u64,
    ) -> Result<Self, Error> {
        if !(0.0..=1.0).contains(&density) {
            return Err(error("a density is from 0 to 1"));
        }
        let sides: Vec<String> = size.iter().map(u32::to_string).collect();
        let size = sides
            .join("x")
            .parse()
            .map_err(|_| error("a size is two or three sides, each from 1"))?;
        let (rule, density) = (Some(rule.into()), Some(Fraction(density)));
        Self::of(
            gpu,
            Request { rule, size: Some(size), density, seed: Some(seed), ..Request::default() },
        )
    }

    /// Creates a world from the contents of a pattern file, in any format that the program reads. The world is the
    /// unbounded plane unless the file gives a size.
    pub fn from_pattern(gpu: &Gpu, contents: impl AsRef<[u8]>) -> Result<Self, Error> {
        let budget = || gpu.0.capacity.memory.0;
        let file = Reader::within(&budget).read(contents.as_ref()).map_err(error)?;
        Self::of(gpu, Request { file: Some(file), ..Request::default() })
    }

    fn of(gpu: &Gpu, request: Request) -> Result<Self, Error> {
        let (setup, _) = request.resolve().map_err(error)?;
        let mut timeline = Timeline::new(&gpu.0, setup).block_on().map_err(error)?;
        timeline.lead = Look { view: scene::View::Stack, ..Look::default() }.lead();
        Ok(Self(timeline))
    }

    /// Advances the world by the given number of generations.
    pub fn step(&mut self, generations: u64) -> Result<(), Error> {
        let goal = self.generation().checked_add(generations).filter(|&goal| goal < u64::MAX);
        let goal = goal.ok_or_else(|| error("the last generation would not fit in 64 bits"))?;
        self.0.reach(goal).block_on().map_err(error)
    }

    /// The current generation. It starts at 0, unless the pattern file says otherwise.
    pub fn generation(&self) -> u64 {
        self.0.now().generation
    }

    /// The number of cells that are not dead.
    pub fn population(&self) -> Result<u64, Error> {
        let world = self.0.world();
        Ok(world.cells().measure(&world.gpu).block_on().map_err(error)?.population)
    }

    /// Every cell that is not dead.
    pub fn cells(&self) -> Result<Vec<Cell>, Error> {
        let file = self.0.snapshot().block_on().map_err(error)?;
        let cell =
            |(position, state): (glam::IVec3, u8)| Cell { position: position.to_array(), state };
        Ok(file.board_and_margin().0.cells().map(cell).collect())
    }

    /// Encodes the world as RLE, or RLE3 in 3D. [`Self::from_pattern`] restores the same world from it.
    pub fn to_rle(&self) -> Result<String, Error> {
        self.0.snapshot().block_on().map(|file| file.to_rle()).map_err(error)
    }

    /// Draws the world. `size` is the picture's width and height in pixels.
    pub fn render(&self, view: View, size: [u32; 2]) -> Result<Picture, Error> {
        let (world, size) = (self.0.world(), UVec2::from(size));
        if world.rule().is_3d() != (view == View::Life3d) {
            return Err(error(
                "a 3D world is drawn with View::Life3d, and a 2D one with any other view",
            ));
        }
        let view = match view {
            View::Flat => scene::View::Flat,
            View::Stack => scene::View::Stack,
            View::Sphere => scene::View::Sphere,
            View::Torus => scene::View::Torus,
            View::Life3d => scene::View::Life3d,
        };
        Offscreen::check_size(&world.gpu, size).map_err(error)?;
        let draw = async {
            // A `World` does not track activity, so the 2D views show plain cells even when zoomed out.
            let colouring = if view.is_voxels() { Colouring::Auto } else { Colouring::Cells };
            let look = Look { view, colouring, ..Look::default() };
            let mut offscreen = Offscreen::new(&world.gpu, size)?;
            offscreen.set_up(&self.0, &look).await?;
            offscreen.draw(&look).await?;
            let scene = self.0.capture().into_scene(look).await?;
            Ok::<_, WorldError>(Picture { picture: offscreen.read().await?, scene })
        };
        draw.block_on().map_err(error)
    }
}

/// A rendered picture of a world.
pub struct Picture {
    picture: export::Picture,
    scene: scene::Scene,
}

impl Picture {
    /// The width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.picture.size.into()
    }

    /// Red, green and blue in sRGB, row by row from the top.
    pub fn pixels(&self) -> &[[u8; 3]] {
        &self.picture.pixels
    }

    /// Writes a PNG file atomically. The program can open that file as a live world.
    pub fn save_png(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let scene = SceneChunk::begin(&self.scene.setup).map(|it| it.ended_with(&self.scene));
        Output::save(path.as_ref(), |out| self.picture.write_png(scene, out)).map_err(error)
    }
}
