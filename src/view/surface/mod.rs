//! Draws a 2D world on a plane, a globe, a doughnut or a Klein bottle.

mod bottle;
mod cache;
mod camera;
mod explain;
mod lattice;
mod marks;
mod rim;
mod sheet;
mod sheet_caches;

use bytemuck::cast_slice;
use glam::{DVec3, IVec2, UVec2, Vec3, Vec4};
use wgpu::{BufferUsages, TextureUsages};

pub use cache::compile as compile_caches;
use cache::{CacheKey, Coverage, SheetCache, Tint};
pub use camera::SheetCamera;
pub use explain::ExplainUniforms;
pub use lattice::Lattice;
pub use marks::Marks;
use marks::{GhostTexture, MarkUniforms};
pub use sheet::Sheet;
use sheet::Vertex;
use sheet_caches::SheetCaches;

use super::palette::Style;
use super::{Background, Palette, ShownColouring, Viewport};
use crate::gpu::pass::{self, RenderPass};
use crate::gpu::{Binding, Gpu, Shader, Work, shared_struct, wgsl};
use crate::pattern::{Edges, Region, Topology};
use crate::rule::Rule;
use crate::scene::{CellShape, Colouring, Look};
use crate::timeline::Timeline;
use crate::world::{SquareWindow, TopologyUniform};

const SURFACE: Shader = Shader::new(
    "surface",
    wgsl!(
        "world/topology",
        "view/cover",
        "view/common",
        "view/marks",
        "view/tints",
        "view/colouring",
        "view/lattice",
        "view/sampling",
        "view/digits",
        "view/dots",
        "view/explain",
        "view/relief",
        "view/surface"
    ),
    &[
        Style::LAYOUT,
        Coverage::LAYOUT,
        MarkUniforms::LAYOUT,
        TopologyUniform::LAYOUT,
        ExplainUniforms::LAYOUT,
        SurfaceUniforms::LAYOUT,
    ],
);

/// The cell sizes, in points, between which the automatic colouring fades from activity (*fire*) to plain cells.
const FAR_AND_NEAR: [f64; 2] = [2.2, 4.4];
/// The least height of the cells on a bent sheet's outline, in points, and the atmosphere's thickness, in radii.
const LEAST_HEIGHT: f64 = 6.0;
const ATMOSPHERE: f64 = 0.05;
const SAMPLES_WHEN_BENT: u32 = 4;
const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

shared_struct! {
    struct SurfaceUniforms {
        overview: Coverage,
        detail: Coverage,
        heat: Coverage,
        world: UVec2,
        focus: IVec2,
        bend: f32,
        grid: f32,
        seam: f32,
        detail_tint: f32,
        endless: u32,
        has_decay: u32,
        tint: u32,
        farness: f32,
        corner: f32,
        wraps: u32,
        reads_heat: u32,
        _after_reads_heat: u32,
        light: Vec3,
        height: f32,
        lens: Vec4,
        air: f32,
        air_edge: f32,
        _padding: [u32; 2],
    }
}

pub type CacheContents = Option<(Region, [Option<(SquareWindow, CacheKey)>; 3])>;

pub struct SurfaceRenderer {
    gpu: Gpu,
    format: wgpu::TextureFormat,
    /// Multisampled colour and depth.
    attachments: Option<(UVec2, [wgpu::TextureView; 2])>,
    caches: Option<SheetCaches>,
    /// The caches for a world of another size or kind. They replace `caches` once they are filled.
    next_caches: Option<SheetCaches>,
    ghost: GhostTexture,
    /// The rule of the world that was last read, and its topology as the caches hold it.
    world: Option<(Rule, Topology)>,
}

/// Selects a sheet's pipelines. Each variant has its own, since explain mode is too costly to leave in always.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SheetKind {
    pub is_bent: bool,
    /// Whether the near wall of a Klein bottle is see-through.
    pub is_glass: bool,
    pub explains: bool,
    pub lattice: Lattice,
}

impl SheetCamera {
    /// How far the automatic colouring has faded from plain cells (0) to activity (1).
    pub fn farness(&self, viewport: &Viewport, look: &Look) -> f64 {
        if look.colouring == Colouring::Fire {
            return 1.0;
        }
        let [far, near] = FAR_AND_NEAR;
        let share = ((near / self.cell_points(viewport)).ln() / (near / far).ln()).clamp(0.0, 1.0);
        share * share * (3.0 - 2.0 * share)
    }
}

impl SurfaceUniforms {
    fn of(caches: &SheetCaches, camera: &SheetCamera, viewport: &Viewport, look: &Look) -> Self {
        let sheet = camera.sheet(viewport);
        let bend = sheet.bend.total();
        let cell_pixels = sheet.cell_pixels(viewport).max_element();
        let tint = caches.tint();
        let has_decay = caches.has_decay && tint != Tint::Age;
        // Coarser levels have no newborn colour, so fade it out while zooming out towards them.
        let keeps_colours = caches.overview.squares.level == 0 || has_decay;
        let detail_tint =
            if keeps_colours { 1.0 } else { (2.0 * cell_pixels - 1.0).clamp(0.0, 1.0) };
        let farness = match tint {
            _ if caches.heat.is_none() => 0.0,
            Tint::Age => 1.0 - detail_tint,
            Tint::Auto => camera.farness(viewport, look),
            _ => 0.0,
        };
        let tint = if tint == Tint::Auto && farness == 0.0 { Tint::Cells } else { tint };
        let endless = sheet.endless || caches.domain != camera.world();
        let off_centre = (sheet.focus - sheet.world / 2.0).abs().max_element() * cell_pixels;
        let seam = match sheet.wraps {
            _ if !look.grid || endless || sheet.repeats => 0.0,
            true if off_centre > 2.0 || bend > 0.0 => 1.0 - bend as f32,
            wraps => f32::from(!wraps),
        };
        // The sun's angles are drawn in a little, since a sheet has no floor to bounce light on to its dark side.
        let [(right, ahead), (up, level)] =
            look.light.to_array().map(|it| (0.7 * it).to_radians().sin_cos());
        let radius = if sheet.bend.torus > 0.0 { sheet.tube_radius() } else { sheet.radius() };
        let height =
            (0.7 * sheet.cell_size().x).max(LEAST_HEIGHT * viewport.grain / sheet.scale(viewport));
        let (height, air) =
            (height.min(0.06 * radius), (ATMOSPHERE * radius).min(0.2 * sheet.distance));
        let size = viewport.size.as_dvec2();
        let (centre, focal_lengths) =
            (2.0 * viewport.centre / size - 1.0, 2.0 * viewport.focal_length() / size);
        Self {
            overview: caches.overview.coverage(),
            detail: caches.detail.as_ref().map(SheetCache::coverage).unwrap_or_default(),
            heat: caches.heat.as_ref().map(SheetCache::coverage).unwrap_or_default(),
            world: caches.domain.size.truncate(),
            focus: camera.cell_in_focus() - caches.domain.min.truncate(),
            bend: bend as f32,
            grid: f32::from(look.grid),
            seam,
            detail_tint: detail_tint as f32,
            endless: endless.into(),
            has_decay: has_decay.into(),
            tint: tint as u32,
            farness: farness as f32,
            corner: if matches!(look.shape, CellShape::Round | CellShape::Smooth) {
                0.5
            } else {
                0.16
            },
            wraps: (sheet.wraps || bend > 0.0).into(),
            reads_heat: (farness > 0.0 || matches!(tint, Tint::Activity | Tint::Settling)).into(),
            light: DVec3::new(right * level, -up, ahead * level).as_vec3(),
            height: (bend * height / sheet.distance) as f32,
            lens: Vec4::from((centre.as_vec2(), focal_lengths.as_vec2())),
            air: (air / sheet.distance) as f32,
            air_edge: (1.0 - (radius / (radius + air)).powi(2)).sqrt() as f32,
            ..Self::default()
        }
    }
}

impl SurfaceRenderer {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        Self {
            gpu: gpu.clone(),
            format,
            attachments: None,
            caches: None,
            next_caches: None,
            ghost: GhostTexture::new(gpu, None),
            world: None,
        }
    }

    /// Continues bringing the caches up to date, and returns whether they are.
    pub fn refresh(
        &mut self,
        work: &mut Work,
        timeline: &Timeline,
        camera: &SheetCamera,
        viewport: &Viewport,
        look: &Look,
    ) -> bool {
        let (world, key) = (timeline.world(), CacheKey::of(timeline, look));
        let domain = camera.domain(viewport, world.cells().visible());
        let edges = if matches!(world.edges(), Edges::Tube { .. }) {
            Edges::Torus
        } else {
            world.topology().edges()
        };
        self.world = Some((world.rule(), Topology::new(edges, domain)));
        let has_decay = world.rule().has_decay();
        let serves =
            |caches: &SheetCaches| (caches.domain, caches.has_decay) == (domain, has_decay);
        let eye = (camera, viewport);
        if let Some(caches) = self.caches.as_mut().filter(|caches| serves(caches)) {
            return caches.refresh(work, timeline, eye, key);
        }
        let next = self.next_caches.take().filter(serves);
        let mut next = next.unwrap_or_else(|| SheetCaches::new(&self.gpu, domain, has_decay));
        let done = next.refresh(work, timeline, eye, key);
        *if done { &mut self.caches } else { &mut self.next_caches } = Some(next);
        done
    }

    pub fn coloured(
        &self,
        camera: &SheetCamera,
        viewport: &Viewport,
        look: &Look,
    ) -> ShownColouring {
        let tint = self.caches.as_ref().map(SheetCaches::tint).unwrap_or_default();
        let colouring = match tint {
            Tint::Auto if camera.farness(viewport, look) > 0.5 => Colouring::Auto,
            Tint::Auto | Tint::Cells | Tint::Difference => Colouring::Cells,
            Tint::Activity => Colouring::Activity,
            Tint::Settling => Colouring::Settling,
            Tint::Age => Colouring::Age,
            Tint::Signals => Colouring::Signals,
        };
        let period = self.caches.as_ref().and_then(SheetCaches::key).map_or(0, |it| it.period);
        ShownColouring { colouring, has_butterfly: tint == Tint::Difference, period }
    }

    /// What the caches currently hold, for detecting a change.
    pub fn shows(&self) -> CacheContents {
        let caches = self.caches.as_ref()?;
        let shows = |cache: Option<&SheetCache>| Some((cache?.squares, cache?.shows?));
        Some((
            caches.domain,
            [Some(&caches.overview), caches.detail.as_ref(), caches.heat.as_ref()].map(shows),
        ))
    }

    pub fn draw(
        &mut self,
        work: &mut Work,
        target: &wgpu::TextureView,
        (camera, viewport): (&SheetCamera, &Viewport),
        (look, background): (&Look, Background),
        marks: &Marks,
    ) {
        self.ghost.update(&self.gpu, marks);
        let sheet = camera.sheet(viewport);
        let is_bent = sheet.is_bent();
        let attachments = is_bent.then(|| self.attachments(viewport.size));
        let mut pass = match &attachments {
            Some([colour, depth]) => {
                let mut colour = pass::cleared(colour);
                colour.resolve_target = Some(target);
                colour.ops.store = wgpu::StoreOp::Discard;
                RenderPass::begin(work, colour, Some(depth))
            }
            None => RenderPass::begin(work, pass::cleared(target), None),
        };
        let explained = self.world.filter(|(rule, _)| look.explain && ExplainUniforms::suits(rule));
        let explain =
            explained.map(|(rule, topology)| ExplainUniforms::of(&rule, topology, look.palette));
        let pipelines = SheetKind {
            is_bent,
            is_glass: sheet.bent_bottle().is_some(),
            explains: explain.is_some(),
            lattice: sheet.lattice,
        }
        .pipelines(&self.gpu, self.format);
        let style = self.gpu.uniform(&Palette::named(look.palette).style(viewport, background));
        pass.draw_fullscreen(&pipelines[0], &[Binding::Buffer(0, &style)]);

        let is_ready =
            |caches: &&SheetCaches| camera.edges().is_endless() || caches.domain == camera.world();
        let caches = self.caches.as_ref().filter(is_ready);
        let Some(caches) = caches.filter(|_| !look.view.is_voxels()) else { return };
        let surface = self.gpu.uniform(&SurfaceUniforms::of(caches, camera, viewport, look));
        let period =
            if sheet.wraps || is_bent { camera.world().size.truncate() } else { UVec2::ZERO };
        let frames = self.gpu.uniform(&marks.frames(camera.cell_in_focus(), period));
        let explain = self.gpu.uniform(&explain.unwrap_or_default());
        let bindings = [
            Binding::Buffer(7, &explain),
            Binding::Buffer(0, &style),
            Binding::Buffer(1, &surface),
            Binding::Texture(2, &caches.overview.texture),
            Binding::Texture(3, &caches.detail.as_ref().unwrap_or(&caches.overview).texture),
            Binding::Buffer(4, &frames),
            Binding::Texture(5, &self.ghost.view),
            Binding::Texture(6, &caches.heat.as_ref().unwrap_or(&caches.overview).texture),
        ];
        let (mesh, is_bottle) = (sheet.mesh(viewport), sheet.bent_bottle().is_some());
        let vertices =
            self.gpu.upload("sheet vertices", cast_slice(&mesh.concat()), BufferUsages::VERTEX);
        pass.commands.set_vertex_buffer(0, vertices.slice(..));
        let lists = rim::indices(&mesh, sheet.bend.total() >= 1.0 && !is_bottle);
        let sides = 1 + u32::from(is_bottle);
        // The sheet, its shells and its atmosphere each use fewer of the bindings.
        let parts = [(0..8, 1), (1..5, sides * rim::SHELLS), (1..3, sides)];
        for ((pipeline, list), (used, instances)) in pipelines[1..].iter().zip(lists).zip(parts) {
            if !list.is_empty() {
                let indices =
                    self.gpu.upload("sheet indices", cast_slice(&list), BufferUsages::INDEX);
                pass.select(pipeline, &bindings[used]);
                pass.commands.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
                pass.commands.draw_indexed(0..list.len() as u32, 0, 0..instances);
            }
        }
    }

    fn attachments(&mut self, size: UVec2) -> [wgpu::TextureView; 2] {
        let usage = TextureUsages::RENDER_ATTACHMENT;
        let make = |format| {
            self.gpu.texture("multisampled target", size.extend(1), format, usage, |texture| {
                texture.sample_count = SAMPLES_WHEN_BENT;
                // This drops the `TEXTURE_BINDING` that `Gpu::texture` adds.
                texture.usage = usage;
            })
        };
        self.attachments.take_if(|(made_for, _)| *made_for != size);
        let make_both = || (size, [self.format, DEPTH_FORMAT].map(make));
        self.attachments.get_or_insert_with(make_both).1.clone()
    }
}

impl SheetKind {
    /// Returns the pipelines for the backdrop and the sheet, and for a bent sheet's shells and atmosphere.
    pub fn pipelines(self, gpu: &Gpu, format: wgpu::TextureFormat) -> Vec<wgpu::RenderPipeline> {
        let Self { is_bent, is_glass, explains, lattice } = self;
        let shader = SURFACE
            .with_constant("IS_BENT", is_bent)
            .with_constant("EXPLAINS", explains)
            .with_constant("SHELLS", rim::SHELLS)
            .with_constant("HAS_HEXAGONS", lattice == Lattice::Hexagons)
            .with_constant("SMALLEST_CELL", ExplainUniforms::SMALLEST_CELL as u32);
        const VERTEX: Option<wgpu::VertexBufferLayout> = Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![
                0 => Float32x4, 1 => Float32x2, 2 => Float32x3, 3 => Float32x3, 4 => Float32
            ],
        });
        let pipeline = |&(vertex, entry): &(Option<&'static str>, &'static str)| {
            let is_air = entry == "shade_air";
            let blend = is_air.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
            pass::pipeline(
                gpu,
                (&shader, entry),
                wgpu::ColorTargetState { blend, ..format.into() },
                |pipeline| {
                    if vertex.is_some() {
                        pipeline.vertex.entry_point = vertex;
                        pipeline.vertex.buffers = &[VERTEX];
                    }
                    if is_bent {
                        pipeline.multisample.count = SAMPLES_WHEN_BENT;
                        pipeline.depth_stencil = Some(wgpu::DepthStencilState {
                            format: DEPTH_FORMAT,
                            depth_write_enabled: Some(vertex.is_some() && !is_air),
                            depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
                            stencil: Default::default(),
                            bias: Default::default(),
                        });
                    }
                },
            )
        };
        let shade = if is_glass { "shade_glass" } else { "shade" };
        let entries = [
            (None, "draw_backdrop"),
            (Some("place_vertex"), shade),
            (Some("place_shell"), "shade_shell"),
            (Some("place_air"), "shade_air"),
        ];
        entries[..if is_bent { 4 } else { 2 }].iter().map(pipeline).collect()
    }
}
