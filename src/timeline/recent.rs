//! The live cells of the last generations, in one region of a 2D world.
//!
//! A pass skips generations, so those in between are made again: the region's light cone is copied
//! from an earlier state into a small scratch world, and stepped there one generation at a time.

use std::ops::Range;

use super::{Moment, ReplayStart, Timeline, replay};
use crate::gpu::{Gpu, Work};
use crate::pattern::Region;
use crate::world::{Block, World};

/// A light cone's reach is a multiple of this, so that one scratch world serves frame after frame.
const CONE_STEP: u32 = 64;
/// The most generations that are replayed. A longer replay would cost more than it is worth.
const LONGEST_REPLAY: u64 = 1024;

pub struct RecentGenerations {
    pub region: Region,
    pub depth: u32,
    /// A ring of `depth` blocks: generation g is at g modulo `depth`.
    pub layers: wgpu::Buffer,
    /// The generations that the ring has held, of which it still holds the last `depth`.
    filled: Range<u64>,
    seen: Option<Moment>,
    /// The light cone from the last update, which is usually nearer than any checkpoint.
    cone: Option<(Block, Moment)>,
    scratch: Option<World>,
    /// The log position of a replay that is under way.
    replaying: Option<usize>,
}

impl RecentGenerations {
    pub fn new(gpu: &Gpu, region: Region, depth: u32) -> Self {
        let layers = gpu.storage("history", 4 * Block::plane_words(region.size) * u64::from(depth));
        Self {
            region,
            depth,
            layers,
            filled: 0..0,
            seen: None,
            cone: None,
            scratch: None,
            replaying: None,
        }
    }

    /// The number of generations held, the present included. It is less than `depth` soon after the start, and where
    /// memory allows no checkpoint.
    pub fn held(&self) -> u32 {
        (self.filled.end - self.filled.start).min(self.depth.into()) as u32
    }

    /// Where a generation is in the ring.
    pub fn slot(&self, generation: u64) -> u32 {
        (generation % u64::from(self.depth)) as u32
    }

    /// Continues catching up with the timeline, and returns whether it has.
    pub fn update(&mut self, work: &mut Work, timeline: &Timeline) -> bool {
        let now = timeline.now();
        if self.seen != Some(now) {
            self.forget_what_changed(timeline);
        }
        if self.replaying.is_none() && self.filled.end < now.generation {
            self.begin_replay(work, timeline);
        }
        while self.filled.end < now.generation {
            let layer = self.layer(self.filled.end);
            let (Some(scratch), Some(applied)) = (&mut self.scratch, &mut self.replaying) else {
                // With no scratch world, the ring starts again from the present.
                self.filled = now.generation..now.generation;
                break;
            };
            // An excerpt neither grows nor meets a conversion, so it cannot fail.
            let outcome = replay(scratch, work, &timeline.past.log, applied, self.filled.end);
            if !matches!(outcome, Ok(true)) {
                return false;
            }
            scratch.cells().extract_into(work, &layer);
            self.filled.end += 1;
        }
        if self.filled.end == now.generation {
            let present = timeline.world.cells();
            present.extract_into(work, &self.layer(now.generation));
            self.filled.end = now.generation.saturating_add(1);
            self.replaying = None;
            // The world's own spare cells are always near enough for two generations.
            if self.depth > 2 {
                let cone = timeline.world.light_cone(self.region, CONE_STEP);
                self.cone = cone
                    .map(|cone| (present.extract(work, cone, timeline.world.rule().planes()), now));
            }
        }
        true
    }

    fn forget_what_changed(&mut self, timeline: &Timeline) {
        let now = timeline.now();
        match self.seen.replace(now) {
            Some(seen) if seen.era == now.era => {
                if let Some(change) = timeline.past.log[seen.applied..now.applied].first() {
                    self.filled.end = self.filled.end.min(change.generation);
                }
            }
            _ => (self.filled, self.cone, self.scratch) = (0..0, None, None),
        }
        let oldest = now.generation.saturating_sub(u64::from(self.depth) - 1);
        if self.filled.is_empty() || self.filled.end < oldest {
            self.filled = oldest..oldest;
        }
        self.replaying = None;
    }

    fn begin_replay(&mut self, work: &mut Work, timeline: &Timeline) {
        let (now, wanted) = (timeline.now().generation, self.filled.end);
        // The nearest source that is early enough, or else the earliest.
        let usable = timeline.sources().filter(|source| now - source.generation <= LONGEST_REPLAY);
        let rank =
            |source: &ReplayStart| (source.generation > wanted, source.generation.abs_diff(wanted));
        let Some(source) = usable.min_by_key(rank) else { return };
        let is_unchanged = source.applied == timeline.applied;
        if source.generation == wanted && wanted + 1 == now && is_unchanged {
            source.cells.extract_into(work, &self.layer(wanted));
            self.filled.end += 1;
            return;
        }

        let is_nearer = |moment: &Moment| {
            let is_better = source.generation > wanted || source.generation <= moment.generation;
            is_better && now - moment.generation <= CONE_STEP.into()
        };
        let (block, generation, applied) = match self.cone.take() {
            Some((block, moment)) if is_nearer(&moment) => {
                (block, moment.generation, moment.applied)
            }
            _ if source.generation == now => return,
            _ => {
                let reach = ((now - source.generation) as u32).next_multiple_of(CONE_STEP);
                let Some(cone) = timeline.world.light_cone(self.region, reach) else { return };
                let block = source.cells.extract(work, cone, timeline.world.rule().planes());
                (block, source.generation, source.applied)
            }
        };
        if generation > wanted {
            self.filled = generation..generation;
        }
        let kernel = timeline.past.kernel_after(applied);
        let fitting = self.scratch.take().filter(|world| world.bounds().size == block.region.size);
        self.scratch =
            fitting.or_else(|| World::excerpt(&work.gpu, kernel.clone(), block.region).ok());
        if let Some(scratch) = &mut self.scratch {
            scratch.set_kernel(kernel);
            scratch.load_block(work, &block, timeline.world.board(), generation);
            self.replaying = Some(applied);
        }
    }

    pub fn layer(&self, generation: u64) -> Block {
        let start = self.slot(generation) * Block::plane_words(self.region.size) as u32;
        Block { region: self.region, planes: 1, buffer: self.layers.clone(), start }
    }
}
