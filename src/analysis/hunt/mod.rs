//! Runs many small soups on the plane to their ash, and adds up what they leave.
//!
//! ```text
//!   soups ──▶ review (CPU) ──▶ the smallest board that fits ──▶ a round (GPU) ─┐
//!               │    ▲                                             ▲           │
//!               ▼    ╰── it nears the border, or seems to repeat ──┴─ if not ──╯
//!            findings
//! ```
//!
//! A review takes out the ships that are leaving, and steps what remains to prove that it repeats. Every round checks
//! that a soup has touched neither its border nor a ship that was taken out. A soup that fails this check goes back to
//! an earlier review.

mod board;
mod file;
mod findings;
mod lifespan;
mod review;
mod seeds;
mod soup_run;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;
use std::sync::Mutex;

use glam::{IVec3, UVec3};
use rayon::prelude::*;

use board::{Board, ExitReason, PendingReadback};
pub use findings::{Find, Findings, SoupParams};
use review::{ReviewReason, Reviewer, SoupToReview};
use seeds::Seeds;
use soup_run::{Ash, SoupRun};

use crate::gpu::{Gpu, Work};
use crate::pattern::Region;
use crate::world::{Block, WorldError};

/// Generations between two checks of a soup. It is a multiple of every pass depth, and of the period of most ash.
const ROUND: u64 = 48;
/// A soup that lasts longer, has more cells, or outgrows the last board is unsettled.
pub const MOST_GENERATIONS: u64 = 120_000;
pub const MOST_CELLS: u32 = 50_000;
const BOARDS: [[u32; 2]; 6] =
    [[128, 128], [256, 256], [384, 384], [512, 512], [1024, 1024], [2048, 2048]];
pub const WIDEST_PATCH: u32 = 256;
/// The number of soups run first, to detect an exploding rule: one under which fewer than half of them settle.
pub const PROBE: u64 = 32;
/// Soups that may be among the longest-lived are timed in groups of this many.
const MOST_CONTENDERS: usize = 512;

pub struct Hunt {
    gpu: Gpu,
    /// The findings so far, without the finds that the reviewers still hold.
    findings: Findings,
    /// The seeds that are still to be started.
    wanted: Seeds,
    is_interactive: bool,
    started: u64,
    settled: u64,
    boards: Vec<Board>,
    /// Cells that have come from the GPU, to be reviewed while it makes the next round.
    arrived: Vec<(Vec<u64>, Vec<SoupToReview>)>,
    /// One reviewer for each core.
    reviewers: Vec<Reviewer>,
    /// Settled soups that may be among the longest-lived, and have not been timed yet.
    contenders: Vec<Ash>,
}

impl Hunt {
    /// Starts a hunt of those `seeds` that `findings` lacks. A hunt that `is_interactive` in the window has quicker rounds,
    /// and does not time the longest soups.
    pub fn new(
        gpu: &Gpu,
        findings: Findings,
        seeds: RangeInclusive<u64>,
        is_interactive: bool,
    ) -> Self {
        let soups = findings.soups;
        let board = |&[x, y]: &[u32; 2]| {
            Board::new(gpu, soups.rule, UVec3::new(x, y, 1), if is_interactive { 8 } else { 1 })
        };
        Self {
            gpu: gpu.clone(),
            wanted: findings.seeds.missing_from(seeds),
            findings,
            is_interactive,
            started: 0,
            settled: 0,
            boards: BOARDS.iter().map(board).collect(),
            arrived: Vec::new(),
            reviewers: (0..rayon::current_num_threads()).map(|_| Reviewer::new(soups)).collect(),
            contenders: Vec::new(),
        }
    }

    /// The number of soups finished, including those in the findings that the hunt began with.
    pub fn soups_done(&self) -> u64 {
        self.findings.seeds.count()
    }

    /// Whether too few of the first soups have settled for the hunt to start more.
    pub fn explodes(&self) -> bool {
        2 * self.settled < self.started && self.started <= PROBE
    }

    /// Makes a round on every board, and returns whether there is more to do. If the future is dropped
    /// or fails, the hunt is over, but its findings hold.
    pub async fn run_round(&mut self) -> Result<bool, WorldError> {
        let mut work = self.gpu.one_off_work();
        let mut readbacks = Vec::from_iter(self.order_soups(&mut work));
        let mut reports = Vec::new();
        for board in &mut self.boards {
            readbacks.extend(board.send_for_review(&mut work));
            reports.push(board.make_round(&mut work)?);
        }
        work.submit();
        let is_busy = !(self.arrived.is_empty()
            && readbacks.is_empty()
            && reports.iter().all(Option::is_none));
        self.review();
        for PendingReadback { words, soups } in readbacks {
            self.arrived.push((words.wait().await?, soups));
        }
        for (index, reports) in reports.into_iter().enumerate() {
            let Some(reports) = reports else { continue };
            for (run, exit) in self.boards[index].take_reports(reports.wait().await?) {
                match exit {
                    ExitReason::Overflowed => self.place(run, index + 1),
                    ExitReason::Recalled => self.place(run, 0),
                    ExitReason::Unsettled => self.findings.add_unsettled(run.seed),
                }
            }
        }
        Ok(is_busy)
    }

    /// Seeds enough new soups to keep the first board full and reads them back, unless a larger board is behind.
    fn order_soups(&mut self, work: &mut Work) -> Option<PendingReadback> {
        let coming = self.arrived.iter().map(|it| it.1.len()).sum::<usize>();
        let room =
            (2 * self.boards[0].places()).saturating_sub(self.boards[0].soups() + coming) as u64;
        let allowed = if 2 * self.settled < PROBE { PROBE - self.started } else { room };
        if self.boards[1..].iter().any(Board::is_behind) {
            return None;
        }
        let seeds = std::iter::from_fn(|| self.wanted.pop_first());
        let seeds = Vec::from_iter(seeds.take(room.min(allowed) as usize));
        self.started += seeds.len() as u64;

        let setup = self.findings.soups.setup(*seeds.first()?);
        let patch = setup.seeded().expect("it is no whole world");
        let frame = Region::between(patch.min & IVec3::new(!31, !0, !0), patch.end());
        let soups = Vec::from_iter(seeds.iter().map(|&seed| self.findings.soups.soup(seed)));
        let first = Block::first_of(&self.gpu, soups.len(), frame);
        first.fill_with_soups(work, &soups, setup.bounds());
        let length = Block::plane_words(frame.size) as usize / 2;
        let soup = |(at, &seed): (usize, &u64)| SoupToReview {
            run: SoupRun::new(seed),
            generation: 0,
            reason: ReviewReason::Fresh,
            frame,
            words: at * length..(at + 1) * length,
        };
        Some(PendingReadback {
            words: work.read(&first.buffer),
            soups: seeds.iter().enumerate().map(soup).collect(),
        })
    }

    fn review(&mut self) {
        let (words, soups): (Vec<_>, Vec<_>) =
            std::mem::take(&mut self.arrived).into_iter().unzip();
        let with_words = soups
            .into_iter()
            .zip(&words)
            .flat_map(|(all, words)| all.into_iter().map(move |it| (it, words)));
        let queue = Mutex::new(with_words);
        let shortest =
            if self.is_interactive { u64::MAX } else { self.findings.shortest_of_longest() };
        // Where there are no threads, rayon uses this one.
        self.reviewers.par_iter_mut().with_max_len(1).for_each(|reviewer| {
            let next =
                || Vec::from_iter(queue.lock().expect("no review is under way").by_ref().take(16));
            for (soup, words) in
                std::iter::repeat_with(next).take_while(|it| !it.is_empty()).flatten()
            {
                reviewer.review(soup, words, shortest);
            }
        });
        for index in 0..self.reviewers.len() {
            let reviewer = &mut self.reviewers[index];
            self.settled += reviewer.settled.len() as u64;
            reviewer.settled.drain(..).for_each(|seed| self.findings.seeds.add(seed..=seed));
            self.contenders.append(&mut reviewer.contenders);
            std::mem::take(&mut reviewer.unfinished).into_iter().for_each(|run| self.place(run, 0));
        }
        if self.contenders.len() >= MOST_CONTENDERS {
            self.time_contenders();
        }
    }

    /// Queues a soup for the first board that it fits, starting at board `least`.
    fn place(&mut self, run: SoupRun, least: usize) {
        match self.boards[least..].iter_mut().find(|board| board.fits(&run)) {
            Some(board) => board.add(run),
            None => self.findings.add_unsettled(run.seed),
        }
    }

    /// Works out exact lifespans. A soup is reviewed after it settles, so only those reviewed latest can be longest.
    fn time_contenders(&mut self) {
        let mut contenders = std::mem::take(&mut self.contenders);
        contenders.sort_unstable_by_key(|ash| std::cmp::Reverse(ash.generation()));
        let stepper = &self.reviewers[0].cache.stepper;
        for some in contenders.chunks(self.reviewers.len()) {
            let shortest = self.findings.shortest_of_longest();
            let may_count = some.par_iter().filter(|ash| ash.generation() >= shortest);
            let timed: Vec<_> =
                may_count.map(|ash| (ash.run.seed, ash.lifespan(stepper))).collect();
            timed
                .into_iter()
                .for_each(|(seed, generation)| self.findings.add_lifespan(seed, generation));
        }
    }

    /// The findings from every soup that has finished.
    pub fn findings(&mut self) -> &Findings {
        self.time_contenders();
        for reviewer in &mut self.reviewers {
            self.findings.finds.add(std::mem::take(&mut reviewer.finds));
        }
        &self.findings
    }
}
