//! A talk comes back to its slide, however the world has been left.

use super::steps::{deck, presenting};
use super::*;
use crate::scene::Revision;

const TALK: &str = "pattern = 'glider'; stop-after = 0
    [[slide.step]]; generations = 2
    [[slide.step]]; generations = 5
    [[slide.step]]; generations = 3
    [[slide]]; pattern = 'pulsar'; stop-after = 0";

/// Returns a new player, restored as after a reload.
fn reloaded(player: &TestPlayer) -> TestPlayer {
    let saved = player.bookmark().unwrap().into_scenes().block().unwrap();
    let mut other = empty(flat(8, 8));
    other.run([Return(TalkReturn {
        deck: player.slides.deck.clone(),
        place: player.talk_position(),
        saved,
    })]);
    other
}

#[test]
fn a_reload_returns_to_the_step_and_the_next_ones_are_taken_once() {
    for is_presenting in [true, false] {
        let mut player = presenting(TALK, false);
        player.run([NextSlide].into_iter().chain((!is_presenting).then_some(StopPresenting)));
        let mut player = reloaded(&player);
        assert_eq!((player.slides.step, player.slides.is_presenting), (1, is_presenting));
        for generation in [7, 10] {
            player.run([NextSlide]);
            assert_eq!(player.status().generation, generation);
        }
    }
}

#[test]
fn after_a_reload_a_new_step_counts_from_the_saved_one() {
    let mut player = presenting(TALK, false);
    player.run(commands![NextSlide, StopPresenting, Step, Step]);
    let mut player = reloaded(&player);
    let Some(Revision::AddSteps { after, steps }) = player.finish(Player::capture_steps) else {
        panic!("no step")
    };
    assert_eq!((player.status().generation, after.step, steps[0].generations), (4, 1, Some(2)));
}

#[test]
fn presenting_and_steps_start_from_the_saved_slide_whatever_world_is_open() {
    let other = || deck(TALK).pages[1].scene.clone();
    for leaving in
        [Command::from(Show(other())), ShowSaved(vec![other()]).into(), Click(CENTRE / 4.0).into()]
    {
        for (command, generation) in [(Present, 0), (NextSlide, 2)] {
            let mut player = presenting(TALK, false);
            player.run(commands![StopPresenting, leaving.clone()]);
            assert!(!player.talk_position().is_on_slide);
            let mut player = reloaded(&player);
            assert_ne!(player.cells().population(), 5);
            player.run([command]);
            assert_eq!((player.status().generation, player.cells().population()), (generation, 5));
        }
    }
}
