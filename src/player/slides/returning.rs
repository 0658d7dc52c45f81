//! The current place in a talk, and restoring it after a reload or a GPU failure.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Slides;
use crate::player::{Context, Player};
use crate::scene::{Deck, Scene, Timing};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TalkPosition {
    /// The slide's index, from 0.
    pub slide: usize,
    /// The number of the slide's steps that have been taken.
    pub step: usize,
    pub is_presenting: bool,
    /// Whether the world is the deck's own for this slide and step, changed only by time.
    pub is_on_slide: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TalkReturn {
    pub deck: Option<Arc<Deck>>,
    pub place: TalkPosition,
    /// The scenes of a bookmark, if one was saved.
    pub saved: Vec<Arc<Scene>>,
}

impl Slides {
    pub(super) fn show_saved(&mut self, scenes: &[Arc<Scene>], context: &mut Context) {
        let [first, rest @ ..] = scenes else { return };
        self.show(first.clone());
        for other in rest.iter().filter(|it| it.setup.rule.is_3d() != first.setup.rule.is_3d()) {
            let world = context.session.open(other.setup.clone(), &context.gpu);
            world.seek(other.opening_generation());
        }
    }

    /// Restores a talk. A slide's cells always come from the deck, so that its later steps give the right results.
    pub(super) fn return_to(
        &mut self,
        TalkReturn { deck, place, saved }: TalkReturn,
        context: &mut Context,
    ) {
        (self.deck, self.shows_slide) = (deck, false);
        self.place = place.slide.min(self.count().saturating_sub(1));
        self.step = place.step.min(self.slide(self.place).map_or(0, |it| it.steps.len()));
        self.is_presenting = place.is_presenting && self.count() > 0;
        self.show_saved(&saved, context);
        let is_wanted = self.is_presenting || place.is_on_slide || saved.is_empty();
        let Some(slide) = self.state(self.part()).filter(|_| is_wanted).cloned() else { return };
        let moment = saved.first().filter(|_| !self.is_presenting);
        let later = moment.and_then(|it| slide_at_moment(&slide, it));
        self.show_as_slide(later.map_or(slide, Arc::new));
    }
}

/// Returns `slide` at the generation of a `moment` that was saved while it ran, and with that moment's look.
fn slide_at_moment(slide: &Scene, moment: &Scene) -> Option<Scene> {
    let gone = moment.opening_generation().checked_sub(slide.opening_generation())?;
    let left = slide.timing.stop_after.and_then(|it| it.checked_sub(gone)).filter(|&it| it > 0);
    let timing = Timing { stop_after: moment.timing.stop_after.or(left), ..moment.timing };
    let is_alike = slide.setup.rule.dimensions() == moment.setup.rule.dimensions();
    is_alike.then(|| Scene { look: moment.look.clone(), timing, ..slide.clone().later(gone) })
}

impl Player {
    pub fn talk_position(&self) -> TalkPosition {
        let (slides, context) = (&self.slides, &self.context);
        let is_on_slide = match slides.is_waiting() {
            true => slides.wants_slide,
            false => {
                slides.live_scene(context).is_some()
                    && slides.step_end().is_present_in(context.world())
            }
        };
        TalkPosition {
            slide: slides.place,
            step: slides.step,
            is_presenting: slides.is_presenting,
            is_on_slide,
        }
    }
}
