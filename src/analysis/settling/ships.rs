//! Proves that all on the plane is ash, or a ship that will never meet anything.

use glam::DVec2;
use num_integer::Integer;

use super::period::first_to_repeat;
use super::{Fate, Settled};
use crate::analysis::census::{Census, Object};
use crate::analysis::course::Course;
use crate::analysis::past_reader::PastReader;
use crate::pattern::Pattern;
use crate::platform::Progress;
use crate::world::WorldError;

/// With a longer time until all objects are in phase again, it gives up.
const LONGEST_LAP: u64 = 1 << 20;

/// The reader is at the generation to test. The world has been left alone since `earliest`.
pub async fn escape(
    reader: &mut PastReader<'_>,
    earliest: u64,
) -> Result<Option<Settled>, WorldError> {
    let census = Census::of(reader.world(), &Progress::default()).await?;
    let with_form =
        |object: &'_ Object| Some((object.clone(), object.form.clone().filter(|it| !it.emits)?));
    let objects: Option<Vec<_>> = census.objects().map(with_form).collect();
    let Some(objects) = objects else { return Ok(None) };

    let courses: Vec<Course> = objects
        .iter()
        .map(|(object, form)| {
            Course::of(form.envelope.moved(object.bounds.min), form.shift, form.period)
        })
        .collect();
    let mut ships = courses.iter().filter(|course| course.velocity != DVec2::ZERO).peekable();
    if ships.peek().is_none() || ships.any(|ship| courses.iter().any(|it| ship.may_meet(it))) {
        return Ok(None);
    }
    let common_period = |with_ships: bool| {
        let mut forms = objects.iter().map(|it| &it.1).filter(|form| with_ships || !form.is_ship());
        forms.try_fold(1, |lap: u64, form| {
            Some(lap.lcm(&form.period.into())).filter(|&it| it <= LONGEST_LAP)
        })
    };
    let Some((period, lap)) = common_period(false).zip(common_period(true)) else {
        return Ok(None);
    };

    // Objects that keep their distance could still disturb each other, but would in one lap.
    let mut expected = Pattern::default();
    for (object, form) in &objects {
        let corner = object.bounds.min + form.shift * (lap / u64::from(form.period)) as i32;
        form.figure.cells().for_each(|(cell, state)| expected.add_cells(corner + cell, 1, state));
    }
    if reader.read(census.generation + lap).await? != expected {
        return Ok(None);
    }
    let generation =
        first_to_repeat(reader, earliest..census.generation, lap, |it| it.population).await?;
    Ok(Some(Settled { kind: Fate::Ships, generation, period }))
}
