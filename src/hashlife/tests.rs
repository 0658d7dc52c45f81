use fastrand::Rng;
use glam::IVec3;

use super::*;
use crate::pattern::{Pattern, Region};
use crate::testing::{Blocking, built_in, random_rule_of_any_family, stepped_sparsely};

fn started(rule: Rule, cells: &Pattern, generation: u64) -> (HashLife, Run) {
    let (mut hashlife, state) = (HashLife::new(rule), State { history: 0, generation });
    hashlife.add(state, &cells.to_tree());
    (hashlife, Run::new(state, generation))
}

fn advance(hashlife: &mut HashLife, run: &mut Run, generations: u64) -> Ending {
    run.goal += generations;
    hashlife.run(run, Allowance::UNLIMITED, &Progress::default(), |_, _, _| true).block()
}

fn soup(side: i32, rng: &mut Rng) -> Pattern {
    let corner = IVec3::new(rng.i32(-300..300), rng.i32(-300..300), 0);
    (0..side * side / 2)
        .map(|_| corner + IVec3::new(rng.i32(0..side), rng.i32(0..side), 0))
        .collect()
}

#[test]
fn random_rules_patterns_and_step_sizes_agree_with_the_reference() {
    let mut rng = Rng::with_seed(1);
    for case in 0..30 {
        let rule =
            if case < 3 { Rule::LIFE } else { random_rule_of_any_family(&mut rng).with_states(2) };
        let mut cells = soup(rng.i32(3..40), &mut rng);
        let (mut hashlife, mut run) = started(rule, &cells, rng.u64(..4));
        for _ in 0..3 {
            let (from, count) = (run.goal, rng.u64(..45));
            run.stride = 1 << rng.u32(..7);
            assert_eq!(advance(&mut hashlife, &mut run, count), Ending::Arrived);
            cells = stepped_sparsely(&cells, rule, (Edges::Grow, Region::PLANE), (from, count));
            assert_eq!(Pattern::from(hashlife.tree(&run)), cells, "{rule} from {from} for {count}");
        }
    }
}

#[test]
fn a_gun_has_a_glider_for_each_period_up_to_the_last_generation() {
    let (mut hashlife, mut run) = started(Rule::LIFE, &built_in("gosper-gun"), 0);
    let periods = (1 << 63) / 30;
    advance(&mut hashlife, &mut run, 30 * periods);
    assert_eq!(hashlife.tree(&run).summary.population, 36 + 5 * u128::from(periods));
}

#[test]
fn collecting_garbage_keeps_to_the_limit_and_changes_no_cell() {
    // The acorn's published fate is 633 cells at generation 5,206.
    let (mut hashlife, mut run) = started(Rule::LIFE, &built_in("acorn"), 0);
    hashlife.memory_limit = 200 << 10;
    assert_eq!(advance(&mut hashlife, &mut run, 5206), Ending::Arrived);
    assert_eq!(hashlife.tree(&run).summary.population, 633);
    assert!(hashlife.memo.bytes() < 2 * hashlife.memory_limit);

    let (mut hashlife, mut run) = started(Rule::LIFE, &soup(600, &mut Rng::with_seed(2)), 0);
    hashlife.memory_limit = 50 << 10;
    assert_eq!(advance(&mut hashlife, &mut run, 100), Ending::OutOfMemory);
}

#[test]
fn a_run_with_no_time_gives_up_and_can_be_continued() {
    let cells = soup(700, &mut Rng::with_seed(3));
    let (mut hashlife, mut run) = started(Rule::LIFE, &cells, 0);
    run.goal = 20;
    let none = Allowance { seconds: 0.0, seconds_per_generation: 0.0 };
    assert_eq!(
        hashlife.run(&mut run, none, &Progress::default(), |_, _, _| true).block(),
        Ending::OutOfTime
    );
    advance(&mut hashlife, &mut run, 0);
    assert_eq!(
        Pattern::from(hashlife.tree(&run)),
        stepped_sparsely(&cells, Rule::LIFE, (Edges::Grow, Region::PLANE), (0, 20))
    );
}
