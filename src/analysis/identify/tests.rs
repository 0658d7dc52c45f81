use super::*;
use crate::analysis::census::Census;
use crate::pattern::library::{self, Category, Claim};
use crate::pattern::{format, objects};
use crate::rule::Dimensions;
use crate::scene::Preset;
use crate::testing::{self, Blocking, Reference, built_in, flat, gpu};
use crate::words::ToMessage;

fn identified(setup: Setup, cap: u64) -> Identity {
    let without_gpu = identify_without_gpu(&setup, cap, &Progress::default()).block();
    without_gpu.map_or_else(|| identified_on_gpu(setup, cap), Result::unwrap)
}

fn identified_on_gpu(setup: Setup, cap: u64) -> Identity {
    let timeline = Timeline::new(&gpu(), setup).block().unwrap();
    identify(timeline, cap, &Progress::default()).block().unwrap()
}

fn of_library(id: &str) -> Identity {
    let file = library::find(id).unwrap().file();
    identified(alone(file.pattern, file.rule.unwrap(), 0).unwrap(), USUAL_CAP)
}

fn life(pattern: Pattern) -> Setup {
    alone(pattern, Rule::LIFE, 0).unwrap()
}

fn fact(identity: &Identity, label: &str) -> String {
    let found = identity.facts().into_iter().find(|it| it.0.to_string() == label);
    found.map(|it| it.1.to_string()).unwrap_or_default()
}

/// The expected numbers are from each pattern's page on LifeWiki.
#[test]
fn the_figures_are_the_published_ones() {
    let labels = ["Period", "Speed", "Population", "Bounding box", "Heat", "Volatility"];
    for (id, expected) in [
        ("block", ["", "", "4", "2×2", "", ""]),
        ("blinker", ["2", "", "3", "3×3", "4.0", "0.80"]),
        ("toad", ["2", "", "6", "4×4", "8.0", "0.80"]),
        ("beacon", ["2", "", "6 to 8", "4×4", "2.0", "0.25"]),
        ("pulsar", ["3", "", "48 to 72", "15×15", "42.7", "0.73"]),
        ("pentadecathlon", ["15", "", "12 to 40", "16×9", "22.4", "1.00"]),
        ("glider", ["4", "c/4 diagonal", "5", "3×3", "4.0", ""]),
        ("lwss", ["4", "c/2 orthogonal", "9 to 12", "5×4", "11.0", ""]),
    ] {
        let identity = of_library(id);
        assert_eq!(labels.map(|label| fact(&identity, label)), expected, "{id}");
    }
    assert_eq!(fact(&of_library("sir-robin"), "Speed"), "(2,1)c/6");
    for (id, expected) in [
        ("block", ["B/S3", "B345678/S012345678"]),
        ("blinker", ["B3/S2", "B345678/S02345678"]),
        ("glider", ["B3/S23", "B3678/S0235678"]),
    ] {
        assert_eq!(of_library(id).rules.unwrap().map(|it| it.to_string()), expected, "{id}");
    }
}

#[test]
fn it_behaves_the_same_at_both_ends_of_its_range_and_not_beyond() {
    for id in ["toad", "pulsar", "lwss", "loafer", "brain-ship"] {
        let (identity, cells) = (of_library(id), built_in(id));
        let history = |rule: Rule| {
            let mut reference = Reference::empty(rule, flat(48, 48), Edges::Wall);
            cells.cells().for_each(|(cell, state)| reference.set(cell, state));
            Vec::from_iter((0..identity.period.unwrap()).map(|_| {
                reference.step(1);
                reference.pattern()
            }))
        };
        let ([least, most], own) = (identity.rules.unwrap(), history(identity.rule));
        assert!(history(least) == own && history(most) == own, "{id}");
        let [fewest, most] = [least, most].map(|it| it.conditions().unwrap());
        for (side, count) in (0..2).flat_map(|side| (0..=8).map(move |count| (side, count))) {
            let is_free =
                fewest[side].counts().contains(count) != most[side].counts().contains(count);
            let other = least.with_condition(side, fewest[side].toggled(count));
            assert_eq!(history(other) == own, is_free, "{id}, {other}");
        }
    }
}

/// Another test proves each claim with the reference.
#[test]
fn every_pattern_of_the_library_is_what_it_claims() {
    for entry in library::all() {
        // The first grows ever faster, and the others take many seconds.
        if ["sawfish", "rotating-gun", "rocket-gun", "puffer-train"].contains(&&*entry.id) {
            continue;
        }
        let expected = match entry.claim {
            Claim::Repeats(it) if it.shift != IVec3::ZERO => (Nature::Spaceship, it),
            Claim::Repeats(it) => {
                (if it.period == 1 { Nature::StillLife } else { Nature::Oscillator }, it)
            }
            Claim::Emits(it) => {
                (if it.shift == IVec3::ZERO { Nature::Gun } else { Nature::Puffer }, it)
            }
            Claim::Settles { generation, population } if generation < 6000 => {
                let identity = of_library(&entry.id);
                let nature = if population == 0 { Nature::Dies } else { Nature::Settles };
                let found = (identity.nature, identity.settled.unwrap().generation);
                assert_eq!(found, (nature, generation), "{}", entry.id);
                continue;
            }
            _ => continue,
        };
        let Identity { nature, period, shift, code, .. } = of_library(&entry.id);
        // What an engine leaves behind may take several of its periods to repeat.
        let times = if nature == Nature::Puffer { period.unwrap() / expected.1.period } else { 1 };
        let motion = (Some(times * expected.1.period), Some(times as i32 * expected.1.shift));
        assert_eq!((nature, (period, shift)), (expected.0, motion), "{}", entry.id);
        let is_named = objects::name(&code.unwrap(), &entry.rule).is_some();
        assert!(is_named || entry.kind != Category::Gun, "{}", entry.id);
    }
}

#[test]
fn a_puffer_is_found_though_its_wake_takes_five_thousand_generations_to_repeat() {
    let Identity { nature, period, shift, .. } = of_library("puffer-train");
    assert_eq!((nature, period, shift), (Nature::Puffer, Some(140), Some(IVec3::new(0, -70, 0))));
}

/// Paul Callahan's ten cells and the five-by-five square, and Catagolue's codes for what they become.
#[test]
fn switch_engines_are_found_in_what_makes_them_and_in_a_census() {
    let code = "yl144_1_16_afb5f3db909e60548f086e22ee3353ac";
    for cells in ["6bo$4bob2o$4bobo$4bo$2bo$obo!", "3obo$o$3b2o$b2obo$obobo!"] {
        let setup = life(format::read(cells.as_bytes()).unwrap().pattern);
        let identity = identified(setup.clone(), USUAL_CAP);
        assert_eq!(
            (identity.nature, identity.period, identity.code.as_deref()),
            (Nature::Puffer, Some(288), Some(code))
        );
        assert_eq!(identity.velocity().unwrap().message().to_string(), "c/12 diagonal");
        let mut world = World::create(&gpu(), &setup).block().unwrap();
        for generations in [4000, 101, 77] {
            world.step(generations).block().unwrap();
            let census = Census::of(&world, &Progress::default()).block().unwrap();
            assert!(census.kinds.iter().any(|it| it.name == Some("block-laying switch engine")));
            assert!(census.objects().all(|it| it.form.is_some()));
        }
    }
}

#[test]
fn a_gun_is_named_in_a_census_in_every_phase() {
    let mut world = World::create(&gpu(), &life(built_in("gosper-gun"))).block().unwrap();
    world.step(200).block().unwrap();
    for phase in 0..30 {
        world.step(1).block().unwrap();
        let census = Census::of(&world, &Progress::default()).block().unwrap();
        let names = Vec::from_iter(census.kinds.iter().map(|it| it.name));
        assert_eq!(names, [Some("glider"), Some("Gosper glider gun")], "{phase}");
    }
}

#[test]
fn a_bounded_world_is_judged_within_its_edges_and_the_cap_is_kept() {
    let within = |edges, cells: Pattern| {
        identified(testing::setup(Rule::LIFE, flat(20, 20), edges, cells), 1000)
    };
    let board = Region::centred(flat(20, 20));
    let wrapped = |(cell, _)| Topology::torus(board).wrap(board.min + cell);
    let over_seam = built_in("glider").cells().map(wrapped).collect();
    assert_eq!(within(Edges::Torus, over_seam).code.as_deref(), Some("xq4_153"));
    assert_eq!(within(Edges::Torus, Pattern::default()).nature, Nature::Dies);
    let acorn = identified(life(built_in("acorn")), 1000);
    assert_eq!((acorn.nature, acorn.generations, acorn.period), (Nature::Unknown, 1000, None));
    let seeds = Rule::parse("Seeds", Dimensions::Two).unwrap();
    let soup = Setup { size: flat(64, 64), ..Preset::setup(seeds, 1) };
    assert_eq!(identified(soup, 2000).nature, Nature::Unknown);
}

#[test]
fn hashlife_and_the_gpu_come_to_the_same_verdicts() {
    let mut rng = fastrand::Rng::with_seed(5);
    let soups = [(); 5]
        .map(|()| Pattern::from_iter((0..14).map(|_| IVec3::new(rng.i32(0..6), rng.i32(0..6), 0))));
    for cells in soups.into_iter().chain(["diehard", "r-pentomino", "gosper-gun"].map(built_in)) {
        assert_eq!(identified(life(cells.clone()), 2000), identified_on_gpu(life(cells), 2000));
    }
}
