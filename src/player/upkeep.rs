//! Per-turn upkeep of the open worlds: collects the results of their tasks, and starts background work.

use std::sync::Arc;

use super::session::{OpenWorld, Purpose};
use super::{Context, Effect, Notice, Status};
use crate::platform::Task;
use crate::rule::{Dimensions, Family};
use crate::scene::{Tracking, View};
use crate::words::message;
use crate::world::{Kernel, StandInDuration, WorldError};

/// The slowest world whose recent changes are tracked, in generations per second by a cautious estimate.
const LEAST_TRACKED_PACE: f64 = 25.0;

/// Collects results from tasks and from the GPU. Fails only if no world is left. `is_slide` is whether the world was
/// opened from a slide.
pub fn collect(context: &mut Context, is_slide: bool) -> Result<(), WorldError> {
    context.session.other_mut().map(OpenWorld::take_back);
    if context.world_mut().take_back() {
        context.needs_frame = true;
        context.playback.start_afresh();
        let is_new = context.world_mut().take_is_new();
        if is_new {
            context.frame_world(None, is_slide);
            context.playback.stop = context.world_mut().preset_stop.take();
        }
        context.effects.push_back(Effect::WorldReturned { is_new });
    }
    for outcome in context.world_mut().changes.take_ended() {
        context.needs_frame = true;
        match outcome {
            Ok(Some(notice)) => context.tell(notice),
            Ok(None) | Err(WorldError::Closed) => {}
            Err(error) if context.world().has_been_made() => context.report_failure(error),
            Err(error) if context.session.other().is_some() => {
                let failed = context.session.shown;
                context.set_view(if failed == Dimensions::Two { View::Life3d } else { View::Flat });
                context.session.close(failed);
                context.tell(error);
                break;
            }
            Err(error) => return Err(error),
        }
    }
    note_revision(context);
    context.needs_frame |= context.world_mut().collect_samples();
    if let Some(caveat) = context.world_mut().take_caveat() {
        context.tell(caveat);
    }
    match context.world_mut().check_settling() {
        Ok(None) => {}
        Ok(Some(settled)) => {
            context.effects.push_back(Effect::Settled(settled));
            context.needs_frame = true;
        }
        Err(error) => context.tell(Notice::of_error(message!("cannot-tell-settled", error))),
    }
    Ok(())
}

/// Precompiles the stand-in kernel, which takes its rule as data, so that a change of rule shows in the next frame.
pub fn compile_stand_in(Context { session, viewing, gpu, .. }: &mut Context) {
    let Status { rule, edges, size, .. } = session.shown().status;
    let kind = (Family::of(&rule), edges, size.x);
    if viewing.compiles_ahead && session.stand_in.as_ref().is_none_or(|it| it.0 != kind) {
        let gpu = gpu.clone();
        let compile = async move |_| {
            let kernel = Arc::new(Kernel::new(rule, edges, size.x, gpu.kernel_config()));
            // A failure is the device's, and is noticed elsewhere.
            _ = kernel.start_with_stand_in(&gpu, StandInDuration::ForEver).await;
        };
        session.stand_in = Some((kind, Task::spawn(compile)));
    }
}

pub fn note_revision(context: &mut Context) {
    let revised = context.world_mut().take_revision();

    context.effects.extend(revised.map(Effect::PastRevised));
}

/// Makes the 2D world record when each cell changes, for as long as a colouring needs that.
pub fn track_changes(context: &mut Context) {
    let Context { session, viewing, playback, out_of_view, .. } = context;
    let is_shown = session.shown == Dimensions::Two;
    let wanted =
        if is_shown { viewing.look.tracking() } else { out_of_view.colouring.tracking(View::Flat) };
    let may_rewind = is_shown && !session.is_working();
    let Some(world) = session.world_mut(Dimensions::Two) else { return };
    world.rewound_at.take_if(|_| wanted != Some(Tracking::Lately));
    let Some(timeline) = world.timeline_mut() else { return };
    let generations_a_second = timeline.world().generations_a_second();
    // `Tracking::Lately` is on by default rather than by request, so it must not slow down a very large world.
    let is_affordable = generations_a_second >= LEAST_TRACKED_PACE && timeline.has_room_to_track();
    let wanted = wanted.filter(|&it| it == Tracking::Always || is_affordable);
    if timeline.changes().is_some_and(|it| Some(it.tracking) != wanted) {
        timeline.stop_tracking_changes();
    }
    if wanted == Some(Tracking::Lately) && timeline.changes().is_none() {
        timeline.track_lately();
    }
    let present = (timeline.chapter(), timeline.now().generation);
    let lags = timeline.changes().is_some_and(|it| it.lag(present.1) > 0);
    let has_changes = timeline.changes().is_some();

    let (tracking, recent) = match wanted.filter(|_| may_rewind) {
        // About a second's worth of generations is replayed to find recent changes exactly.
        // Older ones are estimated from the checkpoints.
        Some(Tracking::Always) if !has_changes => {
            (Tracking::Always, generations_a_second.clamp(12.0, 5000.0) as u64)
        }
        // A playing world catches up by itself. A rewind may not help, as when the world was too large to track a
        // moment ago, so it is tried only once.
        Some(Tracking::Lately)
            if lags && !playback.is_playing() && world.rewound_at != Some(present) =>
        {
            world.rewound_at = Some(present);
            (Tracking::Lately, 1)
        }
        _ => return,
    };
    world.change(Purpose::Change, async move |history| {
        history.goal = history.destination();
        history.timeline()?.track_changes(tracking, recent).await.map(|()| None)
    });
}

/// Tells the world how many recent generations the view reads. A paused world that has jumped over those goes back for them.
pub fn keep_lead(Context { session, viewing, playback, .. }: &mut Context) {
    let may_rewind = !session.is_working() && !playback.is_playing();
    let world = session.shown_mut();
    let Some(timeline) = world.timeline_mut() else { return };
    let lead = viewing.viewer.lead(&viewing.look);
    timeline.lead = lead;
    if may_rewind && timeline.lacks_lead() {
        world.change(Purpose::Change, async move |history| {
            history.goal = history.destination();
            let start = history.goal.saturating_sub(lead);
            let timeline = history.timeline()?;
            timeline.seek(start.max(timeline.first_generation())).await.map(|()| None)
        });
    }
}

/// Makes the 2D world compare itself with one period before, for as long as the colouring needs that.
pub fn track_signals(Context { session, viewing, .. }: &mut Context) {
    let is_wanted = session.shown == Dimensions::Two && viewing.look.shows_signals();
    let (may_start, period) = (!session.is_working(), viewing.look.signal_period());
    let Some(world) = session.world_mut(Dimensions::Two) else { return };
    let Some(timeline) = world.timeline_mut() else { return };
    let is_right = timeline
        .signals()
        .is_some_and(|it| period.map_or(it.is_found, |period| period == it.period));
    let attempt = Some((timeline.now().era, period));
    if !is_wanted {
        timeline.stop_tracking_signals();
    }
    // A failure is not repeated until the world or the period changes.
    if !is_wanted || is_right {
        world.signals_attempt = None;
    } else if may_start && std::mem::replace(&mut world.signals_attempt, attempt) != attempt {
        world.change(Purpose::ChangeThePresent, async move |history| {
            history.timeline()?.track_signals(period).await.map(|()| None)
        });
    }
}
