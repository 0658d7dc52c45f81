//! Lends a world to a task, for whatever has to wait for the GPU or a shader compiler.
//!
//! A task holds a [`Reservation`], which queues among the world's edits and steps, and then becomes a [`Loan`].
//! Dropping the loan sends the world back. Until then, the views draw from their caches.

use async_channel::{Receiver, Sender};

use super::history::WorldHistory;
use crate::platform;
use crate::world::WorldError;

/// Why a task wants the world, which decides when its turn comes.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// A change that need not wait for the world to catch up.
    Change,
    /// Like `Change`, but replaces a `Restart` queued just before it, since sliders send many.
    Restart,
    SetRule,
    Seek(u64),
    /// A change that waits until the world has caught up with the generation that was asked for.
    ChangeThePresent,
    Read,
    /// A read for a census or a search. It is cancelled if it would hold up a change during a replay.
    Explore,
    /// Like `Read`, but no slide may replace the world until the read has finished.
    Save,
}

impl Purpose {
    /// Whether the task waits until the world has caught up. A seek does, or dragging the time
    /// slider would never show a generation.
    pub(super) fn needs_the_present(self) -> bool {
        !matches!(self, Self::Change | Self::Restart | Self::SetRule)
    }

    /// Whether this request supersedes an `earlier` one that is still queued.
    pub(super) fn replaces(self, earlier: Self) -> bool {
        use Purpose::{Restart, Seek, SetRule};
        matches!((self, earlier), (Restart, Restart) | (SetRule, SetRule) | (Seek(_), Seek(_)))
    }
}

pub struct Reservation(pub(super) Receiver<Loan>);

impl Reservation {
    pub async fn wait(self) -> Result<Loan, WorldError> {
        self.0.recv().await.map_err(|_| WorldError::Closed)
    }
}

pub struct Loan {
    pub history: WorldHistory,
    pub(super) home: Sender<WorldHistory>,
}

impl Drop for Loan {
    fn drop(&mut self) {
        _ = self.home.try_send(std::mem::take(&mut self.history));
        platform::notify();
    }
}
