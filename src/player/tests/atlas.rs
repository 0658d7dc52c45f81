//! The atlas, the stand-in that makes its rules take effect at once, and the hunt.

use super::*;
use crate::analysis::atlas::{Kind, Source};
use crate::gpu::validation::COMPILED;

#[test]
fn a_click_takes_a_rule_and_another_goes_on_to_its_neighbours() {
    let setup = Setup { size: flat(40, 30), ..Preset::setup(Rule::LIFE, 3) };
    let (mut player, high) = (TestPlayer::new(setup.clone()), parse_rule("HighLife"));
    player.run(commands![Seek(9), AtlasCommand::Toggle]);
    assert_eq!(player.atlas.rules().unwrap()[0], Rule::LIFE);
    player.run(commands![AtlasCommand::Choose(high), Seek(20)]);
    let mut reference = Reference::seeded_as(&Setup { rule: high, ..setup });
    reference.step(20);
    assert!(
        player.cells() == reference.pattern() && player.atlas.rules().unwrap()[0] == Rule::LIFE
    );
    player.run([AtlasCommand::Choose(high)]);
    assert!(player.atlas.rules().unwrap().starts_with(&[high, parse_rule("B036/S23")]));

    player.run([
        AtlasCommand::ToggleFavourite(parse_rule("4555")),
        AtlasCommand::ToggleFavourite(high),
        AtlasCommand::Show(Source::Favourites),
    ]);
    assert_eq!(player.atlas.rules().unwrap(), [parse_rule("4555"), high]);
    player.run([AtlasCommand::Show(Source::Named), AtlasCommand::ShowKind(Kind::Generations)]);
    assert!(player.atlas.rules().unwrap().contains(&parse_rule("Brian's Brain")));
}

#[test]
fn cells_of_the_user_s_own_are_kept_under_a_rule_from_the_atlas() {
    let (mut player, reference) = soup();
    player.run([AtlasCommand::Choose(parse_rule("Seeds"))]);
    assert!(player.cells() == reference.pattern() && player.status().rule == parse_rule("Seeds"));
}

#[test]
fn a_new_rule_steps_at_once_and_the_same_when_its_own_kernel_takes_over() {
    let (mut player, mut reference) = soup();
    for text in ["B36/S125", "B2/S34H", "B017/S1"] {
        reference.rule = parse_rule(text);
        player.run([SetRule(reference.rule)]);
        let (compiled, mut steps) = (COMPILED.get(), 0);
        let is_standing_in =
            |player: &TestPlayer| player.context.timeline().unwrap().world().deepest_pass() == 1;
        assert!(is_standing_in(&player));
        while is_standing_in(&player) && steps < 20_000 {
            player.run([Step]);
            steps += 1;
        }
        player.run([Seek(player.status().generation + 50)]);
        reference.step(steps + 50);
        assert!(steps < 20_000 && player.cells() == reference.pattern(), "{text}");
        assert_eq!(COMPILED.get(), compiled, "nothing is compiled on the window's thread");
    }
}

#[test]
fn a_find_of_the_hunt_opens_its_soup_and_can_be_watched_forming() {
    let mut player = empty(flat(16, 16));
    player.execute(ToggleHunt);
    let beehive = |player: &TestPlayer| {
        let gallery = player.explorer.hunting.gallery.as_ref()?;
        gallery.exhibits.iter().position(|it| it.code == "xs6_696")
    };
    while beehive(&player).is_none() {
        let woken = crate::platform::listen();
        player.turn();
        beehive(&player).is_none().then(|| woken.block());
    }
    player.execute(ToggleHunt);
    player.turn();
    player.run([OpenFind(beehive(&player).unwrap())]);
    let (kind, _) = player.explorer.visited.unwrap();
    assert_eq!(player.explorer.census.as_ref().unwrap().kinds[kind].name, Some("beehive"));
    player.notices();
    player.run([WatchForm(Target::OnCard)]);
    assert!(player.has_said("beehive"));
}
