//! *Next* and *previous*, which go through a slide's steps in the running world, and then to another slide.

use std::sync::{Arc, Mutex, OnceLock};

use super::Slides;
use crate::platform::Task;
use crate::player::playback::Observation;
use crate::player::session::{OpenWorld, Purpose};
use crate::player::{Command, Context, Effect, PlaybackCommand, Player};
use crate::scene::{ChangesSinceSlide, Look, Part, Ramp, Revision, Run, Scene, Step};
use crate::timeline::{LogPosition, Timeline};
use crate::world::WorldError;

/// The place in the timeline where the slide or its last step ends. Tasks update it, in the world's queue order.
#[derive(Clone, Default)]
pub(in crate::player) struct StepEnd(Arc<Mutex<Option<LogPosition>>>);

impl StepEnd {
    fn get(&self) -> Option<LogPosition> {
        *self.0.lock().expect("nothing panics with it")
    }

    pub fn replace(&self, place: Option<LogPosition>) -> Option<LogPosition> {
        std::mem::replace(&mut self.0.lock().expect("nothing panics with it"), place)
    }

    /// Whether the world is unchanged since this place. A world that is lent to a task counts as unchanged.
    pub fn is_present_in(&self, world: &OpenWorld) -> bool {
        self.get()
            .is_some_and(|place| world.timeline().is_none_or(|it| it.is_unchanged_since(place)))
    }

    /// Moves this to `later` generations after the timeline's current place. Returns the old place.
    pub fn move_to(&self, timeline: &Timeline, later: u64) -> Option<LogPosition> {
        let mut place = timeline.log_place();
        place.generation = place.generation.saturating_add(later);
        self.replace(Some(place))
    }
}

#[derive(Default)]
pub struct Steps {
    /// The steps that were taken in this world, and so can be undone in it.
    taken: Vec<StateBeforeStep>,
    step_end: StepEnd,
    /// Whether *next* has started a slide that was waiting.
    has_started: bool,
    choices: UserOverrides,
}

/// What the user has chosen since the slide or its last step. The generation and the camera also change by themselves,
/// and such changes do not belong in a new step.
#[derive(Clone, Copy, Default)]
pub(in crate::player) struct UserOverrides {
    chose_generation: bool,
    moved_camera: bool,
}

/// The state to restore when a step is undone.
struct StateBeforeStep {
    scene: Arc<Scene>,
    /// The look, with the camera as it was at generation `seen`.
    look: Look,
    seen: u64,
    /// The generation at which the step was taken. `was_playing` is whether the world was to keep playing.
    at: u64,
    was_playing: bool,
    /// The log's end and the `StepEnd` before the step. The step's task sets them.
    places: Arc<OnceLock<(LogPosition, Option<LogPosition>)>>,
}

impl Steps {
    /// The state for a newly opened `saved` slide or step, perhaps at a later generation or with another camera.
    pub(super) fn at_opening(timeline: &Timeline, saved: &Scene, moved_camera: bool) -> Self {
        let mut end = timeline.log_place();
        end.generation =
            saved.opening_generation().saturating_add(saved.timing.stop_after.unwrap_or(0));
        let step_end = StepEnd(Arc::new(Some(end).into()));
        let choices = UserOverrides { moved_camera, ..UserOverrides::default() };
        Self { step_end, choices, ..Self::default() }
    }

    pub(super) fn forget_taken(&mut self) {
        self.taken.clear();
    }
}

impl Slides {
    /// Records whether a command chooses a generation or moves the camera. Call it before executing the command.
    pub(in crate::player) fn note_choices(&mut self, command: &Command, context: &Context) {
        use PlaybackCommand::{PlaySlowly, Seek, Step, StepBack, TogglePlay};
        let choices = &mut self.steps.choices;
        match command {
            Command::Playback(TogglePlay) if context.playback.is_playing() => {}
            Command::Playback(TogglePlay | PlaySlowly | Step | StepBack | Seek(_)) => {
                choices.chose_generation = true
            }
            Command::Camera(_) | Command::Explore(_) => {
                choices.moved_camera |= command.is_user_action()
            }
            _ => {}
        }
    }

    /// Returns the user's choices and clears them, for when the current state is saved as a slide or a step.
    pub(in crate::player) fn take_user_overrides(&mut self) -> UserOverrides {
        std::mem::take(&mut self.steps.choices)
    }

    /// The slide and step that *next* leads to. That is the current one, if it is paused and waiting to be started.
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

    /// The slide or step that is shown. `None` if its world is hidden, or has been or is being replaced.
    pub(super) fn live_scene(&self, context: &Context) -> Option<Arc<Scene>> {
        self.shown.clone().filter(|it| {
            self.shows_slide
                && !self.is_waiting()
                && it.setup.rule.dimensions() == context.session.shown
        })
    }

    pub(super) fn go_forward(&mut self, context: &mut Context) {
        let Some(next) = self.next_part(context) else { return };
        match (self.live_scene(context), self.slide(self.place).cloned()) {
            _ if next == self.part() => {
                (self.steps.has_started, context.playback.stop) = (true, None);
                context.playback.play();
            }
            (Some(shown), Some(slide)) if next.slide == self.place => {
                self.take_step(&slide.steps[self.step], shown, context)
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

    fn take_step(&mut self, step: &Step, shown: Arc<Scene>, context: &mut Context) {
        let (now, seen) = (context.world().destination(), context.status().generation);
        let stop_before = context.playback.stop.or((!context.playback.is_playing()).then_some(now));
        let (at, stop) = step.timing(now, stop_before);
        let mut look = context.framed_look();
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
            let (intervention, step_end, places) =
                (step.intervention.clone(), self.steps.step_end.clone(), taken.places.clone());
            context.world_mut().seek(at);
            context.world_mut().change(Purpose::ChangeThePresent, async move |history| {
                let before = history.timeline()?.log_place();
                if let Some(intervention) = &intervention {
                    history.forget_future();
                    history.timeline()?.intervene(intervention).await?;
                }
                _ = places.set((before, step_end.move_to(history.timeline()?, later)));
                Ok(None)
            });
            match stop {
                Some(stop) if stop <= at || context.viewing.reduced_motion => {
                    rest_at(stop.max(at), context)
                }
                _ => play_until(stop, context),
            }
        }
        let scene = step.scene_after(&taken.scene, at);
        let ramp = Ramp::of(step, taken.look.speed, self.transition.rest_of_ramp());
        // With reduced motion the camera does not glide.
        let ramp = ramp.filter(|it| !(it.eases && context.viewing.reduced_motion));
        self.apply_step_look(scene.into(), &step.look_at(seen, &taken.look), (step, ramp), context);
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
            let step_end = self.steps.step_end.clone();
            context.world_mut().change(Purpose::ChangeThePresent, async move |history| {
                if let Some(&(before, old_step_end)) = places.get() {
                    step_end.replace(old_step_end);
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
        self.apply_step_look(scene, &look, (step, None), context);
        self.step -= 1;
    }

    /// Applies a scene's captions and `look` to the running world, when a step is taken or undone.
    fn apply_step_look(
        &mut self,
        scene: Arc<Scene>,
        look: &Look,
        (step, ramp): (&Step, Option<Ramp>),
        context: &mut Context,
    ) {
        let (mut look, was, occupied) =
            (self.with_chosen_palette(look), context.view(), context.occupied());
        self.take_user_overrides();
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

    pub(in crate::player) fn step_end(&self) -> StepEnd {
        self.steps.step_end.clone()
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
    /// The slide and step that *next* shows: the current one if it is waiting to be started, or `None` at the end.
    pub fn next_part(&self) -> Option<Part> {
        self.slides.next_part(&self.context)
    }

    /// Returns a revision that adds the steps from the current step to the current state. `None` if no steps could.
    pub fn capture_steps(&mut self) -> Task<Result<Option<Revision>, WorldError>> {
        let (after, look, is_playing) =
            (self.slides.part(), self.captured_look(), self.is_playing());
        let before = self.slides.live_scene(&self.context).and(self.slides.state(after).cloned());
        let (step_end, UserOverrides { chose_generation, moved_camera }) =
            (self.slides.step_end(), self.slides.take_user_overrides());
        self.context.world_mut().read(Purpose::Read, async move |timeline| {
            let Some((place, before)) = step_end.get().zip(before) else { return Ok(None) };
            let Some(interventions) = timeline.interventions_since(place).await? else {
                return Ok(None);
            };
            let generations =
                timeline.now().generation.checked_sub(place.generation).or(is_playing.then_some(0));
            Ok(generations.map(|generations| {
                // If the step keeps playing, the next step counts from the generation at which it began to play.
                let mut end = timeline.log_place();
                if is_playing {
                    end.generation = place.generation + interventions.last().map_or(0, |it| it.0);
                }
                step_end.replace(Some(end));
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
