//! Runs a shot's world and cameras frame by frame, and hands each picture to the sink.

use super::shot::Shot;
use super::sink::Sink;
use super::{ExportError, Order, Studio};
use crate::analysis::{Halt, Monitor};
use crate::gpu::Gpu;
use crate::overlay::Titles;
use crate::scene::{Deck, Look, Scene, View};
use crate::timeline::Timeline;
use crate::view::Motion;
use crate::world::WorldError;

pub struct Recorder<'a> {
    pub gpu: &'a Gpu,
    pub order: &'a Order,
    pub monitor: &'a Monitor,
    pub studio: Studio,
    pub sink: &'a mut Sink,
    pub is_still: bool,
    /// Frames.
    pub done: u64,
    pub total: u64,
}

impl Recorder<'_> {
    /// It fades and glides in if there is a scene `before`. Answers the generation of its last frame.
    pub fn record(
        &mut self,
        shot: &Shot,
        before: Option<&Scene>,
        tell: &mut impl FnMut(String),
    ) -> Result<u64, ExportError> {
        let (Shot { scene, .. }, Order { fps, language, .. }) = (shot, self.order);
        let mut timeline = Timeline::for_scene(self.gpu, scene)?;
        let shows_history = scene.look.trails || scene.look.view == View::Stack;
        if let Some(caveat) = timeline.caveat()
            && shows_history
        {
            tell(caveat.into());
        }
        let start = timeline.first_generation();
        let first = start.checked_add(scene.generations).filter(|first| {
            first.checked_add(shot.elapsed(shot.frames)) < Some(u64::MAX) && *first < u64::MAX / 2
        });
        let first = first.ok_or_else(|| {
            ExportError::Impossible("the last generation would not fit in 63 bits".into())
        })?;
        timeline.reach(first, |now| {
            // For a still, getting there is nearly all the work.
            let share = (now - start) as f32 / scene.generations.max(1) as f32;
            if self.is_still { self.monitor.report(share) } else { self.monitor.check() }
        })?;

        let look = self.point_cameras(&timeline, shot, before)?;
        let is_cut = before.is_some_and(|before| before.setup != scene.setup);
        for frame in 0..shot.frames {
            self.monitor.report(self.done as f32 / self.total as f32)?;
            let (reached, generation) = (timeline.now().generation, first + shot.elapsed(frame));
            timeline.reach::<Halt>(generation, |_| self.monitor.check())?;
            let measurement = timeline.world().cells().measure(self.gpu)?;

            let (viewer, is_first) = (&mut self.studio.viewer, frame == 0);
            let viewport = viewer.viewport;
            viewer
                .cameras
                .sheet
                .keep_pace(look.framing.drift.unwrap_or_default() * (generation - reached) as f64);
            if !is_first {
                viewer.follow(look.view, measurement.bounds, shot.follows);
                viewer.cameras.animate(
                    look.view,
                    &viewport,
                    Motion { seconds: 1.0 / fps },
                    shot.degrees,
                );
            }
            self.studio.refresh(&timeline, &look)?;
            self.studio.viewer.follow(look.view, measurement.bounds, false);
            self.studio.expose(&look, || self.monitor.check().is_err())?;
            self.studio.letter(&Titles {
                caption: &scene.caption,
                language: *language,
                look: &look,
                rule: scene.setup.rule,
                generation,
                population: measurement.population,
                age: if before.is_some() { frame as f64 / fps } else { f64::INFINITY },
                is_cut,
            });
            self.monitor.check()?;
            let carried = || {
                let look = self.studio.viewer.frozen(&look, measurement.bounds);
                Deck::text_of([&Scene { generations: generation - start, look, ..scene.clone() }])
            };
            self.sink.add(self.studio.read()?, carried)?;
            self.done += 1;
        }
        Ok(timeline.now().generation)
    }

    /// Answers the look to draw with.
    fn point_cameras(
        &mut self,
        timeline: &Timeline,
        shot: &Shot,
        before: Option<&Scene>,
    ) -> Result<Look, WorldError> {
        let (scene, occupied) = (&shot.scene, timeline.world().cells().measure(self.gpu)?.bounds);
        self.studio.make_room_for(&scene.caption, self.order.language);
        let viewer = &mut self.studio.viewer;
        let mut origin =
            before.map(|before| (viewer.cameras.clone(), before.look.view, scene.timing.glide));
        let mut look = scene.look.clone();
        viewer.open(timeline, occupied, &look, !self.is_still);
        if let Some(destination) = &shot.destination {
            origin = Some((
                viewer.cameras.clone(),
                look.view,
                (shot.frames - 1) as f64 / self.order.fps,
            ));
            look.view = destination.view;
            look.framing = destination.framing;
            viewer.open(timeline, occupied, &look, true);
        }
        if let Some((cameras, view, seconds)) = origin.filter(|origin| origin.2 > 0.0) {
            viewer.cameras.arrive_from((&cameras, view), look.view, seconds);
        }
        Ok(look)
    }
}
