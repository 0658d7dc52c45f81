//! Scenes, the deck that they come from, and presenting it.

mod mark_drag;
mod marking;
mod preload;
mod returning;
mod steps;
mod transition;

use std::sync::Arc;

use glam::DVec2;

pub use mark_drag::{Grip, MarkDrag};
use marking::Marking;
pub use marking::Placement;
use preload::Preloader;
pub use returning::{TalkPosition, TalkReturn};
use steps::Steps;
use transition::Transition;

use super::{
    Command, Context, EditCommand, Effect, Event, Notice, PlaybackCommand, Replay, WorldCommand,
    upkeep,
};
use crate::scene::{Caption, Deck, Look, PaletteName, Part, Qr, Scene, Talk, Timing};
use crate::timeline::Cache;
use crate::words::{Count, Language, Message, message};
use crate::world::WorldError;

/// Slides are numbered from 0.
#[derive(Clone, Debug, PartialEq)]
pub enum SlideCommand {
    /// Shows a scene that is not a slide of the open deck.
    Show(Arc<Scene>),
    /// Shows the current slide, as modified by flags or by a link's keys.
    ShowAsSlide(Arc<Scene>),
    /// Shows a bookmark's scenes. A second scene is the hidden world, which is created when its view is chosen.
    ShowSaved(Vec<Arc<Scene>>),
    /// Restores a window's deck and its place in the talk.
    Return(TalkReturn),
    /// Stops loading a scene, and shows the generation that it has reached.
    StopLoading,
    OpenDeck(Arc<Deck>, usize),
    /// Replaces the open deck with a revised one. If `restages` is set, a changed slide is shown again.
    UpdateDeck {
        deck: Arc<Deck>,
        place: usize,
        restages: bool,
    },
    GoToSlide(usize),
    /// Reopens the current slide, with this many of its steps taken.
    GoToStep(usize),
    /// Notes that the current state has been saved as this step. Step 0 is the slide itself.
    SetSavedStep(usize),
    PlaceMark(Placement),
    DragMark(MarkDrag),
    /// `NextSlide` and `PreviousSlide` also go through each slide's steps.
    NextSlide,
    PreviousSlide,
    RestoreSlide,
    /// Starts presenting, from the current slide or step as it was saved. With no deck, presents the tour.
    Present,
    StopPresenting,
    ToggleBlank,
    /// Sets the language of the captions and of the interface.
    SetLanguage(Language),
}

impl SlideCommand {
    pub fn label(&self) -> Message {
        match self {
            Self::NextSlide => message!("next-slide"),
            Self::PreviousSlide => message!("previous-slide"),
            Self::RestoreSlide => message!("restore-slide"),
            Self::Present => message!("present"),
            Self::ToggleBlank => message!("blank"),
            Self::StopPresenting => message!("stop-presenting"),
            Self::SetLanguage(Language::English) => message!("language-english"),
            Self::SetLanguage(Language::Spanish) => message!("language-spanish"),
            _ => Message::NOTHING,
        }
    }
}

#[derive(Default)]
pub struct Slides {
    pub deck: Option<Arc<Deck>>,
    /// The index of the slide that is shown or loading.
    pub place: usize,
    /// The number of that slide's steps that have been taken.
    pub step: usize,
    pub language: Language,
    /// The palette that the speaker has chosen, which overrides each slide's own.
    pub palette: Option<PaletteName>,
    pub is_presenting: bool,
    pub is_blank: bool,
    /// The scene that the world came from, with the steps taken so far. `None` once another world is opened.
    pub shown: Option<Arc<Scene>>,
    /// Whether `shown` is the current slide, so that its steps can be taken in this world.
    shows_slide: bool,
    /// The scene that was shown last, as it opened, and the [lineage](crate::timeline::Past::world_id) of its world.
    pub(super) opened: Option<(Arc<Scene>, u64)>,
    pub transition: Transition,
    steps: Steps,
    pub(super) marking: Marking,
    /// The scene to show as soon as its world is ready.
    wanted: Option<Arc<Scene>>,
    wants_slide: bool,
    pub(super) preloader: Preloader,
    /// Whether the list of scenes to preload has to be worked out again.
    needs_plan: bool,
}

impl Slides {
    pub(super) fn beginning_with(scene: Scene) -> Self {
        Self { wanted: Some(scene.into()), needs_plan: true, ..Self::default() }
    }

    /// Returns the slide command that replaces `command` during a talk or while a scene loads, if any.
    pub(super) fn substitute_for(&self, command: &Command) -> Option<SlideCommand> {
        match command {
            Command::World(WorldCommand::Reset) if self.is_presenting => {
                Some(SlideCommand::RestoreSlide)
            }
            Command::Edit(EditCommand::Cancel) if self.is_presenting => {
                Some(SlideCommand::StopPresenting)
            }
            Command::Playback(PlaybackCommand::StopReplay) => {
                self.replay().map(|_| SlideCommand::StopLoading)
            }
            _ => None,
        }
    }

    pub(super) fn execute(&mut self, command: SlideCommand, context: &mut Context) {
        match command {
            SlideCommand::Show(scene) => self.show(scene),
            SlideCommand::ShowAsSlide(scene) => self.show_as_slide(scene),
            SlideCommand::ShowSaved(scenes) => self.show_saved(&scenes, context),
            SlideCommand::Return(talk) => self.return_to(talk, context),
            SlideCommand::StopLoading => self.preloader.stop(),
            SlideCommand::OpenDeck(deck, place) => {
                (self.deck, self.place, self.step) = (Some(deck), 0, 0);
                self.go_to(place, 0);
            }
            SlideCommand::UpdateDeck { deck, place, restages } => {
                self.revise(deck, place, restages);
                self.marking.seek_ships(self.shown.as_deref(), context);
            }
            SlideCommand::GoToSlide(place) => self.go_to(place, 0),
            SlideCommand::GoToStep(step) => self.go_to(self.place, step),
            SlideCommand::SetSavedStep(step) => {
                self.count_step(step);
                // The stage may have changed since the slide was captured.
                if let Some(cells) = self.framed_cells().filter(|_| step == 0) {
                    let viewer = &mut context.viewing.viewer;
                    viewer.cameras.sheet.frame(&viewer.viewport, cells);
                }
                self.marking.seek_ships(self.shown.as_deref(), context);
            }
            SlideCommand::PlaceMark(placement) => self.place_mark(placement, context),
            SlideCommand::DragMark(drag) => _ = self.drag_mark(drag, context),
            SlideCommand::RestoreSlide if self.count() == 0 && self.shown.is_some() => {
                self.shown.clone().into_iter().for_each(|scene| self.show(scene))
            }
            SlideCommand::NextSlide | SlideCommand::PreviousSlide | SlideCommand::RestoreSlide
                if self.count() == 0 =>
            {
                context.tell(message!("no-deck-open"))
            }
            // On a blank screen, these commands only bring the picture back.
            SlideCommand::NextSlide | SlideCommand::PreviousSlide | SlideCommand::RestoreSlide
                if self.is_blank =>
            {
                self.execute(SlideCommand::ToggleBlank, context)
            }
            SlideCommand::NextSlide => self.go_forward(context),
            SlideCommand::PreviousSlide => self.go_back(context),
            SlideCommand::RestoreSlide => self.go_to(self.place, self.step),
            SlideCommand::Present => {
                if self.count() == 0 {
                    self.execute(SlideCommand::OpenDeck(Talk::Tour.deck().into(), 0), context);
                } else if !(self.is_presenting || self.is_waiting() && self.wants_slide) {
                    self.go_to(self.place, self.step);
                }
                self.is_presenting = true;
            }
            SlideCommand::StopPresenting => (self.is_presenting, self.is_blank) = (false, false),
            SlideCommand::SetLanguage(language) => self.language = language,
            SlideCommand::ToggleBlank => {
                self.is_blank ^= self.is_presenting;
                context.playback.start_afresh();
            }
        }
    }

    pub(super) fn on_effect(&mut self, effect: &Effect, context: &mut Context) {
        match effect {
            Effect::WorldOpened => {
                (self.shown, context.playback.stop) = (None, None);
                self.transition = Transition::default();
                self.needs_plan |= self.wanted.take().is_some();
            }
            // The chosen palette lasts through the talk, unless it is the slide's own.
            Effect::PaletteChosen => {
                let own = self.state(self.part()).or(self.shown.as_ref()).map(|it| it.look.palette);
                self.palette = Some(context.viewing.look.palette).filter(|&it| Some(it) != own);
            }
            _ => {}
        }
    }

    /// Collects finished tasks, and preloads the wanted scene and the next, current and previous slides.
    pub(super) fn collect(&mut self, context: &mut Context) {
        self.marking.collect(&mut self.shown, context);
        if self.preloader.collect() | std::mem::take(&mut self.needs_plan) {
            let near = [
                Some(Part { slide: self.place + 1, ..Part::default() }),
                Some(self.part()),
                self.end_of_last_slide(),
            ];
            let near = Vec::from_iter(near.into_iter().filter_map(|it| self.state(it?).cloned()));
            let cache = Cache::used_if(self.count() > 0);
            self.preloader.plan(&context.gpu, self.wanted.as_ref(), near.iter(), cache);
        }
    }

    pub fn count(&self) -> usize {
        self.deck.as_ref().map_or(0, |deck| deck.pages.len())
    }

    pub fn slide(&self, place: usize) -> Option<&Arc<Scene>> {
        Some(&self.deck.as_ref()?.pages.get(place)?.scene)
    }

    pub fn part(&self) -> Part {
        Part { slide: self.place, step: self.step, mark: None }
    }

    /// The scene of a slide after some of its steps.
    pub fn state(&self, part: Part) -> Option<&Arc<Scene>> {
        self.slide(part.slide)?.at_step(part.step)
    }

    fn end_of_last_slide(&self) -> Option<Part> {
        let slide = self.place.checked_sub(1)?;
        Some(Part { slide, step: self.slide(slide)?.steps.len(), mark: None })
    }

    pub fn is_on_slide(&self) -> bool {
        self.shown.is_some() && self.shows_slide && self.count() > 0
    }

    /// The cells across and down that the slide keeps in view, if it is of a flat or bent world and says so.
    pub(super) fn framed_cells(&self) -> Option<DVec2> {
        let look = &self.shown.as_ref().filter(|_| self.is_presenting || self.is_on_slide())?.look;
        Some(
            look.framing.show.filter(|_| !look.view.is_voxels())?
                / look.framing.zoom.unwrap_or(1.0),
        )
    }

    pub fn is_waiting(&self) -> bool {
        self.wanted.is_some()
    }

    pub(super) fn replay(&self) -> Option<Replay> {
        self.preloader.replay_of(self.wanted.as_ref()?)
    }

    /// The caption for a saved state. A QR code for the slide itself is removed, as it would not lead to that state.
    pub(super) fn caption(&self) -> Caption {
        let caption = self.shown.as_ref().map(|scene| scene.caption.clone()).unwrap_or_default();
        if matches!(caption.qr, Qr::Own(_)) { Caption { qr: Qr::Off, ..caption } } else { caption }
    }

    pub(super) fn make_room_for_caption(&self, Context { viewing, .. }: &mut Context) {
        let room = |scene: Option<&Arc<Scene>>| {
            scene.map_or(viewing.viewport, |it| viewing.viewport.beside(&it.caption, self.language))
        };
        let leaving = self.transition.leaving.as_ref().filter(|_| self.transition.is_step);
        let from = leaving.or(self.shown.as_ref());
        viewing.viewer.viewport =
            room(from).towards(room(self.shown.as_ref()), self.transition.presence());
    }

    fn show(&mut self, scene: Arc<Scene>) {
        (self.wanted, self.wants_slide) = (Some(scene), false);
        (self.needs_plan, self.is_blank) = (true, false);
    }

    fn show_as_slide(&mut self, scene: Arc<Scene>) {
        self.show(scene);
        self.wants_slide = true;
    }

    /// Opens a slide at a step. Does nothing if the deck has no such slide or step.
    fn go_to(&mut self, slide: usize, step: usize) {
        if let Some(scene) = self.state(Part { slide, step, mark: None }).cloned() {
            (self.place, self.step) = (slide, step);
            self.show_as_slide(scene);
        }
    }

    /// Switches to a revised deck. The slide is shown again only if its world, look or timing has changed.
    fn revise(&mut self, deck: Arc<Deck>, place: usize, restages: bool) {
        let (before, is_on_slide) = (self.state(self.part()).cloned(), self.is_on_slide());
        self.place = place.min(deck.pages.len().saturating_sub(1));
        self.step = self.step.min(deck.pages.get(self.place).map_or(0, |it| it.scene.steps.len()));
        self.deck = Some(deck);
        self.needs_plan = true;
        self.steps.forget_taken();
        let scene = self.state(self.part()).cloned();
        let is_alike = |(a, b): (&Arc<Scene>, &Arc<Scene>)| {
            a.has_world_of(b) && a.look == b.look && a.timing == b.timing
        };
        if restages && is_on_slide && !before.as_ref().zip(scene.as_ref()).is_some_and(is_alike) {
            self.go_to(self.place, self.step);
        }
        if is_on_slide {
            self.shown = scene;
        }
    }

    /// Returns `look` with the speaker's palette, if one has been chosen.
    fn with_chosen_palette(&self, look: &Look) -> Look {
        let palette = self.palette.filter(|_| self.count() > 0).unwrap_or(look.palette);
        Look { palette, ..look.clone() }
    }

    /// Whether the wanted scene is ready, and the world that it replaces is free to be dropped.
    pub(super) fn can_show(&self, Context { session, .. }: &Context) -> bool {
        self.wanted.as_ref().is_some_and(|scene| {
            let is_lent =
                session.world(scene.setup.rule.dimensions()).is_some_and(|it| it.is_lent());
            self.preloader.is_ready(scene) && !is_lent && !session.is_saving()
        })
    }

    /// Shows the wanted scene if it is ready. Fails only if it could not be loaded and there is no earlier world.
    pub(super) fn show_wanted(&mut self, context: &mut Context) -> Result<(), WorldError> {
        let can_show = self.can_show(context);
        let Some(scene) = self.wanted.take_if(|_| can_show) else { return Ok(()) };
        self.needs_plan = true;
        let (timeline, measurement) = match self.preloader.take(&scene).expect("it is ready") {
            Ok(loaded) => loaded,
            Err(error) if context.world().has_been_made() => {
                context.tell(Notice::of_error(message!("cannot-show-scene", error)));
                return Ok(());
            }
            Err(error) => return Err(error),
        };

        let before =
            context.timeline().map(|_| (context.viewing.viewer.cameras.clone(), context.view()));
        let leaving = self.shown.replace(scene.clone());
        self.transition.begin_slide(&scene, leaving, self.count() > 0, context);
        (self.shows_slide, self.opened) =
            (self.wants_slide, Some((scene.clone(), timeline.world_id())));
        let saved = self.state(self.part()).filter(|_| self.shows_slide).unwrap_or(&scene);
        self.steps = Steps::at_opening(&timeline, saved, scene.look.framing != saved.look.framing);
        context.events.extend(before.as_ref().map(|_| Event::WorldLeft));
        let generation = timeline.now().generation;
        let is_cut_short = generation < scene.opening_generation();
        if is_cut_short {
            let [reached, goal] = [generation, scene.opening_generation()].map(Count);
            context.tell(message!("replay-stopped", reached, goal));
        }
        context.session.world_for(&scene.setup).adopt(timeline, measurement);
        context.show_world(scene.setup.rule.dimensions());
        upkeep::note_revision(context);
        context.effects.push_back(Effect::SceneShown { drift: scene.look.framing.drift });
        context.viewing.look = self.with_chosen_palette(&scene.look);
        self.make_room_for_caption(context);
        context.frame_world(measurement.bounds, self.is_on_slide());
        self.marking.seek_ships(Some(&scene), context);

        let Context { viewing, playback, .. } = context;
        let Timing { glide, stop_after, .. } = scene.timing;
        if let Some((cameras, view)) = before.as_ref().filter(|_| glide > 0.0) {
            viewing.viewer.cameras.arrive_from((cameras, *view), scene.look.view, glide);
        }

        playback.play();
        if viewing.reduced_motion || is_cut_short || stop_after == Some(0) {
            playback.pause();
        }
        playback.stop = stop_after.map(|it| generation.saturating_add(it));
        playback.start_afresh();
        context.needs_frame = true;
        Ok(())
    }
}
