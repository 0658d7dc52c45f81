//! A timeline, the ones that it replaced, and what has been undone.
//!
//! Undo first takes back the changes in the present timeline, and then the timeline itself.

use crate::timeline::{Dormant, Timeline, Undone};
use crate::world::{World, WorldError};

/// How many replaced timelines are kept.
const MOST_DORMANT: usize = 32;
/// Their last cells may fill one part in so many of the memory budget.
const MEMORY_PARTS: u64 = 8;

/// Whether the cameras should treat a timeline as a new world.
#[derive(Clone, Copy, PartialEq)]
pub enum Framed {
    Afresh,
    AsBefore,
}

enum Future {
    Changes(Undone),
    Timeline(Box<(Dormant, Framed)>),
}

#[derive(Default)]
pub struct Lineage {
    pub timeline: Option<Timeline>,
    /// A generation to reach before the world is shown again, playing or not.
    pub owed: u64,
    past: Vec<(Dormant, Framed)>,
    future: Vec<Future>,
}

impl Lineage {
    pub fn is_catching_up(&self) -> bool {
        self.timeline.as_ref().is_some_and(|timeline| timeline.now().generation < self.owed)
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty() || self.timeline.as_ref().is_some_and(Timeline::can_undo)
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// To be called after each new change.
    pub fn forget_future(&mut self) {
        self.future.clear();
    }

    /// Takes up a timeline at its start. This waits for the GPU.
    pub fn succeed(&mut self, fresh: Timeline, framed: Framed) -> Result<(), WorldError> {
        World::warm_up(&fresh.world().gpu, fresh.world().kernel())?;
        self.take_up(fresh, framed);
        Ok(())
    }

    /// The same for one that is ready to run.
    pub fn take_up(&mut self, fresh: Timeline, framed: Framed) {
        self.forget_future();
        let (goal, soup) = (fresh.now().generation, fresh.setup().soup());
        let Some(replaced) = self.replace(fresh, goal) else { return };
        // The density slider makes many soups from one seed, and they are undone together.
        let soups =
            [self.past.last().and_then(|(last, _)| last.mere_soup()), replaced.mere_soup(), soup];
        let is_slid = matches!(soups, [Some(a), Some(b), Some(c)] if a.seed == b.seed && b.seed == c.seed && b != c);
        if !is_slid {
            self.past.push((replaced, framed));
        }
        if self.past.len() > MOST_DORMANT {
            let soup =
                self.past[..MOST_DORMANT].iter().position(|(it, _)| it.mere_soup().is_some());
            self.past.remove(soup.unwrap_or(0));
        }
        self.economise();
    }

    /// This waits for the GPU.
    pub fn undo(&mut self) -> Result<Framed, WorldError> {
        if let Some(timeline) = self.timeline.as_mut().filter(|timeline| timeline.can_undo()) {
            let (undone, goal) = timeline.undo()?;
            self.future.push(Future::Changes(undone));
            self.owed = goal;
            return Ok(Framed::AsBefore);
        }
        let Some((dormant, framed)) = self.past.pop() else { return Ok(Framed::AsBefore) };
        let (left, outcome) = self.wake(dormant);
        match outcome {
            Ok(()) => self.future.push(Future::Timeline(Box::new((left, framed)))),
            Err(_) => self.past.push((left, framed)),
        }
        outcome.and_then(|()| self.settle()).map(|()| framed)
    }

    /// This waits for the GPU.
    pub fn redo(&mut self) -> Result<Framed, WorldError> {
        match (self.future.pop(), &mut self.timeline) {
            (Some(Future::Changes(undone)), Some(timeline)) => {
                self.owed = timeline.redo(undone)?;
                Ok(Framed::AsBefore)
            }
            (Some(Future::Timeline(next)), _) => {
                let (framed, (left, outcome)) = (next.1, self.wake(next.0));
                match outcome {
                    Ok(()) => self.past.push((left, framed)),
                    Err(_) => self.future.push(Future::Timeline(Box::new((left, framed)))),
                }
                outcome.and_then(|()| self.settle()).map(|()| framed)
            }
            _ => Ok(Framed::AsBefore),
        }
    }

    /// Swaps a dormant timeline for the present one, and answers whichever is then dormant.
    fn wake(&mut self, dormant: Dormant) -> (Dormant, Result<(), WorldError>) {
        match dormant.wake() {
            Ok((woken, goal)) => {
                (self.replace(woken, goal).expect("only a timeline can have a past"), Ok(()))
            }
            Err(failure) => (failure.0, Err(failure.1)),
        }
    }

    fn replace(&mut self, timeline: Timeline, goal: u64) -> Option<Dormant> {
        let owed = std::mem::replace(&mut self.owed, goal);
        self.timeline.replace(timeline).map(|replaced| replaced.into_dormant(owed))
    }

    fn settle(&mut self) -> Result<(), WorldError> {
        self.economise();
        self.timeline.as_mut().map_or(Ok(()), Timeline::catch_up_with_log)
    }

    /// Keeps the cells of only the nearest dormant timelines.
    fn economise(&mut self) {
        let Some(world) = self.timeline.as_ref().map(Timeline::world) else { return };
        let budget = world.gpu.capacity.memory.0;
        let mut room =
            (budget / MEMORY_PARTS).min(budget.saturating_sub(2 * world.cells().bytes()));
        let ahead = self.future.iter_mut().rev().filter_map(|future| match future {
            Future::Timeline(next) => Some(&mut **next),
            Future::Changes(_) => None,
        });
        for (dormant, _) in ahead.chain(self.past.iter_mut().rev()) {
            match room.checked_sub(dormant.bytes()) {
                Some(left) => room = left,
                None => dormant.shed(),
            }
        }
    }
}
