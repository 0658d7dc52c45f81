//! Makes the selection follow its cells when a move or a turn is undone or redone.

use std::sync::{Arc, Mutex};

use crate::pattern::Region;
use crate::timeline::Chapter;

/// The number of moves that are remembered.
const MOST_MOVES: usize = 1000;

/// A chapter of the world's timeline, and the selection in it.
type Selected = (Chapter, Region);

struct Move {
    before: Selected,
    after: Selected,
    is_undone: bool,
}

/// The recent moves of the selection, shared between the editor and the tasks that move cells.
#[derive(Clone, Default)]
pub struct SelectionLog(Arc<Mutex<Vec<Move>>>);

impl SelectionLog {
    pub fn add(&self, before: Selected, after: Selected) {
        let mut moves = self.0.lock().expect("nothing that holds it panics");
        // An earlier move from the same chapter has been superseded.
        moves.retain(|it| it.before.0 != before.0);
        let excess = moves.len().saturating_sub(MOST_MOVES);
        moves.drain(..excess);
        moves.push(Move { before, after, is_undone: false });
    }

    /// Returns the selection to restore, if the world reached chapter `now` by undoing or redoing a move.
    pub fn follow(&self, now: Chapter) -> Option<Region> {
        let mut moves = self.0.lock().expect("nothing that holds it panics");
        let other_end = |it: &Move| if it.is_undone { it.after } else { it.before };
        let crossed = moves.iter_mut().find(|it| other_end(it).0 == now)?;
        let (_, selection) = other_end(crossed);
        crossed.is_undone ^= true;
        Some(selection)
    }
}
