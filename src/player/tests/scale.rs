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
