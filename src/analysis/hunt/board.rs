//! The soups that run on boards of one size, which are a batch.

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
/// However few places a board has, so many soups may wait for it before it holds up new ones.
const LEAST_QUEUE: usize = 64;

/// Cells on their way to a review.
pub struct PendingReadback {
    pub words: Readback,
    pub arrivals: Vec<SoupToReview>,
}

/// Why a soup leaves its board with no review.
pub enum ExitReason {
    /// It has touched the border, so its cells since its last review are wrong.
    Overflowed,
    Recalled,
    Unsettled,
}

struct SoupOnBoard {
    run: SoupRun,
    place: u32,
    /// Where the board's corner is on the plane.
    corner: IVec3,
    generation: u64,
    /// A round ago.
    population: u32,
    /// With their generations: a round ago, and when its time on this board last doubled.
    fingerprints: [Option<(u64, u64)>; 2],
}

pub struct Board {
    rule: Rule,
    bounds: Region,
    places: u32,
    /// It is made for the first soup that needs it.
    batch: Option<Batch>,
    free: Vec<u32>,
    waiting: VecDeque<SoupRun>,
    running: Vec<SoupOnBoard>,
    /// Each with the cells to read.
    due: Vec<(SoupOnBoard, ReviewReason, Region)>,
}

impl Board {
    /// It has one `part` of the places that would keep the adapter busy.
    pub fn new(gpu: &Gpu, rule: Rule, size: UVec3, part: u32) -> Self {
        let (places, bounds) =
            ((Batch::room(gpu, &rule, size) / part).max(1), Region { min: IVec3::ZERO, size });
        let (waiting, running, due) = Default::default();
        Self {
            rule,
            bounds,
            places,
            batch: None,
            free: (0..places).rev().collect(),
            waiting,
            running,
            due,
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

    /// Cells that are nearer to the border may cross it in a round: a glider on the smallest board, and
    /// anything at all on a large one.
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

    /// Their places are free from then on.
    pub fn send_for_review(&mut self, work: &mut Work) -> Option<PendingReadback> {
        let (batch, mut boxes) =
            (self.batch.as_ref().filter(|_| !self.due.is_empty())?, CellBoxes::default());
        let arrival = |(SoupOnBoard { run, place, corner, generation, .. }, reason, cells): (
            SoupOnBoard,
            ReviewReason,
            Region,
        )| {
            let frame = Region::between(cells.min & IVec3::new(!31, !0, !0), cells.end());
            self.free.push(place);
            SoupToReview {
                run,
                generation,
                reason,
                frame: frame.moved(corner),
                words: boxes.add(place, frame, 1),
            }
        };
        let arrivals = self.due.drain(..).map(arrival).collect();
        let buffer = batch.buffer_for(&boxes);
        batch.take(work, &boxes, &buffer, false);
        Some(PendingReadback { words: work.read(&buffer), arrivals })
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
            none => none.insert(Batch::new(
                &gpu,
                Rules::One(self.rule),
                world,
                self.places,
                gpu.kernel_config(),
            )?),
        };
        if !boxes.is_empty() {
            batch.put(
                work,
                &boxes,
                &gpu.upload("soups", bytemuck::cast_slice(&words), wgpu::BufferUsages::STORAGE),
            );
        }
        batch.enlist(self.running.iter().map(|it| (it.place, self.rule)));
        batch.step(work, ROUND);
        Ok(Some(batch.report(work)))
    }

    /// Sorts the soups by their reports of a round, and returns those that leave with no review.
    pub fn take_reports(&mut self, reports: Vec<Report>) -> Vec<(SoupRun, ExitReason)> {
        let mut leaving = Vec::new();
        // Backwards, since the last takes the place in the list of one that goes.
        for (index, report) in reports.iter().enumerate().rev() {
            let (margin, soup) = (self.margin(), &mut self.running[index]);
            if let Some(fate) = soup.check(report, self.bounds) {
                let SoupOnBoard { run, place, .. } = self.running.swap_remove(index);
                self.free.push(place);
                leaving.push((run, fate));
            } else if let Some(reason) =
                soup.sign_in(report, |cells| self.bounds.contains(cells.grown(margin)))
            {
                let cells = report.bounds.unwrap_or(Figure::of(&[]).frame);
                self.due.push((self.running.swap_remove(index), reason, cells));
            }
        }
        leaving
    }
}

impl SoupOnBoard {
    /// Moves it on by a round, unless it cannot go on from here.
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

    /// A fingerprint that is kept for ever longer finds any period, by Brent's method.
    fn sign_in(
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
