//! A scene as it is written down: the keys of a slide, which are also the flags. See `docs/decks.md`.

use std::sync::{Arc, LazyLock};

use glam::{DVec2, DVec3, IVec2};
use serde::{Deserialize, Serialize};

use super::spelling::{cell, numbers, one_of, plain_or_quoted};
use super::{
    Caption, CellShape, Colouring, Frame, Framing, Layout, Look, MarkKeys, PaletteName, Patch, Qr,
    Request, RequestError, RuleArgument, Scene, Setup, Share, Site, Size, Slice, Speed, Spelled,
    Stack, Staging, Symmetry, Timing, View, Words,
};
use crate::pattern::format::Apgcode;

use crate::pattern::{Edges, PatternFile, Region, library};
use crate::rule::{Dimensions, Rule};
use crate::words::{Count, Message, message};

macro_rules! keys {
    ($($key:ident: $type:ty $(= $reader:literal)?,)+) => {
        /// What is left out takes its default. In a step, it stays as it was.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case", deny_unknown_fields, default)]
        pub struct Slide {
            $($(#[serde(deserialize_with = $reader)])? pub $key: Option<$type>,)+
            /// What `cells`, `text` or `image` holds once it has been read, or the pattern file that flags lie over.
            #[serde(skip)]
            pub file: Option<Arc<PatternFile>>,
        }

        impl Slide {
            pub fn is_empty(&self) -> bool {
                self.file.is_none() $(&& self.$key.is_none())+
            }

            /// The keys that it has, as they are written.
            pub fn names(&self) -> impl Iterator<Item = &'static str> {
                static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| vec![$(stringify!($key).replace('_', "-")),+]);
                let has = [$(self.$key.is_some()),+];
                NAMES.iter().zip(has).filter(|(_, has)| *has).map(|(name, _)| name.as_str())
            }

            /// These keys, but for those that `other` has.
            pub fn without(self, other: &Self) -> Self {
                Self { $($key: self.$key.filter(|_| other.$key.is_none()),)+ ..self }
            }

            /// These keys, and those of `base` that are not among them.
            pub fn over(self, base: &Self) -> Self {
                let file = self.file.or_else(|| base.file.clone());
                Self { $($key: self.$key.or_else(|| base.$key.clone()),)+ file }
            }
        }
    };
}

keys! {
    caption: Words,
    detail: Words,
    notes: Words,
    layout: Layout = "one_of",
    qr: Spelled<Qr>,

    pattern: String,
    text: String,
    image: String,
    width: u32 = "plain_or_quoted",
    threshold: Spelled<Share>,
    dither: bool = "plain_or_quoted",
    invert: bool = "plain_or_quoted",
    soup: Spelled<Share>,
    seed: Spelled<u64>,
    patch: Spelled<Patch>,
    symmetry: Spelled<Symmetry>,
    rule: Spelled<RuleArgument>,
    size: Spelled<Size>,
    edges: Spelled<Edges>,
    generations: u64 = "plain_or_quoted",
    butterfly: IVec2 = "cell",

    view: View = "one_of",
    palette: PaletteName = "one_of",
    colouring: Colouring = "one_of",
    trails: bool = "plain_or_quoted",
    grid: bool = "plain_or_quoted",
    repeat: bool = "plain_or_quoted",
    shape: CellShape = "one_of",
    legend: bool = "plain_or_quoted",
    explain: bool = "plain_or_quoted",
    counters: bool = "plain_or_quoted",
    layers: u32 = "plain_or_quoted",
    region: Spelled<Size>,
    hide_ash: bool = "plain_or_quoted",
    cut: Spelled<Share>,
    slice: Spelled<Slice>,
    translucent: bool = "plain_or_quoted",
    depth_of_field: bool = "plain_or_quoted",

    centre: DVec2 = "plain_or_quoted",
    show: DVec2 = "plain_or_quoted",
    zoom: f64 = "plain_or_quoted",
    angle: DVec2 = "plain_or_quoted",
    pan: DVec3 = "plain_or_quoted",
    drift: DVec2 = "plain_or_quoted",
    frame: Frame = "one_of",
    orbit: bool = "plain_or_quoted",

    speed: Spelled<Speed>,
    stop_after: u64 = "plain_or_quoted",
    glide: f64 = "plain_or_quoted",
    hold: f64 = "plain_or_quoted",
    seconds: f64 = "plain_or_quoted",

    play: bool = "plain_or_quoted",
    ramp: f64 = "plain_or_quoted",
    clear_marks: bool = "plain_or_quoted",
    at: Vec<f64> = "numbers",
    erase: Arc<str>,
    stamp: Arc<str>,

    cells: Arc<str>,
    mark: Vec<MarkKeys>,
    step: Vec<Slide>,
}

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

/// Refuses a count that a deck or a link could not hold, since TOML's whole numbers have a sign.
pub fn check_generations(key: &'static str, count: u64) -> Result<(), RequestError> {
    let refusal = |_| {
        RequestError::Key(key, message!("too-many-generations", key, most = Count(i64::MAX as u64)))
    };
    i64::try_from(count).map(drop).map_err(refusal)
}

fn plain<T>(spelled: Option<Spelled<T>>) -> Option<T> {
    spelled.map(|spelled| spelled.0)
}

impl Slide {
    /// The scene, and what the person should be told about it. `usual` gives the look that no key does.
    pub fn resolve(&self, usual: &Look) -> Result<(Scene, Vec<Message>), RequestError> {
        self.check_limits()?;
        let (setup, mut notices) = self.request()?.resolve()?;
        let mut scene = self.staged(usual, setup)?;
        notices.extend(Site::link_own_codes(&mut scene));
        Ok((scene, notices))
    }

    /// The scene that these keys make of a world.
    fn staged(&self, usual: &Look, setup: Setup) -> Result<Scene, RequestError> {
        let butterfly = self.butterfly.map(|cell| cell.extend(0));
        let look = self.checked_look(usual, &setup)?;
        if setup.rule.is_3d() && butterfly.is_some() {
            return Err(RequestError::Dimensions {
                flat: message!("a-butterfly"),
                solid: message!("the-world"),
            });
        }
        if butterfly.is_some_and(|it| {
            setup.edges != Edges::Grow && !setup.bounds().contains(Region::cell(it))
        }) {
            return Err(RequestError::ButterflyOutside);
        }
        let timing = Timing {
            glide: self.glide.unwrap_or(Timing::default().glide),
            hold: self.hold.unwrap_or(Timing::default().hold),
            stop_after: self.stop_after,
            seconds: self.seconds.unwrap_or(Timing::default().seconds),
        };
        let (generations, caption) = (self.generations.unwrap_or(0), self.caption());
        let notes = self.notes.clone().unwrap_or_default();
        let mut scene =
            Scene { generations, butterfly, caption, notes, timing, ..Scene::of(setup, look) };
        scene.marks = self.marks(&scene)?;
        scene.steps = self.steps(&scene, usual)?;
        Ok(scene)
    }

    /// The same scene under other keys, which name the same world.
    pub(super) fn restaged(&self, scene: Scene) -> Result<Scene, RequestError> {
        let mut scene = self.staged(&Look::default(), scene.setup)?;
        Site::link_own_codes(&mut scene);
        Ok(scene)
    }

    pub(super) fn caption(&self) -> Caption {
        let [title, detail] =
            [&self.caption, &self.detail].map(|it| it.clone().unwrap_or_default());
        Caption {
            title,
            detail,
            layout: self.layout.unwrap_or_default(),
            qr: plain(self.qr.clone()).unwrap_or_default(),
        }
    }

    pub(super) fn checked_look(&self, usual: &Look, setup: &Setup) -> Result<Look, RequestError> {
        let look = self.look(usual, setup);
        if setup.rule.is_3d() != (look.view == View::Life3d) {
            return Err(RequestError::Key("view", message!("step-other-world")));
        }
        look.colouring
            .refusal(look.view, setup.size)
            .map_or(Ok(look), |it| Err(RequestError::Key("colouring", it)))
    }

    /// Refuses a number or a text that is out of bounds.
    pub(super) fn check_limits(&self) -> Result<(), RequestError> {
        for (key, words) in [("caption", &self.caption), ("detail", &self.detail)] {
            Words::check_length(words.as_ref(), key, Words::LONGEST_SHOWN)?;
        }
        Words::check_length(self.notes.as_ref(), "notes", Words::LONGEST_NOTES)?;
        for (key, count) in [("generations", self.generations), ("stop-after", self.stop_after)] {
            check_generations(key, count.unwrap_or(0))?;
        }
        let both = |pair: Option<DVec2>| pair.into_iter().flat_map(|pair| pair.to_array());
        let sides = plain(self.region).map(|size| size.cells(Dimensions::Two));
        within("layers", self.layers.map(f64::from), 1.0, Stack::MOST_LAYERS.into())?;
        within("region", sides.map(|it| it.max_element().into()), 1.0, Stack::WIDEST.into())?;
        within("butterfly", both(self.butterfly.map(DVec2::from)), -5e8, 5e8)?;
        within("centre", both(self.centre), -1e9, 1e9)?;
        within("show", both(self.show), 0.1, 1e8)?;
        within("zoom", self.zoom, 1e-3, 1e7)?;
        within("angle", both(self.angle), -1e9, 1e9)?;
        within("pan", self.pan.into_iter().flat_map(|pan| pan.to_array()), -1e6, 1e6)?;
        within("drift", both(self.drift), -1.0, 1.0)?;
        within("glide", self.glide, 0.0, 600.0)?;
        within("hold", self.hold, 0.0, 600.0)?;
        within("ramp", self.ramp, 0.0, 600.0)?;
        within("seconds", self.seconds, 0.01, 86_400.0)
    }

    /// A built-in pattern, or the object that a code spells.
    fn named_pattern(&self, name: &str) -> Result<PatternFile, RequestError> {
        let Some(code) = Apgcode::find(name) else { return Ok(library::find(name)?.file()) };
        let is_3d = self.view == Some(View::Life3d)
            || plain(self.size).and_then(Size::dimensions) == Some(Dimensions::Three);
        let expected = if is_3d { Dimensions::Three } else { Dimensions::Two };
        let rule = self.rule.as_ref().map(|it| Rule::parse(it.0.name(), expected)).transpose()?;
        code.file(rule).map_err(|problem| RequestError::Key("pattern", problem))
    }

    fn request(&self) -> Result<Request, RequestError> {
        let is_soup = self.soup.is_some()
            || self.seed.is_some()
            || self.patch.is_some()
            || self.symmetry.is_some();
        let file = match (&self.pattern, &self.file, is_soup) {
            (None, None, _) => None,
            (Some(name), None, false) => Some(self.named_pattern(name)?),
            (None, Some(file), false) => Some(PatternFile::clone(file)),
            _ => return Err(RequestError::TwoStarts),
        };
        Ok(Request {
            file,
            density: plain(self.soup),
            patch: plain(self.patch),
            symmetry: plain(self.symmetry),
            seed: plain(self.seed),
            rule: plain(self.rule.clone()),
            size: plain(self.size),
            edges: plain(self.edges),
            view: self.view,
        })
    }

    pub(super) fn look(&self, usual: &Look, setup: &Setup) -> Look {
        let Self { centre, show, zoom, pan, drift, .. } = *self;
        let (is_3d, staging) = (setup.rule.is_3d(), Staging::of(setup));
        let (angle, frame) = (self.angle.or(staging.angle), self.frame.unwrap_or_default());
        let region = plain(self.region).map(|size| size.cells(Dimensions::Two).truncate());
        Look {
            view: self.view.unwrap_or(if is_3d { View::Life3d } else { View::Flat }),
            palette: self.palette.unwrap_or(usual.palette),
            speed: plain(self.speed).unwrap_or(usual.speed),
            colouring: self.colouring.unwrap_or_default(),
            trails: self.trails.unwrap_or(usual.trails),
            hide_grid: self.grid.map_or(usual.hide_grid, |grid| !grid),
            repeat: self.repeat.unwrap_or(false),
            shape: self.shape.unwrap_or(staging.shape),
            legend: self.legend.unwrap_or(usual.legend),
            explain: self.explain.unwrap_or(false),
            counters: self.counters.unwrap_or(false),
            orbit: self.orbit.unwrap_or(false),
            stack: Stack {
                layers: self.layers.unwrap_or(Stack::default().layers),
                size: region,
                hide_ash: self.hide_ash.unwrap_or(false),
            },
            cut: plain(self.cut).map_or(staging.cut, |share| share.0 as f32),
            slice: plain(self.slice),
            translucent: self.translucent.unwrap_or(false),
            depth_of_field: self.depth_of_field.unwrap_or(false),
            framing: Framing { centre, show, zoom, angle, pan, drift, frame },
        }
    }
}
