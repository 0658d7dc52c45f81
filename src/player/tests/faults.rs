//! Bookmarks, and a device that is lost.

use std::sync::Arc;

use super::*;
use crate::analysis::Monitor;
use crate::scene::{Colouring, Deck, View};
use crate::world::WorldError;

/// The player's bookmark, after a trip through its text.
fn kept(rig: &Rig) -> Vec<Arc<Scene>> {
    let scenes = rig.player.bookmark().unwrap().into_scenes(&Monitor::new()).unwrap();
    let deck = Deck::read(Deck::text_of(scenes.iter().map(Arc::as_ref))).unwrap();
    deck.pages.into_iter().map(|page| page.scene).collect()
}

#[test]
fn a_bookmark_brings_back_both_worlds() {
    let (mut rig, _) = soup();
    let cube = crate::scene::Setup {
        size: UVec3::splat(12),
        ..crate::scene::Preset::setup(Rule::parse("4555", Dimensions::Three).unwrap(), 1)
    };
    rig.obey([Step, Click(CENTRE), Step, Step, Open(cube), Step]);
    let solid = rig.cells();
    rig.obey([SetView(View::Sphere)]);

    let mut other = empty(flat(8, 8));
    other.obey([TakeUp(kept(&rig))]);
    assert_eq!((other.player.look().view, other.player.status().generation), (View::Sphere, 3));
    assert!(other.cells() == rig.cells());
    other.obey([SetView(View::Life3d)]);
    assert!(other.cells() == solid && other.player.status().generation == 1);
}

#[test]
fn a_long_run_is_resumed_from_a_checkpoint() {
    let glider = testing::built_in("glider");
    let mut rig = Rig::new(testing::setup(Rule::LIFE, flat(8192, 4096), Edges::Torus, glider));
    // Further than any adapter is asked to replay.
    let far = (10.0 * rig.player.gpu.capacity.class.updates_a_second()) as u64 >> 25;
    rig.obey([Seek(far + 301)]);
    let scenes = kept(&rig);
    assert!((514..514 + 288).contains(&scenes[0].generations));
    let mut other = empty(flat(8, 8));
    other.obey([TakeUp(scenes)]);
    assert!(other.cells() == rig.cells() && other.player.status().generation == far + 301);
}

#[test]
fn a_device_lost_in_the_middle_of_anything_is_an_error_and_no_panic() {
    let highlife = Rule::parse("HighLife", Dimensions::Two).unwrap();
    let deeds = [
        TogglePlay,
        SetRule(highlife),
        SetView(View::Stack),
        SetColouring(Colouring::Activity),
        TakeCensus,
        Click(CENTRE),
        Seek(500),
        NewSoup,
        AddSlide,
    ];
    for (turns, deed) in deeds.into_iter().enumerate() {
        let gpu = testing::gpu().with_shape(crate::gpu::Shape::INTEGRATED).reopen().unwrap();
        let mut rig = Rig::on(&gpu, soup().1.setup());
        let (scenes, cells) = (kept(&rig), rig.cells());
        rig.player.obey(deed);
        (0..turns % 2).for_each(|_| _ = rig.turn());
        rig.player.update(std::time::Instant::now()).unwrap();
        gpu.device.destroy();
        rig.player.obey(Step);
        let failure = (0..1000).find_map(|_| rig.try_turn().err());
        assert!(matches!(failure, Some(WorldError::Gpu(_))));
        drop(rig);

        let mut rig = Rig::on(
            &gpu.reopen().unwrap(),
            testing::setup(Rule::LIFE, flat(8, 8), Edges::Torus, Pattern::default()),
        );
        rig.obey([TakeUp(scenes)]);
        assert!(rig.cells() == cells);
    }
}

#[test]
fn a_save_is_carried_out_whatever_comes_straight_after_it() {
    let solid = Rule::parse("4555", Dimensions::Three).unwrap();
    let cube =
        crate::scene::Setup { size: UVec3::splat(9), ..crate::scene::Preset::setup(solid, 1) };
    let slide = Scene::of(
        testing::setup(Rule::LIFE, flat(8, 8), Edges::Torus, Pattern::default()),
        Look::default(),
    );
    for next in [Open(cube), Show(slide.into())] {
        let (mut rig, mut reference) = soup();
        reference.step(400);
        for command in [Seek(400), Save("mine.rle".into()), next] {
            rig.player.obey(command);
        }
        rig.settle();
        let saved =
            |event| if let Event::Snapshot(_, file) = event { Some(file.pattern) } else { None };
        assert!(rig.player.take_events().into_iter().find_map(saved) == Some(reference.pattern()));
    }
}
