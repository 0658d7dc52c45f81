//! Soups: their density, their documented cells, their symmetries and their patches.

use super::*;

#[test]
fn soups_have_their_density_and_independent_cells() {
    let density = |world: &World| population(world) as f64 / world.bounds().volume() as f64;
    // Five standard deviations of four million cells are about 0.00125.
    for share in [0.0, 0.01, 0.35, 0.5, 1.0] {
        let mut world = create(&gpu(), &soup(Rule::LIFE, flat(2000, 2000), share, 9));
        assert!((density(&world) - share).abs() < 0.00125, "{share}");
        if share == 0.5 {
            world.step(1).block().unwrap();
            assert!((density(&world) - 70.0 / 256.0).abs() < 0.00125);
        }
    }
}

#[test]
#[ignore = "half a million million cell updates"]
fn a_soup_burns_down_to_the_published_ash_density() {
    let mut world = create(&gpu(), &soup(Rule::LIFE, flat(4096, 4096), 0.5, 1));
    world.step(30_000).block().unwrap();
    assert!((population(&world) as f64 / 4096f64.powi(2) - 0.0287).abs() < 0.0004);
}

/// A cell of a soup as `docs/formats.md` defines it.
fn soup_cell(seed: u64, density: f64, UVec3 { x, y, z }: UVec3) -> bool {
    let scramble = |bits: u32| {
        let bits = (bits ^ bits >> 16).wrapping_mul(0x7feb352d);
        let bits = (bits ^ bits >> 15).wrapping_mul(0x846ca68b);
        bits ^ bits >> 16
    };
    let (low, high, golden) = (seed as u32, (seed >> 32) as u32, 0x9e3779b9u32);
    let a = scramble(scramble(low.wrapping_add(golden)).wrapping_add(y));
    let b = scramble(scramble(high ^ a).wrapping_add(z));
    let c = scramble(a.wrapping_add(b)) ^ low;
    let digit = |digit: u32| {
        let word =
            scramble(scramble(b.wrapping_add((x / 32 * 24 + digit).wrapping_mul(golden))) ^ c);
        (!word >> (x % 32) & 1) << digit
    };
    (0..24).map(digit).sum::<u32>() < (density * 16_777_216.0).round() as u32
}

#[test]
fn a_seed_gives_the_documented_soup_in_any_layout() {
    let solid = Rule::parse("445", Dimensions::Three).unwrap();
    let seed = 0x1234_5678_9abc_def0;
    for (rule, size) in [(Rule::LIFE, flat(300, 150)), (solid, [131, 9, 70].into())] {
        let bounds = Region::centred(size);
        let places = bounds.pieces(UVec3::ONE).map(|cell| cell.min);
        let alive = |cell: &IVec3| soup_cell(seed, 0.35, (cell - bounds.min).as_uvec3());
        let expected: Pattern = places.filter(alive).collect();
        for (gpu, edges) in [(gpu(), Edges::Torus), (cramped_gpu(64), Edges::Wall)] {
            let world = create(&gpu, &Setup { edges, ..soup(rule, size, 0.35, seed) });
            assert!(read(&world) == expected, "{size} {edges}");
        }
    }
}

#[test]
fn in_a_symmetric_soup_each_cell_is_as_the_first_of_its_images() {
    use crate::pattern::Turn::{Clockwise, LeftToRight, TopToBottom};
    let world = Region::centred(flat(75, 40));
    // Each name comes with its size in a 16×16 patch. A suffix of 1, 2 or 4 is the number of cells at the centre.
    let (across, down, turn) = (vec![LeftToRight], vec![TopToBottom], vec![Clockwise]);
    let (half, diagonal) = (vec![LeftToRight, TopToBottom], vec![Clockwise, LeftToRight]);
    for (names, moves) in [
        ("mirror:16x16 D2_+1:15x16 d2_+2:16x16", vec![&across]),
        ("D4:16x16 D4_+1:15x15 D4_+2:16x15 D4_+4:16x16", vec![&across, &down]),
        ("half-turn:16x16 C2_1:15x15 C2_2:16x15 C2_4:16x16", vec![&half]),
        ("C4:16x16 C4_1:15x15 C4_4:16x16", vec![&turn]),
        ("full:16x16 D8_1:15x15 D8_4:16x16", vec![&turn, &across]),
        ("D2_x:16x16", vec![&diagonal]),
        ("diagonals:16x16 D4_x1:15x15 D4_x4:16x16", vec![&diagonal, &half]),
    ] {
        let cases = names.split(' ').map(|it| it.split_once(':').unwrap());
        for ((name, sides), patch) in
            cases.flat_map(|it| [(it, SoupArea::Whole), (it, SoupArea::Cube(17))])
        {
            let symmetry: Symmetry = name.parse().unwrap();
            let size = symmetry.size_within(flat(16, 16));
            assert_eq!(
                (format!("{}x{}", size.x, size.y), symmetry.to_string().parse()),
                (sides.into(), Ok(symmetry))
            );
            let symmetric = Soup { patch, symmetry, ..Soup::even(0.4, 7) };
            let frame = Region::centred(symmetric.size_in(world.size));
            let is_alive = |&cell: &IVec3| {
                let mut images = Pattern::from_iter([cell]);
                for turns in moves.iter().cycle().take(8) {
                    images.add(&turns.iter().fold(images.clone(), |it, &by| it.turned(by, frame)));
                }
                soup_cell(7, 0.4, (images.cells().next().unwrap().0 - world.min).as_uvec3())
            };
            let expected = frame.pieces(UVec3::ONE).map(|cell| cell.min).filter(is_alive).collect();
            let setup =
                Setup { start: Start::Soup(symmetric), ..soup(Rule::LIFE, world.size, 0.0, 0) };
            assert!(read(&create(&gpu(), &setup)) == expected, "{symmetry}");
        }
    }
}

#[test]
fn a_patch_is_a_central_cube_or_ball() {
    let rule = Rule::parse("445", Dimensions::Three).unwrap();
    // 81 points of the cubic lattice lie within 2.5 of one of them.
    for (patch, count) in [(SoupArea::Cube(5), 125), (SoupArea::Ball(5), 81)] {
        let start = Start::Soup(Soup { patch, ..Soup::even(1.0, 1) });
        let setup = Setup { rule, size: UVec3::splat(64), edges: Edges::Torus, start };
        let pattern = read(&create(&gpu(), &setup));
        assert_eq!(pattern.population(), count);
        assert_eq!(pattern.bounds(), Some(Region::centred(UVec3::splat(5))));
    }
}

#[test]
fn a_fill_is_the_soup_of_its_size_and_touches_nothing_else() {
    let fading = rule_2d("345/2/4");
    let region = Region { min: IVec3::new(70, -40, 0), size: flat(150, 33) };
    let filling = Soup::even(0.4, 5);
    for edges in BOTH_EDGES {
        let mut reference =
            Reference::random(fading, flat(200, 60), edges, &mut Rng::with_seed(10));
        let mut world = create(&gpu(), &reference.setup());
        edit(&mut world, &Edit::Fill(region, filling));
        for Region { min: cell, .. } in region.pieces(UVec3::ONE) {
            reference.set(cell, soup_cell(5, 0.4, (cell - region.min).as_uvec3()).into());
        }
        assert!(read(&world) == reference.pattern(), "{edges}");
    }
}
