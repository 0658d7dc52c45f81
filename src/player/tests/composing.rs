//! Slides that are made by hand in the window.

use super::steps::{presenting, revise};
use super::*;
use crate::scene::Revision;

#[test]
fn a_slide_keeps_its_step_size() {
    let mut player = presenting(
        "pattern = 'gosper-gun'; step-by = 30; stop-after = 0; [[slide]]; size = 8; stop-after = 0",
        false,
    );
    player.run([Step, Step]);
    assert_eq!(player.status().generation, 60);
    player.run([GoToSlide(1)]);
    player.run([Step]);
    assert_eq!(player.status().generation, 1);
}

#[test]
fn a_deleted_selection_becomes_a_step_that_empties_its_box_at_any_moment() {
    let mut player = presenting("size = '40x30'; soup = 0.4; stop-after = 0", false);
    let corners = [IVec3::new(-5, -2, 0), IVec3::new(6, 4, 0)];
    let path = Vec::from(corners.map(|it| player.pixel_of(it, DVec3::ZERO)));
    player.run([SetTool(Tool::Select), Stroke { path, begins: true }, Delete]);
    let revision = player.finish(|it| it.capture_steps()).unwrap();
    revise(&mut player, &revision);
    let deck = player.slides.deck.clone().unwrap();
    assert_eq!(deck.pages[0].scene.steps[0].keys.erase_box.as_deref(), Some(&[12.0, 7.0][..]));

    player.run(commands![GoToStep(0), RestoreSlide, Seek(9), NextSlide]);
    let mut reference = Reference::seeded_as(&deck.pages[0].scene.setup);
    reference.step(9);
    (-5..=6).for_each(|x| (-2..=4).for_each(|y| reference.set(IVec3::new(x, y, 0), 0)));
    assert!(player.cells() == reference.pattern());
}

#[test]
fn a_dragged_mark_is_moved_in_the_deck_and_keeps_its_other_keys() {
    let mut player = presenting(
        "size = 40; stop-after = 0; [[slide.mark]]; at = [9, 9]
        [[slide.step]]; clear-marks = true; [[slide.step.mark]]; kind = 'box'; at = [0, 0]; size = [4, 2]; text = 'Here'",
        false,
    );
    player.run([NextSlide]);
    let [from, to] = [IVec3::ZERO, IVec3::new(7, -3, 0)].map(|it| player.pixel_of(it, DVec3::ZERO));
    player.run(
        [false, true]
            .map(|is_done| DragMark(MarkDrag { index: 0, grip: Grip::Whole, from, to, is_done })),
    );
    let revisions = player
        .take_events()
        .into_iter()
        .filter_map(|it| if let Event::Revise(it) = it { Some(it) } else { None });
    let [revision @ Revision::MoveMark(..)] = &Vec::from_iter(revisions)[..] else { panic!() };
    revise(&mut player, revision);
    let slide = player.slides.slide(0).unwrap();
    let (first, moved) = (&slide.marks[0], &slide.steps[0].scene.marks[0]);
    assert_eq!(first.cells, Region::cell(IVec3::new(9, 9, 0)));
    assert_eq!(
        (moved.cells, moved.text.longest()),
        (Region::centred(flat(4, 2)).moved(IVec3::new(7, -3, 0)), 4)
    );
}
