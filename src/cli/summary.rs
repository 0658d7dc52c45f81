//! The summary that `vida run` prints at the end.

use serde::Serialize;
use thousands::Separable;

use pollster::FutureExt;

use super::Failure;
use super::list::table;
use super::progress::{self, Bar};
use crate::analysis::census::{Census, Kind};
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

    /// The summary of cells that HashLife has left in a quadtree.
    pub fn of_tree(file: &PatternFile, setup: &Setup, seconds: f64) -> Result<Self, Failure> {
        let cells = file.pattern.to_tree().summary;
        if cells.population == u128::MAX {
            return Err(Failure::input("the population would not fit in 128 bits"));
        }
        Ok(Self {
            rule: setup.rule,
            size: cells.extent.map_or([1; 2], Extent::size).into(),
            edges: setup.edges,
            seed: setup.soup().map(|soup| soup.seed),
            generation: file.generation,
            population: cells.population,
            settled: None,
            census: None,
            adapter: "HashLife on the CPU".into(),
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
        let tally = |kind: &Kind| ObjectCount {
            apgcode: kind.code().into(),
            name: kind.name,
            count: kind.objects.len() as u64,
        };
        self.census = Some(progress::wait(take)??.kinds.iter().map(tally).collect());
        Ok(())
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
