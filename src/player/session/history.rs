//! A timeline, the ones that it replaced, and what has been undone.
//!
//! Undo first takes back the changes in the present timeline, and then the timeline itself.

use crate::timeline::{SuspendedTimeline, Timeline, Undone};

use crate::world::{World, WorldError};

/// How many replaced timelines are kept.
const MOST_DORMANT: usize = 32;
/// The cells kept by replaced timelines may use at most the memory budget divided by this.
const MEMORY_PARTS: u64 = 8;

/// Whether the cameras should treat a timeline as a new world.
#[derive(Clone, Copy, PartialEq)]
pub enum Framed {
    Afresh,
    AsBefore,
}

enum Redoable {
    Changes(Undone),
    Timeline(Box<(SuspendedTimeline, Framed)>),
}

#[derive(Default)]
pub struct WorldHistory {
    pub present: Option<Timeline>,
    /// A generation to reach before the world is shown again, playing or not.
    pub goal: u64,
    /// Whether the cameras should treat the present timeline as a new world, and have yet to.
    pub is_new: bool,
    past: Vec<(SuspendedTimeline, Framed)>,
    future: Vec<Redoable>,
}

impl WorldHistory {
    /// There is none if the first could not be made.
    pub fn timeline(&mut self) -> Result<&mut Timeline, WorldError> {
        self.present.as_mut().ok_or(WorldError::Closed)
    }

    /// The generation that it is at, or on its way to.
    pub fn destination(&self) -> u64 {
        self.goal.max(self.present.as_ref().map_or(0, |timeline| timeline.now().generation))
    }

    /// Goes to a generation or some way before it, and makes that the goal.
    pub async fn seek(&mut self, generation: u64) -> Result<(), WorldError> {
        let timeline = self.timeline()?;
        let goal = generation.max(timeline.first_generation());
        timeline.seek(goal).await?;
        self.goal = goal;
        Ok(())
    }

    pub fn is_catching_up(&self) -> bool {
        self.present.as_ref().is_some_and(|timeline| timeline.now().generation < self.goal)
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty() || self.present.as_ref().is_some_and(Timeline::can_undo)
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// To be called after each new change.
    pub fn forget_future(&mut self) {
        self.future.clear();
    }

    /// Takes up a timeline at its start.
    pub async fn push(&mut self, fresh: Timeline, framed: Framed) -> Result<(), WorldError> {
        World::warm_up(&fresh.world().gpu, fresh.world().kernel()).await?;
        self.push_ready(fresh, framed);
        Ok(())
    }

    /// The same for one that is ready to run.
    pub fn push_ready(&mut self, fresh: Timeline, framed: Framed) {
        self.forget_future();
        self.is_new |= framed == Framed::Afresh;
        let (goal, soup) = (fresh.now().generation, fresh.setup().soup());
        let Some(replaced) = self.replace(fresh, goal) else { return };
        // The density slider makes many soups from one seed, and they are undone together.
        let soups = [
            self.past.last().and_then(|(last, _)| last.unedited_soup()),
            replaced.unedited_soup(),
            soup,
        ];
        let is_slid = matches!(soups, [Some(a), Some(b), Some(c)] if a.seed == b.seed && b.seed == c.seed && b != c);
        if !is_slid {
            self.past.push((replaced, framed));
        }
        if self.past.len() > MOST_DORMANT {
            let soup =
                self.past[..MOST_DORMANT].iter().position(|(it, _)| it.unedited_soup().is_some());
            self.past.remove(soup.unwrap_or(0));
        }
        self.limit_memory();
    }

    pub async fn undo(&mut self) -> Result<(), WorldError> {
        if let Some(timeline) = self.present.as_mut().filter(|timeline| timeline.can_undo()) {
            let (undone, goal) = timeline.undo().await?;
            self.future.push(Redoable::Changes(undone));
            self.goal = goal;
            return Ok(());
        }
        let Some((dormant, framed)) = self.past.pop() else { return Ok(()) };
        let (left, outcome) = self.wake(dormant).await;
        match outcome {
            Ok(()) => self.future.push(Redoable::Timeline(Box::new((left, framed)))),
            Err(_) => self.past.push((left, framed)),
        }
        outcome?;
        self.arrive(framed).await
    }

    pub async fn redo(&mut self) -> Result<(), WorldError> {
        match (self.future.pop(), &mut self.present) {
            (Some(Redoable::Changes(undone)), Some(timeline)) => {
                self.goal = timeline.redo(undone).await?;
                Ok(())
            }
            (Some(Redoable::Timeline(next)), _) => {
                let (framed, (left, outcome)) = (next.1, self.wake(next.0).await);
                match outcome {
                    Ok(()) => self.past.push((left, framed)),
                    Err(_) => self.future.push(Redoable::Timeline(Box::new((left, framed)))),
                }
                outcome?;
                self.arrive(framed).await
            }
            _ => Ok(()),
        }
    }

    /// Swaps a dormant timeline for the present one, and returns whichever is then dormant.
    async fn wake(
        &mut self,
        dormant: SuspendedTimeline,
    ) -> (SuspendedTimeline, Result<(), WorldError>) {
        match dormant.wake().await {
            Ok((woken, goal)) => {
                (self.replace(woken, goal).expect("only a timeline can have a past"), Ok(()))
            }
            Err(failure) => (failure.0, Err(failure.1)),
        }
    }

    fn replace(&mut self, timeline: Timeline, goal: u64) -> Option<SuspendedTimeline> {
        let before = std::mem::replace(&mut self.goal, goal);
        self.present.replace(timeline).map(|replaced| replaced.into_dormant(before))
    }

    /// Finishes the change to a timeline that has been woken.
    async fn arrive(&mut self, framed: Framed) -> Result<(), WorldError> {
        self.is_new |= framed == Framed::Afresh;
        self.limit_memory();
        self.timeline()?.catch_up_with_log().await
    }

    /// Keeps the cells of only the nearest dormant timelines.
    fn limit_memory(&mut self) {
        let Some(world) = self.present.as_ref().map(Timeline::world) else { return };
        let budget = world.gpu.capacity.memory.0;
        let mut room =
            (budget / MEMORY_PARTS).min(budget.saturating_sub(2 * world.cells().bytes()));
        let ahead = self.future.iter_mut().rev().filter_map(|future| match future {
            Redoable::Timeline(next) => Some(&mut **next),
            Redoable::Changes(_) => None,
        });
        for (dormant, _) in ahead.chain(self.past.iter_mut().rev()) {
            match room.checked_sub(dormant.bytes()) {
                Some(left) => room = left,
                None => dormant.free_cells(),
            }
        }
    }
}
