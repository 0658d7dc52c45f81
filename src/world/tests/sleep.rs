//! Compares sleeping worlds with the reference, and with worlds that stay awake.

use super::*;
use crate::pattern::Turn;

/// Returns a GPU on which even small worlds sleep, with the other settings of `config`.
fn sleepy(gpu: Gpu, config: KernelConfig) -> Gpu {
    gpu.with_kernel_config(KernelConfig { invocations: 1, long_passes: false, ..config })
}

/// Returns the number of tiles on the awake list, or `None` if the last pass did not use it.
fn awake(world: &World) -> Option<u32> {
    let awake_list = world.sleep.as_ref()?.awake_list();
    world.cells.records.as_ref()?;
    let words = world.gpu.one_off_work().submit_and_read::<u32>(awake_list).block().unwrap();
    Some(words[..world.cells.bands.len()].iter().sum())
}

#[test]
fn ash_sleeps_until_a_ship_comes_and_then_agrees_with_the_reference() {
    // A blinker or a block in every tile, and a glider that starts across a corner from its target.
    let size = flat(1025, 512);
    let mut pattern = built_in("glider").moved(IVec3::new(500, 244, 0));
    for (index, tile) in Region::centred(size).pieces(flat(128, 64)).enumerate() {
        let ash = built_in(["blinker", "block"][index % 2]);
        (tile.size.x > 1).then(|| pattern.add(&ash.moved(tile.min + IVec3::new(20, 21, 0))));
    }
    let mut reference = Reference::empty(Rule::LIFE, size, Edges::Torus);
    pattern.cells().for_each(|(cell, state)| reference.set(cell, state));
    let setup = reference.setup();
    reference.step(192);
    assert_ne!(reference.pattern().population(), pattern.population(), "the glider misses");

    for config in configs().into_iter().take(3) {
        let mut world = create(&sleepy(gpu(), config), &setup);
        // The first pass tries the awake list, and the later ones start after its length has been read back.
        world.step(config.depth.into()).block().unwrap();
        world.step(192 - u64::from(config.depth)).block().unwrap();
        assert!(read(&world) == reference.pattern(), "{config}");
        assert!(awake(&world).is_some_and(|tiles| tiles <= 12), "{:?} in {config}", awake(&world));
    }
}

#[test]
fn emptiness_sleeps_through_passes_of_every_depth_and_a_soup_once_it_is_ash() {
    let gpu = sleepy(gpu(), KernelConfig::INTEGRATED);
    let blinker = built_in("blinker").moved(IVec3::new(60, 30, 0));
    let setup = testing::setup(Rule::LIFE, flat(2048, 2048), Edges::Torus, blinker);
    let mut world = create(&gpu, &setup);
    for (generations, tiles) in [(1, 1), (4, 0), (3, 1), (1, 1), (8, 0)] {
        world.step(generations).block().unwrap();
        assert_eq!((awake(&world), population(&world)), (Some(tiles), 3));
    }

    let maze = rule_2d("B3/S012345678");
    let mut world = create(&gpu, &soup(maze, flat(1024, 512), 0.3, 1));
    world.step(8).block().unwrap();
    assert_eq!(awake(&world), None);
    (0..6).for_each(|_| world.step(200).block().unwrap());
    assert_eq!(awake(&world), Some(0));
}

#[test]
fn short_strips_stay_within_tiles_that_are_less_than_64_rows_high() {
    let rule = rule_2d("345/2/4");
    let gpu = cramped_gpu(128).with_kernel_config(configs()[0]);
    let mut reference =
        Reference::random(rule, flat(96, 198), Edges::Torus, &mut Rng::with_seed(1));
    let mut world = create(&gpu, &reference.setup());
    world.step(4).block().unwrap();
    reference.step(4);
    assert!(read(&world) == reference.pattern() && awake(&world).is_some());
}

#[test]
fn ships_cross_the_twisted_sides_of_a_sleeping_world() {
    for edges in testing::TWISTED.into_iter().take(4) {
        let mut reference = Reference::empty(Rule::LIFE, flat(400, 400), edges);
        for at in [IVec3::new(-90, 170, 0), IVec3::new(175, 20, 0)] {
            built_in("glider").cells().for_each(|(cell, _)| reference.set(cell + at, 1));
        }
        let mut world = create(&sleepy(gpu(), KernelConfig::INTEGRATED), &reference.setup());
        (0..5).for_each(|_| world.step(40).block().unwrap());
        reference.step(200);
        let (expected, measured) =
            (reference.pattern(), world.cells().measure(&gpu()).block().unwrap());
        assert!(read(&world) == expected && awake(&world).is_some(), "{edges}");
        assert_eq!(
            (measured.population, measured.bounds),
            (expected.population(), expected.bounds()),
            "{edges}"
        );
    }
}

/// Returns a random cell near a tile's border, and often near the world's.
fn by_a_border(world: &World, rng: &mut Rng) -> IVec3 {
    let board = world.board();
    let mut along = |side: u32, tile: i32| match rng.u8(..3) {
        0 => rng.i32(-20..20).rem_euclid(side as i32),
        1 => [128, side as i32 - 128][rng.usize(..2)] + rng.i32(-20..20),
        _ => rng.i32(..).rem_euclid(side as i32) / tile * tile + rng.i32(-18..18),
    };
    board.min + IVec3::new(along(board.size.x, 128), along(board.size.y, 64), 0)
}

fn random_edit(world: &World, rng: &mut Rng) -> Edit {
    let place = by_a_border(world, rng);
    let mut ship = built_in(["glider", "lwss", "blinker", "block", "r-pentomino"][rng.usize(..5)]);
    for _ in 0..rng.u8(..4) {
        ship = ship.turned(Turn::Clockwise, Region::centred(flat(7, 7)));
    }
    match rng.u8(..5) {
        0 => Edit::Fill(Region { min: place, size: flat(9, 9) }, Soup::even(0.4, rng.u64(..))),
        1 => Edit::Cells(Brush::Toggle, ship.moved(place).into()),
        _ => Edit::Cells(Brush::Draw, ship.moved(place).into()),
    }
}

#[test]
fn sleep_changes_no_cell_whatever_is_done_to_a_world() {
    let mut rng = Rng::with_seed(11);
    // The second rule of each pair takes over now and then. `B2/S` and its kin move at light speed.
    let cases = [
        (["B3/S23", "B2/S"], Edges::Torus, 2049, 2),
        (["B3/S23", "B2a/S"], Edges::Torus, 2047, 0),
        (["B3/S23", "B0123478/S01234678"], Edges::Torus, 2048, 1),
        (["B36/S23", "B017/S1"], Edges::Wall, 2000, 0),
        (["23/3/4", "/2/4"], Edges::Torus, 2063, 1),
        (["B3/S23", "B0124/S014"], Edges::Open, 2000, 1),
        (["B0123478/S01234678", "B01245/S0125"], Edges::Grow, 1500, 1),
    ];
    let mut interruptions = 0;
    for (case, (rules, edges, width, config)) in cases.into_iter().enumerate() {
        let gpu = sleepy(if case % 2 == 0 { cramped_gpu(700) } else { gpu() }, configs()[config]);
        let rules = rules.map(rule_2d);
        let kernels =
            rules.map(|rule| Arc::new(Kernel::new(rule, edges, width, gpu.kernel_config())));
        let setup = testing::setup(rules[0], flat(width, 1501), edges, built_in("blinker"));
        let mut worlds = [(); 2].map(|()| create(&gpu, &setup));
        let mut awake_lists = 0;
        for turn in 0..60 {
            let kernel = &kernels[usize::from(turn % 20 >= 17)];
            let change = rng.bool().then(|| random_edit(&worlds[0], &mut rng));
            let clearing = Edit::Fill(worlds[0].bounds(), Soup::EMPTY);
            let goal = worlds[0].generation() + [turn % 20 + 1, 48][rng.usize(..2)];
            if rng.u8(..3) == 0 {
                let mut work = gpu.work(4100);
                worlds[0].advance(&mut work, goal).unwrap();
                work.submit();
                interruptions +=
                    u32::from(matches!(worlds[0].spare_holds, SpareContents::UnfinishedPass(_)));
                // This must leave no tally that the rest of the pass would make wrong.
                population(&worlds[0]);
            }
            let now = worlds[0].generation();
            for (world, is_twin) in worlds.iter_mut().zip([false, true]) {
                is_twin.then(|| world.stay_awake());
                world.step(now - world.generation()).block().unwrap();
                world.set_kernel(kernel.clone());
                (turn % 20 == 0).then(|| edit(world, &clearing));
                change.iter().for_each(|change| edit(world, change));
                world.step(goal - world.generation()).block().unwrap();
            }
            let [sleeper, twin] =
                worlds.each_ref().map(|it| it.cells().measure(&gpu).block().unwrap());
            assert_eq!(
                sleeper, twin,
                "{} and {} with {edges} edges, in turn {turn}",
                rules[0], rules[1]
            );
            awake_lists += u32::from(edges.is_sparse() || awake(&worlds[0]).is_some());
        }
        let [sleeper, twin] = worlds.map(|it| it.cells().read(&gpu).block().unwrap());
        assert!(
            sleeper == twin && awake_lists >= 20,
            "{} and {} had {awake_lists} awake lists",
            rules[0],
            rules[1]
        );
    }
    assert!(interruptions > 20, "only {interruptions} passes were cut short");
}

#[test]
fn on_a_card_s_own_terms_a_large_world_sleeps_in_short_strips() {
    let gpu = gpu().with_kernel_config(KernelConfig::DISCRETE);
    let setup = testing::setup(Rule::LIFE, flat(6000, 6000), Edges::Torus, built_in("r-pentomino"));
    let mut world = create(&gpu, &setup);
    for published in [120, 195] {
        (0..10).for_each(|_| world.step(20).block().unwrap());
        assert!(population(&world) == published && awake(&world).is_some_and(|tiles| tiles < 30));
    }
}

#[test]
fn light_speed_crosses_every_seam_of_a_sleeping_torus() {
    // Under this rule the ship moves a cell per generation, the highest speed that a pass allows for.
    let seeds = rule_2d("B2/S");
    let gpu = sleepy(cramped_gpu(500), KernelConfig::software(1));
    let kernel = Arc::new(Kernel::new(seeds, Edges::Torus, 1025, gpu.kernel_config()));
    let mut ship = cells([[0, 1, 0], [0, 2, 0], [1, 0, 0], [1, 3, 0]]);
    for heading in [IVec3::NEG_X, IVec3::NEG_Y, IVec3::X, IVec3::Y] {
        for size in [flat(1025, 1100), flat(1039, 1027), flat(1151, 1089)] {
            let bounds = Region::centred(size);
            let torus = Topology::torus(bounds);
            let at = |by: IVec3| ship.cells().map(|(cell, _)| torus.wrap(cell + by)).collect();
            let setup = testing::setup(seeds, size, Edges::Torus, at(bounds.min));
            let mut world = create(&gpu, &setup);
            world.set_kernel(kernel.clone());
            (0..16).for_each(|_| world.step(160).block().unwrap());
            assert!(read(&world) == at(bounds.min + 2560 * heading), "{heading} on {size}");
            assert!(awake(&world).is_some());
        }
        ship = ship.turned(Turn::Clockwise, Region::centred(flat(9, 9)));
    }
}

#[test]
fn in_3d_emptiness_and_still_ash_sleep_and_no_cell_changes_for_it() {
    let mut rng = Rng::with_seed(13);
    // The first rule leaves still lifes, the second grows at light speed, and the third decays.
    let rules =
        ["5766", "0-6/1/2/N", "4-7/6-8/5/M"].map(|it| Rule::parse(it, Dimensions::Three).unwrap());
    for case in 0..6 {
        let (rule, edges) = (rules[case % 3], if case == 4 { Edges::Wall } else { Edges::Torus });
        let size = UVec3::new([384, 300][case / 3], rng.u32(130..160), rng.u32(60..70));
        let gpu = if case % 2 == 0 { cramped_gpu(200) } else { gpu() }
            .with_kernel_config(configs()[(case + case / 3) % 3]);
        let mut worlds =
            [(); 2].map(|()| create(&gpu, &testing::setup(rule, size, edges, Pattern::default())));
        worlds[1].stay_awake();
        for turn in 0..4 {
            // The soups lie across a corner of the world, and across the border of two texels.
            let min = worlds[0].board().min + IVec3::new(128 * (turn % 2), 0, 0) - rng.i32(2..12);
            let fill =
                Edit::Fill(Region { min, size: UVec3::splat(9) }, Soup::even(0.3, rng.u64(..)));
            for world in &mut worlds {
                edit(world, &fill);
                let goal = world.generation() + 7;
                while world.generation() < goal {
                    let mut work = gpu.work(20_000 << turn);
                    world.advance(&mut work, goal).unwrap();
                    work.submit();
                }
            }
            assert!(
                read(&worlds[0]) == read(&worlds[1]),
                "{rule} on a {size} {edges}, in turn {turn}"
            );
            let [sleeper, twin] = worlds
                .each_ref()
                .map(|it| it.sleep_3d.as_ref().unwrap().share_awake(&gpu, it.generation()).block());
            assert!(twin == 1.0 && (turn > 0 || sleeper < 0.5), "{sleeper} of {rule} is awake");
        }
    }

    // A block of 2×2×2 cells is still under 5766.
    let corners = Region::centred(UVec3::splat(64)).pieces(UVec3::splat(8));
    let blocks = corners.flat_map(|it| Region { size: UVec3::splat(2), ..it }.pieces(UVec3::ONE));
    let ash = Pattern::from_iter(blocks.map(|it| it.min));
    let mut world =
        create(&gpu(), &testing::setup(rules[0], UVec3::splat(64), Edges::Torus, ash.clone()));
    world.step(5).block().unwrap();
    assert_eq!(world.sleep_3d.as_ref().unwrap().share_awake(&gpu(), 5).block(), 0.0);
    assert!(read(&world) == ash);
}
