//! The parts of `vida run` that need no GPU: HashLife on its own.

use std::sync::Arc;

use super::Failure;
use super::progress::{self, Bar};
use crate::gpu::AdapterClass;
use crate::hashlife::{Allowance, Ending, HashLife, Run, State};
use crate::pattern::format::Writer;
use crate::pattern::{FURTHEST, Pattern, PatternFile, Region};
use crate::platform;
use crate::scene::{Scene, Setup, Start};
use crate::timeline::GENERATION_SECONDS;
use crate::words::{Count, in_bytes, message};

/// About how long opening an adapter and compiling a kernel take.
const GPU_START_SECONDS: f64 = 0.3;
/// The share of a fast GPU's time that HashLife gets to prove itself, and the most seconds.
const TRIAL_SHARE: f64 = 0.04;
const LONGEST_TRIAL: f64 = 2.0;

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

/// The time for which HashLife is sure to be no slower than opening a fast GPU and running there.
pub fn allowance_before_gpu(file: &PatternFile, generations: u64) -> Allowance {
    let workload = file.pattern.tile_count() as f64 * 16.0 * Pattern::TILE_BYTES as f64;
    let stepping =
        (workload / AdapterClass::Discrete.most_updates_a_second()).max(GENERATION_SECONDS);
    let seconds_per_generation = stepping + GPU_START_SECONDS / generations.max(1) as f64;
    let is_repetitive = file.pattern.stored_tree().is_some_and(|it| it.is_repetitive());
    let trial = if is_repetitive {
        LONGEST_TRIAL
    } else {
        TRIAL_SHARE * seconds_per_generation * generations as f64
    };
    Allowance { seconds: trial.min(LONGEST_TRIAL), seconds_per_generation }
}

/// Runs the cells of `file` under the setup's rule towards `goal`.
pub fn run(setup: &Setup, file: &PatternFile, goal: u64, allowance: Allowance) -> Reached {
    let (mut hashlife, first) = (HashLife::new(setup.rule), file.generation);
    let mut run = Run::new(State { history: 0, generation: first }, goal);
    hashlife.add(run.state, &file.pattern.to_tree());
    let bar = Bar::counting(goal - first, "generations");
    let stop =
        match progress::wait(hashlife.run(&mut run, allowance, &bar.progress, |_, _, _| true)) {
            Ok(Ending::OutOfMemory) if allowance.seconds.is_infinite() => {
                let cause = message!("hashlife-full", limit = in_bytes(hashlife.memory_limit));
                Some(Failure::Other(
                    message!("outgrown", generation = run.state.generation, cause).to_string(),
                ))
            }
            ending => ending.err(),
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

/// Refuses to write a quadtree cell by cell if it is too large for that.
pub fn check_writable(file: &PatternFile, writer: &Writer) -> Result<(), Failure> {
    let Some(tree) = file.pattern.stored_tree().filter(|_| !writer.is_macrocell()) else {
        return Ok(());
    };
    let most = (platform::system_memory() / 4).max(1 << 30) / Pattern::TILE_BYTES;
    let problem = match tree.summary {
        summary if !summary.is_within(Region::overshot_plane()) => {
            format!("cells more than {} from the origin", Count(FURTHEST.into()))
        }
        summary if summary.squares > most => "too many cells to write one by one".into(),
        _ => return Ok(()),
    };
    Err(Failure::Input(format!(
        "generation {} has {problem}: save it as a .mc file",
        Count(file.generation)
    )))
}
