use std::collections::BTreeMap;

use super::*;
use crate::analysis::census::{Census, Figure};
use crate::analysis::{Fate, SettlingRun};
use crate::platform::Progress;
use crate::rule::{Dimensions, Rule};
use crate::scene::Fraction;
use crate::testing::{Blocking, gpu};
use crate::timeline::Timeline;

fn soups(rule: &str, symmetry: &str) -> SoupParams {
    let rule = Rule::parse(rule, Dimensions::Two).unwrap();
    let symmetry = symmetry.parse().unwrap();
    SoupParams { rule, density: Fraction(0.5), patch: SoupParams::USUAL_PATCH, symmetry }
}

fn hunted(findings: Findings, seeds: RangeInclusive<u64>) -> Findings {
    let mut hunt = Hunt::new(&gpu(), findings, seeds, false);
    while hunt.run_round().block().unwrap() {}
    hunt.findings().clone()
}

fn counts(findings: &Findings) -> BTreeMap<String, u64> {
    findings.census().into_iter().map(|(code, _, find)| (code.into(), find.count)).collect()
}

/// Checks a hunt against what `vida run --until settled --census` finds on the plane, with no ships taken out.
fn assert_is_as_run(soups: SoupParams, seeds: RangeInclusive<u64>) {
    let findings = hunted(Findings::none(soups), seeds.clone());
    let (mut expected, mut lifespans) = (BTreeMap::<String, Find>::new(), Vec::new());
    for seed in seeds.filter(|seed| !findings.unsettled.contains(seed)) {
        let (timeline, progress) =
            (Timeline::new(&gpu(), soups.setup(seed)).block().unwrap(), Progress::default());
        let mut run = SettlingRun::of(timeline);
        let settled = run.run_to(MOST_GENERATIONS, &progress).block().unwrap().unwrap();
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

const OTHER_SOUPS: [(&str, &str); 5] = [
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

/// The expected counts are from 50,000 soups in apgsearch, which left 1,093,139 objects.
#[test]
fn the_shares_are_apgsearch_s_within_sampling_error() {
    let findings = hunted(Findings::none(soups("Life", "C1")), 1..=5000);
    let (counts, objects) = (counts(&findings), findings.objects() as f64);
    let known = [
        ("xs4_33", 336_810),
        ("xp2_7", 313_538),
        ("xs6_696", 180_008),
        ("xq4_153", 95_553),
        ("xs7_2596", 52_821),
        ("xs5_253", 48_802),
    ];
    for (code, count) in known {
        let share = f64::from(count) / 1_093_139.0;
        // Blinkers and beehives come in fours, which at most doubles the error of independent objects.
        let error = 2.0 * (share * (1.0 - share) * (1.0 / objects + 1.0 / 1_093_139.0)).sqrt();
        let found = counts[code] as f64 / objects;
        assert!((found - share).abs() < 3.0 * error, "{code}: {found}");
    }
    assert!((objects / 5000.0 / (1_093_139.0 / 50_000.0) - 1.0).abs() < 0.05, "{objects}");
}

#[test]
fn parts_add_up_to_the_whole_through_a_file_and_a_hunt_that_was_cut_short() {
    let none = Findings::none(soups("Life", "C1"));
    let through_file = |findings: &Findings| Findings::from_json(&findings.to_json()).unwrap();
    let whole = through_file(&hunted(none.clone(), 1..=300));
    let mut hunt = Hunt::new(&gpu(), none.clone(), 1..=200, false);
    while hunt.soups_done() < 90 {
        hunt.run_round().block().unwrap();
    }
    let short = through_file(hunt.findings());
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

#[test]
fn a_rule_that_explodes_is_given_up_after_its_first_soups() {
    let mut hunt = Hunt::new(&gpu(), Findings::none(soups("Seeds", "C1")), 1..=1_000_000, false);
    while hunt.run_round().block().unwrap() {}
    assert!(hunt.explodes());
    assert_eq!(hunt.findings().unsettled, Vec::from_iter(1..=PROBE));
}

#[test]
fn clumps_are_the_cells_that_short_links_join() {
    let mut rng = fastrand::Rng::with_seed(2);
    for reach in [1, 2, 3, 7, 24] {
        let side = 60 + 12 * reach;
        let mut cells = Vec::from_iter(
            (0..120).map(|_| IVec3::new(rng.i32(-side..side), rng.i32(-side / 4..side / 4), 0)),
        );
        let figure = |cells: &[IVec3]| Figure::of(&Vec::from_iter(cells.iter().map(|&it| (it, 1))));
        let found = figure(&cells).clumps(reach as u32);
        let mut expected = Vec::new();
        while let Some(first) = cells.pop() {
            let mut clump = vec![first];
            while let Some(at) = cells
                .iter()
                .position(|a| clump.iter().any(|b| (a - b).abs().max_element() <= reach))
            {
                clump.push(cells.swap_remove(at));
            }
            expected.push(figure(&clump));
        }
        assert_eq!(found.len(), expected.len(), "{reach}");
        assert!(expected.iter().all(|it| found.contains(it)), "{reach}");
    }
}
