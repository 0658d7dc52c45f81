//! Records scenes frame by frame. Time is counted in frames, so the result is the same on any machine.

use std::path::PathBuf;
use std::sync::Arc;

use glam::UVec2;
use indicatif::HumanCount;

use super::sink::{self, Sink};
use super::{ExportError, Format, Studio, gif, looping};
use crate::analysis::{Halt, Monitor};
use crate::gpu::Gpu;
use crate::overlay::Titles;
use crate::scene::{Deck, Language, Look, Scene, Speed, Timing, View};
use crate::timeline::Timeline;
use crate::view::{Motion, ORBIT_RATE};
use crate::world::{World, WorldError};

/// Generations a second that stand for flat out.
const FLAT_OUT: f64 = 1000.0;

/// What is to be recorded.
#[derive(Clone, Debug, PartialEq)]
pub enum Take {
    Scene(Arc<Scene>),
    /// One period of it, or a few.
    Loop(Arc<Scene>),
    /// The first scene, while the camera moves to that of the second.
    Move(Arc<Scene>, Arc<Scene>),
    Slides(Vec<Arc<Scene>>),
}

pub struct Order {
    pub take: Take,
    pub path: PathBuf,
    pub resolution: UVec2,
    pub fps: f64,
    /// Of each scene. With none, a scene lasts its seconds; or one frame, if it is only a PNG.
    pub frames: Option<u64>,
    pub language: Language,
}

/// One scene's run of frames.
pub(super) struct Shot {
    pub scene: Scene,
    pub frames: u64,
    /// What each frame adds.
    pub generations: f64,
    pub degrees: f64,
    /// Whether the camera keeps up with a 3D world as it grows.
    pub follows: bool,
    destination: Option<Look>,
}

impl Shot {
    pub fn of(scene: Scene, frames: u64, fps: f64) -> Self {
        let pace = if let Speed::Paced(pace) = scene.look.speed { pace } else { FLAT_OUT };
        let degrees =
            if scene.look.orbit && scene.look.view != View::Flat { ORBIT_RATE / fps } else { 0.0 };
        Self { scene, frames, generations: pace / fps, degrees, follows: true, destination: None }
    }

    /// How many generations after its first a frame shows.
    fn elapsed(&self, frame: u64) -> u64 {
        let due = (frame as f64 * self.generations * (1.0 + 1e-12)) as u64;
        due.min(self.scene.timing.stop_after.unwrap_or(u64::MAX))
    }
}

impl Order {
    /// Writes the file, and answers what was written. `tell` hears what the user should know.
    pub fn carry_out(
        &self,
        gpu: &Gpu,
        monitor: &Monitor,
        mut tell: impl FnMut(String),
    ) -> Result<String, ExportError> {
        let format = Format::of(&self.path)?;
        let size = self.checked_size(gpu, format, &mut tell)?;
        let is_still = format == Format::Png
            && matches!(self.take, Take::Scene(_))
            && self.frames.is_none_or(|it| it == 1);
        let mut sink = Sink::open(&self.path, !is_still, size, self.fps)?;
        let mut studio = Studio::new(gpu, size)?;
        let shots = self.shots(gpu, &mut studio, is_still, monitor, &mut tell)?;
        for (number, Shot { scene, .. }) in (1..).zip(&shots) {
            World::check_fits(gpu, &scene.setup).map_err(|error| match shots.len() {
                1 => error.into(),
                _ => ExportError::Impossible(format!("slide {number}: {error}")),
            })?;
        }
        if !is_still && shots.iter().any(|shot| shot.scene.look.speed == Speed::Max) {
            tell(format!("flat out is recorded as {FLAT_OUT} generations a second"));
        }

        let total: u64 = shots.iter().fold(0, |total, shot| total.saturating_add(shot.frames));
        let mut camera =
            Camera { gpu, order: self, monitor, studio, sink: &mut sink, is_still, done: 0, total };
        let mut generation = 0;
        for (index, shot) in shots.iter().enumerate() {
            let has_time = shot.frames as f64 / self.fps > 2.0 * Timing::FADE;
            let before = index.checked_sub(1).filter(|_| has_time).map(|last| &shots[last].scene);
            let recorded = camera.record(shot, before, &mut tell);
            // Ctrl+C reaches ffmpeg too, whose failure is then no news.
            generation = monitor.check().map_err(ExportError::from).and(recorded)?;
        }
        sink.finish()?;
        let (seconds, frames) = (total as f64 / self.fps, HumanCount(total));
        Ok(match format {
            _ if is_still => format!("{}: generation {generation}", self.path.display()),
            Format::Png => {
                let [first, last, next] =
                    [1, total, total + 1].map(|number| sink::numbered(&self.path, number as usize));
                if next.exists() {
                    tell(format!("the frames from {} on are older ones", next.display()));
                }
                let rest = (total > 1).then(|| format!(" to {}", last.display()));
                format!("{}{}", first.display(), rest.unwrap_or_default())
            }
            _ if total == 1 => format!("{}: one frame", self.path.display()),
            _ => format!("{}: {frames} frames, {seconds:.2} s", self.path.display()),
        })
    }

    fn checked_size(
        &self,
        gpu: &Gpu,
        format: Format,
        tell: &mut impl FnMut(String),
    ) -> Result<UVec2, ExportError> {
        let mut size = self.resolution;
        Studio::check_size(gpu, size).map_err(ExportError::Impossible)?;
        if format == Format::Gif && self.fps > gif::MOST_FPS {
            let most = gif::MOST_FPS;
            return Err(ExportError::Impossible(format!(
                "a GIF plays true at up to {most} frames a second"
            )));
        }
        if format.is_video() && size % 2 != UVec2::ZERO {
            size += size % 2;
            tell(format!("video needs even sides, so it is {}×{}", size.x, size.y));
        }
        Ok(size)
    }

    fn shots(
        &self,
        gpu: &Gpu,
        studio: &mut Studio,
        is_still: bool,
        monitor: &Monitor,
        tell: &mut impl FnMut(String),
    ) -> Result<Vec<Shot>, ExportError> {
        let shot = |scene: &Arc<Scene>| {
            let usual = if is_still {
                1
            } else {
                (scene.timing.seconds * self.fps).round().max(1.0) as u64
            };
            Shot::of(Scene::clone(scene), self.frames.unwrap_or(usual), self.fps)
        };
        Ok(match &self.take {
            Take::Scene(scene) => vec![shot(scene)],
            Take::Slides(scenes) => scenes.iter().map(shot).collect(),
            Take::Loop(scene) => vec![looping::plan(gpu, studio, (scene, self), monitor, tell)?],
            Take::Move(from, to) => {
                let views = [from.look.view, to.look.view];
                if views[0] != views[1] && views.iter().any(|view| view.is_voxels()) {
                    let [from, to] = views;
                    return Err(ExportError::Impossible(format!(
                        "the camera cannot move from the {from} view to the {to} view"
                    )));
                }
                vec![Shot { destination: Some(to.look.clone()), ..shot(from) }]
            }
        })
    }
}

struct Camera<'a> {
    gpu: &'a Gpu,
    order: &'a Order,
    monitor: &'a Monitor,
    studio: Studio,
    sink: &'a mut Sink,
    is_still: bool,
    /// Frames.
    done: u64,
    total: u64,
}

impl Camera<'_> {
    /// It fades and glides in if there is a scene `before`. Answers the generation of its last frame.
    fn record(
        &mut self,
        shot: &Shot,
        before: Option<&Scene>,
        tell: &mut impl FnMut(String),
    ) -> Result<u64, ExportError> {
        let (Shot { scene, .. }, Order { fps, language, .. }) = (shot, self.order);
        let mut timeline = Timeline::for_scene(self.gpu, scene)?;
        let shows_history = scene.look.trails || scene.look.view == View::Stack;
        timeline.caveat().filter(|_| shows_history).into_iter().for_each(|it| tell(it.into()));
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
            (look.view, look.framing) = (destination.view, destination.framing);
            viewer.open(timeline, occupied, &look, true);
        }
        if let Some((cameras, view, seconds)) = origin.filter(|origin| origin.2 > 0.0) {
            viewer.cameras.arrive_from((&cameras, view), look.view, seconds);
        }
        Ok(look)
    }
}
