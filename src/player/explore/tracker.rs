//! Names the object under the pointer, highlights an object, and keeps the camera on a ship.
//!
//! To name or follow an object, the tracker takes a census of a small window round one cell, a few times a second.

use std::time::Duration;

use glam::{DVec2, DVec3, IVec3, UVec3};
use web_time::Instant;

use super::Sighting;
use crate::analysis::census::{self, Census, Object, WorldFacts};
use crate::gpu::Work;
use crate::pattern::{Pattern, Region, Topology};
use crate::platform::Task;
use crate::player::{Context, Effect};
use crate::scene::View;
use crate::timeline::Moment;
use crate::view::{Pick, Picked};
use crate::words::message;

const INTERVAL: Duration = Duration::from_millis(250);
/// A ship counts as destroyed after this many samples in a row have missed it.
const MOST_MISSES: u32 = 3;
/// The smallest cell, in points, at which the object under the pointer is named. Smaller ones cannot be aimed at.
const SMALLEST_CELL: f64 = 0.9;

#[derive(Clone, Copy, PartialEq)]
pub enum SampleReason {
    Name,
    FindShip,
    CheckShip,
    /// Checks that the highlighted object is still there.
    CheckObject,
}

/// Why, where and when a window is sampled.
type SampleRequest = (SampleReason, IVec3, Moment);

struct Following {
    /// `None` if a scene moves the camera, with no ship to check.
    ship: Option<Sighting>,
    velocity: DVec3,
    /// The generation that the camera has kept up with.
    reached: u64,
    misses: u32,
}

#[derive(Default)]
pub struct Tracker {
    /// The pixel where the pointer rests. `named` is the object there.
    resting: Option<DVec2>,
    named: Option<Sighting>,
    /// In 3D, the GPU query for the cube at that pixel. `cube` is its result.
    picking: Option<Pick>,
    pub cube: Option<IVec3>,
    /// The highlighted object or place, which the camera has flown to.
    pointed_out: Option<Sighting>,
    /// A cell near which a ship is to be found.
    seeking: Option<IVec3>,
    following: Option<Following>,
    /// The last request for `SampleReason::Name` and the last for any other reason, each with its time.
    last: [Option<(SampleRequest, Instant)>; 2],
    /// The census of the current sample. Its result is `None` if the GPU has failed.
    pub(in crate::player) sampling: Option<Task<Option<(SampleRequest, Census)>>>,
}

/// The cell at the origin of the 3D view's volume.
fn corner(context: &Context) -> IVec3 {
    Region::centred(context.status().size).min
}

impl Tracker {
    pub(super) fn on_effect(&mut self, effect: &Effect, context: &mut Context) {
        match *effect {
            Effect::CameraSent => self.following = None,
            Effect::WorldsSwapped => *self = Self::default(),
            Effect::SceneShown { drift } => {
                let reached = context.status().generation;
                self.following = drift.map(|it| Following {
                    ship: None,
                    velocity: it.extend(0.0),
                    reached,
                    misses: 0,
                });
            }
            Effect::PastRevised(generation) => {
                let forgotten = self.pointed_out.take_if(|seen| seen.generation >= generation);
                self.following.take_if(|_| forgotten.is_some());
            }
            Effect::Cancelled => {
                self.following = None;
                if self.pointed_out.take().is_none() && context.status().has_butterfly {
                    context.world_mut().set_butterfly(None);
                }
            }
            _ => {}
        }
    }

    pub(super) fn rest_at(&mut self, context: &mut Context, pixel: Option<DVec2>) {
        (self.resting, self.named, self.last[0]) = (pixel, None, None);
        (self.picking, self.cube) = (None, None);
        // A playing world would have changed before the pick's result arrived.
        let is_still = context.view() == View::Life3d
            && context.viewing.is_ready()
            && !context.playback.is_playing();
        if let Some(pixel) = pixel.filter(|_| is_still) {
            self.picking = context.pick(pixel);
        }
    }

    /// The object that the pointer rests on.
    pub fn named(&self) -> Option<&Object> {
        self.named.as_ref().map(|seen| &seen.object)
    }

    fn spotlit(&self) -> Option<&Sighting> {
        self.named.as_ref().or(self.pointed_out.as_ref())
    }

    pub(super) fn highlighted(&self) -> Option<&Sighting> {
        self.pointed_out.as_ref().filter(|it| it.object.form.is_some())
    }

    /// The hovered object, or else the highlighted one.
    pub(super) fn object(&self) -> Option<&Sighting> {
        self.spotlit().filter(|it| it.object.form.is_some())
    }

    pub(in crate::player) fn spotlight(&self, context: &Context) -> Option<Region> {
        self.spotlit().map(|seen| seen.place_at(context.status().generation, context))
    }

    /// The velocity of the following camera, in cells per generation.
    pub fn velocity(&self) -> Option<DVec3> {
        self.following.as_ref().map(|following| following.velocity)
    }

    /// Returns whether the camera was following anything.
    pub(super) fn stop_following(&mut self) -> bool {
        self.pointed_out.take_if(|_| self.following.is_some());
        self.following.take().is_some()
    }

    /// Looks for the ship that is nearest to the pointer, or else to the middle of the view.
    pub(super) fn find_ship(&mut self, context: &Context) {
        let (viewer, pointer) =
            (&context.viewing.viewer, self.resting.filter(|_| !context.view().is_voxels()));
        let focus = match context.view() {
            View::Life3d => corner(context) + viewer.cameras.solid.pose.centre.as_ivec3(),
            _ => viewer.cameras.sheet.cell_in_focus().extend(0),
        };
        self.seeking = pointer.and_then(|it| viewer.cell_at(it)).or(self.cube).or(Some(focus));
    }

    /// Moves the camera as far as the ship has gone.
    pub(in crate::player) fn move_camera(&mut self, context: &mut Context) {
        let Some((following, timeline)) = self.following.as_mut().zip(context.timeline()) else {
            return;
        };
        let (now, topology) = (timeline.now().generation, context.status().topology());
        let gone = now as f64 - std::mem::replace(&mut following.reached, now) as f64;
        let (view, cameras) = (context.view(), &mut context.viewing.viewer.cameras);
        if view == View::Life3d {
            return cameras.solid.track(following.velocity * gone, topology);
        }
        // A ship that crosses a twisted edge comes back in another direction.
        let turn = cameras.sheet.track(following.velocity.truncate() * gone);
        following.velocity = (turn * following.velocity.truncate()).extend(0.0);
    }

    /// The next window to sample, and the time at which it is due.
    pub(in crate::player) fn next_sample(
        &self,
        context: &Context,
        now: Instant,
    ) -> Option<(SampleRequest, Instant)> {
        let (world, viewer) = (context.world(), &context.viewing.viewer);
        let is_free = self.sampling.is_none() && !world.is_catching_up();
        let moment = world
            .timeline()
            .filter(|it| is_free && census::suits(&it.world().rule()).is_ok())?
            .now();
        if let Some(cell) = self.seeking {
            return Some(((SampleReason::FindShip, cell, moment), now));
        }
        let is_close = viewer.cameras.sheet.cell_points(&viewer.viewport) >= SMALLEST_CELL;
        let pointer = self.resting.filter(|_| is_close && !context.view().is_voxels());
        let ship = self.following.as_ref().and_then(|following| following.ship.as_ref());
        let object = self.highlighted();
        let wanted = [
            pointer
                .and_then(|pixel| viewer.cell_at(pixel))
                .or(self.cube.filter(|_| !context.playback.is_playing()))
                .map(|cell| (SampleReason::Name, cell, moment)),
            ship.map(|it| (SampleReason::CheckShip, it))
                .or(object.map(|it| (SampleReason::CheckObject, it)))
                .map(|(reason, it)| {
                    (reason, it.place_at(moment.generation, context).middle(), moment)
                }),
        ];
        let when = |(wanted, last): (Option<SampleRequest>, Option<(_, Instant)>)| match last {
            Some((done, _)) if Some(done) == wanted => None,
            _ => Some((wanted?, last.map_or(now, |(_, then)| then + INTERVAL))),
        };
        wanted.into_iter().zip(self.last).filter_map(when).min_by_key(|(_, due)| *due)
    }

    /// Reads back a window of cells if one is due, and starts a task that takes its census.
    pub(in crate::player) fn sample(&mut self, context: &Context, work: &mut Work, now: Instant) {
        let due = self.next_sample(context, now).filter(|&(_, due)| due <= now);
        let Some(((request, _), timeline)) = due.zip(context.timeline()) else { return };
        let side = match (request.0, &self.pointed_out) {
            (SampleReason::FindShip, _) => 384,
            (SampleReason::CheckObject, Some(sighting)) => sighting.window_side(),
            _ => 160,
        };
        let (window, facts) = WorldFacts::of(timeline.world()).around(request.1, side);
        let block =
            timeline.world().cells().extract(work, window, timeline.world().rule().planes());
        let words = work.read(&block.buffer);
        work.flush();
        self.last[usize::from(request.0 != SampleReason::Name)] = Some((request, now));
        self.seeking = None;
        self.sampling = Some(Task::spawn(async move |progress| {
            let mut cells = Pattern::default();
            block.add_to(&mut cells, &words.wait().await.ok()?);
            Some((request, Census::of_cells(&cells, facts, &progress).await))
        }));
    }

    pub(super) fn collect(&mut self, context: &mut Context) {
        if let Some(picked) = self.picking.as_ref().and_then(Pick::try_result) {
            self.cube = if let Picked::Cube { cell, .. } = picked { Some(cell) } else { None };
            (self.picking, context.needs_frame) = (None, true);
        }
        let Some(Some(((reason, cell, moment), census))) = Task::take_ended(&mut self.sampling)
        else {
            return;
        };
        let topology = context.status().topology();
        let nearest = |within: u32, is_wanted: &dyn Fn(&Object) -> bool| {
            let distance = |object: &Object| {
                let reach = object.reach_after(0.0, Topology::PLANE);
                let way = topology.way(reach.middle(), cell);
                let outside = way.abs().as_uvec3().saturating_sub(reach.size / 2 + UVec3::Z);
                (outside.max_element(), way.as_i64vec3().length_squared())
            };
            let found = census.objects().filter(|it| is_wanted(it) && distance(it).0 <= within);
            let object = found.min_by_key(|it| distance(it))?.clone();
            Some(Sighting::of(object, moment.generation))
        };
        match reason {
            SampleReason::Name => {
                let found = nearest(1, &|object| object.form.is_some());
                self.named = found.filter(|_| self.resting.is_some());
            }
            SampleReason::FindShip => match nearest(u32::MAX, &Object::moves) {
                Some(ship) => self.fly_to(context, ship),
                None => context.tell(message!("no-ship-near")),
            },
            SampleReason::CheckObject => {
                let was_asked =
                    |it: &Sighting| it.place_at(moment.generation, context).middle() == cell;
                self.pointed_out.take_if(|it| was_asked(it) && !it.is_among(&census, topology));
            }
            SampleReason::CheckShip => {
                let Some(following) = &mut self.following else { return };
                let is_it = |it: &Object| match topology.edges().is_twisted() {
                    true => it.velocity().length_squared() == following.velocity.length_squared(),
                    false => it.velocity() == following.velocity,
                };
                following.misses =
                    if nearest(3, &is_it).is_some() { 0 } else { following.misses + 1 };
                if following.misses >= if context.playback.is_playing() { MOST_MISSES } else { 1 } {
                    self.stop_following();
                    context.tell(message!("ship-gone"));
                }
            }
        }
        context.needs_frame = true;
    }

    /// Flies to an object and highlights it. The camera follows it if it moves.
    pub(super) fn fly_to(&mut self, context: &mut Context, sighting: Sighting) {
        let reached =
            context.timeline().map_or(context.status().generation, |it| it.now().generation);
        self.fly_over(context, sighting.place_at(reached, context));
        let (ship, velocity) = (Some(sighting.clone()), sighting.object.velocity());
        self.following =
            sighting.object.moves().then_some(Following { ship, velocity, reached, misses: 0 });
        context.effects.push_back(Effect::PointedOut);
        self.pointed_out = Some(sighting);
    }

    /// Flies to where an object was seen and highlights it, without following it.
    pub(super) fn point_out(&mut self, context: &mut Context, sighting: Sighting) {
        self.fly_over(context, sighting.place_at(sighting.generation, context));
        // The pointer will be over something else.
        (self.named, self.resting, self.cube) = (None, None, None);
        context.effects.extend(sighting.object.form.as_ref().map(|_| Effect::PointedOut));
        self.pointed_out = Some(sighting);
    }

    pub(super) fn fly_over(&mut self, context: &mut Context, place: Region) {
        context.effects.push_back(Effect::Looking);
        (self.following, self.pointed_out) = (None, None);
        // A globe shows only a window on the plane.
        let is_shown = context.viewing.viewer.cameras.sheet.world().contains(place);
        if context.status().edges.is_endless() && !is_shown && !context.view().is_voxels() {
            context.set_view(View::Flat);
            context.viewing.viewer.cameras.sheet.show(View::Flat);
        }
        let (view, corner, viewer) = (context.view(), corner(context), &mut context.viewing.viewer);
        match view {
            View::Life3d => viewer.cameras.solid.visit(place.grown(UVec3::splat(6)).moved(-corner)),
            View::Stack => viewer.cameras.sheet.set_focus(place.centre().truncate()),
            _ => viewer.cameras.sheet.visit(&viewer.viewport, place.grown(UVec3::new(12, 12, 0))),
        }
    }
}
