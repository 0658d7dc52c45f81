//! The player's main loop. A *turn* collects finished work, gives the GPU more, and decides whether to draw.
//!
//! The owner calls [`Player::take_turn`] after any input, when [`crate::platform::notify`] wakes it, and at the time
//! that the last turn asked for.

use std::time::Duration;

use web_time::Instant;

use super::playback::schedule::Activity;
use super::playback::{self, Observation, Playback};
use super::{Player, Tool, upkeep};
use crate::gpu::Work;
use crate::scene::View;
use crate::view::{Marks, Viewport};
use crate::world::WorldError;

/// The shortest wait between two turns, which leaves time to read input. `FLAT_OUT_WAIT` replaces it at maximum speed,
/// while the GPU has room for more work.
const SHORTEST_WAIT: Duration = Duration::from_millis(1);
const FLAT_OUT_WAIT: Duration = Duration::from_micros(100);

/// What the player's owner is to do next.
#[derive(Clone, Copy, PartialEq)]
pub enum Next {
    Draw,
    /// Take another turn at this time, if there is one, or sooner if woken.
    Wait(Option<Instant>),
}

impl Player {
    /// Gives the GPU more work, if it has room. `wants_frame` is whether the owner itself needs a redraw.
    pub fn take_turn(&mut self, now: Instant, wants_frame: bool) -> Result<Next, WorldError> {
        let wants_frame = |player: &Self| {
            let Playback { schedule, observation, .. } = player.playback();
            wants_frame
                || player.wants_frame() && !schedule.defers_frame(*observation == Observation::Due)
        };
        let is_frame_next = |player: &Self| {
            let playback = player.playback();
            playback.is_frames_turn && wants_frame(player) && playback.schedule.may_draw(now)
        };
        self.collect()?;
        let playback = self.playback();
        if playback.must_observe(now) || playback.schedule.has_room(now) && !is_frame_next(self) {
            self.update(now)?;
            self.context.playback.is_frames_turn = true;
            self.collect()?;
        }
        if is_frame_next(self) {
            return Ok(Next::Draw);
        }
        let schedule = &self.playback().schedule;
        let is_deferred = self.playback().observation == Observation::Deferred;
        if is_deferred && schedule.has_room(self.context.gpu.now()) {
            return Ok(Next::Wait(Some(now + FLAT_OUT_WAIT)));
        }
        let due = match schedule.is_idle() {
            true => wants_frame(self).then_some(now).or(self.next_update(now)),
            false => schedule.next_turn(now, wants_frame(self)),
        };
        Ok(Next::Wait(due.map(|due| due.max(now + SHORTEST_WAIT))))
    }

    /// Collects the results of finished GPU work and tasks.
    pub fn collect(&mut self) -> Result<(), WorldError> {
        let context = &mut self.context;
        context.playback.schedule.collect();
        context.gpu.check()?;
        context.viewing.compile();
        upkeep::compile_stand_in(context);
        upkeep::collect(context, self.slides.is_on_slide())?;
        self.dispatch_effects();
        self.viewpoints.restore(&mut self.context, &mut self.explorer);
        self.slides.collect(&mut self.context);
        self.editor.collect(&mut self.context);
        self.explorer.collect(&mut self.context);
        self.atlas.collect(&mut self.context);
        self.minimap.collect(&mut self.context);
        self.dispatch_effects();
        Ok(())
    }

    /// Submits the next stepping and observing. Call it only when the GPU is idle or has room.
    pub fn update(&mut self, now: Instant) -> Result<(), WorldError> {
        if self.playback().is_hidden {
            return Ok(());
        }
        self.slides.show_wanted(&mut self.context)?;
        self.dispatch_effects();
        let (is_held, context) = (self.is_held(), &mut self.context);
        context.viewing.compile();
        if !context.viewing.is_ready() {
            context.playback.observation = Observation::Due;
            return Ok(());
        }
        upkeep::track_changes(context);
        upkeep::track_signals(context);
        upkeep::keep_lead(context);
        if context.viewing.viewer.cameras.is_moving(context.view()) && !self.explorer.is_following()
        {
            context.playback.schedule.observe_next();
        }
        playback::step(context, now, is_held);
        if context.playback.observation == Observation::Deferred {
            return Ok(());
        }
        let mut work = context.playback.schedule.work(Activity::Observe);
        self.explorer.tracker.move_camera(context);
        let observed = playback::observe(context, &mut work);
        self.explorer.tracker.sample(context, &mut work, now);
        if !self.slides.is_presenting {
            self.minimap.count(context, &mut work, now);
        }
        context.playback.schedule.submit(Activity::Observe, work);
        self.slides.transition.awaits_world &= !context.playback.is_observed();
        self.dispatch_effects();
        Ok(observed?)
    }

    /// The time at which an update next has work to do, unless something wakes the player first.
    pub fn next_update(&self, now: Instant) -> Option<Instant> {
        let context = &self.context;
        let times = [
            playback::next_update(context, now, self.is_held()),
            self.explorer.tracker.next_sample(context, now).map(|(_, due)| due),
            self.minimap.next_count(context, now).filter(|_| !self.slides.is_presenting),
        ];
        let due = times.into_iter().flatten().min().filter(|_| context.viewing.is_ready());
        self.slides.can_show(context).then_some(now).or(due).filter(|_| !context.playback.is_hidden)
    }

    pub fn wants_frame(&self) -> bool {
        let is_moving = self.viewing().is_stale() || self.slides.transition.is_under_way();
        !self.playback().is_hidden
            && (self.context.needs_frame || is_moving && !self.slides.is_blank)
    }

    fn is_held(&self) -> bool {
        self.slides.is_blank || self.slides.transition.holds_world()
    }

    /// Advances the cameras and fades to `now`. Call it before laying out a frame, since the positions of marks depend
    /// on the cameras.
    pub fn animate(&mut self, now: Instant) {
        // The camera holds still under a pointer that is aiming at cubes.
        let may_follow = self.is_playing() || *self.tool() == Tool::Move;
        let (context, transition) = (&mut self.context, &mut self.slides.transition);
        let occupied = context.occupied();
        let seconds = context.viewing.animate(now, occupied, may_follow, transition.awaits_world);
        transition.advance(seconds, &mut context.viewing.look);
        if transition.is_under_way() {
            context.viewing.animated = Some(now);
        }
        context.needs_frame = false;
        self.atlas.animate(now, context);
        self.slides.make_room_for_caption(context);
    }

    /// Draws the world, then lets `overlay` draw over it, and submits both.
    pub fn draw(&mut self, target: &wgpu::TextureView, overlay: impl FnOnce(&mut Work)) {
        let context = &mut self.context;
        let spotlight = self.explorer.tracker.spotlight(context);
        context.viewing.viewer.marks = Marks {
            selection: self.editor.selection(context.view()),
            ghost: self.editor.ghost(context),
            spotlight: spotlight.filter(|_| context.view() != View::Life3d),
        };
        let mut work = context.playback.schedule.work(Activity::Draw);
        context.viewing.draw(&mut work, target);
        if self.slides.shown.as_ref().is_some_and(|it| !it.marks.is_empty())
            && context.viewing.is_ready()
        {
            context.viewing.viewer.measure_depths(&mut work, &context.viewing.look);
        }
        let presence = self.slides.transition.presence_of_world();
        context.viewing.viewer.fade_in(&mut work, target, presence);
        self.atlas.draw(&mut work, target, context);
        overlay(&mut work);
        context.playback.schedule.submit(Activity::Draw, work);
    }

    /// Call this after each frame, with the times at which it was begun and presented.
    pub fn note_frame(&mut self, span: [Instant; 2]) {
        self.context.playback.schedule.note_frame(span);
        self.context.playback.is_frames_turn = false;
    }

    pub fn set_viewport(&mut self, viewport: Viewport) {
        let (old, context) = (self.viewing().viewer.viewport, &mut self.context);
        let is_other = std::mem::replace(&mut context.viewing.viewport, viewport) != viewport;
        // The marks were laid out for the old viewport.
        context.needs_frame |= is_other;
        self.slides.make_room_for_caption(context);
        // A slide is framed anew when the stage changes, as from beside the panel to the whole screen.
        if let Some(cells) = self.slides.framed_cells().filter(|_| is_other) {
            let viewer = &mut context.viewing.viewer;
            viewer.cameras.sheet.keep_framed([&old, &viewer.viewport], cells);
        }
    }

    /// While the window is hidden, nothing steps or draws.
    pub fn set_hidden(&mut self, is_hidden: bool) {
        if std::mem::replace(&mut self.context.playback.is_hidden, is_hidden) != is_hidden {
            self.context.playback.start_afresh();
        }
    }

    /// Compiles the shaders of every look in the background, so that a change of view does not wait.
    pub fn compile_ahead(&mut self) {
        self.context.viewing.compiles_ahead = true;
    }
}
