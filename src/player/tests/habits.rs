//! What the player does when the user has not chosen: the tool, the pause flat out, and what Undo brings back.

use super::exploring::{focus, on_torus, play_until};
use super::*;

#[test]
fn until_a_tool_is_chosen_a_drag_draws_on_an_empty_or_a_paused_small_world() {
    let soup =
        |side| TestPlayer::new(Setup { size: flat(side, side), ..Preset::setup(Rule::LIFE, 5) });
    let mut large = soup(300);
    assert_eq!(*large.tool(), Tool::Move);
    large.run([Clear]);
    assert_eq!(*large.tool(), Tool::Draw);
    large.run([Click(CENTRE)]);
    assert_eq!((large.cells().population(), large.tool()), (1, &Tool::Draw));
    large.run([NewSoup]);
    assert_eq!(*large.tool(), Tool::Move);

    let mut small = soup(40);
    assert_eq!(*small.tool(), Tool::Draw);
    small.execute(TogglePlay);
    assert_eq!(*small.tool(), Tool::Move);
    small.execute(SetTool(Tool::Draw));
    assert_eq!(*small.tool(), Tool::Draw);
}

#[test]
fn flat_out_pauses_where_the_world_settles_and_the_slider_ends_there() {
    let mut player = on_torus(64, built_in("diehard"));
    player.run([SetWhenSettled(WhenSettled::default())]);
    play_until(&mut player, Speed::Max, |player| !player.is_playing());
    player.settle();
    assert_eq!((player.status().generation, player.statistics().furthest()), (130, 130));
    player.execute(TogglePlay);
    (0..20).for_each(|_| _ = player.turn());
    assert!(player.is_playing() && player.status().generation > 130, "asked to, it plays on");

    for (speed, choice) in
        [(Speed::Paced(900.0), WhenSettled::default()), (Speed::Max, WhenSettled::PlayOn)]
    {
        let mut player = on_torus(64, built_in("diehard"));
        player.run([SetWhenSettled(choice)]);
        play_until(&mut player, speed, |player| player.statistics().settled.is_some());
        assert!(player.is_playing());
    }
}

#[test]
fn undo_brings_back_the_camera_and_the_census() {
    let mut player = on_torus(64, built_in("b-heptomino"));
    player.run(commands![SetReducedMotion(true), Seek(150), TakeCensus, Visit(0)]);
    let seen = |it: &TestPlayer| {
        let total = it.explorer.census.as_ref().map(|it| it.total());
        (it.cells(), total, focus(it), it.viewer().cell_at(DVec2::ZERO))
    };
    let before = seen(&player);
    assert_eq!(before.1, Some(6), "three blocks, two gliders and a ship");
    for change in
        commands![Load(crate::pattern::library::find("acorn").unwrap().file().into()), Clear]
    {
        player.run(commands![change, ResetCamera]);
        assert!(seen(&player).1.is_none() && seen(&player).3 != before.3);
        player.run([Undo]);
        assert!(seen(&player) == before);
    }
}
