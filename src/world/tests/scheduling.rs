//! How busy a run keeps a simulated GPU, and which passes the cost model chooses.

use std::time::Duration;

use super::*;
use crate::gpu::simulation::{MACHINES, Simulation};

/// Makes up a measurement of a soup that never settles.
pub fn made_up(simulation: &Simulation, cells: &Cells) -> Measurement {
    let count = simulation.count();
    Measurement {
        population: count,
        bounds: Some(cells.board),
        fingerprint: count,
        stored_population: count,
        stored_fingerprint: count,
    }
}

#[test]
fn a_run_keeps_the_gpu_busy() {
    // A simulated awake list is always empty, so a world that may sleep behaves like ash.
    let cases = [
        (1024, Edges::Torus, true, 0.95),
        (4096, Edges::Torus, false, 0.95),
        (16_384, Edges::Torus, false, 0.95),
        (16_384, Edges::Torus, true, 0.95),
        (4096, Edges::Grow, false, 0.9),
    ];
    for (machine, (side, edges, may_sleep, least)) in
        MACHINES.into_iter().flat_map(|machine| cases.map(|case| (machine, case)))
    {
        let (gpu, simulation) = machine.gpu();
        let mut world = create(&gpu, &life_soup(flat(side, side), edges, 0.5));
        (!may_sleep).then(|| world.stay_awake());
        let (began, length) = (gpu.now(), Duration::from_millis(150));
        gpu.try_run_until_done(|work| {
            world.advance(work, u64::MAX).map(|_| gpu.now() > began + length)
        })
        .block()
        .unwrap();
        let busy = simulation.busy_share([began, gpu.now()]);
        assert!(
            busy >= least,
            "{} is busy for {busy:.2} of the time on a {side} {edges}",
            machine.name
        );
    }
}

/// These are the sizes that `docs/performance.md` gives.
#[test]
fn small_worlds_make_long_passes_and_large_ones_sleep() {
    for (config, long_up_to, sleeps_from) in
        [(KernelConfig::DISCRETE, 3700, 4800), (KernelConfig::INTEGRATED, 2400, 2500)]
    {
        let gpu = gpu().with_kernel_config(config);
        let passes = |side| {
            let setup =
                testing::setup(Rule::LIFE, flat(side, side), Edges::Torus, Pattern::default());
            let world = create(&gpu, &setup);
            (world.deepest_pass(), world.sleep.is_some())
        };
        for side in [1, 1024, long_up_to] {
            assert_eq!(passes(side), (48, false), "{side} in {config}");
        }
        for side in [sleeps_from, 8192, 20_000] {
            assert_eq!(passes(side), (config.depth, true), "{side} in {config}");
        }
    }
}

#[test]
fn a_pattern_on_the_plane_keeps_a_gaming_card_busy() {
    let (gpu, simulation) = MACHINES[1].gpu();
    for gliders in [1, 30, 3000] {
        let mut pattern = Pattern::default();
        (0..gliders).for_each(|at| {
            pattern.add(&built_in("glider").moved(IVec3::new(100 * at, 100 * at, 0)))
        });
        let mut world = create(&gpu, &testing::setup(Rule::LIFE, flat(9, 9), Edges::Grow, pattern));
        let began = gpu.now();
        world.step(10_000).block().unwrap();
        let busy = simulation.busy_share([began, gpu.now()]);
        assert!(busy >= 0.8, "it is busy for {busy:.2} of the time with {gliders} gliders");
    }
}

#[test]
fn the_tiles_of_a_plane_do_not_depend_on_the_kernel_or_the_steps() {
    let setup = testing::setup(Rule::LIFE, flat(9, 9), Edges::Grow, built_in("r-pentomino"));
    let ends = [(KernelConfig::software(2), 3000), (KernelConfig::INTEGRATED, 100)].map(
        |(config, stride)| {
            let mut world = create(&gpu().with_kernel_config(config), &setup);
            (0..3000 / stride).for_each(|_| world.step(stride).block().unwrap());
            (world.bounds(), population(&world))
        },
    );
    assert!(ends[0] == ends[1] && ends[0].1 == 116 && ends[0].0.size.x > 1280, "{ends:?}");
}
