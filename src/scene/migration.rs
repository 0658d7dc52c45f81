//! Preserves the meaning of decks and links from earlier releases. No other module knows how the versions differ.
//!
//! Each function returns an *upgrade*: keys that override an old slide's, including overrides for each of its steps.

use super::{
    CellShape, Colouring, Fraction, Frame, Framing, Look, Preset, PresetLook, RequestError, Scene,
    Size, Slide, SoupArea,
};
use crate::rule::{Dimensions, Neighbourhood, Rule, simplify_name};

impl Slide {
    pub(super) fn upgraded(self, upgrade: &Self) -> Self {
        let steps = self.step.clone().map(|steps| {
            let mut upgrades = upgrade.step.iter().flatten();
            steps
                .into_iter()
                .map(|step| step.upgraded(upgrades.next().unwrap_or(&Self::default())))
                .collect()
        });
        Self { step: steps, ..upgrade.clone().over(&self) }
    }
}

/// Version 1 had fewer look settings. `keys` must already have the version 2 upgrade applied and its pattern loaded.
pub fn from_version_1(keys: &Slide) -> Result<Slide, RequestError> {
    let (Scene { setup, look, .. }, _) = keys.resolve(&Look::default())?;
    let preset_look = PresetLook::of(&setup);
    let is_hexagonal = setup.rule.neighbourhood() == Neighbourhood::Hexagonal;
    let implied = Slide {
        colouring: Some(Colouring::Cells),
        shape: (is_hexagonal || preset_look.shape != CellShape::Auto).then_some(CellShape::Square),
        frame: look.view.is_voxels().then_some(Frame::Box),
        angle: preset_look.angle.map(|_| Framing::USUAL_ANGLE),
        cut: (preset_look.cut > 0.0).then_some(Fraction(0.0)),
        hold: Some(0.0),
        ..Slide::default()
    };
    Ok(implied.without(keys))
}

/// Up to version 2, `Majority` was a name of Vote, a step's `zoom` was relative to the last `show` key, a glide
/// did not change the speed gradually, and no text was Markdown.
pub fn from_version_2(slide: &Slide) -> Slide {
    let (mut view, mut show, mut zoom) = (slide.view, slide.show, slide.zoom);
    let upgrade_step = |step: &Slide| {
        let mut upgrade = vote_for_majority(step).over(&text_upgrade(step));
        upgrade.ramp =
            (step.ramp.is_none() && step.speed.is_some() && step.moves_camera()).then_some(0.0);
        if step.view.is_some_and(|it| it != view.unwrap_or_default()) {
            (view, show, zoom) = (step.view, None, None);
        }
        // A repeated zoom would have changed nothing, so it is taken as relative to the fitted view.
        if step.show.is_none() && step.zoom.is_some_and(|it| it != zoom.unwrap_or(1.0)) {
            upgrade.show = show;
        }
        if step.show.is_some() || step.zoom.is_some() {
            (show, zoom) = (step.show.or(upgrade.show), step.zoom);
        }
        upgrade
    };
    let step = Some(slide.step.iter().flatten().map(upgrade_step).collect());
    Slide {
        step,
        ..vote_for_majority(slide).over(&default_soup_upgrade(slide)).over(&text_upgrade(slide))
    }
}

/// In decks up to version 2, and in a link's parameters, the detail and the notes are not Markdown, and words as cells
/// have a threshold of exactly a half.
pub fn text_upgrade(keys: &Slide) -> Slide {
    let [detail, notes] = [&keys.detail, &keys.notes].map(|it| it.as_ref()?.escaped());
    let threshold = (keys.text.is_some() && keys.threshold.is_none()).then_some(Fraction(0.5));
    Slide { detail, notes, threshold, ..Slide::default() }
}

/// In decks up to version 2, and in links, four 3D rules start from the default soup, and not their preset's, if they
/// are written in rule notation.
pub fn default_soup_upgrade(keys: &Slide) -> Slide {
    let spelling = keys.rule.as_ref().map(|it| it.name()).filter(|it| it.contains('/'));
    let name = spelling.and_then(|it| Rule::parse(it, Dimensions::Three).ok()?.name());
    if !keys.is_soup() || !matches!(name, Some("Lantern" | "Citadel" | "Reliquary" | "Anemone")) {
        return Slide::default();
    }
    let Preset { size, density, patch } = Preset::named(None);
    let patch = Some(if keys.soup.is_some() { SoupArea::Whole } else { patch });
    Slide { size: Some(Size::Side(size.x)), soup: Some(density), patch, ..Slide::default() }
        .without(keys)
}

fn vote_for_majority(keys: &Slide) -> Slide {
    let names_it = |cells: &str| {
        let header = cells.lines().take_while(|line| !line.contains(['$', '!']));
        let is_rule =
            |line: &&str| !line.starts_with('#') || line.to_lowercase().starts_with("#r ");
        header.filter(is_rule).any(|line| {
            line.to_lowercase().contains("majority") && !line.to_lowercase().contains("twisted")
        })
    };
    let rule = match &keys.rule {
        Some(rule) if simplify_name(rule.name()) == "majority" => {
            Some(rule.topology().map_or("Vote".into(), |suffix| format!("Vote:{suffix}")))
        }
        None if keys.cells.as_deref().is_some_and(names_it) => Some("Vote".into()),
        _ => None,
    };
    Slide { rule: rule.as_deref().map(Into::into), ..Slide::default() }
}
