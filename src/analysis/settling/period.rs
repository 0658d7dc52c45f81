//! Finds the exact cycle, given two generations with the same fingerprint.
//!
//! Different fingerprints prove that the cells differ, so no shorter period and no earlier generation can be missed.
//! Equal fingerprints are confirmed by comparing the cells.

use std::ops::Range;

use super::{Fate, Settled};
use crate::analysis::bisect::furthest_back;
use crate::pattern::{Edges, Pattern};
use crate::timeline::Timeline;
use crate::world::{Measurement, WorldError};

fn divisors(number: u64) -> Vec<u64> {
    let small = (1..=number.isqrt()).filter(|&divisor| number.is_multiple_of(divisor));
    let mut all: Vec<u64> = small.flat_map(|divisor| [divisor, number / divisor]).collect();
    all.sort_unstable();
    all.dedup();
    all
}

/// Finds the cycle of a world that has the same fingerprint at both ends of `span`, and no edits since `earliest`.
pub async fn cycle(
    timeline: &mut Timeline,
    earliest: u64,
    span: Range<u64>,
) -> Result<Option<Settled>, WorldError> {
    let (cadence, known) = (timeline.world().cadence(), timeline.measure(span.start).await?);
    let mut period = span.end - span.start;
    for shorter in divisors(period / cadence).into_iter().map(|beats| beats * cadence) {
        if timeline.measure(span.start + shorter).await?.stored_fingerprint
            == known.stored_fingerprint
        {
            period = shorter;
            break;
        }
    }
    let beats = furthest_back((span.start - earliest) / cadence, async |beats| {
        let tried = span.start - beats * cadence;
        Ok(timeline.measure(tried).await?.stored_fingerprint
            == timeline.measure(tried + period).await?.stored_fingerprint)
    })
    .await?;
    let mut generation = span.start - beats * cadence;
    // The cells are compared on the CPU, which takes none of the GPU's memory budget.
    if timeline.read(generation).await? != timeline.read(generation + period).await? {
        return Ok(None);
    }

    // The visible cells may repeat sooner, and with a shorter period, than all the stored cells.
    if cadence > 1 {
        let seen = timeline.measure_each(generation..generation + period).await?;
        let is_period = |&by: &u64| {
            seen.iter().zip(&seen[by as usize..]).all(|(a, b)| a.fingerprint == b.fingerprint)
        };
        period = divisors(period).into_iter().find(is_period).unwrap_or(period);
        generation =
            first_to_repeat(timeline, earliest..generation, period, |it| it.fingerprint).await?;
        let board = (timeline.world().edges() == Edges::Open).then(|| timeline.world().board());
        let seen =
            |cells: Pattern| board.map_or_else(|| cells.clone(), |board| cells.split(board).0);
        if seen(timeline.read(generation).await?) != seen(timeline.read(generation + period).await?)
        {
            return Ok(None);
        }
    }
    let kind = match (period, known.population) {
        (1, 0) => Fate::Extinct,
        (1, _) => Fate::Still,
        _ => Fate::Cycle,
    };
    Ok(Some(Settled { kind, generation, period }))
}

/// The first generation from which `value` repeats with `period`, given that it does from the end of `doubtful`.
pub async fn first_to_repeat(
    timeline: &mut Timeline,
    mut doubtful: Range<u64>,
    period: u64,
    value: fn(&Measurement) -> u64,
) -> Result<u64, WorldError> {
    let mut length = 128;
    while !doubtful.is_empty() {
        let first = doubtful.end.saturating_sub(length).max(doubtful.start);
        let values = timeline.measure_each(first..doubtful.end).await?;
        let later = timeline.measure_each(first + period..doubtful.end + period).await?;
        if let Some(last) = values.iter().zip(&later).rposition(|(a, b)| value(a) != value(b)) {
            return Ok(first + last as u64 + 1);
        }
        doubtful.end = first;
        length = (2 * length).min(1 << 16);
    }
    Ok(doubtful.start)
}
