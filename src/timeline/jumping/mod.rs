//! Takes a world on the plane to a far generation through HashLife, when that is faster than stepping.
//!
//! ```text
//!   pool ── tiles ──▶ quadtree ── HashLife, in a task ──▶ quadtree ── tiles that differ ──▶ pool ── steps ──▶ goal
//! ```
//!
//! A jump lands a little before its goal, since the views and the colourings read the last generations. Until HashLife has
//! won, the GPU steps on while it tries.

use std::sync::Arc;

use async_lock::{Mutex, MutexGuardArc};
use web_time::Instant;

use super::changes::{INTERVAL, MEMORY};
use super::race::Race;
use super::{Timeline, next_multiple};
use crate::gpu::{Gpu, Work};
use crate::hashlife::{Allowance, Ending, HashLife, Run, State};
use crate::pattern::quadtree::{Nodes, Quadtree, Root};
use crate::platform::{Progress, Task};
use crate::scene::{Setup, Start};
use crate::world::{Cells, RowCursor, TileChanges, World, WorldError};

/// The last generation that a jump can reach.
const FURTHEST_JUMP: u64 = 1 << 63;
/// A kept quadtree is used if it is at most this many generations behind the world. Otherwise the world is read again.
const MOST_BEHIND: u64 = 4096;
/// The shortest and the longest jump between two pictures at maximum speed. Both are multiples of the detector's stride.
const LEAPS: [u64; 2] = [48 << 4, 48 << 12];
/// A generation surely fits if there is room for this many tiles around each of its own.
const AMPLE_HALO: u64 = 8;

/// The quadtrees that the timelines of one past share.
pub(super) type SharedHashLife = Arc<Mutex<Option<HashLife>>>;

pub(super) struct Jumps {
    pub race: Race,
    flight: Option<Flight>,
    /// The history of the last run, and the size of jump that it had reached.
    stride: Option<(u64, u64)>,
    /// The generation at which the last jump landed, unless the world has been restored since.
    pub landed: Option<u64>,
}

/// A run of HashLife that is under way.
struct Flight {
    /// The state that it starts from, and the generation that it aims at.
    from: State,
    goal: u64,
    task: Task<Result<Outcome, WorldError>>,
}

/// Where the cells of a run's first state come from.
enum Origin {
    Kept,
    Tree(Arc<Quadtree>),
    Copy(Box<Cells>),
}

/// What a run needs to know about the world that it sets out from.
struct Departure {
    gpu: Gpu,
    generation: u64,
    /// Whether the world waits for the run, and so will still be at `generation`.
    waits: bool,
    allowance: Allowance,
}

struct Outcome {
    run: Run,
    /// The seconds that the run took, and those that it saved the GPU.
    seconds: [f64; 2],
    /// The tiles to change, and the generation that they are relative to, if they are not all the tiles.
    landing: Option<(TileChanges, Option<u64>)>,
    /// Why a later generation would not fit the GPU.
    refusal: Option<WorldError>,
}

impl Jumps {
    pub fn new(gpu: &Gpu, setup: &Setup) -> Self {
        Self {
            race: Race::new(&gpu.capacity, is_repetitive(setup)),
            flight: None,
            stride: None,
            landed: None,
        }
    }

    /// Cancels the run, after the world has changed under it.
    pub fn cancel(&mut self) {
        self.flight = None;
    }

    /// The generation that the run has reached.
    fn reached(&self) -> Option<u64> {
        self.flight.as_ref().map(|it| it.from.generation + it.task.progress.count())
    }
}

fn is_repetitive(setup: &Setup) -> bool {
    first_tree(setup).is_some_and(|it| it.is_repetitive())
}

fn first_tree(setup: &Setup) -> Option<&Arc<Quadtree>> {
    if let Start::Cells(file) = &setup.start { file.pattern.stored_tree() } else { None }
}

impl Timeline {
    /// Whether long runs go by jumps at present, so that the generations on the way cannot be shown.
    pub fn is_jumping(&self) -> bool {
        self.jumps.race.is_hashlife_ahead
    }

    #[cfg(test)]
    pub fn has_running_jump(&self) -> bool {
        self.is_jumping() && self.jumps.flight.as_ref().is_some_and(|it| it.task.is_running())
    }

    /// Makes every run a jump, however short.
    #[cfg(test)]
    pub fn prefer_jumps(&mut self) {
        self.jumps.race = Race::rigged(&self.world.gpu.capacity);
    }

    pub(super) fn starts_repetitive(&self) -> bool {
        is_repetitive(&self.past.setup)
    }

    /// The generation that the timeline could be at in a moment, which is ahead of its world during a jump.
    pub fn progress(&self) -> u64 {
        self.jumps.reached().unwrap_or(0).max(self.world.generation())
    }

    /// The nearest generation that can be shown without losing the progress of a jump.
    pub fn stopping_place(&self) -> u64 {
        let (now, reached) = (self.world.generation(), self.progress());
        if reached > now {
            reached.saturating_add(
                self.lead.max(self.changes.as_ref().map_or(0, |_| MEMORY + INTERVAL)),
            )
        } else {
            now
        }
    }

    /// The generation of the next picture at maximum speed, if the world jumps. Steps are `step_size` generations long.
    pub fn next_leap(&self, step_size: u64) -> u64 {
        let now = self.world.generation();
        let doublings =
            ((now - self.past.first_generation) / 4 / LEAPS[0]).checked_ilog2().unwrap_or(0);
        let leap = (LEAPS[0] << doublings).min(LEAPS[1]);
        if step_size == 1 {
            next_multiple(now, leap)
        } else {
            now.saturating_add(leap.next_multiple_of(step_size))
        }
    }

    /// Whether the last jump skipped generations that the views read.
    pub fn lacks_lead(&self) -> bool {
        let first = self.past.first_generation;
        self.jumps
            .landed
            .is_some_and(|it| it > self.world.generation().saturating_sub(self.lead).max(first))
    }

    /// Skips as much of the way to `horizon` as is worthwhile. Returns whether the world may be stepped now.
    pub fn jump_towards(&mut self, work: &mut Work, horizon: u64) -> Result<bool, WorldError> {
        if !HashLife::suits(&self.world.rule(), self.world.edges()) || self.world.gpu.is_simulated()
        {
            self.jumps.race.is_hashlife_ahead = false;
            return Ok(true);
        }
        let (goal, history) = (self.last_skippable(horizon), self.chapter().id);
        let now = self.world.generation();
        self.jumps
            .flight
            .take_if(|it| it.from.history != history || it.goal > goal || it.goal <= now);
        let ended = self.jumps.flight.as_mut().map(|it| it.task.try_take());
        if let Some(std::task::Poll::Ready(outcome)) = ended {
            self.jumps.flight = None;
            self.land(work, outcome?)?;
        }
        let is_long = goal > self.world.generation();
        if is_long && self.jumps.flight.is_none() {
            self.take_off(work, State { history, generation: goal });
        }
        let waits = is_long && (self.is_jumping() || self.progress() > self.world.generation());
        self.jumps.race.time_gpu(&self.world, (is_long && !waits).then_some(horizon));
        work.awaits_task |= waits;
        Ok(!waits)
    }

    /// The last generation that a jump may land on, for a world that will be drawn at `horizon`.
    fn last_skippable(&self, horizon: u64) -> u64 {
        let next_change = self.past.log.get(self.applied).map(|it| it.generation);
        let tracked = self.changes.as_ref().map(|it| it.skippable_before(horizon));
        next_change
            .into_iter()
            .chain(tracked)
            .chain([FURTHEST_JUMP])
            .fold(horizon.saturating_sub(self.lead), u64::min)
    }

    fn take_off(&mut self, work: &mut Work, goal: State) {
        // Another timeline of the same past may be using the quadtrees, or a cancelled task may not have let go yet.
        let Some(mut shared) = self.past.hashlife.try_lock_arc() else { return };
        let (world, rule) = (&self.world, self.world.rule());
        let (now, chapter) = (world.generation(), self.chapter());
        shared.take_if(|it| it.rule != rule);
        let kept =
            shared.as_ref().and_then(|it| it.latest(goal)).map(|it| (it.generation, Origin::Kept));
        let first = first_tree(&self.past.setup).filter(|_| !chapter.is_edited);
        let known = kept.or(first.map(|it| (chapter.first_generation, Origin::Tree(it.clone()))));
        let known = known.filter(|it| it.0.saturating_add(MOST_BEHIND) >= now);
        let stride = self.jumps.stride.filter(|it| it.0 == goal.history && self.is_jumping());
        let mut run = Run::new(
            State { generation: known.as_ref().map_or(now, |it| it.0), ..goal },
            goal.generation,
        );
        run.stride = stride.map_or(run.stride, |it| it.1);
        let generations = goal.generation - now;
        let Some(allowance) = self.jumps.race.allowance(
            world,
            generations,
            known.is_none(),
            [run.stride, run.state.generation.saturating_sub(now)],
        ) else {
            return;
        };
        let Some(origin) = known.map(|it| it.1).or_else(|| copy_of(world, work)) else {
            self.jumps.race.is_hashlife_ahead = false;
            return;
        };
        let departure = Departure {
            gpu: world.gpu.clone(),
            generation: now,
            waits: self.is_jumping(),
            allowance,
        };
        shared.get_or_insert_with(|| HashLife::new(rule));
        let task =
            Task::spawn(async move |progress| departure.fly(shared, origin, run, &progress).await);
        self.jumps.flight = Some(Flight { from: run.state, goal: goal.generation, task });
    }

    fn land(
        &mut self,
        work: &mut Work,
        Outcome { run, seconds: [spent, saved], landing, refusal }: Outcome,
    ) -> Result<(), WorldError> {
        let (now, generation) = (self.world.generation(), run.state.generation);
        self.jumps.race.settle(spent, saved);
        self.jumps.stride = Some((run.state.history, run.stride));
        let outgrown = |generation, cause: WorldError| WorldError::Outgrown {
            generation,
            cause: cause.into(),
        };
        if let Some((changes, _)) =
            landing.filter(|it| generation > now && it.1.is_none_or(|base| base == now))
        {
            let would_not_fit = |cause: WorldError| {
                outgrown(now, WorldError::WouldNotFit { generation, cause: cause.into() })
            };
            self.world.jump(work, &changes, generation).map_err(would_not_fit)?;
            self.jumps.landed = Some(generation);
            self.past.checkpoints.abandon_copy();
            self.overwritten.clear();
            self.changes.iter_mut().for_each(|it| it.skip_to(&self.world));
        }
        refusal.map_or(Ok(()), |cause| Err(outgrown(self.world.generation(), cause)))
    }
}

/// Copies the cells for a task to read, if the memory budget has room.
fn copy_of(world: &World, work: &mut Work) -> Option<Origin> {
    let cells = Some(world.cells()).filter(|it| it.bytes() <= world.gpu.memory_left())?;
    let copy = cells.blank_like(&world.gpu).ok()?;
    work.without_quota(|work| copy.copy_from(work, cells, &mut RowCursor::default()));
    // The task's submissions must not overtake the copy.
    work.flush();
    Some(Origin::Copy(copy.into()))
}

impl Departure {
    async fn fly(
        self,
        mut shared: MutexGuardArc<Option<HashLife>>,
        origin: Origin,
        mut run: Run,
        progress: &Progress,
    ) -> Result<Outcome, WorldError> {
        let (hashlife, began) =
            (shared.as_mut().expect("it was made for this run"), Instant::now());
        match origin {
            Origin::Kept => {}
            Origin::Tree(tree) => hashlife.add(run.state, &tree),
            Origin::Copy(cells) => hashlife.add(run.state, &cells.read(&self.gpu).await?.to_tree()),
        }
        let allowance = Allowance {
            seconds: self.allowance.seconds - began.elapsed().as_secs_f64(),
            ..self.allowance
        };
        let refusal = self.run_while_it_fits(hashlife, &mut run, allowance, progress).await;
        let saved = self.allowance.seconds_per_generation
            * run.state.generation.saturating_sub(self.generation) as f64;
        let mut landing = None;
        // If the GPU has gone on, it is probably further than a run that lost.
        if saved > if self.waits { 0.0 } else { began.elapsed().as_secs_f64() } {
            let old = hashlife
                .root(State { generation: self.generation, ..run.state })
                .filter(|_| self.waits);
            let new = hashlife.root(run.state).expect("a run's state is kept");
            let changes = TileChanges::between(&self.gpu, hashlife.nodes(), old, new).await?;
            landing = Some((changes, old.map(|_| self.generation)));
        }
        Ok(Outcome { run, seconds: [began.elapsed().as_secs_f64(), saved], landing, refusal })
    }

    /// Runs, unless it meets a generation that would not fit the GPU. Then it returns why, and leaves `run` at a late
    /// generation that does fit.
    async fn run_while_it_fits(
        &self,
        hashlife: &mut HashLife,
        run: &mut Run,
        allowance: Allowance,
        progress: &Progress,
    ) -> Option<WorldError> {
        let fit = |nodes: &Nodes, root: Root, halo| {
            World::check_tree_fits(&self.gpu.capacity, &nodes.summary(root), halo)
        };
        let (mut roomy, mut refusal) = (run.state, None);
        let accepts = |nodes: &Nodes, root, generation| {
            if fit(nodes, root, AMPLE_HALO).is_ok() {
                roomy.generation = generation;
            } else if let Err(cause) = fit(nodes, root, 0) {
                refusal = Some(WorldError::WouldNotFit { generation, cause: cause.into() });
            }
            refusal.is_none()
        };
        let Ending::Refused(mut too_late) = hashlife.run(run, allowance, progress, accepts).await
        else {
            return None;
        };
        while too_late - roomy.generation > 1 + roomy.generation.abs_diff(self.generation) / 16
            && hashlife.root(roomy).is_some()
        {
            let goal = roomy.generation.midpoint(too_late);
            let mut trial = Run { stride: u64::MAX, ..Run::new(roomy, goal) };
            let accepts = |nodes: &Nodes, root, _| fit(nodes, root, AMPLE_HALO).is_ok();
            match hashlife
                .run(&mut trial, Allowance::UNLIMITED, &Progress::default(), accepts)
                .await
            {
                Ending::Arrived => roomy = trial.state,
                _ => too_late = goal,
            }
        }
        run.state =
            hashlife.latest(roomy).unwrap_or(State { generation: self.generation, ..roomy });
        refusal
    }
}

#[cfg(test)]
mod tests;
