//! *Next* and *previous*: through the steps of a slide in the world that is running, and then to another slide.

use std::sync::{Arc, Mutex, OnceLock};

use super::Slides;
use crate::platform::Task;
use crate::player::playback::Observation;
use crate::player::session::{OpenWorld, Purpose};
use crate::player::{Command, Context, Effect, PlaybackCommand, Player};
use crate::scene::{ChangesSinceSlide, Look, Part, Ramp, Revision, Run, Scene, Step};
use crate::timeline::{LogPlace, Timeline};
use crate::world::WorldError;

/// Where in the timeline the slide or its last step ends. Tasks keep it, in the order of the world's queue.
#[derive(Clone, Default)]
pub(in crate::player) struct StepEnd(Arc<Mutex<Option<LogPlace>>>);

impl StepEnd {
    fn get(&self) -> Option<LogPlace> {
        *self.0.lock().expect("nothing panics with it")
    }

    pub fn replace(&self, place: Option<LogPlace>) -> Option<LogPlace> {
        std::mem::replace(&mut self.0.lock().expect("nothing panics with it"), place)
    }

    /// Whether the world has had no change since. While a task has the world, it is taken to have had none.
    pub fn is_present_in(&self, world: &OpenWorld) -> bool {
        self.get()
            .is_some_and(|place| world.timeline().is_none_or(|it| it.is_unchanged_since(place)))
    }

    /// At the present, or so many generations later.
    pub fn move_to(&self, timeline: &Timeline, later: u64) -> Option<LogPlace> {
        let mut place = timeline.log_place();
        place.generation = place.generation.saturating_add(later);
        self.replace(Some(place))
    }
}

#[derive(Default)]
pub struct Steps {
    /// Those that were taken in this world, and can be undone in it.
    taken: Vec<StateBeforeStep>,
    anchor: StepEnd,
    /// Whether *next* has started a slide that was waiting.
    has_started: bool,
    intent: UserChoices,
}

/// What the user has chosen since the slide or its last step. Time passes and cameras move by themselves
/// too, and that does not belong in a step.
#[derive(Clone, Copy, Default)]
pub(in crate::player) struct UserChoices {
    chose_generation: bool,
    moved_camera: bool,
}

/// All that was so before a step.
struct StateBeforeStep {
    scene: Arc<Scene>,
    /// With the camera that it had at generation `seen`.
    look: Look,
    seen: u64,
    /// The generation at which the step was taken, and whether the world was to play on from there.
    at: u64,
    was_playing: bool,
    /// The end of the log and the anchor, once the step's task has had the world.
    places: Arc<OnceLock<(LogPlace, Option<LogPlace>)>>,
}

impl Steps {
    /// For the world of a `saved` slide or step, which may have been opened later or with another camera.
    pub(super) fn at_opening(timeline: &Timeline, saved: &Scene, moved_camera: bool) -> Self {
        let steps = Self {
            intent: UserChoices { moved_camera, ..UserChoices::default() },
            ..Self::default()
        };
        let mut end = timeline.log_place();
        end.generation =
            saved.opening_generation().saturating_add(saved.timing.stop_after.unwrap_or(0));
        steps.anchor.replace(Some(end));
        steps
    }

    pub(super) fn forget_taken(&mut self) {
        self.taken.clear();
    }
}

impl Slides {
    /// Notes what a command says of the user's intent, before it is executed.
    pub(in crate::player) fn note(&mut self, command: &Command, context: &Context) {
        use PlaybackCommand::{PlaySlowly, Seek, Step, StepBack, TogglePlay};
        let intent = &mut self.steps.intent;
        match command {
            Command::Playback(TogglePlay) if context.playback.is_playing() => {}
            Command::Playback(TogglePlay | PlaySlowly | Step | StepBack | Seek(_)) => {
                intent.chose_generation = true
            }
            Command::Camera(_) | Command::Explore(_) => {
                intent.moved_camera |= command.is_deliberate()
            }
            _ => {}
        }
    }

    /// Starts afresh from a moment that is being written down, and returns what was noted until then.
    pub(in crate::player) fn take_intent(&mut self) -> UserChoices {
        std::mem::take(&mut self.steps.intent)
    }

    /// Where *next* leads. It is the present part, if that is only waiting to be started.
    fn next_part(&self, context: &Context) -> Option<Part> {
        let (slide, here) = (self.slide(self.place)?, self.part());
        let is_untouched = !context.playback.is_playing()
            && context.world().destination() == slide.opening_generation();
        let is_left_to_next =
            self.step == slide.steps.len() && slide.steps.iter().all(|it| it.run.is_none());
        let waits =
            is_left_to_next && slide.timing.stop_after == Some(0) && !self.steps.has_started;
        if waits && is_untouched && self.live_scene(context).is_some() {
            return Some(here);
        }
        [Part { step: here.step + 1, ..here }, Part { slide: here.slide + 1, step: 0, ..here }]
            .into_iter()
            .find(|&it| self.state(it).is_some())
    }

    /// The slide or step that is shown, unless its world has gone or is going.
    pub(super) fn live_scene(&self, context: &Context) -> Option<Arc<Scene>> {
        self.shown.clone().filter(|it| {
            self.shows_slide
                && !self.is_waiting()
                && it.setup.rule.dimensions() == context.session.shown
        })
    }

    pub(super) fn go_on(&mut self, context: &mut Context) {
        let Some(next) = self.next_part(context) else { return };
        match (self.live_scene(context), self.slide(self.place).cloned()) {
            _ if next == self.part() => {
                (self.steps.has_started, context.playback.stop) = (true, None);
                context.playback.play();
            }
            (Some(shown), Some(slide)) if next.slide == self.place => {
                self.take(&slide.steps[self.step], shown, context)
            }
            _ => self.go_to(next.slide, next.step),
        }
    }

    pub(super) fn go_back(&mut self, context: &mut Context) {
        let step =
            self.slide(self.place).and_then(|it| it.steps.get(self.step.checked_sub(1)?)).cloned();
        if std::mem::take(&mut self.steps.has_started) && !self.is_waiting() {
            return self.go_to(self.place, self.step);
        }
        match (step, self.live_scene(context).and_then(|_| self.steps.taken.pop())) {
            (Some(step), Some(taken)) => self.undo(&step, taken, context),
            (Some(_), None) => self.go_to(self.place, self.step - 1),

            _ => self.end_of_last_slide().into_iter().for_each(|it| self.go_to(it.slide, it.step)),
        }
    }

    fn take(&mut self, step: &Step, shown: Arc<Scene>, context: &mut Context) {
        let (now, seen) = (context.world().destination(), context.status().generation);
        let stop_before = context.playback.stop.or((!context.playback.is_playing()).then_some(now));
        let (at, stop) = step.timing(now, stop_before);
        let mut look = context
            .viewing
            .viewer
            .framed(&context.viewing.look, context.status().measurement.bounds);
        look.framing.drift = shown.look.framing.drift;
        let taken = StateBeforeStep {
            scene: shown,
            look,
            seen,
            at,
            was_playing: stop_before.is_none(),
            places: Arc::default(),
        };
        if step.moves_world() {
            let later = if let Some(Run::For(generations)) = step.run { generations } else { 0 };
            let (intervention, anchor, places) =
                (step.intervention.clone(), self.steps.anchor.clone(), taken.places.clone());
            context.world_mut().seek(at);
            context.world_mut().change(Purpose::ChangeThePresent, async move |history| {
                let before = history.timeline()?.log_place();
                if let Some(intervention) = &intervention {
                    history.forget_future();
                    history.timeline()?.intervene(intervention).await?;
                }
                _ = places.set((before, anchor.move_to(history.timeline()?, later)));
                Ok(None)
            });
            match stop {
                Some(stop) if stop <= at || context.viewing.reduced_motion => {
                    rest_at(stop.max(at), context)
                }
                _ => play_until(stop, context),
            }
        }
        let (scene, ramp) = (
            step.scene_after(&taken.scene, at),
            Ramp::of(step, taken.look.speed, self.transition.rest_of_ramp()),
        );
        self.restage(scene.into(), &step.look_at(seen, &taken.look), (step, ramp), context);
        self.steps.taken.push(taken);
        self.step += 1;
    }

    fn undo(
        &mut self,
        step: &Step,
        StateBeforeStep { scene, mut look, seen, at, was_playing, places }: StateBeforeStep,
        context: &mut Context,
    ) {
        if step.moves_world() {
            let anchor = self.steps.anchor.clone();
            context.world_mut().change(Purpose::ChangeThePresent, async move |history| {
                if let Some(&(before, anchored)) = places.get() {
                    anchor.replace(anchored);
                    history.timeline()?.forget_since(before).await?;
                }
                history.seek(at).await.map(|()| None)
            });
            rest_at(at, context);
            if was_playing {
                play_until(None, context);
            }
        }
        let gone = context.status().generation as f64 - seen as f64;
        look.framing.centre =
            look.framing.centre.map(|it| it + look.framing.drift.unwrap_or_default() * gone);
        self.restage(scene, &look, (step, None), context);
        self.step -= 1;
    }

    /// Takes up a scene's titles and that `look` in the world that is running, as a step is taken or undone.
    fn restage(
        &mut self,
        scene: Arc<Scene>,
        look: &Look,
        (step, ramp): (&Step, Option<Ramp>),
        context: &mut Context,
    ) {
        let (mut look, was, occupied) =
            (self.look_for_room(look), context.view(), context.status().measurement.bounds);
        self.take_intent();
        self.transition.begin_step(&look, self.shown.replace(scene.clone()), ramp, context);
        let viewing = &mut context.viewing;
        if step.moves_camera() || was != look.view {
            viewing.viewer.viewport = viewing.viewport.beside(&scene.caption, self.language);
            viewing.viewer.glide_to(&step.scene, occupied, (was, &look));
            context.effects.push_back(Effect::SceneShown { drift: look.framing.drift });
        }
        (look.framing, look.speed) =
            (Default::default(), ramp.map_or(look.speed, |it| it.speed_after(0.0)));
        (viewing.look, context.playback.observation, self.needs_plan) =
            (look, Observation::Due, true);
        self.marking.seek_ships(Some(&scene), context);
    }

    pub(super) fn count_step(&mut self, step: usize) {
        if let Some(scene) = self.state(Part { step, ..self.part() }).cloned() {
            (self.step, self.shown, self.shows_slide) = (step, Some(scene), true);
        }
    }

    pub(in crate::player) fn anchor(&self) -> StepEnd {
        self.steps.anchor.clone()
    }
}

fn rest_at(generation: u64, context: &mut Context) {
    context.playback.stop = None;
    context.playback.pause();
    context.world_mut().seek(generation);
}

fn play_until(stop: Option<u64>, context: &mut Context) {
    context.playback.stop = stop;
    context.playback.play();
}

impl Player {
    /// What *next* will show. It is the present part if that is waiting to be started, and none at the end.
    pub fn next_part(&self) -> Option<Part> {
        self.slides.next_part(&self.context)
    }

    /// The steps that lead from the present one to the present moment. There are none if no steps could.
    pub fn capture_steps(&mut self) -> Task<Result<Option<Revision>, WorldError>> {
        let (after, look, is_playing) =
            (self.slides.part(), self.captured_look(), self.is_playing());
        let before = self.slides.live_scene(&self.context).and(self.slides.state(after).cloned());
        let (anchor, UserChoices { chose_generation, moved_camera }) =
            (self.slides.anchor(), self.slides.take_intent());
        self.context.world_mut().read(Purpose::Read, async move |timeline| {
            let Some((place, before)) = anchor.get().zip(before) else { return Ok(None) };
            let Some(interventions) = timeline.interventions_since(place).await? else {
                return Ok(None);
            };
            let generations =
                timeline.now().generation.checked_sub(place.generation).or(is_playing.then_some(0));
            Ok(generations.map(|generations| {
                // A step that plays on ends where it began to, as far as the next is concerned.
                let mut end = timeline.log_place();
                if is_playing {
                    end.generation = place.generation + interventions.last().map_or(0, |it| it.0);
                }
                anchor.replace(Some(end));
                let since_slide = ChangesSinceSlide {
                    interventions,
                    generations,
                    look,
                    is_playing,
                    chose_generation,
                    moved_camera,
                };
                let steps = since_slide.steps_from(&before);
                Revision::AddSteps { after, steps }
            }))
        })
    }
}
