//! The largest world, in miniature: the adapter's limits shrink, and the world with them.

use super::*;
use crate::gpu::{Bytes, Shape};
use crate::scene::{Colouring, View};

#[test]
fn a_world_that_fills_the_budget_steps_counts_draws_and_says_what_it_goes_without() {
    let size = flat(1024, 1024);
    let mut gpu =
        testing::cramped_gpu(300).with_shape(Shape { invocations: 1, ..Shape::INTEGRATED });
    gpu.capacity.memory = Bytes(u64::from(size.element_product()) * 5 / 2 / 8);
    let mut reference = Reference::empty(Rule::LIFE, size, Edges::Torus);
    // Across the world's corner, and across a seam between two bands.
    for corner in [IVec3::new(500, 500, 0), IVec3::new(-12, -268, 0)] {
        let patch =
            Reference::random(Rule::LIFE, flat(24, 24), Edges::Wall, &mut Rng::with_seed(2));
        patch.pattern().cells().for_each(|(cell, state)| reference.set(cell + corner + 12, state));
    }
    let mut rig = Rig::on(&gpu, reference.setup());
    assert!(rig.notices()[0].text.contains("keeps no history"));

    reference.step(21);
    rig.obey([ToggleTrails, Seek(40), Seek(21)]);
    for view in [View::Stack, View::Sphere, View::Flat] {
        rig.obey([SetView(view)]);
        assert_eq!(rig.player.look().view, view);
    }
    assert!(rig.cells() == reference.pattern() && rig.notices().is_empty());
    assert_eq!(rig.player.status().measurement.population, reference.pattern().population());

    rig.obey([SetColouring(Colouring::Activity)]);
    assert!(rig.notices()[0].text.contains("the memory budget is 320 KiB"));
    assert_eq!(rig.player.look().colouring, Colouring::Cells);
}

#[test]
fn flat_out_it_gives_the_same_cells_and_shows_the_last_generation_when_paused() {
    let (mut rig, mut reference) = soup();
    rig.player.obey(SetSpeed(Speed::Max));
    rig.player.obey(TogglePlay);
    (0..3).for_each(|_| _ = rig.turn());
    rig.obey([TogglePlay]);
    let generation = rig.player.status().generation;
    assert!(generation > 0 && generation == rig.player.destination());
    reference.step(generation);
    assert!(rig.cells() == reference.pattern());
}
