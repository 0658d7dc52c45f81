//! Thumbnails of slides and steps. A task draws them one at a time: first those that the interface asks for, and then,
//! giving way to all other work, the rest of the slides, so that the overview opens complete.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use egui::{ColorImage, Id, TextureHandle, TextureId};
use futures_lite::future;
use glam::UVec2;
use image::{RgbImage, imageops};

use crate::export::{ExportContext, Offscreen};
use crate::gpu::Gpu;
use crate::platform::{self, Device, Task};
use crate::player::Slides;
use crate::scene::{Part, Scene};
use crate::view::RenderQuality;
use crate::world::WorldError;

const SIZE: UVec2 = UVec2::new(640, 360);
/// A slide that takes longer than this to draw gets no thumbnail.
const TIMEOUT: Duration = Duration::from_secs(15);
/// Thumbnails are drawn ahead for this many slides, if their worlds have at most this many cells.
const MOST_AHEAD: usize = 200;
const LARGEST_AHEAD: u64 = 1 << 24;

/// A thumbnail at full size and at half size.
type Pictures = [Arc<ColorImage>; 2];

/// Everything that a thumbnail depends on.
#[derive(Clone, PartialEq)]
struct PreviewKey(Scene, ExportContext);

struct Preview {
    /// The deck's scene that `key` was last checked against.
    source: Arc<Scene>,
    key: PreviewKey,
    pictures: Option<Pictures>,
    /// Whether it ran out of time while giving way, and so gets another try once it is asked for.
    gave_way: bool,
}

#[derive(Default)]
pub struct Previews {
    made: HashMap<Part, Preview>,
    /// The visible slides and steps, in the order requested.
    wanted: Vec<Part>,
    task: Option<Task<(Part, Preview)>>,
    /// The part that the task draws, if it had not been asked for.
    drawn_ahead: Option<Part>,
    /// Whether the task gives way, as it does while no thumbnail that is asked for is missing.
    is_ahead: Arc<AtomicBool>,
}

impl Previews {
    /// Call this at the start of each frame.
    pub fn forget_requests(&mut self) {
        self.wanted.clear();
    }

    /// Requests a part's thumbnail, and returns the latest one, if any. `width` is its size on screen, in points.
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

    /// Collects a finished thumbnail and starts the next. Returns whether any that is asked for has changed.
    pub fn keep_up(&mut self, gpu: &Gpu, slides: &Slides, setting: &ExportContext) -> bool {
        let mut has_changed = false;
        if let Some((part, preview)) = Task::take_ended(&mut self.task) {
            self.made.insert(part, preview);
            has_changed = self.wanted.contains(&part);
        }
        let palette = |scene: &Scene| slides.palette.unwrap_or(scene.look.palette);
        // Only a keyboard opens the overview.
        let ahead =
            if platform::device() == Device::Desktop { slides.count().min(MOST_AHEAD) } else { 0 };
        let ahead = (0..ahead).map(|slide| (Part { slide, ..Part::default() }, true));
        for (part, is_ahead) in self.wanted.iter().map(|&it| (it, false)).chain(ahead) {
            let is_current = |it: &Preview, source| {
                Arc::ptr_eq(&it.source, source)
                    && it.key.1 == *setting
                    && it.key.0.look.palette == palette(source)
                    && (is_ahead || !it.gave_way)
            };
            let outdated = slides.state(part).filter(|source| {
                !self.made.get(&part).is_some_and(|it| is_current(it, source))
                    && (!is_ahead || source.setup.workload() <= LARGEST_AHEAD)
            });
            let Some(source) = outdated.cloned() else { continue };
            self.is_ahead.store(is_ahead, Ordering::Relaxed);
            // What is asked for does not wait for another thumbnail that is being drawn ahead.
            self.task.take_if(|_| !is_ahead && self.drawn_ahead.is_some_and(|it| it != part));
            if self.task.is_some() {
                break;
            }
            let mut scene = Scene {
                notes: Default::default(),
                timing: Default::default(),
                steps: Vec::new(),
                ..Scene::clone(&source)
            };
            scene.look.palette = palette(&source);
            let key = PreviewKey(scene, setting.clone());
            // After an edit of the deck, most slides still match an existing thumbnail.
            if let Some(pictures) = self
                .made
                .values()
                .find(|it| it.key == key && !it.gave_way)
                .map(|it| it.pictures.clone())
            {
                self.made.insert(part, Preview { source, key, pictures, gave_way: false });
                has_changed |= !is_ahead;
                continue;
            }
            let gpu = gpu.giving_way_while(&self.is_ahead);
            self.drawn_ahead = is_ahead.then_some(part);
            self.task = Some(Task::spawn(async move |_| {
                let timeout = async {
                    platform::sleep(TIMEOUT).await;
                    None
                };
                let pictures = future::or(async { draw(&gpu, &key).await.ok() }, timeout).await;
                (part, Preview { source, key, gave_way: is_ahead && pictures.is_none(), pictures })
            }));
            break;
        }
        has_changed
    }
}

async fn draw(gpu: &Gpu, PreviewKey(scene, setting): &PreviewKey) -> Result<Pictures, WorldError> {
    let mut offscreen = Offscreen::with_quality(
        gpu,
        SIZE,
        RenderQuality { samples: Some(4), ..RenderQuality::default() },
    )?;
    offscreen.draw_still(scene, setting, false).await?;
    let pixels = offscreen.read().await?.pixels.into_flattened();
    let full = RgbImage::from_raw(SIZE.x, SIZE.y, pixels).expect("it has that size");
    let half = imageops::thumbnail(&full, SIZE.x / 2, SIZE.y / 2);
    Ok([full, half]
        .map(|it| ColorImage::from_rgb([it.width() as usize, it.height() as usize], &it).into()))
}
