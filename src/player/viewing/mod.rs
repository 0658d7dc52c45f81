//! How the world is shown: its look, the cameras, and the shaders that those need.

mod commands;

use web_time::Instant;

pub use commands::{CameraCommand, LookCommand};

use crate::gpu::pass::{self, RenderPass};
use crate::gpu::{Gpu, Work};
use crate::pattern::Region;
use crate::platform::Task;
use crate::scene::{CellShape, Look, View};
use crate::view::{Motion, ORBIT_RATE, Palette, Pipelines, RenderQuality, Viewer, Viewport};

/// The most seconds that one frame advances the cameras by, so that a late frame does not make them jump.
const LONGEST_FRAME: f64 = 0.25;

pub struct Viewing {
    gpu: Gpu,
    pub(super) format: wgpu::TextureFormat,
    pub look: Look,
    pub viewer: Viewer,
    /// The whole viewport, before any room is made for a caption.
    pub viewport: Viewport,
    pub reduced_motion: bool,
    /// When the last frame was drawn, if anything was still moving then.
    pub(super) animated: Option<Instant>,
    compiled: Vec<Pipelines>,
    pub(super) compiling: Option<Task<Pipelines>>,
    /// Whether to compile the shaders of every look, and not only of the current one.
    pub(super) compiles_ahead: bool,
}

impl Viewing {
    pub fn new(
        gpu: &Gpu,
        look: Look,
        format: wgpu::TextureFormat,
        viewport: Viewport,
        reduced_motion: bool,
    ) -> Self {
        Self {
            gpu: gpu.clone(),
            format,
            look,
            viewer: Viewer::new(gpu, format, viewport, RenderQuality::watched(gpu)),
            viewport,
            reduced_motion,
            animated: None,
            compiled: Vec::new(),
            compiling: None,
            compiles_ahead: false,
        }
    }

    /// Whether the look's shaders are all compiled. The world does not step until they are.
    pub fn is_ready(&self) -> bool {
        self.can_draw(&self.look)
    }

    fn can_draw(&self, look: &Look) -> bool {
        self.viewer.needs(look).all(|needed| self.compiled.contains(&needed))
    }

    /// Starts a task that compiles the next missing pipelines.
    pub(super) fn compile(&mut self) {
        self.compiled.extend(Task::take_ended(&mut self.compiling));
        let ahead = Pipelines::USUAL.into_iter().filter(|_| self.compiles_ahead);
        let missing =
            self.viewer.needs(&self.look).chain(ahead).find(|it| !self.compiled.contains(it));
        if let Some(missing) = missing.filter(|_| self.compiling.is_none()) {
            let (gpu, format) = (self.gpu.clone(), self.format);
            self.compiling = Some(Task::spawn(async move |_| {
                missing.compile(&gpu, format);
                missing
            }));
        }
    }

    pub fn is_orbiting(&self) -> bool {
        self.look.orbit && !self.reduced_motion && self.look.view != View::Flat
    }

    /// Whether another frame would differ from the last.
    pub(super) fn is_stale(&self) -> bool {
        self.is_ready() && (self.is_orbiting() || self.viewer.is_stale(&self.look))
    }

    /// Advances the cameras to `now`, and returns the seconds elapsed. If `may_follow`, they track the cells in
    /// `occupied`. If `is_hidden`, the previous world's picture still covers this one, and no time passes.
    pub(super) fn animate(
        &mut self,
        now: Instant,
        occupied: Option<Region>,
        may_follow: bool,
        is_hidden: bool,
    ) -> f64 {
        let seconds =
            self.animated.map_or(1.0 / 60.0, |then| (now - then).as_secs_f64().min(LONGEST_FRAME));
        let seconds = if is_hidden { 0.0 } else { seconds };
        let motion = if self.reduced_motion { Motion::INSTANT } else { Motion { seconds } };
        let (view, viewport, is_orbiting) =
            (self.look.view, self.viewer.viewport, self.is_orbiting());
        if self.is_ready() {
            self.viewer.follow(&self.look, occupied, may_follow && !self.reduced_motion);
            let degrees = if is_orbiting { ORBIT_RATE * seconds } else { 0.0 };
            self.viewer.cameras.animate(view, &viewport, motion, degrees);
        }
        self.animated = (is_orbiting || self.viewer.cameras.is_moving(view)).then_some(now);
        seconds
    }

    pub(super) fn draw(&mut self, work: &mut Work, target: &wgpu::TextureView) {
        // Until the look's shaders are ready, a plainer look is drawn.
        let plainer = Look {
            explain: false,
            translucent: false,
            shape: CellShape::Auto,
            style: Default::default(),
            supports: false,
            ..self.look.clone()
        };
        if let Some(look) = [&self.look, &plainer].into_iter().find(|it| self.can_draw(it)) {
            return self.viewer.draw(work, target, look);
        }
        let [r, g, b] =
            Palette::named(self.look.palette).dead.bytes().map(|it| f64::from(it) / 255.0);
        let mut ground = pass::cleared(target);
        ground.ops.load = wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 });
        RenderPass::begin(work, ground, None);
    }
}
