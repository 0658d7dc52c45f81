use std::collections::BTreeMap;

use fastrand::Rng;
use glam::UVec3;

use super::*;
use crate::pattern::{Topology, Turn, format};
use crate::rule::Dimensions;
use crate::scene::{Preset, Setup};
use crate::testing::{self, Blocking, Reference, TWISTED, built_in, flat, gpu};

fn rule(text: &str) -> Rule {
    Rule::parse(text, Dimensions::Two).unwrap()
}

fn rle(text: &str) -> Pattern {
    format::read(text.as_bytes()).unwrap().pattern
}

fn facts(rule: Rule, (size, edges): (UVec3, Edges)) -> WorldFacts {
    let topology = Topology::new(edges, Region::centred(size));
    WorldFacts { rule, topology, generation: 0, is_background_alive: false, budget: CENSUS_BUDGET }
}

fn census(rule: Rule, world: (UVec3, Edges), cells: &Pattern) -> Census {
    Census::of_cells(cells, facts(rule, world), &Progress::default()).block()
}

fn counts(census: &Census) -> BTreeMap<&str, usize> {
    census.kinds.iter().map(|kind| (kind.code(), kind.objects.len())).collect()
}

const PLANE: (UVec3, Edges) = (UVec3::ONE, Edges::Grow);

/// Each phase of a Life pattern, stepped by the reference.
fn phases(pattern: &Pattern, period: u32) -> Vec<Pattern> {
    let room = pattern.bounds().unwrap().size + UVec3::new(40, 40, 0);
    let mut reference = Reference::empty(Rule::LIFE, room, Edges::Wall);
    pattern.centred().cells().for_each(|(cell, _)| reference.set(cell, 1));
    let next = |_| {
        reference.step(1);
        reference.pattern()
    };
    (0..period).map(next).collect()
}

#[test]
fn every_named_object_is_found_by_its_code_in_every_phase() {
    // The other codes spell no cells of Life, and are tested in `identify/tests.rs`.
    let named = Vec::from_iter(
        objects::all().filter(|(code, _)| code.starts_with('x') && !code.contains('-')),
    );
    assert!(named.len() > 100);
    for (code, name) in named {
        let digits = code[2..].split_once('_').unwrap().0;
        let period = if code.starts_with("xs") { 1 } else { digits.parse().unwrap() };
        for phase in phases(&format::cells_of_code(code, &Rule::LIFE).unwrap(), period) {
            let found = census(Rule::LIFE, PLANE, &phase);
            assert_eq!(counts(&found), [(code, 1)].into(), "{name}");
            assert_eq!(found.kinds[0].name, Some(&*name.to_string()));
        }
    }
}

#[test]
fn planted_objects_are_counted_in_every_orientation_and_phase_and_across_seams() {
    // The codes are python-lifelib's.
    let objects = [
        ("block", 1, "xs4_33"),
        ("eater", 1, "xs7_178c"),
        ("blinker", 2, "xp2_7"),
        ("beacon", 2, "xp2_318c"),
        ("pulsar", 3, "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401"),
        ("pentadecathlon", 15, "xp15_4r4z4r4"),
        ("glider", 4, "xq4_153"),
        ("lwss", 4, "xq4_6frc"),
        ("twin-bees-shuttle", 46, "xp46_66w33y133w66zzzx3547x7453zzy033"),
    ];
    let (world, mut rng) = (Region::centred(flat(26 * 61, 26 * 59)), Rng::with_seed(1));
    let mut plots: Vec<IVec3> = world.pieces(flat(61, 59)).map(|plot| plot.min).collect();
    rng.shuffle(&mut plots);
    let (mut cells, mut expected) = (Pattern::default(), BTreeMap::new());
    let turns = [
        [Turn::Clockwise; 4],
        [Turn::LeftToRight, Turn::Clockwise, Turn::Clockwise, Turn::Clockwise],
    ];
    for (name, period, code) in objects {
        for mut phase in phases(&built_in(name), period) {
            for turn in turns.as_flattened().iter().copied() {
                phase = phase.turned(turn, phase.bounds().unwrap()).centred();
                // Those in the first row or column lie across a seam.
                let plot = plots.pop().unwrap();
                phase.cells().for_each(|(cell, _)| {
                    cells.add_cells(Topology::torus(world).wrap(plot + cell), 1, 1)
                });
                *expected.entry(code).or_default() += 1;
            }
        }
    }
    assert_eq!(counts(&census(Rule::LIFE, (world.size, Edges::Torus), &cells)), expected);

    let small = Region::centred(flat(40, 37));
    for (name, period, code) in &objects[..8] {
        for phase in phases(&built_in(name), *period) {
            let wrapped = |(cell, _)| Topology::torus(small).wrap(small.min + cell);
            let on_corner = phase.centred().cells().map(wrapped).collect();
            let found = census(Rule::LIFE, (small.size, Edges::Torus), &on_corner);
            assert_eq!(counts(&found), [(*code, 1)].into());
        }
    }
}

#[test]
fn neighbours_are_one_object_only_if_they_need_each_other() {
    for (cells, expected) in [
        ("2ob2o$2ob2o!", vec![("xs4_33", 2)]),
        ("2ob2o$2ob2o2$2ob2o$2ob2o!", vec![("xs4_33", 4)]),
        ("2o$o2bo$2b2o!", vec![("xs6_39c", 1)]),
        ("2b3o2$o5bo$o5bo$o5bo2$2b3o!", vec![("xp2_7", 4)]),
        ("2o$2o2$2o$2o2$4o$o2bo!", vec![("xs10_32qr", 1), ("xs4_33", 1)]),
        ("bo4bo$2bo4bo$3o2b3o!", vec![("xq4_153", 2)]),
        ("b2o9b2o$2o10b2o$bo!", vec![("unsettled", 1), ("xs4_33", 1)]),
    ] {
        let found = census(Rule::LIFE, PLANE, &rle(cells));
        assert_eq!(counts(&found), expected.into_iter().collect(), "{cells}");
    }
}

#[test]
fn other_rules_have_their_own_objects() {
    // The codes are python-lifelib's.
    for (text, cells, code) in [
        ("B2/S34H", "obo$4o$2bobo$2b3o!", "xp48_76h"),
        ("B2/S34H", "bo$o$2bo!", "xp2_142"),
        ("B2-a/S12", "2bo$2o$3b2o$2bo!", "xs6_43o4"),
        ("B36/S125", "2b2o$bobo$o$2o!", "xp2_152c"),
        ("B017/S1", "2o$3o$b3o$b3o!", "xp2_37ee"),
        ("/2/3", "2A$2B!", "xq1_03_3"),
        ("345/2/4", ".A$3A$.A!", "xs5_272"),
    ] {
        assert_eq!(counts(&census(rule(text), PLANE, &rle(cells))), [(code, 1)].into(), "{text}");
    }
}

#[test]
fn what_leans_on_a_wall_or_reaches_round_a_torus_has_settled() {
    // On the plane, a cell would be born beside the row of three.
    let table = rle("4o$o2bo!");
    let against = table.moved(IVec3::new(0, -10 - table.bounds().unwrap().min.y, 0));
    let walled = (flat(20, 20), Edges::Wall);
    assert!(counts(&census(Rule::LIFE, walled, &against)).keys().all(|it| it.starts_with("xs6_")));
    assert_eq!(counts(&census(Rule::LIFE, walled, &table)), [("unsettled", 1)].into());

    let stripes = rle("9o2$9o2$9o!");
    let found = census(Rule::LIFE, (flat(9, 6), Edges::Torus), &stripes);
    assert_eq!(counts(&found), [("ov_s27", 1)].into());
}

#[test]
fn objects_are_whole_across_every_twisted_side() {
    let objects = [
        ("eater", 1, "xs7_178c"),
        ("pentadecathlon", 15, "xp15_4r4z4r4"),
        ("glider", 4, "xq4_153"),
    ];
    for (edges, (name, period, code)) in
        TWISTED.into_iter().flat_map(|edges| objects.map(|it| (edges, it)))
    {
        for (phase, at) in
            phases(&built_in(name), period).iter().zip([[9, -32, 0], [31, -7, 0]].iter().cycle())
        {
            let mut world = Reference::empty(Rule::LIFE, flat(64, 64), edges);
            phase.centred().cells().for_each(|(cell, _)| world.set(cell + IVec3::from(*at), 1));
            let found = census(Rule::LIFE, (flat(64, 64), edges), &world.pattern());
            assert_eq!(counts(&found), [(code, 1)].into(), "{edges}");
            // After a lap or two, a ship is where the census says that it will be.
            let (object, topology) =
                (found.objects().next().unwrap(), Topology::new(edges, world.bounds));
            if object.moves() && edges != Edges::Sphere && edges != Edges::Cross {
                world.step(400);
                let (seen, expected) =
                    (world.excerpt(object.bounds_after(400.0, topology)), object.pattern());
                assert!(seen.centred() == expected, "{edges}");
            }
        }
    }
    // One cell at a pole is its own three neighbours.
    let pole = testing::cells([[-4, -4, 0]]);
    let found = census(Rule::LIFE, (flat(8, 8), Edges::Sphere), &pole);
    assert_eq!(counts(&found), [("ov_s1", 1)].into());
}

#[test]
fn a_map_rule_tells_apart_the_orientations_that_are_not_its_symmetries() {
    // Every live cell survives, except one whose eight neighbours lack only the north-west one.
    let lopsided = rule(
        "MAPAAD//wAA//8AAP//AAD//wAA//8AAP//AAD//wAA//4AAP//AAD//wAA//8AAP//AAD//wAA//8AAP//AAD//w",
    );
    let corners = rle("2o8b2o8bo10bo$o10bo8b2o8b2o!");
    let codes = |rule| Vec::from_iter(counts(&census(rule, PLANE, &corners)).into_values());
    assert_eq!(codes(rule("B/S012345678")), [4]);
    // Its one reflection, in the diagonal from the north-west, swaps two of the four.
    assert_eq!((lopsided.symmetries().len(), codes(lopsided).iter().max()), (2, Some(&2)));
    assert_eq!(codes(lopsided).len(), 3);
}

#[test]
fn no_cell_of_a_burning_soup_is_dropped_or_counted_twice() {
    for (text, edges) in [
        ("Life", Edges::Torus),
        ("HighLife", Edges::Wall),
        ("B36/S125", Edges::Torus),
        ("23/3/3", Edges::Torus),
        ("345/2/4", Edges::Wall),
        ("Life", Edges::KLEIN),
        ("Life", Edges::Cross),
        ("HighLife", Edges::Sphere),
        ("B3/S23", Edges::ShiftedTorus { axis: 1, shift: -77 }),
    ] {
        let size = flat(if edges == Edges::Sphere { 200 } else { 300 }, 200);
        let setup = Setup { size, edges, ..Preset::setup(rule(text), 4) };
        let mut world = World::create(&gpu(), &setup).block().unwrap();
        world.step(400).block().unwrap();
        let found = Census::of(&world, &Progress::default()).block().unwrap();
        let mut left = Figure::from_pattern(&world.cells().read(&gpu()).block().unwrap());
        for Object { bounds, form } in found.objects() {
            let mut cells = form.iter().flat_map(|form| form.figure.cells());
            let mut take = |cell| left.take(world.topology().wrap(bounds.min + cell));
            assert!(cells.all(|(cell, state)| take(cell) == Some(state)), "{text}");
        }
        let patches = found.objects().filter(|object| object.form.is_none());
        for cell in patches.flat_map(|patch| patch.bounds.pieces(UVec3::ONE)) {
            left.take(world.topology().wrap(cell.min));
        }
        assert_eq!(left.population(), 0, "{text}");
        assert!(found.kinds.len() > if rule(text).has_decay() { 0 } else { 4 }, "{text}");
    }
}

#[test]
fn the_stepper_agrees_with_the_reference() {
    let mut rng = Rng::with_seed(2);
    for case in 0..60 {
        let rule = match case % 3 {
            0 => rule(["4555", "5766", "4/4/5/M", "1-2/1,3/5/N"][rng.usize(..4)]),
            _ => std::iter::repeat_with(|| testing::random_rule_of_any_family(&mut rng))
                .find(|it| !it.has_b0())
                .unwrap(),
        };
        let size = UVec3::new(
            rng.u32(1..140),
            rng.u32(1..9),
            if rule.is_3d() { rng.u32(1..6) } else { 1 },
        );
        let edges = if rule.is_3d() || case < 20 {
            [Edges::Torus, Edges::Wall][case % 2]
        } else {
            TWISTED[case % 8]
        };
        let mut reference = Reference::random(rule, testing::fitted(size, edges), edges, &mut rng);
        let around = Topology::new(edges, reference.bounds);
        let figure = |reference: &Reference| Figure::from_pattern(&reference.pattern()).trimmed();
        let next = Stepper::new(rule, false).step(&figure(&reference), 0, around);
        reference.step(1);
        assert_eq!(next, figure(&reference), "{rule} on a {size} {edges}");
    }
}

#[test]
fn a_long_census_yields_so_that_it_can_be_dropped() {
    let (board, progress) = (Region::centred(flat(3000, 3000)), Progress::default());
    let block = built_in("block");
    let cells = board
        .pieces(flat(10, 10))
        .map(|it| it.min + 4)
        .flat_map(|at| block.cells().map(move |it| it.0 + at));
    let cells = cells.collect();
    let census = Census::of_cells(&cells, facts(Rule::LIFE, (board.size, Edges::Wall)), &progress);
    assert!(futures_lite::future::poll_once(census).block().is_none());
}

#[test]
fn a_wide_figure_steps_in_tiles_as_the_reference_does() {
    let mut rng = Rng::with_seed(3);
    for text in ["Life", "345/2/4", "B2-a/S12"] {
        let mut reference = Reference::empty(rule(text), flat(700, 160), Edges::Wall);
        for _ in 0..30 {
            let corner = IVec3::new(rng.i32(-330..310), rng.i32(-70..55), 0);
            (0..120).for_each(|_| {
                reference.set(corner + IVec3::new(rng.i32(0..20), rng.i32(0..15), 0), 1)
            });
        }
        let next = Stepper::new(reference.rule, false)
            .run(&Figure::from_pattern(&reference.pattern()).trimmed(), 6);
        reference.step(6);
        assert!(next.pattern() == reference.pattern(), "{text}");
    }
}
