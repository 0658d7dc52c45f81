//! Holds back input while the window reads what the last key asked for, such as the clipboard.
//!
//! So a click that follows a paste places the pasted pattern, even if one slow frame delivers the two together.

use std::collections::VecDeque;
use std::time::Duration;

use egui::Event;
use web_time::Instant;

use super::passes::has_urgent;

/// Input is not held for longer than this by one read.
const LONGEST_WAIT: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct TypeAhead {
    /// When the wait ends at the latest, if there is one.
    pub due: Option<Instant>,
    held: VecDeque<Event>,
}

impl TypeAhead {
    pub fn begin_wait(&mut self, now: Instant) {
        self.due = Some(now + LONGEST_WAIT);
    }

    /// Ends the wait if it is over, and returns whether it has just done so.
    pub fn end_wait(&mut self, is_reading: bool, now: Instant) -> bool {
        self.due.take_if(|due| !is_reading || *due <= now).is_some()
    }

    /// Leaves in `pending` only the events for the next pass: none during a wait, and after it those up to the first
    /// key or click.
    pub fn meter(&mut self, pending: &mut Vec<Event>) {
        if self.due.is_none() && self.held.is_empty() {
            return;
        }
        self.held.extend(pending.drain(..));
        // A key's text follows it, and belongs to the same pass.
        while let Some(event) = self.held.pop_front_if(|next| {
            self.due.is_none() && (matches!(next, Event::Text(_)) || !has_urgent(pending))
        }) {
            pending.push(event);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_wait_for_a_read_and_then_come_one_at_a_time() {
        let text = || Event::Text("a".into());
        for (is_reading, later) in [(false, Duration::ZERO), (true, LONGEST_WAIT)] {
            let (mut type_ahead, now) = (TypeAhead::default(), Instant::now());
            let mut pending = vec![Event::PointerGone, Event::Copy, text(), Event::Cut];
            type_ahead.begin_wait(now);
            assert!(!type_ahead.end_wait(true, now));
            type_ahead.meter(&mut pending);
            assert_eq!(pending, []);

            assert!(type_ahead.end_wait(is_reading, now + later));
            for expected in
                [vec![Event::PointerGone, Event::Copy, text()], vec![Event::Cut], vec![]]
            {
                type_ahead.meter(&mut pending);
                assert_eq!(std::mem::take(&mut pending), expected);
            }
        }
    }
}
