//! The soups that run on boards of one size, which are a batch.

use std::collections::VecDeque;

use glam::{IVec3, UVec3};

use super::review::{Arrival, Sign};
use super::trial::Trial;
use super::{MOST_CELLS, MOST_GENERATIONS, ROUND};
use crate::analysis::census::{Figure, flat};
use crate::analysis::course::Course;
use crate::gpu::{Gpu, Readback, Work};
use crate::pattern::{Edges, Region};
use crate::rule::Rule;
use crate::world::WorldError;
use crate::world::batch::{Batch, Parcels, Report, Reports, Rules};

/// A soup is given a board only if it can spread this far before its next review.
const ELBOW_ROOM: u32 = 4;
/// However few places a board has, so many soups may wait for it before it holds up new ones.
const LEAST_QUEUE: usize = 64;

/// Cells on their way to a review.
pub struct Delivery {
    pub words: Readback,
    pub arrivals: Vec<Arrival>,
}

/// Why a soup leaves its board with no review.
pub enum Fate {
    /// It has touched the border, so its cells since its last review are wrong.
    Overflowed,
    Recalled,
    Unsettled,
}

struct Running {
    trial: Trial,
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
    waiting: VecDeque<Trial>,
    running: Vec<Running>,
    /// Each with the cells to read.
    due: Vec<(Running, Sign, Region)>,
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

    pub fn fits(&self, trial: &Trial) -> bool {
        let room = trial.last_review().1.frame.grown(self.margin() + flat(ELBOW_ROOM, ELBOW_ROOM));
        room.size.cmple(self.bounds.size).all()
    }

    pub fn add(&mut self, trial: Trial) {
        self.waiting.push_back(trial);
    }

    /// Their places are free from then on.
    pub fn send_for_review(&mut self, work: &mut Work) -> Option<Delivery> {
        let (batch, mut parcels) =
            (self.batch.as_ref().filter(|_| !self.due.is_empty())?, Parcels::default());
        let arrival = |(Running { trial, place, corner, generation, .. }, sign, cells): (
            Running,
            Sign,
            Region,
        )| {
            let frame = Region::between(cells.min & IVec3::new(!31, !0, !0), cells.end());
            self.free.push(place);
            Arrival {
                trial,
                generation,
                sign,
                frame: frame.moved(corner),
                words: parcels.add(place, frame, 1),
            }
        };
        let arrivals = self.due.drain(..).map(arrival).collect();
        let buffer = batch.buffer_for(&parcels);
        batch.take(work, &parcels, &buffer, false);
        Some(Delivery { words: work.read(&buffer), arrivals })
    }

    /// Fills the free places, and steps every soup.
    pub fn make_round(&mut self, work: &mut Work) -> Result<Option<Reports>, WorldError> {
        let (mut parcels, mut words) = (Parcels::default(), Vec::<u64>::new());
        while let Some(place) = self.free.pop_if(|_| !self.waiting.is_empty()) {
            let trial = self.waiting.pop_front().expect("one is waiting");
            let &(generation, ref cells @ Figure { frame, .. }) = trial.last_review();
            let (corner, population) =
                (frame.middle() - self.bounds.middle(), cells.population() as u32);
            parcels.add(place, frame.moved(-corner), 1);
            words.extend(&cells.words);
            self.running.push(Running {
                trial,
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
                gpu.shape(),
            )?),
        };
        if !parcels.is_empty() {
            batch.put(
                work,
                &parcels,
                &gpu.upload("soups", bytemuck::cast_slice(&words), wgpu::BufferUsages::STORAGE),
            );
        }
        batch.enlist(self.running.iter().map(|it| (it.place, self.rule)));
        batch.step(work, ROUND);
        Ok(Some(batch.report(work)))
    }

    /// Sorts the soups by their reports of a round, and returns those that leave with no review.
    pub fn take_reports(&mut self, reports: Vec<Report>) -> Vec<(Trial, Fate)> {
        let mut leaving = Vec::new();
        // Backwards, since the last takes the place in the list of one that goes.
        for (index, report) in reports.iter().enumerate().rev() {
            let (margin, soup) = (self.margin(), &mut self.running[index]);
            if let Some(fate) = soup.check(report, self.bounds) {
                let Running { trial, place, .. } = self.running.swap_remove(index);
                self.free.push(place);
                leaving.push((trial, fate));
            } else if let Some(sign) =
                soup.sign_in(report, |cells| self.bounds.contains(cells.grown(margin)))
            {
                let cells = report.bounds.unwrap_or(Figure::of(&[]).frame);
                self.due.push((self.running.swap_remove(index), sign, cells));
            }
        }
        leaving
    }
}

impl Running {
    /// Moves it on by a round, unless it cannot go on from here.
    fn check(&mut self, report: &Report, board: Region) -> Option<Fate> {
        let began = self.generation;
        self.generation += ROUND;
        let trail = report.trail?;
        if !board.contains(trail.grown(flat(1, 1))) {
            return Some(Fate::Overflowed);
        }
        let reach = Course::still(trail.moved(self.corner));
        if let Some(ship) = self.trial.ship_in_the_way(&reach, began, ROUND as f64) {
            self.trial.recall(ship, self.generation);
            return Some(Fate::Recalled);
        }
        (self.generation > MOST_GENERATIONS || report.population > MOST_CELLS)
            .then_some(Fate::Unsettled)
    }

    /// A fingerprint that is kept for ever longer finds any period, by Brent's method.
    fn sign_in(&mut self, report: &Report, has_room: impl Fn(Region) -> bool) -> Option<Sign> {
        let rounds = (self.generation - self.trial.last_review().0) / ROUND;
        let same = self.fingerprints.into_iter().flatten().find(|it| it.0 == report.fingerprint);
        let was_steady =
            std::mem::replace(&mut self.population, report.population) == report.population;
        self.fingerprints[..=rounds.is_power_of_two().into()]
            .fill(Some((report.fingerprint, self.generation)));
        match same {
            Some((_, then)) => Some(Sign::Repeats(self.generation - then)),
            _ if report.population == 0
                || was_steady && rounds.ilog2() >= self.trial.false_alarms =>
            {
                Some(Sign::Steady)
            }
            _ => report.bounds.filter(|&cells| !has_room(cells)).map(|_| Sign::NearBorder),
        }
    }
}
