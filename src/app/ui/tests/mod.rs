mod calm;
mod finding;
mod talks;

use egui::{Event, Key, TouchDeviceId, TouchId, TouchPhase, pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::*;
use crate::pattern::{Edges, Pattern};
use crate::player::testing::{TestPlayer, commands};
use crate::player::{
    CameraCommand, ExploreCommand, LookCommand, PlaybackCommand, SlideCommand, Target, UndoCommand,
    WindowCommand, WorldCommand,
};
use crate::rule::{Dimensions, Rule};
use crate::scene::{Deck, Preset, Revision, View};
use crate::testing::{self, flat};
use crate::words::{Language, ToMessage, message};

const NONE: [Command; 0] = [];

struct State {
    interface: Interface,
    player: TestPlayer,
    commands: Vec<Command>,
}

fn harness() -> Harness<'static, State> {
    harness_with(Pattern::default())
}

fn harness_with(pattern: Pattern) -> Harness<'static, State> {
    let unfolded = vec![Section::Cubes, Section::Rule, Section::World, Section::Look];
    harness_of(Interface::new(unfolded, false), pattern)
}

fn harness_of(interface: Interface, pattern: Pattern) -> Harness<'static, State> {
    let player = TestPlayer::new(testing::setup(Rule::LIFE, flat(64, 64), Edges::Torus, pattern));
    let show = |ui: &mut Ui, state: &mut State| {
        let commands = state.interface.show(ui, &state.player);
        commands.iter().for_each(|command| state.interface.on_command(command));
        state.commands.extend(commands);
    };
    let state = State { interface, player, commands: Vec::new() };
    let harness = Harness::builder().with_size(vec2(1280.0, 900.0)).build_ui_state(show, state);
    harness.ctx.set_fonts(crate::fonts::definitions());
    harness
}

fn issued(harness: &mut Harness<State>) -> Vec<Command> {
    harness.run_steps(4);
    let commands = std::mem::take(&mut harness.state_mut().commands).into_iter();
    commands
        .filter(|command| !matches!(command, Command::Explore(ExploreCommand::Inspect(_))))
        .collect()
}

fn click(harness: &mut Harness<State>, label: &str) -> Vec<Command> {
    harness.get_by_label(label).click();
    issued(harness)
}

fn press(harness: &mut Harness<State>, key: Key) -> Vec<Command> {
    harness.key_press(key);
    issued(harness)
}

/// Opens a deck of the given TOML at its first slide.
fn open_deck(harness: &mut Harness<State>, text: &str) {
    let deck = Deck::read(text.into()).unwrap();
    harness.state_mut().player.run([SlideCommand::OpenDeck(deck.into(), 0)]);
}

fn enter(harness: &mut Harness<State>, field: &str, text: &str) -> Vec<Command> {
    harness.get_by_role_and_label(egui::accesskit::Role::TextInput, field).focus();
    harness.run_steps(2);
    harness.key_press_modifiers(egui::Modifiers::COMMAND, Key::A);
    harness.event(Event::Text(text.into()));
    harness.key_press(Key::Enter);
    issued(harness)
}

fn rule(text: &str) -> WorldCommand {
    WorldCommand::SetRule(Rule::parse(text, Dimensions::Two).unwrap())
}

#[test]
fn buttons_and_keys_give_their_commands() {
    let mut harness = harness();
    for (label, command) in [
        ("Play or pause", Command::from(PlaybackCommand::TogglePlay)),
        ("Sphere", Command::from(LookCommand::SetView(View::Sphere))),
        ("Wall", Command::from(WorldCommand::SetEdges(Edges::Wall))),
        ("New soup", Command::from(WorldCommand::NewSoup)),
        ("Born with 6", Command::from(rule("B36/S23"))),
        ("Survives with 2", Command::from(rule("B3/S3"))),
    ] {
        assert_eq!(click(&mut harness, label), [command]);
    }
    harness.key_press(Key::Space);
    harness.key_press(Key::ArrowRight);
    assert_eq!(issued(&mut harness), [PlaybackCommand::TogglePlay, PlaybackCommand::Step]);
    harness.key_press(Key::Questionmark);
    issued(&mut harness);
    assert!(harness.query_by_label("Zoom in").is_none());
    click(&mut harness, "All keys and gestures");
    assert!(harness.query_by_label_contains("remains a torus").is_some());
}

#[test]
fn a_rule_is_given_states_and_letters() {
    let mut harness = harness();
    assert_eq!(enter(&mut harness, "States", "4"), [rule("23/3/4")]);
    assert_eq!(enter(&mut harness, "States", "257"), NONE);
    click(&mut harness, "Letters");
    for (label, expected) in [
        ("Born with 2a", "B2a3/S23"),
        ("Born with 3q", "B3-q/S23"),
        ("Survives with 2i", "B3/S2-i3"),
    ] {
        harness.get_by_label(label).click_accesskit();
        assert_eq!(issued(&mut harness), [rule(expected)]);
    }
}

#[test]
fn a_tile_of_the_atlas_gives_its_rule_and_escape_closes_it() {
    let mut harness = harness();
    harness.state_mut().player.run([AtlasCommand::Toggle]);
    let [Command::Atlas(lay), ..] = &issued(&mut harness)[..] else { panic!("it has no tiles") };
    harness.state_mut().player.run([lay.clone()]);
    harness.get_by_label("HighLife").click();
    harness.key_press(Key::Escape);
    let high = Rule::parse("B36/S23", Dimensions::Two).unwrap();
    assert_eq!(issued(&mut harness), [AtlasCommand::Choose(high), AtlasCommand::Toggle]);
}

#[test]
fn the_clipboard_keys_and_shifted_keys_give_their_commands() {
    let mut harness = harness();
    harness.event(Event::Cut);
    harness.event(Event::Paste("3o!".into()));
    harness.key_press_modifiers(egui::Modifiers::COMMAND, Key::Z);
    harness.key_press_modifiers(egui::Modifiers::COMMAND | egui::Modifiers::SHIFT, Key::Z);
    assert_eq!(
        issued(&mut harness),
        commands![EditCommand::Cut, WindowCommand::Paste, UndoCommand::Undo, UndoCommand::Redo]
    );
}

#[test]
fn the_library_is_searched_and_gives_a_pattern() {
    let mut harness = harness();
    let acorn = || crate::pattern::library::find("acorn").unwrap().file().into();
    press(&mut harness, Key::L);
    harness.event(Event::Text("corderman".into()));
    issued(&mut harness);
    assert!(harness.query_by_label("Stamp Block").is_none());
    assert_eq!(click(&mut harness, "Stamp Acorn"), [EditCommand::Stamp(acorn())]);

    press(&mut harness, Key::L);
    assert_eq!(enter(&mut harness, "Search", "bellota"), [WorldCommand::Load(acorn())]);
}

#[test]
fn a_notice_gives_the_command_that_it_offers() {
    let mut harness = harness();
    harness.state_mut().interface.notify(
        Notice::from("too small".message()).offering("Enlarge".message(), CameraCommand::Fit),
    );
    issued(&mut harness);
    assert_eq!(click(&mut harness, "Enlarge"), [CameraCommand::Fit]);
}

#[test]
fn a_field_gives_a_command_or_says_what_is_wrong() {
    let mut harness = harness();
    assert_eq!(enter(&mut harness, "Rule", "day & night"), [rule("B3678/S34678")]);
    assert_eq!(enter(&mut harness, "Size", "300x200"), [WorldCommand::SetSize(flat(300, 200))]);
    assert_eq!(enter(&mut harness, "Rule", "B9/S"), NONE);
    assert!(harness.query_by_label_contains("only 8 neighbours").is_some());
}

#[test]
fn the_pointer_clicks_and_draws_on_the_world_but_not_through_the_panel() {
    let mut harness = harness();
    let mut drag = |from: egui::Pos2, to| {
        harness.hover_at(from);
        harness.drag_at(from);
        harness.hover_at(to);
        harness.drop_at(to);
        issued(&mut harness)
    };
    let (from, to) = (pos2(700.0, 300.0), pos2(800.0, 320.0));
    let path = vec![DVec2::new(700.0, 300.0), DVec2::new(800.0, 320.0)];
    assert_eq!(drag(from, from), [EditCommand::Click(path[0])]);
    assert_eq!(drag(from, to), [EditCommand::Stroke { path, begins: true }]);
    assert_eq!(drag(pos2(250.0, 30.0), to), NONE);
}

#[test]
fn a_pinch_zooms_and_draws_nothing() {
    let mut harness = harness();
    harness.hover_at(pos2(700.0, 300.0));
    for (phase, finger, x) in [
        (TouchPhase::Start, 0, 700.0),
        (TouchPhase::Start, 1, 800.0),
        (TouchPhase::Move, 1, 800.0),
        (TouchPhase::Move, 1, 900.0),
    ] {
        let (device_id, id) = (TouchDeviceId(0), TouchId(finger));
        harness.event(Event::Touch { device_id, id, phase, pos: pos2(x, 300.0), force: None });
    }
    let factor = |command| match command {
        Command::Camera(CameraCommand::Zoom { factor, .. }) => factor,
        Command::Camera(CameraCommand::Drag(_)) => 1.0,
        other => panic!("{other:?}"),
    };
    assert_eq!(issued(&mut harness).into_iter().map(factor).product::<f64>(), 2.0);
}

#[test]
fn the_census_is_listed_sorted_and_leads_on() {
    let mut harness = harness_with(testing::built_in("b-heptomino"));
    assert_eq!(press(&mut harness, Key::C), [ExploreCommand::TakeCensus]);
    harness
        .state_mut()
        .player
        .run(commands![PlaybackCommand::Seek(150), ExploreCommand::TakeCensus]);
    issued(&mut harness);
    let top = |harness: &Harness<State>, name| harness.get_by_label(name).rect().top();
    assert!(
        top(&harness, "Block") < top(&harness, "Glider")
            && top(&harness, "Glider") < top(&harness, "Ship")
    );
    click(&mut harness, "Rarest first");
    assert!(top(&harness, "Ship") < top(&harness, "Glider"));

    assert_eq!(click(&mut harness, "Ship"), [ExploreCommand::Visit(2)]);
    harness.state_mut().player.run([ExploreCommand::Visit(2)]);
    issued(&mut harness);
    assert_eq!(click(&mut harness, "Watch it form"), [ExploreCommand::WatchForm(Target::OnCard)]);
    harness.state_mut().player.execute(ExploreCommand::WatchForm(Target::OnCard));
    issued(&mut harness);
    assert_eq!(click(&mut harness, "Stop"), [ExploreCommand::CancelTracing]);

    harness.get_by_role_and_label(egui::accesskit::Role::Slider, "Generation").click();
    assert_eq!(issued(&mut harness)[0], PlaybackCommand::Seek(75));
}

#[test]
fn a_caption_is_kept_as_it_is_typed_and_the_clicker_still_works() {
    let mut harness = harness();
    open_deck(&mut harness, "version = 1\n[[slide]]\nsize = 8");
    click(&mut harness, "Talk");
    harness.get_by_role_and_label(egui::accesskit::Role::TextInput, "Caption").focus();
    assert_eq!(issued(&mut harness), NONE);
    harness.event(Event::Text("¿B".into()));
    harness.key_press(Key::B);
    let (language, text) = (Language::English, "¿B".into());
    let caption = Revision::Text { part: Default::default(), key: "caption", language, text };
    assert_eq!(issued(&mut harness), [WindowCommand::Revise(caption)]);
    harness.key_press(Key::PageDown);
    harness.key_press(Key::F5);
    assert_eq!(issued(&mut harness), [SlideCommand::NextSlide, SlideCommand::Present]);
}

#[test]
fn every_card_fits_or_gives_way_in_a_window_of_any_size() {
    use WindowCommand::{ToggleGraph, ToggleHelp, ToggleLibrary, TogglePanel};
    let mut harness = harness();
    open_deck(&mut harness, "version = 1\n[[slide]]\ncaption = 'Hi'\nsize = 9");
    for (toggle, page) in [
        (WindowCommand::Resume, PanelPage::Explore),
        (ToggleGraph, PanelPage::Talk),
        (ToggleLibrary, PanelPage::default()),
        (ToggleHelp, PanelPage::Talk),
        (TogglePanel, PanelPage::Talk),
    ] {
        let interface = &mut harness.state_mut().interface;
        interface.on_command(&toggle.into());
        interface.panel.page = page;
        interface.notify(
            Notice::from("a notice".message()).offering("Resume".message(), WindowCommand::Resume),
        );
        for [width, height] in [[1, 1], [1500, 3], [3, 900], [299, 900], [300, 220], [900, 220]] {
            harness.set_size(vec2(width as f32, height as f32));
            harness.run_steps(2);
            let has_bar = harness.query_all_by_label("Play or pause").next().is_some();
            assert_eq!(has_bar, width >= 300 && height >= 220, "{width}×{height}");
        }
    }
}

#[test]
fn a_key_works_again_after_shift_was_let_go_first() {
    let mut harness = harness();
    for _ in 0..2 {
        for (key, pressed) in [(Key::Questionmark, true), (Key::Slash, false)] {
            let modifiers = egui::Modifiers::NONE;
            harness.event(Event::Key {
                key,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers,
            });
        }
        assert_eq!(issued(&mut harness), [WindowCommand::ToggleHelp]);
    }
}

#[test]
fn a_refused_entry_keeps_the_keyboard() {
    let mut harness = harness();
    assert_eq!(enter(&mut harness, "Rule", "B36/S2%"), NONE);
    harness.key_press(Key::Backspace);
    harness.event(Event::Text("3".into()));
    harness.key_press(Key::Enter);
    assert_eq!(issued(&mut harness), [rule("B36/S23")]);
}

#[test]
fn a_notice_goes_with_its_world() {
    let mut harness = harness();
    let interface = &mut harness.state_mut().interface;
    interface.notify(Notice::from("the world repeats".message()).of_world());
    interface.notify(Notice::from("saved it".message()));
    interface.forget_world();
    harness.run_steps(2);
    let is_shown = |text| harness.query_by_label_contains(text).is_some();
    assert!(is_shown("Saved it") && !is_shown("The world repeats"));
}

#[test]
fn a_census_calls_up_the_panel_during_a_talk() {
    let mut harness = harness();
    let deck = Deck::read("version = 1\n[[slide]]\npattern = 'block'".into()).unwrap();
    harness.state_mut().player.run([SlideCommand::OpenDeck(deck.into(), 0), SlideCommand::Present]);
    issued(&mut harness);
    assert!(harness.query_by_label("Take a census").is_none());
    harness.state_mut().interface.on_command(&ExploreCommand::TakeCensus.into());
    harness.state_mut().player.run([ExploreCommand::TakeCensus]);
    issued(&mut harness);
    harness.get_by_label("1 object at generation 0");
}

#[test]
fn the_language_is_chosen_in_the_panel_and_a_notice_follows_it() {
    let mut harness = harness();
    harness.state_mut().interface.notify(message!("ship-gone").into());
    harness.get_by_label("Español").click_accesskit();
    let commands = issued(&mut harness);
    assert_eq!(commands, [SlideCommand::SetLanguage(Language::Spanish)]);
    harness.state_mut().player.run(commands);
    issued(&mut harness);
    harness.get_by_label("Nace con 3");
    harness.get_by_label("La nave ha desaparecido");
}

#[test]
fn the_arrow_keys_move_a_slider_that_has_the_keyboard_and_with_shift_the_view() {
    let mut harness = harness();
    harness.key_press_modifiers(egui::Modifiers::SHIFT, Key::ArrowRight);
    assert_eq!(issued(&mut harness), [CameraCommand::Drag(DVec2::new(-48.0, 0.0))]);
    harness.get_by_role_and_label(egui::accesskit::Role::Slider, "Speed").focus();
    issued(&mut harness);
    harness.key_press(Key::ArrowRight);
    // From 30, by a twentieth of the slider's 4.5 powers of ten.
    assert_eq!(issued(&mut harness), [PlaybackCommand::SetSpeed(crate::scene::Speed::Paced(50.0))]);
}

#[test]
fn on_a_small_phone_every_control_is_large_and_within_the_screen_in_each_language() {
    use egui::accesskit::Role::{Button, ComboBox, Slider, TextInput};
    let mut harness = harness_with(testing::built_in("block"));
    harness.state_mut().interface.window.device = Device::Phone;
    harness.state_mut().interface.on_command(&WindowCommand::TogglePanel.into());
    harness.state_mut().player.run([ExploreCommand::TakeCensus]);
    harness.set_size(vec2(360.0, 640.0));
    for language in [Language::English, Language::Spanish] {
        harness.state_mut().player.run([SlideCommand::SetLanguage(language)]);
        for page in [PanelPage::SetUp, PanelPage::Explore, PanelPage::Talk] {
            harness.state_mut().interface.panel.page = page;
            issued(&mut harness);
            let is_control = |role| [Button, ComboBox, Slider, TextInput].contains(&role);
            for control in harness.query_all_by(|node| is_control(node.role())) {
                let rect = control.rect();
                let is_within = rect.left() >= 0.0 && rect.right() <= 360.0;
                assert!(is_within && rect.size().min_elem() >= 44.0, "{control:?}");
            }
        }
    }
}

#[test]
fn in_3d_the_menu_opens_a_preset_a_plane_is_chosen_and_a_model_is_exported() {
    let mut harness = harness();
    harness.state_mut().player.run([WorldCommand::Open(Preset::flock())]);
    issued(&mut harness);
    assert_eq!(click(&mut harness, "Y"), [LookCommand::SetSlice("y".parse().ok())]);
    click(&mut harness, "Named rules");
    let commands = click(&mut harness, "Lantern");
    let [Command::World(WorldCommand::OpenPreset(setup))] = &commands[..] else { panic!() };
    assert_eq!((setup.rule.name(), setup.size.x), (Some("Lantern"), 129));
    ["Export", "Model", "STL"].into_iter().for_each(|label| _ = click(&mut harness, label));
    let State { interface, player, .. } = harness.state();
    let scene = Scene::of(Preset::flock(), player.look().clone());
    assert!(interface.export_of(scene.into(), &player.slides).unwrap().path.ends_with("vida.stl"));
}
