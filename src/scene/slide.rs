//! Resolves the keys of a slide to a scene. `docs/decks.md` says what each key means.

use glam::DVec2;

use super::request::bad_key;
use super::{
    Caption, Framing, Layout, Look, PresetLook, Request, RequestError, Scene, Setup, Site, Size,
    Slide, Stack, Timing, TranslatableText, View,
};
use crate::pattern::RasterOptions;
use crate::pattern::format::{Apgcode, CatagolueSoup};
use crate::pattern::{PatternFile, Region, library};
use crate::rule::{Dimensions, Rule};
use crate::words::{Count, Message, message};

/// Refuses a key whose numbers are not all within bounds.
pub(super) fn within(
    key: &'static str,
    values: impl IntoIterator<Item = f64>,
    least: f64,
    most: f64,
) -> Result<(), RequestError> {
    let is_fine = values.into_iter().all(|value| (least..=most).contains(&value));
    if is_fine { Ok(()) } else { Err(RequestError::OutOfRange { key, least, most }) }
}

/// Refuses a count that a deck or a link could not hold, since TOML's integers are signed.
pub fn check_generations(key: &'static str, count: u64) -> Result<(), RequestError> {
    let refusal = |_| {
        RequestError::Key(key, message!("too-many-generations", key, most = Count(i64::MAX as u64)))
    };
    i64::try_from(count).map(drop).map_err(refusal)
}

impl Slide {
    /// Returns the scene, and notices for the user. `usual` supplies the remembered settings that no key sets.
    pub fn resolve(&self, usual: &Look) -> Result<(Scene, Vec<Message>), RequestError> {
        self.check_limits()?;
        let (setup, mut notices) = self.request()?.resolve()?;
        let mut scene = self.scene_around(usual, setup)?;
        notices.extend(Site::link_own_codes(&mut scene));
        Ok((scene, notices))
    }

    /// Builds the scene that these keys describe around an already resolved `setup`.
    fn scene_around(&self, usual: &Look, setup: Setup) -> Result<Scene, RequestError> {
        let butterfly = self.butterfly.map(|cell| cell.extend(0));
        let look = self.checked_look(usual, &setup)?;
        if setup.rule.is_3d() && butterfly.is_some() {
            return Err(RequestError::Dimensions {
                flat: message!("a-butterfly"),
                solid: message!("the-world"),
            });
        }
        if butterfly
            .is_some_and(|it| !setup.edges.extent(setup.bounds()).contains(Region::cell(it)))
        {
            return Err(RequestError::ButterflyOutside);
        }
        let timing = Timing {
            glide: self.glide.unwrap_or(Timing::default().glide),
            hold: self.hold.unwrap_or(Timing::default().hold),
            stop_after: self.stop_after,
            seconds: self.seconds.unwrap_or(Timing::default().seconds),
        };
        let (generations, caption) = (self.generations.unwrap_or(0), self.caption(&setup));
        let notes = self.notes.clone().unwrap_or_default();
        let mut scene =
            Scene { generations, butterfly, caption, notes, timing, ..Scene::of(setup, look) };
        scene.marks = self.marks(&scene)?;
        scene.steps = self.steps(&scene, usual)?;
        Ok(scene)
    }

    pub(super) fn caption(&self, setup: &Setup) -> Caption {
        let [title, detail] =
            [&self.caption, &self.detail].map(|it| it.clone().unwrap_or_default());
        Caption {
            title,
            detail,
            layout: self.layout.unwrap_or_default(),
            is_under_words: self.layout == Some(Layout::Title)
                && setup.comments().contains(RasterOptions::WORDS_COMMENT),
            qr: self.qr.clone().unwrap_or_default(),
        }
    }

    pub(super) fn checked_look(&self, usual: &Look, setup: &Setup) -> Result<Look, RequestError> {
        let look = self.look(usual, setup);
        if setup.rule.is_3d() != (look.view == View::Life3d) {
            return bad_key("view", message!("step-other-world"));
        }
        look.colouring
            .refusal(look.view, setup.size)
            .map_or(Ok(look), |it| bad_key("colouring", it))
    }

    /// Refuses a number or a text that is out of bounds.
    pub(super) fn check_limits(&self) -> Result<(), RequestError> {
        for (key, words) in [("caption", &self.caption), ("detail", &self.detail)] {
            TranslatableText::check_length(words.as_ref(), key, TranslatableText::LONGEST_SHOWN)?;
        }
        TranslatableText::check_length(
            self.notes.as_ref(),
            "notes",
            TranslatableText::LONGEST_NOTES,
        )?;
        for (key, count) in [("generations", self.generations), ("stop-after", self.stop_after)] {
            check_generations(key, count.unwrap_or(0))?;
        }
        let both = |pair: Option<DVec2>| pair.into_iter().flat_map(|pair| pair.to_array());
        let sides = self.region.map(|size| size.cells(Dimensions::Two));
        within("step-by", self.step_by.map(|it| it as f64), 1.0, Look::LARGEST_STEP as f64)?;
        within("layers", self.layers.map(f64::from), 1.0, Stack::MOST_LAYERS.into())?;
        within("region", sides.map(|it| it.max_element().into()), 1.0, Stack::WIDEST.into())?;
        within("butterfly", both(self.butterfly.map(DVec2::from)), -5e8, 5e8)?;
        within("centre", both(self.centre), -1e9, 1e9)?;
        within("show", both(self.show), 0.1, 1e8)?;
        within("zoom", self.zoom, 1e-3, 1e7)?;
        within("angle", both(self.angle), -1e9, 1e9)?;
        let [lowest, highest] = Look::LIGHT_ELEVATIONS;
        within("light", self.light.map(|it| it.x), -360.0, 360.0)?;
        within("light", self.light.map(|it| it.y), lowest, highest)?;
        within("pan", self.pan.into_iter().flat_map(|pan| pan.to_array()), -1e6, 1e6)?;
        within("drift", both(self.drift), -1.0, 1.0)?;
        within("glide", self.glide, 0.0, 600.0)?;
        within("hold", self.hold, 0.0, 600.0)?;
        within("ramp", self.ramp, 0.0, 600.0)?;
        within("seconds", self.seconds, 0.01, 86_400.0)
    }

    /// Whether the keys give no initial cells, so that the world starts as a soup.
    pub(super) fn is_soup(&self) -> bool {
        self.loaded.is_none()
            && [&self.pattern, &self.catagolue, &self.cells, &self.file, &self.text, &self.image]
                .iter()
                .all(|it| it.is_none())
    }

    /// The rule that the keys name, if they do.
    fn named_rule(&self) -> Result<Option<Rule>, RequestError> {
        let is_3d = self.view == Some(View::Life3d)
            || self.size.and_then(Size::dimensions) == Some(Dimensions::Three);
        let expected = if is_3d { Dimensions::Three } else { Dimensions::Two };
        Ok(self.rule.as_ref().map(|it| Rule::parse(it.name(), expected)).transpose()?)
    }

    /// Returns the built-in pattern called `name`, or the object that `name` encodes as an apgcode.
    fn named_pattern(&self, name: &str) -> Result<PatternFile, RequestError> {
        let Some(code) = Apgcode::find(name) else { return Ok(library::find(name)?.file()) };
        code.file(self.named_rule()?).map_err(|problem| RequestError::Key("pattern", problem))
    }

    /// Returns the soup of Catagolue's that has this seed or address.
    fn catagolue_soup(&self, text: &str) -> Result<PatternFile, RequestError> {
        let (rule, symmetry) = (self.named_rule()?, self.symmetry.unwrap_or_default().group());
        let file = match Apgcode::find(text).filter(Apgcode::is_soup) {
            Some(_) if self.symmetry.is_some() => Err(message!("catagolue-two-symmetries")),
            Some(page) => page.file(rule),
            None if text.contains("://") => Err(message!("catagolue-page")),
            None => CatagolueSoup::new(text.trim(), symmetry)
                .and_then(|soup| soup.file(rule.unwrap_or(Rule::LIFE))),
        };
        file.map_err(|problem| RequestError::Key("catagolue", problem))
    }

    fn request(&self) -> Result<Request, RequestError> {
        let is_soup = self.soup.is_some()
            || self.seed.is_some()
            || self.patch.is_some()
            || self.symmetry.is_some() && self.catagolue.is_none();
        let file = match (&self.pattern, &self.catagolue, &self.loaded, is_soup) {
            (None, None, None, _) => None,
            (Some(name), None, None, false) => Some(self.named_pattern(name)?),
            (None, Some(seed), None, false) => Some(self.catagolue_soup(seed)?),
            (None, None, Some(file), false) => Some(PatternFile::clone(file)),
            _ => return Err(RequestError::TwoStarts),
        };
        Ok(Request {
            file,
            density: self.soup,
            patch: self.patch,
            symmetry: self.symmetry,
            seed: self.seed,
            rule: self.rule.clone(),
            size: self.size,
            edges: self.edges,
            view: self.view,
        })
    }

    pub(super) fn look(&self, usual: &Look, setup: &Setup) -> Look {
        let Self { centre, show, zoom, pan, drift, .. } = *self;
        let (is_3d, preset_look) = (setup.rule.is_3d(), PresetLook::of(setup));
        let (angle, frame) = (self.angle.or(preset_look.angle), self.frame.unwrap_or_default());
        let region = self.region.map(|size| size.cells(Dimensions::Two).truncate());
        let view = if is_3d { View::Life3d } else { View::Flat };
        let base = Look {
            view,
            shape: preset_look.shape,
            stack: Stack { layers: self.layers.unwrap_or(Stack::default().layers), size: region },
            cut: self.cut.map_or(preset_look.cut, |share| share.0 as f32),
            slice: self.slice,
            framing: Framing { centre, show, zoom, angle, pan, drift, frame },
            ..Look::default()
        };
        self.settings_over(base, usual)
    }
}
