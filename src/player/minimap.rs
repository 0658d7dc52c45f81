//! A small picture of a whole 2D world, for when the camera sees little of it.

use std::sync::Arc;
use std::time::Duration;

use glam::DVec2;
use web_time::Instant;

use super::Context;
use crate::gpu::Work;
use crate::pattern::{Region, Thumbnail};
use crate::platform::Task;
use crate::scene::View;
use crate::timeline::Moment;
use crate::world::{Density, SquareWindow};

/// The map is shown if the world is at least `LEAST_SIDE` cells across, and less than `MOST_SEEN` of it is in view.
const LEAST_SIDE: f64 = 256.0;
const MOST_SEEN: f64 = 1.0 / 12.0;
const PIXELS: u32 = 256;
/// The time between pictures is at least this many seconds, and at least what `INTERVAL_IN_GENERATIONS` would take.
const LEAST_INTERVAL: f64 = 0.5;
const INTERVAL_IN_GENERATIONS: f64 = 60.0;

/// A rectangle, in cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    pub centre: DVec2,
    pub size: DVec2,
}

impl Extent {
    pub fn overlaps(self, other: Self) -> bool {
        (self.centre - other.centre).abs().cmplt((self.size + other.size) / 2.0).all()
    }

    pub fn of(region: Region) -> Self {
        Self { centre: region.centre().truncate(), size: region.size.truncate().as_dvec2() }
    }
}

#[derive(Default)]
pub struct Minimap {
    pub picture: Option<Arc<Thumbnail>>,
    /// The density count in progress. The world keeps playing, so its rows may be from different generations.
    counting: Option<(Density, Region)>,
    pub(super) reading: Option<Task<Option<Thumbnail>>>,
    /// The world's state and the time when the last count began.
    last: Option<(Moment, Instant)>,
}

/// The part of the 2D world that is in view. `None` in the 3D view.
pub fn in_view(context: &Context) -> Option<Extent> {
    let viewer = &context.viewing.viewer;
    let (camera, viewport) = (&viewer.cameras.sheet, &viewer.viewport);
    let size = viewport.stage / viewport.grain / camera.cell_points(viewport);
    match context.view() {
        View::Life3d => None,
        View::Stack => Some(Extent::of(viewer.cameras.stack_region(&context.viewing.look.stack))),
        _ => Some(Extent { centre: camera.focus(), size }),
    }
}

/// The extents of the world and of the view. `None` if no map should be shown.
pub fn extents(context: &Context) -> Option<[Extent; 2]> {
    let (view, status, camera) =
        (in_view(context)?, context.status(), &context.viewing.viewer.cameras.sheet);
    let mut world = Extent::of(camera.world());
    if status.edges.is_endless() {
        // The plane's map is a square round its cells and the camera.
        let cells = Extent::of(status.measurement.bounds?);
        let reach = (cells.size + view.size) / 2.0 + (cells.centre - view.centre).abs();
        let least = (cells.centre - cells.size / 2.0).min(view.centre - view.size / 2.0);
        let size = reach.max(cells.size).max(view.size);
        world =
            Extent { centre: least + size / 2.0, size: DVec2::splat(1.08 * size.max_element()) };
    }
    let share = (view.size / world.size).min(DVec2::ONE).element_product();
    (world.size.max_element() >= LEAST_SIDE && share < MOST_SEEN).then_some([world, view])
}

impl Minimap {
    /// The time at which the next count is due, if one is needed.
    pub(super) fn next_count(&self, context: &Context, now: Instant) -> Option<Instant> {
        let is_free = self.reading.is_none() && !context.world().is_catching_up();
        let timeline = extents(context).and(context.timeline()).filter(|_| is_free)?;
        let seconds =
            (INTERVAL_IN_GENERATIONS / timeline.world().generations_a_second()).max(LEAST_INTERVAL);
        match self.last.filter(|_| self.counting.is_none()) {
            Some((counted, began)) => {
                (counted != timeline.now()).then_some(began + Duration::from_secs_f64(seconds))
            }
            None => Some(now),
        }
    }

    /// Continues with the picture that is due, if any.
    pub(super) fn count(&mut self, context: &Context, work: &mut Work, now: Instant) {
        let is_due = self.next_count(context, now).is_some_and(|due| due <= now);
        let Some(timeline) = context.timeline().filter(|_| is_due) else { return };
        let (world, bounds) = (timeline.world(), timeline.world().cells().visible());
        let squares = SquareWindow::fitting(bounds.size.truncate(), PIXELS);
        self.counting.take_if(|(_, counted)| *counted != bounds);
        let (density, _) = self.counting.get_or_insert_with(|| {
            self.last = Some((timeline.now(), now));
            (Density::new(&work.gpu, bounds, squares), bounds)
        });
        if density.count(work, world.cells()) {
            let shares = work.read(&density.shares);
            work.flush();
            self.counting = None;
            self.reading = Some(Task::spawn(async move |_| {
                let shades = shades(&shares.wait().await.ok()?);
                Some(Thumbnail { bounds, level: squares.level, size: squares.size, shades })
            }));
        }
    }

    pub(super) fn collect(&mut self, context: &mut Context) {
        if let Some(picture) = Task::take_ended(&mut self.reading) {
            (self.picture, context.needs_frame) = (picture.map(Arc::new), true);
        }
        // A hidden map is dropped, since it would be out of date when it is next shown.
        if self.picture.is_some() && extents(context).is_none() {
            *self = Self::default();
        }
    }
}

/// Maps densities to brightness. The densest square is the brightest, and any non-empty square is visible.
fn shades(squares: &[[f32; 2]]) -> Vec<u8> {
    let fullest = squares.iter().map(|[share, _]| *share).fold(0.0, f32::max);
    let shade = |&[share, _]: &[f32; 2]| {
        if share > 0.0 { (100.0 + 155.0 * share / fullest) as u8 } else { 0 }
    };
    squares.iter().map(shade).collect()
}
