//! Draws a world into a texture that the caller provides. The window, exports and tests all draw through it.
//!
//! [`Viewer::refresh`] reads the world into the renderers' caches, and [`Viewer::draw`] reads only those caches.
//! So the camera stays responsive while a large world is busy.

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
pub use finish::{Background, RenderQuality};
pub use legend::{LegendEntry, ShownColouring};
pub use motion::Motion;
pub use palette::{Palette, Rgb};
pub use pipelines::Pipelines;
pub use ring::is_inverted;
use surface::{CacheContents, Sheet, SheetKind, SurfaceRenderer};
pub use surface::{ExplainUniforms, Lattice, Marks};
pub use viewport::Viewport;
pub use voxel::{Cubes, Pick, Picked, SlicePlane};
use voxel::{Depths, Hull, Subject, Volume, VolumeContents, VolumeKey, VoxelKind, VoxelRenderer};
pub use wall::{Tiles, Tiling};

use crate::gpu::{Gpu, GpuError, Work};
use crate::pattern::Region;
use crate::scene::{Colouring, Framing, Look, Scene, Setup, View};
use crate::timeline::Timeline;
use crate::world::SquareWindow;

/// The speed of a camera that orbits automatically, in degrees per second.
pub const ORBIT_RATE: f64 = 6.0;
/// The least area in view when a pattern opens on the unbounded plane, so that it has room to spread.
const FIRST_VIEW: UVec3 = UVec3::new(64, 48, 1);

pub struct Viewer {
    gpu: Gpu,
    format: wgpu::TextureFormat,
    pub viewport: Viewport,
    pub cameras: Cameras,
    pub marks: Marks,
    pub depths: Depths,
    finish: RenderQuality,
    surface: SurfaceRenderer,
    /// The voxel renderer, created on first use, and the view that its volume was filled for.
    voxels: Option<(VoxelRenderer, View)>,
    drawn: Option<FrameInputs>,
    /// The picture that a cross-fade is fading out.
    held: Option<HeldPicture>,
}

/// Everything that a frame depends on. It is compared to decide whether to draw again.
#[derive(PartialEq)]
struct FrameInputs {
    look: Look,
    viewport: Viewport,
    sheet: Sheet,
    shown: CacheContents,
    marks: Marks,
    volume: Option<VolumeKey>,
}

impl Viewer {
    /// `format` must not be an sRGB format: the shaders encode sRGB themselves, so that they can dither.
    pub fn new(
        gpu: &Gpu,
        format: wgpu::TextureFormat,
        viewport: Viewport,
        finish: RenderQuality,
    ) -> Self {
        Self {
            finish,
            gpu: gpu.clone(),
            format,
            viewport,
            cameras: Cameras::default(),
            marks: Marks::default(),
            depths: Depths::default(),
            surface: SurfaceRenderer::new(gpu, format),
            voxels: None,
            drawn: None,
            held: None,
        }
    }

    /// Points the cameras at a new world. They frame `occupied`, the bounds of its cells, unless the start filled
    /// the whole world. If `running`, a pattern gets room to spread.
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
        if running && setup.edges.is_endless() {
            subject = subject.map(|it| it.union(Region::centred(FIRST_VIEW).moved(it.middle())));
        }
        self.cameras.open(setup, board, subject, look, &self.viewport);
    }

    /// Glides the cameras from the view `was` to `look` at the same world, over the scene's glide time.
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

    /// Returns `look` with the framing that the cameras are moving towards, rounded to be readable.
    pub fn framed(&self, look: &Look, occupied: Option<Region>) -> Look {
        self.framed_by(&self.cameras, look, occupied)
    }

    /// Like [`Self::framed`], but with the framing at this instant.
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

    /// The pipelines that refreshing and drawing `look` use. Any that are missing get compiled on first use.
    pub fn needs(&self, look: &Look) -> impl Iterator<Item = Pipelines> + use<> {
        let Sheet { lattice, bend, bottle, .. } = self.cameras.sheet.sheet(&self.viewport);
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

    /// Continues reading the world into the caches that `look` needs, and returns whether that is done.
    /// The world should not step until it is.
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
        self.gpu.check_3d_textures()?;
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
            hull: Hull::of(look),
        };
        let make = || (VoxelRenderer::new(&self.gpu, self.format, self.finish), look.view);
        let (voxels, made_for) = self.voxels.get_or_insert_with(make);
        if std::mem::replace(made_for, look.view) != look.view {
            voxels.forget();
        }
        voxels.refresh(work, timeline, contents)
    }

    /// The number of generations before the present that drawing `look` reads. From afar, a sheet reads none.
    pub fn lead(&self, look: &Look) -> u64 {
        let shows_cells = |(_, caches): (_, [Option<(SquareWindow, _)>; 3])| {
            caches.iter().flatten().any(|it| it.0.level == 0)
        };
        if look.view.is_voxels() || self.surface.shows().is_none_or(shows_cells) {
            look.lead()
        } else {
            0
        }
    }

    fn voxels(&self, view: View) -> Option<&VoxelRenderer> {
        self.voxels.as_ref().filter(|(_, made_for)| *made_for == view).map(|(voxels, _)| voxels)
    }

    fn volume_mut(&mut self) -> Option<&mut Volume> {
        self.voxels.as_mut()?.0.volume.as_mut()
    }

    fn contents(&self, view: View) -> Option<VolumeContents> {
        self.voxels(view)?.held()
    }

    /// The viewport that the world is drawn in, leaving room for a slice's section if there is one.
    pub fn stage(&self, look: &Look) -> Viewport {
        let has_section = look.view.is_voxels() && look.slice.is_some();
        if has_section { self.viewport.beside_section().0 } else { self.viewport }
    }

    /// What a voxel view's camera should frame. `occupied` is the bounding box of the world's cells.
    fn subject(&self, look: &Look, occupied: Option<Region>) -> Option<Subject> {
        let held = self.contents(look.view)?;
        let occupied = occupied.filter(|_| look.view == View::Life3d);
        let whole = Region { min: IVec3::ZERO, size: held.size };
        let bounds = occupied.map_or(whole, |occupied| occupied.moved(-held.key.region.min));
        let is_boxy = bounds.size.cmpeq(held.size).any();
        Some(Subject { bounds, is_boxy, outline: held.outline, circles: look.orbit })
    }

    /// Updates a voxel view's camera to keep the cubes in view.
    pub fn follow(&mut self, look: &Look, occupied: Option<Region>, may_move: bool) {
        if let Some(volume) = self.volume_mut() {
            volume.collect();
        }
        self.depths.collect();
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

    /// Waits until the outline of the last refresh's cubes has been read back, for the cameras to frame.
    pub async fn await_outline(&mut self) -> Result<(), GpuError> {
        let Some(volume) = self.volume_mut() else { return Ok(()) };
        volume.await_outline().await
    }

    /// The colouring that is on screen now.
    pub fn coloured(&self, look: &Look) -> ShownColouring {
        match self.contents(look.view).map(|it| it.key) {
            Some(key) => ShownColouring {
                colouring: key.colouring,
                has_butterfly: key.butterfly.is_some(),
                period: 0,
            },
            None => self.surface.coloured(&self.cameras.sheet, &self.viewport, look),
        }
    }

    /// Returns a reader for the cubes that a voxel view shows.
    pub fn cubes(&self, look: &Look) -> Option<Cubes> {
        self.voxels(look.view)?.cubes(self.cameras.pose(look.view)?, look.palette)
    }

    /// Where on screen the slicing plane is.
    pub fn slice_plane(&self, look: &Look) -> Option<SlicePlane> {
        let size = self.contents(look.view)?.size;
        SlicePlane::of(look.slice?, size, self.cameras.pose(look.view)?, &self.stage(look))
    }

    fn frame(&self, look: &Look) -> FrameInputs {
        FrameInputs {
            look: look.clone(),
            viewport: self.viewport,
            sheet: self.cameras.sheet.sheet(&self.viewport),
            shown: self.surface.shows(),
            marks: self.marks.clone(),
            volume: self.contents(look.view).map(|it| it.key),
        }
    }

    /// Whether drawing again would change the picture.
    pub fn is_stale(&self, look: &Look) -> bool {
        self.cameras.is_moving(look.view) || self.is_unfinished(look) || self.depths.is_pending()
    }

    /// Whether drawing again would change the picture even if the cameras stood still.
    pub fn is_unfinished(&self, look: &Look) -> bool {
        self.drawn.as_ref() != Some(&self.frame(look))
            || self.voxels(look.view).is_some_and(VoxelRenderer::is_refining)
    }

    /// Draws from the caches of the last refresh. A voxel view spends `work`'s quota on samples.
    pub fn draw(&mut self, work: &mut Work, target: &wgpu::TextureView, look: &Look) {
        self.drawn = Some(self.frame(look));
        let is_held = self.contents(look.view).is_some();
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

    /// Starts to find out which places a voxel view's cubes hide, for [`Self::project`].
    pub fn measure_depths(&mut self, work: &mut Work, look: &Look) {
        let (stage, voxels) = (
            self.stage(look),
            self.voxels.as_ref().filter(|it| it.1 == look.view && !look.translucent),
        );
        match voxels.and_then(|it| it.0.volume.as_ref()).zip(self.cameras.pose(look.view)) {
            Some((volume, pose)) => self.depths.measure(work, volume, pose, stage),
            None => self.depths = Depths::default(),
        }
    }

    /// The cell under a pixel of a surface view.
    pub fn cell_at(&self, pixel: DVec2) -> Option<IVec3> {
        self.cameras.sheet.cell_at(&self.viewport, pixel)
    }

    /// The cell that a drag to `pixel` ends on in a surface view, even if the pixel is off a flat sheet.
    pub fn reach(&self, pixel: DVec2) -> Option<IVec3> {
        self.cameras.sheet.reach(&self.viewport, pixel)
    }

    /// Starts a GPU query for the cube under a pixel of a voxel view.
    pub fn pick(&mut self, work: &mut Work, look: &Look, pixel: DVec2) -> Option<Pick> {
        let volume = self.voxels(look.view)?.volume.as_ref()?;
        Pick::of(work, volume, self.cameras.pose(look.view)?, &self.stage(look), pixel)
    }
}
