mod editing;
mod exploring;
mod faults;
mod scale;
mod storm;
mod talk;

use fastrand::Rng;
use glam::{DVec2, IVec3, UVec3};

use super::Command::*;
use super::rig::Rig;
use super::*;
use crate::pattern::{Edges, Pattern, Region};
use crate::rule::{Dimensions, Rule};
use crate::scene::Speed;
use crate::testing::{self, Reference, cells, flat};

const CENTRE: DVec2 = DVec2::new(80.0, 60.0);

fn soup() -> (Rig, Reference) {
    let reference =
        Reference::random(Rule::LIFE, flat(40, 30), Edges::Torus, &mut Rng::with_seed(1));
    (Rig::new(reference.setup()), reference)
}

fn empty(size: UVec3) -> Rig {
    Rig::new(testing::setup(Rule::LIFE, size, Edges::Torus, Pattern::default()))
}

#[test]
fn it_steps_both_ways_and_resets() {
    let (mut rig, mut reference) = soup();
    let start = reference.pattern();
    rig.obey([Step, Step, Step, StepBack]);
    reference.step(2);
    assert!(rig.cells() == reference.pattern());
    let status = rig.player.status();
    assert_eq!((status.generation, status.measurement.population), (2, rig.cells().population()));
    rig.obey([Reset]);
    assert!(rig.cells() == start && rig.player.status().generation == 0);
    rig.obey([Clear]);
    assert_eq!(rig.cells().population(), 0);
}

#[test]
fn playing_gives_the_same_cells_at_any_speed() {
    for speed in [Speed::Paced(70.0), Speed::Paced(900.0)] {
        let (mut rig, mut reference) = soup();
        rig.player.obey(SetSpeed(speed));
        rig.player.obey(TogglePlay);
        (0..12).for_each(|_| _ = rig.turn());
        rig.obey([TogglePlay]);
        assert!(rig.player.status().generation > 0);
        reference.step(rig.player.status().generation);
        assert!(rig.cells() == reference.pattern());
    }
}

#[test]
fn paused_or_hidden_it_does_nothing() {
    let (mut rig, _) = soup();
    let frames = rig.frames;
    assert!(!rig.turn());
    rig.player.set_hidden(true);
    rig.player.obey(TogglePlay);
    assert!((0..5).all(|_| !rig.turn()));
    assert_eq!((rig.frames, rig.player.status().generation), (frames, 0));
}

#[test]
fn with_reduced_motion_nothing_moves_by_itself() {
    let (mut rig, _) = soup();
    assert!(!rig.player.is_playing());
    let mut frames_for = |commands: [Command; 2]| {
        let before = rig.frames;
        rig.obey(commands);
        rig.frames - before
    };
    assert!(frames_for([SetView(View::Sphere), ToggleOrbit]) <= 4);
    assert!(frames_for([SetReducedMotion(false), SetView(View::Torus)]) > 10);
}

#[test]
fn changing_the_view_keeps_both_worlds_and_the_focus() {
    let (mut rig, reference) = soup();
    rig.obey([SetFocus(DVec2::new(7.0, -3.0)), SetView(View::Life3d), Step]);
    let solid = rig.cells();
    assert!(rig.player.status().rule.is_3d() && solid.population() > 0);
    for view in [View::Sphere, View::Stack, View::Torus, View::Flat] {
        rig.obey([SetView(view)]);
        assert!(rig.cells() == reference.pattern());
        assert_eq!(rig.player.viewer().cameras.sheet.focus(), DVec2::new(7.0, -3.0));
    }
    rig.obey([SetView(View::Life3d)]);
    assert!(rig.cells() == solid);
}

#[test]
fn a_click_toggles_and_a_stroke_is_unbroken() {
    let mut rig = empty(flat(901, 901));
    rig.obey([Click(CENTRE)]);
    assert_eq!(rig.cells(), cells([[0, 0, 0]]));
    rig.obey([
        Click(CENTRE),
        Stroke { path: vec![CENTRE - 40.0, CENTRE + DVec2::new(45.0, 3.0)], begins: true },
    ]);
    let drawn = rig.cells();
    let mut columns: Vec<i32> = drawn.cells().map(|(cell, _)| cell.x).collect();
    columns.dedup();
    // A pixel is eight cells wide.
    assert!(columns.len() > 600 && columns.windows(2).all(|pair| pair[1] == pair[0] + 1));
}

#[test]
fn zooming_keeps_the_cell_under_the_pointer_and_panning_wraps() {
    let mut rig = empty(flat(300, 300));
    rig.obey([Fit]);
    let about = DVec2::new(50.3, 90.2);
    let under = rig.player.viewer().cell_at(about);
    rig.obey([Zoom { factor: 30.0, about }]);
    assert_eq!(rig.player.viewer().cell_at(about), under);
    rig.obey([Drag(DVec2::X * 300.0 * 30.0 * 0.94 * 120.0 / 300.0)]);
    assert_eq!(rig.player.viewer().cell_at(about), under);
}

#[test]
fn cubes_are_added_on_the_face_that_is_clicked_and_removed() {
    let bays = Rule::parse("4555", Dimensions::Three).unwrap();
    let mut rig = empty(flat(9, 9));
    let one = testing::setup(bays, UVec3::splat(9), Edges::Torus, cells([[0, 0, 0]]));
    rig.obey([Open(one), SetTool(Tool::Draw), Click(CENTRE)]);
    // The camera looks mostly along −y.
    assert_eq!(rig.cells().bounds(), Some(Region::between(IVec3::ZERO, IVec3::new(1, 2, 1))));
    rig.obey([SetTool(Tool::Erase), Click(CENTRE)]);
    assert_eq!(rig.cells(), cells([[0, 0, 0]]));
}

#[test]
fn a_refused_size_leaves_the_world_as_it_was() {
    let (mut rig, reference) = soup();
    for (size, cause) in [(flat(900_000, 900_000), "largest that fits"), (flat(9, 9), "cut cells")]
    {
        rig.obey([SetSize(size)]);
        assert!(rig.notices()[0].text.contains(cause));
        assert!(rig.cells() == reference.pattern());
    }
}
