//! Names the object under the pointer, and keeps the camera on a ship.
//!
//! Both take a census of a small window round one cell, a few times a second.

use std::time::{Duration, Instant};

use glam::{DVec2, IVec3, UVec3};

use super::Player;
use super::job::Job;
use crate::analysis::census::{self, Census, Habitat, Object};
use crate::gpu::{Readback, Work};
use crate::pattern::{Edges, Pattern, Region};
use crate::scene::View;
use crate::timeline::Moment;
use crate::world::Block;

const INTERVAL: Duration = Duration::from_millis(250);
/// A ship that is missed so many times running has met its end.
const MOST_MISSES: u32 = 3;
/// Under the pointer, smaller cells than this many points could not be aimed at.
const SMALLEST_CELL: f64 = 0.9;

/// An object, and the generation at which it was so.
#[derive(Clone, Debug)]
pub struct Sighting {
    pub object: Object,
    pub generation: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Name,
    FindShip,
    CheckShip,
}

/// Why, where and when a window is taken.
type Glance = (Purpose, IVec3, Moment);

struct Pursuit {
    /// A scene may move the camera with no ship to check.
    ship: Option<Sighting>,
    velocity: DVec2,
    /// The generation that the camera has kept up with.
    reached: u64,
    misses: u32,
}

#[derive(Default)]
pub struct Lookout {
    /// Where the pointer rests, in pixels.
    pub resting: Option<DVec2>,
    pub named: Option<Sighting>,
    /// A cell near which a ship is to be found.
    pub seeking: Option<IVec3>,
    pursuit: Option<Pursuit>,
    /// The last for a name, and the last for a ship.
    last: [Option<(Glance, Instant)>; 2],
    reading: Option<(Glance, Block, Habitat, Readback)>,
    job: Job<(Glance, Census)>,
}

impl Lookout {
    pub fn rest_at(&mut self, pixel: Option<DVec2>) {
        self.resting = pixel;
        self.named = None;
        self.last[0] = None;
    }

    pub fn pursue(&mut self, ship: Sighting, now: u64) {
        self.pursuit = Some(Pursuit {
            velocity: ship.object.velocity(),
            ship: Some(ship),
            reached: now,
            misses: 0,
        });
    }

    pub fn drift(&mut self, velocity: Option<DVec2>, now: u64) {
        self.pursuit =
            velocity.map(|velocity| Pursuit { ship: None, velocity, reached: now, misses: 0 });
    }

    /// Of the camera, in cells a generation.
    pub fn velocity(&self) -> Option<DVec2> {
        self.pursuit.as_ref().map(|pursuit| pursuit.velocity)
    }

    /// Answers whether it was following one.
    pub fn let_go(&mut self) -> bool {
        self.pursuit.take().is_some()
    }

    fn pursued(&self) -> Option<&Sighting> {
        self.pursuit.as_ref()?.ship.as_ref()
    }

    pub fn has_job(&self) -> bool {
        self.reading.is_some() || self.job.is_running()
    }
}

impl Player {
    fn torus(&self) -> Option<Region> {
        (self.status().edges == Edges::Torus).then(|| Region::centred(self.status().size))
    }

    /// Where something that was seen is at a generation.
    pub(super) fn place_of(&self, Sighting { object, generation }: &Sighting, now: u64) -> Region {
        object.reach_after(now as f64 - *generation as f64, self.torus())
    }

    /// Moves the camera as far as the ship has gone.
    pub(super) fn keep_pace(&mut self) {
        let now = self.run().timeline().filter(|it| !it.world().rule().is_3d()).map(|it| it.now());
        if let Some((pursuit, now)) = self.lookout.pursuit.as_mut().zip(now) {
            let gone = now.generation as f64
                - std::mem::replace(&mut pursuit.reached, now.generation) as f64;
            self.viewer.cameras.sheet.keep_pace(pursuit.velocity * gone);
        }
    }

    /// The window that is wanted next, and when.
    pub(super) fn next_look(&self, now: Instant) -> Option<(Glance, Instant)> {
        let (lookout, viewer) = (&self.lookout, &self.viewer);
        let timeline =
            self.run().timeline().filter(|it| census::suits(&it.world().rule()).is_ok())?;
        let moment = timeline.now();
        if let Some(cell) = lookout.seeking {
            return Some(((Purpose::FindShip, cell, moment), now));
        }
        let is_close = viewer.cameras.sheet.cell_points(&viewer.viewport) >= SMALLEST_CELL;
        let pointer = lookout
            .resting
            .filter(|_| is_close && !self.look.view.is_voxels() && !self.talk.is_presenting);
        let wanted = [
            pointer
                .and_then(|pixel| viewer.cell_at(pixel))
                .map(|cell| (Purpose::Name, cell, moment)),
            lookout.pursued().map(|ship| {
                (Purpose::CheckShip, self.place_of(ship, moment.generation).middle(), moment)
            }),
        ];
        let when = |(wanted, last): (Option<Glance>, Option<(Glance, Instant)>)| match last {
            Some((done, _)) if Some(done) == wanted => None,
            _ => Some((wanted?, last.map_or(now, |(_, then)| then + INTERVAL))),
        };
        wanted.into_iter().zip(lookout.last).filter_map(when).min_by_key(|(_, due)| *due)
    }

    /// Sends for a window of cells, if one is due.
    pub(super) fn look_out(&mut self, work: &mut Work, now: Instant) {
        let due = self.next_look(now).filter(|&(_, due)| !self.lookout.has_job() && due <= now);
        let Some(((glance, _), timeline)) = due.zip(self.run().timeline()) else { return };
        let side = if glance.0 == Purpose::FindShip { 384 } else { 160 };
        let (window, habitat) = Habitat::of(timeline.world()).around(glance.1, side);
        let block = timeline.world().cells().extract(work, window, 1);
        let words = work.read(&block.buffer);
        self.lookout.last[usize::from(glance.0 != Purpose::Name)] = Some((glance, now));
        self.lookout.reading = Some((glance, block, habitat, words));
        self.lookout.seeking = None;
    }

    /// Takes in a window that has arrived, or its census.
    pub(super) fn hear_lookout(&mut self) {
        let words = self.lookout.reading.as_ref().and_then(|reading| reading.3.try_get::<u64>());
        if let Some((words, (glance, block, habitat, _))) =
            words.and_then(|it| Some((it, self.lookout.reading.take()?)))
        {
            self.lookout.job.start(move |monitor| {
                let mut cells = Pattern::default();
                block.add_to(&mut cells, &words);
                Ok((glance, Census::among(&cells, habitat, monitor)?))
            });
        }
        let Some(Ok(((purpose, cell, moment), census))) = self.lookout.job.take() else { return };
        let torus = self.torus();
        let nearest = |within: u32, is_wanted: &dyn Fn(&Object) -> bool| {
            let distance = |object: &Object| {
                let reach = object.reach_after(0.0, None);
                let way =
                    torus.map_or(cell - reach.middle(), |it| it.way_round(reach.middle(), cell));
                let outside = way.abs().as_uvec3().saturating_sub(reach.size / 2 + UVec3::Z);
                (outside.max_element(), way.length_squared())
            };
            let found = census.objects().filter(|it| is_wanted(it) && distance(it).0 <= within);
            let object = found.min_by_key(|it| distance(it))?.clone();
            Some(Sighting { object, generation: moment.generation })
        };
        match purpose {
            Purpose::Name => {
                let found = nearest(1, &|object| object.form.is_some());
                self.lookout.named = found.filter(|_| self.lookout.resting.is_some());
            }
            Purpose::FindShip => match nearest(u32::MAX, &Object::is_ship) {
                Some(ship) => self.fly_to(ship),
                None => self.tell("there is no ship near: a census finds them all"),
            },
            Purpose::CheckShip => {
                let Some(pursuit) = &mut self.lookout.pursuit else { return };
                let is_it = |it: &Object| it.velocity() == pursuit.velocity;
                pursuit.misses = if nearest(3, &is_it).is_some() { 0 } else { pursuit.misses + 1 };
                if pursuit.misses >= if self.clock.is_some() { MOST_MISSES } else { 1 } {
                    self.lookout.let_go();
                    self.explorer.spotlight = None;
                    self.tell("the ship is gone");
                }
            }
        }
        self.has_news = true;
    }

    /// Points something out, and follows it if it is a ship.
    pub(super) fn fly_to(&mut self, sighting: Sighting) {
        let now = self.run().timeline().map_or(self.status().generation, |it| it.now().generation);
        self.fly_over(self.place_of(&sighting, now));
        if sighting.object.is_ship() {
            self.lookout.pursue(sighting.clone(), now);
        }
        self.explorer.spotlight = Some(sighting);
    }

    pub(super) fn fly_over(&mut self, place: Region) {
        self.lookout.let_go();
        self.explorer.spotlight = None;
        // A globe shows only a window on the plane.
        let is_shown = self.viewer.cameras.sheet.world().contains(place);
        if self.status().edges == Edges::Grow && !is_shown && !self.look.view.is_voxels() {
            self.set_view(View::Flat);
            self.viewer.cameras.sheet.show(View::Flat);
        }
        let (camera, viewport) = (&mut self.viewer.cameras.sheet, &self.viewer.viewport);
        match self.look.view {
            View::Stack => camera.set_focus(place.centre().truncate()),
            _ => camera.visit(viewport, place.grown(UVec3::new(12, 12, 0))),
        }
    }
}
