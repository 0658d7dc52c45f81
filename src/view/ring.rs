//! The uniform that describes the ring buffer of recent generations. `ring.wgsl` documents its fields.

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

/// Whether the current generation is drawn with live and dead swapped, which keeps the background dark
/// under a rule that makes it flash.
pub fn is_inverted(timeline: &Timeline) -> bool {
    timeline.world().kernel().strobes() && timeline.now().generation % 2 == 1
}

impl Ring {
    /// Describes the current generation alone, with no history.
    pub fn present(size: UVec2, timeline: &Timeline) -> Self {
        let strobes = timeline.world().kernel().strobes();
        let inverted = u32::from(strobes) << u32::from(!is_inverted(timeline));
        let last_step = (timeline.world().rule().states() - 2).into();
        Self { size, words: Block::words(size.x), inverted, last_step, ..Self::default() }
    }

    /// Describes `recent`, which must be up to date.
    pub fn of(recent: &RecentGenerations, timeline: &Timeline) -> Self {
        let size = recent.region.size;
        Self {
            depth: recent.depth,
            newest: recent.slot(timeline.now().generation),
            held: recent.held(),
            // The slices of a 3D world are stored one after another, as extra rows.
            ..Self::present(UVec2::new(size.x, size.y * size.z), timeline)
        }
    }
}
