//! Random commands, given faster than they can be carried out.

use std::time::Duration;

use strum::VariantArray;
use web_time::Instant;

use super::*;
use crate::gpu::Bytes;
use crate::pattern::{Turn, library};
use crate::scene::{Axis, Fraction, Slice, Soup, Stack};

const RULES: [&str; 8] =
    ["Life", "Life", "B2/S", "345/2/4", "B2-a/S12", "B0123478/S01234678", "B2/S34H", "B017/S1"];
const ENDLESS: [Edges; 4] =
    [Edges::Grow, Edges::Open, Edges::Tube { axis: 0 }, Edges::Strip { axis: 1 }];
const DECK: &str = "version = 2\n[[slide]]\npattern = 'glider'\n\
step = [{ generations = 5, view = 'stack' }, { stamp = 'block', rule = 'B36/S23', mark = [{ at = [1, 1], follow = true }] }]\n\
[[slide]]\nsize = 30\nview = 'sphere'";

fn one_of<T: Clone>(rng: &mut Rng, all: &[T]) -> T {
    all[rng.usize(..all.len())].clone()
}

fn any_command(rng: &mut Rng) -> Command {
    let mut pixel = || DVec2::new(rng.f64() * 200.0 - 20.0, rng.f64() * 160.0 - 20.0);
    let (here, there) = (pixel(), pixel());
    let size = flat(one_of(rng, &[1, 7, 64, 129, 300]), one_of(rng, &[1, 20, 150]));
    let (edges, share) = (one_of(rng, &[&Edges::NAMED[..], &ENDLESS].concat()), rng.f64());
    let rule = parse_rule(one_of(rng, &RULES));
    let solid = Rule::parse(one_of(rng, &["4555", "4/4/5/M"]), Dimensions::Three).unwrap();
    let cube = Setup { size: UVec3::splat(rng.u32(1..24)), ..Preset::setup(solid, rng.u64(..)) };
    let file = || {
        library::find(["glider", "pulsar", "gosper-gun"][(share * 3.0) as usize])
            .unwrap()
            .file()
            .into()
    };
    let stack = Stack { layers: rng.u32(1..40), ..Stack::default() };
    let tool = one_of(rng, &[Tool::Move, Tool::Draw, Tool::Erase, Tool::Select, Tool::Butterfly]);
    #[rustfmt::skip]
    let all = commands![
        TogglePlay, Step, StepBack, Seek(rng.u64(..700)), Faster, Slower, Reset, Clear,
        SetSoup(Soup::even(share, 1)), Open(cube), Load(file()), Stamp(file()), Receive(file()),
        SetRule(rule), SetSize(size), SetEdges(edges), Crop(size, edges), Enlarge(size, edges),
        SetView(one_of(rng, View::VARIANTS)), SetView(View::Flat),
        SetColouring(one_of(rng, Colouring::VARIANTS)), Toggle(Switch::Trails), Toggle(Switch::Explain), Toggle(Switch::HideAsh),
        SetSlice(rng.bool().then(|| Slice { axis: one_of(rng, Axis::VARIANTS), depth: Fraction(share) })),
        Toggle(Switch::Repeat), ToggleShape(crate::scene::CellShape::Round), MoveSun(DVec2::new(40.0, -90.0)), Toggle(Switch::Translucent), Toggle(Switch::DepthOfField), OpenPreset(Preset::flock()),
        SetStack(stack), SetCut(share as f32), Fit, ResetCamera,
        Zoom { factor: (8.0 * share - 4.0).exp(), about: here }, Drag(here - there),
        Pan(here - there), Point(Some(here)), SetTool(tool), SetBrush(rng.u32(..40)), Click(here),
        Click(there), Stroke { path: vec![here, there], begins: rng.bool() }, SelectAll, Cancel,
        Copy, Cut, Delete, FillRandomly, Turn(Turn::Clockwise), Undo, Undo, Undo, Redo, TakeCensus,
        Visit(rng.usize(..3)), WatchForm(Target::OnCard), CopyObject, Inspect(Some(here)),
        NextActivePlace, FollowShip, ToggleButterfly,
        OpenDeck(Deck::read(DECK.into()).unwrap().into(), 0), NextSlide, NextSlide, PreviousSlide,
        RestoreSlide, StopPresenting, SetReducedMotion(rng.bool()), Redo, CancelTracing,
        Isolate(Target::Pointed), Identify, CancelIdentify, CopyIdentified, CopyPatch, GoTo(IVec3::new(rng.i32(-40..40), one_of(rng, &[3, 100_000_000]), 0)),
        SetStepSize(rng.u64(..40)), Nudge(glam::IVec2::new(rng.i32(-9..9), 1)), Advance, NextStampMode, SetPenState(rng.u8(..5)),
        Line { ends: [here, there], is_done: rng.bool() }, AtlasCommand::Toggle, AtlasCommand::Choose(rule),
    ];
    one_of(rng, &all)
}

/// Checks the last few generations of the world in view against the reference. Returns how many it could check.
fn check_last_generations(player: &mut TestPlayer) -> u64 {
    player.execute(SetReducedMotion(true));
    player.run([Step]);
    let timeline = player.context.timeline().unwrap();
    let file = timeline.snapshot().block().unwrap();
    assert_eq!(player.status().measurement.population, file.board_and_margin().0.population());
    let (last, Setup { rule, size, edges, .. }) = (file.generation, timeline.present_setup());
    let first = last.saturating_sub(12).max(timeline.chapter().first_generation);
    if timeline.chapter() != timeline.last_chapter() {
        return 0;
    }
    let cells_at = |generation| {
        let mut visitor = timeline.past().revisit(generation).block().ok()?;
        visitor.reach(generation).block().unwrap();
        Some(visitor.world().cells().read(&player.context.gpu).block().unwrap())
    };
    let Some(start) = cells_at(first) else { return 0 };
    let case = format!("generations {first} to {last} of {rule} with {edges} edges");
    if edges.is_sparse() {
        let (board, age) = (timeline.world().board(), (first, last - first));
        let expected = testing::stepped_sparsely(&start, rule, (edges, board), age);
        // Objects are wiped far outside an open board.
        let [cells, expected] =
            [player.cells(), expected].map(|it| it.split(edges.extent(board)).0);
        assert!(cells == expected, "{case}");
    } else {
        let mut reference = Reference::empty(rule, size, edges);
        start.cells().for_each(|(cell, state)| reference.set(cell, state));
        reference.step(last - first);
        assert!(player.cells() == reference.pattern(), "{case}");
    }
    last - first
}

/// Runs random commands. Fails on wrong cells, a GPU validation error or a panic. Returns the generations checked.
fn storm(seed: u64, commands: u32) -> u64 {
    // The tight budget keeps a world that grows without end from taking long.
    let mut gpu = testing::gpu().with_kernel_config(ONE_INVOCATION);
    gpu.capacity.memory = Bytes(6 << 20);
    let (mut player, mut rng) = (TestPlayer::on(&gpu, soup().1.setup()), Rng::with_seed(seed));
    // The 3D view would otherwise open a large world with a seed of its own.
    player.run(commands![Open(bays_cube(9)), SetView(View::Flat)]);
    let mut checked = 0;
    for count in 0..commands {
        let command = any_command(&mut rng);
        println!("seed {seed}, command {count}: {}", command.label());
        player.execute(command);
        let _capture = (rng.u8(..30) == 0).then(|| player.capture(CaptureFor::NewSlide));
        // Most turns come while the tasks are still running.
        (0..rng.u8(..4)).for_each(|_| _ = player.try_turn(rng.u8(..4) == 0).unwrap());
        player.take_events();
        if count % 16 == 15 {
            checked += check_last_generations(&mut player);
        }
    }
    gpu.check().unwrap();
    checked
}

#[test]
fn a_storm_of_commands_breaks_nothing() {
    assert!(storm(1, 400) > 0);
}

#[test]
#[ignore = "takes ten minutes"]
fn storm_after_storm_breaks_nothing() {
    let started = Instant::now();
    (2..)
        .take_while(|_| started.elapsed() < Duration::from_secs(600))
        .for_each(|seed| _ = storm(seed, 400));
}
