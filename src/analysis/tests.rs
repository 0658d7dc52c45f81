use std::collections::HashSet;

use fastrand::Rng;
use glam::{IVec3, UVec3};

use super::census::Census;
use super::*;
use crate::pattern::{Edges, Pattern, Region, Turn};
use crate::platform::Progress;
use crate::rule::{Dimensions, Rule};
use crate::scene::{Preset, Setup};
use crate::testing::{self, Blocking, Reference, built_in, flat, gpu};
use crate::timeline::Timeline;
use crate::world::World;

fn settle(setup: Setup, cap: u64) -> (Option<Settled>, World) {
    let mut run = SettlingRun::of(Timeline::new(&gpu(), setup).block().unwrap());
    let settled = run.run_to(cap, &Progress::default()).block().unwrap();
    let world = run.into_world().block().unwrap();
    assert_eq!(world.generation(), settled.map_or(cap, |settled| settled.generation));
    (settled, world)
}

fn life(size: UVec3, edges: Edges, pattern: Pattern) -> Setup {
    testing::setup(Rule::LIFE, size, edges, pattern)
}

fn settled(kind: Fate, generation: u64, period: u64) -> Option<Settled> {
    Some(Settled { kind, generation, period })
}

/// Finds how a list of states settles, provided that the last `proof` of them repeat.
fn brute_force(states: &[Pattern], proof: usize) -> Option<Settled> {
    let repeats = |at: usize, period: usize| states[at] == states[at + period];
    let last = |period: usize| (0..states.len() - period).rev();
    let period =
        (1..=states.len() - proof).find(|&by| last(by).take(proof).all(|at| repeats(at, by)))?;
    let first = last(period).take_while(|&at| repeats(at, period)).last()?;
    let kind = match period {
        1 if states[first].is_empty() => Fate::Extinct,
        1 => Fate::Still,
        _ => Fate::Cycle,
    };
    settled(kind, first as u64, period as u64)
}

#[test]
fn settling_equals_a_brute_force_search_in_every_family() {
    const CAP: u64 = 300;
    let (mut rng, mut kinds) = (Rng::with_seed(1), HashSet::new());
    let named = ["Life", "HighLife", "/2/3", "B2-a/S12", "B017/S1", "B2/S34H", "4555", "4/4/5/M"];
    let mut rules: Vec<Rule> = named.map(|it| Rule::parse(it, Dimensions::Two).unwrap()).into();
    rules.extend((0..4).map(|_| testing::random_rule_of_any_family(&mut rng)));
    for (case, rule) in rules.into_iter().enumerate() {
        for lap in 0..6 {
            let edges = if lap == 5 && !rule.is_3d() {
                testing::TWISTED[case % 8]
            } else {
                [Edges::Torus, Edges::Wall][case % 3 / 2]
            };
            let side = if case < 2 { 14 } else { 7 };
            let size =
                UVec3::new(rng.u32(3..side), rng.u32(3..side), if rule.is_3d() { 4 } else { 1 });
            let mut reference =
                Reference::random(rule, testing::fitted(size, edges), edges, &mut rng);
            let (settled, world) = settle(reference.setup(), CAP);
            let mut states = vec![reference.pattern()];
            for _ in 0..CAP {
                reference.step(1);
                states.push(reference.pattern());
            }
            // It may also find a cycle that begins by the cap and ends after it.
            let found = settled.filter(|it| it.generation + it.period <= CAP);
            assert_eq!(found, brute_force(&states, 1), "{rule} on a {size} {edges}");
            let cells = world.cells().read(&gpu()).block().unwrap();
            assert!(cells == states[settled.map_or(CAP, |it| it.generation) as usize]);
            kinds.insert(format!("{:?}", found.map(|found| found.kind)));
        }
    }
    assert_eq!(kinds.len(), 4, "{kinds:?}");
}

#[test]
fn where_more_is_stored_than_is_seen_it_is_what_is_seen_that_settles() {
    let gun = life(flat(60, 50), Edges::Open, built_in("gosper-gun"));
    let soup = Setup { size: flat(20, 20), edges: Edges::Open, ..Preset::setup(Rule::LIFE, 2) };
    let flashing = Rule::parse("B017/S1", Dimensions::Two).unwrap();
    let flashing = Setup { size: flat(6, 6), edges: Edges::Grow, ..Preset::setup(flashing, 2) };
    for setup in [gun, soup, life(flat(9, 9), Edges::Open, built_in("lwss")), flashing] {
        let mut world = World::create(&gpu(), &setup).block().unwrap();
        let next = |_| {
            let cells = world.cells().read_region(&gpu(), world.cells().visible()).block().unwrap();
            world.step(1).block().unwrap();
            cells
        };
        let expected = brute_force(&(0..500).map(next).collect::<Vec<_>>(), 100);
        assert!(expected.is_some());
        assert_eq!(settle(setup, 9999).0, expected);
    }
}

#[test]
fn a_glider_goes_round_a_torus_however_long_that_takes() {
    // It is back when it has gone a whole number of times round both ways, at 4 generations a cell.
    // The last is longer than the detector's strides could find before its table fills.
    for (size, period) in [(flat(64, 64), 256), (flat(7, 9), 252), (flat(53, 59), 12_508)] {
        let found = settle(life(size, Edges::Torus, built_in("glider")), 110_000).0;
        assert_eq!(found, settled(Fate::Cycle, 0, period));
    }
    let glider = life(flat(37, 11), Edges::Torus, built_in("glider"));
    assert_eq!(settle(glider, 1628).0, settled(Fate::Cycle, 0, 1628));
}

#[test]
fn methuselahs_settle_when_they_are_known_to() {
    let plane = |name| life(flat(64, 64), Edges::Grow, built_in(name));
    for (name, cap, expected, population) in [
        ("acorn", 99_999, settled(Fate::Ships, 5206, 2), 633),
        ("r-pentomino", 1103, settled(Fate::Ships, 1103, 2), 116),
        ("r-pentomino", 1102, None, 118),
        ("diehard", 130, settled(Fate::Extinct, 130, 1), 0),
        ("lwss", 0, settled(Fate::Ships, 0, 1), 9),
        ("pulsar", 999, settled(Fate::Cycle, 0, 3), 48),
        ("gosper-gun", 600, None, 136),
    ] {
        let (found, world) = settle(plane(name), cap);
        let measured = world.cells().measure(&gpu()).block().unwrap();
        assert_eq!((found, measured.population), (expected, population));
    }
}

#[test]
fn ships_that_will_meet_something_have_not_settled() {
    let glider = built_in("glider");
    let opposite =
        (0..2).fold(glider.clone(), |it, _| it.turned(Turn::Clockwise, it.bounds().unwrap()));
    for obstacle in [built_in("block"), opposite] {
        let mut cells = glider.moved(IVec3::new(-300, -300, 0));
        cells.add(&obstacle);
        let found = settle(life(flat(9, 9), Edges::Grow, cells.clone()), 9999).0;
        assert!(found.unwrap().generation > 550);

        let mut passing = glider.moved(IVec3::new(-300, -280, 0));
        passing.add(&obstacle);
        let found = settle(life(flat(9, 9), Edges::Grow, passing), 99).0;
        assert_eq!(found, settled(Fate::Ships, 0, 1));
    }
}

fn run(setup: Setup, generations: u64) -> Timeline {
    let mut timeline = Timeline::new(&gpu(), setup).block().unwrap();
    gpu().try_run_until_done(|work| timeline.advance(work, generations)).block().unwrap();
    timeline
}

#[test]
fn a_world_whose_period_is_known_is_spared_the_run_of_samples() {
    // The table of 2,048 strides of 48 is full here, and the stride becomes 96.
    const FULL: u64 = 2048 * 48;
    for (has_verdict, expected) in [(false, 97), (true, 2)] {
        let mut timeline = run(life(flat(8, 8), Edges::Torus, built_in("blinker")), FULL - 1);
        let mut detector = Detector::default();
        detector.has_verdict = has_verdict;
        gpu()
            .try_run_until_done(|work| detector.advance_and_sample(work, &mut timeline, FULL + 100))
            .block()
            .unwrap();
        assert_eq!(detector.collect().len(), expected);
    }
}

#[test]
fn each_object_is_traced_back_to_when_it_appeared() {
    let mut reference = Reference::empty(Rule::LIFE, flat(90, 90), Edges::Torus);
    built_in("b-heptomino").cells().for_each(|(cell, _)| reference.set(cell, 1));
    let timeline = run(reference.setup(), 200);
    let next = |_| {
        let before = reference.clone();
        reference.step(1);
        before
    };
    let states: Vec<Reference> = (0..=200).map(next).collect();
    let census = Census::of(timeline.world(), &Progress::default()).block().unwrap();
    assert_eq!(census.total(), 6);
    for object in census.objects() {
        let (form, progress) = (object.form.as_ref().unwrap(), Progress::default());
        let (first, place) =
            first_appearance(timeline.past(), (object, 200), &progress).block().unwrap();
        let is_there = |generation: u64, place: Region| {
            let cells = census::Figure::from_pattern(&states[generation as usize].pattern());
            form.stands_in(&cells, place, UVec3::new(1, 1, 0))
        };
        assert!(progress.share() > 0.0 && progress.share() < 1.0);
        let before = first - u64::from(form.period);
        assert!(is_there(first, place), "{object:?}");
        assert!(!is_there(before, place.moved(-form.shift)), "{object:?}");
    }
}

#[test]
fn only_what_differs_after_six_generations_is_active() {
    let mut cells = built_in("pulsar");
    cells.add(&built_in("pentadecathlon").moved(IVec3::new(70, -50, 0)));
    cells.add(&built_in("glider").moved(IVec3::new(-60, 20, 0)));
    let timeline = run(life(flat(300, 200), Edges::Torus, cells), 40);
    let places = active_places(timeline.past(), 40).block().unwrap();
    let is_round = |place: &Region, cell: [i32; 3]| {
        place.contains(Region::cell(cell.into())) && place.size.max_element() <= 24
    };
    assert_eq!(places.len(), 2);
    assert!(is_round(&places[0], [70, -50, 0]) && is_round(&places[1], [-50, 30, 0]));
}

#[test]
fn an_isolated_patch_is_from_the_past_and_makes_its_object_in_the_reference() {
    let setup = Setup { size: flat(96, 96), ..Preset::setup(Rule::LIFE, 3) };
    let timeline = run(setup, 1500);
    let (census, progress) =
        (Census::of(timeline.world(), &Progress::default()).block().unwrap(), Progress::default());
    let mut isolated = 0;
    let objects = census.kinds.iter().flat_map(|kind| kind.objects.iter().take(2));
    for object in objects.filter(|it| it.form.is_some()) {
        let (formed, bounds) =
            first_appearance(timeline.past(), (object, 1500), &progress).block().unwrap();
        let object = census::Object { bounds, ..object.clone() };
        let Predecessor { cells, generation, lead } =
            isolate(timeline.past(), (&object, formed), &progress).block().unwrap().unwrap();
        let then = timeline.past().timeline_at(generation).block().unwrap();
        let was_there =
            then.world().cells().read_region(&gpu(), cells.bounds().unwrap()).block().unwrap();
        assert_eq!(generation + lead, formed);
        assert_eq!(cells.differences(&was_there), was_there.population() - cells.population());
        let mut alone = Reference::empty(Rule::LIFE, flat(260, 260), Edges::Wall);
        cells.cells().for_each(|(cell, state)| alone.set(cell, state));
        alone.step(lead);
        assert!(alone.pattern().split(bounds).0.centred() == object.pattern(), "{}", object.code());
        isolated += u32::from(lead >= 8);
    }
    assert!(isolated >= 6, "{isolated}");
}
