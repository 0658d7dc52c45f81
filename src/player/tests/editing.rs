use std::sync::Arc;

use super::*;
use crate::gpu::Bytes;
use crate::pattern::{PatternFile, Turn, format, library};

/// The pixel at the middle of a cell, when a 40×30 world is fitted to the view.
pub fn at(x: i32, y: i32) -> DVec2 {
    CENTRE + (DVec2::new(x.into(), y.into()) + 0.5) * 0.94 * 4.0
}

pub fn drag(from: DVec2, to: DVec2) -> EditCommand {
    Stroke { path: vec![from, to], begins: true }
}

pub fn file(text: &str) -> Arc<PatternFile> {
    format::read(text.as_bytes()).unwrap().into()
}

pub fn board(edges: Edges) -> TestPlayer {
    TestPlayer::new(life(flat(40, 30), edges, Pattern::default()))
}

pub fn take_offer(player: &mut TestPlayer, label: &str) {
    let mut offers = player.notices().into_iter().flat_map(|notice| notice.offers);
    let (_, command) = offers.find(|offer| offer.0.to_string() == label).unwrap();
    player.run([command]);
}

#[test]
fn a_wide_brush_is_round_and_the_eraser_takes_it_away() {
    let mut player = board(Edges::Torus);
    player.run([SetBrush(4), Click(at(0, 0))]);
    assert_eq!(player.cells(), file("b2o$4o$4o$b2o!").pattern);
    player.run([SetTool(Tool::Erase), SetBrush(2), drag(at(-5, 0), at(5, 0))]);
    assert_eq!(player.cells(), file("2o3$2o!").pattern);
}

#[test]
fn a_selection_is_cut_turned_and_pasted() {
    let mut player = board(Edges::Wall);
    player.run([Stamp(file("o$o$2o!")), Click(at(5, 5)), Cancel, Click(at(-9, -9))]);
    player.run([SetTool(Tool::Select), drag(at(6, 6), at(4, 4)), Turn(Turn::Clockwise)]);
    assert_eq!(player.cells(), cells([[-9, -9, 0], [4, 4, 0], [5, 4, 0], [6, 4, 0], [4, 5, 0]]));

    player.run([Cut]);
    let [Event::Copied(text)] = &player.take_events()[..] else { panic!("nothing was copied") };
    assert_eq!(text, "x = 3, y = 2, rule = B3/S23\n3o$o!\n");
    player.run([Receive(file(text)), Turn(Turn::LeftToRight), Point(Some(at(0, 0)))]);
    assert!(player.viewer().marks.ghost.is_some() && player.cells() == cells([[-9, -9, 0]]));
    player.run([Click(at(0, 0))]);
    assert_eq!(
        player.cells(),
        cells([[-9, -9, 0], [-1, -1, 0], [0, -1, 0], [1, -1, 0], [1, 0, 0]])
    );
}

#[test]
fn a_paste_opens_a_world_unless_it_suits_the_one_there() {
    let mut player = board(Edges::Torus);
    player.run(commands![NewSoup, Receive(file("bo$2bo$3o!"))]);
    assert_eq!((player.cells(), player.status().edges), (built_in("glider"), Edges::Grow));
    player.run([Receive(file("3o!"))]);
    assert!(matches!(player.tool(), Tool::Place(_)) && player.cells() == built_in("glider"));
    take_offer(&mut player, "Open it alone");
    assert_eq!((player.cells().population(), player.tool()), (3, &Tool::Draw));
    player.run([Receive(file("x = 2, y = 1, rule = B2/S:P8,9\n2o!"))]);
    let Status { rule, size, edges, .. } = *player.status();
    assert_eq!((rule.name(), size, edges), (Some("Seeds"), flat(8, 9), Edges::Wall));
}

#[test]
fn nothing_is_cut_off_and_a_larger_world_is_offered() {
    let mut player = board(Edges::Wall);
    player.run([Stamp(file("9o!")), Click(at(18, 0))]);
    assert!(player.cells().is_empty());
    take_offer(&mut player, "Enlarge");
    assert_eq!(player.status().size, flat(45, 30));

    player.run([Load(file("x = 9, y = 1, rule = B3/S23:T5,5\n9o!"))]);
    take_offer(&mut player, "Enlarge");
    assert_eq!(player.cells().population(), 9);
    player.run([SetEdges(Edges::Open), SetSize(flat(3, 3))]);
    take_offer(&mut player, "Use that size");
    let Status { size, edges, .. } = *player.status();
    assert_eq!((size, edges, player.cells().population()), (flat(9, 3), Edges::Open, 9));
    player.run([SetSize(flat(5, 3))]);
    take_offer(&mut player, "Cut them off");
    assert_eq!(player.cells(), file("5o!").pattern);
}

#[test]
fn undo_brings_back_the_future_that_an_edit_displaced() {
    let mut player = board(Edges::Torus);
    player.run(commands![Step, Click(at(1, 1)), StepBack, Click(at(5, 5)), Undo, Step]);
    assert_eq!(player.cells(), cells([[1, 1, 0]]));
    player.run([Redo]);
    assert_eq!(player.cells(), cells([[5, 5, 0]]));
    player.run([Step]);
    assert!(player.cells().is_empty());
    player.run(commands![Undo, Step]);
    assert_eq!(player.cells(), cells([[1, 1, 0]]));
}

#[test]
fn at_the_memory_limit_it_pauses_and_says_so() {
    let mut gpu = testing::gpu();
    gpu.capacity.memory = Bytes(300 << 10);
    let gnarl = parse_rule("Gnarl");
    let mut player =
        TestPlayer::on(&gpu, testing::setup(gnarl, flat(9, 9), Edges::Grow, cells([[0, 0, 0]])));
    player.run([SetSpeed(Speed::Max), TogglePlay]);
    assert!(player.last_notice().contains("cannot grow") && !player.is_playing());
    let side = 2 * player.status().generation as u32 + 1;
    assert!(side > 255 && player.cells().bounds().unwrap().size == flat(side, side));
}

#[test]
fn every_change_is_undone_and_redone() {
    let stroke = |begins, y| Stroke { path: vec![at(-9, y), at(9, y + 1)], begins };
    let highlife = parse_rule("HighLife");
    let changes = || {
        [
            commands![stroke(true, 2), stroke(false, 4)].to_vec(),
            commands![Click(at(3, 3))].to_vec(),
            commands![SetTool(Tool::Select), drag(at(-6, -6), at(4, 1)), FillRandomly].to_vec(),
            commands![Turn(Turn::Anticlockwise)].to_vec(),
            commands![Delete].to_vec(),
            commands![Reset].to_vec(),
            commands![SetRule(highlife)].to_vec(),
            commands![SetSize(flat(50, 44))].to_vec(),
            commands![SetEdges(Edges::Grow)].to_vec(),
            commands![Stamp(file("5o!")), Click(at(0, 0))].to_vec(),
            commands![SetRule(parse_rule("345/2/4"))].to_vec(),
            commands![Clear].to_vec(),
            commands![NewSoup].to_vec(),
            commands![Load(library::find("acorn").unwrap().file().into())].to_vec(),
        ]
    };
    let state = |player: &TestPlayer| {
        let Status { rule, size, edges, generation, .. } = *player.status();
        (player.cells(), rule, size, edges, generation)
    };
    // With steps between the changes, undo has to replay them. With little memory, it replays whole worlds too.
    for (steps, memory) in [(0, 1 << 30), (2, 1 << 30), (1, 1 << 20)] {
        let mut gpu = testing::gpu();
        gpu.capacity.memory = Bytes(memory);
        let mut player = TestPlayer::on(&gpu, soup().1.setup());
        let mut before = Vec::new();
        for change in changes() {
            before.push(state(&player));
            player.run(change);
            player.run(vec![Step; steps]);
        }
        let last = state(&player);
        for _ in 0..2 {
            for (index, expected) in before.iter().enumerate().rev() {
                player.run([Undo]);
                assert!(state(&player) == *expected, "undoing {index}, with {steps} steps");
            }
            assert!(!player.status().can_undo);
            for (index, expected) in before[1..].iter().chain([&last]).enumerate() {
                player.run([Redo]);
                assert!(state(&player) == *expected, "redoing {index}, with {steps} steps");
            }
        }
        player.run(commands![Undo, SetRule(highlife)]);
        assert!(!player.status().can_redo);
    }
}

#[test]
fn after_any_muddle_undo_leads_back_to_the_start() {
    for seed in 0..3 {
        let (mut rng, (mut player, start)) = (Rng::with_seed(seed), soup());
        for _ in 0..150 {
            let [from, to] = [(); 2].map(|()| at(rng.i32(-25..25), rng.i32(-20..20)));
            let tool = [Tool::Draw, Tool::Erase, Tool::Select][rng.usize(..3)].clone();
            let edges = [Edges::Torus, Edges::Wall, Edges::Open, Edges::Grow][rng.usize(..4)];
            let view = [View::Flat, View::Flat, View::Sphere, View::Stack][rng.usize(..4)];
            let commands = commands![
                Step,
                Step,
                StepBack,
                Undo,
                Undo,
                Redo,
                Redo,
                Reset,
                Clear,
                Cut,
                Cancel,
                SelectAll,
                Toggle(Switch::Trails),
                NextColouring,
                ToggleButterfly,
                TakeCensus,
                Visit(0),
                WatchForm(Target::OnCard),
                NextActivePlace,
                FollowShip,
                Inspect(Some(from)),
                Seek(rng.u64(..20)),
                FillRandomly,
                Turn(Turn::Clockwise),
                Advance,
                Nudge(IVec2::ONE),
                NextStampMode,
                Line { ends: [from, to], is_done: true },
                Click(from),
                drag(from, to),
                drag(to, from),
                SetTool(tool),
                SetBrush(rng.u32(1..9)),
                Stamp(file("bo$2bo$3o!")),
                SetView(view),
                Crop(flat(rng.u32(30..70), rng.u32(30..70)), edges),
            ];
            player.execute(rng.choice(commands).unwrap());
            // Often the next command comes before this one is done.
            if rng.bool() {
                player.settle();
            }
        }
        player.settle();
        while player.status().can_undo {
            player.run([Undo]);
        }
        let generation = player.status().generation;
        player.run(vec![StepBack; generation as usize]);
        assert!(player.cells() == start.pattern(), "seed {seed}");
    }
}
