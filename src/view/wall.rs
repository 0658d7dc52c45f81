//! Draws small worlds side by side.

use glam::{IVec3, UVec2, Vec2};
use wgpu::TextureFormat;

use super::palette::Style;
use super::{Background, Palette, Viewport};
use crate::gpu::pass::{self, RenderPass};
use crate::gpu::{Binding, Gpu, Shader, Work, shared_struct, wgsl};
use crate::rule::Rule;
use crate::world::Block;
use crate::world::batch::{Batch, CellBoxes};

shared_struct! {
    struct WallUniforms {
        screen: Vec2,
        corner: Vec2,
        pitch: Vec2,
        side: f32,
        across: u32,
        size: IVec3,
        planes: u32,
        row_words: u32,
        turn: f32,
        is_odd: u32,
        _padding: u32,
    }
}

shared_struct! {
    struct WallTile {
        number: u32,
        last_step: u32,
        strobes: u32,
    }
}

fn shader(planes: u32) -> Shader {
    let files = wgsl!("view/cover", "view/common", "view/wall");
    Shader::new("wall", files, &[Style::LAYOUT, WallUniforms::LAYOUT, WallTile::LAYOUT])
        .with_constant("PLANES", planes)
}

/// Where the tiles are, in whole pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tiling {
    /// The bottom right corner of the background behind the tiles, which starts at the screen's top left.
    pub ground: UVec2,
    pub corner: Vec2,
    /// The distance from one tile to the next, across and down.
    pub pitch: Vec2,
    pub side: f32,
    pub across: u32,
}

impl Tiling {
    fn ground_pipeline(gpu: &Gpu, format: TextureFormat) -> wgpu::RenderPipeline {
        pass::pipeline(gpu, (&shader(1), "draw_ground"), format, |_| {})
    }

    /// Draws the background, then each batch's tiles. 3D worlds are rotated by `turn` radians.
    pub fn draw(
        &self,
        work: &mut Work,
        target: &wgpu::TextureView,
        palette: &Palette,
        tiles: &[Tiles],
        turn: f32,
    ) {
        let (gpu, screen) =
            (work.gpu.clone(), UVec2::new(target.texture().width(), target.texture().height()));
        let style = gpu.uniform(&palette.style(&Viewport::whole(screen), Background::Backdrop));
        let (ground, mut pass) =
            (self.ground.min(screen), RenderPass::begin(work, pass::kept(target), None));
        pass.commands.set_scissor_rect(0, 0, ground.x, ground.y);
        let pipeline = Self::ground_pipeline(&gpu, target.texture().format());
        pass.draw_fullscreen(&pipeline, &[Binding::Buffer(0, &style)]);
        let Self { corner, pitch, side, across, .. } = *self;
        for tiles in tiles.iter().filter(|_| across > 0) {
            let is_solid = tiles.wall.size.z > 1;
            let turn = if is_solid { turn } else { 0.0 };
            let wall = gpu.uniform(&WallUniforms {
                screen: screen.as_vec2(),
                corner,
                pitch,
                side,
                across,
                turn,
                ..tiles.wall
            });
            let buffers = [&style, &wall, &tiles.list, &tiles.cells[0], &tiles.cells[1]];
            let bindings =
                Vec::from_iter((0..).zip(buffers).map(|(at, buffer)| Binding::Buffer(at, buffer)));
            pass.select(&tiles.pipeline, &bindings[..if is_solid { 4 } else { 5 }]);
            pass.commands.draw(0..6 * tiles.count, 0..1);
        }
    }
}

/// The GPU resources that draw the worlds of one batch.
pub struct Tiles {
    pipeline: wgpu::RenderPipeline,
    wall: WallUniforms,
    list: wgpu::Buffer,
    count: u32,
    boxes: CellBoxes,
    /// The cells of the current generation and of the previous one.
    cells: [wgpu::Buffer; 2],
}

impl Tiles {
    /// `rules` gives the rule and the tile number of each world in the batch. Compiles the pipelines on first use.
    pub fn new(gpu: &Gpu, format: TextureFormat, batch: &Batch, rules: &[(Rule, usize)]) -> Self {
        let (board, planes, count, mut boxes) =
            (batch.board(), batch.planes(), rules.len() as u32, CellBoxes::default());
        (0..count).for_each(|place| boxes.add(place, board, planes));
        let tile = |&(rule, number): &(Rule, usize)| WallTile {
            number: number as u32,
            last_step: (rule.states() - 2).into(),
            strobes: rule.strobes().into(),
        };
        let list = Vec::from_iter(rules.iter().map(tile));
        let target = wgpu::ColorTargetState {
            blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            ..format.into()
        };
        let entry = if board.size.z > 1 { "draw_solid" } else { "draw_flat" };
        Tiling::ground_pipeline(gpu, format);
        Self {
            pipeline: pass::pipeline(gpu, (&shader(planes), entry), target, |it| {
                it.vertex.entry_point = Some("place_tile")
            }),
            wall: WallUniforms {
                size: board.size.as_ivec3(),
                planes,
                row_words: Block::words(board.size.x),
                ..WallUniforms::default()
            },
            list: gpu.upload("tiles", bytemuck::cast_slice(&list), wgpu::BufferUsages::STORAGE),
            count,
            cells: [(); 2].map(|()| batch.buffer_for(&boxes)),
            boxes,
        }
    }

    /// Copies the cells out of the batch, whose worlds are `age` generations old.
    pub fn refresh(&mut self, work: &mut Work, batch: &Batch, age: u64) {
        self.wall.is_odd = (age % 2) as u32;
        for (cells, is_earlier) in self.cells.iter().zip([false, true]) {
            batch.take(work, &self.boxes, cells, is_earlier);
        }
    }
}
