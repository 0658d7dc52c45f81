//! Takes the selection back with its cells when a move or a turn is undone, and on again when that is redone.

use std::sync::{Arc, Mutex};

use crate::pattern::Region;
use crate::timeline::Chapter;

/// Older moves are forgotten.
const MOST: usize = 1000;

/// A state of the world's log, and what was selected then.
type Selected = (Chapter, Region);

struct Move {
    before: Selected,
    after: Selected,
    is_undone: bool,
}

/// The editor shares it with the tasks that move cells.
#[derive(Clone, Default)]
pub struct SelectionLog(Arc<Mutex<Vec<Move>>>);

impl SelectionLog {
    pub fn add(&self, before: Selected, after: Selected) {
        let mut moves = self.0.lock().expect("nothing that holds it panics");
        // One that began from the same state has been replaced.
        moves.retain(|it| it.before.0 != before.0);
        let excess = moves.len().saturating_sub(MOST);
        moves.drain(..excess);
        moves.push(Move { before, after, is_undone: false });
    }

    /// The selection that belongs to a world that has come to that state, if it has undone or redone a move.
    pub fn follow(&self, now: Chapter) -> Option<Region> {
        let mut moves = self.0.lock().expect("nothing that holds it panics");
        let other_end = |it: &Move| if it.is_undone { it.after } else { it.before };
        let crossed = moves.iter_mut().find(|it| other_end(it).0 == now)?;
        let (_, selection) = other_end(crossed);
        crossed.is_undone ^= true;
        Some(selection)
    }
}
