//! The first screen, the ways from it to everything else, and a phone's layout.

use egui::accesskit::Role;
use egui_kittest::kittest::NodeT;

use super::*;
use crate::player::{ExportKind, PanelPlace, Question};

fn controls(harness: &Harness<State>) -> Vec<(String, egui::Rect)> {
    let roles = [Role::Button, Role::ComboBox, Role::Slider, Role::TextInput, Role::CheckBox];
    let all = harness.query_all_by(move |node| roles.contains(&node.role()));
    all.map(|it| (it.accesskit_node().label().unwrap_or_default(), it.rect())).collect()
}

fn first_visit() -> Harness<'static, State> {
    harness_of(Interface::new(Vec::new(), true), testing::built_in("b-heptomino"))
}

fn phone(width: f32, height: f32) -> Harness<'static, State> {
    let mut harness = first_visit();
    harness.state_mut().interface.window.device = Device::Phone;
    harness.set_size(vec2(width, height));
    issued(&mut harness);
    harness
}

#[test]
fn the_first_screen_has_few_controls_and_hints_that_go_with_the_first_action() {
    let mut harness = first_visit();
    issued(&mut harness);
    assert!(controls(&harness).len() <= 25, "{:#?}", controls(&harness));
    harness.get_by_label_contains("Scroll to zoom");
    harness.get_by_label("World: 64×64 · Torus");
    assert_eq!(click(&mut harness, "Rule: Life"), [WindowCommand::ToggleSection(Section::Rule)]);
    assert!(harness.query_by_label_contains("Scroll to zoom").is_none());
    assert_eq!(click(&mut harness, "Born with 6"), [rule("B36/S23")]);
    assert_eq!(harness.state().interface.unfolded(), [Section::Rule]);
    click(&mut harness, "Rule: Life");
    assert!(harness.query_by_label("Born with 6").is_none());
}

#[test]
fn everyday_words_lead_to_settings_and_exports() {
    let mut harness = first_visit();
    let export = |kind| WindowCommand::Reveal(PanelPlace::Export(kind));
    let section = |section| WindowCommand::Reveal(PanelPlace::Section(section));
    for (text, expected) in [
        ("pdf", export(ExportKind::Handout)),
        ("screenshot", export(ExportKind::Still)),
        ("save a picture", export(ExportKind::Still)),
        ("movie", export(ExportKind::Clip)),
        ("stl", export(ExportKind::Model)),
        ("density", section(Section::World)),
        ("semilla", section(Section::World)),
        ("theme", section(Section::Look)),
        ("share", WindowCommand::CopyLink),
    ] {
        let found = command_palette::find(text, Question::Anything, &harness.state().player);
        assert_eq!(found[0].command, expected, "{text}");
    }
    click(&mut harness, "Find anything…");
    harness.event(Event::Text("print".into()));
    issued(&mut harness);
    press(&mut harness, Key::Enter);
    click(&mut harness, "A4");
    let State { interface, player, .. } = harness.state();
    let scene = Scene::of(Preset::flock(), player.look().clone());
    let export = interface.export_of(scene.into(), &player.slides).unwrap();
    assert_eq!(
        (export.path.to_str(), export.paper),
        (Some("vida.pdf"), Some(crate::export::Paper::A4))
    );
    assert!(harness.query_by_label("Site").is_none());
    click(&mut harness, "Copy link");
    harness.get_by_label("Site");
}

#[test]
fn a_study_has_the_whole_panel_and_a_way_back() {
    let mut harness = first_visit();
    click(&mut harness, "Explore");
    assert_eq!(click(&mut harness, "Take a census"), [ExploreCommand::TakeCensus]);
    harness.state_mut().player.run(commands![
        PlaybackCommand::Seek(150),
        ExploreCommand::TakeCensus,
        ExploreCommand::Visit(1)
    ]);
    issued(&mut harness);
    assert!(harness.query_by_label("Set up").is_none());
    let card = ["Glider", "Watch it form", "Isolate", "Step by 4", "Copy", "Save…", "c/4 diagonal"];
    card.into_iter().for_each(|it| _ = harness.get_by_label(it));
    assert_eq!(click(&mut harness, "Next example · 1 of 2"), [ExploreCommand::Visit(1)]);

    let commands = press(&mut harness, Key::Q);
    harness.state_mut().player.run(commands);
    issued(&mut harness);
    card.into_iter().for_each(|it| _ = harness.get_by_label(it));
    click(&mut harness, "Back");
    harness.get_by_label("Rarest first");
    click(&mut harness, "Back");
    assert_eq!(click(&mut harness, "Take a census"), NONE, "the census is still current");
}

#[test]
fn a_phones_tabs_stay_put_and_clear_needs_no_swipe() {
    let mut harness = phone(320.0, 568.0);
    click(&mut harness, "More");
    let (tab, clear) =
        (harness.get_by_label("Set up").rect(), harness.get_by_label("Clear").rect());
    assert!(clear.top() - tab.bottom() < 20.0);
    for page in ["Explore", "Talk", "Export"] {
        click(&mut harness, page);
        assert_eq!(harness.get_by_label("Set up").rect(), tab, "{page}");
    }
}

#[test]
fn a_phones_tools_and_selection_are_on_screen_and_clear_of_the_dock() {
    for [width, height] in [[320.0, 568.0], [568.0, 320.0], [640.0, 360.0], [844.0, 390.0]] {
        let mut harness = phone(width, height);
        harness
            .state_mut()
            .player
            .run([EditCommand::SetTool(crate::player::Tool::Select), EditCommand::SelectAll]);
        click(&mut harness, "Tools");
        let (all, screen) = (controls(&harness), harness.ctx.content_rect());
        assert!(all.iter().any(|it| it.0 == "Random fill"));
        for (place, (name, rect)) in all.iter().enumerate() {
            assert!(screen.contains_rect(*rect), "{name} at {width}");
            let covered = all[..place]
                .iter()
                .find(|it| it.1.shrink(1.0).intersects(*rect) && it.0 != "Speed");
            assert_eq!(covered, None, "{name} at {width}");
        }
    }
}
