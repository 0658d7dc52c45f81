//! Draws a world into a texture that it is handed. The window, pictures and tests all come here.
//!
//! [`Viewer::refresh`] reads the world into the renderers' caches, and [`Viewer::draw`] reads only
//! those. So the camera stays quick while a large world is busy.

mod cameras;
mod fade;
mod finish;
mod legend;
mod motion;
mod palette;
mod pipelines;
mod projection;
mod ring;
mod surface;
#[cfg(test)]
mod tests;
mod viewport;
mod voxel;
mod wall;

use glam::{DVec2, IVec3, UVec3};

pub use cameras::Cameras;
pub use fade::HeldPicture;
pub use finish::{Background, Finish};
pub use legend::{Coloured, LegendEntry};
pub use motion::Motion;
pub use palette::{Palette, Rgb};
pub use pipelines::Pipelines;
pub use ring::is_inverted;
pub use surface::{ExplainUniforms, Lattice, Marks};
use surface::{Sheet, SheetKind, Shown, SurfaceRenderer};
pub use viewport::Viewport;
pub use voxel::{Cubes, Pick, Picked, SlicePlane};
use voxel::{Subject, VolumeKey, VoxelKind, VoxelRenderer};
pub use wall::{Tiles, Tiling};

use crate::gpu::{Gpu, GpuError, Work};
use crate::pattern::{Edges, Region};
use crate::scene::{Colouring, Framing, Look, Scene, Setup, View};
use crate::timeline::Timeline;

/// Degrees a second, of a camera that circles by itself.
pub const ORBIT_RATE: f64 = 6.0;
/// A pattern on the plane opens with at least this much in view, since it is about to spread.
const FIRST_VIEW: UVec3 = UVec3::new(64, 48, 1);

pub struct Viewer {
    gpu: Gpu,
    format: wgpu::TextureFormat,
    pub viewport: Viewport,
    pub cameras: Cameras,
    pub marks: Marks,
    finish: Finish,
    surface: SurfaceRenderer,
    /// Made when first needed, and the view that its volume is for.
    voxels: Option<(VoxelRenderer, View)>,
    drawn: Option<Frame>,
    /// What a cross-fade is leaving.
    held: Option<HeldPicture>,
}

/// All that a frame depends on.
#[derive(PartialEq)]
struct Frame {
    look: Look,
    viewport: Viewport,
    sheet: Sheet,
    shown: Shown,
    marks: Marks,
    volume: Option<VolumeKey>,
}

impl Viewer {
    /// `format` must not be an sRGB one: the shaders encode, so that they can dither.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, viewport: Viewport, finish: Finish) -> Self {
        Self {
            finish,
            gpu: gpu.clone(),
            format,
            viewport,
            cameras: Cameras::default(),
            marks: Marks::default(),
            surface: SurfaceRenderer::new(gpu, format),
            voxels: None,
            drawn: None,
            held: None,
        }
    }

    /// Points the cameras at a new world, whose cells are in `occupied`. They frame those, unless
    /// it began all over the world. If it is `running`, a pattern gets room to spread.
    pub fn open(
        &mut self,
        timeline: &Timeline,
        occupied: Option<Region>,
        look: &Look,
        running: bool,
    ) {
        let (world, setup) = (timeline.world(), timeline.present_setup());
        let (seeded, occupied) = (timeline.setup().seeded(), timeline.framed_cells.or(occupied));
        self.point(&setup, world.board(), seeded.map(|it| occupied.unwrap_or(it)), look, running);
        if let Some((voxels, _)) = &mut self.voxels {
            voxels.forget();
        }
    }

    fn point(
        &mut self,
        setup: &Setup,
        board: Region,
        mut subject: Option<Region>,
        look: &Look,
        running: bool,
    ) {
        if running && setup.edges == Edges::Grow {
            subject = subject.map(|it| it.union(Region::centred(FIRST_VIEW).moved(it.middle())));
        }
        self.cameras.open(setup, board, subject, look, &self.viewport);
    }

    /// Sends the cameras from a view of a scene's world to another look at it, in the scene's own time.
    pub fn glide_to(
        &mut self,
        scene: &Scene,
        occupied: Option<Region>,
        (was, look): (View, &Look),
    ) {
        let (before, subject) =
            (self.cameras.clone(), scene.setup.seeded().map(|it| occupied.unwrap_or(it)));
        self.point(&scene.setup, scene.setup.bounds(), subject, look, true);
        self.cameras.carry_on_from((&before, was), look.view, scene.timing.glide);
    }

    /// A look that gives the view that the cameras are heading for, in numbers fit to be read.
    pub fn framed(&self, look: &Look, occupied: Option<Region>) -> Look {
        self.framed_by(&self.cameras, look, occupied)
    }

    /// The same for what is in view at this instant.
    pub fn frozen(&self, look: &Look, occupied: Option<Region>) -> Look {
        self.framed_by(&self.cameras.halted(), look, occupied)
    }

    fn framed_by(&self, cameras: &Cameras, look: &Look, occupied: Option<Region>) -> Look {
        let (subject, stage) = (self.subject(look, occupied), self.stage(look));
        let Framing { centre, show, zoom, angle, pan, frame, .. } = match look.view {
            View::Life3d => cameras.solid.framing(subject, &stage),
            View::Stack => Framing {
                centre: Some(cameras.sheet.focus()),
                ..cameras.stack.framing(subject, &stage)
            },
            _ => cameras.sheet.framing(&self.viewport),
        };
        let round = |number: f64| (number * 1e3).round() / 1e3;
        let [centre, show, angle] = [centre, show, angle].map(|pair| pair.map(|it| it.map(round)));
        let zoom = zoom.map(round).filter(|&zoom| zoom != 1.0);
        let pan = pan.map(|it| it.map(round));
        let mut look = Look {
            framing: Framing { centre, show, zoom, angle, pan, frame, ..look.framing },
            ..look.clone()
        };
        look.stack.size = Some(cameras.stack_region(&look.stack).size.truncate());
        look
    }

    /// What reading and drawing that look would compile on the spot, unless it has been compiled.
    pub fn needs(&self, look: &Look) -> impl Iterator<Item = Pipelines> + use<> {
        let surface::Sheet { lattice, bend, bottle, .. } = self.cameras.sheet.sheet(&self.viewport);
        let sheet = |is_bent, is_glass| {
            Pipelines::Sheet(SheetKind { is_bent, is_glass, explains: look.explain, lattice })
        };
        let bends = matches!(look.view, View::Sphere | View::Torus) || bend.total() > 0.0;
        let is_bottle = bottle.is_some() && (look.view == View::Torus || bend.torus > 0.0);
        let voxels = look.view.is_voxels().then_some(Pipelines::Voxels(VoxelKind::of(look)));
        [Pipelines::Common, sheet(false, false)]
            .into_iter()
            .chain(bends.then(|| sheet(true, false)))
            .chain(is_bottle.then(|| sheet(true, true)))
            .chain(voxels)
    }

    /// Continues reading the world that `look` shows, and returns whether that is done. Until then
    /// the world should not step.
    pub fn refresh(
        &mut self,
        work: &mut Work,
        timeline: &Timeline,
        look: &Look,
    ) -> Result<bool, GpuError> {
        let world = timeline.world();
        if !world.rule().is_3d() {
            self.cameras.sheet.set_world(world.board(), world.edges());
            self.cameras.sheet.lay_out(&world.rule(), look);
        }
        if !look.view.is_voxels() {
            let camera = &self.cameras.sheet;
            return Ok(self.surface.refresh(work, timeline, camera, &self.viewport, look));
        }
        self.gpu.check_volumes()?;
        let is_stack = look.view == View::Stack;
        let butterfly =
            timeline.butterfly().filter(|it| is_stack && it.generation <= world.generation());
        let colouring = look.colouring.shown(look.view, &world.rule(), world.board().size);
        let contents = VolumeKey {
            moment: timeline.now(),
            butterfly: butterfly.map(|it| it.twin.now()),
            region: if is_stack { self.cameras.stack_region(&look.stack) } else { world.bounds() },
            is_stack,
            states: if is_stack { 2 } else { world.rule().states() },
            colouring: if butterfly.is_some() { Colouring::Generation } else { colouring },
            neighbours: world.rule().neighbourhood().neighbours(),
            cut: look.cut,
            slice: look.slice,
            hide_ash: is_stack && look.hide_ash,
        };
        let make = || (VoxelRenderer::new(&self.gpu, self.format, self.finish), look.view);
        let (voxels, made_for) = self.voxels.get_or_insert_with(make);
        if std::mem::replace(made_for, look.view) != look.view {
            voxels.forget();
        }
        voxels.refresh(work, timeline, contents)
    }

    fn voxels(&self, view: View) -> Option<&VoxelRenderer> {
        self.voxels.as_ref().filter(|(_, made_for)| *made_for == view).map(|(voxels, _)| voxels)
    }

    /// The part of the viewport that the world has, where a section takes the rest.
    pub fn stage(&self, look: &Look) -> Viewport {
        let has_section = look.view.is_voxels() && look.slice.is_some();
        if has_section { self.viewport.beside_section().0 } else { self.viewport }
    }

    /// What a voxel view's camera should frame, given the box around the world's cells.
    fn subject(&self, look: &Look, occupied: Option<Region>) -> Option<Subject> {
        let held = self.voxels(look.view)?.held()?;
        let occupied = occupied.filter(|_| look.view == View::Life3d);
        let whole = Region { min: IVec3::ZERO, size: held.size };
        let bounds = occupied.map_or(whole, |occupied| occupied.moved(-held.key.region.min));
        let is_boxy = bounds.size.cmpeq(held.size).any();
        Some(Subject { bounds, is_boxy, outline: held.outline, circles: look.orbit })
    }

    /// Lets a voxel view's camera keep up with its subject.
    pub fn follow(&mut self, look: &Look, occupied: Option<Region>, may_move: bool) {
        self.voxels.iter_mut().for_each(|(voxels, _)| voxels.collect());
        let stage = self.stage(look);
        if let Some((subject, orbit)) =
            self.subject(look, occupied).zip(self.cameras.orbit(look.view))
        {
            orbit.follow(&subject, &stage, may_move);
        }
    }

    pub fn fit(&mut self, look: &Look, occupied: Option<Region>) {
        let stage = self.stage(look);
        match self.subject(look, occupied).zip(self.cameras.orbit(look.view)) {
            Some((subject, orbit)) => orbit.fit(&subject, &stage),
            None if look.view.is_voxels() => {}
            None => self.cameras.sheet.fit(&self.viewport, occupied),
        }
    }

    /// Waits until the cameras can know the outline of the cubes that were last read.
    pub async fn await_outline(&mut self) -> Result<(), GpuError> {
        let Some((voxels, _)) = &mut self.voxels else { return Ok(()) };
        voxels.await_outline().await
    }

    /// What the colours tell at this moment.
    pub fn coloured(&self, look: &Look) -> Coloured {
        match self.voxels(look.view).and_then(VoxelRenderer::held).map(|it| it.key) {
            Some(key) => {
                Coloured { colouring: key.colouring, has_butterfly: key.butterfly.is_some() }
            }
            None => self.surface.coloured(&self.cameras.sheet, &self.viewport),
        }
    }

    /// The cubes that a voxel view shows, on their way to the CPU.
    pub fn cubes(&self, look: &Look) -> Option<Cubes> {
        self.voxels(look.view)?.cubes(self.cameras.pose(look.view)?, look.palette)
    }

    /// Where on screen the slicing plane is.
    pub fn slice_plane(&self, look: &Look) -> Option<SlicePlane> {
        let size = self.voxels(look.view)?.held()?.size;
        SlicePlane::of(look.slice?, size, self.cameras.pose(look.view)?, &self.stage(look))
    }

    fn frame(&self, look: &Look) -> Frame {
        Frame {
            look: look.clone(),
            viewport: self.viewport,
            sheet: self.cameras.sheet.sheet(&self.viewport),
            shown: self.surface.shows(),
            marks: self.marks.clone(),
            volume: self.voxels(look.view).and_then(|voxels| Some(voxels.held()?.key)),
        }
    }

    /// Whether drawing again would change the picture.
    pub fn is_stale(&self, look: &Look) -> bool {
        self.cameras.is_moving(look.view) || self.is_unfinished(look)
    }

    /// Whether it would even with the cameras held still.
    pub fn is_unfinished(&self, look: &Look) -> bool {
        self.drawn.as_ref() != Some(&self.frame(look))
            || self.voxels(look.view).is_some_and(VoxelRenderer::is_refining)
    }

    /// Draws what the last refresh left. A voxel view spends the work's quota on it.
    pub fn draw(&mut self, work: &mut Work, target: &wgpu::TextureView, look: &Look) {
        self.drawn = Some(self.frame(look));
        let is_held = self.voxels(look.view).and_then(VoxelRenderer::held).is_some();
        match (&mut self.voxels, self.cameras.pose(look.view)) {
            (Some((voxels, _)), Some(pose)) if is_held => {
                voxels.draw(work, target, (pose, &self.viewport), look)
            }
            _ => self.surface.draw(
                work,
                target,
                (&self.cameras.sheet, &self.viewport),
                (look, self.finish.background),
                &self.marks,
            ),
        }
    }

    /// The cell under a pixel of a surface view.
    pub fn cell_at(&self, pixel: DVec2) -> Option<IVec3> {
        self.cameras.sheet.cell_at(&self.viewport, pixel)
    }

    /// The cell that a drag over a surface view reaches.
    pub fn reach(&self, pixel: DVec2) -> Option<IVec3> {
        self.cameras.sheet.reach(&self.viewport, pixel)
    }

    /// Asks what is under a pixel of a voxel view.
    pub fn pick(&mut self, work: &mut Work, look: &Look, pixel: DVec2) -> Option<Pick> {
        self.voxels(look.view)?.pick(work, self.cameras.pose(look.view)?, &self.stage(look), pixel)
    }
}
