use fastrand::Rng;
use glam::IVec3;

use super::*;
use crate::gpu::Bytes;
use crate::pattern::{Edges, Pattern, Region};
use crate::rule::Rule;
use crate::testing::{
    Blocking, built_in, flat, gpu, random_rule_of_any_family, setup, stepped_sparsely,
};
use crate::timeline::RecentGenerations;
use crate::world::{Brush, Edit};

fn on_plane(gpu: &Gpu, rule: Rule, cells: Pattern) -> Timeline {
    Timeline::new(gpu, setup(rule, flat(64, 64), Edges::Grow, cells)).block().unwrap()
}

fn stepped(cells: &Pattern, rule: Rule, from: u64, count: u64) -> Pattern {
    stepped_sparsely(cells, rule, (Edges::Grow, Region::PLANE), (from, count))
}

#[test]
fn jumps_steps_edits_and_rewinds_in_any_order_give_the_references_cells() {
    let mut rng = Rng::with_seed(1);
    for case in 0..3 {
        let rule =
            if case == 0 { Rule::LIFE } else { random_rule_of_any_family(&mut rng).with_states(2) };
        let scribble = |rng: &mut Rng| {
            Pattern::from_iter((0..200).map(|_| IVec3::new(rng.i32(110..135), rng.i32(-12..12), 0)))
        };
        let mut history = vec![(0, scribble(&mut rng))];
        let (mut timeline, mut landings) = (on_plane(&gpu(), rule, history[0].1.clone()), 0);
        for turn in 0..10 {
            let ((now, cells), count) = (&history[turn], rng.u64(3..14));
            let (goal, mut cells) = (now + count, stepped(cells, rule, *now, count));
            timeline.lead = rng.u64(..4).saturating_sub(1);
            timeline.prefer_jumps();
            assert_eq!(timeline.read(goal).block().unwrap(), cells, "{rule} at {goal}");
            landings += u32::from(timeline.jumps.landed == Some(goal - timeline.lead));
            if turn % 4 == 2 {
                let (drawn, mut work) = (scribble(&mut rng), gpu().one_off_work());
                cells.add(&drawn);
                timeline.edit(&mut work, Edit::Cells(Brush::Draw, drawn.into()), false).unwrap();
                work.submit();
            }
            history.push((goal, cells));
        }
        assert!(landings >= 8, "{landings}");
        for (generation, cells) in [8, 1, 10, 3].map(|at| &history[at]) {
            timeline.prefer_jumps();
            assert_eq!(
                &timeline.read(*generation).block().unwrap(),
                cells,
                "{rule} back at {generation}"
            );
        }
    }
}

#[test]
fn a_glider_flies_far_and_the_generations_before_its_goal_can_be_shown() {
    let glider = built_in("glider");
    let shift =
        stepped(&glider, Rule::LIFE, 0, 4).bounds().unwrap().min - glider.bounds().unwrap().min;
    let mut timeline = on_plane(&gpu(), Rule::LIFE, glider.clone());
    for (lead, periods) in
        [(0, 1000), (0, 100_000_000), (0, 100_000_100), (40, 200_000_000), (0, 5000)]
    {
        timeline.lead = lead;
        timeline.prefer_jumps();
        let expected = glider.moved(shift * periods);
        assert_eq!(timeline.read(4 * periods as u64).block().unwrap(), expected);
        assert!(timeline.world.cells().bytes() < 4 << 20);
        let mut recent =
            RecentGenerations::new(&gpu(), expected.bounds().unwrap(), lead as u32 + 1);
        gpu().run_until_done(|work| recent.update(work, &timeline)).block().unwrap();
        assert_eq!(recent.held(), lead as u32 + 1);
    }
}

#[test]
fn a_jump_that_would_not_fit_stops_where_it_does_and_says_so() {
    let mut gpu = gpu();
    gpu.capacity.memory = Bytes(16 << 20);
    for (name, cause) in [("gosper-gun", "tiles"), ("glider", "from the origin")] {
        let mut timeline = on_plane(&gpu, Rule::LIFE, built_in(name));
        let error = timeline.reach(1 << 60).block().unwrap_err().to_string();
        let now = timeline.now().generation;
        assert!(
            error.contains(cause) && error.contains(&now.to_string()) && now > 50_000,
            "{error}"
        );
        timeline.reach(now + 100).block().unwrap();
    }
}
