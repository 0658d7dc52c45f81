//! Describes the recent generations to the shaders that read it.

use glam::UVec2;

use crate::gpu::shared_struct;
use crate::timeline::{RecentGenerations, Timeline};
use crate::world::Block;

shared_struct! {
    pub struct Ring {
        pub size: UVec2,
        pub words: u32,
        depth: u32,
        newest: u32,
        held: u32,
        inverted: u32,
        last_step: u32,
    }
}

/// Whether the present is shown with live and dead swapped, so that a background that the rule
/// flashes stays dark.
pub fn is_inverted(timeline: &Timeline) -> bool {
    timeline.world().kernel().strobes() && timeline.now().generation % 2 == 1
}

impl Ring {
    /// The present alone.
    pub fn present(size: UVec2, timeline: &Timeline) -> Self {
        let strobes = timeline.world().kernel().strobes();
        let inverted = u32::from(strobes) << u32::from(!is_inverted(timeline));
        let last_step = (timeline.world().rule().states() - 2).into();
        Self { size, words: Block::words(size.x), inverted, last_step, ..Self::default() }
    }

    /// Of recent generations that are up to date.
    pub fn of(recent: &RecentGenerations, timeline: &Timeline) -> Self {
        let size = recent.region.size;
        Self {
            depth: recent.depth,
            newest: recent.slot(timeline.now().generation),
            held: recent.held(),
            // The slices of a 3D world follow each other as rows do.
            ..Self::present(UVec2::new(size.x, size.y * size.z), timeline)
        }
    }
}
