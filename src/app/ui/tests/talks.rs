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
