//! Bookmarks, and a device that is lost.

use std::sync::Arc;

use super::*;

/// Returns the scenes of the player's bookmark, after writing them as text and reading them back.
fn kept(player: &TestPlayer) -> Vec<Arc<Scene>> {
    let scenes = player.bookmark().unwrap().into_scenes().block().unwrap();
    let deck = Deck::read(Deck::text_of(scenes.iter().map(Arc::as_ref))).unwrap();
    deck.pages.into_iter().map(|page| page.scene).collect()
}

#[test]
fn a_bookmark_brings_back_both_worlds() {
    let (mut player, _) = soup();
    let cube = bays_cube(12);
    player.run(commands![Step, Click(CENTRE), Step, Step, Open(cube), Step]);
    let solid = player.cells();
    player.run([SetView(View::Sphere)]);

    let mut other = empty(flat(8, 8));
    other.run([ShowSaved(kept(&player))]);
    assert_eq!((other.look().view, other.status().generation), (View::Sphere, 3));
    assert!(other.cells() == player.cells());
    other.run([SetView(View::Life3d)]);
    assert!(other.cells() == solid && other.status().generation == 1);
}

#[test]
fn a_long_run_is_resumed_from_a_checkpoint() {
    let glider = built_in("glider");
    let mut player = TestPlayer::new(life(flat(8192, 4096), Edges::Torus, glider));
    // Further than any adapter is asked to replay.
    let far = (10.0 * player.context.gpu.capacity.class.updates_a_second()) as u64 >> 25;
    player.run([Seek(far + 301)]);
    let scenes = kept(&player);
    assert!((514..514 + 288).contains(&scenes[0].generations));
    let mut other = empty(flat(8, 8));
    other.run([ShowSaved(scenes)]);
    assert!(other.cells() == player.cells() && other.status().generation == far + 301);
}

#[test]
fn a_large_world_is_saved_by_its_cells_and_not_by_the_squares_that_they_touch() {
    let size = flat(16_384, 16_384);
    let scattered = Region::centred(size).pieces(flat(64, 64)).map(|tile| tile.min).collect();
    let mut player = TestPlayer::new(life(size, Edges::Torus, scattered));
    assert!(player.bookmark().unwrap().drop_large_worlds());
    let far = 1000.max((10.0 * player.context.gpu.capacity.class.updates_a_second()) as u64 >> 27);
    player.run([Seek(far)]);
    assert!((130..130 + 288).contains(&kept(&player)[0].generations));
}

#[test]
fn a_device_lost_in_the_middle_of_anything_is_an_error_and_no_panic() {
    let highlife = parse_rule("HighLife");
    let deeds = commands![
        TogglePlay,
        SetRule(highlife),
        SetView(View::Stack),
        SetColouring(Colouring::Activity),
        TakeCensus,
        Click(CENTRE),
        Seek(500),
        NewSoup,
        Copy,
    ];
    for (turns, deed) in deeds.into_iter().enumerate() {
        let gpu = testing::own_gpu().with_kernel_config(KernelConfig::INTEGRATED);
        let mut player = TestPlayer::on(&gpu, soup().1.setup());
        let (scenes, cells) = (kept(&player), player.cells());
        player.execute(deed);
        (0..turns % 2).for_each(|_| _ = player.turn());
        player.update(web_time::Instant::now()).unwrap();
        gpu.device.destroy();
        player.execute(Step);
        let failure = (0..1000).find_map(|_| player.try_turn(true).err());
        assert!(matches!(failure, Some(WorldError::Gpu(_))));
        drop(player);

        let blank = life(flat(8, 8), Edges::Torus, Pattern::default());
        let mut player = TestPlayer::on(&gpu.reopen().block().unwrap(), blank);
        player.run([ShowSaved(scenes)]);
        assert!(player.cells() == cells);
    }
}

#[test]
fn a_save_is_carried_out_whatever_comes_straight_after_it() {
    let cube = bays_cube(9);
    let slide = Scene::of(life(flat(8, 8), Edges::Torus, Pattern::default()), Look::default());
    for next in commands![Open(cube), Show(slide.into())] {
        let (mut player, mut reference) = soup();
        reference.step(400);
        player.execute(Seek(400));
        let snapshot = player.snapshot();
        player.run([next]);
        assert!(snapshot.wait().block().unwrap().pattern == reference.pattern());
    }
}

#[test]
fn the_thread_that_takes_the_turns_compiles_no_shader() {
    let gpu = testing::own_gpu();
    let before = crate::gpu::validation::COMPILED.get();
    let mut player = TestPlayer::on(&gpu, soup().1.setup());
    let deck = "version = 1\n[[slide]]\nrule = 'B2/S'\nsize = 9\ntrails = true\n[[slide]]\nrule = '4555'\nsize = 9";
    player.run(commands![
        Step,
        SetRule(parse_rule("B36/S23")),
        Seek(100),
        Click(CENTRE),
        SelectAll,
        Copy,
        Cancel,
        TakeCensus
    ]);
    player.run(commands![
        SetEdges(Edges::Open),
        Seek(200),
        Undo,
        ToggleButterfly,
        Click(CENTRE),
        Step
    ]);
    player.run(commands![
        SetColouring(Colouring::Settling),
        Step,
        Toggle(Switch::Explain),
        Toggle(Switch::Trails),
        Step
    ]);
    player.run([View::Sphere, View::Stack, View::Torus].map(SetView));
    player.run(commands![
        OpenDeck(Deck::read(deck.into()).unwrap().into(), 0),
        Seek(60),
        NextSlide,
        Seek(5)
    ]);
    player.run([SetTool(Tool::Draw), Click(CENTRE)]);
    assert_eq!(crate::gpu::validation::COMPILED.get(), before);
}
