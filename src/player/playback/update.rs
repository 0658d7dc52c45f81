//! The two halves of an update: stepping the world for a few milliseconds, and *observing* it, which means measuring it
//! and reading it into the views' caches. Either may take several updates.

use std::sync::Arc;

use web_time::Instant;

use super::schedule::Activity;
use super::{Observation, Playback};
use crate::gpu::{GpuError, Work};
use crate::player::Context;
use crate::scene::{Speed, View};
use crate::world::WorldError;

/// Serves the worlds' queues, and steps as far as is due. If `is_held`, playback does not advance.
pub fn step(context: &mut Context, now: Instant, is_held: bool) {
    serve_other_world(context);
    adapt_schedule(context);
    let (mut work, was_working) =
        (context.playback.schedule.work(Activity::Step), context.session.is_working());
    if let Err(refusal) = context.world_mut().serve_queue(&mut work) {
        context.tell(refusal);
    }
    let may_play = context.playback.observation != Observation::Due
        && !context.world().is_catching_up()
        && !is_held;
    let clock = context.playback.clock.as_mut().filter(|_| may_play);
    let due = clock.map_or(0, |clock| clock.due(now, context.viewing.look.speed));
    let due = due_before_stop(context, due.saturating_mul(context.viewing.look.step_by));
    let schedule = &context.playback.schedule;
    // Recording a slice can take milliseconds, and make a frame that is due miss the display's refresh.
    let frame_goes_first = context.playback.must_observe(now) && schedule.has_least_backlog(now);
    let has_room = schedule.has_room(now) && !frame_goes_first;
    let made = advance(context, &mut work, if has_room { due } else { 0 });
    if let Some(made) = made.filter(|_| may_play) {
        count_played(context, now, made);
    }
    let playback = &mut context.playback;
    playback.schedule.submit(Activity::Step, work);
    let steps_on = due > 0 && !was_working && playback.schedule.should_keep_stepping(now);
    playback.observation = if steps_on { Observation::Deferred } else { Observation::Due };
}

/// Steps the world in view, and returns the number of generations. On an error, pauses and reports it.
fn advance(context: &mut Context, work: &mut Work, due: u64) -> Option<u64> {
    let flat_out_step =
        (context.viewing.look.speed == Speed::Max).then_some(context.viewing.look.step_by);
    match context.world_mut().advance(work, due, flat_out_step) {
        Ok(made) => Some(made),
        Err(error) => {
            context.playback.pause();
            context.report_failure(error);
            None
        }
    }
}

/// Tells the clock how many generations were played. If they end in the middle of a step, the rest is queued.
fn count_played(context: &mut Context, now: Instant, made: u64) {
    let Playback { clock: Some(clock), stop, .. } = &mut context.playback else {
        return;
    };
    let step_size = context.viewing.look.step_by;
    clock.pay(now, made.div_ceil(step_size));
    let world = context.session.shown_mut();
    let before_stop = stop.map_or(u64::MAX, |stop| stop.saturating_sub(world.destination()));
    let rest = ((step_size - made % step_size) % step_size).min(before_stop);
    if rest > 0 {
        world.extend_goal(rest);
    }
}

/// Advances the hidden world, but only while tasks are waiting to read it.
fn serve_other_world(context: &mut Context) {
    let Some(other) = context.session.other_mut().filter(|it| it.has_readers()) else { return };
    let mut work = context.playback.schedule.work(Activity::Step);
    let outcome = other.serve_queue(&mut work).and_then(|()| other.advance(&mut work, 0, None));
    context.playback.schedule.submit(Activity::Step, work);
    if let Err(error) = outcome {
        context.tell(error);
    }
}

/// Resets the schedule's quotas when the view or the kernel changes. Each new world, size or rule has its own kernel.
fn adapt_schedule(Context { playback, session, viewing, .. }: &mut Context) {
    let is_flat_out = playback.is_playing() && viewing.look.speed == Speed::Max;
    playback.schedule.set_flat_out(is_flat_out && !session.shown().is_jumping());
    let Some(kernel) = session.shown().timeline().map(|it| it.world().kernel()) else { return };
    let (known, view) = &playback.paced;
    if known.as_ptr() != Arc::as_ptr(kernel) || *view != viewing.look.view {
        playback.paced = (Arc::downgrade(kernel), viewing.look.view);
        playback.schedule.reset_quotas();
    }
}

/// Limits `due` to the generations before `Playback::stop`. On reaching the stop, pauses and clears it.
fn due_before_stop(context: &mut Context, due: u64) -> u64 {
    let now = context.timeline().map(|timeline| timeline.now().generation);
    let Some((stop, now)) = context.playback.stop.zip(now) else { return due };
    if now >= stop {
        context.playback.stop = None;
        context.playback.pause();
        context.needs_frame = true;
    }
    due.min(stop.saturating_sub(now))
}

/// Continues observing. If the adapter cannot draw the view, switches to the flat one.
pub fn observe(context: &mut Context, work: &mut Work) -> Result<(), GpuError> {
    match read_and_count(context, work) {
        Ok(true) => context.playback.observation = Observation::Done,
        Ok(false) => {}
        Err(error @ (GpuError::OutOfMemory | GpuError::NoVolumes)) => {
            context.set_view(View::Flat);
            context.tell(WorldError::from(error));
        }
        Err(failure) => return Err(failure),
    }
    Ok(())
}

/// If a playing world has run ahead without tracking changes, steps the few generations that the colouring needs to
/// show recent activity. Returns whether that is done.
fn catch_up_changes(context: &mut Context, work: &mut Work) -> bool {
    let Some(timeline) = context.timeline() else { return true };
    let now = timeline.now().generation;
    let left = context.playback.stop.map_or(u64::MAX, |stop| stop.saturating_sub(now));
    let lag = timeline.changes().map_or(0, |it| it.lag(now)).min(left);
    if lag == 0 || !context.playback.is_playing() || context.world().is_catching_up() {
        return true;
    }
    let Some(made) = advance(context, work, lag) else { return false };
    count_played(context, context.gpu.now(), made);
    made == lag
}

/// Returns whether it finished. The view is read before the count, so that an edit shows at once in any world.
fn read_and_count(context: &mut Context, work: &mut Work) -> Result<bool, GpuError> {
    if !catch_up_changes(context, work) {
        return Ok(false);
    }
    let world = context.session.shown_mut();
    if world.is_catching_up() {
        world.measure(work);
        return Ok(false);
    }
    let Some(timeline) = world.timeline_mut() else { return Ok(false) };
    match timeline.prepare(work) {
        Ok(true) => {}
        Ok(false) => return Ok(false),
        Err(error) => {
            context.report_failure(error);
            return Ok(false);
        }
    }
    if !context.viewing.viewer.refresh(work, timeline, &context.viewing.look)? {
        return Ok(false);
    }
    world.shown_generation = timeline.now().generation;
    Ok(world.measure(work))
}

/// The time at which an update next has work to do. Work that waits for a task is left out: the task will notify.
pub fn next_update(context: &Context, now: Instant, is_held: bool) -> Option<Instant> {
    let (playback, world) = (&context.playback, context.world());
    let is_here = world.timeline().is_some();
    let has_work = world.has_work()
        || context.session.other().is_some_and(|it| it.has_readers() && it.has_work())
        || is_here && (!playback.is_observed() || world.statistics.detector.is_waiting());
    let clock = playback.clock.as_ref().filter(|_| is_here && !is_held);
    has_work.then_some(now).or(clock.map(|clock| clock.next_due(now, context.viewing.look.speed)))
}
