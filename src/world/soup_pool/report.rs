//! What a submission of a [`SoupPool`](super::SoupPool) has found.

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::{CLUMPS, MOST_ROUNDS, SLOTS, rounds};
use crate::gpu::{Gpu, GpuError, Readback, Work, shared_struct};
use crate::pattern::Pattern;
use crate::words::message;

/// The words before the counts in `shaders/world/hunt/report.wgsl`.
const HEADER: usize = 4;
/// Exported rows beyond this many are lost, and are exported again later.
const MOST_ROWS: u32 = 1 << 17;

shared_struct! {
    pub(super) struct Event {
        seed: u64,
        generation: u32,
        kind: u32,
    }
}

shared_struct! {
    pub(super) struct ExportedRow {
        first: IVec3,
        plane: u32,
        owner: u64,
        generation: u32,
        population: u32,
        bits: u32,
        _padding: [u32; 3],
    }
}

pub(super) fn most_events(places: u32) -> u32 {
    MOST_ROUNDS * (CLUMPS + places)
}

pub(super) fn events_at() -> u64 {
    4 * (HEADER as u64 + u64::from(SLOTS))
}

fn rows_at(places: u32) -> u64 {
    events_at() + u64::from(most_events(places)) * size_of::<Event>() as u64
}

pub(super) fn report_bytes(places: u32) -> u64 {
    rows_at(places) + u64::from(MOST_ROWS) * size_of::<ExportedRow>() as u64
}

/// Why a soup has left its place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    /// It has been counted.
    Settled,
    Unsettled,
    /// The pool had no tile for it, so it must be started again.
    CrowdedOut,
}

/// The cells of a clump or a whole soup.
pub struct Export {
    /// The clump's key, or the soup's seed.
    pub owner: u64,
    pub generation: u64,
    pub cells: Pattern,
}

#[derive(Default)]
pub struct Report {
    /// The number of soups that were asked for, which may be more than were on offer.
    pub taken: usize,
    /// The slots of the clumps that were only counted, and how often.
    pub counts: Vec<(u32, u32)>,
    /// The other clumps of the settled soups, as a seed, a generation and a slot.
    pub sightings: Vec<(u64, u64, u32)>,
    /// The soups that have left, as a seed, a generation and the reason.
    pub endings: Vec<(u64, u64, Ending)>,
    /// Each has its anchor at the origin.
    pub new_clumps: Vec<Export>,
    pub whole_soups: Vec<Export>,
}

pub struct PendingReport {
    gpu: Gpu,
    buffer: wgpu::Buffer,
    places: u32,
    counts: Readback,
}

impl PendingReport {
    /// Submits `work`, which fills the report's `buffer`.
    pub(super) fn after(mut work: Work, buffer: &wgpu::Buffer, places: u32) -> Self {
        let counts = read(&mut work, buffer, 0, events_at());
        let gpu = work.gpu.clone();
        work.submit();
        Self { gpu, buffer: buffer.clone(), places, counts }
    }

    pub async fn wait(self) -> Result<Report, GpuError> {
        let words: Vec<u32> = self.counts.wait().await?;
        if words[3] != rounds(&self.gpu) {
            return Err(GpuError::Driver(message!("work-dropped")));
        }
        let [taken, events, rows] =
            [words[0], words[1], words[2].min(MOST_ROWS)].map(|it| it as usize);
        let counts = (0..).zip(words[HEADER..].iter().copied()).filter(|it| it.1 > 0).collect();
        let mut report = Report { taken, counts, ..Report::default() };
        if events + rows == 0 {
            return Ok(report);
        }
        let mut work = self.gpu.one_off_work();
        let mut list = |at, count: usize, size: usize| {
            read(&mut work, &self.buffer, at, (count.max(1) * size) as u64)
        };
        let lists = [
            list(events_at(), events, size_of::<Event>()),
            list(rows_at(self.places), rows, size_of::<ExportedRow>()),
        ];
        work.submit();
        for &Event { seed, generation, kind } in &lists[0].wait().await?[..events] {
            let endings = [Ending::CrowdedOut, Ending::Unsettled, Ending::Settled];
            match endings.get(!kind as usize) {
                Some(&ending) => report.endings.push((seed, generation.into(), ending)),
                None => report.sightings.push((seed, generation.into(), kind)),
            }
        }
        (report.new_clumps, report.whole_soups) =
            exports(&lists[1].wait().await?[..rows]).partition(|it| it.generation == 0);
        Ok(report)
    }
}

fn read(work: &mut Work, buffer: &wgpu::Buffer, at: u64, size: u64) -> Readback {
    work.read_with(size, |encoder, staging| {
        encoder.copy_buffer_to_buffer(buffer, at, staging, 0, size)
    })
}

/// Puts the rows together, and leaves out whatever lacks some.
fn exports(rows: &[ExportedRow]) -> impl Iterator<Item = Export> + use<> {
    let mut all = FxHashMap::<_, Pattern>::default();
    for row in rows {
        let cells = all.entry((row.owner, row.generation, row.population)).or_default();
        cells.add_word(row.first, row.plane, row.bits.into());
    }
    all.into_iter().filter_map(|((owner, generation, population), cells)| {
        let is_whole = cells.population() == u64::from(population);
        is_whole.then(|| Export { owner, generation: generation.into(), cells })
    })
}
