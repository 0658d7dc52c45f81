//! Worlds whose cells are in a pool of tiles: the plane, tubes and strips.

use super::*;
use crate::gpu::Bytes;
use crate::pattern::FURTHEST;

fn plane(gpu: &Gpu, rule: Rule, pattern: Pattern) -> World {
    create(gpu, &testing::setup(rule, flat(9, 9), Edges::Grow, pattern))
}

fn at(x: i32, y: i32) -> IVec3 {
    IVec3::new(x, y, 0)
}

/// Returns copies of `pattern` at each of `places`.
fn copies(pattern: &Pattern, places: &[IVec3]) -> Pattern {
    let mut all = Pattern::default();
    places.iter().for_each(|&place| all.add(&pattern.moved(place)));
    all
}

/// Steps random cells by each of `steps` in turn, and compares them with the reference after each. `size` is the board,
/// and `shift` moves the cells along the endless axes.
fn assert_agrees_endlessly(
    kernel: &Arc<Kernel>,
    size: UVec3,
    shift: IVec3,
    steps: &[u64],
    rng: &mut Rng,
) {
    let (rule, edges) = (kernel.rule, kernel.edges);
    let mut expected = Reference::random(rule, size, Edges::Wall, rng).pattern().moved(shift);
    let mut world = create(&gpu(), &testing::setup(rule, size, edges, expected.clone()));
    world.set_kernel(kernel.clone());
    let mut reached = 0;
    for &generations in steps {
        for _ in 0..generations.div_ceil(16) {
            let (first, goal) = (reached, world.generation() + generations);
            reached = goal.min(first + 16);
            expected = testing::stepped_sparsely(
                &expected,
                rule,
                (edges, world.board()),
                (first, reached - first),
            );
        }
        world.step(generations).block().unwrap();
        let case =
            format!("{rule} on {size} {edges} at {} in {}", world.generation(), kernel.config);
        assert!(read(&world) == expected, "{case}");
        let Measurement { population, bounds, .. } = world.cells().measure(&gpu()).block().unwrap();
        assert_eq!((population, bounds), (expected.population(), expected.bounds()), "{case}");
    }
}

#[test]
fn every_family_of_rule_agrees_with_the_reference_anywhere_on_the_plane() {
    let mut rng = Rng::with_seed(26);
    let rules = [
        "B3/S23",
        "B2/S",
        "B017/S1",
        "B013/S2V",
        "B0123478/S01234678",
        "345/2/4",
        "B2-a/S12",
        "B2/S34H",
        "23/2/200",
    ];
    for (case, rule) in rules.map(rule_2d).into_iter().enumerate() {
        let kernel = Arc::new(Kernel::new(rule, Edges::Grow, 1, configs()[(case + 2) % 3]));
        let far = FURTHEST as i32 - 1000;
        let shift = [IVec3::ZERO, at(rng.i32(-far..far), rng.i32(-far..far))][case % 2];
        let steps = if rule.states() > 9 { [9, 1, 5] } else { [rng.u64(40..60), 1, rng.u64(..16)] };
        assert_agrees_endlessly(
            &kernel,
            flat(rng.u32(9..150), rng.u32(9..60)),
            shift,
            &steps,
            &mut rng,
        );
    }
}

#[test]
fn tubes_and_strips_agree_with_the_reference() {
    let mut rng = Rng::with_seed(27);
    for (case, edges) in [0, 1]
        .into_iter()
        .flat_map(|axis| [Edges::Tube { axis }, Edges::Strip { axis }])
        .enumerate()
    {
        let (Edges::Tube { axis } | Edges::Strip { axis }) = edges else { unreachable!() };
        let rule = rule_2d(["B2/S", "B34/S34", "345/2/4", "B2/S"][case]);
        let kernel = Arc::new(Kernel::new(rule, edges, 1, configs()[case % 3]));
        for across in [1, 21, 128, 300] {
            let size = if axis == 0 { flat(12, across) } else { flat(across, 12) };
            let shift = IVec3::AXES[usize::from(axis)] * rng.i32(-99_999..99_999);
            assert_agrees_endlessly(&kernel, size, shift, &[1, 130, 3], &mut rng);
        }
    }
}

#[test]
fn a_glider_goes_round_a_wide_tube() {
    let (glider, size) = (built_in("glider"), flat(9, 1000));
    let mut world =
        create(&gpu(), &testing::setup(Rule::LIFE, size, Edges::Tube { axis: 0 }, glider.clone()));
    world.step(8040).block().unwrap();
    assert_eq!(read(&world), glider.moved(at(2010, 10)));
}

#[test]
fn a_long_region_wraps_round_a_tube() {
    let pattern = cells([[-400, 7, 0], [0, 7, 0], [480, 4500, 0]]);
    let mut world = create(
        &gpu(),
        &testing::setup(Rule::LIFE, flat(1000, 9), Edges::Tube { axis: 1 }, pattern),
    );
    let region = Region { min: at(450, 0), size: flat(200, 5000) };
    let seen = world.cells().read_region(&world.gpu, region).block().unwrap();
    assert_eq!(seen, cells([[600, 7, 0], [480, 4500, 0]]));
    edit(&mut world, &Edit::Fill(region, Soup::EMPTY));
    assert_eq!(read(&world), cells([[0, 7, 0]]));
}

#[test]
fn the_tiles_follow_a_ship_at_the_speed_of_light() {
    let (brain, ship) = (rule_2d("/2/3"), built_in("brain-ship"));
    let mut world = plane(&gpu(), brain, ship.clone());
    let bytes = world.cells().bytes();
    for generations in [511, 1, 1, 300, 4000] {
        world.step(generations).block().unwrap();
        assert_eq!(read(&world), ship.moved(IVec3::NEG_Y * world.generation() as i32));
    }
    assert!(world.cells().bytes() <= bytes);
}

#[test]
fn gliders_at_the_ends_of_the_plane_take_little_memory_and_stop_there() {
    let (glider, far) = (built_in("glider"), FURTHEST as i32 - 500);
    let start = copies(&glider, &[at(-far, -far), at(far, 7), at(0, 100_000_000)]);
    let mut world = plane(&gpu(), Rule::LIFE, start.clone());
    world.step(1200).block().unwrap();
    assert_eq!(read(&world), start.moved(at(300, 300)));
    assert!(world.cells().bytes() < 1 << 20);
    let refusal = world.step(4000).block().unwrap_err().to_string();
    assert!(refusal.contains("from the origin") && population(&world) == 15, "{refusal}");

    let saved = PatternFile { pattern: read(&world), ..PatternFile::default() };
    let mut reopened = plane(
        &gpu(),
        Rule::LIFE,
        crate::pattern::format::read(saved.to_rle().as_bytes()).unwrap().pattern,
    );
    assert!(reopened.step(1).block().is_err() && read(&reopened) == saved.pattern);
}

#[test]
fn a_world_that_outgrows_the_budget_is_whole_and_can_be_reopened_and_erased() {
    let gpu = gpu().with_budget(Bytes(2 * 64 * Layout::slot_bytes(1)));
    let rule = rule_2d("B1/S1");
    let mut world = plane(&gpu, rule, cells([[9, 9, 0]]));
    let Err(WorldError::Outgrown { generation, .. }) = world.step(1000).block() else {
        panic!("it cannot fit")
    };
    let mut roomy = plane(&testing::gpu(), rule, cells([[9, 9, 0]]));
    roomy.step(generation).block().unwrap();
    assert!(generation > 200 && generation == world.generation() && read(&world) == read(&roomy));

    let mut reopened = plane(&gpu, rule, read(&world));
    assert!(matches!(reopened.step(1).block(), Err(WorldError::Outgrown { generation: 0, .. })));
    edit(&mut reopened, &Edit::Fill(Region::PLANE, Soup::EMPTY));
    reopened.step(500).block().unwrap();
    assert_eq!(population(&reopened), 0);
}

#[test]
fn edits_anywhere_wake_their_tiles_and_an_emptied_pool_shrinks() {
    let (glider, mut expected) = (built_in("glider"), Pattern::default());
    let mut world = plane(&gpu(), Rule::LIFE, Pattern::default());
    world.step(40).block().unwrap();
    let small = world.cells().bytes();
    for places in [
        vec![at(505, 505)],
        vec![at(-300_000_000, 700)],
        (0..99).map(|x| at(1000 * x, -5000)).collect(),
    ] {
        let placed = copies(&glider, &places);
        expected.add(&placed);
        edit(&mut world, &Edit::Cells(Brush::Draw, placed.into()));
        world.step(1000).block().unwrap();
        expected = expected.moved(at(250, 250));
        assert_eq!(read(&world), expected);
    }
    assert!(world.cells().bytes() > 20 * small);
    let (kept, erased) = expected.split(Region::between(at(0, 0), at(9999, 9999) + IVec3::Z));
    edit(&mut world, &Edit::Cells(Brush::Erase, erased.into()));
    world.step(1000).block().unwrap();
    assert!(read(&world) == kept.moved(at(250, 250)) && world.cells().bytes() <= 2 * small);
}

#[test]
fn a_pass_can_be_sliced_and_abandoned() {
    let (gpu, setup) = (gpu(), life_soup(flat(2000, 1500), Edges::Grow, 0.4));
    let (mut whole, mut sliced) = (create(&gpu, &setup), create(&gpu, &setup));
    let block = Edit::Cells(Brush::Toggle, built_in("block").into());
    for round in 0..6 {
        for _ in 0..5 + 7 * round {
            let mut work = gpu.work(1);
            sliced.advance(&mut work, u64::MAX).unwrap();
            work.submit().wait().block().unwrap();
        }
        whole.step(sliced.generation() - whole.generation()).block().unwrap();
        [&mut whole, &mut sliced].into_iter().for_each(|it| edit(it, &block));
    }
    [&mut whole, &mut sliced].into_iter().for_each(|it| it.step(40).block().unwrap());
    assert!(whole.generation() > 40 && read(&whole) == read(&sliced));
}

#[test]
fn a_soup_on_the_plane_is_the_soup_of_a_torus() {
    for patch in [SoupArea::Whole, SoupArea::Ball(70)] {
        let start = Start::Soup(Soup { patch, ..Soup::even(0.3, 5) });
        let [plane, torus] = [Edges::Grow, Edges::Torus].map(|edges| {
            read(&create(
                &gpu(),
                &Setup { start: start.clone(), ..life_soup(flat(4200, 131), edges, 0.0) },
            ))
        });
        assert!(!plane.is_empty() && plane == torus);
    }
}

#[test]
fn two_pools_are_compared_and_counted_tile_by_tile() {
    let (gpu, glider) = (gpu(), built_in("glider"));
    let places = [at(100, 100), at(-100_000_000, 50_000_000)];
    let [first, mut second] = [(); 2].map(|()| plane(&gpu, Rule::LIFE, copies(&glider, &places)));
    let mut difference = Difference::default();
    for _ in 0..3 {
        second.step(1300).block().unwrap();
        let pair = [first.cells(), second.cells()];
        gpu.try_run_until_done(|work| difference.compare(work, pair).map(|it| it.is_some()))
            .block()
            .unwrap();
        let mut expected = read(&first);
        expected.add(&read(&second));
        assert_eq!(difference.cells().unwrap().read(&gpu).block().unwrap(), expected);
    }

    let near = Region { min: at(93, 91), size: flat(30, 20) };
    for (domain, level) in [(first.bounds(), 19), (near, 0), (near, 2)] {
        let squares = SquareWindow::covering(domain.size.truncate(), level);
        let mut density = Density::new(&gpu, domain, squares);
        gpu.run_until_done(|work| density.count(work, first.cells())).block().unwrap();
        let shares =
            gpu.one_off_work().submit_and_read::<[f32; 2]>(&density.shares).block().unwrap();
        let (cells, side) = (read(&first), flat(1 << level, 1 << level));
        for (square, [share, _]) in domain.pieces(side).zip(shares) {
            assert_eq!(share * square.volume() as f32, cells.split(square).0.population() as f32);
        }
    }
}

#[test]
fn marks_keep_their_places_as_the_pages_grow_coarser() {
    let (gpu, block) = (gpu(), built_in("block"));
    let mark = |tiles: &mut Tiles, places: &[IVec3]| {
        let (world, mut cursor) =
            (plane(&gpu, Rule::LIFE, copies(&block, places)), RowCursor::default());
        gpu.run_until_done(|work| tiles.mark(work, world.cells(), 7, &mut cursor)).block().unwrap();
    };
    let mut tiles = Tiles::new(&gpu, plane(&gpu, Rule::LIFE, Pattern::default()).cells(), false);
    let places = Vec::from_iter((0..200).map(|x| at(x * 1_000_000 + 2, -x * 7168 + 2)));
    for (count, level) in [(2, 2), (200, 3)] {
        mark(&mut tiles, &places[count / 2 - 1..count]);
        let mut marked = tiles.marked(&gpu).block().unwrap();
        marked.sort_by_key(|it| it.x);
        let wanted = places[..2].iter().chain(&places[99..count.max(99)]);
        assert!(tiles.grid.level <= level);
        assert_eq!(marked, Vec::from_iter(wanted.map(|it| it.truncate() >> tiles.grid.level)));
    }
    mark(&mut tiles, &places);
    assert_eq!((tiles.grid.level, tiles.marked(&gpu).block().unwrap().len()), (3, 200));
}
