//! Open boards, and the limits on a world's size.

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

    for (name, side) in
        [("glider", 30), ("hwss", 41), ("copperhead", 20), ("schick-engine", 30), ("lwss", 520)]
    {
        let mut ship = built_in(name);
        for _ in 0..4 {
            ship = ship.turned(Turn::Clockwise, ship.bounds().unwrap());
            let mut world = life(&gpu(), flat(side, side), Edges::Open, ship.clone());
            world.set_kernel(kernel.clone());
            world.step(8000).block().unwrap();
            assert!(read(&world).is_empty(), "{name}");
        }
    }
}

#[test]
fn a_cordership_leaves_an_open_board_in_one_piece() {
    let mut world = life(&gpu(), flat(128, 128), Edges::Open, built_in("cordership"));
    world.step(9600).block().unwrap();
    assert!(read(&world).is_empty());
}

#[test]
fn an_open_board_shows_what_the_plane_does() {
    let [mut open, mut plane] =
        [Edges::Open, Edges::Grow].map(|it| create(&gpu(), &life_soup(flat(100, 80), it, 0.4)));
    for _ in 0..12 {
        [&mut open, &mut plane].into_iter().for_each(|it| it.step(500).block().unwrap());
        assert!(on_board(&open) == on_board(&plane), "at {}", open.generation());
    }
    assert!(read(&open).population() < read(&plane).population(), "gliders have been wiped");
}

#[test]
fn an_open_board_does_not_depend_on_the_kernel_or_the_steps() {
    let setup = life_soup(flat(90, 70), Edges::Open, 0.4);
    let ends = configs().into_iter().zip([3500, 35, 500, 350]).skip(1).map(|(config, stride)| {
        let mut world = create(&gpu(), &setup);
        world.set_kernel(Arc::new(Kernel::new(Rule::LIFE, Edges::Open, 90, config)));
        (0..3500 / stride).for_each(|_| world.step(stride).block().unwrap());
        read(&world)
    });
    let ends: Vec<Pattern> = ends.collect();
    assert!(ends[0].population() > 50 && ends.iter().all(|end| *end == ends[0]));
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
