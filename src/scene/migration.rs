//! Gives the slides of older decks the keys that mean today what theirs meant then.

use super::{CellShape, Colouring, Frame, Framing, Scene, Share, Slide, Spelled, Staging};
use crate::rule::{Neighbourhood, simplify_name};

/// The keys that say what went without saying in version 1, where `scene` shows that it matters.
pub fn keys_of_version_1(Scene { setup, look, .. }: &Scene) -> Slide {
    let staging = Staging::of(setup);
    let is_hexagonal = setup.rule.neighbourhood() == Neighbourhood::Hexagonal;
    Slide {
        colouring: Some(Colouring::Cells),
        shape: (is_hexagonal || staging.shape != CellShape::Auto).then_some(CellShape::Square),
        frame: look.view.is_voxels().then_some(Frame::Box),
        angle: staging.angle.map(|_| Framing::USUAL_ANGLE),
        cut: (staging.cut > 0.0).then_some(Spelled(Share(0.0))),
        hold: Some(0.0),
        ..Slide::default()
    }
}

/// Up to version 2, `Majority` was a name of Vote, and a step's `zoom` counted from the last `show`.
pub fn upgrade_from_version_2(slide: &mut Slide) {
    rename_majority(slide);
    let (mut view, mut show, mut zoom) = (slide.view, slide.show, slide.zoom);
    for step in slide.step.iter_mut().flatten() {
        rename_majority(step);
        if step.view.is_some_and(|it| it != view.unwrap_or_default()) {
            (view, show, zoom) = (step.view, None, None);
        }
        // A zoom that changed nothing can only have been meant to count from the view that fits.
        if step.zoom.is_some_and(|it| it != zoom.unwrap_or(1.0)) {
            step.show = step.show.or(show);
        }
        if step.show.is_some() || step.zoom.is_some() {
            (show, zoom) = (step.show, step.zoom);
        }
    }
}

fn rename_majority(keys: &mut Slide) {
    let names_it = |cells: &str| {
        let header = cells.lines().take_while(|line| !line.contains(['$', '!']));
        let is_rule =
            |line: &&str| !line.starts_with('#') || line.to_lowercase().starts_with("#r ");
        header.filter(is_rule).any(|line| {
            line.to_lowercase().contains("majority") && !line.to_lowercase().contains("twisted")
        })
    };
    let renamed = match keys.rule.as_ref().map(|it| &it.0) {
        Some(rule) if simplify_name(rule.name()) == "majority" => {
            rule.topology().map_or("Vote".into(), |suffix| format!("Vote:{suffix}"))
        }
        None if keys.cells.as_deref().is_some_and(names_it) => "Vote".into(),
        _ => return,
    };
    keys.rule = renamed.parse().ok().map(Spelled);
}
