//! Runs the census and its follow-up commands, finds active places, and reacts to settling.

mod exhibits;
mod hunt_file;
mod hunting;
mod identifying;
mod object_file;
mod origin;
mod settling;
mod sighting;
mod tracker;

use std::sync::{Arc, OnceLock};

use glam::{DVec2, IVec3};

pub use exhibits::Exhibit;
use hunting::Hunting;
use identifying::Identifying;
use origin::{OriginRequest, Origins};
pub use settling::WhenSettled;
use sighting::Sighting;
use tracker::Tracker;

use super::session::Purpose;
use super::{Context, Effect, PlaybackCommand, WorldCommand};
use crate::analysis::active_places;
use crate::analysis::census::{self, Census, WorldFacts};
use crate::pattern::{CellText, PatternFile, Region, format};
use crate::platform::Task;
use crate::rule::Rule;
use crate::timeline::Timeline;
use crate::words::{Message, ToMessage, message};
use crate::world::WorldError;

/// Which object a command is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    /// The object under the pointer, or else the highlighted one, or else the one on the card.
    Pointed,
    OnCard,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExploreCommand {
    SetWhenSettled(WhenSettled),
    TakeCensus,
    CancelCensus,
    /// Flies to the next example of the kind with this index in the census.
    Visit(usize),
    WatchForm(Target),
    Isolate(Target),
    /// Stops the search that `WatchForm` or `Isolate` started.
    CancelTracing,
    CopyObject,
    /// Copies the patch that `Isolate` last found.
    CopyPatch,
    /// Identifies the selection, the hovered or highlighted object, or else the whole world.
    Identify,
    CancelIdentify,
    /// Copies whatever the card describes.
    CopyIdentified,
    /// Flies to a cell.
    GoTo(IVec3),
    /// Names the object at the pixel where the pointer rests. `None` while the pointer is not at rest.
    Inspect(Option<DVec2>),
    NextActivePlace,
    FollowShip,
    ToggleHunt,
    /// Opens the first soup that made the gallery's exhibit with this index, and flies to the object.
    OpenFind(usize),
}

impl ExploreCommand {
    pub fn label(self) -> Message {
        match self {
            Self::SetWhenSettled(WhenSettled::PauseFlatOut) => message!("then-pause-flat-out"),
            Self::SetWhenSettled(WhenSettled::PlayOn) => message!("then-play-on"),
            Self::SetWhenSettled(WhenSettled::Pause) => message!("then-pause"),
            Self::SetWhenSettled(WhenSettled::Reseed) => message!("then-reseed"),
            Self::TakeCensus => message!("take-census"),
            Self::CancelCensus | Self::CancelTracing | Self::CancelIdentify => message!("stop"),
            Self::WatchForm(_) => message!("watch-form"),
            Self::Isolate(_) => message!("isolate"),
            Self::Identify => message!("identify"),
            Self::CopyPatch | Self::CopyIdentified => message!("copy"),
            Self::CopyObject => message!("copy-object"),
            Self::NextActivePlace => message!("next-active-place"),
            Self::FollowShip => message!("follow-ship"),
            Self::ToggleHunt => message!("hunt"),
            Self::Visit(_) | Self::GoTo(_) | Self::Inspect(_) | Self::OpenFind(_) => {
                Message::NOTHING
            }
        }
    }
}

type Search<T> = Option<Task<Result<T, WorldError>>>;

#[derive(Default)]
pub struct Explorer {
    pub when_settled: WhenSettled,
    /// The latest census of the world in view. It is dropped if history changes at or before its generation.
    pub census: Option<Arc<Census>>,
    /// The indices of the kind and of the example that were last flown to.
    pub visited: Option<(usize, usize)>,
    /// The hidden world's census.
    other_census: Option<Arc<Census>>,
    pub tracker: Tracker,
    pub identifying: Identifying,
    pub origins: Origins,
    pub hunting: Hunting,
    /// The apgcode of an object to visit when the next census arrives.
    sought: Option<String>,
    /// The check that a kind's next example is still in the world. It returns the kind and the answer.
    confirming: Search<(usize, bool)>,
    counting: Search<Census>,
    /// The generation that is being counted, once its cells have been read.
    counted: Arc<OnceLock<u64>>,

    searching: Search<Vec<Region>>,
    last_active: Option<Region>,
}

/// Returns whether the rule allows a census. If not, tells the user why.
fn require_objects(context: &mut Context) -> bool {
    census::suits(&context.status().rule).map_err(|error| context.tell(error.message())).is_ok()
}

impl Explorer {
    pub(super) fn execute(
        &mut self,
        command: ExploreCommand,
        selection: Option<Region>,
        context: &mut Context,
    ) {
        match command {
            ExploreCommand::SetWhenSettled(then) => self.when_settled = then,
            ExploreCommand::TakeCensus => {
                self.sought = None;
                self.take_census(context)
            }
            ExploreCommand::CancelCensus => self.counting = None,
            ExploreCommand::Visit(kind) => self.visit(context, kind),
            ExploreCommand::WatchForm(target) => self.trace(context, target, OriginRequest::Watch),
            ExploreCommand::Isolate(target) => self.trace(context, target, OriginRequest::Isolate),
            ExploreCommand::CancelTracing => self.origins.cancel(context),
            ExploreCommand::CopyObject => {
                if let Some(sighting) = self.require_object(context, Target::Pointed) {
                    let status = context.status();
                    copy(context, &object_file::of(&sighting, status.rule, status));
                }
            }
            ExploreCommand::CopyPatch => {
                self.origins.patch.iter().for_each(|file| copy(context, file))
            }
            ExploreCommand::Identify => {
                self.identifying.start(context, selection, self.tracker.object())
            }
            ExploreCommand::CancelIdentify => self.identifying.cancel(),
            ExploreCommand::CopyIdentified => {
                self.identifying.file(context.status()).iter().for_each(|file| copy(context, file))
            }
            ExploreCommand::GoTo(cell) => self.go_to(context, cell),
            ExploreCommand::Inspect(pixel) => self.tracker.rest_at(context, pixel),
            ExploreCommand::ToggleHunt => self.hunting.toggle(context),
            ExploreCommand::OpenFind(place) => self.open_find(context, place),
            ExploreCommand::NextActivePlace => self.search_active_places(context),
            ExploreCommand::FollowShip => {
                if !self.tracker.stop_following() && require_objects(context) {
                    self.tracker.find_ship(context);
                }
            }
        }
    }

    /// If `is_talk` is set, settling is ignored.
    pub(super) fn on_effect(&mut self, effect: &Effect, context: &mut Context, is_talk: bool) {
        match *effect {
            Effect::PastRevised(generation) => {
                self.counting.take_if(|_| self.counted.get() >= Some(&generation));

                self.census.take_if(|census| census.generation >= generation);
                self.visited.take_if(|_| self.census.is_none());
                self.confirming.take_if(|_| self.census.is_none());
            }
            Effect::Settled(settled) if !is_talk => self.when_settled.react(context, settled),
            Effect::PointedOut => {
                let object = self.tracker.highlighted().cloned();
                object.into_iter().for_each(|it| self.identifying.describe(context, it))
            }
            Effect::WorldsSwapped => {
                std::mem::swap(&mut self.census, &mut self.other_census);
                (self.visited, self.searching, self.confirming) = (None, None, None);
                // A census for a hunt's find is kept, since it is of the world that is coming into view.
                self.counting.take_if(|_| self.sought.is_none());
            }
            _ => {}
        }
        self.tracker.on_effect(effect, context);
        self.origins.on_effect(effect, context);
        self.identifying.on_effect(effect);
    }

    /// Collects the results of finished tasks.
    pub(super) fn collect(&mut self, context: &mut Context) {
        if let Some(census) = take_found(&mut self.counting, context) {
            let sought =
                self.sought.take().map(|code| census.kinds.iter().position(|it| it.code() == code));
            (self.census, self.visited, self.confirming) = (Some(census.into()), None, None);
            match sought {
                Some(Some(kind)) => self.fly_to_example(context, kind, 0),
                Some(None) => context.tell(message!("objects-gone")),
                None => {}
            }
        }
        match take_found(&mut self.confirming, context) {
            Some((kind, true)) => self.fly_to_example(context, kind, 1),
            Some((kind, false)) => {
                self.sought = self.example(kind, 0).map(|it| it.1.object.code().into());
                self.take_census(context);
            }
            None => {}
        }
        self.hunting.collect(context);
        self.identifying.collect(context);
        // These results wait, since queued changes may alter the history that was searched.
        if !context.world().is_working() {
            self.origins.collect(context, &mut self.tracker);
            if let Some(places) = take_found(&mut self.searching, context) {
                self.go_to_next(context, &places);
            }
        }
        self.tracker.collect(context);
    }

    pub(super) fn restore_census(&mut self, census: Option<Arc<Census>>) {
        if census.is_some() {
            (self.census, self.visited, self.confirming) = (census, None, None);
        }
    }

    /// The progress of the census from 0 to 1, if one is being taken.
    pub fn census_progress(&self) -> Option<f32> {
        self.counting.as_ref().map(|task| task.progress.share())
    }

    /// Whether a search is running whose result will move the camera.
    pub(super) fn is_searching(&self) -> bool {
        self.origins.progress().is_some() || self.searching.is_some() || self.confirming.is_some()
    }

    pub fn is_following(&self) -> bool {
        self.tracker.velocity().is_some()
    }

    fn take_census(&mut self, context: &mut Context) {
        if require_objects(context) {
            self.start_counting(context);
        }
    }

    /// The world is borrowed only to read its cells, so a census needs no second one.
    fn start_counting(&mut self, context: &mut Context) {
        context.effects.push_back(Effect::Looking);
        self.counted = Arc::default();
        let (reservation, counted) =
            (context.world_mut().reserve(Purpose::Explore), self.counted.clone());
        self.counting = Some(Task::spawn(async move |progress| {
            let mut loan = reservation.wait().await?;
            let world = loan.history.timeline()?.world();
            // The rule may have been changed while this waited.
            census::suits(&world.rule()).map_err(|_| WorldError::Closed)?;
            _ = counted.set(world.generation());
            let (cells, facts) = (world.cells().read(&world.gpu).await?, WorldFacts::of(world));
            drop(loan);
            Ok(Census::of_cells(&cells, facts, &progress).await)
        }));
    }

    fn open_find(&mut self, context: &mut Context, place: usize) {
        let Some(gallery) = &self.hunting.gallery else { return };
        let Some(exhibit) = gallery.exhibits.get(place) else { return };
        let Exhibit { code, count, seed, generation, .. } = exhibit.clone();
        WorldCommand::Open(gallery.findings.soups.setup(seed)).execute(context);
        if count.is_none() {
            return;
        }
        // A hunt file that the command line has saved does not say when each soup settled.
        let by_then = gallery.findings.longest.first().map_or(0, |it| 2 * it.generation);
        PlaybackCommand::Seek(if generation > 0 { generation } else { by_then }).execute(context);
        self.sought = Some(code);
        self.start_counting(context);
    }

    fn example(&self, kind: usize, steps: usize) -> Option<(usize, Sighting)> {
        let census = self.census.as_ref()?;
        let objects = &census.kinds.get(kind)?.objects;
        let visited = self.visited.filter(|visited| visited.0 == kind);
        let index = visited.map_or(0, |(_, index)| (index + steps) % objects.len());
        Some((index, Sighting::of(objects[index].clone(), census.generation)))
    }

    /// If the world has moved on and the next example has gone, a new census finds another.
    fn visit(&mut self, context: &mut Context, kind: usize) {
        let Some((_, sighting)) = self.example(kind, 1) else { return };
        if sighting.generation == context.world().destination() {
            return self.fly_to_example(context, kind, 1);
        }
        let confirm = async move |it: &Timeline| Ok((kind, sighting.is_in(it.world()).await?));
        self.confirming = Some(context.world_mut().read(Purpose::Explore, confirm));
    }

    /// Flies to the example that comes `steps` after the one that was visited last.
    fn fly_to_example(&mut self, context: &mut Context, kind: usize, steps: usize) {
        if let Some((index, sighting)) = self.example(kind, steps) {
            self.origins.cancel(context);
            self.visited = Some((kind, index));
            self.tracker.fly_to(context, sighting);
        }
    }

    /// Returns the target's object. Tells the user if there is none.
    fn require_object(&self, context: &mut Context, target: Target) -> Option<Sighting> {
        let pointed = self.tracker.object().filter(|_| target == Target::Pointed);
        pointed.or(self.identifying.object.as_ref()).cloned().or_else(|| {
            context.tell(message!("point-first"));
            None
        })
    }

    fn trace(&mut self, context: &mut Context, target: Target, request: OriginRequest) {
        if let Some(sighting) = self.require_object(context, target) {
            self.origins.search(context, sighting, request);
        }
    }

    fn go_to(&mut self, context: &mut Context, cell: IVec3) {
        let (status, place) = (context.status(), Region::cell(cell));
        let whole = status.edges.extent(Region::centred(status.size));
        if cell.clamp(whole.min, whole.end() - 1) != cell {
            let [first, last] =
                [whole.min, whole.end() - 1].map(|it| CellText(it, status.rule.dimensions()));
            return context.tell(message!("place-outside", first, last));
        }
        self.tracker.point_out(context, Sighting::of_place(place, status.generation));
    }

    fn search_active_places(&mut self, context: &mut Context) {
        if context.require_2d(message!("feature-active-place")) {
            let present = context
                .world_mut()
                .read(Purpose::Explore, async |it| Ok((it.past(), it.now().generation)));
            self.searching = Some(Task::spawn(async move |_| {
                let (past, generation) = present.wait().await?;
                active_places(past, generation).await
            }));
        }
    }

    fn go_to_next(&mut self, context: &mut Context, places: &[Region]) {
        let last = self.last_active;
        // Active regions drift, so one that overlaps the last one visited is not counted as next.
        let is_next = |place: &&Region| {
            let order = |it: &Region| (it.min.y, it.min.x);
            last.is_some_and(|last| {
                order(place) > order(&last) && place.intersection(last).is_none()
            })
        };
        self.last_active = places.iter().find(is_next).or(places.first()).copied();
        match self.last_active {
            Some(place) => self.tracker.fly_over(context, place),
            None => context.tell(message!("nothing-active")),
        }
    }
}

fn copy(context: &mut Context, file: &PatternFile) {
    let snippet = format::snippet(file.pattern.clone(), file.rule.unwrap_or(Rule::LIFE));
    context.copy(format!("{}{snippet}", file.comments), file.pattern.clone());
}

/// Returns the result of a finished search. An error is reported to the user, unless the world has been closed.
fn take_found<T: Send + 'static>(search: &mut Search<T>, context: &mut Context) -> Option<T> {
    let outcome = Task::take_ended(search)?;
    context.needs_frame = true;
    match outcome {
        Ok(found) => return Some(found),
        Err(WorldError::Closed) => {}
        Err(error) => context.tell(error),
    }
    None
}
