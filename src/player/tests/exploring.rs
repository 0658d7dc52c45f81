use super::*;
use crate::analysis::{Fate, Settled};
use crate::pattern::format;

pub fn on_torus(side: u32, pattern: Pattern) -> TestPlayer {
    TestPlayer::new(life(flat(side, side), Edges::Torus, pattern))
}

fn small_soup() -> Setup {
    Setup { size: flat(24, 24), ..Preset::setup(Rule::LIFE, 5) }
}

pub fn play_until(player: &mut TestPlayer, speed: Speed, is_done: impl Fn(&Player) -> bool) {
    player.play_at(speed);
    assert!((0..3000).any(|_| !player.turn() || is_done(player)) && is_done(player));
}

pub fn focus(player: &TestPlayer) -> DVec2 {
    player.viewer().cameras.sheet.focus()
}

pub fn kind_called(player: &TestPlayer, name: &str) -> usize {
    let census = player.explorer.census.as_ref().unwrap();
    census.kinds.iter().position(|kind| kind.name == Some(name)).unwrap()
}

#[test]
fn settling_is_found_at_any_speed_and_a_chosen_pattern_plays_on() {
    for speed in [Speed::Paced(120.0), Speed::Paced(1700.0), Speed::Max] {
        let mut player = on_torus(64, built_in("glider"));
        player.run([SetWhenSettled(WhenSettled::Pause)]);
        play_until(&mut player, speed, |player| player.statistics().settled.is_some());
        let expected = Settled { kind: Fate::Cycle, generation: 0, period: 256 };
        assert_eq!(player.statistics().settled, Some(expected));
        assert!(player.is_playing() && player.first_notice().contains("period 256"));
    }
}

#[test]
fn after_an_edit_the_world_settles_anew() {
    let mut player = on_torus(64, built_in("diehard"));
    play_until(&mut player, Speed::Max, |player| player.statistics().settled.is_some());
    assert!(player.first_notice().contains("died out at generation 130"));
    player.run(commands![Seek(140), Click(CENTRE)]);
    assert_eq!((player.statistics().settled, player.statistics().furthest()), (None, 140));
    play_until(&mut player, Speed::Max, |player| player.statistics().settled.is_some());
    assert_eq!(player.statistics().settled.unwrap().generation, 141);
}

#[test]
fn undoing_a_clear_brings_back_the_graph_and_the_verdict() {
    let mut player = on_torus(64, built_in("diehard"));
    play_until(&mut player, Speed::Max, |player| player.statistics().settled.is_some());
    player.run([Seek(50)]);
    let record = |player: &TestPlayer| {
        let statistics = player.statistics();
        (statistics.settled, statistics.furthest(), statistics.graph.points().to_vec())
    };
    let before = record(&player);
    player.run([Clear]);
    assert!(record(&player) != before);
    player.run([Undo]);
    assert_eq!(record(&player), before);
}

#[test]
fn a_settled_soup_pauses_or_reseeds() {
    let mut player = TestPlayer::new(small_soup());
    player.run([SetWhenSettled(WhenSettled::Pause)]);
    play_until(&mut player, Speed::Max, |player| !player.is_playing());
    player.settle();
    assert_eq!(player.status().generation, player.statistics().settled.unwrap().generation);

    player.run(commands![Reset, SetWhenSettled(WhenSettled::Reseed)]);
    play_until(&mut player, Speed::Max, |player| player.status().soup.seed != 5);
    assert!(player.is_playing());
}

#[test]
fn the_slider_and_the_graph_give_what_was_there_edits_included() {
    let (mut player, mut reference) = soup();
    let mut states = Vec::new();
    for generation in 0..=700 {
        if generation == 333 {
            player.run(commands![Seek(333), Click(CENTRE + 1.0)]);
            reference.set(IVec3::ZERO, 1 - reference.get(IVec3::ZERO));
        }
        states.push(reference.pattern());
        reference.step(1);
    }
    for goal in [700, 12, 650, 333, 332, 0, 699] {
        player.run([Seek(goal)]);
        assert!(player.cells() == states[goal as usize], "at {goal}");
        assert_eq!((player.destination(), player.statistics().furthest()), (goal, 700));
    }
    let points = player.statistics().graph.points();
    assert!(points.len() > 20);
    points.iter().for_each(|&(at, count)| assert_eq!(count, states[at as usize].population()));
}

#[test]
fn the_census_leads_to_each_example_and_back_to_its_forming() {
    let mut player = on_torus(200, built_in("b-heptomino"));
    player.run(commands![Seek(200), TakeCensus]);
    let (blocks, ship) = (kind_called(&player, "block"), kind_called(&player, "ship"));
    let mut visited = Vec::new();
    for _ in 0..4 {
        player.run([Visit(blocks)]);
        let corner = (focus(&player) - 1.0).as_ivec2().extend(0);
        assert_eq!(
            player.cells().split(Region { min: corner, size: flat(2, 2) }).0.population(),
            4
        );
        visited.push(corner);
    }
    assert!(visited[0] != visited[1] && visited[1] != visited[2] && visited[3] == visited[0]);

    player.run([Visit(ship), CopyIdentified]);
    let [Event::Copied(text)] = &player.take_events()[..] else { panic!("nothing was copied") };
    let copied = format::read(text.as_bytes()).unwrap().pattern;
    assert!(text.starts_with("#N ship\n#C xs6_356\n") && copied.population() == 6);
    assert_eq!(
        player.explorer.identifying.file(player.status()).unwrap().pattern.centred(),
        copied
    );

    let place = Region { min: (focus(&player) - 1.5).as_ivec2().extend(0), size: flat(3, 3) };
    let is_there = |player: &TestPlayer| player.cells().split(place).0.centred() == copied;
    player.run([WatchForm(Target::OnCard)]);
    assert!(!is_there(&player) && player.first_notice().contains("the ship is there by"));
    let later = player.status().generation + 30;
    player.run([Seek(later)]);
    assert!(is_there(&player) && player.explorer.census.is_some());
    player.run([NewSoup]);
    assert!(player.explorer.census.is_none());
}

#[test]
fn stopping_or_visiting_another_object_calls_off_the_way_back() {
    let mut player = on_torus(200, built_in("b-heptomino"));
    player.run(commands![Seek(200), TakeCensus]);
    let (block, ship) = (kind_called(&player, "block"), kind_called(&player, "ship"));
    for (instead, turns) in [(CancelTracing, 0), (CancelTracing, 1), (Visit(block), 1)] {
        player.run([Visit(ship)]);
        player.execute(WatchForm(Target::OnCard));
        (0..turns).for_each(|_| player.update(web_time::Instant::now()).unwrap());
        assert!(player.explorer.origins.progress().is_some());
        player.run([instead]);
        assert_eq!((player.destination(), player.notices().len()), (200, 0));
    }
}

#[test]
fn the_way_back_is_called_off_when_its_past_is_forgotten() {
    for (instead, updates) in
        [(Command::from(NewSoup), 0), (NewSoup.into(), 1), (Click(CENTRE).into(), 0)]
    {
        let mut player = on_torus(200, built_in("b-heptomino"));
        player.run(commands![Seek(200), TakeCensus]);
        let ship = kind_called(&player, "ship");
        player.run(commands![Visit(ship), Seek(10), SetTool(Tool::Draw)]);
        player.notices();
        player.execute(WatchForm(Target::OnCard));
        (0..updates).for_each(|_| player.update(web_time::Instant::now()).unwrap());
        player.run([instead]);
        assert!(player.explorer.origins.progress().is_none() && player.destination() <= 10);
        assert!(!player.has_said("is there by"));
    }
}

#[test]
fn a_census_that_waits_for_a_long_replay_does_not_hold_up_a_new_soup() {
    let mut player = on_torus(16, built_in("blinker"));
    for command in commands![Seek(1 << 40), TakeCensus] {
        player.execute(command);
        player.turn();
    }
    player.run([NewSoup]);
    assert!(player.destination() == 0 && player.explorer.census_progress().is_none());
}

#[test]
fn the_pointer_names_what_it_rests_on() {
    let mut player = on_torus(40, built_in("beehive"));
    player.run(commands![ResetCamera, Inspect(Some(CENTRE))]);
    assert_eq!(player.explorer.tracker.named().unwrap().code(), "xs6_696");
    player.run([CopyObject]);
    assert!(matches!(&player.take_events()[..], [Event::Copied(text)] if text.contains("beehive")));
    player.run([Inspect(Some(CENTRE + 40.0))]);
    assert!(player.explorer.tracker.named().is_none());
}

#[test]
fn the_camera_follows_a_ship_over_the_seam_until_it_crashes() {
    let mut cells = built_in("glider").moved(IVec3::new(20, 0, 0));
    cells.add(&built_in("block").moved(IVec3::new(-20, 60, 0)));
    let mut player = TestPlayer::new(life(flat(100, 140), Edges::Torus, cells));
    player.run(commands![FollowShip, Seek(160)]);
    assert!(focus(&player).distance(DVec2::new(-39.5, 40.5)) < 1.5, "{}", focus(&player));
    play_until(&mut player, Speed::Paced(60.0), |player| !player.explorer.is_following());
    assert!(player.status().generation > 220 && player.last_notice().contains("gone"));
}

#[test]
fn a_key_goes_round_the_active_places() {
    let mut cells = built_in("pulsar");
    let places = [DVec2::new(90.0, -70.0), DVec2::new(-40.0, 55.0)];
    places
        .iter()
        .for_each(|at| cells.add(&built_in("pentadecathlon").moved(at.as_ivec2().extend(0))));
    let mut player = on_torus(256, cells);
    for place in places.iter().cycle().take(3) {
        player.run([NextActivePlace]);
        assert!(focus(&player).distance(*place) < 6.0, "{}", focus(&player));
    }
    player.run(commands![Clear, NextActivePlace]);
    assert!(player.first_notice().contains("nothing is active"));
}

#[test]
fn a_butterfly_leaves_the_world_alone_and_ends_with_an_edit() {
    let (mut player, mut reference) = soup();
    player.run(commands![ToggleButterfly, Click(CENTRE), Seek(40), SetView(View::Stack), StepBack]);
    reference.step(39);
    assert!(player.status().has_butterfly && player.cells() == reference.pattern());
    player.run(commands![SetView(View::Flat), Click(CENTRE)]);
    assert!(!player.status().has_butterfly && player.cells() != reference.pattern());
}
