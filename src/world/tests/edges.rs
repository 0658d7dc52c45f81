//! The edges that stand for the unbounded plane: `grow` and `open`.

use super::*;
use crate::gpu::{Bytes, Capacity};
use crate::pattern::Turn;

fn life(gpu: &Gpu, size: UVec3, edges: Edges, pattern: Pattern) -> World {
    create(gpu, &testing::setup(Rule::LIFE, size, edges, pattern))
}

fn on_board(world: &World) -> Pattern {
    read(world).split(world.board()).0
}

#[test]
fn a_world_follows_a_ship_at_the_speed_of_light() {
    let (brain, ship) = (rule_2d("/2/3"), built_in("brain-ship"));
    let setup = testing::setup(brain, flat(9, 9), Edges::Grow, ship.clone());
    let mut world = create(&cramped_gpu(512), &setup);
    let volume = world.bounds().volume();
    for generations in [511, 1, 1, 300, 4000] {
        world.step(generations).block().unwrap();
        assert_eq!(read(&world), ship.moved(IVec3::NEG_Y * world.generation() as i32));
    }
    assert!(world.bounds().volume() < 2 * volume);
}

#[test]
fn a_growing_world_agrees_with_the_reference_until_memory_ends() {
    let mut gpu = gpu();
    gpu.capacity.memory = Bytes(2 * 256 * 256 / 8);
    let mut reference = Reference::empty(rule_2d("B1/S1"), flat(300, 300), Edges::Wall);
    reference.set(IVec3::new(9, 9, 0), 1);
    let mut world = create(&gpu, &Setup { edges: Edges::Grow, ..reference.setup() });
    let Err(WorldError::Outgrown { generation, .. }) = world.step(1000).block() else {
        panic!("it cannot fit")
    };
    // The cell at 9 reaches the last column, 127.
    assert_eq!((generation, world.generation()), (118, 118));
    reference.step(generation);
    assert!(read(&world) == reference.pattern());
}

#[test]
fn an_edit_anywhere_enlarges_the_world() {
    let glider = built_in("glider");
    let mut world = life(&gpu(), flat(9, 9), Edges::Grow, Pattern::default());
    let mut expected = Pattern::default();
    world.step(40).block().unwrap();
    for place in [[505, 505, 0], [-3000, 700, 0]] {
        let placed = glider.moved(place.into());
        expected.add(&placed);
        edit(&mut world, &Edit::Cells(Brush::Draw, placed.into()));
        world.step(1000).block().unwrap();
        expected = expected.moved(IVec3::new(250, 250, 0));
        assert_eq!(read(&world), expected);
    }
}

#[test]
fn a_gun_on_an_open_board_keeps_its_period() {
    let mut world = life(&gpu(), flat(112, 64), Edges::Open, built_in("gosper-gun"));
    let mut plane = life(&gpu(), flat(112, 64), Edges::Grow, built_in("gosper-gun"));
    plane.step(10_000 % 30 + 600).block().unwrap();
    world.step(10_000).block().unwrap();
    for _ in 0..9 {
        assert!(on_board(&world) == on_board(&plane), "at {}", world.generation());
        assert_eq!(population(&world), on_board(&plane).population());
        world.step(30).block().unwrap();
    }
}

#[test]
fn ships_leave_an_open_board_clean_by_every_side() {
    let kernel = Arc::new(Kernel::new(Rule::LIFE, Edges::Open, 1, configs()[0]));
    // The widest board has its margin wiped a side at a time.
    for (name, side) in
        [("glider", 30), ("hwss", 41), ("copperhead", 20), ("schick-engine", 30), ("lwss", 520)]
    {
        let mut ship = built_in(name);
        for _ in 0..4 {
            ship = ship.turned(Turn::Clockwise, ship.bounds().unwrap());
            let mut world = life(&gpu(), flat(side, side), Edges::Open, ship.clone());
            world.set_kernel(kernel.clone());
            world.step(1500).block().unwrap();
            assert!(read(&world).is_empty(), "{name}");
        }
    }
}

#[test]
fn an_open_board_does_not_depend_on_the_kernel_or_the_steps() {
    let setup = life_soup(flat(90, 70), Edges::Open, 0.4);
    let ends = configs().into_iter().zip([700, 7, 100, 70]).map(|(config, stride)| {
        let mut world = create(&gpu(), &setup);
        world.set_kernel(Arc::new(Kernel::new(Rule::LIFE, Edges::Open, 90, config)));
        (0..700 / stride).for_each(|_| world.step(stride).block().unwrap());
        read(&world)
    });
    let ends: Vec<Pattern> = ends.collect();
    assert!(ends[0].population() > 50 && ends.iter().all(|end| *end == ends[0]));
}

#[test]
fn a_world_that_starts_with_no_gap_grows_in_line_with_its_textures() {
    let mut gpu = gpu();
    gpu.capacity.memory = Bytes(2 * 384 * 384 / 8);
    // Only the glider is left once the lone cells have gone.
    let (glider, lone) = (built_in("glider"), cells([[-189, -190, 0], [190, 190, 0]]));
    let mut pattern = glider.clone();
    pattern.add(&lone);
    let mut world = life(&gpu, flat(9, 9), Edges::Grow, pattern);
    assert!(matches!(world.step(1).block(), Err(WorldError::Outgrown { generation: 0, .. })));
    edit(&mut world, &Edit::Cells(Brush::Erase, lone.into()));
    world.step(2000).block().unwrap();
    assert_eq!(read(&world), glider.moved(IVec3::new(500, 500, 0)));
}

#[test]
fn a_refusal_gives_the_size_that_was_asked_for_and_the_largest_that_fits() {
    let capacity = Capacity { memory: Bytes(16 << 20), ..gpu().capacity };
    for edges in [Edges::Torus, Edges::Wall, Edges::Open, Edges::Grow] {
        let fits = |side| World::check_fits(&capacity, &life_soup(flat(side, side), edges, 0.5));
        for side in [8200, 1 << 20, u32::MAX] {
            let (WorldError::OverBudget { size, largest, .. }
            | WorldError::TooLong { size, largest, .. }) = fits(side).unwrap_err()
            else {
                panic!("{edges} at {side}")
            };
            let largest = largest.unwrap().x;
            assert!(
                size.x == side && fits(largest).is_ok() && fits(largest + 1).is_err(),
                "{edges}"
            );
        }
    }
}

#[test]
fn a_torus_narrower_than_a_texel_is_seeded_with_its_echoes() {
    for width in [1, 2, 3, 7, 31, 33, 64, 65, 127] {
        let mut world = create(&gpu(), &soup(Rule::LIFE, flat(width, 40), 0.4, 3));
        let mut reference = Reference::empty(Rule::LIFE, flat(width, 40), Edges::Torus);
        read(&world).cells().for_each(|(cell, state)| reference.set(cell, state));
        world.step(9).block().unwrap();
        reference.step(9);
        assert!(read(&world) == reference.pattern(), "{width}");
    }
}
