mod atlas;
mod building;
mod composing;
mod editing;
mod exploring;
mod faults;
mod habits;
mod looks;
mod questions;
mod results;
mod returning;
mod scale;
mod scheduling;
mod steps;
mod storm;
mod talk;

use fastrand::Rng;
use glam::{DVec2, DVec3, IVec2, IVec3, UVec3};

use super::testing::{TestPlayer, commands};
use super::*;
use super::{
    CameraCommand::*, EditCommand::*, ExploreCommand::*, LookCommand::*, PlaybackCommand::*,
    SlideCommand::*, UndoCommand::*, WorldCommand::*,
};
use crate::gpu::KernelConfig;
use crate::pattern::{Edges, Pattern, Region};
use crate::platform::Task;
use crate::rule::{Dimensions, Rule};
use crate::scene::{Colouring, Deck, Preset, Setup, Speed, Switch, View};
use crate::testing::{self, Blocking, Reference, built_in, cells, flat};
use crate::view::Viewer;
use crate::world::WorldError;

const CENTRE: DVec2 = DVec2::new(80.0, 60.0);
const ONE_INVOCATION: KernelConfig =
    KernelConfig { invocations: 1, long_passes: false, ..KernelConfig::INTEGRATED };

fn soup() -> (TestPlayer, Reference) {
    let reference =
        Reference::random(Rule::LIFE, flat(40, 30), Edges::Torus, &mut Rng::with_seed(1));
    (TestPlayer::new(reference.setup()), reference)
}

fn parse_rule(text: &str) -> Rule {
    Rule::parse(text, Dimensions::Two).unwrap()
}

fn life(size: UVec3, edges: Edges, pattern: Pattern) -> Setup {
    testing::setup(Rule::LIFE, size, edges, pattern)
}

fn bays_cube(side: u32) -> Setup {
    let rule = Rule::parse("4555", Dimensions::Three).unwrap();
    Setup { size: UVec3::splat(side), ..Preset::setup(rule, 1) }
}

fn empty(size: UVec3) -> TestPlayer {
    TestPlayer::new(life(size, Edges::Torus, Pattern::default()))
}

impl TestPlayer {
    fn viewer(&self) -> &Viewer {
        &self.viewing().viewer
    }

    /// The pixel at `offset` from the middle of a cell.
    fn pixel_of(&self, cell: IVec3, offset: DVec3) -> DVec2 {
        let topology = self.status().topology();
        self.viewer().project(self.look(), topology, Region::cell(cell), offset).unwrap().middle
    }

    fn play_at(&mut self, speed: Speed) {
        self.execute(SetSpeed(speed));
        self.execute(TogglePlay);
    }

    /// Starts a task, settles, and returns the task's result.
    fn finish<T: Send + 'static>(
        &mut self,
        start: impl FnOnce(&mut Player) -> Task<Result<T, WorldError>>,
    ) -> T {
        let task = start(self);
        self.settle();
        task.wait().block().unwrap()
    }

    fn first_notice(&mut self) -> String {
        self.notices()[0].text.to_string()
    }

    fn last_notice(&mut self) -> String {
        self.notices().last().unwrap().text.to_string()
    }

    fn has_said(&mut self, text: &str) -> bool {
        self.notices().iter().any(|notice| notice.text.to_string().contains(text))
    }
}

#[test]
fn it_steps_both_ways_and_resets() {
    let (mut player, mut reference) = soup();
    let start = reference.pattern();
    player.run([Step, Step, Step, StepBack]);
    reference.step(2);
    assert!(player.cells() == reference.pattern());
    let status = player.status();
    assert_eq!(
        (status.generation, status.measurement.population),
        (2, player.cells().population())
    );
    player.run([Reset]);
    assert!(player.cells() == start && player.status().generation == 0);
    player.run([Clear]);
    assert_eq!(player.cells().population(), 0);
}

#[test]
fn playing_gives_the_same_cells_at_any_speed() {
    for speed in [Speed::Paced(70.0), Speed::Paced(900.0)] {
        let (mut player, mut reference) = soup();
        player.play_at(speed);
        (0..12).for_each(|_| _ = player.turn());
        player.run([TogglePlay]);
        assert!(player.status().generation > 0);
        reference.step(player.status().generation);
        assert!(player.cells() == reference.pattern());
    }
}

#[test]
fn paused_or_hidden_it_does_nothing() {
    let (mut player, _) = soup();
    let frames = player.frames;
    assert!(!player.turn());
    player.set_hidden(true);
    player.execute(TogglePlay);
    assert!((0..5).all(|_| !player.turn()));
    assert_eq!((player.frames, player.status().generation), (frames, 0));
}

#[test]
fn with_reduced_motion_nothing_moves_by_itself() {
    let (mut player, _) = soup();
    assert!(!player.is_playing());
    let mut frames_for = |commands: [Command; 2]| {
        let before = player.frames;
        player.run(commands);
        player.frames - before
    };
    assert!(frames_for(commands![SetView(View::Sphere), Toggle(Switch::Orbit)]) <= 4);
    assert!(frames_for(commands![SetReducedMotion(false), SetView(View::Torus)]) > 10);
}

#[test]
fn changing_the_view_keeps_both_worlds_and_the_focus() {
    let (mut player, reference) = soup();
    player.run(commands![SetFocus(DVec2::new(7.0, -3.0)), SetView(View::Life3d), Step]);
    let solid = player.cells();
    assert!(player.status().rule.is_3d() && solid.population() > 0);
    for view in [View::Sphere, View::Stack, View::Torus, View::Flat] {
        player.run([SetView(view)]);
        assert!(player.cells() == reference.pattern());
        assert_eq!(player.viewer().cameras.sheet.focus(), DVec2::new(7.0, -3.0));
    }
    player.run([SetView(View::Life3d)]);
    assert!(player.cells() == solid);
}

#[test]
fn a_click_toggles_and_a_stroke_is_unbroken() {
    let mut player = empty(flat(901, 901));
    player.run([Click(CENTRE)]);
    assert_eq!(player.cells(), cells([[0, 0, 0]]));
    player.run([
        Click(CENTRE),
        Stroke { path: vec![CENTRE - 40.0, CENTRE + DVec2::new(45.0, 3.0)], begins: true },
    ]);
    let drawn = player.cells();
    let mut columns: Vec<i32> = drawn.cells().map(|(cell, _)| cell.x).collect();
    columns.dedup();
    // A pixel is eight cells wide.
    assert!(columns.len() > 600 && columns.windows(2).all(|pair| pair[1] == pair[0] + 1));
}

#[test]
fn zooming_keeps_the_cell_under_the_pointer_and_panning_wraps() {
    let mut player = empty(flat(300, 300));
    player.run([Fit]);
    let about = DVec2::new(50.3, 90.2);
    let under = player.viewer().cell_at(about);
    player.run([Zoom { factor: 30.0, about }]);
    assert_eq!(player.viewer().cell_at(about), under);
    player.run([Drag(DVec2::X * 300.0 * 30.0 * 0.94 * 120.0 / 300.0)]);
    assert_eq!(player.viewer().cell_at(about), under);
}

#[test]
fn cubes_are_added_on_the_face_that_is_clicked_and_removed() {
    let bays = Rule::parse("4555", Dimensions::Three).unwrap();
    let mut player = empty(flat(9, 9));
    let one = testing::setup(bays, UVec3::splat(9), Edges::Torus, cells([[0, 0, 0]]));
    player.run(commands![Open(one), SetTool(Tool::Draw)]);
    let face = player.pixel_of(IVec3::ZERO, DVec3::Y / 2.0);
    player.run([Click(face)]);
    assert_eq!(player.cells().bounds(), Some(Region::between(IVec3::ZERO, IVec3::new(1, 2, 1))));
    // The camera has held still for the pen, so the same pixel is on the new cube.
    player.run([SetTool(Tool::Erase), Click(face)]);
    assert_eq!(player.cells(), cells([[0, 0, 0]]));
}

#[test]
fn a_refused_size_leaves_the_world_as_it_was() {
    let (mut player, reference) = soup();
    for (size, cause) in [(flat(900_000, 900_000), "largest that fits"), (flat(9, 9), "cut cells")]
    {
        player.run([SetSize(size)]);
        assert!(player.first_notice().contains(cause));
        assert!(player.cells() == reference.pattern());
    }
}

#[test]
fn what_is_said_of_a_new_world_comes_after_the_old_one_is_left() {
    let (mut player, _) = soup();
    let cut_short = crate::pattern::format::read(b"o$o$o").unwrap();
    let commands = commands![Load(cut_short.into()), NewSoup, Undo, SetView(View::Life3d)];
    for (command, notices) in commands.into_iter().zip([1, 0, 0, 0]) {
        player.take_events();
        player.execute(command);
        let events = player.take_events();
        let after = events.rsplit(|event| matches!(event, Event::WorldLeft)).next().unwrap();
        assert!(after.len() == notices && events.len() > notices);
        player.settle();
    }
}
