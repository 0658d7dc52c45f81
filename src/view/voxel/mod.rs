//! Ray-marches a volume of cubes: a stack of generations, or a 3D world.

mod film;
mod orbit;
mod volume;

use glam::{DVec2, IVec3, UVec3, Vec3, Vec4};

use film::Film;
use orbit::{Eye, Pose};
pub use orbit::{Orbit, Subject};
pub use volume::Contents;
use volume::Volume;

use super::palette::Style;
use super::{Palette, Viewport};
use crate::gpu::pass::{self, Pass};
use crate::gpu::{Binding, Gpu, GpuError, Readback, Shader, Work, shared_struct, wgsl};
use crate::pattern::Region;
use crate::scene::PaletteName;
use crate::timeline::Timeline;

static VOXELS: Shader = Shader::new(
    "voxels",
    wgsl!("view/cover", "view/common", "view/march", "view/voxels"),
    &[Style::LAYOUT, Lens::LAYOUT, Shot::LAYOUT, Hit::LAYOUT],
);
static FILM: Shader = Shader::new("film", wgsl!("view/cover", "view/common", "view/film"), &[]);

/// From the camera's angle around, and above the horizon, in degrees.
const KEY_LIGHT: DVec2 = DVec2::new(-58.0, 50.0);

shared_struct! {
    struct Lens {
        eye: Vec3,
        focal_length: f32,
        right: Vec3,
        _after_right: u32,
        down: Vec3,
        _after_down: u32,
        forward: Vec3,
        _after_forward: u32,
        size: UVec3,
        _after_size: u32,
    }
}

shared_struct! {
    struct Shot {
        key_light: Vec3,
        sample: u32,
        centre: Vec3,
        pixels: f32,
        half_size: Vec3,
        last_step: f32,
        newest: f32,
        oldest: f32,
        shows_difference: u32,
        _padding: u32,
    }
}

shared_struct! {
    struct Hit {
        cell: IVec3,
        found: u32,
        normal: Vec3,
        distance: f32,
    }
}

impl Lens {
    fn new(eye: &Eye, viewport: &Viewport, size: UVec3) -> Self {
        Self {
            eye: eye.position.as_vec3(),
            focal_length: viewport.focal_length() as f32,
            right: eye.right.as_vec3(),
            down: eye.down.as_vec3(),
            forward: eye.forward.as_vec3(),
            size,
            ..Self::default()
        }
    }
}

/// All that a picture depends on.
type Recipe = (Contents, Pose, Viewport, PaletteName);

pub struct VoxelRenderer {
    gpu: Gpu,
    trace: wgpu::RenderPipeline,
    show_film: wgpu::RenderPipeline,
    sampler: wgpu::Sampler,
    volume: Option<Volume>,
    film: Option<(Film, Recipe)>,
}

/// What lies under a pixel, on its way back from the GPU.
pub struct Pick {
    hit: Readback,
    /// The cell at the volume's origin.
    corner: IVec3,
    /// Where the ray passes the centre of the view, if that is in the volume.
    passing: Option<IVec3>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Picked {
    /// In a stack, z counts layers from the oldest.
    Cube {
        cell: IVec3,
        face: IVec3,
    },
    Space(Option<IVec3>),
}

impl Pick {
    pub fn try_get(&self) -> Option<Picked> {
        let hit = self.hit.try_get::<Hit>()?[0];
        Some(match hit.found {
            0 => Picked::Space(self.passing),
            _ => Picked::Cube { cell: self.corner + hit.cell, face: hit.normal.as_ivec3() },
        })
    }
}

impl VoxelRenderer {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let average = wgpu::BlendComponent {
            src_factor: wgpu::BlendFactor::Constant,
            dst_factor: wgpu::BlendFactor::OneMinusConstant,
            operation: wgpu::BlendOperation::Add,
        };
        let blend = Some(wgpu::BlendState { color: average, alpha: average });
        let film = wgpu::ColorTargetState { blend, ..film::FORMAT.into() };
        Self {
            gpu: gpu.clone(),
            trace: pass::pipeline(gpu, (&VOXELS, "trace"), film, |_| {}),
            show_film: pass::pipeline(gpu, (&FILM, "show_film"), format, |_| {}),
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
            volume: None,
            film: None,
        }
    }

    /// Goes on bringing the volume up to date, and answers whether it is.
    pub fn refresh(
        &mut self,
        work: &mut Work,
        timeline: &Timeline,
        contents: Contents,
    ) -> Result<bool, GpuError> {
        let volume = match self.volume.take().filter(|volume| volume.can_hold(&contents)) {
            Some(volume) => volume,
            None => self.gpu.try_allocating(|| Volume::new(&self.gpu, &contents))?,
        };
        Ok(self.volume.insert(volume).refresh(work, timeline, contents))
    }

    /// The cells that the volume holds, and how much of their region they fill.
    pub fn holds(&self) -> Option<(Contents, UVec3)> {
        self.volume.as_ref()?.holds
    }

    pub fn forget(&mut self) {
        self.volume = None;
        self.film = None;
    }

    pub fn is_refining(&self) -> bool {
        self.film.as_ref().is_some_and(|(film, _)| !film.is_finished())
    }

    /// Spends the work's quota on the picture, and draws the best so far. `ramp` is the heights of
    /// the newest and oldest colours.
    pub fn draw(
        &mut self,
        work: &mut Work,
        target: &wgpu::TextureView,
        (pose, viewport, palette): (Pose, &Viewport, PaletteName),
        ramp: [f32; 2],
    ) {
        let Some((volume, (contents, size))) = self.volume.as_ref().zip(self.holds()) else {
            return;
        };
        let recipe = (contents, pose, *viewport, palette);
        let (mut film, before) = match self.film.take() {
            Some((film, before)) if film.size == viewport.size => (film, Some(before)),
            _ => (Film::new(&self.gpu, viewport.size), None),
        };
        let exposures = if before == Some(recipe) { film.refine(work) } else { film.sketch(work) };

        let style = self.gpu.uniform(&Palette::named(palette).style(viewport));
        let lens = self.gpu.uniform(&Lens::new(&pose.eye(viewport), viewport, size));
        for exposure in exposures {
            let shot = self.gpu.uniform(&Shot {
                key_light: orbit::direction(KEY_LIGHT + DVec2::X * pose.angle.x).as_vec3(),
                sample: exposure.sample,
                centre: pose.centre.as_vec3(),
                pixels: exposure.enlargement,
                half_size: pose.half_size.as_vec3(),
                last_step: volume.last_step() as f32,
                newest: ramp[0],
                oldest: ramp[1],
                shows_difference: contents.butterfly.is_some().into(),
                _padding: 0,
            });
            let bindings = [
                Binding::Buffer(0, &style),
                Binding::Buffer(1, &lens),
                Binding::Texture(2, &volume.bricks),
                Binding::Buffer(4, &shot),
                Binding::Texture(5, &volume.fullness),
                Binding::Sampler(6, &self.sampler),
                Binding::Texture(7, &volume.decay[0]),
                Binding::Texture(8, &volume.decay[1]),
            ];
            let mut pass = Pass::begin(work, pass::kept(&exposure.texture), None);
            let (width, rows) = (exposure.texture.texture().width(), exposure.rows);
            pass.commands.set_scissor_rect(0, rows.start, width, rows.len() as u32);
            let weight = 1.0 / f64::from(exposure.sample + 1);
            pass.commands.set_blend_constant(wgpu::Color {
                r: weight,
                g: weight,
                b: weight,
                a: weight,
            });
            pass.cover(&self.trace, &bindings);
        }

        let (picture, enlargement) = film.best();
        let enlargement = self.gpu.uniform(&Vec4::splat(enlargement));
        let bindings = [
            Binding::Texture(1, picture),
            Binding::Sampler(2, &self.sampler),
            Binding::Buffer(3, &enlargement),
        ];
        Pass::begin(work, pass::cleared(target), None).cover(&self.show_film, &bindings);
        self.film = Some((film, recipe));
    }

    pub fn pick(
        &self,
        work: &mut Work,
        pose: Pose,
        viewport: &Viewport,
        pixel: DVec2,
    ) -> Option<Pick> {
        let (volume, (contents, size)) = self.volume.as_ref().zip(self.holds())?;
        let eye = pose.eye(viewport);
        let ray = eye.ray(viewport, pixel);
        let along = (pose.centre - eye.position).dot(eye.forward) / ray.dot(eye.forward);
        let passing = contents.region.min + (eye.position + ray * along).floor().as_ivec3();
        let passing = contents.region.contains(Region::cell(passing)).then_some(passing);

        let lens = self.gpu.uniform(&Lens::new(&Eye { forward: ray, ..eye }, viewport, size));
        let hit = self.gpu.storage("hit", size_of::<Hit>() as u64);
        let bindings = [
            Binding::Buffer(1, &lens),
            Binding::Texture(2, &volume.bricks),
            Binding::Buffer(3, &hit),
        ];
        work.run((&VOXELS, "pick"), &bindings, UVec3::ONE);
        Some(Pick { hit: work.read(&hit), corner: contents.region.min, passing })
    }
}
