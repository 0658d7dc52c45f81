use std::sync::Arc;

use super::*;
use crate::scene::PaletteName;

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

fn presenting() -> TestPlayer {
    let mut player = empty(flat(8, 8));
    player.run([OpenDeck(Deck::read(DECK.into()).unwrap().into(), 0), Present]);
    player
}

fn saved(player: &mut TestPlayer) -> Arc<Scene> {
    let scene = player.finish(|it| it.capture(CaptureFor::NewSlide));
    Deck::read(Deck::text_of([&scene])).unwrap().pages.remove(0).scene
}

#[test]
fn a_slide_comes_back_exactly_whatever_was_done_to_it() {
    let mut player = presenting();
    let state = |player: &TestPlayer| {
        let corner = player.viewer().cell_at(DVec2::splat(5.0));
        (player.cells(), player.status().generation, player.status().rule, corner)
    };
    let first = state(&player);
    assert!(first.0 == cells([[0, -1, 0], [0, 0, 0], [0, 1, 0]]));
    let other = parse_rule("B2/S");
    for back in [vec![RestoreSlide], vec![NextSlide, NextSlide, PreviousSlide, PreviousSlide]] {
        player.run(commands![SetTool(Tool::Draw), Click(CENTRE), SetRule(other), Step, ZoomIn]);
        assert!(state(&player) != first);
        player.run(back);
        assert!(state(&player) == first);
    }
}

#[test]
fn a_new_slide_does_not_take_the_words_of_the_one_before() {
    let mut player = empty(flat(8, 8));
    let deck = Deck::read("version = 1\n[[slide]]\nsize = 9\ncaption = 'Old'".into()).unwrap();
    player.run([OpenDeck(deck.into(), 0)]);
    assert_eq!(saved(&mut player).caption, Default::default());
}

#[test]
fn the_place_is_kept_at_the_ends_behind_a_blank_and_after_leaving() {
    let mut player = presenting();
    player.run([PreviousSlide, NextSlide, ToggleBlank, NextSlide]);
    assert_eq!((player.slides.place, player.slides.is_blank), (1, false));
    player.run([StopPresenting, Present, NextSlide, NextSlide]);
    assert_eq!((player.slides.place, player.look().view), (2, View::Life3d));
}

#[test]
fn a_slide_pauses_at_its_stop() {
    let mut player = presenting();
    player.run([SetReducedMotion(false)]);
    player.execute(GoToSlide(1));
    player.settle();
    assert_eq!((player.status().generation, player.is_playing()), (37, false));
}

#[test]
fn a_saved_moment_opens_with_the_same_cells_rule_and_camera() {
    let highlife = parse_rule("B36/S23");
    let setup = |edges| life(flat(24, 24), edges, built_in("r-pentomino"));
    for edges in [Edges::Torus, Edges::Wall, Edges::Open, Edges::Grow] {
        for changes in [
            vec![],
            commands![Click(CENTRE), Step].to_vec(),
            commands![SetRule(highlife), Step].to_vec(),
        ] {
            let mut player = TestPlayer::new(setup(edges));
            player.run(commands![
                Seek(70),
                SetTool(Tool::Draw),
                ZoomIn,
                Drag(DVec2::new(9.0, 4.0))
            ]);
            player.run(changes);
            let (scene, mut other) = (saved(&mut player), empty(flat(8, 8)));
            other.run([Show(scene)]);
            let [first, second] = [player, other].map(|mut player| {
                let corner = player.viewer().cell_at(DVec2::splat(31.0));
                player.run([Step, Step, Step]);
                (player.cells(), player.status().generation, corner)
            });
            assert!(first == second, "{edges:?}");
        }
    }
}

#[test]
fn a_palette_that_the_speaker_chose_lasts_until_the_slides_own_is_chosen_again() {
    let mut player = presenting();
    player.run(commands![NextPalette, NextSlide, RestoreSlide]);
    assert_eq!(player.look().palette, PaletteName::Light);
    player.run([SetPalette(PaletteName::Dark)]);
    assert_eq!(player.slides.palette, None);
}

/// Takes turns until a replay has got somewhere, and returns its goal.
fn await_replay(player: &mut TestPlayer) -> u64 {
    let under_way = |_| {
        player.try_turn(false).unwrap();
        player.replay().filter(|replay| replay.reached > 0)
    };
    (0u64..).find_map(under_way).unwrap().goal
}

#[test]
fn a_long_replay_shows_its_progress_and_stops_where_it_has_got_to() {
    const FAR: u64 = 1 << 40;
    let blinker = life(flat(16, 16), Edges::Torus, built_in("blinker"));
    let scene = Scene { generations: FAR, ..Scene::of(blinker.clone(), Look::default()) };
    for command in commands![Show(scene.into()), Seek(FAR)] {
        let mut player = TestPlayer::new(blinker.clone());
        player.execute(command);
        assert_eq!(await_replay(&mut player), FAR);
        player.run([StopReplay]);
        let generation = player.status().generation;
        assert!((1..FAR).contains(&generation) && !player.is_working() && !player.is_playing());
        assert_eq!(player.cells() == built_in("blinker"), generation.is_multiple_of(2));
    }
}

#[test]
fn a_world_that_is_opened_during_a_replay_stays() {
    let (mut player, reference) = soup();
    let scene = Scene { generations: 1 << 40, ..Scene::of(reference.setup(), Look::default()) };
    player.execute(Show(scene.into()));
    await_replay(&mut player);
    player.run([Open(life(flat(9, 9), Edges::Torus, built_in("block")))]);
    assert!(player.cells() == built_in("block") && !player.is_working());
}
