use super::*;
use crate::pattern::format::NO_BUDGET;
use crate::scene::{MarkKind, Revision};

pub fn deck(text: &str) -> Deck {
    Deck::read(format!("version = 2\n[[slide]]\n{}", text.replace("; ", "\n"))).unwrap()
}

pub fn presenting(text: &str, moves: bool) -> TestPlayer {
    let mut player = empty(flat(8, 8));
    player.run(commands![SetReducedMotion(!moves), OpenDeck(deck(text).into(), 0), Present]);
    player
}

const SOUP: &str = "size = '40x30'; soup = 0.4; speed = 300; stop-after = 3; hold = 0; glide = 0.1
    [[slide.step]]; generations = 20; zoom = 2
    [[slide.step]]; stamp = 'glider'; at = [5, 5]; erase = '9o!'; rule = 'B36/S23'; generations = 7
    [[slide.step]]; view = 'sphere'; caption = 'Round'
    [[slide]]; size = 8; stop-after = 0";

/// The cells at the end of the opening of `SOUP`'s first slide, and of each of its steps.
fn expected_cells() -> [Pattern; 4] {
    let mut reference = Reference::seeded_as(&deck(SOUP).pages[0].scene.setup);
    let [opening, first] = [3, 20].map(|generations| {
        reference.step(generations);
        reference.pattern()
    });
    (1..10).for_each(|x| reference.set(IVec3::new(x, 5, 0), 0));
    built_in("glider").cells().for_each(|(cell, _)| reference.set(cell + IVec3::new(5, 5, 0), 1));
    reference.rule = parse_rule("B36/S23");
    reference.step(7);
    [opening, first, reference.pattern(), reference.pattern()]
}

#[test]
fn next_takes_each_step_and_previous_undoes_it() {
    let expected = expected_cells();
    for moves in [true, false] {
        let mut player = presenting(SOUP, moves);
        let walk = [
            (NextSlide, 1),
            (NextSlide, 2),
            (NextSlide, 3),
            (PreviousSlide, 2),
            (PreviousSlide, 1),
            (PreviousSlide, 0),
            (NextSlide, 1),
            (NextSlide, 2),
        ];
        for (command, step) in walk {
            player.run([command]);
            assert_eq!((player.slides.step, player.look().view == View::Sphere), (step, step == 3));
            assert!(player.cells() == expected[step] && !player.is_playing(), "step {step}");
        }
        // From the next slide it comes back to the last step, and can go on back from there.
        player.run([NextSlide, NextSlide, PreviousSlide]);
        assert!(
            (player.slides.place, player.slides.step) == (0, 3) && player.cells() == expected[3]
        );
        player.run([PreviousSlide, PreviousSlide]);
        assert!(player.slides.step == 1 && player.cells() == expected[1]);
    }
}

#[test]
fn a_hasty_clicker_gives_the_same_cells_as_a_patient_one() {
    let (expected, mut rng) = (expected_cells(), Rng::with_seed(5));
    let mut player = presenting(SOUP, true);
    for _ in 0..12 {
        for _ in 0..rng.u32(2..6) {
            let goes_on = player.slides.step == 0 || player.slides.step < 3 && rng.bool();
            player.execute(if goes_on { NextSlide } else { PreviousSlide });
            (0..rng.u32(..4)).for_each(|_| _ = player.try_turn(false).unwrap());
        }
        player.settle();
        assert!(player.cells() == expected[player.slides.step], "step {}", player.slides.step);
    }
}

#[test]
fn a_paused_slide_starts_on_next_and_waits_again_on_previous() {
    let mut player = presenting("pattern = 'glider'; stop-after = 0; [[slide]]; size = 8", false);
    for _ in 0..2 {
        player.execute(NextSlide);
        (0..9).for_each(|_| _ = player.turn());
        assert!(player.is_playing() && player.slides.place == 0 && player.status().generation > 0);
        player.run([PreviousSlide]);
        assert!(!player.is_playing() && player.status().generation == 0);
    }
    player.run(commands![Step, NextSlide]);
    assert_eq!(player.slides.place, 1);
    let mut captioned =
        presenting("pattern = 'glider'; stop-after = 0; [[slide.step]]; caption = 'Go'", false);
    captioned.run([NextSlide]);
    captioned.execute(NextSlide);
    assert!(captioned.is_playing() && captioned.slides.step == 1);
}

#[test]
fn a_first_generation_is_seen_and_the_world_carries_on_through_a_ramp() {
    let mut player = empty(flat(8, 8));
    player.run([SetReducedMotion(false)]);
    player.execute(OpenDeck(
        deck("pattern = 'glider'; speed = 60; [[slide.step]]; speed = 600; ramp = 0.5; zoom = 2")
            .into(),
        0,
    ));
    let turns = |player: &mut TestPlayer, count| {
        (0..count).for_each(|_| _ = player.turn());
        (player.status().generation, player.look().speed.recorded())
    };
    assert_eq!(turns(&mut player, 40).0, 0);
    let (before, _) = turns(&mut player, 30);
    player.execute(NextSlide);
    let (during, speed) = turns(&mut player, 15);
    assert!(
        0 < before && before < during && (150.0..250.0).contains(&speed),
        "{before} {during} {speed}"
    );
    assert_eq!(turns(&mut player, 20).1, 600.0);
}

pub fn revise(player: &mut TestPlayer, revision: &Revision) {
    let deck = player.slides.deck.as_ref().unwrap().revised(revision, NO_BUDGET).unwrap().into();
    player.run([UpdateDeck { deck, place: 0, restages: false }]);
}

#[test]
fn the_present_moment_becomes_steps_that_lead_there() {
    let mut player = presenting("size = '40x30'; soup = 0.4", false);
    let (brain, mut moments) = (parse_rule("/2/3"), Vec::new());
    let state = |player: &TestPlayer| {
        (player.cells(), player.viewer().cell_at(DVec2::splat(9.0)), player.look().trails)
    };
    for changes in [
        commands![Seek(9), ZoomIn].to_vec(),
        commands![
            SetTool(Tool::Erase),
            SetBrush(6),
            Click(CENTRE),
            Seek(30),
            SetTool(Tool::Draw),
            Click(CENTRE / 2.0),
            Step
        ]
        .to_vec(),
        commands![SetRule(brain), Step, Step, Toggle(Switch::Trails)].to_vec(),
    ] {
        player.run(changes);
        let revision = player.finish(Player::capture_steps).unwrap();
        revise(&mut player, &revision);
        let last = player.slides.slide(0).unwrap().steps.len();
        player.run([SetSavedStep(last)]);
        moments.push((last, state(&player)));
    }
    player.run([GoToSlide(0)]);
    for (step, expected) in moments {
        let clicks = step - player.slides.step;
        player.run(vec![NextSlide; clicks]);
        assert!(state(&player) == expected, "step {step}");
    }
    // One step is captured while the world plays, and another after it has paused.
    for command in [TogglePlay, Seek(77)] {
        player.execute(command);
        (0..20).for_each(|_| _ = player.turn());
        let steps = player.capture_steps();
        (0..20).for_each(|_| _ = player.turn());
        let now = player.status().generation;
        player.run([Seek(now)]);
        let revision = steps.wait().block().unwrap().unwrap();
        revise(&mut player, &revision);
        let step = player.slides.step + 1;
        player.run([SetSavedStep(step)]);
    }
    let cells = player.cells();
    player.run([RestoreSlide]);
    assert!(player.status().generation == 77 && player.cells() == cells);
    player.run([NewSoup]);
    assert!(player.finish(Player::capture_steps).is_none());
}

fn add_mark(player: &mut TestPlayer, placement: Placement) {
    player.run([PlaceMark(placement)]);
    let revision = |event| if let Event::Revise(it) = event { Some(it) } else { None };
    let revision = player.take_events().into_iter().find_map(revision).unwrap();
    revise(player, &revision);
}

#[test]
fn a_mark_that_is_put_on_a_ship_follows_it() {
    let mut player =
        presenting("pattern = 'glider'; centre = [10.5, 10.5]; show = [16, 12]", false);
    player.run([Seek(40)]);
    let placement = Placement { kind: MarkKind::Box, from: CENTRE - 10.0, to: CENTRE + 10.0 };
    add_mark(&mut player, placement);
    let mark = &player.slides.shown.as_ref().unwrap().marks[0];
    assert_eq!(
        (mark.cells, mark.drift.truncate()),
        (built_in("glider").bounds().unwrap(), DVec2::splat(0.25))
    );
}

#[test]
fn a_step_holds_only_what_the_user_changed() {
    let mut player = presenting("pattern = 'gosper-gun'", false);
    let mut step_after = |commands: Vec<Command>| {
        player.run(commands![GoToStep(0), SetReducedMotion(false)]);
        player.execute(RestoreSlide);
        (0..90).for_each(|_| _ = player.turn());
        assert!(player.is_playing() && player.status().generation > 0);
        player.run(commands);
        let steps = player.capture_steps();
        player.run([SetReducedMotion(true)]);
        let deck = deck("pattern = 'gosper-gun'")
            .revised(&steps.wait().block().unwrap().unwrap(), NO_BUDGET)
            .unwrap();
        (
            deck.pages[0].keys.stop_after,
            Vec::from_iter(deck.pages[0].scene.steps[0].keys.keys().map(|it| &*it.name)),
        )
    };
    assert_eq!(
        step_after(commands![TogglePlay, Toggle(Switch::Trails)].into()),
        (None, vec!["trails", "play"])
    );
    assert_eq!(
        step_after(commands![TogglePlay, ZoomIn].into()),
        (None, vec!["centre", "show", "play"])
    );
    assert_eq!(step_after(commands![Seek(30)].into()), (Some(0), vec!["generations"]));
}

#[test]
fn a_label_that_is_put_on_an_object_takes_in_all_of_it() {
    let mut player = presenting("pattern = 'pulsar'; centre = [2.5, 1.5]; show = [40, 30]", false);
    add_mark(&mut player, Placement { kind: MarkKind::Label, from: CENTRE, to: CENTRE });
    assert_eq!(player.slides.shown.as_ref().unwrap().marks[0].cells, Region::centred(flat(15, 15)));
}
