//! The worlds that are open, a 2D one and a 3D one, and which is shown.

mod commands;
mod loan;
mod statistics;
mod status;
mod world;

use std::sync::Arc;

pub use commands::WorldCommand;
pub use loan::Purpose;
pub use statistics::Statistics;
pub use status::Status;
pub use world::OpenWorld;

use super::undo::Framed;
use super::{Context, Effect};
use crate::gpu::Gpu;
use crate::pattern::Edges;
use crate::platform::Task;
use crate::player::Notice;
use crate::rule::{Dimensions, Family};
use crate::scene::{Setup, Tracking, View};
use crate::timeline::Timeline;
use crate::words::message;
use crate::world::{Kernel, WorldError};

/// In generations a second, by a cautious estimate of the adapter.
const LEAST_TRACKED_PACE: f64 = 25.0;

pub struct Session {
    /// The 2D one first. Each is there once it has been asked for.
    worlds: [Option<OpenWorld>; 2],
    pub shown: Dimensions,
    /// The kind of world for which a stand-in has last been compiled, and the task that does so.
    stand_in: Option<((Family, Edges, u32), Task<()>)>,
}

fn index(dimensions: Dimensions) -> usize {
    usize::from(dimensions == Dimensions::Three)
}

impl Session {
    pub fn awaiting(setup: &Setup) -> Self {
        let mut session =
            Self { worlds: [None, None], shown: setup.rule.dimensions(), stand_in: None };
        session.world_for(setup);
        session
    }

    pub fn shown(&self) -> &OpenWorld {
        self.world(self.shown).expect("a view is chosen only with its world")
    }

    pub fn shown_mut(&mut self) -> &mut OpenWorld {
        self.world_mut(self.shown).expect("a view is chosen only with its world")
    }

    /// The one that is out of view. It stands still.
    pub fn other(&self) -> Option<&OpenWorld> {
        self.worlds[1 - index(self.shown)].as_ref()
    }

    pub fn other_mut(&mut self) -> Option<&mut OpenWorld> {
        self.worlds[1 - index(self.shown)].as_mut()
    }

    pub fn world(&self, dimensions: Dimensions) -> Option<&OpenWorld> {
        self.worlds[index(dimensions)].as_ref()
    }

    fn world_mut(&mut self, dimensions: Dimensions) -> Option<&mut OpenWorld> {
        self.worlds[index(dimensions)].as_mut()
    }

    /// The one whose place a world with that setup takes.
    pub fn world_for(&mut self, setup: &Setup) -> &mut OpenWorld {
        self.worlds[index(setup.rule.dimensions())]
            .get_or_insert_with(|| OpenWorld::awaiting(setup))
    }

    pub fn open(&mut self, setup: Setup, gpu: &Gpu) -> &mut OpenWorld {
        let (world, gpu) = (self.world_for(&setup), gpu.clone());
        world.change(Purpose::Change, async move |history| {
            history.push(Timeline::new(&gpu, setup).await?, Framed::Afresh).await.map(|()| None)
        });
        world
    }

    /// Drops the world out of view if it was only awaiting a scene, which will now never come.
    fn close_other_if_empty(&mut self) {
        self.worlds[1 - index(self.shown)]
            .take_if(|it| it.timeline().is_none() && !it.is_working());
    }

    pub fn is_saving(&self) -> bool {
        self.worlds.iter().flatten().any(OpenWorld::is_saving)
    }

    pub fn is_working(&self) -> bool {
        self.shown().is_working() || self.is_saving()
    }
}

/// Takes in what has come back from tasks and from the GPU. It fails if there is then no world at all.
/// `is_slide` is whether the world was shown as one.
pub fn collect(context: &mut Context, is_slide: bool) -> Result<(), WorldError> {
    context.session.other_mut().map(OpenWorld::take_back);
    if context.world_mut().take_back() {
        context.needs_frame = true;
        context.playback.start_afresh();
        let is_new = context.world_mut().take_newness();
        if is_new {
            context.frame_world(None, is_slide);
            context.playback.stop = context.world_mut().peak.take();
        }
        context.effects.push_back(Effect::WorldReturned { is_new });
    }
    for outcome in context.world_mut().changes.take_ended() {
        context.needs_frame = true;
        match outcome {
            Ok(Some(notice)) => context.tell(notice),
            Ok(None) | Err(WorldError::Closed) => {}
            Err(error) if context.world().has_been_made() => context.tell_of_failure(error),
            Err(error) if context.session.other().is_some() => {
                let failed = context.session.shown;
                context.set_view(if failed == Dimensions::Two { View::Life3d } else { View::Flat });
                context.session.worlds[index(failed)] = None;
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

/// Compiles the kernel that would stand in for another rule, so that a change takes effect in the next frame.
pub fn compile_stand_in(Context { session, viewing, gpu, .. }: &mut Context) {
    let Status { rule, edges, size, .. } = session.shown().status;
    let kind = (Family::of(&rule), edges, size.x);
    if viewing.compiles_ahead && session.stand_in.as_ref().is_none_or(|it| it.0 != kind) {
        let gpu = gpu.clone();
        let compile = async move |_| {
            let kernel = Arc::new(Kernel::new(rule, edges, size.x, gpu.shape()));
            // A failure is the device's, and is noticed elsewhere.
            _ = kernel.start_with_stand_in(&gpu, false).await;
        };
        session.stand_in = Some((kind, Task::spawn(compile)));
    }
}

pub fn note_revision(context: &mut Context) {
    let revised = context.world_mut().take_revision();

    context.effects.extend(revised.map(Effect::PastRevised));
}

/// Has the 2D world note when each place changes, for as long as a colouring shows that.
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
    // Nobody has asked for what changed lately, so that must not hold back a very large world.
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
        // A world that plays catches up by playing on. A rewind may not help, as when the world was too
        // large to track a moment ago, so it is tried only once.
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
