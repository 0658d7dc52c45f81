//! A batch of equal-sized worlds, and the soups that run in it or wait for it.

use std::collections::VecDeque;

use glam::{IVec3, UVec3};

use super::review::{ReviewReason, SoupToReview};
use super::soup_run::SoupRun;
use super::{MOST_CELLS, MOST_GENERATIONS, ROUND};
use crate::analysis::census::{Figure, flat};
use crate::analysis::course::Course;
use crate::gpu::{Gpu, Readback, Work};
use crate::pattern::{Edges, Region};
use crate::rule::Rule;
use crate::world::WorldError;
use crate::world::batch::{Batch, CellBoxes, Report, Reports, Rules};

/// A soup is given a board only if it can spread this far before its next review.
const ELBOW_ROOM: u32 = 4;
/// However few places a board has, this many soups may wait for it before it holds up new soups.
const LEAST_QUEUE: usize = 64;

/// Cells being read back from the GPU, and the soups that they belong to.
pub struct PendingReadback {
    pub words: Readback,
    pub soups: Vec<SoupToReview>,
}

/// Why a soup leaves its board with no review.
pub enum ExitReason {
    /// The soup touched the border, so its cells since its last review are wrong.
    Overflowed,
    /// The soup may have hit a ship that was taken out, and goes back to the review that removed the ship.
    Recalled,
    Unsettled,
}

struct SoupOnBoard {
    run: SoupRun,
    place: u32,
    /// Where the board's corner is on the plane.
    corner: IVec3,
    generation: u64,
    /// The population a round ago.
    population: u32,
    /// Fingerprints with their generations: from a round ago, and from when the soup's time on this board last doubled.
    fingerprints: [Option<(u64, u64)>; 2],
}

pub struct Board {
    rule: Rule,
    bounds: Region,
    places: u32,
    /// Created when the first soup needs it.
    batch: Option<Batch>,
    free: Vec<u32>,
    waiting: VecDeque<SoupRun>,
    running: Vec<SoupOnBoard>,
    /// The soups that are due for review, each with the region to read back.
    due: Vec<(SoupOnBoard, ReviewReason, Region)>,
}

impl Board {
    /// The board gets 1/`part` of the number of places that would keep the adapter busy.
    pub fn new(gpu: &Gpu, rule: Rule, size: UVec3, part: u32) -> Self {
        let places = (Batch::most_worlds(gpu, &rule, size) / part).max(1);
        Self {
            rule,
            bounds: Region { min: IVec3::ZERO, size },
            places,
            batch: None,
            free: (0..places).rev().collect(),
            waiting: VecDeque::new(),
            running: Vec::new(),
            due: Vec::new(),
        }
    }

    pub fn places(&self) -> usize {
        self.places as usize
    }

    pub fn soups(&self) -> usize {
        self.waiting.len() + self.running.len()
    }

    pub fn is_behind(&self) -> bool {
        self.waiting.len() > self.places().max(LEAST_QUEUE)
    }

    /// The distance from the border within which cells may cross it in one round. It allows for a glider on the
    /// smallest board, and for any speed on a large one.
    fn margin(&self) -> UVec3 {
        (self.bounds.size / 9).clamp(flat(14, 14), flat(ROUND as u32 + 2, ROUND as u32 + 2))
    }

    pub fn fits(&self, run: &SoupRun) -> bool {
        let room = run.last_review().1.frame.grown(self.margin() + flat(ELBOW_ROOM, ELBOW_ROOM));
        room.size.cmple(self.bounds.size).all()
    }

    pub fn add(&mut self, run: SoupRun) {
        self.waiting.push_back(run);
    }

    /// Starts reading back the soups that are due for review, and frees their places.
    pub fn send_for_review(&mut self, work: &mut Work) -> Option<PendingReadback> {
        let batch = self.batch.as_ref().filter(|_| !self.due.is_empty())?;
        let (mut boxes, mut soups) = (CellBoxes::default(), Vec::new());
        for (SoupOnBoard { run, place, corner, generation, .. }, reason, cells) in
            self.due.drain(..)
        {
            let frame = Region::between(cells.min & IVec3::new(!31, !0, !0), cells.end());
            let words = boxes.add(place, frame, 1);
            soups.push(SoupToReview { run, generation, reason, frame: frame.moved(corner), words });
            self.free.push(place);
        }
        let buffer = batch.buffer_for(&boxes);
        batch.take(work, &boxes, &buffer, false);
        Some(PendingReadback { words: work.read(&buffer), soups })
    }

    /// Fills the free places, and steps every soup.
    pub fn make_round(&mut self, work: &mut Work) -> Result<Option<Reports>, WorldError> {
        let (mut boxes, mut words) = (CellBoxes::default(), Vec::<u64>::new());
        while let Some(place) = self.free.pop_if(|_| !self.waiting.is_empty()) {
            let run = self.waiting.pop_front().expect("one is waiting");
            let &(generation, ref cells @ Figure { frame, .. }) = run.last_review();
            let (corner, population) =
                (frame.middle() - self.bounds.middle(), cells.population() as u32);
            boxes.add(place, frame.moved(-corner), 1);
            words.extend(&cells.words);
            self.running.push(SoupOnBoard {
                run,
                place,
                corner,
                generation,
                population,
                fingerprints: [None; 2],
            });
        }
        if self.running.is_empty() {
            return Ok(None);
        }
        let (gpu, world) = (work.gpu.clone(), (self.bounds.size, Edges::Grow));
        let batch = match &mut self.batch {
            Some(batch) => batch,
            none => {
                let rules = Rules::One(self.rule);
                none.insert(Batch::new(&gpu, rules, world, self.places, gpu.kernel_config())?)
            }
        };
        if !boxes.is_empty() {
            let bytes = bytemuck::cast_slice(&words);
            batch.put(work, &boxes, &gpu.upload("soups", bytes, wgpu::BufferUsages::STORAGE));
        }
        batch.set_rules(self.running.iter().map(|it| (it.place, self.rule)));
        batch.step(work, ROUND);
        Ok(Some(batch.report(work)))
    }

    /// Acts on the reports of a round: marks soups as due for review, and returns those that leave without one.
    pub fn take_reports(&mut self, reports: Vec<Report>) -> Vec<(SoupRun, ExitReason)> {
        let mut leaving = Vec::new();
        // Backwards, because `swap_remove` moves the last soup.
        for (index, report) in reports.iter().enumerate().rev() {
            let (margin, soup) = (self.margin(), &mut self.running[index]);
            if let Some(exit) = soup.check(report, self.bounds) {
                let SoupOnBoard { run, place, .. } = self.running.swap_remove(index);
                self.free.push(place);
                leaving.push((run, exit));
            } else if let Some(reason) =
                soup.review_reason(report, |cells| self.bounds.contains(cells.grown(margin)))
            {
                let cells = report.bounds.unwrap_or(Figure::of(&[]).frame);
                self.due.push((self.running.swap_remove(index), reason, cells));
            }
        }
        leaving
    }
}

impl SoupOnBoard {
    /// Counts one more round, and returns why the soup must leave the board, if it must.
    fn check(&mut self, report: &Report, board: Region) -> Option<ExitReason> {
        let began = self.generation;
        self.generation += ROUND;
        let trail = report.trail?;
        if !board.contains(trail.grown(flat(1, 1))) {
            return Some(ExitReason::Overflowed);
        }
        let reach = Course::still(trail.moved(self.corner));
        if let Some(ship) = self.run.ship_in_the_way(&reach, began, ROUND as f64) {
            self.run.recall(ship, self.generation);
            return Some(ExitReason::Recalled);
        }
        (self.generation > MOST_GENERATIONS || report.population > MOST_CELLS)
            .then_some(ExitReason::Unsettled)
    }

    /// Returns why the soup needs a review, if it does. Fingerprints kept ever longer find any period (Brent's method).
    fn review_reason(
        &mut self,
        report: &Report,
        has_room: impl Fn(Region) -> bool,
    ) -> Option<ReviewReason> {
        let rounds = (self.generation - self.run.last_review().0) / ROUND;
        let same = self.fingerprints.into_iter().flatten().find(|it| it.0 == report.fingerprint);
        let was_steady =
            std::mem::replace(&mut self.population, report.population) == report.population;
        self.fingerprints[..=rounds.is_power_of_two().into()]
            .fill(Some((report.fingerprint, self.generation)));
        match same {
            Some((_, then)) => Some(ReviewReason::Repeats(self.generation - then)),
            _ if report.population == 0
                || was_steady && rounds.ilog2() >= self.run.false_alarms =>
            {
                Some(ReviewReason::Steady)
            }
            _ => report.bounds.filter(|&cells| !has_room(cells)).map(|_| ReviewReason::NearBorder),
        }
    }
}
