//! The summary that `vida run` prints at the end.

use serde::Serialize;
use thousands::Separable;

use pollster::FutureExt;

use super::Failure;
use super::list::table;
use super::progress::{self, Bar};
use crate::analysis::census::{Census, Kind, WorldFacts};
use crate::analysis::{Fate, Settled};
use crate::pattern::quadtree::Extent;
use crate::pattern::{Edges, PatternFile, SizeText};
use crate::rule::Rule;
use crate::scene::Setup;
use crate::words::{Count, message};
use crate::world::World;

/// The fields of `--json`.
#[derive(Serialize)]
pub struct Summary {
    rule: Rule,
    size: Vec<u128>,
    edges: Edges,
    seed: Option<u64>,
    generation: u64,
    population: u128,
    settled: Option<Settled>,
    #[serde(skip_serializing_if = "Option::is_none")]
    census: Option<Vec<ObjectCount>>,
    adapter: String,
    seconds: f64,
}

#[derive(Serialize)]
struct ObjectCount {
    apgcode: String,
    name: Option<&'static str>,
    count: u64,
}

impl Summary {
    pub fn of(
        world: &World,
        setup: &Setup,
        settled: Option<Settled>,
        seconds: f64,
    ) -> Result<Self, Failure> {
        let size = world.cells().visible().size.to_array().map(u128::from);
        Ok(Self {
            rule: world.rule(),
            size: size[..if world.rule().is_3d() { 3 } else { 2 }].to_vec(),
            edges: setup.edges,
            seed: setup.soup().map(|soup| soup.seed),
            generation: world.generation(),
            population: world.cells().measure(&world.gpu).block_on()?.population.into(),
            settled,
            census: None,
            adapter: world.gpu.name(),
            seconds,
        })
    }

    /// The summary of cells that are not on a GPU.
    pub fn of_file(file: &PatternFile, setup: &Setup, seconds: f64) -> Result<Self, Failure> {
        let cells = file.board_and_margin().0;
        let (population, extent) = match cells.stored_tree().filter(|_| setup.edges == Edges::Grow)
        {
            Some(tree) => (tree.summary.population, tree.summary.extent.map(Extent::size)),
            None => (
                cells.population().into(),
                cells.bounds().map(|it| [it.size.x, it.size.y].map(u128::from)),
            ),
        };
        if population == u128::MAX {
            return Err(Failure::input("the population would not fit in 128 bits"));
        }
        let is_endless = setup.edges.extent(setup.bounds()).size.cmpne(setup.size);
        let side = |axis: usize| {
            extent.filter(|_| is_endless.test(axis)).map_or(setup.size[axis].into(), |it| it[axis])
        };
        Ok(Self {
            rule: setup.rule,
            size: (0..if setup.rule.is_3d() { 3 } else { 2 }).map(side).collect(),
            edges: setup.edges,
            seed: setup.soup().map(|soup| soup.seed),
            generation: file.generation,
            population,
            settled: None,
            census: None,
            adapter: "CPU".into(),
            seconds,
        })
    }

    pub fn add_census(&mut self, world: World) -> Result<(), Failure> {
        let has_ships = self.settled.is_some_and(|settled| settled.kind == Fate::Ships);
        let bar = Bar::percent();
        let take = async {
            if has_ships {
                Census::of_outcome(world, &bar.progress).await
            } else {
                Census::of(&world, &bar.progress).await
            }
        };
        self.set_census(&progress::wait(take)??);
        Ok(())
    }

    pub fn add_census_of_file(&mut self, file: &PatternFile, setup: &Setup) -> Result<(), Failure> {
        let facts = WorldFacts::new(setup.rule, setup.topology(), file.generation);
        self.set_census(
            &Bar::percent()
                .during(|it| progress::wait(Census::of_cells(&file.pattern, facts, it)))?,
        );
        Ok(())
    }

    fn set_census(&mut self, census: &Census) {
        let tally = |kind: &Kind| ObjectCount {
            apgcode: kind.code().into(),
            name: kind.name,
            count: kind.objects.len() as u64,
        };
        self.census = Some(census.kinds.iter().map(tally).collect());
    }

    pub fn json(&self) -> String {
        serde_json::to_string(self).expect("plain fields")
    }

    /// Formats the summary as text. `was_to_settle` is whether `--until settled` was given.
    pub fn in_words(&self, size: SizeText, was_to_settle: bool) -> String {
        let place = match self.edges {
            Edges::Torus => format!("a {size} torus"),
            Edges::Wall => format!("a {size} walled world"),
            Edges::Open => format!("a {size} open board"),
            Edges::Grow => "the unbounded plane".into(),
            Edges::Tube { axis } | Edges::Strip { axis } => format!(
                "an endless {}, {} cells across",
                self.edges.name(),
                size.0[1 - usize::from(axis)]
            ),
            edges => format!("a {size} world with {edges} edges"),
        };
        let mut lines = vec![format!(
            "generation {}, population {}: {} on {place}{}, in {:.2} s",
            Count(self.generation),
            self.population.separate_with_commas(),
            self.rule,
            self.seed.map(|seed| format!(", seed {seed}")).unwrap_or_default(),
            self.seconds,
        )];
        match self.settled {
            Some(settled) => lines.push(message!("world-settled", settled).to_string()),
            None if was_to_settle => lines.push("the world has not settled".into()),
            None => {}
        }
        if let Some(census) = self.census.as_ref().filter(|census| !census.is_empty()) {
            let total: u64 = census.iter().map(|tally| tally.count).sum();
            let width = Count(census[0].count).to_string().len();
            let row = |ObjectCount { apgcode, name, count }: &ObjectCount| {
                let share = format!("{:7.3}%", 100.0 * *count as f64 / total as f64);
                let count = format!("{:>width$}", Count(*count));
                vec![count, share, name.unwrap_or_default().into(), apgcode.clone()]
            };
            lines.extend([String::new(), table(&census.iter().map(row).collect::<Vec<_>>())]);
        }
        lines.join("\n")
    }
}
