//! Runs a slide's world and cameras frame by frame, and hands each picture to the sink.

use super::shot::Shot;
use super::sink::Sink;
use super::still::FrameState;
use super::{Export, ExportError, InvalidExport, Offscreen, SceneChunk};
use crate::analysis::follow_ships;
use crate::gpu::Gpu;
use crate::overlay::Change;
use crate::platform::Progress;
use crate::scene::{Look, Scene, Step, Timing, View};
use crate::timeline::Timeline;
use crate::view::Motion;
use crate::words::{Message, message};
use crate::world::WorldError;

pub struct Recorder<'a> {
    pub gpu: &'a Gpu,
    pub export: &'a Export,
    pub progress: &'a Progress,
    pub offscreen: Offscreen,
    pub sink: &'a mut Sink,
    pub is_still: bool,
    /// The work done and the total work, in the units of [`Shot::cost`].
    pub done: f64,
    pub total: f64,
}

/// A shot's world, and its scene as actually shown.
pub struct RunningShot {
    pub timeline: Timeline,
    scene: Scene,
    /// The previous scene, if the shot fades in from it.
    leaving: Option<Scene>,
}

impl Recorder<'_> {
    /// Records a shot. A step continues the world of `before`. A slide fades and glides in from it, if time allows.
    pub async fn record(
        &mut self,
        shot: &Shot,
        before: Option<RunningShot>,
        tell: &mut impl FnMut(Message),
    ) -> Result<RunningShot, ExportError> {
        if shot.generation(shot.frames) == u64::MAX || shot.first >= u64::MAX / 2 {
            return Err(InvalidExport::TooLate.into());
        }
        let has_time = shot.frames > 1 && shot.frames as f64 / self.export.fps > 2.0 * Timing::FADE;
        let mut running = match (&shot.step, before) {
            (Some(step), Some(before)) => {
                self.take_step(step, shot.first, before, has_time).await?
            }
            (_, before) => {
                self.open(shot, before.map(|it| it.scene).filter(|_| has_time), tell).await?
            }
        };
        follow_ships(&running.timeline.past(), &mut running.scene.marks)
            .await?
            .into_iter()
            .for_each(&mut *tell);
        let embedded = self.embedded_scene(&running, tell).await?;
        for frame in 0..shot.frames {
            self.progress.set_share(self.done / self.total);
            let shown = self.draw(shot, frame, &mut running).await?;
            let chunk = || {
                let (base, chunk) = embedded.as_ref()?;
                let generations = shot.generation(frame) - base.setup.first_generation();
                Some(chunk.ended_with(&Scene { generations, look: shown, ..base.clone() }))
            };
            self.sink.add(self.offscreen.read().await?, chunk).await?;
            self.done += 1.0;
        }
        Ok(running)
    }

    async fn open(
        &mut self,
        shot: &Shot,
        leaving: Option<Scene>,
        tell: &mut impl FnMut(Message),
    ) -> Result<RunningShot, WorldError> {
        leaving.iter().for_each(|it| self.offscreen.hold_picture(&it.look));
        let (mut scene, setting) = (shot.scene.clone(), &self.export.setting);
        let mut timeline = Timeline::for_scene(self.gpu, &scene).await?;
        let shows_history = scene.states().any(|it| it.look.trails || it.look.view == View::Stack);
        timeline.caveat().filter(|_| shows_history).into_iter().for_each(tell);
        let run_up = shot.cost(self.gpu) - shot.frames as f64;
        let progress =
            self.progress.part(self.done / self.total, (self.done + run_up) / self.total);
        timeline.reach_opening(&scene, setting.cache, &progress).await?;
        self.done += run_up;

        let occupied = timeline.world().cells().measure(self.gpu).await?.bounds;
        self.offscreen.make_room_for(&scene.caption, setting.language);
        let (viewer, look) = (&mut self.offscreen.viewer, &mut scene.look);
        let mut origin =
            leaving.as_ref().map(|it| (viewer.cameras.clone(), it.look.view, scene.timing.glide));
        viewer.open(&timeline, occupied, look, !self.is_still);
        if let Some(destination) = &shot.destination {
            origin = Some((
                viewer.cameras.clone(),
                look.view,
                (shot.frames - 1) as f64 / self.export.fps,
            ));
            (look.view, look.framing) = (destination.view, destination.framing);
            viewer.open(&timeline, occupied, look, true);
        }
        if let Some((cameras, view, seconds)) = origin.filter(|origin| origin.2 > 0.0) {
            viewer.cameras.arrive_from((&cameras, view), look.view, seconds);
        }
        Ok(RunningShot { timeline, scene, leaving })
    }

    /// Takes a step at generation `at`. Without `has_time`, it cuts instead of gliding and fading.
    async fn take_step(
        &mut self,
        step: &Step,
        at: u64,
        before: RunningShot,
        has_time: bool,
    ) -> Result<RunningShot, WorldError> {
        let RunningShot { mut timeline, scene: before, .. } = before;
        if has_time && before.look.jumps_to(&step.scene.look) {
            self.offscreen.hold_picture(&before.look);
        }
        self.run_to(at, &mut timeline, &before.look).await?;
        let occupied = timeline.world().cells().measure(self.gpu).await?.bounds;
        if let Some(intervention) = &step.intervention {
            timeline.intervene(intervention).await?;
            timeline.reach(at).await?;
        }
        let mut scene = step.scene_after(&before, at);
        scene.look = step.look_at(at, &self.offscreen.viewer.framed(&before.look, occupied));
        scene.timing.glide *= f64::from(has_time);
        self.offscreen.make_room_for(&scene.caption, self.export.setting.language);
        if step.moves_camera() {
            self.offscreen.viewer.glide_to(&scene, occupied, (before.look.view, &scene.look));
        }
        Ok(RunningShot { timeline, scene, leaving: has_time.then_some(before) })
    }

    async fn run_to(
        &mut self,
        generation: u64,
        timeline: &mut Timeline,
        look: &Look,
    ) -> Result<(), WorldError> {
        let gone = (generation - timeline.now().generation) as f64;
        self.offscreen.viewer.cameras.sheet.track(look.framing.drift.unwrap_or_default() * gone);
        timeline.reach(generation).await
    }

    /// Draws one frame, and returns the look that would reproduce it as a still.
    async fn draw(
        &mut self,
        shot: &Shot,
        frame: u64,
        RunningShot { timeline, scene, leaving }: &mut RunningShot,
    ) -> Result<Look, WorldError> {
        let (Export { fps, setting, .. }, look) = (self.export, &scene.look);
        self.run_to(shot.generation(frame), timeline, look).await?;
        let measurement = timeline.world().cells().measure(self.gpu).await?;
        let presence = if leaving.is_some() { Timing::presence(frame as f64 / fps) } else { 1.0 };
        let change = Change { leaving: leaving.as_ref(), is_step: shot.step.is_some(), presence };
        self.offscreen.make_room_for(
            &leaving.as_ref().filter(|_| change.is_step).unwrap_or(scene).caption,
            setting.language,
        );
        let from = self.offscreen.viewer.viewport;
        self.offscreen.make_room_for(&scene.caption, setting.language);

        let viewer = &mut self.offscreen.viewer;
        viewer.viewport = from.towards(viewer.viewport, presence);
        if frame > 0 || change.is_step {
            viewer.follow(look, measurement.bounds, shot.follows);
            viewer.cameras.animate(
                look.view,
                &viewer.viewport,
                Motion { seconds: 1.0 / fps },
                shot.degrees,
            );
        }
        self.offscreen.refresh(timeline, look).await?;
        self.offscreen.viewer.follow(look, measurement.bounds, false);
        self.offscreen.draw_for_marks(scene).await?;
        self.offscreen.draw_titles(
            FrameState { scene, look, change, timeline, measurement },
            setting,
            false,
        );
        Ok(self.offscreen.viewer.frozen(look, measurement.bounds))
    }

    /// Returns the scene to embed in each PNG, apart from the frame's generation and look. If steps have edited the
    /// world, the scene starts from the last edit.
    async fn embedded_scene(
        &self,
        RunningShot { timeline, scene, .. }: &RunningShot,
        tell: &mut impl FnMut(Message),
    ) -> Result<Option<(Scene, SceneChunk)>, WorldError> {
        if !self.sink.embeds_scenes() {
            return Ok(None);
        }
        let Scene { caption, marks, timing, .. } = scene.clone();
        let base = Scene {
            caption,
            marks,
            timing,
            ..timeline.capture().into_scene(Look::default()).await?
        };
        let chunk = SceneChunk::begin(&base.setup);
        if chunk.is_none() {
            tell(message!("too-many-for-picture"));
        }
        Ok(chunk.map(|chunk| (base, chunk)))
    }
}
