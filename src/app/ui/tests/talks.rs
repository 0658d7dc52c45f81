use SlideCommand::{GoToSlide, NextSlide, PreviousSlide};
use egui::Pos2;

use super::*;
use crate::player::Placement;
use crate::scene::MarkKind;

fn with_slides(presents: bool) -> Harness<'static, State> {
    let mut harness = harness();
    open_deck(&mut harness, &format!("version = 2\n{}", "[[slide]]\nsize = 8\n".repeat(14)));
    harness.state_mut().player.run(presents.then_some(SlideCommand::Present));
    harness.state_mut().interface.open_talk_page();
    issued(&mut harness);
    harness
}

fn drag(harness: &mut Harness<State>, from: Pos2, to: Pos2) -> Vec<Command> {
    harness.hover_at(from);
    harness.drag_at(from);
    harness.hover_at(to);
    harness.run_steps(2);
    harness.drop_at(to);
    issued(harness)
}

#[test]
fn a_clickers_keys_turn_and_jump_until_the_tools_are_called_up() {
    let mut harness = with_slides(true);
    for (keys, expected) in [
        (&[Key::ArrowRight, Key::ArrowDown][..], &commands![NextSlide, NextSlide][..]),
        (
            &[Key::ArrowLeft, Key::ArrowUp, Key::PageUp],
            &commands![PreviousSlide, PreviousSlide, PreviousSlide],
        ),
        (&[Key::Num1, Key::Num2, Key::Enter], &commands![GoToSlide(11)]),
        (&[Key::Num9, Key::Escape, Key::Enter], &commands![NextSlide]),
        (&[Key::Home, Key::End], &commands![GoToSlide(0), GoToSlide(13)]),
        (&[Key::O], &commands![WindowCommand::ToggleOverview]),
        (&[Key::ArrowRight, Key::ArrowRight, Key::Enter], &commands![GoToSlide(2)]),
        (&[Key::H], &commands![WindowCommand::TogglePanel]),
        (
            &[Key::ArrowRight, Key::Num2],
            &commands![PlaybackCommand::Step, LookCommand::SetView(View::Stack)],
        ),
    ] {
        keys.iter().for_each(|&key| harness.key_press(key));
        assert_eq!(issued(&mut harness), expected, "{keys:?}");
    }
}

#[test]
fn a_click_turns_and_a_drag_draws_nothing_on_the_projector() {
    let (mut harness, from) = (with_slides(true), pos2(700.0, 300.0));
    assert_eq!(drag(&mut harness, from, from), [NextSlide]);
    assert_eq!(
        drag(&mut harness, from, pos2(800.0, 300.0)),
        [CameraCommand::Drag(DVec2::X * 100.0)]
    );
}

#[test]
fn a_slide_is_dragged_along_the_strip_and_a_mark_over_the_world() {
    let mut harness = with_slides(false);
    let [first, third] = ["Slide 1", "Slide 3"].map(|name| harness.get_by_label(name).rect());
    assert_eq!(
        drag(&mut harness, first.center(), third.center_bottom()),
        [WindowCommand::Revise(Revision::Move { from: 0, to: 2 })]
    );
    click(&mut harness, "Arrow");
    let placement = Placement {
        kind: MarkKind::Arrow,
        from: DVec2::new(700.0, 300.0),
        to: DVec2::new(800.0, 350.0),
    };
    assert_eq!(
        drag(&mut harness, pos2(700.0, 300.0), pos2(800.0, 350.0)),
        [SlideCommand::PlaceMark(placement)]
    );
}

#[test]
fn with_a_presenters_screen_the_audience_never_sees_the_panel() {
    let mut harness = with_slides(true);
    harness.state_mut().interface.window.has_presenter = true;
    press(&mut harness, Key::H);
    assert!(harness.query_by_label("Set up").is_none());
    harness.state_mut().interface.window.has_presenter = false;
    issued(&mut harness);
    assert!(harness.query_by_label("Set up").is_some());
}

#[test]
fn a_box_is_dragged_resized_and_deleted_within_a_frame_of_16_to_9() {
    let mut harness = harness();
    harness.state_mut().interface.open_talk_page();
    let viewport = harness.state_mut().interface.viewport(UVec2::new(1280, 900), 1.0, false);
    assert!((viewport.stage.x / viewport.stage.y - 16.0 / 9.0).abs() < 1e-4);
    harness.state_mut().player.set_viewport(viewport);
    open_deck(
        &mut harness,
        "version = 3\n[[slide]]\nsize = 64\n[[slide.mark]]\nkind = 'box'\nat = [0, 0]\nsize = [20, 10]",
    );
    let mut dragged = |grip: fn(egui::Rect) -> Pos2, cells: egui::Vec2| {
        issued(&mut harness);
        let bounds = harness.state().interface.marks.shapes[0].bounds;
        let before = harness.state().player.slides.shown.as_ref().unwrap().marks[0].cells;
        let cell = harness.state().player.viewing().viewer.cameras.sheet.cell_points(&viewport);
        let by = cells * (cell * viewport.grain) as f32;
        let commands = drag(&mut harness, grip(bounds), grip(bounds) + by);
        assert!(
            commands.iter().all(|it| matches!(it, Command::Slide(SlideCommand::DragMark(_)))),
            "{commands:?}"
        );
        harness.state_mut().player.run(commands);
        let after = harness.state().player.slides.shown.as_ref().unwrap().marks[0].cells;
        [after.min - before.min, after.end() - before.end()].map(|it| it.truncate().to_array())
    };
    assert_eq!(dragged(|it| it.center_top(), vec2(5.0, -3.0)), [[5, -3], [5, -3]]);
    assert_eq!(dragged(|it| it.right_bottom(), vec2(4.0, 2.0)), [[0, 0], [4, 2]]);
    assert_eq!(dragged(|it| it.left_top(), vec2(-6.0, 3.0)), [[-6, 3], [0, 0]]);
    let mark = crate::scene::Part { mark: Some(0), ..Default::default() };
    assert_eq!(press(&mut harness, Key::Delete), [WindowCommand::Revise(Revision::Remove(mark))]);
    assert_eq!(press(&mut harness, Key::Delete), [EditCommand::Delete]);
}
