//! Finds when a world dies out, stands still or repeats.
//!
//! A [`Detector`] takes fingerprints as the world runs, and two that agree are a [`Candidate`]. To confirm
//! one, `period` searches the past for the smallest period and the first generation, and compares the cells.

mod detector;
mod period;
mod run;
mod ships;

pub use detector::Detector;
pub use run::SettlingRun;
pub(super) use ships::Escape;

use crate::timeline::{Chapter, Past, Timeline};
use crate::words::{Count, Message, ToMessage, message};
use crate::world::WorldError;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    Extinct,
    Still,
    Cycle,
    /// Ash, and ships that will never meet anything.
    Ships,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Settled {
    pub kind: Fate,
    /// The first generation of the cycle. With ships, the first from which the population repeats.
    pub generation: u64,
    /// The period of the world or, with ships, of its ash.
    pub period: u64,
}

impl ToMessage for Settled {
    fn message(&self) -> Message {
        let (generation, period) = (Count(self.generation), Count(self.period));
        match self.kind {
            Fate::Extinct => message!("fate-extinct", generation),
            Fate::Still => message!("fate-still", generation),
            Fate::Cycle => message!("fate-cycle", generation, period),
            Fate::Ships => message!("fate-ships", generation),
        }
    }
}

/// A sign that the world has settled, which has yet to be confirmed.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub chapter: Chapter,
    generation: u64,
    /// A later generation with the same fingerprint. `None` if only the population seems to repeat.
    again: Option<u64>,
}

impl Candidate {
    /// Returns how the world has settled, or `None` if the sign was false.
    pub async fn confirm(self, past: Past) -> Result<Option<Settled>, WorldError> {
        self.confirm_in_place(&mut past.revisit(self.generation).await?).await
    }

    /// Like [`Self::confirm`], but rewinds `timeline` itself to save memory, and may leave it at any generation.
    async fn confirm_in_place(
        self,
        timeline: &mut Timeline,
    ) -> Result<Option<Settled>, WorldError> {
        timeline.go_to(self.generation).await?;
        let earliest = self.chapter.first_generation;
        match self.again {
            Some(again) => period::cycle(timeline, earliest, self.generation..again).await,
            None => ships::escape(timeline, earliest).await,
        }
    }
}
