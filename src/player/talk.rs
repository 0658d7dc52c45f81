//! Scenes and the deck that they come from. The slides around the present one are made ahead, on
//! another thread, so that a click shows the next at once.

use std::sync::Arc;
use std::time::Instant;

use super::Player;
use super::clock::Clock;
use super::job::Job;
use super::run::Run;
use crate::analysis::Halt;
use crate::gpu::Gpu;
use crate::scene::{Deck, Language, Scene, View};
use crate::timeline::Timeline;
use crate::world::{Measurement, World, WorldError};

/// Worlds that are made ahead may fill one part in so many of the memory budget.
const MEMORY_PARTS: u64 = 4;

/// A scene's world at the generation where that opens, or why it cannot be made.
type Prepared = (Arc<Scene>, Result<(Timeline, Measurement), Halt>);

#[derive(Default)]
pub struct Talk {
    pub deck: Option<Arc<Deck>>,
    /// The slide that is shown or wanted, from 0.
    pub place: usize,
    pub language: Language,
    pub is_presenting: bool,
    pub is_blank: bool,
    /// The scene that the world came from, until another world is opened.
    pub shown: Option<Arc<Scene>>,
    /// Seconds since it was shown, and whether it brought another world.
    pub age: f64,
    pub is_cut: bool,
    /// The generation at which it is to pause.
    pub(super) stop: Option<u64>,
    wanted: Option<Arc<Scene>>,
    ready: Vec<Prepared>,
    preparing: Option<Arc<Scene>>,
    job: Job<(Timeline, Measurement)>,
    /// Whether what should be ready has to be worked out again.
    is_stale: bool,
}

impl Talk {
    pub fn slides(&self) -> usize {
        self.deck.as_ref().map_or(0, |deck| deck.pages.len())
    }

    pub fn slide(&self, place: usize) -> Option<&Arc<Scene>> {
        Some(&self.deck.as_ref()?.pages.get(place)?.scene)
    }

    pub(super) fn is_waiting(&self) -> bool {
        self.wanted.is_some()
    }

    pub(super) fn has_job(&self) -> bool {
        self.job.is_running()
    }

    pub(super) fn show(&mut self, scene: Arc<Scene>) {
        self.wanted = Some(scene);
        self.is_stale = true;
        self.is_blank = false;
    }

    pub(super) fn go_to(&mut self, place: usize) {
        if let Some(scene) = self.slide(place).cloned() {
            self.place = place;
            self.show(scene);
        }
    }

    /// A deck that has been changed. The slide is shown again only if more than its words have.
    pub(super) fn revise(&mut self, deck: Arc<Deck>, place: usize, restages: bool) {
        let before = self.slide(self.place).cloned();
        self.place = place.min(deck.pages.len().saturating_sub(1));
        self.deck = Some(deck);
        self.is_stale = true;
        let (scene, is_on_slide) = (self.slide(self.place).cloned(), self.shown.is_some());
        let is_alike = |(a, b): (&Arc<Scene>, &Arc<Scene>)| {
            a.has_world_of(b) && a.look == b.look && a.timing == b.timing
        };
        if restages && is_on_slide && !before.as_ref().zip(scene.as_ref()).is_some_and(is_alike) {
            self.go_to(self.place);
        }
        if is_on_slide || !restages {
            self.shown = scene;
        }
    }

    /// The user has gone on to a world of their own.
    pub(super) fn leave_scene(&mut self) {
        self.shown = None;
        self.stop = None;
    }

    /// Keeps the right scenes ready: what is wanted, the next slide, this one again, and the last.
    pub(super) fn prepare(&mut self, gpu: &Gpu) {
        if let Some(outcome) = self.job.take() {
            self.ready.extend(self.preparing.take().map(|scene| (scene, outcome)));
            self.is_stale = true;
        }
        if !std::mem::take(&mut self.is_stale) {
            return;
        }
        let mut room = gpu.capacity.memory.0 / MEMORY_PARTS;
        let fits = |scene: &&Arc<Scene>| {
            let bytes = scene.setup.bounds().volume() * u64::from(scene.setup.rule.planes()) / 4;
            room.checked_sub(bytes).map(|left| room = left).is_some()
        };
        let near =
            [self.place + 1, self.place, self.place.wrapping_sub(1)].map(|place| self.slide(place));
        let list: Vec<_> =
            self.wanted.iter().chain(near.into_iter().flatten().filter(fits)).cloned().collect();
        self.ready.retain(|(ready, _)| list.iter().any(|scene| scene.has_world_of(ready)));
        let missing =
            list.into_iter().find(|scene| !self.ready.iter().any(|(it, _)| it.has_world_of(scene)));
        if missing.as_ref().zip(self.preparing.as_ref()).is_some_and(|(a, b)| a.has_world_of(b)) {
            return;
        }
        self.job.cancel();
        self.preparing = missing.clone();
        if let Some(scene) = missing {
            let gpu = gpu.clone();
            self.job.start(move |monitor| {
                let mut timeline = Timeline::for_scene(&gpu, &scene)?;
                World::warm_up(&gpu, timeline.world().kernel())?;
                let first = timeline.first_generation().saturating_add(scene.generations);
                timeline.reach(first, |_| monitor.check())?;
                let measurement = timeline.world().cells().measure(&gpu)?;
                Ok((timeline, measurement))
            });
        }
    }
}

impl Player {
    /// Shows the scene that is wanted, if it is ready. It fails if there is then no world at all.
    pub(super) fn stage(&mut self, now: Instant) -> Result<(), WorldError> {
        let Some(scene) = self.talk.wanted.clone() else { return Ok(()) };
        let index = usize::from(scene.setup.rule.is_3d());
        let ready = self.talk.ready.iter().position(|(ready, _)| ready.has_world_of(&scene));
        let is_busy = self.is_saving() || self.runs[index].as_ref().is_some_and(Run::is_away);
        let Some(ready) = ready.filter(|_| !is_busy) else { return Ok(()) };
        self.talk.wanted = None;
        self.talk.is_stale = true;
        let (timeline, measurement) = match self.talk.ready.swap_remove(ready).1 {
            Ok(made) => made,
            Err(Halt::World(error)) if self.run().timeline().is_none() && !self.run().is_away() => {
                return Err(error);
            }
            Err(halt) => {
                self.tell(format!("the scene cannot be shown: {halt}"));
                return Ok(());
            }
        };

        let before = self
            .run()
            .timeline()
            .map(|it| (self.viewer.cameras.clone(), self.look.view, it.setup() != &scene.setup));
        let generation = timeline.now().generation;
        self.runs[index]
            .get_or_insert_with(|| Run::awaiting(&scene.setup))
            .adopt(timeline, measurement);
        if let Some(generation) =
            self.runs[index].as_mut().and_then(Run::take_revision).filter(|_| index == 0)
        {
            self.forget_from(generation);
        }
        self.look = scene.look.clone();
        self.editor.drop_pattern(View::Flat);
        self.editor.put_away();
        self.lookout.drift(scene.look.framing.drift, generation);
        self.talk.shown = Some(scene.clone());
        self.fit_stage();
        self.frame_afresh(measurement.bounds);
        if let Some((cameras, view, is_cut)) = &before {
            self.talk.is_cut = *is_cut;
            if scene.timing.glide > 0.0 {
                self.viewer.cameras.arrive_from(
                    (cameras, *view),
                    self.look.view,
                    scene.timing.glide,
                );
            }
        }

        let plays = !self.reduced_motion && scene.timing.stop_after != Some(0);
        self.clock = plays.then(|| Clock::start(now));
        self.talk.stop = scene.timing.stop_after.map(|it| generation.saturating_add(it));
        self.talk.age = if before.is_some() && !self.reduced_motion { 0.0 } else { f64::INFINITY };
        self.is_observed = false;
        self.has_news = true;
        Ok(())
    }

    pub(super) fn open_deck(&mut self, deck: Arc<Deck>, place: usize) {
        self.talk.deck = Some(deck);
        self.talk.place = 0;
        self.talk.go_to(place);
        self.viewer.warm_up();
    }

    /// With no deck, it is the tour that is presented.
    pub(super) fn present(&mut self) {
        if self.talk.slides() == 0 {
            self.open_deck(Deck::tour().into(), 0);
        }
        self.talk.is_presenting = true;
    }

    /// At either end of the deck, nothing happens.
    pub(super) fn turn_page(&mut self, by: isize) {
        if self.talk.slides() == 0 {
            self.tell("no deck is open: F2 makes a slide, and F5 plays the tour");
        } else if !std::mem::take(&mut self.talk.is_blank) {
            self.talk.go_to(self.talk.place.wrapping_add_signed(by));
        }
    }

    pub(super) fn restore_slide(&mut self) {
        match self.talk.shown.clone().filter(|_| self.talk.slides() == 0) {
            Some(scene) => self.talk.show(scene),
            None => self.turn_page(0),
        }
    }
}
