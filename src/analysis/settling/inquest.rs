//! From two generations that seem alike, to the exact cycle.
//!
//! Fingerprints that differ prove that the cells do, so no shorter period and no earlier generation
//! can be missed. What they say is the same is confirmed on the cells.

use std::ops::Range;

use super::{Fate, Settled};
use crate::analysis::Halt;
use crate::analysis::scout::{Scout, furthest_back};
use crate::world::Measurement;

fn divisors(number: u64) -> Vec<u64> {
    let small = (1..=number.isqrt()).filter(|&divisor| number.is_multiple_of(divisor));
    let mut all: Vec<u64> = small.flat_map(|divisor| [divisor, number / divisor]).collect();
    all.sort_unstable();
    all.dedup();
    all
}

/// Of the cells that differ a period later.
fn differences(scout: &mut Scout, generation: u64, period: u64) -> Result<Measurement, Halt> {
    scout.compare([generation, generation + period], |gpu, cells| Ok(cells.measure(gpu)?))
}

/// The world seems the same at both ends of `lap`. It has been left alone since `earliest`.
pub fn cycle(scout: &mut Scout, earliest: u64, lap: Range<u64>) -> Result<Option<Settled>, Halt> {
    let (cadence, known) = (scout.world().cadence(), scout.measure(lap.start)?);
    let mut period = lap.end - lap.start;
    for shorter in divisors(period / cadence).into_iter().map(|beats| beats * cadence) {
        if scout.measure(lap.start + shorter)?.stored_fingerprint == known.stored_fingerprint {
            period = shorter;
            break;
        }
    }
    let beats = furthest_back((lap.start - earliest) / cadence, |beats| {
        let tried = lap.start - beats * cadence;
        Ok(scout.measure(tried)?.stored_fingerprint
            == scout.measure(tried + period)?.stored_fingerprint)
    })?;
    let mut generation = lap.start - beats * cadence;
    if differences(scout, generation, period)?.stored_population > 0 {
        return Ok(None);
    }

    // What can be seen may repeat sooner and faster than all that is stored.
    if cadence > 1 {
        let seen = scout.measure_each(generation..generation + period)?;
        let is_period = |&by: &u64| {
            seen.iter().zip(&seen[by as usize..]).all(|(a, b)| a.fingerprint == b.fingerprint)
        };
        period = divisors(period).into_iter().find(is_period).unwrap_or(period);
        generation = first_to_repeat(scout, earliest..generation, period, |it| it.fingerprint)?;
        if differences(scout, generation, period)?.population > 0 {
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

/// The first generation from which something that is measured repeats, given that it does from the
/// end of `doubtful`.
pub fn first_to_repeat(
    scout: &mut Scout,
    mut doubtful: Range<u64>,
    period: u64,
    value: fn(&Measurement) -> u64,
) -> Result<u64, Halt> {
    let mut length = 128;
    while !doubtful.is_empty() {
        let first = doubtful.end.saturating_sub(length).max(doubtful.start);
        let values = scout.measure_each(first..doubtful.end)?;
        let later = scout.measure_each(first + period..doubtful.end + period)?;
        if let Some(last) = values.iter().zip(&later).rposition(|(a, b)| value(a) != value(b)) {
            return Ok(first + last as u64 + 1);
        }
        doubtful.end = first;
        length = (2 * length).min(1 << 16);
    }
    Ok(doubtful.start)
}
