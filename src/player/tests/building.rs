use super::editing::{at, board, drag, file};
use super::*;

/// A glider round the cell -10, 0, which is selected, and a block round the origin.
fn glider_and_block(edges: Edges) -> (TestPlayer, Pattern, Pattern) {
    let (mut player, glider, block) =
        (board(edges), built_in("glider").moved(IVec3::new(-10, 0, 0)), built_in("block"));
    player.run([
        Stamp(file("bo$2bo$3o!")),
        Click(at(-10, 0)),
        Stamp(file("2o$2o!")),
        Click(at(0, 0)),
    ]);
    player.run([SetTool(Tool::Select), drag(at(-12, -2), at(-8, 2))]);
    (player, glider, block)
}

fn both(first: &Pattern, second: &Pattern) -> Pattern {
    first.cells().chain(second.cells()).map(|(cell, _)| cell).collect()
}

#[test]
fn a_selection_is_nudged_and_dragged_over_other_cells_and_one_undo_puts_it_back() {
    let (mut player, glider, block) = glider_and_block(Edges::Wall);
    player.run(vec![Nudge(IVec2::X); 10]);
    assert_eq!(player.cells(), both(&glider.moved(IVec3::X * 10), &block));
    // These nudges come faster than they are carried out.
    (0..5).for_each(|_| player.execute(Nudge(IVec2::X)));
    player.run([
        drag(at(5, 0), at(7, -4)),
        Stroke { path: vec![at(7, -4), at(8, 6)], begins: false },
    ]);
    assert_eq!(player.cells(), both(&glider.moved(IVec3::new(18, 6, 0)), &block));
    assert_eq!(player.editor.selection(View::Flat).unwrap().middle(), IVec3::new(8, 6, 0));
    player.run([Nudge(IVec2::X * 10)]);
    assert!(player.last_notice().contains("cut off"));
    player.run([Undo]);
    assert_eq!(player.cells(), both(&glider, &block));
    player.run([Redo]);
    assert_eq!(player.cells(), both(&glider.moved(IVec3::new(18, 6, 0)), &block));
}

#[test]
fn a_selection_goes_round_a_torus() {
    let (mut player, glider, block) = glider_and_block(Edges::Torus);
    player.run(vec![Nudge(IVec2::X * -10); 3]);
    player.run([drag(at(0, 1), at(3, 9))]);
    assert_eq!(player.cells(), both(&glider.moved(IVec3::new(13, 8, 0)), &block));
}

#[test]
fn a_selection_advances_by_itself_and_grows_to_hold_its_cells() {
    let (mut player, glider, block) = glider_and_block(Edges::Torus);
    player.run([
        Click(at(-18, 0)),
        Stamp(file("3o!")),
        Click(at(10, -10)),
        Cancel,
        drag(at(-12, -2), at(-8, 2)),
    ]);
    let others = both(&block, &file("3o!").pattern.moved(IVec3::new(10, -10, 0)));
    player.run(vec![Advance; 16]);
    player.run([Nudge(IVec2::NEG_Y)]);
    assert_eq!(
        (player.cells(), player.status().generation),
        (both(&glider.moved(IVec3::new(4, 3, 0)), &others), 0)
    );
    player.run([Delete]);
    assert_eq!(player.cells(), others);
    player.run(commands![SetRule(parse_rule("B0/S8")), Advance]);
    assert!(player.last_notice().contains("B0"));
}

#[test]
fn a_stamp_adds_replaces_or_toggles_and_is_stepped_in_the_hand() {
    for (mode, expected) in [
        (StampMode::Add, "3o$3o$obo!"),
        (StampMode::Replace, "obo$bo$obo!"),
        (StampMode::Toggle, "bo$obo$obo!"),
    ] {
        let mut player = board(Edges::Torus);
        player.run([
            Stamp(file("3o$3o!")),
            Click(at(0, 0)),
            SetStampMode(mode),
            Stamp(file("obo$bo$obo!")),
            Click(at(0, 0)),
        ]);
        assert_eq!(player.cells(), file(expected).pattern, "{mode:?}");
        player.run([Undo]);
        assert_eq!(player.cells(), file("3o$3o!").pattern);
    }
    let mut player = board(Edges::Torus);
    player.run([Stamp(file("3o!")), Advance, Click(at(0, 0))]);
    assert_eq!(player.cells(), file("o$o$o!").pattern);
    player.run([Stamp(file("2o!")), Advance]);
    assert!(player.first_notice().contains("would die"));
}

#[test]
fn the_pen_draws_a_straight_line_in_any_state() {
    let mut player = board(Edges::Torus);
    let ends = [at(-15, -3), at(15, -3)];
    player.run([Line { ends, is_done: false }]);
    assert!(player.cells().is_empty() && player.viewer().marks.ghost.is_some());
    player.run([Line { ends, is_done: true }]);
    assert_eq!(player.cells(), (-15..=15).map(|x| IVec3::new(x, -3, 0)).collect());
    player.run(commands![Clear, SetRule(parse_rule("345/2/4"))]);
    player.run([
        SetPenState(3),
        Line { ends: [at(-1, -1), at(1, 1)], is_done: true },
        SetPenState(2),
        Click(at(1, -1)),
        Click(at(0, 0)),
    ]);
    assert_eq!(player.cells(), file("x = 3, y = 3, rule = 345/2/4\nC.B2$2.C!").pattern);
}
