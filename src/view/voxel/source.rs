//! Supplies a volume's cells, from a 3D world or from the recent generations of a 2D one.
//!
//! Cells come in *slabs*: blocks of a few z slices, whose first bit plane is the cubes. In a shaded slab, the
//! next four planes are each cube's shade (an index into the colour table), and the last marks newborn cubes.

use glam::{IVec3, UVec3};

use super::VolumeKey;
use crate::gpu::{Binding, Shader, Work, shared_struct, wgsl};
use crate::pattern::Region;
use crate::scene::Colouring;
use crate::timeline::{RecentGenerations, Timeline};
use crate::view::ring::Ring;
use crate::world::Block;

pub(super) static PILE: Shader = Shader::new(
    "pile",
    wgsl!("view/ring", "view/shades", "view/kinds", "view/pile"),
    &[Ring::LAYOUT, ShadingUniforms::LAYOUT],
);
pub(super) static SOLID: Shader = Shader::new(
    "solid",
    wgsl!("view/ring", "view/shades", "view/solid"),
    &[ShadingUniforms::LAYOUT],
);

const SHADED_PLANES: u32 = 6;
/// The longest period that the colouring by kind detects.
const LONGEST_PERIOD: u32 = 30;
/// How far the colouring by kind reads beyond the stack: one word and six rows. Must match `pile.wgsl`.
const MARGIN: UVec3 = UVec3::new(32, 6, 0);
/// The extra cells read on every side of a 3D slab: one word, one row and one slice.
const HALO: UVec3 = UVec3::new(32, 1, 1);

shared_struct! {
    struct ShadingUniforms {
        size: UVec3,
        words: u32,
        bottom: u32,
        height: u32,
        hide_ash: u32,
        oldest: u32,
        source_words: u32,
        source_planes: u32,
        neighbours: u32,
        margin: u32,
    }
}

/// The recent generations that the shades are computed from.
#[derive(Default)]
pub struct SlabSource {
    /// The world's generations, and those of its butterfly's world.
    recents: [Option<RecentGenerations>; 2],
}

impl SlabSource {
    /// Continues computing the recent generations. Once done, returns the size of the part of the region to fill.
    pub fn prepare(
        &mut self,
        work: &mut Work,
        timeline: &Timeline,
        key: &VolumeKey,
    ) -> Option<UVec3> {
        let (is_stack, size) = (!timeline.world().rule().is_3d(), key.region.size);
        // Even the oldest layer needs earlier generations: two are enough to tell whether a cell is ash.
        let before = match key.colouring {
            Colouring::Age => Colouring::OLDEST,
            Colouring::Kind => LONGEST_PERIOD,
            _ if is_stack => 2,
            _ => {
                self.recents = [None, None];
                return Some(size);
            }
        };
        let layers = if is_stack { size.z } else { 1 };
        let region =
            if is_stack { Region { size: size.with_z(1), ..key.region } } else { key.region };
        let region = if key.colouring == Colouring::Kind { region.grown(MARGIN) } else { region };
        let butterfly = timeline.butterfly().filter(|_| key.butterfly.is_some());
        for (recent, timeline) in
            self.recents.iter_mut().zip([Some(timeline), butterfly.map(|it| &it.twin)])
        {
            let depth = layers + before;
            recent.take_if(|it| (it.region, it.depth) != (region, depth) || timeline.is_none());
            let Some(timeline) = timeline else { continue };
            let recent =
                recent.get_or_insert_with(|| RecentGenerations::new(&work.gpu, region, depth));
            recent.update(work, timeline).then_some(())?;
        }
        let since_butterfly =
            butterfly.map_or(u64::MAX, |it| key.moment.generation - it.generation + 1);
        let held =
            self.recents.iter().flatten().map(RecentGenerations::held).fold(layers, u32::min);
        Some(if is_stack { size.with_z(since_butterfly.min(held.into()) as u32) } else { size })
    }

    /// Builds the slab of `slices` slices from `bottom` up, for a volume that is filled to `size`.
    pub fn slab(
        &self,
        work: &mut Work,
        timeline: &Timeline,
        (key, size): (&VolumeKey, UVec3),
        [bottom, slices]: [u32; 2],
    ) -> Block {
        let (world, is_stack) = (timeline.world(), !timeline.world().rule().is_3d());
        let region =
            Region { min: key.region.min + IVec3::Z * bottom as i32, size: size.with_z(slices) };
        if !key.is_shaded() {
            return world.cells().extract(work, region, 1);
        }
        let (slab, planes) = (Block::new(&work.gpu, region, SHADED_PLANES), world.rule().planes());
        let (words, around) = (Block::words(size.x), region.grown(HALO));
        let shading = work.gpu.uniform(&ShadingUniforms {
            size: region.size,
            words,
            bottom,
            height: size.z,
            hide_ash: key.hide_ash.into(),
            oldest: Colouring::OLDEST,
            source_words: Block::words(around.size.x),
            source_planes: planes,
            neighbours: key.neighbours,
            margin: u32::from(key.colouring == Colouring::Kind),
        });
        let mut inputs = vec![(2, shading), (3, slab.buffer.clone())];
        if let Some(recent) = &self.recents[0] {
            inputs.push((0, work.gpu.uniform(&Ring::of(recent, timeline))));
            inputs.push((1, recent.layers.clone()));
        }
        inputs.extend(self.recents[1].iter().map(|twin| (4, twin.layers.clone())));
        if !is_stack {
            // A 3D pass steps one generation, so the world's spare cell buffer holds the previous generation.
            let last = world
                .previous()
                .filter(|it| it.1 + 1 == world.generation())
                .map_or(world.cells(), |it| it.0);
            inputs.push((5, world.cells().extract(work, around, planes).buffer));
            inputs.push((6, last.extract(work, region, 1).buffer));
        }
        let (entry, reads) = match key.colouring {
            _ if key.butterfly.is_some() => ((&PILE, "by_difference"), 3),
            Colouring::Kind => ((&PILE, "by_kind"), 60),
            Colouring::Age if is_stack => ((&PILE, "by_age"), 12),
            _ if is_stack => ((&PILE, "plain"), 3),
            Colouring::Age => ((&SOLID, "by_age"), 12),
            Colouring::Neighbours => ((&SOLID, "by_neighbours"), 10 * planes),
            _ => ((&SOLID, "by_state"), 2 + planes),
        };
        let bindings =
            Vec::from_iter(inputs.iter().map(|(at, buffer)| Binding::Buffer(*at, buffer)));
        work.run(entry, &bindings, region.size.with_x(words));
        work.charge(Block::plane_words(region.size) * u64::from(reads));
        slab
    }
}
