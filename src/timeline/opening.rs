//! Runs a scene's world to the generation at which the scene opens, using the disk cache if that run is long.
//!
//! The cache holds the cells of a slightly earlier generation, which become a checkpoint. So the picture and the past
//! are the same as without the cache.

use std::time::Duration;

use siphasher::sip128::SipHasher13;
use web_time::Instant;

use super::{MOST_CELLS, Timeline};
use crate::gpu::Gpu;
use crate::pattern::format::{Reader, Writer};
use crate::platform::{Progress, cache};
use crate::scene::{Colouring, Deck, Intervention, Look, Scene, Soup, Tracking, View};
use crate::world::{Brush, Edit, Overhang, World, WorldError};

/// A run that takes less time than this is not cached.
const SLOW: Duration = Duration::from_millis(700);
/// The most past generations that any look of the 2D surface can show.
const LEAD: u64 = 150;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cache {
    Used,
    Unused,
}

impl Cache {
    pub fn used_if(is_slide: bool) -> Self {
        if is_slide { Self::Used } else { Self::Unused }
    }
}

/// The generations after which the camera is fitted to the cells. `None` in 3D, for a soup that fills the world, and if
/// the scene gives the whole framing.
fn framed_after(scene: &Scene) -> Option<u64> {
    let is_told = scene.look.framing.centre.is_some() && scene.look.framing.show.is_some();
    scene
        .framed_after
        .filter(|_| !is_told && scene.setup.seeded().is_some() && !scene.setup.rule.is_3d())
}

/// The generation to cache, and the file's name. `None` with a butterfly or full tracking, which need every generation.
fn cached_moment(scene: &Scene) -> Option<(u64, String)> {
    let stacked = scene
        .states()
        .filter(|it| it.look.view == View::Stack)
        .map(|it| it.look.stack.layers + Colouring::OLDEST);
    let untouched = scene
        .interventions
        .iter()
        .map(|it| it.0)
        .chain(framed_after(scene))
        .fold(scene.generations, u64::min);
    let generations =
        untouched.checked_sub(LEAD.max(stacked.max().unwrap_or(0).into())).filter(|&it| it > 0)?;
    let generation = scene.setup.first_generation().checked_add(generations)?;
    (scene.butterfly.is_none() && scene.tracking() != Some(Tracking::Always)).then(|| {
        let world =
            Deck::text_of([&Scene::of(scene.setup.clone(), Look::default()).later(generations)]);
        let hash = SipHasher13::new().hash(world.as_bytes()).as_u128();
        (generation, format!("{}-{hash:032x}.rle.gz", env!("CARGO_PKG_VERSION")))
    })
}

impl Timeline {
    /// The start of a scene, ready for [`Self::reach_opening`].
    pub async fn for_scene(gpu: &Gpu, scene: &Scene) -> Result<Self, WorldError> {
        let mut timeline = Self::new(gpu, scene.setup.clone()).await?;
        timeline.lead = scene.states().map(|it| it.look.lead()).max().unwrap_or(0);
        match scene.tracking() {
            Some(Tracking::Always) => timeline.track_changes(Tracking::Always, 0).await?,
            Some(Tracking::Lately) => timeline.track_lately(),
            None => {}
        }
        if let Some(cell) = scene.butterfly {
            timeline.release_butterfly(cell).await?;
        }
        Ok(timeline)
    }

    /// Runs from the scene's start to its opening. If the future is dropped, the timeline is left valid on the way.
    pub async fn reach_opening(
        &mut self,
        scene: &Scene,
        cache: Cache,
        progress: &Progress,
    ) -> Result<(), WorldError> {
        let (first, goal) = (self.first_generation(), scene.opening_generation());
        if let Some((generation, name)) =
            Some(scene).filter(|_| cache == Cache::Used).and_then(cached_moment)
            && !self.resume_from(generation, &cache::load(&name).await.unwrap_or_default()).await?
        {
            let began = Instant::now();
            self.reach_within(generation, first..goal, progress).await?;
            // A repetitive pattern jumps there sooner than its cells could be read.
            if began.elapsed() > SLOW
                && !self.starts_repetitive()
                && let Some(bytes) = self.packed(&name).await?
            {
                cache::store(&name, &bytes).await;
            }
        }
        let changes = scene.interventions.iter().map(|(after, it)| (*after, Some(it)));
        let mut stops = Vec::from_iter(
            framed_after(scene).map(|after| (after, None)).into_iter().chain(changes),
        );
        stops.sort_by_key(|stop| stop.0);
        for (after, intervention) in stops {
            self.reach_within(first.saturating_add(after), first..goal, progress).await?;
            match intervention {
                Some(intervention) => self.intervene(intervention).await?,
                None => {
                    let drift = scene.look.framing.drift.unwrap_or_default()
                        * (scene.generations - after) as f64;
                    let cells = self.world.cells().measure(&self.world.gpu).await?.bounds;
                    self.framed_cells =
                        cells.map(|it| it.moved(drift.round().as_ivec2().extend(0)));
                }
            }
        }
        self.reach_within(goal, first..goal, progress).await?;
        if let Some(state) = scene.states().find(|it| it.look.shows_signals()) {
            self.track_signals(state.look.signal_period()).await?;
            self.reach(goal).await?;
        }
        Ok(())
    }

    /// Loads a cache file, and returns whether it held `generation`. A damaged file counts as a cache miss.
    async fn resume_from(&mut self, generation: u64, bytes: &[u8]) -> Result<bool, WorldError> {
        let gpu = self.world.gpu.clone();
        let file = Reader::within(&|| gpu.capacity.memory.0).read(bytes).ok();
        let Some(file) = file.filter(|it| it.generation == generation) else { return Ok(false) };
        self.world.drop_spare();
        self.world = World::resume(&self.world, &file).await?;
        gpu.run_until_done(|work| self.past.checkpoints.take(work, &self.world, 0)).await?;
        Ok(true)
    }

    /// Encodes the present cells in the format that `name` implies. `None` if that would take too long.
    async fn packed(&self, name: &str) -> Result<Option<Vec<u8>>, WorldError> {
        if self.world.cells().measure(&self.world.gpu).await?.population > MOST_CELLS {
            return Ok(None);
        }
        let (file, mut bytes) = (self.snapshot().await?, Vec::new());
        let writer = Writer::for_path(name.as_ref(), &self.world.rule()).expect("any rule has RLE");
        writer.write(&file, &mut bytes).expect("writing to memory cannot fail");
        Ok(Some(bytes))
    }

    /// Applies an intervention's rule change and edits, as one step of undo.
    pub async fn intervene(
        &mut self,
        Intervention { rule, emptied, erased, stamped }: &Intervention,
    ) -> Result<(), WorldError> {
        if let Some(rule) = *rule {
            self.change(rule, self.world.board().size, self.world.edges(), Overhang::Refused)
                .await?;
        }
        let (gpu, mut joins) = (self.world.gpu.clone(), rule.is_some());
        gpu.try_run_until_done(|work| {
            let brushed = [(Brush::Erase, erased), (Brush::Draw, stamped)].into_iter();
            let brushed = brushed
                .filter(|it| !it.1.is_empty())
                .map(|(brush, it)| Edit::Cells(brush, it.clone()));
            for edit in emptied.map(|it| Edit::Fill(it, Soup::EMPTY)).into_iter().chain(brushed) {
                self.edit(work, edit, std::mem::replace(&mut joins, true))?;
            }
            Ok(true)
        })
        .await
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Blocking, gpu};

    #[test]
    fn a_cached_world_has_the_cells_and_the_past_that_running_gives() {
        for keys in [
            "size = 40",
            "pattern = 'acorn'",
            "size = 30\nedges = 'open'",
            "rule = '/2/3'\nsize = 33",
            "rule = 'B01/S2'\npatch = 5\nedges = 'grow'\nsize = 9",
            "rule = '445'\nsize = 12",
        ] {
            let deck =
                Deck::read(format!("version = 2\n[[slide]]\n{keys}\ngenerations = 451")).unwrap();
            let scene = &deck.pages[0].scene;
            let (generation, name) = cached_moment(scene).unwrap();
            let [mut run, mut resumed] =
                [(); 2].map(|()| Timeline::for_scene(&gpu(), scene).block().unwrap());
            run.reach(generation).block().unwrap();
            let bytes = run.packed(&name).block().unwrap().unwrap();
            assert!(!resumed.resume_from(generation, &bytes[..bytes.len() / 2]).block().unwrap());
            assert!(resumed.resume_from(generation, &bytes).block().unwrap(), "{keys}");
            for goal in [451, 20] {
                let [a, b] = [&mut run, &mut resumed].map(|timeline| {
                    timeline.go_to(goal).block().unwrap();
                    (timeline.snapshot().block().unwrap(), timeline.world.board())
                });
                assert!(a == b, "{keys} at {goal}");
            }
        }
    }
}
