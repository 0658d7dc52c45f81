//! The present moment in forms that outlast the player and its GPU: a file, a scene, or a bookmark.

use std::sync::Arc;

use super::Player;
use super::session::Purpose;
use crate::pattern::PatternFile;
use crate::platform::Task;
use crate::scene::{Caption, Look, Scene, Timing, Tracking, View};
use crate::timeline::{Capture, Chapter, MOST_CELLS, Timeline};
use crate::world::WorldError;

#[derive(Clone, Copy, PartialEq)]
pub enum CaptureFor {
    NewSlide,
    SameSlide,
    Export,
    Link,
}

/// Two bookmarks that agree in this give the same scenes.
#[derive(Clone, PartialEq)]
pub struct BookmarkKey {
    /// Of each world.
    pub chapters: Vec<Chapter>,
    generations: Vec<u64>,
    look: Look,
    is_playing: bool,
}

impl BookmarkKey {
    /// Whether more than time and the camera have moved on in a `later` one.
    pub fn is_outdated_by(&self, later: &Self) -> bool {
        !later.is_playing || self.look != Look { framing: self.look.framing, ..later.look.clone() }
    }
}

/// Which worlds are open, and what the user has done with the one in view.
#[derive(Clone, PartialEq)]
pub struct Provenance {
    /// Of each world, with the one in view first.
    pub lineages: Vec<u64>,
    pub chapters: Vec<Chapter>,
    /// The scene that it was opened from, if it was.
    pub scene: Option<Arc<Scene>>,
    /// Whether it is a slide's, changed by nothing but time and steps.
    pub is_slide: bool,
    pub is_drawn_on: bool,
}

pub struct Bookmark {
    pub key: BookmarkKey,
    /// The world in view comes first. One that is too large to write down has none.
    captures: Vec<(Option<Capture>, View)>,
    caption: Caption,
}

impl Player {
    /// The cells as they will be after every command so far.
    pub fn snapshot(&mut self) -> Task<Result<PatternFile, WorldError>> {
        self.context.world_mut().read(Purpose::Save, async |timeline| timeline.snapshot().await)
    }

    /// The same moment as a scene.
    pub fn capture(&mut self, purpose: CaptureFor) -> Task<Result<Scene, WorldError>> {
        let look = self.captured_look();
        // A slide stores its own palette, so the override ends. A slide added to a deck that
        // already has some starts with no caption.
        let is_slide = matches!(purpose, CaptureFor::NewSlide | CaptureFor::SameSlide);
        self.slides.palette.take_if(|_| is_slide);
        let anchor = is_slide.then(|| self.slides.anchor());
        if is_slide {
            self.slides.take_intent();
        }
        let shown = self.slides.shown.as_ref().filter(|_| purpose == CaptureFor::Link);
        let notes = shown.map(|it| it.notes.clone()).unwrap_or_default();
        let is_another = purpose == CaptureFor::NewSlide && self.slides.count() > 0;
        let caption = if is_another { Caption::default() } else { self.slides.caption() };
        let marks = self
            .slides
            .shown
            .as_ref()
            .filter(|_| matches!(purpose, CaptureFor::Export | CaptureFor::SameSlide))
            .map(|it| it.marks.clone())
            .unwrap_or_default();
        self.context.world_mut().read(Purpose::Read, async move |timeline| {
            anchor.inspect(|it| _ = it.move_to(timeline, 0));
            // Only a plain export may start from a checkpoint. Its cells would bloat a slide's
            // text, and a map of changes or a butterfly needs the whole history.
            let is_plain =
                look.tracking() != Some(Tracking::Always) && timeline.butterfly().is_none();
            let capture = if purpose == CaptureFor::Export && is_plain {
                let world = timeline.world();
                timeline.quick_capture(world.cells().measure(&world.gpu).await?.population)
            } else {
                timeline.capture()
            };
            let scene = match capture.into_scene(look.clone()).await {
                // With no room to go back, it starts from the present.
                Err(WorldError::NoRoom { .. }) if timeline.butterfly().is_none() => {
                    Scene::of(timeline.as_setup().await?, look)
                }
                scene => scene?,
            };
            Ok(Scene { caption, notes, marks, ..scene })
        })
    }

    /// Makes the captures that are still waiting fail, and the snapshots too unless it `keeps_saves`.
    pub fn give_up_reads(&mut self, keeps_saves: bool) {
        let is_refused = |it| !keeps_saves || it == Purpose::Read;
        let session = &mut self.context.session;
        session.shown_mut().refuse_loans(is_refused);
        session.other_mut().into_iter().for_each(|it| it.refuse_loans(is_refused));
    }

    pub(super) fn captured_look(&self) -> Look {
        let mut look = self.framed_look();
        look.framing.drift = self
            .explorer
            .tracker
            .velocity()
            .filter(|_| look.view != View::Life3d)
            .map(|it| it.truncate());
        look
    }

    fn framed_look(&self) -> Look {
        self.viewing().viewer.framed(self.look(), self.status().measurement.bounds)
    }

    /// There is none while the world in view is being made or changed.
    pub fn provenance(&self) -> Option<Provenance> {
        let session = &self.context.session;
        let shown = session.shown().timeline().filter(|_| !self.slides.is_waiting())?;
        let all = || [shown].into_iter().chain(session.other().and_then(|it| it.timeline()));
        let scene = self.slides.opened.as_ref().filter(|it| it.1 == shown.lineage());
        let is_slide = self.talk_place().is_on_slide;
        Some(Provenance {
            lineages: all().map(Timeline::lineage).collect(),
            chapters: all().map(Timeline::chapter).collect(),
            scene: scene.map(|it| it.0.clone()),
            is_slide,
            is_drawn_on: shown.is_drawn_on() && !is_slide,
        })
    }

    /// It costs nothing. There is none while the world in view is being made or changed.
    pub fn bookmark(&self) -> Option<Bookmark> {
        let (session, look) = (&self.context.session, self.framed_look());
        session.shown().timeline().filter(|_| !self.slides.is_waiting())?;
        let other_view = if look.view == View::Life3d { View::Flat } else { View::Life3d };
        let (mut chapters, mut generations, mut captures) = (Vec::new(), Vec::new(), Vec::new());
        for (world, view) in [(Some(session.shown()), look.view), (session.other(), other_view)] {
            let Some((world, timeline)) = world.and_then(|it| Some((it, it.timeline()?))) else {
                continue;
            };
            let population = world.status.measurement.population;
            let capture = timeline.quick_capture(population);
            let is_light = !capture.needs_cells || timeline.can_write_down(population);
            chapters.push(timeline.chapter());
            generations.push(timeline.now().generation);
            captures.push((is_light.then_some(capture), view));
        }
        let key = BookmarkKey { chapters, generations, look, is_playing: self.is_playing() };
        Some(Bookmark { key, captures, caption: self.slides.caption() })
    }
}

impl Bookmark {
    /// Leaves out the worlds that are too large to write down, and returns whether none is.
    pub fn lighten(&mut self) -> bool {
        for (capture, _) in &mut self.captures {
            capture.take_if(|capture| capture.start_population() > MOST_CELLS);
        }
        self.captures.iter().all(|(capture, _)| capture.is_some())
    }

    pub async fn into_scenes(self) -> Result<Vec<Arc<Scene>>, WorldError> {
        let Self { key: BookmarkKey { look, is_playing, .. }, captures, caption } = self;
        let timing =
            Timing { glide: 0.0, stop_after: (!is_playing).then_some(0), ..Timing::default() };
        let mut scenes = Vec::new();
        for (capture, view) in captures {
            let Some(capture) = capture else { continue };
            let look =
                if view == look.view { look.clone() } else { Look { view, ..Look::default() } };
            let scene = capture.into_scene(look).await?;
            scenes.push(Scene { caption: caption.clone(), timing, ..scene }.into());
        }
        Ok(scenes)
    }
}
