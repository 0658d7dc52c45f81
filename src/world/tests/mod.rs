mod edges;
mod library;
mod pool;
mod scheduling;
mod sleep;
mod soups;

use fastrand::Rng;
use glam::{IVec3, UVec2, UVec3};

pub(super) use scheduling::made_up;

use super::layout::Layout;
use super::*;
use crate::gpu::KernelConfig;
use crate::pattern::Pattern;
use crate::rule::Dimensions;
use crate::scene::{Soup, SoupArea, Symmetry};
use crate::testing::{self, Blocking, Reference, built_in, cells, cramped_gpu, flat, gpu};

const BOTH_EDGES: [Edges; 2] = [Edges::Torus, Edges::Wall];

/// The three default configurations with long passes disabled, and then one with long passes.
fn configs() -> [KernelConfig; 4] {
    let in_strips = |config| KernelConfig { long_passes: false, ..config };
    [
        in_strips(KernelConfig::DISCRETE),
        in_strips(KernelConfig::INTEGRATED),
        KernelConfig::software(2),
        KernelConfig::DISCRETE,
    ]
}

fn create(gpu: &Gpu, setup: &Setup) -> World {
    World::create(gpu, setup).block().unwrap()
}

fn edit(world: &mut World, edit: &Edit) {
    world
        .gpu
        .clone()
        .try_run_until_done(|work| world.edit(work, edit).map(|()| true))
        .block()
        .unwrap();
}

fn rule_2d(text: &str) -> Rule {
    Rule::parse(text, Dimensions::Two).unwrap()
}

fn read(world: &World) -> Pattern {
    world.cells().read(&world.gpu).block().unwrap()
}

fn population(world: &World) -> u64 {
    world.cells().measure(&world.gpu).block().unwrap().population
}

fn soup(rule: Rule, size: UVec3, density: f64, seed: u64) -> Setup {
    let soup = Soup::even(density, seed);
    Setup { rule, size, edges: Edges::Torus, start: Start::Soup(soup) }
}

fn life_soup(size: UVec3, edges: Edges, density: f64) -> Setup {
    Setup { edges, ..soup(Rule::LIFE, size, density, 1) }
}

/// Steps a random world by each of `steps` in turn, and compares it with the reference after each.
fn assert_agrees(gpu: &Gpu, kernel: &Arc<Kernel>, size: UVec3, steps: &[u64], rng: &mut Rng) {
    let mut reference = Reference::random(kernel.rule, size, kernel.edges, rng);
    let mut world = create(gpu, &reference.setup());
    world.set_kernel(kernel.clone());
    for &generations in steps {
        world.step(generations).block().unwrap();
        reference.step(generations);
        let expected = reference.pattern();
        let case =
            format!("{} on a {size} {} at {}", kernel.rule, kernel.edges, world.generation());
        assert!(read(&world) == expected, "{case}");
        let Measurement { population, bounds, .. } = world.cells().measure(gpu).block().unwrap();
        assert_eq!((population, bounds), (expected.population(), expected.bounds()), "{case}");
    }
}

#[test]
fn random_2d_rules_agree_with_the_reference_in_every_configuration() {
    let mut rng = Rng::with_seed(1);
    // Within a group, one kernel serves every width.
    let plain = [(1, 1), (3, 5), (127, 129), (128, 2), (16, 300), (256, 17), (272, 40), (383, 9)];
    let straddling = [(129, 33), (143, 20), (260, 70)];
    for (config, edges) in
        configs().into_iter().flat_map(|config| BOTH_EDGES.map(|edges| (config, edges)))
    {
        for sizes in [&plain[..], &straddling] {
            let rule = testing::random_2d_rule(&mut rng);
            let kernel = Arc::new(Kernel::new(rule, edges, sizes[0].0, config));
            for &(width, height) in sizes {
                let steps =
                    [rng.u64(16..40) + 40 * u64::from(config.long_passes), 1, rng.u64(..16)];
                assert_agrees(&gpu(), &kernel, flat(width, height), &steps, &mut rng);
            }
        }
    }
}

#[test]
fn every_family_of_rule_agrees_with_the_reference() {
    let mut rng = Rng::with_seed(9);
    for case in 0..40 {
        let rule = testing::random_rule_of_any_family(&mut rng);
        let size = flat([7, 131, 256, 300, 128][case % 5], rng.u32(1..70));
        let kernel =
            Arc::new(Kernel::new(rule, BOTH_EDGES[case / 4 % 2], size.x, configs()[case % 4]));
        let gpu = if case % 3 == 0 && rule.states() < 5 { cramped_gpu(64) } else { gpu() };
        assert_agrees(&gpu, &kernel, size, &[rng.u64(16..24), 1], &mut rng);
    }
}

#[test]
fn shuffled_passes_agree_with_the_reference() {
    let (mut rng, subgroup) = (Rng::with_seed(12), gpu().capacity.subgroup);
    assert!(subgroup.is_some(), "this adapter has no subgroup shuffles");
    let cases = [
        (Edges::Torus, 2048),
        (Edges::Wall, 2000),
        (Edges::KLEIN, 2100),
        (Edges::Torus, 2176),
        (Edges::Wall, 2048),
    ];
    for (case, (edges, width)) in cases.into_iter().enumerate() {
        let rule = if case < 3 {
            testing::random_2d_rule(&mut rng)
        } else {
            testing::random_rule_of_any_family(&mut rng)
        };
        let config = KernelConfig { subgroup, lean: case % 2 == 1, ..configs()[case % 2] };
        let kernel = Arc::new(Kernel::new(rule, edges, width, config));
        let size = flat(width, rng.u32(20..50));
        let gpu = gpu().with_kernel_config(config);
        let world = create(&gpu, &Setup { edges, ..soup(rule, size, 0.5, 1) });
        assert!(world.shuffles && world.sleep.is_none());
        assert_agrees(&gpu, &kernel, size, &[13], &mut rng);
    }
}

#[test]
fn every_twisted_world_agrees_with_the_reference() {
    let mut rng = Rng::with_seed(11);
    // These soups never burn out. The last two rules lack some symmetries.
    let rules = ["B34/S34", "345/2/4", "B2/S34H", "MAPxnv7Qr"].map(rule_2d);
    for (case, edges) in testing::TWISTED.into_iter().enumerate() {
        for (rule, config) in
            [(rules[case / 4], configs()[case % 4]), (rules[2 + case % 2], configs()[1])]
        {
            let kernel = Arc::new(Kernel::new(rule, edges, Kernel::ANY_WIDTH, config));
            let banded =
                cramped_gpu(128).with_kernel_config(KernelConfig { invocations: 1, ..config });
            for (gpu, size) in [
                (gpu(), flat(rng.u32(1..9), rng.u32(1..9))),
                (gpu(), flat(64, 30)),
                (banded, flat(rng.u32(66..99), 70)),
            ] {
                assert_agrees(&gpu, &kernel, testing::fitted(size, edges), &[1, 70, 3], &mut rng);
            }
        }
    }
}

#[test]
fn a_million_cells_agree_with_the_reference_in_every_configuration() {
    let mut rng = Rng::with_seed(2);
    for edges in BOTH_EDGES {
        let mut reference = Reference::random(Rule::LIFE, flat(1000, 999), edges, &mut rng);
        let setup = reference.setup();
        reference.step(21);
        for config in configs() {
            let mut world = create(&gpu(), &setup);
            world.set_kernel(Arc::new(Kernel::new(Rule::LIFE, edges, 1000, config)));
            world.step(21).block().unwrap();
            assert!(read(&world) == reference.pattern(), "{edges} in {config:?}");
        }
    }
}

#[test]
fn extreme_rules_agree_with_the_reference() {
    let mut rng = Rng::with_seed(3);
    for text in ["B/S", "B012345678/S012345678", "B0/S", "B0/S8", "B/S012345678", "B2/S", "B1/S1"] {
        for edges in BOTH_EDGES {
            let rule = rule_2d(text);
            let kernel = Arc::new(Kernel::new(rule, edges, 131, KernelConfig::INTEGRATED));
            assert_agrees(&gpu(), &kernel, flat(131, 12), &[4, 4], &mut rng);
        }
    }
}

#[test]
fn random_3d_rules_agree_with_the_reference() {
    let mut rng = Rng::with_seed(4);
    for case in 0..12 {
        let rule = testing::random_3d_rule(&mut rng);
        for size in [[1, 1, 1], [5, 7, 3], [33, 130, 9], [129, 2, 5], [256, 3, 2], [128, 4, 3]] {
            let kernel =
                Arc::new(Kernel::new(rule, BOTH_EDGES[case % 2], size[0], configs()[case % 3]));
            assert_agrees(&gpu(), &kernel, size.into(), &[1, rng.u64(2..5)], &mut rng);
        }
    }
}

#[test]
fn worlds_in_several_bands_agree_with_the_reference() {
    let mut rng = Rng::with_seed(5);
    let fading = Rule::parse("4-7/6-8/5/M", Dimensions::Three).unwrap();
    for edges in BOTH_EDGES {
        for (rule, size, side) in
            [(Rule::LIFE, flat(200, 131), 64), (fading, [130, 7, 23].into(), 21)]
        {
            let gpu = cramped_gpu(side);
            assert!(Layout::plan(size, &rule, edges, &gpu.capacity).unwrap().bands.len() > 1);
            let kernel = Arc::new(Kernel::new(rule, edges, size.x, KernelConfig::software(2)));
            assert_agrees(&gpu, &kernel, size, &[17, 20], &mut rng);
        }
    }
}

#[test]
fn a_pass_can_be_sliced_and_an_edit_restarts_it() {
    let gpu = gpu();
    let mut reference =
        Reference::random(Rule::LIFE, flat(90, 400), Edges::Torus, &mut Rng::with_seed(6));
    let mut world = create(&gpu, &reference.setup());
    let mut work = gpu.work(1);
    assert!(!world.advance(&mut work, 4).unwrap());
    world.edit(&mut work, &Edit::Cells(Brush::Toggle, cells([[0, -190, 0]]).into())).unwrap();
    work.submit();
    reference.set(IVec3::new(0, -190, 0), 1 - reference.get(IVec3::new(0, -190, 0)));
    assert!(read(&world) == reference.pattern());

    let mut slices = 0;
    while world.generation() < 4 {
        let mut work = gpu.work(1);
        world.advance(&mut work, 4).unwrap();
        work.submit();
        slices += 1;
    }
    reference.step(4);
    assert!(slices > 3 && read(&world) == reference.pattern());
}

#[test]
fn edits_and_extracts_wrap_on_a_torus_and_stop_at_a_wall() {
    let mut rng = Rng::with_seed(7);
    let fading = Rule::parse("4/4/5/M", Dimensions::Three).unwrap();
    let worlds =
        [(Rule::LIFE, flat(129, 100)), (Rule::LIFE, flat(7, 5)), (fading, [140, 6, 5].into())];
    for ((rule, size), edges) in
        worlds.into_iter().flat_map(|world| BOTH_EDGES.map(|edges| (world, edges)))
    {
        let gpu = cramped_gpu(64);
        let mut reference = Reference::random(rule, size, edges, &mut rng);
        let mut world = create(&gpu, &reference.setup());
        for brush in [Brush::Draw, Brush::Erase, Brush::Toggle] {
            let reach = size.as_ivec3() * IVec3::new(1, 1, rule.is_3d().into());
            let mut anywhere = || reach.map(|reach| rng.i32(-reach..=reach));
            let places = [(); 60].map(|()| anywhere());
            let (mut pattern, state) = (Pattern::default(), (rule.states() - 1) as u8);
            places.into_iter().for_each(|cell| pattern.add_cells(cell, 1, state));
            for run in pattern.runs() {
                for cell in (0..run.length as i32).map(|x| run.first + IVec3::X * x) {
                    let toggled = brush == Brush::Toggle && reference.get(cell) == 0;
                    reference.set(cell, state * u8::from(brush == Brush::Draw || toggled));
                }
            }
            let mut work = gpu.one_off_work();
            world.edit(&mut work, &Edit::Cells(brush, pattern.into())).unwrap();
            work.flush();
            world.step(1).block().unwrap();
            reference.step(1);

            let region = Region { min: anywhere(), size: size + UVec3::new(45, 3, 0) };
            let block = world.cells().extract(&mut work, region, rule.planes());
            let words = work.submit_and_read(&block.buffer).block().unwrap();
            let mut extracted = Pattern::default();
            block.add_to(&mut extracted, &words);
            assert!(extracted == reference.excerpt(region), "{brush:?} on a {size} {edges}");
        }
    }
}

#[test]
fn converting_keeps_every_cell_or_refuses() {
    let pattern = cells([[-5, 0, 0], [4, 2, 0]]);
    let setup = testing::setup(Rule::LIFE, flat(300, 300), Edges::Torus, pattern.clone());
    let mut world = create(&gpu(), &setup);
    let kernel = |edges| Arc::new(Kernel::new(Rule::LIFE, edges, 1, KernelConfig::DISCRETE));
    for (edges, size) in
        [(Edges::Grow, flat(2, 2)), (Edges::Open, flat(10, 5)), (Edges::Wall, flat(10, 5))]
    {
        let conversion = world.conversion(kernel(edges), size, Overhang::Refused).block().unwrap();
        gpu()
            .try_run_until_done(|work| world.convert(work, &conversion).map(|()| true))
            .block()
            .unwrap();
        assert_eq!((read(&world), world.board().size), (pattern.clone(), size));
    }
    let refusal = world.conversion(kernel(Edges::Wall), flat(9, 5), Overhang::Refused).block();
    let refusal = refusal.err().unwrap().to_string();
    assert!(refusal.contains("they need 10×5"), "{refusal}");
}

#[test]
fn the_r_pentomino_has_its_published_populations() {
    let pattern = built_in("r-pentomino");
    let setup = testing::setup(Rule::LIFE, flat(1024, 1024), Edges::Torus, pattern);
    let mut world = create(&gpu(), &setup);
    let mut measurements = Measurements::new(&gpu());
    for generation in 0..=1200 {
        let mut work = gpu().one_off_work();
        assert!(world.advance(&mut work, generation).unwrap());
        assert!(measurements.measure(&mut work, world.cells(), ()));
        (generation == 1200).then(|| measurements.send(&mut work));
        work.submit();
    }
    measurements.wait().block().unwrap();
    let populations: Vec<u64> = measurements.arrivals().map(|((), at)| at.population).collect();
    let every_200: Vec<u64> = populations.iter().copied().step_by(200).collect();
    assert_eq!(every_200, [5, 120, 195, 213, 228, 156, 116]);
    assert_eq!((populations.iter().max(), populations[821]), (Some(&319), 319));
    assert!(populations[1102] != 116 && populations[1103..].iter().all(|&count| count == 116));
}

#[test]
fn a_glider_crosses_the_corner_of_a_huge_torus() {
    let bounds = Region::centred(flat(65_536, 65_536));
    let glider = [[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]];
    let at = |by: i32| -> Pattern {
        let cell = |[x, y]: [i32; 2]| {
            Topology::torus(bounds).wrap(bounds.end() + IVec3::new(x + by, y + by, 0))
        };
        glider.into_iter().map(cell).collect()
    };
    let setup = testing::setup(Rule::LIFE, bounds.size, Edges::Torus, at(-2));
    let mut world = create(&gpu(), &setup);
    world.step(4).block().unwrap();
    assert_eq!(read(&world), at(-1));
}

#[test]
fn population_passes_32_bits() {
    let world = create(&gpu(), &soup(Rule::LIFE, flat(65_536, 65_537), 1.0, 0));
    assert_eq!(population(&world), 65_536 * 65_537);
}

#[test]
fn densities_are_the_true_shares() {
    let (gpu, size) = (cramped_gpu(100), flat(700, 333));
    let reference = Reference::random(Rule::LIFE, size, Edges::Torus, &mut Rng::with_seed(8));
    let world = create(&gpu, &reference.setup());
    for level in [1, 3, 8] {
        let all = SquareWindow::covering(size.truncate(), level);
        let mut density =
            Density::new(&gpu, world.bounds(), SquareWindow { first: all.size - 1, ..all });
        gpu.run_until_done(|work| density.count(work, world.cells())).block().unwrap();
        let shares =
            gpu.one_off_work().submit_and_read::<[f32; 2]>(&density.shares).block().unwrap();
        for (index, [share, _]) in (0..).zip(shares) {
            let square =
                (UVec2::new(index % all.size.x, index / all.size.x) + all.size - 1) % all.size;
            let min = reference.bounds.min + (square << level).extend(0).as_ivec3();
            let square = Region { min, size: flat(1 << level, 1 << level) };
            let square = square.intersection(reference.bounds).unwrap();
            let expected = reference.excerpt(square).population() as f32 / square.volume() as f32;
            assert!((share - expected).abs() < 1e-5, "{square:?}");
        }
    }
}

#[test]
fn the_baselines_give_the_same_cells() {
    let solid = Rule::parse("3D4..9/6..8", Dimensions::Three).unwrap();
    for (rule, size) in [(Rule::LIFE, flat(192, 192)), (solid, UVec3::splat(64))] {
        let mut world = create(&gpu(), &soup(rule, size, 0.3, 1));
        let mut baseline = baseline::Baseline::copy_of(&world).block().unwrap();
        world.step(5).block().unwrap();
        assert!(!baseline.agrees_with(&world).block().unwrap());
        baseline.step(5).block().unwrap();
        assert!(baseline.agrees_with(&world).block().unwrap());
    }
}
