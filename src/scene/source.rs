//! What to open: a pattern, a deck, a link or nothing, and the flags that override it.

use std::sync::Arc;

use super::{Deck, Link, Look, RequestError, Scene, Slide};
use crate::words::{Message, ToMessage, message};

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub struct NoSlide {
    pub number: usize,
    pub count: usize,
}

impl ToMessage for NoSlide {
    fn message(&self) -> Message {
        message!("no-such-slide", number = self.number, count = self.count)
    }
}

#[derive(Default)]
pub struct Source {
    pub deck: Option<Arc<Deck>>,
    /// The index of the deck's slide to open.
    pub place: usize,
    /// Without a deck, the keys that the flags override: a pattern file's cells, or a link's keys.
    pub base: Slide,
    pub flags: Slide,
}

impl Source {
    /// Makes `link` the source. A `slide` number overrides the link's own.
    pub fn follow(&mut self, link: &Link, slide: Option<u32>) -> Result<(), NoSlide> {
        let Some(deck) = link.deck.clone() else {
            self.base = link.keys.clone();
            return Ok(());
        };
        self.flags = std::mem::take(&mut self.flags).over(&link.keys);
        self.turn_to(deck, slide.or(link.slide))
    }

    pub fn turn_to(&mut self, deck: Arc<Deck>, slide: Option<u32>) -> Result<(), NoSlide> {
        let (number, count) = (slide.unwrap_or(1) as usize, deck.pages.len());
        if !(1..=count).contains(&number) {
            return Err(NoSlide { number, count });
        }
        (self.deck, self.place) = (Some(deck), number - 1);
        Ok(())
    }

    /// Returns the scene of the slide at index `place`, and notices. `usual` is the default look if there is no deck.
    pub fn resolve(
        &self,
        place: usize,
        usual: &Look,
    ) -> Result<(Scene, Vec<Message>), RequestError> {
        let Some(deck) = &self.deck else {
            return self.flags.clone().over(&self.base).resolve(usual);
        };
        let mut keys = deck.pages[place].keys.clone();
        keys.leave_view(self.flags.view, &deck.pages[place].scene);
        for step in keys.step.iter_mut().flatten() {
            *step = std::mem::take(step).without(&self.flags);
        }
        self.flags.clone().over(&keys).resolve(&Look::default())
    }
}
