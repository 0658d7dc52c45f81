//! Follows a small pattern on the plane through HashLife, one generation at a time. For so few cells that is quicker than
//! a GPU, and equal generations are equal roots.

use rustc_hash::FxHashMap;

use super::MOST_GROWTH;
use super::evolution::Evolution;
use crate::analysis::census::{Census, WorldFacts};
use crate::analysis::settling::Escape;
use crate::analysis::{Fate, Settled};
use crate::hashlife::{Allowance, Ending, HashLife, Run, State};
use crate::pattern::quadtree::{NodeMap, Root};
use crate::pattern::{Pattern, PatternFile, Region, Topology};
use crate::platform::{Progress, Yielder};
use crate::rule::Rule;
use crate::world::WorldError;

/// The longest period of the population that is tested as a sign of ash and ships, and the least generations for which
/// it must have held.
const LONGEST_POPULATION_PERIOD: usize = 4096;
const LEAST_PROOF: usize = 192;
/// The generations between two tests for that sign.
const TEST_INTERVAL: usize = 256;

pub struct TreeEvolution {
    hashlife: HashLife,
    /// The run that counts every generation, and its first state.
    run: Run,
    first: State,
    populations: Vec<u64>,
    /// The population of each node, and the generation of each root. Both hold ids, which a garbage collection changes.
    counts: NodeMap<u64>,
    seen: FxHashMap<Root, u64>,
    collections: u32,
}

impl TreeEvolution {
    pub fn of(file: &PatternFile, rule: Rule) -> Self {
        let (mut hashlife, first) =
            (HashLife::new(rule), State { history: 0, generation: file.generation });
        hashlife.add(first, &file.pattern.to_tree());
        let seen = FxHashMap::from_iter(hashlife.root(first).map(|root| (root, first.generation)));
        let (run, populations) =
            (Run::new(first, first.generation), vec![file.pattern.population()]);
        Self { hashlife, run, first, populations, counts: NodeMap::default(), seen, collections: 0 }
    }

    async fn finish(hashlife: &mut HashLife, run: &mut Run) -> Result<(), WorldError> {
        match hashlife.run(run, Allowance::UNLIMITED, &Progress::default(), |_, _, _| true).await {
            Ending::Arrived => Ok(()),
            _ => Err(outgrown(run)),
        }
    }

    /// Makes one more generation, and returns how the pattern has settled if that generation has been seen before.
    async fn step(&mut self) -> Result<Option<Settled>, WorldError> {
        self.run.goal += 1;
        Self::finish(&mut self.hashlife, &mut self.run).await?;
        if std::mem::replace(&mut self.collections, self.hashlife.collections)
            != self.hashlife.collections
        {
            self.counts.clear();
            self.seen.clear();
        }
        let (now, root) =
            (self.run.goal, self.hashlife.root(self.run.state).expect("a run's state is kept"));
        let population = self.hashlife.nodes().population(root.node, &mut self.counts);
        self.populations.push(population);
        if population > self.populations[0] + 2 * MOST_GROWTH {
            return Err(outgrown(&self.run));
        }
        let Some(then) = self.seen.insert(root, now) else { return Ok(None) };
        let kind = match (now - then, population) {
            (1, 0) => Fate::Extinct,
            (1, _) => Fate::Still,
            _ => Fate::Cycle,
        };
        // After a collection the cycle may have begun sooner, which the populations and then the cells show.
        let (period, mut generation) = (now - then, then);
        while self.collections > 0
            && generation > self.first_to_repeat(period, then)
            && self.read(generation - 1, None).await?
                == self.read(generation - 1 + period, None).await?
        {
            generation -= 1;
        }
        Ok(Some(Settled { kind, generation, period }))
    }

    /// The first generation from which the population repeats after `lap`, given that it does from `known`.
    fn first_to_repeat(&self, lap: u64, known: u64) -> u64 {
        let doubtful = 0..(known - self.first.generation) as usize;
        let last = doubtful
            .into_iter()
            .rfind(|&at| self.populations[at] != self.populations[at + lap as usize]);
        self.first.generation + last.map_or(0, |it| it as u64 + 1)
    }

    /// The number of latest generations for which the population has been periodic, if that is long enough to count.
    fn regular_time(&self) -> Option<usize> {
        let latest = self.populations.iter().rev();
        (1..=LONGEST_POPULATION_PERIOD).find_map(|period| {
            let time =
                latest.clone().zip(latest.clone().skip(period)).take_while(|(a, b)| a == b).count();
            (time >= LEAST_PROOF.max(2 * period)).then_some(time)
        })
    }

    async fn escape(&mut self) -> Result<Option<Settled>, WorldError> {
        let now = self.run.goal;
        let (cells, facts) = (
            self.read(now, None).await?,
            WorldFacts::new(self.hashlife.rule, Topology::PLANE, now),
        );
        let census = Census::of_cells(&cells, facts, &Progress::default()).await;
        let Some(Escape { period, lap, expected }) = Escape::of(&census) else { return Ok(None) };
        if self.read(now + lap, None).await? != expected {
            return Ok(None);
        }
        self.populations(now + lap).await?;
        Ok(Some(Settled { kind: Fate::Ships, generation: self.first_to_repeat(lap, now), period }))
    }
}

fn outgrown(run: &Run) -> WorldError {
    WorldError::Outgrown { generation: run.state.generation, cause: WorldError::TooFar.into() }
}

impl Evolution for TreeEvolution {
    async fn settle_by(
        &mut self,
        last: u64,
        progress: &Progress,
    ) -> Result<Option<Settled>, WorldError> {
        let (from, mut yielder, mut next_test) = (self.run.goal, Yielder::default(), 0);
        // What has settled by `last` shows that only afterwards. Those generations also serve the next stage.
        while self.run.goal < last + LEAST_PROOF as u64 {
            let mut settled = self.step().await?;
            let is_last = self.run.goal == last + LEAST_PROOF as u64;
            if settled.is_none()
                && (is_last
                    || self.populations.len().is_multiple_of(TEST_INTERVAL)
                        && self.populations.len() >= next_test)
                && let Some(time) = self.regular_time()
            {
                // A ship may be a long way from what it will hit.
                next_test = self.populations.len() + time / 2;
                settled = self.escape().await?;
            }
            if settled.is_some() {
                return Ok(settled);
            }
            progress.set(self.run.goal.min(last) - from.min(last), last.saturating_sub(from));
            yielder.tick().await;
        }
        Ok(None)
    }

    async fn measure(&mut self) -> Result<(u64, Option<Region>), WorldError> {
        let cells = self.hashlife.summary(&self.run);
        Ok((cells.population as u64, cells.extent.map(|it| it.clamped(Region::PLANE))))
    }

    async fn populations(&mut self, last: u64) -> Result<&[u64], WorldError> {
        let mut yielder = Yielder::default();
        while self.run.goal < last {
            self.step().await?;
            yielder.tick().await;
        }
        Ok(&self.populations[..=(last - self.first.generation) as usize])
    }

    async fn read(
        &mut self,
        generation: u64,
        window: Option<Region>,
    ) -> Result<Pattern, WorldError> {
        let from = self
            .hashlife
            .latest(State { generation, ..self.first })
            .ok_or_else(|| outgrown(&self.run))?;
        let (present, mut run) =
            (self.hashlife.tree(&self.run), Run { stride: u64::MAX, ..Run::new(from, generation) });
        Self::finish(&mut self.hashlife, &mut run).await?;
        let cells = Pattern::from(self.hashlife.tree(&run));
        // The jump may have displaced the state of the run that counts.
        self.hashlife.add(self.run.state, &present);
        Ok(window.map_or_else(|| cells.clone(), |window| cells.split(window).0))
    }
}
