//! Keeps a volume up to date, and draws it a few samples at a time.

use std::cell::LazyCell;

use glam::{DVec2, DVec3, Vec3, Vec4};

use super::accumulator::{Accumulator, ESTIMATED, SamplePlan, SampleRows};
use super::bloom::Bloom;
use super::paint::Paint;
use super::section::{SECTION, SectionUniforms};
use super::strips::Strip;
use super::{
    CameraUniforms, Cubes, Hull, Pose, Volume, VolumeContents, VolumeKey, VoxelKind, orbit, pick,
    source, volume,
};
use crate::gpu::pass::{self, RenderPass};
use crate::gpu::{Binding, Gpu, GpuError, Shader, Work, shared_struct, wgsl};
use crate::scene::{Look, PaletteName, VoxelStyle};
use crate::timeline::Timeline;
use crate::view::fade::set_blend_weight;
use crate::view::{Palette, RenderQuality, Viewport};

static ENLARGE: Shader =
    Shader::new("enlarge", wgsl!("view/cover", "view/common", "view/tones", "view/enlarge"), &[]);

/// Depth of field: the lens radius, and the focus's distance in front of the centre, in radii of the subject.
const APERTURE: f64 = 0.055;
const FOCUS: f64 = 0.45;
/// The samples needed for a smooth blur. Also the limit for a translucent picture, which traces no light.
const BLUR_SAMPLES: u32 = 64;

shared_struct! {
    pub(super) struct RayUniforms {
        key_light: Vec3,
        first_sample: u32,
        centre: Vec3,
        samples: u32,
        half_size: Vec3,
        pixels: f32,
        aperture: f32,
        focus: f32,
        _padding: [u32; 2],
    }
}

/// The passes that draw the accumulated picture to the target.
#[derive(Clone, Copy)]
enum OutputPass {
    Sketch,
    Finished,
    Section,
}

impl OutputPass {
    fn pipeline(self, gpu: &Gpu, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let blended = wgpu::ColorTargetState { blend, ..format.into() };
        let (entry, target) = match self {
            Self::Sketch => ((&ENLARGE, "enlarge"), format.into()),
            Self::Finished => ((&ENLARGE, "finish"), format.into()),
            Self::Section => ((&SECTION, "draw_section"), blended),
        };
        pass::pipeline(gpu, entry, target, |_| {})
    }
}

/// Everything that a picture depends on. Accumulation restarts when it changes.
#[derive(Clone, Copy, PartialEq)]
struct PictureInputs {
    key: VolumeKey,
    pose: Pose,
    viewport: Viewport,
    palette: PaletteName,
    kind: VoxelKind,
    light: DVec2,
    depth_of_field: bool,
    /// Whether the outline is up to date with the cubes. It decides which strips are sampled.
    has_outline: bool,
}

pub struct VoxelRenderer {
    gpu: Gpu,
    format: wgpu::TextureFormat,
    finish: RenderQuality,
    sampler: wgpu::Sampler,
    pub volume: Option<Volume>,
    accumulator: Option<(Accumulator, PictureInputs)>,
}

impl VoxelRenderer {
    pub fn compile(gpu: &Gpu, format: wgpu::TextureFormat, kind: VoxelKind) {
        for shader in [&pick::shader(), &volume::BRICKS, &source::PILE, &source::SOLID] {
            gpu.compile(shader);
        }
        if kind.hull != Hull::NONE {
            gpu.compile(&kind.hull.shader());
        }
        Bloom::compile(gpu);
        _ = [false, true].map(|is_traced| kind.pipeline(gpu, is_traced));
        _ = [OutputPass::Sketch, OutputPass::Finished, OutputPass::Section]
            .map(|it| it.pipeline(gpu, format));
    }

    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, finish: RenderQuality) -> Self {
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        Self { gpu: gpu.clone(), format, finish, sampler, volume: None, accumulator: None }
    }

    /// Continues bringing the volume up to date, and returns whether it is.
    pub fn refresh(
        &mut self,
        work: &mut Work,
        timeline: &Timeline,
        key: VolumeKey,
    ) -> Result<bool, GpuError> {
        let volume = match self.volume.take() {
            Some(volume) if volume.can_hold(&key) => volume,
            before => {
                self.gpu.try_allocating(|| Volume::new(&self.gpu, &key))?.with_outline_of(before)
            }
        };
        Ok(self.volume.insert(volume).refresh(work, timeline, key))
    }

    pub fn held(&self) -> Option<VolumeContents> {
        self.volume.as_ref()?.held()
    }

    pub fn forget(&mut self) {
        self.volume = None;
        self.accumulator = None;
    }

    pub fn is_refining(&self) -> bool {
        self.volume.as_ref().is_some_and(Volume::awaits_outline)
            || self.accumulator.as_ref().is_some_and(|(accumulator, _)| !accumulator.is_finished())
    }

    fn plan(&self, PictureInputs { kind, depth_of_field, .. }: PictureInputs) -> SamplePlan {
        let samples =
            self.finish.samples.unwrap_or(if depth_of_field { BLUR_SAMPLES } else { ESTIMATED });
        match kind.is_translucent {
            true => SamplePlan { samples: samples.min(BLUR_SAMPLES), estimated: BLUR_SAMPLES },
            false => SamplePlan { samples, estimated: ESTIMATED },
        }
    }

    /// Spends `work`'s quota on samples. Draws the result to `target` if it is finished or every frame is watched.
    pub fn draw(
        &mut self,
        work: &mut Work,
        target: &wgpu::TextureView,
        (pose, whole): (Pose, &Viewport),
        look: &Look,
    ) {
        let Some((volume, held)) = self.volume.as_ref().zip(self.held()) else { return };
        let (beside, corner, side) = whole.beside_section();
        let viewport = if look.slice.is_some() { beside } else { *whole };
        let Look { palette, depth_of_field, light, .. } = *look;
        let mut kind = VoxelKind::of(look);
        // A shape cannot be drawn until the volume has its hull.
        if kind.hull != held.key.hull {
            kind.hull = Hull::NONE;
        }
        let inputs = PictureInputs {
            key: held.key,
            pose,
            viewport,
            palette,
            kind,
            light,
            depth_of_field,
            has_outline: !volume.awaits_outline(),
        };
        let (mut accumulator, before) = match self.accumulator.take() {
            Some((accumulator, before)) if accumulator.size == viewport.size => {
                (accumulator, Some(before))
            }
            _ => (Accumulator::new(&self.gpu, viewport.size), None),
        };
        let is_new = before != Some(inputs);
        if is_new {
            accumulator.start(self.plan(inputs));
        }
        let batches = if is_new && self.finish.is_interactive {
            accumulator.sketch(work)
        } else {
            accumulator.refine(work)
        };

        let palette = Palette::named(palette);
        let style = self.gpu.uniform(&palette.style(&viewport, self.finish.background));
        let lens =
            self.gpu.uniform(&CameraUniforms::new(&pose.eye(&viewport), &viewport, held.size));
        let paint = self.gpu.uniform(&Paint::of(&held, &pose, &palette));
        let cubes = || {
            vec![
                Binding::Buffer(0, &style),
                Binding::Buffer(1, &lens),
                Binding::Texture(2, &volume.bricks),
                Binding::Buffer(3, &paint),
                Binding::Texture(7, &volume.shades[0]),
                Binding::Texture(8, &volume.shades[1]),
                Binding::Texture(9, &volume.shades[2]),
            ]
        };
        let busy = LazyCell::new(|| {
            Strip::covering(&held.outline, pose, &viewport, key_light(pose, light))
        });
        let whole = Strip::whole(&viewport);
        for batch in batches {
            let is_everywhere = batch.samples.start == 0
                || batch.is_traced
                || depth_of_field
                || kind.style != VoxelStyle::Studio
                || kind.hull != Hull::NONE
                || !inputs.has_outline;
            let strips = if is_everywhere { &whole } else { &*busy };
            let rays = self.gpu.uniform(&RayUniforms::of(&inputs, &batch));
            let mut bindings = cubes();
            let hull =
                volume.hull.as_ref().filter(|_| kind.hull != Hull::NONE).unwrap_or(&volume.bricks);
            bindings.extend([Binding::Buffer(4, &rays), Binding::Texture(10, hull)]);
            if kind.is_translucent {
                bindings.retain(|it| !matches!(it, Binding::Texture(2, _)));
            } else {
                bindings.extend([
                    Binding::Texture(5, &volume.fullness),
                    Binding::Sampler(6, &self.sampler),
                ]);
            }
            let pipeline = inputs.kind.pipeline(&self.gpu, batch.is_traced);
            add_samples(work, &batch, strips, &pipeline, &bindings);
        }
        work.end_paced_part();

        if self.finish.is_interactive || accumulator.is_finished() {
            let mut pass = self.show(work, target, &accumulator, &style);
            if let Some(slice) = held.key.slice.filter(|_| look.slice.is_some()) {
                let section =
                    self.gpu.uniform(&SectionUniforms::of(slice, held.size, &pose, (corner, side)));
                let [first, end] =
                    [corner, corner + side].map(|it| it.as_uvec2().min(viewport.size));
                let mut bindings = cubes();
                bindings.push(Binding::Buffer(4, &section));
                pass.commands.set_scissor_rect(first.x, first.y, end.x - first.x, end.y - first.y);
                let pipeline = OutputPass::Section.pipeline(&self.gpu, self.format);
                pass.draw_fullscreen(&pipeline, &bindings);
            }
        }
        self.accumulator = Some((accumulator, inputs));
    }

    /// Draws the best picture so far, and returns the pass for more to be drawn over it.
    fn show(
        &self,
        work: &mut Work,
        target: &wgpu::TextureView,
        accumulator: &Accumulator,
        style: &wgpu::Buffer,
    ) -> RenderPass {
        let (picture, enlargement) = accumulator.best();
        let enlargement = self.gpu.uniform(&(Vec4::X * enlargement));
        let bindings = [
            Binding::Buffer(0, style),
            Binding::Texture(1, picture),
            Binding::Sampler(2, &self.sampler),
            Binding::Buffer(3, &enlargement),
            Binding::Texture(4, accumulator.bloom.of(work, picture, &self.sampler)),
        ];
        let output =
            if accumulator.samples_done > 0 { OutputPass::Finished } else { OutputPass::Sketch };
        let mut pass = RenderPass::begin(work, pass::cleared(target), None);
        pass.draw_fullscreen(&output.pipeline(&self.gpu, self.format), &bindings);
        pass
    }

    pub fn cubes(&self, pose: Pose, palette: PaletteName) -> Option<Cubes> {
        let (volume, held) = self.volume.as_ref().zip(self.held())?;
        Some(Cubes {
            gpu: self.gpu.clone(),
            bounds: held.outline.bounds,
            bricks: volume.bricks.clone(),
            shades: volume.has_shades().then(|| [0, 1].map(|index| volume.shades[index].clone())),
            paint: Paint::of(&held, &pose, &Palette::named(palette)),
        })
    }
}

/// The direction towards the key light.
fn key_light(pose: Pose, light: DVec2) -> DVec3 {
    orbit::direction(light + DVec2::X * pose.angle.x)
}

impl RayUniforms {
    fn of(inputs: &PictureInputs, batch: &SampleRows) -> Self {
        let PictureInputs { pose, viewport, depth_of_field, .. } = *inputs;
        let distance = pose.distance(&viewport);
        // Close up, keep the focus away from the lens, and limit the blur's size on screen.
        let focus = (distance - FOCUS * pose.radius).max(0.4 * distance);
        let aperture = APERTURE * pose.radius.min(focus / 3.0);
        Self {
            key_light: key_light(pose, inputs.light).as_vec3(),
            first_sample: batch.samples.start,
            samples: batch.samples.len() as u32,
            centre: pose.centre.as_vec3(),
            half_size: pose.half_size.as_vec3(),
            pixels: batch.enlargement,
            aperture: if depth_of_field { aperture as f32 } else { 0.0 },
            focus: focus as f32,
            _padding: [0; 2],
        }
    }
}

/// Averages a batch of samples into the given strips of its texture.
fn add_samples(
    work: &mut Work,
    batch: &SampleRows,
    strips: &[Strip],
    pipeline: &wgpu::RenderPipeline,
    bindings: &[Binding],
) {
    let SampleRows { texture, rows, samples, .. } = batch;
    let mut pass = RenderPass::begin(work, pass::kept(texture), None);
    pass.select(pipeline, bindings);
    for strip in strips {
        let columns = strip.columns.start..strip.columns.end.min(texture.texture().width());
        let rows = strip.rows.start.max(rows.start)..strip.rows.end.min(rows.end);
        if !columns.is_empty() && !rows.is_empty() && samples.start % strip.every == 0 {
            let weight = if strip.every == 1 {
                batch.weight
            } else {
                1.0 / f64::from(samples.start / strip.every + 1)
            };
            set_blend_weight(&mut pass, weight);
            pass.commands.set_scissor_rect(
                columns.start,
                rows.start,
                columns.len() as u32,
                rows.len() as u32,
            );
            pass.commands.draw(0..3, 0..1);
        }
    }
}
