//! Runs many small soups to their ash, and adds up what they leave.
//!
//! ```text
//!   seeds ──▶ SoupPool (GPU) ──▶ counts of known clumps ───────────────────▶ findings
//!               ▲    ├─────────▶ new clumps ──▶ table.rs names them ──╮         ▲
//!               │    ╰─────────▶ a few whole soups ──▶ review.rs ─────┼─────────╯
//!               ╰─────────────────────────────────────────────────────╯
//! ```
//!
//! The CPU works on one submission's clumps and soups while the GPU runs the next.

mod file;
mod findings;
mod lifespan;
mod review;
mod seeds;
mod soups;
mod table;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

pub use findings::{Find, Findings};
use review::Verdict;
use seeds::Seeds;
pub use soups::SoupParams;
use table::ClumpTable;

use super::census::{ClumpCache, PeriodicClump};
use crate::gpu::Gpu;
use crate::world::WorldError;
use crate::world::soup_pool::{Assignment, Ending, Export, Report, SoupPool};

/// The number of soups run first, to detect an exploding rule: one under which fewer than half of them settle.
pub const PROBE: u64 = 32;

pub struct Hunt {
    gpu: Gpu,
    pool: SoupPool,
    findings: Findings,
    /// The seeds that are still to be started, and those among the unfinished that have been crowded out of the pool.
    wanted: Seeds,
    crowded_out: Seeds,
    /// The number of places that take new soups, and the number of soups to offer them.
    places: u32,
    offer: usize,
    running: u64,
    /// The soups that this hunt has finished, and those of them that it has counted.
    finished: u64,
    counted: u64,
    cache: ClumpCache,
    table: ClumpTable,
    /// The last submission's new clumps and whole soups.
    exports: [Vec<Export>; 2],
    /// The seeds of soups that the CPU has finished, and that the GPU still runs.
    retired: Vec<u64>,
    /// Soups that may be among the longest-lived, as a generation by which each had settled and its seed.
    contenders: Vec<(u64, u64)>,
    /// The time spent on making soups and on what the GPU reports, which no GPU would shorten.
    pub own_time: Duration,
}

impl Hunt {
    /// Starts a hunt of those `seeds` that `findings` lacks. One that `is_interactive` has shorter submissions.
    pub fn new(
        gpu: &Gpu,
        findings: Findings,
        seeds: RangeInclusive<u64>,
        is_interactive: bool,
    ) -> Result<Self, WorldError> {
        let rule = findings.soups.rule;
        let pool = SoupPool::new(gpu, &rule, if is_interactive { 8 } else { 1 })?;
        Ok(Self {
            gpu: gpu.clone(),
            wanted: findings.seeds.missing_from(seeds),
            crowded_out: Seeds::default(),
            places: findings.soups.most_places(pool.places()),
            offer: 0,
            pool,
            findings,
            running: 0,
            finished: 0,
            counted: 0,
            cache: ClumpCache::new(rule),
            table: ClumpTable::default(),
            exports: Default::default(),
            retired: Vec::new(),
            contenders: Vec::new(),
            own_time: Duration::ZERO,
        })
    }

    /// The number of soups finished, including those in the findings that the hunt began with.
    pub fn soups_done(&self) -> u64 {
        self.findings.seeds.count()
    }

    /// Whether too few of the first soups have settled for the hunt to start more.
    pub fn explodes(&self) -> bool {
        2 * self.counted < self.finished && self.finished <= PROBE
    }

    /// Runs the soups for a hundred generations or more, and returns whether there is more to do. If the future is dropped
    /// or fails, the hunt is over, but its findings hold.
    pub async fn advance(&mut self) -> Result<bool, WorldError> {
        let room = self.offer.max(self.places.saturating_sub(self.running as u32) as usize);
        let is_probing = 2 * self.counted < PROBE;
        let most = if is_probing { (PROBE - self.running - self.finished) as usize } else { room };
        let offered = Vec::from_iter(self.wanted.iter().take(most));
        if offered.is_empty() && self.running == 0 {
            return Ok(false);
        }
        let (mut work, started) = (self.gpu.one_off_work(), Instant::now());
        let assignment = Assignment {
            places: self.places,
            offered: &offered,
            cells: &self.findings.soups.blocks(&mut work, &offered),
            retired: &std::mem::take(&mut self.retired),
            learnt: &self.table.take_changes(),
        };
        self.own_time += started.elapsed();
        let (pending, was_alone) = (self.pool.run(work, assignment), self.running <= 1);

        let ([clumps, soups], started) = (std::mem::take(&mut self.exports), Instant::now());
        let named = table::name(&mut self.cache, clumps).await;
        for soup in soups {
            self.review(soup).await?;
        }
        self.own_time += started.elapsed();
        let (report, started) = (pending.wait().await?, Instant::now());
        let taken = &offered[..report.taken.min(offered.len())];
        taken.iter().for_each(|&seed| self.wanted.remove(seed));
        (self.running, self.offer) = (self.running + taken.len() as u64, taken.len() * 3 / 2);
        self.record(report, was_alone && self.running <= 1).await?;
        self.table.learn(named, &self.findings);
        self.own_time += started.elapsed();
        Ok(true)
    }

    /// Adds a submission's results to the findings.
    async fn record(&mut self, report: Report, was_alone: bool) -> Result<(), WorldError> {
        let mut sightings = Vec::new();
        for &(seed, generation, slot) in &report.sightings {
            let clump = self.table.clump(slot).clone();
            sightings.push((self.phase_counted(&clump, seed, generation).await?, clump));
        }
        for (&(seed, generation, slot), (phase, clump)) in report.sightings.iter().zip(sightings) {
            let finds = &mut self.findings.finds;
            clump.codes_after(phase).iter().for_each(|code| finds.count(code, seed, generation));
            self.table.note_sighting(slot, &self.findings);
        }
        self.table.add_counts(&report.counts, &mut self.findings);
        let mut is_crowded = false;
        for (seed, generation, ending) in report.endings {
            match ending {
                _ if self.findings.seeds.contains(seed) => {}
                Ending::Settled => self.finish(seed, Some(generation), true),
                Ending::CrowdedOut if !was_alone => {
                    self.wanted.add(seed..=seed);
                    self.crowded_out.add(seed..=seed);
                    (self.running, is_crowded) = (self.running - 1, true);
                }
                Ending::CrowdedOut | Ending::Unsettled => self.finish(seed, None, false),
            }
        }
        // Fewer soups run until those that were crowded out have finished. In the end, one has the pool to itself.
        if is_crowded {
            self.places = (self.places / 2).max(1);
        } else if self.crowded_out.count() == 0 {
            self.places = (self.places + self.places / 16 + 1).min(self.pool.places());
        }
        self.exports = [report.new_clumps, report.whole_soups];
        Ok(())
    }

    /// How long after `generation` the soup's census is taken, if that matters to which objects `clump` is made of.
    /// `vida run` takes it when the soup has just settled.
    async fn phase_counted(
        &mut self,
        clump: &Arc<PeriodicClump>,
        seed: u64,
        generation: u64,
    ) -> Result<i64, WorldError> {
        if clump.codes().is_some() {
            return Ok(0);
        }
        let lifespan = self.lifespan((generation, seed)).await?;
        Ok(lifespan.map_or(0, |it| it as i64 - generation as i64))
    }

    async fn lifespan(&mut self, contender: (u64, u64)) -> Result<Option<u64>, WorldError> {
        lifespan::of(&self.gpu, &mut self.cache, &self.findings.soups, contender).await
    }

    async fn review(
        &mut self,
        Export { owner: seed, generation, cells }: Export,
    ) -> Result<(), WorldError> {
        if self.findings.seeds.contains(seed) || self.wanted.contains(seed) {
            return Ok(());
        }
        match review::verdict(&mut self.cache, &cells).await {
            Verdict::TooEarly => return Ok(()),
            Verdict::Hopeless => self.finish(seed, None, false),
            Verdict::Grows { emitters, others } => {
                for code in emitters.iter().chain(&others) {
                    self.findings.finds.count(code, seed, generation);
                }
                self.findings.add_growing(seed, emitters);
                self.finish(seed, None, true);
            }
            Verdict::Settled(clumps) => {
                let phase = match clumps.iter().find(|it| it.codes().is_none()) {
                    Some(clump) => self.phase_counted(clump, seed, generation).await?,
                    None => 0,
                };
                for code in clumps.iter().flat_map(|it| it.codes_after(phase)) {
                    self.findings.finds.count(code, seed, generation);
                }
                self.finish(seed, Some(generation), true);
            }
        }
        self.retired.push(seed);
        Ok(())
    }

    fn finish(&mut self, seed: u64, settled_by: Option<u64>, is_counted: bool) {
        match settled_by {
            Some(generation) if generation >= self.findings.shortest_of_longest() => {
                self.contenders.push((generation, seed))
            }
            Some(_) => {}
            None => self.findings.add_unsettled(seed),
        }
        self.findings.seeds.add(seed..=seed);
        self.crowded_out.remove(seed);
        (self.running, self.finished) = (self.running - 1, self.finished + 1);
        self.counted += u64::from(is_counted);
    }

    /// Times the soup that is likeliest to be among the longest-lived, and returns whether there was one.
    pub async fn time_contender(&mut self) -> Result<bool, WorldError> {
        let shortest = self.findings.shortest_of_longest();
        self.contenders.retain(|&(bound, _)| bound >= shortest);
        self.contenders.sort_unstable();
        let Some((bound, seed)) = self.contenders.pop() else { return Ok(false) };
        if let Some(lifespan) = self.lifespan((bound, seed)).await? {
            self.findings.add_lifespan(seed, lifespan);
        }
        Ok(true)
    }

    /// The findings from every soup that has finished, with the lifespans of only those that have been timed.
    pub fn findings_so_far(&self) -> &Findings {
        &self.findings
    }

    pub async fn findings(&mut self) -> Result<&Findings, WorldError> {
        while self.time_contender().await? {}
        Ok(&self.findings)
    }
}
