//! Small pictures of slides and steps. A task draws those that the interface has asked for, one at a time.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use egui::{ColorImage, Id, TextureHandle, TextureId};
use futures_lite::future;
use glam::UVec2;
use image::{RgbImage, imageops};

use crate::export::{Offscreen, Setting};
use crate::gpu::Gpu;
use crate::platform::{self, Task};
use crate::player::Slides;
use crate::scene::{Part, Scene};
use crate::view::Finish;
use crate::world::WorldError;

const SIZE: UVec2 = UVec2::new(640, 360);
/// A slide that takes longer has no picture.
const PATIENCE: Duration = Duration::from_secs(15);

/// At full size, and at half that.
type Pictures = [Arc<ColorImage>; 2];

/// All that a picture depends on.
#[derive(Clone, PartialEq)]
struct PreviewKey(Scene, Setting);

struct Preview {
    /// The scene of the deck that it was last found to be right for.
    of: Arc<Scene>,
    subject: PreviewKey,
    pictures: Option<Pictures>,
}

#[derive(Default)]
pub struct Previews {
    made: HashMap<Part, Preview>,
    /// Those that are in view, in the order in which they were asked for.
    wanted: Vec<Part>,
    task: Option<Task<(Part, Preview)>>,
}

impl Previews {
    /// To be called as each frame begins.
    pub fn forget_requests(&mut self) {
        self.wanted.clear();
    }

    /// The latest picture of a part, if it has one yet. It is to be shown so many points wide.
    pub fn texture(
        &mut self,
        context: &egui::Context,
        part: Part,
        width: f32,
    ) -> Option<TextureId> {
        self.wanted.push(part);
        let is_small = width * context.pixels_per_point() <= SIZE.x as f32 / 2.0;
        let picture = &self.made.get(&part)?.pictures.as_ref()?[usize::from(is_small)];
        let id = Id::unique("preview").with((part.slide, part.step, is_small));
        let known: Option<(Arc<ColorImage>, TextureHandle)> =
            context.data(|data| data.get_temp(id));
        let known = known.filter(|it| Arc::ptr_eq(&it.0, picture)).unwrap_or_else(|| {
            (
                picture.clone(),
                context.load_texture("preview", picture.clone(), egui::TextureOptions::LINEAR),
            )
        });
        context.data_mut(|data| data.insert_temp(id, known.clone()));
        Some(known.1.id())
    }

    /// Takes in a picture that is done and starts on the next. It returns whether any has changed.
    pub fn keep_up(&mut self, gpu: &Gpu, slides: &Slides, setting: &Setting) -> bool {
        let mut has_changed =
            Task::take_ended(&mut self.task).map(|(part, it)| self.made.insert(part, it)).is_some();
        let palette = |scene: &Scene| slides.palette.unwrap_or(scene.look.palette);
        for &part in &self.wanted {
            let is_current = |it: &Preview, of| {
                Arc::ptr_eq(&it.of, of)
                    && it.subject.1 == *setting
                    && it.subject.0.look.palette == palette(of)
            };
            let outdated = slides.state(part).filter(|of| {
                self.task.is_none() && !self.made.get(&part).is_some_and(|it| is_current(it, of))
            });
            let Some(of) = outdated.cloned() else { continue };
            let mut scene = Scene {
                notes: Default::default(),
                timing: Default::default(),
                steps: Vec::new(),
                ..Scene::clone(&of)
            };
            scene.look.palette = palette(&of);
            let subject = PreviewKey(scene, setting.clone());
            // After a change to the deck, most look as one did before.
            if let Some(pictures) =
                self.made.values().find(|it| it.subject == subject).map(|it| it.pictures.clone())
            {
                self.made.insert(part, Preview { of, subject, pictures });
                has_changed = true;
                continue;
            }
            let gpu = gpu.clone();
            self.task = Some(Task::spawn(async move |_| {
                let given_up = async {
                    platform::sleep(PATIENCE).await;
                    None
                };
                let pictures =
                    future::or(async { draw(&gpu, &subject).await.ok() }, given_up).await;
                (part, Preview { of, subject, pictures })
            }));
        }
        has_changed
    }
}

async fn draw(gpu: &Gpu, PreviewKey(scene, setting): &PreviewKey) -> Result<Pictures, WorldError> {
    let mut offscreen =
        Offscreen::finishing(gpu, SIZE, Finish { samples: Some(4), ..Finish::default() })?;
    // It is to look as the slide does on a screen that is twice as large.
    offscreen.whole.pixels_per_point = 0.5;
    offscreen.draw_still(scene, setting, false).await?;
    let pixels = offscreen.read().await?.pixels.into_flattened();
    let full = RgbImage::from_raw(SIZE.x, SIZE.y, pixels).expect("it has that size");
    let half = imageops::thumbnail(&full, SIZE.x / 2, SIZE.y / 2);
    Ok([full, half]
        .map(|it| ColorImage::from_rgb([it.width() as usize, it.height() as usize], &it).into()))
}
