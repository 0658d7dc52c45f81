//! Runs the census and its follow-up commands, finds active places, and reacts to settling.

mod hunting;
mod settling;
mod tracker;

use std::sync::{Arc, OnceLock};

use glam::DVec2;

pub use hunting::Exhibit;
use hunting::Hunting;
pub use settling::WhenSettled;
use tracker::{Sighting, Tracker};

use super::session::Purpose;
use super::{Context, Effect, Notice, PlaybackCommand, WorldCommand};
use crate::analysis::census::{self, Census, Object, WorldFacts};
use crate::analysis::{active_places, first_appearance};
use crate::pattern::{PatternFile, Region, format};
use crate::platform::Task;
use crate::rule::Rule;
use crate::words::{Count, Message, message};
use crate::world::WorldError;

/// Generations from which an object is watched as it forms.
const RUN_UP: u64 = 30;
/// Of the name that is suggested for an object's file.
const LONGEST_NAME: usize = 60;

/// A number is that of a kind of object in the census.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExploreCommand {
    SetWhenSettled(WhenSettled),
    TakeCensus,
    CancelCensus,
    /// Flies to the next example.
    Visit(usize),
    WatchForm(usize),
    CancelWatchForm,
    /// With no kind, the object under the pointer.
    CopyObject(Option<usize>),
    /// The pixel where the pointer has come to rest, if it has.
    Inspect(Option<DVec2>),
    NextActivePlace,
    FollowShip,
    ToggleHunt,
    /// Opens the first soup that made the exhibit at that place in the gallery, and flies to it.
    OpenFind(usize),
}

impl ExploreCommand {
    pub fn label(self) -> Message {
        match self {
            Self::SetWhenSettled(WhenSettled::PlayOn) => message!("then-play-on"),
            Self::SetWhenSettled(WhenSettled::Pause) => message!("then-pause"),
            Self::SetWhenSettled(WhenSettled::Reseed) => message!("then-reseed"),
            Self::TakeCensus => message!("take-census"),
            Self::CancelCensus | Self::CancelWatchForm => message!("stop"),
            Self::WatchForm(_) => message!("watch-form"),
            Self::CopyObject(Some(_)) => message!("copy"),
            Self::CopyObject(None) => message!("copy-object"),
            Self::NextActivePlace => message!("next-active-place"),
            Self::FollowShip => message!("follow-ship"),
            Self::ToggleHunt => message!("hunt"),
            Self::Visit(_) | Self::Inspect(_) | Self::OpenFind(_) => Message::NOTHING,
        }
    }
}

type Search<T> = Option<Task<Result<T, WorldError>>>;

#[derive(Default)]
pub struct Explorer {
    pub when_settled: WhenSettled,
    /// The 2D world's latest census. It is dropped if history changes at or before its generation.
    pub census: Option<Arc<Census>>,
    /// The kind of object that was last flown to, and which of them.
    pub visited: Option<(usize, usize)>,
    pub tracker: Tracker,
    pub hunting: Hunting,
    /// The code of a find, to be visited when the census of its soup arrives.
    sought: Option<String>,
    counting: Search<Census>,
    /// The generation that is being counted, once its cells have been read.
    counted: Arc<OnceLock<u64>>,
    /// The search for where and when the visited object first appeared. `traced` is the generation
    /// that it searches back from.
    tracing: Search<Sighting>,
    traced: u64,
    searching: Search<Vec<Region>>,
    last_active: Option<Region>,
}

/// The lines that name an object in a pattern file.
fn comments(object: &Object, rule: &Rule) -> String {
    let name = object.name(rule).map(|name| format!("#N {name}\n"));
    format!("{}#C {}\n", name.unwrap_or_default(), object.code())
}

/// Returns whether the world suits a census. If not, it says that `what` needs one that does.
fn require_objects(context: &mut Context, what: Message) -> bool {
    let suits = census::suits(&context.status().rule);
    suits.map_err(|_| context.tell(message!("needs-two-states", what))).is_ok()
}

impl Explorer {
    pub(super) fn execute(&mut self, command: ExploreCommand, context: &mut Context) {
        match command {
            ExploreCommand::SetWhenSettled(then) => self.when_settled = then,
            ExploreCommand::TakeCensus => {
                self.sought = None;
                self.take_census(context)
            }
            ExploreCommand::CancelCensus => self.counting = None,
            ExploreCommand::Visit(kind) => {
                if let Some((index, sighting)) = self.example(kind, 1) {
                    (self.tracing, self.visited) = (None, Some((kind, index)));
                    self.tracker.fly_to(context, sighting);
                }
            }
            ExploreCommand::WatchForm(kind) => self.trace(context, kind),
            ExploreCommand::CancelWatchForm => self.tracing = None,
            ExploreCommand::CopyObject(kind) => self.copy_object(context, kind),
            ExploreCommand::Inspect(pixel) => self.tracker.rest_at(pixel),
            ExploreCommand::ToggleHunt => self.hunting.toggle(context),
            ExploreCommand::OpenFind(place) => self.open_find(context, place),
            ExploreCommand::NextActivePlace => self.search_active_places(context),
            ExploreCommand::FollowShip => {
                if !self.tracker.stop_following()
                    && require_objects(context, message!("feature-following"))
                {
                    self.tracker.find_ship(context);
                }
            }
        }
    }

    /// In a talk, nothing is said of settling.
    pub(super) fn on_effect(&mut self, effect: &Effect, context: &mut Context, is_talk: bool) {
        match *effect {
            Effect::PastRevised(generation) => {
                self.counting.take_if(|_| self.counted.get() >= Some(&generation));
                self.tracing.take_if(|_| self.traced >= generation);
                self.census.take_if(|census| census.generation >= generation);
                self.visited.take_if(|_| self.census.is_none());
            }
            Effect::Settled(settled) if !is_talk => self.when_settled.react(context, settled),
            Effect::ViewChosen | Effect::SceneShown { .. } if context.status().rule.is_3d() => {
                (self.tracing, self.searching) = (None, None);
            }
            _ => {}
        }
        self.tracker.on_effect(effect, context);
    }

    /// Takes the values of the tasks that have ended.
    pub(super) fn collect(&mut self, context: &mut Context) {
        if let Some(census) = take_found(&mut self.counting, context) {
            let sought = self
                .sought
                .take()
                .and_then(|code| census.kinds.iter().position(|it| it.code() == code));
            (self.census, self.visited) = (Some(census.into()), None);
            sought.inspect(|&kind| self.execute(ExploreCommand::Visit(kind), context));
        }
        self.hunting.collect(context);
        // What is still queued may change the past that they searched.
        if !context.world().is_working() {
            if let Some(origin) = take_found(&mut self.tracing, context) {
                self.go_to_origin(context, origin);
            }
            if let Some(places) = take_found(&mut self.searching, context) {
                self.go_to_next(context, &places);
            }
        }
        self.tracker.collect(context);
    }

    /// How far a census has got, if one is being taken.
    pub fn census_progress(&self) -> Option<f32> {
        self.counting.as_ref().map(|task| task.progress.share())
    }

    /// How far the search for the visited object's beginning has got, if there is one.
    pub fn tracing_progress(&self) -> Option<f32> {
        self.tracing.as_ref().map(|task| task.progress.share())
    }

    /// Whether the camera is about to be sent somewhere.
    pub(super) fn is_searching(&self) -> bool {
        self.tracing.is_some() || self.searching.is_some()
    }

    pub fn is_following(&self) -> bool {
        self.tracker.velocity().is_some()
    }

    fn take_census(&mut self, context: &mut Context) {
        if require_objects(context, message!("feature-census")) {
            self.start_counting(context);
        }
    }

    /// The world is borrowed only to read its cells, so a census needs no second one.
    fn start_counting(&mut self, context: &mut Context) {
        self.counted = Arc::default();
        let (reservation, counted) =
            (context.world_mut().reserve(Purpose::Explore), self.counted.clone());
        self.counting = Some(Task::spawn(async move |progress| {
            let mut loan = reservation.wait().await?;
            let world = loan.timeline()?.world();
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
        let Some(Exhibit { code, find, .. }) = gallery.exhibits.get(place).cloned() else { return };
        WorldCommand::Open(gallery.findings.soups.setup(find.seeds[0])).execute(context);
        PlaybackCommand::Seek(find.settled_by).execute(context);
        self.sought = Some(code);
        self.start_counting(context);
    }

    fn example(&self, kind: usize, steps: usize) -> Option<(usize, Sighting)> {
        let census = self.census.as_ref()?;
        let objects = &census.kinds.get(kind)?.objects;
        let visited = self.visited.filter(|visited| visited.0 == kind);
        let index = visited.map_or(0, |(_, index)| (index + steps) % objects.len());
        Some((index, Sighting { object: objects[index].clone(), generation: census.generation }))
    }

    /// Starts the search for when the visited example of a kind came to be.
    fn trace(&mut self, context: &mut Context, kind: usize) {
        let example = self.example(kind, 0).filter(|_| !context.status().rule.is_3d());
        let Some((index, Sighting { object, generation })) = example else { return };
        context.playback.pause();
        (self.visited, self.traced) = (Some((kind, index)), generation);
        let past = context.world_mut().read(Purpose::Explore, async |timeline| Ok(timeline.past()));
        self.tracing = Some(Task::spawn(async move |progress| {
            let past = past.wait().await?;
            // The world may have been replaced while this waited, by one that starts later.
            let past =
                (past.first_generation <= generation).then_some(past).ok_or(WorldError::Closed)?;
            let (generation, bounds) =
                first_appearance(past, (&object, generation), &progress).await?;
            Ok(Sighting { object: Object { bounds, ..object }, generation })
        }));
    }

    fn go_to_origin(&mut self, context: &mut Context, Sighting { object, generation }: Sighting) {
        let name = object.common_name(&context.status().rule).unwrap_or(message!("an-object"));
        context.tell(if generation == context.status().first_generation {
            Notice::from(message!("object-from-start", name))
        } else {
            let text = message!("object-formed", name, generation = Count(generation));
            Notice::from(text).offering(message!("play-slowly"), PlaybackCommand::PlaySlowly)
        });
        PlaybackCommand::Seek(generation.saturating_sub(RUN_UP)).execute(context);
        // With no form, the spotlight stays where a ship is launched.
        let object = Object { bounds: object.reach_after(0.0, None), form: None };
        self.tracker.fly_to(context, Sighting { object, generation });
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

    /// One of a kind in the census, or else the object that is pointed at or out.
    fn copy_object(&self, context: &mut Context, kind: Option<usize>) {
        let listed = kind.and_then(|kind| self.example(kind, 0)).map(|it| it.1);
        let chosen = listed.or(self.tracker.marked().cloned());
        let Some(Sighting { object, .. }) = chosen.filter(|it| it.object.form.is_some()) else {
            return context.tell(message!("point-first"));
        };
        let (cells, rule) = (object.pattern(), context.status().rule);
        context.copy(comments(&object, &rule) + &format::snippet(cells.clone(), rule), cells);
    }

    /// The example of a kind as a file of its own, and a name to suggest for that.
    pub fn object_file(&self, kind: usize) -> Option<(String, PatternFile)> {
        let (object, rule) = (self.example(kind, 0)?.1.object, self.census.as_ref()?.rule);
        let file = PatternFile {
            pattern: object.pattern(),
            rule: Some(rule),
            comments: comments(&object, &rule).into(),
            ..PatternFile::default()
        };
        Some((
            object.name(&rule).unwrap_or(object.code()).chars().take(LONGEST_NAME).collect(),
            file,
        ))
    }
}

/// What a search that has ended found. A failure is told, unless the world has been left anyway.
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
