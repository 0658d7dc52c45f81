//! Carries out an order: checks it, plans its shots and has them recorded.

use std::sync::Arc;

use glam::UVec2;
use indicatif::HumanCount;

use super::recorder::Recorder;
use super::shot::{FLAT_OUT, Shot};
use super::sink::{self, Sink};
use super::{ExportError, Format, Order, Studio, Take, gif, looping};
use crate::analysis::Monitor;
use crate::gpu::Gpu;
use crate::overlay::missing_letters;
use crate::scene::{Scene, Speed, Timing};
use crate::world::World;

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
        let shots =
            monitor.prepare(|| self.shots(gpu, &mut studio, is_still, monitor, &mut tell))?;
        for (number, Shot { scene, .. }) in (1..).zip(&shots) {
            World::check_fits(gpu, &scene.setup).map_err(|error| match shots.len() {
                1 => error.into(),
                _ => ExportError::Impossible(format!("slide {number}: {error}")),
            })?;
        }
        if !is_still && shots.iter().any(|shot| shot.scene.look.speed == Speed::Max) {
            tell(format!("flat out is recorded as {FLAT_OUT} generations a second"));
        }

        if let Some(warning) = missing_letters(shots.iter().map(|shot| &shot.scene), self.language)
        {
            tell(warning);
        }
        let total: u64 = shots.iter().fold(0, |total, shot| total.saturating_add(shot.frames));
        let mut recorder = Recorder {
            gpu,
            order: self,
            monitor,
            studio,
            sink: &mut sink,
            is_still,
            done: 0,
            total,
        };
        let mut generation = 0;
        for (index, shot) in shots.iter().enumerate() {
            let has_time = shot.frames as f64 / self.fps > 2.0 * Timing::FADE;
            let before = index.checked_sub(1).filter(|_| has_time).map(|last| &shots[last].scene);
            let recorded = recorder.record(shot, before, &mut tell);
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
