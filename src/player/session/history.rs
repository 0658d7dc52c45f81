//! A timeline, the ones that it replaced, and what has been undone.
//!
//! Undo first reverts the changes in the current timeline, and then returns to the timeline that it replaced.

use crate::timeline::{SuspendedTimeline, Timeline, Undone};

use crate::world::{World, WorldError};

/// How many replaced timelines are kept.
const MOST_SUSPENDED: usize = 32;
/// The cells kept by replaced timelines may use at most the memory budget divided by this.
const MEMORY_PARTS: u64 = 8;

/// Whether switching to a timeline resets the cameras.
#[derive(Clone, Copy, PartialEq)]
pub enum CameraPolicy {
    Reset,
    Keep,
}

enum Redoable {
    Changes(Undone),
    Timeline(Box<(SuspendedTimeline, CameraPolicy)>),
}

#[derive(Default)]
pub struct WorldHistory {
    pub present: Option<Timeline>,
    /// A generation to reach before the world is shown again, playing or not.
    pub goal: u64,
    /// Whether the cameras still need resetting for the current timeline.
    pub is_new: bool,
    past: Vec<(SuspendedTimeline, CameraPolicy)>,
    future: Vec<Redoable>,
}

impl WorldHistory {
    /// Fails if the first timeline could not be created.
    pub fn timeline(&mut self) -> Result<&mut Timeline, WorldError> {
        self.present.as_mut().ok_or(WorldError::Closed)
    }

    /// The generation that the world is at, or is stepping towards.
    pub fn destination(&self) -> u64 {
        self.goal.max(self.present.as_ref().map_or(0, |timeline| timeline.now().generation))
    }

    /// Moves to `generation` or an earlier one, and makes `generation` the goal to catch up with.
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

    /// Clears the redo stack. Call it after each new change.
    pub fn forget_future(&mut self) {
        self.future.clear();
    }

    /// Warms up a new timeline's kernel, and switches to the timeline.
    pub async fn push(&mut self, fresh: Timeline, camera: CameraPolicy) -> Result<(), WorldError> {
        World::warm_up(&fresh.world().gpu, fresh.world().kernel()).await?;
        self.push_ready(fresh, camera);
        Ok(())
    }

    /// Switches to a timeline that is ready to run, and keeps the old one for undo.
    pub fn push_ready(&mut self, fresh: Timeline, camera: CameraPolicy) {
        self.forget_future();
        self.is_new |= camera == CameraPolicy::Reset;
        let (goal, soup) = (fresh.now().generation, fresh.setup().soup());
        let Some(replaced) = self.replace(fresh, goal) else { return };
        // The density slider makes many soups from one seed, and they are undone together.
        let soups = [
            self.past.last().and_then(|(last, _)| last.unedited_soup()),
            replaced.unedited_soup(),
            soup,
        ];
        let is_slider_drag = matches!(soups, [Some(a), Some(b), Some(c)] if a.seed == b.seed && b.seed == c.seed && b != c);
        if !is_slider_drag {
            self.past.push((replaced, camera));
        }
        if self.past.len() > MOST_SUSPENDED {
            let soup =
                self.past[..MOST_SUSPENDED].iter().position(|(it, _)| it.unedited_soup().is_some());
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
        let Some((suspended, camera)) = self.past.pop() else { return Ok(()) };
        let (left, outcome) = self.wake(suspended).await;
        match outcome {
            Ok(()) => self.future.push(Redoable::Timeline(Box::new((left, camera)))),
            Err(_) => self.past.push((left, camera)),
        }
        outcome?;
        self.finish_switch(camera).await
    }

    pub async fn redo(&mut self) -> Result<(), WorldError> {
        match (self.future.pop(), &mut self.present) {
            (Some(Redoable::Changes(undone)), Some(timeline)) => {
                self.goal = timeline.redo(undone).await?;
                Ok(())
            }
            (Some(Redoable::Timeline(next)), _) => {
                let (camera, (left, outcome)) = (next.1, self.wake(next.0).await);
                match outcome {
                    Ok(()) => self.past.push((left, camera)),
                    Err(_) => self.future.push(Redoable::Timeline(Box::new((left, camera)))),
                }
                outcome?;
                self.finish_switch(camera).await
            }
            _ => Ok(()),
        }
    }

    /// Swaps a suspended timeline with the current one. Returns whichever is suspended afterwards.
    async fn wake(
        &mut self,
        suspended: SuspendedTimeline,
    ) -> (SuspendedTimeline, Result<(), WorldError>) {
        match suspended.wake().await {
            Ok((woken, goal)) => {
                (self.replace(woken, goal).expect("only a timeline can have a past"), Ok(()))
            }
            Err(failure) => (failure.0, Err(failure.1)),
        }
    }

    fn replace(&mut self, timeline: Timeline, goal: u64) -> Option<SuspendedTimeline> {
        let before = std::mem::replace(&mut self.goal, goal);
        self.present.replace(timeline).map(|replaced| replaced.suspend(before))
    }

    /// Finishes the change to a timeline that has been woken.
    async fn finish_switch(&mut self, camera: CameraPolicy) -> Result<(), WorldError> {
        self.is_new |= camera == CameraPolicy::Reset;
        self.limit_memory();
        self.timeline()?.catch_up_with_log().await
    }

    /// Frees the cells of suspended timelines, except for the nearest ones that fit in memory.
    fn limit_memory(&mut self) {
        let Some(world) = self.present.as_ref().map(Timeline::world) else { return };
        let budget = world.gpu.capacity.memory.0;
        let mut room =
            (budget / MEMORY_PARTS).min(budget.saturating_sub(2 * world.cells().bytes()));
        let ahead = self.future.iter_mut().rev().filter_map(|future| match future {
            Redoable::Timeline(next) => Some(&mut **next),
            Redoable::Changes(_) => None,
        });
        for (suspended, _) in ahead.chain(self.past.iter_mut().rev()) {
            match room.checked_sub(suspended.bytes()) {
                Some(left) => room = left,
                None => suspended.free_cells(),
            }
        }
    }
}
