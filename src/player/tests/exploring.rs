use super::*;
use crate::analysis::{Fate, Settled};
use crate::pattern::format;
use crate::scene::{Preset, Setup};
use crate::testing::built_in;

fn on_torus(side: u32, pattern: Pattern) -> Rig {
    Rig::new(testing::setup(Rule::LIFE, flat(side, side), Edges::Torus, pattern))
}

fn small_soup() -> Setup {
    Setup { size: flat(24, 24), ..Preset::setup(Rule::LIFE, 5) }
}

fn play_until(rig: &mut Rig, speed: Speed, is_done: impl Fn(&Player) -> bool) {
    rig.player.obey(SetSpeed(speed));
    rig.player.obey(TogglePlay);
    assert!((0..3000).any(|_| !rig.turn() || is_done(&rig.player)) && is_done(&rig.player));
}

fn focus(rig: &Rig) -> DVec2 {
    rig.player.viewer().cameras.sheet.focus()
}

fn kind_called(rig: &Rig, name: &str) -> usize {
    let census = rig.player.explorer().census.as_ref().unwrap();
    census.kinds.iter().position(|kind| kind.name == Some(name)).unwrap()
}

#[test]
fn settling_is_found_at_any_speed_and_a_chosen_pattern_plays_on() {
    for speed in [Speed::Paced(120.0), Speed::Paced(1700.0), Speed::Max] {
        let mut rig = on_torus(64, built_in("glider"));
        rig.obey([SetWhenSettled(WhenSettled::Pause)]);
        play_until(&mut rig, speed, |player| player.chronicle().settled.is_some());
        let expected = Settled { kind: Fate::Cycle, generation: 0, period: 256 };
        assert_eq!(rig.player.chronicle().settled, Some(expected));
        assert!(rig.player.is_playing() && rig.notices()[0].text.contains("period 256"));
    }
}

#[test]
fn after_an_edit_the_world_settles_anew() {
    let mut rig = on_torus(64, built_in("diehard"));
    play_until(&mut rig, Speed::Max, |player| player.chronicle().settled.is_some());
    assert!(rig.notices()[0].text.contains("died out at generation 130"));
    rig.obey([Seek(140), Click(CENTRE)]);
    assert_eq!((rig.player.chronicle().settled, rig.player.chronicle().furthest()), (None, 140));
    play_until(&mut rig, Speed::Max, |player| player.chronicle().settled.is_some());
    assert_eq!(rig.player.chronicle().settled.unwrap().generation, 141);
}

#[test]
fn undoing_a_clear_brings_back_the_graph_and_the_verdict() {
    let mut rig = on_torus(64, built_in("diehard"));
    play_until(&mut rig, Speed::Max, |player| player.chronicle().settled.is_some());
    rig.obey([Seek(50)]);
    let record = |rig: &Rig| {
        let chronicle = rig.player.chronicle();
        (chronicle.settled, chronicle.furthest(), chronicle.graph.points().to_vec())
    };
    let before = record(&rig);
    rig.obey([Clear]);
    assert!(record(&rig) != before);
    rig.obey([Undo]);
    assert_eq!(record(&rig), before);
}

#[test]
fn a_settled_soup_pauses_or_reseeds() {
    let mut rig = Rig::new(small_soup());
    rig.obey([SetWhenSettled(WhenSettled::Pause)]);
    play_until(&mut rig, Speed::Max, |player| !player.is_playing());
    rig.settle();
    assert_eq!(rig.player.status().generation, rig.player.chronicle().settled.unwrap().generation);

    rig.obey([Reset, SetWhenSettled(WhenSettled::Reseed)]);
    play_until(&mut rig, Speed::Max, |player| player.status().soup.seed != 5);
    assert!(rig.player.is_playing());
}

#[test]
fn the_slider_and_the_graph_give_what_was_there_edits_included() {
    let (mut rig, mut reference) = soup();
    let mut states = Vec::new();
    for generation in 0..=700 {
        if generation == 333 {
            rig.obey([Seek(333), Click(CENTRE + 1.0)]);
            reference.set(IVec3::ZERO, 1 - reference.get(IVec3::ZERO));
        }
        states.push(reference.pattern());
        reference.step(1);
    }
    for goal in [700, 12, 650, 333, 332, 0, 699] {
        rig.obey([Seek(goal)]);
        assert!(rig.cells() == states[goal as usize], "at {goal}");
        assert_eq!((rig.player.destination(), rig.player.chronicle().furthest()), (goal, 700));
    }
    let points = rig.player.chronicle().graph.points();
    assert!(points.len() > 20);
    points.iter().for_each(|&(at, count)| assert_eq!(count, states[at as usize].population()));
}

#[test]
fn the_census_leads_to_each_example_and_back_to_its_forming() {
    let mut rig = on_torus(200, built_in("b-heptomino"));
    rig.obey([Seek(200), TakeCensus]);
    let (blocks, ship) = (kind_called(&rig, "block"), kind_called(&rig, "ship"));
    let mut visited = Vec::new();
    for _ in 0..4 {
        rig.obey([Visit(blocks)]);
        let corner = (focus(&rig) - 1.0).as_ivec2().extend(0);
        assert_eq!(rig.cells().split(Region { min: corner, size: flat(2, 2) }).0.population(), 4);
        visited.push(corner);
    }
    assert!(visited[0] != visited[1] && visited[1] != visited[2] && visited[3] == visited[0]);

    rig.obey([Visit(ship), CopyObject(Some(ship))]);
    let [Event::Copied(text)] = &rig.player.take_events()[..] else { panic!("nothing was copied") };
    let copied = format::read(text.as_bytes()).unwrap().pattern;
    assert!(text.starts_with("#N ship\n#C xs6_356\n") && copied.population() == 6);
    rig.obey([SaveObject(ship)]);
    let [Event::Found(name, file)] = &rig.player.take_events()[..] else {
        panic!("nothing was found")
    };
    assert!(name == "ship" && file.pattern.centred() == copied);

    let place = Region { min: (focus(&rig) - 1.5).as_ivec2().extend(0), size: flat(3, 3) };
    let is_there = |rig: &Rig| rig.cells().split(place).0.centred() == copied;
    rig.obey([WatchForm(ship)]);
    assert!(!is_there(&rig) && rig.notices()[0].text.contains("the ship is there by"));
    rig.obey([Seek(rig.player.status().generation + 30)]);
    assert!(is_there(&rig) && rig.player.explorer().census.is_some());
    rig.obey([NewSoup]);
    assert!(rig.player.explorer().census.is_none());
}

#[test]
fn stopping_or_visiting_another_object_calls_off_the_way_back() {
    let mut rig = on_torus(200, built_in("b-heptomino"));
    rig.obey([Seek(200), TakeCensus]);
    let (block, ship) = (kind_called(&rig, "block"), kind_called(&rig, "ship"));
    for (instead, turns) in [(CancelWatchForm, 0), (CancelWatchForm, 1), (Visit(block), 1)] {
        rig.player.obey(WatchForm(ship));
        (0..turns).for_each(|_| rig.player.grant_wishes());
        assert!(rig.player.explorer().tracing_progress().is_some());
        rig.obey([instead]);
        assert_eq!((rig.player.destination(), rig.notices().len()), (200, 0));
    }
}

#[test]
fn the_pointer_names_what_it_rests_on() {
    let mut rig = on_torus(40, built_in("beehive"));
    rig.obey([ResetCamera, Inspect(Some(CENTRE))]);
    assert_eq!(rig.player.object_at_pointer().unwrap().code(), "xs6_696");
    rig.obey([CopyObject(None)]);
    assert!(
        matches!(&rig.player.take_events()[..], [Event::Copied(text)] if text.contains("beehive"))
    );
    rig.obey([Inspect(Some(CENTRE + 40.0))]);
    assert!(rig.player.object_at_pointer().is_none());
}

#[test]
fn the_camera_follows_a_ship_over_the_seam_until_it_crashes() {
    let mut cells = built_in("glider").moved(IVec3::new(20, 0, 0));
    cells.add(&built_in("block").moved(IVec3::new(-20, 60, 0)));
    let mut rig = Rig::new(testing::setup(Rule::LIFE, flat(100, 140), Edges::Torus, cells));
    rig.obey([FollowShip, Seek(160)]);
    assert!(focus(&rig).distance(DVec2::new(-39.5, 40.5)) < 1.5, "{}", focus(&rig));
    play_until(&mut rig, Speed::Paced(60.0), |player| !player.is_following());
    assert!(
        rig.player.status().generation > 220 && rig.notices().last().unwrap().text.contains("gone")
    );
}

#[test]
fn a_key_goes_round_the_active_places() {
    let mut cells = built_in("pulsar");
    let places = [DVec2::new(90.0, -70.0), DVec2::new(-40.0, 55.0)];
    places
        .iter()
        .for_each(|at| cells.add(&built_in("pentadecathlon").moved(at.as_ivec2().extend(0))));
    let mut rig = on_torus(256, cells);
    for place in places.iter().cycle().take(3) {
        rig.obey([NextActivePlace]);
        assert!(focus(&rig).distance(*place) < 6.0, "{}", focus(&rig));
    }
    rig.obey([Clear, NextActivePlace]);
    assert!(rig.notices()[0].text.contains("nothing is active"));
}

#[test]
fn a_butterfly_leaves_the_world_alone_and_ends_with_an_edit() {
    let (mut rig, mut reference) = soup();
    rig.obey([ToggleButterfly, Click(CENTRE), Seek(40), SetView(View::Stack), StepBack]);
    reference.step(39);
    assert!(rig.player.status().has_butterfly && rig.cells() == reference.pattern());
    rig.obey([SetView(View::Flat), Click(CENTRE)]);
    assert!(!rig.player.status().has_butterfly && rig.cells() != reference.pattern());
}
