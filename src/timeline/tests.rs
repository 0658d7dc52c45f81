use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use fastrand::Rng;
use glam::{IVec3, UVec3};

use super::*;
use crate::analysis::SettlingRun;
use crate::gpu::Bytes;
use crate::pattern::Edges;
use crate::pattern::{Pattern, Region, Topology};
use crate::rule::{Dimensions, Rule};
use crate::scene::Preset;
use crate::testing::{Blocking, Reference, cells, cramped_gpu, flat, gpu};
use crate::world::{Brush, Edit, Overhang};

fn rule(text: &str) -> Rule {
    Rule::parse(text, Dimensions::Two).unwrap()
}

fn advance(timeline: &mut Timeline, goal: u64) {
    let gpu = timeline.world.gpu.clone();
    gpu.try_run_until_done(|work| timeline.advance(work, goal)).block().unwrap();
}

/// A timeline, with the reference's cells for each of its generations.
struct CheckedTimeline {
    timeline: Timeline,
    past: BTreeMap<u64, Reference>,
    rng: Rng,
}

impl CheckedTimeline {
    fn new(gpu: &Gpu, width: u32, height: u32, edges: Edges) -> Self {
        let mut rng = Rng::with_seed(width.into());
        // Unlike Life, this rule never calms down, so every error spreads.
        let reference = Reference::random(rule("B357/S1358"), flat(width, height), edges, &mut rng);
        let timeline = Timeline::new(gpu, reference.setup()).block().unwrap();
        Self { timeline, past: [(0, reference)].into(), rng }
    }

    fn present(&mut self) -> &mut Reference {
        self.past.last_entry().unwrap().into_mut()
    }

    fn run_to(&mut self, goal: u64) {
        for generation in self.past.len() as u64..=goal {
            let mut next = self.present().clone();
            next.step(1);
            self.past.insert(generation, next);
        }
        advance(&mut self.timeline, goal);
    }

    fn scribble(&mut self) {
        let torus = Topology::torus(self.present().bounds);
        let anywhere = |_| torus.wrap(IVec3::new(self.rng.i32(0..999), self.rng.i32(0..999), 0));
        let cells: Vec<IVec3> = (0..200).map(anywhere).collect();
        cells.iter().for_each(|&cell| self.present().set(cell, 1));
        let edit = Edit::Cells(Brush::Draw, Arc::new(cells.into_iter().collect()));
        let mut work = self.timeline.world.gpu.one_off_work();
        self.timeline.edit(&mut work, edit, false).unwrap();
        work.submit();
    }

    fn change_rule(&mut self, rule: Rule) {
        let Reference { bounds, edges, .. } = *self.present();
        self.timeline.change(rule, bounds.size, edges, Overhang::Refused).block().unwrap();
        self.present().rule = rule;
    }

    /// Brings `history` up to date in small slices, and compares each layer that it holds.
    fn assert_layers(&self, history: &mut RecentGenerations, held: u32) {
        let gpu = &self.timeline.world.gpu;
        loop {
            let mut work = gpu.work(50_000);
            let done = history.update(&mut work, &self.timeline);
            work.submit();
            if done {
                break;
            }
        }
        assert_eq!(history.held(), held);
        for (generation, layer) in layers(history, self.timeline.now().generation) {
            let expected = self.past[&generation].excerpt(history.region);
            assert!(layer == expected, "generation {generation}");
        }
    }

    fn assert_rewinds_to(&mut self, goal: u64) {
        self.timeline.seek(goal).block().unwrap();
        self.run_to(goal);
        let world = self.timeline.world();
        let cells = world.cells().read(&world.gpu).block().unwrap();
        assert!(cells == self.past[&goal].pattern(), "at {goal}");
    }
}

/// The layers that `history` holds with their generations, the oldest first.
fn layers(history: &RecentGenerations, now: u64) -> Vec<(u64, Pattern)> {
    let mut work = gpu().one_off_work();
    let words = work.read(&history.layers);
    work.submit();
    let words: Vec<u64> = words.wait().block().unwrap();
    let read = |generation| {
        let (layer, mut found) = (history.layer(generation), Pattern::default());
        let length = words.len() / history.depth as usize;
        layer.add_to(&mut found, &words[layer.start as usize / 2..][..length]);
        (generation, found)
    };
    (now + 1 - u64::from(history.held())..=now).map(read).collect()
}

fn region(x: i32, y: i32, width: u32, height: u32) -> Region {
    Region { min: IVec3::new(x, y, 0), size: UVec3::new(width, height, 1) }
}

#[test]
fn layer_k_is_the_world_k_generations_ago_at_any_speed() {
    // The first region lies across the corner, and its light cone is smaller than the world.
    for (edges, region) in [
        (Edges::Torus, region(190, 70, 40, 30)),
        (Edges::KLEIN, region(100, 70, 40, 30)),
        (Edges::Wall, region(-200, 0, 33, 9)),
    ] {
        let mut checked = CheckedTimeline::new(&gpu(), 400, 180, edges);
        let mut histories = [2, 20].map(|depth| RecentGenerations::new(&gpu(), region, depth));
        for goal in [0, 1, 2, 5, 21, 21, 70, 71, 170, 172] {
            checked.run_to(goal);
            match goal {
                2 | 21 => checked.scribble(),
                70 => checked.change_rule(rule("B34/S34")),
                _ => {}
            }
            for history in &mut histories {
                checked.assert_layers(history, history.depth.min(goal as u32 + 1));
            }
        }
    }
}

#[test]
fn a_history_is_right_under_every_edge_and_with_decay() {
    for (text, edges) in [
        ("345/2/4", Edges::Torus),
        ("B2/S34H", Edges::Cross),
        ("B34/S34", Edges::Open),
        ("B017/S1", Edges::Grow),
        ("/2/3", Edges::Grow),
    ] {
        let rule = rule(text);
        let setup = Setup { size: UVec3::new(600, 60, 1), edges, ..Preset::setup(rule, 1) };
        let mut timeline = Timeline::new(&gpu(), setup.clone()).block().unwrap();
        let mut world = World::create(&gpu(), &setup).block().unwrap();
        let mut history = RecentGenerations::new(&gpu(), region(250, -30, 50, 60), 70);
        advance(&mut timeline, 330);
        gpu().run_until_done(|work| history.update(work, &timeline)).block().unwrap();
        for (generation, layer) in layers(&history, 330) {
            world.step(generation - world.generation()).block().unwrap();
            let cells = world.cells().read_region(&gpu(), history.region).block().unwrap();
            let alive = cells.cells().filter(|&(_, state)| state == 1).map(|(cell, _)| cell);
            assert!(layer == alive.collect(), "{rule} {edges} at {generation}");
        }
        assert_eq!(history.held(), 70);
    }
}

#[test]
fn a_new_history_is_full_at_once() {
    let mut checked = CheckedTimeline::new(&gpu(), 1100, 12, Edges::Torus);
    checked.run_to(400);
    checked.scribble();
    checked.run_to(600);
    checked.assert_layers(&mut RecentGenerations::new(&gpu(), region(500, -6, 70, 12), 256), 256);
}

#[test]
fn with_no_room_for_checkpoints_a_history_fills_as_the_world_runs() {
    let mut gpu = gpu();
    gpu.capacity.memory = Bytes(2 * 128 * 64 / 8);
    let mut checked = CheckedTimeline::new(&gpu, 128, 64, Edges::Torus);
    let mut history = RecentGenerations::new(&gpu, region(0, 0, 9, 9), 50);
    checked.run_to(99);
    checked.run_to(100);
    checked.assert_layers(&mut history, 2);
    checked.run_to(130);
    checked.assert_layers(&mut history, 32);
    checked.assert_rewinds_to(7);
}

#[test]
fn rewinds_visits_and_settling_stay_within_the_budget() {
    let size = flat(128, 64);
    let setup = Setup::standard_soup(Rule::LIFE, size);
    let mut verdicts = Vec::new();
    for copies in [2, 3, 4, 9] {
        let mut gpu = gpu();
        gpu.capacity.memory = Bytes(copies * 128 * 64 / 8);
        let mut timeline = Timeline::new(&gpu, setup.clone()).block().unwrap();
        let go = |timeline: &mut Timeline, goal| _ = timeline.go_to(goal).block().unwrap();
        [2000, 5, 1500, 600].into_iter().for_each(|generation| go(&mut timeline, generation));
        // A revisited timeline takes two copies of the cells, and keeps the checkpoints that it shares alive.
        match timeline.past().revisit(600).block() {
            Ok(_visitor) if copies >= 4 => go(&mut timeline, 4000),
            Err(refusal) if copies < 4 => assert!(refusal.to_string().contains("memory budget")),
            _ => panic!("a visit with {copies} copies"),
        }
        go(&mut timeline, 0);
        verdicts.push(
            SettlingRun::of(timeline).run_to(9000, &Default::default()).block().unwrap().unwrap(),
        );
        assert!(gpu.most_memory_used() <= gpu.capacity.memory.0, "with {copies} copies");
    }
    assert!(verdicts.iter().all(|verdict| *verdict == verdicts[0]));
}

#[test]
fn a_rewind_replays_edits_rules_and_conversions() {
    let mut checked = CheckedTimeline::new(&gpu(), 40, 30, Edges::Torus);
    checked.run_to(10);
    checked.scribble();
    checked.run_to(256);
    checked.change_rule(rule("B34/S34"));
    checked.run_to(300);
    checked.present().edges = Edges::Wall;
    let rule = checked.present().rule;
    checked.change_rule(rule);
    checked.run_to(310);
    checked.scribble();
    checked.run_to(600);
    for goal in [599, 310, 600, 300, 299, 256, 9, 590, 280] {
        checked.assert_rewinds_to(goal);
    }
}

#[test]
fn checkpoints_stay_few_and_thin_out_with_age() {
    let mut timeline = CheckedTimeline::new(&gpu(), 8, 8, Edges::Torus).timeline;
    advance(&mut timeline, 50_000);
    let kept: Vec<u64> =
        timeline.past.checkpoints.sources().map(|source| source.generation).collect();
    assert!(kept.len() <= 128 && kept[0] == 0, "{kept:?}");
    assert!(kept.ends_with(&[49_248, 49_536, 49_824]), "{kept:?}");
    let is_close = |pair: &[u64]| pair[1] - pair[0] <= ((50_000 - pair[1]) / 8).max(288);
    assert!(kept.windows(2).all(is_close), "{kept:?}");
}

fn read_changes(timeline: &mut Timeline, goal: u64) -> Vec<u32> {
    let gpu = timeline.world.gpu.clone();
    timeline.seek(goal).block().unwrap();
    // In small slices, so that every stage is broken off.
    let mut is_done = false;
    while !is_done {
        let mut work = gpu.work(9000);
        is_done =
            timeline.advance(&mut work, goal).unwrap() && timeline.prepare(&mut work).unwrap();
        work.submit();
    }
    let mut work = gpu.one_off_work();
    let values = work.read(&timeline.changes().unwrap().tiles.values);
    work.submit();
    values.wait().block().unwrap()
}

#[test]
fn each_tile_knows_when_it_last_differed_from_six_generations_before() {
    let size = UVec3::new(133, 70, 1);
    let mut reference = Reference::random(Rule::LIFE, size, Edges::Torus, &mut Rng::with_seed(1));
    let [mut tracked, mut late] =
        [(); 2].map(|()| Timeline::new(&cramped_gpu(64), reference.setup()).block().unwrap());
    let mut maps = vec![vec![0; 34 * 18]];
    for check in 1..=110 {
        let (before, mut map) = (reference.clone(), maps[check - 1].clone());
        reference.step(6);
        for cell in reference.bounds.pieces(UVec3::ONE).map(|cell| cell.min) {
            let tile = (cell - reference.bounds.min) / 4;
            if before.get(cell) != reference.get(cell) {
                map[(tile.y * 34 + tile.x) as usize] = 6 * check as u32;
            }
        }
        maps.push(map);
    }
    tracked.track_changes(Tracking::Always, 0).block().unwrap();
    for goal in [5, 6, 100, 660] {
        assert_eq!(read_changes(&mut tracked, goal), maps[goal as usize / 6], "at {goal}");
    }

    // For generations that were not tracked, or that a rewind has lost, a tile never claims too late a change.
    advance(&mut late, 660);
    late.track_changes(Tracking::Always, 12).block().unwrap();
    for (timeline, goal) in [(&mut late, 660), (&mut tracked, 600)] {
        let pairs = read_changes(timeline, goal).into_iter().zip(&maps[goal as usize / 6]);
        let mut near = 0;
        for (found, &exact) in pairs {
            assert!(found == exact || found < exact && exact <= 576, "{found} for {exact}");
            near += u32::from(exact - found < 288);
        }
        assert!(near > 34 * 18 / 2, "{near}");
    }
}

#[test]
fn a_butterfly_differs_as_a_world_with_that_cell_flipped_does() {
    for edges in [Edges::Torus, Edges::Grow, Edges::KLEIN] {
        let setup = Setup { size: UVec3::new(60, 50, 1), edges, ..Preset::setup(Rule::LIFE, 2) };
        let mut timeline = Timeline::new(&gpu(), setup.clone()).block().unwrap();
        advance(&mut timeline, 3);
        timeline.release_butterfly(IVec3::ONE.with_z(0)).block().unwrap();
        for goal in [3, 50, 1500, 20, 2] {
            let [plain, flipped] = [false, goal >= 3].map(|flips| {
                let mut world = World::create(&gpu(), &setup).block().unwrap();
                world.set_kernel(timeline.world().kernel().clone());
                world.step(goal.min(3)).block().unwrap();
                let flip = Edit::Cells(Brush::Toggle, cells([[1, 1, 0]]).into());
                gpu()
                    .run_until_done(|work| !flips || world.edit(work, &flip).is_ok())
                    .block()
                    .unwrap();
                world.step(goal - world.generation()).block().unwrap();
                HashSet::<IVec3>::from_iter(
                    world.cells().read(&gpu()).block().unwrap().cells().map(|it| it.0),
                )
            });
            timeline.go_to(goal).block().unwrap();
            let found =
                timeline.butterfly().unwrap().difference().unwrap().read(&gpu()).block().unwrap();
            let expected = plain.symmetric_difference(&flipped).copied().collect();
            assert!(found == expected, "{edges} {goal}");
            assert_eq!(found.is_empty(), goal < 3);
        }
    }
}
