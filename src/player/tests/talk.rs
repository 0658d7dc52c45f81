use std::sync::Arc;

use super::*;
use crate::scene::{Deck, View};
use crate::testing::built_in;

const DECK: &str = "version = 1
[[slide]]
cells = '3o!'
size = 16
generations = 1
show = [8, 6]
[[slide]]
pattern = 'r-pentomino'
speed = 500
stop-after = 37
[[slide]]
rule = 'Snowflake'
size = 16";

fn presenting() -> Rig {
    let mut rig = empty(flat(8, 8));
    rig.obey([OpenDeck(Deck::read(DECK.into()).unwrap().into(), 0), Present]);
    rig
}

fn saved(rig: &mut Rig) -> Arc<Scene> {
    rig.obey([AddSlide]);
    let captured = |event| if let Event::Captured(it, _) = event { Some(it) } else { None };
    let scene = rig.player.take_events().into_iter().find_map(captured).unwrap();
    Deck::read(Deck::text_of([&*scene])).unwrap().pages.remove(0).scene
}

#[test]
fn a_slide_comes_back_exactly_whatever_was_done_to_it() {
    let mut rig = presenting();
    let state = |rig: &Rig| {
        let corner = rig.player.viewer().cell_at(DVec2::splat(5.0));
        (rig.cells(), rig.player.status().generation, rig.player.status().rule, corner)
    };
    let first = state(&rig);
    assert!(first.0 == cells([[0, -1, 0], [0, 0, 0], [0, 1, 0]]));
    let other = Rule::parse("B2/S", Dimensions::Two).unwrap();
    for back in [vec![RestoreSlide], vec![NextSlide, NextSlide, PreviousSlide, PreviousSlide]] {
        rig.obey([SetTool(Tool::Draw), Click(CENTRE), SetRule(other), Step, ZoomIn]);
        assert!(state(&rig) != first);
        rig.obey(back);
        assert!(state(&rig) == first);
    }
}

#[test]
fn a_new_slide_does_not_take_the_words_of_the_one_before() {
    let mut rig = empty(flat(8, 8));
    let deck = Deck::read("version = 1\n[[slide]]\nsize = 9\ncaption = 'Old'".into()).unwrap();
    rig.obey([OpenDeck(deck.into(), 0)]);
    assert_eq!(saved(&mut rig).caption, Default::default());
}

#[test]
fn the_place_is_kept_at_the_ends_behind_a_blank_and_after_leaving() {
    let mut rig = presenting();
    rig.obey([PreviousSlide, NextSlide, ToggleBlank, NextSlide]);
    assert_eq!((rig.player.talk().place, rig.player.talk().is_blank), (1, false));
    rig.obey([StopPresenting, Present, NextSlide, NextSlide]);
    assert_eq!((rig.player.talk().place, rig.player.look().view), (2, View::Life3d));
}

#[test]
fn a_slide_pauses_at_its_stop() {
    let mut rig = presenting();
    rig.obey([SetReducedMotion(false)]);
    rig.player.obey(GoToSlide(1));
    rig.settle();
    assert_eq!((rig.player.status().generation, rig.player.is_playing()), (37, false));
}

#[test]
fn a_saved_moment_opens_with_the_same_cells_rule_and_camera() {
    let highlife = Rule::parse("B36/S23", Dimensions::Two).unwrap();
    let setup = |edges| testing::setup(Rule::LIFE, flat(24, 24), edges, built_in("r-pentomino"));
    for edges in [Edges::Torus, Edges::Wall, Edges::Open, Edges::Grow] {
        for changes in [vec![], vec![Click(CENTRE), Step], vec![SetRule(highlife), Step]] {
            let mut rig = Rig::new(setup(edges));
            rig.obey([Seek(70), SetTool(Tool::Draw), ZoomIn, Drag(DVec2::new(9.0, 4.0))]);
            rig.obey(changes);
            let (scene, mut other) = (saved(&mut rig), empty(flat(8, 8)));
            other.obey([Show(scene)]);
            let [first, second] = [rig, other].map(|mut rig| {
                let corner = rig.player.viewer().cell_at(DVec2::splat(31.0));
                rig.obey([Step, Step, Step]);
                (rig.cells(), rig.player.status().generation, corner)
            });
            assert!(first == second, "{edges:?}");
        }
    }
}
