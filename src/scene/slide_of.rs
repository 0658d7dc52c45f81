//! Converts a scene back to keys: those of a slide, or of the steps that lead to the scene.

use glam::{DVec3, UVec2};

use super::mark::numbers;
use super::{
    Fraction, Framing, Intervention, Layout, Look, Property, Qr, Scene, Setup, Size, Slide,
    SoupArea, Symmetry, Timing, TranslatableText, View,
};
use crate::pattern::{Pattern, PatternFile};

fn unless<T: PartialEq>(value: T, usual: T) -> Option<T> {
    (value != usual).then_some(value)
}

/// The changes made to a world and its look since a slide or step was opened.
pub struct ChangesSinceSlide {
    /// The edits and rule changes, each with the number of generations run before it.
    pub interventions: Vec<(u64, Intervention)>,
    pub generations: u64,
    pub look: Look,
    pub is_playing: bool,
    /// Whether the user chose this exact generation, rather than just pausing a playing world.
    pub chose_generation: bool,
    pub moved_camera: bool,
}

impl Slide {
    /// Returns the fewest keys that reproduce `scene`, except for its cells, in a deck with these `defaults`.
    pub fn of(scene: &Scene, defaults: &Self) -> Self {
        let Scene { setup, look, caption, timing, .. } = scene;
        let (usual, soup) = (defaults.look(&Look::default(), setup), setup.soup());
        let marks = scene.marks.iter().map(|it| it.keys(&setup.rule, scene.opening_generation()));
        Self {
            caption: unless(caption.title.clone(), TranslatableText::default()),
            detail: unless(caption.detail.clone(), TranslatableText::default()),
            notes: unless(scene.notes.clone(), TranslatableText::default()),
            layout: unless(caption.layout, Layout::Caption),
            qr: unless(caption.qr.clone(), Qr::Off),
            soup: soup.map(|soup| soup.density),
            seed: soup.map(|soup| soup.seed),
            patch: soup.and_then(|soup| unless(soup.patch, SoupArea::Whole)),
            symmetry: soup.and_then(|soup| unless(soup.symmetry, Symmetry::NONE)),
            rule: Some(setup.rule.into()),
            size: Some(Size::of(setup.size, setup.rule.dimensions())),
            edges: Some(setup.edges),
            generations: unless(scene.generations, 0),
            butterfly: scene.butterfly.map(|cell| cell.truncate()),
            stop_after: timing.stop_after,
            glide: unless(timing.glide, Timing::default().glide),
            hold: unless(timing.hold, Timing::default().hold),
            seconds: unless(timing.seconds, Timing::default().seconds),
            mark: unless(marks.collect(), Vec::new()),
            step: unless(scene.steps.iter().map(|it| it.keys.clone()).collect(), Vec::new()),
            ..Self::of_look(look, &usual, setup, !scene.steps.is_empty())
        }
    }

    /// Returns the camera's keys, and those in which `look` differs from `usual`. Keys of other views are omitted
    /// unless the slide `has_steps`, which may switch to those views.
    fn of_look(look: &Look, usual: &Look, setup: &Setup, has_steps: bool) -> Self {
        let Framing { centre, show, zoom, angle, pan, drift, frame } = look.framing;
        let [is_stack, is_voxels, is_sheet] =
            [look.view == View::Stack, look.view.is_voxels(), !look.view.is_voxels()]
                .map(|it| it || has_steps);
        let region = look.stack.size.filter(|_| is_stack);
        // Setting `cut` also clears an inherited slice.
        let has_cut = look.cut != usual.cut || look.slice.is_none() && usual.slice.is_some();
        let is_shown = |properties: &[Property]| {
            let needs = [
                (Property::InStack, is_stack),
                (Property::InVoxels, is_voxels),
                (Property::InSheets, is_sheet),
            ];
            needs.iter().all(|(property, is_met)| *is_met || !properties.contains(property))
        };
        let mut settings = Self::of_settings(look, usual, is_shown);
        settings.colouring.take_if(|it| it.refusal(look.view, setup.size).is_some());
        Self {
            layers: unless(look.stack.layers, usual.stack.layers).filter(|_| is_stack),
            region: region.map(|UVec2 { x, y }| Size::Flat(x, y)),
            slice: unless(look.slice, usual.slice).flatten().filter(|_| is_voxels),
            cut: has_cut.then(|| Fraction((f64::from(look.cut) * 1e4).round() / 1e4)),
            centre,
            show,
            zoom,
            angle: unless(angle, usual.framing.angle).flatten(),
            pan,
            drift,
            frame: unless(frame, usual.framing.frame),
            ..settings
        }
    }
}

impl ChangesSinceSlide {
    /// Returns the steps that reproduce these changes from `before`: one, plus one for each later edit of the world.
    pub fn steps_from(mut self, before: &Scene) -> Vec<Slide> {
        // Edited cells need an exact generation. Otherwise, generations that merely went by are not recorded.
        let has_cells = self.interventions.iter().any(|(_, it)| it.changes_cells());
        let has_only_passed =
            before.timing.stop_after.is_none() && !self.chose_generation && !has_cells;
        let passed = self.generations;
        if has_only_passed {
            let last_rule = self.interventions.pop().map(|(_, change)| (0, change));
            (self.interventions, self.generations) = (Vec::from_iter(last_rule), 0);
        }
        if self.interventions.first().is_none_or(|(after, _)| *after > 0) {
            self.interventions.insert(0, (0, Intervention::default()));
        }
        let ends = self.interventions.iter().skip(1).map(|it| it.0).chain([self.generations]);
        let mut rule = before.opening_rule();
        let step = |((after, change), end): (&(u64, Intervention), u64)| {
            rule = change.rule.unwrap_or(rule);
            let text = |pattern: &Pattern| {
                let file = PatternFile {
                    pattern: pattern.clone(),
                    rule: Some(rule),
                    ..PatternFile::default()
                };
                (!pattern.is_empty()).then(|| file.to_rle().into())
            };
            let (erase, stamp) = (text(&change.erased), text(&change.stamped));
            let at = change.emptied.map(|it| numbers(it.middle().as_dvec3(), &rule));
            let erase_box = change.emptied.map(|it| numbers(it.size.as_dvec3(), &rule));
            let rule = change.rule.map(|it| it.into());
            Slide {
                rule,
                at,
                erase_box,
                erase,
                stamp,
                generations: unless(end - after, 0),
                ..Slide::default()
            }
        };
        let mut steps = Vec::from_iter(self.interventions.iter().zip(ends).map(step));
        let was_playing = before.timing.stop_after.is_none()
            && matches!(&steps[..], [only] if !only.changes_cells());
        let last = steps.last_mut().expect("one was inserted");
        last.generations.take_if(|_| self.is_playing);
        last.play = unless(self.is_playing, was_playing).filter(|_| last.generations.is_none());

        let mut look = Slide::of_look(&self.look, &before.look, &before.setup, false);
        let (Framing { angle, zoom, pan, drift, .. }, old) =
            (self.look.framing, before.look.framing);
        look.centre = look.centre.map(|it| it - drift.unwrap_or_default() * passed as f64);
        if self.look.view.is_voxels() {
            (look.angle, look.zoom, look.pan) =
                (angle, zoom.or(old.zoom.map(|_| 1.0)), pan.or(old.pan.map(|_| DVec3::ZERO)));
        }
        if !self.moved_camera && self.look.view == before.look.view {
            (look.centre, look.show, look.zoom, look.angle, look.pan, look.drift) =
                Default::default();
        }
        steps[0] = look.over(&steps[0]);
        steps
    }
}
