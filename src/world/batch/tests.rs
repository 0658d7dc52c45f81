use fastrand::Rng;

use super::*;
use crate::pattern::Pattern;
use crate::rule::Family;
use crate::scene::{Setup, Soup, Start};
use crate::testing::{self, Blocking, Reference, flat, gpu};
use crate::world::Block;

fn configs() -> [KernelConfig; 3] {
    [KernelConfig::software(2), KernelConfig::DISCRETE, KernelConfig::INTEGRATED.shallow()]
}

/// Reads the cells of the world at `place`, centred on the origin as a single world's are.
fn cells_at(batch: &Batch, place: u32) -> Pattern {
    let (mut boxes, mut work, planes) =
        (CellBoxes::default(), batch.gpu.one_off_work(), batch.band.planes);
    boxes.add(place, batch.board(), planes);
    let (buffer, mut cells) = (batch.buffer_for(&boxes), Pattern::default());
    batch.take(&mut work, &boxes, &buffer, false);
    let words = work.submit_and_read(&buffer).block().unwrap();
    let block = Block { region: Region::centred(batch.board().size), planes, buffer, start: 0 };
    block.add_to(&mut cells, &words);
    cells
}

/// Checks each world of a batch against the reference. Only odd places are members, in reverse order.
fn assert_each_is_as_alone(
    rules: &[Rule],
    world @ (size, edges): (UVec3, Edges),
    config: KernelConfig,
) {
    let family = rules.iter().map(Family::of).reduce(|a, b| a.joined(b).unwrap()).unwrap();
    let looks_like_link = rules.iter().all(|rule| *rule == rules[0]);
    let kind = if looks_like_link { Rules::One(rules[0]) } else { Rules::Any(family) };
    let mut batch = Batch::new(&gpu(), kind, world, 2 * rules.len() as u32, config).unwrap();
    let members =
        Vec::from_iter(rules.iter().enumerate().map(|(at, &rule)| (2 * at as u32 + 1, rule)).rev());
    let soup = |place: u32| Soup::even(0.1 + 0.05 * f64::from(place), place.into());
    let (mut work, generations) = (gpu().one_off_work(), if size.z > 1 { 4 } else { 19 });
    batch.seed(&mut work, members.iter().map(|&(place, _)| (place, soup(place))));
    batch.set_rules(members.iter().copied());
    batch.step(&mut work, generations);
    batch.step(&mut work, 1);
    let reports = batch.report_changes(&mut work);
    work.submit();
    for (&(place, rule), report) in members.iter().zip(reports.wait().block().unwrap()) {
        let mut reference =
            Reference::seeded_as(&Setup { rule, size, edges, start: Start::Soup(soup(place)) });
        reference.step(generations);
        let before = reference.clone();
        reference.step(1);
        let (expected, all) = (reference.pattern(), reference.bounds.pieces(UVec3::ONE));
        assert!(cells_at(&batch, place) == expected, "{rule} on {size} {edges}, {config}");
        let changed = all.filter(|it| reference.get(it.min) != before.get(it.min)).count();
        assert_eq!(
            (report.population.into(), report.changed),
            (expected.population(), changed as u32),
            "{rule}"
        );
        let across = |it: Region| (it.min.truncate(), it.size.truncate());
        assert_eq!(
            report.bounds.map(|it| across(it.moved(reference.bounds.min))),
            expected.bounds().map(across)
        );
    }
}

#[test]
fn under_one_rule_each_world_has_the_cells_that_it_would_alone() {
    let worlds =
        [(flat(128, 40), Edges::Torus), (flat(131, 9), Edges::Torus), (flat(50, 70), Edges::Wall)];
    for (world, config) in worlds.into_iter().zip(configs()) {
        assert_each_is_as_alone(&[Rule::LIFE; 5], world, config);
    }
}

#[test]
fn with_a_rule_each_so_has_every_world_of_every_family() {
    let mut rng = Rng::with_seed(19);
    let rules = [(); 8].map(|()| testing::random_2d_rule(&mut rng));
    assert_each_is_as_alone(&rules, (flat(128, 33), Edges::Torus), configs()[0]);
    assert_each_is_as_alone(&rules, (flat(128, 20), Edges::Wall), configs()[1]);
    let mut rules = Vec::from_iter((0..40).map(|_| testing::random_rule_of_any_family(&mut rng)));
    rules.extend((0..12).map(|_| testing::random_3d_rule(&mut rng)));
    // The rules of a MAP family differ only in their states.
    let map = rules.extract_if(.., |it| it.conditions().is_none()).last().unwrap();
    rules.extend([2, 5].map(|states| map.with_states(states)));
    let kind = |rule: &Rule| {
        (rule.neighbourhood() as u8, rule.counts().is_some(), rule.conditions().is_some())
    };
    rules.sort_by_key(kind);
    let families = Vec::from_iter(rules.chunk_by(|a, b| kind(a) == kind(b)));
    assert_eq!(families.len(), 7);
    for (case, rules) in families.into_iter().enumerate() {
        let size = if rules[0].is_3d() { UVec3::new(13, 6, 7) } else { flat(37, 21) };
        let edges = [Edges::Torus, Edges::Wall][case % 2];
        let rules = &rules[..rules.len().min(8)];
        assert_each_is_as_alone(rules, (size, edges), configs()[1 + case % 2]);
    }
}
