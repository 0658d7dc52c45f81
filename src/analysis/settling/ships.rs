//! Proves that everything on the plane is ash, or a ship that will never meet anything.

use num_integer::Integer;

use super::period::first_to_repeat;
use super::{Fate, Settled};
use crate::analysis::census::Census;
use crate::analysis::course::Course;
use crate::pattern::Pattern;
use crate::platform::Progress;
use crate::timeline::Timeline;
use crate::world::WorldError;

/// The proof is given up if the objects take longer than this to be all in phase again.
const LONGEST_COMMON_PERIOD: u64 = 1 << 20;

/// What must be true if the objects of a census will never meet.
pub struct Escape {
    /// The period of the ash.
    pub period: u64,
    /// The generations until all the objects are in phase again, and the cells by then.
    pub lap: u64,
    pub expected: Pattern,
}

/// Tests the present generation of `timeline`, which has had no edits since `earliest`.
pub async fn escape(timeline: &mut Timeline, earliest: u64) -> Result<Option<Settled>, WorldError> {
    let census = Census::of(timeline.world(), &Progress::default()).await?;
    let Some(Escape { period, lap, expected }) = Escape::of(&census) else { return Ok(None) };
    if timeline.read(census.generation + lap).await? != expected {
        return Ok(None);
    }
    let generation =
        first_to_repeat(timeline, earliest..census.generation, lap, |it| it.population).await?;
    Ok(Some(Settled { kind: Fate::Ships, generation, period }))
}

impl Escape {
    /// `None` unless the census has only ash and ships, whose courses do not cross.
    pub fn of(census: &Census) -> Option<Self> {
        let placed = census
            .objects()
            .map(|it| Some((it.bounds.min, it.form.as_ref().filter(|form| !form.emits)?)));
        let objects = placed.collect::<Option<Vec<_>>>()?;

        let courses: Vec<Course> =
            objects.iter().map(|&(corner, form)| form.course(corner)).collect();
        if !objects.iter().any(|it| it.1.is_ship()) || Course::may_any_meet(&courses, &courses) {
            return None;
        }
        let common_period = |with_ships: bool| {
            let mut forms =
                objects.iter().map(|it| &it.1).filter(|form| with_ships || !form.is_ship());
            forms.try_fold(1, |lap: u64, form| {
                Some(lap.lcm(&form.period.into())).filter(|&it| it <= LONGEST_COMMON_PERIOD)
            })
        };
        let (period, lap) = common_period(false).zip(common_period(true))?;

        // Objects that keep their distance could still disturb each other, but that would show in one common period.
        let mut expected = Pattern::default();
        for &(corner, form) in &objects {
            let corner = corner + form.shift * (lap / u64::from(form.period)) as i32;
            form.figure
                .cells()
                .for_each(|(cell, state)| expected.add_cells(corner + cell, 1, state));
        }
        Some(Self { period, lap, expected })
    }
}
