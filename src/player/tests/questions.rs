//! Step sizes, going to a place, identifying objects and tracing their origins.

use super::editing::take_offer;
use super::exploring::{focus, kind_called, on_torus, play_until};
use super::*;
use crate::analysis::identify::Nature;
use crate::pattern::{About, format, library};
use crate::scene::{Soup, Start};

fn copied(player: &mut TestPlayer) -> String {
    let text = |event| if let Event::Copied(text) = event { Some(text) } else { None };
    player.take_events().into_iter().find_map(text).unwrap()
}

#[test]
fn with_a_step_size_only_its_multiples_are_shown_at_any_speed() {
    for speed in [Speed::Paced(20.0), Speed::Paced(500.0), Speed::Max] {
        let mut player = on_torus(300, built_in("gosper-gun"));
        player.run([SetStepSize(30), Step, Step, Step, StepBack]);
        assert_eq!(player.status().generation, 60);
        play_until(&mut player, speed, |player| {
            let shown_generation = player.context.world().shown_generation;
            assert_eq!(shown_generation % 30, 0);
            shown_generation > 400
        });
        player.run([TogglePlay]);
        assert_eq!(player.status().generation % 30, 0);
        player.run(commands![Open(Preset::setup(Rule::LIFE, 1)), Step]);
        assert_eq!(player.status().generation, 1);
    }
}

#[test]
fn it_goes_to_a_place_and_a_map_shows_where_that_is() {
    let mut player = on_torus(1024, built_in("pulsar").moved(IVec3::new(-400, 300, 0)));
    player.run(commands![ResetCamera, SetTool(Tool::Draw)]);
    assert!(player.minimap_extents().is_none() && *player.tool() == Tool::Draw);
    player.run([GoTo(IVec3::new(100, -200, 0))]);
    let [world, view] = player.minimap_extents().unwrap();
    assert_eq!(
        (world.size.x, view.centre, player.tool()),
        (1024.0, DVec2::new(100.5, -199.5), &Tool::Move)
    );
    let map = player.minimap.picture.clone().unwrap();
    let lit = (0..)
        .zip(&map.shades)
        .filter(|(_, shade)| **shade > 0)
        .map(|(at, _)| [at % 256 * 4 - 512, at / 256 * 4 - 512]);
    assert!(
        lit.clone().count() > 8
            && lit.into_iter().all(|[x, y]: [i32; 2]| (x + 400).abs() < 12 && (y - 300).abs() < 12)
    );
    player.run([GoTo(IVec3::new(512, 0, 0))]);
    assert!(player.first_notice().contains("from -512, -512 to 511, 511"));
}

#[test]
fn identify_takes_the_selection_or_the_object_pointed_at_or_the_world() {
    let mut cells = built_in("pulsar");
    cells.add(&built_in("glider").moved(IVec3::new(20, 20, 0)));
    let mut player = TestPlayer::new(life(flat(64, 64), Edges::Grow, cells));
    let nature = |player: &mut TestPlayer| {
        player.run([Identify]);
        player.explorer.identifying.found.as_ref().map(|it| it.identity.nature)
    };
    assert_eq!(nature(&mut player), Some(Nature::Settles));
    player.run(commands![GoTo(IVec3::new(20, 20, 0)), Inspect(Some(CENTRE))]);
    assert_eq!(nature(&mut player), Some(Nature::Spaceship));
    let corner = |cell| player.pixel_of(cell, DVec3::ZERO);
    let path = vec![corner(IVec3::new(-9, -9, 0)), corner(IVec3::new(9, 9, 0))];
    player.run([SetTool(Tool::Select), Stroke { path, begins: true }]);
    assert_eq!(nature(&mut player), Some(Nature::Oscillator));
    player.run([CopyIdentified]);
    let file = format::read(copied(&mut player).as_bytes()).unwrap();
    assert!(
        file.pattern == built_in("pulsar")
            && file.notices.is_empty()
            && file.comments.contains("#C Heat: 42.7\n")
    );
    player.run([Delete]);
    assert!(nature(&mut player).is_none() && player.first_notice().contains("no cells"));
}

#[test]
fn a_formation_plays_slowly_and_stops_and_the_speed_comes_back() {
    let mut player = on_torus(200, built_in("b-heptomino"));
    player.run(commands![Seek(200), TakeCensus, SetSpeed(Speed::Max), SetReducedMotion(false)]);
    assert_eq!(player.tool(), &Tool::Move);
    let ship = kind_called(&player, "ship");
    player.run([Visit(ship)]);
    player.execute(WatchForm(Target::OnCard));
    let mut played = Vec::new();
    while player.turn() {
        if player.is_playing() && played.last() != Some(&player.status().generation) {
            assert!(!player.viewer().cameras.is_moving(View::Flat));
            played.push(player.status().generation);
        }
    }
    assert!(played.len() > 35 && played.windows(2).all(|pair| pair[1] == pair[0] + 1));
    let place =
        Region { min: (focus(&player) - 1.5).round().as_ivec2().extend(0), size: flat(3, 3) };
    assert_eq!((player.cells().split(place).0.population(), player.look().speed), (6, Speed::Max));

    take_offer(&mut player, "Isolate");
    player.run([CopyPatch]);
    let patch = format::read(copied(&mut player).as_bytes()).unwrap();
    assert!(
        patch.notices.is_empty() && About::read(&patch.comments).name == Some("ship predecessor")
    );
    player.run(commands![Load(patch.into()), Seek(2000), TakeCensus]);
    kind_called(&player, "ship");
}

#[test]
fn a_copied_object_has_a_command_for_its_world_unless_that_was_changed() {
    let mut player = TestPlayer::new(Setup { size: flat(64, 48), ..Preset::setup(Rule::LIFE, 5) });
    player.run(commands![Seek(900), TakeCensus, Visit(0), CopyObject]);
    let text = copied(&mut player);
    assert!(text.contains("\n#C vida --rule B3/S23 --size 64x48 --edges torus --soup 0.35 --seed 5 --generations 900 --centre "), "{text}");
    assert!(format::read(text.as_bytes()).unwrap().notices.is_empty());
    player.run(commands![
        Seek(3),
        SetTool(Tool::Draw),
        Click(CENTRE),
        Seek(900),
        TakeCensus,
        Visit(0),
        CopyIdentified
    ]);
    let text = copied(&mut player);
    assert!(
        text.contains(
            "generation 900, on a 64x48 torus world, in the soup of seed 5 after changes"
        ) && !text.contains("vida"),
        "{text}"
    );
}

#[test]
fn a_world_keeps_its_comments_through_edits_and_steps() {
    let mut player = on_torus(8, Pattern::default());
    player.run(commands![
        Load(library::find("acorn").unwrap().file().into()),
        Step,
        Click(CENTRE),
        SetEdges(Edges::Torus)
    ]);
    let snapshot = player.finish(Player::snapshot);
    let saved = format::read(snapshot.to_rle().as_bytes()).unwrap();
    for about in [player.status().start.comments(), &saved.comments].map(About::read) {
        assert_eq!(
            (about.name, &about.authors[..], about.notes.len()),
            (Some("Acorn"), &["Charles Corderman, 1971"][..], 1)
        );
    }
}

#[test]
fn a_glider_of_bays_is_found_in_a_soup_flown_to_followed_and_traced() {
    let rule = Rule::parse("4555", Dimensions::Three).unwrap();
    let soup = Start::Soup(Soup::even(0.2, 3));
    let mut player = on_torus(16, built_in("block"));
    player.run([TakeCensus]);
    player.run(commands![
        Open(Setup { rule, size: UVec3::splat(96), edges: Edges::Torus, start: soup }),
        Seek(90),
        TakeCensus
    ]);
    let glider = kind_called(&player, "Bays' 4555 glider");
    player.run(commands![Visit(glider), Seek(106)]);
    let centre = player.viewer().cameras.solid.pose.centre.as_ivec3() - 48;
    let seen = player.cells().split(Region::centred(UVec3::splat(9)).moved(centre)).0;
    assert!(player.explorer.is_following() && seen.population() == 10, "{seen:?}");
    player.run([Isolate(Target::OnCard)]);
    assert!(player.last_notice().contains("make the Bays' 4555 glider"));
    player.run([SetView(View::Flat)]);
    kind_called(&player, "block");
}
