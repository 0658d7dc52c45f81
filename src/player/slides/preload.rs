//! Makes the worlds of scenes in the background, so that a click shows the next slide at once.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use async_channel::{Receiver, Sender};
use futures_lite::future;

use crate::gpu::Gpu;
use crate::platform::{Progress, Task};
use crate::player::Replay;
use crate::scene::Scene;
use crate::timeline::{Cache, Timeline};
use crate::world::{Measurement, World, WorldError};

/// Preloaded worlds may use at most the memory budget divided by this.
const MEMORY_PARTS: u64 = 4;

/// A scene's world at its opening generation, or at the generation where loading was stopped.
type Loaded = Result<(Timeline, Measurement), WorldError>;

#[derive(Default)]
pub struct Preloader {
    ready: Vec<(Arc<Scene>, Loaded)>,
    pub(in crate::player) loading: Option<Task<Loaded>>,
    current: Option<Load>,
    /// The last scene whose loading the user stopped. It is not preloaded.
    stopped: Option<Arc<Scene>>,
}

struct Load {
    scene: Arc<Scene>,
    /// Closing this stops the load at the generation reached.
    stopper: Sender<()>,
    /// Set while no one is waiting for the scene, so that the slide on screen keeps its speed.
    is_ahead: Arc<AtomicBool>,
}

impl Drop for Load {
    /// The world keeps its handle to the GPU, whose jobs must not give way once the world is shown.
    fn drop(&mut self) {
        self.is_ahead.store(false, Ordering::Relaxed);
    }
}

async fn load(
    gpu: Gpu,
    scene: Arc<Scene>,
    cache: Cache,
    stop: Receiver<()>,
    progress: Progress,
) -> Loaded {
    let mut timeline = Timeline::for_scene(&gpu, &scene).await?;
    World::warm_up(&gpu, timeline.world().kernel()).await?;
    let stopped = async {
        _ = stop.recv().await;
        Ok(())
    };
    future::or(timeline.reach_opening(&scene, cache, &progress), stopped).await?;
    timeline.reach(timeline.now().generation).await?;
    let measurement = timeline.world().cells().measure(&gpu).await?;
    Ok((timeline, measurement))
}

impl Preloader {
    pub fn is_ready(&self, scene: &Scene) -> bool {
        self.ready.iter().any(|(ready, _)| ready.has_world_of(scene))
    }

    pub fn take(&mut self, scene: &Scene) -> Option<Loaded> {
        let index = self.ready.iter().position(|(ready, _)| ready.has_world_of(scene))?;
        Some(self.ready.swap_remove(index).1)
    }

    fn is_loading(&self, scene: &Scene) -> bool {
        self.current.as_ref().is_some_and(|load| load.scene.has_world_of(scene))
    }

    pub fn replay_of(&self, scene: &Scene) -> Option<Replay> {
        let made = self.loading.as_ref().filter(|_| self.is_loading(scene))?.progress.count();
        let (first, goal) = (scene.setup.first_generation(), scene.opening_generation());
        Some(Replay { first, reached: first + made, goal }).filter(|it| it.reached < goal)
    }

    pub fn stop(&mut self) {
        if let Some(Load { scene, stopper, .. }) = &self.current {
            stopper.close();
            self.stopped = Some(scene.clone());
        }
    }

    /// Returns whether a world has just become ready.
    pub fn collect(&mut self) -> bool {
        let Some(loaded) = Task::take_ended(&mut self.loading) else { return false };
        self.ready.extend(self.current.take().map(|load| (load.scene.clone(), loaded)));
        true
    }

    /// Keeps or loads the `wanted` scene, and then as many of the `near` ones as fit in memory.
    pub fn plan<'a>(
        &mut self,
        gpu: &Gpu,
        wanted: Option<&'a Arc<Scene>>,
        near: impl Iterator<Item = &'a Arc<Scene>>,
        cache: Cache,
    ) {
        let mut room = gpu.capacity.memory.0 / MEMORY_PARTS;
        let fits = |scene: &&Arc<Scene>| {
            let bytes = scene.setup.workload() * u64::from(scene.setup.rule.planes()) / 4;
            room.checked_sub(bytes).map(|left| room = left).is_some()
        };
        let is_stopped =
            |scene: &Scene| self.stopped.as_ref().is_some_and(|it| it.has_world_of(scene));
        let near = near.filter(|scene| !is_stopped(scene)).filter(fits);
        let list: Vec<_> = wanted.into_iter().chain(near).collect();
        self.ready.retain(|(ready, _)| list.iter().any(|scene| scene.has_world_of(ready)));
        let missing = list.into_iter().find(|scene| !self.is_ready(scene));
        let is_ahead = wanted.is_none_or(|scene| self.is_ready(scene));
        if let Some(load) =
            self.current.as_ref().filter(|_| missing.is_some_and(|scene| self.is_loading(scene)))
        {
            return load.is_ahead.store(is_ahead, Ordering::Relaxed);
        }
        (self.loading, self.current) = (None, None);
        if let Some(scene) = missing.cloned() {
            let (is_ahead, (stopper, stop)) =
                (Arc::new(is_ahead.into()), async_channel::bounded(1));
            let gpu = gpu.giving_way_while(&is_ahead);
            self.current = Some(Load { scene: scene.clone(), stopper, is_ahead });
            self.loading = Some(Task::spawn(async move |progress| {
                load(gpu, scene, cache, stop, progress).await
            }));
        }
    }
}
