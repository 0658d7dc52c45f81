//! Census results, identifications and selections stay consistent with the cells that they describe.

use super::exploring::{kind_called, on_torus};
use super::*;
use crate::pattern::{Turn, format};
use crate::scene::{Soup, SoupArea, Start};

/// The glider destroys the first block. The second is out of its way.
fn doomed_block(survivors: bool) -> TestPlayer {
    let mut cells = format::read(b"#CXRLE Pos=0,0\nbo$2bo$3o3$5b2o$5b2o!").unwrap().pattern;
    if survivors {
        cells.add(&built_in("block").moved(IVec3::new(-40, 40, 0)));
    }
    on_torus(128, cells)
}

#[test]
fn a_census_entry_leads_to_an_object_that_is_still_there_or_says_that_there_is_none() {
    for survivors in [true, false] {
        let mut player = doomed_block(survivors);
        player.run([TakeCensus]);
        let blocks = kind_called(&player, "block");
        player.run(commands![Seek(60), Visit(blocks)]);
        let cells = player.cells();
        match player.spotlight() {
            Some(place) => assert!(survivors && cells.split(place).0.population() == 4),
            None => assert!(!survivors && player.has_said("no more of those")),
        }
    }
}

#[test]
fn what_is_gone_is_neither_pointed_out_nor_identified() {
    let mut player = on_torus(128, built_in("pulsar"));
    player.run(commands![TakeCensus, SelectAll, Visit(0)]);
    assert!(player.editor.selection(View::Flat).is_none() && player.spotlight().is_some());
    player.run(commands![Identify, Step, Step, Step, SelectAll, Delete, Cancel, Identify]);
    assert!(player.spotlight().is_none() && player.explorer.identifying.found.is_none());
    player.run(commands![Undo, Identify]);
    assert!(player.explorer.identifying.found.is_some());
    player.run([Clear]);
    assert!(player.explorer.identifying.found.is_none());
}

#[test]
fn the_selection_is_undone_and_redone_with_its_cells() {
    let mut player = on_torus(128, built_in("lwss"));
    let mut selections = Vec::new();
    for command in [SelectAll, Nudge(IVec2::new(20, 0)), EditCommand::Turn(Turn::Clockwise)] {
        player.run([command]);
        selections.push(player.editor.selection(View::Flat));
    }
    for (command, place) in [(Undo, 1), (Undo, 0), (Redo, 1), (Redo, 2), (Undo, 1)] {
        player.run([command]);
        assert_eq!(
            (player.editor.selection(View::Flat), player.cells().bounds()),
            (selections[place], selections[place])
        );
    }
}

#[test]
fn a_new_start_on_the_plane_is_in_view() {
    let start = Start::Soup(Soup { patch: SoupArea::Cube(16), ..Soup::even(0.5, 1) });
    let mut player =
        TestPlayer::new(Setup { edges: Edges::Grow, start, ..Preset::setup(Rule::LIFE, 1) });
    for command in [NewSoup, Reset] {
        player.run(commands![GoTo(IVec3::new(900, 900, 0)), command]);
        let middle = player.viewer().cell_at(CENTRE).unwrap();
        assert!(middle.abs().max_element() < 16, "{middle}");
    }
}

#[test]
fn a_stroke_that_begins_a_pinch_is_taken_back_for_good() {
    let mut player = empty(flat(40, 30));
    player.run([Click(CENTRE / 2.0), Stroke { path: vec![CENTRE, CENTRE + 20.0], begins: true }]);
    player.run(commands![TakeBackStroke, TakeBackStroke, Redo]);
    assert_eq!(player.cells().population(), 1);
}

#[test]
fn a_hunt_goes_on_from_its_file_after_one_under_another_rule() {
    let folder = tempfile::tempdir().unwrap();
    let soups = |player: &TestPlayer| {
        player.explorer.hunting.gallery.as_ref().map_or(0, |it| it.findings.soup_count())
    };
    let hunted = |rule: &str, least: u64| {
        let mut player =
            TestPlayer::new(Setup { size: flat(32, 32), ..Preset::setup(parse_rule(rule), 1) });
        player.explorer.hunting.folder = Some(folder.path().into());
        player.execute(ToggleHunt);
        while soups(&player) < least {
            player.turn();
            crate::platform::sleep(std::time::Duration::from_millis(20)).block();
        }
        player.run([ToggleHunt]);
        player.explorer.hunting.gallery.take().unwrap().findings
    };
    let first = hunted("B3/S23", 1);
    hunted("B36/S23", 1);
    assert!(hunted("B3/S23", 1).includes(&first));
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 2);
}
