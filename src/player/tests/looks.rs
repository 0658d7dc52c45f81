use super::*;

#[test]
fn what_burns_is_of_the_present_after_racing_rewinding_undoing_and_resizing() {
    let (mut player, _) = soup();
    let assert_current = |player: &TestPlayer| {
        let timeline = player.context.timeline().unwrap();
        assert_eq!(timeline.changes().unwrap().lag(timeline.now().generation), 0);
    };
    player.play_at(Speed::Max);
    while player.status().generation < 600 {
        player.turn();
    }
    for command in
        commands![TogglePlay, Seek(301), Click(CENTRE), Step, Undo, SetSize(flat(50, 50)), Step]
    {
        player.run([command]);
        assert_current(&player);
    }
}

#[test]
fn each_world_keeps_its_colouring_and_the_key_goes_round_those_of_the_view() {
    let (mut player, _) = soup();
    player.run(commands![SetColouring(Colouring::Activity), Open(Preset::flock())]);
    let seen = [(); 5].map(|()| {
        player.run([NextColouring]);
        player.viewer().coloured(player.look()).colouring
    });
    use Colouring::*;
    assert_eq!(seen, [Age, Neighbours, Distance, Height, State]);
    player.run([SetView(View::Flat)]);
    assert_eq!(player.look().colouring, Activity);
}

#[test]
fn a_preset_brings_its_look_and_pauses_at_its_best() {
    let (mut player, _) = soup();
    let setup: Setup = Preset::setup(Rule::parse("Architecture", Dimensions::Three).unwrap(), 1);
    player.run(commands![SetSpeed(Speed::Max), OpenPreset(setup), TogglePlay]);
    while player.is_playing() {
        player.turn();
    }
    player.settle();
    assert_eq!(player.status().generation, 20);
    assert_eq!(player.viewer().cameras.solid.pose.angle, DVec2::ZERO);
}

#[test]
fn the_pen_leaves_an_unbroken_line_of_hexagons() {
    let rule = parse_rule("B2/S34H");
    let mut player =
        TestPlayer::new(testing::setup(rule, flat(64, 64), Edges::Torus, Pattern::default()));
    for way in [DVec2::new(24.0, -14.0), DVec2::new(3.0, 25.0), DVec2::new(-20.0, -20.0)] {
        player.run(commands![
            Clear,
            SetTool(Tool::Draw),
            Stroke { path: vec![CENTRE - way, CENTRE + way], begins: true }
        ]);
        let mut left = Vec::from_iter(player.cells().cells().map(|(cell, _)| cell));
        assert!(left.len() > 20);
        let mut reached = Vec::from_iter(left.pop());
        while let Some(cell) = reached.pop() {
            let touches = |other: &mut IVec3| {
                let by = *other - cell;
                by.abs().max_element() == 1 && by.x != -by.y
            };
            reached.extend(left.extract_if(.., touches));
        }
        assert!(left.is_empty(), "{way}");
    }
}
