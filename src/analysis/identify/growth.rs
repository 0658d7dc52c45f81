//! Recognises a gun or a puffer of any size, and a breeder.
//!
//! Its population gains the same in each period, which gives that period, or a small multiple or divisor of it. Then
//! the *engine*, the cells that would not repeat by themselves, is looked for after each likely period. It must
//! reappear with everything round it. If the whole engine does not, its main part must: the rest may be a fuse that
//! burns in its wake, or ships that are too large to be recognised.

use glam::{IVec3, UVec3};

use super::Subject;
use super::evolution::Evolution;
use crate::analysis::census::{
    Classifier, Figure, Form, Stepper, code_of_growth, grows_steadily, pieces,
};
use crate::pattern::{Region, Topology};
use crate::platform::{Progress, Yielder};

use crate::world::WorldError;

/// The gain has to be steady for two periods and at least this many generations more.
const LEAST_PROOF: usize = 128;
/// An engine's period may be up to this multiple of its population's, as when it comes back mirrored or turned.
const MOST_MULTIPLE: u64 = 4;
/// The number of phases searched for an engine. A rake of ships and gliders has one only while some collide.
const PHASES_TRIED: u64 = 8;
/// The least distance round an engine within which everything has to reappear.
const LEAST_REACH: u32 = 40;

/// Parts of an engine with an empty square of this side between them may move at speeds of their own.
const PART_GAP: i32 = 64;

/// Finds the emitter at generation `now`, given the `populations` up to then, their period `growth`, and the box `start`
/// in which the pattern began.
pub async fn find_emitter(
    run: &mut Subject<impl Evolution>,
    mut now: u64,
    growth: u64,
    start: Region,
) -> Result<Option<(Stepper, Form)>, WorldError> {
    let populations = run.evolution.populations(now).await?;
    let latest = &populations[populations.len() - 2 * growth as usize - 1..];
    let (code, progress) = (code_of_growth(latest, growth as usize), Progress::default());
    for _ in 0..PHASES_TRIED {
        let (cells, stepper) = run.differing(now).await?;
        let classifier = Classifier::on_plane(stepper, &progress, Yielder::default);
        let Some(engine) = classifier.engine_of((&cells).into()).await else { break };
        let stepper = classifier.stepper;
        if engine.words.is_empty() {
            now += growth / PHASES_TRIED + 1;
            continue;
        }
        let reach = stepper.margin(LEAST_REACH.max(start.size.max_element() / 2));
        let engines = candidates(engine, start);
        let within = |frame| Figure::from_pattern(&cells.split(frame).0).reframed(frame);
        let nears = Vec::from_iter(engines.iter().map(|it| within(it.frame.grown(reach))));
        let motions =
            motions((&mut run.evolution, now), &engines, &nears, &stepper, growth).await?;
        for (index, (near, motion)) in nears.iter().zip(motions).enumerate() {
            let (figure, Some((period, shift))) = (near.trimmed(), motion) else { continue };
            // The whole population grows, but a part might be only a large ship or oscillator.
            if index == 0 || !comes_back_alone(&figure, &stepper, period).await {
                let form = Form::of_emitter(code, period as u32, shift, figure);
                return Ok(Some((stepper, form)));
            }
        }
        break;
    }
    Ok(None)
}

/// For each engine, the least period after which it reappears with what is near it, and how far it has moved. The first
/// engine is preferred, so the search goes on for at least `growth` generations unless that one is found.
async fn motions(
    (run, now): (&mut impl Evolution, u64),
    engines: &[Figure],
    nears: &[Figure],
    stepper: &Stepper,
    growth: u64,
) -> Result<Vec<Option<(u64, IVec3)>>, WorldError> {
    let mut motions = vec![None; engines.len()];
    let is_related =
        |&period: &u64| (1..=MOST_MULTIPLE).any(|it| (it * growth).is_multiple_of(period));
    let periods = (1..=MOST_MULTIPLE * growth).filter(is_related);
    for period in periods.filter(|it| it.is_multiple_of(2) || !stepper.rule.strobes()) {
        let window = nears[0].frame.grown(stepper.margin(period as u32));
        let later = Figure::from_pattern(&run.read(now + period, Some(window)).await?);
        for ((engine, near), motion) in engines.iter().zip(nears).zip(&mut motions) {
            *motion = motion.or_else(|| Some((period, shift_to(engine, near, &later, period)?)));
        }
        if motions[0].is_some() || period >= growth && motions.iter().any(Option::is_some) {
            break;
        }
    }
    Ok(motions)
}

/// The whole engine, the largest of its parts that lie apart, and what is still where the pattern began.
fn candidates(engine: Figure, start: Region) -> Vec<Figure> {
    let square_of = |cell: IVec3| cell.div_euclid(IVec3::splat(PART_GAP));
    let squares = engine.mapped(square_of);
    let part_in = |squares: Figure| {
        Figure::of(&Vec::from_iter(engine.cells().filter(|it| squares.state(square_of(it.0)) != 0)))
    };
    let largest = pieces(&squares, UVec3::ONE).map(part_in).max_by_key(Figure::population);
    let parts = largest.into_iter().chain([engine.reframed(start).trimmed()]);
    let parts =
        Vec::from_iter(parts.filter(|it| (1..engine.population()).contains(&it.population())));
    [vec![engine], parts].concat()
}

async fn comes_back_alone(figure: &Figure, stepper: &Stepper, period: u64) -> bool {
    let (mut later, mut yielder) = (figure.clone(), Yielder::default());
    for age in 0..period as usize {
        later = stepper.step(&later, age, Topology::PLANE);
        yielder.tick().await;
    }
    later.trimmed().is_like(figure)
}

/// Treats running out of memory as finding nothing.
pub fn unless_too_large<T>(
    outcome: Result<Option<T>, WorldError>,
) -> Result<Option<T>, WorldError> {
    match outcome {
        Err(WorldError::NoRoom { .. } | WorldError::Outgrown { .. }) => Ok(None),
        other => other,
    }
}

/// The least period over which the population has lately gained the same. The gain must also have been steady for a
/// quarter of the whole run, which rules out a passing stream of gliders.
pub fn steady_period(populations: &[u64]) -> Option<u64> {
    let is_steady = |&period: &usize| {
        let length = (2 * period + LEAST_PROOF.max(period / 4)).max(populations.len() / 4);
        let latest = populations.len().checked_sub(length).map(|first| &populations[first..]);
        latest.is_some_and(|it| grows_steadily(it, period))
    };
    (1..populations.len() / 2).find(is_steady).map(|it| it as u64)
}

/// The least period over which the population's gain has lately grown by the same, as it does if the population is quadratic.
pub fn quadratic_period(populations: &[u64]) -> Option<u64> {
    let is_steady = |&period: &usize| {
        let length = (3 * period + LEAST_PROOF.max(period / 4)).max(populations.len() / 4);
        let latest = populations.len().checked_sub(length).map(|first| &populations[first..]);
        let grows = |it: &[u64]| {
            let [a, b, c, d] = [0, 1, 2, 3].map(|at| it[at * period]);
            a + c > 2 * b && a + 3 * c == 3 * b + d
        };
        latest.is_some_and(|it| it.windows(3 * period + 1).all(grows))
    };
    (1..populations.len() / 3).find(is_steady).map(|it| it as u64)
}

/// How far an engine and all that is `near` it have moved in `generations`, or `None` if `later` lacks them.
fn shift_to(engine: &Figure, near: &Figure, later: &Figure, generations: u64) -> Option<IVec3> {
    let (anchor, _) = engine.cells().next()?;
    let reach = Region::cell(anchor).grown(UVec3::splat(generations as u32));
    let places = later.cells().filter(|it| reach.contains(Region::cell(it.0)));
    let is_it = |&shift: &IVec3| {
        engine.cells().all(|(cell, state)| later.state(cell + shift) == state)
            && later.reframed(near.frame.moved(shift)).is_like(near)
    };
    places
        .map(|(cell, _)| cell - anchor)
        .filter(is_it)
        .min_by_key(|it| it.as_i64vec3().length_squared())
}
