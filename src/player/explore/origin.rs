//! Finds where an object came from, and replays its formation or shows the patch of cells that makes it.

use std::sync::Arc;

use super::{ExploreCommand, Search, Sighting, Target, Tracker, object_file, take_found};
use crate::analysis::census::Object;
use crate::analysis::{Predecessor, first_appearance, isolate};
use crate::pattern::PatternFile;
use crate::platform::Task;
use crate::player::playback::SLOW_PACE;
use crate::player::session::Purpose;
use crate::player::{Context, Effect, Notice, PlaybackCommand, WorldCommand};
use crate::scene::Speed;
use crate::words::{Count, Message, message};
use crate::world::WorldError;

/// The generations that are played before the object appears. `RUN_OUT` more are played after.
const RUN_UP: u64 = 30;
const RUN_OUT: u64 = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum OriginRequest {
    Watch,
    Isolate,
}

enum OriginPlayback {
    /// The world is seeking to generation `first`, and the camera is flying to the object.
    Arriving {
        first: u64,
        last: u64,
    },
    Playing {
        last: u64,
        speed_before: Speed,
    },
}

#[derive(Default)]
pub struct Origins {
    /// The search for the object's first appearance, and perhaps for the patch that made it.
    search: Search<(OriginRequest, Sighting, Option<Predecessor>)>,
    /// The generation that the search goes back from.
    seen: u64,
    showing: Option<OriginPlayback>,
    /// The patch that was last isolated.
    pub(super) patch: Option<Arc<PatternFile>>,
}

impl Origins {
    pub fn progress(&self) -> Option<f32> {
        self.search.as_ref().map(|task| task.progress.share())
    }

    pub(super) fn search(
        &mut self,
        context: &mut Context,
        Sighting { object, generation: seen, .. }: Sighting,
        request: OriginRequest,
    ) {
        self.cancel(context);
        context.playback.pause();
        let past = context.world_mut().read(Purpose::Explore, async |timeline| Ok(timeline.past()));
        self.seen = seen;
        self.search = Some(Task::spawn(async move |progress| {
            let past = past.wait().await?;
            // The world may have been replaced while this waited, by one that starts later.
            let past = (past.first_generation <= seen).then_some(past).ok_or(WorldError::Closed)?;
            let half = if request == OriginRequest::Watch { 1.0 } else { 0.5 };
            let (formed, bounds) =
                first_appearance(past.clone(), (&object, seen), &progress.part(0.0, half)).await?;
            let object = Object { bounds, ..object };
            let patch = match request {
                OriginRequest::Watch => None,
                OriginRequest::Isolate => {
                    isolate(past, (&object, formed), &progress.part(half, 1.0)).await?
                }
            };
            Ok((request, Sighting { object, generation: formed, is_new: true }, patch))
        }));
    }

    /// Cancels the search or the replay, and restores the speed.
    pub(super) fn cancel(&mut self, context: &mut Context) {
        self.search = None;
        if let Some(OriginPlayback::Playing { last, speed_before }) = self.showing.take() {
            context.playback.stop.take_if(|stop| *stop == last);
            if context.viewing.look.speed == SLOW_PACE {
                context.viewing.look.speed = speed_before;
            }
        }
    }

    pub(super) fn on_effect(&mut self, effect: &Effect, context: &mut Context) {
        match *effect {
            Effect::PastRevised(generation) if generation <= self.seen => self.cancel(context),
            Effect::WorldsSwapped => self.cancel(context),
            _ => {}
        }
    }

    /// Collects the search's result and drives the replay. Call it only when the world has nothing queued.
    pub(super) fn collect(&mut self, context: &mut Context, tracker: &mut Tracker) {
        if let Some((request, formed, patch)) = take_found(&mut self.search, context) {
            let name =
                formed.object.common_name(&context.status().rule).unwrap_or(message!("an-object"));
            match (request, patch) {
                _ if formed.generation == context.status().first_generation => {
                    context.tell(message!("object-from-start", name));
                    PlaybackCommand::Seek(formed.generation).execute(context);
                    tracker.point_out(context, formed);
                }
                (OriginRequest::Watch, _) => self.watch(context, tracker, formed, name),
                (OriginRequest::Isolate, Some(patch)) => {
                    self.show_patch(context, tracker, (&formed.object, name), patch)
                }
                (OriginRequest::Isolate, None) => context.tell(message!("no-patch", name)),
            }
            return;
        }
        match self.showing {
            Some(OriginPlayback::Arriving { first, .. })
                if context.world().destination() != first || context.playback.is_playing() =>
            {
                self.showing = None
            }
            Some(OriginPlayback::Arriving { last, .. })
                if !context.viewing.viewer.cameras.is_moving(context.view()) =>
            {
                let speed_before = context.viewing.look.speed;
                self.showing = Some(OriginPlayback::Playing { last, speed_before });
                context.playback.stop = Some(last);
                PlaybackCommand::PlaySlowly.execute(context);
            }
            Some(OriginPlayback::Playing { last, .. }) if context.playback.stop != Some(last) => {
                self.cancel(context)
            }
            _ => {}
        }
    }

    fn watch(
        &mut self,
        context: &mut Context,
        tracker: &mut Tracker,
        formed: Sighting,
        name: Message,
    ) {
        let first = formed.generation.saturating_sub(RUN_UP).max(context.status().first_generation);
        let mut notice =
            Notice::from(message!("object-formed", name, generation = Count(formed.generation)));
        if context.viewing.reduced_motion {
            notice = notice.offering(message!("play-slowly"), PlaybackCommand::PlaySlowly);
        } else {
            self.showing =
                Some(OriginPlayback::Arriving { first, last: formed.generation + RUN_OUT });
        }
        context.tell(notice.offering(message!("isolate"), ExploreCommand::Isolate(Target::OnCard)));
        PlaybackCommand::Seek(first).execute(context);
        tracker.point_out(context, formed);
    }

    fn show_patch(
        &mut self,
        context: &mut Context,
        tracker: &mut Tracker,
        (object, name): (&Object, Message),
        Predecessor { cells, generation, lead }: Predecessor,
    ) {
        let (bounds, status) = (cells.bounds().unwrap_or(object.bounds), context.status());
        let called = object.name(&status.rule).unwrap_or(object.code());
        let comments = format!(
            "#N {called} predecessor\n#C By itself, this makes {} in {lead} generations.\n{}",
            object.code(),
            object_file::provenance(bounds, generation, status)
        );
        let file = Arc::new(object_file::commented(cells.centred(), status.rule, comments));
        let cells = message!("cells", count = Count(cells.population()));
        let text = message!("patch-found", cells, generation = Count(generation), name, lead);
        let notice = Notice::from(text).offering(message!("copy"), ExploreCommand::CopyPatch);
        context.tell(notice.offering(message!("open-alone"), WorldCommand::Load(file.clone())));
        self.patch = Some(file);
        PlaybackCommand::Seek(generation).execute(context);
        tracker.point_out(context, Sighting::of_place(bounds, generation));
    }
}
