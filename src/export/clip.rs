//! Writes an export: validates it, plans its shots and records them.

use std::sync::Arc;

use glam::UVec2;

use super::recorder::Recorder;
use super::shot::Shot;
use super::sink::{self, Sink};
use super::{Export, ExportError, Footage, Format, InvalidExport, Offscreen, gif, looping};
use crate::gpu::Gpu;
use crate::overlay::caveats;
use crate::platform::{Progress, fs};
use crate::scene::{Scene, Speed};
use crate::view::Background;
use crate::words::{Count, Message, ToMessage, message};
use crate::world::World;

impl Export {
    /// Writes the file, and returns a message that says what was written. Warnings for the user go to `tell`. If the
    /// future is dropped, no file is changed.
    pub async fn write(
        &self,
        gpu: &Gpu,
        progress: &Progress,
        mut tell: impl FnMut(Message),
    ) -> Result<Message, ExportError> {
        let format = Format::of(&self.path)?;
        if self.notes && format != Format::Pdf {
            return Err(InvalidExport::NotesWithoutPdf.into());
        }
        if self.paper.is_some() && format != Format::Pdf {
            return Err(InvalidExport::PaperWithoutPdf.into());
        }
        if format.is_model() {
            return self.write_model(gpu, format, progress, tell).await;
        }
        if self.millimetres.is_some() {
            return Err(InvalidExport::Millimetres.into());
        }
        if self.finish.background == Background::Transparent && format != Format::Png {
            return Err(InvalidExport::Transparent.into());
        }
        if format == Format::Pdf {
            return self.write_handout(gpu, progress, tell).await;
        }
        let size = self.checked_size(gpu, format, &mut tell)?;
        let is_still = format == Format::Png
            && matches!(&self.footage, Footage::Scene(scene) if self.frames.is_none_or(|it| it == 1 && scene.steps.is_empty()));
        let mut sink = Sink::open(&self.path, !is_still, size, self.fps).await?;
        let mut offscreen = Offscreen::with_quality(gpu, size, self.finish)?;
        let shots = self.shots(gpu, &mut offscreen, is_still, &mut tell).await?;
        let slides = Vec::from_iter(shots.iter().filter(|it| it.step.is_none()));
        for (number, Shot { scene, .. }) in (1..).zip(&slides) {
            World::check_fits(&gpu.capacity, &scene.setup).map_err(|error| match slides.len() {
                1 => ExportError::from(error),
                _ => InvalidExport::Slide(number, error).into(),
            })?;
        }
        if !is_still && shots.iter().any(|shot| shot.scene.look.speed == Speed::Max) {
            tell(message!("flat-out-recorded", flat_out = Speed::FLAT_OUT));
        }

        caveats(
            slides.iter().map(|it| &it.scene),
            self.setting.language,
            self.setting.site.as_ref(),
        )
        .into_iter()
        .for_each(&mut tell);
        if let Some(warning) = self.unfinished_glides(&shots) {
            tell(warning);
        }
        let total: u64 = shots.iter().fold(0, |total, shot| total.saturating_add(shot.frames));
        let mut recorder = Recorder {
            gpu,
            export: self,
            progress,
            offscreen,
            sink: &mut sink,
            is_still,
            done: 0.0,
            total: shots.iter().map(|shot| shot.cost(gpu)).sum(),
        };
        let mut running = None;
        for shot in &shots {
            running = Some(recorder.record(shot, running, &mut tell).await?);
        }
        let generation = running.map_or(0, |it| it.timeline.now().generation);
        sink.finish().await?;
        let (seconds, frames) = (total as f64 / self.fps, Count(total));
        Ok(match format {
            _ if is_still => message!("written-still", path = self.path, generation),
            Format::Png => {
                let [first, last, next] =
                    [1, total, total + 1].map(|number| sink::numbered(&self.path, number as usize));
                if fs::exists(&next) {
                    tell(message!("older-frames", path = next));
                }
                if total > 1 { message!("written-sequence", first, last) } else { first.message() }
            }
            _ if total == 1 => message!("written-frame", path = self.path),
            _ => message!(
                "written-clip",
                path = self.path,
                frames,
                seconds = Message::Decimal(format!("{seconds:.2}"))
            ),
        })
    }

    /// Returns a warning if any slide of a clip ends before its camera has finished gliding.
    fn unfinished_glides(&self, shots: &[Shot]) -> Option<Message> {
        let seconds = |shot: &Shot| shot.frames as f64 / self.fps;
        // A slide's glide continues during its steps.
        let is_cut_short = |(_, shots): &(u32, &[Shot])| {
            let lasts: f64 = shots.iter().map(seconds).sum();
            shots[0].frames > 1 && shots[0].scene.timing.glide > lasts + 0.5 / self.fps
        };
        let slides = (1..).zip(shots.chunk_by(|_, next| next.step.is_some()));
        let mut cut_short =
            slides.skip(1).filter(is_cut_short).map(|(number, shots)| (number, &shots[0]));
        let (number, shot) = cut_short.next()?;
        let others = Some(cut_short.count() as u64).filter(|&count| count > 0);
        let others = others.map(|count| message!("glide-others", count = Count(count)));
        Some(message!(
            "glide-cut-short",
            number,
            seconds = Message::Decimal(format!("{:.2}", seconds(shot))),
            glide = shot.scene.timing.glide,
            others
        ))
    }

    fn checked_size(
        &self,
        gpu: &Gpu,
        format: Format,
        tell: &mut impl FnMut(Message),
    ) -> Result<UVec2, ExportError> {
        let mut size = self.resolution;
        Offscreen::check_size(gpu, size)?;
        if format == Format::Gif && self.fps > gif::MOST_FPS {
            return Err(InvalidExport::FastGif.into());
        }
        if format.is_video() && size % 2 != UVec2::ZERO {
            size += size % 2;
            tell(message!("even-sides", width = size.x, height = size.y));
        }
        Ok(size)
    }

    async fn shots(
        &self,
        gpu: &Gpu,
        offscreen: &mut Offscreen,
        is_still: bool,
        tell: &mut impl FnMut(Message),
    ) -> Result<Vec<Shot>, ExportError> {
        let shots = |scene: &Arc<Scene>, is_in_deck| {
            Shot::of_slide(scene, self.frames, self.fps, is_in_deck)
        };
        Ok(match &self.footage {
            Footage::Scene(scene) if is_still => vec![Shot::of(Scene::clone(scene), 1, self.fps)],
            Footage::Scene(scene) => shots(scene, false),
            Footage::Slides(scenes) => scenes.iter().flat_map(|it| shots(it, true)).collect(),
            Footage::Loop(scene) => vec![looping::plan(gpu, offscreen, (scene, self), tell).await?],
            Footage::Move(from, to) => {
                let views = [from.look.view, to.look.view];
                if views[0] != views[1] && views.iter().any(|view| view.is_voxels()) {
                    return Err(InvalidExport::Move(views[0], views[1]).into());
                }
                let mut shot = shots(from, false).remove(0);
                shot.destination = Some(to.look.clone());
                vec![shot]
            }
        })
    }
}
