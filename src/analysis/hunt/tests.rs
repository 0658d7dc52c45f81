use std::collections::BTreeMap;

use glam::IVec3;

use super::*;
use crate::analysis::census::{Census, Figure};
use crate::analysis::identify::{USUAL_CAP, identify};
use crate::analysis::{Fate, SettlingRun};
use crate::platform::Progress;
use crate::rule::{Dimensions, Rule};
use crate::scene::{Fraction, Preset, SoupArea};
use crate::testing::{Blocking, built_in, gpu};
use crate::timeline::Timeline;
use crate::world::World;
use crate::world::soup_pool::MOST_GENERATIONS;

fn soups(rule: &str, symmetry: &str) -> SoupParams {
    let rule = Rule::parse(rule, Dimensions::Two).unwrap();
    let symmetry = symmetry.parse().unwrap();
    SoupParams { rule, symmetry, ..SoupParams::USUAL }
}

fn hunted(findings: Findings, seeds: RangeInclusive<u64>) -> Findings {
    let mut hunt = Hunt::new(&gpu(), findings, seeds, false).unwrap();
    while hunt.advance().block().unwrap() {}
    hunt.findings().block().unwrap().clone()
}

fn counts(findings: &Findings) -> BTreeMap<String, u64> {
    findings.census().into_iter().map(|(code, _, find)| (code.into(), find.count)).collect()
}

/// Checks a hunt against what `vida run --until settled --census` finds on the plane, with no ships taken out.
fn assert_is_as_run(soups: SoupParams, seeds: RangeInclusive<u64>) {
    let findings = hunted(Findings::none(soups.clone()), seeds.clone());
    let (mut expected, mut lifespans) = (BTreeMap::<String, Find>::new(), Vec::new());
    for seed in seeds.filter(|seed| !findings.unsettled.contains(seed)) {
        let (timeline, progress) =
            (Timeline::new(&gpu(), soups.setup(seed)).block().unwrap(), Progress::default());
        let mut run = SettlingRun::of(timeline);
        let settled = run.run_to(MOST_GENERATIONS.into(), &progress).block().unwrap().unwrap();
        let world = run.into_world().block().unwrap();
        let census = match settled.kind {
            Fate::Ships => Census::of_outcome(world, &progress).block(),
            _ => Census::of(&world, &progress).block(),
        };
        for kind in census.unwrap().kinds {
            let find = expected.entry(kind.code().into()).or_default();
            find.count += kind.objects.len() as u64;
            find.seeds.extend((find.seeds.len() < 5).then_some(seed));
        }
        lifespans.push((std::cmp::Reverse(settled.generation), seed));
    }
    let found = findings
        .census()
        .into_iter()
        .map(|(code, _, find)| (code.to_owned(), Find { settled_by: 0, ..find.clone() }));
    assert_eq!(found.collect::<BTreeMap<_, _>>(), expected, "{soups:?}");
    lifespans.sort();
    let longest = findings.longest.iter().map(|it| (std::cmp::Reverse(it.generation), it.seed));
    assert_eq!(Vec::from_iter(longest), lifespans[..lifespans.len().min(10)], "{soups:?}");
    let unsettled = &findings.unsettled;
    assert!(unsettled.len() <= lifespans.len() / 10, "{soups:?}: {unsettled:?}");
}

const OTHER_SOUPS: [(&str, &str); 6] = [
    ("23/34/4", "C1"),
    ("Life", "D8_1"),
    ("Day & Night", "C1"),
    ("Morley", "C2_4"),
    ("tlife", "D2_+1"),
    ("AntiLife", "C1"),
];

#[test]
fn a_hunt_finds_what_running_each_soup_does() {
    assert_is_as_run(soups("Life", "C1"), 1..=16);
    for (rule, symmetry) in OTHER_SOUPS {
        assert_is_as_run(soups(rule, symmetry), 1..=6);
    }
}

#[test]
#[ignore = "takes a quarter of an hour"]
fn so_it_does_over_many_soups() {
    assert_is_as_run(soups("Life", "C1"), 1..=1500);
    for (rule, symmetry) in OTHER_SOUPS {
        assert_is_as_run(soups(rule, symmetry), 1..=200);
    }
}

/// The expected figures are those of Catagolue's census of Life.
#[test]
fn the_shares_in_catagolues_soups_are_its_own_within_sampling_error() {
    let soups = SoupParams { root: Some("k_Vida".into()), ..SoupParams::USUAL };
    let findings = hunted(Findings::none(soups), 1..=5000);
    let (counts, objects) = (counts(&findings), findings.objects() as f64);
    let known = [
        ("xs4_33", 30.888),
        ("xp2_7", 28.685),
        ("xs6_696", 16.369),
        ("xq4_153", 8.782),
        ("xs7_2596", 4.829),
        ("xs5_253", 4.465),
        ("xs6_356", 3.076),
        ("xs4_252", 0.972),
        ("xs8_6996", 0.946),
    ];
    for (code, percent) in known {
        let share = percent / 100.0f64;
        // Blinkers and beehives come in fours, which at most doubles the error of independent objects.
        let error = 2.0 * (share * (1.0 - share) / objects).sqrt();
        let found = counts[code] as f64 / objects;
        assert!((found - share).abs() < 3.0 * error, "{code}: {found}");
    }
    assert!((objects / 5000.0 / 21.845 - 1.0).abs() < 0.05, "{objects}");
}

#[test]
fn parts_add_up_to_the_whole_through_a_file_and_a_hunt_that_was_cut_short() {
    let none = Findings::none(soups("Life", "C1"));
    let through_file = |findings: &Findings| Findings::from_json(&findings.to_json()).unwrap();
    let whole = through_file(&hunted(none.clone(), 1..=300));
    let mut hunt = Hunt::new(&gpu(), none.clone(), 1..=200, false).unwrap();
    while hunt.soups_done() < 90 {
        hunt.advance().block().unwrap();
    }
    let short = through_file(hunt.findings().block().unwrap());
    assert!(short.seeds.runs().count() > 1 && short.soup_count() < 200);
    let (mut sum, rest) =
        (through_file(&hunted(short, 1..=200)), through_file(&hunted(none, 201..=300)));
    sum.add(rest.clone()).unwrap();
    assert_eq!(sum, whole);
    assert!(sum.add(rest).unwrap_err().to_string().contains("seed 201"));
    let other = Findings::none(soups("HighLife", "C1"));
    assert!(sum.add(other).unwrap_err().to_string().contains("B36/S23"));
    assert_eq!(sum, whole);
}

/// The reference's torus is so large that no ship comes round it in the time.
#[test]
fn a_hunt_in_3d_finds_the_ash_of_each_soup() {
    for rule in ["5766", "4555"] {
        let (density, patch) = (Fraction(0.3), SoupArea::Cube(8));
        let soups = SoupParams { density, patch, ..soups(rule, "mirrors") };
        let mut expected = BTreeMap::<String, u64>::new();
        for seed in 1..=40 {
            let mut world = World::create(&gpu(), &soups.setup(seed)).block().unwrap();
            world.step(100).block().unwrap();
            for kind in Census::of(&world, &Progress::default()).block().unwrap().kinds {
                *expected.entry(kind.code().into()).or_default() += kind.objects.len() as u64;
            }
        }
        assert!(expected.len() > 2, "{expected:?}");
        assert_eq!(counts(&hunted(Findings::none(soups), 1..=40)), expected, "{rule}");
    }
}

#[test]
fn soups_that_are_crowded_out_of_the_pool_are_counted_the_same() {
    // These soups need nearly a thousand tiles each, and soon die down.
    let soups = SoupParams { patch: SoupArea::Cube(256), ..soups("B3/S2", "C1") };
    let mut hunt = Hunt::new(&gpu(), Findings::none(soups.clone()), 1..=600, false).unwrap();
    (hunt.places, hunt.counted) = (hunt.pool.places(), PROBE);
    hunt.advance().block().unwrap();
    assert!(hunt.crowded_out.count() > 0);
    while hunt.advance().block().unwrap() {}
    let mut roomy = Hunt::new(&gpu(), Findings::none(soups), 1..=600, false).unwrap();
    while roomy.advance().block().unwrap() {
        roomy.places = 100;
    }
    assert_eq!(counts(hunt.findings_so_far()), counts(roomy.findings_so_far()));
    assert_eq!((hunt.soups_done(), hunt.findings_so_far().unsettled.len()), (600, 0));
}

#[test]
fn a_soup_that_never_settles_is_named_as_identify_names_it() {
    let soups = soups("Morley", "C1");
    let findings = hunted(Findings::none(soups.clone()), 90..=110);
    let timeline = Timeline::new(&gpu(), soups.setup(99)).block().unwrap();
    let identity = identify(timeline, USUAL_CAP, &Progress::default()).block().unwrap();
    let [growing] = &findings.growing[..] else { panic!("{:?}", findings.growing) };
    assert_eq!((growing.seed, &growing.apgcodes), (99, &vec![identity.code.unwrap()]));
    assert_eq!((&findings.unsettled, findings.given_up().count()), (&vec![99], 0));
    assert!(findings.is_rare(&growing.apgcodes[0]) && counts(&findings)[&growing.apgcodes[0]] == 1);
    assert_eq!(Findings::from_json(&findings.to_json()).unwrap().growing, findings.growing);
}

/// The reference is the census of the soup's own world, in which the engine has laid many more blocks.
#[test]
fn a_soup_with_a_switch_engine_has_its_other_objects_counted() {
    let soups = SoupParams { density: Fraction(0.35), ..SoupParams::USUAL };
    let mut world = World::create(&gpu(), &soups.setup(5895)).block().unwrap();
    world.step(8000).block().unwrap();
    let kinds = Census::of(&world, &Progress::default()).block().unwrap().kinds;
    let mut expected =
        BTreeMap::from_iter(kinds.iter().map(|it| (it.code().into(), it.objects.len() as u64)));
    let findings = hunted(Findings::none(soups), 5895..=5895);
    let mut found = counts(&findings);
    assert!(2 * found.remove("xs4_33").unwrap() < expected.remove("xs4_33").unwrap());
    assert_eq!(found, expected);
    assert!(findings.growing[0].apgcodes[0].starts_with("yl144_1_16_"));
}

#[test]
fn what_a_gun_has_made_is_left_out_and_the_rest_is_counted() {
    let mut cells = built_in("gosper-gun");
    cells.add(&built_in("beehive").moved(IVec3::new(-200, 90, 0)));
    let mut cache = ClumpCache::new(Rule::LIFE);
    let cells = cache.stepper.run(&Figure::from_pattern(&cells).trimmed(), 900).pattern();
    let Verdict::Grows { emitters, others } = review::verdict(&mut cache, &cells).block() else {
        panic!("it is a gun");
    };
    assert!(matches!(&emitters[..], [gun] if gun.starts_with("yl30_1_5_")));
    assert_eq!(others, ["xs6_696"]);
}

#[test]
fn a_root_must_leave_room_for_any_number() {
    let with_root =
        |length| SoupParams { root: Some("k".repeat(length).into()), ..SoupParams::USUAL };
    assert!(with_root(180).check().is_ok() && with_root(180).setup(u64::MAX).seeded().is_some());
    assert!(with_root(181).check().is_err());
}

#[test]
fn a_rule_that_explodes_is_given_up_after_its_first_soups() {
    let mut hunt =
        Hunt::new(&gpu(), Findings::none(soups("Seeds", "C1")), 1..=1_000_000, false).unwrap();
    while hunt.advance().block().unwrap() {}
    assert!(hunt.explodes());
    assert_eq!(hunt.findings_so_far().unsettled, Vec::from_iter(1..=PROBE));
}

#[test]
fn soups_like_one_of_catagolues_are_catagolues_with_its_symmetry() {
    let symmetry = "D2_+1".parse().unwrap();
    let start = SoupParams { symmetry, root: Some("k_".into()), ..SoupParams::USUAL }.setup(7);
    let like = SoupParams::like(start.rule, Preset::of(&start.rule).soup(1), &start);
    assert_eq!((like.symmetry, like.density.0, &*like.seed_text(7)), (symmetry, 0.5, "vida_7"));
}
