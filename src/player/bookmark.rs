//! Copies the current state into forms that outlast the player and its GPU.
//!
//! A *snapshot* is the cells as a pattern file, and a *capture* is the world in view as a scene. A *bookmark* records
//! every open world cheaply, so that autosave, a reload or recovery from a lost GPU can turn it into scenes later.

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

/// Identifies a bookmark: equal keys give the same scenes.
#[derive(Clone, PartialEq)]
pub struct BookmarkKey {
    /// For each open world, an id of its history up to the last edit.
    pub chapters: Vec<Chapter>,
    generations: Vec<u64>,
    look: Look,
    is_playing: bool,
}

impl BookmarkKey {
    /// Whether `later` is worth saving at once: the user has paused there, or has changed more than the camera.
    pub fn is_outdated_by(&self, later: &Self) -> bool {
        !later.is_playing || self.look != Look { framing: self.look.framing, ..later.look.clone() }
    }
}

/// Which worlds are open, and what the user has done with the one in view.
#[derive(Clone, PartialEq)]
pub struct Provenance {
    /// The id of each open world, with the one in view first.
    pub world_ids: Vec<u64>,
    pub chapters: Vec<Chapter>,
    /// The scene that the world in view was opened from, if any.
    pub scene: Option<Arc<Scene>>,
    /// Whether the world in view is a slide's, changed only by time and by the slide's steps.
    pub is_slide: bool,
    pub is_drawn_on: bool,
}

pub struct Bookmark {
    pub key: BookmarkKey,
    /// One per world, with the one in view first. The capture is `None` if the world is too large to save.
    captures: Vec<(Option<Capture>, View)>,
    caption: Caption,
}

impl Player {
    /// Reads the cells as they will be once every queued command has run.
    pub fn snapshot(&mut self) -> Task<Result<PatternFile, WorldError>> {
        self.context.world_mut().read(Purpose::Save, async |timeline| timeline.snapshot().await)
    }

    /// Like [`Self::snapshot`], but returns a scene.
    pub fn capture(&mut self, purpose: CaptureFor) -> Task<Result<Scene, WorldError>> {
        let look = self.captured_look();
        // A slide stores its own palette, so the user's palette no longer overrides the deck's. A slide that is added
        // after other slides starts with no caption.
        let is_slide = matches!(purpose, CaptureFor::NewSlide | CaptureFor::SameSlide);
        self.slides.palette.take_if(|_| is_slide);
        let step_end = is_slide.then(|| self.slides.step_end());
        if is_slide {
            self.slides.take_user_overrides();
        }
        let shown = self.slides.shown.as_ref();
        let linked = shown.filter(|_| purpose == CaptureFor::Link);
        let notes = linked.map(|it| it.notes.clone()).unwrap_or_default();
        let is_another = purpose == CaptureFor::NewSlide && self.slides.count() > 0;
        let caption = if is_another { Caption::default() } else { self.slides.caption() };
        let keeps_marks = matches!(purpose, CaptureFor::Export | CaptureFor::SameSlide);
        let marks = shown.filter(|_| keeps_marks).map(|it| it.marks.clone()).unwrap_or_default();
        self.context.world_mut().read(Purpose::Read, async move |timeline| {
            step_end.inspect(|it| _ = it.move_to(timeline, 0));
            // Only a plain export may start from a checkpoint. A checkpoint's cells would bloat a slide's text, and
            // a map of changes or the butterfly effect needs the whole history.
            let is_plain =
                look.tracking() != Some(Tracking::Always) && timeline.butterfly().is_none();
            let capture = if purpose == CaptureFor::Export && is_plain {
                let world = timeline.world();
                timeline.quick_capture(world.cells().measure(&world.gpu).await?.population)
            } else {
                timeline.capture()
            };
            let scene = match capture.into_scene(look.clone()).await {
                // Without the memory to rewind, the scene starts from the current cells.
                Err(WorldError::NoRoom { .. }) if timeline.butterfly().is_none() => {
                    Scene::of(timeline.as_setup().await?, look)
                }
                scene => scene?,
            };
            Ok(Scene { caption, notes, marks, ..scene })
        })
    }

    /// Fails the captures that are still queued. Snapshots fail too, unless `keeps_saves` is set.
    pub fn cancel_reads(&mut self, keeps_saves: bool) {
        let is_refused = |it| !keeps_saves || it == Purpose::Read;
        let session = &mut self.context.session;
        session.shown_mut().cancel_queued_loans(is_refused);
        session.other_mut().into_iter().for_each(|it| it.cancel_queued_loans(is_refused));
    }

    pub(super) fn captured_look(&self) -> Look {
        let mut look = self.context.framed_look();
        let velocity = self.explorer.tracker.velocity();
        look.framing.drift = velocity.filter(|_| look.view != View::Life3d).map(|it| it.truncate());
        look
    }

    /// `None` while the world in view is being created or changed.
    pub fn provenance(&self) -> Option<Provenance> {
        let session = &self.context.session;
        let shown = session.shown().timeline().filter(|_| !self.slides.is_waiting())?;
        let all = || [shown].into_iter().chain(session.other().and_then(|it| it.timeline()));
        let scene = self.slides.opened.as_ref().filter(|it| it.1 == shown.world_id());
        let is_slide = self.talk_position().is_on_slide;
        Some(Provenance {
            world_ids: all().map(Timeline::world_id).collect(),
            chapters: all().map(Timeline::chapter).collect(),
            scene: scene.map(|it| it.0.clone()),
            is_slide,
            is_drawn_on: shown.is_drawn_on() && !is_slide,
        })
    }

    /// Cheap to call. `None` while the world in view is being created or changed.
    pub fn bookmark(&self) -> Option<Bookmark> {
        let (session, look) = (&self.context.session, self.context.framed_look());
        session.shown().timeline().filter(|_| !self.slides.is_waiting())?;
        let other_view = if look.view == View::Life3d { View::Flat } else { View::Life3d };
        let (mut chapters, mut generations, mut captures) = (Vec::new(), Vec::new(), Vec::new());
        for (world, view) in [(Some(session.shown()), look.view), (session.other(), other_view)] {
            let Some((world, timeline)) = world.and_then(|it| Some((it, it.timeline()?))) else {
                continue;
            };
            let population = world.status.measurement.population;
            let capture = timeline.quick_capture(population);
            let is_small_enough = !capture.needs_cells || timeline.can_save_cells(population);
            chapters.push(timeline.chapter());
            generations.push(timeline.now().generation);
            captures.push((is_small_enough.then_some(capture), view));
        }
        let key = BookmarkKey { chapters, generations, look, is_playing: self.is_playing() };
        Some(Bookmark { key, captures, caption: self.slides.caption() })
    }
}

impl Bookmark {
    /// Drops the worlds that are too large to save. Returns whether every world is still there.
    pub fn drop_large_worlds(&mut self) -> bool {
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
