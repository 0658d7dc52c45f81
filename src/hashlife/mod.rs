//! HashLife: a faster way to a later generation of a regular pattern on the plane. It knows no GPU.

mod memo;
#[cfg(test)]
mod tests;

use std::time::Duration;

use memo::Memo;
use web_time::Instant;

use crate::pattern::Edges;
use crate::pattern::quadtree::{Nodes, Quadtree, Root, Summary};
use crate::platform::{self, Progress, Yielder};
use crate::rule::{Rule, SquareStepper};

/// The most generations whose roots are kept.
const MOST_STATES: usize = 32;
/// The generations in a run's first jump, and how many times longer each jump is than the last while the run is young.
const FIRST_STRIDE: u64 = 16;
const GROWTH: u64 = 8;
const YOUTH: Duration = Duration::from_millis(250);

/// One generation of one history. The caller gives each history a number, and within it the generation determines the cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct State {
    pub history: u64,
    pub generation: u64,
}

/// How long a run may take: some seconds, and more for each generation that it has made.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    pub seconds: f64,
    pub seconds_per_generation: f64,
}

impl Allowance {
    pub const UNLIMITED: Self = Self { seconds: f64::INFINITY, seconds_per_generation: 0.0 };
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Arrived,
    OutOfTime,
    /// The nodes that are in use fill the memory limit.
    OutOfMemory,
    /// The caller did not accept this generation, so the run stays at the one before.
    Refused(u64),
}

pub struct HashLife {
    pub rule: Rule,
    /// The bytes at which garbage is collected.
    pub memory_limit: u64,
    /// The number of garbage collections so far. Each gives the nodes new ids.
    pub collections: u32,
    memo: Memo,
    /// The least recently made or used first.
    states: Vec<(State, Root)>,
}

/// A run towards a goal. If its future is dropped, `state` is still the last generation that it reached.
#[derive(Clone, Copy)]
pub struct Run {
    pub state: State,
    pub goal: u64,
    /// The generations in the next jump. Jumps grow, so that a run shows progress, and a hopeless one is cheap to try.
    pub stride: u64,
}

impl Run {
    pub fn new(state: State, goal: u64) -> Self {
        Self { state, goal, stride: FIRST_STRIDE }
    }
}

impl HashLife {
    pub fn suits(rule: &Rule, edges: Edges) -> bool {
        edges == Edges::Grow && !rule.is_3d() && !rule.has_decay()
    }

    pub fn new(rule: Rule) -> Self {
        let memory_limit = (platform::system_memory() / 16).clamp(256 << 20, 2 << 30);
        Self {
            rule,
            memory_limit,
            collections: 0,
            memo: Memo::new(SquareStepper::new(rule)),
            states: Vec::new(),
        }
    }

    pub fn nodes(&self) -> &Nodes {
        &self.memo.nodes
    }

    pub fn add(&mut self, state: State, tree: &Quadtree) {
        let root = tree.copy_into(&mut self.memo.nodes);
        self.keep(state, root);
    }

    fn keep(&mut self, state: State, root: Root) {
        self.states.retain(|it| it.0 != state);
        self.states.push((state, root));
        if self.states.len() > MOST_STATES {
            // The oldest is usually a start, which a rewind needs.
            self.states.remove(1);
        }
    }

    pub fn root(&self, state: State) -> Option<Root> {
        self.states.iter().find(|it| it.0 == state).map(|it| it.1)
    }

    /// The latest state that is kept, among those of the same history up to `last`.
    pub fn latest(&self, last: State) -> Option<State> {
        let states = self.states.iter().map(|it| it.0);
        states
            .filter(|it| it.history == last.history && it.generation <= last.generation)
            .max_by_key(|it| it.generation)
    }

    pub fn summary(&self, run: &Run) -> Summary {
        self.nodes().summary(self.root(run.state).expect("a run's state is kept"))
    }

    /// Returns the cells of the state that a run has reached.
    pub fn tree(&self, run: &Run) -> Quadtree {
        Quadtree::extract(self.nodes(), self.root(run.state).expect("a run's state is kept"))
    }

    /// Continues a run whose state is kept. `accepts` sees each generation that a jump reaches. `progress` counts generations.
    pub async fn run(
        &mut self,
        run: &mut Run,
        allowance: Allowance,
        progress: &Progress,
        mut accepts: impl FnMut(&Nodes, Root, u64) -> bool,
    ) -> Ending {
        let (first, began, mut yielder) =
            (run.state.generation, Instant::now(), Yielder::default());
        while run.state.generation < run.goal {
            let (now, root) =
                (run.state.generation, self.root(run.state).expect("a run's state is kept"));
            let seconds =
                allowance.seconds + allowance.seconds_per_generation * (now - first) as f64;
            let is_late = || began.elapsed().as_secs_f64() > seconds;
            let (left, limit) = (run.goal - now, self.memory_limit);
            let generations = if left / 2 <= run.stride { left } else { run.stride };
            let pause = |bytes| bytes > limit || yielder.is_due() || is_late();
            match self.memo.advance(root, now, generations, &pause) {
                Some(root) => {
                    if !accepts(self.nodes(), root, now + generations) {
                        return Ending::Refused(now + generations);
                    }
                    run.state.generation += generations;
                    self.keep(run.state, root);
                    let done = run.state.generation - first;
                    progress.set(done, run.goal - first);
                    let stride = if began.elapsed() < YOUTH {
                        done.saturating_mul(GROWTH)
                    } else {
                        done / 2
                    };
                    run.stride = run.stride.max(1 << stride.max(1).ilog2());
                }
                None if is_late() => return Ending::OutOfTime,
                None if self.memo.bytes() > limit && !self.collect_garbage(run.state) => {
                    return Ending::OutOfMemory;
                }
                None => {}
            }
            yielder.tick().await;
        }
        Ending::Arrived
    }

    /// Frees what a run at `present` does not need, and returns whether enough is free to go on.
    fn collect_garbage(&mut self, present: State) -> bool {
        self.collections += 1;
        self.memo.collect_garbage(self.states.iter_mut().map(|it| &mut it.1));
        if self.memo.bytes() > self.memory_limit / 2 && self.states.len() > 2 {
            let first = self.states[0].0;
            self.states.retain(|it| it.0 == present || it.0 == first);
            return self.collect_garbage(present);
        }
        self.memo.bytes() < self.memory_limit / 4 * 3
    }
}
