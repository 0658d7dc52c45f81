//! The CPU's part: takes out the ships that are leaving a soup, and counts its ash once that repeats.

use std::ops::Range;

use glam::IVec3;

use super::SoupParams;
use super::findings::Finds;
use super::soup_run::{Ash, EscapedShips, SoupRun};
use crate::analysis::census::{ClumpCache, Cycle, Figure, flat};
use crate::analysis::course::Course;
use crate::pattern::{Region, Topology};

/// A ship is taken out once it is this far from active cells. Nearer ships are too often overtaken.
const HEAD_START: u32 = 4;

/// Why a soup is reviewed.
#[derive(Clone, Copy, PartialEq)]
pub enum ReviewReason {
    Fresh,
    NearBorder,
    /// The population is the same as a round ago.
    Steady,
    /// The fingerprint is the same as this many generations ago.
    Repeats(u64),
}

/// A soup that has been read back: `frame` is its box on the plane, and `words` its range in the readback.
pub struct SoupToReview {
    pub run: SoupRun,
    pub generation: u64,
    pub reason: ReviewReason,
    pub frame: Region,
    pub words: Range<usize>,
}

/// Reviews soups on one thread, and keeps the outcomes until the hunt takes them.
pub struct Reviewer {
    pub cache: ClumpCache,
    pub unfinished: Vec<SoupRun>,
    pub settled: Vec<u64>,
    pub finds: Finds,
    pub contenders: Vec<Ash>,
}

fn bounds_of<'a>(figures: impl Iterator<Item = &'a Figure>) -> Option<Region> {
    figures.map(|it| it.frame).reduce(|a, b| a.union(b))
}

impl Reviewer {
    pub fn new(soups: SoupParams) -> Self {
        let (unfinished, settled, finds, contenders) = Default::default();
        Self { cache: ClumpCache::new(soups.rule), unfinished, settled, finds, contenders }
    }

    /// Reviews one soup. If it has settled and may have lasted `shortest` generations, it is kept to be timed.
    pub fn review(
        &mut self,
        SoupToReview { mut run, generation, reason, frame, words }: SoupToReview,
        read: &[u64],
        shortest: u64,
    ) {
        let mut cells = Figure::of_words(frame, read[words].to_vec()).trimmed();
        if reason != ReviewReason::Fresh && generation > run.keeps_ships_until {
            for ship in self.take_out_ships(&mut cells, generation, reason) {
                if let Some(other) =
                    run.ship_in_the_way(&ship.course_from(generation), generation, f64::INFINITY)
                {
                    run.recall(other, generation);
                    return self.unfinished.push(run);
                }
                run.ships.push(ship);
            }
        }
        let cycle = match reason {
            _ if cells.words.is_empty() => {
                Some(Cycle { phases: vec![cells.clone()], shift: IVec3::ZERO })
            }
            ReviewReason::Steady => self.cache.stepper.cycle(&cells, Topology::PLANE, 2),
            ReviewReason::Repeats(period) => {
                self.cache.stepper.cycle(&cells, Topology::PLANE, period as usize)
            }
            ReviewReason::Fresh | ReviewReason::NearBorder => None,
        };
        run.reviews.push((generation, cells));
        let Some(cycle) = cycle.filter(|it| it.shift == IVec3::ZERO) else {
            run.false_alarms += u32::from(reason == ReviewReason::Steady);
            return self.unfinished.push(run);
        };
        let ash = Some(cycle.envelope()).filter(|it| it.volume() > 0).map(Course::still);
        if let Some(ship) = ash.and_then(|ash| run.ship_in_the_way(&ash, generation, f64::INFINITY))
        {
            run.recall(ship, generation);
            return self.unfinished.push(run);
        }
        let ash = Ash { run, cycle };
        self.count(&ash);
        self.settled.push(ash.run.seed);
        self.contenders.extend((generation >= shortest).then_some(ash));
    }

    /// Removes and returns the ships that will stay clear of each other, and of the box round all other cells.
    ///
    /// A soup that has spread far may have ships that are slow to repeat, or that come in distant pieces.
    fn take_out_ships(
        &mut self,
        cells: &mut Figure,
        generation: u64,
        reason: ReviewReason,
    ) -> Vec<EscapedShips> {
        let side = cells.frame.size.max_element();
        let (reach, max_period) =
            ((side / 32).clamp(3, 24), (side.next_power_of_two() / 32).pow(2).max(4) as usize);
        let (mut others, mut ships) = (cells.clone().clumps(reach), Vec::new());
        // Only the outermost clumps can be leaving.
        while let Some(all) = bounds_of(others.iter()) {
            let is_outermost = |it: &Figure| !all.contains(it.frame.grown(flat(1, 1)));
            let mut as_ship = |(at, clump): (usize, &mut Figure)| {
                let is_small = clump.frame.size.max_element() <= 16 + side / 8;
                let kind = (is_small && is_outermost(clump))
                    .then(|| self.cache.look_up(clump, max_period))??;
                (kind.shift != IVec3::ZERO).then_some((at, kind))
            };
            let Some((at, kind)) = others.iter_mut().enumerate().find_map(&mut as_ship) else {
                break;
            };
            ships.push(EscapedShips { generation, cells: others.swap_remove(at), kind });
        }
        let gap = if reason == ReviewReason::NearBorder { HEAD_START } else { 1 };
        loop {
            let rest = bounds_of(others.iter()).map(|it| Course::still(it.grown(flat(gap, gap))));
            let course = |at: usize| ships[at].course_from(generation);
            let stays = |&at: &usize| {
                (0..at)
                    .map(course)
                    .chain(rest)
                    .any(|it| course(at).overlaps_within(&it, f64::INFINITY))
            };
            let Some(at) = (0..ships.len()).find(stays) else { break };
            others.push(ships.swap_remove(at).cells);
        }
        // The ships lie outside the box round the rest.
        if !ships.is_empty() {
            *cells = bounds_of(others.iter()).map_or(Figure::of(&[]), |rest| cells.reframed(rest));
        }
        ships
    }

    fn count(&mut self, ash: &Ash) {
        let (phases, generation) = (&ash.cycle.phases, ash.generation());
        let all = phases[1..].iter().fold(phases[0].clone(), |all, phase| all.joined(phase));
        // Cells that are this far apart in every phase never affect each other.
        let mut kinds = Vec::new();
        for mut clump in all.clumps(2) {
            if phases.len() > 1 {
                clump.merge(&phases[0], |a, b| a & b);
                clump = clump.trimmed();
            }
            let kind = self.cache.look_up(&mut clump, phases.len());
            kinds.push((kind.expect("it repeats, since the whole does"), generation));
        }
        kinds.extend(ash.run.ships.iter().map(|ship| (ship.kind.clone(), ship.generation)));
        let mut lifespan = None;
        for (kind, seen) in &kinds {
            // `vida run` takes its census when the soup has just settled.
            let settled = || {
                let lifespan = *lifespan.get_or_insert_with(|| ash.lifespan(&self.cache.stepper));
                kind.codes_after(lifespan as i64 - *seen as i64)
            };
            for code in kind.codes().unwrap_or_else(settled) {
                self.finds.count(code, ash.run.seed, generation);
            }
        }
    }
}
