//! The largest world, in miniature: the adapter's limits shrink, and the world with them.

use super::*;
use crate::gpu::Bytes;

#[test]
fn a_world_that_fills_the_budget_steps_counts_draws_and_says_what_it_goes_without() {
    let size = flat(1024, 1024);
    let mut gpu = testing::cramped_gpu(300).with_kernel_config(ONE_INVOCATION);
    gpu.capacity.memory = Bytes(u64::from(size.element_product()) * 5 / 2 / 8);
    let mut reference = Reference::empty(Rule::LIFE, size, Edges::Torus);
    // Across the world's corner, and across a seam between two bands.
    for corner in [IVec3::new(500, 500, 0), IVec3::new(-12, -268, 0)] {
        let patch =
            Reference::random(Rule::LIFE, flat(24, 24), Edges::Wall, &mut Rng::with_seed(2));
        patch.pattern().cells().for_each(|(cell, state)| reference.set(cell + corner + 12, state));
    }
    let mut player = TestPlayer::on(&gpu, reference.setup());
    assert!(player.first_notice().contains("keeps no history"));

    reference.step(21);
    player.run(commands![Toggle(Switch::Trails), Seek(40), Seek(21)]);
    for view in [View::Stack, View::Sphere, View::Flat] {
        player.run([SetView(view)]);
        assert_eq!(player.look().view, view);
    }
    assert!(player.cells() == reference.pattern() && player.notices().is_empty());
    assert_eq!(player.status().measurement.population, reference.pattern().population());

    player.run([TakeCensus]);
    assert!(player.explorer.census.as_ref().is_some_and(|census| census.generation == 21));

    player.run([SetColouring(Colouring::Activity)]);
    assert!(player.first_notice().contains("the memory budget is 320 KiB"));
    assert_eq!(player.look().colouring, Colouring::Cells);
}

#[test]
fn flat_out_the_counters_are_never_ahead_of_the_picture() {
    let (mut player, _) = soup();
    player.play_at(Speed::Max);
    let mut was_ahead = false;
    // With no frames, the world steps on unobserved.
    while !was_ahead || player.status().generation == 0 {
        player.note_frame([web_time::Instant::now(); 2]);
        let woken = crate::platform::listen();
        player.collect().unwrap();
        let is_free = player.playback().schedule.is_idle();
        let session::OpenWorld { status, shown_generation, statistics, .. } =
            player.context.world();
        assert!(status.generation <= *shown_generation);
        if is_free && statistics.furthest() > *shown_generation {
            was_ahead = true;
            player.execute(SetSpeed(Speed::default()));
        }
        if is_free {
            player.update(web_time::Instant::now()).unwrap();
        } else {
            woken.block();
        }
    }
}

#[test]
fn flat_out_it_gives_the_same_cells_and_shows_the_last_generation_when_paused() {
    let (mut player, mut reference) = soup();
    player.play_at(Speed::Max);
    (0..3).for_each(|_| _ = player.turn());
    player.run([TogglePlay]);
    let generation = player.status().generation;
    assert!(generation > 0 && generation == player.destination());
    reference.step(generation);
    assert!(player.cells() == reference.pattern());
}

#[test]
fn two_gliders_far_apart_are_edited_rewound_and_explored_like_any_others() {
    let glider = testing::built_in("glider");
    let mut start = glider.moved(IVec3::new(-100_000_000, 70_000_000, 0));
    start.add(&glider);
    let mut player =
        TestPlayer::new(testing::setup(Rule::LIFE, flat(99, 99), Edges::Grow, start.clone()));
    let after = |generation: i32| start.moved(IVec3::new(1, 1, 0) * generation / 4);
    player.run(commands![SetColouring(Colouring::Settling), Seek(2000), Seek(1200), TakeCensus]);
    assert_eq!(player.cells(), after(1200));
    assert_eq!(player.explorer.census.as_ref().unwrap().total(), 2);

    player.run(commands![SelectAll, Delete]);
    assert!(player.cells().is_empty() && player.status().measurement.population == 0);
    player.run(commands![Undo, SetView(View::Stack), SetView(View::Flat), Fit, ToggleButterfly]);
    assert_eq!(player.cells(), after(1200));

    let path = vec![DVec2::ZERO, DVec2::splat(100.0)];
    player.run(commands![SetTool(Tool::Draw), Stroke { path, begins: true }]);
    assert!(player.notices().iter().any(|it| it.text.to_string().contains("zoom in")));
    assert_eq!(player.cells(), after(1200));

    let (about, path) = (DVec2::ZERO, vec![DVec2::splat(-9e3), DVec2::splat(9e3)]);
    player.run(commands![
        Zoom { factor: 1e-9, about },
        SetTool(Tool::Select),
        Point(Some(path[1]))
    ]);
    player.run(commands![Stroke { path, begins: true }, Delete]);
    assert!(player.cells().is_empty());
}

#[test]
fn on_the_plane_going_far_stepping_playing_and_undoing_all_jump() {
    // The gun has 36 cells, and every 30 generations adds a glider of five.
    let mut player = TestPlayer::new(testing::setup(
        Rule::LIFE,
        flat(64, 64),
        Edges::Grow,
        built_in("gosper-gun"),
    ));
    let gliders = |player: &TestPlayer| {
        let Status { generation, measurement, .. } = *player.status();
        assert_eq!(measurement.population, 36 + generation / 6, "at {generation}");
        generation / 30
    };
    player.run([Seek(300_000)]);
    assert!(gliders(&player) == 10_000 && player.context.world().is_jumping());
    player.run([SetStepSize(30_000), Step, StepBack, StepBack]);
    assert_eq!(gliders(&player), 9000);
    super::exploring::play_until(&mut player, Speed::Max, |player| {
        player.context.world().shown_generation > 400_000
    });
    player.run([TogglePlay]);
    assert_eq!(gliders(&player) % 1000, 0);

    player.run([Seek(60_000)]);
    player.run(commands![SelectAll, Delete, Seek(1 << 62)]);
    assert_eq!((player.status().generation, player.status().measurement.population), (1 << 62, 0));
    player.run(commands![
        Undo,
        SetView(View::Stack),
        SetView(View::Flat),
        SetColouring(Colouring::Signals)
    ]);
    assert_eq!(gliders(&player), 2000);
    assert_eq!(player.context.timeline().unwrap().signals().unwrap().period, 30_000);
}
