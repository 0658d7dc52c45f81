//! Where the player is, in a form that outlasts it and its GPU.

use std::sync::Arc;

use super::Player;
use super::errand::Errand;
use super::run::{Order, Run};
use crate::analysis::{Halt, Monitor};
use crate::scene::{Caption, Look, Scene, Start, Timing, View};
use crate::timeline::{Capture, Chapter};

/// More live cells than this would take many seconds to write down.
const MOST_CELLS: u64 = 40_000_000;

/// Two bookmarks with the same place give the same scenes.
#[derive(Clone, PartialEq)]
pub struct Place {
    /// Of each world.
    pub chapters: Vec<Chapter>,
    generations: Vec<u64>,
    look: Look,
    is_playing: bool,
}

pub struct Bookmark {
    pub place: Place,
    /// The world in view comes first. One that is too large to write down has none.
    captures: Vec<(Option<Capture>, View)>,
    caption: Caption,
}

impl Player {
    /// It costs nothing. There is none while the world in view is being made or changed.
    pub fn bookmark(&self) -> Option<Bookmark> {
        if self.run().timeline().is_none() || self.talk.is_waiting() {
            return None;
        }
        let other_view = [View::Life3d, View::Flat][self.index()];
        let runs = [(self.index(), self.look.view), (1 - self.index(), other_view)];
        let mut chapters = Vec::new();
        let mut generations = Vec::new();
        let mut captures = Vec::new();
        for (index, view) in runs {
            let Some(run) = &self.runs[index] else { continue };
            let Some(timeline) = run.timeline() else { continue };
            let capture = timeline.quick_capture();
            let is_light = match &timeline.setup().start {
                _ if capture.needs_cells => {
                    let has_room = timeline.world().check_room("a copy", 2).is_ok();
                    has_room && run.status.measurement.population <= MOST_CELLS
                }
                Start::Cells(file) => file.pattern.tile_count() <= MOST_CELLS / 1024,
                Start::Soup(_) => true,
            };
            chapters.push(timeline.chapter());
            generations.push(timeline.now().generation);
            captures.push((is_light.then_some(capture), view));
        }
        let look = self.viewer.framed(&self.look, self.status().measurement.bounds);
        let caption =
            self.talk.shown.as_ref().map(|scene| scene.caption.clone()).unwrap_or_default();
        let place = Place { chapters, generations, look, is_playing: self.is_playing() };
        Some(Bookmark { place, captures, caption })
    }

    /// Shows the first scene. A second is the other view's world, which is made when that is chosen.
    pub(super) fn take_up_scenes(&mut self, scenes: &[Arc<Scene>]) {
        let [first, rest @ ..] = scenes else { return };
        self.talk.show(first.clone());
        for scene in rest.iter().filter(|it| it.setup.rule.is_3d() != first.setup.rule.is_3d()) {
            let start =
                if let Start::Cells(file) = &scene.setup.start { file.generation } else { 0 };
            let goal = start.saturating_add(scene.generations);
            let run = &mut self.runs[usize::from(scene.setup.rule.is_3d())];
            let errands = [Errand::Open(scene.setup.clone()), Errand::Seek(goal)];
            run.get_or_insert_with(|| Run::awaiting(&scene.setup))
                .orders
                .extend(errands.map(Order::Errand));
        }
    }
}

impl Bookmark {
    /// Whether every world is small enough to be in it.
    pub fn is_whole(&self) -> bool {
        self.captures.iter().all(|(capture, _)| capture.is_some())
    }

    /// This waits for the GPU.
    pub fn into_scenes(self, monitor: &Monitor) -> Result<Vec<Arc<Scene>>, Halt> {
        let Self { place: Place { look, is_playing, .. }, captures, caption } = self;
        let timing =
            Timing { glide: 0.0, stop_after: (!is_playing).then_some(0), ..Timing::default() };
        let scene = |(capture, view): (Capture, View)| {
            let look =
                if view == look.view { look.clone() } else { Look { view, ..Look::default() } };
            let scene = capture.into_scene(look, |_| monitor.check())?;
            Ok(Arc::new(Scene { caption: caption.clone(), timing, ..scene }))
        };
        captures
            .into_iter()
            .filter_map(|(capture, view)| Some((capture?, view)))
            .map(scene)
            .collect()
    }
}
