use egui::Modifiers;
use glam::{IVec2, IVec3};

use super::*;
use crate::pattern::library;
use crate::player::{Question, Tool};

/// Presses Ctrl and `key`, types `text` and presses Enter. Returns the commands that Enter issues.
fn asked(harness: &mut Harness<State>, key: Key, text: &str) -> Vec<Command> {
    harness.key_press_modifiers(Modifiers::COMMAND, key);
    issued(harness);
    harness.event(Event::Text(text.into()));
    issued(harness);
    press(harness, Key::Enter)
}

#[test]
fn the_palette_finds_actions_rules_patterns_generations_and_places() {
    let mut harness = harness();
    let pattern = |id| WorldCommand::Load(library::find(id).unwrap().file().into());
    for (text, expected) in [
        ("identify", Command::from(ExploreCommand::Identify)),
        ("cens", ExploreCommand::TakeCensus.into()),
        ("edges wall", WorldCommand::SetEdges(Edges::Wall).into()),
        ("esfera", LookCommand::SetView(View::Sphere).into()),
        ("highlife", rule("B36/S23").into()),
        ("b36/s125", rule("B36/S125").into()),
        ("gosper", pattern("gosper-gun").into()),
        ("acron", pattern("acorn").into()),
        ("xq4_153", WindowCommand::OpenCode("xq4_153".into()).into()),
        ("5,000", PlaybackCommand::Seek(5000).into()),
        ("12, -4", ExploreCommand::GoTo(IVec3::new(12, -4, 0)).into()),
    ] {
        assert_eq!(asked(&mut harness, Key::K, text), [expected], "{text}");
    }
    let [Command::World(WorldCommand::Load(file))] = &asked(&mut harness, Key::K, "paperclip")[..]
    else {
        panic!()
    };
    assert_eq!(file.pattern.population(), 14);
    assert_eq!(asked(&mut harness, Key::G, "445"), [PlaybackCommand::Seek(445)]);
    assert_eq!(asked(&mut harness, Key::K, "qqqq zz"), NONE);
    harness.get_by_label_contains("Nothing has that name");
    press(&mut harness, Key::Escape);
    harness.key_press(Key::Space);
    assert_eq!(issued(&mut harness), [PlaybackCommand::TogglePlay]);
}

#[test]
fn every_key_s_action_is_found_by_its_name() {
    let harness = harness();
    for binding in
        keys::bindings().filter(|it| it.command != WindowCommand::Ask(Question::Anything))
    {
        let found = command_palette::find(
            &binding.command.label().to_string(),
            Question::Anything,
            &harness.state().player,
        );
        assert!(
            found.iter().take(3).any(|it| it.command == binding.command),
            "{:?}",
            binding.command
        );
    }
}

#[test]
fn the_bar_tells_of_the_pattern_the_pointer_and_the_selection_and_does_not_shift() {
    let mut harness = harness();
    let place = |harness: &Harness<State>| {
        ["Play or pause", "Keys"].map(|it| harness.get_by_label(it).rect())
    };
    let before = place(&harness);
    let mut file = library::find("glider").unwrap().file();
    file.generation = 123_456_789_012_345;
    harness
        .state_mut()
        .player
        .run(commands![WorldCommand::Load(file.into()), EditCommand::SelectAll]);
    harness.state_mut().player.set_viewport(Viewport::whole(UVec2::new(1280, 900)));
    harness.hover_at(pos2(700.0, 300.0));
    issued(&mut harness);
    let cell = harness.state().player.viewing().viewer.cell_at(DVec2::new(700.0, 300.0)).unwrap();
    harness.get_by_label(&format!("Cell {}, {}", cell.x, cell.y));
    harness.get_by_label("Selection · 3×3");
    harness.get_by_label("123,456,789,012,345");
    assert_eq!(place(&harness), before);
    click(&mut harness, "Glider");
    harness.get_by_label_contains("Richard");
    press(&mut harness, Key::Escape);
    harness.state_mut().player.run([PlaybackCommand::SetStepSize(2)]);
    issued(&mut harness);
    click(&mut harness, "Step by 2");
    assert_eq!(click(&mut harness, "Step by 30"), [PlaybackCommand::SetStepSize(30)]);
}

#[test]
fn arrows_nudge_a_selection_and_shift_draws_straight() {
    let mut harness = harness_with(testing::built_in("block"));
    harness.state_mut().player.run([EditCommand::SelectAll, EditCommand::SetTool(Tool::Draw)]);
    assert_eq!(press(&mut harness, Key::ArrowUp), [EditCommand::Nudge(IVec2::NEG_Y)]);
    let [from, by, to] = [pos2(700.0, 300.0), pos2(720.0, 400.0), pos2(800.0, 320.0)];
    harness.hover_at(from);
    harness.drag_at(from);
    harness.event_modifiers(Event::PointerMoved(by), Modifiers::SHIFT);
    harness.hover_at(to);
    harness.drop_at(to);
    let ends = [DVec2::new(700.0, 300.0), DVec2::new(800.0, 320.0)];
    assert_eq!(issued(&mut harness).last().unwrap(), &EditCommand::Line { ends, is_done: true });
}

#[test]
fn what_is_identified_is_shown_and_offers_its_period_as_a_step() {
    let mut harness = harness_with(testing::built_in("pentadecathlon"));
    let commands = press(&mut harness, Key::Q);
    harness.state_mut().player.run(commands);
    issued(&mut harness);
    ["Pentadecathlon", "Oscillator", "xp15_4r4z4r4"]
        .into_iter()
        .for_each(|it| _ = harness.get_by_label(it));
    assert_eq!(click(&mut harness, "Step by 15"), [PlaybackCommand::SetStepSize(15)]);
}
