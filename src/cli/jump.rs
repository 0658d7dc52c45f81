//! The parts of `vida run` that need no GPU: HashLife on its own.

use std::sync::Arc;

use pollster::FutureExt;

use super::Failure;
use super::progress::{self, Bar};
use crate::gpu::{AdapterClass, Bytes, Preference};
use crate::hashlife::{Allowance, Ending, HashLife, Run, State};

use crate::pattern::quadtree::{Nodes, Summary, WORLD_TILE_LEVEL};
use crate::pattern::{Pattern, PatternFile, Region};
use crate::platform::Progress;
use crate::scene::{Scene, Setup, Start};

use crate::words::{in_bytes, message};

/// About how long opening an adapter and compiling a kernel take.
const GPU_START_SECONDS: f64 = 0.3;
/// The share of the GPU's time that HashLife gets to prove itself, and the most seconds.
const TRIAL_SHARE: f64 = 0.04;
const LONGEST_TRIAL: f64 = 2.0;
/// Cells that are denser than this, within the squares that have any, are taken for a soup.
const SOUP_DENSITY: f64 = 0.1;
/// The memory that a tile with cells may take in a pool, with the tiles around it, and the smallest default budget.
const MOST_BYTES_PER_TILE: u64 = 48 << 10;
const LEAST_BUDGET: u64 = 1 << 30;

/// Where a run of HashLife ended.
pub struct Reached {
    pub file: Arc<PatternFile>,
    /// Why it cannot go on, if it was interrupted or ran out of memory.
    pub stop: Option<Failure>,
}

/// Returns the scene's cells, if HashLife can run the scene on its own.
pub fn suitable_cells(Scene { setup, interventions, .. }: &Scene) -> Option<&Arc<PatternFile>> {
    let Start::Cells(file) = &setup.start else { return None };
    (HashLife::suits(&setup.rule, setup.edges) && interventions.is_empty()).then_some(file)
}

fn is_soup(cells: &Summary) -> bool {
    cells.population as f64 > SOUP_DENSITY * cells.squares as f64 * 8.0 * Pattern::TILE_BYTES as f64
}

/// The time for which HashLife is no slower than opening a fast adapter of that class and running there. Except on a soup,
/// it also gets as long again as the opening takes, since it starts slowly even where it wins.
fn allowance(class: AdapterClass, cells: &Summary, generations: u64) -> Allowance {
    let stepping =
        class.least_seconds_for(cells.world_tiles as f64 * f64::from(1 << (2 * WORLD_TILE_LEVEL)));
    let seconds_per_generation = stepping + GPU_START_SECONDS / generations.max(1) as f64;
    let trial = (TRIAL_SHARE * seconds_per_generation * generations as f64).min(LONGEST_TRIAL);
    Allowance {
        seconds: trial + if is_soup(cells) { 0.0 } else { GPU_START_SECONDS },
        seconds_per_generation,
    }
}

/// Whether cells are so few that they surely fit the memory budget, if that is `chosen`, or else any adapter's.
pub fn surely_fits(cells: &Summary, chosen: Option<Bytes>) -> bool {
    let bytes = cells.world_tiles.saturating_mul(MOST_BYTES_PER_TILE);
    bytes <= chosen.map_or(LEAST_BUDGET, |it| it.0) && cells.is_within(Region::PLANE)
}

/// Runs the cells of `file` under the setup's rule towards `goal`. If there is a `rival`, it gives up once the adapter
/// that this prefers would be faster. If the cells `must_fit`, it also gives up before they might not fit that adapter.
pub fn run(
    setup: &Setup,
    file: &PatternFile,
    goal: u64,
    rival: Option<&Preference>,
    must_fit: bool,
) -> Reached {
    let (mut hashlife, first, tree) =
        (HashLife::new(setup.rule), file.generation, file.pattern.to_tree());
    let mut run = Run::new(State { history: 0, generation: first }, goal);
    hashlife.add(run.state, &tree);
    let bar = Bar::counting(goal - first, "generations");
    // Finding the adapter takes time and memory too, so at first it is taken to be a fast one.
    let (mut class, mut cells) = (None, tree.summary);
    let stop = loop {
        let now = run.state.generation;
        let time = rival.map_or(Allowance::UNLIMITED, |_| {
            allowance(class.unwrap_or(AdapterClass::Discrete), &cells, goal - now)
        });
        let report = |nodes: &Nodes, root, generation| {
            bar.progress.set(generation - first, goal - first);
            !must_fit || surely_fits(&nodes.summary(root), rival.and_then(|it| it.memory))
        };
        let preference = match (
            progress::wait(hashlife.run(&mut run, time, &Progress::default(), report)),
            rival,
        ) {
            (Ok(Ending::OutOfTime), Some(preference)) => preference,
            (Ok(Ending::OutOfMemory), None) => {
                let cause = message!("hashlife-full", limit = in_bytes(hashlife.memory_limit));
                break Some(Failure::Other(
                    message!("outgrown", generation = run.state.generation, cause).to_string(),
                ));
            }
            (ending, _) => break ending.err(),
        };
        let before = std::mem::replace(&mut cells, hashlife.summary(&run));
        let has_grown = cells.world_tiles / 2 > before.world_tiles;
        if !has_grown
            && (class.is_some()
                || is_soup(&cells)
                || *class.insert(preference.class().block_on()) == AdapterClass::Discrete)
        {
            break None;
        }
    };
    let (pattern, generation) = (hashlife.tree(&run).into(), run.state.generation);
    let file = PatternFile {
        pattern,
        generation,
        rule: Some(setup.rule),
        comments: file.comments.clone(),
        ..PatternFile::default()
    };
    Reached { file: file.into(), stop }
}
